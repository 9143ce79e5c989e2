//! The wall index's record of each wall entity.

use std::{hash::BuildHasher, ops::Range};

use bevy::ecs::entity::{Entity, EntityHashMap};

/// Which walls the index has, and where.
#[derive(Clone, Default)]
pub(crate) struct Roster {
    pub(super) entries: EntityHashMap<Entry>,
    /// The walls that move or are loose, in their order.
    pub(super) lively: Vec<Entity>,
    /// The walls of `entries` as a query last gave them, which is quicker to compare.
    pub(super) query_order: Vec<Entity>,
    /// Whether it differs from what indexing the same walls anew would give, and by how many walls
    /// that have come loose.
    pub(super) drift: Option<usize>,
    pub has_effects: bool,
    pub has_controls: bool,
    pub has_one_way: bool,
    pub has_layers: bool,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) owner: usize,
    pub(super) pieces: Range<usize>,
    pub(super) is_loose: bool,
    pub(super) is_lively: bool,
    pub(super) is_steered: bool,
}
