//! A TOML table whose keys match in any letter case, and are all accounted for.

use super::{
    SceneError,
    cause::{Cause, cause},
    document::{Entry, NodeId},
    error::{Origin, excerpt, suggestion},
    field::Field,
    source::Source,
};

pub(super) struct Table<'a> {
    source: &'a Source<'a>,
    /// The name is empty for the top of the file.
    name: &'a str,
    offset: usize,
    node: NodeId,
}

impl<'a> Table<'a> {
    pub fn top(source: &'a Source<'a>) -> Self {
        Self { source, name: "", offset: 0, node: NodeId::ROOT }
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
        let Some(unknown) = self.fields().filter(is_unknown).min_by_key(|field| field.offset)
        else {
            return Ok(());
        };
        let advice =
            home(&unknown.key.to_lowercase()).unwrap_or_else(|| suggestion(unknown.key, known));
        let key = excerpt(unknown.key);
        Err(unknown.error(cause!(
            "unknown-key",
            "unknown key \"{key}\" here. {advice}",
            key,
            advice
        )))
    }

    pub fn get(&self, key: &str) -> Option<Field<'a>> {
        self.fields().find(|field| field.is(key))
    }

    /// The value of `key` as `parse` reads it, if it is there.
    pub fn optional<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&Field<'a>) -> Result<T, SceneError>,
    ) -> Result<Option<T>, SceneError> {
        self.get(key).as_ref().map(parse).transpose()
    }

    pub fn has(&self, keys: &[&str]) -> bool {
        self.fields().any(|field| keys.iter().any(|key| field.is(key)))
    }

    /// Fails at the first of these keys that the table has.
    pub fn refuse<'k>(
        &self,
        keys: impl IntoIterator<Item = &'k str>,
        cause: impl Fn() -> Cause,
    ) -> Result<(), SceneError> {
        keys.into_iter()
            .try_for_each(|key| self.get(key).map_or(Ok(()), |field| Err(field.error(cause()))))
    }

    pub fn required(&self, key: &str, example: &str) -> Result<Field<'a>, SceneError> {
        self.get(key).ok_or_else(|| {
            self.error(cause!("required", "needs {key}, as in {key} = {example}", key, example))
        })
    }

    /// Refuses `key` together with any of the `others`.
    pub fn exclusive(&self, key: &str, others: &[&str]) -> Result<(), SceneError> {
        let cause = || cause!("rivals", "cannot go with {key}. Keep one of the two.", key);
        self.get(key).map_or(Ok(()), |_| self.refuse(others.iter().copied(), cause))
    }

    /// The `[name]` table.
    pub fn table(&self, name: &'a str) -> Result<Option<Self>, SceneError> {
        self.optional(name, |field| {
            self.nested(name, field).ok_or_else(|| {
                field.error(cause!("one-table", "must be one table, headed [{name}]", name))
            })
        })
    }

    /// The table that is the value of `key`.
    pub fn inner(&self, key: &'a str, example: &str) -> Result<Option<Self>, SceneError> {
        self.optional(key, |field| {
            self.nested(key, field).ok_or_else(|| {
                let cause =
                    cause!("in-braces", "must be in braces, as in {key} = {example}", key, example);
                field.error(cause)
            })
        })
    }

    /// How many `[[name]]` tables there are.
    pub fn count(&self, name: &str) -> usize {
        self.get(name).and_then(|list| list.items()).map_or(0, Iterator::count)
    }

    /// Gives `visit` each `[[name]]` table, in file order.
    pub fn each(
        &self,
        name: &'a str,
        mut visit: impl FnMut(&Table) -> Result<(), SceneError>,
    ) -> Result<(), SceneError> {
        let misshapen = |field: &Field| {
            field.error(cause!("many-tables", "head each one [[{name}]], in double brackets", name))
        };
        let Some(list) = self.get(name) else { return Ok(()) };
        let mut items = list.items().ok_or_else(|| misshapen(&list))?;
        items.try_for_each(|item| visit(&self.nested(name, &item).ok_or_else(|| misshapen(&item))?))
    }

    /// The value of `field`, if that is a table.
    fn nested(&self, name: &'a str, field: &Field) -> Option<Self> {
        let table = Self { source: self.source, name, offset: field.offset, node: field.node };
        self.source.document.is_table(field.node).then_some(table)
    }

    fn fields(&self) -> impl Iterator<Item = Field<'a>> {
        self.source.document.entries(self.node).map(|Entry { key, offset, value }| Field {
            source: self.source,
            table: self.name,
            key,
            offset,
            node: value,
        })
    }
}
