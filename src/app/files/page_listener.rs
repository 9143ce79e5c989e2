//! Takes links, uploads and pastes from the web page, and keeps its address up to date.

use bevy::{input::gestures::PinchGesture, prelude::*, window::RequestRedraw};

use super::{
    FileRequest, Files, OpenWork, game_link::GameLink, host::page, list::ListOffered, sharing,
};
use crate::app::{
    language::tr,
    session::{Notices, SceneLoaded, Session, Tone},
};

/// Tracks whether the link in the address bar still gives the open scene.
#[derive(Default)]
pub(super) struct Address {
    /// Whether the latest request was to open that link.
    is_opening: bool,
    is_new_scene: bool,
    revision: u64,
}

pub(super) fn listen(
    work: OpenWork,
    session: Res<Session>,
    game_link: Res<GameLink>,
    mut files: ResMut<Files>,
    mut notices: ResMut<Notices>,
    mut loaded: MessageReader<SceneLoaded>,
    mut lists: MessageWriter<ListOffered>,
    mut pinches: MessageWriter<PinchGesture>,
    mut redraws: MessageWriter<RequestRedraw>,
    mut address: Local<Address>,
    mut commands: Commands,
) {
    page::guard_work(work.is_at_risk(&files));
    if let Some(pinch) = page::take_pinch() {
        pinches.write(PinchGesture(pinch));
        redraws.write(RequestRedraw);
    }
    lists.write_batch(page::take("list").map(|text| ListOffered { text, is_typed: true }));
    if let Some(notice) = page::take("notice") {
        if notice == tr!("notice-part-copied") {
            commands.run_system_cached(sharing::finish_cut);
        }
        notices.tell(Tone::News, notice);
    }
    address.is_new_scene |= loaded.read().count() > 0;
    if address.is_opening && !files.is_idle() {
        return;
    }
    // This runs before the frame's requests, so an edit does not clear a link that follows it.
    let before =
        std::mem::replace(&mut *address, Address { revision: session.revision, ..default() });
    let is_link_current = match before {
        Address { is_opening: true, is_new_scene, .. } => is_new_scene,
        Address { is_new_scene, revision, .. } => !is_new_scene && revision == session.revision,
    };
    if let Some(fragment) = &game_link.0 {
        page::keep_link(fragment);
    } else if !is_link_current {
        page::forget_link();
    }
    if !files.is_idle() {
        return;
    }
    if let Some(fragment) = page::take("link") {
        address.is_opening = true;
        files.request(FileRequest::OpenLink(fragment));
    } else if let Some(fragment) = page::take("opening") {
        // Work that has just been recovered comes before the scene that the page was saved with.
        if !work.is_at_risk(&files) {
            files.request(FileRequest::OpenFromPage(fragment));
        }
    } else if let Some(name) = page::take("upload") {
        files.request(FileRequest::Open(name.into()));
    } else if let Some(text) = page::take("paste") {
        files.request(FileRequest::OpenText(text));
    }
}
