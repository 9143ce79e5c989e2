//! The window's words, from the Fluent files in `assets/locales`.

use std::sync::{
    LazyLock,
    atomic::{AtomicUsize, Ordering},
};

pub(crate) use fluent_bundle::FluentArgs;
use fluent_bundle::{FluentResource, FluentValue, concurrent::FluentBundle};

/// Names a message. A test checks that each one written with this macro or [`tr`] exists.
macro_rules! phrase {
    ($key:literal) => {
        $crate::language::Phrase($key)
    };
}

/// A message in the current language, with its arguments.
macro_rules! tr {
    ($key:literal) => {
        $crate::language::Phrase($key).text()
    };
    ($key:literal, $($name:ident = $value:expr),+ $(,)?) => {{
        let mut arguments = $crate::language::FluentArgs::new();
        $(arguments.set(stringify!($name), $value);)+
        $crate::language::Phrase($key).with(&arguments)
    }};
}

pub(crate) use {phrase, tr};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Language {
    #[default]
    En,
}

/// One for the process, since text is made in many places that have no access to the world.
static CURRENT: AtomicUsize = AtomicUsize::new(0);

static BUNDLES: LazyLock<[FluentBundle<FluentResource>; Language::ALL.len()]> =
    LazyLock::new(|| Language::ALL.map(Language::bundle));

impl Language {
    pub const ALL: [Self; 1] = [Self::En];

    pub fn current() -> Self {
        Self::ALL[CURRENT.load(Ordering::Relaxed)]
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::En => "en",
        }
    }

    fn sources(self) -> &'static [&'static str] {
        match self {
            Self::En => &[include_str!("../../assets/locales/en/window.ftl")],
        }
    }

    fn bundle(self) -> FluentBundle<FluentResource> {
        let mut bundle = FluentBundle::new_concurrent(self.code().parse().into_iter().collect());
        // The font has no glyphs for the marks that isolate right-to-left text.
        bundle.set_use_isolating(false);
        bundle.set_formatter(Some(|value, _| match value {
            FluentValue::Number(number) => Some(grouped(number.value as u64)),
            _ => None,
        }));
        for source in self.sources() {
            let parsed = FluentResource::try_new((*source).to_owned());
            bundle.add_resource_overriding(parsed.unwrap_or_else(|(partial, _)| partial));
        }
        bundle
    }

    fn say(
        self,
        key: &str,
        attribute: Option<&str>,
        arguments: Option<&FluentArgs>,
    ) -> Option<String> {
        let bundle = &BUNDLES[self as usize];
        let message = bundle.get_message(key)?;
        let pattern = match attribute {
            Some(attribute) => message.get_attribute(attribute)?.value(),
            None => message.value()?,
        };
        Some(bundle.format_pattern(pattern, arguments, &mut Vec::new()).into_owned())
    }
}

/// The key of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Phrase(pub &'static str);

impl Phrase {
    pub fn text(self) -> String {
        Language::current().say(self.0, None, None).unwrap_or_else(|| self.0.to_owned())
    }

    pub fn with(self, arguments: &FluentArgs) -> String {
        Language::current().say(self.0, None, Some(arguments)).unwrap_or_else(|| self.0.to_owned())
    }

    /// Its `.tip`, or else its text.
    pub fn tip(self) -> String {
        Language::current().say(self.0, Some("tip"), None).unwrap_or_else(|| self.text())
    }
}

/// With `decimals` digits after the point.
pub(crate) fn fixed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let is_zero = text.bytes().all(|letter| b"-0.".contains(&letter));
    if is_zero { text.trim_start_matches('-') } else { &text }.to_owned()
}

/// With up to `decimals` digits after the point.
pub(crate) fn rounded(value: f64, decimals: usize) -> String {
    let text = fixed(value, decimals);
    if decimals == 0 {
        text
    } else {
        text.trim_end_matches('0').trim_end_matches(['.', ',']).to_owned()
    }
}

/// A count, with its digits in threes.
fn grouped(count: u64) -> String {
    let mut digits = count.to_string();
    for gap in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(gap, ',');
    }
    digits
}

#[cfg(test)]
mod tests;
