//! Settings given outside the file, as in `--set world.restitution=0.5`.

use std::str::FromStr;

use super::{
    SceneError,
    cause::cause,
    document::{Document, Key, NodeId},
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

    /// Writes the override into `document`, as if its value stood at `offset`.
    pub(super) fn apply(&self, document: &mut Document, offset: usize) -> Result<(), SceneError> {
        // A shell strips quotes, so whatever is not TOML is taken as a word.
        let value = document.add_value(&self.value, offset);
        let path = Vec::from_iter(self.key.split('.').map(|it| (it, document.new_key(it, offset))));
        let (name, _) = path[0];
        let list = document.get(NodeId::ROOT, name).and_then(|list| document.items(list.value));
        let Some(items) = list.filter(|_| path.len() > 1).map(Vec::from_iter) else {
            return self.write(document, NodeId::ROOT, &path, value);
        };
        let (picked, path) = match path[1].0.parse::<usize>() {
            Ok(index) => (items.get(index..=index).unwrap_or_default(), &path[2..]),
            Err(_) => (&items[..], &path[1..]),
        };
        if picked.is_empty() {
            return Err(self.no_such(name));
        }
        picked.iter().try_for_each(|&item| self.write(document, item, path, value))
    }

    fn write(
        &self,
        document: &mut Document,
        table: NodeId,
        path: &[(&str, Key)],
        value: NodeId,
    ) -> Result<(), SceneError> {
        match *path {
            [] | [("", _)] => {
                let cause = cause!("set-key", "name a key in that table, as in ball.0.mass");
                Err(self.origin().error("", cause))
            }
            [(_, key)] if document.is_table(table) => {
                document.set(table, key, value);
                Ok(())
            }
            // No table of a scene is two deep in another, or has a number for a key.
            [(_, key), (last, _)] if document.is_table(table) && last.parse::<usize>().is_err() => {
                let inner = document.get_or_insert_table(table, key);
                self.write(document, inner, &path[1..], value)
            }
            _ => Err(self.no_such(self.key.rsplit_once('.').unwrap_or_default().0)),
        }
    }

    fn no_such(&self, name: &str) -> SceneError {
        let name = excerpt(name);
        let cause = cause!("set-index", "the scene has no such {name}; they count from 0", name);
        self.origin().error("", cause)
    }
}
