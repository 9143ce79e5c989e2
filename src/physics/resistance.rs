//! What slows a body that touches nothing.

use bevy::math::DVec2;

/// The air drag on a body over some time.
#[derive(Clone, Copy)]
pub(crate) struct Resistance {
    drag: f64,
    /// The share of an acceleration that drag leaves, on average.
    pub damping: f64,
}

impl Resistance {
    pub fn new(drag: f64, duration: f64) -> Self {
        Self { drag, damping: damping(drag, duration) }
    }

    /// The constant acceleration that ends on the velocity of the true motion.
    #[inline(always)]
    pub fn acceleration(&self, velocity: DVec2, applied: DVec2) -> DVec2 {
        (applied - velocity * self.drag) * self.damping
    }
}

/// The share of an acceleration that `drag` leaves, on average, over `duration`.
#[inline]
pub(crate) fn damping(drag: f64, duration: f64) -> f64 {
    let x = drag * duration;
    if x > 0.0 { -libm::expm1(-x) / x } else { 1.0 }
}
