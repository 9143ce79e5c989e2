//! Files on a disk, and the system's clipboard.

pub(crate) use std::fs::{
    read as read_stored, remove_file as remove_stored, rename as rename_stored,
};
use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
    time::{Duration, SystemTime},
};

use bevy::prelude::*;
use bevy_egui::EguiClipboard;

use super::Folders;
pub(crate) use super::atomic::write;
use crate::app::{
    language::tr,
    session::{Notices, Tone},
};
use crate::scene::{Scene, SceneError};

const CLIPBOARD_READS: u32 = 20;
const CLIPBOARD_INTERVAL: Duration = Duration::from_millis(10);

pub(crate) fn folders() -> Folders {
    let user = directories::ProjectDirs::from("", "", "Rebond");
    let data = user.as_ref().map(|folders| folders.data_dir().to_owned());
    // On macOS the path may be that of a symbolic link to the program.
    let program = std::env::current_exe().and_then(fs::canonicalize).ok();
    Folders {
        config: user.map(|folders| folders.config_dir().to_owned()),
        recovery: data.as_ref().map(|data| data.join("recovery")),
        data,
        program: program.and_then(|program| Some(program.parent()?.to_owned())),
    }
}

/// The whole game as one page. A release has it beside the program.
pub(crate) fn web_page(folders: &Folders) -> Option<String> {
    fs::read_to_string(folders.program.as_ref()?.join("rebond.html")).ok()
}

pub(crate) fn write_stored(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    write(path, text.as_bytes())
}

/// The oldest comes first.
pub(crate) fn recovery_paths(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut copies: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    copies.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    copies.sort();
    copies
}

pub(crate) fn new_recovery_path(folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    Ok(folder.join(format!("{seconds}-{}.toml", std::process::id())))
}

/// Keeps other windows off a file, until it is dropped or the process ends.
pub(crate) struct Lock(File, PathBuf);

impl Lock {
    pub fn take(guarded: &Path) -> io::Result<Self> {
        let path = guarded.with_extension("lock");
        let file = File::create(&path)?;
        file.try_lock()?;
        Ok(Self(file, path))
    }

    pub fn discard(self) {
        drop(self.0);
        let _ = fs::remove_file(self.1);
    }
}

/// Work on a background thread.
pub(crate) struct Task(JoinHandle<io::Result<()>>);

impl Task {
    pub fn start(work: impl FnOnce() -> io::Result<()> + Send + 'static) -> io::Result<Self> {
        thread::Builder::new().spawn(work).map(Self)
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.join().unwrap_or(Ok(()))
    }
}

pub(crate) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub(crate) fn shown_name(path: &Path) -> String {
    path.display().to_string()
}

pub(crate) fn load_scene(path: &Path) -> Result<Scene, SceneError> {
    Scene::load(path, &[])
}

/// Reads at most `limit` bytes.
pub(crate) fn read_prefix(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64).read_to_end(&mut bytes).map(|_| bytes)
}

/// An unused path in the game's folder among the user's pictures.
pub(crate) fn picture_path(stem: &str, extension: &str) -> io::Result<PathBuf> {
    let user = directories::UserDirs::new().ok_or(io::ErrorKind::NotFound)?;
    let folder = user.picture_dir().unwrap_or(user.home_dir()).join("Rebond");
    fs::create_dir_all(&folder)?;
    let mut names = (1..).map(|number| folder.join(format!("{stem}-{number}.{extension}")));
    Ok(names.find(|name| !is_taken(name)).unwrap_or_default())
}

pub(crate) fn copy(world: &mut World, text: &str, notice: Option<String>) -> Result<(), String> {
    // The clipboard reports no failure, so it is read back. On Wayland the text takes a moment to get there.
    let is_copied = world.get_resource_mut::<EguiClipboard>().is_some_and(|mut clipboard| {
        clipboard.set_text(text);
        (0..CLIPBOARD_READS).any(|_| {
            thread::sleep(CLIPBOARD_INTERVAL);
            clipboard.get_text().as_deref() == Some(text)
        })
    });
    if !is_copied {
        return Err(tr!("error-not-copied"));
    }
    if let Some(notice) = notice {
        world.resource_mut::<Notices>().tell(Tone::News, notice);
    }
    Ok(())
}

pub(crate) fn paste(world: &mut World) -> Option<String> {
    let text = world.get_resource_mut::<EguiClipboard>().and_then(|mut board| board.get_text());
    Some(text.unwrap_or_default())
}

/// Only a hosted page has an address.
pub(crate) fn own_address() -> Option<String> {
    None
}

/// Only a browser has an address bar.
pub(crate) fn keep_link(_fragment: &str) {}

/// Only a browser erases stored files.
pub(crate) fn ask_to_persist() {}

/// Only a web address can ask for a language.
pub(crate) fn overrule_language() {}

/// Only a browser holds sound back until the user acts.
pub(crate) fn may_play_sound() -> bool {
    true
}

/// Only a browser has a native dialog for a line of text.
pub(crate) fn prompt(_name: &str, _text: &str) -> Option<String> {
    None
}

/// Only a browser has a dialog of its own for a list.
pub(crate) fn ask_for_list(_name: &str, _text: &str) {}
