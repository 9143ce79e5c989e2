//! Files on a disk, and the system's clipboard.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use bevy::{prelude::*, window::FileDragAndDrop};
use bevy_egui::EguiClipboard;

use super::Folders;
pub(crate) use super::atomic::write;
use crate::{
    files::{Document, FileRequest},
    scene::{Scene, SceneError},
};

pub(crate) fn folders() -> Folders {
    directories::ProjectDirs::from("", "", "Rebond").map_or_else(default, |folders| Folders {
        config: Some(folders.config_dir().to_owned()),
        data: Some(folders.data_dir().to_owned()),
        recovery: Some(folders.data_dir().join("recovery")),
    })
}

pub(crate) fn read_kept(path: &Path) -> io::Result<Vec<u8>> {
    fs::read(path)
}

pub(crate) fn write_kept(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    write(path, text.as_bytes())
}

pub(crate) fn rename_kept(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

pub(crate) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub(crate) fn load_scene(path: &Path) -> Result<Scene, SceneError> {
    Scene::load(path, &[])
}

/// A name that no file has yet, in a folder of the game's among the user's pictures.
pub(crate) fn picture_path(stem: &str, extension: &str) -> io::Result<PathBuf> {
    let user = directories::UserDirs::new().ok_or(io::ErrorKind::NotFound)?;
    let folder = user.picture_dir().unwrap_or(user.home_dir()).join("Rebond");
    fs::create_dir_all(&folder)?;
    let mut names = (1..).map(|number| folder.join(format!("{stem}-{number}.{extension}")));
    Ok(names.find(|name| !is_taken(name)).unwrap_or_default())
}

pub(crate) fn copy(world: &mut World, text: &str) {
    if let Some(mut clipboard) = world.get_resource_mut::<EguiClipboard>() {
        clipboard.set_text(text);
    }
}

pub(crate) fn paste(world: &mut World) {
    let text = world.get_resource_mut::<EguiClipboard>().and_then(|mut board| board.get_text());
    world.resource_mut::<Document>().request(FileRequest::OpenText(text.unwrap_or_default()));
}

/// A desktop has no address for a link to lead to.
pub(crate) fn share_link(_fragment: &str) {}

pub(crate) fn listen(mut drops: MessageReader<FileDragAndDrop>, mut document: ResMut<Document>) {
    let dropped = drops.read().filter_map(|drop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    });
    if let Some(path) = dropped.last() {
        document.request(FileRequest::Open(path));
    }
}
