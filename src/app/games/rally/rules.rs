//! Rally's rules, which need no window.

use std::collections::VecDeque;

use bevy::{math::DVec2, prelude::*};
use rand::{RngExt, SeedableRng};

use crate::app::edit::{Edit, Item};
use crate::physics::{
    Clock, Motion, NextIds, Position, Velocity, WallDefinition, WorldSettings, geometry::Bounds,
};
use crate::scene::{
    Body, Scene,
    fixture::{Fixture, FixtureId, Role, Zone},
    flow::Arrivals,
    game::RallyRules,
    placement::Random,
};

pub(super) const BALLS: u32 = 3;
pub(super) const TARGETS_PER_STAGE: u32 = 4;
const TARGETS_AT_ONCE: usize = 2;
const MOST_WALLS: usize = 2;
/// A target's size, as a fraction of the arena's height.
const TARGET_SIZE: f64 = 0.12;

#[derive(Resource, Clone)]
pub(super) struct Rally {
    pub rules: RallyRules,
    pub score: u64,
    pub hits: u32,
    /// The balls that are left, the one in play too.
    pub balls: u32,
    /// The player's walls, oldest first, with the time at which each was drawn.
    pub walls: VecDeque<(FixtureId, f64)>,
    /// The wall that is being drawn, and those that have been drawn in this frame.
    pub sketch: Option<[DVec2; 2]>,
    pub drawn: Vec<[DVec2; 2]>,
    targets: Vec<FixtureId>,
    serve: Body,
    /// How many times faster the ball is than at the start.
    speedup: f64,
    random: Random,
}

impl Rally {
    pub fn new(world: &mut World, scene: &Scene, rules: RallyRules, seed: u64) -> Self {
        let (serve, random) =
            (scene.balls.first().cloned().unwrap_or_default(), Random::seed_from_u64(seed));
        let mut rally = Self {
            rules,
            score: 0,
            hits: 0,
            balls: BALLS,
            walls: default(),
            sketch: None,
            drawn: Vec::new(),
            targets: default(),
            serve,
            speedup: 1.0,
            random,
        };
        rally.place_targets(world);
        rally
    }

    pub fn stage(&self) -> u32 {
        1 + self.hits / TARGETS_PER_STAGE
    }

    /// The new wall replaces the oldest if there are too many.
    pub fn draw_wall(&mut self, world: &mut World, [from, to]: [DVec2; 2]) {
        let to = from + (to - from).clamp_length_max(self.rules.wall_length);
        if let Some(id) = add(world, Fixture::Wall(WallDefinition::line(from, to))) {
            self.walls.push_back((id, now(world)));
        }
        let excess = self.walls.len().saturating_sub(MOST_WALLS);
        remove(world, self.walls.drain(..excess).map(|(id, _)| id));
    }

    pub fn referee(&mut self, world: &mut World) {
        let expired =
            self.walls.partition_point(|&(_, drawn)| now(world) - drawn > self.rules.wall_seconds);
        remove(world, self.walls.drain(..expired).map(|(id, _)| id));
        let passed: Vec<FixtureId> = world.resource::<Arrivals>().gems().collect();
        let hit: Vec<FixtureId> = self.targets.extract_if(.., |id| passed.contains(id)).collect();
        for _ in &hit {
            self.score += 10 * u64::from(self.stage());
            self.hits += 1;
            if self.hits.is_multiple_of(TARGETS_PER_STAGE) {
                self.speed_up(world);
            }
        }
        remove(world, hit.into_iter());
        self.place_targets(world);
        if world.query::<&Position>().iter(world).next().is_none() {
            self.balls -= 1;
            if self.balls > 0 {
                let Body { motion, kind, .. } = self.serve;
                let motion = Motion { velocity: motion.velocity * self.speedup, ..motion };
                let _ = Edit::Spawn(kind, vec![motion]).apply(world);
            }
        }
    }

    /// Gravity goes with the square of the speed, so that the arcs keep their shape.
    fn speed_up(&mut self, world: &mut World) {
        let factor = self
            .rules
            .speedup
            .min(
                world.resource::<WorldSettings>().runaway_speed()
                    / (self.speedup * self.serve.motion.velocity.length().max(1.0)),
            )
            .max(1.0);
        self.speedup *= factor;
        world.resource_mut::<WorldSettings>().gravity *= factor * factor;
        world
            .query::<&mut Velocity>()
            .iter_mut(world)
            .for_each(|mut velocity| velocity.0 *= factor);
    }

    /// Tries three places high up for each target, and takes the furthest from the ball and the zones.
    fn place_targets(&mut self, world: &mut World) {
        let size = world.resource::<WorldSettings>().size;
        for _ in self.targets.len()..TARGETS_AT_ONCE {
            let mut taken: Vec<DVec2> =
                world.query::<&Position>().iter(world).map(|position| position.0).collect();
            taken.extend(world.query::<&Zone>().iter(world).map(|zone| zone.region.center()));
            let places = [(); 3].map(|()| {
                size * DVec2::new(
                    self.random.random_range(-0.4..0.4),
                    self.random.random_range(-0.1..0.36),
                )
            });
            let room = |place: &DVec2| {
                taken.iter().map(|other| other.distance(*place)).fold(f64::MAX, f64::min)
            };
            let place =
                places.into_iter().max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or_default();
            let region = Bounds::around(place, DVec2::splat(0.5 * TARGET_SIZE * size.y));
            self.targets
                .extend(add(world, Fixture::Zone(Zone { region, role: Role::Gem, sense: None })));
        }
    }
}

fn now(world: &World) -> f64 {
    world.resource::<Clock>().seconds(world.resource())
}

fn add(world: &mut World, fixture: Fixture) -> Option<FixtureId> {
    let id = FixtureId(world.resource::<NextIds>().wall);
    Edit::Add(vec![fixture]).apply(world).ok().map(|()| id)
}

fn remove(world: &mut World, ids: impl Iterator<Item = FixtureId>) {
    let items: Vec<Item> = ids.map(Item::Fixture).collect();
    if !items.is_empty() {
        let _ = Edit::Remove(items).apply(world);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Simulation, physics::Wall, scene::game::GameRules};

    /// Plays until the last ball is gone, or for five minutes. Returns the speed in each stage too.
    fn play(
        mut player: impl FnMut(DVec2, DVec2, &mut World) -> Option<[DVec2; 2]>,
    ) -> (Rally, Vec<f64>) {
        let scene = Scene::load("rally", &[]).unwrap();
        let mut simulation = Simulation::new(&scene).unwrap();
        let Some(GameRules::Rally(rules)) = scene.rules.game else { unreachable!() };
        let mut rally = Rally::new(simulation.world_mut(), &scene, rules, 1);
        let mut speeds: Vec<f64> = Vec::new();
        while rally.balls > 0 && simulation.seconds() < 300.0 && rally.stage() < 6 {
            let (position, velocity) =
                simulation.bodies().map(|ball| (ball.position, ball.velocity)).next().unwrap();
            speeds.resize(rally.stage() as usize, 0.0);
            *speeds.last_mut().unwrap() = velocity.length().max(speeds[speeds.len() - 1]);
            if let Some(wall) = player(position, velocity, simulation.world_mut()) {
                rally.draw_wall(simulation.world_mut(), wall);
            }
            simulation.run(1);
            rally.referee(simulation.world_mut());
            assert!(
                simulation.world_mut().query::<&Wall>().iter(simulation.world()).count()
                    <= MOST_WALLS
            );
        }
        (rally, speeds)
    }

    #[test]
    fn with_no_walls_every_ball_falls_into_the_pit() {
        let (rally, _) = play(|_, _, _| None);
        assert_eq!((rally.balls, rally.stage()), (0, 1));
    }

    #[test]
    fn walls_under_the_ball_keep_it_up_and_each_stage_is_faster() {
        let (rally, speeds) = play(|position, velocity, world| {
            let is_due =
                velocity.y < 0.0 && position.y < -2.0 && position.y - velocity.y / 60.0 >= -2.0;
            let gravity = world.resource::<WorldSettings>().gravity;
            let gem = world.query::<&Zone>().iter(world).find(|zone| zone.role == Role::Gem)?;
            let way = gem.region.center() - position;
            // Aims high by the drop on the way.
            let aim = (0..8).fold(way, |aim, _| {
                way - 0.5 * gravity * aim.length_squared() / velocity.length_squared()
            });
            let normal = (aim.normalize() - velocity.normalize()).normalize();
            is_due.then(|| [-1.2, 1.2].map(|end| position - 0.25 * normal + end * normal.perp()))
        });
        assert_eq!(rally.stage(), 6, "{} balls are left", rally.balls);
        assert_eq!(rally.score, 10 * 4 * (1 + 2 + 3 + 4 + 5));
        assert!(speeds.is_sorted(), "{speeds:?}");
    }
}
