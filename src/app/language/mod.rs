//! Translations, from the Fluent files in `assets/locales`, and the formatting of numbers.

use std::sync::{
    LazyLock,
    atomic::{AtomicUsize, Ordering},
};

pub(crate) use fluent_bundle::FluentArgs;
use fluent_bundle::{FluentResource, FluentValue, concurrent::FluentBundle};
use serde::{Deserialize, Serialize};

use crate::scene::{SceneError, cause::Cause};

/// Names a message. A test checks that each key given to this macro or to [`tr`] exists.
macro_rules! phrase {
    ($key:literal) => {
        $crate::app::language::Phrase($key)
    };
}

/// Formats a message in the current language, with its arguments.
macro_rules! tr {
    ($key:literal) => {
        $crate::app::language::Phrase($key).text()
    };
    ($key:literal, $($name:ident = $value:expr),+ $(,)?) => {{
        let mut arguments = $crate::app::language::FluentArgs::new();
        $(arguments.set(stringify!($name), $value);)+
        $crate::app::language::Phrase($key).with(&arguments)
    }};
}

pub(crate) use {phrase, tr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Language {
    En,
    Fr,
    Ru,
}

/// The language is global, since text is made in many places that have no access to the world.
static CURRENT: AtomicUsize = AtomicUsize::new(0);

static BUNDLES: LazyLock<[FluentBundle<FluentResource>; Language::ALL.len()]> =
    LazyLock::new(|| Language::ALL.map(Language::bundle));

impl Language {
    pub const ALL: [Self; 3] = [Self::En, Self::Fr, Self::Ru];

    pub fn current() -> Self {
        Self::ALL[CURRENT.load(Ordering::Relaxed)]
    }

    pub fn make_current(self) {
        CURRENT.store(self as usize, Ordering::Relaxed);
    }

    pub fn of_system() -> Self {
        Self::first_among(sys_locale::get_locales()).unwrap_or(Self::En)
    }

    /// The first of these locales that has a translation.
    pub fn first_among(mut locales: impl Iterator<Item = String>) -> Option<Self> {
        locales.find_map(|locale| match locale.split(['-', '_', '.']).next()? {
            // Scripts set these locales to get messages that they can parse.
            "C" | "POSIX" => Some(Self::En),
            code => Self::ALL.into_iter().find(|language| language.code() == code),
        })
    }

    pub fn own_name(self) -> &'static str {
        ["English", "Français", "Русский"][self as usize]
    }

    /// Gives a formatted number this language's decimal mark.
    pub fn localised(self, number: &str) -> String {
        if self == Self::En { number.to_owned() } else { number.replace('.', ",") }
    }

    fn code(self) -> &'static str {
        ["en", "fr", "ru"][self as usize]
    }

    /// The Fluent text for the window, the built-in scenes and the scene reader. The last two have
    /// no English file, since their English is in the scene files and in the reader.
    fn sources(self) -> &'static [&'static str] {
        macro_rules! files {
            ($($name:literal),+) => {
                concat!($(include_str!(concat!("../../../assets/locales/", $name, ".ftl"))),+)
            };
        }
        match self {
            Self::En => &[files!("en/window", "en/games")],
            Self::Fr => {
                &[files!("fr/window", "fr/games"), files!("fr/scenes"), files!("fr/scene-file")]
            }
            Self::Ru => {
                &[files!("ru/window", "ru/games"), files!("ru/scenes"), files!("ru/scene-file")]
            }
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

    pub fn say(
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

    pub fn explain(self, cause: &Cause) -> String {
        let arguments = cause.arguments.iter().map(|(name, value)| (*name, self.explain(value)));
        let say = |id| self.say(&format!("cause-{id}"), None, Some(&arguments.collect()));
        cause.id.and_then(say).unwrap_or_else(|| cause.english.clone())
    }
}

/// An error or a warning about a scene file, in the current language.
pub(crate) fn scene_error(error: &SceneError) -> String {
    Language::current().explain(&error.message())
}

/// The key of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Phrase(pub &'static str);

impl Phrase {
    /// The message's wording for a touch screen, if it has one.
    pub fn for_touch(self) -> Option<String> {
        Language::current().say(self.0, Some("touch"), None)
    }

    /// The message's wording for someone who uses only the keyboard, if it has one.
    pub fn for_keyboard(self) -> Option<String> {
        Language::current().say(self.0, Some("keyboard"), None)
    }

    pub fn text(self) -> String {
        Language::current().say(self.0, None, None).unwrap_or_else(|| self.0.to_owned())
    }

    pub fn with(self, arguments: &FluentArgs) -> String {
        Language::current().say(self.0, None, Some(arguments)).unwrap_or_else(|| self.0.to_owned())
    }

    /// The message's `.tip` attribute, or else its text.
    pub fn tip(self) -> String {
        Language::current().say(self.0, Some("tip"), None).unwrap_or_else(|| self.text())
    }
}

/// Formats a number with exactly `decimals` digits after the point.
pub(crate) fn fixed(value: f64, decimals: usize) -> String {
    let text = Language::current().localised(&format!("{value:.decimals$}"));
    let is_zero = text.bytes().all(|letter| b"-0.,".contains(&letter));
    if is_zero { text.trim_start_matches('-') } else { &text }.to_owned()
}

/// Formats a number with up to `decimals` digits after the point.
pub(crate) fn rounded(value: f64, decimals: usize) -> String {
    let text = fixed(value, decimals);
    let trimmed = text.trim_end_matches('0').trim_end_matches(['.', ',']);
    if decimals == 0 { text } else { trimmed.to_owned() }
}

/// As [`rounded`], with the minus sign of mathematics.
pub(crate) fn signed(value: f64, decimals: usize) -> String {
    rounded(value, decimals).replace('-', "−")
}

/// Formats about this many significant `digits`, with an exponent if the number is very large or
/// small.
pub(crate) fn significant(value: f64, digits: usize) -> String {
    match value.abs() {
        0.0 => rounded(0.0, 0),
        size @ 1e-4..1e7 => {
            rounded(value, (digits as f64 - 1.0 - size.log10().floor()).max(0.0) as usize)
        }
        _ => Language::current().localised(&format!("{value:.*e}", digits.saturating_sub(2))),
    }
}

/// Puts two numbers in brackets. A semicolon parts them where the decimal mark is a comma.
pub(crate) fn pair(x: &str, y: &str) -> String {
    format!("({x}{} {y})", if Language::current() == Language::En { ',' } else { ';' })
}

/// Formats a count with thousands separators.
pub(crate) fn grouped(count: u64) -> String {
    let mut digits = count.to_string();
    for gap in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(gap, if Language::current() == Language::En { ',' } else { '\u{a0}' });
    }
    digits
}

#[cfg(test)]
mod tests;
