//! Turns a scene into entities and resources.

use bevy::{math::DVec2, prelude::*};
use rand::SeedableRng;

use super::{
    Body, BodyKind, Scene, SceneError,
    attachments::{self, SceneSensor},
    cause::cause,
    fixture::{Fixture, FixtureId},
    limits, line,
    placement::{Random, scatter},
    state,
};
use crate::physics::{
    BodyId, BounceCount, Clock, Hitbox, Input, Ledger, Mass, Motion, NextIds, Portal, Position,
    Restitution, Score, SettledSize, Spin, Velocity, Wall, Wheel,
    body_collision::links::Links,
    components::insert_or_remove,
    despawn_all,
    walls::{WallIndex, refresh_walls, room::Room},
};

/// A swarm is spawned this many bodies at a time, so that the memory of their motions is given back.
const BODIES_AT_ONCE: usize = 1 << 18;

/// Where each ball goes, and how each body of each swarm starts.
type Places = (Vec<DVec2>, Vec<Vec<Motion>>);

impl Scene {
    /// Replaces the bodies, walls and settings in `world`, which must have the
    /// [`PhysicsPlugin`](crate::physics::PhysicsPlugin). If the bodies do not fit, nothing changes.
    ///
    /// Emitters, zones, counters and `[experiment]` act only with the [`FlowPlugin`](super::FlowPlugin).
    pub fn spawn(&self, world: &mut World) -> Result<(), SceneError> {
        let count = self.fixtures.len() as u64;
        self.spawn_numbered(world, (0..count).map(FixtureId), count)
    }

    /// Spawns it with these ids for its fixtures. The next new fixture gets `next_fixture_id`.
    pub(crate) fn spawn_numbered(
        &self,
        world: &mut World,
        fixture_ids: impl Iterator<Item = FixtureId>,
        next_fixture_id: u64,
    ) -> Result<(), SceneError> {
        let places = self.place_bodies()?;
        state::declare(world);
        despawn_all::<
            Or<(With<Hitbox>, With<Wall>, With<Portal>, With<FixtureId>, With<SceneSensor>)>,
        >(world);
        let saved = self.resumption.clone().unwrap_or_default();
        world.insert_resource(self.presentation.clone());
        world.insert_resource(self.rules.clone());
        world.insert_resource(self.world.clone());
        world.insert_resource(Links::new(saved.links));
        world.insert_resource(Score(saved.score));
        world.insert_resource(Clock::default());
        world.insert_resource(Input::default());
        world.remove_resource::<Ledger>();
        set_resource(world, self.seek);
        for (id, fixture) in fixture_ids.zip(&self.fixtures) {
            fixture.clone().insert(id, world.spawn_empty());
        }
        let body = self.balls.last().map_or(0, |ball| ball.id.0 + 1);
        world.insert_resource(NextIds { body, wall: next_fixture_id });
        self.spawn_bodies(world, places);
        let mut ids = world.resource_mut::<NextIds>();
        ids.body = ids.body.max(saved.next_id);
        attachments::spawn(&self.attachments, world);
        line::line_up(world);
        refresh_walls(world);
        Ok(())
    }

    /// Fails as [`spawn`](Self::spawn) would, if its bodies do not fit.
    pub(crate) fn check_room(&self) -> Result<(), SceneError> {
        self.place_bodies().map(drop)
    }

    fn spawn_bodies(&self, world: &mut World, (balls, swarms): Places) {
        // A saved body may be faster than the limit, and must resume as it was.
        let limit = self.resumption.is_none().then_some(self.world.max_speed * (1.0 + 1e-12));
        let motions = self.balls.iter().zip(balls).map(|(ball, position)| {
            let velocity = ball.motion.velocity;
            Motion::new(position, limit.map_or(velocity, |it| velocity.clamp_length_max(it)))
        });
        spawn_balls(world, &self.balls, motions);
        for (swarm, mut motions) in self.swarms.iter().zip(swarms) {
            while !motions.is_empty() {
                let count = motions.len().min(BODIES_AT_ONCE);
                spawn_bodies(world, &swarm.kind, &motions[..count]);
                motions.drain(..count);
                motions.shrink_to_fit();
            }
        }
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
    let first = world.resource::<NextIds>().body;
    world.resource_mut::<NextIds>().body += motions.len() as u64;
    let row = |(index, &motion)| (BodyId(first + index as u64), motion, BounceCount(0));
    spawn_kind(world, kind, motions.iter().enumerate().map(row))
}

/// Spawns whole bodies with their own ids, and with these motions in place of theirs.
pub(crate) fn spawn_balls(
    world: &mut World,
    balls: &[Body],
    mut motions: impl Iterator<Item = Motion>,
) {
    let kind_of = |ball: &Body| BodyKind { spin: 0.0, ..ball.kind };
    for alike in
        balls.chunk_by(|a, b| kind_of(a) == kind_of(b)).flat_map(|it| it.chunks(BODIES_AT_ONCE))
    {
        let rows = alike.iter().zip(&mut motions);
        let rows = rows.map(|(ball, motion)| (ball.id, motion, BounceCount(ball.bounces)));
        let kind = kind_of(&alike[0]);
        let rotates = kind.rotates(world.resource());
        for (ball, entity) in alike.iter().zip(spawn_kind(world, &kind, rows)) {
            let mut body = world.entity_mut(entity);
            let spin = Spin { rate: ball.kind.spin, angle: ball.angle };
            let has_spin = spin != default();
            let wheel = ball.wheel.as_deref().copied();
            if let Some(wheel) = wheel.or((has_spin && kind.appearance.look.turns()).then(default))
            {
                body.insert(if rotates { wheel.spinning_at(spin.rate) } else { wheel });
            }
            if has_spin {
                body.insert(spin);
            }
            if ball.is_just_placed {
                body.insert(SettledSize::default());
            }
            insert_or_remove(&mut body, ball.rope.as_deref().copied());
            insert_or_remove(&mut body, ball.name.clone().map(Name::new));
        }
    }
}

fn spawn_kind(
    world: &mut World,
    kind: &BodyKind,
    rows: impl Iterator<Item = (BodyId, Motion, BounceCount)>,
) -> Vec<Entity> {
    let (rotates, spin) = (kind.rotates(world.resource()), Spin::new(kind.spin));
    let wheel = if rotates { Wheel::default().spinning_at(spin.rate) } else { default() };
    let shared = (kind.hitbox, SettledSize::of(&kind.hitbox), Mass(kind.mass), kind.appearance);
    let bodies = rows.map(|(id, motion, bounces)| {
        (id, Position(motion.position), Velocity(motion.velocity), bounces, shared)
    });
    // The common kinds go straight to their final table, since a later insert copies every column.
    let bodies: Vec<Entity> =
        match (kind.restitution.map(Restitution), kind.appearance.look.turns()) {
            (None, false) => world.spawn_batch(bodies).collect(),
            (Some(own), false) => world.spawn_batch(bodies.map(|body| (body, own))).collect(),
            (None, true) => world.spawn_batch(bodies.map(|body| (body, wheel))).collect(),
            (Some(own), true) => world.spawn_batch(bodies.map(|body| (body, own, wheel))).collect(),
        };
    insert_for_all(world, &bodies, rotates.then_some(spin));
    insert_for_all(world, &bodies, kind.inertia);
    insert_for_all(world, &bodies, kind.own_layers());
    let (friction, drag, gravity_scale) = kind.own_settings();
    insert_for_all(world, &bodies, friction);
    insert_for_all(world, &bodies, drag);
    insert_for_all(world, &bodies, gravity_scale);
    bodies
}

fn insert_for_all(world: &mut World, bodies: &[Entity], component: Option<impl Component + Copy>) {
    if let Some(component) = component {
        world.insert_batch(bodies.iter().map(|&body| (body, component)));
    }
}

pub(crate) fn set_resource<R: Resource>(world: &mut World, resource: Option<R>) {
    match resource {
        Some(resource) => world.insert_resource(resource),
        None => drop(world.remove_resource::<R>()),
    }
}
