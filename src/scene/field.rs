//! One key's value, read as a number, a pair, a word and so on.

use bevy::math::DVec2;
use toml_parser::decoder::ScalarKind;

use super::{
    SceneError,
    cause::{Cause, cause},
    diagnostics::{lists, numbers},
    document::NodeId,
    error::{excerpt, format_number, suggestion},
    limits::{self, Range},
    source::Source,
};
use crate::physics::Inertia;

#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub source: &'a Source<'a>,
    pub table: &'a str,
    pub key: &'a str,
    pub offset: usize,
    pub node: NodeId,
}

impl<'a> Field<'a> {
    pub fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    pub fn error(&self, cause: Cause) -> SceneError {
        let dot = if self.table.is_empty() { "" } else { "." };
        self.source.origin(self.offset).error(&format!("{}{dot}{}", self.table, self.key), cause)
    }

    pub fn number(&self, range: Range) -> Result<f64, SceneError> {
        let cause = match self.as_number() {
            Some(number) if range.contains(&number) => return Ok(number),
            Some(number) => cause!(
                "out-of-range",
                "{number} is out of range: give a number from {least} to {most}",
                number = format_number(number),
                least = format_number(*range.start()),
                most = format_number(*range.end())
            ),
            None => cause!(
                "not-a-number",
                "must be a number from {least} to {most}, not {value}",
                least = format_number(*range.start()),
                most = format_number(*range.end()),
                value = self.shown()
            ),
        };
        Err(self.error(cause.then(self.number_advice())))
    }

    /// A whole number from 0 to `most`.
    pub fn whole(&self, most: u64) -> Result<u64, SceneError> {
        let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..9e15).contains(number);
        let (whole, warning) = match self.scalar() {
            Some((ScalarKind::Integer(radix), digits)) => {
                (u64::from_str_radix(digits, radix.value()).ok(), None)
            }
            Some((ScalarKind::Float, digits)) => {
                let whole = self.as_number().filter(is_whole).map(|number| number as u64);
                (whole, numbers::point_for_thousands(digits))
            }
            _ => (None, None),
        };
        let Some(whole) = whole.filter(|&whole| whole <= most) else {
            let cause = cause!(
                "not-whole",
                "must be a whole number from 0 to {most}, not {value}",
                most,
                value = self.shown()
            );
            return Err(self.error(cause.then(self.number_advice().or(warning))));
        };
        self.warn(warning);
        Ok(whole)
    }

    pub fn percent_digits(&self) -> Option<&'a str> {
        self.as_text()?.trim().strip_suffix('%').map(str::trim)
    }

    /// K, as a number or a percentage.
    pub fn restitution(&self) -> Result<f64, SceneError> {
        // Moving the point in the text makes "33.3%" the very same number as 0.333.
        let fraction = self.percent_digits().and_then(|text| format!("{text}e-2").parse().ok());
        let given = fraction.or_else(|| self.as_number());
        given.filter(|k| limits::RESTITUTION.contains(k)).ok_or_else(|| {
            let cause = cause!(
                "not-a-k",
                "{value} is not a K from 0 to 10 (or \"0%\" to \"1000%\")",
                value = self.shown()
            );
            let meant = self.as_number().filter(|n| (10.0..=1000.0).contains(n)).unwrap_or(80.0);
            self.error(match self.number_advice().filter(|_| given.is_none()) {
                Some(advice) => cause.then(advice),
                None => cause!(
                    "percent-example",
                    "{cause}. For {meant} percent, write {k} or \"{meant}%\", with a decimal point \
                     and no comma.",
                    cause,
                    k = meant / 100.0,
                    meant
                ),
            })
        })
    }

    /// κ, as a number or the name of a kind of ball.
    pub fn inertia(&self) -> Result<Inertia, SceneError> {
        let is_digits = |text: &str| text.trim().starts_with(|first: char| first.is_ascii_digit());
        match self.as_number() {
            Some(0.0) => Ok(Inertia::NONE),
            None if !self.as_text().is_some_and(is_digits) => self.word(&Inertia::WORDS),
            _ => self.number(0.001..=1.0).map(Inertia),
        }
    }

    /// Reads each item of a list with `read`.
    pub fn list<T>(
        &self,
        example: &str,
        mut read: impl FnMut(&Field) -> Result<T, SceneError>,
    ) -> Result<Vec<T>, SceneError> {
        self.items_like(example)?.map(|item| read(&item)).collect()
    }

    /// How many items a list has.
    pub fn count(&self, example: &str) -> Result<usize, SceneError> {
        Ok(self.items_like(example)?.count())
    }

    /// Fails, and shows the `example`, if the value is not a list.
    pub fn items_like(self, example: &str) -> Result<impl Iterator<Item = Self>, SceneError> {
        self.items().ok_or_else(|| {
            let cause = cause!(
                "not-a-list",
                "must be a list in brackets, as in {example}, not {value}",
                example,
                value = self.shown()
            );
            let text = self.as_text().unwrap_or(self.written());
            self.error(cause.then(lists::advice(text, self.key)))
        })
    }

    /// Returns `None` if the value is not a list.
    pub fn items(self) -> Option<impl Iterator<Item = Self>> {
        let document = &self.source.document;
        let item = move |node| Self { node, offset: document.span(node).start, ..self };
        Some(document.items(self.node)?.map(item))
    }

    /// A list of exactly `N` numbers, which `form` names.
    pub fn numbers<const N: usize>(
        &self,
        form: &str,
        range: Range,
    ) -> Result<[f64; N], SceneError> {
        let count = self.count(form)?;
        if count != N {
            let cause = cause!(
                "count",
                "needs {needed} numbers, {form}, but has {count}",
                needed = N,
                form,
                count
            );
            let advice = (count > N).then(|| lists::too_many_numbers(self.written(), self.key, N));
            return Err(self.error(cause.then(advice)));
        }
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(self.items_like(form)?) {
            *number = item.number(range.clone())?;
        }
        Ok(numbers)
    }

    pub fn vector(&self, range: Range) -> Result<DVec2, SceneError> {
        let vector = self.numbers("[x, y]", range)?.into();
        self.warn(lists::comma_for_decimals(self.written(), self.key));
        Ok(vector)
    }

    pub fn size(&self, range: Range) -> Result<DVec2, SceneError> {
        self.numbers("[width, height]", range).map(DVec2::from)
    }

    pub fn text(&self) -> Result<String, SceneError> {
        self.as_text().map(str::to_owned).ok_or_else(|| {
            let value = self.shown();
            self.error(cause!("not-text", "must be text in quotes, not {value}", value))
        })
    }

    pub fn word<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, SceneError> {
        let word = self.as_text().unwrap_or_default().trim();
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        choice.map(|&(_, value)| value).ok_or_else(|| {
            let advice = suggestion(word, choices.iter().map(|(name, _)| *name));
            let value = self.shown();
            self.error(cause!("unknown-word", "{value} is not known. {advice}", value, advice))
        })
    }

    pub fn boolean(&self) -> Result<bool, SceneError> {
        match self.scalar() {
            Some((ScalarKind::Boolean(truth), _)) => Ok(truth),
            _ => self.word(&[("true", true), ("false", false)]),
        }
    }

    pub fn color(&self) -> Result<[u8; 3], SceneError> {
        let digits = self.as_text().and_then(|text| text.trim().strip_prefix('#'));
        let digits: Option<Vec<u8>> = digits
            .and_then(|text| text.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect());
        match digits.as_deref() {
            Some(&[r, g, b]) => Ok([r * 17, g * 17, b * 17]),
            Some(&[r, r2, g, g2, b, b2]) => Ok([r * 16 + r2, g * 16 + g2, b * 16 + b2]),
            _ => Err(self.error(cause!(
                "not-a-color",
                "must be a colour like \"#ff8fa3\", not {value}",
                value = self.shown()
            ))),
        }
    }

    fn number_advice(&self) -> Option<Cause> {
        numbers::advice(self.as_text()?, self.key)
    }

    fn warn(&self, warning: Option<Cause>) {
        if let Some(warning) = warning {
            self.source.warn(self.error(warning));
        }
    }

    fn scalar(&self) -> Option<(ScalarKind, &'a str)> {
        self.source.document.scalar(self.node)
    }

    fn as_text(&self) -> Option<&'a str> {
        if let (ScalarKind::String, text) = self.scalar()? { Some(text) } else { None }
    }

    fn as_number(&self) -> Option<f64> {
        match self.scalar()? {
            (ScalarKind::Integer(radix), digits) => {
                i128::from_str_radix(digits, radix.value()).ok().map(|n| n as f64)
            }
            (ScalarKind::Float, digits) => digits.parse().ok(),
            _ => None,
        }
    }

    /// The value as it was typed.
    fn written(&self) -> &'a str {
        self.source.written(self.source.document.span(self.node))
    }

    /// The value as a message shows it.
    fn shown(&self) -> Cause {
        match self.scalar() {
            Some((ScalarKind::String, text)) => format!("\"{}\"", excerpt(text)).into(),
            Some((ScalarKind::Boolean(truth), _)) => truth.into(),
            Some((ScalarKind::DateTime, _)) => cause!("a-date", "a date"),
            Some(_) => excerpt(self.written()).into(),
            None if self.source.document.is_table(self.node) => cause!("a-table", "a table"),
            None => cause!("a-list", "a list"),
        }
    }
}
