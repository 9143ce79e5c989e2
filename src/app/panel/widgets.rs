//! Controls that every section uses.

use bevy_egui::egui::{self, Ui};

use super::{focus, is_phone, names::Named, tips::Tip, touch};
use crate::app::{language::Phrase, session::trace, tools::commands::Command};

pub(super) const FIELD_WIDTH: f32 = 84.0;
/// A scroll bar lies over a margin of this many points, so that it moves nothing when it appears.
const SCROLL_BAR: f32 = 6.0;

/// Shows a name on the left, and leaves room for `fields` fields on the right.
pub(crate) fn row<R>(
    ui: &mut Ui,
    name: Phrase,
    fields: f32,
    contents: impl FnOnce(&mut Ui) -> R,
) -> R {
    let row = ui.horizontal(|ui| {
        let width =
            (ui.available_width() - fields * (FIELD_WIDTH + ui.spacing().item_spacing.x)).max(1.0);
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        ui.allocate_ui_with_layout(egui::vec2(width, ui.spacing().interact_size.y), layout, |ui| {
            ui.set_min_width(width);
            ui.add(egui::Label::new(name.text()).truncate()).tip(name.tip());
        });
        contents(ui)
    });
    row.inner
}

/// Changes `text` only when the typing ends, so that it is one undo step. Returns whether it did.
pub(crate) fn text_row(ui: &mut Ui, name: Phrase, text: &mut String) -> bool {
    row(ui, name, 2.0, |ui| {
        let id = ui.id().with(name.0);
        let mut draft = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| text.clone());
        let field =
            ui.add(egui::TextEdit::singleline(&mut draft).desired_width(f32::INFINITY)).named(name);
        if let Some(typed) = touch::typed_after_tap(&field, name, || text.clone()) {
            return std::mem::replace(text, typed) != *text;
        }
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, draft));
            return false;
        }
        ui.data_mut(|data| data.remove::<String>(id));
        field.lost_focus() && std::mem::replace(text, draft) != *text
    })
}

/// A row of buttons, of which one is chosen.
pub(crate) fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    name: Option<Phrase>,
    value: &mut T,
    all: &[(T, Phrase)],
) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if let Some(name) = name {
            ui.label(name.text());
            ui.add_space(6.0);
        }
        options(ui, value, all);
    });
}

/// Adds the buttons of a [`choice`] to an existing row.
pub(crate) fn options<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, all: &[(T, Phrase)]) {
    for &(option, label) in all {
        let button = wide_button(label.text(), egui::Vec2::splat(ui.spacing().interact_size.y));
        if add_traced(ui, label.0, button.selected(*value == option)).tip(label.tip()).clicked() {
            *value = option;
        }
    }
}

/// Whether buttons with these texts fit on the rest of a row, and leave `spare` points.
pub(crate) fn fits(ui: &Ui, texts: impl IntoIterator<Item = String>, spare: f32) -> bool {
    let (font, spacing) = (egui::TextStyle::Button.resolve(ui.style()), ui.spacing());
    let width =
        |text| ui.painter().layout_no_wrap(text, font.clone(), egui::Color32::WHITE).size().x;
    let around = 2.0 * spacing.button_padding.x + spacing.item_spacing.x;
    let needed: f32 = texts.into_iter().map(|text| width(text) + around).sum();
    ui.layout().main_wrap || needed + spare <= ui.available_width()
}

/// Adds buttons that have these `names` to a row, or else a menu of them that shows the `chosen`.
pub(crate) fn row_or_menu<T: PartialEq>(
    ui: &mut Ui,
    names: &[(T, Phrase)],
    chosen: T,
    spare: f32,
    buttons: impl FnOnce(&mut Ui),
) {
    if fits(ui, names.iter().map(|(_, name)| name.text()), spare) {
        return buttons(ui);
    }
    let name = names.iter().find(|(it, _)| *it == chosen).map(|(_, name)| name.text());
    let caret = egui_phosphor::regular::CARET_DOWN;
    ui.menu_button(format!("{} {caret}", name.unwrap_or_default()), buttons);
}

pub(crate) fn options_or_menu<T: Copy + PartialEq>(
    ui: &mut Ui,
    value: &mut T,
    all: &[(T, Phrase)],
    spare: f32,
) {
    row_or_menu(ui, all, *value, spare, |ui| options(ui, value, all));
}

pub(crate) fn switch(ui: &mut Ui, name: Phrase, value: &mut bool) -> egui::Response {
    ui.checkbox(value, name.text()).tip(name.tip())
}

/// Adds a widget, and logs its place under `name` for the tests that drive the window.
pub(crate) fn add_traced(ui: &mut Ui, name: &str, widget: impl egui::Widget) -> egui::Response {
    let response = ui.add(widget);
    trace::layout(ui.ctx(), name, response.rect);
    response
}

pub(crate) fn command_tip(ui: &mut Ui, command: Command) {
    let (name, keys, tip) = (command.name().text(), command.keys(), command.name().tip());
    ui.label(if keys.is_empty() { name.clone() } else { format!("{name} ({keys})") });
    if tip != name {
        note(ui, tip);
    }
}

pub(crate) fn icon_button<'a>(icon: &str, side: f32) -> egui::Button<'a> {
    let icon = egui::RichText::new(icon).size((0.58 * side).min(20.0));
    egui::Button::new((egui::Atom::grow(), icon, egui::Atom::grow()))
        .gap(0.0)
        .min_size(egui::Vec2::splat(side))
}

/// A button with its text centred.
pub(crate) fn wide_button<'a>(text: String, size: egui::Vec2) -> egui::Button<'a> {
    egui::Button::new((egui::Atom::grow(), text, egui::Atom::grow())).gap(0.0).min_size(size)
}

/// Lets more buttons share a row, unless they are to be pressed with a finger.
pub(crate) fn reduce_padding(ui: &mut Ui, padding: f32) {
    if !is_phone(ui.ctx()) {
        ui.spacing_mut().button_padding.x = padding;
    }
}

/// The size of each of `count` buttons that fill a row.
pub(crate) fn equal_button_size(ui: &mut Ui, count: usize, height: f32) -> egui::Vec2 {
    ui.spacing_mut().button_padding.x = 2.0;
    let gap = ui.spacing().item_spacing.x;
    egui::vec2((ui.available_width() + gap) / count as f32 - gap, height)
}

/// Gives the size of the button for each of these `texts`, so that they fill a row with equal margins.
pub(crate) fn fitted_button_size(
    ui: &mut Ui,
    texts: &[String],
    height: f32,
) -> impl Fn(&str) -> egui::Vec2 + use<> {
    let (painter, font) = (ui.painter().clone(), egui::TextStyle::Button.resolve(ui.style()));
    let width = move |text: &str| {
        painter.layout_no_wrap(text.to_owned(), font.clone(), egui::Color32::WHITE).size().x
    };
    let mean = texts.iter().map(|text| width(text)).sum::<f32>() / texts.len() as f32;
    let margin = equal_button_size(ui, texts.len(), height).x - mean;
    move |text| egui::vec2(width(text) + margin, height)
}

/// Fills a panel of a fixed size. If the contents overflowed the panel, egui would extend the world
/// into the panel's other side by as much.
pub(crate) fn confined(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    contents(&mut ui.new_child(egui::UiBuilder::new()));
}

/// Shows `contents` in at most `height` points, and returns the height that they need. Each `place`
/// keeps its own scroll position.
pub(crate) fn scroll(
    ui: &mut Ui,
    place: impl egui::AsIdSalt,
    height: f32,
    contents: impl FnOnce(&mut Ui),
) -> f32 {
    let area = egui::ScrollArea::vertical().id_salt(place).auto_shrink([false, true]);
    let output = area.max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.set_max_width(ui.available_width() - SCROLL_BAR);
        contents(ui);
        focus::keep_in_view(ui);
    });
    output.content_size.y
}

pub(crate) fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(egui::RichText::new(text).small().weak());
}
