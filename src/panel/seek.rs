//! The pull toward a target.

use bevy_egui::egui::Ui;

use super::{
    Controls,
    widgets::{Dial, choice, note},
};
use crate::{
    edit::Edit,
    scene::{Follow, limits},
    tools::keys::Command,
};

const STRENGTH: Dial = Dial {
    name: "Strength",
    unit: " m/s²",
    tooltip: "The pull toward the target. It is the same at any distance.",
    usual: 0.0..=30.0,
    allowed: limits::SEEK_STRENGTH,
    decimals: 1,
};

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let switch = ui.checkbox(&mut controls.seek.is_some(), "Pull bodies toward a target");
    if switch.on_hover_text(Command::ToggleSeek.tooltip()).clicked() {
        controls.commands.write(Command::ToggleSeek);
    }
    let Some(mut seek) = controls.seek.as_deref().copied() else {
        return note(ui, "A right click in the arena sets one.");
    };
    if STRENGTH.show(ui, &mut seek.strength).changed() {
        controls.session.edit(Edit::Seek(Some(seek)));
    }
    let leaders = [
        (Follow::Click, "Right click", "The target stays where you right-click."),
        (Follow::Cursor, "Cursor", "The target follows the cursor."),
    ];
    choice(ui, "Follows", &mut controls.shown.follow, &leaders);
    ui.checkbox(&mut controls.shown.overlays.tethers, "Tethers")
        .on_hover_text("A line from each body to the target.");
}
