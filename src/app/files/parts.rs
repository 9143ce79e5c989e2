//! Parts: scene files whose bodies and fixtures are added to the open scene, and do not replace it.

use std::collections::BTreeMap;

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::{saving::too_large, store::Stored};
use crate::app::{
    edit::Group,
    language::{Phrase, phrase, scene_error, tr},
};
use crate::physics::{BodyId, WorldSettings};
use crate::scene::{Body, Scene};

/// A scene file that begins with this comment is pasted as a part.
const MARK: &str = "# Rebond part";
/// The longest text of a part that is saved, in bytes. A browser stores only a few megabytes in all.
const LONGEST_SAVED: usize = 256 << 10;
const LONGEST_NAME: usize = 40;

macro_rules! text {
    ($name:literal) => {
        include_str!(concat!("../../../assets/parts/", $name, ".toml"))
    };
}

/// Each part's name and text, in the palette's order. The name's tip says what the part does.
pub(crate) const BUILT_IN_PARTS: &[(Phrase, &str)] = &[
    (phrase!("part-start-gate"), text!("start-gate")),
    (phrase!("part-funnel"), text!("funnel")),
    (phrase!("part-peg-field"), text!("peg-field")),
    (phrase!("part-zigzag"), text!("zigzag")),
    (phrase!("part-spinner"), text!("spinner")),
    (phrase!("part-seesaw"), text!("seesaw")),
    (phrase!("part-bowl"), text!("bowl")),
    (phrase!("part-lift"), text!("lift")),
    (phrase!("part-splitter"), text!("splitter")),
    (phrase!("part-finish"), text!("finish")),
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    pub group: Group,
    /// The size of the arena that it was made for.
    pub arena: DVec2,
}

/// A part has come from the clipboard.
#[derive(Message)]
pub(crate) struct PartPasted(pub Part);

impl Part {
    pub(super) fn is_marked(text: &str) -> bool {
        let text = text.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
        text.strip_prefix(MARK).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    }

    /// `name` names the text in the error, which is a message for the user.
    pub fn parse(text: &str, name: &str) -> Result<Self, String> {
        let scene = Scene::parse(text, name)
            .map_err(|error| tr!("error-part-not-added", cause = scene_error(&error)))?;
        let group = Group { bodies: scene.balls, fixtures: scene.fixtures };
        if group.len() == 0 || !scene.swarms.is_empty() {
            return Err(tr!("error-part-contents"));
        }
        Ok(Self { group, arena: scene.world.size })
    }

    /// The scene file of `group`, as it is in a world with these settings. What time has done to its
    /// fixtures is left out.
    pub fn text(group: Group, world: &WorldSettings) -> Result<String, String> {
        let balls = (0..).zip(group.bodies).map(|(id, body)| Body { id: BodyId(id), ..body });
        let fixtures = group.fixtures.into_iter().map(|fixture| fixture.with_progress_of(None));
        let (balls, fixtures) = (balls.collect(), fixtures.collect());
        let scene = Scene { world: world.clone(), balls, fixtures, ..default() };
        let text = scene.to_toml().map_err(|_| too_large())?;
        Ok(format!("{MARK}: pasting this text adds it to the open scene.\n\n{text}"))
    }
}

/// The text of each part that the user has saved, by its name.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SavedParts {
    pub parts: BTreeMap<String, String>,
}

impl SavedParts {
    /// Returns the name that the part got, which has a number if the `wanted` one was taken.
    pub fn save(&mut self, wanted: &str, text: String) -> Result<String, String> {
        if text.len() > LONGEST_SAVED {
            return Err(tr!("error-part-too-large", limit = LONGEST_SAVED >> 10));
        }
        let wanted: String = wanted.trim().chars().take(LONGEST_NAME).collect();
        Ok(self.insert(&if wanted.is_empty() { tr!("part-untitled") } else { wanted }, text))
    }

    fn insert(&mut self, wanted: &str, text: String) -> String {
        let numbered = (2..).map(|number| format!("{wanted} {number}"));
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        let name = names.find(|name| self.parts.get(name).is_none_or(|old| *old == text));
        let name = name.unwrap_or_default();
        self.parts.insert(name.clone(), text);
        name
    }
}

impl Stored for SavedParts {
    const FORMAT: i64 = 1;

    /// The user's own parts keep their names.
    fn import(&mut self, other: Self) {
        other.parts.into_iter().for_each(|(name, text)| _ = self.insert(&name, text));
    }

    /// Only what this window has saved or deleted changes the file.
    fn merge(&mut self, base: &Self, file: Self) {
        let own = std::mem::replace(self, file).parts;
        self.parts
            .retain(|name, text| base.parts.get(name) != Some(text) || own.get(name) == Some(text));
        for (name, text) in own {
            if base.parts.get(&name) != Some(&text) {
                self.insert(&name, text);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Simulation;
    use crate::physics::Hitbox;
    use crate::scene::BodyKind;

    fn saved(parts: &[(&str, &str)]) -> SavedParts {
        let parts = parts.iter().map(|&(name, text)| (name.to_owned(), text.to_owned()));
        SavedParts { parts: parts.collect() }
    }

    #[test]
    fn every_file_of_the_folder_is_in_the_palette_as_a_part_and_opens_as_a_scene() {
        let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/parts"));
        assert_eq!(files.unwrap().count(), BUILT_IN_PARTS.len());
        for (name, text) in BUILT_IN_PARTS {
            let scene = Scene::parse(text, name.0).unwrap();
            assert!(Part::is_marked(text) && Part::parse(text, name.0).is_ok(), "{}", name.0);
            assert!(scene.warnings().is_empty() && Simulation::new(&scene).is_ok(), "{}", name.0);
        }
    }

    /// The highest that a ball gets, and where it is after twenty seconds.
    fn drop_on(part: &str, x: f64, y: f64, radius: f64) -> (f64, Option<DVec2>) {
        let text = BUILT_IN_PARTS.iter().find(|(name, _)| name.0.ends_with(part)).unwrap().1;
        let mut scene = Scene::parse(text, part).unwrap();
        let (motion, kind) = (
            crate::physics::Motion::new(DVec2::new(x, y), DVec2::ZERO),
            BodyKind::plain(Hitbox::Circle { radius }),
        );
        scene.balls = vec![Body { motion, kind, ..default() }];
        scene.world.drag = 0.2;
        let mut simulation = Simulation::new(&scene).unwrap();
        let mut highest = y;
        for _ in 0..1200 {
            simulation.run(1);
            highest = simulation.bodies().fold(highest, |high, body| high.max(body.position.y));
        }
        (highest, simulation.bodies().next().map(|body| body.position))
    }

    #[test]
    fn a_small_ball_and_a_large_one_get_through_each_part() {
        for radius in [0.07, 0.3] {
            for (part, x) in [
                ("funnel", 1.5),
                ("peg-field", 0.05),
                ("zigzag", -1.5),
                ("spinner", 0.5),
                ("seesaw", 0.8),
                ("start-gate", 0.1),
                ("bowl", 1.2),
                ("splitter", 0.05),
            ] {
                let end = drop_on(part, x, 2.2, radius).1.unwrap();
                assert!(end.y < -3.5, "{part} {radius} {end}");
            }
            let (highest, end) = drop_on("lift", -1.5, 0.9, radius);
            assert!(highest > 1.5 && end.unwrap().y < -3.5, "{radius} {highest} {end:?}");
            assert_eq!(drop_on("finish", 1.4, 2.0, radius).1, None);
        }
    }

    #[test]
    fn a_name_that_is_taken_gets_a_number_and_a_huge_part_is_refused() {
        let mut parts = saved(&[("Ramp", "a")]);
        assert_eq!(parts.save(" Ramp ", "b".into()).unwrap(), "Ramp 2");
        assert!(parts.save("Maze", "c".repeat(LONGEST_SAVED + 1)).is_err());
        assert_eq!(parts, saved(&[("Ramp", "a"), ("Ramp 2", "b")]));
    }

    #[test]
    fn two_windows_keep_each_others_parts_and_deletions() {
        let base = saved(&[("mine gone", "a"), ("theirs gone", "b")]);
        let mut own = saved(&[("theirs gone", "b"), ("new", "c")]);
        own.merge(&base, saved(&[("mine gone", "a"), ("new", "d")]));
        assert_eq!(own, saved(&[("new", "d"), ("new 2", "c")]));
    }
}
