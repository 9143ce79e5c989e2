//! What replaces the open scene.

use std::path::Path;

use bevy::prelude::*;

use super::{
    Document, PlayedScenes, Source, SuspendedScene, document::absolute, host,
    preferences::Preferences, recovery::Recovery,
};
use crate::app::{
    language::{scene_error, tr},
    mode::Mode,
    session::{Notices, Tone, open_scene, playback::Playback},
};
use crate::scene::{
    BuiltIn, Scene, SceneError,
    game::{CascadeRules, GameRules},
};

pub(super) enum NextScene {
    New(Box<Scene>, Source),
    /// The sandbox that has waited through a level or a lesson.
    Sandbox,
    Played(Mode),
    Unfinished(&'static BuiltIn),
    Quit,
}

impl NextScene {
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

    pub fn cascade(seed: u32) -> Result<Self, String> {
        let built_in = BuiltIn::named("cascade").ok_or_else(|| tr!("error-link-unknown"))?;
        let scene = Scene::parse(built_in.text, built_in.name).map(|mut scene| {
            scene.rules.game = Some(GameRules::Cascade(CascadeRules { seed: Some(seed) }));
            scene
        });
        Self::of(scene, Source::BuiltIn(built_in))
    }

    fn of(scene: Result<Scene, SceneError>, source: Source) -> Result<Self, String> {
        Ok(Self::New(Box::new(scene.map_err(not_opened)?), source))
    }

    /// Whether it is one of the game's own levels or lessons, which leave the sandbox waiting.
    pub fn keeps_sandbox_waiting(&self) -> bool {
        match self {
            Self::New(scene, Source::BuiltIn(_)) => Mode::of(scene) != Mode::Sandbox,
            Self::Played(mode) => *mode != Mode::Sandbox,
            Self::Unfinished(_) => true,
            _ => false,
        }
    }

    /// `sandbox` is the sandbox that has been waiting, if that is now over.
    pub fn install(
        self,
        world: &mut World,
        mut sandbox: Option<SuspendedScene>,
    ) -> Result<(), String> {
        let returning = match self {
            Self::Sandbox => sandbox.take(),
            Self::Played(mode) => world.resource_mut::<PlayedScenes>().take(mode),
            Self::Unfinished(built_in) => {
                world.resource_mut::<PlayedScenes>().take_unfinished(built_in)
            }
            _ => None,
        };
        let fresh = if let Self::New(_, Source::BuiltIn(it)) = self { Some(it) } else { None };
        let is_reload = matches!(&self, Self::New(_, file @ Source::File(_))
            if *file == world.resource::<Document>().source);
        let is_kept =
            !matches!(self, Self::Quit) && !is_reload && PlayedScenes::wants_open_scene(world);
        let leaving = is_kept.then(|| SuspendedScene::suspend(world));
        let outcome = match (self, returning) {
            (_, Some(returning)) => {
                returning.resume(world);
                Ok(true)
            }
            (Self::New(scene, source), _) => open(world, *scene, source).map(|()| true),
            (Self::Quit, _) => {
                world.write_message(AppExit::Success);
                world.resource_mut::<Recovery>().clear();
                Ok(true)
            }
            _ => Ok(false),
        };
        if outcome == Ok(true) {
            let mut played = world.resource_mut::<PlayedScenes>();
            sandbox.into_iter().chain(leaving).for_each(|left| played.keep(left));
            // An attempt that has just been started again is over.
            fresh.and_then(|built_in| played.take_unfinished(built_in));
        } else {
            leaving.into_iter().for_each(|open| open.cancel_suspend(world));
            sandbox.into_iter().for_each(|waiting| world.insert_resource(waiting));
        }
        outcome.map(drop)
    }
}

fn open(world: &mut World, scene: Scene, source: Source) -> Result<(), String> {
    let document = Document::of(&scene, source);
    open_scene(world, scene).map_err(not_opened)?;
    match &document.source {
        Source::File(path) => world.resource_mut::<Preferences>().remember(path),
        // Bodies stay where they are put, and so become the start.
        Source::Blank => {
            world.resource_mut::<Playback>().paused = true;
            world.resource_mut::<Notices>().tell(Tone::News, tr!("notice-new-scene"));
        }
        _ => world.resource_mut::<Playback>().paused = false,
    }
    world.insert_resource(document);
    world.resource_mut::<Recovery>().clear();
    Ok(())
}

fn not_opened(error: SceneError) -> String {
    tr!("error-not-opened", cause = scene_error(&error))
}
