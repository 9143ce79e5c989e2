//! Names the mistake in a mistyped scene file, and says what to write instead.
//!
//! This module only words errors and warnings. It never decides what a scene holds.

mod line;
pub(super) mod lists;
pub(super) mod numbers;
pub(super) mod syntax;
mod values;

use toml::de::DeValue;

use super::{
    cause::{Cause, cause},
    error::shortened,
};

fn advise(mistake: Cause, correction: impl ToString) -> Cause {
    let right = shortened(&correction.to_string(), 120);
    if right.is_empty() {
        return mistake;
    }
    cause!("write", "{mistake}. Write {right}", mistake, right)
}

/// The `toml` crate's tree is 70 times the size of its text, so a long text is not tried.
fn is_value(text: &str) -> bool {
    text.len() <= 1 << 16 && DeValue::parse(text).is_ok()
}

/// Whether `word`, in any letter case, is one of the space-separated `words`.
fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word.to_lowercase())
}
