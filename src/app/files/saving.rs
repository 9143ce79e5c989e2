//! Writes the open scene to its file.

use std::path::Path;

use bevy::prelude::*;

use super::{
    Document, Source, document::absolute, host, preferences::Preferences, recovery::Recovery,
    watch::Watch,
};
use crate::app::{
    edit::Refusal,
    history::{History, Start},
    language::tr,
    session::{Attempt, Notices, Session, Tone, scene_to_save},
};
use crate::scene::{Scene, limits};

/// Each may take something out of a scene that is being saved, and then gives a notice of that.
#[derive(Resource, Default)]
pub(crate) struct SaveFilters(pub Vec<fn(&mut Scene) -> Option<String>>);

pub(super) enum Saved {
    Whole,
    /// Nothing was written.
    TooLarge,
}

/// A scene that is about to be written to a file, a link or the clipboard.
pub(super) struct OutgoingScene {
    pub scene: Scene,
    /// A notice for each thing that was left out.
    pub omissions: Vec<String>,
    /// Whether the timeline is rewound to before something that the user made.
    lacks_later_work: bool,
}

impl OutgoingScene {
    pub fn new(world: &World, mut scene: Scene) -> Self {
        let lacks_later_work = world.resource::<History>().timeline.has_later_work();
        let mut omissions =
            Vec::from_iter(lacks_later_work.then(|| tr!("notice-later-work-left-out")));
        let filters = world.get_resource::<SaveFilters>().into_iter().flat_map(|it| &it.0);
        omissions.extend(filters.filter_map(|filter| filter(&mut scene)));
        Self { scene, omissions, lacks_later_work }
    }

    /// Appends to `news` a line for each thing that was left out.
    pub fn notice(&self, news: String) -> String {
        [&[news], &self.omissions[..]].concat().join("\n")
    }
}

/// A replay goes only to a new file. It never replaces the game's own file, nor its maker's work.
pub(super) fn save(world: &mut World, path: &Path) -> Result<Saved, String> {
    let is_new_file = world.resource::<Document>().path() != Some(&absolute(path));
    let attempt = world.get_resource::<Attempt>().filter(|it| is_new_file && !it.is_trial);
    let Some(replay) = attempt.and_then(|attempt| attempt.replay.clone()) else {
        return write_scene(world, path, scene_to_save(world));
    };
    let saved = write_scene(world, path, Scene::clone(&replay))?;
    world.resource_mut::<Attempt>().scene = replay;
    Ok(saved)
}

/// Saves the bodies as the scene started, when their present state is too large for a file.
pub(super) fn save_start(world: &mut World, path: &Path) -> Result<(), String> {
    let start = Start::compact_scene(world);
    start.check_room().map_err(|_| Refusal::NoRoomToRestart.message())?;
    match write_scene(world, path, start)? {
        Saved::Whole => Ok(()),
        Saved::TooLarge => Err(too_large()),
    }
}

fn write_scene(world: &mut World, path: &Path, mut scene: Scene) -> Result<Saved, String> {
    let path = absolute(path);
    scene.presentation.title =
        world.resource::<Document>().own_title(&scene.presentation.title, &path);
    let outgoing = OutgoingScene::new(world, scene);
    let Ok(text) = outgoing.scene.to_toml() else { return Ok(Saved::TooLarge) };
    write(&path, text.as_bytes())?;
    let is_complete = !outgoing.lacks_later_work;
    let revision = is_complete.then_some(world.resource::<Session>().revision);
    world.resource_mut::<Preferences>().remember(&path);
    let (file, mut document) = (host::shown_name(&path), world.resource_mut::<Document>());
    document.watch = Some(Watch::of(&path));
    document.saved_revision = revision;
    document.source = Source::File(path);
    if is_complete {
        world.resource_mut::<Recovery>().clear();
    }
    let news = tr!("notice-saved", file = file);
    let tone = if outgoing.omissions.is_empty() { Tone::News } else { Tone::Warning };
    world.resource_mut::<Notices>().tell(tone, outgoing.notice(news));
    if !outgoing.scene.presentation.predictions().is_empty() {
        world.resource_mut::<Session>().adopt_lesson(outgoing.scene);
    }
    Ok(Saved::Whole)
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    host::write(path, bytes).map_err(|error| {
        tr!("error-not-saved", file = path.display().to_string(), cause = error.to_string())
    })
}

pub(super) fn too_large() -> String {
    tr!("error-too-large", limit = limits::FILE_BYTES >> 20)
}
