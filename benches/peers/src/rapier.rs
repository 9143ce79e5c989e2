//! Rapier, with its default solver, on every core.

use rapier2d::prelude::*;
use rebond::prelude::DVec2;

use crate::{Engine, Motion, Setup};

pub struct Rapier {
    world: PhysicsWorld,
    balls: Vec<RigidBodyHandle>,
}

pub fn start(setup: &Setup) -> Rapier {
    let vector = |v: DVec2| Vector::new(v.x as f32, v.y as f32);
    let surface = |collider: ColliderBuilder| {
        collider.restitution(setup.world.restitution as f32).friction(setup.world.friction as f32)
    };
    let mut world = PhysicsWorld::new();
    world.gravity = vector(setup.world.gravity);
    world.integration_parameters.dt = setup.world.tick_seconds() as f32;
    for (center, half) in setup.slabs() {
        let slab = surface(ColliderBuilder::cuboid(half.x as f32, half.y as f32));
        world.insert(RigidBodyBuilder::fixed().translation(vector(center)), slab);
    }
    let meets = if setup.world.ball_collisions { Group::ALL } else { Group::GROUP_2 };
    let groups = InteractionGroups::all().with_memberships(Group::GROUP_1).with_filter(meets);
    let balls = setup.balls.iter().map(|ball| {
        let body = RigidBodyBuilder::dynamic()
            .translation(vector(ball.position))
            .linvel(vector(ball.velocity))
            .can_sleep(!setup.is_for_accuracy);
        let body = if ball.spin.is_some() { body } else { body.lock_rotations() };
        let collider = surface(ColliderBuilder::ball(ball.hitbox.half_size().x as f32));
        world.insert(body, collider.mass(ball.mass as f32).collision_groups(groups)).0
    });
    let balls: Vec<RigidBodyHandle> = balls.collect();
    if let Some(rod) = setup.rod {
        let anchor = world.bodies.insert(RigidBodyBuilder::fixed().translation(vector(rod.anchor)));
        world.insert_impulse_joint(anchor, balls[0], RopeJointBuilder::new(rod.length as f32));
    }
    Rapier { world, balls }
}

impl Engine for Rapier {
    fn tick(&mut self) {
        self.world.step();
    }

    fn motions(&self) -> Vec<Motion> {
        let wide = |v: Vector| DVec2::new(v.x.into(), v.y.into());
        let bodies = self.balls.iter().map(|&ball| &self.world.bodies[ball]);
        bodies.map(|body| (wide(body.translation()), wide(body.linvel()))).collect()
    }
}
