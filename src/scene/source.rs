//! Turns a file's bytes into a TOML document, and finds where each value was written.

use std::{cell::RefCell, ops::Range, sync::Arc};

use encoding_rs::UTF_8;
use toml_parser::ParseError;

use super::{
    Override, SceneError,
    cause::cause,
    diagnostics,
    document::{self, Document, NodeId},
    error::Origin,
    limits,
};

/// The text of bytes in UTF-8, or in UTF-16 with a byte order mark. `file` names them in messages.
pub(crate) fn decode(bytes: &[u8], file: &str) -> Result<String, SceneError> {
    let origin = Origin::whole(file);
    check_size(bytes.len(), &origin)?;
    let (text, _, is_damaged) = UTF_8.decode(bytes);
    let damage = is_damaged.then(|| text.find('\u{fffd}')).flatten();
    match damage.into_iter().chain(text.find('\0')).min() {
        Some(at) => {
            let cause =
                cause!("encoding", "this is not UTF-8 or UTF-16 text. Save the file as UTF-8.");
            Err(Origin { line: Some(line_at(&text, at)), ..origin }.error("", cause))
        }
        None => Ok(text.into_owned()),
    }
}

fn check_size(bytes: usize, origin: &Origin) -> Result<(), SceneError> {
    if bytes as u64 > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 20;
        let cause = cause!("file-size", "the file is over the size limit of {limit} MiB", limit);
        return Err(origin.error("", cause));
    }
    Ok(())
}

fn line_at(text: &str, offset: usize) -> u32 {
    text[..offset].split('\n').count() as u32
}

fn explain(text: &str, error: &ParseError, file: Origin) -> SceneError {
    let offset = text.floor_char_boundary(document::offset_of(error));
    let (offset, key, cause) = match error.description() {
        document::TOO_MANY_KEYS => (offset, "", limits::too_many_keys()),
        document::TOO_MANY_TOKENS => (offset, "", limits::too_many_tokens()),
        _ => diagnostics::syntax::explain(text, error),
    };
    Origin { line: Some(line_at(text, offset)), ..file }.error(key, cause)
}

/// A file that is being read. Offsets past the end of its text stand for the overrides.
pub(super) struct Source<'a> {
    pub document: Document,
    text: &'a str,
    file: Arc<str>,
    /// Each override, with the offset that its value is given.
    overrides: Vec<(usize, &'a Override)>,
    line_starts: Vec<u32>,
    warnings: RefCell<Vec<SceneError>>,
}

impl<'a> Source<'a> {
    /// Parses `text`, and writes the overrides into its document.
    pub fn parse(text: &'a str, file: &str, overrides: &'a [Override]) -> Result<Self, SceneError> {
        let origin = Origin::whole(file);
        check_size(text.len(), &origin)?;
        let text = text.trim_start_matches('\u{feff}');
        let document =
            Document::parse(text).map_err(|error| explain(text, &error, origin.clone()))?;
        let later_lines = text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
        let mut source = Self {
            document,
            text,
            file: origin.source.clone(),
            overrides: Vec::new(),
            line_starts: std::iter::once(0).chain(later_lines).collect(),
            warnings: RefCell::default(),
        };
        if source.document.entries(NodeId::ROOT).next().is_none() {
            let cause = cause!(
                "empty",
                "the file is empty, or holds only comments, so the arena is empty. Was it saved?"
            );
            source.warn(origin.error("", cause));
        }
        let mut offset = text.len() + 1;
        for change in overrides {
            change.apply(&mut source.document, offset)?;
            source.overrides.push((offset, change));
            offset += change.value().len() + 1;
        }
        Ok(source)
    }

    pub fn origin(&self, offset: usize) -> Origin {
        let line = self.line_starts.partition_point(|&start| start as usize <= offset) as u32;
        match self.override_at(offset) {
            Some((_, change)) => change.origin(),
            None => Origin { source: self.file.clone(), line: Some(line) },
        }
    }

    /// What was typed at `span`.
    pub fn written(&self, span: Range<usize>) -> &'a str {
        let change = self.override_at(span.start);
        let (base, text) = change.map_or((0, self.text), |(base, change)| (base, change.value()));
        text.get(span.start - base..span.end - base).unwrap_or_default()
    }

    /// Keeps the first warning of each kind at each key, so that many balls cannot bury the rest.
    pub fn warn(&self, warning: SceneError) {
        let mut warnings = self.warnings.borrow_mut();
        if !warnings.iter().any(|known| known.is_like(&warning)) {
            warnings.push(warning);
        }
    }

    pub fn take_warnings(&self) -> Vec<SceneError> {
        self.warnings.take()
    }

    fn override_at(&self, offset: usize) -> Option<(usize, &'a Override)> {
        self.overrides.iter().copied().rfind(|&(start, _)| start <= offset)
    }
}
