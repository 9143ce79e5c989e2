//! The row that chooses a colour: none, one of the palette's, or any other.

use bevy_egui::egui::{
    self, Color32, Ui,
    containers::menu::{MenuButton, MenuConfig},
    ecolor::HsvaGamma,
};
use egui_phosphor::regular as icon;

use super::{
    is_phone,
    names::Named,
    number_input::reject,
    tips::Tip,
    widgets::{icon_button, row, text_row},
};
use crate::app::{
    language::{Phrase, phrase, tr},
    session::trace,
    view::palette::colors,
};

/// The hues of the chart's rows, in degrees, and the saturation and value of its columns.
const HUES: [f32; 7] = [0.0, 28.0, 52.0, 125.0, 190.0, 225.0, 290.0];
const SHADES: [[f32; 2]; 6] =
    [[0.25, 1.0], [0.5, 1.0], [0.75, 1.0], [0.95, 0.9], [0.95, 0.7], [0.95, 0.5]];

/// The phrase `none` says what having no colour means.
pub(super) fn color_row(ui: &mut Ui, name: Phrase, none: Phrase, color: &mut Option<[u8; 3]>) {
    if is_phone(ui.ctx()) {
        ui.label(name.text());
        ui.horizontal_wrapped(|ui| swatches(ui, none, color));
    } else {
        row(ui, name, 2.0, |ui| swatches(ui, none, color));
    }
}

fn swatches(ui: &mut Ui, none: Phrase, color: &mut Option<[u8; 3]>) {
    let side = ui.spacing().interact_size.y;
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().button_padding.x = 3.0;
    let any = icon_button(icon::DROP_SLASH, side).selected(color.is_none());
    if ui.add(any).tip(none.text()).clicked() {
        *color = None;
    }
    let palette = colors().bodies.map(|[red, green, blue, _]| [red, green, blue]);
    palette.into_iter().for_each(|it| swatch(ui, it, color));
    let is_other = color.is_some_and(|color| !palette.contains(&color));
    let config = MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let menu = MenuButton::from_button(icon_button(icon::PALETTE, side).selected(is_other));
    let (button, _) = menu.config(config).ui(ui, |ui| chart(ui, color));
    trace::layout(ui.ctx(), "color-other", button.tip(tr!("color-other")).rect);
}

fn swatch(ui: &mut Ui, own @ [red, green, blue]: [u8; 3], color: &mut Option<[u8; 3]>) {
    let button = egui::Button::new("").fill(Color32::from_rgb(red, green, blue));
    let button = button.corner_radius(if *color == Some(own) { 22 } else { 3 });
    let button = ui.add(button.min_size(egui::Vec2::splat(ui.spacing().interact_size.y)));
    if button.named_with(|| code_of(own)).clicked() {
        *color = Some(own);
    }
}

/// egui's own picker shows its numbers as "U8".
fn chart(ui: &mut Ui, color: &mut Option<[u8; 3]>) {
    let side = ui.spacing().interact_size.y.max(38.0);
    ui.set_width((side + 2.0) * SHADES.len() as f32);
    let mut code = color.map(code_of).unwrap_or_default();
    if text_row(ui, phrase!("color-code"), &mut code) {
        match parse_code(&code) {
            Some(typed) => *color = Some(typed),
            None => reject(ui, tr!("notice-not-a-color")),
        }
    }
    ui.spacing_mut().item_spacing = egui::Vec2::splat(2.0);
    ui.spacing_mut().interact_size = egui::Vec2::splat(side);
    let hues = HUES.map(|hue| SHADES.map(|[s, v]| HsvaGamma { h: hue / 360.0, s, v, a: 1.0 }));
    let greys = [255, 210, 165, 120, 75, 30].map(Color32::from_gray);
    for shades in hues.map(|shades| shades.map(Color32::from)).into_iter().chain([greys]) {
        ui.horizontal(|ui| shades.map(|it| swatch(ui, [it.r(), it.g(), it.b()], color)));
    }
}

fn code_of([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn parse_code(code: &str) -> Option<[u8; 3]> {
    let digits =
        Some(code.trim().trim_start_matches('#')).filter(|it| matches!(it.len(), 3 | 6))?;
    let color = Color32::from_hex(&format!("#{digits}")).ok()?;
    Some([color.r(), color.g(), color.b()])
}

#[test]
fn a_code_has_three_or_six_digits() {
    assert_eq!([" #FF8800", "f80"].map(parse_code), [Some([255, 136, 0]); 2]);
    assert_eq!(["red", "#12345", "#ff000080", "", "ééé"].map(parse_code), [None; 5]);
}
