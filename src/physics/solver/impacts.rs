//! The impacts within an island, in time order. Those of one instant are a wave, and are solved
//! together. The contacts that this leaves approaching form the next wave.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{Environment, Island, body::both, contact::Contact};
use crate::physics::{
    Bounce, Teleported,
    components::bounce::MESSAGES_PER_TICK,
    contact::{PairImpact, WaveContact},
    storage::buffers::refill,
    walls::StepContext,
};

/// The impacts that an island takes in a sixtieth of a second. Further contacts close with no rebound.
const IMPACTS_PER_ISLAND: f64 = 4096.0;
const IMPACTS_PER_BODY: f64 = 16.0;
/// This many of the impacts may be on lossy contacts that were already closed. That lets an impact
/// pass down a long row, and in a heap it dies out anyway.
const MOST_PASSED_ON: f64 = 2048.0;

/// An impact at K = 0 counts as this many more. The lossier a run of impacts, the sooner it ends in
/// contacts with no rebound anyway.
const LOSS_COST: f64 = 5.0;

/// An impact or a passage through a portal that is yet to be reported, with its bodies. Its time is from the start of the tick.
#[derive(Clone, Copy)]
pub(crate) enum Impact {
    Pair([u32; 2], PairImpact),
    Wall(u32, Bounce),
    Passage(Teleported),
}

#[derive(Default)]
pub(crate) struct Impacts {
    pub done: Vec<Impact>,
    /// Whether the tick has run out of work for its impacts, so that some did not rebound in full.
    pub has_dropped: bool,
    pub(super) left: usize,
    pub(super) passes_left: usize,
    /// The bits of a time, which sort as it does, and a contact that closes then.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    /// By body, where its contacts start among `adjacent`.
    starts: Vec<u32>,
    adjacent: Vec<u32>,
    pub(super) wave: Vec<u32>,
    /// By body: in how many of the wave's contacts it is.
    pub(super) shares: Vec<u32>,
    pub(super) shared: Vec<WaveContact>,
    /// An approach below this speed is the tail of endless waves, and is no impact.
    pub(super) least_approach: f64,
}

impl Impacts {
    pub(super) fn start_tick(&mut self, bodies: usize, sixtieths: f64) {
        let most = (IMPACTS_PER_ISLAND + IMPACTS_PER_BODY * bodies as f64) * sixtieths;
        // Every impact is kept until the tick ends, so memory limits impacts as it does messages.
        self.left = MESSAGES_PER_TICK.min(most as usize);
        self.has_dropped = false;
        self.passes_left = (MOST_PASSED_ON * sixtieths) as usize;
    }

    fn index(&mut self, contacts: &[Contact], bodies: usize) {
        self.shares.resize(bodies, 0);
        refill(&mut self.starts, bodies + 1, 0);
        contacts.iter().flat_map(Contact::ends).for_each(|body| self.starts[body as usize] += 1);
        (1..=bodies).for_each(|body| self.starts[body] += self.starts[body - 1]);
        self.adjacent.resize(self.starts[bodies] as usize, 0);
        for (index, contact) in (0..).zip(contacts) {
            for body in contact.ends() {
                self.starts[body as usize] -= 1;
                self.adjacent[self.starts[body as usize] as usize] = index;
            }
        }
    }
}

/// How many impacts one on this `contact` counts as.
#[inline]
pub(super) fn cost(contact: &Contact) -> usize {
    1 + (LOSS_COST * (1.0 - contact.restitution).max(0.0)) as usize
}

impl Island {
    /// Takes the impacts up to a time in a step of this `duration`, and returns whether there were any.
    pub(super) fn take_impacts(
        &mut self,
        until: f64,
        duration: f64,
        env: &mut Environment,
    ) -> bool {
        let context = env.context;
        self.impacts.queue.clear();
        self.impacts.least_approach = 0.0;
        (0..self.contacts.candidates.len())
            .for_each(|place| self.schedule(self.contacts.candidates[place], until, context));
        if self.impacts.queue.is_empty() {
            return false;
        }
        self.is_disturbed = true;
        self.impacts.index(&self.contacts.all, self.bodies.len());
        while let Some(now) = self.next_wave(context) {
            let wave = self.impacts.wave.iter().map(|&index| &self.contacts.all[index as usize]);
            let Some(left) = self.impacts.left.checked_sub(wave.map(cost).sum()) else {
                self.impacts.has_dropped = true;
                break;
            };
            self.impacts.left = left;
            self.resolve_wave(now, env);
            for place in 0..self.impacts.wave.len() {
                for body in self.contacts.all[self.impacts.wave[place] as usize].ends() {
                    self.predict_again(body as usize, now, until, duration, context);
                }
            }
        }
        let (all, candidates) = (&self.contacts.all, &mut self.contacts.candidates);
        candidates.extend((0..).zip(all).filter(|(_, it)| it.is_deflected).map(|(index, _)| index));
        candidates.sort_unstable();
        candidates.dedup();
        true
    }

    /// Queues a contact if it closes by a time, and fast enough for an impact.
    #[inline]
    fn schedule(&mut self, index: u32, until: f64, context: &StepContext) {
        let contact = &self.contacts.all[index as usize];
        if contact.closing_time <= until && self.is_impact(contact, context) {
            self.impacts.queue.push(Reverse((contact.closing_time.to_bits(), index)));
        }
    }

    #[inline]
    fn is_impact(&self, contact: &Contact, context: &StepContext) -> bool {
        self.may_be_impact(contact, context) && self.lone_impact(contact, context).is_some()
    }

    /// A quick test, which most lasting contacts fail.
    #[inline]
    fn may_be_impact(&self, contact: &Contact, context: &StepContext) -> bool {
        if !contact.is_lasting || !contact.is_lossy {
            return true;
        }
        if contact.is_with_wall {
            return self.impacts.passes_left > 0 || contact.is_spring;
        }
        let [a, b] = both(&self.bodies, contact.bodies);
        let velocity =
            || (a.velocity - b.velocity) + (a.acceleration - b.acceleration) * contact.closing_time;
        self.impacts.passes_left > 0
            && contact.may_rebound(-contact.normal.dot(velocity()), context.span)
    }

    fn predict_again(
        &mut self,
        body: usize,
        now: f64,
        until: f64,
        duration: f64,
        context: &StepContext,
    ) {
        if std::mem::take(&mut self.impacts.shares[body]) == 0 {
            return;
        }
        for place in self.impacts.starts[body]..self.impacts.starts[body + 1] {
            let index = self.impacts.adjacent[place as usize];
            let contact = &mut self.contacts.all[index as usize];
            let (first, obstacle) = contact.sides(&self.bodies, &self.contacts.walls);
            if contact.is_lasting && !contact.is_rigid {
                let path = obstacle.relative_path(first).later(now);
                let pressing = obstacle.pressing(first, &path, contact.normal);
                let parting = contact.normal.dot(path.velocity);
                contact.is_lasting = contact.is_slow(parting, &path, pressing, context.span);
            }
            contact.predict(first, &obstacle, now, duration);
            contact.is_deflected = true;
            self.schedule(index, until, context);
        }
    }

    /// Fills the wave with the contacts that close next, and returns its time.
    fn next_wave(&mut self, context: &StepContext) -> Option<f64> {
        let mut wave = std::mem::take(&mut self.impacts.wave);
        let mut now = None;
        wave.clear();
        while let Some(&Reverse((time, index))) = self.impacts.queue.peek()
            && now.is_none_or(|now| now == time)
        {
            self.impacts.queue.pop();
            let contact = &self.contacts.all[index as usize];
            let is_current = contact.closing_time.to_bits() == time && wave.last() != Some(&index);
            if is_current && self.is_impact(contact, context) {
                now = Some(time);
                wave.push(index);
            }
        }
        // A spring sets a velocity, which no solve can share out. The others wait for the next wave.
        let is_spring = |index: &u32| self.contacts.all[*index as usize].is_spring;
        if let Some(time) = now.filter(|_| wave.iter().any(is_spring)) {
            let others: Vec<u32> = wave.extract_if(.., |index| !is_spring(index)).collect();
            self.impacts.queue.extend(others.into_iter().map(|index| Reverse((time, index))));
        }
        self.impacts.wave = wave;
        now.map(f64::from_bits)
    }
}
