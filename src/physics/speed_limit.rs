//! The speed limit that a world sets, and what stops a runaway in one that sets none.

use bevy::math::DVec2;

use super::WorldSettings;

/// The least speed at which a K above 1 stops adding any, in metres per second.
pub(crate) const LEAST_RUNAWAY_SPEED: f64 = 100.0;
/// In a large arena, as one in pixels, a runaway crosses the longer side this often in a second.
const RUNAWAY_CROSSINGS: f64 = 5.0;
/// Gravity and seek can take a body past the runaway speed, but not to this multiple of it.
const RUNAWAY_MARGIN: f64 = 2.0;

impl WorldSettings {
    /// The default of [`Self::max_speed`], which sets no limit. It is the speed of light, so that
    /// every speed stays a number that a file can hold.
    pub const NO_SPEED_LIMIT: f64 = 299_792_458.0;

    /// `max_speed`, if it is set.
    pub(crate) fn speed_limit(&self) -> Option<f64> {
        (self.max_speed < Self::NO_SPEED_LIMIT).then_some(self.max_speed)
    }

    #[inline]
    pub(crate) fn within_speed_limit(&self, velocity: DVec2) -> DVec2 {
        clamp_speed(velocity, self.max_speed)
    }

    /// The speed that a fall across the arena would give, if `max_speed` cuts that.
    pub(crate) fn cut_fall_speed(&self) -> Option<f64> {
        Some((2.0 * self.gravity.abs().dot(self.size)).sqrt()).filter(|&fall| fall > self.max_speed)
    }

    /// The speed at which a gain that feeds on itself is stopped.
    pub(crate) fn runaway_speed(&self) -> f64 {
        let usual = || LEAST_RUNAWAY_SPEED.max(RUNAWAY_CROSSINGS * self.size.max_element());
        self.speed_limit().unwrap_or_else(usual)
    }

    /// Whether impacts at this K could run away, since no `max_speed` stops them.
    #[inline]
    pub(crate) fn can_run_away(&self, restitution: f64) -> bool {
        restitution > 1.0 && self.speed_limit().is_none()
    }

    /// The fastest that a body may leave an impact at this K, given the fastest that came to it.
    #[inline]
    pub(crate) fn runaway_limit(&self, restitution: f64, fastest: impl FnOnce() -> f64) -> f64 {
        match self.can_run_away(restitution) {
            true => self.runaway_speed().max(fastest()),
            false => f64::INFINITY,
        }
    }

    /// The fastest that a body may leave a wall which moves by itself, and so can feed it for ever.
    pub(crate) fn moving_wall_limit(&self, arrival: f64, wall_speed: f64, restitution: f64) -> f64 {
        let runaway = self.runaway_speed();
        match self.speed_limit().is_some() || arrival > RUNAWAY_MARGIN * runaway {
            true => f64::INFINITY,
            false => runaway.max(arrival).max((1.0 + restitution) * wall_speed),
        }
    }

    /// The K that acts between bodies with these velocities. A body that is too fast for a runaway
    /// was given its speed on purpose, and [`Self::runaway_limit`] would take some of that.
    #[inline]
    pub(crate) fn acting_restitution(&self, restitution: f64, velocities: [DVec2; 2]) -> f64 {
        let is_too_fast = || top_speed(velocities) > RUNAWAY_MARGIN * self.runaway_speed();
        if self.can_run_away(restitution) && is_too_fast() { 1.0 } else { restitution }
    }
}

pub(crate) fn top_speed(velocities: impl IntoIterator<Item = DVec2>) -> f64 {
    velocities.into_iter().map(DVec2::length).fold(0.0, f64::max)
}

#[inline]
pub(crate) fn clamp_speed(velocity: DVec2, limit: f64) -> DVec2 {
    // If this were inlined, its square root and division would be worked out for every body.
    #[cold]
    #[inline(never)]
    fn cut(velocity: DVec2, limit: f64) -> DVec2 {
        velocity.clamp_length_max(limit)
    }
    if velocity.length_squared() <= limit * limit { velocity } else { cut(velocity, limit) }
}
