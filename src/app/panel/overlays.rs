//! Switches for what is drawn over the world.

use bevy_egui::egui::Ui;

use super::{
    Options, WorldState,
    tips::Tip,
    widgets::{choice, command_tip, note, switch},
};
use crate::app::{
    language::{phrase, tr},
    tools::commands::Command,
    view::{overlays, trails},
};
use crate::scene::{ColorBy, Overlays, Palette};

pub(super) fn show(ui: &mut Ui, world: &WorldState, options: &mut Options) {
    for command in Command::all_with_shortcuts() {
        if let Command::Toggle(overlay) = command {
            ui.checkbox(overlay.switch(&mut options.shown.overlays), command.name().text())
                .tip_ui(|ui| command_tip(ui, command));
        }
    }
    of_momentum(ui, &mut options.shown.overlays);
    switch(ui, phrase!("overlay-names"), &mut options.shown.overlays.names);
    switch(ui, phrase!("overlay-clean"), &mut options.shown.overlays.clean);
    let colorings =
        [(ColorBy::Body, phrase!("color-by-body")), (ColorBy::Speed, phrase!("color-by-speed"))];
    choice(ui, Some(phrase!("color-by")), &mut options.shown.color_by, &colorings);
    let palettes = [
        (Palette::Night, phrase!("palette-night")),
        (Palette::Lagoon, phrase!("palette-lagoon")),
        (Palette::Ember, phrase!("palette-ember")),
        (Palette::Candy, phrase!("palette-candy")),
    ];
    note(ui, tr!("palette"));
    choice(ui, None, &mut options.shown.palette, &palettes);
    if world.bodies.count() > trails::BODY_BUDGET {
        let (trails, others) = (trails::BODY_BUDGET, overlays::BODY_BUDGET);
        note(ui, tr!("overlay-budgets", trails = trails, others = others));
    }
}

pub(super) fn of_momentum(ui: &mut Ui, overlays: &mut Overlays) {
    switch(ui, phrase!("overlay-momentum"), &mut overlays.momentum);
    switch(ui, phrase!("overlay-center"), &mut overlays.center_of_mass);
    switch(ui, phrase!("overlay-follow-center"), &mut overlays.follow_center);
}
