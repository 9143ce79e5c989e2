//! The built-in scenes as the window offers them: by mode, and in the user's language.

use std::sync::LazyLock;

use crate::{
    app::language::Language,
    scene::{BUILT_IN, BuiltIn, Presentation, Scene},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Sandbox,
    Play,
    Learn,
}

impl Mode {
    pub fn of(shown: &Presentation) -> Self {
        match shown {
            Presentation { level: Some(_), .. } | Presentation { rally: Some(_), .. } => Self::Play,
            Presentation { lesson: Some(_), .. } => Self::Learn,
            _ => Self::Sandbox,
        }
    }

    /// A level that is not being played is being made, in the sandbox.
    pub fn of_window(shown: &Presentation, is_playing: bool) -> Self {
        match Self::of(shown) {
            Self::Play if !is_playing => Self::Sandbox,
            mode => mode,
        }
    }
}

pub(crate) struct Entry {
    pub built_in: &'static BuiltIn,
    pub shown: Presentation,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let entry = |built_in: &'static BuiltIn| {
        Some(Entry {
            built_in,
            shown: Scene::parse(built_in.text, built_in.name).ok()?.presentation,
        })
    };
    BUILT_IN.iter().filter_map(entry).collect()
});

pub(crate) fn of(mode: Mode) -> impl Iterator<Item = &'static Entry> {
    ENTRIES.iter().filter(move |entry| Mode::of(&entry.shown) == mode)
}

pub(crate) fn entry(built_in: &BuiltIn) -> Option<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.built_in.name == built_in.name)
}

/// The one that follows `built_in` in its mode.
pub(crate) fn after(built_in: &BuiltIn) -> Option<&'static Entry> {
    of(Mode::of(&entry(built_in)?.shown))
        .skip_while(|entry| entry.built_in.name != built_in.name)
        .nth(1)
}

/// The middle word of a name such as `level-bank-1`.
pub(crate) fn chapter(name: &str) -> &str {
    name.split('-').nth(1).unwrap_or_default()
}

impl Entry {
    /// Its texts as its file has them, by their keys there.
    pub fn texts(&self) -> Vec<(&'static str, &str)> {
        let mut texts = vec![
            ("name", &*self.shown.title.name),
            ("description", &*self.shown.title.description),
        ];
        texts.extend(
            self.shown
                .lesson
                .iter()
                .flat_map(|lesson| [("text", &*lesson.text), ("try", &*lesson.task)]),
        );
        texts.extend(self.shown.level.iter().map(|level| ("hint", &*level.hint)));
        texts.retain(|(_, text)| !text.is_empty());
        texts
    }

    /// `text` in the user's language if it is still this scene's own for `key`, or else as it is.
    pub fn translated(&self, key: &str, text: &str) -> String {
        let translation =
            Language::current().say(&format!("scene-{}", self.built_in.name), Some(key), None);
        translation
            .filter(|_| self.texts().contains(&(key, text)))
            .unwrap_or_else(|| text.to_owned())
    }
}
