//! Notes the sleeping islands that bodies come near in a tick.

use super::link_table::Link;
use crate::physics::geometry::{Bounds, LazyTree, Tree};

#[derive(Default)]
pub(super) struct SleepingIsland {
    /// The indices of the bodies' entities.
    pub bodies: Vec<u32>,
    pub links: Vec<Link>,
    pub bounds: Bounds,
    /// This tree holds each body's reach.
    pub tree: LazyTree<Bounds>,
    pub walls: u64,
    /// The sleepers' count of ticks when the island fell asleep.
    pub since: u64,
}

/// Notes the sleepers that bodies come near in a tick.
pub(super) struct WakeDetector<'a> {
    pub islands: &'a [SleepingIsland],
    pub tree: &'a Tree,
    pub disturbed: &'a mut Vec<u32>,
}

impl WakeDetector<'_> {
    #[inline]
    pub fn has_sleepers(&self) -> bool {
        !self.islands.is_empty()
    }

    #[inline]
    pub fn watch(&mut self, area: Bounds) {
        self.tree.search(area, |island, _| {
            if self.disturbed.last() != Some(&island)
                && self.islands[island as usize].tree.overlaps(area)
            {
                self.disturbed.push(island);
            }
        });
    }

    pub fn has_found_any(&self) -> bool {
        !self.disturbed.is_empty()
    }
}
