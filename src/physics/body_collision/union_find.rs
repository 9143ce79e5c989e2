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
        pairs.for_each(|pair| {
            let [a, b] = pair.map(|number| self.climb(number));
            self.parents[a.max(b) as usize] = a.min(b);
        });
        // A parent is always lower, so one pass upward points everything at its root.
        for number in 0..count {
            self.parents[number] = self.parents[self.parents[number] as usize];
        }
    }

    #[inline]
    pub fn root(&self, number: usize) -> usize {
        self.parents[number] as usize
    }

    #[inline]
    fn climb(&mut self, mut number: u32) -> u32 {
        while self.parents[number as usize] != number {
            let grandparent = self.parents[self.parents[number as usize] as usize];
            self.parents[number as usize] = grandparent;
            number = grandparent;
        }
        number
    }
}
