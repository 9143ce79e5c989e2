//! The components of a body. Spawning a [`Hitbox`] brings the others with their defaults.

use bevy::{math::DVec2, prelude::*};

use super::vec2::convert_vectors;
use crate::physics::{
    CollisionLayers, Position,
    geometry::{RoundedBox, direction},
};

/// In metres per second.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Velocity(pub DVec2);

impl Velocity {
    /// From a heading in degrees, where 0 is up and 90 is right, and a speed in metres per second.
    ///
    /// ```
    /// # use rebond::prelude::*;
    /// assert_eq!(Velocity::from_heading(90.0, 2.0).0, DVec2::new(2.0, 0.0));
    /// ```
    pub fn from_heading(heading: f64, speed: f64) -> Self {
        let unit = direction(heading);
        Self(DVec2::new(unit.y, unit.x) * speed)
    }

    /// The heading in degrees, from -180 to 180.
    pub fn heading(&self) -> f64 {
        libm::atan2(self.x, self.y).to_degrees()
    }
}

/// A copy of what a tick changes in a body, for whatever holds one outside its entity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motion {
    pub position: DVec2,
    pub velocity: DVec2,
}

impl Motion {
    #[inline]
    pub fn new(position: DVec2, velocity: DVec2) -> Self {
        Self { position, velocity }
    }
}

/// A body's acceleration in this tick, in metres per second squared: gravity, its force and seek.
///
/// It is set anew in [`PhysicsSystems::Accelerate`](crate::physics::PhysicsSystems); add your own forces
/// after that. Drag is not in it, because a bounce turns drag round in the middle of a tick.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Acceleration(pub DVec2);

convert_vectors!(Velocity, Acceleration);

/// A body's own K, from 0 to 10. Without this component it has the world's.
///
/// It does nothing on a wall; see [`Wall::with_restitution`](crate::physics::Wall::with_restitution).
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
pub struct Restitution(pub f64);

/// In kilograms, above zero. It matters only between bodies.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Mass(pub f64);

impl Default for Mass {
    fn default() -> Self {
        Self(1.0)
    }
}

/// How many impacts a body has had.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Deref, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct BounceCount(pub u64);

/// A body's place in the order of spawning. A body without one gets it on its first tick.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(clone_behavior = Ignore)]
pub(crate) struct BodyId(pub u64);

/// Whether a body needs no more moving in this tick: it sleeps, or contact with others has moved it.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct Moved(pub bool);

/// The size that other bodies have made room for. A body that is new or resized differs from
/// it, and so stays where it was put.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SettledSize(Vec2);

impl SettledSize {
    pub fn of(hitbox: &Hitbox) -> Self {
        match *hitbox {
            Hitbox::Circle { radius } => Self(Vec2::X * radius as f32),
            Hitbox::Box { size } => Self(size.as_vec2()),
        }
    }
}

/// The shape that collides. It makes an entity a body.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Position = Position::PLACEHOLDER, Velocity, Acceleration, Mass, BounceCount, Moved, SettledSize)]
#[non_exhaustive]
pub enum Hitbox {
    /// A circle.
    Circle {
        /// In metres, 0.001 or more.
        radius: f64,
    },
    /// An upright box, which never rotates.
    Box {
        /// Width and height in metres, each 0.002 or more.
        size: DVec2,
    },
}

impl Default for Hitbox {
    fn default() -> Self {
        Self::Circle { radius: 0.2 }
    }
}

impl Hitbox {
    /// A circle of this radius in metres, as an `f32` or an `f64`.
    pub fn circle(radius: impl Into<f64>) -> Self {
        Self::Circle { radius: radius.into() }
    }

    /// A box of this width and height in metres, as a `Vec2` or a `DVec2`.
    pub fn rectangle(size: impl Into<DVec2>) -> Self {
        Self::Box { size: size.into() }
    }

    /// Half of its width and height, in metres.
    #[inline]
    pub fn half_size(&self) -> DVec2 {
        match *self {
            Self::Circle { radius } => DVec2::splat(radius),
            Self::Box { size } => size * 0.5,
        }
    }

    #[inline]
    pub(crate) fn shape(&self) -> RoundedBox {
        match *self {
            Self::Circle { radius } => RoundedBox::new(DVec2::ZERO, radius),
            Self::Box { size } => RoundedBox::new(size * 0.5, 0.0),
        }
    }

    /// The shape of a body that has these `layers`, if any.
    #[inline]
    pub(crate) fn on(&self, layers: Option<&CollisionLayers>) -> RoundedBox {
        RoundedBox { layers: layers.copied().unwrap_or_default(), ..self.shape() }
    }
}
