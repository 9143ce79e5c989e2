//! Aiming, firing and hurrying.

use bevy::prelude::*;

use super::{Cascade, Order};
use crate::app::{
    cascade::run::{Aim, Stage},
    tools::{
        commands::Command,
        pointer::{Pointer, Stroke},
    },
    view::camera::Viewpoint,
};

/// In degrees, for each press of an arrow key.
const NUDGE: f64 = 0.5;

#[derive(Default)]
pub(super) struct Hand {
    last_hover: Option<Vec2>,
    /// Whether the press began while aiming. One that hurries a shot must not fire the next.
    is_aiming: bool,
}

impl Cascade {
    fn is_loaded(&self) -> bool {
        self.run.stage == Stage::Aiming && self.lull <= 0.0
    }

    fn tilt_to(&mut self, tilt: f64) {
        self.run.take_aim(Aim { tilt, ..self.run.aim() });
    }
}

pub(super) fn obey_keys(mut commands: MessageReader<Command>, mut cascade: ResMut<Cascade>) {
    for &command in commands.read() {
        let (tilt, seed) = (cascade.run.aim().tilt, cascade.run.seed);
        match (command, cascade.run.stage) {
            (Command::TogglePause, _) if cascade.is_loaded() => cascade.order = Some(Order::Fire),
            (Command::TogglePause, Stage::Flying) => cascade.is_hurried = true,
            (Command::Step, _) => cascade.tilt_to(tilt + NUDGE),
            (Command::StepBack, _) => cascade.tilt_to(tilt - NUDGE),
            (Command::Reset, Stage::Won | Stage::Lost) => {
                cascade.order = Some(Order::Switch(Some(seed)))
            }
            _ => {}
        }
    }
}

pub(super) fn follow_pointer(
    view: Res<Viewpoint>,
    mut pointer: ResMut<Pointer>,
    mut cascade: ResMut<Cascade>,
    mut hand: Local<Hand>,
) {
    let toward = |at: Vec2| (Aim::tilt_toward(view.lens.world(at)) * 20.0).round() / 20.0;
    if let Some(at) = pointer.hover.filter(|&at| hand.last_hover.replace(at) != Some(at)) {
        cascade.tilt_to(toward(at));
    }
    for stroke in std::mem::take(&mut pointer.strokes) {
        match stroke {
            Stroke::Press(at) => {
                hand.is_aiming = cascade.is_loaded() && !pointer.is_activating;
                cascade.is_hurried |= cascade.run.stage == Stage::Flying;
                cascade.tilt_to(toward(at));
            }
            Stroke::Drag(at) => cascade.tilt_to(toward(at)),
            // Letting go over the panel is the way to think again.
            Stroke::Release(at) if hand.is_aiming && view.viewport.contains(at) => {
                cascade.tilt_to(toward(at));
                (cascade.order, hand.is_aiming) = (Some(Order::Fire), false);
            }
            Stroke::Release(_) | Stroke::Cancel => hand.is_aiming = false,
        }
    }
}
