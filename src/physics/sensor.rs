//! Rectangles that note when a body's centre enters them, along the path that it really takes.

use bevy::{math::DVec2, prelude::*};

use super::geometry::{Bounds, Path, Tree};

#[derive(Resource, Default)]
pub(crate) struct Sensors {
    regions: Vec<Bounds>,
    tree: Tree,
}

/// Those of the tick, in no order. A body may have several for one region.
#[derive(Resource, Default)]
pub(crate) struct Entries(pub Vec<Entry>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub body: Entity,
    /// Its index among the [`Sensors`].
    pub region: usize,
    /// In seconds from the start of the tick.
    pub time: f64,
    pub position: DVec2,
}

impl Sensors {
    pub fn new(regions: Vec<Bounds>) -> Self {
        let tree = Tree::new(&mut regions.iter().copied().zip(0..).collect::<Vec<_>>());
        Self { regions, tree }
    }

    /// `None` if there are none, so that a tick pays nothing for them.
    pub(super) fn any(&self) -> Option<&Self> {
        (!self.regions.is_empty()).then_some(self)
    }

    /// Adds to `entries` each region that `body` is in, on a `path` from `start` for `duration`.
    pub(super) fn sweep(
        &self,
        body: Entity,
        (path, start, duration): (&Path, f64, f64),
        entries: &mut Vec<Entry>,
    ) {
        let known = entries.len();
        self.tree.search(path.bounds(duration), |region, _| {
            let region = region as usize;
            // A body that rattles in a region would otherwise have an entry for each leg.
            let is_known = entries[..known]
                .iter()
                .rev()
                .take_while(|entry| entry.body == body)
                .any(|entry| entry.region == region);
            if !is_known && let Some(time) = path.first_entry(&self.regions[region], duration) {
                let position = path.position_at(time);
                entries.push(Entry { body, region, time: start + time, position });
            }
        });
    }
}
