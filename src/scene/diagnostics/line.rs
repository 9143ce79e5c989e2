//! Looks for the mistake in the line at which the parser stopped.

use toml_parser::Source;

use super::{
    advise, is_among, is_value,
    lists::{self, are_digits, square_brackets},
    numbers,
    values::{self, TEXT_KEYS, if_mistaken},
};
use crate::scene::{
    cause::{Cause, cause},
    error::excerpt,
};

/// The tables that are headed `[[name]]`.
pub(super) const TABLE_LISTS: &str =
    "ball swarm wall emitter counter label prediction drain goal hazard gem";
const ZERO_WIDTH: &str = "\u{ad}\u{200b}\u{200c}\u{200d}\u{200e}\u{200f}\u{202a}\u{202b}\u{202c}\
    \u{202d}\u{202e}\u{2060}\u{feff}";

pub(super) struct Line<'a> {
    pub text: &'a str,
    /// The text up to any comment, with `_` for each byte of a string.
    pub code: String,
    /// The error's offset in `code`.
    pub at: usize,
    /// Whether the line is inside brackets that an earlier line opened.
    pub is_continuation: bool,
    /// The last part of the key whose value has the error.
    key: &'a str,
}

/// Turns each byte of a string into `_` and of a comment into `#`, so their signs are not found.
pub(super) fn mask(text: &str) -> String {
    let mut code = String::new();
    for token in Source::new(text).lex() {
        let written = &text[code.len()..token.span().end()];
        match written.chars().next() {
            Some('#') => code += &"#".repeat(written.len()),
            Some('"' | '\'') => code += &"_".repeat(written.len()),
            _ => code += written,
        }
    }
    code
}

impl<'a> Line<'a> {
    pub fn new(expression: &'a str, at: usize, key: &'a str) -> Self {
        let start = expression[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let text = expression[start..].lines().next().unwrap_or_default();
        let code = mask(text).trim_end_matches('#').to_owned();
        let (at, key) = ((at - start).min(code.len()), key.rsplit('.').next().unwrap_or(key));
        Self { text, code, at, is_continuation: start > 0, key }
    }

    /// Whether the line is a header or a key, and so cannot go on from the text `before` it.
    pub fn starts_expression(&self, before: &str) -> bool {
        let code = self.code.trim_start();
        let is_in_braces = before.lines().next().is_some_and(|line| line.contains('{'))
            || self.text.starts_with([' ', '\t']) && before.contains('{');
        code.trim_start_matches('[').starts_with(char::is_alphabetic)
            && (code.starts_with('[') || code.contains('=') && !is_in_braces)
    }

    /// The table's name, if the line is a header.
    pub fn header(&self) -> Option<&str> {
        let inside = self.code.trim_start().strip_prefix('[').filter(|_| !self.is_continuation)?;
        Some(leading_word(inside.trim_start_matches(['[', ' '])))
    }

    /// The text between the commas or brackets round the error.
    pub fn item(&self) -> &str {
        const ENDS: [char; 6] = ['=', ',', '[', ']', '{', '}'];
        let start = self.code[..self.at].rfind(ENDS).map_or(0, |at| at + 1);
        self.code[start..].split(ENDS).next().unwrap_or_default().trim()
    }

    /// What other programs leave in a line comes first. Then comes the part that has the error.
    pub fn advice(&self) -> Option<Cause> {
        let (code, before) = (self.code.trim(), &self.code[..self.at]);
        if code.starts_with("```") {
            Some(cause!("fence", "remove the lines of backticks round the scene."))
        } else if code.starts_with("{\\rtf") {
            Some(cause!("rich-text", "this is rich text. Save the file as plain text."))
        } else if self.text.contains('\r') {
            Some(cause!("line-ends", "a line ends in CR alone. Save the file with LF or CRLF."))
        } else if let Some(advice) = self.foreign_comment().or_else(|| self.invisible_letter()) {
            Some(advice)
        } else if let Some(name) = self.header() {
            not_latin(code.trim_matches(['[', ']'])).or_else(|| header_advice(name))
        } else if self.is_continuation || before.contains('=') {
            let is_inline = self.is_continuation || code.contains('{');
            let equals = if is_inline { before.rfind('=') } else { before.find('=') };
            self.value_advice(equals.map_or(0, |at| at + 1), is_inline)
        } else if let Some(equals) = self.code.find('=') {
            let key = self.text[..equals].trim();
            not_latin(key).or_else(|| key_advice(key))
        } else {
            Some(missing_equals_advice(self.text.trim()))
        }
    }

    fn foreign_comment(&self) -> Option<Cause> {
        let marks = ["//", "/*", "<!--"].iter().filter_map(|mark| self.code.find(mark));
        let mark = marks.filter(|&at| !self.code[..at].ends_with(':')).min();
        let is_comment = [";", "%", "--"].iter().any(|it| self.code.trim().starts_with(it));
        let (code, comment) = self.text.split_at(mark.or(is_comment.then_some(0))?);
        let line = format!("{code}# {}", comment.trim_matches(|it| " \t/*<!->;%".contains(it)));
        Some(advise(cause!("comment", "a comment starts with #"), line.trim()))
    }

    fn invisible_letter(&self) -> Option<Cause> {
        // A no-break space may separate thousands, and French puts one inside its quotes.
        let is_invisible = |&(at, letter): &(usize, char)| {
            let is_in_number = are_digits(&self.code[..at], &self.code[at + letter.len_utf8()..]);
            ZERO_WIDTH.contains(letter)
                || letter.is_whitespace() && !letter.is_ascii() && !is_in_number
        };
        let found = self.code.char_indices().find(is_invisible).map(|(_, letter)| letter);
        let control = self.text.chars().find(|&it| it.is_ascii_control() && it != '\t');
        let letter = found.filter(|_| !self.text.contains(['«', '“'])).or(control)?;
        let mistake = cause!(
            "invisible",
            "this line has a no-break space or another invisible character ({code})",
            code = format!("U+{:04X}", u32::from(letter))
        );
        let line = self.text.replace(letter, if letter.is_whitespace() { " " } else { "" });
        Some(advise(mistake, line.trim()))
    }

    /// The value starts at `start`. If that is 0, it started on an earlier line.
    fn value_advice(&self, start: usize, is_inline: bool) -> Option<Cause> {
        let (written, mut code, key) = (self.text[start..].trim(), &self.code[start..], self.key);
        if written.starts_with('=') || self.code[..start].ends_with("==") {
            let value = written.trim_start_matches(['=', ' ']);
            return Some(advise(equals_sign(), format!("{key} = {value}")));
        }
        if is_inline && code.trim_start().starts_with(|letter| letter != '{') {
            // The value ends before the next key, or with its table.
            code = match code.find(['=', '}']) {
                Some(end) if code[end..].starts_with('=') => code[..end].rsplit_once(',')?.0,
                end => code[..end.unwrap_or(code.len())].trim_end().trim_end_matches(','),
            };
        }
        let value = self.text[start..start + code.len()].trim();
        if let Some(advice) = values::stray_mark(value).or(values::quoted(written, is_inline)) {
            Some(advice)
        } else if is_among(key, TEXT_KEYS) && !value.starts_with(['"', '\'']) {
            // The # of a colour starts a comment, which leaves no value.
            let color = written.split([' ', ',', '}']).next().filter(|word| word.len() > 1);
            let text = Some(value.trim_end_matches(';')).filter(|it| !it.is_empty()).or(color)?;
            Some(advise(cause!("quotes", "text takes quotes"), toml::Value::from(text)))
        } else if !is_inline && code.contains('=') {
            Some(cause!("one-key", "each key takes a line of its own."))
        } else {
            let advice = if values::is_list(value, key) {
                values::list(value, key).filter(|_| start > 0).or_else(|| self.item_advice(start))
            } else {
                values::scalar(value, key)
            };
            advice.or_else(|| numbers::unit_or_formula(self.item()))
        }
    }

    /// Corrects the innermost list round the error, or else the one item.
    fn item_advice(&self, start: usize) -> Option<Cause> {
        let opening = self.code[..self.code.ceil_char_boundary(self.at + 1)].rfind(['[', '(']);
        let inner = opening.filter(|&at| at >= start).map_or("", |at| &self.code[at..]);
        let inner = inner.split_inclusive([']', ')']).next();
        let list = inner.and_then(|inner| lists::correct(inner, self.key));
        if_mistaken(list).or_else(|| if_mistaken(numbers::correct(self.item(), self.key)))
    }
}

fn header_advice(name: &str) -> Option<Cause> {
    let inside = if is_among(name, TABLE_LISTS) { &format!("[{name}]") } else { name };
    let mistake = cause!("header", "a header is one name in brackets, on a line of its own");
    (!name.is_empty()).then(|| advise(mistake, format!("[{inside}]")))
}

fn key_advice(key: &str) -> Option<Cause> {
    let words = key.split(|letter| !is_in_key(letter) && letter != '.');
    let joined = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
    let mistake = cause!("key", "a key is one word, with no spaces or signs");
    (!joined.is_empty() && joined != key).then(|| advise(mistake, joined))
}

fn missing_equals_advice(line: &str) -> Cause {
    let (key, rest) = line.split_at(leading_word(line).len());
    let value = rest.trim_start_matches([' ', '\t', ':']);
    let has_value = is_value(value) || numbers::correct(value, key).is_some();
    if is_among(key, TABLE_LISTS) && value.is_empty() {
        return advise(square_brackets(), format!("[[{key}]]"));
    } else if !key.is_empty() && has_value || is_among(key, TEXT_KEYS) {
        return advise(equals_sign(), format!("{key} = {value}"));
    }
    let mistake = cause!(
        "stray-line",
        "a line is key = value, a [header], or a comment, which starts with #"
    );
    let is_prose = !key.is_empty() && !rest.starts_with(':') || !line.is_ascii();
    if is_prose { advise(mistake, format!("# {line}")) } else { mistake }
}

/// Finds, for example, a Cyrillic letter that looks like a Latin one.
fn not_latin(key: &str) -> Option<Cause> {
    let letter = key.chars().find(|letter| letter.is_alphabetic() && !letter.is_ascii())?;
    Some(cause!(
        "not-latin",
        "keys are English words in plain Latin letters, and \"{letter}\" in \"{key}\" is not one.",
        letter,
        key = excerpt(key)
    ))
}

pub(super) fn leading_word(text: &str) -> &str {
    text.split(|letter| !is_in_key(letter)).next().unwrap_or_default()
}

fn is_in_key(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub(super) fn equals_sign() -> Cause {
    cause!("equals", "one = sign goes between a key and its value")
}
