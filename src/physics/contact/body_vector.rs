//! The three parts of a body's velocity, impulse or inverse mass.

use bevy::math::DVec2;

use crate::physics::exact_sum::larger;

/// The x, y and rotational parts, padded to one register.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(super) struct BodyVector(pub [f64; 4]);

impl BodyVector {
    pub const ZERO: Self = Self([0.0; 4]);

    #[inline(always)]
    pub fn new(linear: DVec2, surface_speed: f64) -> Self {
        Self([linear.x, linear.y, surface_speed, 0.0])
    }

    #[inline(always)]
    pub fn linear(&self) -> DVec2 {
        DVec2::new(self.0[0], self.0[1])
    }

    #[inline(always)]
    pub fn surface_speed(&self) -> f64 {
        self.0[2]
    }

    /// This velocity after an `impulse`.
    #[inline(always)]
    pub fn pushed(self, inverse_mass: &Self, impulse: &Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] + inverse_mass.0[i] * impulse.0[i]))
    }

    /// A `share` of 1 gives exactly `other`.
    #[inline(always)]
    pub fn lerp(self, other: Self, share: f64) -> Self {
        Self(std::array::from_fn(|i| other.0[i] + (self.0[i] - other.0[i]) * (1.0 - share)))
    }

    #[inline(always)]
    pub fn largest(&self) -> f64 {
        larger(larger(self.0[0].abs(), self.0[1].abs()), self.0[2].abs())
    }
}
