//! The values of an emitter, a zone, a counter or a label.

use bevy_egui::egui::Ui;

use super::{HEADING, POSITION, SPEED};
use crate::app::{
    language::{Phrase, phrase, tr},
    panel::{
        color::color_row,
        kind,
        number_input::{NumberInput, Unit},
        tips::Tip,
        widgets::{choice, row, text_row},
    },
    tools::pointer::clamp_to_arena,
};
use crate::physics::{WorldSettings, geometry::Bounds};
use crate::scene::{
    counter::{Counter, Tally},
    fixture::{Emitter, Label, Role, Sense, Zone},
    keys::{COUNTER, EMITTER, LABEL},
    limits,
};

pub(super) const RATE: NumberInput = NumberInput::new(
    phrase!("emitter-rate"),
    Unit::PerSecond,
    1.0..=500.0,
    EMITTER.range("rate"),
    0,
);
pub(super) const SPREAD: NumberInput =
    NumberInput { name: phrase!("emitter-spread"), allowed: EMITTER.range("spread"), ..HEADING };
pub(super) const LIMIT: NumberInput =
    NumberInput::new(phrase!("emitter-limit"), Unit::None, 0.0..=4000.0, EMITTER.range("limit"), 0);
pub(super) const BINS: NumberInput =
    NumberInput::new(phrase!("counter-bins"), Unit::None, 1.0..=40.0, COUNTER.range("bins"), 0);
pub(super) const LETTERS: NumberInput =
    NumberInput::new(phrase!("label-size"), Unit::None, 8.0..=48.0, LABEL.range("size"), 0);
pub(super) const TALLIES: [(Tally, Phrase); 2] =
    [(Tally::Inside, phrase!("counter-inside")), (Tally::Entered, phrase!("counter-entered"))];

pub(super) fn emitter(ui: &mut Ui, emitter: &mut Emitter, settings: &WorldSettings) {
    if POSITION.pair(ui, &mut emitter.position).changed() {
        emitter.position = clamp_to_arena(emitter.position, settings);
    }
    RATE.show(ui, &mut emitter.rate);
    row(ui, HEADING.name, 2.0, |ui| {
        HEADING.field(ui, &mut emitter.heading) | SPEED.field(ui, &mut emitter.speed)
    });
    SPREAD.row(ui, &mut emitter.spread);
    LIMIT.count(ui, &mut emitter.limit);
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

pub(super) fn counter(ui: &mut Ui, counter: &mut Counter) {
    let (before, mut bins) = ((counter.region, counter.bins, counter.color), counter.bins as f64);
    BINS.show(ui, &mut bins);
    counter.bins = bins.round() as usize;
    choice(ui, None, &mut counter.shows, &TALLIES);
    color_row(ui, phrase!("counter-color"), phrase!("counter-any-color"), &mut counter.color);
    region(ui, &mut counter.region);
    let is_cleared = ui.button(tr!("counter-clear")).tip(phrase!("counter-clear").tip()).clicked();
    if is_cleared || before != (counter.region, counter.bins, counter.color) {
        counter.entered.clear();
    }
}

pub(super) fn label(ui: &mut Ui, label: &mut Label) {
    let mut text = label.text.clone();
    // An empty label could never be found again.
    if text_row(ui, phrase!("label-text"), &mut text) && !text.trim().is_empty() {
        label.text = text.chars().take(limits::LABEL_LETTERS).collect();
    }
    LETTERS.show(ui, &mut label.size);
    POSITION.pair(ui, &mut label.position);
}

pub(super) fn region(ui: &mut Ui, region: &mut Bounds) {
    let (mut center, mut size) = (region.center(), region.size());
    if (POSITION.pair(ui, &mut center) | kind::SIZE.pair(ui, &mut size)).changed() {
        *region = Bounds::around(center, size * 0.5);
    }
}
