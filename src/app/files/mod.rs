//! Opens and saves scenes, and asks before any work is lost.

pub(crate) mod activity;
mod disk_listener;
mod document;
#[cfg(any(target_family = "wasm", test))]
pub(crate) mod game_link;
pub(crate) mod host;
mod link;
pub(crate) mod list;
mod next_scene;
#[cfg(any(target_family = "wasm", target_os = "macos"))]
mod open_work;
#[cfg(target_family = "wasm")]
mod page_listener;
pub(crate) mod parts;
pub(crate) mod preferences;
pub(crate) mod progress_file;
mod recovery;
mod request;
mod saving;
mod sharing;
mod state_machine;
pub(crate) mod store;
mod suspended;
mod watch;
mod web_page;

use std::path::Path;

use bevy::{
    prelude::*,
    window::{RequestRedraw, WindowCloseRequested},
};

use crate::app::{
    language::tr,
    melody::{self, Melody, MidiError},
    mode::Embedded,
    session::{FrameSystems, Notices, Session},
};
pub(crate) use document::{Document, Source};
pub(crate) use link::site_address;
#[cfg(any(target_family = "wasm", target_os = "macos"))]
pub(crate) use open_work::OpenWork;
pub(crate) use request::{Answer, Export, FileRequest, Question};
pub(crate) use saving::SaveFilters;
pub(crate) use state_machine::Files;
pub(crate) use suspended::{PlayedScenes, SuspendedScene};
#[cfg(not(target_family = "wasm"))]
pub(crate) use web_page::PAGE_EXTENSION;

pub(crate) fn plugin(app: &mut App) {
    let folders = app.world().resource::<host::Folders>().clone();
    let settings = folders.config.map(|folder| folder.join("settings.toml"));
    store::install::<preferences::Preferences>(app, settings);
    progress_file::install::<parts::SavedParts>(app, "parts");
    if folders.data.is_none() {
        app.add_systems(PostStartup, warn_of_no_storage.run_if(not(resource_exists::<Embedded>)));
    }
    app.add_message::<parts::PartPasted>().add_message::<list::ListOffered>();
    state_machine::install(app.world_mut(), folders.recovery);
    #[cfg(any(target_family = "wasm", test))]
    app.add_plugins(game_link::plugin);
    let systems = (
        #[cfg(target_family = "wasm")]
        page_listener::listen,
        disk_listener::open_dropped,
        ask_to_quit.run_if(on_message::<WindowCloseRequested>),
        disk_listener::reload_when_changed,
        state_machine::serve_requests,
        recovery::autosave,
        update_window_title,
        keep_working,
    );
    app.add_systems(Update, systems.chain().in_set(FrameSystems::Files));
}

/// Reads a MIDI file.
pub(crate) fn load_melody(path: &Path) -> Result<Melody, String> {
    let name = path.file_stem().unwrap_or_default().display().to_string();
    host::read_prefix(path, melody::LARGEST_FILE + 1)
        .map_err(|error| error.to_string())
        .and_then(|bytes| Melody::read(name, &bytes).map_err(MidiError::message))
        .map_err(|cause| tr!("error-no-melody", file = host::shown_name(path), cause = cause))
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn warn_of_no_storage(mut notices: ResMut<Notices>) {
    notices.alert(tr!("alert-no-storage"));
}

fn ask_to_quit(mut files: ResMut<Files>) {
    files.request(FileRequest::Quit);
}

/// Requests and pictures advance only in frames.
fn keep_working(files: Res<Files>, mut redraws: MessageWriter<RequestRedraw>) {
    if files.awaits_picture || (files.question().is_none() && !files.is_idle()) {
        redraws.write(RequestRedraw);
    }
}

fn update_window_title(
    document: Res<Document>,
    session: Res<Session>,
    mut window: Single<&mut Window>,
) {
    let mark = if document.is_unsaved(&session) { "* " } else { "" };
    let name = document.path().and_then(Path::file_name);
    let title =
        name.map_or(format!("{mark}Rebond"), |name| format!("{mark}{} - Rebond", name.display()));
    if window.title != title {
        window.title = title;
    }
}

#[cfg(test)]
mod tests;
