//! Motion under a constant acceleration.

use bevy::math::DVec2;

use super::Bounds;

/// The parabola `p + v t + a t²/2`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Path {
    pub position: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
}

impl Path {
    pub fn straight(position: DVec2, velocity: DVec2) -> Self {
        Self { position, velocity, acceleration: DVec2::ZERO }
    }

    #[inline]
    pub fn position_at(&self, time: f64) -> DVec2 {
        self.position + (self.velocity + self.acceleration * (0.5 * time)) * time
    }

    #[inline]
    pub fn velocity_at(&self, time: f64) -> DVec2 {
        self.velocity + self.acceleration * time
    }

    /// Holds every point of the first `duration` seconds.
    #[inline]
    pub fn bounds(&self, duration: f64) -> Bounds {
        // A parabola strays from its chord by at most a t²/8.
        let bulge = self.acceleration.abs() * (0.125 * duration * duration);
        Bounds::between(self.position, self.position_at(duration)).grown(bulge)
    }
}
