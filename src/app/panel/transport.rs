//! The Pause, Reset and Clear buttons.

use bevy_egui::egui::Ui;
use egui_phosphor::regular as icon;

use super::{
    Controls,
    names::Named,
    tips::Tip,
    widgets::{command_tip, equal_button_size, icon_button, wide_button},
};
use crate::app::{language::tr, tools::commands::Command};

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal(|ui| {
        let size = equal_button_size(ui, 3, 28.0);
        let paused = controls.time.playback.paused;
        let pause = if paused { (icon::PLAY, tr!("play")) } else { (icon::PAUSE, tr!("pause")) };
        for ((icon, name), command) in [
            (pause, Command::TogglePause),
            ((icon::ARROW_COUNTER_CLOCKWISE, tr!("command-reset")), Command::Reset),
            ((icon::BROOM, tr!("command-clear")), Command::Clear),
        ] {
            let is_lit = command == Command::TogglePause && paused;
            let button = wide_button(format!("{icon} {name}"), size).selected(is_lit);
            controls.actions.button(ui, command, button);
        }
    });
}

/// A pause button that has only an icon.
pub(super) fn pause(ui: &mut Ui, controls: &mut Controls, side: f32) {
    let paused = &mut controls.time.playback.paused;
    let button =
        icon_button(if *paused { icon::PLAY } else { icon::PAUSE }, side).selected(*paused);
    let button = ui.add(button).named(Command::TogglePause.name());
    *paused ^= button.tip_ui(|ui| command_tip(ui, Command::TogglePause)).clicked();
}
