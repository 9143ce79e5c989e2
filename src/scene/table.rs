//! A TOML table whose keys match in any letter case, and are all accounted for.

use std::borrow::Cow;

use toml::de::{DeTable, DeValue};

use super::{
    SceneError,
    cause::{Cause, cause},
    error::{Origin, excerpt, suggestion},
    field::{Field, Part},
    source::Source,
};

pub(super) struct Table<'a> {
    source: &'a Source<'a>,
    /// Empty for the top of the file.
    name: &'a str,
    offset: usize,
    /// The offset that its spans count from.
    base: usize,
    entries: &'a DeTable<'a>,
}

impl<'a> Table<'a> {
    pub fn top(source: &'a Source<'a>, entries: &'a DeTable<'a>) -> Self {
        Self { source, name: "", offset: 0, base: 0, entries }
    }

    pub fn origin(&self) -> Origin {
        self.source.origin(self.offset)
    }

    pub fn error(&self, cause: Cause) -> SceneError {
        self.origin().error(self.name, cause)
    }

    pub fn warn(&self, cause: Cause) {
        self.source.warn(self.error(cause));
    }

    /// Refuses the first key that is not `known`. `home` may name the table in which it belongs.
    pub fn check_keys(
        &self,
        known: impl Iterator<Item = &'static str> + Clone,
        home: fn(&str) -> Option<Cause>,
    ) -> Result<(), SceneError> {
        let is_unknown = |field: &Field| !known.clone().any(|key| field.is(key));
        let Some(stray) = self.fields().filter(is_unknown).min_by_key(|field| field.offset) else {
            return Ok(());
        };
        let advice = match home(&stray.key.to_lowercase()) {
            Some(home) => home,
            None => suggestion(stray.key, known),
        };
        let key = excerpt(stray.key);
        Err(stray.error(cause!("unknown-key", "unknown key \"{key}\" here. {advice}", key, advice)))
    }

    pub fn get(&self, key: &str) -> Result<Option<Field<'a>>, SceneError> {
        let mut matches = self.fields().filter(|field| field.is(key));
        match (matches.next(), matches.next()) {
            (Some(a), Some(b)) => {
                let later = if a.offset > b.offset { a } else { b };
                Err(later.error(cause!(
                    "two-cases",
                    "is given twice, in different letter cases. Keep one."
                )))
            }
            (field, _) => Ok(field),
        }
    }

    /// The value of `key` as `parse` reads it, if it is there.
    pub fn optional<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&Field<'a>) -> Result<T, SceneError>,
    ) -> Result<Option<T>, SceneError> {
        self.get(key)?.as_ref().map(parse).transpose()
    }

    /// Whether it has any of these keys.
    pub fn has(&self, keys: &[&str]) -> bool {
        self.fields().any(|field| keys.iter().any(|key| field.is(key)))
    }

    /// Fails at the first of these keys that it has.
    pub fn refuse<'k>(
        &self,
        keys: impl IntoIterator<Item = &'k str>,
        cause: impl Fn() -> Cause,
    ) -> Result<(), SceneError> {
        keys.into_iter()
            .try_for_each(|key| self.get(key)?.map_or(Ok(()), |field| Err(field.error(cause()))))
    }

    pub fn required(&self, key: &str, example: &str) -> Result<Field<'a>, SceneError> {
        self.get(key)?.ok_or_else(|| {
            self.error(cause!("required", "needs {key}, as in {key} = {example}", key, example))
        })
    }

    /// Refuses `key` together with any of `rivals`.
    pub fn exclusive(&self, key: &str, rivals: &[&str]) -> Result<(), SceneError> {
        let cause = || cause!("rivals", "cannot go with {key}. Keep one of the two.", key);
        self.get(key)?.map_or(Ok(()), |_| self.refuse(rivals.iter().copied(), cause))
    }

    /// The `[name]` table.
    pub fn table(&self, name: &'a str) -> Result<Option<Self>, SceneError> {
        self.optional(name, |field| match field.value.get_ref() {
            DeValue::Table(entries) => Ok(Self { name, offset: field.offset, entries, ..*self }),
            _ => Err(field.error(cause!("one-table", "must be one table, headed [{name}]", name))),
        })
    }

    /// The table that is the value of `key`.
    pub fn inner(&self, key: &'a str, example: &str) -> Result<Option<Self>, SceneError> {
        self.optional(key, |field| match field.value.get_ref() {
            DeValue::Table(entries) => {
                Ok(Self { name: key, offset: field.offset, entries, ..*self })
            }
            _ => Err(field.error(cause!(
                "in-braces",
                "must be in braces, as in {key} = {example}",
                key,
                example
            ))),
        })
    }

    /// How many `[[name]]` tables there are, without parsing them.
    pub fn count(&self, name: &str) -> usize {
        let lists = self.fields().filter(|field| field.is(name));
        lists.filter_map(|list| list.parts()).flatten().map(Part::count).sum()
    }

    /// Gives `visit` each `[[name]]` table, in file order whatever its letter case.
    pub fn each(
        &self,
        name: &str,
        mut visit: impl FnMut(&Table) -> Result<(), SceneError>,
    ) -> Result<(), SceneError> {
        let misshapen = |field: &Field| {
            field.error(cause!("many-tables", "head each one [[{name}]], in double brackets", name))
        };
        let lists: Vec<Field> = self.fields().filter(|field| field.is(name)).collect();
        let mut parts = Vec::new();
        for list in &lists {
            parts.extend(list.parts().ok_or_else(|| misshapen(list))?.map(|part| (list, part)));
        }
        parts.sort_by_key(|&(list, part)| list.offset_of(part));
        // An override that came before the whole list was replaced no longer counts.
        let is_later =
            |offset: usize| !lists.is_empty() && lists.iter().all(|list| list.offset < offset);
        let changes: Vec<_> = self.source.overrides().filter(|&(at, _)| is_later(at)).collect();
        let mut index = 0;
        for (list, part) in parts {
            list.visit(part, |item| {
                let entries = item.value.get_ref().as_table().ok_or_else(|| misshapen(item))?;
                let mut entries = Cow::Borrowed(entries);
                for &(offset, change) in &changes {
                    change.apply_to_item(name, index, &mut entries, offset)?;
                }
                index += 1;
                let Field { source, offset, base, .. } = *item;
                visit(&Table { source, name, offset, base, entries: &entries })
            })?;
        }
        changes.iter().try_for_each(|(_, change)| change.check_item_exists(name, index))
    }

    fn fields(&self) -> impl Iterator<Item = Field<'a>> {
        self.entries.iter().map(|(key, value)| Field {
            source: self.source,
            table: self.name,
            key: key.get_ref(),
            offset: self.source.locate(self.offset, self.base, key.span().start),
            base: self.base,
            value,
        })
    }
}
