//! The scene file: read it, check it, spawn it, run it, and write it.

mod attachments;
mod builtin;
pub(crate) mod capture;
pub(crate) mod cause;
pub(crate) mod counter;
mod diagnostics;
mod disk;
mod document;
pub(crate) mod error;
mod field;
pub(crate) mod fixture;
mod fixture_id;
pub(crate) mod flow;
pub(crate) mod game;
pub(crate) mod gas;
pub(crate) mod keys;
pub(crate) mod lesson;
pub(crate) mod limits;
pub(crate) mod line;
mod overrides;
pub(crate) mod placement;
pub(crate) mod prediction;
mod presentation;
pub(crate) mod race;
mod read;
mod rules;
pub(crate) mod simulation;
pub(crate) mod sound;
pub(crate) mod source;
pub(crate) mod spawn;
mod state;
mod switch;
mod table;
pub(crate) mod tick;
mod write;

pub use builtin::{BUILT_IN, BuiltIn};
pub use error::SceneError;
pub use fixture::{Emitter, Role, Sense, Zone};
pub use flow::{Emitted, Fate, FlowPlugin, ZoneEntered};
pub use overrides::Override;
pub(crate) use presentation::{
    Appearance, ColorBy, LEADER, Look, Overlays, Palette, Presentation, Title,
};
pub(crate) use rules::{Experiment, Follow, Rules};
pub use switch::{Switch, SwitchSet};

use std::path::Path;

use bevy::prelude::Reflect;

use crate::physics::{
    AirDrag, BodyId, CollisionLayers, Friction, GravityScale, Hitbox, Inertia, Motion, Rope, Seek,
    Wheel, WorldSettings,
    body_collision::links::Link,
    geometry::{Bounds, RoundedBox},
};
use error::Origin;
use fixture::Fixture;

/// A checked scene, ready to spawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub(crate) presentation: Presentation,
    pub(crate) rules: Rules,
    pub(crate) world: WorldSettings,
    pub(crate) seek: Option<Seek>,
    pub(crate) balls: Vec<Body>,
    pub(crate) swarms: Vec<Swarm>,
    pub(crate) fixtures: Vec<Fixture>,
    pub(crate) resumption: Option<Resumption>,
    /// The balls and swarms that Reset brings back, if the scene was saved after its start.
    pub(crate) start_bodies: Option<(Vec<Body>, Vec<Swarm>)>,
    pub(crate) attachments: Vec<attachments::Attachment>,
    pub(crate) warnings: Vec<SceneError>,
}

/// The extra state of a scene that was saved in motion. Its bodies are spawned with no adjustment.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Resumption {
    pub next_id: u64,
    pub links: Vec<Link>,
    pub score: u64,
}

/// All that a body is, apart from its motion.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct BodyKind {
    pub hitbox: Hitbox,
    pub mass: f64,
    pub restitution: Option<f64>,
    pub friction: Option<f64>,
    pub drag: Option<f64>,
    pub gravity_scale: Option<f64>,
    pub inertia: Option<Inertia>,
    /// The initial spin, in degrees a second.
    pub spin: f64,
    pub layers: CollisionLayers,
    pub appearance: Appearance,
}

impl BodyKind {
    /// The default kind for `hitbox`, with the look that suits it.
    pub fn plain(hitbox: Hitbox) -> Self {
        let look = if matches!(hitbox, Hitbox::Box { .. }) { Look::Block } else { Look::Ball };
        Self {
            hitbox,
            mass: 1.0,
            restitution: None,
            friction: None,
            drag: None,
            gravity_scale: None,
            inertia: None,
            spin: 0.0,
            layers: CollisionLayers::DEFAULT,
            appearance: Appearance { look, color: None },
        }
    }

    pub fn shape(&self) -> RoundedBox {
        self.hitbox.on(Some(&self.layers))
    }

    /// Only a body with layers of its own has the component, so that the others pay nothing for it.
    pub fn own_layers(&self) -> Option<CollisionLayers> {
        (self.layers != CollisionLayers::DEFAULT).then_some(self.layers)
    }

    pub fn own_settings(&self) -> (Option<Friction>, Option<AirDrag>, Option<GravityScale>) {
        (self.friction.map(Friction), self.drag.map(AirDrag), self.gravity_scale.map(GravityScale))
    }

    pub fn rotates(&self, world: &WorldSettings) -> bool {
        Inertia::of(self.inertia.as_ref(), &self.hitbox, world) > 0.0
    }
}

impl Default for BodyKind {
    fn default() -> Self {
        Self::plain(Hitbox::default())
    }
}

/// One whole body, as a `[[ball]]` gives it and an edit changes it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Body {
    pub id: BodyId,
    pub name: Option<String>,
    pub motion: Motion,
    pub bounces: u64,
    pub wheel: Option<Box<Wheel>>,
    /// How far the body has rotated, in degrees.
    pub angle: f64,
    pub rope: Option<Box<Rope>>,
    /// Whether it is new or resized, and others have yet to make way for it.
    pub is_just_placed: bool,
    pub kind: BodyKind,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Swarm {
    pub count: usize,
    pub speed: f64,
    pub region: Option<Bounds>,
    pub kind: BodyKind,
    pub origin: Origin,
}

impl Scene {
    /// Reads a scene from its text. `file` names it in messages.
    pub fn parse(text: &str, file: &str) -> Result<Self, SceneError> {
        read::scene(text, file, &[])
    }

    /// Reads the file at this path, or else the built-in scene of this name.
    pub fn load(
        path_or_name: impl AsRef<Path>,
        overrides: &[Override],
    ) -> Result<Self, SceneError> {
        let path = path_or_name.as_ref();
        let file = path.display().to_string();
        match BuiltIn::named(&file).filter(|_| !path.is_file()) {
            Some(built_in) => read::scene(built_in.text, &file, overrides),
            None => {
                // This is a statement of its own, so that the bytes are freed before the parse.
                let text = source::decode(&disk::read(path)?, &file)?;
                read::scene(&text, &file, overrides)
            }
        }
    }

    /// Its title. Empty if it has none.
    pub fn name(&self) -> &str {
        &self.presentation.title.name
    }

    /// Its `[world]` table.
    pub fn settings(&self) -> &WorldSettings {
        &self.world
    }

    /// How many bodies it starts with.
    pub fn body_count(&self) -> usize {
        self.balls.len() + self.swarms.iter().map(|swarm| swarm.count).sum::<usize>()
    }

    /// Whether it has an inertia: the world's, or that of a body or an emitter.
    pub fn has_inertia(&self) -> bool {
        let emitted = self.fixtures.iter().filter_map(|fixture| match fixture {
            Fixture::Emitter(emitter) => Some(&emitter.kind),
            _ => None,
        });
        let balls = self.balls.iter().map(|ball| &ball.kind);
        let mut kinds = balls.chain(self.swarms.iter().map(|swarm| &swarm.kind)).chain(emitted);
        self.world.inertia != Inertia::NONE || kinds.any(|kind| kind.rotates(&self.world))
    }

    /// What is allowed in the scene, but will not act as written, or probably means something else.
    pub fn warnings(&self) -> &[SceneError] {
        &self.warnings
    }
}
