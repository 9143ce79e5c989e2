//! Union-find: sorts numbered things into the sets that pairs join them in.

/// Each set's root is its lowest number.
#[derive(Default)]
pub(super) struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    pub fn connect(&mut self, count: usize, pairs: impl Iterator<Item = [u32; 2]>) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
        pairs.for_each(|[a, b]| self.join(a, b));
        // A parent is always lower, so one pass upward points everything at its root.
        for number in 0..count {
            self.parents[number] = self.parents[self.parents[number] as usize];
        }
    }

    #[inline]
    pub fn root(&self, number: usize) -> usize {
        self.parents[number] as usize
    }

    /// This is Rem's algorithm, which stops as soon as the two paths meet.
    #[inline]
    fn join(&mut self, mut a: u32, mut b: u32) {
        loop {
            let (above_a, above_b) = (self.parents[a as usize], self.parents[b as usize]);
            let (low, high) = (above_a.min(above_b), above_a.max(above_b));
            let (kept, moved) = if above_a < above_b { (a, b) } else { (b, a) };
            self.parents[moved as usize] = low;
            if (low == high) | (moved == high) {
                return;
            }
            (a, b) = (kept, high);
        }
    }
}
