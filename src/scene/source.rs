//! From a file's bytes to a TOML document.

use std::{borrow::Cow, cell::RefCell, sync::Arc};

use encoding_rs::{Encoding, UTF_8};
use toml::{
    Spanned,
    de::{DeTable, DeValue, Error},
};

use super::{
    Override, SceneError,
    cause::cause,
    error::Origin,
    limits,
    pieces::{Piece, Pieces},
    slips,
};

/// The text of bytes in UTF-8, or in UTF-16 with a byte order mark. `file` names them in messages.
pub(crate) fn decode(bytes: &[u8], file: &str) -> Result<String, SceneError> {
    let origin = Origin::whole(file);
    check_size(bytes.len(), &origin)?;
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (text, is_damaged) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let damage = is_damaged.then(|| text.find('\u{fffd}')).flatten();
    match damage.into_iter().chain(text.find('\0')).min() {
        Some(at) => {
            let line = Some(text[..at].split('\n').count() as u32);
            let cause =
                cause!("encoding", "this is not UTF-8 or UTF-16 text. Save the file as UTF-8.");
            Err(Origin { line, ..origin }.error("", cause))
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

/// A file that is being read. Each offset in it has an origin, and those past it stand for overrides.
pub(super) struct Source<'a> {
    pub text: Cow<'a, str>,
    pub pieces: Pieces,
    outline: String,
    file: Arc<str>,
    overrides: &'a [Override],
    line_starts: Vec<u32>,
    warnings: RefCell<Vec<SceneError>>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, file: &str, overrides: &'a [Override]) -> Result<Self, SceneError> {
        let origin = Origin::whole(file);
        check_size(text.len(), &origin)?;
        let text = text.trim_start_matches('\u{feff}');
        let pieces = Pieces::of(text).map_err(|at| {
            let cause = cause!(
                "tokens",
                "the settings and the longest table are over the limit of {limit} tokens (words, \
                 signs, gaps and line ends)",
                limit = limits::TOKENS
            );
            let line = Some(text[..at].split('\n').count() as u32);
            Origin { line, ..origin.clone() }.error("", cause)
        })?;
        let text = pieces.with_lowercase_booleans(text);
        let later_lines = text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
        Ok(Self {
            line_starts: std::iter::once(0).chain(later_lines).collect(),
            outline: pieces.outline(&text),
            text,
            pieces,
            file: origin.source,
            overrides,
            warnings: RefCell::default(),
        })
    }

    /// The outline as TOML, with the overrides written into it.
    pub fn parse(&self) -> Result<DeTable<'_>, SceneError> {
        let mut document = self.checked(DeTable::parse_recoverable(&self.outline), 0)?.into_inner();
        if document.is_empty() {
            let cause = cause!(
                "empty",
                "the file is empty, or holds only comments, so the arena is empty. Was it saved?"
            );
            self.warn(Origin::whole(&self.file).error("", cause));
        }
        for (offset, change) in self.overrides() {
            change.apply(&mut document, offset)?;
        }
        Ok(document)
    }

    /// Gives `visit` each item of `piece`, and the offset that its spans count from.
    pub fn parse_piece(
        &self,
        piece: &Piece,
        mut visit: impl FnMut(&Spanned<DeValue>, usize) -> Result<(), SceneError>,
    ) -> Result<(), SceneError> {
        let text = &self.text[piece.range.clone()];
        let base = piece.range.start - usize::from(!piece.has_headers);
        let mut each = |list: &Spanned<DeValue>| {
            list.get_ref().as_array().into_iter().flatten().try_for_each(|item| visit(item, base))
        };
        match piece.has_headers {
            true => self
                .checked(DeTable::parse_recoverable(text), base)?
                .get_ref()
                .values()
                .try_for_each(each),
            false => each(&self.checked(DeValue::parse_recoverable(&format!("[{text}]")), base)?),
        }
    }

    /// Each override, with the offset that stands for it.
    pub fn overrides(&self) -> impl Iterator<Item = (usize, &'a Override)> + use<'a> {
        (self.text.len() + 1..).zip(self.overrides)
    }

    pub fn override_at(&self, offset: usize) -> Option<&'a Override> {
        self.overrides.get(offset.checked_sub(self.text.len() + 1)?)
    }

    /// The offset of a span's `start`, which counts from `base`, inside what is at `parent`.
    pub fn locate(&self, parent: usize, base: usize, start: usize) -> usize {
        // Inside an override's value, spans count from that value, so its own offset stands for them.
        if parent.max(start) > self.text.len() { parent.max(start) } else { base + start }
    }

    pub fn origin(&self, offset: usize) -> Origin {
        match self.override_at(offset) {
            Some(change) => change.origin(),
            None => Origin { source: self.file.clone(), line: Some(self.line(offset)) },
        }
    }

    /// Keeps the first warning of each kind at each key, so that a crowd's cannot bury the others.
    pub fn warn(&self, warning: SceneError) {
        let mut warnings = self.warnings.borrow_mut();
        if !warnings.iter().any(|known| known.is_like(&warning)) {
            warnings.push(warning);
        }
    }

    pub fn take_warnings(&self) -> Vec<SceneError> {
        self.warnings.take()
    }

    /// Reports the earliest line with an error. The parser's first may only follow from that one.
    fn checked<T>(&self, (tree, errors): (T, Vec<Error>), base: usize) -> Result<T, SceneError> {
        let offset = |error: &Error| error.span().map(|span| base + span.start);
        let line = |error: &&Error| offset(error).map_or(u32::MAX, |at| self.line(at));
        let Some(error) = errors.iter().min_by_key(line) else { return Ok(tree) };
        let at = self.text.floor_char_boundary(offset(error).unwrap_or(base));
        let (at, key, cause) = slips::explain(&self.text, at, error.message());
        Err(self.origin(at).error(key, cause))
    }

    fn line(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start as usize <= offset) as u32
    }
}
