//! Back-off: a body stops at its last non-contact position, and so is never seen in a wall.
//!
//! The time of impact with a fixed wall is solved for. The gap to a turning wall is no polynomial,
//! so it is sampled in steps too short to cross the wall, and then bisected.

use super::{
    StepContext,
    leg::{Encounter, Leg},
};
use crate::physics::{
    SolverBody,
    contact::Slide,
    geometry::{RoundedBox, bisect},
    tolerances::{SAMPLE_STEP, SKIN},
};

const SAMPLES_PER_LEG: u32 = 64;

/// Cuts `leg` short where it would first enter a fixed wall.
#[inline]
pub(super) fn back_off_from_fixed(context: &StepContext, body: &SolverBody, leg: &mut Leg) {
    if leg.hit.is_some() || (leg.slide.is_none() && leg.path.is_still()) {
        return;
    }
    let rides = leg.slide.as_ref().map(|slide| &slide.facet);
    if let Some((time, wall)) = context.walls.sweep(&leg.path, leg.duration, body, rides) {
        if leg.slide.as_ref().is_some_and(|slide| slide.leaves_curve_within(time)) {
            // Stop short, and look again from where the parabola is true to the curve.
            leg.duration = 0.95 * time;
        } else {
            (leg.duration, leg.hit) = (time, Some(wall));
        }
    }
    if let Some(slide) = leg.slide.as_ref().filter(|slide| slide.leaves_curve_within(leg.duration))
    {
        leg.duration = clear_duration(context, slide, body, leg.duration);
    }
}

/// Cuts a `leg` that starts `now` short where it would first enter a moving wall.
pub(super) fn back_off_from_moving(
    context: &StepContext,
    body: &SolverBody,
    leg: Leg,
    now: f64,
) -> Leg {
    match sweep_moving(context, &leg, body.hitbox, now) {
        (duration, None) if duration == leg.duration => leg,
        (duration, piece) => {
            let encounter = piece.map(|piece| Encounter::Hit { piece, time: now + duration });
            Leg { duration, hit: None, encounter, ..leg }
        }
    }
}

/// Shortens a leg along a curve until it ends in no other wall. The sweep followed only the
/// parabola, which can pass a wall that the curve touches.
fn clear_duration(
    context: &StepContext,
    slide: &Slide,
    body: &SolverBody,
    mut duration: f64,
) -> f64 {
    let overlap = |position| {
        let strain = |piece| -context.walls.piece(piece).separation(position, body.hitbox).gap;
        let rings = context.walls.ring_pieces(body.ring).map(strain);
        rings.fold(context.walls.fixed().overlap(position, body.hitbox), f64::max)
    };
    let allowed = overlap(body.position) + 4.0 * SKIN;
    while slide.leaves_curve_within(duration)
        && overlap(slide.motion_at(duration, context.settings).0) > allowed
    {
        duration *= 0.5;
    }
    duration
}

/// How long the leg is known to be clear, and the piece that it then meets, if any.
fn sweep_moving(
    context: &StepContext,
    leg: &Leg,
    hitbox: RoundedBox,
    now: f64,
) -> (f64, Option<u32>) {
    let path = &leg.path;
    let speed = path.velocity.length().max(path.velocity_at(leg.duration).length());
    let area = path.bounds(leg.duration).grown(hitbox.half_size());
    let mut first = (leg.duration, None);
    context.walls.moving.search(area, now, leg.duration, |piece, wall_speed| {
        if context.walls.ignores(piece, hitbox.layers) {
            return;
        }
        let gap_at = |time: f64| {
            context.walls.separation(piece, now + time, path.position_at(time), hitbox).gap
        };
        let is_one_way = context.walls.is_one_way(piece);
        let passes = |time: f64| {
            is_one_way
                && context.walls.lets_through(piece, now + time, path.position_at(time), hitbox)
        };
        let (mut time, mut gap) = (0.0, gap_at(0.0));
        let mut level = gap.min(0.0) - SKIN;
        for _ in 0..SAMPLES_PER_LEG {
            let step = gap.max(SAMPLE_STEP * hitbox.inradius()) / (speed + wall_speed);
            let (next, was_within) = (first.0.min(time + step), gap < 0.0 && passes(time));
            gap = gap_at(next);
            if gap < level
                && !was_within
                && let [touch, _] = bisect(time, next, |time| gap_at(time) < level)
                && !passes(touch)
            {
                first = (touch, Some(piece));
            }
            // A body that has come through may fall back on the wall.
            level = if is_one_way { gap.min(0.0) - SKIN } else { level };
            if next >= first.0 {
                return;
            }
            time = next;
        }
        first = (time, None);
    });
    first
}
