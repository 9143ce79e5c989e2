//! Avian, with its default solver, on every core.

use std::time::Duration;

use avian2d::{dynamics::solver::SolverConfig, prelude::*};
use bevy::{
    app::{TaskPoolOptions, TaskPoolThreadAssignmentPolicy},
    prelude::*,
    time::TimeUpdateStrategy,
};

use crate::{Engine, Motion, Setup};

pub struct Avian {
    app: App,
    balls: Vec<Entity>,
}

pub fn start(setup: &Setup) -> Avian {
    // By default, Bevy keeps some of the cores for other work.
    let defaults = TaskPoolOptions::default();
    let min_threads = bevy::tasks::available_parallelism();
    let compute = TaskPoolThreadAssignmentPolicy { min_threads, ..defaults.compute.clone() };
    let pools = TaskPoolPlugin { task_pool_options: TaskPoolOptions { compute, ..defaults } };

    let tick = Duration::from_secs_f64(setup.world.tick_seconds());
    let mut app = App::new();
    app.add_plugins((MinimalPlugins.set(pools), TransformPlugin, PhysicsPlugins::default()))
        .insert_resource(Time::<Fixed>::from_duration(tick))
        .insert_resource(TimeUpdateStrategy::ManualDuration(tick))
        .insert_resource(Gravity(setup.world.gravity.as_vec2()))
        .insert_resource(DefaultFriction(Friction::new(setup.world.friction as f32)))
        .insert_resource(DefaultRestitution(Restitution::new(setup.world.restitution as f32)));
    if setup.is_for_accuracy {
        app.insert_resource(SolverConfig { restitution_threshold: 0.0, ..default() });
    }
    app.finish();
    app.cleanup();

    let world = app.world_mut();
    let at = |place: bevy::math::DVec2| Transform::from_translation(place.as_vec2().extend(0.0));
    for (center, half) in setup.slabs() {
        let slab = Collider::rectangle(2.0 * half.x as f32, 2.0 * half.y as f32);
        world.spawn((RigidBody::Static, slab, at(center)));
    }
    let meets = if setup.world.ball_collisions { LayerMask::ALL } else { LayerMask::DEFAULT };
    let balls = setup.balls.iter().map(|ball| {
        let mut body = world.spawn((
            (RigidBody::Dynamic, Mass(ball.mass as f32)),
            (Collider::circle(ball.hitbox.half_size().x as f32), CollisionLayers::new(0b10, meets)),
            (at(ball.position), LinearVelocity(ball.velocity.as_vec2())),
        ));
        if ball.spin.is_none() {
            body.insert(LockedAxes::ROTATION_LOCKED);
        }
        if setup.is_for_accuracy {
            body.insert(SleepingDisabled);
        }
        body.id()
    });
    let balls: Vec<Entity> = balls.collect();
    if let Some(rod) = setup.rod {
        let (anchor, length) =
            (world.spawn((RigidBody::Static, at(rod.anchor))).id(), rod.length as f32);
        world.spawn(DistanceJoint::new(anchor, balls[0]).with_limits(length, length));
    }
    // The first update has no time step.
    app.update();
    Avian { app, balls }
}

impl Engine for Avian {
    fn tick(&mut self) {
        self.app.update();
    }

    fn motions(&self) -> Vec<Motion> {
        let motion = |&ball: &Entity| {
            let body = self.app.world().entity(ball);
            Some((body.get::<Position>()?.as_dvec2(), body.get::<LinearVelocity>()?.as_dvec2()))
        };
        self.balls.iter().filter_map(motion).collect()
    }
}
