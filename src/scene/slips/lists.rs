//! Lists of numbers as people write them: with other brackets, other separators or decimal commas.

use super::{
    LONGEST, Spelling,
    doubts::{lone_decimal, upright},
    is_among,
    numbers::{is_dash, no_comma, number},
};
use crate::scene::cause::{Cause, cause};

/// Whether `key` takes a list, which tells `position = 1,5` from `mass = 1,5`.
pub(super) fn takes_list(key: &str) -> bool {
    is_among(key, "gravity size position velocity box target center slide pivot arc region")
        || is_among(key, "points targets a b choose_k last_move last_position")
}

/// One list of numbers, with its brackets or without, and perhaps a unit after them.
pub(in crate::scene) fn list(text: &str, key: &str) -> Option<Spelling> {
    let text = text.trim();
    let length = match &*key.to_lowercase() {
        "region" | "walls" => 4,
        "targets" => 3,
        _ => 2,
    };
    let inside = text.strip_prefix(['[', '(', '{', '<']).unwrap_or(text);
    let (inside, unit) = inside.split_once([']', ')', '}', '>']).unwrap_or((inside, ""));
    let spelling = numbers(inside, unit, key, length)?;
    Some(match text.starts_with('[') && text.contains(']') {
        true => spelling,
        false => spelling.and(square_brackets()),
    })
}

pub(super) fn square_brackets() -> Cause {
    cause!("brackets", "a list goes in square brackets")
}

pub(super) fn commas_between() -> Cause {
    cause!("separator", "a list takes one comma between its items")
}

/// Advice for a valid list that should have only `length` numbers.
pub(in crate::scene) fn too_many_numbers(written: &str, key: &str, length: usize) -> Cause {
    let spelling = numbers(written.trim_matches(['[', ']']), "", key, length);
    spelling.filter(|spelling| spelling.slip.is_some()).map_or_else(no_comma, Spelling::advice)
}

/// The first way to split `text` that gives `length` numbers.
fn numbers(text: &str, unit: &str, key: &str, length: usize) -> Option<Spelling> {
    let text = Some(text.trim().trim_end_matches(',')).filter(|text| text.len() <= LONGEST)?;
    if lone_decimal(&text.replace(is_dash, "-"), key).is_some()
        || (is_among(key, "gravity") && text.parse::<f64>().is_ok())
    {
        let only = number(&format!("{text}{unit}"), key)?;
        return Some(Spelling { right: upright(&only.right, key), ..only });
    }
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let is_tight = |at: usize| at > 0 && is_digit(at - 1) && is_digit(at + 1);
    // As in 0,05, which cannot be two numbers.
    let is_decimal = |at: usize| is_tight(at) && text[at..].starts_with(",0") && is_digit(at + 2);
    let commas: Vec<usize> = text.match_indices(',').map(|(at, _)| at).collect();
    let cut_at = |cuts: &dyn Fn(usize, usize) -> bool| {
        let ends = commas.iter().enumerate().filter(|&(nth, &at)| cuts(nth, at)).map(|(_, &at)| at);
        let mut start = 0;
        let item = |end: usize| &text[std::mem::replace(&mut start, end + 1)..end];
        (ends.chain([text.len()]).map(item).collect::<Vec<_>>(), None)
    };
    let split = |marks: &[char]| {
        let items = text.split(marks).map(|item| item.trim_end_matches(','));
        (items.filter(|item| !item.trim().is_empty()).collect(), Some(commas_between()))
    };
    let ways = [
        cut_at(&|_, at| !is_decimal(at)),
        cut_at(&|_, at| !is_tight(at)),
        split(&[';']),
        split(&[' ', '\t']),
        split(&['x', '×', '/', ':', '\u{ff0c}']),
        cut_at(&|nth, at| nth % 2 == 1 || !is_tight(at) || commas.len() + 1 != 2 * length),
        if text.contains(",,") || text.contains(", ,") { split(&[',']) } else { (vec![], None) },
    ];
    ways.into_iter().filter(|(items, _)| items.len() == length).find_map(|(items, slip)| {
        let items = items.iter().map(|item| number(&format!("{item}{unit}"), key));
        let (rights, slips): (Vec<_>, Vec<_>) =
            items.map(|item| item.map(|item| (item.right, item.slip))).collect::<Option<_>>()?;
        let slip_in_item = slips.into_iter().flatten().next();
        let spelling = Spelling { right: format!("[{}]", rights.join(", ")), slip: slip_in_item };
        Some(slip.into_iter().fold(spelling, Spelling::and))
    })
}
