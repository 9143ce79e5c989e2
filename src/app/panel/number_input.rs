//! The input for a number: its unit, its slider, and the field that reads what is typed.

use bevy::math::DVec2;
use bevy_egui::egui::{self, Ui};

use super::{
    is_phone,
    names::Named,
    tips::Tip,
    touch,
    widgets::{FIELD_WIDTH, add_traced, note, row},
};
use crate::app::{
    language::{Phrase, fixed, rounded, tr},
    session::trace,
};
use crate::scene::limits::Range;

#[derive(Clone, Copy)]
pub(crate) enum Unit {
    None,
    Degrees,
    Times,
    Length,
    Speed,
    Acceleration,
    Mass,
    Seconds,
    PerSecond,
    DegreesPerSecond,
    MomentOfInertia,
    Torque,
    TorqueSeconds,
}

impl Unit {
    pub fn suffix(self) -> String {
        let symbol = match self {
            Self::None => return String::new(),
            Self::Degrees => return "°".to_owned(),
            Self::DegreesPerSecond => return format!("°/{}", tr!("unit-time")),
            Self::Times => "×".to_owned(),
            Self::Length => tr!("unit-length"),
            Self::Speed => tr!("unit-speed"),
            Self::Acceleration => format!("{}²", tr!("unit-speed")),
            Self::Mass => tr!("unit-mass"),
            Self::MomentOfInertia => format!("{}·{}²", tr!("unit-mass"), tr!("unit-length")),
            Self::Torque => tr!("unit-torque"),
            Self::TorqueSeconds => format!("{}·{}", tr!("unit-torque"), tr!("unit-time")),
            Self::Seconds => tr!("unit-time"),
            Self::PerSecond => format!("/{}", tr!("unit-time")),
        };
        format!(" {symbol}")
    }
}

/// The reason that a field rejected its text, which is stored in egui's memory.
#[derive(Clone, Default)]
struct Rejection(String);

pub(crate) fn reject(ui: &Ui, message: String) {
    ui.data_mut(|data| data.insert_temp(egui::Id::NULL, Rejection(message)));
}

pub(crate) fn take_rejection(context: &egui::Context) -> Option<String> {
    context.data_mut(|data| data.remove_temp(egui::Id::NULL)).map(|Rejection(message)| message)
}

/// An input for a number, with a name, a unit, a tooltip, a text field and a slider.
pub(crate) struct NumberInput {
    pub name: Phrase,
    pub unit: Unit,
    /// The slider's range. A positive range that spans more than a factor of ten is logarithmic.
    pub usual: Range,
    /// The range of the values that may be typed.
    pub allowed: Range,
    pub decimals: usize,
}

impl NumberInput {
    pub const fn new(
        name: Phrase,
        unit: Unit,
        usual: Range,
        allowed: Range,
        decimals: usize,
    ) -> Self {
        Self { name, unit, usual, allowed, decimals }
    }

    /// Returns this input under another name.
    pub const fn named(self, name: Phrase) -> Self {
        Self { name, ..self }
    }

    /// Shows the name and the field above the slider. Returns the union of their responses.
    pub fn show(&self, ui: &mut Ui, value: &mut f64) -> egui::Response {
        let field = self.row(ui, value);
        ui.add_space(-4.0);
        ui.spacing_mut().slider_width = ui.available_width();
        self.slider(ui, value) | field
    }

    /// Shows the name, the slider and the field on one line.
    pub fn line(&self, ui: &mut Ui, value: &mut f64) -> egui::Response {
        let line = ui.horizontal(|ui| {
            // A phone's line is high enough for a name of two lines.
            let width = if is_phone(ui.ctx()) { 0.22 * ui.available_width() } else { 108.0 };
            let size = egui::vec2(width, ui.spacing().interact_size.y);
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            ui.allocate_ui_with_layout(size, layout, |ui| {
                ui.set_min_size(size);
                ui.add(egui::Label::new(egui::RichText::new(self.name.text()).size(13.0)).wrap());
            });
            ui.spacing_mut().slider_width =
                ui.available_width() - FIELD_WIDTH - ui.spacing().item_spacing.x;
            self.slider(ui, value) | self.field(ui, value)
        });
        line.inner
    }

    /// Shows the name and the field, with no slider.
    pub fn row(&self, ui: &mut Ui, value: &mut f64) -> egui::Response {
        row(ui, self.name, 1.0, |ui| self.field(ui, value))
    }

    /// As [`Self::row`], for a whole number.
    pub fn count(&self, ui: &mut Ui, value: &mut usize) {
        let mut number = *value as f64;
        self.row(ui, &mut number);
        *value = number.round() as usize;
    }

    /// Shows the name, and a field each for x and y.
    pub fn pair(&self, ui: &mut Ui, value: &mut DVec2) -> egui::Response {
        row(ui, self.name, 2.0, |ui| {
            let x = self.field(ui, &mut value.x);
            let y = self.sized_field(ui, &mut value.y, FIELD_WIDTH);
            for (field, axis) in [(&x, "x"), (&y, "y")] {
                let name = || format!("{} {axis}", self.name.text());
                ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(name()));
            }
            x | y
        })
    }

    /// Shows a checkbox and a field. While the value is unset, the field shows `otherwise`.
    pub fn optional(&self, ui: &mut Ui, value: &mut Option<f64>, otherwise: f64) {
        ui.horizontal(|ui| {
            let (mut is_set, mut number) = (value.is_some(), value.unwrap_or(otherwise));
            ui.checkbox(&mut is_set, self.name.text()).tip(self.name.tip());
            ui.add_space((ui.available_width() - FIELD_WIDTH).max(0.0));
            ui.scope(|ui| {
                ui.set_opacity(if is_set { 1.0 } else { 0.45 });
                // The box is ticked once the typing ends, so that both are one undo step.
                let field = self.field(ui, &mut number);
                is_set |= field.changed() && !field.has_focus();
            });
            *value = is_set.then_some(number);
        });
    }

    pub fn slider(&self, ui: &mut Ui, value: &mut f64) -> egui::Response {
        let (before, least, most) = (*value, *self.usual.start(), *self.usual.end());
        let is_logarithmic = least > 0.0 && most > 10.0 * least;
        let slider = egui::Slider::new(value, self.usual.clone())
            .show_value(false)
            .logarithmic(is_logarithmic)
            .clamping(egui::SliderClamping::Edits)
            .max_decimals(self.decimals);
        let mut slider = add_traced(ui, self.name.0, slider).named(self.name).tip(self.name.tip());
        if touch::is_scrolling(ui, &slider) {
            *value = before;
            slider.flags.remove(egui::response::Flags::CHANGED);
        } else if let Some(fraction) = touch::quick_tap(ui, &slider) {
            let tapped = match is_logarithmic {
                true => least * (most / least).powf(fraction),
                false => egui::lerp(least..=most, fraction),
            };
            *value = egui::emath::round_to_decimals(tapped, self.decimals).clamp(least, most);
            slider.mark_changed();
        }

        slider
    }

    /// Shows only the field.
    pub fn field(&self, ui: &mut Ui, value: &mut f64) -> egui::Response {
        let field = self.sized_field(ui, value, FIELD_WIDTH);
        trace::layout(ui.ctx(), &format!("{}-field", self.name.0), field.rect);
        field
    }

    fn limits(&self) -> [String; 2] {
        [self.allowed.start(), self.allowed.end()].map(|end| rounded(*end, 3))
    }

    /// Parses a typed value. The error is a message for the user.
    fn read(&self, text: &str) -> Result<f64, String> {
        let digits = text.trim().strip_suffix(self.unit.suffix().trim()).unwrap_or(text);
        let number = parse_number(digits).ok_or_else(|| tr!("notice-not-a-number"))?;
        let [least, most] = self.limits();
        self.allowed.contains(&number).then_some(number).ok_or_else(|| {
            tr!("notice-out-of-range", name = self.name.text(), least = least, most = most)
        })
    }

    pub fn sized_field(&self, ui: &mut Ui, value: &mut f64, width: f32) -> egui::Response {
        // Clicking in and out again must not round the value to the digits that it shows.
        let memory = ui.next_auto_id().with("opened");
        let opened = ui.data(|data| data.get_temp::<String>(memory));
        let (suffix, rejection) = (self.unit.suffix(), std::cell::Cell::new(None));
        let parse = |text: &str| {
            let is_new = opened.as_deref() != Some(text) && !text.trim().is_empty();
            let typed = is_new.then(|| self.read(text))?;
            typed.map_err(|message| rejection.set(Some(message))).ok()
        };
        let field = egui::DragValue::new(value)
            .range(self.allowed.clone())
            .clamp_existing_to_range(false)
            .speed((self.usual.end() - self.usual.start()) / 400.0)
            .custom_formatter(|value, _| shown(value, self.decimals))
            .custom_parser(parse)
            .update_while_editing(false)
            .suffix(&suffix);
        // With a button's padding, a long unit would make the field wider than its place.
        let padding = std::mem::replace(&mut ui.spacing_mut().button_padding.x, 4.0);
        let mut field = ui.add_sized([width, ui.spacing().interact_size.y], field).named(self.name);
        ui.spacing_mut().button_padding.x = padding;
        let typed = touch::typed_after_tap(&field, self.name, || shown(*value, self.decimals));
        if let Some(number) = typed.as_deref().and_then(parse) {
            *value = number;
            field.mark_changed();
        }
        if let Some(message) = rejection.take() {
            reject(ui, message);
        }
        if !field.has_focus() || field.gained_focus() {
            ui.data_mut(|data| data.insert_temp(memory, shown(*value, self.decimals)));
        }
        field.tip_ui(|ui| {
            let [least, most] = self.limits();
            ui.label(self.name.tip());
            note(ui, tr!("field-range", least = least, most = most));
        })
    }
}

/// Formats `value` with `decimals` decimals, and up to three more if it needs them.
pub(crate) fn shown(value: f64, decimals: usize) -> String {
    let is_whole = |digits: &usize| {
        let scaled = value * 10f64.powi(*digits as i32);
        (scaled - scaled.round()).abs() < 1e-6
    };
    // Trailing zeros would push a large value out of its field.
    let least = if value.abs() < 1000.0 { decimals } else { 0 };
    fixed(value, (least..=decimals + 3).find(is_whole).unwrap_or(least + 1))
}

/// Parses a finite number. It may have a decimal comma, or be a percentage or a fraction.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    let text = text.replace(',', ".").replace('−', "-");
    let decimal = |text: &str| text.replace(char::is_whitespace, "").parse::<f64>().ok();
    let number = if let Some((above, below)) = text.split_once('/') {
        match above.split_whitespace().collect::<Vec<_>>()[..] {
            // In "1 1/2" the space parts the whole number from the fraction, but not in "1 000/4".
            [whole, part] if whole != "-" && part.len() != 3 => {
                let part = f64::from(part.parse::<u8>().ok()?) / decimal(below)?;
                decimal(whole)? + part.copysign(decimal(whole)?)
            }
            _ => decimal(above)? / decimal(below)?,
        }
    } else if let Some(percent) = text.trim_end().strip_suffix('%') {
        decimal(percent)? / 100.0
    } else {
        decimal(&text)?
    };
    number.is_finite().then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_numbers_are_finite_and_may_have_a_comma() {
        assert_eq!(parse_number(" 0,5"), Some(0.5));
        assert_eq!(parse_number("80 %"), Some(0.8));
        assert_eq!(["nan", "inf", "1e999", "", "k"].map(parse_number), [None; 5]);
    }

    #[test]
    fn a_fraction_is_a_number() {
        let read = ["3/2", " − 3 / 2", "1 1/2", "-1 1/2", "1,5/3", "1 000/4"].map(parse_number);
        assert_eq!(read, [1.5, -1.5, 1.5, -1.5, 0.5, 250.0].map(Some));
        assert_eq!(["1/0", "0/0", "3/", "/2", "1/2/3"].map(parse_number), [None; 5]);
    }
}
