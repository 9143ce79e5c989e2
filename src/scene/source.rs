//! From a file's bytes to a TOML document.

use std::{fs::File, io, io::Read, path::Path, sync::Arc};

use encoding_rs::{Encoding, UTF_8};
use toml::de::DeTable;

use super::{
    BUILT_IN, Override, SceneError,
    error::{Origin, suggestion},
    limits,
};

pub(crate) fn read_file(path: &Path) -> Result<String, SceneError> {
    let origin = Origin::whole(&path.display().to_string());
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes));
    match read {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let mut cause = "there is no such file or built-in scene.".to_owned();
            if path.extension().is_none() {
                let names = BUILT_IN.iter().map(|scene| scene.name);
                cause = format!("{cause} {}", suggestion(&origin.source, names));
            }
            return Err(origin.error("", cause));
        }
        Err(error) => return Err(origin.error("", format!("cannot be read: {error}"))),
        Ok(_) => {}
    }
    decode(&bytes, &origin.source)
}

/// The text of bytes in UTF-8, or in UTF-16 with a byte order mark. `file` names them in messages.
pub(crate) fn decode(bytes: &[u8], file: &str) -> Result<String, SceneError> {
    let origin = Origin::whole(file);
    check_size(bytes.len(), &origin)?;
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (text, is_damaged) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let is_foreign = |letter| letter == '\0' || (is_damaged && letter == '\u{fffd}');
    match text.lines().position(|line| line.contains(is_foreign)) {
        Some(line) => Err(Origin { line: Some(line + 1), ..origin }
            .error("", "this is not UTF-8 or UTF-16 text. Save the file as UTF-8.")),
        None => Ok(text.into_owned()),
    }
}

pub(super) fn check_size(bytes: usize, origin: &Origin) -> Result<(), SceneError> {
    if bytes as u64 > limits::FILE_BYTES {
        let cause = format!("the file is over the size limit of {} MiB", limits::FILE_BYTES >> 20);
        return Err(origin.error("", cause));
    }
    Ok(())
}

/// TOML spells its booleans in lower case only, but a scene's words may be in any.
pub(super) fn with_lowercase_booleans(text: &str) -> String {
    let mut mended = text.to_owned();
    for error in DeTable::parse_recoverable(text).1 {
        if let Some(word) = error.span().and_then(|span| mended.get_mut(span))
            && ["true", "false"].iter().any(|boolean| word.eq_ignore_ascii_case(boolean))
        {
            word.make_ascii_lowercase();
        }
    }
    mended
}

/// Says where each offset in a document came from. Those past the text stand for overrides.
pub(super) struct Source<'a> {
    pub text: &'a str,
    file: Arc<str>,
    overrides: &'a [Override],
    line_starts: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, file: &str, overrides: &'a [Override]) -> Self {
        let later_lines = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let line_starts = std::iter::once(0).chain(later_lines).collect();
        Self { text, file: file.into(), overrides, line_starts }
    }

    /// The text as TOML, with the overrides written into it.
    pub fn parse(&self) -> Result<DeTable<'a>, SceneError> {
        let parsed = DeTable::parse(self.text).map_err(|error| self.syntax_error(&error))?;
        let mut document = parsed.into_inner();
        for (offset, change) in (self.text.len() + 1..).zip(self.overrides) {
            change.apply(&mut document, offset)?;
        }
        Ok(document)
    }

    pub fn origin(&self, offset: usize) -> Origin {
        match offset.checked_sub(self.text.len() + 1) {
            Some(index) => self.overrides[index].origin(),
            None => Origin { source: self.file.clone(), line: Some(self.line_number(offset)) },
        }
    }

    fn line_number(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    fn syntax_error(&self, error: &toml::de::Error) -> SceneError {
        let offset = error.span().map_or(0, |span| span.start).min(self.text.len());
        let line = self.text[self.line_starts[self.line_number(offset) - 1]..].lines().next();
        let line = line.unwrap_or_default();
        let key = line.split_once('=').map_or("", |(key, _)| key.trim());
        let key = if key.contains('#') { "" } else { key };
        let cause = error.message().trim_end_matches('.').replace('\n', "; ");
        self.origin(offset).error(key, format!("{cause}.{}", likely_slip(line)))
    }
}

/// Advice for the usual slips in a `line` that is not TOML.
fn likely_slip(line: &str) -> &'static str {
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    let is_bare = !value.starts_with(['"', '\'', '[']);
    let code = value.split('#').next().unwrap_or_default();
    if line.starts_with("```") {
        " Remove the lines of backticks round the scene."
    } else if line.contains(['\u{a0}', '\u{202f}']) {
        " This line has a no-break space; type an ordinary one instead."
    } else if value.starts_with(['“', '”', '‘', '«', '„']) {
        " Use straight quotes: \"like this\"."
    } else if value.starts_with('#') {
        " Put a colour in quotes, as in \"#ff8fa3\"."
    } else if is_bare && code.contains('%') {
        " Put a percentage in quotes, as in \"80%\"."
    } else if is_bare && code.contains(',') {
        " Write decimals with a point, not a comma (0.8), and pairs in brackets ([1, 2])."
    } else if code.split([' ', '[', ',', '-']).any(|word| word.starts_with('.')) {
        " Put a zero before the point, as in 0.5."
    } else if code.contains(';') {
        " Separate numbers with commas, and write decimals with a point: [1.5, 2]."
    } else {
        ""
    }
}
