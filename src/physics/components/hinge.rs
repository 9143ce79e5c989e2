//! A wall that bodies turn about its pivot.

use bevy::prelude::*;

use crate::physics::WallMotion;

/// Lets a [`Wall`](crate::physics::Wall) turn freely about its pivot, where it is balanced. Bodies
/// push it, and it pushes back.
///
/// The wall's [`WallMotion`] has the pivot, the angle as `turned`, and the rate as `spin`. A wall with
/// none gets one about its centre. A hinged wall cannot also slide, be steered or set a velocity.
///
/// ```
/// use rebond::{Scene, prelude::*};
///
/// let scene = Scene::parse("ball = [{ position = [0.5, 0.6], velocity = [0, -1] }]", "strike")?;
/// let mut simulation = Simulation::new(&scene)?;
/// let bar = Wall::line(DVec2::NEG_X, DVec2::X).with_hinge(Hinge::new(0.75));
/// let bar = simulation.world_mut().spawn(bar).id();
/// simulation.run(40);
/// let rate = simulation.world().get::<WallMotion>(bar).unwrap().spin;
/// assert!((rate.to_radians() + 1.0).abs() < 1e-9);
/// # Ok::<(), rebond::SceneError>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[non_exhaustive]
pub struct Hinge {
    /// The moment of inertia about the pivot, in kg·m².
    pub inertia: f64,
    /// The least and the greatest angle from where the wall is drawn, in degrees counter-clockwise.
    /// Each stops it dead.
    pub limits: Option<[f64; 2]>,
    /// The torque toward where the wall is drawn, in N·m for each radian.
    pub spring: f64,
    /// The torque against its turning, in N·m·s.
    pub damping: f64,
    /// The rate that the motor keeps if it can, in degrees per second, counter-clockwise.
    pub motor: f64,
    /// The most that the motor gives, in N·m. At zero there is no motor.
    pub torque: f64,
}

impl Hinge {
    /// A free hinge, for a wall with this moment of inertia in kg·m².
    pub const fn new(inertia: f64) -> Self {
        Self { inertia, limits: None, spring: 0.0, damping: 0.0, motor: 0.0, torque: 0.0 }
    }

    /// With these [`limits`](Self::limits).
    pub fn with_limits(self, least: f64, most: f64) -> Self {
        Self { limits: Some([least, most]), ..self }
    }

    /// With this [`spring`](Self::spring) and [`damping`](Self::damping).
    pub fn with_spring(self, spring: f64, damping: f64) -> Self {
        Self { spring, damping, ..self }
    }

    /// With a [`motor`](Self::motor) that has this rate and [`torque`](Self::torque).
    pub fn with_motor(self, motor: f64, torque: f64) -> Self {
        Self { motor, torque, ..self }
    }

    /// The angles that a wall can reach from this one. A wall that is past a limit goes no further.
    pub(crate) fn range_from(&self, turned: f64) -> Option<[f64; 2]> {
        self.limits.map(|[least, most]| [least.min(turned), most.max(turned)])
    }

    /// The angle after turning `by` so many degrees. Whole turns matter only to a limit or a spring.
    pub(crate) fn turn(&self, turned: f64, by: f64) -> f64 {
        match self.range_from(turned) {
            Some([least, most]) => (turned + by).clamp(least, most),
            None if self.spring > 0.0 => turned + by,
            None => (turned + by) % 360.0,
        }
    }

    /// In joules.
    pub(crate) fn kinetic_energy(&self, motion: &WallMotion) -> f64 {
        0.5 * self.inertia * motion.spin.to_radians().powi(2)
    }

    /// What the spring holds, in joules.
    pub(crate) fn potential_energy(&self, motion: &WallMotion) -> f64 {
        0.5 * self.spring * motion.turned.to_radians().powi(2)
    }
}
