//! Corrects numbers that have units, dashes, fractions, commas or gaps.

use std::f64::consts::PI;

use toml::de::DeValue;

use super::{advise, is_among};
use crate::scene::{
    cause::{Cause, cause},
    error::{excerpt, format_number},
};

/// The longest number or list that is corrected, in bytes. It bounds the recursion.
pub(super) const LONGEST: usize = 400;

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

/// A number or a list as it should be written.
pub(super) struct Correction {
    pub text: String,
    /// `None` if the text was already valid.
    pub mistake: Option<Cause>,
}

impl Correction {
    /// Names another mistake before the one that is known.
    pub fn and(self, first: Cause) -> Self {
        let mistake = match self.mistake.filter(|second| second.id != first.id) {
            Some(second) => cause!("both", "{first}; {second}", first, second),
            None => first,
        };
        Self { mistake: Some(mistake), ..self }
    }

    /// A value that has no mistake was refused for being in quotes.
    pub fn advice(self) -> Cause {
        advise(self.mistake.unwrap_or(cause!("needless-quotes", "it takes no quotes")), self.text)
    }
}

/// Advice for a string that stands where a number should.
pub(in crate::scene) fn advice(text: &str, key: &str) -> Option<Cause> {
    correct(text, key).map(Correction::advice).or_else(|| unit_or_formula(text))
}

/// Repairs one mistake at a time, until the parser takes the text as a number.
pub(super) fn correct(text: &str, key: &str) -> Option<Correction> {
    let text = Some(text.trim()).filter(|text| text.len() <= LONGEST)?;
    if DeValue::parse(text).is_ok_and(|n| n.get_ref().is_integer() || n.get_ref().is_float()) {
        return Some(Correction { text: text.to_owned(), mistake: None });
    }
    let (repaired, mistake) = if let Some(dash) = text.chars().find(|&letter| is_dash(letter)) {
        let mistake = cause!("dash", "\"{dash}\" is not the keyboard's minus sign, \"-\"", dash);
        (text.replace(dash, "-"), mistake)
    } else if let Some((amount, unit)) = split_unit(text) {
        return convert(correct(amount, key)?, unit, key);
    } else if let Some(result) = evaluate(text) {
        (rounded(result)?, no_arithmetic())
    } else {
        normalize_digits(text, key).filter(|(repaired, _)| repaired != text)?
    };
    Some(correct(&repaired, key)?.and(mistake))
}

/// Names the mistake in a number that cannot be corrected.
pub(super) fn unit_or_formula(text: &str) -> Option<Cause> {
    match split_unit(text).filter(|(amount, _)| value(amount).is_some()) {
        Some((_, unit)) if !unit.contains('*') => Some(no_unit(unit)),
        _ => text.contains(['*', '/', '^', '×', '(']).then(no_arithmetic),
    }
}

pub(super) fn is_dash(letter: char) -> bool {
    matches!(letter, '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe63}' | '\u{ff0d}')
}

fn split_unit(text: &str) -> Option<(&str, &str)> {
    let after = |at: usize| text[at + 1..].trim_start_matches(['+', '-', ' ']);
    let starts_unit = |&(at, letter): &(usize, char)| match letter {
        'e' | 'E' | 'x' => !after(at).starts_with(char::is_numeric),
        '/' => text[at + 1..].starts_with(char::is_alphabetic),
        _ => letter.is_alphabetic() || matches!(letter, '°' | '%'),
    };
    text.char_indices().find(starts_unit).map(|(at, _)| text.split_at(at))
}

fn convert(amount: Correction, unit: &str, key: &str) -> Option<Correction> {
    let size = match unit.replace([' ', '^'], "").replace('²', "2").trim_end_matches('.') {
        "%" if key.to_lowercase().ends_with("restitution") => {
            let quoted = Correction { text: format!("\"{}%\"", amount.text), ..amount };
            return Some(quoted.and(cause!("percent", "a percentage takes quotes")));
        }
        "g" if is_among(key, "gravity strength") => 9.81,
        name => UNITS.iter().find(|(names, _)| is_among(name, names))?.1,
    };
    Some(Correction { text: rounded(value(&amount.text)? * size)?, ..amount }.and(no_unit(unit)))
}

/// Works out a fraction, a mixed number, a product or a power.
fn evaluate(text: &str) -> Option<f64> {
    let text = text.replace('½', " 1/2").replace('¼', " 1/4").replace('¾', " 3/4");
    let text = text.replace(['×', 'x', '·'], "*").replace(['÷', '\u{2044}'], "/");
    let at = text.rfind(['*', '/']).or_else(|| text.find('^'))?;
    let (left, right) = (text[..at].trim(), value(&text[at + 1..])?);
    Some(match (&text[at..=at], left.split_once(' ')) {
        ("/", Some((whole, part))) if part.len() < 3 => {
            value(whole)? + (value(part)? / right).copysign(value(whole)?)
        }
        ("/", _) => value(left)? / right,
        ("*", _) => value(left)? * right,
        _ => libm::pow(value(left)?.abs(), right).copysign(value(left)?),
    })
}

/// Rewrites digits that have another country's decimal mark or thousands separator.
fn normalize_digits(text: &str, key: &str) -> Option<(String, Cause)> {
    let (text, exponent) = text.split_at(text.find(['e', 'E']).unwrap_or(text.len()));
    let sign = if text.starts_with('-') { "-" } else { "" };
    let text = text.strip_prefix(['-', '+']).unwrap_or(text).trim();
    // A mark that occurs twice separates thousands.
    let mark = text.rfind(['.', ',']).filter(|&at| !text[..at].contains(&text[at..=at]));
    let (whole, decimals) = mark.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
    let groups = Vec::from_iter(whole.split(|it: char| it.is_whitespace() || ".,'’".contains(it)));
    let integer: u128 = format!("0{}", groups.concat()).parse().ok()?;
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !whole.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let decimal = format!("{sign}{integer}.{decimals}").trim_end_matches('.').to_owned() + exponent;
    let has_comma = text[whole.len()..].starts_with(',') && !decimals.is_empty();
    let mistake = if !text.contains(char::is_numeric) || !decimals.chars().all(char::is_numeric) {
        return None;
    } else if groups.len() > 1 {
        is_grouped.then(|| cause!("thousands", "thousands take no separator"))?
    } else if has_comma && is_grouped && decimals.len() == 3 {
        let thousands = format!("{sign}{integer}{decimals}{exponent}");
        let is_count = decimals == "000" || is_among(key, "count limit needed seed");
        let likelier = if is_count { thousands.clone() } else { decimal.clone() };
        let mistake = cause!(
            "either-mark",
            "the comma may mean {decimal} or {thousands}: decimals take a point, and thousands no \
             separator",
            decimal,
            thousands
        );
        return Some((likelier, mistake));
    } else if has_comma {
        decimal_comma()
    } else if whole.is_empty() || mark.is_some() && decimals.is_empty() {
        cause!("bare-point", "a point needs a digit on each side")
    } else if whole != integer.to_string() {
        cause!("leading-zero", "a number takes no leading zero")
    } else {
        cause!("sign-gap", "a sign takes no space after it")
    };
    Some((decimal, mistake))
}

/// The warning for a whole number such as `1.000`.
pub(in crate::scene) fn point_for_thousands(written: &str) -> Option<Cause> {
    let (head, tail) = written.split_once('.')?;
    let meant = format!("{head}{tail}");
    let is_grouped = head.len() <= 3 && head != "0" && tail.len() == 3;
    (is_grouped && meant.chars().all(char::is_numeric)).then(|| cause!(
        "point-for-thousands",
        "{written} is read as {read}, since a point marks decimals. For thousands, write {meant}",
        read = written.trim_end_matches('0').trim_end_matches('.'),
        written,
        meant
    ))
}

fn value(text: &str) -> Option<f64> {
    correct(text, "")?.text.replace('_', "").parse().ok()
}

/// Keeps 12 digits, which hides the rounding error of a conversion.
fn rounded(number: f64) -> Option<String> {
    format!("{number:.11e}").parse().ok().filter(|it: &f64| it.is_finite()).map(format_number)
}

fn no_unit(unit: &str) -> Cause {
    cause!(
        "unit",
        "a number takes no unit such as \"{unit}\": all are in metres, kilograms, seconds and degrees",
        unit = excerpt(unit)
    )
}

fn no_arithmetic() -> Cause {
    cause!("arithmetic", "a fraction or a formula is not worked out: give its result")
}

pub(super) fn decimal_comma() -> Cause {
    cause!("decimal-comma", "decimals take a point, not a comma")
}
