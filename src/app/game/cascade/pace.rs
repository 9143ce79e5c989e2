//! How fast a shot is shown, and the close-up on the last target.

use bevy::prelude::*;

use super::Cascade;
use crate::app::{
    cascade::run::Stage, files::preferences::Preferences, session::playback::Playback,
    view::camera::Viewpoint,
};

/// How long before and after the last target the close-up lasts, in ticks.
const CLOSE_UP: [u32; 2] = [16, 5];
const SLOW_MOTION: f64 = 0.16;
/// In doublings.
const CLOSE_UP_ZOOM: f64 = 1.5;
const HURRY: f64 = 3.0;
/// After this many ticks, a shot hurries by itself.
const LONG_SHOT: u32 = 720;

/// The rehearsal tells when and where the last target will break, so the camera is there in time.
pub(super) fn follow_shot(
    time: Res<Time<Real>>,
    preferences: Res<Preferences>,
    mut playback: ResMut<Playback>,
    mut view: ResMut<Viewpoint>,
    mut cascade: ResMut<Cascade>,
) {
    let now = cascade.shot.ticks;
    cascade.lull -= time.delta_secs();
    let finale = cascade.foresight.as_ref().and_then(|ahead| ahead.cleared);
    let close = finale.filter(|&(tick, _)| now + CLOSE_UP[0] >= tick && now < tick + CLOSE_UP[1]);
    playback.paused = cascade.run.stage != Stage::Flying;
    playback.speed = match close {
        Some(_) => SLOW_MOTION,
        None if finale.is_none() && (cascade.is_hurried || now > LONG_SHOT) => HURRY,
        None => cascade.run.pace(),
    };
    let (place, closeness) = &mut cascade.close_up;
    *place = close.map_or(*place, |(_, place)| place);
    let wanted = f64::from(close.is_some() && !preferences.reduces_motion);
    if *closeness != wanted {
        let step = 2.5 * time.delta_secs_f64();
        *closeness += (wanted - *closeness).clamp(-step, step);
        let eased = *closeness * *closeness * (3.0 - 2.0 * *closeness);
        view.look_at(*place * eased, CLOSE_UP_ZOOM * eased);
    }
}
