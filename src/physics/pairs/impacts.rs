//! Impacts between bodies and with walls, in the order they happen.

use bevy::math::DVec2;

use super::{
    instant::Instant,
    meeting::{PairImpact, mean_restitution},
    member::{BOND, Member, girth},
    packing::{Packing, RATTLE},
    space::Space,
};
use crate::physics::{
    Bounce, Motion, Mover, Work,
    contact::{Traction, comes_to_rest},
    geometry::{Bounds, Facet, RoundedBox, TOUCH},
    speed_limit::{clamp_speed, top_speed},
    walls::{
        StepContext, WallTouches,
        flight::{self, LEG_LIMIT},
        is_overrun,
    },
};

/// A tick takes this many events for each body, and [`SPARE_EVENTS`] more. Then everything waits.
const EVENTS_PER_BODY: usize = 128;
const SPARE_EVENTS: usize = 100_000;

#[derive(Default)]
pub(super) struct Impacts {
    instant: Instant,
    events_left: usize,
    /// The slots of the members near an impact.
    near: Vec<u32>,
    /// Whether this tick's were all of one or two bodies, and none of those came near to rattling.
    pub were_plain: bool,
}

impl Impacts {
    pub fn start_tick(&mut self, bodies: usize) {
        self.events_left = SPARE_EVENTS + EVENTS_PER_BODY * bodies;
        self.were_plain = true;
        self.instant.start_tick();
    }

    /// Works through the agenda of a window.
    pub fn run(&mut self, space: &mut Space, packing: &mut Packing) {
        while let Some(event) = space.agenda.next(space.members, space.grid) {
            let (slots, now) = (event.slots, event.time());
            // Those that a pile is about to take have had their instant, along with all that they touch.
            if event.is_current(space.members)
                && !space.clusters.holds(slots, space.members)
                && !slots.iter().all(|&slot| packing.is_asked(slot))
            {
                if self.events_left == 0 {
                    (0..space.members.len() as u32).for_each(|slot| space.halt(slot, now));
                    packing.forget();
                    return space.agenda.clear();
                }
                self.events_left -= 1;
                let is_done = match slots[0] == slots[1] {
                    true => end_leg(space, slots[0], now, &mut self.near),
                    false => meet_alone(space, slots, now, &mut self.near),
                };
                if !is_done {
                    let work = self.instant.resolve(space, packing, slots, now);
                    self.events_left = self.events_left.saturating_sub(work);
                }
                self.were_plain &=
                    is_done && slots.iter().all(|&slot| space.member(slot).legs < RATTLE - 1);
                packing.note_rattle(space, slots);
            }
            // Last of all in its instant, so that the order of those events does not matter.
            if packing.is_due() && !space.agenda.has_event_by(now) {
                packing.pack_due(space, now);
            }
        }
    }
}

/// Takes a member past the end of its leg, unless that involves other bodies. Says whether it did.
fn end_leg(space: &mut Space, slot: u32, now: f64, near: &mut Vec<u32>) -> bool {
    let (context, member) = (space.context, space.member(slot));
    if member.is_in_cluster() {
        return false;
    }
    let mut mover = Mover { work: space.report.work.map(|_| Work::default()), ..member.mover() };
    let leg = flight::plan(context, &mover, (context.span - member.since).max(0.0));
    if leg.ends_on_fixed_wall() {
        let here = (member.path.position_at(now - member.since), member.hitbox);
        space.others_in(&Bounds::around(here.0, here.1.half_size()), [slot; 2], near);
        if touches_any(space, &[here], near, now) {
            return false;
        }
    }
    let member = &mut space.members[slot as usize];
    flight::finish(context, &leg, &mut mover, |impact| {
        space.report.send_wall(context, member, Bounce { time: now, ..impact });
    });
    if member.legs + 1 >= LEG_LIMIT {
        flight::give_up(context, &leg, &mut mover);
    } else if is_overrun(context, &leg, &mover) {
        member.legs = LEG_LIMIT;
    }
    space.report.enter(|| mover.work.unwrap_or_default() * member.inverse_mass.recip());
    space.redirect(slot, Motion::new(mover.position, mover.velocity), mover.rotor.rim, now);
    space.file(slot);
    space.predict(slot, |_| false);
    true
}

/// The common impact: two bodies that touch nothing else, and bounce apart. Says whether it is one.
#[inline]
fn meet_alone(space: &mut Space, slots: [u32; 2], now: f64, near: &mut Vec<u32>) -> bool {
    let (context, pair) = (space.context, slots.map(|slot| space.member(slot)));
    let is_free = |body: &&Member| !(body.is_settled() || body.is_linked || is_spent(body));
    if !pair.iter().all(is_free) {
        return false;
    }
    let [a, b] = pair;
    let ((at_a, velocity_a), (at_b, velocity_b)) =
        (a.motion_at(context, now), b.motion_at(context, now));
    let (positions, before) = ([at_a, at_b], [velocity_a, velocity_b]);
    let normal = a.hitbox.plus(b.hitbox).separation(at_a - at_b).normal;
    let approach = normal.dot(velocity_b - velocity_a);
    let restitution =
        context.settings.acting_restitution(mean_restitution(a.restitution, b.restitution), before);
    let pressing = normal.dot(b.path.acceleration - a.path.acceleration).max(0.0);
    let slowest = approach * restitution.min(1.0) - Facet::grazing_speed(velocity_a - velocity_b);
    let touches_a_wall = |side: usize| {
        let (position, hitbox) = (positions[side], pair[side].hitbox);
        (pair[side].ring.is_some()
            || !context.walls.is_open(&Bounds::around(position, hitbox.half_size())))
            && (WallTouches::new(context.walls, &Mover { position, ..pair[side].mover() })
                .iter()
                .next()
                .is_some()
                || is_on_a_moving_wall(context, position, hitbox, now))
    };
    if comes_to_rest(slowest, pressing, restitution, context.span) || (0..2).any(touches_a_wall) {
        return false;
    }

    let masses = [a.inverse_mass, b.inverse_mass];
    let (rotors, traction) = (
        [a.rotor_at(context, now), b.rotor_at(context, now)],
        Traction::of_world(context.settings),
    );
    let impact = PairImpact::between((before, rotors), masses, (normal, restitution), traction);
    let limit = context.settings.runaway_limit(restitution, || top_speed(before));
    let (after, rims) = (impact.after.map(|velocity| clamp_speed(velocity, limit)), impact.rims);
    let allowed = after.map(|velocity| context.settings.within_speed_limit(velocity));
    // One search serves for what they touch now, and mostly for all that they go on to meet.
    let ahead = space.window.end().min(context.span) - now;
    let way = |side: usize| {
        let Member { pull, hitbox, .. } = *pair[side];
        let swerve = pull.abs() * (0.5 * ahead * ahead) + 1e-9;
        Bounds::between(positions[side], positions[side] + allowed[side] * ahead)
            .grown(girth(hitbox) + swerve)
    };
    let searched = way(0).union(way(1));
    space.others_in(&searched, slots, near);
    if touches_any(space, &[(at_a, a.hitbox), (at_b, b.hitbox)], near, now) {
        return false;
    }

    let impact = PairImpact { time: now, positions, ..impact };
    if traction.friction > 0.0 {
        space.report.tally_rubbing(|| impact.rubbing(masses));
    }
    space.report.send_pair(space.members, slots, &PairImpact { after: allowed, ..impact });
    for (side, slot) in slots.into_iter().enumerate() {
        let member = &space.members[slot as usize];
        space.report.tally_path(context, member, now);
        space.report.tally_change(
            context,
            member,
            [before[side], after[side]],
            [rims[0][side], rims[1][side]],
        );
        space.redirect(slot, Motion::new(positions[side], allowed[side]), rims[1][side], now);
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

/// Only a pile keeps a body out of a moving wall while others press it there.
pub(super) fn is_on_a_moving_wall(
    context: &StepContext,
    position: DVec2,
    hitbox: RoundedBox,
    now: f64,
) -> bool {
    let reach = BOND * hitbox.inradius();
    !context.walls.moving.is_empty()
        && context.walls.at(now).gap_to_moving(position, hitbox, reach) < reach
}

/// Whether it is to wait. That is just short of the limit, so that next tick it goes on as if there
/// were none.
#[inline]
pub(super) fn is_spent(member: &Member) -> bool {
    member.legs + 8 > LEG_LIMIT
}

/// Whether a hitbox at any of these `places` may touch one of the members that are `near`.
#[inline]
fn touches_any(space: &Space, places: &[(DVec2, RoundedBox)], near: &[u32], now: f64) -> bool {
    near.iter().map(|&slot| space.member(slot)).any(|other| {
        let there = other.path.position_at(now - other.since);
        places.iter().any(|&(here, hitbox)| {
            hitbox.plus(other.hitbox).shrunk(-2.0 * TOUCH).contains(here - there)
                && hitbox.meets(&other.hitbox)
        })
    })
}
