//! The clusters of a tick: each is a few bodies that bear each other.

use std::ops::Range;

use bevy::math::DVec2;

use super::{links::Link, member::Member};

pub(super) const MOST_BODIES: usize = 32;

/// A cluster lasts as long as its members' paths do.
#[derive(Default)]
pub(super) struct Clusters {
    all: Vec<Cluster>,
    slots: Vec<u32>,
    bonds: Vec<Bond>,
    /// By slot, for a member that is in one.
    numbers: Vec<u32>,
}

struct Cluster {
    slots: Range<usize>,
    bonds: Range<usize>,
}

pub(super) struct Bond {
    pub slots: [u32; 2],
    /// On the first.
    pub force: DVec2,
}

impl Clusters {
    pub fn clear(&mut self) {
        self.all.clear();
        self.slots.clear();
        self.bonds.clear();
    }

    /// The tick has so many `members` in all.
    pub fn add(
        &mut self,
        slots: impl Iterator<Item = u32>,
        bonds: impl Iterator<Item = Bond>,
        members: usize,
    ) {
        let (first_slot, first_bond) = (self.slots.len(), self.bonds.len());
        self.slots.extend(slots);
        self.bonds.extend(bonds);
        self.numbers.resize(members, 0);
        for &slot in &self.slots[first_slot..] {
            self.numbers[slot as usize] = self.all.len() as u32;
        }
        self.all.push(Cluster {
            slots: first_slot..self.slots.len(),
            bonds: first_bond..self.bonds.len(),
        });
    }

    #[inline]
    fn of(&self, slot: u32, member: &Member) -> Option<&Cluster> {
        member.is_in_cluster().then(|| &self.all[self.numbers[slot as usize] as usize])
    }

    /// The slots of a member's cluster, if it is in one.
    pub fn mates(&self, slot: u32, member: &Member) -> &[u32] {
        self.of(slot, member).map_or(&[], |cluster| &self.slots[cluster.slots.clone()])
    }

    /// Whether a cluster's leg already keeps these two apart.
    #[inline]
    pub fn holds(&self, [a, b]: [u32; 2], members: &[Member]) -> bool {
        self.of(a, &members[a as usize]).is_some_and(|cluster| {
            let mut bonds = self.bonds[cluster.bonds.clone()].iter();
            bonds.any(|bond| bond.slots == [a, b] || bond.slots == [b, a])
        })
    }

    /// The loaded contacts of the clusters that last to the end of the tick.
    pub fn links(&self, members: &[Member]) -> impl Iterator<Item = Link> {
        let lasts = |cluster: &&Cluster| {
            let slot = self.slots[cluster.slots.start];
            self.of(slot, &members[slot as usize]).is_some_and(|own| own.slots == cluster.slots)
        };
        let bonds = self.all.iter().filter(lasts).flat_map(|own| &self.bonds[own.bonds.clone()]);
        bonds.filter(|bond| bond.force != DVec2::ZERO).map(|bond| {
            let [a, b] = bond.slots.map(|slot| members[slot as usize].id);
            Link::between(a, b, bond.force)
        })
    }
}
