//! A copy of unsaved work, which is offered at the next start if the program did not end cleanly.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::prelude::*;

use super::{Document, host};
use crate::app::{
    history::{History, Start},
    language::{scene_error, tr},
    session::{Notices, Session, Tone, scene_to_save},
};
use crate::physics::Hitbox;
use crate::scene::{Scene, source};

/// Starts the first line of a copy whose scene has a file.
const ORIGIN: &str = "# Unsaved changes to ";
/// During a drag. A finished step is copied at once, since a phone can end a page with no warning.
const INTERVAL: Duration = Duration::from_secs(1);
/// After a failure. It would otherwise complain after every edit.
const RETRY_INTERVAL: Duration = Duration::from_secs(300);
/// Of a larger crowd only the start is kept, since copying it would make the window stutter.
const LARGEST_CROWD: usize = if host::IS_BROWSER { 2000 } else { 50_000 };

#[derive(Resource, Default)]
pub(super) struct Recovery {
    folder: Option<PathBuf>,
    own: Option<Slot>,
    /// The latest copy that another run left behind.
    pub orphan: Option<Slot>,
    writer: Option<host::Task>,
    /// The session's revision in the copy.
    revision: Option<u64>,
    next: Duration,
    has_failed: bool,
}

/// A copy's file. Its lock tells other windows that it is in use.
pub(super) struct Slot {
    path: PathBuf,
    lock: host::Lock,
}

impl Slot {
    fn take(path: PathBuf) -> io::Result<Self> {
        Ok(Self { lock: host::Lock::take(&path)?, path })
    }

    /// Its scene, and the file that this came from.
    pub fn read(&self) -> Result<(Scene, Option<PathBuf>), String> {
        let name = self.path.display().to_string();
        let bytes = host::read_kept(&self.path).map_err(|error| format!("{name}: {error}"))?;
        let text = source::decode(&bytes, &name).map_err(|error| scene_error(&error))?;
        let origin =
            text.lines().next().and_then(|first| first.strip_prefix(ORIGIN)).map(PathBuf::from);
        Ok((Scene::parse(&text, &name).map_err(|error| scene_error(&error))?, origin))
    }

    pub fn discard(self) {
        let _ = host::remove_kept(&self.path);
        self.lock.discard();
    }
}

pub(super) fn install(world: &mut World, folder: Option<PathBuf>) {
    let copies = folder.as_deref().map(host::copies_in).unwrap_or_default();
    let orphan = copies.into_iter().rev().find_map(|path| Slot::take(path).ok());
    world.insert_resource(Recovery { folder, orphan, ..default() });
}

impl Recovery {
    /// Drops the copy, once the work is saved or knowingly given up.
    pub fn clear(&mut self) {
        let _ = self.finish_writing();
        self.own.take().into_iter().for_each(Slot::discard);
        self.revision = None;
    }

    pub fn adopt(&mut self, copy: Option<Slot>) {
        self.clear();
        self.own = copy;
    }

    /// Leaves the copy on the disk, for the caller to keep.
    pub fn hand_over(&mut self) -> Option<Slot> {
        let _ = self.finish_writing();
        self.own.take()
    }

    pub fn finish_writing(&mut self) -> io::Result<()> {
        self.writer.take().map_or(Ok(()), host::Task::finish)
    }

    fn start_writing(&mut self, scene: Scene, origin: Option<String>) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let slot = match &mut self.own {
            Some(slot) => slot,
            none => none.insert(Slot::take(host::new_copy_in(folder)?)?),
        };
        let path = slot.path.clone();
        let write = move || {
            // A swarm that no longer fits would replace a good copy with one that cannot be opened.
            if !scene.swarms.is_empty() {
                scene.start().map_err(io::Error::other)?;
            }
            let header = origin.map(|origin| format!("{ORIGIN}{origin}\n")).unwrap_or_default();
            host::write_kept(&path, &(header + &scene.to_toml().map_err(io::Error::other)?))
        };
        self.writer = Some(host::Task::start(write)?);
        Ok(())
    }
}

pub(super) fn autosave(world: &mut World) {
    let (now, session) = (world.resource::<Time<Real>>().elapsed(), world.resource::<Session>());
    let (revision, recovery) = (session.revision, world.resource::<Recovery>());
    if !world.resource::<Document>().is_unsaved(session)
        || recovery.revision == Some(revision)
        || (now < recovery.next
            && (recovery.has_failed || world.resource::<History>().is_step_open))
        || recovery.writer.as_ref().is_some_and(|writer| !writer.is_finished())
    {
        return;
    }
    let scene = if world.query::<&Hitbox>().query(world).count() <= LARGEST_CROWD {
        scene_to_save(world)
    } else {
        Start::compact_scene(world)
    };
    let origin = world.resource::<Document>().path().and_then(Path::to_str);
    let origin = origin.filter(|path| !path.contains(char::is_control)).map(str::to_owned);
    let mut recovery = world.resource_mut::<Recovery>();
    let outcome = recovery.finish_writing().and_then(|()| recovery.start_writing(scene, origin));
    (recovery.revision, recovery.has_failed) = (Some(revision), outcome.is_err());
    recovery.next = now + if recovery.has_failed { RETRY_INTERVAL } else { INTERVAL };
    if let Err(error) = outcome {
        world
            .resource_mut::<Notices>()
            .tell(Tone::Warning, tr!("error-no-recovery", cause = error.to_string()));
    }
}
