//! The controls of seek, the acceleration toward a target.

use bevy_egui::egui::Ui;

use super::{
    Controls,
    number_input::{NumberInput, Unit},
    tips::Tip,
    touch,
    widgets::{choice, command_tip, note, switch},
};
use crate::app::{
    edit::Edit,
    language::{phrase, tr},
    tools::commands::Command,
};
use crate::scene::{Follow, keys::SEEK};

const STRENGTH: NumberInput = NumberInput::new(
    phrase!("seek-strength"),
    Unit::Acceleration,
    0.0..=30.0,
    SEEK.range("strength"),
    1,
);

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let is_on = ui.checkbox(&mut controls.world.seek.is_some(), tr!("seek-switch"));
    if is_on.tip_ui(|ui| command_tip(ui, Command::ToggleSeek)).clicked() {
        controls.actions.commands.write(Command::ToggleSeek);
    }
    let Some(mut seek) = controls.world.seek.as_deref().copied() else {
        let how = phrase!("seek-off");
        return note(ui, touch::wording(ui.ctx(), how).unwrap_or_else(|| how.text()));
    };
    if STRENGTH.show(ui, &mut seek.strength).changed() {
        controls.actions.edits.push(Edit::Seek(Some(seek)));
    }
    let choices =
        [(Follow::Click, phrase!("follow-click")), (Follow::Cursor, phrase!("follow-cursor"))];
    let mut follow = controls.world.rules.follow;
    choice(ui, Some(phrase!("follow")), &mut follow, &choices);
    if follow != controls.world.rules.follow {
        controls.actions.edits.push(Edit::Follow(follow));
    }
    switch(ui, phrase!("tethers"), &mut controls.options.shown.overlays.tethers);
}
