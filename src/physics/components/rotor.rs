//! The working copy of a body's rotation, and its conversions from and to the components.

use crate::physics::{Hitbox, Inertia, Spin, WorldSettings, tolerances::SPEED_ROUNDING};

/// A body's rotation within a tick. It is measured at the surface, in the units of linear motion.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rotor {
    /// κ, or zero if it does not rotate.
    pub inertia: f64,
    /// ω r, in metres per second, counter-clockwise.
    pub surface_speed: f64,
    /// How far the surface has turned in this tick, in metres.
    pub turned: f64,
}

impl Rotor {
    #[inline]
    pub fn of(
        (own, spin): (Option<&Inertia>, Option<&Spin>),
        hitbox: &Hitbox,
        settings: &WorldSettings,
    ) -> Self {
        let Some(spin) = spin else { return Self::default() };
        let inertia = Inertia::of(own, hitbox, settings);
        let surface_speed =
            if inertia > 0.0 { spin.rate.to_radians() * hitbox.half_size().x } else { 0.0 };
        Self { inertia, surface_speed, turned: 0.0 }
    }

    #[inline]
    pub fn rotates(&self) -> bool {
        self.inertia > 0.0
    }

    /// The surface speed gained from a tangential impulse that would give the centre 1 m/s.
    #[inline]
    pub fn inverse_inertia(&self) -> f64 {
        if self.rotates() { self.inertia.recip() } else { 0.0 }
    }

    /// The rotational energy of each kilogram.
    #[inline]
    pub fn kinetic(&self) -> f64 {
        0.5 * self.inertia * self.surface_speed * self.surface_speed
    }

    /// The rotor after `seconds` of a surface acceleration of `gain`.
    #[inline]
    pub fn later(self, gain: f64, seconds: f64) -> Self {
        let change = gain * seconds;
        // A stop must leave exactly zero, and not the rounding.
        let has_stopped = (self.surface_speed + change).abs() <= SPEED_ROUNDING * change.abs();
        let surface_speed = if has_stopped { 0.0 } else { self.surface_speed + change };
        Self {
            surface_speed,
            turned: self.turned + 0.5 * (self.surface_speed + surface_speed) * seconds,
            ..self
        }
    }
}

impl Inertia {
    /// The κ that acts on a body, which is zero if it does not rotate.
    #[inline]
    pub(crate) fn of(own: Option<&Self>, hitbox: &Hitbox, settings: &WorldSettings) -> f64 {
        match (hitbox, own.unwrap_or(&settings.inertia)) {
            (Hitbox::Circle { .. }, &Self(share)) if share > 0.0 => share,
            _ => 0.0,
        }
    }
}

impl Spin {
    /// The spin of a body of this `radius` that has turned for a tick, less what the cloth has taken.
    pub(crate) fn on_cloth(self, radius: f64, settings: &WorldSettings) -> Self {
        let (braking, tick) =
            ((settings.cloth_deceleration() / radius).to_degrees(), settings.tick_seconds());
        let lost = self.rate.clamp(-braking * tick, braking * tick);
        let time = if lost == 0.0 { 0.0 } else { lost.abs() / braking };
        Self { rate: self.rate - lost, angle: self.angle - lost * (tick - 0.5 * time) }
    }

    /// The spin of a body of this `radius`, given the `rotor` that a tick has left.
    #[inline]
    pub(crate) fn after(self, rotor: &Rotor, radius: f64) -> Self {
        // Converting back and forth would let a steady rate drift.
        let is_steady = rotor.surface_speed == self.rate.to_radians() * radius;
        let rate = if is_steady { self.rate } else { (rotor.surface_speed / radius).to_degrees() };
        Self { rate, angle: self.angle + (rotor.turned / radius).to_degrees() }
    }
}
