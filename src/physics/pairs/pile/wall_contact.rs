//! The contacts between a pile's bodies and the walls near them. A wall does not give at all.

use std::cmp::Reverse;

use bevy::math::{DVec2, Vec4, Vec4Swizzles};

use super::{
    body::{Body, state},
    contact::{least_impact, liveliness},
    step::{Demand, Step},
};
use crate::physics::{
    Bounce, Law, Motion, Mover, Work,
    contact::{Blow, Budget, Constraints, Contact, Turning, solve_wave},
    geometry::Separation,
    ledger::kinetic,
    pairs::report::Impact,
    walls::{StepContext, impact},
};

/// Walls that are flush to within this many metres are one surface.
const FLUSH: f64 = 1e-7;
const FEW_PIECES: usize = 16;
/// An impact may knock a body past its leash before that is let out, by this share of its radius.
const KNOCK: f64 = 0.5;

#[derive(Default)]
pub(super) struct WallContacts {
    /// A body's index and a piece. Those of one body are together.
    all: Vec<(u32, u32)>,
    /// Of the body that is being worked on.
    nearby: Vec<Nearby>,
    holding: Vec<(Contact, f64)>,
    bodies: Constraints,
    blows: Vec<Blow>,
    pub impacts: Vec<Impact>,
    /// Whether any wall has pushed.
    pub have_acted: bool,
}

#[derive(Clone, Copy)]
struct Nearby {
    piece: u32,
    separation: Separation,
}

impl WallContacts {
    pub fn clear(&mut self) {
        self.all.clear();
        self.have_acted = false;
    }

    /// Finds the walls that a body can touch within its leash, from `now` on.
    #[inline]
    pub fn look_around(
        &mut self,
        index: u32,
        body: &Body,
        context: &StepContext,
        now: f64,
        demand: &mut Demand,
    ) {
        let (walls, knock) = (context.walls, KNOCK * body.hitbox.inradius());
        let area = body.leash.grown(DVec2::splat(knock));
        if body.ring.is_none() && walls.is_open(&area) {
            return;
        }
        let (centre, span) = (body.leash.center(), context.span - now);
        let reach = 0.5 * body.slack().size().length() + knock;
        self.nearby.clear();
        let mut note = |piece: u32, speed: Option<f64>| {
            let separation = walls.separation(piece, now, centre, body.hitbox);
            if separation.gap < reach + speed.unwrap_or(0.0) * span
                && !walls.lets_through(piece, body.start.position, body.hitbox)
            {
                let Separation { normal, .. } = separation;
                let point = centre + body.hitbox.contact_offset(normal);
                let first = walls.velocity(piece, now, point);
                demand.note_wall(normal.dot(first - body.start.velocity), body, speed.is_some());
                for delay in [0.5 * span, span].into_iter().filter(|_| speed.is_some()) {
                    let later = walls.velocity(piece, now + delay, point + first * delay);
                    demand.note_wall(normal.dot(later - body.start.velocity), body, true);
                    demand.note_shake((later - first).length() / delay.max(1e-6));
                }
                self.nearby.push(Nearby { piece, separation });
            }
        };
        walls.search_with(body.ring, area, |piece, _| note(piece, None));
        walls.moving.search(area, now, span, |piece, speed| note(piece, Some(speed)));
        thin_out(&mut self.nearby);
        self.all.extend(self.nearby.iter().map(|nearby| (index, nearby.piece)));
    }

    pub fn look_again(&mut self, index: u32, body: &Body, context: &StepContext, now: f64) {
        let known = self.all.len();
        self.look_around(index, body, context, now, &mut Demand::default());
        if self.all.len() > known {
            let mut place = 0..;
            self.all.retain(|&(other, _)| place.next() >= Some(known) || other != index);
        }
    }

    /// Corrects the states `after` a substep, which start at an index. Returns the energy that
    /// friction added.
    pub fn hold(
        &mut self,
        bodies: &[Body],
        before: &[Vec4],
        (after, rims, first): (&mut [Vec4], &mut [f32], usize),
        step: &Step,
        context: &StepContext,
    ) -> f64 {
        let (all, mut rubbing) = (std::mem::take(&mut self.all), 0.0);
        for own in all.chunk_by(|a, b| a.0 == b.0) {
            let index = own[0].0 as usize;
            let (body, after) = (&bodies[index], &mut after[index - first]);
            let motion = Motion::new(body.motion(before[index]).position, after.zw().as_dvec2());
            self.nearby.clear();
            self.nearby.extend(own.iter().map(|&(_, piece)| {
                let separation =
                    context.walls.separation(piece, step.time, motion.position, body.hitbox);
                Nearby { piece, separation }
            }));
            let mut mover = Mover {
                work: step.keeps_ledger.then(Work::default),
                ..body.mover(motion, rims[index - first])
            };
            let push = body.push(before[index], *after, step);
            if let Some(moved) = self.hold_body(body, (&mut mover, push), step, context) {
                *after = state(before[index].xy().as_dvec2() + moved, mover.velocity);
                rims[index - first] = mover.rotor.rim as f32;
                rubbing += mover.work.map_or(0.0, |work| work.friction / body.inverse_mass);
                self.have_acted = true;
            }
        }
        self.all = all;
        rubbing
    }

    /// Changes the velocity of `mover`, and returns how far it goes, if any wall acts.
    fn hold_body(
        &mut self,
        body: &Body,
        (mover, push): (&mut Mover, f64),
        step: &Step,
        context: &StepContext,
    ) -> Option<DVec2> {
        self.holding.clear();
        let (mut is_reached, mut shift) = (false, DVec2::ZERO);
        for nearby in &self.nearby {
            let Nearby { piece, separation: Separation { gap, normal } } = *nearby;
            let wall_velocity = context.walls.surface_velocity(
                piece,
                step.time,
                (mover.position, body.hitbox),
                normal,
            );
            let pressing = (-normal.dot(body.pull)).max(0.0);
            let contact = Contact { piece, normal, pressing, wall_velocity, time: step.time };
            // One wall may turn it toward another at any speed that it has.
            let is_in_reach = (mover.velocity - wall_velocity).length() * step.seconds > gap;
            if is_in_reach && !is_hidden(nearby, &self.nearby, mover, step.time, context) {
                is_reached |= contact.approach(mover.velocity) * step.seconds > gap;
                shift -= normal * gap.min(0.0);
                self.holding.push((contact, gap.max(0.0)));
            }
        }
        if !is_reached {
            return None;
        }
        let lead = self.bounce(body, (mover, push), step, context);
        let free = mover.velocity;
        // A wall that is not yet touched counts as backing away over the gap.
        let floor = |&(contact, gap): &(Contact, f64)| {
            contact.wall_velocity
                - contact.normal * ((gap + contact.normal.dot(lead)) / step.seconds)
        };
        if let [only] = &self.holding[..] {
            let (relative, normal) = (free - floor(only), only.0.normal);
            if normal.dot(relative) < 0.0 {
                let (traction, turning) = (context.traction(only.0.piece), mover.rotor.kinetic());
                let friction = if mover.rotor.rotates() { 0.0 } else { traction.friction };
                let mut held = Law::Normal.rebound(relative, normal, 0.0, friction);
                if mover.rotor.rotates() {
                    let (speed, push) = (normal.perp_dot(relative), -normal.dot(relative));
                    held += normal.perp() * traction.bear(speed, &mut mover.rotor, push).impulse();
                }
                mover.velocity = floor(only) + held;
                let along = |velocity: DVec2| kinetic(velocity.reject_from_normalized(normal));
                mover.enter(|mover| Work {
                    friction: along(mover.velocity) - along(free)
                        + (mover.rotor.kinetic() - turning),
                    ..Work::default()
                });
            }
        } else {
            self.bodies.clear();
            let number = self.bodies.add_body(1.0, free, mover.rotor);
            self.blows.clear();
            self.blows.extend(self.holding.iter().map(|held| Blow {
                bodies: [number, Constraints::WALL],
                normal: held.0.normal,
                wall_velocity: floor(held),
                approach: 1.0,
                parting: 0.0,
                friction: context.friction(held.0.piece),
                turning: Turning::new(mover, None, context.traction(held.0.piece), false),
                whole_restitution: None,
                impulse: 0.0,
            }));
            // Between closing walls there is no answer, and the end of the tick crushes it.
            let friction = solve_wave(&mut self.bodies, &mut self.blows, &mut Budget(200)).ok()?;
            let walls = self.holding.iter().map(|held| 2.0 * held.0.wall_velocity.length());
            let most = walls.fold(context.settings.runaway_speed().max(free.length()), f64::max);
            mover.velocity = self.bodies.velocity(number).clamp_length_max(most);
            mover.rotor.rim = self.bodies.rim(number);
            mover.enter(|_| Work { friction, ..Work::default() });
        }
        Some(shift + lead + mover.velocity * step.seconds)
    }

    /// Applies the law of the wall that it strikes first, unless it only lies on that. Returns how
    /// much further it gets than if the impact came at once.
    fn bounce(
        &mut self,
        body: &Body,
        (mover, push): (&mut Mover, f64),
        step: &Step,
        context: &StepContext,
    ) -> DVec2 {
        let before = mover.velocity;
        let strikes = self.holding.iter().filter_map(|&(contact, gap)| {
            let (surface, approach) = (context.surface(contact.piece), contact.approach(before));
            let restitution = surface.restitution_with(body.restitution);
            let least = least_impact(body.weight, body.hitbox.inradius(), restitution, step.tick);
            // One that lies on the wall and is pressed into it does not bounce.
            let is_free = gap > FLUSH && liveliness(push, approach) > 0.5;
            let is_impact = (approach > least && is_free) || least == 0.0 || surface.can_throw();
            (is_impact && approach * step.seconds > gap).then_some((gap / approach, contact))
        });
        let order =
            |(delay, contact): &(f64, Contact)| (delay.to_bits(), contact.normal.y.to_bits());
        let Some((delay, contact)) = strikes.min_by_key(order) else { return DVec2::ZERO };
        let response = context.respond(mover, &contact);
        if response.settles {
            return DVec2::ZERO;
        }
        (mover.velocity, mover.rotor.rim) = (response.velocity, response.rims[1]);
        mover.enter(|_| Work { friction: response.friction_work, ..Work::default() });
        let there = Mover { position: mover.position + before * delay, ..*mover };
        let bounce = impact::message(context, &there, &contact, &response, before);
        let time = step.time + delay;
        self.impacts
            .extend(bounce.map(|bounce| Impact::Wall(body.slot, Bounce { time, ..bounce })));
        (before - response.velocity) * delay
    }
}

/// Drops repeats among the pieces near one body. Of very many, it keeps only the nearest in each
/// direction, so that a finely cut wall costs little more than a plain one.
fn thin_out(pieces: &mut Vec<Nearby>) {
    if pieces.len() > FEW_PIECES {
        let direction =
            |nearby: &Nearby| (nearby.separation.normal * 8.0).round().as_ivec2().to_array();
        pieces.sort_unstable_by_key(|nearby| {
            (
                direction(nearby),
                (nearby.separation.gap / FLUSH).round() as i64,
                Reverse(nearby.piece),
            )
        });
        pieces.dedup_by_key(|nearby| direction(nearby));
    }
    pieces.sort_unstable_by_key(|nearby| nearby.piece);
    pieces.dedup_by_key(|nearby| nearby.piece);
}

/// Whether a nearer wall covers this one, as at a joint, or where two walls coincide.
fn is_hidden(
    wall: &Nearby,
    all: &[Nearby],
    mover: &Mover,
    time: f64,
    context: &StepContext,
) -> bool {
    let point = |known: &Nearby| {
        let Separation { gap, normal } = known.separation;
        let piece = context.walls.piece_at(known.piece, time);
        piece.contact_point(mover.position - normal * gap, mover.hitbox, normal)
    };
    let is_wall = |known: &Nearby| !context.walls.is_ring(known.piece);
    all.iter().filter(|other| other.piece != wall.piece && is_wall(other) && is_wall(wall)).any(
        |other| {
            let lead = wall.separation.gap - other.separation.gap;
            let offset = point(wall) - point(other);
            // Of two that cover each other, the last added acts.
            let is_mutual = lead < FLUSH && wall.separation.normal.dot(offset) > -FLUSH;
            lead > -FLUSH
                && other.separation.normal.dot(offset) < FLUSH
                && (!is_mutual || other.piece > wall.piece)
        },
    )
}
