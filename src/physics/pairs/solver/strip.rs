//! A run of neighbouring bodies with their contacts, which one thread can solve alone.

use std::ops::Range;

use bevy::math::DVec2;

use super::{
    Body, Details, NONE, Step,
    contact::Contact,
    lanes::{BLOCK, Lanes},
    wall_contact::{self, WallContact},
    work::{Pace, tally_contact},
};
use crate::physics::{
    Bounce, Law, Work,
    geometry::{Bounds, Separation},
    pairs::{
        links::{LinkTable, Partner},
        meeting::PairImpact,
        member::Member,
        neighbours::Batch,
        report::Report,
    },
    walls::StepContext,
};

/// Contacts between circles are dealt into this many rounds, within each of which no two share a
/// body. One more round takes the rest, in any order.
const ROUNDS: usize = 8;
/// A pair is left out if its gap is this share of a radius more than its speeds could close.
const SPARE_GAP: f64 = 0.05;

/// What setting up a strip reads.
pub(super) struct Setting<'a> {
    pub members: &'a [Member],
    pub slots: &'a [u32],
    pub indices: &'a [u32],
    pub table: &'a LinkTable,
    pub step: Step,
    /// The highest speed in the solver.
    pub fastest: f64,
}

#[derive(Default)]
pub(super) struct Strip {
    /// The solver's index of its first body.
    first: u32,
    rounds: [Round; ROUNDS + 1],
    /// By body, a bit for each round that it is in.
    dealt: Vec<u8>,
    /// Contacts with bodies of other strips, by the solver's indices.
    crossing: Round,
    /// Sorted by body.
    walls: Vec<WallContact>,
    /// The pieces of wall near the body that is being set up.
    nearby: Vec<(u32, Separation)>,
    hits: Vec<Hit>,
}

#[derive(Default)]
struct Round {
    contacts: Vec<Contact>,
    /// What each contact brought from the last slice.
    forces: Vec<DVec2>,
}

impl Round {
    fn clear(&mut self) {
        self.contacts.clear();
        self.forces.clear();
    }

    #[inline]
    fn push(&mut self, contact: Contact, force: DVec2) {
        self.contacts.push(contact);
        self.forces.push(force);
    }
}

/// An impact within the solver, by the solver's indices.
pub(super) struct Hit {
    time: f64,
    /// Orders the hits of one substep.
    number: usize,
    bodies: [u32; 2],
    impact: Impact,
}

enum Impact {
    Pair(PairImpact),
    /// With whether only friction changes the motion along that wall.
    Wall(Bounce, bool),
}

impl Hit {
    pub fn order(&self) -> (u64, usize) {
        (self.time.to_bits(), self.number)
    }

    pub fn send(&self, slots: &[u32], members: &mut [Member], report: &mut Report) {
        let slots = self.bodies.map(|index| slots[index as usize]);
        match &self.impact {
            Impact::Pair(impact) => report.send_pair(members, slots, impact),
            Impact::Wall(impact, _) => {
                let member = &mut members[slots[0] as usize];
                report.send(member, Bounce { time: self.time, ..*impact });
            }
        }
    }
}

impl Strip {
    /// Finds the contacts of the bodies with these indices.
    pub fn set_up(
        &mut self,
        range: Range<usize>,
        setting: &Setting,
        batches: &[Batch],
        context: &StepContext,
    ) {
        let Setting { members, slots, indices, table, step, fastest } = *setting;
        self.first = range.start as u32;
        self.rounds.iter_mut().chain([&mut self.crossing]).for_each(Round::clear);
        let own = &slots[range.clone()];
        self.dealt.clear();
        self.dealt.resize(own.len(), 0);
        for &[slot, other] in
            batches.iter().flat_map(|batch| batch.pairs_of(own[0]..=own[own.len() - 1]))
        {
            let pair = [slot, other].map(|slot| indices[slot as usize]);
            let [a, b] = [slot, other].map(|slot| &members[slot as usize]);
            if pair[0] == NONE || !may_touch(a, b, context.span) {
                continue;
            }
            let force = table.force_between(a.id, b.id);
            let contact = |bodies| Contact::new(bodies, [a, b], force * step.seconds, &step);
            if range.contains(&(pair[1] as usize)) {
                let contact = contact(pair.map(|index| index - self.first));
                let [a, b] = contact.bodies.map(|index| index as usize);
                let taken =
                    if contact.is_round() { self.dealt[a] | self.dealt[b] } else { u8::MAX };
                let round = taken.trailing_ones();
                for body in [a, b] {
                    self.dealt[body] |= 1u8.unbounded_shl(round);
                }
                self.rounds[round as usize].push(contact, force);
            } else {
                self.crossing.push(contact(pair), force);
            }
        }

        self.walls.clear();
        for (body, member) in (0..).zip(own.iter().map(|&slot| &members[slot as usize])) {
            // A neighbour may knock it toward a wall that its own speed would not reach.
            let radius = member.hitbox.inradius();
            let knock = (fastest * context.span).clamp(0.5 * radius, 4.0 * radius);
            let reach = member.path.velocity.length() * context.span + knock;
            let area = Bounds::around(member.path.position, member.hitbox.half_size() + reach);
            context.walls.search(area, |piece, _| {
                let separation =
                    context.walls.piece(piece).separation(member.path.position, member.hitbox);
                self.nearby.extend((separation.gap < reach).then_some((piece, separation)));
            });
            context.walls.moving.search(area, context.start, context.span, |piece, speed| {
                let posed = context.walls.piece_at(piece, context.start);
                let separation = posed.separation(member.path.position, member.hitbox);
                let is_near = separation.gap < reach + speed * context.span;
                self.nearby.extend(is_near.then_some((piece, separation)));
            });
            wall_contact::thin_out(&mut self.nearby);
            self.walls.extend(self.nearby.drain(..).map(|(piece, separation)| {
                let force = table.force(member.id, Partner::Wall(piece));
                WallContact { body, piece, impulse: force * step.seconds, force, separation }
            }));
        }
    }

    /// Makes this the strip of all the contacts that cross between `strips`.
    pub fn take_seams(&mut self, strips: &[Self]) {
        let round = &mut self.rounds[ROUNDS];
        round.clear();
        for strip in strips {
            round.contacts.extend(&strip.crossing.contacts);
            round.forces.extend(&strip.crossing.forces);
        }
    }

    /// Applies the impulses that the contacts start with.
    pub fn warm_start(&self, bodies: &mut [Body]) {
        for contact in self.rounds.iter().flat_map(|round| &round.contacts) {
            contact.apply(contact.impulse, bodies);
        }
        for contact in &self.walls {
            let body = &mut bodies[contact.body as usize];
            body.velocity += contact.impulse * body.inverse_mass;
        }
    }

    pub fn solve(
        &mut self,
        bodies: &mut [Body],
        details: &[Details],
        step: &Step,
        context: &StepContext,
    ) {
        let mut note = |bodies: [u32; 2], impact| {
            let bodies = bodies.map(|index| index + self.first);
            self.hits.push(Hit { time: step.time, number: 0, bodies, impact });
        };
        let mut report = |pair, impact| note(pair, Impact::Pair(impact));
        let [rounds @ .., rest] = &mut self.rounds;
        let mut lanes = Lanes::default();
        for block in rounds.iter_mut().flat_map(|round| round.contacts.chunks_mut(BLOCK)) {
            Contact::solve_block(block, &mut lanes, bodies, step, &mut report);
        }
        for contact in &mut rest.contacts {
            contact.solve(bodies, step, &mut report);
        }
        // Walls come last, so that they have the final word.
        for contacts in self.walls.chunk_by_mut(|a, b| a.body == b.body) {
            let index = contacts[0].body;
            let body = (&mut bodies[index as usize], &details[index as usize]);
            wall_contact::solve(contacts, body, step, context, |impact, piece| {
                let only_rubs =
                    context.friction(piece) > 0.0 && !context.surface(piece).is_spring();
                note([index; 2], Impact::Wall(impact, only_rubs))
            });
        }
    }

    /// Enters the latest substep's contacts. The slices are the whole solver's.
    pub fn tally(
        &self,
        bodies: &[Body],
        paces: &[Pace],
        step: &Step,
        context: &StepContext,
        work: &mut Work,
    ) {
        for contact in self.rounds.iter().flat_map(|round| &round.contacts) {
            let [a, b] = contact.bodies.map(|index| (index + self.first) as usize);
            let normal = contact.normal(bodies[a].position - bodies[b].position);
            tally_contact(
                contact.impulse,
                normal,
                paces[a].mean - paces[b].mean,
                step.friction,
                work,
            );
        }
        for contact in &self.walls {
            let (velocity, friction) =
                (paces[(contact.body + self.first) as usize].mean, context.friction(contact.piece));
            tally_contact(contact.impulse, contact.separation.normal, velocity, friction, work);
        }
        // Impacts are entered whole, with their bodies, so friction's share is moved out of them here.
        for hit in self.hits.iter().rev().take_while(|hit| hit.time == step.time) {
            let mass = bodies[hit.bodies[0] as usize].inverse_mass.recip();
            let (normal, change, velocity) = match &hit.impact {
                Impact::Pair(PairImpact { normal, before, after, .. }) if step.friction > 0.0 => (
                    *normal,
                    after[0] - before[0],
                    (before[0] - before[1]).midpoint(after[0] - after[1]),
                ),
                Impact::Wall(impact, true) if context.settings.law == Law::Normal => {
                    let (before, after) = (impact.velocity_before, impact.velocity_after);
                    (impact.normal, after - before, before.midpoint(after))
                }
                _ => continue,
            };
            let rubbing = mass * normal.perp_dot(change) * normal.perp_dot(velocity);
            (work.friction, work.bounces) = (work.friction + rubbing, work.bounces - rubbing);
        }
    }

    /// Each pair's indices in the solver, the force that it brought, and its latest impulse.
    pub fn pair_forces(&self) -> impl Iterator<Item = ([u32; 2], DVec2, DVec2)> {
        let contacts =
            self.rounds.iter().flat_map(|round| round.contacts.iter().zip(&round.forces));
        contacts.map(|(contact, &force)| {
            (contact.bodies.map(|index| index + self.first), force, contact.impulse)
        })
    }

    /// The same for each body and piece of wall.
    pub fn wall_forces(&self) -> impl Iterator<Item = (u32, u32, DVec2, DVec2)> {
        self.walls.iter().map(|contact| {
            (contact.body + self.first, contact.piece, contact.force, contact.impulse)
        })
    }

    pub fn hand_over_hits(&mut self, all: &mut Vec<Hit>) {
        for hit in self.hits.drain(..) {
            all.push(Hit { number: all.len(), ..hit });
        }
    }
}

#[inline]
fn may_touch(a: &Member, b: &Member, span: f64) -> bool {
    let speed = |member: &Member| member.path.velocity_at(span).abs().element_sum();
    let spare = SPARE_GAP * a.smaller_radius(b) + (speed(a) + speed(b)) * span;
    let shape = a.hitbox.plus(b.hitbox);
    shape.shrunk(-spare).contains(a.path.position - b.path.position)
}
