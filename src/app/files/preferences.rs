//! The user's settings, which last from one run to the next.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{host, store::Stored};
use crate::app::language::Language;

const RECENT_FILES: usize = 8;

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Preferences {
    /// `None` selects the system's language.
    pub language: Option<Language>,
    pub is_light: bool,
    /// The scale of the user interface, in percent.
    pub scale: u16,
    /// The volume, in percent.
    pub volume: u8,
    pub is_muted: bool,
    pub plays_scale: bool,
    pub reduces_motion: bool,
    pub snaps_to_grid: bool,
    pub snaps_angles: bool,
    /// The most recent file comes first.
    pub recent: Vec<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            language: None,
            is_light: false,
            scale: 100,
            volume: 60,
            is_muted: false,
            plays_scale: false,
            reduces_motion: false,
            snaps_to_grid: true,
            snaps_angles: false,
            recent: Vec::new(),
        }
    }
}

impl Stored for Preferences {
    const FORMAT: i64 = 1;
}

impl Preferences {
    pub fn remember(&mut self, path: &Path) {
        // TOML can hold only Unicode, and a page cannot open an upload again on a later visit.
        if path.to_str().is_some() && !host::IS_BROWSER {
            self.recent.retain(|known| known != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(RECENT_FILES);
        }
    }
}
