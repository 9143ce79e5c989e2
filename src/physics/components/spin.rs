//! Real rotation: the components of a circle that has an inertia.

use bevy::prelude::*;

/// κ = I / (m r²), up to 1. It makes a circle really rotate; a box ignores it.
///
/// Without this component a body has [`WorldSettings::inertia`](crate::physics::WorldSettings::inertia),
/// and [`Inertia::NONE`] opts out.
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
    /// The body does not rotate.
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
    /// A spin at this `rate`, in degrees a second.
    pub fn new(rate: f64) -> Self {
        Self { rate, angle: 0.0 }
    }
}
