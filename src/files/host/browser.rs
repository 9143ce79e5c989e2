//! Kept files are in the browser's local storage. The user's are uploaded and downloaded.

use std::{
    io,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use wasm_bindgen::JsValue;

pub(crate) use super::page::share_link;
use super::{Folders, page};
use crate::{
    files::{Document, FileRequest, Shelf},
    scene::{Scene, SceneError, source},
    session::{SceneLoaded, Session},
};

pub(crate) fn folders() -> Folders {
    Folders { config: Some("rebond".into()), data: Some("rebond".into()), recovery: None }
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
    page::write_stored(&from.to_string_lossy(), None).map_err(refusal)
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
    if let Some(fragment) = page::take("link") {
        *awaits_link = true;
        document.request(FileRequest::OpenLink(fragment));
    } else if is_new_scene && !std::mem::take(&mut *awaits_link) {
        page::forget_link();
    } else if let Some(name) = page::take("upload") {
        document.request(FileRequest::Open(name.into()));
    } else if let Some(text) = page::take("paste") {
        document.request(FileRequest::OpenText(text));
    }
}
