//! Corrects a value that the parser refused.

use super::{
    advise, is_among, is_value,
    lists::{self, commas_between, square_brackets},
    numbers::{self, Correction},
};
use crate::scene::cause::{Cause, cause};

pub(super) const TEXT_KEYS: &str = "name description text try try_touch hint color look law follow \
    sense lab mistake color_by palette paint key";
/// The key tells `position = 1,5` from `mass = 1,5`.
const LIST_KEYS: &str = "gravity size position velocity box target center slide pivot arc region \
    points targets a b choose_k last_move last_position";
const QUOTES: &str = "\"'“”‘’«»„`´\u{2033}";

pub(super) fn is_list(value: &str, key: &str) -> bool {
    value.starts_with(['[', '(', '{']) || is_among(key, LIST_KEYS)
}

/// Advice for a number or a boolean.
pub(super) fn scalar(value: &str, key: &str) -> Option<Cause> {
    let is_yes = is_among(value, "yes y on oui vrai да вкл истина");
    let is_boolean = is_yes || is_among(value, "no n off non faux нет выкл ложь");
    let boolean = || advise(cause!("boolean", "a switch is true or false"), is_yes);
    if_mistaken(numbers::correct(value, key)).or(is_boolean.then(boolean))
}

pub(super) fn list(value: &str, key: &str) -> Option<Cause> {
    let square = value.replace(['(', '{'], "[").replace([')', '}'], "]");
    let parts = Vec::from_iter(square.split(']').map(|part| part.trim_matches([' ', ';'])));
    let is_nested = square.matches('[').count() > 1;
    close_brackets(value)
        .or_else(|| if_mistaken(lists::correct(value, key)))
        .or_else(|| if_valid(square_brackets(), &square))
        .or_else(|| if_valid(commas_between(), &parts.join("]").replace("][", "], [")))
        .or_else(|| if_valid(square_brackets(), &format!("[{square}]")).filter(|_| is_nested))
}

pub(super) fn close_brackets(value: &str) -> Option<Cause> {
    let close = |ending| if_valid(left_open(), &format!("{value}{ending}"));
    let lacks_item = value.ends_with([',', '[', '{']);
    ["]", "]]", " }", " }]"].into_iter().find_map(close).filter(|_| !lacks_item)
}

pub(super) fn stray_mark(value: &str) -> Option<Cause> {
    let rest = value.strip_suffix([';', ',', '.', ']', '}', ')'])?;
    let mark = &value[rest.len()..];
    if_valid(cause!("stray-mark", "\"{mark}\" does not belong after it", mark), rest.trim())
}

/// Advice for text in quotes of any kind. `written` runs to the end of its line.
pub(super) fn quoted(written: &str, is_inline: bool) -> Option<Cause> {
    let is_quote = |letter| QUOTES.contains(letter);
    let rest = written.strip_prefix(is_quote).filter(|rest| !rest.starts_with("\"\""))?;
    let is_end = |&(at, quote): &(usize, &str)| {
        let next = rest[at + quote.len()..].trim().chars().next();
        next.is_none_or(|next| next == '#' || is_inline && matches!(next, ',' | '}'))
    };
    let (end, closing) = rest.match_indices(is_quote).find(is_end).unwrap_or((rest.len(), ""));
    let (opening, text) = (&written[..written.len() - rest.len()], rest[..end].trim());
    let mistake = match [opening, closing].into_iter().find(|&it| !matches!(it, "\"" | "'" | "")) {
        Some(quote) => cause!("curly", "{quote} is not a straight quote", quote),
        None if is_value(&written[..opening.len() + end + closing.len()]) => return None,
        None if closing != opening => left_open(),
        None if text.contains('\\') => backslash(),
        None => cause!("inner-quote", "a quote inside the text ends it early"),
    };
    Some(advise(mistake, toml::Value::from(text)))
}

pub(super) fn if_mistaken(correction: Option<Correction>) -> Option<Cause> {
    correction.filter(|it| it.mistake.is_some()).map(Correction::advice)
}

fn if_valid(mistake: Cause, correction: &str) -> Option<Cause> {
    is_value(correction).then(|| advise(mistake, correction))
}

pub(super) fn backslash() -> Cause {
    cause!("backslash", "in double quotes, a backslash is written twice")
}

pub(super) fn left_open() -> Cause {
    cause!("left-open", "a bracket or a quote that opens here is not closed")
}
