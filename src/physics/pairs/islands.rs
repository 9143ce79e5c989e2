//! Sorts bodies into islands that are near each other, and picks those that the solver takes.

use super::{
    meeting::{Meeting, relative_path, time_until_meeting},
    member::Member,
    neighbours::Batch,
};
use crate::physics::walls::StepContext;

/// A blow to a resting island of up to this many bodies is followed exactly, impact by impact.
const SMALL: u32 = 32;
/// A blow is an approach faster than the pull gives in this many ticks.
const BLOW_TICKS: f64 = 3.0;
/// An overlap of this share of a radius is too deep to leave to exact impacts, which never remove one.
const DEEP: f64 = 0.25;

/// A union-find forest, in which each island's root is its lowest slot.
#[derive(Default)]
pub(super) struct Islands {
    parents: Vec<u32>,
    /// By root.
    tallies: Vec<Tally>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    count: u32,
    has_lasting_contact: bool,
    is_lossy: bool,
    is_struck: bool,
    is_tangled: bool,
    squared_speeds: f64,
    squared_pulls: f64,
}

impl Tally {
    /// Whether it is elastic and in motion. A larger island needs more speed to count as such,
    /// because its lower bodies have far more impacts.
    fn is_agitated(&self, tick: f64) -> bool {
        let least = self.squared_pulls * tick * tick * f64::from(self.count.max(16)) / 256.0;
        !self.is_lossy && self.squared_speeds > least
    }

    fn is_packed(&self, tick: f64) -> bool {
        self.has_lasting_contact && (self.is_tangled || !(self.is_struck || self.is_agitated(tick)))
    }
}

impl Islands {
    /// The slots of the bodies that the solver is to move, in order.
    pub fn packed(
        &mut self,
        members: &[Member],
        batches: &[Batch],
        context: &StepContext,
    ) -> impl Iterator<Item = u32> {
        let tick = context.settings.tick_seconds();
        let pairs = || batches.iter().flat_map(|batch| &batch.pairs).copied();
        self.connect(members.len(), pairs());
        self.tallies.clear();
        self.tallies.resize(members.len(), Tally::default());
        for (member, &root) in members.iter().zip(&self.parents) {
            let tally = &mut self.tallies[root as usize];
            tally.count += 1;
            tally.is_lossy |= member.restitution < 1.0 || context.settings.friction > 0.0;
            tally.squared_speeds += member.path.velocity.length_squared();
            tally.squared_pulls += member.pull.length_squared();
        }
        for &seed in batches.iter().flat_map(|batch| &batch.seeds) {
            self.tallies[self.parents[seed as usize] as usize].has_lasting_contact = true;
        }
        for slots in pairs() {
            let tally = &mut self.tallies[self.parents[slots[0] as usize] as usize];
            if tally.has_lasting_contact && (tally.count <= SMALL || !tally.is_lossy) {
                let [a, b] = slots.map(|slot| &members[slot as usize]);
                tally.is_tangled |= a.overlaps(b, DEEP);
                tally.is_struck |= tally.count <= SMALL && is_blow(a, b, tick);
            }
        }
        (0..members.len() as u32).filter(move |&slot| self.tallies[self.root(slot)].is_packed(tick))
    }

    /// Whether [`Self::packed`] left an island with lasting contacts to the exact impacts.
    pub fn is_released(&self, slot: u32, tick: f64) -> bool {
        let tally = &self.tallies[self.root(slot)];
        tally.has_lasting_contact && !tally.is_packed(tick)
    }

    fn connect(&mut self, bodies: usize, pairs: impl Iterator<Item = [u32; 2]>) {
        self.parents.clear();
        self.parents.extend(0..bodies as u32);
        for pair in pairs {
            let [a, b] = pair.map(|slot| self.climb(slot));
            self.parents[a.max(b) as usize] = a.min(b);
        }
        // A parent is always a lower slot, so one pass upward points everything at its root.
        for slot in 0..bodies {
            self.parents[slot] = self.parents[self.parents[slot] as usize];
        }
    }

    #[inline]
    pub fn root(&self, slot: u32) -> usize {
        self.parents[slot as usize] as usize
    }

    fn climb(&mut self, mut slot: u32) -> u32 {
        while self.parents[slot as usize] != slot {
            let grandparent = self.parents[self.parents[slot as usize] as usize];
            self.parents[slot as usize] = grandparent;
            slot = grandparent;
        }
        slot
    }
}

fn is_blow(a: &Member, b: &Member, tick: f64) -> bool {
    time_until_meeting(a, b, 0.0).is_some_and(|time| {
        let least = BLOW_TICKS * tick * a.pull.length().max(b.pull.length());
        Meeting::new(a, b, &relative_path(a, b, time)).approach > least.max(0.01)
    })
}
