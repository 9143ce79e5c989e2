//! Picks the bodies that a pile takes: those that exact impacts and clusters cannot deal with, and
//! all that come near them.

use bevy::math::DVec2;

use super::{
    cluster::MOST_BODIES,
    forest::Forest,
    meeting::mean_restitution,
    member::Member,
    neighbours::Batch,
    pile::{Island, Pile, SLOP, leash},
    space::Space,
};
use crate::physics::{exact_sum::exact_sum, threads::scratch};

/// Lossy bodies that have each had this many impacts in a tick are collapsing into lasting contact.
pub(super) const RATTLE: u32 = 32;
/// An overlap of this share of a radius is too deep to leave to exact impacts, which never remove one.
const DEEP: f64 = 0.25;

/// A moving wall can wedge a body out at a speed that its path gave no sign of. So near one, leashes
/// are wider by this share of the smallest radius.
const DRIVEN_MARGIN: f64 = 0.5;

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Packing {
    pile: Pile,
    forest: Forest,
    islands: Vec<Island>,
    /// The one round a single body.
    surroundings: Island,
    /// By slot: at the start of a tick a root's island, and later a member's place in one.
    numbers: Vec<u32>,
    /// Slots that must go to a pile in this instant, and those that should if they are in a crowd.
    asked: Vec<u32>,
    rattling: Vec<u32>,
    /// By slot.
    is_asked: Vec<bool>,
}

impl Packing {
    /// Moves each island in which bodies overlap as the tick begins.
    pub fn pack_overlapping(&mut self, space: &mut Space, batches: &mut [Batch]) {
        let count = space.members.len();
        if batches.iter().any(|batch| batch.has_fast) {
            space.threads.for_each(batches.iter_mut(), |batch| {
                batch.set_fast_aside(space.members, space.context.span)
            });
        }
        let pairs = || batches.iter().flat_map(Batch::slow_pairs).copied();
        self.forest.connect(count, pairs());
        self.numbers.clear();
        self.numbers.resize(count, NONE);
        let mut found = 0;
        for &slot in batches.iter().flat_map(|batch| &batch.overlapping) {
            let number = &mut self.numbers[self.forest.root(slot as usize)];
            if *number == NONE {
                (*number, found) = (found, found + 1);
            }
        }
        let islands = scratch(&mut self.islands, found as usize);
        islands.iter_mut().for_each(Island::clear);
        let number = |slot: u32| self.numbers[self.forest.root(slot as usize)] as usize;
        for slot in 0..count as u32 {
            islands.get_mut(number(slot)).into_iter().for_each(|island| island.slots.push(slot));
        }
        pairs().for_each(|pair| {
            islands.get_mut(number(pair[0])).into_iter().for_each(|island| island.pairs.push(pair));
        });
        for number in 0..found as usize {
            let mut island = &self.islands[number];
            let is_taken = island.slots.iter().any(|&slot| space.member(slot).is_settled());
            if is_taken || is_left_to_impacts(island, space) {
                continue;
            }
            if is_driven(island, space) {
                self.surround(space, island.slots[0], 0.0, driven_margin(island, space));
                island = &self.surroundings;
            }
            self.pile.run(space, island, 0.0, |_| false);
            match island.margin > 0.0 {
                true => island.slots.iter().for_each(|&slot| space.predict_if_settled(slot)),
                false => self.pile.strays().for_each(|slot| space.predict_if_settled(slot)),
            }
        }
    }

    pub fn ask(&mut self, space: &Space, slot: u32) {
        self.is_asked.resize(space.members.len(), false);
        if !space.member(slot).is_settled() && !self.is_asked(slot) {
            self.is_asked[slot as usize] = true;
            self.asked.push(slot);
        }
    }

    pub fn is_asked(&self, slot: u32) -> bool {
        self.is_asked.get(slot as usize) == Some(&true)
    }

    /// Comes after each event.
    #[inline]
    pub fn note_rattle(&mut self, space: &Space, slots: [u32; 2]) {
        let [a, b] = slots.map(|slot| space.member(slot));
        if a.legs.min(b.legs) % RATTLE == RATTLE - 1
            && slots[0] != slots[1]
            && mean_restitution(a.restitution, b.restitution) < 1.0
        {
            self.rattling.extend(slots);
        }
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        !(self.asked.is_empty() && self.rattling.is_empty())
    }

    pub fn forget(&mut self) {
        self.asked.drain(..).for_each(|slot| self.is_asked[slot as usize] = false);
        self.rattling.clear();
    }

    pub fn pack_due(&mut self, space: &mut Space, now: f64) {
        for index in 0..self.asked.len() + self.rattling.len() {
            let asked = self.asked.get(index).copied();
            let seed = asked.unwrap_or_else(|| self.rattling[index - self.asked.len()]);
            if !self.may_join(space, seed) {
                continue;
            }
            self.surround(space, seed, now, 0.0);
            let is_driven = is_driven(&self.surroundings, space);
            if is_driven {
                self.surround(space, seed, now, driven_margin(&self.surroundings, space));
            }
            let island = &self.surroundings;
            if asked.is_some() || island.slots.len() > MOST_BODIES || is_driven {
                let is_asked = |slot: u32| self.is_asked.get(slot as usize) == Some(&true);
                self.pile.run(space, island, now, is_asked);
                island.slots.iter().for_each(|&slot| space.predict_if_settled(slot));
            }
        }
        self.forget();
    }

    fn may_join(&self, space: &Space, slot: u32) -> bool {
        let member = space.member(slot);
        !member.is_settled()
            && (!member.is_fast(space.context.span)
                || member.is_in_cluster()
                || self.is_asked(slot))
    }

    /// Finds the island of `seed`, when leashes are wider by a `margin`.
    fn surround(&mut self, space: &Space, seed: u32, now: f64, margin: f64) {
        let mut island = std::mem::take(&mut self.surroundings);
        island.clear();
        island.slots.push(seed);
        island.margin = margin;
        self.numbers.resize(space.members.len(), NONE);
        self.numbers[seed as usize] = 0;
        let leash = |slot: u32| leash(space.member(slot), space.context, now, margin);
        let mut done = 0;
        while let Some(&slot) = island.slots.get(done) {
            let area = leash(slot);
            space.grid.search(&area.grown(DVec2::splat(1.01 * margin)), |other| {
                let number = self.numbers[other as usize] as usize;
                let is_known = island.slots.get(number) == Some(&other);
                if (is_known && number <= done)
                    || !self.may_join(space, other)
                    || !space.member(slot).meets(space.member(other))
                    || !leash(other).overlaps(&area)
                {
                    return;
                }
                if !is_known {
                    self.numbers[other as usize] = island.slots.len() as u32;
                    island.slots.push(other);
                }
                island.add_pair([slot, other]);
            });
            done += 1;
        }
        // Slots are in order of place, which keeps a pile's parts compact.
        island.slots.sort_unstable();
        self.surroundings = island;
    }
}

/// Whether a moving wall can reach the island.
fn is_driven(island: &Island, space: &Space) -> bool {
    let walls = space.context.walls;
    !walls.moving.is_empty()
        && island
            .slots
            .iter()
            .any(|&slot| walls.can_be_reached(space.member(slot).reach(), space.context.span))
}

fn driven_margin(island: &Island, space: &Space) -> f64 {
    let radii = island.slots.iter().map(|&slot| space.member(slot).hitbox.inradius());
    DRIVEN_MARGIN * radii.fold(f64::INFINITY, f64::min)
}

/// Whether it is elastic and in motion, and so would lose energy in a pile. A larger island needs
/// more speed to count as such, because its lower bodies have far more impacts.
fn is_left_to_impacts(island: &Island, space: &Space) -> bool {
    let members = || island.slots.iter().map(|&slot| space.member(slot));
    if space.context.settings.friction > 0.0 || members().any(|member| member.restitution < 1.0) {
        return false;
    }
    let sum = |term: fn(&Member) -> f64| exact_sum(members().map(term));
    let least = sum(|member| member.pull.length_squared())
        * space.context.span.powi(2)
        * (island.slots.len().max(16) as f64 / 256.0);
    let deep = if is_driven(island, space) { 2.0 * SLOP } else { DEEP };
    sum(|member| member.path.velocity.length_squared()) > least
        && !island.pairs.iter().any(|&[a, b]| space.member(a).overlaps(space.member(b), deep))
}
