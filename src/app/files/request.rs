//! What can be asked of the files, and what they ask back.

use std::path::PathBuf;

use crate::{app::mode::Mode, scene::BuiltIn};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FileRequest {
    New,
    ChooseAndOpen,
    Open(PathBuf),
    OpenBuiltIn(&'static BuiltIn),
    /// The scene's own plays again.
    CloseMelody,
    BackToSandbox,
    /// To the scene that was last played with and left in this mode.
    BackToPlayed(Mode),
    Reload,
    Save,
    ChooseAndSave,
    SaveAs(PathBuf),
    ChooseAndExport(Export),
    Export(PathBuf),
    KeepPicture(Export),
    Copy,
    CopyLink,
    /// The notice is shown once the text is on the clipboard.
    CopyText {
        text: String,
        notice: Option<String>,
    },
    Paste,
    /// What was pasted: a scene, or a link to one.
    OpenText(String),
    /// With the fragment of an address.
    OpenLink(String),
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

/// What the window is asking.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    WhichFile,
    WhereToSave,
    WhereToExport(Export),
    SaveFirst,
    /// The same when the user may not know why, as the page's address has asked for a scene.
    SaveBeforeLink,
    /// The file has changed, and so has the scene in the window.
    ReloadAnyway,
    /// The crowd is too large for this file.
    SaveTheStart(PathBuf),
    Recover,
}

impl Question {
    /// Of the file that it asks for.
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
