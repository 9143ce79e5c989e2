//! Keeps the bodies that move in sight, while a wide arena is enlarged on an upright screen.

use bevy::prelude::*;

use super::{camera::Viewpoint, interpolation::Drawn};
use crate::app::session::playback::Playback;
use crate::physics::{Velocity, WorldSettings};

/// The view closes about two thirds of its distance to the bodies in this many seconds.
const LAG: f64 = 0.3;
/// Of a crowd, only about this many bodies are looked at.
const SAMPLE: usize = 500;

pub(super) fn track(
    time: Res<Time>,
    settings: Res<WorldSettings>,
    playback: Res<Playback>,
    touches: Option<Res<Touches>>,
    buttons: Option<Res<ButtonInput<MouseButton>>>,
    bodies: Query<(&Drawn, &Velocity)>,
    mut view: ResMut<Viewpoint>,
) {
    if !view.is_tracking() {
        return;
    }
    // The world must not slide under a finger.
    let is_pressed = touches.is_some_and(|it| it.iter().next().is_some())
        || buttons.is_some_and(|it| it.get_pressed().len() > 0);
    let is_free = view.can_enlarge && playback.is_running() && !is_pressed;
    let (mut speeds, mut moment) = (0.0, 0.0);
    for (drawn, velocity) in
        bodies.iter().take_while(|_| is_free).step_by(1 + bodies.count() / SAMPLE)
    {
        speeds += velocity.length();
        moment += velocity.length() * drawn.0.x;
    }
    let x = if speeds > 0.0 { moment / speeds } else { view.focus().x };
    view.track(x, 1.0 - (-time.delta_secs_f64() / LAG).exp(), settings.size);
}
