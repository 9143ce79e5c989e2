//! A pair of segments that a body goes between in no time, and the message of that.

use bevy::{math::DVec2, prelude::*};

use super::wall::SpawnOrder;
use crate::physics::tolerances::SKIN;

/// A body whose centre crosses `from`, from its left, goes on from the same share of `to`, on its
/// right. Its velocity is turned by the angle between the two.
///
/// While there is no room there, `from` stops the body's centre, as a wall with a K of 0 would.
///
/// ```
/// use rebond::{Scene, prelude::*};
///
/// let scene = Scene::parse("ball = [{ position = [-1, 0], velocity = [2, 0] }]", "jump")?;
/// let mut simulation = Simulation::new(&scene)?;
/// let [from, to] = [0.0, 2.0].map(|x| [DVec2::new(x, -1.0), DVec2::new(x, 1.0)]);
/// simulation.world_mut().spawn(Portal::new(from, to));
/// simulation.run(45);
/// assert!(simulation.bodies().all(|ball| (ball.position.x - 2.5).abs() < 1e-9));
/// # Ok::<(), rebond::SceneError>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[require(SpawnOrder = SpawnOrder::next())]
#[non_exhaustive]
pub struct Portal {
    /// The entrance's two ends, in metres. Its left is as one goes from the first to the second.
    pub from: [DVec2; 2],
    /// The exit's two ends, in metres.
    pub to: [DVec2; 2],
}

impl Portal {
    /// With this entrance and this exit.
    pub const fn new(from: [DVec2; 2], to: [DVec2; 2]) -> Self {
        Self { from, to }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let lengths = [self.from, self.to].map(|[first, second]| first.distance(second));
        lengths.into_iter().all(|length| length > SKIN && length.is_finite())
    }

    /// Where a body comes out that goes in at `point`.
    pub(crate) fn exit(&self, point: DVec2) -> DVec2 {
        let along = self.from[1] - self.from[0];
        let share = along.dot(point - self.from[0]) / along.length_squared();
        self.to[0] + (self.to[1] - self.to[0]) * share
    }

    /// The cosine and the sine of the angle from the entrance to the exit.
    pub(crate) fn rotation(&self) -> DVec2 {
        let [from, to] = [self.from, self.to].map(|[first, second]| (second - first).normalize());
        DVec2::new(from.dot(to), from.perp_dot(to)).normalize()
    }
}

/// A body has gone through a [`Portal`]. A body's messages come in time order.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Teleported {
    /// The body.
    pub body: Entity,
    /// The entity with the [`Portal`].
    pub portal: Entity,
    /// The simulated time, in seconds.
    pub time: f64,
    /// Where the body's centre went in, in metres.
    pub from: DVec2,
    /// Where it came out, in metres.
    pub to: DVec2,
    /// In metres per second.
    pub velocity_before: DVec2,
    /// In metres per second.
    pub velocity_after: DVec2,
    /// The cosine and the sine of the angle by which the portal has turned the body's way.
    pub(crate) rotation: DVec2,
}
