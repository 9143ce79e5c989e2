//! What a world holds, declared once, and the two ways to copy it.
//!
//! A [`Checkpoint`] is quick and keeps a program's entities, for rollback. A [`Snapshot`] is small
//! and spawns its entities anew, for undo and rewind. Both copy what the registry lists.

mod checkpoint;
mod covered;
mod packed;
mod parts;
mod registry;
mod snapshot;

use bevy::{ecs::entity_disabling::Disabled, math::DVec2, prelude::*};

use super::{
    body_collision::links::Links,
    components::wall_parts::{Divider, PistonHome},
    systems::{admission::CopiedLayers, occupancy::Departures},
    *,
};
pub use checkpoint::Checkpoint;
pub use covered::Rollback;
pub use registry::RollbackApp;
pub(crate) use registry::StateDeclaration;
#[cfg(test)]
pub(crate) use registry::StateRegistry;
pub(crate) use snapshot::{Snapshot, despawn_all};

pub(super) fn declare(world: &mut World) {
    world.register_component::<covered::Original>();
    StateDeclaration(world)
        .component::<Rollback>()
        .component_with_heap::<Wall>(|wall| wall.shape.segment_count() * size_of::<DVec2>())
        .component::<WallId>()
        .repeated_component::<Surface>()
        .component::<WallMotion>()
        .component::<Control>()
        .component::<Hinge>()
        .component_with_heap::<Gate>(|gate| gate.opened_by.as_ref().map_or(0, String::len))
        .component::<Portal>()
        .repeated_component::<Effects>()
        .component::<WallColor>()
        .component::<Divider>()
        .component::<PistonHome>()
        .component::<CopiedLayers>()
        // Inserting a paddle sets its position, so the saved position comes after it.
        .component::<Paddle>()
        .component::<Position>()
        .component::<Velocity>()
        .component::<BounceCount>()
        .component::<BodyId>()
        .repeated_component::<Mass>()
        .repeated_component::<Hitbox>()
        .repeated_component::<SettledSize>()
        .repeated_component::<Restitution>()
        .repeated_component::<Friction>()
        .repeated_component::<AirDrag>()
        .repeated_component::<GravityScale>()
        .component::<Spin>()
        .repeated_component::<Inertia>()
        .component::<Rope>()
        .component::<Wheel>()
        .repeated_component::<CollisionLayers>()
        .component::<ConstantForce>()
        .component::<Painted>()
        .component::<Sensor>()
        .component::<Occupants>()
        .component::<Faulty>()
        .component::<FollowPosition>()
        .component_with_heap::<Name>(|name| name.len())
        .component::<Disabled>()
        .resource::<WorldSettings>()
        .resource::<Clock>()
        .resource::<NextIds>()
        .resource::<Seek>()
        .resource::<Score>()
        .resource::<Input>()
        .resource::<Ledger>()
        .resource::<Departures>()
        .part_of_resource(
            Links::all,
            |links, all| *links = Links::new(all),
            |all| size_of_val(&**all),
        );
}
