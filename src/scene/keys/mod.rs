//! Each key of the scene file, declared once: its name, its place, its form and its range.
//!
//! The reader, the writer and the inspector all work from [`tables`]. A key's default is what its
//! place holds in its type's `Default`.

mod forms;
mod games;
mod tables;
mod value;

use std::fmt::{self, Write};

pub(crate) use games::{ARCADE, LEVEL, RACE};
pub(super) use games::{GAME_TABLES, read_game, write_game};
pub(crate) use tables::*;
pub(super) use value::{Value, word};

use super::{SceneError, cause::Cause, limits::Range, table::Table};

/// The keys that fill a `T`, in the order they are written.
pub(crate) struct Keys<T: 'static>(&'static [Key<T>]);

struct Key<T> {
    name: &'static str,
    range: Option<Range>,
    read: fn(&Table, &mut T) -> Result<(), SceneError>,
    /// The last argument is the default, which is not written.
    write: fn(&mut dyn Write, &T, &T) -> fmt::Result,
}

/// `key!("name", place, form(range))`, and then `always` to write it even at its default, or
/// `required "example"`.
///
/// The place is a field, or `pattern => place` if only some values have it. The form is a function
/// of a `Field`, and `Field::word of Type` reads one of `Type::WORDS`.
macro_rules! key {
    ($name:literal, $($field:ident).+, $($rest:tt)+) => {
        key!($name, it => it.$($field).+, $($rest)+)
    };
    ($name:literal, $pattern:pat => $place:expr, $($form:ident)::+ $(($range:expr))? $(of $words:ty)?
        $(, $always:ident $($example:literal)?)?) => {
        #[allow(irrefutable_let_patterns, clippy::useless_conversion, reason = "for some keys")]
        Key {
            name: $name,
            range: key!(@first $(Some($range),)? None),
            read: |table, it| {
                if let $pattern = it
                    && let Some(field) = key!(@first $($(Some(table.required($name, $example)?),)?)? table.get($name))
                {
                    $place = $($form)::+(&field $(, $range)? $(, &<$words>::WORDS)?)?.into();
                }
                Ok(())
            },
            write: |text, it, default| {
                let default = if let $pattern = default { Some(&$place) } else { None };
                let is_always = key!(@first $(key!(@$always),)? false);
                match it {
                    $pattern if is_always || Some(&$place) != default => $place.write($name, text),
                    _ => Ok(()),
                }
            },
        }
    };
    (@always) => { true };
    (@required) => { true };
    (@first $first:expr $(, $rest:expr)*) => {
        $first
    };
}
use key;

impl<T> Keys<T> {
    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> + Clone + use<T> {
        self.0.iter().map(|key| key.name)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.names().any(|known| known == name)
    }

    /// Puts each key that `table` has in its place in `value`.
    pub(super) fn read(&self, table: &Table, mut value: T) -> Result<T, SceneError> {
        self.0.iter().try_for_each(|key| (key.read)(table, &mut value)).map(|()| value)
    }

    pub(super) fn write(&self, text: &mut dyn Write, value: &T, default: &T) -> fmt::Result {
        self.0.iter().try_for_each(|key| (key.write)(text, value, default))
    }

    /// Call this in a constant, so that a wrong name fails the build.
    pub const fn range(&self, name: &str) -> Range {
        let mut index = 0;
        while !self.0[index].name.eq_ignore_ascii_case(name) {
            index += 1;
        }
        let range = self.0[index].range.as_ref().expect("the key has no range");
        *range.start()..=*range.end()
    }
}

impl<T: Default> Keys<T> {
    /// Reads the table of this name, if `parent` has it. The table may have no other keys.
    pub(super) fn read_table(
        &self,
        parent: &Table,
        name: &'static str,
        home: fn(&str) -> Option<Cause>,
    ) -> Result<Option<T>, SceneError> {
        let Some(table) = parent.table(name)? else { return Ok(None) };
        table.check_keys(self.names(), home)?;
        self.read(&table, T::default()).map(Some)
    }

    pub(super) fn write_table(&self, out: &mut dyn Write, header: &str, value: &T) -> fmt::Result {
        writeln!(out, "\n{header}")?;
        self.write(out, value, &T::default())
    }
}
