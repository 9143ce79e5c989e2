//! What is wrong with a scene, and where.

use std::sync::Arc;

use super::cause::{Cause, cause};

/// One message that names the file, the line, the key and the cause. It displays in English.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message().english)]
pub struct SceneError {
    origin: Origin,
    key: String,
    cause: Box<Cause>,
}

impl SceneError {
    pub(crate) fn message(&self) -> Cause {
        let file = &self.origin.source;
        let place = match self.origin.line {
            Some(line) => cause!("line", "{file}, line {line}", file, line),
            None => file.into(),
        };
        let key = (!self.key.is_empty()).then(|| Cause::from(&self.key));
        place.then(key).then(*self.cause.clone())
    }

    /// Whether both errors have the same kind of cause at the same key.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.cause.id, &self.key) == (other.cause.id, &other.key)
    }
}

/// Where a value was written.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Origin {
    /// A file's name, or the command-line option that overrode it.
    pub source: Arc<str>,
    pub line: Option<u32>,
}

impl Origin {
    pub fn whole(source: &str) -> Self {
        Self { source: source.into(), line: None }
    }

    pub fn error(&self, key: &str, cause: impl Into<Cause>) -> SceneError {
        SceneError { origin: self.clone(), key: excerpt(key), cause: Box::new(cause.into()) }
    }
}

/// A user's text, made short and printable for a message.
pub(crate) fn excerpt(text: &str) -> String {
    shortened(text, 48)
}

pub(super) fn shortened(text: &str, longest: usize) -> String {
    let printable = |letter: char| match letter {
        '\t' => ' ',
        _ if letter.is_control() => '\u{fffd}',
        _ => letter,
    };
    let ellipsis = text.chars().nth(longest).map(|_| '…');
    text.chars().take(longest).map(printable).chain(ellipsis).collect()
}

/// A number in its shortest form, with an exponent only when it is very large or small.
pub(super) fn format_number(number: f64) -> String {
    format!("{number:?}").trim_end_matches(".0").to_owned()
}

/// "Did you mean …?" if one of `known` is close to `word`, or else the whole list.
pub(super) fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str> + Clone) -> Cause {
    let word = excerpt(word).to_lowercase();
    let scored =
        known.clone().map(|known| (strsim::jaro_winkler(&word, &known.to_lowercase()), known));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, best)) if score > 0.82 => cause!("nearest", "Did you mean \"{best}\"?", best),
        _ => cause!("choices", "Choose from: {all}.", all = known.collect::<Vec<_>>().join(", ")),
    }
}
