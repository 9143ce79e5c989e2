//! Switches for what is drawn over the world.

use bevy_egui::egui::Ui;

use super::{
    Controls,
    widgets::{choice, command_tip, note},
};
use crate::{
    app::{
        language::{phrase, tr},
        tools::{SHORTCUTS, commands::Command},
        view::{overlays, trails},
    },
    scene::ColorBy,
};

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    for &(_, command) in SHORTCUTS {
        if let Command::Toggle(overlay) = command {
            ui.checkbox(overlay.switch(&mut controls.shown.overlays), command.name().text())
                .on_hover_ui(|ui| command_tip(ui, command));
        }
    }
    let colorings =
        [(ColorBy::Body, phrase!("color-by-body")), (ColorBy::Speed, phrase!("color-by-speed"))];
    choice(ui, Some(phrase!("color-by")), &mut controls.shown.color_by, &colorings);
    if controls.bodies.count() > trails::BODY_BUDGET {
        note(
            ui,
            tr!("overlay-budgets", trails = trails::BODY_BUDGET, others = overlays::BODY_BUDGET),
        );
    }
}
