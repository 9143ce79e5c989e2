//! Hinges walls and unhinges them, with values that suit the wall and the scene's bodies.

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use crate::app::{edit::similarity::round_off, view::hinges::longest_arm};
use crate::physics::{Hinge, Mass, WallDefinition, WallMotion, WallShape, WorldSettings};
use crate::scene::{BodyKind, Emitter};

/// How far a new seesaw tips either way, in degrees.
pub(crate) const TILT: f64 = 20.0;
/// A new hinged wall has the mass of this many bodies.
const BODIES_PER_WALL: f64 = 2.0;
/// A free wall loses about two thirds of its rate in this many seconds.
const COASTING_SECONDS: f64 = 3.0;
/// A new motor lifts this many bodies at the wall's far end.
const MOTOR_LOAD: f64 = 3.0;
/// With weaker gravity, in m/s², a spring or a motor is sized as if it were this.
const LEAST_GRAVITY: f64 = 1.0;
/// The mean mass is taken over this many bodies.
const SAMPLE: usize = 100;

/// The bodies that a new hinge must suit.
#[derive(SystemParam)]
pub(crate) struct Loads<'w, 's> {
    settings: Res<'w, WorldSettings>,
    masses: Query<'w, 's, &'static Mass>,
    emitters: Query<'w, 's, &'static Emitter>,
}

/// Values for a hinge that work at once. The units are those of [`Hinge`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Suited {
    pub inertia: f64,
    pub spring: f64,
    pub torque: f64,
}

impl Loads<'_, '_> {
    fn mass(&self) -> f64 {
        let emitted = self.emitters.iter().map(|emitter| emitter.kind.mass);
        let masses = emitted.chain(self.masses.iter().map(|mass| mass.0)).take(SAMPLE);
        let (count, sum) = masses.fold((0.0, 0.0), |(count, sum), mass| (count + 1.0, sum + mass));
        if count > 0.0 { sum / count } else { BodyKind::default().mass }
    }

    pub fn suited(&self, shape: &WallShape, pivot: DVec2) -> Suited {
        let (mut length, mut moment) = (0.0, 0.0);
        shape.pieces(|piece| {
            // Simpson's rule is exact for a straight piece.
            let [a, b, c] = [0.0, 0.5, 1.0].map(|share| piece.point(share) - pivot);
            let part = a.distance(b) + b.distance(c);
            length += part;
            moment +=
                part * (a.length_squared() + 4.0 * b.length_squared() + c.length_squared()) / 6.0;
        });
        let weight = self.mass() * self.settings.gravity.length().max(LEAST_GRAVITY);
        let torque = weight * longest_arm(shape, pivot).length();
        Suited {
            inertia: tidy(BODIES_PER_WALL * self.mass() * moment / length),
            spring: tidy(0.5 * torque),
            torque: tidy(MOTOR_LOAD * torque),
        }
    }

    /// Hinges `wall` where it is now, in place of whatever else moved it. A wall that was hinged
    /// keeps its values, and one that hangs by an end is a flap, with a spring.
    pub fn hinge(&self, wall: &mut WallDefinition, pivot: DVec2) {
        stop(wall);
        let Suited { inertia, spring, .. } = self.suited(&wall.shape, pivot);
        let is_flap = match &wall.shape {
            WallShape::Polyline { points, closed: false } => [points.first(), points.last()]
                .into_iter()
                .flatten()
                .any(|end| end.distance(pivot) < 1e-6),
            _ => false,
        };
        wall.hinge.get_or_insert(match is_flap {
            true => Hinge::new(inertia).with_spring(spring, tidy((spring * inertia).sqrt())),
            false => Hinge::new(inertia).with_spring(0.0, tidy(inertia / COASTING_SECONDS)),
        });
        (wall.motion, wall.control) = (Some(WallMotion::about(round_off(pivot))), None);
        (wall.surface.launch_vx, wall.surface.launch_vy, wall.home) = (None, None, None);
    }

    pub(super) fn seesaw(&self, [from, to]: [DVec2; 2]) -> WallDefinition {
        let mut wall = WallDefinition::line(from, to);
        self.hinge(&mut wall, from.midpoint(to));
        wall.hinge = wall.hinge.map(|hinge| hinge.with_limits(-TILT, TILT));
        wall
    }
}

/// Fixes a hinged wall where it is now.
pub(crate) fn unhinge(wall: &mut WallDefinition) {
    if wall.hinge.take().is_some() {
        stop(wall);
    }
}

fn stop(wall: &mut WallDefinition) {
    (wall.shape, wall.motion) = (wall.shape_at(0.0).into_owned(), None);
}

/// Rounds to two significant digits, within what a scene file takes.
fn tidy(value: f64) -> f64 {
    super::sizing::two_digits(value).clamp(1e-12, 1e18)
}
