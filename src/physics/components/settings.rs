//! The resources that hold for the whole world. A change acts from the next tick.

use bevy::{math::DVec2, prelude::*};

use crate::physics::{Inertia, Law};

/// What presses bodies on a table's cloth, in metres per second squared.
const TABLE_GRAVITY: f64 = 9.81;

/// The arena and its laws. Start from the default, and change what you need.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// let mut settings = WorldSettings::default();
/// settings.gravity = DVec2::new(0.0, -9.81);
/// App::new().insert_resource(settings).add_plugins(PhysicsPlugin::default());
/// ```
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct WorldSettings {
    /// Width and height of the arena in metres, centred on the origin. A scene file holds up to 10,000.
    pub size: DVec2,
    /// Whether the arena has no border. A body has then [`Escaped`](crate::physics::Escaped) once
    /// it is beyond [`Self::reach`].
    pub open: bool,
    /// In metres per second squared.
    pub gravity: DVec2,
    /// K, from 0 to 10, wherever neither the wall nor the body has its own.
    pub restitution: f64,
    /// What K multiplies in a bounce off a wall.
    pub law: Law,
    /// The friction coefficient, wherever neither the wall nor the body has its own.
    pub friction: f64,
    /// The inertia of every circle that has none of its own.
    pub inertia: Inertia,
    /// From 0 to 1. A bounce turns the slip of a body that rotates into `-grip` times itself, as far
    /// as friction allows.
    pub grip: f64,
    /// The torque that resists rolling, over the radius and the normal force.
    pub rolling_resistance: f64,
    /// Air drag per second, for a body with none of its own. Alone, it makes speed fall as
    /// `exp(-drag t)`.
    pub drag: f64,
    /// Friction with the cloth of a table that is seen from above. Each moving body slows by this
    /// times 9.81 metres per second squared until it stops, and a weaker force does not move it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub cloth_friction: f64,
    /// A wheel reverses when its path turns by more than this. In degrees, from 0 to 180.
    pub reverse_angle: f64,
    /// Whether bodies collide with each other.
    pub ball_collisions: bool,
    /// No body goes faster than this. In metres per second, up to 10,000.
    ///
    /// It starts as [`Self::NO_SPEED_LIMIT`]. Then only what a K above 1 or a moving wall adds is
    /// limited: to 100 m/s, or five times the arena's longer side a second if that is more.
    pub max_speed: f64,
    /// No body splits while there are this many.
    pub body_limit: usize,
    /// Ticks per second, from 10 to 1,000. Set it before the first tick: the simulated time is the
    /// count of ticks over this, so a later change rescales it.
    pub tick_rate: f64,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self {
            size: DVec2::new(6.0, 4.0),
            open: false,
            gravity: DVec2::ZERO,
            restitution: 1.0,
            law: Law::Normal,
            friction: 0.0,
            inertia: Inertia::NONE,
            grip: 0.0,
            rolling_resistance: 0.0,
            drag: 0.0,
            cloth_friction: 0.0,
            reverse_angle: 90.0,
            ball_collisions: false,
            max_speed: Self::NO_SPEED_LIMIT,
            body_limit: 10_000,
            tick_rate: 60.0,
        }
    }
}

impl WorldSettings {
    /// The length of a tick, in seconds.
    pub fn tick_seconds(&self) -> f64 {
        self.tick_rate.recip()
    }

    /// How quickly the cloth slows a body, in metres per second squared.
    #[inline]
    pub(crate) fn cloth_deceleration(&self) -> f64 {
        self.cloth_friction * TABLE_GRAVITY
    }

    /// How far from the origin a body can be along x and y, in metres. In an open world that is ten
    /// times the arena's longer side, up to 10,000 or that side itself.
    pub fn reach(&self) -> DVec2 {
        let side = self.size.max_element();
        match self.open {
            true => DVec2::splat((10.0 * side).min(10_000.0).max(side)),
            false => self.size * 0.5,
        }
    }
}

/// How far the simulation has run.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct Clock {
    /// The number of finished ticks.
    pub ticks: u64,
}

impl Clock {
    /// The simulated time in seconds, at the end of the last finished tick.
    pub fn seconds(&self, settings: &WorldSettings) -> f64 {
        self.ticks as f64 / settings.tick_rate
    }
}
