//! A wall's material: its K, friction, belt and spring.

use bevy::{math::DVec2, prelude::*};

use crate::physics::CollisionLayers;

/// What a [`Wall`](crate::physics::Wall) does to a body that touches it. `None` leaves a value to the body or the world.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Surface {
    /// K, from 0 to 10. Above 1 the wall is a trampoline.
    pub restitution: Option<f64>,
    /// The friction coefficient.
    pub friction: Option<f64>,
    /// See [`WorldSettings::grip`](crate::physics::WorldSettings::grip).
    pub grip: Option<f64>,
    /// See [`WorldSettings::rolling_resistance`](crate::physics::WorldSettings::rolling_resistance).
    pub rolling_resistance: Option<f64>,
    /// A belt: the speed in metres per second at which the surface moves along itself, toward the
    /// wall's last point, or counter-clockwise.
    pub belt: Option<f64>,
    /// A spring: the x velocity that it gives, in metres per second.
    pub launch_vx: Option<f64>,
    /// A spring: the y velocity that it gives, in metres per second.
    pub launch_vy: Option<f64>,
    /// Solid only from its left as one follows its points, or a circle from outside.
    pub one_way: bool,
    /// Which bodies it stops.
    pub layers: CollisionLayers,
}

impl Surface {
    /// Whether the surface sets a velocity.
    pub(crate) fn is_spring(&self) -> bool {
        self.launch_vx.is_some() || self.launch_vy.is_some()
    }

    /// `velocity`, with the parts that its spring sets.
    pub(crate) fn launch(&self, velocity: DVec2) -> DVec2 {
        DVec2::new(self.launch_vx.unwrap_or(velocity.x), self.launch_vy.unwrap_or(velocity.y))
    }

    /// The K between the surface and a body whose own K is `body`.
    #[inline]
    pub(crate) fn restitution_with(&self, body: f64) -> f64 {
        self.restitution.unwrap_or(body)
    }

    /// The friction between the surface and a body whose own friction is `body`.
    #[inline]
    pub(crate) fn friction_with(&self, body: f64) -> f64 {
        self.friction.unwrap_or(body)
    }
}
