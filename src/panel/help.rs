//! The sheet of mouse actions and keys.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

use super::theme::ink;
use crate::{tools::keys::SHORTCUTS, view::palette};

const MOUSE: [(&str, &str); 4] = [
    ("Click", "Spawn a body"),
    ("Drag", "Throw one; Escape cancels"),
    ("Hold", "Pour them"),
    ("Right click", "Set the seek target"),
];

#[derive(Resource, Default)]
pub(crate) struct HelpSheet {
    pub is_open: bool,
}

pub(super) fn show(mut contexts: EguiContexts, mut sheet: ResMut<HelpSheet>) -> Result {
    let context = contexts.ctx_mut()?;
    if context.input(|input| input.key_pressed(egui::Key::Escape)) {
        sheet.is_open = false;
    }
    egui::Window::new("Mouse and keys")
        .open(&mut sheet.is_open)
        .collapsible(false)
        .resizable(false)
        .anchor(egui::Align2::CENTER_CENTER, [-0.5 * super::WIDTH, 0.0])
        .show(context, |ui| {
            let keys = SHORTCUTS.iter().map(|shortcut| (shortcut.keys(), shortcut.meaning));
            let rows =
                MOUSE.map(|(action, meaning)| (action.to_owned(), meaning)).into_iter().chain(keys);
            egui::Grid::new("keys").spacing([24.0, 4.0]).show(ui, |ui| {
                for (action, meaning) in rows {
                    ui.colored_label(ink(palette::ACCENT), action);
                    ui.label(meaning);
                    ui.end_row();
                }
            });
        });
    Ok(())
}
