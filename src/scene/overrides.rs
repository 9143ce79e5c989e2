//! Settings given outside the file, as in `--set world.restitution=0.5`.

use std::{borrow::Cow, str::FromStr};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{
    SceneError,
    cause::cause,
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

    pub(super) fn value(&self) -> &str {
        &self.value
    }

    /// Writes it into `document`, marked as coming from `offset`. A list's tables get it later, from
    /// [`Self::apply_to_item`], as they may not be parsed yet.
    pub(super) fn apply<'a>(
        &'a self,
        document: &mut DeTable<'a>,
        offset: usize,
    ) -> Result<(), SceneError> {
        let is_for_items = |(key, value): (&Spanned<Cow<str>>, &Spanned<DeValue>)| {
            value.get_ref().is_array() && self.within(key.get_ref()).is_some()
        };
        match document.iter().any(is_for_items) {
            true => Ok(()),
            false => self.write(document, &self.key, offset),
        }
    }

    /// Writes it into `item`, if it picks the table at `index` of `list`.
    pub(super) fn apply_to_item<'a>(
        &'a self,
        list: &str,
        index: usize,
        item: &mut Cow<DeTable<'a>>,
        offset: usize,
    ) -> Result<(), SceneError> {
        match self.within(list) {
            Some((picked, path)) if picked.is_none_or(|picked| picked == index) => {
                self.write(item.to_mut(), path, offset)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_item_exists(&self, list: &str, count: usize) -> Result<(), SceneError> {
        match self.within(list) {
            Some((picked, _)) if picked.unwrap_or(0) >= count => Err(self.no_such(list)),
            _ => Ok(()),
        }
    }

    /// If its key leads into `list`: the index that it picks, if any, and the rest of the key.
    fn within(&self, list: &str) -> Option<(Option<usize>, &str)> {
        let (_, rest) =
            self.key.split_once('.').filter(|(name, _)| name.eq_ignore_ascii_case(list))?;
        let (first, after) = rest.split_once('.').unwrap_or((rest, ""));
        Some(first.parse().map_or((None, rest), |index| (Some(index), after)))
    }

    fn write<'a>(
        &'a self,
        table: &mut DeTable<'a>,
        path: &'a str,
        offset: usize,
    ) -> Result<(), SceneError> {
        if path.is_empty() {
            let cause = cause!("set-key", "name a key in that table, as in ball.0.mass");
            return Err(self.origin().error("", cause));
        }
        let (name, rest) = path.split_once('.').unzip();
        let name = name.unwrap_or(path);
        let known = table.keys().find(|key| key.get_ref().eq_ignore_ascii_case(name)).cloned();
        let new_key = Spanned::new(offset..offset, name.into());
        let Some(rest) = rest else {
            // A shell strips quotes, so whatever is not TOML is taken as a word.
            let word =
                Spanned::new(0..self.value.len(), DeValue::String(self.value.as_str().into()));
            known.and_then(|key| table.remove(&key));
            table.insert(new_key, DeValue::parse(&self.value).unwrap_or(word));
            return Ok(());
        };
        let empty = Spanned::new(0..0, DeValue::Table(DeTable::new()));
        match table.entry(known.unwrap_or(new_key)).or_insert(empty).get_mut() {
            // No table of a scene is in another, or has a number for a key.
            DeValue::Table(inner) if !rest.contains('.') && rest.parse::<usize>().is_err() => {
                self.write(inner, rest, offset)
            }
            _ => Err(self.no_such(path.rsplit_once('.').map_or(name, |(parent, _)| parent))),
        }
    }

    fn no_such(&self, name: &str) -> SceneError {
        let name = excerpt(name);
        let cause = cause!("set-index", "the scene has no such {name}; they count from 0", name);
        self.origin().error("", cause)
    }
}
