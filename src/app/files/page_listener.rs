//! What a page hands the game, and what its address says of the open scene.

use bevy::{input::gestures::PinchGesture, prelude::*};

use super::{Document, FileRequest, Files, Shelf, host::page};
use crate::app::session::{Notices, SceneLoaded, Session, Tone};

/// What it takes to tell whether the link in the address still gives the open scene.
#[derive(Default)]
pub(super) struct Address {
    /// Whether that link was the latest thing to be opened.
    is_opening: bool,
    is_new_scene: bool,
    revision: u64,
}

pub(super) fn listen(
    (document, shelf): (Res<Document>, Option<Res<Shelf>>),
    (session, mut files, mut notices): (Res<Session>, ResMut<Files>, ResMut<Notices>),
    (mut loaded, mut pinches): (MessageReader<SceneLoaded>, MessageWriter<PinchGesture>),
    mut address: Local<Address>,
) {
    let is_unsaved = document.is_unsaved(&session) || shelf.is_some_and(|shelf| shelf.is_unsaved());
    page::guard_work(is_unsaved || files.awaits_picture);
    pinches.write_batch(page::take_pinch().map(PinchGesture));
    if let Some(notice) = page::take("notice") {
        notices.tell(Tone::News, notice);
    }
    address.is_new_scene |= loaded.read().count() > 0;
    if !files.is_idle() {
        return;
    }
    let before =
        std::mem::replace(&mut *address, Address { revision: session.revision, ..default() });
    let holds = match before {
        Address { is_opening: true, is_new_scene, .. } => is_new_scene,
        Address { is_new_scene, revision, .. } => !is_new_scene && revision == session.revision,
    };
    if !holds {
        page::forget_link();
    }
    if let Some(fragment) = page::take("link") {
        address.is_opening = true;
        files.request(FileRequest::OpenLink(fragment));
    } else if let Some(name) = page::take("upload") {
        files.request(FileRequest::Open(name.into()));
    } else if let Some(text) = page::take("paste") {
        files.request(FileRequest::OpenText(text));
    }
}
