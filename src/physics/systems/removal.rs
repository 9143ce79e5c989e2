//! Bodies that leave the world in a tick.

use bevy::{math::DVec2, prelude::*};

use crate::physics::{BodyId, Ledger, Position, WorldSettings, storage::columns::Columns};

/// A body has been despawned, because a moving wall or a [`Paddle`](crate::physics::Paddle) left it no room.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crushed {
    /// The entity that it was.
    pub body: Entity,
    /// Where it was, in metres.
    pub position: DVec2,
}

/// A body has been despawned, because it was beyond the [reach](WorldSettings::reach) of an open world.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Escaped {
    /// The entity that it was.
    pub body: Entity,
    /// Where it was, in metres.
    pub position: DVec2,
}

#[derive(Resource, Default)]
pub(crate) struct Removals {
    /// The bodies removed in the latest tick. Its [`Bounce`](crate::physics::Bounce) messages may
    /// still name them.
    pub done: Vec<Removal>,
    /// Bodies that are to go at the end of the tick, and so are not crushed in it.
    pub requested: Vec<Entity>,
    /// Bodies that a moving wall has left no room. They also go at the end of the tick.
    pub(in crate::physics) crushed: Vec<Entity>,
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
    Requested,
    Crushed,
    Escaped,
}

pub(in crate::physics) fn remove_escapees(
    settings: Res<WorldSettings>,
    bodies: Columns<(Entity, &Position, &BodyId)>,
    mut commands: Commands,
) {
    let reach = settings.reach();
    let is_beyond = |(_, at, _): &(Entity, &Position, &BodyId)| at.abs().cmpgt(reach).any();
    for (body, ..) in bodies.iter().filter(is_beyond) {
        commands.queue(move |world: &mut World| remove_body(world, body, Cause::Escaped));
    }
}

pub(in crate::physics) fn remove_bodies(mut commands: Commands, mut removals: ResMut<Removals>) {
    let Removals { done, requested, crushed } = &mut *removals;
    done.clear();
    for (bodies, cause) in [(requested, Cause::Requested), (crushed, Cause::Crushed)] {
        for body in bodies.drain(..) {
            commands.queue(move |world: &mut World| remove_body(world, body, cause));
        }
    }
}

/// Does nothing to a body that is already gone.
fn remove_body(world: &mut World, entity: Entity, cause: Cause) {
    if let (Some(&id), Some(&Position(position))) = (world.get(entity), world.get(entity)) {
        world.resource_mut::<Removals>().done.push(Removal { entity, id, position, cause });
        match cause {
            Cause::Crushed => _ = world.write_message(Crushed { body: entity, position }),
            Cause::Escaped => _ = world.write_message(Escaped { body: entity, position }),
            Cause::Requested => {}
        }
        Ledger::enter_body(world, entity, -1.0);
        world.despawn(entity);
    }
}
