//! The scene file: read it, check it, and spawn it.

mod builtin;
mod error;
mod field;
pub(crate) mod limits;
mod overrides;
pub(crate) mod placement;
mod presentation;
mod read;
mod source;
pub(crate) mod spawn;
mod table;

pub use builtin::{BUILT_IN, BuiltIn};
pub use error::SceneError;
pub use overrides::Override;
pub(crate) use presentation::{Appearance, ColorBy, Follow, Look, Overlays, Presentation};

use std::path::Path;

use bevy::math::DVec2;

use crate::physics::{Hitbox, Seek, Wall, WorldSettings, geometry::Bounds};
use error::Origin;

/// A checked scene, ready to spawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub(crate) presentation: Presentation,
    pub(crate) world: WorldSettings,
    pub(crate) seek: Option<Seek>,
    pub(crate) balls: Vec<Ball>,
    pub(crate) swarms: Vec<Swarm>,
    pub(crate) walls: Vec<Wall>,
    pub(crate) warnings: Vec<SceneError>,
}

/// All that a body is, apart from its motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodyKind {
    pub hitbox: Hitbox,
    pub mass: f64,
    pub restitution: Option<f64>,
    pub appearance: Appearance,
}

impl Default for BodyKind {
    fn default() -> Self {
        let (hitbox, appearance) = Default::default();
        Self { hitbox, mass: 1.0, restitution: None, appearance }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ball {
    pub name: Option<String>,
    pub position: DVec2,
    pub velocity: DVec2,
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
            None => read::scene(&source::read_file(path)?, &file, overrides),
        }
    }

    /// Its title. Empty if it has none.
    pub fn name(&self) -> &str {
        &self.presentation.name
    }

    /// Its `[world]` table.
    pub fn settings(&self) -> &WorldSettings {
        &self.world
    }

    /// How many bodies it starts with.
    pub fn body_count(&self) -> usize {
        self.balls.len() + self.swarms.iter().map(|swarm| swarm.count).sum::<usize>()
    }

    /// What is allowed in it, but will not act as written.
    pub fn warnings(&self) -> &[SceneError] {
        &self.warnings
    }
}
