//! The commands that keys, buttons and menus give, with their names and shortcuts.

use std::slice;

use bevy::prelude::*;

use super::{TOOLS, Tool};
use crate::app::{
    files::host,
    language::{Phrase, phrase, tr},
};
use crate::scene::Overlays;

#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(test, derive(Reflect))]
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
    PageUp,
    PageDown,
    ToggleParts,
    Undo,
    Redo,
    Duplicate,
    Delete,
    Deselect,
    New,
    Open,
    Save,
    SaveAs,
    SaveAsWebPage,
    Cut,
    Copy,
    CopyScene,
    Paste,
    CopyLink,
    Screenshot,
    Clip,
    Video,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(Reflect))]
pub(crate) enum Overlay {
    Hitboxes,
    Velocity,
    Acceleration,
    Trails,
    Contact,
    Wheels,
    Counts,
    Sleep,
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
        }
    }
}

/// A command, its name and its shortcuts. Only the first shortcut is shown.
type Row = (Command, Phrase, &'static [&'static str]);

/// Every command but `Use` has a row here. Help keeps this order.
const COMMANDS: &[Row] = &[
    (Command::Fit, phrase!("command-fit"), &["F"]),
    (Command::PageUp, phrase!("command-page-up"), &["PageUp"]),
    (Command::PageDown, phrase!("command-page-down"), &["PageDown"]),
    (Command::ToggleLab, phrase!("command-lab"), &["L"]),
    (Command::Explain, phrase!("lab-next-bounce"), &["E"]),
    (Command::TogglePause, phrase!("command-pause"), &["Space"]),
    (Command::Step, phrase!("command-step"), &["Right"]),
    (Command::StepBack, phrase!("command-step-back"), &["Left"]),
    (Command::Reset, phrase!("command-reset"), &["R"]),
    (Command::Clear, phrase!("command-clear"), &["C"]),
    (Command::ToggleSlowMotion, phrase!("command-slow-motion"), &["S"]),
    (Command::ToggleSeek, phrase!("command-seek"), &["G"]),
    (Command::Toggle(Overlay::Hitboxes), phrase!("overlay-hitboxes"), &["H"]),
    (Command::Toggle(Overlay::Velocity), phrase!("overlay-velocity"), &["V"]),
    (Command::Toggle(Overlay::Acceleration), phrase!("overlay-acceleration"), &["A"]),
    (Command::Toggle(Overlay::Trails), phrase!("overlay-trails"), &["T"]),
    (Command::Toggle(Overlay::Contact), phrase!("overlay-contact"), &["N"]),
    (Command::Toggle(Overlay::Wheels), phrase!("overlay-wheels"), &["W"]),
    (Command::Toggle(Overlay::Counts), phrase!("overlay-counts"), &["B"]),
    (Command::Toggle(Overlay::Sleep), phrase!("overlay-sleep"), &["Z"]),
    (Command::ToggleMute, phrase!("command-mute"), &["M"]),
    (Command::TogglePanel, phrase!("command-panel"), &["P"]),
    (Command::Screenshot, phrase!("command-screenshot"), &["I"]),
    (Command::Clip, phrase!("command-clip"), &["J"]),
    (Command::Video, phrase!("command-video"), &["Q"]),
    (Command::ToggleHelp, phrase!("command-help"), &["F1", "?"]),
    (Command::ToggleGallery, phrase!("command-gallery"), &["F2"]),
    (Command::ToggleParts, phrase!("command-parts"), &["F4"]),
    (Command::Undo, phrase!("command-undo"), &["Ctrl+Z"]),
    (Command::Redo, phrase!("command-redo"), &["Ctrl+Y", "Ctrl+Shift+Z"]),
    (Command::Duplicate, phrase!("command-duplicate"), &["Ctrl+D"]),
    (Command::Delete, phrase!("command-delete"), &["Delete", "Backspace"]),
    (Command::Deselect, phrase!("command-deselect"), &["Escape"]),
    (Command::New, phrase!("command-new"), &["Ctrl+N"]),
    (Command::Open, phrase!("command-open"), &["Ctrl+O"]),
    (Command::Save, phrase!("command-save"), &["Ctrl+S"]),
    (Command::SaveAs, phrase!("command-save-as"), &["Ctrl+Shift+S"]),
    (Command::Cut, phrase!("command-cut"), &["Ctrl+X"]),
    (Command::Copy, phrase!("command-copy"), &["Ctrl+C"]),
    (Command::Paste, phrase!("command-paste"), &["Ctrl+V"]),
    (Command::Quit, phrase!("command-quit"), &["Ctrl+Q"]),
    (Command::SaveAsWebPage, phrase!("command-save-page"), &[]),
    (Command::CopyScene, phrase!("command-copy-scene"), &[]),
    (Command::CopyLink, phrase!("command-copy-link"), &[]),
];

fn rows() -> impl Iterator<Item = Row> {
    let tools =
        TOOLS.iter().map(|row| (Command::Use(row.tool), row.name, slice::from_ref(&row.key)));
    tools.chain(COMMANDS.iter().copied())
}

impl Command {
    pub fn all_with_shortcuts() -> impl Iterator<Item = Self> {
        rows().filter(|(.., shortcuts)| !shortcuts.is_empty()).map(|(command, ..)| command)
    }

    pub fn with_shortcut(keys: &str) -> Option<Self> {
        rows().find(|(.., shortcuts)| shortcuts.contains(&keys)).map(|(command, ..)| command)
    }

    fn row(self) -> Row {
        rows().find(|&(command, ..)| command == self).expect("every command has a row")
    }

    /// Whether the command works in a game, where nothing may change the world or its time.
    pub fn is_allowed_in_game(self) -> bool {
        let is_for_files =
            [Self::New, Self::Open, Self::Save, Self::SaveAs, Self::Copy, Self::Paste, Self::Quit]
                .contains(&self);
        let is_for_sharing = matches!(
            self,
            Self::SaveAsWebPage | Self::CopyScene | Self::CopyLink | Self::Screenshot | Self::Clip
        );
        is_for_files
            || is_for_sharing
            || matches!(self, Self::ToggleHelp | Self::ToggleGallery | Self::ToggleMute | Self::Fit)
    }

    /// Whether the command works in an embedded scene, which can be played but not left.
    pub fn is_allowed_embedded(self) -> bool {
        let is_for_time =
            matches!(self, Self::TogglePause | Self::Step | Self::StepBack | Self::Reset);
        is_for_time
            || matches!(self, Self::Undo | Self::Redo)
            || matches!(self, Self::Fit | Self::PageUp | Self::PageDown | Self::ToggleMute)
    }

    /// A web page cannot quit.
    pub fn is_available(self) -> bool {
        self != Self::Quit || !host::IS_BROWSER
    }

    pub fn name(self) -> Phrase {
        self.row().1
    }

    /// The shortcut as the user reads it, or an empty string.
    pub fn keys(self) -> String {
        match self.row().2.first().copied().unwrap_or_default() {
            "Space" => tr!("key-space"),
            "Right" => tr!("key-right"),
            "Left" => tr!("key-left"),
            keys if cfg!(target_os = "macos") => keys.replace("Ctrl", "Cmd"),
            keys => keys.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::reflect::Typed;

    use super::*;

    #[test]
    fn every_command_overlay_and_tool_has_a_row() {
        let listed = format!("{:?}", Vec::from_iter(rows().map(|(command, ..)| command)));
        let listed = Vec::from_iter(listed.split(|it: char| !it.is_alphabetic()));
        for kind in [Command::type_info(), Overlay::type_info(), Tool::type_info()] {
            for name in kind.as_enum().unwrap().variant_names() {
                assert!(listed.contains(name), "{name}");
            }
        }
    }

    #[test]
    fn no_two_commands_share_a_shortcut() {
        for (command, _, shortcuts) in rows() {
            for keys in shortcuts {
                assert_eq!(Command::with_shortcut(keys), Some(command), "{keys}");
            }
        }
    }
}
