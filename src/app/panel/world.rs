//! The controls for the world's settings.

use bevy_egui::egui::Ui;

use super::{
    number_input::{NumberInput, Unit},
    widgets::{choice, switch},
};
use crate::app::language::phrase;
use crate::physics::{Law, WorldSettings, speed_limit::LEAST_RUNAWAY_SPEED};
use crate::scene::keys::WORLD;

const GRAVITY: NumberInput = NumberInput::new(
    phrase!("gravity-down"),
    Unit::Acceleration,
    -20.0..=20.0,
    WORLD.range("gravity"),
    2,
);
pub(super) const DRAG: NumberInput =
    NumberInput::new(phrase!("drag"), Unit::PerSecond, 0.0..=3.0, WORLD.range("drag"), 2);
pub(super) const FRICTION: NumberInput =
    NumberInput::new(phrase!("friction"), Unit::None, 0.0..=1.0, WORLD.range("friction"), 2);
const CLOTH: NumberInput = NumberInput {
    name: phrase!("cloth-friction"),
    allowed: WORLD.range("cloth_friction"),
    ..FRICTION
};
const MAX_SPEED: NumberInput =
    NumberInput::new(phrase!("max-speed"), Unit::Speed, 1.0..=1000.0, WORLD.range("max_speed"), 1);
const ARENA: NumberInput =
    NumberInput::new(phrase!("arena"), Unit::Length, 1.0..=21.0, WORLD.range("size"), 1);

pub(super) fn show(ui: &mut Ui, settings: &mut WorldSettings) {
    let laws = [(Law::Normal, phrase!("law-normal")), (Law::Whole, phrase!("law-whole"))];
    choice(ui, Some(phrase!("law")), &mut settings.law, &laws);
    let mut down = -settings.gravity.y;
    if GRAVITY.show(ui, &mut down).changed() {
        settings.gravity.y = 0.0 - down;
    }
    GRAVITY.named(phrase!("gravity-right")).show(ui, &mut settings.gravity.x);
    DRAG.show(ui, &mut settings.drag);
    FRICTION.show(ui, &mut settings.friction);
    CLOTH.show(ui, &mut settings.cloth_friction);
    super::spin::of_world(ui, settings);
    let mut limit = settings.speed_limit();
    MAX_SPEED.optional(ui, &mut limit, LEAST_RUNAWAY_SPEED);
    settings.max_speed = limit.unwrap_or(WorldSettings::NO_SPEED_LIMIT);
    ARENA.pair(ui, &mut settings.size);
    switch(ui, phrase!("open-world"), &mut settings.open);
}
