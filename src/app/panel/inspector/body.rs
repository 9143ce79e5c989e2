//! One body's values.

use bevy_egui::egui::Ui;

use super::{HEADING, POSITION, SPEED};
use crate::app::{
    language::{phrase, tr},
    panel::{
        kind,
        number_input::NumberInput,
        toolbar,
        widgets::{options, row, text_row},
    },
};
use crate::physics::{Rope, Velocity, WorldSettings};
use crate::scene::{Body, keys::WORLD, limits};

const HEIGHT: NumberInput =
    NumberInput { name: phrase!("height"), allowed: 0.0..=*WORLD.range("size").end(), ..POSITION };
pub(super) const VELOCITY: NumberInput =
    NumberInput { name: phrase!("velocity"), allowed: limits::VELOCITY, ..SPEED };

const LENGTH: NumberInput =
    NumberInput { name: phrase!("wall-length"), allowed: limits::ROPE_LENGTH, ..POSITION };

pub(super) fn show(ui: &mut Ui, body: &mut Body, settings: &WorldSettings) {
    POSITION.pair(ui, &mut body.motion.position);
    let lowest = body.kind.hitbox.half_size().y - 0.5 * settings.size.y;
    let mut height = body.motion.position.y - lowest;
    if HEIGHT.row(ui, &mut height).changed() {
        body.motion.position.y = lowest + height;
    }
    VELOCITY.pair(ui, &mut body.motion.velocity);
    let (mut heading, mut speed) =
        (Velocity(body.motion.velocity).heading(), body.motion.velocity.length());
    let fields = row(ui, HEADING.name, 2.0, |ui| {
        HEADING.field(ui, &mut heading) | SPEED.field(ui, &mut speed)
    });
    if fields.changed() {
        body.motion.velocity = Velocity::from_heading(heading, speed).0;
    }
    kind::show(ui, &mut body.kind, settings);
    if let Some(own) = &mut body.rope
        && !rope(ui, own)
    {
        body.rope = None;
    }
    let mut name = body.name.clone().unwrap_or_default();
    if text_row(ui, phrase!("name"), &mut name) {
        body.name = Some(name).filter(|name| !name.is_empty());
    }
}

/// Returns `false` if the user untied the rope.
fn rope(ui: &mut Ui, rope: &mut Rope) -> bool {
    let is_cut = ui.horizontal(|ui| {
        options(ui, &mut rope.is_rod, &toolbar::ROPES);
        ui.button(format!("{} {}", egui_phosphor::regular::SCISSORS, tr!("rope-untie"))).clicked()
    });
    POSITION.named(phrase!("rope-anchor")).pair(ui, &mut rope.anchor);
    LENGTH.row(ui, &mut rope.length);
    if !rope.is_rod {
        kind::OWN_RESTITUTION.named(phrase!("rope-k")).row(ui, &mut rope.restitution);
    }
    !is_cut.inner
}
