//! The world's laws.

use bevy_egui::egui::Ui;

use super::widgets::{Dial, Unit, choice};
use crate::{
    app::language::phrase,
    physics::{Law, WorldSettings},
    scene::limits,
};

const GRAVITY: Dial = Dial {
    name: phrase!("gravity-down"),
    unit: Unit::Acceleration,
    usual: -20.0..=20.0,
    allowed: limits::GRAVITY,
    decimals: 2,
};
const SIDEWAYS_GRAVITY: Dial = Dial { name: phrase!("gravity-right"), ..GRAVITY };
const DRAG: Dial = Dial {
    name: phrase!("drag"),
    unit: Unit::PerSecond,
    usual: 0.0..=3.0,
    allowed: limits::DRAG,
    decimals: 2,
};
pub(super) const FRICTION: Dial = Dial {
    name: phrase!("friction"),
    unit: Unit::None,
    usual: 0.0..=1.0,
    allowed: limits::FRICTION,
    decimals: 2,
};
const MAX_SPEED: Dial = Dial {
    name: phrase!("max-speed"),
    unit: Unit::Speed,
    usual: 1.0..=1000.0,
    allowed: limits::MAX_SPEED,
    decimals: 1,
};
const ARENA: Dial = Dial {
    name: phrase!("arena"),
    unit: Unit::Length,
    usual: 1.0..=21.0,
    allowed: limits::ARENA_SIDE,
    decimals: 1,
};

pub(super) fn show(ui: &mut Ui, settings: &mut WorldSettings) {
    let laws = [(Law::Normal, phrase!("law-normal")), (Law::Whole, phrase!("law-whole"))];
    choice(ui, Some(phrase!("law")), &mut settings.law, &laws);
    let mut down = -settings.gravity.y;
    if GRAVITY.show(ui, &mut down).changed() {
        settings.gravity.y = 0.0 - down;
    }
    SIDEWAYS_GRAVITY.show(ui, &mut settings.gravity.x);
    DRAG.show(ui, &mut settings.drag);
    FRICTION.show(ui, &mut settings.friction);
    MAX_SPEED.show(ui, &mut settings.max_speed);
    ARENA.pair(ui, &mut settings.size);
}
