//! Turns entities and resources back into a scene.

use bevy::{math::DVec2, prelude::*};

use super::{
    Appearance, Body, BodyKind, Look, Presentation, Resumption, Rules, Scene, attachments,
    fixture::{Fixture, FixtureId, fixtures_in_order},
    limits, state,
};
use crate::physics::{
    BodyId, BounceCount, CollisionLayers, Hitbox, Inertia, Mass, Motion, NextIds, Position,
    Restitution, Rope, Score, Seek, SettingParts, SettledSize, Spin, Velocity, Wheel,
    WorldSettings, body_collision::links::Links, geometry::Bounds,
};

/// What a query must fetch to tell a [`BodyKind`].
pub(crate) type KindParts<'a> = (
    &'a Hitbox,
    &'a Mass,
    Option<&'a Restitution>,
    Option<&'a Inertia>,
    Option<&'a Appearance>,
    Option<&'a CollisionLayers>,
    SettingParts<'a>,
);

impl BodyKind {
    /// The result has no spin.
    #[inline]
    pub fn of(
        (&hitbox, mass, restitution, inertia, appearance, layers, settings): KindParts,
    ) -> Self {
        let (friction, drag, gravity_scale) = settings;
        Self {
            hitbox,
            mass: mass.0,
            restitution: restitution.map(|own| own.0),
            friction: friction.map(|own| own.0),
            drag: drag.map(|own| own.0),
            gravity_scale: gravity_scale.map(|own| own.0),
            inertia: inertia.copied(),
            spin: 0.0,
            layers: layers.copied().unwrap_or_default(),
            appearance: appearance.copied().unwrap_or_default(),
        }
    }
}

fn bodies(world: &World) -> Vec<Body> {
    let query = world.try_query::<(
        (&BodyId, &Position, &Velocity, &BounceCount, &SettledSize),
        KindParts,
        (Option<&Name>, Option<&Wheel>, Option<&Spin>, Option<&Rope>),
    )>();
    let Some(mut query) = query else { return Vec::new() };
    let do_bodies_meet = world.resource::<WorldSettings>().ball_collisions;
    let mut bodies = Vec::with_capacity(query.iter(world).len());
    for ((&id, position, velocity, bounces, settled), kind, (name, wheel, spin, rope)) in
        query.iter(world)
    {
        let spin = spin.copied().unwrap_or_default();
        bodies.push(Body {
            id,
            name: name.map(Name::to_string),
            motion: Motion::new(position.0, velocity.0),
            bounces: bounces.0,
            wheel: wheel.copied().map(Box::new),
            angle: spin.angle,
            rope: rope.copied().map(Box::new),
            is_just_placed: do_bodies_meet && *settled != SettledSize::of(kind.0),
            kind: BodyKind { spin: spin.rate, ..BodyKind::of(kind).with_wheel(wheel.is_some()) },
            origin: default(),
        });
    }
    bodies.sort_unstable_by_key(|body| body.id);
    bodies
}

impl Scene {
    /// The scene that goes on from where `world` is, bit for bit. The world must have the
    /// [`PhysicsPlugin`](crate::physics::PhysicsPlugin); what is disabled, or has not had a tick there,
    /// is left out.
    ///
    /// It keeps each `ConstantForce`, `Sensor` and `Paddle`, which no file can: [`Self::to_toml`]
    /// then fails, and names them.
    pub fn capture(world: &mut World) -> Self {
        state::declare(world);
        Self::of(world)
    }

    /// Captures a world that a scene has been spawned in, which therefore knows every component.
    pub(crate) fn of(world: &World) -> Self {
        let (fixtures, next_id) = (fixtures_in_order(world), world.resource::<NextIds>().body);
        let mut links = world.resource::<Links>().all();
        links.sort_by_key(|link| link.bodies);
        let score = world.resource::<Score>().0.min(limits::HIGHEST_COUNT);
        let fixture_ids = Vec::from_iter(fixtures.iter().map(|(id, _)| id.0));
        Self {
            attachments: attachments::capture(world, &fixture_ids),
            presentation: world.get_resource().cloned().unwrap_or_default(),
            rules: world.get_resource().cloned().unwrap_or_default(),
            world: world.resource::<WorldSettings>().clone(),
            seek: world.get_resource().copied(),
            balls: bodies(world),
            fixtures: fixtures.into_iter().map(|(_, fixture)| fixture).collect(),
            resumption: (next_id > 0).then_some(Resumption { next_id, links, score }),
            ..default()
        }
    }

    /// This scene's bodies as they start, among the walls and settings that `world` has now.
    pub(crate) fn rebuilt_as(&self, world: &World) -> Self {
        let rewound = |(id, fixture): (FixtureId, Fixture)| {
            fixture.with_progress_of(self.fixtures.get(id.0 as usize))
        };
        let mut scene = Self {
            presentation: world.resource::<Presentation>().clone(),
            rules: world.resource::<Rules>().clone(),
            world: world.resource::<WorldSettings>().clone(),
            seek: world.get_resource::<Seek>().copied(),
            fixtures: fixtures_in_order(world).into_iter().map(rewound).collect(),
            ..self.clone()
        };
        let within = |point: DVec2| point.clamp(-scene.world.reach(), scene.world.reach());
        for ball in &mut scene.balls {
            ball.motion.position = within(ball.motion.position);
        }
        for region in scene.swarms.iter_mut().filter_map(|swarm| swarm.region.as_mut()) {
            *region = Bounds::between(within(region.min), within(region.max));
        }
        scene
    }
}

impl BodyKind {
    /// In a file the look says whether a body is a wheel, but a program adds or removes the component.
    fn with_wheel(mut self, has_wheel: bool) -> Self {
        if has_wheel != self.appearance.look.turns() {
            self.appearance.look = match (self.hitbox, has_wheel) {
                (hitbox, false) => Self::plain(hitbox).appearance.look,
                (Hitbox::Circle { .. }, true) => Look::Wheel,
                (Hitbox::Box { .. }, true) => Look::Track,
            };
        }
        self
    }
}
