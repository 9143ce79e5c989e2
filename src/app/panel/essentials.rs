//! K and the reverse angle, which are always in sight.

use bevy_egui::egui::Ui;

use super::{
    Controls,
    widgets::{Dial, Unit, note, shown},
};
use crate::{
    app::language::{phrase, tr},
    physics::WorldSettings,
    scene::limits,
};

pub(super) const RESTITUTION: Dial = Dial {
    name: phrase!("restitution"),
    unit: Unit::None,
    usual: 0.0..=1.5,
    allowed: limits::RESTITUTION,
    decimals: 2,
};

pub(super) const REVERSE_ANGLE: Dial = Dial {
    name: phrase!("reverse-angle"),
    unit: Unit::Degrees,
    usual: limits::REVERSE_ANGLE,
    allowed: limits::REVERSE_ANGLE,
    decimals: 0,
};

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, settings: &mut WorldSettings) {
    RESTITUTION.show(ui, &mut settings.restitution);
    let walls = controls.walls.iter().filter(|wall| wall.surface.restitution.is_some()).count();
    let owners = match (controls.own_restitutions.count(), walls) {
        (0, 0) => tr!("own-k-nobody"),
        (bodies, 0) => tr!("own-k-bodies", count = bodies),
        (0, walls) => tr!("own-k-walls", count = walls),
        (bodies, walls) => tr!("own-k-both", count = bodies + walls),
    };
    note(ui, owners);

    let angle = REVERSE_ANGLE.show(ui, &mut settings.reverse_angle);
    controls.wheel_overlay.is_forced = angle.hovered() || angle.dragged() || angle.has_focus();
    match settings.reverse_angle {
        180.0.. => note(ui, tr!("reverse-never")),
        angle => note(ui, tr!("reverse-past", angle = shown(angle, 0))),
    }
}
