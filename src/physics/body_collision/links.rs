//! The lasting contacts that carry over from one tick to the next.

use bevy::prelude::*;

use super::sleep::Sleepers;

pub(crate) use super::link_table::Link;

/// All the links, in no meaningful order.
#[derive(Resource, Default)]
pub(crate) struct Links {
    pub(super) awake: Vec<Link>,
    pub(super) sleepers: Sleepers,
}

impl Links {
    /// Islands that are at rest soon find that out again, and go back to sleep.
    pub fn new(links: Vec<Link>) -> Self {
        Self { awake: links, ..default() }
    }

    #[cfg(test)]
    pub fn sleeping_bodies(&self) -> usize {
        self.sleepers.count()
    }

    /// Whether a body has been asleep for the whole of the latest tick.
    #[inline]
    pub fn has_slept(&self, body: Entity) -> bool {
        self.sleepers.has_slept(body)
    }

    /// Whether all that slept through the tick before the latest have slept through that too.
    pub fn have_all_slept_on(&self) -> bool {
        self.sleepers.is_undisturbed()
    }

    pub fn all(&self) -> Vec<Link> {
        self.iter().copied().collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Link> {
        self.awake.iter().chain(self.sleepers.links())
    }
}
