//! The bodies that Reset brings back, with those that the user has arranged in a pause.

use std::sync::Arc;

use bevy::{math::DVec2, prelude::*};

use crate::app::edit::{Edit, Similarity};
use crate::physics::{BodyId, Clock, Hitbox, NextIds, WallDefinition, geometry::Bounds};
use crate::scene::{
    Body, Scene,
    fixture::{Fixture, FixtureId},
};

/// A larger crowd is not copied body by body, which would double its memory.
const LARGEST_CROWD: usize = 100_000;

/// The start of the scene. Each undo step has its own.
#[derive(Resource, Clone, Default)]
pub(crate) struct Start {
    scene: Arc<Scene>,
    /// The bodies with this id or a later one did not come with the scene.
    first_added: BodyId,
    /// Whether the bodies have changed before the first tick, and are yet to be copied.
    is_stale: bool,
    /// Whether the world came from a file that was saved later than its start.
    is_resumed: bool,
    /// Whether the user has spawned bodies while time ran. The start does not include them.
    pub lacks_bodies: bool,
    /// How far the moves of the arena's edges have shifted everything.
    pub(super) shifted: DVec2,
}

/// The bodies before an edit, and the id that the next one would get.
pub(crate) struct Before(Vec<Body>, BodyId);

impl Start {
    pub fn new(mut scene: Arc<Scene>) -> Self {
        let is_resumed = scene.start_bodies.is_some();
        if let Some((balls, swarms)) = scene.start_bodies.clone() {
            // The rest is always taken from the world.
            scene = Arc::new(Scene { balls, swarms, ..default() });
        }
        let first_added = BodyId(scene.balls.last().map_or(0, |ball| ball.id.0 + 1));
        Self { scene, first_added, is_resumed, ..default() }
    }

    /// Whether no time has run since the start.
    pub fn is_now(world: &World) -> bool {
        world.resource::<Clock>().ticks == 0 && !world.resource::<Self>().is_resumed
    }

    /// Notes that the world has just been reset.
    pub fn note_reset(&mut self) {
        (self.is_resumed, self.lacks_bodies) = (false, false);
    }

    /// The world as it is now, with the bodies that Reset would bring back.
    pub fn with_present(world: &World) -> Scene {
        let own = &world.resource::<Self>().scene;
        let is_wanted =
            !Self::is_now(world) && own.body_count() > 0 && own.balls.len() <= LARGEST_CROWD;
        // An arena that has shrunk may have moved a ball beyond its string, which no file may hold.
        let is_valid = |start: &Scene| {
            (&start.balls, &start.swarms) == (&own.balls, &own.swarms)
                || start.to_toml().is_ok_and(|text| Scene::parse(&text, "").is_ok())
        };
        let start = is_wanted.then(|| own.rebuilt_as(world)).filter(is_valid);
        Scene { start_bodies: start.map(|start| (start.balls, start.swarms)), ..Scene::of(world) }
    }

    pub fn first_ball(&self) -> Option<&Body> {
        self.scene.balls.first()
    }

    /// The scene that Reset would give.
    pub fn scene(world: &World) -> Scene {
        if world.resource::<Self>().is_stale && is_small(world) {
            Scene::of(world)
        } else {
            Self::compact_scene(world)
        }
    }

    /// The scene that Reset would give, with each swarm as one entry, for a crowd that is too large to list.
    pub fn compact_scene(world: &World) -> Scene {
        world.resource::<Self>().scene.rebuilt_as(world)
    }

    /// Copies what was arranged before the first tick. It must run before time moves.
    pub fn update(world: &mut World) {
        if world.resource::<Self>().is_stale {
            let copy = is_small(world).then(|| Scene::of(world));
            let mut start = world.resource_mut::<Self>();
            if let Some(copy) = copy {
                start.scene = Arc::new(Scene { fixtures: start.scene.fixtures.clone(), ..copy });
            }
            start.is_stale = false;
        }
    }

    pub fn reset(world: &mut World) -> Edit {
        Self::update(world);
        Edit::Restart(world.resource::<Self>().scene.clone())
    }

    /// What [`follow`](Self::follow) needs to know, if `edit` arranges bodies in the middle of a run.
    pub fn before(world: &World, edit: &Edit, is_paused: bool) -> Option<Before> {
        let start = world.resource::<Self>();
        let has_added = start.scene.balls.last().is_some_and(|ball| ball.id >= start.first_added);
        let arranges = match edit {
            Edit::ChangeBodies(_) | Edit::Tie { .. } | Edit::Remove(_) | Edit::Clear => has_added,
            Edit::ChangeTogether { bodies, .. } => has_added && !bodies.is_empty(),
            _ => edit.places_bodies(),
        };
        (arranges && is_paused && !Self::is_now(world) && is_small(world))
            .then(|| Before(Scene::of(world).balls, BodyId(world.resource::<NextIds>().body)))
    }

    /// Applies to the start an edit that has just been made. Before the first tick every change
    /// counts. After that, only changes to bodies that the user added do.
    pub fn follow(world: &mut World, before: Option<Before>) {
        if Self::is_now(world) {
            world.resource_mut::<Self>().is_stale = true;
        }
        let Some(Before(before, next_id)) = before.filter(|_| is_small(world)) else { return };
        let after = Scene::of(world).balls;
        let start = world.resource_mut::<Self>().into_inner();
        let balls = &mut Arc::make_mut(&mut start.scene).balls;
        balls.retain_mut(|ball| match (find(&before, ball.id), find(&after, ball.id)) {
            _ if ball.id < start.first_added => true,
            (Some(old), Some(new)) => {
                carry_changes(ball, old, new);
                true
            }
            (Some(_), None) => false,
            // A body with a later id was added after the moment that the timeline has gone back to.
            (None, _) => ball.id < next_id,
        });
        balls.extend(after.into_iter().filter(|body| body.id >= next_id));
    }

    /// Shifts its bodies with all else, when an edge has moved. `arena` is the size before that.
    pub fn shift(&mut self, shift: DVec2, arena: DVec2) {
        self.shifted += shift;
        let (scene, by) = (Arc::make_mut(&mut self.scene), Similarity::shift(shift));
        scene.balls.iter_mut().for_each(|ball| *ball = by.body(ball));
        for swarm in &mut scene.swarms {
            let whole = Bounds::around(DVec2::ZERO, 0.5 * arena);
            swarm.region = Some(by.bounds(swarm.region.unwrap_or(whole)));
        }
    }

    /// Makes a wall that has been mirrored start turned the other way.
    pub fn mirror(&mut self, id: FixtureId) {
        let fixture = Arc::make_mut(&mut self.scene).fixtures.get_mut(id.0 as usize);
        if let Some(Fixture::Wall(WallDefinition { motion: Some(motion), .. })) = fixture {
            (motion.turned, motion.spin) = (0.0 - motion.turned, 0.0 - motion.spin);
        }
    }

    /// Roughly its share of the memory, which several undo steps may share.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.scene.balls) / Arc::strong_count(&self.scene)
    }
}

fn is_small(world: &World) -> bool {
    world.try_query::<&Hitbox>().is_none_or(|mut all| all.query(world).count() <= LARGEST_CROWD)
}

fn find(bodies: &[Body], id: BodyId) -> Option<&Body> {
    bodies.binary_search_by_key(&id, |body| body.id).ok().map(|index| &bodies[index])
}

/// Copies to `ball` what an edit has changed from `old` to `new`, and not what time has changed.
fn carry_changes(ball: &mut Body, old: &Body, new: &Body) {
    if (new.motion.position, &new.rope) != (old.motion.position, &old.rope) {
        (ball.motion.position, ball.rope) = (new.motion.position, new.rope.clone());
    }
    if new.motion.velocity != old.motion.velocity {
        ball.motion.velocity = new.motion.velocity;
    }
    let spin = if new.kind.spin == old.kind.spin { ball.kind.spin } else { new.kind.spin };
    (ball.kind, ball.name) = (new.kind, new.name.clone());
    ball.kind.spin = spin;
}
