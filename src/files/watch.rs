//! Notices when the open file changes on disk.

use std::{
    path::Path,
    time::{Duration, SystemTime},
};

use bevy::prelude::*;

use super::{Document, FileRequest, Files};

const INTERVAL: Duration = Duration::from_millis(250);

type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub(super) struct Watch {
    /// As it was when last read or written.
    known: Stamp,
    /// As it was at the last look.
    seen: Stamp,
}

impl Watch {
    pub fn of(path: &Path) -> Self {
        Self { known: stamp(path), seen: None }
    }

    /// Says yes once for each change, when it has lasted from one look to the next. An editor may
    /// empty a file before it fills it, and an empty file is a valid scene.
    pub fn has_changed(&mut self, path: &Path) -> bool {
        let now = stamp(path);
        let has_changed =
            std::mem::replace(&mut self.seen, now) == now && now.is_some() && now != self.known;
        if has_changed {
            self.known = now;
        }
        has_changed
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub(super) fn reload_when_changed(
    time: Res<Time<Real>>,
    (mut document, mut files): (ResMut<Document>, ResMut<Files>),
    mut next: Local<Duration>,
) {
    if time.elapsed() >= *next && files.question().is_none() {
        *next = time.elapsed() + INTERVAL;
        if document.path().map(Path::to_owned).is_some_and(|path| document.watch.has_changed(&path))
        {
            files.request(FileRequest::Reload);
        }
    }
}
