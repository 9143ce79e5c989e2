//! A sensor, its occupants, and the messages of bodies that enter and leave it.

use bevy::{ecs::entity::MapEntities, math::DVec2, prelude::*};

use crate::physics::{Hitbox, Position};

/// A shape at the entity's [`Position`], which notes the bodies that overlap it and stops none.
///
/// It follows each body's true path, so no speed skips it. On a body, it leaves that body out, and keeps
/// through a tick the velocity that the body began it with. Any other stands still, and may be moved between ticks.
/// [`CollisionLayers`](crate::physics::CollisionLayers) choose what it notes.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// let mut app = App::new();
/// let world = app.add_plugins(PhysicsPlugin::default()).world_mut();
/// world.spawn((Sensor::circle(0.1), Position(DVec2::X)));
/// world.spawn((Hitbox::Circle { radius: 0.2 }, Velocity(DVec2::new(100.0, 0.0))));
/// world.run_schedule(FixedUpdate);
/// let left = world.resource_mut::<Messages<SensorLeft>>().drain().next().unwrap();
/// assert!((left.time - 0.013).abs() < 1e-9);
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Position = Position::PLACEHOLDER, Occupants)]
#[non_exhaustive]
pub struct Sensor {
    /// A circle or an upright box.
    pub shape: Hitbox,
}

impl Sensor {
    /// A circular sensor of this radius, in metres.
    pub fn circle(radius: f64) -> Self {
        Self { shape: Hitbox::Circle { radius } }
    }

    /// A rectangular sensor of this width and height, in metres.
    pub fn rectangle(size: DVec2) -> Self {
        Self { shape: Hitbox::Box { size } }
    }
}

/// The bodies that were in a [`Sensor`] at the end of the latest tick.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[component(clone_behavior = Ignore)]
pub struct Occupants(#[entities] pub(in crate::physics) Vec<Occupant>);

#[derive(Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
pub(in crate::physics) struct Occupant {
    pub id: u64,
    #[entities]
    pub body: Entity,
    /// Where the body came in.
    pub position: DVec2,
}

impl Occupants {
    /// The oldest body first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.0.iter().map(|occupant| occupant.body)
    }

    /// Whether this body is one of them.
    pub fn contains(&self, body: Entity) -> bool {
        self.iter().any(|occupant| occupant == body)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A body has begun to overlap a [`Sensor`]. It is a message, and an event for the sensor's observers.
///
/// The messages come in time order. A body that appears in a sensor enters it as its next tick starts.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SensorEntered {
    /// The entity with the [`Sensor`].
    #[event_target]
    pub sensor: Entity,
    /// The body.
    pub body: Entity,
    /// The simulated time, in seconds.
    pub time: f64,
    /// The body's centre then, in metres.
    pub position: DVec2,
}

/// A body has ceased to overlap a [`Sensor`]. It is a message, and an event for the sensor's observers.
///
/// The messages come in time order. A body that is despawned or put elsewhere leaves as the next
/// tick starts. So do all that were in a sensor which is despawned, removed or disabled.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SensorLeft {
    /// The entity with the [`Sensor`], which may be gone.
    #[event_target]
    pub sensor: Entity,
    /// The body, which may be gone.
    pub body: Entity,
    /// The simulated time, in seconds.
    pub time: f64,
    /// The body's centre then, in metres. If it left as the tick started, this is where it came in.
    pub position: DVec2,
}
