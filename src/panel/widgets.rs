//! Controls that every section uses.

use bevy_egui::egui::{self, Ui};

use crate::{scene::limits::Range, session::trace};

/// A number with a name, a unit, a tooltip, a typed value and a slider.
pub(super) struct Dial<'a> {
    pub name: &'a str,
    pub unit: &'a str,
    pub tooltip: &'a str,
    /// What the slider covers. One that starts above zero is logarithmic.
    pub usual: Range,
    /// What may be typed.
    pub allowed: Range,
    pub decimals: usize,
}

impl Dial<'_> {
    /// Returns the slider's and the field's responses as one.
    pub fn show(&self, ui: &mut Ui, value: &mut f64) -> egui::Response {
        let field = ui.horizontal(|ui| {
            ui.label(self.name).on_hover_text(self.tooltip);
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                self.field(ui, value)
            })
            .inner
        });
        ui.add_space(-4.0);
        ui.spacing_mut().slider_width = ui.available_width();
        let slider = egui::Slider::new(value, self.usual.clone())
            .show_value(false)
            .logarithmic(*self.usual.start() > 0.0)
            .clamping(egui::SliderClamping::Edits)
            .max_decimals(self.decimals);
        let slider = ui.add(slider).on_hover_text(self.tooltip);
        trace::layout(ui.ctx(), self.name, slider.rect);
        slider | field.inner
    }

    /// The typed value alone.
    pub fn field(&self, ui: &mut Ui, value: &mut f64) -> egui::Response {
        let field = egui::DragValue::new(value)
            .range(self.allowed.clone())
            .clamp_existing_to_range(false)
            .speed((self.usual.end() - self.usual.start()) / 400.0)
            .custom_formatter(|value, _| shown(value, self.decimals))
            .custom_parser(parse_number)
            .update_while_editing(false)
            .suffix(self.unit);
        let (least, most) = (self.allowed.start(), self.allowed.end());
        let field = ui.add_sized([76.0, 20.0], field);
        trace::layout(ui.ctx(), &format!("{} field", self.name), field.rect);
        field.on_hover_text(format!("Click to type a value from {least} to {most}."))
    }
}

/// With `decimals` digits, and up to three more where the value has them.
pub(super) fn shown(value: f64, decimals: usize) -> String {
    let is_whole = |digits: &usize| {
        let scaled = value * 10f64.powi(*digits as i32);
        (scaled - scaled.round()).abs() < 1e-6
    };
    let digits = (decimals..=decimals + 3).find(is_whole).unwrap_or(decimals + 1);
    format!("{:.digits$}", value + 0.0)
}

/// Takes a decimal comma and a percentage too, and nothing that is not finite.
fn parse_number(text: &str) -> Option<f64> {
    let text = text.replace(',', ".").replace('−', "-").replace(char::is_whitespace, "");
    let number = match text.strip_suffix('%') {
        Some(percent) => percent.parse::<f64>().ok()? / 100.0,
        None => text.parse().ok()?,
    };
    number.is_finite().then_some(number)
}

/// A row of buttons, of which one is chosen.
pub(super) fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    options: &[(T, &str, &str)],
) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if !name.is_empty() {
            ui.label(name);
            ui.add_space(6.0);
        }
        for &(option, label, tooltip) in options {
            let button = egui::Button::new(label).selected(*value == option);
            if ui.add(button).on_hover_text(tooltip).clicked() {
                *value = option;
            }
        }
    });
}

/// A part of the panel that folds away.
pub(super) fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let header = egui::CollapsingHeader::new(title).show_unindented(ui, |ui| {
        contents(ui);
        ui.separator();
    });
    trace::layout(ui.ctx(), title, header.header_response.rect);
}

pub(super) fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(egui::RichText::new(text).small().weak());
}

/// A count with its noun, as in "1 wall" and "12,000 bodies".
pub(super) fn counted(count: usize, one: &str, many: &str) -> String {
    let mut digits = count.to_string();
    for comma in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(comma, ',');
    }
    format!("{digits} {}", if count == 1 { one } else { many })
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
    fn counts_are_grouped_in_thousands() {
        let counts = [1, 999, 1000, 1_234_567].map(|count| counted(count, "body", "bodies"));
        assert_eq!(counts, ["1 body", "999 bodies", "1,000 bodies", "1,234,567 bodies"]);
    }
}
