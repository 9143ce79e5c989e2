//! What a click spawns.

use bevy::math::DVec2;
use bevy_egui::egui::Ui;

use super::{
    essentials::RESTITUTION,
    widgets::{Dial, choice},
};
use crate::{
    physics::Hitbox,
    scene::{BodyKind, Look, limits},
    tools::spawner::Spawner,
};

const RADIUS: Dial = Dial {
    name: "Radius",
    unit: " m",
    tooltip: "The size of the hitbox. The look is drawn to fit it.",
    usual: 0.01..=1.0,
    allowed: limits::RADIUS,
    decimals: 2,
};
const WIDTH: Dial = Dial { name: "Width", usual: 0.02..=2.0, allowed: limits::BOX_SIDE, ..RADIUS };
const HEIGHT: Dial = Dial { name: "Height", ..WIDTH };

const MASS: Dial = Dial {
    name: "Mass",
    unit: " kg",
    tooltip: "It matters only when bodies collide with each other.",
    usual: 0.1..=100.0,
    allowed: 0.001..=1e9,
    decimals: 1,
};

const COUNT: Dial = Dial {
    name: "How many",
    unit: "",
    tooltip: "The bodies in one click or throw, and in each drop of a pour.",
    usual: 1.0..=1000.0,
    allowed: 1.0..=10_000.0,
    decimals: 0,
};

const SPEED: Dial = Dial {
    name: "Starting speed",
    unit: " m/s",
    tooltip: "In a random direction. A throw has its own speed.",
    usual: 0.0..=10.0,
    allowed: 0.0..=10_000.0,
    decimals: 1,
};

pub(super) fn show(ui: &mut Ui, spawner: &mut Spawner) {
    body_kind(ui, &mut spawner.kind);
    let mut count = spawner.count as f64;
    COUNT.show(ui, &mut count);
    spawner.count = count.round() as usize;
    SPEED.show(ui, &mut spawner.speed);
}

pub(super) fn body_kind(ui: &mut Ui, kind: &mut BodyKind) {
    let looks = [
        (Look::Ball, "Ball", "Drawn as a disc."),
        (Look::Block, "Block", "Drawn as a rectangle."),
        (Look::Star, "Star", "Drawn as a star, which shows that only the hitbox collides."),
        (Look::Wheel, "Wheel", "Turns as it goes, and reverses at a sharp turn."),
        (Look::Track, "Track", "A caterpillar track, which reverses like a wheel."),
    ];
    let (look_before, size) = (kind.appearance.look, kind.hitbox.half_size());
    choice(ui, "", &mut kind.appearance.look, &looks);
    let mut is_box = matches!(kind.hitbox, Hitbox::Box { .. });
    let mut proportions = DVec2::splat(2.0);
    // A new look starts with the hitbox that suits it.
    let has_new_look = kind.appearance.look != look_before;
    if has_new_look {
        is_box = matches!(kind.appearance.look, Look::Block | Look::Track);
        proportions.x = if kind.appearance.look == Look::Track { 5.0 } else { 2.0 };
    }
    let hitboxes =
        [(false, "Circle", "Collides as a circle."), (true, "Box", "Collides as an upright box.")];
    choice(ui, "Hitbox", &mut is_box, &hitboxes);
    if has_new_look || is_box != matches!(kind.hitbox, Hitbox::Box { .. }) {
        let radius = size.min_element();
        kind.hitbox = if is_box {
            Hitbox::Box { size: proportions * radius }
        } else {
            Hitbox::Circle { radius }
        };
    }
    match &mut kind.hitbox {
        Hitbox::Circle { radius } => drop(RADIUS.show(ui, radius)),
        Hitbox::Box { size } => {
            WIDTH.show(ui, &mut size.x);
            HEIGHT.show(ui, &mut size.y);
        }
    }
    MASS.show(ui, &mut kind.mass);

    let mut has_own = kind.restitution.is_some();
    let mut own = kind.restitution.unwrap_or(0.8);
    ui.checkbox(&mut has_own, "Own K")
        .on_hover_text("The world's K then leaves it alone. It wears a dot.");
    if has_own {
        Dial { name: "Its K", ..RESTITUTION }.show(ui, &mut own);
    }
    kind.restitution = has_own.then_some(own);
}
