//! Real rotation: the components of a circle that has an inertia, and their working copy.

use bevy::prelude::*;

use crate::physics::{Hitbox, WorldSettings, tolerances::SPEED_ROUNDING};

/// κ = I / (m r²), up to 1. It makes a circle really rotate; a box ignores it.
///
/// Without this component a body has [`WorldSettings::inertia`], and [`Inertia::NONE`] opts out.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// let mut settings = WorldSettings::default();
/// settings.friction = 1.0;
/// let mut app = App::new();
/// app.insert_resource(settings).add_plugins(PhysicsPlugin::default());
/// let throw = (Position(DVec2::new(0.0, -1.79)), Velocity(DVec2::new(3.0, -2.0)));
/// let disc = app.world_mut().spawn((Hitbox::default(), throw, Inertia::DISC)).id();
/// app.world_mut().run_schedule(FixedUpdate);
/// assert_eq!(app.world().get::<Velocity>(disc).unwrap().x, 2.0);
/// assert!(app.world().get::<Spin>(disc).unwrap().rate < 0.0);
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(Spin)]
pub struct Inertia(pub f64);

impl Inertia {
    /// It does not rotate.
    pub const NONE: Self = Self(0.0);
    /// A solid ball.
    pub const SPHERE: Self = Self(0.4);
    /// A solid disc or cylinder.
    pub const DISC: Self = Self(0.5);
    /// A hollow ball.
    pub const SHELL: Self = Self(2.0 / 3.0);
    /// A thin ring.
    pub const HOOP: Self = Self(1.0);

    pub(crate) const WORDS: [(&str, Self); 5] = [
        ("none", Self::NONE),
        ("sphere", Self::SPHERE),
        ("disc", Self::DISC),
        ("shell", Self::SHELL),
        ("hoop", Self::HOOP),
    ];

    /// The κ that acts on a body, which is zero if it does not rotate.
    #[inline]
    pub(crate) fn of(own: Option<&Self>, hitbox: &Hitbox, settings: &WorldSettings) -> f64 {
        match (hitbox, own.unwrap_or(&settings.inertia)) {
            (Hitbox::Circle { .. }, &Self(share)) if share > 0.0 => share,
            _ => 0.0,
        }
    }
}

/// The rotation of a body that has an [`Inertia`], counter-clockwise.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Spin {
    /// In degrees a second.
    pub rate: f64,
    /// How far it has turned in all, in degrees.
    pub angle: f64,
}

impl Spin {
    /// At this `rate`, in degrees a second.
    pub fn new(rate: f64) -> Self {
        Self { rate, angle: 0.0 }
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

/// Only bodies that may rotate have the component, so that the others pay nothing for it.
pub(in crate::physics) fn grant_spin(
    settings: Res<WorldSettings>,
    bodies: Query<Entity, (With<Hitbox>, Without<Spin>)>,
    mut commands: Commands,
) {
    if settings.inertia != Inertia::NONE && !bodies.is_empty() {
        commands.insert_batch(Vec::from_iter(bodies.iter().map(|body| (body, Spin::default()))));
    }
}
