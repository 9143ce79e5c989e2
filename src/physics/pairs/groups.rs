//! Sorts bodies into groups that are connected by being near each other.

/// A union-find forest, in which each group's root is its lowest slot.
#[derive(Default)]
pub(super) struct Groups {
    parents: Vec<u32>,
}

impl Groups {
    pub fn connect(&mut self, bodies: usize, pairs: impl Iterator<Item = [u32; 2]>) {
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
