//! One body's journey through a tick: plan a leg, follow it, bounce, and again.

use bevy::{math::DVec2, prelude::default};

use super::{
    StepContext,
    back_off::back_off,
    impact::strike,
    leg::Leg,
    moving_contact::{finish_encounter, is_overrun, plan_among_moving},
    seam::for_each_wall_met,
    shove::carry,
};
use crate::physics::{
    Bounce, Mover, Work,
    geometry::{Path, SKIN},
    ledger::kinetic,
};

/// The most legs that a body takes in a tick. An impact ends one; past this it waits.
pub(crate) const LEG_LIMIT: u32 = 2048;

/// Takes `mover` through the span. It gives `trace` each path with its start and duration, and
/// reports each impact with its time. Says whether the body survives, which it does unless a
/// moving wall crushes it.
#[must_use]
pub(crate) fn fly(
    context: &StepContext,
    mover: &mut Mover,
    mut trace: impl FnMut((&Path, f64, f64)),
    mut report: impl FnMut(f64, Bounce),
) -> bool {
    let mut remaining = context.span;
    for legs in 1..=LEG_LIMIT {
        let leg = plan(context, mover, remaining);
        trace((&leg.path, context.span - remaining, leg.duration));
        remaining -= leg.duration;
        let (time, hitbox) = (context.span - remaining, mover.hitbox);
        finish(context, &leg, mover, |impact| {
            for_each_wall_met(context.walls, impact, hitbox, time, |bounce| report(time, bounce));
        });
        if legs == LEG_LIMIT {
            give_up(context, &leg, mover);
        }
        if is_overrun(context, &leg, mover) {
            break;
        }
        if remaining <= 0.0 {
            return true;
        }
    }
    let carried =
        carry(context, mover.position, DVec2::ZERO, mover.hitbox, context.span - remaining);
    let before = *mover;
    mover.position = carried.unwrap_or(mover.position);
    if remaining > 0.0 {
        let shove = (mover.position - before.position) / remaining;
        trace((&Path::straight(before.position, shove), context.span - remaining, remaining));
    }
    enter_impacts(context, mover, &before);
    carried.is_some()
}

/// Ends the tick of a body whose last allowed leg was `leg`. If it is pinched between lossy
/// walls, its endless impacts would take all its speed; any other body just waits.
pub(crate) fn give_up(context: &StepContext, leg: &Leg, mover: &mut Mover) {
    let is_lossy = |piece| context.surface(piece).restitution_with(mover.restitution) < 1.0;
    if leg.duration * mover.velocity.length() < SKIN
        && leg.hit.is_some_and(|wall| is_lossy(wall.piece))
    {
        mover.enter(|mover| Work { bounces: -kinetic(mover.velocity), ..default() });
        mover.velocity = DVec2::ZERO;
    }
}

/// The next leg, which lasts `remaining` seconds unless something ends it sooner.
#[inline]
pub(crate) fn plan(context: &StepContext, mover: &Mover, remaining: f64) -> Leg {
    let mut leg = Leg::new(context, mover, remaining);
    back_off(context, mover, &mut leg);
    if !context.walls.moving.is_empty() {
        leg = plan_among_moving(context, mover, leg, remaining);
    }
    leg
}

/// Moves `mover` to the end of its leg, and bounces it if a wall is there.
#[inline]
pub(crate) fn finish(
    context: &StepContext,
    leg: &Leg,
    mover: &mut Mover,
    mut report: impl FnMut(Bounce),
) {
    leg.follow(context, mover, leg.duration);
    let before = *mover;
    if let Some(wall) = leg.hit {
        strike(context, mover, wall, leg.path.acceleration, &mut report);
    }
    finish_encounter(context, leg, mover).into_iter().for_each(report);
    enter_impacts(context, mover, &before);
}

/// Enters all that walls have done to `mover` since `before`, apart from their friction.
#[inline]
fn enter_impacts(context: &StepContext, mover: &mut Mover, before: &Mover) {
    if let (Some(mut work), Some(earlier)) = (mover.work, before.work) {
        let lift = -context.settings.gravity.dot(mover.position - before.position);
        let friction = work.friction - earlier.friction;
        work.bounces += mover.kinetic() - before.kinetic() + lift - friction;
        mover.work = Some(work);
    }
}
