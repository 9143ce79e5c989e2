//! Moves an island that is too large or too tangled to be solved exactly.
//!
//! Contacts are stiff, damped springs, over substeps short enough to keep them shallow. Every contact
//! is worked out from the same state, and sums are exact, so no order of bodies or threads shows.

mod body;
mod contact;
mod finish;
mod jolts;
mod lanes;
mod part;
mod squeeze;
mod step;
mod wall_contact;

pub(super) use body::leash;
pub(super) use contact::SLOP;

use bevy::math::{DVec3, Vec4};

use super::space::Space;
use crate::physics::threads::scratch;
use body::{Body, States};
use finish::Ending;
use jolts::Jolts;
use part::Part;
use squeeze::Squeeze;
use step::{Demand, Step};

/// Bodies in one piece of parallel work.
const PART: usize = 1024;
/// No packing has this many pairs for each body. Past it a heap on one spot gets no more.
const MOST_PAIRS: usize = 64;

/// Bodies that are near each other, and the pairs in which they are.
#[derive(Default)]
pub(super) struct Island {
    pub slots: Vec<u32>,
    pub pairs: Vec<[u32; 2]>,
    /// What their leashes are widened by, in metres.
    pub margin: f64,
}

impl Island {
    pub fn clear(&mut self) {
        self.slots.clear();
        self.pairs.clear();
    }

    pub fn add_pair(&mut self, pair: [u32; 2]) {
        if self.pairs.len() < MOST_PAIRS * self.slots.len() {
            self.pairs.push(pair);
        }
    }
}

/// Bodies go by their index in the island.
#[derive(Default)]
pub(super) struct Pile {
    /// Tells this run's bodies from those of the others in the tick.
    number: u16,
    /// By slot. It is right only if that body has the slot.
    indices: Vec<u32>,
    bodies: Vec<Body>,
    /// At the start of a substep, and at its end.
    states: [States; 2],
    /// Each one's inverse mass, times the number of contacts that share it in any one direction.
    compliances: Vec<f32>,
    parts: Vec<Part>,
    jolts: Jolts,
    /// Whether the grid holds their leashes in place of their paths.
    has_filed_leashes: bool,
    /// Those that have left their first leash.
    strays: Vec<u32>,
    /// How many more pairs those may add.
    pairs_left: usize,
    found: Vec<u32>,
    outcomes: Vec<Ending>,
    /// The momentum and the mass of each calm body.
    calm: Vec<DVec3>,
    squeeze: Squeeze,
}

impl Pile {
    /// Takes an island from `now` to the end of the tick. A body that touches no other keeps its own
    /// exact path, unless it `must_move`.
    pub fn run(
        &mut self,
        space: &mut Space,
        island: &Island,
        now: f64,
        must_move: impl Fn(u32) -> bool,
    ) {
        let mut step = self.set_up(space, island, now);
        let parts = self.bodies.len().div_ceil(PART);
        self.jolts.start(self.bodies.len());
        for substep in 0..step.count {
            (step.time, step.is_first) = (now + f64::from(substep) * step.seconds, substep == 0);
            let [before, after] = &mut self.states;
            let chunks = after.travel.chunks_mut(PART).zip(after.rims.chunks_mut(PART));
            let work = self.parts[..parts].iter_mut().zip(chunks);
            space.threads.for_each(work, |(part, after)| {
                part.advance(&self.bodies, before, after, &step, space.context);
            });
            let parts = &mut self.parts[..parts];
            self.jolts.apply(parts, &self.bodies, (&before.travel, after), &step, space.context);
            self.states.swap(0, 1);
            self.follow_strays(space, &step);
        }
        self.finish(space, &step, now, must_move);
    }

    /// The slots of the bodies that went where their neighbours did not expect them.
    pub fn strays(&self) -> impl Iterator<Item = u32> {
        self.strays.iter().map(|&index| self.bodies[index as usize].slot)
    }

    fn set_up(&mut self, space: &mut Space, island: &Island, now: f64) -> Step {
        let count = island.slots.len();
        self.number = self.number % u16::MAX + 1;
        self.indices.resize(space.members.len(), 0);
        (0..).zip(&island.slots).for_each(|(index, &slot)| self.indices[slot as usize] = index);
        self.bodies.resize(count, Body::default());
        for states in &mut self.states {
            states.travel.resize(count, Vec4::ZERO);
            states.rims.clear();
            states.rims.resize(count, 0.0);
        }
        self.compliances.resize(count, 0.0);
        self.strays.clear();
        self.pairs_left = MOST_PAIRS * count;

        let parts = scratch(&mut self.parts, count.div_ceil(PART));
        let (members, context, threads) = (&*space.members, space.context, space.threads);
        let columns = self.bodies.chunks_mut(PART).zip(self.states[0].travel.chunks_mut(PART));
        let work = parts.iter_mut().zip(columns).zip(island.slots.chunks(PART)).enumerate();
        threads.for_each(work, |(number, ((part, (bodies, states)), slots))| {
            for ((body, state), &slot) in bodies.iter_mut().zip(states).zip(slots) {
                *body = Body::new(slot, &members[slot as usize], context, now, island.margin);
                *state = body.first_state();
            }
            part.take_bodies(number * PART, bodies, context, now);
        });
        for pair in &island.pairs {
            let [a, b] = pair.map(|slot| self.indices[slot as usize]);
            Part::deal(parts, [a, b], |part, pair| part.pairs.push(pair));
        }
        threads.for_each(parts.iter_mut().zip(self.compliances.chunks_mut(PART)), |(part, own)| {
            part.take_pairs(&self.bodies, space.table, own, context);
        });
        threads.for_each(parts.iter_mut(), |part| part.weigh(&self.compliances));
        self.has_filed_leashes = now > 0.0 || island.margin > 0.0;
        if self.has_filed_leashes {
            for body in &self.bodies {
                space.grid.refile(body.slot, body.leash, members[body.slot as usize].cell);
            }
        }
        let demand = parts.iter().map(|part| part.demand).fold(Demand::default(), Demand::or);
        let step = Step::new(&demand, &self.bodies, context, now, space.report.work.is_some());
        let rims = self.states[0].rims.iter_mut().zip(&self.bodies).take_while(|_| step.spins);
        rims.for_each(|(rim, body)| *rim = body.rotor.rim as f32);
        step
    }

    /// Lets out the leash of each body that has reached its end, and finds what it can now touch.
    fn follow_strays(&mut self, space: &mut Space, step: &Step) {
        let parts = &mut self.parts[..self.bodies.len().div_ceil(PART)];
        let (context, now) = (space.context, step.time + step.seconds);
        for number in 0..parts.len() {
            while let Some(index) = parts[number].strays.pop() {
                let body = &mut self.bodies[index as usize];
                self.strays
                    .extend((!std::mem::replace(&mut body.has_strayed, true)).then_some(index));
                let known = body.let_out(self.states[0].travel[index as usize], context.span - now);
                let body = &self.bodies[index as usize];
                parts[number].follow(index, body, context, now);
                space.grid.refile(body.slot, body.leash, space.member(body.slot).cell);
                space.alarm.watch(body.leash);
                space.grid.search(&body.leash, |slot| {
                    let other = self.indices[slot as usize];
                    let is_new = self.bodies.get(other as usize).is_some_and(|other| {
                        other.slot == slot
                            && !other.leash.overlaps(&known)
                            && other.hitbox.meets(&body.hitbox)
                    });
                    self.found.extend(is_new.then_some(other));
                });
                for other in self.found.drain(..).take(self.pairs_left) {
                    self.pairs_left -= 1;
                    Part::deal(parts, [index, other], |part, pair| {
                        part.add_late(pair, &self.bodies, &self.compliances, step.tick);
                    });
                }
            }
        }
    }
}
