//! Where the open scene came from, and whether it is saved.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::{Export, FileRequest, Question, watch::Watch};
use crate::app::{
    catalogue::{self, Entry},
    language::tr,
    mode::Mode,
    session::{Effort, Session},
};
use crate::scene::{BuiltIn, Scene, Title};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    Blank,
    /// Pasted or recovered, and so not saved anywhere.
    Nowhere,
    Link,
    BuiltIn(&'static BuiltIn),
    File(PathBuf),
}

impl Source {
    /// What [`Scene::load`](crate::Scene::load) takes this for.
    #[cfg(not(target_family = "wasm"))]
    pub fn of(path_or_name: &Path) -> Self {
        match BuiltIn::named(&path_or_name.to_string_lossy()).filter(|_| !path_or_name.is_file()) {
            Some(built_in) => Self::BuiltIn(built_in),
            None => Self::File(absolute(path_or_name)),
        }
    }
}

#[derive(Resource)]
pub(crate) struct Document {
    pub source: Source,
    /// The built-in scene that this one began as.
    pub(super) ancestor: Option<&'static Entry>,
    pub(super) watch: Watch,
    /// The session's revision when it was last the same as its source.
    pub(super) saved_revision: Option<u64>,
}

impl Document {
    pub fn new(source: Source) -> Self {
        let (mut ancestor, mut watch) = (None, Watch::default());
        match &source {
            Source::BuiltIn(built_in) => ancestor = catalogue::entry(built_in),
            Source::File(path) => watch = Watch::of(path),
            Source::Blank | Source::Nowhere | Source::Link => {}
        }
        let saved_revision = (source != Source::Nowhere).then_some(0);
        Self { source, ancestor, watch, saved_revision }
    }

    /// For `scene`, which may have come from a built-in one by way of a link or the clipboard.
    pub(super) fn of(scene: &Scene, source: Source) -> Self {
        let mut document = Self::new(source);
        if matches!(document.source, Source::Link | Source::Nowhere) {
            document.ancestor = catalogue::origin(scene);
        }
        document
    }

    pub fn path(&self) -> Option<&Path> {
        if let Source::File(path) = &self.source { Some(path) } else { None }
    }

    pub fn built_in(&self) -> Option<&'static BuiltIn> {
        if let Source::BuiltIn(built_in) = self.source { Some(built_in) } else { None }
    }

    /// Its file's name with no extension, or else a name to give a file.
    pub fn stem(&self) -> String {
        let stem = self.path().and_then(Path::file_stem);
        stem.map_or_else(|| tr!("default-file-name"), |stem| stem.display().to_string())
    }

    pub fn name_to_offer(&self, question: &Question) -> String {
        let stem = match question {
            Question::WhereToExport(export) => export.stem.clone(),
            _ => self.stem(),
        };
        format!("{stem}.{}", question.extension())
    }

    /// An empty file that is named after the scene.
    pub fn export(&self, extension: &'static str) -> Export {
        let stem = self.built_in().map_or_else(|| self.stem(), |scene| scene.name.to_owned());
        Export { stem, extension, bytes: Vec::new() }
    }

    /// The title for a file at `path`. A built-in scene's would not describe what has been made of it.
    pub fn own_title(&self, title: &Title, path: &Path) -> Title {
        let mut title = title.clone();
        if let Some(Entry { scene, .. }) = self.ancestor {
            let (inherited, is_level) = (&scene.presentation.title, scene.rules.level.is_some());
            if title.name == inherited.name {
                title.name = path.file_stem().unwrap_or_default().display().to_string();
            }
            // A level's is its aim, which still holds.
            if title.description == inherited.description && !is_level {
                title.description.clear();
            }
        }
        title
    }

    pub fn is_unsaved(&self, session: &Session) -> bool {
        let is_lesson = self.ancestor.is_some_and(|known| Mode::of(&known.scene) == Mode::Learn);
        // Lessons ask the user to move their walls.
        let free = if is_lesson { Effort::Rearranging } else { Effort::Playing };
        self.saved_revision != Some(session.revision)
            && (!self.is_borrowed() || session.effort > free)
    }

    /// Whether it is not the user's own, and can be opened afresh at any time.
    pub fn is_borrowed(&self) -> bool {
        self.built_in().is_some()
    }

    pub fn is(&self, built_in: &BuiltIn) -> bool {
        self.built_in().is_some_and(|open| open.name == built_in.name)
    }

    /// The request that would open it again.
    pub fn reopening(&self) -> Option<FileRequest> {
        match &self.source {
            Source::BuiltIn(built_in) => Some(FileRequest::OpenBuiltIn(built_in)),
            Source::File(path) => Some(FileRequest::Open(path.clone())),
            Source::Blank | Source::Nowhere | Source::Link => None,
        }
    }

    /// One of the scene's texts, in the user's language if it is still a built-in scene's.
    pub fn translated(&self, text: &str) -> String {
        self.ancestor.map_or_else(|| text.to_owned(), |ancestor| ancestor.translated(text))
    }

    /// The same for a paragraph, in which no line may break between a number and its unit.
    pub fn paragraph(&self, text: &str) -> String {
        let mut before = ' ';
        let bind = |letter| match std::mem::replace(&mut before, letter) {
            '0'..='9' if letter == ' ' => '\u{a0}',
            _ => letter,
        };
        self.translated(text).chars().map(bind).collect()
    }
}

pub(super) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
