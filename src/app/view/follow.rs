//! The camera that follows a body: the one that `[view]` names, or the one that a game chooses.

use bevy::{math::DVec2, prelude::*};

use super::{
    camera::{CloseUp, Viewpoint},
    interpolation::Drawn,
};
use crate::app::session::playback::Playback;
use crate::physics::{Clock, Velocity, WorldSettings};
use crate::scene::{LEADER, Presentation};

/// The angular frequency of the critically damped spring that pulls the camera, in radians a second.
const STIFFNESS: f64 = 4.5;
/// The camera aims at where the body would be after this many seconds, which offsets its lag.
const LOOK_AHEAD: f64 = 0.3;
/// It aims no further ahead than this share of the view's shorter side.
const FURTHEST_AHEAD: f64 = 0.3;
/// A long arena is shown in a part that is at most this many times as wide as it is high.
const WIDEST: f64 = 1.6;

/// A game sets this anew in each frame in which it directs the camera.
#[derive(Resource, Default)]
pub(crate) struct CameraSubject(pub Option<Subject>);

#[derive(Clone, Copy)]
pub(crate) struct Subject {
    pub position: DVec2,
    pub velocity: DVec2,
    /// The most that the view shows along its shorter side, in metres.
    pub span: f64,
}

pub(super) fn follow(
    time: Res<Time>,
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    shown: Res<Presentation>,
    playback: Res<Playback>,
    buttons: Option<Res<ButtonInput<MouseButton>>>,
    touches: Option<Res<Touches>>,
    bodies: Query<(&Drawn, &Velocity, Option<&Name>)>,
    mut chosen: ResMut<CameraSubject>,
    mut view: ResMut<Viewpoint>,
    mut velocity: Local<DVec2>,
) {
    let chosen = chosen.0.take();
    if chosen.is_none() && shown.follow.is_none() {
        return view.close_up = None;
    }
    let subject = chosen.or_else(|| find(shown.follow.as_deref()?, &bodies, &settings));
    let side = settings.size.min_element().min(subject.map_or(f64::INFINITY, |it| it.span));
    let size = settings.size.min(DVec2::new(WIDEST * side, side));
    view.close_up = Some(CloseUp { size, extent: 2.0 * settings.reach() });
    // In the sandbox, the world must not slide under the pointer.
    let is_pressed = touches.is_some_and(|it| it.iter().next().is_some())
        || buttons.is_some_and(|it| it.get_pressed().len() > 0);
    let is_free = match view.can_scroll {
        true => playback.is_running() && !is_pressed && !view.is_scrolled,
        false => playback.is_running() || !view.is_moved(),
    };
    let Some(subject) = subject.filter(|_| is_free) else { return *velocity = DVec2::ZERO };
    let ahead = (LOOK_AHEAD * subject.velocity).clamp_length_max(FURTHEST_AHEAD * side);
    let target = subject.position + ahead;
    // The spring would fall behind a faster body, so the camera also takes on the rest of its velocity.
    let pace = if playback.is_running() { playback.speed.min(1.0) } else { 0.0 };
    let (carried, seconds) =
        (pace * (subject.velocity - ahead / LOOK_AHEAD), time.delta_secs_f64());
    let offset = view.focus() + carried * seconds - target;
    let decay = if clock.ticks == 0 { 0.0 } else { (-STIFFNESS * seconds).exp() };
    let change = (*velocity + STIFFNESS * offset) * seconds;
    *velocity = (*velocity - STIFFNESS * change) * decay;
    view.center_on(target + (offset + change) * decay);
}

/// The body of this name. The leader is the one that is furthest along gravity, or else to the right.
fn find(
    name: &str,
    bodies: &Query<(&Drawn, &Velocity, Option<&Name>)>,
    settings: &WorldSettings,
) -> Option<Subject> {
    let ahead = settings.gravity.normalize_or(DVec2::X);
    let leader = || bodies.iter().max_by(|a, b| ahead.dot(a.0.0).total_cmp(&ahead.dot(b.0.0)));
    let named = bodies.iter().find(|(.., own)| own.is_some_and(|own| own.as_str() == name));
    let (drawn, velocity, _) =
        named.or_else(|| name.eq_ignore_ascii_case(LEADER).then(leader).flatten())?;
    Some(Subject { position: drawn.0, velocity: velocity.0, span: f64::INFINITY })
}
