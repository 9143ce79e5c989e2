//! Settings given outside the file, as in `--set world.restitution=0.5`.

use std::str::FromStr;

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{
    SceneError,
    error::{Origin, excerpt},
};

/// A value that replaces one in a scene, and is checked as if it stood there.
///
/// It is parsed from `KEY=VALUE`. In a list of tables, `ball.0.mass` picks the first, and
/// `ball.mass` all of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Override {
    key: String,
    value: String,
}

impl FromStr for Override {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            Some((key, value)) if !key.is_empty() && !value.is_empty() => {
                Ok(Self { key: key.to_owned(), value: value.to_owned() })
            }
            _ => Err("write KEY=VALUE, as in world.restitution=0.5".to_owned()),
        }
    }
}

impl Override {
    pub(super) fn origin(&self) -> Origin {
        Origin::whole(&format!("--set {}={}", excerpt(&self.key), excerpt(&self.value)))
    }

    /// Writes it into `document`, marked as coming from `offset`.
    pub(super) fn apply<'a>(
        &'a self,
        document: &mut DeTable<'a>,
        offset: usize,
    ) -> Result<(), SceneError> {
        let path: Vec<&str> = self.key.splitn(4, '.').collect();
        self.write(document, &path, offset).map_err(|cause| self.origin().error("", cause))
    }

    fn write<'a>(
        &'a self,
        table: &mut DeTable<'a>,
        path: &[&'a str],
        offset: usize,
    ) -> Result<(), String> {
        let [name, rest @ ..] = path else {
            return Err("name a key in that table, as in ball.0.mass".to_owned());
        };
        let span = offset..offset;
        let known = table.keys().find(|key| key.get_ref().eq_ignore_ascii_case(name)).cloned();
        let new_key = Spanned::new(span.clone(), (*name).into());
        if rest.is_empty() {
            // A shell strips quotes, so whatever is not TOML is taken as a word.
            let word = DeValue::String(self.value.as_str().into());
            let value = DeValue::parse(&self.value).map_or(word, Spanned::into_inner);
            known.and_then(|key| table.remove(&key));
            table.insert(new_key, Spanned::new(span, value));
            return Ok(());
        }
        let empty = Spanned::new(span, DeValue::Table(DeTable::new()));
        let (index, within) = match rest[0].parse::<usize>() {
            Ok(index) => (Some(index), &rest[1..]),
            Err(_) => (None, rest),
        };
        let mut found = false;
        match table.entry(known.unwrap_or(new_key)).or_insert(empty).get_mut() {
            DeValue::Table(inner) if index.is_none() => return self.write(inner, rest, offset),
            DeValue::Array(list) => {
                for (position, item) in list.iter_mut().enumerate() {
                    if let DeValue::Table(inner) = item.get_mut()
                        && index.is_none_or(|index| index == position)
                    {
                        self.write(inner, within, offset)?;
                        found = true;
                    }
                }
            }
            _ => {}
        }
        if found { Ok(()) } else { Err(format!("the scene has no such {name}; they count from 0")) }
    }
}
