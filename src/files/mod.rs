//! Opening and saving scenes, so that no work is lost without a question.

pub(crate) mod atomic;
mod document;
pub(crate) mod preferences;
mod recovery;
mod requests;
mod shelf;
pub(crate) mod store;
mod watch;

use std::path::PathBuf;

use bevy::{
    prelude::*,
    window::{FileDragAndDrop, WindowCloseRequested},
};

use crate::{
    game::progress::Progress,
    session::{FrameSystems, Session},
};
pub(crate) use document::{Answer, Document, FileRequest, Question, Source};
pub(crate) use shelf::Shelf;

pub(crate) fn plugin(app: &mut App) {
    let folders = directories::ProjectDirs::from("", "", "Rebond");
    let config = folders.as_ref().map(|folders| folders.config_dir().to_owned());
    let data: Option<PathBuf> = folders.map(|folders| folders.data_dir().to_owned());
    store::install::<preferences::Preferences>(
        app,
        config.map(|folder| folder.join("settings.toml")),
    );
    store::install::<Progress>(app, data.as_ref().map(|folder| folder.join("progress.toml")));
    recovery::install(app.world_mut(), data.map(|folder| folder.join("recovery")));
    let systems = (
        hear_window,
        watch::reload_when_changed,
        requests::serve_requests,
        recovery::autosave,
        name_window,
    );
    app.add_systems(Update, systems.chain().in_set(FrameSystems::Files));
}

fn hear_window(
    mut drops: MessageReader<FileDragAndDrop>,
    mut closes: MessageReader<WindowCloseRequested>,
    mut document: ResMut<Document>,
) {
    let dropped = drops.read().filter_map(|drop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    });
    if let Some(path) = dropped.last() {
        document.request(FileRequest::Open(path));
    }
    if closes.read().count() > 0 {
        document.request(FileRequest::Quit);
    }
}

fn name_window(document: Res<Document>, session: Res<Session>, mut window: Single<&mut Window>) {
    let mark = if document.is_unsaved(&session) { "* " } else { "" };
    let title = match document.path().and_then(|path| path.file_name()) {
        Some(name) => format!("{mark}{} - Rebond", name.display()),
        None => format!("{mark}Rebond"),
    };
    if window.title != title {
        window.title = title;
    }
}

#[cfg(test)]
mod tests;
