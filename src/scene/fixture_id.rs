//! The number that identifies a fixture.

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use crate::physics::NextIds;

/// Names a fixture across undo and rewind, which its entity does not. A wall's is its `WallId`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(clone_behavior = Ignore)]
pub(crate) struct FixtureId(pub u64);

/// Numbers a fixture that a program has spawned.
pub(super) fn number(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().entity(entity).queue_silenced(|mut fixture: EntityWorldMut| {
        if !fixture.contains::<FixtureId>() {
            let id =
                fixture.world_scope(|world| world.get_resource_or_init::<NextIds>().take_wall());
            fixture.insert(FixtureId(id.0));
        }
    });
}
