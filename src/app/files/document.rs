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
    /// The scene was pasted or recovered, and has no file.
    Unsaved,
    Link,
    BuiltIn(&'static BuiltIn),
    File(PathBuf),
}

impl Source {
    /// Resolves the argument as [`Scene::load`](crate::Scene::load) does.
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
    /// The built-in scene that the open scene was derived from.
    pub(super) ancestor: Option<&'static Entry>,
    pub(super) watch: Option<Watch>,
    /// The session's revision when the scene last matched its source.
    pub(super) saved_revision: Option<u64>,
}

impl Document {
    pub fn new(source: Source) -> Self {
        let (mut ancestor, mut watch) = (None, None);
        match &source {
            Source::BuiltIn(built_in) => ancestor = catalogue::entry(built_in),
            Source::File(path) => watch = Some(Watch::of(path)),
            Source::Blank | Source::Unsaved | Source::Link => {}
        }
        let saved_revision = (source != Source::Unsaved).then_some(0);
        Self { source, ancestor, watch, saved_revision }
    }

    /// Also recognises a built-in scene that has come through a link or the clipboard.
    pub(super) fn of(scene: &Scene, source: Source) -> Self {
        let mut document = Self::new(source);
        if matches!(document.source, Source::Link | Source::Unsaved) {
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

    /// The file's name without its extension, or a default name.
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

    /// The title to save in the file at `path`. An inherited title no longer describes the scene.
    pub fn own_title(&self, title: &Title, path: &Path) -> Title {
        let mut title = title.clone();
        if let Some(Entry { scene, .. }) = self.ancestor {
            let (inherited, is_level) = (&scene.presentation.title, scene.rules.level().is_some());
            if title.name == inherited.name {
                title.name = path.file_stem().unwrap_or_default().display().to_string();
            }
            // A level's description states its goal, which still holds.
            if title.description == inherited.description && !is_level {
                title.description.clear();
            }
        }
        title
    }

    pub fn is_unsaved(&self, session: &Session) -> bool {
        let is_lesson = self.ancestor.is_some_and(|known| Mode::of(&known.scene) == Mode::Learn);
        // Lessons ask the user to move walls, so that does not count as work.
        let free = if is_lesson { Effort::Rearranging } else { Effort::Playing };
        self.saved_revision != Some(session.revision)
            && (!self.is_built_in() || session.effort > free)
    }

    /// A built-in scene can be opened again at any time.
    pub fn is_built_in(&self) -> bool {
        self.built_in().is_some()
    }

    pub fn is(&self, built_in: &BuiltIn) -> bool {
        self.built_in().is_some_and(|open| open.name == built_in.name)
    }

    /// The request that would open this scene again.
    pub fn reopening(&self) -> Option<FileRequest> {
        match &self.source {
            Source::BuiltIn(built_in) => Some(FileRequest::OpenBuiltIn(built_in)),
            Source::File(path) => Some(FileRequest::Open(path.clone())),
            Source::Blank | Source::Unsaved | Source::Link => None,
        }
    }

    /// Translates one of the scene's texts, unless it differs from the built-in scene's.
    pub fn translated(&self, text: &str) -> String {
        self.ancestor.map_or_else(|| text.to_owned(), |ancestor| ancestor.translated(text))
    }

    /// Translates a text, and keeps each number on one line with its unit, its pair or its name.
    pub fn paragraph(&self, text: &str) -> String {
        let (mut before, mut is_in_brackets) = (' ', false);
        let bind = |letter| {
            is_in_brackets = letter == '(' || (is_in_brackets && letter != ')');
            match std::mem::replace(&mut before, letter) {
                '0'..='9' if letter == ' ' => '\u{a0}',
                ',' | ';' if letter == ' ' && is_in_brackets => '\u{a0}',
                _ => letter,
            }
        };
        self.translated(text).replace(" = ", "\u{a0}=\u{a0}").chars().map(bind).collect()
    }
}

pub(super) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
