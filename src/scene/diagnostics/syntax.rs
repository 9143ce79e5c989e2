//! Words one of the TOML parser's errors, from its description and its span.

use toml_parser::ParseError;

use super::{
    is_among,
    line::{Line, TABLE_LISTS, equals_sign, leading_word, mask},
    lists::commas_between,
    values::{backslash, close_brackets, left_open},
};
use crate::scene::{
    cause::{Cause, cause},
    document::{DUPLICATE_KEY, message_of, offset_of},
    error::excerpt,
};

/// The offset, the key and the cause to report for an error of `Document::parse`.
pub(in crate::scene) fn explain<'a>(text: &'a str, error: &ParseError) -> (usize, &'a str, Cause) {
    let start = error.context().map_or(0, |span| span.start());
    let offset = text.floor_char_boundary(offset_of(error)).max(start);
    let before = mask(&text[start..offset]);
    let equals = if before.contains('{') { before.rfind('=') } else { before.find('=') };
    // After a lone CR, the error is past the end of the key's line.
    let key_end = equals.filter(|_| !before.ends_with('\r')).unwrap_or(0);
    let key_start = before[..key_end].rfind(['{', ',', '\n']).map_or(0, |at| at + 1);
    let key = text[start + key_start..start + key_end].trim();
    let line = Line::new(&text[start..], offset - start, key);
    let cause = describe(error, &line);
    // An open bracket takes in the lines after it, so the mistake is on the first.
    if line.is_continuation && (cause == left_open() || line.starts_expression(&before)) {
        let first = Line::new(&text[start..], 0, "");
        let (key, value) = first.text[..first.code.len()].split_once('=').unwrap_or_default();
        return (start, key.trim(), close_brackets(value.trim()).unwrap_or_else(left_open));
    }
    (offset, key, line.advice().filter(|_| error.description() != DUPLICATE_KEY).unwrap_or(cause))
}

/// The table of the parser's errors, in words that can be translated.
fn describe(error: &ParseError, line: &Line) -> Cause {
    let item = Some(line.item()).filter(|item| !item.is_empty() && !item.contains("__"));
    let near = excerpt(item.unwrap_or(line.text[line.at..].trim()));
    let name = excerpt(leading_word(&line.text[line.at..]));
    let is_blank = line.code[..line.at].trim().ends_with('=') && line.item().is_empty();
    let is = |starts: &str| starts.split('|').any(|it| error.description().starts_with(it));
    match error.description() {
        DUPLICATE_KEY if line.header().is_none() => cause!(
            "key-twice",
            "{name} is given twice in one table. Keep one, or start the next table with its \
             header, such as [[ball]]",
            name
        ),
        DUPLICATE_KEY if is_among(&name, TABLE_LISTS) => cause!(
            "list-twice",
            "there is more than one {name}, so each needs double brackets. Write [[{name}]]",
            name
        ),
        DUPLICATE_KEY => cause!(
            "table-twice",
            "{name} is given twice. Put all its keys under one [{name}]",
            name
        ),
        "unclosed array" | "unclosed inline table" => left_open(),
        _ if is("invalid multi-line") => left_open(),
        _ if is("missing value") || is_blank => {
            cause!("no-value", "a value must follow the = sign, on the same line.")
        }
        _ if is("missing comma|extra comma") => commas_between(),
        _ if is("missing assignment|extra assignment|key with no value") => equals_sign(),
        _ if is("missing escaped|too few unicode|invalid value") => backslash(),
        _ if is("cannot recurse") => cause!("nesting", "lists or tables are nested too deeply."),
        _ if is(
            "string values|invalid float|invalid int|invalid bool|invalid date|invalid time",
        ) =>
        {
            cause!("no-kind", "\"{near}\" is not a number, true, false, or text in quotes.", near)
        }
        _ => {
            let cause = cause!("syntax", "this is not valid TOML, at \"{near}\"", near);
            Cause { english: format!("{}: {}.", cause.english, message_of(error)), ..cause }
        }
    }
}
