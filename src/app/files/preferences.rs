//! The user's settings, which last from one run to the next.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{host, link::site_address, store::Stored};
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
    /// The system's wish when it was last seen.
    pub system_reduces_motion: bool,
    /// Where the game is hosted, for links. If it is empty, the build's own site is used.
    pub site: String,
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
            system_reduces_motion: false,
            site: String::new(),
        }
    }
}

impl Stored for Preferences {
    /// Format 1 has neither the site nor the system's wish.
    const FORMAT: i64 = 2;
}

impl Preferences {
    /// Takes up a change in the system's wish. Until the next, the user may choose otherwise.
    pub fn follow_system(&mut self, reduces_motion: bool) {
        if std::mem::replace(&mut self.system_reduces_motion, reduces_motion) != reduces_motion {
            self.reduces_motion = reduces_motion;
        }
    }

    /// The address that links lead to. A hosted page links to itself.
    pub fn site_for_links(&self) -> Option<String> {
        let chosen = host::own_address().or_else(|| site_address(&self.site));
        chosen.or_else(|| site_address(option_env!("REBOND_SITE")?))
    }

    pub fn remember(&mut self, path: &Path) {
        // TOML can hold only Unicode, and a page cannot open an upload again on a later visit.
        if path.to_str().is_some() && !host::IS_BROWSER {
            self.recent.retain(|known| known != path);
            self.recent.insert(0, path.to_owned());
            self.recent.truncate(RECENT_FILES);
        }
    }
}

#[test]
fn the_user_can_overrule_the_system_until_its_wish_changes() {
    let mut preferences = Preferences::default();
    let mut seen = Vec::new();
    for (choice, wish) in
        [(None, true), (Some(false), true), (None, false), (Some(true), false), (None, true)]
    {
        preferences.reduces_motion = choice.unwrap_or(preferences.reduces_motion);
        preferences.follow_system(wish);
        seen.push(preferences.reduces_motion);
    }
    assert_eq!(seen, [true, false, false, true, true]);
}
