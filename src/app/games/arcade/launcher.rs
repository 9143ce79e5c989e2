//! What holds the first ball until it is served.

use bevy::{math::DVec2, prelude::*};

use super::plunger::Plunger;
use crate::physics::{
    BodyId, Control, Hitbox, Position, Wall, WallId, WorldSettings, geometry::Bounds,
};
use crate::scene::{Body, game::ArcadeRules};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Launcher {
    /// The ball waits where the scene has it.
    None,
    /// The ball rides the paddle, at this offset from the paddle's middle.
    Paddle(DVec2),
    Plunger(Plunger),
}

impl Launcher {
    /// A ball rides the paddle if the scene has it no more than its own radius clear of it.
    pub fn of(world: &mut World, ball: &Body, rules: ArcadeRules) -> Self {
        if let Some(weakest) = rules.plunger {
            return Self::Plunger(Plunger::behind(ball, weakest));
        }
        let (place, reach) =
            (ball.motion.position, 2.0 * ball.kind.hitbox.half_size().max_element());
        let is_under = |it: &Bounds| place.distance(place.clamp(it.min, it.max)) <= reach;
        paddle(world).filter(is_under).map_or(Self::None, |it| Self::Paddle(place - it.center()))
    }

    /// Lets go of a ball that the plunger has drawn back. It leaves from where the plunger stops.
    pub fn release(&mut self, world: &mut World) {
        if let Self::Plunger(plunger @ Plunger { pull: Some(_), .. }) = self {
            plunger.release(world);
            self.hold(world);
        }
    }

    /// Puts the waiting ball where the launcher now has it.
    pub fn hold(&self, world: &mut World) {
        let place = match *self {
            Self::None => None,
            Self::Paddle(offset) => paddle(world).map(|paddle| paddle.center() + offset),
            Self::Plunger(plunger) => Some(plunger.seat(plunger.pull.unwrap_or(0.0))),
        };
        let edge = 0.5 * world.resource::<WorldSettings>().size;
        let mut balls = world.query::<(&BodyId, &Hitbox, &mut Position)>();
        let first = balls.iter_mut(world).min_by_key(|&(&id, ..)| id);
        if let Some(((_, hitbox, mut position), place)) = first.zip(place) {
            let room = (edge - hitbox.half_size()).max(DVec2::ZERO);
            position.set_if_neq(Position(place.clamp(-room, room)));
        }
    }
}

/// The first wall that follows the pointer.
fn paddle(world: &mut World) -> Option<Bounds> {
    let mut walls = world.query::<(&WallId, &Wall, &Control)>();
    let paddles =
        walls.iter(world).filter(|(.., control)| matches!(control, Control::Follow { .. }));
    paddles.min_by_key(|&(id, ..)| id).map(|(_, wall, _)| wall.shape.bounds())
}
