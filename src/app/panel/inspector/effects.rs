//! What a hit on a wall does, and how the player moves it.

use bevy_egui::egui::Ui;

use crate::app::{
    language::{Phrase, phrase, tr},
    panel::{
        color::color_row,
        number_input::{NumberInput, Unit},
        property::{derived, shared},
        widgets::{choice, note, switch},
    },
};
use crate::physics::{Arrow, Axis, Control, Effects, WallDefinition, WallMotion, WallShape};
use crate::scene::keys::{FLIPPER, PADDLE, PISTON, WALL};

const HITS: NumberInput =
    NumberInput::new(phrase!("wall-hits"), Unit::None, 1.0..=20.0, WALL.range("hits"), 0);
const SCORE: NumberInput =
    NumberInput::new(phrase!("wall-score"), Unit::None, 0.0..=200.0, WALL.range("score"), 0);
const GROW: NumberInput =
    NumberInput::new(phrase!("wall-grow"), Unit::Times, 0.5..=1.5, WALL.range("grow"), 2);
const SPLIT: NumberInput =
    NumberInput::new(phrase!("wall-split"), Unit::None, 1.0..=10.0, WALL.range("split"), 0);
const FLIP: NumberInput =
    NumberInput::new(phrase!("wall-flip"), Unit::Degrees, -90.0..=90.0, FLIPPER.range("flip"), 0);
const FLIP_SPEED: NumberInput = NumberInput::new(
    phrase!("speed"),
    Unit::DegreesPerSecond,
    0.0..=1500.0,
    FLIPPER.range("flip_speed"),
    0,
);
const FOLLOW_SPEED: NumberInput =
    NumberInput::new(phrase!("speed"), Unit::Speed, 0.0..=40.0, PADDLE.range("follow_speed"), 1);
const PISTON_SPEED: NumberInput =
    NumberInput { usual: 0.0..=4.0, allowed: PISTON.range("piston_speed"), ..FOLLOW_SPEED };

const KEYS: [(Arrow, Phrase); 4] = [
    (Arrow::Left, phrase!("arrow-left")),
    (Arrow::Right, phrase!("arrow-right")),
    (Arrow::Up, phrase!("arrow-up")),
    (Arrow::Down, phrase!("arrow-down")),
];
const AXES: [(Axis, Phrase); 3] = [
    (Axis::X, phrase!("axis-x")),
    (Axis::Y, phrase!("axis-y")),
    (Axis::Both, phrase!("axis-both")),
];

pub(super) fn show(ui: &mut Ui, all: &mut [&mut Effects]) {
    note(ui, tr!("wall-effects"));
    let whole = |ui: &mut Ui, dial: &NumberInput, value: Option<u64>, usual: f64| {
        let mut value = value.map(|value| value as f64);
        dial.optional(ui, &mut value, usual);
        value.map(|value| value.round() as u64)
    };
    let mend = |effects: &mut Effects, hits| {
        if hits != effects.hits_left() {
            (effects.hits, effects.struck) = (hits, 0);
        }
    };
    derived(ui, all, Effects::hits_left, mend, |ui, hits| *hits = whole(ui, &HITS, *hits, 1.0));
    shared(ui, all.iter_mut().map(|it| &mut it.score), |ui, score| {
        *score = whole(ui, &SCORE, Some(*score).filter(|&it| it > 0), 10.0).unwrap_or(0)
    });
    shared(ui, all.iter_mut().map(|it| &mut it.grow), |ui, grow| {
        let mut own = Some(*grow).filter(|&it| it != 1.0);
        GROW.optional(ui, &mut own, 1.1);
        *grow = own.unwrap_or(1.0);
    });
    shared(ui, all.iter_mut().map(|it| &mut it.split), |ui, split| {
        *split = whole(ui, &SPLIT, Some(*split).filter(|&it| it > 1), 2.0).unwrap_or(1)
    });
    shared(ui, all.iter_mut().map(|it| &mut it.paint), |ui, paint| {
        color_row(ui, phrase!("wall-paint"), phrase!("wall-paint-none"), paint)
    });
}

/// Only a wall with no motion of its own has these controls.
pub(super) fn control(ui: &mut Ui, wall: &mut WallDefinition) {
    let mut is_flipper = matches!(wall.control, Some(Control::Flipper { .. }));
    let mut is_paddle = matches!(wall.control, Some(Control::Follow { .. }));
    ui.horizontal_wrapped(|ui| {
        if switch(ui, phrase!("wall-flipper"), &mut is_flipper).changed() {
            let pivot = match &wall.shape {
                WallShape::Polyline { points, .. } => points[0],
                round => round.center(),
            };
            (wall.control, wall.motion) =
                is_flipper.then(|| (Control::FLIPPER, WallMotion::about(pivot))).unzip();
        }
        if switch(ui, phrase!("wall-paddle"), &mut is_paddle).changed() {
            (wall.control, wall.motion) = (is_paddle.then_some(Control::PADDLE), None);
        }
        let mut is_piston = matches!(wall.control, Some(Control::Piston { .. }));
        if switch(ui, phrase!("wall-piston"), &mut is_piston).changed() {
            let piston = Control::Piston { target: wall.shape.bounds().center().x, speed: 1.0 };
            (wall.control, wall.motion) = (is_piston.then_some(piston), None);
        }
        switch(ui, phrase!("wall-divider"), &mut wall.is_divider);
        wall.is_taken_out &= wall.is_divider;
    });
    ui.scope(|ui| match &mut wall.control {
        Some(Control::Flipper { key, flip, speed }) => {
            choice(ui, Some(phrase!("wall-key")), key, &KEYS);
            FLIP.row(ui, flip);
            FLIP_SPEED.row(ui, speed);
        }
        Some(Control::Follow { axis, speed }) => {
            choice(ui, None, axis, &AXES);
            FOLLOW_SPEED.row(ui, speed);
        }
        Some(Control::Piston { speed, .. }) => _ = PISTON_SPEED.row(ui, speed),
        None => {}
    });
}
