//! The sheet of mouse actions and keys.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

use super::theme::ink;
use crate::{
    tools::keys::{SHORTCUTS, Sheets},
    view::palette,
};

const MOUSE: [(&str, &str); 4] = [
    ("Click", "Spawn a body"),
    ("Drag", "Throw one; Escape cancels"),
    ("Hold", "Pour them"),
    ("Right click", "Set the seek target"),
];

pub(super) fn show(mut contexts: EguiContexts, mut sheets: ResMut<Sheets>) -> Result {
    let context = contexts.ctx_mut()?;
    if context.input(|input| input.key_pressed(egui::Key::Escape)) {
        sheets.is_help_open = false;
    }
    egui::Window::new("Mouse and keys")
        .open(&mut sheets.is_help_open)
        .collapsible(false)
        .resizable(false)
        .anchor(egui::Align2::CENTER_CENTER, [-0.5 * super::WIDTH, 0.0])
        .show(context, |ui| {
            let keys = SHORTCUTS.iter().map(|shortcut| (shortcut.keys(), shortcut.meaning));
            let rows =
                MOUSE.map(|(action, meaning)| (action.to_owned(), meaning)).into_iter().chain(keys);
            let list = |ui: &mut egui::Ui| {
                for (action, meaning) in rows {
                    ui.colored_label(ink(palette::ACCENT), action);
                    ui.label(meaning);
                    ui.end_row();
                }
            };
            let height = (context.viewport_rect().height() - 70.0).max(40.0);
            let scroll =
                egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            scroll.show(ui, |ui| egui::Grid::new("keys").spacing([24.0, 1.0]).show(ui, list));
        });
    Ok(())
}
