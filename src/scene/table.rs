//! A TOML table whose keys match in any letter case, and are all accounted for.

use toml::de::{DeTable, DeValue};

use super::{
    SceneError,
    error::{Origin, excerpt, suggestion},
    field::Field,
    limits::Range,
    source::Source,
};

pub(super) struct Table<'a> {
    source: &'a Source<'a>,
    /// Empty for the top of the file.
    name: &'a str,
    offset: usize,
    entries: &'a DeTable<'a>,
}

impl<'a> Table<'a> {
    pub fn top(source: &'a Source<'a>, entries: &'a DeTable<'a>) -> Self {
        Self { source, name: "", offset: 0, entries }
    }

    pub fn origin(&self) -> Origin {
        self.source.origin(self.offset)
    }

    pub fn error(&self, cause: impl Into<String>) -> SceneError {
        self.origin().error(self.name, cause)
    }

    /// Refuses the first key that is not `known`. `home` may name the table in which it belongs.
    pub fn check_keys(
        &self,
        known: &[&[&'static str]],
        home: fn(&str) -> Option<&'static str>,
    ) -> Result<(), SceneError> {
        let known = known.iter().flat_map(|keys| keys.iter().copied());
        let is_unknown = |field: &Field| !known.clone().any(|key| field.is(key));
        let Some(stray) = self.fields().filter(is_unknown).min_by_key(|field| field.offset) else {
            return Ok(());
        };
        let advice = match home(&stray.key.to_lowercase()) {
            Some(home) => format!("It belongs {home}."),
            None => suggestion(stray.key, known),
        };
        Err(stray.error(format!("unknown key \"{}\" here. {advice}", excerpt(stray.key))))
    }

    pub fn get(&self, key: &str) -> Result<Option<Field<'a>>, SceneError> {
        let mut matches = self.fields().filter(|field| field.is(key));
        match (matches.next(), matches.next()) {
            (Some(a), Some(b)) => {
                let later = if a.offset > b.offset { a } else { b };
                Err(later.error("is given twice, in different letter cases. Keep one."))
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

    /// Replaces the default in `value` if `key` is there.
    pub fn read<T>(
        &self,
        key: &str,
        value: &mut T,
        parse: impl FnOnce(&Field<'a>) -> Result<T, SceneError>,
    ) -> Result<(), SceneError> {
        if let Some(given) = self.optional(key, parse)? {
            *value = given;
        }
        Ok(())
    }

    /// Reads each of these keys that is there, as a number in its range.
    pub fn numbers<const N: usize>(
        &self,
        keys: [(&str, &mut f64, Range); N],
    ) -> Result<(), SceneError> {
        keys.into_iter()
            .try_for_each(|(key, value, range)| self.read(key, value, |field| field.number(range)))
    }

    pub fn required(&self, key: &str, example: &str) -> Result<Field<'a>, SceneError> {
        self.get(key)?.ok_or_else(|| self.error(format!("needs {key}, as in {key} = {example}")))
    }

    /// Refuses `key` together with any of `rivals`.
    pub fn exclusive(&self, key: &str, rivals: &[&str]) -> Result<(), SceneError> {
        for rival in rivals {
            if let (Some(_), Some(field)) = (self.get(key)?, self.get(rival)?) {
                return Err(field.error(format!("cannot go with {key}. Keep one of the two.")));
            }
        }
        Ok(())
    }

    /// The `[name]` table.
    pub fn table(&self, name: &'a str) -> Result<Option<Self>, SceneError> {
        self.optional(name, |field| match field.value {
            DeValue::Table(entries) => Ok(Self { name, offset: field.offset, entries, ..*self }),
            _ => Err(field.error(format!("must be one table, headed [{name}]"))),
        })
    }

    /// Each `[[name]]` table, in file order whatever its letter case.
    pub fn tables(&self, name: &'a str) -> Result<Vec<Self>, SceneError> {
        let mut tables = Vec::new();
        for field in self.fields().filter(|field| field.is(name)) {
            let misshapen = || field.error(format!("head each one [[{name}]], in double brackets"));
            for item in field.value.as_array().ok_or_else(misshapen)? {
                let entries = item.get_ref().as_table().ok_or_else(misshapen)?;
                let offset = self.offset_of(field.offset, item.span().start);
                tables.push(Self { name, offset, entries, ..*self });
            }
        }
        tables.sort_by_key(|table| table.offset);
        Ok(tables)
    }

    fn fields(&self) -> impl Iterator<Item = Field<'a>> {
        self.entries.iter().map(|(key, value)| Field {
            source: self.source,
            table: self.name,
            key: key.get_ref(),
            offset: self.offset_of(self.offset, key.span().start),
            value: value.get_ref(),
        })
    }

    /// Inside an override's value, offsets count from that value, so its own stands for them.
    fn offset_of(&self, parent: usize, child: usize) -> usize {
        if parent > self.source.text.len() { parent.max(child) } else { child }
    }
}
