//! Stored files are in the browser's local storage. The user's files are uploaded and downloaded.

use std::{
    io,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use wasm_bindgen::JsValue;

pub(crate) use super::page::{
    ask_for_list, ask_to_persist, keep_link, may_play_sound, overrule_language, own_address, prompt,
};
use super::{Folders, page};
use crate::scene::{Scene, SceneError, source};

pub(crate) fn web_page(_: &Folders) -> Option<String> {
    Some(page::web_page())
}

pub(crate) fn folders() -> Folders {
    if !page::has_storage() {
        return default();
    }
    let recovery = Some("rebond/recovery".into());
    Folders { config: Some("rebond".into()), data: Some("rebond".into()), recovery }
}

fn storage_error(_: JsValue) -> io::Error {
    io::Error::other("the browser's storage is blocked or full")
}

fn read_text(path: &Path) -> io::Result<String> {
    let text = page::read_stored(&path.to_string_lossy()).map_err(storage_error)?;
    Ok(text.ok_or(io::ErrorKind::NotFound)?)
}

pub(crate) fn read_stored(path: &Path) -> io::Result<Vec<u8>> {
    read_text(path).map(String::into_bytes)
}

pub(crate) fn write_stored(path: &Path, text: &str) -> io::Result<()> {
    page::write_stored(&path.to_string_lossy(), Some(text)).map_err(storage_error)
}

pub(crate) fn rename_stored(from: &Path, to: &Path) -> io::Result<()> {
    write_stored(to, &read_text(from)?)?;
    remove_stored(from)
}

pub(crate) fn remove_stored(path: &Path) -> io::Result<()> {
    page::write_stored(&path.to_string_lossy(), None).map_err(storage_error)
}

/// The oldest comes first.
pub(crate) fn recovery_paths(folder: &Path) -> Vec<PathBuf> {
    page::list_stored(&folder.to_string_lossy()).into_iter().map(PathBuf::from).collect()
}

pub(crate) fn new_recovery_path(folder: &Path) -> io::Result<PathBuf> {
    Ok(folder.join(format!("{}.toml", page::unique_name())))
}

/// Keeps other tabs off a stored file, until it is dropped or the page closes.
pub(crate) struct Lock(String);

impl Lock {
    pub fn take(guarded: &Path) -> io::Result<Self> {
        let key = guarded.to_string_lossy().into_owned();
        page::lock(&key).then(|| Self(key)).ok_or(io::ErrorKind::WouldBlock.into())
    }

    pub fn discard(self) {}
}

impl Drop for Lock {
    fn drop(&mut self) {
        page::unlock(&self.0);
    }
}

/// A page has one thread, so the work is done at once.
pub(crate) struct Task;

impl Task {
    pub fn start(work: impl FnOnce() -> io::Result<()>) -> io::Result<Self> {
        work().map(|()| Self)
    }

    pub fn is_finished(&self) -> bool {
        true
    }

    pub fn finish(self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn is_taken(path: &Path) -> bool {
    read_text(path).is_ok()
}

/// A unique path for a scene that is saved under a new name, so that it replaces no other.
pub(crate) fn new_scene_path(name: &str) -> PathBuf {
    Path::new(&page::unique_name()).join(name)
}

/// The folder is left out, since only the page knows it.
pub(crate) fn shown_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

pub(crate) fn load_scene(path: &Path) -> Result<Scene, SceneError> {
    let name = shown_name(path);
    match page::read_file(&path.to_string_lossy()) {
        Some(bytes) => Scene::parse(&source::decode(&bytes, &name)?, &name),
        None => Scene::load(name, &[]),
    }
}

/// Reads at most `limit` bytes.
pub(crate) fn read_prefix(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = page::read_file(&path.to_string_lossy()).ok_or(io::ErrorKind::NotFound)?;
    bytes.truncate(limit);
    Ok(bytes)
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    page::download(&path.to_string_lossy(), bytes);
    Ok(())
}

/// The browser numbers downloads that have one name.
pub(crate) fn picture_path(stem: &str, extension: &str) -> io::Result<PathBuf> {
    Ok(format!("{stem}.{extension}").into())
}

/// The page hands the notice back if it succeeds, and otherwise asks the user to copy by hand.
pub(crate) fn copy(_: &mut World, text: &str, notice: Option<String>) -> Result<(), String> {
    page::copy_text(text, notice.as_deref());
    Ok(())
}

/// Returns `None`, since the page delivers the text in a later frame.
pub(crate) fn paste(_: &mut World) -> Option<String> {
    page::request_paste();
    None
}
