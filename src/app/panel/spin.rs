//! The controls of real rotation, which the world, a body and a wall share.

use bevy_egui::egui::Ui;

use super::tips::Tip;
use super::{
    number_input::{NumberInput, Unit},
    widgets::{choice, note},
};
use crate::app::language::{Phrase, phrase, tr};
use crate::physics::{Inertia, WorldSettings};
use crate::scene::{BodyKind, keys::WORLD};

const KINDS: [(Inertia, Phrase); 5] = [
    (Inertia::NONE, phrase!("inertia-none")),
    (Inertia::SPHERE, phrase!("inertia-sphere")),
    (Inertia::DISC, phrase!("inertia-disc")),
    (Inertia::SHELL, phrase!("inertia-shell")),
    (Inertia::HOOP, phrase!("inertia-hoop")),
];
pub(super) const SPIN: NumberInput =
    NumberInput::new(phrase!("spin"), Unit::DegreesPerSecond, -3600.0..=3600.0, -1e6..=1e6, 0);
pub(super) const GRIP: NumberInput =
    NumberInput::new(phrase!("grip"), Unit::None, 0.0..=1.0, WORLD.range("grip"), 2);
pub(super) const ROLLING_RESISTANCE: NumberInput = NumberInput::new(
    phrase!("rolling-resistance"),
    Unit::None,
    0.0..=0.2,
    WORLD.range("rolling_resistance"),
    3,
);

pub(super) fn inertia(ui: &mut Ui, inertia: &mut Inertia) {
    let name = phrase!("inertia");
    ui.label(name.text()).tip(name.tip());
    ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        choice(ui, None, inertia, &KINDS);
    });
}

pub(super) fn of_world(ui: &mut Ui, settings: &mut WorldSettings) {
    inertia(ui, &mut settings.inertia);
    GRIP.show(ui, &mut settings.grip);
    ROLLING_RESISTANCE.show(ui, &mut settings.rolling_resistance);
}

/// Only a body with a circular hitbox has these controls.
pub(super) fn of_body(ui: &mut Ui, kind: &mut BodyKind, settings: &WorldSettings) {
    let mut wanted = kind.inertia.unwrap_or(settings.inertia);
    inertia(ui, &mut wanted);
    set_inertia(kind, wanted, settings);
    if kind.rotates(settings) {
        SPIN.row(ui, &mut kind.spin);
        if kind.friction.unwrap_or(settings.friction) == 0.0 {
            note(ui, tr!("spin-needs-friction"));
        }
    }
}

pub(super) fn set_inertia(kind: &mut BodyKind, inertia: Inertia, settings: &WorldSettings) {
    if inertia != kind.inertia.unwrap_or(settings.inertia) {
        kind.inertia = Some(inertia).filter(|&own| own != settings.inertia);
        kind.spin = if inertia == Inertia::NONE { 0.0 } else { kind.spin };
    }
}
