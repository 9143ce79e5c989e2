//! The controls for a body's look, hitbox, mass, K and spin.

use bevy::math::DVec2;
use bevy_egui::egui::Ui;

use super::{
    color::color_row,
    essentials::RESTITUTION,
    number_input::{NumberInput, Unit},
    spin,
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
    let looks = [
        (Look::Ball, phrase!("look-ball")),
        (Look::Block, phrase!("look-block")),
        (Look::Star, phrase!("look-star")),
        (Look::Wheel, phrase!("look-wheel")),
        (Look::Track, phrase!("look-track")),
    ];
    let (look_before, size) = (kind.appearance.look, kind.hitbox.half_size());
    ui.scope(|ui| {
        reduce_padding(ui, 4.0);
        choice(ui, None, &mut kind.appearance.look, &looks);
    });
    let mut is_box = matches!(kind.hitbox, Hitbox::Box { .. });
    let mut proportions = DVec2::splat(2.0);
    // A new look starts with the hitbox that suits it.
    let has_new_look = kind.appearance.look != look_before;
    if has_new_look {
        is_box = matches!(kind.appearance.look, Look::Block | Look::Track);
        proportions.x = if kind.appearance.look == Look::Track { 5.0 } else { 2.0 };
    }
    let shapes = [(false, phrase!("hitbox-circle")), (true, phrase!("hitbox-box"))];
    choice(ui, Some(phrase!("hitbox")), &mut is_box, &shapes);
    if has_new_look || is_box != matches!(kind.hitbox, Hitbox::Box { .. }) {
        let radius = size.min_element();
        let size = (proportions * radius).min(DVec2::splat(*SIZE.allowed.end()));
        if is_box {
            (kind.inertia, kind.spin) = (None, 0.0);
        }
        kind.hitbox = if is_box { Hitbox::Box { size } } else { Hitbox::Circle { radius } };
    }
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
}
