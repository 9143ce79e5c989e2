//! The record and the messages of the bodies that leave the world.

use bevy::{math::DVec2, prelude::*};

use crate::physics::BodyId;

/// A body has been despawned, because a moving wall or a [`Paddle`](crate::physics::Paddle) left it no room.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crushed {
    /// The entity that it was.
    pub body: Entity,
    /// Where it was, in metres.
    pub position: DVec2,
}

/// A body has been despawned, because it was beyond the [reach](crate::physics::WorldSettings::reach) of an open world.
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
