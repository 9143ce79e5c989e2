//! Impacts between two bodies and with walls, in the order they happen.
//!
//! Anything more is deferred to the contact solver: three bodies at one instant, a contact that is
//! to last, impacts that would never end, a hinged wall, or a portal.

use bevy::math::DVec2;

use super::{
    space::CrowdInTick,
    swept_body::{Mode, SweptBody, fat_half_size},
};
use crate::physics::{
    Bounce, Motion, SolverBody, Work,
    contact::{PairImpact, Traction, comes_to_rest, mean_restitution},
    geometry::{Bounds, Facet, RoundedBox},
    speed_limit::{clamp_speed, top_speed},
    tolerances::{CONTACT_GAP, RIDE_STEP, TOUCH},
    walls::{
        StepContext, WallTouches,
        flight::{self, LEG_LIMIT},
        is_overrun,
    },
};

/// A tick takes this many events for each body, and [`SPARE_EVENTS`] more.
const EVENTS_PER_BODY: usize = 64;
const SPARE_EVENTS: usize = 40_000;
/// Lossy bodies that have each had this many impacts in a tick are collapsing into lasting contact.
const COLLAPSE_IMPACTS: u32 = 16;
/// Two bodies with no other near may have more, since their impacts set off no others.
const LONE_COLLAPSE_IMPACTS: u32 = 2048;

#[derive(Default)]
pub(super) struct EventLoop {
    events_left: usize,
    /// The slots of the bodies near an impact.
    near: Vec<u32>,
}

impl EventLoop {
    pub fn start_tick(&mut self, bodies: usize) {
        self.events_left = SPARE_EVENTS + EVENTS_PER_BODY * bodies;
    }

    /// Whether the tick is far from its limit on events, which then cannot have changed its result.
    pub fn has_spare_events(&self) -> bool {
        self.events_left > SPARE_EVENTS
    }

    pub fn is_spent(&self) -> bool {
        self.events_left == 0
    }

    /// Works through the events of a window.
    pub fn run(&mut self, space: &mut CrowdInTick) {
        while let Some(event) = space.queue.next(space.bodies, space.grid) {
            let (slots, now) = (event.slots, event.time());
            if !event.is_current(space.bodies) {
                continue;
            }
            self.events_left = self.events_left.saturating_sub(1);
            let is_done = self.events_left > 0
                && slots.iter().all(|&slot| space.body(slot).mode != Mode::Deferred)
                && match slots[0] == slots[1] {
                    true => end_leg(space, slots[0], now, &mut self.near),
                    false => collide(space, slots, now, &mut self.near),
                };
            if !is_done {
                slots.into_iter().for_each(|slot| space.defer(slot));
            }
        }
    }
}

/// Takes a body past the end of its leg, unless that involves other bodies. Returns whether it did.
fn end_leg(space: &mut CrowdInTick, slot: u32, now: f64, near: &mut Vec<u32>) -> bool {
    let (context, body) = (space.context, space.body(slot));
    let work = space.report.keeps_ledger().then(Work::default);
    let mut solver_body = SolverBody { work, ..body.solver_body(context) };
    let leg = flight::plan(context, &solver_body, (context.span - body.since).max(0.0));
    if leg.ends_on_wall() {
        let here = (body.path.position_at(now - body.since), body.hitbox);
        if is_at_entrance(here.0, here.1, context) {
            return false;
        }
        if context.settings.ball_collisions {
            space.others_in(&Bounds::around(here.0, here.1.half_size()), [slot; 2], near);
            if touches_any(space, &[here], near, now) {
                return false;
            }
        }
    }

    // The path is ended first, so that all that the leg reports can be dropped again.
    space.end_path(slot, now);
    let body = &mut space.bodies[slot as usize];
    leg.follow(context, &mut solver_body, leg.duration);
    flight::bounce(context, &leg, &mut solver_body, |impact| {
        space.report.send_wall(context, body, Bounce { time: now, ..impact });
    });
    body.wall_legs += 1;
    let goes_on = body.wall_legs < LEG_LIMIT && !is_overrun(context, &leg, &solver_body);
    space.report.enter(slot, || solver_body.work.unwrap_or_default() * body.inverse_mass.recip());
    let motion = Motion::new(solver_body.position, solver_body.velocity);
    body.start_path(motion, solver_body.rotor.surface_speed, now, context);
    space.file(slot);
    space.predict(slot, |_| false);
    goes_on
}

/// Resolves the impact of two bodies that meet nothing else and bounce apart. Returns `false` for
/// any other.
#[inline]
fn collide(space: &mut CrowdInTick, slots: [u32; 2], now: f64, near: &mut Vec<u32>) -> bool {
    let (context, pair @ [a, b]) = (space.context, slots.map(|slot| space.body(slot)));
    let motions = [a.motion_at(context, now), b.motion_at(context, now)];
    let positions = [motions[0].position, motions[1].position];
    let before = [motions[0].velocity, motions[1].velocity];
    let normal = a.hitbox.plus(b.hitbox).separation(positions[0] - positions[1]).normal;
    let approach = normal.dot(before[1] - before[0]);
    let restitution =
        context.settings.acting_restitution(mean_restitution(a.restitution, b.restitution), before);

    let pressing = normal.dot(b.path.acceleration - a.path.acceleration).max(0.0);
    let slowest = approach * restitution.min(1.0) - Facet::grazing_speed(before[0] - before[1]);
    if comes_to_rest(slowest, pressing, restitution < 1.0, context.span)
        || (0..2).any(|side| meets_a_wall(pair[side], motions[side], now, context))
    {
        return false;
    }

    let masses = [a.inverse_mass, b.inverse_mass];
    let rotors = [a.rotor_at(context, now), b.rotor_at(context, now)];
    let own = [context.settings_of(a.entity), context.settings_of(b.entity)];
    let traction = Traction::of_pair(own.each_ref(), context.settings);
    let speeds = [rotors[0].surface_speed, rotors[1].surface_speed];
    let mut impact = PairImpact::new(now, normal, restitution, motions, speeds);
    impact.solve(rotors, masses, restitution * approach, traction);
    let limit = context.settings.runaway_limit(restitution, || top_speed(before));
    let after = impact.after.map(|velocity| clamp_speed(velocity, limit));
    let allowed = after.map(|velocity| context.settings.within_speed_limit(velocity));

    // One search finds what the two bodies touch now, and usually all that they go on to meet.
    let ahead = space.window.end().min(context.span) - now;
    let way = |side: usize| {
        let SweptBody { applied_acceleration, hitbox, .. } = *pair[side];
        let swerve = applied_acceleration.abs() * (0.5 * ahead * ahead) + TOUCH;
        Bounds::between(positions[side], positions[side] + allowed[side] * ahead)
            .grown(fat_half_size(hitbox) + swerve)
    };
    let searched = way(0).union(way(1));
    space.others_in(&searched, slots, near);
    let most = if near.is_empty() { LONE_COLLAPSE_IMPACTS } else { COLLAPSE_IMPACTS };
    let is_collapsing = restitution < 1.0 && a.bounces.min(b.bounces) >= most;
    if is_collapsing
        || touches_any(space, &[(positions[0], a.hitbox), (positions[1], b.hitbox)], near, now)
    {
        return false;
    }

    if traction.friction > 0.0 {
        space.report.enter(slots[0], || Work::friction_in_impact(impact.friction_work(masses)));
    }
    space.report.send_pair(space.bodies, slots, &PairImpact { after: allowed, ..impact });
    for (side, slot) in slots.into_iter().enumerate() {
        let body = &space.bodies[slot as usize];
        let speeds = [impact.surface_speeds[0][side], impact.surface_speeds[1][side]];
        space.report.tally_impact(slot, context, body, now, [before[side], after[side]], speeds);
        space.end_path(slot, now);
        let motion = Motion::new(positions[side], allowed[side]);
        space.bodies[slot as usize].wall_legs = 0;
        space.bodies[slot as usize].start_path(motion, speeds[1], now, context);
    }
    for (slot, bounds) in [(slots[0], space.file(slots[0])), (slots[1], space.file(slots[1]))] {
        match searched.contains(&bounds) {
            true => space.predict_among(slot, &bounds, near),
            false => space.predict(slot, |other| slots.contains(&other)),
        }
    }
    space.predict_meeting([slots[1], slots[0]]);
    true
}

/// Whether a body has reached a portal. Only the contact solver knows who is at its exit by then.
fn is_at_entrance(position: DVec2, hitbox: RoundedBox, context: &StepContext) -> bool {
    // A moving wall that the body rides may push it this much further.
    let (reach, mut is_at_one) = (RIDE_STEP * hitbox.inradius(), false);
    context.walls.search_entrances(Bounds::around(position, DVec2::splat(reach)), |_, facet| {
        is_at_one |= facet.separation(position).gap.abs() <= reach;
    });
    is_at_one
}

/// Whether a body that has this position and velocity runs into a wall now, or is on one that moves.
#[inline]
fn meets_a_wall(
    body: &SweptBody,
    Motion { position, velocity }: Motion,
    now: f64,
    context: &StepContext,
) -> bool {
    let (walls, hitbox) = (context.walls, body.hitbox);
    if body.ring.is_none() && walls.is_open(&Bounds::around(position, hitbox.half_size())) {
        return false;
    }
    let touches = WallTouches::new(walls, &SolverBody { position, ..body.solver_body(context) });
    let reach = CONTACT_GAP * hitbox.inradius();
    touches.iter().any(|touch| -touch.normal.dot(velocity) > Facet::grazing_speed(velocity))
        || (!walls.moving.is_empty()
            && walls.at(now).gap_to_moving(position, hitbox, reach) < reach)
}

/// Whether a hitbox at any of these `places` may touch one of the bodies that are `near`.
#[inline(always)]
fn touches_any(
    space: &CrowdInTick,
    places: &[(DVec2, RoundedBox)],
    near: &[u32],
    now: f64,
) -> bool {
    let mut touches = false;
    for other in near.iter().map(|&slot| space.body(slot)) {
        let there = other.path.position_at(now - other.since);
        for &(here, hitbox) in places {
            touches |= hitbox.plus(other.hitbox).shrunk(-2.0 * TOUCH).contains(here - there)
                && hitbox.meets(&other.hitbox);
        }
    }
    touches
}
