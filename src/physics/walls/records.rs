//! The wall index's record of each wall entity.

use std::ops::Range;

use bevy::ecs::entity::{Entity, EntityHashMap};

/// Which walls the index has, and where.
#[derive(Clone, Default)]
pub(crate) struct WallRecords {
    pub(super) entries: EntityHashMap<WallRecord>,
    /// How many of the index's owners are the border and the walls.
    pub(super) wall_owners: usize,
    /// The walls that move or are loose, in their order.
    pub(super) dynamic: Vec<Entity>,
    /// The walls of `entries` in the order that a query last gave them, which is quicker to compare.
    pub(super) query_order: Vec<Entity>,
    /// This is `Some` once the index differs from a fresh one of the same walls. It counts the
    /// walls that have come loose.
    pub(super) drift: Option<usize>,
    pub has_effects: bool,
    pub has_controls: bool,
    pub has_one_way: bool,
    pub has_layers: bool,
}

#[derive(Clone)]
pub(super) struct WallRecord {
    pub(super) owner: usize,
    pub(super) pieces: Range<usize>,
    pub(super) is_loose: bool,
    pub(super) is_dynamic: bool,
    pub(super) is_steered: bool,
}
