//! K and the reverse angle, which are always in sight.

use bevy_egui::egui::Ui;

use super::{
    WorldState,
    number_input::{NumberInput, Unit, shown},
    tour::{self, Step},
    widgets::note,
};
use crate::app::language::{phrase, tr};
use crate::physics::WorldSettings;
use crate::scene::{keys::WORLD, limits};

pub(crate) const RESTITUTION: NumberInput =
    NumberInput::new(phrase!("restitution"), Unit::None, 0.0..=1.5, limits::RESTITUTION, 2);

const ANGLES: limits::Range = WORLD.range("reverse_angle");
pub(crate) const REVERSE_ANGLE: NumberInput =
    NumberInput::new(phrase!("reverse-angle"), Unit::Degrees, ANGLES, ANGLES, 0);

pub(crate) fn show(ui: &mut Ui, world: &WorldState, settings: &mut WorldSettings) {
    tour::note_control(Step::K, &RESTITUTION.show(ui, &mut settings.restitution));
    let walls = world.walls.iter().filter(|wall| wall.surface.restitution.is_some()).count();
    let owners = match (world.own_restitutions.count(), walls) {
        (0, 0) => tr!("own-k-nobody"),
        (bodies, 0) => tr!("own-k-bodies", count = bodies),
        (0, walls) => tr!("own-k-walls", count = walls),
        (bodies, walls) => tr!("own-k-both", count = bodies + walls),
    };
    note(ui, owners);

    tour::note_control(Step::Angle, &REVERSE_ANGLE.show(ui, &mut settings.reverse_angle));
    match settings.reverse_angle {
        180.0.. => note(ui, tr!("reverse-never")),
        angle => note(ui, tr!("reverse-past", angle = shown(angle, 0))),
    }
}

/// Shows each of the two controls on one line.
pub(crate) fn show_compact(ui: &mut Ui, settings: &mut WorldSettings) {
    tour::note_control(Step::K, &RESTITUTION.line(ui, &mut settings.restitution));
    tour::note_control(Step::Angle, &REVERSE_ANGLE.line(ui, &mut settings.reverse_angle));
}
