//! Where a body will go if no other body gets in its way.

use std::borrow::Cow;

use bevy::{math::DVec2, prelude::*};

use super::{
    Bounce, Seek, WorldSettings,
    walls::{Flight, Mover, WallIndex},
};

/// Takes one body through tick after tick, with the functions that the systems call.
pub(crate) struct Forecast<'a> {
    settings: &'a WorldSettings,
    seek: Option<Seek>,
    /// Copied only if some of them move.
    walls: Cow<'a, WallIndex>,
    pub mover: Mover,
    ticks: u32,
}

impl<'a> Forecast<'a> {
    pub fn new(
        settings: &'a WorldSettings,
        seek: Option<Seek>,
        walls: &'a WallIndex,
        mover: Mover,
    ) -> Self {
        Self { settings, seek, walls: Cow::Borrowed(walls), mover, ticks: 0 }
    }

    /// Reports the next tick's bounces, timed from the start, and returns the position at its end.
    /// `None` if the body is crushed.
    pub fn tick(&mut self, mut report: impl FnMut(Bounce)) -> Option<DVec2> {
        let (seconds, mover) = (self.settings.tick_seconds(), &mut self.mover);
        let start = f64::from(self.ticks) / self.settings.tick_rate;
        mover.pull = self.settings.gravity;
        if let Some(seek) = self.seek {
            mover.pull += seek.pull(mover.position, mover.velocity, seconds);
        }
        let flight = Flight::new(self.settings, &self.walls);
        let Mover { position, velocity, pull, hitbox, .. } = *mover;
        let mut survives = true;
        match flight.open_path(position, velocity, pull, hitbox.half_size(), seconds) {
            Some(path) => {
                (mover.position, mover.velocity) =
                    (path.position_at(seconds), path.velocity_at(seconds));
            }
            None => {
                survives = flight.fly(mover, |time, impact| {
                    report(impact.message(Entity::PLACEHOLDER, start + time));
                });
            }
        }
        if !self.walls.moving.is_empty() {
            self.walls.to_mut().moving.advance(seconds);
        }
        self.ticks += 1;
        survives.then_some(mover.position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Simulation, scene::Scene};

    #[test]
    fn a_lone_body_follows_its_forecast_bit_for_bit() {
        let walls = "wall = [
            { points = [[-2, -1], [0, -1.5]], restitution = 1.2 },
            { center = [1, 0], radius = 1, arc = [180, 360], friction = 0.2 },
            { points = [[-1, 1], [0, 1]], spin = 100, slide = [1, 0] },
        ]";
        for rest in [
            "world = { gravity = [0, -9.81], restitution = 0.7 }",
            "world = { drag = 0.1, law = 'whole' }\nseek = { target = [1, 1], strength = 9 }",
        ] {
            let text =
                format!("ball = [{{ position = [-2, 1], velocity = [3, 1] }}]\n{walls}\n{rest}");
            let scene = Scene::parse(&text, "test").unwrap();
            let mut simulation = Simulation::new(&scene).unwrap();
            simulation.run(7);
            let walls = simulation.world().resource::<WallIndex>().clone();
            let body = simulation.bodies().next().unwrap();
            let mover = Mover::new(
                body.position,
                body.velocity,
                body.hitbox.shape(),
                scene.world.restitution,
            );
            let mut forecast = Forecast::new(&scene.world, scene.seek, &walls, mover);
            let mut count = 0;
            for _ in 0..600 {
                let mut foreseen = Vec::new();
                let position = forecast.tick(|bounce| foreseen.push(bounce.position));
                let actual: Vec<_> = simulation.tick().map(|bounce| bounce.position).collect();
                assert_eq!(actual, foreseen);
                assert_eq!(simulation.bodies().next().map(|body| body.position), position);
                count += actual.len();
            }
            assert!(count > 5);
        }
    }
}
