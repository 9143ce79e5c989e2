//! Notices when the open file changes on disk.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

/// A file's modification time and length.
type Stamp = Option<(SystemTime, u64)>;

pub(super) struct Watch {
    path: PathBuf,
    at_last_read_or_write: Stamp,
    at_last_poll: Stamp,
}

impl Watch {
    pub fn of(path: &Path) -> Self {
        Self { path: path.to_owned(), at_last_read_or_write: stamp(path), at_last_poll: None }
    }

    /// Reports each change once, when it has lasted from one poll to the next. An editor may empty
    /// a file before it fills it, and an empty file is a valid scene.
    pub fn has_changed(&mut self) -> bool {
        let now = stamp(&self.path);
        let is_stable = std::mem::replace(&mut self.at_last_poll, now) == now && now.is_some();
        is_stable && std::mem::replace(&mut self.at_last_read_or_write, now) != now
    }

    /// Whether the latest poll saw a change that the next may report.
    pub fn is_changing(&self) -> bool {
        self.at_last_poll.is_some() && self.at_last_poll != self.at_last_read_or_write
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}
