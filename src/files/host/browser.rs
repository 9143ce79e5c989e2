//! Kept files are in the browser's local storage. The user's are uploaded and downloaded.

use std::{
    io,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use wasm_bindgen::JsValue;

pub(crate) use super::page::{prompt, share_link};
use super::{Folders, page};
use crate::{
    files::{Document, FileRequest, Shelf},
    scene::{Scene, SceneError, source},
    session::{SceneLoaded, Session},
};

/// Of unsaved work, in one tab. They pile up only if the user puts off each offer.
const COPIES: u8 = 20;

pub(crate) fn folders() -> Folders {
    Folders {
        config: Some("rebond".into()),
        data: Some("rebond".into()),
        recovery: Some("rebond/tab".into()),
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

pub(crate) fn copies_in(folder: &Path) -> Vec<PathBuf> {
    (1..=COPIES).map(|number| copy_path(folder, number)).filter(|path| is_taken(path)).collect()
}

pub(crate) fn new_copy_in(folder: &Path) -> io::Result<PathBuf> {
    let mut paths = (1..=COPIES).map(|number| copy_path(folder, number));
    Ok(paths.find(|path| !is_taken(path)).ok_or(io::ErrorKind::StorageFull)?)
}

fn copy_path(folder: &Path, number: u8) -> PathBuf {
    folder.join(format!("unsaved-{number}.toml"))
}

/// No other tab can reach this one's copies.
pub(crate) struct Lock;

impl Lock {
    pub fn take(_guarded: &Path) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn discard(self) {}
}

/// A page has one thread, so the work is done at once.
pub(crate) struct Task(io::Result<()>);

impl Task {
    pub fn start(work: impl FnOnce() -> io::Result<()>) -> io::Result<Self> {
        Ok(Self(work()))
    }

    pub fn is_finished(&self) -> bool {
        true
    }

    pub fn finish(self) -> io::Result<()> {
        self.0
    }
}

pub(crate) fn is_taken(path: &Path) -> bool {
    read_stored(path).is_ok()
}

pub(crate) fn load_scene(path: &Path) -> Result<Scene, SceneError> {
    let name = path.to_string_lossy();
    match page::read_file(&name) {
        Some(bytes) => Scene::parse(&source::decode(&bytes, &name)?, &name),
        None => Scene::load(path, &[]),
    }
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    page::download(&path.to_string_lossy(), bytes);
    Ok(())
}

/// The browser numbers downloads that have one name.
pub(crate) fn picture_path(stem: &str, extension: &str) -> io::Result<PathBuf> {
    Ok(format!("{stem}.{extension}").into())
}

pub(crate) fn copy(_: &mut World, text: &str) {
    page::copy_text(text);
}

pub(crate) fn paste(_: &mut World) {
    page::request_paste();
}

pub(crate) fn listen(
    (session, shelf): (Res<Session>, Option<Res<Shelf>>),
    mut loaded: MessageReader<SceneLoaded>,
    mut document: ResMut<Document>,
    mut awaits_link: Local<bool>,
) {
    page::guard_work(
        document.is_unsaved(&session) || shelf.is_some_and(|shelf| shelf.is_unsaved()),
    );
    let is_new_scene = loaded.read().count() > 0;
    // What arrives waits its turn, so that it does not replace a question.
    if document.question.is_some() {
        return;
    }
    let is_from_link = std::mem::take(&mut *awaits_link);
    // Recovered work is newer than the link that the address still has.
    if is_new_scene && document.is_unsaved(&session) {
        page::take("link");
    }
    if let Some(fragment) = page::take("link") {
        *awaits_link = true;
        document.request(FileRequest::OpenLink(fragment));
    } else if is_new_scene && !is_from_link {
        page::forget_link();
    } else if let Some(name) = page::take("upload") {
        document.request(FileRequest::Open(name.into()));
    } else if let Some(text) = page::take("paste") {
        document.request(FileRequest::OpenText(text));
    }
}
