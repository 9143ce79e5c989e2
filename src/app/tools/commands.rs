//! What keys, buttons and menus can ask for.

use bevy::prelude::*;

use super::Tool;
use crate::app::{
    files::host,
    language::{Phrase, phrase},
};
use crate::scene::Overlays;

#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    TogglePause,
    Step,
    StepBack,
    Reset,
    Clear,
    ToggleSlowMotion,
    ToggleSeek,
    Toggle(Overlay),
    TogglePanel,
    ToggleHelp,
    ToggleGallery,
    ToggleMute,
    ToggleLab,
    Explain,
    Use(Tool),
    Fit,
    Undo,
    Redo,
    Duplicate,
    Delete,
    Deselect,
    New,
    Open,
    Save,
    SaveAs,
    Copy,
    Paste,
    CopyLink,
    Screenshot,
    Clip,
    Video,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlay {
    Hitboxes,
    Velocity,
    Acceleration,
    Trails,
    Contact,
    Wheels,
    Counts,
    Sleep,
    Tethers,
}

impl Overlay {
    pub fn switch(self, overlays: &mut Overlays) -> &mut bool {
        match self {
            Self::Hitboxes => &mut overlays.hitboxes,
            Self::Velocity => &mut overlays.velocity,
            Self::Acceleration => &mut overlays.acceleration,
            Self::Trails => &mut overlays.trails,
            Self::Contact => &mut overlays.contact,
            Self::Wheels => &mut overlays.wheels,
            Self::Counts => &mut overlays.counts,
            Self::Sleep => &mut overlays.sleep,
            Self::Tethers => &mut overlays.tethers,
        }
    }
}

impl Command {
    /// Whether it is obeyed in a game, where nothing may change the world or its time.
    pub fn is_fair(self) -> bool {
        let is_for_files =
            [Self::New, Self::Open, Self::Save, Self::SaveAs, Self::Copy, Self::Paste, Self::Quit]
                .contains(&self);
        let is_for_sharing = matches!(self, Self::CopyLink | Self::Screenshot | Self::Clip);
        is_for_files
            || is_for_sharing
            || matches!(self, Self::ToggleHelp | Self::ToggleGallery | Self::ToggleMute | Self::Fit)
    }

    /// Only a page has an address, and a page does not quit.
    pub fn is_offered(self) -> bool {
        match self {
            Self::CopyLink => host::IS_BROWSER,
            Self::Quit => !host::IS_BROWSER,
            _ => true,
        }
    }

    pub fn name(self) -> Phrase {
        match self {
            Self::TogglePause => phrase!("command-pause"),
            Self::Step => phrase!("command-step"),
            Self::StepBack => phrase!("command-step-back"),
            Self::Reset => phrase!("command-reset"),
            Self::Clear => phrase!("command-clear"),
            Self::ToggleSlowMotion => phrase!("command-slow-motion"),
            Self::ToggleSeek => phrase!("command-seek"),
            Self::Toggle(Overlay::Hitboxes) => phrase!("overlay-hitboxes"),
            Self::Toggle(Overlay::Velocity) => phrase!("overlay-velocity"),
            Self::Toggle(Overlay::Acceleration) => phrase!("overlay-acceleration"),
            Self::Toggle(Overlay::Trails) => phrase!("overlay-trails"),
            Self::Toggle(Overlay::Contact) => phrase!("overlay-contact"),
            Self::Toggle(Overlay::Wheels) => phrase!("overlay-wheels"),
            Self::Toggle(Overlay::Counts) => phrase!("overlay-counts"),
            Self::Toggle(Overlay::Sleep) => phrase!("overlay-sleep"),
            Self::Toggle(Overlay::Tethers) => phrase!("tethers"),
            Self::TogglePanel => phrase!("command-panel"),
            Self::ToggleHelp => phrase!("command-help"),
            Self::ToggleGallery => phrase!("command-gallery"),
            Self::ToggleMute => phrase!("command-mute"),
            Self::ToggleLab => phrase!("command-lab"),
            Self::Explain => phrase!("lab-next-bounce"),
            Self::Use(tool) => tool.name(),
            Self::Fit => phrase!("command-fit"),
            Self::Undo => phrase!("command-undo"),
            Self::Redo => phrase!("command-redo"),
            Self::Duplicate => phrase!("command-duplicate"),
            Self::Delete => phrase!("command-delete"),
            Self::Deselect => phrase!("command-deselect"),
            Self::New => phrase!("command-new"),
            Self::Open => phrase!("command-open"),
            Self::Save => phrase!("command-save"),
            Self::SaveAs => phrase!("command-save-as"),
            Self::Copy => phrase!("command-copy"),
            Self::Paste => phrase!("command-paste"),
            Self::CopyLink => phrase!("command-copy-link"),
            Self::Screenshot => phrase!("command-screenshot"),
            Self::Clip => phrase!("command-clip"),
            Self::Video => phrase!("command-video"),
            Self::Quit => phrase!("command-quit"),
        }
    }
}
