//! Switches for what is drawn over the world.

use bevy_egui::egui::Ui;

use super::{
    Contents, Options,
    widgets::{choice, command_tip, note},
};
use crate::app::{
    language::{phrase, tr},
    tools::{SHORTCUTS, commands::Command},
    view::{overlays, trails},
};
use crate::scene::ColorBy;

pub(super) fn show(ui: &mut Ui, world: &Contents, options: &mut Options) {
    for &(_, command) in SHORTCUTS {
        if let Command::Toggle(overlay) = command {
            ui.checkbox(overlay.switch(&mut options.shown.overlays), command.name().text())
                .on_hover_ui(|ui| command_tip(ui, command));
        }
    }
    let colorings =
        [(ColorBy::Body, phrase!("color-by-body")), (ColorBy::Speed, phrase!("color-by-speed"))];
    choice(ui, Some(phrase!("color-by")), &mut options.shown.color_by, &colorings);
    if world.bodies.count() > trails::BODY_BUDGET {
        note(
            ui,
            tr!("overlay-budgets", trails = trails::BODY_BUDGET, others = overlays::BODY_BUDGET),
        );
    }
}
