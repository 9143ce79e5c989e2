//! Valid values that probably mean something else.

use crate::scene::cause::{Cause, cause};

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|letter| letter.is_ascii_digit())
}

/// For a whole number such as `1.000`.
pub(in crate::scene) fn point_for_thousands(written: &str) -> Option<Cause> {
    let (head, tail) = written.split_once('.')?;
    let is_grouped = head.len() <= 3 && head != "0" && tail.len() == 3;
    (is_grouped && is_digits(head) && is_digits(tail)).then(|| {
        cause!(
            "point-for-thousands",
            "{written} is read as {read}, since a point marks decimals. For thousands, write {meant}",
            read = written.trim_end_matches('0').trim_end_matches('.'),
            written,
            meant = format!("{head}{tail}")
        )
    })
}

/// For a pair such as `[-9,81]`.
pub(in crate::scene) fn comma_for_decimals(written: &str, key: &str) -> Option<Cause> {
    let (x, y) = lone_decimal(written.strip_prefix('[')?.strip_suffix(']')?, key)?;
    Some(cause!(
        "comma-for-decimals",
        "[{x},{y}] is read as two numbers, {x} and {y}. If they are meant, put a space after the \
         comma. Decimals take a point, as in {meant}",
        meant = upright(&format!("{x}.{y}"), key),
        x,
        y
    ))
}

/// The two halves of `text`, if they are likelier one number than a pair. Only a gravity or a
/// velocity is thought of as one number, and `1,2` or `0,10` is an ordinary pair.
pub(super) fn lone_decimal<'a>(text: &'a str, key: &str) -> Option<(&'a str, &'a str)> {
    let is_gravity = key.eq_ignore_ascii_case("gravity");
    if !is_gravity && !key.eq_ignore_ascii_case("velocity") {
        return None;
    }
    let (head, tail) = text.trim().split_once(',').filter(|(_, tail)| is_digits(tail))?;
    let (x, y) = (head.parse::<i32>().ok()?, tail.parse::<u32>().ok()?);
    let is_likely = match x {
        0 => head == "-0" && y > 0,
        9 | -9 if is_gravity => tail.starts_with('8'),
        _ if y % 10 == 0 => false,
        _ if is_gravity => y > 10 || (x < 0 && y > 2 * x.unsigned_abs()),
        _ => y > 20 && y / 10 >= x.unsigned_abs(),
    };
    is_likely.then_some((head, tail))
}

/// One number as a pair. Whoever gives gravity as one number means downward, and y points up.
pub(super) fn upright(number: &str, key: &str) -> String {
    let is_upward =
        key.eq_ignore_ascii_case("gravity") && number.parse().is_ok_and(|y: f64| y > 0.0);
    format!("[0, {}{number}]", if is_upward { "-" } else { "" })
}
