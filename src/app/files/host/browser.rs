//! Kept files are in the browser's local storage. The user's are uploaded and downloaded.

use std::{
    io,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use wasm_bindgen::JsValue;

pub(crate) use super::page::{may_play_sound, overrule_language, prompt, show_address};
use super::{Folders, page};
use crate::scene::{Scene, SceneError, source};

pub(crate) fn folders() -> Folders {
    Folders {
        config: Some("rebond".into()),
        data: Some("rebond".into()),
        recovery: Some("rebond/recovery".into()),
    }
}

fn refusal(_: JsValue) -> io::Error {
    io::Error::other("the browser's storage is blocked or full")
}

fn read_stored(path: &Path) -> io::Result<String> {
    Ok(page::read_stored(&path.to_string_lossy())
        .map_err(refusal)?
        .ok_or(io::ErrorKind::NotFound)?)
}

pub(crate) fn read_kept(path: &Path) -> io::Result<Vec<u8>> {
    read_stored(path).map(String::into_bytes)
}

pub(crate) fn write_kept(path: &Path, text: &str) -> io::Result<()> {
    page::write_stored(&path.to_string_lossy(), Some(text)).map_err(refusal)
}

pub(crate) fn rename_kept(from: &Path, to: &Path) -> io::Result<()> {
    write_kept(to, &read_stored(from)?)?;
    remove_kept(from)
}

pub(crate) fn remove_kept(path: &Path) -> io::Result<()> {
    page::write_stored(&path.to_string_lossy(), None).map_err(refusal)
}

/// The copies of unsaved work, oldest first.
pub(crate) fn copies_in(folder: &Path) -> Vec<PathBuf> {
    page::list_stored(&folder.to_string_lossy()).into_iter().map(PathBuf::from).collect()
}

pub(crate) fn new_copy_in(folder: &Path) -> io::Result<PathBuf> {
    Ok(folder.join(format!("{}.toml", page::unique_name())))
}

/// Keeps other tabs off a kept file, and ends with the page.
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
    read_stored(path).is_ok()
}

/// Where a scene goes that is saved under a new name. It never replaces another of that name.
pub(crate) fn new_scene_path(name: &str) -> PathBuf {
    Path::new(&page::unique_name()).join(name)
}

/// The folder of a user's file is only the page's own.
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

/// No more than the `most` bytes.
pub(crate) fn read_start(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = page::read_file(&path.to_string_lossy()).ok_or(io::ErrorKind::NotFound)?;
    bytes.truncate(most);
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

/// The text comes later, from the page.
pub(crate) fn paste(_: &mut World) -> Option<String> {
    page::request_paste();
    None
}
