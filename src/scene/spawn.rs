//! Turns a scene into entities and resources.

use bevy::{math::DVec2, prelude::*};
use rand::SeedableRng;

use super::{
    BodyKind, Scene, SceneError, attachments,
    cause::cause,
    fixture::{Fixture, FixtureId},
    limits, line,
    placement::{Random, scatter},
    snapshot::{Batch, Extras, Row, Snapshot},
};
use crate::physics::{
    Motion, NextIds, Score, Spin,
    queries::room::Room,
    walls::{WallIndex, refresh_walls},
};

/// Bodies are spawned this many at a time, so that a crowd is not held once more on its way.
const BODIES_AT_ONCE: usize = 1 << 18;

/// Where each ball goes, and how each body of each swarm starts.
type Places = (Vec<DVec2>, Vec<Vec<Motion>>);

impl Scene {
    /// Replaces the bodies, walls and settings in `world`, which must have the
    /// [`PhysicsPlugin`](crate::physics::PhysicsPlugin). If the bodies do not fit, nothing changes.
    ///
    /// Emitters, zones, counters and `[experiment]` act only with the [`FlowPlugin`](super::FlowPlugin).
    pub fn spawn(&self, world: &mut World) -> Result<(), SceneError> {
        let places = self.place_bodies()?;
        world.insert_resource(self.presentation.clone());
        self.start_without_bodies().restore(world);
        let ids = self.make_batches(places, |batch| drop(batch.spawn(world)));
        world.insert_resource(ids);
        attachments::spawn(&self.attachments, world);
        line::line_up(world);
        refresh_walls(world);
        Ok(())
    }

    /// Its state before the first tick.
    pub(crate) fn start(&self) -> Result<Snapshot, SceneError> {
        let mut bodies = Vec::new();
        let ids = self.make_batches(self.place_bodies()?, |batch| bodies.push(batch));
        Ok(Snapshot { bodies, ids, ..self.start_without_bodies() })
    }

    fn start_without_bodies(&self) -> Snapshot {
        Snapshot {
            title: self.presentation.title.clone(),
            rules: self.rules.clone(),
            settings: self.world.clone(),
            seek: self.seek,
            fixtures: (0..).map(FixtureId).zip(self.fixtures.iter().cloned()).collect(),
            links: self.resumption.as_ref().map(|saved| saved.links.clone()).unwrap_or_default(),
            score: Score(self.resumption.as_ref().map_or(0, |saved| saved.score)),
            ..default()
        }
    }

    /// Gives `take` all the bodies, and returns the ids that come after them.
    fn make_batches(&self, (places, swarms): Places, mut take: impl FnMut(Batch)) -> NextIds {
        let mut ids = NextIds { body: 0, wall: self.fixtures.len() as u64 };
        let mut places = places.into_iter();
        for balls in self.balls.chunks(BODIES_AT_ONCE) {
            let mut batches = Vec::new();
            for (ball, position) in balls.iter().zip(&mut places) {
                ids.body = ball.id.0;
                let velocity = match self.resumption {
                    Some(_) => ball.motion.velocity,
                    None => {
                        ball.motion.velocity.clamp_length_max(self.world.max_speed * (1.0 + 1e-12))
                    }
                };
                let row = Row {
                    id: ids.take_body(),
                    motion: Motion::new(position, velocity),
                    bounces: ball.bounces,
                };
                let spin = Spin { rate: ball.kind.spin, angle: ball.angle };
                let extras = Extras {
                    name: ball.name.as_deref(),
                    wheel: ball.wheel.as_deref().copied(),
                    spin: (spin != default()).then_some(spin),
                    rope: ball.rope.as_deref().copied(),
                };
                Batch::file(&mut batches, BodyKind { spin: 0.0, ..ball.kind }, row, extras);
            }
            batches.into_iter().for_each(&mut take);
        }
        drop(places);
        for (swarm, mut motions) in self.swarms.iter().zip(swarms) {
            while !motions.is_empty() {
                let count = motions.len().min(BODIES_AT_ONCE);
                take(Batch::fresh(swarm.kind, &motions[..count], &mut ids));
                motions.drain(..count);
                motions.shrink_to_fit();
            }
        }
        let saved = self.resumption.as_ref().map_or(0, |saved| saved.next_id);
        NextIds { body: ids.body.max(saved), ..ids }
    }

    fn place_bodies(&self) -> Result<Places, SceneError> {
        let walls =
            self.fixtures.iter().filter_map(Fixture::wall).map(|wall| (Entity::PLACEHOLDER, wall));
        let walls = WallIndex::new(&self.world, walls);
        let mut room = Room::new(&walls, self.world.ball_collisions);
        let mut balls = Vec::with_capacity(self.balls.len());
        let (mut displaced, limit) = (0, limits::DISPLACED_BALLS);
        for ball in &self.balls {
            let hitbox = ball.kind.shape();
            let clear_of_walls = || walls.now().nearest_room(ball.motion.position, hitbox);
            let position = match (&ball.rope, &self.resumption) {
                (Some(rope), _) => {
                    clear_of_walls().and_then(|place| rope.room(place, hitbox, &walls))
                }
                (None, Some(_)) => clear_of_walls(),
                (None, None) => room.nearest(ball.motion.position, hitbox),
            };
            let position = position.ok_or_else(|| {
                let cause = cause!(
                    "no-room",
                    "there is no room for it there. Move it, or make its radius or box smaller."
                );
                ball.origin.error("ball.position", cause)
            })?;
            let is_far =
                position.distance(ball.motion.position) > 8.0 * hitbox.half_size().max_element();
            displaced += usize::from(is_far && room.is_exclusive && self.resumption.is_none());
            if displaced > limit {
                let cause = cause!(
                    "displaced",
                    "over {limit} balls lie on top of others. Give each its own place, or use a \
                     [[swarm]].",
                    limit
                );
                return Err(ball.origin.error("ball.position", cause));
            }
            room.claim(position, hitbox);
            balls.push(position);
        }
        let mut random = Random::seed_from_u64(self.rules.seed);
        let swarms = self.swarms.iter().map(|swarm| {
            let mut swarm = swarm.clone();
            swarm.speed = swarm.speed.min(self.world.max_speed);
            scatter(&swarm, &mut room, &mut random).ok_or_else(|| {
                let cause = cause!("swarm-fit",
                    "a swarm of {count} does not fit its region. Lower the count or the radius, or widen \
                     the region.",
                    count = swarm.count
                );
                swarm.origin.error("swarm.count", cause)
            })
        });
        Ok((balls, swarms.collect::<Result<_, _>>()?))
    }
}

/// Spawns bodies of one kind, with the next ids.
pub(crate) fn spawn_bodies(world: &mut World, kind: &BodyKind, motions: &[Motion]) -> Vec<Entity> {
    Batch::fresh(*kind, motions, &mut world.resource_mut::<NextIds>()).spawn(world)
}
