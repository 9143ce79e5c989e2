//! A plunger: the further it is pulled back, the faster it serves.

use bevy::{math::DVec2, prelude::*};

use crate::physics::{Hitbox, Position, Velocity};
use crate::scene::Body;

/// How far it can be pulled back, in radii of the ball.
const TRAVEL: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plunger {
    /// Where the ball lies while it is not pulled.
    pub rest: DVec2,
    /// The direction that it serves in.
    pub forward: DVec2,
    pub ball_radius: f64,
    /// The share of the serve's speed that the shortest pull gives.
    weakest: f64,
    /// From 0 to 1. Without a pull, as from the panel's button, a serve has its full speed.
    pub pull: Option<f64>,
    /// Whether the player has yet to let go.
    pub is_held: bool,
}

impl Plunger {
    pub fn behind(ball: &Body, weakest: f64) -> Self {
        Self {
            rest: ball.motion.position,
            forward: ball.motion.velocity.normalize_or(DVec2::Y),
            ball_radius: ball.kind.hitbox.half_size().max_element(),
            weakest,
            pull: None,
            is_held: false,
        }
    }

    /// Where the ball lies at this `pull`.
    pub fn seat(&self, pull: f64) -> DVec2 {
        self.rest - pull * TRAVEL * self.ball_radius * self.forward
    }

    /// Ends the pull, and scales the waiting balls' speeds by it.
    pub fn release(&mut self, world: &mut World) {
        let Some(pull) = self.pull.take() else { return };
        for mut velocity in world.query::<&mut Velocity>().iter_mut(world) {
            velocity.0 *= self.weakest.lerp(1.0, pull);
        }
    }

    /// Whether the only ball has fallen back on it, after too short a pull.
    pub fn has_caught(&self, world: &mut World) -> bool {
        let mut balls = world.query_filtered::<(&Position, &Velocity), With<Hitbox>>();
        balls.single(world).is_ok_and(|(position, velocity)| {
            let offset = (position.0 - self.rest) / self.ball_radius;
            velocity.dot(self.forward) < 0.0
                && (-TRAVEL..=0.0).contains(&offset.dot(self.forward))
                && offset.perp_dot(self.forward).abs() < 1.0
        })
    }
}
