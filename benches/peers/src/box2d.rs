//! Box2D, with its default solver, on every core.

use boxdd_sys::ffi::*;
use rebond::prelude::DVec2;

use crate::{Engine, Motion, Setup};

pub const USUAL_SUBSTEPS: i32 = 4;

pub struct Box2d {
    world: b2WorldId,
    balls: Vec<b2BodyId>,
    tick: f32,
    substeps: i32,
}

pub fn start(setup: &Setup, substeps: i32) -> Box2d {
    let vector = |v: DVec2| b2Vec2 { x: v.x as f32, y: v.y as f32 };
    // SAFETY: every definition starts from Box2D's default, and every id comes from this world.
    unsafe {
        let mut settings = b2DefaultWorldDef();
        settings.gravity = vector(setup.world.gravity);
        settings.workerCount = bevy::tasks::available_parallelism() as i32;
        // Substeps make contacts firmer only by allowing a higher frequency.
        settings.contactHertz *= (substeps / USUAL_SUBSTEPS) as f32;
        if setup.is_for_accuracy {
            (settings.enableSleep, settings.restitutionThreshold) = (false, 0.0);
        }
        let world = b2CreateWorld(&settings);

        let mut shape = b2DefaultShapeDef();
        (shape.material.friction, shape.material.restitution) =
            (setup.world.friction as f32, setup.world.restitution as f32);
        for (center, half) in setup.slabs() {
            let slab = b2BodyDef { position: vector(center), ..b2DefaultBodyDef() };
            let outline = b2MakeBox(half.x as f32, half.y as f32);
            b2CreatePolygonShape(b2CreateBody(world, &slab), &shape, &outline);
        }
        shape.filter.categoryBits = 2;
        shape.filter.maskBits = if setup.world.ball_collisions { 3 } else { 1 };
        let balls = setup.balls.iter().map(|ball| {
            let mut body = b2DefaultBodyDef();
            (body.type_, body.motionLocks.angularZ) =
                (b2BodyType_b2_dynamicBody, ball.spin.is_none());
            (body.position, body.linearVelocity) = (vector(ball.position), vector(ball.velocity));
            let (body, radius) = (b2CreateBody(world, &body), ball.hitbox.half_size().x);
            shape.density = (ball.mass / (std::f64::consts::PI * radius * radius)) as f32;
            let circle = b2Circle { center: vector(DVec2::ZERO), radius: radius as f32 };
            b2CreateCircleShape(body, &shape, &circle);
            body
        });
        let balls: Vec<b2BodyId> = balls.collect();
        if let Some(rod) = setup.rod {
            let anchor = b2BodyDef { position: vector(rod.anchor), ..b2DefaultBodyDef() };
            let mut joint = b2DefaultDistanceJointDef();
            (joint.base.bodyIdA, joint.base.bodyIdB) = (b2CreateBody(world, &anchor), balls[0]);
            joint.length = rod.length as f32;
            b2CreateDistanceJoint(world, &joint);
        }
        Box2d { world, balls, tick: setup.world.tick_seconds() as f32, substeps }
    }
}

impl Engine for Box2d {
    fn tick(&mut self) {
        // SAFETY: the world lives until `self` is dropped.
        unsafe { b2World_Step(self.world, self.tick, self.substeps) }
    }

    fn motions(&self) -> Vec<Motion> {
        let wide = |v: b2Vec2| DVec2::new(v.x.into(), v.y.into());
        // SAFETY: so do its bodies.
        let motion = |&ball| unsafe {
            (wide(b2Body_GetPosition(ball)), wide(b2Body_GetLinearVelocity(ball)))
        };
        self.balls.iter().map(motion).collect()
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: nothing uses the world after this.
        unsafe { b2DestroyWorld(self.world) }
    }
}
