//! One key's value, read as a number, a pair, a word and so on.

use bevy::math::DVec2;
use toml::de::DeValue;

use super::{
    SceneError,
    error::{excerpt, suggestion},
    limits::{self, Range},
    source::Source,
};

#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub source: &'a Source<'a>,
    pub table: &'a str,
    pub key: &'a str,
    pub offset: usize,
    pub value: &'a DeValue<'a>,
}

impl<'a> Field<'a> {
    pub fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    pub fn error(&self, cause: impl Into<String>) -> SceneError {
        let dot = if self.table.is_empty() { "" } else { "." };
        self.source.origin(self.offset).error(&format!("{}{dot}{}", self.table, self.key), cause)
    }

    pub fn number(&self, range: Range) -> Result<f64, SceneError> {
        let allowed =
            || format!("a number from {} to {}", tidy(*range.start()), tidy(*range.end()));
        let Some(number) = self.as_number() else {
            let has_comma = self.value.as_str().is_some_and(|text| text.contains(','));
            let advice = if has_comma { ". Write decimals with a point, not a comma" } else { "" };
            return Err(self.error(format!("must be {}, not {}{advice}", allowed(), self.shown())));
        };
        if !range.contains(&number) {
            return Err(self.error(format!(
                "{} is out of range: give {}",
                tidy(number),
                allowed()
            )));
        }
        Ok(number)
    }

    /// A whole number from 0 to `most`.
    pub fn whole(&self, most: u64) -> Result<u64, SceneError> {
        let exact =
            self.value.as_integer().map(|n| u64::from_str_radix(n.as_str(), n.radix()).ok());
        let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..9e15).contains(number);
        let whole = exact.unwrap_or_else(|| Some(self.as_number().filter(is_whole)? as u64));
        whole.filter(|&whole| whole <= most).ok_or_else(|| {
            self.error(format!("must be a whole number from 0 to {most}, not {}", self.shown()))
        })
    }

    /// K, as a number or a percentage.
    pub fn restitution(&self) -> Result<f64, SceneError> {
        let percentage = self.value.as_str().and_then(|text| text.trim().strip_suffix('%'));
        // Moving the point in the text makes "33.3%" the very same number as 0.333.
        let fraction = percentage.and_then(|text| format!("{}e-2", text.trim()).parse().ok());
        let given = fraction.or_else(|| self.as_number());
        given.filter(|k| limits::RESTITUTION.contains(k)).ok_or_else(|| {
            let meant = self.as_number().filter(|n| (10.0..=1000.0).contains(n)).unwrap_or(80.0);
            self.error(format!(
                "{} is not a K from 0 to 10 (or \"0%\" to \"1000%\"). For {meant} percent, \
                 write {} or \"{meant}%\", with a decimal point and no comma.",
                self.shown(),
                meant / 100.0
            ))
        })
    }

    /// The items of a list.
    pub fn items(&self, example: &str) -> Result<impl Iterator<Item = Self> + '_, SceneError> {
        let list = self.value.as_array().ok_or_else(|| {
            self.error(format!("must be a list in brackets, as in {example}, not {}", self.shown()))
        })?;
        Ok(list.iter().map(|item| Self { value: item.get_ref(), ..*self }))
    }

    /// A list of exactly `N` numbers, which `form` names.
    pub fn numbers<const N: usize>(
        &self,
        form: &str,
        range: Range,
    ) -> Result<[f64; N], SceneError> {
        let count = self.items(form)?.count();
        if count != N {
            let advice = if count > N { ". Write decimals with a point, not a comma" } else { "" };
            return Err(self.error(format!("needs {N} numbers, {form}, but has {count}{advice}")));
        }
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(self.items(form)?) {
            *number = item.number(range.clone())?;
        }
        Ok(numbers)
    }

    pub fn vector(&self, range: Range) -> Result<DVec2, SceneError> {
        self.numbers("[x, y]", range).map(DVec2::from)
    }

    pub fn size(&self, range: Range) -> Result<DVec2, SceneError> {
        self.numbers("[width, height]", range).map(DVec2::from)
    }

    pub fn text(&self) -> Result<String, SceneError> {
        let text = self.value.as_str().map(str::to_owned);
        text.ok_or_else(|| self.error(format!("must be text in quotes, not {}", self.shown())))
    }

    pub fn word<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, SceneError> {
        let word = self.value.as_str().unwrap_or_default().trim();
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        choice.map(|&(_, value)| value).ok_or_else(|| {
            let advice = suggestion(word, choices.iter().map(|(name, _)| *name));
            self.error(format!("{} is not known. {advice}", self.shown()))
        })
    }

    pub fn boolean(&self) -> Result<bool, SceneError> {
        self.value.as_bool().map_or_else(|| self.word(&[("true", true), ("false", false)]), Ok)
    }

    pub fn color(&self) -> Result<[u8; 3], SceneError> {
        let digits = self.value.as_str().and_then(|text| text.trim().strip_prefix('#'));
        let digits: Option<Vec<u8>> = digits
            .and_then(|text| text.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect());
        match digits.as_deref() {
            Some(&[r, g, b]) => Ok([r * 17, g * 17, b * 17]),
            Some(&[r, r2, g, g2, b, b2]) => Ok([r * 16 + r2, g * 16 + g2, b * 16 + b2]),
            _ => {
                Err(self.error(format!("must be a colour like \"#ff8fa3\", not {}", self.shown())))
            }
        }
    }

    fn as_number(&self) -> Option<f64> {
        match self.value {
            DeValue::Integer(n) => {
                i128::from_str_radix(n.as_str(), n.radix()).ok().map(|n| n as f64)
            }
            DeValue::Float(n) => n.as_str().parse().ok(),
            _ => None,
        }
    }

    /// The value, for a message.
    fn shown(&self) -> String {
        match self.value {
            DeValue::String(text) => format!("\"{}\"", excerpt(text)),
            DeValue::Integer(n) => excerpt(&n.to_string()),
            DeValue::Float(n) => excerpt(n.as_str()),
            DeValue::Boolean(truth) => truth.to_string(),
            DeValue::Datetime(_) => "a date".to_owned(),
            DeValue::Array(_) => "a list".to_owned(),
            DeValue::Table(_) => "a table".to_owned(),
        }
    }
}

/// A number in its shortest form, with an exponent only when it is very large or small.
fn tidy(number: f64) -> String {
    format!("{number:?}").trim_end_matches(".0").to_owned()
}
