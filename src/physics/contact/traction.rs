//! What friction does in an impact to surfaces that can turn.
//!
//! The tangent is the normal turned counter-clockwise. The slip is the relative speed of the two
//! touching points along the tangent, and an impulse along it lowers both surface speeds.

use crate::physics::{BodySettings, Rotor, Surface, WorldSettings};

/// The friction coefficients between two surfaces.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traction {
    pub friction: f64,
    pub grip: f64,
    pub rolling_resistance: f64,
}

/// An impulse along a surface, and how it came about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FrictionImpulse {
    pub slip: f64,
    /// The impulse that would turn the slip into `-grip` times itself.
    pub wanted: f64,
    /// The most that friction gives.
    pub limit: f64,
}

impl FrictionImpulse {
    #[inline]
    pub fn impulse(&self) -> f64 {
        self.wanted.max(-self.limit).min(self.limit)
    }

    /// The form that a message carries, for each kilogram of a body with this `inverse_mass`.
    #[inline]
    pub fn per_kilogram(self, inverse_mass: f64) -> [f32; 3] {
        [self.slip, self.wanted * inverse_mass, self.limit * inverse_mass].map(|it| it as f32)
    }
}

impl Traction {
    /// The coefficients between two bodies.
    #[inline]
    pub fn of_pair([a, b]: [&BodySettings; 2], settings: &WorldSettings) -> Self {
        let WorldSettings { grip, rolling_resistance, .. } = *settings;
        Self { friction: 0.5 * (a.friction + b.friction), grip, rolling_resistance }
    }

    #[inline]
    pub fn of_wall(surface: &Surface, body: &BodySettings, settings: &WorldSettings) -> Self {
        Self {
            friction: surface.friction_with(body.friction),
            grip: surface.grip.unwrap_or(settings.grip),
            rolling_resistance: surface.rolling_resistance.unwrap_or(settings.rolling_resistance),
        }
    }

    /// Whether the contact can change a body's spin.
    #[inline]
    pub fn acts(&self) -> bool {
        self.friction > 0.0 || self.rolling_resistance > 0.0
    }

    /// The friction in a bounce whose normal impulse is `push`. A unit of impulse along the surface
    /// changes the `slip` by `inverse_mass`.
    #[inline]
    pub fn friction_impulse(&self, slip: f64, inverse_mass: f64, push: f64) -> FrictionImpulse {
        let wanted = -(1.0 + self.grip) * slip / inverse_mass;
        FrictionImpulse { slip, wanted, limit: self.friction * push }
    }

    /// The friction on a body that goes along a wall at `speed`, and that the wall supports with `push`
    /// for each kilogram. It updates the `rotor`, and the returned impulse is the change in `speed`.
    pub fn bear(&self, speed: f64, rotor: &mut Rotor, push: f64) -> FrictionImpulse {
        let Rotor { inertia, surface_speed, .. } = *rotor;
        let most = self.rolling_resistance * push;
        // Rolling resistance gives the impulse that would stop the spin, up to its limit.
        let braking = |impulse: f64| (impulse - inertia * surface_speed).max(-most).min(most);
        let wanted = (braking(-speed) - inertia * (speed - surface_speed)) / (1.0 + inertia);
        let friction =
            FrictionImpulse { slip: speed - surface_speed, wanted, limit: self.friction * push };
        let change = (braking(friction.impulse()) - friction.impulse()) / inertia;
        rotor.surface_speed = rotor.later(change, 1.0).surface_speed;
        friction
    }
}
