//! Keeps a copy of unsaved work, to offer at the next start if the program does not end cleanly.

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

/// A copy starts with this text and the path of the scene's own file, if the scene has one.
const ORIGIN: &str = "# Unsaved changes to ";
/// The time between copies during a drag. A finished step is copied at once, since a phone can end
/// a page with no warning.
const INTERVAL: Duration = Duration::from_secs(1);
/// The wait after a failure, so that the user is not warned after every edit.
const RETRY_INTERVAL: Duration = Duration::from_secs(300);
/// With more bodies only the start is kept, since copying them would make the window stutter.
const MAX_BODIES: usize = if host::IS_BROWSER { 2000 } else { 50_000 };

#[derive(Resource, Default)]
pub(super) struct Recovery {
    folder: Option<PathBuf>,
    own: Option<RecoveryFile>,
    /// The latest copy that another run left behind.
    pub orphan: Option<RecoveryFile>,
    writer: Option<host::Task>,
    /// The session's revision in the copy.
    revision: Option<u64>,
    next: Duration,
    has_failed: bool,
}

/// The lock tells other windows that the file is in use.
pub(super) struct RecoveryFile {
    path: PathBuf,
    lock: host::Lock,
}

impl RecoveryFile {
    fn take(path: PathBuf) -> io::Result<Self> {
        Ok(Self { lock: host::Lock::take(&path)?, path })
    }

    /// Returns the scene, and the path of the file that the scene was opened from.
    pub fn read(&self) -> Result<(Scene, Option<PathBuf>), String> {
        let name = self.path.display().to_string();
        let bytes = host::read_stored(&self.path).map_err(|error| format!("{name}: {error}"))?;
        let text = source::decode(&bytes, &name).map_err(|error| scene_error(&error))?;
        let origin =
            text.lines().next().and_then(|first| first.strip_prefix(ORIGIN)).map(PathBuf::from);
        Ok((Scene::parse(&text, &name).map_err(|error| scene_error(&error))?, origin))
    }

    pub fn discard(self) {
        let _ = host::remove_stored(&self.path);
        self.lock.discard();
    }
}

pub(super) fn install(world: &mut World, folder: Option<PathBuf>) {
    let copies = folder.as_deref().map(host::recovery_paths).unwrap_or_default();
    let orphan = copies.into_iter().rev().find_map(|path| RecoveryFile::take(path).ok());
    world.insert_resource(Recovery { folder, orphan, ..default() });
}

impl Recovery {
    /// Drops the copy, once the work is saved or knowingly given up.
    pub fn clear(&mut self) {
        let _ = self.finish_writing();
        self.own.take().into_iter().for_each(RecoveryFile::discard);
        self.revision = None;
    }

    pub fn adopt(&mut self, copy: Option<RecoveryFile>) {
        self.clear();
        self.own = copy;
    }

    /// Leaves the file on the disk, and gives it to the caller.
    pub fn take_file(&mut self) -> Option<RecoveryFile> {
        let _ = self.finish_writing();
        self.own.take()
    }

    pub fn finish_writing(&mut self) -> io::Result<()> {
        self.writer.take().map_or(Ok(()), host::Task::finish)
    }

    fn start_writing(&mut self, scene: Scene, origin: Option<String>) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let file = match &mut self.own {
            Some(file) => file,
            none => none.insert(RecoveryFile::take(host::new_recovery_path(folder)?)?),
        };
        let path = file.path.clone();
        let write = move || {
            // A swarm that no longer fits would replace a good copy with one that cannot be opened.
            if !scene.swarms.is_empty() {
                scene.check_room().map_err(io::Error::other)?;
            }
            let header = origin.map(|origin| format!("{ORIGIN}{origin}\n")).unwrap_or_default();
            host::write_stored(&path, &(header + &scene.to_toml().map_err(io::Error::other)?))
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
    let scene = if world.query::<&Hitbox>().query(world).count() <= MAX_BODIES {
        scene_to_save(world)
    } else {
        Start::compact_scene(world)
    };
    let origin = world.resource::<Document>().path().and_then(Path::to_str);
    let origin = origin.filter(|path| !path.contains(char::is_control)).map(str::to_owned);
    let mut recovery = world.resource_mut::<Recovery>();
    let outcome = recovery.finish_writing().and_then(|()| recovery.start_writing(scene, origin));
    recovery.revision = Some(revision);
    recovery.has_failed = outcome.is_err();
    recovery.next = now + if recovery.has_failed { RETRY_INTERVAL } else { INTERVAL };
    if let Err(error) = outcome {
        let warning = tr!("error-no-recovery", cause = error.to_string());
        world.resource_mut::<Notices>().tell(Tone::Warning, warning);
    }
}
