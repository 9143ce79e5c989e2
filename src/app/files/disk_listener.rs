//! Opens files that are dropped on the window, and reloads the open file when it changes.

use std::time::Duration;

use bevy::{
    prelude::*,
    window::{FileDragAndDrop, RequestRedraw},
};

use super::{Document, FileRequest, Files, watch::Watch};

const INTERVAL: Duration = Duration::from_millis(250);

pub(super) fn open_dropped(mut drops: MessageReader<FileDragAndDrop>, mut files: ResMut<Files>) {
    let dropped = drops.read().filter_map(|drop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    });
    if let Some(path) = dropped.last() {
        files.request(FileRequest::Open(path));
    }
}

pub(super) fn reload_when_changed(
    time: Res<Time<Real>>,
    mut document: ResMut<Document>,
    mut files: ResMut<Files>,
    mut redraws: MessageWriter<RequestRedraw>,
    mut next: Local<Duration>,
) {
    if time.elapsed() >= *next && files.question().is_none() {
        *next = time.elapsed() + INTERVAL;
        if document.watch.as_mut().is_some_and(Watch::has_changed) {
            files.request(FileRequest::Reload);
        }
        if document.watch.as_ref().is_some_and(Watch::is_changing) {
            redraws.write(RequestRedraw);
        }
    }
}
