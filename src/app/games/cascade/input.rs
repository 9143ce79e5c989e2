//! Aiming, firing and hurrying.

use bevy::prelude::*;

use super::game::{Cascade, Move};
use super::rules::run::{Aim, Stage};
use crate::app::{
    play::input::AIM_STEP,
    tools::{
        commands::Command,
        pointer::{Pointer, PointerEvent},
    },
    view::camera::Viewpoint,
};

#[derive(Default)]
pub(super) struct PointerState {
    last_hover: Option<Vec2>,
    /// Whether the press began while aiming. A press that hurries a shot must not fire the next.
    is_aiming: bool,
}

impl Cascade {
    fn is_loaded(&self) -> bool {
        self.run.stage == Stage::Aiming && self.grace_seconds <= 0.0
    }

    fn tilt_to(&mut self, tilt: f64) {
        self.run.take_aim(Aim { tilt, ..self.run.aim() });
    }
}

pub(super) fn follow_keys(mut commands: MessageReader<Command>, mut cascade: ResMut<Cascade>) {
    for &command in commands.read() {
        let (tilt, seed) = (cascade.run.aim().tilt, cascade.run.seed);
        match (command, cascade.run.stage) {
            (Command::TogglePause, _) if cascade.is_loaded() => {
                cascade.next_move = Some(Move::Fire)
            }
            (Command::TogglePause, Stage::Flying) => cascade.is_hurried = true,
            (Command::Step, _) => cascade.tilt_to(tilt + AIM_STEP),
            (Command::StepBack, _) => cascade.tilt_to(tilt - AIM_STEP),
            (Command::Reset, Stage::Won | Stage::Lost) => {
                cascade.next_move = Some(Move::Switch(Some(seed)))
            }
            _ => {}
        }
    }
}

pub(super) fn follow_pointer(
    view: Res<Viewpoint>,
    mut pointer: ResMut<Pointer>,
    mut cascade: ResMut<Cascade>,
    mut state: Local<PointerState>,
) {
    let toward = |at: Vec2| (Aim::tilt_toward(view.lens.world(at)) * 20.0).round() / 20.0;
    if let Some(at) = pointer.hover.filter(|&at| state.last_hover.replace(at) != Some(at)) {
        cascade.tilt_to(toward(at));
    }
    for stroke in std::mem::take(&mut pointer.events) {
        match stroke {
            PointerEvent::Press(at) => {
                state.is_aiming = cascade.is_loaded() && !pointer.is_activating;
                cascade.is_hurried |= cascade.run.stage == Stage::Flying;
                cascade.tilt_to(toward(at));
            }
            PointerEvent::Drag(at) => cascade.tilt_to(toward(at)),
            // Letting go over the panel cancels the shot.
            PointerEvent::Release(at) if state.is_aiming && view.viewport.contains(at) => {
                cascade.tilt_to(toward(at));
                (cascade.next_move, state.is_aiming) = (Some(Move::Fire), false);
            }
            PointerEvent::Release(_) | PointerEvent::Cancel => state.is_aiming = false,
        }
    }
}
