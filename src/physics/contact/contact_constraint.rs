//! The one constraint of the contact solver, and its impulses.

use bevy::math::DVec2;

use crate::physics::exact_sum::Quantum;

/// The body number that stands for every wall and rope.
pub(crate) const WALL: u32 = u32::MAX;
/// The weight of a rolling constraint in the mass splitting. At 1 it would slow the other two.
pub(super) const ROLLING_WEIGHT: f64 = 0.5;

/// What a contact gives its first body, in newton seconds. The second gets the opposite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Impulse {
    pub normal: f64,
    /// The impulse along the normal turned counter-clockwise.
    pub tangent: f64,
    /// The impulse against rolling, at the smaller radius that turns.
    pub rolling: f64,
}

impl std::ops::Mul<f64> for Impulse {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        let Self { normal, tangent, rolling } = self;
        Self { normal: normal * factor, tangent: tangent * factor, rolling: rolling * factor }
    }
}

/// Keeps a body from moving into a wall, a rope or another body. It pushes, and never pulls.
///
/// A hinged wall takes part as a body that moves along x, at the speed of its tip.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactConstraint {
    /// The second body may be [`WALL`].
    pub bodies: [u32; 2],
    /// The normal points toward the first body.
    pub normal: DVec2,
    /// The least relative speed along the normal.
    pub least_speed: f64,
    /// The relative speed along the tangent at which nothing slips.
    pub wall_speed: f64,
    pub friction: f64,
    /// Whether friction acts on the bodies' centres, and so leaves their spin alone.
    pub ignores_spin: bool,
    pub rolling_resistance: f64,
    /// The radius at which rolling resistance acts, divided by each body's own.
    pub arms: [f64; 2],
    /// If the second body is a hinged wall: the velocity of the point of contact, for each metre a
    /// second of the tip.
    pub lever: DVec2,
    pub is_hinged: bool,
    /// If this is above zero, the constraint is a motor, and this is the most that it gives.
    pub motor_impulse: f64,
    /// A solve starts from this impulse, and leaves its answer here.
    pub impulse: Impulse,
}

impl ContactConstraint {
    #[inline]
    pub fn is_with_wall(&self) -> bool {
        self.bodies[1] == WALL || self.is_hinged
    }

    /// The impulse on the first body's centre.
    #[inline]
    pub fn linear_impulse(&self) -> DVec2 {
        self.normal * self.impulse.normal + self.normal.perp() * self.impulse.tangent
    }

    /// The velocity at the contact of the second body, which has this `velocity`.
    #[inline]
    pub fn second_velocity(&self, velocity: DVec2) -> DVec2 {
        if self.is_hinged { self.lever * velocity.x } else { velocity }
    }

    /// The opposite of what the second body gets, when the first gets this `impulse`. Both are rounded
    /// to the `quantum`.
    #[inline]
    pub(super) fn second_impulse(&self, impulse: DVec2, quantum: Quantum) -> DVec2 {
        if self.is_hinged { DVec2::X * quantum.round(self.lever.dot(impulse)) } else { impulse }
    }

    /// The shares of the second body's inverse mass that the normal and the tangent feel.
    #[inline]
    pub(super) fn second_shares(&self) -> DVec2 {
        let arms = DVec2::new(self.normal.dot(self.lever), self.normal.perp_dot(self.lever));
        if self.is_hinged { arms * arms } else { DVec2::ONE }
    }

    pub fn presses_on_wall(&self) -> bool {
        self.is_with_wall() && self.impulse.normal > 0.0
    }
}
