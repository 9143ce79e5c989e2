//! The keys and the pointer, as most games use them.

use bevy::{math::DVec2, prelude::*};

use super::phase::{Phase, Play, PlayRequest};
use crate::app::{
    files::{FileRequest, Files},
    tools::{
        commands::Command,
        pointer::{Pointer, PointerEvent, in_arena},
    },
    view::camera::Viewpoint,
};
use crate::physics::WorldSettings;

/// How far an arrow key turns an aim, in degrees.
pub(crate) const AIM_STEP: f64 = 0.5;
/// How near a press must be to a wall, and the shortest drag that draws one, in points.
pub(crate) const REACH: f32 = 12.0;

/// The place in the arena under `at`. It is rounded to the millimetre, which keeps a solution short.
pub(crate) fn place_under(at: Vec2, view: &Viewpoint, settings: &WorldSettings) -> DVec2 {
    (in_arena(at, view, settings) * 1000.0).round() / 1000.0 + DVec2::ZERO
}

pub(super) fn follow_common_keys(
    mut commands: MessageReader<Command>,
    mut play: Play,
    mut files: ResMut<Files>,
) {
    let next = play.attempt.as_ref().and_then(|attempt| attempt.next);
    for &command in commands.read() {
        match (command, play.phase()) {
            (Command::TogglePause, Phase::Ready | Phase::Paused) => play.request(PlayRequest::Go),
            (Command::TogglePause, Phase::Running) => play.request(PlayRequest::Pause),
            (Command::TogglePause, _) if let Some(next) = next => {
                files.request(FileRequest::OpenBuiltIn(next))
            }
            (Command::TogglePause | Command::Reset, _) => play.request(PlayRequest::Retry),
            _ => {}
        }
    }
}

/// The press that ends a pause does nothing else.
pub(super) fn resume_on_press(mut pointer: ResMut<Pointer>, mut play: Play) {
    if pointer.events.extract_if(.., |stroke| matches!(stroke, PointerEvent::Press(_))).count() > 0
    {
        play.request(PlayRequest::Go);
    }
}

/// Starts time when a press that began in [`Phase::Ready`] ends.
pub(crate) fn go_on_release(pointer: Res<Pointer>, mut play: Play, mut was_ready: Local<bool>) {
    for stroke in &pointer.events {
        match stroke {
            PointerEvent::Press(_) => *was_ready = play.phase() == Phase::Ready,
            PointerEvent::Release(_) if std::mem::take(&mut *was_ready) => {
                play.request(PlayRequest::Go)
            }
            PointerEvent::Cancel => *was_ready = false,
            _ => {}
        }
    }
}
