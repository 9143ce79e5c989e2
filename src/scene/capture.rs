//! Turns entities and resources back into a scene.

use bevy::{math::DVec2, prelude::*};

use super::{
    Body, BodyKind, Look, Presentation, Resumption, Rules, Scene, attachments,
    fixture::{Fixture, FixtureId, fixtures_in_order},
    snapshot::{Snapshot, register_components},
};
use crate::physics::{Hitbox, Seek, WorldSettings, geometry::Bounds};

impl Scene {
    /// The scene that goes on from where `world` is, bit for bit. The world must have the
    /// [`PhysicsPlugin`](crate::physics::PhysicsPlugin); what is disabled, or has not had a tick there,
    /// is left out.
    ///
    /// It keeps each `ConstantForce`, `Sensor` and `Paddle`, which no file can: [`Self::to_toml`]
    /// then fails, and names them.
    pub fn capture(world: &mut World) -> Self {
        register_components(world);
        Self::of(world)
    }

    /// For a world that a scene has been spawned in, which knows every component.
    pub(crate) fn of(world: &World) -> Self {
        let Snapshot { rules, settings, seek, fixtures, bodies, mut links, ids, score, .. } =
            Snapshot::of(world);
        let mut balls: Vec<Body> = (bodies.iter())
            .flat_map(|batch| {
                batch.rows.iter().enumerate().map(|(index, row)| Body {
                    id: row.id,
                    name: batch.name.clone(),
                    motion: row.motion,
                    bounces: row.bounces,
                    wheel: batch.wheels.get(index).copied().map(Box::new),
                    angle: batch.spins.get(index).map_or(0.0, |spin| spin.angle),
                    rope: batch.rope.map(Box::new),
                    kind: BodyKind {
                        spin: batch.spins.get(index).map_or(0.0, |spin| spin.rate),
                        ..batch.kind.with_wheel(!batch.wheels.is_empty())
                    },
                    origin: default(),
                })
            })
            .collect();
        balls.sort_unstable_by_key(|ball| ball.id);
        links.sort_by_key(|link| link.bodies);
        let fixture_ids = Vec::from_iter(fixtures.iter().map(|(id, _)| id.0));
        Self {
            attachments: attachments::capture(world, &fixture_ids),
            presentation: world.get_resource::<Presentation>().cloned().unwrap_or_default(),
            rules,
            world: settings,
            seek,
            balls,
            fixtures: fixtures.into_iter().map(|(_, fixture)| fixture).collect(),
            resumption: (ids.body > 0).then_some(Resumption {
                next_id: ids.body,
                links,
                score: score.0.min(super::limits::HIGHEST_COUNT),
            }),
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
