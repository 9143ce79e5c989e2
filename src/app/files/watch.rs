//! Notices when the open file changes on disk.

use std::{path::Path, time::SystemTime};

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
