//! The values of an emitter or a zone.

use bevy_egui::egui::Ui;

use super::{HEADING, POSITION, SPEED};
use crate::app::{
    language::phrase,
    panel::{
        kind,
        widgets::{Dial, Unit, choice, row},
    },
};
use crate::physics::{WorldSettings, geometry::Bounds};
use crate::scene::{
    fixture::{Emitter, Role, Sense, Zone},
    keys::EMITTER,
};

const RATE: Dial =
    Dial::new(phrase!("emitter-rate"), Unit::PerSecond, 1.0..=500.0, EMITTER.range("rate"), 0);
const SPREAD: Dial =
    Dial { name: phrase!("emitter-spread"), allowed: EMITTER.range("spread"), ..HEADING };
const LIMIT: Dial =
    Dial::new(phrase!("emitter-limit"), Unit::None, 0.0..=4000.0, EMITTER.range("limit"), 0);

pub(super) fn emitter(ui: &mut Ui, emitter: &mut Emitter, settings: &WorldSettings) {
    if POSITION.pair(ui, &mut emitter.position).changed() {
        emitter.position = emitter.position.clamp(settings.size * -0.5, settings.size * 0.5);
    }
    RATE.show(ui, &mut emitter.rate);
    row(ui, HEADING.name, 2.0, |ui| {
        HEADING.field(ui, &mut emitter.heading) | SPEED.field(ui, &mut emitter.speed)
    });
    SPREAD.row(ui, &mut emitter.spread);
    let mut limit = emitter.limit as f64;
    LIMIT.row(ui, &mut limit);
    emitter.limit = limit.round() as usize;
    kind::show(ui, &mut emitter.kind, settings);
}

pub(super) fn zone(ui: &mut Ui, zone: &mut Zone) {
    choice(ui, None, &mut zone.role, &Role::NAMED);
    ui.scope(|ui| {
        if zone.role.has_sense() {
            let senses = [
                (None, phrase!("sense-any")),
                (Some(Sense::Clockwise), phrase!("sense-clockwise")),
                (Some(Sense::CounterClockwise), phrase!("sense-counter-clockwise")),
            ];
            choice(ui, None, &mut zone.sense, &senses);
        } else {
            zone.sense = None;
        }
    });
    region(ui, &mut zone.region);
}

pub(super) fn region(ui: &mut Ui, region: &mut Bounds) {
    let (mut center, mut size) = (region.center(), region.size());
    if (POSITION.pair(ui, &mut center) | kind::SIZE.pair(ui, &mut size)).changed() {
        *region = Bounds::around(center, size * 0.5);
    }
}
