//! Numbers as people write them: with units, dashes, fractions, commas and gaps.

use std::f64::consts::PI;

use toml::de::DeValue;

use super::{LONGEST, Spelling, is_among};
use crate::scene::{
    cause::{Cause, cause},
    error::{excerpt, tidy},
};

/// Each unit's spellings, and its size in metres, kilograms, seconds and degrees.
const UNITS: [(&str, f64); 14] = [
    ("m meter meters metre metres mètre mètres м m/s м/с m/s2 м/с2 m.s-1 m.s-2 n/kg н/кг", 1.0),
    ("kg кг s sec second seconds seconde secondes с сек hz гц /s /с", 1.0),
    ("° º deg degree degrees degré degrés град градусов °/s °/с deg/s", 1.0),
    ("dm дм", 0.1),
    ("cm см cm/s см/с cm/s2 см/с2 %", 0.01),
    ("mm мм mm/s мм/с g г ms мс", 0.001),
    ("km км km/s км/с t т", 1000.0),
    ("km/h kph км/ч", 1.0 / 3.6),
    ("min мин", 60.0),
    ("rad рад rad/s рад/с", 180.0 / PI),
    ("rpm tr/min об/мин", 6.0),
    ("in inch inches", 0.0254),
    ("ft feet ft/s ft/s2", 0.3048),
    ("lb lbs", 0.453_592_37),
];

/// Advice for a number that was read as text: in quotes, or after `--set`.
pub(in crate::scene) fn quoted(text: &str, key: &str) -> Option<Cause> {
    number(text, key).map(Spelling::advice).or_else(|| unknown_form(text))
}

pub(super) fn number(text: &str, key: &str) -> Option<Spelling> {
    let text = Some(text.trim()).filter(|text| text.len() <= LONGEST)?;
    if DeValue::parse(text).is_ok_and(|n| n.get_ref().is_integer() || n.get_ref().is_float()) {
        return Some(Spelling { right: text.to_owned(), slip: None });
    }
    if let Some(dash) = text.chars().find(|&letter| is_dash(letter)) {
        let slip = cause!("dash", "\"{dash}\" is not the keyboard's minus sign, \"-\"", dash);
        return Some(number(&text.replace(dash, "-"), key)?.and(slip));
    }
    match unit_start(text) {
        Some(at) => with_unit(&text[..at], &text[at..], key),
        None => arithmetic(text, key).or_else(|| digits(text, key)),
    }
}

/// What is wrong with a value that starts as a number, and whose meaning is not plain.
pub(super) fn unknown_form(text: &str) -> Option<Cause> {
    let unit = unit_start(text).filter(|&at| number(&text[..at], "").is_some());
    match unit {
        Some(at) if !text[at..].contains('*') => Some(no_unit(&text[at..])),
        _ => text.contains(['*', '/', '^', '×', '(']).then(no_arithmetic),
    }
}

pub(super) fn is_dash(letter: char) -> bool {
    matches!(letter, '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe63}' | '\u{ff0d}')
}

fn unit_start(text: &str) -> Option<usize> {
    let starts_unit = |&(at, letter): &(usize, char)| {
        let rest = &text[at + letter.len_utf8()..];
        let is_number_next =
            rest.trim_start_matches(['+', '-', ' ']).starts_with(|next: char| next.is_numeric());
        match letter {
            'e' | 'E' | 'x' => !is_number_next,
            '/' => rest.starts_with(char::is_alphabetic),
            _ => letter.is_alphabetic() || matches!(letter, '°' | '%'),
        }
    };
    text.char_indices().find(starts_unit).map(|(at, _)| at)
}

fn with_unit(amount: &str, unit: &str, key: &str) -> Option<Spelling> {
    let amount = number(amount, key)?;
    if unit == "%" && key.to_lowercase().ends_with("restitution") {
        let right = format!("\"{}%\"", amount.right);
        return Some(
            Spelling { right, ..amount }.and(cause!("percent", "a percentage takes quotes")),
        );
    }
    let name = unit.replace([' ', '^'], "").replace('²', "2");
    let size = match &*name {
        "g" if is_among(key, "gravity strength") => 9.81,
        _ => UNITS.iter().find(|(names, _)| is_among(name.trim_end_matches('.'), names))?.1,
    };
    let right = rounded(value(&amount)? * size)?;
    Some(Spelling { right, ..amount }.and(no_unit(unit)))
}

fn no_unit(unit: &str) -> Cause {
    cause!(
        "unit",
        "a number takes no unit such as \"{unit}\": all are in metres, kilograms, seconds and degrees",
        unit = excerpt(unit)
    )
}

fn arithmetic(text: &str, key: &str) -> Option<Spelling> {
    let text = text.replace('½', " 1/2").replace('¼', " 1/4").replace('¾', " 3/4");
    let text = text.replace(['×', 'x', '·'], "*").replace(['÷', '\u{2044}'], "/");
    let at = text.rfind(['*', '/']).or_else(|| text.find('^'))?;
    let operand = |text: &str| value(&number(text, key)?);
    let (left, right) = (text[..at].trim(), operand(&text[at + 1..])?);
    let result = match (&text[at..=at], left.split_once(' ')) {
        ("/", Some((whole, part))) if part.len() < 3 => {
            operand(whole)? + (operand(part)? / right).copysign(operand(whole)?)
        }
        ("/", _) => operand(left)? / right,
        ("*", _) => operand(left)? * right,
        _ => libm::pow(operand(left)?.abs(), right).copysign(operand(left)?),
    };
    Some(Spelling::new(rounded(result)?, no_arithmetic()))
}

fn no_arithmetic() -> Cause {
    cause!("arithmetic", "a fraction or a formula is not worked out: give its result")
}

/// Digits with the marks of some country between them.
fn digits(text: &str, key: &str) -> Option<Spelling> {
    let (text, exponent) = text.split_at(text.find(['e', 'E']).unwrap_or(text.len()));
    let sign = if text.starts_with('-') { "-" } else { "" };
    let text = text.strip_prefix(['-', '+']).unwrap_or(text).trim();
    let mark = text.rfind(['.', ',']).filter(|&at| !text[..at].contains(&text[at..=at]));
    let (whole, decimals) = mark.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
    let groups: Vec<&str> =
        whole.split(|letter: char| letter.is_whitespace() || ".,'’".contains(letter)).collect();
    let could_lead = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
    let is_grouped = could_lead && groups[1..].iter().all(|group| group.len() == 3);
    let all = groups.concat() + decimals;
    if all.is_empty()
        || !all.bytes().all(|letter| letter.is_ascii_digit())
        || (groups.len() > 1 && !is_grouped)
    {
        return None;
    }
    let whole = groups.concat();
    let whole = Some(whole.trim_start_matches('0')).filter(|rest| !rest.is_empty()).unwrap_or("0");
    let point = if decimals.is_empty() { "" } else { "." };
    let right = format!("{sign}{whole}{point}{decimals}{exponent}");
    let has_comma = mark.is_some_and(|at| text[at..].starts_with(',')) && !decimals.is_empty();
    let slip = if groups.len() > 1 {
        cause!("thousands", "thousands take no separator")
    } else if has_comma && could_lead && decimals.len() == 3 {
        let thousands = format!("{sign}{all}{exponent}");
        let is_count = decimals == "000" || is_among(key, "count limit needed seed");
        let slip = cause!(
            "either-mark",
            "the comma may mean {decimal} or {thousands}: decimals take a point, and thousands no \
             separator",
            decimal = &right,
            thousands = &thousands
        );
        return Spelling::checked(if is_count { thousands } else { right }, slip);
    } else if has_comma {
        no_comma()
    } else if groups[0].is_empty() || mark.is_some() && decimals.is_empty() {
        cause!("bare-point", "a point needs a digit on each side")
    } else if groups[0] != whole {
        cause!("leading-zero", "a number takes no leading zero")
    } else {
        cause!("sign-gap", "a sign takes no space after it")
    };
    Spelling::checked(right, slip)
}

pub(super) fn no_comma() -> Cause {
    cause!("decimal-comma", "decimals take a point, not a comma")
}

fn value(number: &Spelling) -> Option<f64> {
    number.right.replace('_', "").parse().ok()
}

/// To 12 digits, which hides the rounding of a conversion.
fn rounded(number: f64) -> Option<String> {
    format!("{number:.11e}").parse().ok().filter(|number: &f64| number.is_finite()).map(tidy)
}
