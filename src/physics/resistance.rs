//! What slows a body that touches nothing: air drag, and friction with a table's cloth.

use bevy::math::DVec2;

use super::tolerances::INSTANT;

/// What acts against a body's motion over some time.
#[derive(Clone, Copy)]
pub(crate) struct Resistance {
    drag: f64,
    /// The deceleration by the cloth.
    cloth: f64,
    duration: f64,
    /// The share of an acceleration that drag leaves, on average.
    pub damping: f64,
}

impl Resistance {
    pub fn new(drag: f64, cloth: f64, duration: f64) -> Self {
        Self { drag, cloth, duration, damping: damping(drag, duration) }
    }

    pub fn without_cloth(self) -> Self {
        Self { cloth: 0.0, ..self }
    }

    /// The most speed that the cloth takes.
    #[inline]
    pub fn braking(&self) -> f64 {
        self.cloth * self.duration * self.damping
    }

    /// The constant acceleration that ends on the velocity of the true motion. On cloth that is exact
    /// along a line, and second order on a curve.
    #[inline(always)]
    pub fn acceleration(&self, velocity: DVec2, applied: DVec2) -> DVec2 {
        let in_air = (applied - velocity * self.drag) * self.damping;
        if self.cloth > 0.0 { self.on_cloth(velocity, in_air) } else { in_air }
    }

    #[inline(never)]
    fn on_cloth(&self, velocity: DVec2, in_air: DVec2) -> DVec2 {
        if (velocity + in_air * self.duration).length() <= self.braking() {
            return (DVec2::ZERO - velocity) / self.duration.max(INSTANT);
        }
        // Friction that is opposed to the mean velocity does exactly its work over the distance.
        let heading = (velocity + in_air * (0.5 * self.duration)).normalize_or_zero();
        in_air - heading * (self.cloth * self.damping)
    }

    /// The time at which the cloth stops a moving body, if that is within the duration.
    #[inline(always)]
    pub fn time_to_stop(&self, velocity: DVec2, applied: DVec2) -> Option<f64> {
        if self.cloth == 0.0 || velocity == DVec2::ZERO {
            return None;
        }
        // This is the first root of |v + a t| = cloth t.
        let speed = velocity.length();
        let heading = velocity.normalize_or_zero();
        let spare = (self.cloth.powi(2) - heading.perp_dot(applied).powi(2)).sqrt();
        let without_drag = speed / (spare - heading.dot(applied));
        let time = match self.drag > 0.0 {
            true => libm::log1p(self.drag * without_drag) / self.drag,
            false => without_drag,
        };
        (time >= 0.0 && time.max(INSTANT) < self.duration).then(|| time.max(INSTANT))
    }
}

/// The share of an acceleration that `drag` leaves, on average, over `duration`.
#[inline]
pub(crate) fn damping(drag: f64, duration: f64) -> f64 {
    let x = drag * duration;
    if x > 0.0 { -libm::expm1(-x) / x } else { 1.0 }
}

/// What is left of a `velocity` once friction has taken up to this `speed` from it.
#[inline]
pub(crate) fn braked(velocity: DVec2, speed: f64) -> DVec2 {
    let length = velocity.length();
    if length > speed { velocity * (1.0 - speed / length) } else { DVec2::ZERO }
}
