//! Strings and rods. Each is the inside of a ring, which only its own body meets.

use bevy::{math::DVec2, prelude::*};

use crate::physics::tolerances::SKIN;

/// A string that keeps a body's centre within its length of a fixed anchor, or a rod that holds it
/// at that distance. It has no mass and no friction, and collides with nothing.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// let mut app = App::new();
/// app.add_plugins(PhysicsPlugin::default());
/// let string = Rope::string(DVec2::ZERO, 0.5);
/// let ball = app.world_mut().spawn((Hitbox::default(), Velocity(DVec2::X * 60.0), string)).id();
/// app.world_mut().run_schedule(FixedUpdate);
/// assert_eq!(app.world().get::<Position>(ball).unwrap().x, 0.5);
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[non_exhaustive]
pub struct Rope {
    /// In metres.
    pub anchor: DVec2,
    /// In metres, 0.001 or more.
    pub length: f64,
    /// The K with which a string snaps taut.
    pub restitution: f64,
    /// Whether the rope pushes as well as pulls.
    pub is_rod: bool,
}

impl Rope {
    /// A string with a K of 0.
    pub fn string(anchor: DVec2, length: f64) -> Self {
        Self { anchor, length, restitution: 0.0, is_rod: false }
    }

    /// A rod.
    pub fn rod(anchor: DVec2, length: f64) -> Self {
        Self { is_rod: true, ..Self::string(anchor, length) }
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.anchor.is_finite() && self.length.is_finite() && self.length > SKIN
    }

    /// By how many metres a body at `position` stretches the rope, or compresses a rod.
    pub(crate) fn strain(&self, position: DVec2) -> f64 {
        let stretch = position.distance(self.anchor) - self.length;
        if self.is_rod { stretch.abs() } else { stretch.max(0.0) }
    }

    /// The nearest place that the rope allows.
    pub(crate) fn nearest(&self, position: DVec2) -> DVec2 {
        match self.strain(position) > 0.0 {
            true => self.anchor + (position - self.anchor).normalize_or(DVec2::NEG_Y) * self.length,
            false => position,
        }
    }
}
