//! What someone meant who wrote something that is not TOML, or is TOML for something else.
//!
//! Nothing here decides what a scene holds: it only words errors and warnings.

mod doubts;
mod lists;
mod numbers;
mod syntax;

pub(super) use doubts::{comma_for_decimals, point_for_thousands};
pub(super) use lists::{list, too_many_numbers};
pub(super) use numbers::quoted;
pub(super) use syntax::explain;
use toml::de::DeValue;

use super::{
    cause::{Cause, cause},
    error::shortened,
    fixture::Role,
};

/// Longer values are not respelt, in bytes.
const LONGEST: usize = 400;

/// The right way to write something, and what was wrong with it, if anything.
pub(super) struct Spelling {
    right: String,
    slip: Option<Cause>,
}

impl Spelling {
    fn new(right: impl ToString, slip: Cause) -> Self {
        Self { right: right.to_string(), slip: Some(slip) }
    }

    /// If `right` is a value that the parser takes.
    fn checked(right: String, slip: Cause) -> Option<Self> {
        DeValue::parse(&right).is_ok().then(|| Self::new(&right, slip))
    }

    /// Names one more slip, before those that it has.
    fn and(self, first: Cause) -> Self {
        let slip = match self.slip {
            Some(second) if second.id != first.id => {
                cause!("both", "{first}; {second}", first, second)
            }
            _ => first,
        };
        Self::new(self.right, slip)
    }

    /// With no slip of its own, the value was right but for its quotes.
    pub fn advice(self) -> Cause {
        let slip = self.slip.unwrap_or_else(|| cause!("needless-quotes", "it takes no quotes"));
        if self.right.is_empty() {
            return slip;
        }
        cause!("write", "{slip}. Write {right}", slip, right = shortened(&self.right, 120))
    }
}

fn is_among(word: &str, words: &str) -> bool {
    let word = word.to_lowercase();
    words.split(' ').any(|known| known == word)
}

/// Whether each table of this name is headed `[[name]]`.
fn is_list_of_tables(name: &str) -> bool {
    is_among(name, "ball swarm wall emitter counter label prediction")
        || Role::WORDS.iter().any(|(known, _)| known.eq_ignore_ascii_case(name))
}
