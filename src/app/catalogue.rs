//! The built-in scenes as the window offers them: by mode and group, and in the user's language.

use std::sync::LazyLock;

use crate::scene::{BUILT_IN, BuiltIn, Scene};
use crate::{
    app::{
        language::{Language, Phrase, phrase},
        mode::Mode,
    },
    scene::{Presentation, fixture::Fixture},
};

/// The scene that the window opens on, for a wide window and for an upright one.
const OPENINGS: [&str; 2] = ["welcome", "welcome-upright"];

/// Each group's mode, title and scenes. A name that ends in `*` is a prefix.
const GROUPS: [(Mode, Phrase, &str); 19] = [
    (
        Mode::Sandbox,
        phrase!("group-start"),
        "welcome* playground chain-reaction fountain galton swarm",
    ),
    (Mode::Sandbox, phrase!("group-bounces"), "gravity k-row turning-ring"),
    (Mode::Sandbox, phrase!("group-clips"), "clip-*"),
    (Mode::Sandbox, phrase!("group-seek"), "ten-seekers wheels half-pipe"),
    (Mode::Sandbox, phrase!("group-collisions"), "pool-break ball-pit gas gas-lab"),
    (
        Mode::Sandbox,
        phrase!("group-spin"),
        "follow-and-draw backspin cradle-on-strings pendulum-wave sorting-line",
    ),
    (Mode::Play, phrase!("group-arcade"), "cascade pinball breakout"),
    (Mode::Play, phrase!("group-races"), "race-*"),
    (Mode::Play, phrase!("chapter-bank"), "level-bank-*"),
    (Mode::Play, phrase!("chapter-engineer"), "level-engineer-*"),
    (Mode::Play, phrase!("chapter-shepherd"), "level-shepherd-*"),
    (Mode::Play, phrase!("chapter-wheels"), "level-wheels-*"),
    (Mode::Play, phrase!("group-endless"), "rally"),
    (
        Mode::Learn,
        phrase!("group-motion"),
        "lesson-vector lesson-velocity lesson-acceleration lesson-seek lesson-particles",
    ),
    (
        Mode::Learn,
        phrase!("group-bounces"),
        "lesson-restitution lesson-hitbox lesson-trampoline lesson-reflection",
    ),
    (
        Mode::Learn,
        phrase!("group-wheels"),
        "lesson-dot-product lesson-true-wheel lesson-race lesson-loop lesson-superball",
    ),
    (
        Mode::Learn,
        phrase!("group-collisions"),
        "lesson-collisions lesson-masses lesson-center-of-mass",
    ),
    (Mode::Learn, phrase!("group-gases"), "lesson-speeds lesson-boyle lesson-diffusion"),
    (Mode::Learn, phrase!("group-mistakes"), "lesson-mistake-*"),
];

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

pub(crate) fn groups(mode: Mode) -> impl Iterator<Item = (Phrase, Vec<&'static Entry>)> {
    let matching = |pattern: &'static str| {
        ENTRIES.iter().filter(move |entry| match pattern.strip_suffix('*') {
            Some(start) => entry.built_in.name.starts_with(start),
            None => entry.built_in.name == pattern,
        })
    };
    let of_mode = GROUPS.into_iter().filter(move |(known, ..)| *known == mode);
    of_mode.map(move |(_, name, scenes)| (name, scenes.split(' ').flat_map(matching).collect()))
}

pub(crate) fn of(mode: Mode) -> impl Iterator<Item = &'static Entry> {
    groups(mode).flat_map(|(_, entries)| entries)
}

pub(crate) fn levels() -> impl Iterator<Item = &'static Entry> {
    of(Mode::Play).filter(|entry| entry.scene.rules.level().is_some())
}

pub(crate) fn courses() -> impl Iterator<Item = &'static Entry> {
    ENTRIES.iter().filter(|entry| entry.scene.rules.race().is_some())
}

pub(crate) fn opening(is_upright: bool) -> &'static BuiltIn {
    BuiltIn::named(OPENINGS[usize::from(is_upright)]).unwrap_or(&BUILT_IN[0])
}

pub(crate) fn is_opening(built_in: &BuiltIn) -> bool {
    OPENINGS.contains(&built_in.name)
}

pub(crate) fn entry(built_in: &BuiltIn) -> Option<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.built_in.name == built_in.name)
}

/// The built-in scene that `scene` is an exact copy of, however it was opened.
pub(crate) fn identify(scene: &Scene) -> Option<&'static Entry> {
    origin(scene).filter(|entry| entry.scene.to_toml().ok() == scene.to_toml().ok())
}

/// The built-in scene that `scene` was made from, if it still has that one's description.
pub(crate) fn origin(scene: &Scene) -> Option<&'static Entry> {
    let title = &scene.presentation.title;
    let alike = ENTRIES
        .iter()
        .filter(|entry| entry.scene.presentation.title.description == title.description);
    // The two opening scenes have the same words.
    alike.min_by_key(|entry| entry.scene.world.size != scene.world.size)
}

/// The entry that follows `built_in` in its mode.
pub(crate) fn after(built_in: &BuiltIn) -> Option<&'static Entry> {
    of(Mode::of(&entry(built_in)?.scene))
        .skip_while(|entry| entry.built_in.name != built_in.name)
        .nth(1)
}

impl Entry {
    /// The scene's English texts, each with the key of its translation.
    pub fn texts(&self) -> Vec<(String, &str)> {
        let shown @ Presentation { title, lesson, .. } = &self.scene.presentation;
        let mut texts = vec![("name", &*title.name), ("description", &*title.description)];
        texts.extend(lesson.iter().flat_map(|it| {
            [("text", &*it.text), ("try", &*it.task), ("try_touch", &*it.touch_task)]
        }));
        texts.extend(self.scene.rules.level().into_iter().map(|level| ("hint", &*level.hint)));
        let mut texts: Vec<_> =
            texts.into_iter().map(|(key, text)| (key.to_owned(), text)).collect();
        for (number, it) in (1..).zip(shown.predictions()) {
            texts.push((format!("question_{number}"), &it.question));
            texts.push((format!("explanation_{number}"), &it.explanation));
            let choices = (1..).zip(&it.choices);
            texts.extend(
                choices.map(|(choice, text)| (format!("choice_{number}_{choice}"), &**text)),
            );
        }
        let labels = self.scene.fixtures.iter().filter_map(|fixture| match fixture {
            Fixture::Label(label) => Some(&*label.text),
            _ => None,
        });
        texts.extend((1..).zip(labels).map(|(number, text)| (format!("label_{number}"), text)));
        let names = self.scene.balls.iter().filter_map(|ball| ball.name.as_deref());
        let names = (1..).zip(names.filter(|_| shown.overlays.names));
        texts.extend(names.map(|(number, name)| (format!("name_{number}"), name)));
        texts.retain(|(_, text)| !text.is_empty());
        texts
    }

    /// `text` in the user's language if it is one of this scene's own, or else as it is.
    pub fn translated(&self, text: &str) -> String {
        let key = self.texts().into_iter().find(|(_, own)| *own == text).map(|(key, _)| key);
        let message = format!("scene-{}", self.built_in.name);
        key.and_then(|key| Language::current().say(&message, Some(&key), None))
            .unwrap_or_else(|| text.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_scene_is_in_one_group_of_its_mode() {
        for built_in in BUILT_IN {
            let mode = Mode::of(&entry(built_in).unwrap().scene);
            let places = of(mode).filter(|entry| entry.built_in.name == built_in.name);
            assert_eq!(places.count(), 1, "{}", built_in.name);
        }
        let listed = [Mode::Sandbox, Mode::Play, Mode::Learn].into_iter().flat_map(of);
        assert_eq!(listed.count(), BUILT_IN.len());
        for entry in ENTRIES.iter() {
            assert!(!entry.scene.presentation.title.description.is_empty());
            assert_eq!(identify(&entry.scene).unwrap().built_in.name, entry.built_in.name);
        }
        assert_eq!([false, true].map(|is_upright| opening(is_upright).name), OPENINGS);
    }

    #[test]
    fn a_sandbox_group_has_three_scenes_or_more_and_each_has_one_short_line() {
        for (title, entries) in groups(Mode::Sandbox) {
            assert!(entries.len() >= 3, "{}", title.text());
            for entry in entries {
                let line = &entry.scene.presentation.title.description;
                assert!(line.chars().count() <= 80, "{line}");
            }
        }
    }
}
