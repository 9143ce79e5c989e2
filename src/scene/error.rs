//! What is wrong with a scene, and where.

use std::{fmt, sync::Arc};

/// One message that names the file, the line, the key and the cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{origin}{}{key}: {cause}", if key.is_empty() { "" } else { ": " })]
pub struct SceneError {
    origin: Origin,
    key: String,
    cause: String,
}

/// Where a value was written.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Origin {
    /// A file's name, or the command-line option that overrode it.
    pub source: Arc<str>,
    pub line: Option<usize>,
}

impl Origin {
    pub fn whole(source: &str) -> Self {
        Self { source: source.into(), line: None }
    }

    pub fn error(&self, key: &str, cause: impl Into<String>) -> SceneError {
        SceneError { origin: self.clone(), key: excerpt(key), cause: cause.into() }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.source)?;
        self.line.map_or(Ok(()), |line| write!(f, ", line {line}"))
    }
}

/// A user's text, made short and printable for a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 48;
    let printable = |letter: char| if letter.is_control() { '\u{fffd}' } else { letter };
    let ellipsis = text.chars().nth(LONGEST).map(|_| '…');
    text.chars().take(LONGEST).map(printable).chain(ellipsis).collect()
}

/// "Did you mean …?" if one of `known` is close to `word`, or else the whole list.
pub(crate) fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let word = excerpt(word).to_lowercase();
    let scored = known.clone().map(|known| (strsim::jaro_winkler(&word, known), known));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, best)) if score > 0.82 => format!("Did you mean \"{best}\"?"),
        _ => format!("Choose from: {}.", known.collect::<Vec<_>>().join(", ")),
    }
}
