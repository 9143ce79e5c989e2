//! Bodies that leave the world in a tick.

use bevy::{math::DVec2, prelude::*};

use super::{BodyId, Ledger, Position};

/// A body has been despawned, because a moving wall or a [`Paddle`](super::Paddle) left it no room.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crushed {
    /// The entity that it was.
    pub body: Entity,
    /// Where it was, in metres.
    pub position: DVec2,
}

/// Those of the latest tick. Its [`Bounce`](super::Bounce) messages may still name them.
#[derive(Resource, Default)]
pub(crate) struct Removals {
    pub done: Vec<Removal>,
    /// Bodies that a moving wall has left no room, and that go at the end of the tick.
    pub(super) crushed: Vec<Entity>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Removal {
    pub entity: Entity,
    pub id: BodyId,
    pub position: DVec2,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Crushed,
    Drain,
    Goal,
    Hazard,
    /// A wheel reached a goal, turning the wrong way.
    WrongWay,
}

/// Does nothing to a body that is already gone.
pub(crate) fn remove_body(world: &mut World, entity: Entity, cause: Cause) {
    if let (Some(&id), Some(&Position(position))) = (world.get(entity), world.get(entity)) {
        world.resource_mut::<Removals>().done.push(Removal { entity, id, position, cause });
        if cause == Cause::Crushed {
            world.write_message(Crushed { body: entity, position });
        }
        Ledger::enter_body(world, entity, -1.0);
        world.despawn(entity);
    }
}

pub(super) fn remove_crushed_bodies(mut commands: Commands, mut removals: ResMut<Removals>) {
    removals.done.clear();
    for body in removals.crushed.drain(..) {
        commands.queue(move |world: &mut World| remove_body(world, body, Cause::Crushed));
    }
}
