//! The built-in scenes as the window offers them: by mode, and in the user's language.

use std::sync::LazyLock;

use crate::scene::{BUILT_IN, BuiltIn, Scene};
use crate::{
    app::{language::Language, mode::Mode},
    scene::Presentation,
};

pub(crate) struct Entry {
    pub built_in: &'static BuiltIn,
    pub scene: Scene,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let entry = |built_in: &'static BuiltIn| {
        Some(Entry { built_in, scene: Scene::parse(built_in.text, built_in.name).ok()? })
    };
    BUILT_IN.iter().filter_map(entry).collect()
});

pub(crate) fn of(mode: Mode) -> impl Iterator<Item = &'static Entry> {
    ENTRIES.iter().filter(move |entry| Mode::of(&entry.scene) == mode)
}

pub(crate) fn entry(built_in: &BuiltIn) -> Option<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.built_in.name == built_in.name)
}

/// The one that follows `built_in` in its mode.
pub(crate) fn after(built_in: &BuiltIn) -> Option<&'static Entry> {
    of(Mode::of(&entry(built_in)?.scene))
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
        let Presentation { title, lesson, .. } = &self.scene.presentation;
        let mut texts = vec![("name", &*title.name), ("description", &*title.description)];
        texts.extend(lesson.iter().flat_map(|it| [("text", &*it.text), ("try", &*it.task)]));
        texts.extend(self.scene.rules.level.iter().map(|level| ("hint", &*level.hint)));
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
