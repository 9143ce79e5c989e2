//! The requests that the state machine serves, and the questions that it asks.

use std::path::PathBuf;

use crate::{
    app::{
        edit::{Group, Item},
        mode::Mode,
    },
    scene::BuiltIn,
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FileRequest {
    New,
    ChooseAndOpen,
    Open(PathBuf),
    OpenBuiltIn(&'static BuiltIn),
    /// Drops the user's MIDI file, so that the scene's melody plays again.
    CloseMelody,
    BackToSandbox,
    /// Returns to the scene that was last played with in this mode.
    BackToPlayed(Mode),
    Reload,
    Save,
    ChooseAndSave,
    SaveAs(PathBuf),
    SaveAsWebPage,
    SaveProgress,
    ChooseAndExport(Export),
    Export(PathBuf),
    KeepPicture(Export),
    Copy,
    /// Copies a group as a part. Once that is on the clipboard, the items that are `cut` are removed.
    CopyPart {
        group: Group,
        cut: Vec<Item>,
    },
    CopyLink,
    /// The notice is shown once the text is on the clipboard.
    CopyText {
        text: String,
        notice: Option<String>,
    },
    Paste,
    /// Opens pasted text that is a scene or a link, or adds it if it is a part.
    OpenText(String),
    /// Opens the fragment of a web address.
    OpenLink(String),
    /// Opens the fragment that a saved web page holds.
    OpenFromPage(String),
    Quit,
    Answer(Answer),
}

/// A file that is not a scene.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Export {
    pub stem: String,
    pub extension: &'static str,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    WhichFile,
    WhereToSave,
    WhereToExport(Export),
    SaveFirst,
    /// Like `SaveFirst`, but also explains that the page's address has asked for a scene.
    SaveBeforeLink,
    /// The file has changed, and so has the scene in the window.
    ReloadAnyway,
    /// The bodies' present state is too large for this file.
    SaveTheStart(PathBuf),
    Recover,
}

impl Question {
    /// The extension of the file that the question asks for.
    pub fn extension(&self) -> &'static str {
        if let Self::WhereToExport(export) = self { export.extension } else { "toml" }
    }

    pub fn answered_with(&self, path: PathBuf) -> FileRequest {
        match self {
            Self::WhichFile => FileRequest::Open(path),
            Self::WhereToExport(_) => FileRequest::Export(path),
            _ => FileRequest::SaveAs(path),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Yes,
    No,
    Cancel,
}
