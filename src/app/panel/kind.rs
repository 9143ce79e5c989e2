//! The controls for a body's look, hitbox, mass, K and spin.

use bevy::math::DVec2;
use bevy_egui::egui::Ui;

use super::{
    color::color_row,
    essentials::RESTITUTION,
    layers,
    number_input::{NumberInput, Unit},
    own_settings, spin,
    widgets::{choice, reduce_padding},
};
use crate::app::language::phrase;
use crate::physics::{Hitbox, WorldSettings};
use crate::scene::{BodyKind, Look, keys::KIND};

pub(super) const RADIUS: NumberInput =
    NumberInput::new(phrase!("radius"), Unit::Length, 0.01..=1.0, KIND.range("radius"), 2);
pub(super) const SIZE: NumberInput =
    NumberInput { name: phrase!("size"), usual: 0.02..=2.0, allowed: KIND.range("box"), ..RADIUS };
pub(super) const MASS: NumberInput =
    NumberInput::new(phrase!("mass"), Unit::Mass, 0.1..=20.0, 0.001..=1e9, 1);
pub(super) const OWN_RESTITUTION: NumberInput =
    NumberInput { name: phrase!("own-k"), ..RESTITUTION };

pub(super) fn show(ui: &mut Ui, kind: &mut BodyKind, settings: &WorldSettings) {
    let mut wanted = kind.appearance.look;
    look(ui, &mut wanted);
    set_look(kind, wanted);
    let mut wanted = is_box(kind);
    hitbox(ui, &mut wanted);
    set_hitbox(kind, wanted);
    match &mut kind.hitbox {
        Hitbox::Circle { radius } => RADIUS.row(ui, radius),
        Hitbox::Box { size } => SIZE.pair(ui, size),
    };
    MASS.row(ui, &mut kind.mass);
    OWN_RESTITUTION.optional(ui, &mut kind.restitution, settings.restitution);
    if matches!(kind.hitbox, Hitbox::Circle { .. }) {
        spin::of_body(ui, kind, settings);
    }
    color_row(ui, phrase!("color"), phrase!("color-any"), &mut kind.appearance.color);
    own_settings::show(ui, &mut [kind], settings);
    layers::show(ui, &mut kind.layers);
}

pub(super) fn look(ui: &mut Ui, look: &mut Look) {
    let looks = [
        (Look::Ball, phrase!("look-ball")),
        (Look::Block, phrase!("look-block")),
        (Look::Star, phrase!("look-star")),
        (Look::Wheel, phrase!("look-wheel")),
        (Look::Track, phrase!("look-track")),
    ];
    ui.scope(|ui| {
        reduce_padding(ui, 4.0);
        choice(ui, None, look, &looks);
    });
}

pub(super) fn hitbox(ui: &mut Ui, is_box: &mut bool) {
    let shapes = [(false, phrase!("hitbox-circle")), (true, phrase!("hitbox-box"))];
    choice(ui, Some(phrase!("hitbox")), is_box, &shapes);
}

pub(super) fn is_box(kind: &BodyKind) -> bool {
    matches!(kind.hitbox, Hitbox::Box { .. })
}

/// A new look starts with the hitbox that suits it.
pub(super) fn set_look(kind: &mut BodyKind, look: Look) {
    if std::mem::replace(&mut kind.appearance.look, look) != look {
        let proportions = match look {
            Look::Block => Some(DVec2::splat(2.0)),
            Look::Track => Some(DVec2::new(5.0, 2.0)),
            _ => None,
        };
        reshape(kind, proportions);
    }
}

pub(super) fn set_hitbox(kind: &mut BodyKind, wants_box: bool) {
    if wants_box != is_box(kind) {
        reshape(kind, wants_box.then_some(DVec2::splat(2.0)));
    }
}

/// Makes the hitbox a box whose sides are so many of its radii, or else a circle.
fn reshape(kind: &mut BodyKind, proportions: Option<DVec2>) {
    let radius = kind.hitbox.half_size().min_element();
    kind.hitbox = Hitbox::Circle { radius };
    if let Some(proportions) = proportions {
        let size = (proportions * radius).min(DVec2::splat(*SIZE.allowed.end()));
        (kind.hitbox, kind.inertia, kind.spin) = (Hitbox::Box { size }, None, 0.0);
    }
}
