//! Keeps the bodies that move in sight, in a tall arena, and in a wide one that is enlarged on an upright
//! screen.

use bevy::{math::DVec2, prelude::*};

use super::{camera::Viewpoint, interpolation::Drawn};
use crate::app::{files::preferences::Preferences, session::playback::Playback};
use crate::physics::{Velocity, WorldSettings};

/// The view closes about two thirds of its distance to the bodies in this many seconds.
const LAG: f64 = 0.3;
/// Of a crowd, only about this many bodies are looked at.
const SAMPLE: usize = 500;

pub(super) fn track(
    time: Res<Time>,
    settings: Res<WorldSettings>,
    playback: Res<Playback>,
    preferences: Option<Res<Preferences>>,
    touches: Option<Res<Touches>>,
    buttons: Option<Res<ButtonInput<MouseButton>>>,
    bodies: Query<(&Drawn, &Velocity)>,
    mut view: ResMut<Viewpoint>,
) {
    if view.is_scrolled && !playback.is_running() {
        view.is_scrolled = false;
    }
    let is_tall = view.is_tracking_height() && !preferences.is_some_and(|it| it.reduces_motion);
    if view.is_following() || (!view.is_tracking() && !is_tall) {
        return;
    }
    // The world must not slide under a finger.
    let is_pressed = touches.is_some_and(|it| it.iter().next().is_some())
        || buttons.is_some_and(|it| it.get_pressed().len() > 0);
    let is_free = (view.can_enlarge || is_tall) && playback.is_running() && !is_pressed;
    let (mut speeds, mut moment) = (0.0, DVec2::ZERO);
    for (drawn, velocity) in
        bodies.iter().take_while(|_| is_free).step_by(1 + bodies.count() / SAMPLE)
    {
        speeds += velocity.length();
        moment += velocity.length() * drawn.0;
    }
    let place = if speeds > 0.0 { moment / speeds } else { view.focus() };
    let share = 1.0 - (-time.delta_secs_f64() / LAG).exp();
    match is_tall {
        true => view.track_height(place.y, share),
        false => view.track(place.x, share, settings.size),
    }
}
