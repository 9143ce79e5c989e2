//! A contact as a program sees it, and the messages of its start and its end.

use bevy::{ecs::entity::MapEntities, math::DVec2, prelude::*};

use crate::physics::Obstacle;

/// Two things that touch, as one of them feels it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The body or the wall that feels it.
    pub entity: Entity,
    /// What that touches.
    pub other: Obstacle,
    /// Where they touch, in metres.
    pub point: DVec2,
    /// The unit normal, pointing toward `entity`.
    pub normal: DVec2,
    /// The force on `entity`, friction included, in newtons. An impact's is in its
    /// [`Bounce::impulse`](crate::physics::Bounce::impulse).
    pub force: DVec2,
}

impl Contact {
    /// The contact as its other side feels it, if that is an entity. The first side must be a body.
    #[inline]
    pub(in crate::physics) fn mirrored(&self) -> Option<Self> {
        let Self { entity, other, point, normal, force } = *self;
        Some(Self {
            entity: other.entity()?,
            other: Obstacle::Body(entity),
            point,
            normal: -normal,
            force: -force,
        })
    }
}

impl MapEntities for Contact {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.entity.map_entities(mapper);
        if let Obstacle::Wall(other) | Obstacle::Body(other) | Obstacle::Portal(other) =
            &mut self.other
        {
            other.map_entities(mapper);
        }
    }
}

/// Two things have begun to touch, by an impact or however gently. It needs the
/// [`ContactPlugin`](crate::physics::ContactPlugin).
///
/// There is one message for the two, in which `entity` is the body, or the older of two. The observers
/// of each hear of it with their own as `entity`, and so a global observer hears of it twice.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactStarted {
    /// The body or the wall that is told.
    pub entity: Entity,
    /// What that has come to touch.
    pub other: Obstacle,
    /// The simulated time of the impact in seconds, or with none, of the tick's end.
    pub time: f64,
    /// Where they touch, in metres.
    pub point: DVec2,
    /// The unit normal, pointing toward `entity`.
    pub normal: DVec2,
}

/// Two things have ceased to touch. There is one for each [`ContactStarted`], in the same tick if that
/// was a bounce. If one of the two is despawned or disabled, it comes in the next tick.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactEnded {
    /// The body or the wall that is told, which may be gone.
    pub entity: Entity,
    /// What that touched, which may be gone.
    pub other: Obstacle,
}
