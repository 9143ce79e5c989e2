//! The world's laws.

use bevy_egui::egui::Ui;

use super::widgets::{Dial, choice};
use crate::{
    physics::{Law, WorldSettings},
    scene::limits,
};

const GRAVITY: Dial = Dial {
    name: "Gravity, down",
    unit: " m/s²",
    tooltip: "9.81 on Earth, and 1.62 on the Moon. Below zero it pulls up.",
    usual: -20.0..=20.0,
    allowed: limits::GRAVITY,
    decimals: 2,
};

const SIDEWAYS_GRAVITY: Dial = Dial {
    name: "Gravity, right",
    tooltip: "Tilts the world. Below zero it pulls left.",
    ..GRAVITY
};

const DRAG: Dial = Dial {
    name: "Air drag",
    unit: " /s",
    tooltip: "At 1, a coasting body keeps 37% of its speed after each second.",
    usual: 0.0..=3.0,
    allowed: limits::DRAG,
    decimals: 2,
};

pub(super) const FRICTION: Dial = Dial {
    name: "Friction",
    unit: "",
    tooltip: "Slows the motion along a wall, in a bounce and in a slide. 0 is ice, and 1 is rubber.",
    usual: 0.0..=1.0,
    allowed: limits::FRICTION,
    decimals: 2,
};

const MAX_SPEED: Dial = Dial {
    name: "Speed limit",
    unit: " m/s",
    tooltip: "No body goes faster, however much K adds.",
    usual: 1.0..=1000.0,
    allowed: limits::MAX_SPEED,
    decimals: 1,
};

pub(super) fn show(ui: &mut Ui, settings: &mut WorldSettings) {
    let laws = [
        (
            Law::Normal,
            "Normal part",
            "The normal law: K scales only the motion across the wall, as for a real ball.",
        ),
        (
            Law::Whole,
            "Whole velocity",
            "The whole law: K scales the whole velocity, as in many Scratch games.",
        ),
    ];
    choice(ui, "K scales", &mut settings.law, &laws);
    let mut down = -settings.gravity.y;
    if GRAVITY.show(ui, &mut down).changed() {
        settings.gravity.y = -down;
    }
    SIDEWAYS_GRAVITY.show(ui, &mut settings.gravity.x);
    DRAG.show(ui, &mut settings.drag);
    FRICTION.show(ui, &mut settings.friction);
    MAX_SPEED.show(ui, &mut settings.max_speed);
}
