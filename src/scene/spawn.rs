//! Turns a scene into entities and resources.

use bevy::{math::DVec2, prelude::*};
use rand::SeedableRng;

use super::{
    BodyKind, Scene, SceneError,
    placement::{Random, scatter},
};
use crate::physics::{
    BodyId, Clock, Hitbox, Mass, NextIds, Position, Restitution, Seek, Velocity, Wall, Wheel,
    pairs::links::Links, room::Room, walls::WallIndex,
};

/// The position and velocity of a body.
pub(crate) type Motion = (DVec2, DVec2);

impl Scene {
    /// Replaces the bodies, walls and settings in `world`, which must have the
    /// [`PhysicsPlugin`](crate::physics::PhysicsPlugin). If the bodies do not fit, nothing changes.
    pub fn spawn(&self, world: &mut World) -> Result<(), SceneError> {
        let (balls, swarms) = self.place_bodies()?;
        despawn_all::<Hitbox>(world);
        despawn_all::<Wall>(world);
        world.insert_resource(self.world.clone());
        world.insert_resource(self.presentation.clone());
        world.insert_resource(Clock::default());
        world.insert_resource(NextIds::default());
        world.insert_resource(Links::default());
        set_seek(world, self.seek);
        for wall in &self.walls {
            let id = world.resource_mut::<NextIds>().take_wall();
            world.spawn((wall.clone(), id));
        }
        for (ball, position) in self.balls.iter().zip(balls) {
            let velocity = ball.velocity.clamp_length_max(self.world.max_speed * (1.0 + 1e-12));
            let body = spawn_bodies(world, &ball.kind, &[(position, velocity)])[0];
            if let Some(name) = &ball.name {
                world.entity_mut(body).insert(Name::new(name.clone()));
            }
        }
        for (swarm, motions) in self.swarms.iter().zip(swarms) {
            spawn_bodies(world, &swarm.kind, &motions);
        }
        Ok(())
    }

    /// Where each ball goes, and how each body of each swarm starts.
    fn place_bodies(&self) -> Result<(Vec<DVec2>, Vec<Vec<Motion>>), SceneError> {
        let walls = self.walls.iter().map(|wall| (Entity::PLACEHOLDER, wall));
        let walls = WallIndex::new(self.world.size, walls);
        let mut room = Room::new(&walls, self.world.ball_collisions);
        let mut balls = Vec::with_capacity(self.balls.len());
        for ball in &self.balls {
            let hitbox = ball.kind.hitbox.shape();
            let position = room.nearest(ball.position, hitbox).ok_or_else(|| {
                let cause =
                    "there is no room for it there. Move it, or make its radius or box smaller.";
                ball.origin.error("ball.position", cause)
            })?;
            room.claim(position, hitbox);
            balls.push(position);
        }
        let mut random = Random::seed_from_u64(self.presentation.seed);
        let swarms = self.swarms.iter().map(|swarm| {
            let mut swarm = swarm.clone();
            swarm.speed = swarm.speed.min(self.world.max_speed);
            scatter(&swarm, &mut room, &mut random).ok_or_else(|| {
                let cause = format!(
                    "a swarm of {} does not fit its region. Lower the count or the radius, or widen \
                     the region.",
                    swarm.count
                );
                swarm.origin.error("swarm.count", cause)
            })
        });
        Ok((balls, swarms.collect::<Result<_, _>>()?))
    }
}

pub(crate) fn set_seek(world: &mut World, seek: Option<Seek>) {
    match seek {
        Some(seek) => world.insert_resource(seek),
        None => drop(world.remove_resource::<Seek>()),
    }
}

/// Spawns bodies of one kind, with the next ids.
pub(crate) fn spawn_bodies(world: &mut World, kind: &BodyKind, motions: &[Motion]) -> Vec<Entity> {
    // Each goes straight to its final table; inserting afterwards would copy every column.
    fn batch(
        world: &mut World,
        kind: &BodyKind,
        motions: &[Motion],
        extra: impl Bundle<Effect: bevy::ecs::bundle::NoBundleEffect> + Copy,
    ) -> Vec<Entity> {
        let first = world.resource::<NextIds>().body;
        world.resource_mut::<NextIds>().body += motions.len() as u64;
        let shared = (kind.hitbox, Mass(kind.mass), kind.appearance, extra);
        let bodies = motions.iter().enumerate().map(|(index, &(position, velocity))| {
            (BodyId(first + index as u64), Position(position), Velocity(velocity), shared)
        });
        world.spawn_batch(bodies).collect()
    }
    let wheel = kind.appearance.look.turns().then(Wheel::default);
    match (kind.restitution.map(Restitution), wheel) {
        (None, None) => batch(world, kind, motions, ()),
        (Some(own), None) => batch(world, kind, motions, own),
        (None, Some(wheel)) => batch(world, kind, motions, wheel),
        (Some(own), Some(wheel)) => batch(world, kind, motions, (own, wheel)),
    }
}

pub(crate) fn despawn_all<C: Component>(world: &mut World) {
    let entities: Vec<Entity> = world.query_filtered::<Entity, With<C>>().iter(world).collect();
    // From the end, so that no row has to be moved into the gap.
    for entity in entities.into_iter().rev() {
        world.despawn(entity);
    }
}
