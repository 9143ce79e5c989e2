//! Corrects lists of numbers that have other brackets, other separators or decimal commas.

use super::{
    is_among,
    numbers::{self, Correction, LONGEST, decimal_comma, is_dash},
};
use crate::scene::cause::{Cause, cause};

/// Advice for a number or a string that stands where a list should.
pub(in crate::scene) fn advice(text: &str, key: &str) -> Option<Cause> {
    correct(text.trim(), key).map(Correction::advice)
}

/// Advice for a valid list that should have only `length` numbers.
pub(in crate::scene) fn too_many_numbers(written: &str, key: &str, length: usize) -> Cause {
    let correction = split(written.trim_matches(['[', ']']), "", key, length);
    correction.filter(|it| it.mistake.is_some()).map_or_else(decimal_comma, Correction::advice)
}

/// The warning for a pair such as `[-9,81]`.
pub(in crate::scene) fn comma_for_decimals(written: &str, key: &str) -> Option<Cause> {
    let (x, y) = likely_decimal(written.strip_prefix('[')?.strip_suffix(']')?, key)?;
    Some(cause!(
        "comma-for-decimals",
        "[{x},{y}] is read as two numbers, {x} and {y}. If they are meant, put a space after the \
         comma. Decimals take a point, as in {meant}",
        meant = vertical_vector(&format!("{x}.{y}"), key),
        x,
        y
    ))
}

/// The list's brackets may be missing, and a unit may follow them.
pub(super) fn correct(text: &str, key: &str) -> Option<Correction> {
    let length = match &*key.to_lowercase() {
        "region" | "walls" => 4,
        "targets" => 3,
        _ => 2,
    };
    let inside = text.strip_prefix(['[', '(', '{', '<']).unwrap_or(text);
    let (inside, unit) = inside.split_once([']', ')', '}', '>']).unwrap_or((inside, ""));
    let correction = split(inside, unit, key, length)?;
    let has_brackets = text.starts_with('[') && text.contains(']');
    Some(if has_brackets { correction } else { correction.and(square_brackets()) })
}

/// Takes the first way to split `text` that gives `length` numbers.
fn split(text: &str, unit: &str, key: &str, length: usize) -> Option<Correction> {
    let text = Some(text.trim().trim_end_matches(',')).filter(|it| it.len() <= LONGEST)?;
    let number = |item: &str| numbers::correct(&format!("{item}{unit}"), key);
    let is_lone_gravity = is_among(key, "gravity") && text.parse::<f64>().is_ok();
    if is_lone_gravity || likely_decimal(&text.replace(is_dash, "-"), key).is_some() {
        return number(text).map(|y| Correction { text: vertical_vector(&y.text, key), ..y });
    }
    let list = |items: Vec<String>| {
        let items: Vec<_> = items.iter().map(|item| number(item)).collect::<Option<_>>()?;
        let text = format!("[{}]", Vec::from_iter(items.iter().map(|it| &*it.text)).join(", "));
        let mistake = items.iter().find_map(|item| item.mistake.clone());
        (items.len() == length).then_some(Correction { text, mistake })
    };
    // The pieces on each side of a decimal comma are joined again.
    let pieces = Vec::from_iter(text.split(','));
    let joined = |is_decimal: fn(&str, &str) -> bool| {
        list(pieces.chunk_by(|a, b| is_decimal(a, b)).map(|it| it.join(",")).collect())
    };
    let in_pairs = || list(pieces.chunks(2).map(|pair| pair.join(",")).collect());
    let split_at = |separators: &str| {
        let items = text.split(|it| separators.contains(it)).map(|it| it.trim_end_matches(','));
        list(items.filter(|it| !it.trim().is_empty()).map(str::to_owned).collect())
    };
    let doubled = if pieces.iter().any(|it| it.trim().is_empty()) { "," } else { "" };
    let separators = [";", " \t", "x×/:\u{ff0c}", doubled];
    // The comma of `0,05` cannot stand between two numbers.
    joined(|a, b| b.strip_prefix('0').is_some_and(|rest| are_digits(a, rest)))
        .or_else(|| joined(are_digits))
        .or_else(|| in_pairs().filter(|_| pieces.len() == 2 * length))
        .or_else(|| joined(|_, _| false))
        .or_else(|| Some(separators.into_iter().find_map(split_at)?.and(commas_between())))
}

/// Whether a digit stands on each side of the gap between two pieces of text.
pub(super) fn are_digits(before: &str, after: &str) -> bool {
    before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric)
}

/// The two halves of `text`, if they are likelier one number than a pair. People think only of a
/// gravity or a velocity as one number, and `1,2` or `0,10` is an ordinary pair.
fn likely_decimal<'a>(text: &'a str, key: &str) -> Option<(&'a str, &'a str)> {
    let is_gravity = key.eq_ignore_ascii_case("gravity");
    let (head, tail) = text.trim().split_once(',').filter(|(head, tail)| are_digits(head, tail))?;
    let (x, y) = (head.parse::<i32>().ok()?, tail.parse::<u32>().ok()?);
    let is_likely = match x {
        0 => head == "-0" && y > 0,
        9 | -9 if is_gravity => tail.starts_with('8'),
        _ if y % 10 == 0 => false,
        _ if is_gravity => y > 10 || (x < 0 && y.div_ceil(2) > x.unsigned_abs()),
        _ => y > 20 && y / 10 >= x.unsigned_abs(),
    };
    (is_likely && is_among(key, "gravity velocity")).then_some((head, tail))
}

/// Whoever gives gravity as one number means downward, and y points up.
fn vertical_vector(number: &str, key: &str) -> String {
    let is_upward = is_among(key, "gravity") && number.parse().is_ok_and(|y: f64| y > 0.0);
    format!("[0, {}{number}]", if is_upward { "-" } else { "" })
}

pub(super) fn square_brackets() -> Cause {
    cause!("brackets", "a list goes in square brackets")
}

pub(super) fn commas_between() -> Cause {
    cause!("separator", "a list takes one comma between its items")
}
