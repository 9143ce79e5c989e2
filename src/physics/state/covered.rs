//! The entities that belong to the simulation's state.

use bevy::{
    ecs::{entity_disabling::DefaultQueryFilters, query::QueryData},
    prelude::*,
};

use crate::physics::{Portal, Position, Wall};

/// Makes a [`Checkpoint`](crate::physics::Checkpoint) cover an entity. One that has a [`Position`], a [`Wall`] or a [`Portal`] all its life needs
/// no such mark.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Rollback;

pub(super) type Covered =
    Or<(With<Position>, With<Wall>, With<Portal>, With<Rollback>, With<Original>)>;

/// The entity that this one first was, before it was despawned and a checkpoint brought it back.
#[derive(Component, Clone, Copy)]
#[component(clone_behavior = Ignore)]
pub(super) struct Original(pub Entity);

/// Queries the covered entities, the disabled ones too.
pub(super) fn covered_query<D: QueryData>(world: &mut World) -> QueryState<D, Covered> {
    let filters = std::mem::replace(&mut *world.resource_mut(), DefaultQueryFilters::empty());
    let query = world.query_filtered();
    *world.resource_mut() = filters;
    query
}
