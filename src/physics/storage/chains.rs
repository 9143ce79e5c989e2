//! Finds the items of a list by a number that each has.

use super::buffers::refill;

const NONE: u32 = u32::MAX;

/// Chains of items whose ids end in the same bits.
#[derive(Clone, Default)]
pub(in crate::physics) struct Chains {
    heads: Vec<u32>,
    next: Vec<u32>,
}

impl Chains {
    pub fn fill(&mut self, ids: impl ExactSizeIterator<Item = u64>) {
        refill(&mut self.heads, ids.len().next_power_of_two(), NONE);
        let mask = self.heads.len() - 1;
        let link = |(index, id)| std::mem::replace(&mut self.heads[id as usize & mask], index);
        self.next.clear();
        self.next.extend((0..).zip(ids).map(link));
    }

    /// The places of the items with this `id`, among some others. The last comes first.
    #[inline]
    pub fn of(&self, id: u64) -> impl Iterator<Item = usize> {
        let head = self.heads.get(id as usize & self.heads.len().wrapping_sub(1));
        let indices = std::iter::successors(head, |&&index| self.next.get(index as usize));
        indices.take_while(|&&index| index != NONE).map(|&index| index as usize)
    }
}
