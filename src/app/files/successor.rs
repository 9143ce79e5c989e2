//! What replaces the open scene.

use std::path::Path;

use bevy::prelude::*;

use super::{
    Document, Source, document::absolute, host, preferences::Preferences, recovery::Recovery,
};
use crate::app::{
    language::{scene_error, tr},
    mode::Mode,
    session::{open_scene, playback::Playback},
};
use crate::scene::{BuiltIn, Scene, SceneError};

pub(super) enum Successor {
    Scene(Box<Scene>, Source),
    /// The sandbox that has waited through a level or a lesson.
    Shelved,
    Nothing,
}

impl Successor {
    pub fn load(path: &Path) -> Result<Self, String> {
        let path = absolute(path);
        Self::of(host::load_scene(&path), Source::File(path))
    }

    pub fn parse(text: &str, name: &str, source: Source) -> Result<Self, String> {
        Self::of(Scene::parse(text, name), source)
    }

    pub fn built_in(built_in: &'static BuiltIn) -> Result<Self, String> {
        Self::parse(built_in.text, built_in.name, Source::BuiltIn(built_in))
    }

    fn of(scene: Result<Scene, SceneError>, source: Source) -> Result<Self, String> {
        Ok(Self::Scene(Box::new(scene.map_err(not_opened)?), source))
    }

    /// Whether it is one of the game's own levels or lessons, which leave the sandbox waiting.
    pub fn is_a_visit(&self) -> bool {
        matches!(self, Self::Scene(scene, Source::BuiltIn(_)) if Mode::of(scene) != Mode::Sandbox)
    }

    pub fn install(self, world: &mut World) -> Result<(), String> {
        match self {
            Self::Shelved => return Ok(()),
            Self::Nothing => drop(world.write_message(AppExit::Success)),
            Self::Scene(scene, source) => {
                let document = Document::new(source);
                open_scene(world, *scene).map_err(not_opened)?;
                if let Some(path) = document.path() {
                    world.resource_mut::<Preferences>().remember(path);
                } else if let Some(mut playback) = world.get_resource_mut::<Playback>() {
                    playback.paused = false;
                }
                world.insert_resource(document);
            }
        }
        world.resource_mut::<Recovery>().clear();
        Ok(())
    }
}

fn not_opened(error: SceneError) -> String {
    tr!("error-not-opened", cause = scene_error(&error))
}
