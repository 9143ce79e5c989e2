//! A copy of unsaved work, which is offered at the next start if the program did not end cleanly.

use std::{
    fs::{self, File},
    io::{self, BufRead},
    path::{Path, PathBuf},
    thread::JoinHandle,
    time::{Duration, SystemTime},
};

use bevy::prelude::*;

use super::{Document, Question, host};
use crate::{
    language::tr,
    physics::Hitbox,
    scene::Scene,
    session::{Session, Tone, scene_to_save},
};

/// Starts the first line of a copy whose scene has a file.
const ORIGIN: &str = "# Unsaved changes to ";
const INTERVAL: Duration = Duration::from_secs(1);
/// Of a larger crowd only the start is kept, since copying it would make the window stutter.
const LARGEST_CROWD: usize = 50_000;

#[derive(Resource, Default)]
pub(super) struct Recovery {
    folder: Option<PathBuf>,
    own: Option<Slot>,
    /// The latest copy that another run left behind.
    pub orphan: Option<Slot>,
    writer: Option<JoinHandle<io::Result<()>>>,
    /// The session's revision in the copy.
    revision: Option<u64>,
    next: Duration,
}

/// A copy's file. Its lock tells other windows that it is in use, and ends with the process.
pub(super) struct Slot {
    path: PathBuf,
    lock: File,
}

impl Slot {
    fn take(path: PathBuf) -> io::Result<Self> {
        let lock = File::create(path.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { path, lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file that its scene came from.
    pub fn origin(&self) -> Option<PathBuf> {
        let first = io::BufReader::new(File::open(&self.path).ok()?).lines().next()?.ok()?;
        first.strip_prefix(ORIGIN).map(PathBuf::from)
    }

    pub fn discard(self) {
        let _ = fs::remove_file(&self.path);
        drop(self.lock);
        let _ = fs::remove_file(self.path.with_extension("lock"));
    }
}

pub(super) fn install(world: &mut World, folder: Option<PathBuf>) {
    let entries = folder.iter().flat_map(fs::read_dir).flatten().flatten();
    let mut copies: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    copies.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    copies.sort();
    let orphan = copies.into_iter().rev().find_map(|path| Slot::take(path).ok());
    if orphan.is_some() {
        world.resource_mut::<Document>().question = Some(Question::Recover);
    }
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
        self.writer.take().and_then(|writer| writer.join().ok()).unwrap_or(Ok(()))
    }

    fn start_writing(&mut self, scene: Scene, origin: Option<String>) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let slot = match &mut self.own {
            Some(slot) => slot,
            none => {
                fs::create_dir_all(folder)?;
                let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
                none.insert(Slot::take(
                    folder.join(format!("{seconds}-{}.toml", std::process::id())),
                )?)
            }
        };
        let path = slot.path.clone();
        let write = move || {
            // A swarm that no longer fits would replace a good copy with one that cannot be opened.
            if !scene.swarms.is_empty() {
                scene.start().map_err(io::Error::other)?;
            }
            let header = origin.map(|origin| format!("{ORIGIN}{origin}\n")).unwrap_or_default();
            host::write(&path, (header + &scene.to_toml().map_err(io::Error::other)?).as_bytes())
        };
        self.writer = Some(std::thread::Builder::new().spawn(write)?);
        Ok(())
    }
}

pub(super) fn autosave(world: &mut World) {
    let (now, session) = (world.resource::<Time<Real>>().elapsed(), world.resource::<Session>());
    let (revision, recovery) = (session.revision, world.resource::<Recovery>());
    if recovery.folder.is_none()
        || !world.resource::<Document>().is_unsaved(session)
        || recovery.revision == Some(revision)
        || now < recovery.next
        || recovery.writer.as_ref().is_some_and(|writer| !writer.is_finished())
    {
        return;
    }
    let scene = if world.query::<&Hitbox>().query(world).count() <= LARGEST_CROWD {
        scene_to_save(world)
    } else {
        world.resource::<Session>().start.rebuilt_as(world)
    };
    let origin = world.resource::<Document>().path().and_then(Path::to_str);
    let origin = origin.filter(|path| !path.contains(char::is_control)).map(str::to_owned);
    let mut recovery = world.resource_mut::<Recovery>();
    (recovery.revision, recovery.next) = (Some(revision), now + INTERVAL);
    if let Err(error) =
        recovery.finish_writing().and_then(|()| recovery.start_writing(scene, origin))
    {
        // It would otherwise complain after every edit.
        recovery.next = now + 300 * INTERVAL;
        world
            .resource_mut::<Session>()
            .tell(Tone::Warning, tr!("error-no-recovery", cause = error.to_string()));
    }
}
