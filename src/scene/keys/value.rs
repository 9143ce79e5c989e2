//! Writes values as TOML.

use std::fmt::{self, Display, Write};

use bevy::math::DVec2;

use crate::physics::{Arrow, Axis, Inertia, Law, LayerMask, geometry::Bounds};
use crate::scene::{
    ColorBy, Follow, Look, Palette,
    counter::Tally,
    fixture::Sense,
    lesson::{Mistake, Page},
    prediction::{Measure, Tolerance},
    race::{End, Entrant},
    sound::{Instrument, Tune},
};

/// Longer lists of points get a line for each.
const POINTS_ON_A_LINE: usize = 4;

pub(in crate::scene) trait Value {
    fn toml(&self) -> impl Display;

    fn write(&self, key: &str, text: &mut dyn Write) -> fmt::Result {
        writeln!(text, "{key} = {}", self.toml())
    }
}

macro_rules! values {
    ($($($kind:ty),+: |$it:ident| $toml:expr;)+) => {$($(
        impl Value for $kind {
            fn toml(&self) -> impl Display {
                let $it = self;
                $toml
            }
        }
    )+)+};
}

values! {
    u32, u64, usize, bool: |plain| plain;
    f64: |number| fmt::from_fn(|f| shortest(*number, f));
    String: |text| toml::Value::from(&**text);
    Arrow, Axis, Law, Follow, ColorBy, Palette, Look, Sense, Page, Mistake, Tally, Measure, Tune, Instrument, End: |it| toml::Value::from(word(&Self::WORDS, *it));
    Entrant: |entrant| toml::Value::from(entrant.to_string());
    Inertia: |it| match word(&Self::WORDS, *it) {
        "" => it.0.toml().to_string(),
        name => format!("\"{name}\""),
    };
    Tolerance: |it| match it {
        Self::Amount(amount) => amount.toml().to_string(),
        Self::Percent(percent) => format!("\"{}%\"", percent.toml()),
    };
    LayerMask: |mask| format!("{:?}", Vec::from_iter((0..32).filter(|&it| mask.intersects(Self::layer(it)))));
    [u8; 3]: |color| format!("\"#{:02x}{:02x}{:02x}\"", color[0], color[1], color[2]);
    [f64; 2]: |pair| row(*pair);
    DVec2: |point| row(point.to_array());
    Bounds: |area| row([area.min.x, area.min.y, area.max.x, area.max.y]);
    [DVec2; 2]: |ends| list(ends, true);
    [f64; 4]: |numbers| row(*numbers);
    Vec<[DVec2; 2]>: |walls| list(&Vec::from_iter(walls.iter().map(|[a, b]| [a.x, a.y, b.x, b.y])), false).to_string();
    (f64, DVec2): |stop| row([stop.0, stop.1.x, stop.1.y]);
    (f64, f64): |change| row([change.0, change.1]);
    (f64, u8): |press| row([press.0, press.1.into()]);
    (u64, u64, DVec2): |contact| format!("[{}, {}, {}]", contact.0, contact.1, contact.2.toml());
    Vec<(f64, DVec2)>, Vec<(f64, u8)>, Vec<(u64, u64, DVec2)>, Vec<String>, Vec<Entrant>, Vec<(f64, f64)>: |items| list(items, false);
    Vec<u64>, Vec<f64>: |numbers| list(numbers, true);
    Vec<DVec2>: |points| list(points, points.len() <= POINTS_ON_A_LINE);
}

impl<V: Value> Value for Option<V> {
    fn toml(&self) -> impl Display {
        fmt::from_fn(|f| self.iter().try_for_each(|value| value.toml().fmt(f)))
    }

    fn write(&self, key: &str, text: &mut dyn Write) -> fmt::Result {
        self.iter().try_for_each(|value| value.write(key, text))
    }
}

/// Writes the fewest digits that read back to the same bits.
fn shortest(number: f64, f: &mut fmt::Formatter) -> fmt::Result {
    let is_whole =
        number.fract() == 0.0 && number.abs() < 1e15 && number.to_bits() != (-0f64).to_bits();
    if is_whole { write!(f, "{number}") } else { write!(f, "{number:?}") }
}

fn row<const N: usize>(numbers: [f64; N]) -> impl Display {
    fmt::from_fn(move |f| list(&numbers, true).fmt(f))
}

fn list(items: &[impl Value], is_one_line: bool) -> impl Display {
    let [open, between, close] =
        if is_one_line { ["[", ", ", "]"] } else { ["[\n    ", ",\n    ", ",\n]"] };
    fmt::from_fn(move |f| {
        for (index, item) in items.iter().enumerate() {
            write!(f, "{}{}", if index == 0 { open } else { between }, item.toml())?;
        }
        f.write_str(if items.is_empty() { "[]" } else { close })
    })
}

pub(in crate::scene) fn word<T: PartialEq>(words: &[(&'static str, T)], value: T) -> &'static str {
    words.iter().find(|(_, known)| *known == value).map_or("", |(word, _)| word)
}
