//! The pull toward a target.

use bevy_egui::egui::Ui;

use super::{
    Controls,
    widgets::{Dial, Unit, choice, command_tip, note, switch},
};
use crate::{
    app::{
        edit::Edit,
        language::{phrase, tr},
        tools::commands::Command,
    },
    scene::{Follow, limits},
};

const STRENGTH: Dial = Dial {
    name: phrase!("seek-strength"),
    unit: Unit::Acceleration,
    usual: 0.0..=30.0,
    allowed: limits::SEEK_STRENGTH,
    decimals: 1,
};

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let is_on = ui.checkbox(&mut controls.seek.is_some(), tr!("seek-switch"));
    if is_on.on_hover_ui(|ui| command_tip(ui, Command::ToggleSeek)).clicked() {
        controls.commands.write(Command::ToggleSeek);
    }
    let Some(mut seek) = controls.seek.as_deref().copied() else {
        return note(ui, tr!("seek-off"));
    };
    if STRENGTH.show(ui, &mut seek.strength).changed() {
        controls.session.edit(Edit::Seek(Some(seek)));
    }
    let leaders =
        [(Follow::Click, phrase!("follow-click")), (Follow::Cursor, phrase!("follow-cursor"))];
    choice(ui, Some(phrase!("follow")), &mut controls.shown.follow, &leaders);
    switch(ui, phrase!("tethers"), &mut controls.shown.overlays.tethers);
}
