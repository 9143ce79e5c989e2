//! What a screen reader is told, and what it can do.

use super::*;
use crate::app::{
    edit::Item,
    tools::{TOOLS, selection::Selection},
};
use crate::scene::BUILT_IN;

const SIZES: [[f32; 2]; 2] = [[1280.0, 1400.0], [390.0, 780.0]];

impl Rig {
    #[track_caller]
    fn assert_named(&self, screen: &str) {
        assert_eq!(self.unnamed_controls(), [], "{screen}: {:?}", self.texts());
    }
}

#[test]
fn every_control_of_every_built_in_scene_has_a_name() {
    for [width, height] in SIZES {
        let mut rig = Rig::launch("welcome");
        rig.resize(width, height, 1.0);
        for built_in in BUILT_IN {
            rig.pick(built_in.name);
            rig.assert_named(built_in.name);
        }
    }
}

#[test]
fn every_control_of_the_tools_sections_and_dialogs_has_a_name() {
    let mut rig = Rig::launch("playground");
    rig.resize(1280.0, 1400.0, 1.0);
    for row in TOOLS.iter() {
        rig.command(Command::Use(row.tool));
        rig.assert_named(&format!("{:?}", row.tool));
    }
    use Command::{ToggleGallery, ToggleHelp, ToggleLab, ToggleParts, Video};
    for command in [ToggleGallery, ToggleHelp, ToggleLab, ToggleParts, Video] {
        rig.command(command);
        rig.assert_named(&format!("{command:?}"));
        rig.command(command);
    }
    let sections = ["Seek", "What a click spawns", "Overlays", "Sound and effects", "World"];
    for section in sections.into_iter().chain(["Language and preferences", "File"]) {
        rig.press(section);
        rig.assert_named(section);
    }
}

#[test]
fn every_control_of_the_inspector_has_a_name() {
    for name in ["playground", "sorting-line", "cradle-on-strings", "fountain"] {
        let mut rig = Rig::launch(name);
        rig.keys("Space 2");
        rig.drag(rig.in_arena(-0.01, -0.01), rig.in_arena(1.01, 1.01));
        let items: Vec<Item> = rig.get::<Selection>().items.iter().copied().collect();
        assert!(items.len() > 1);
        rig.assert_named(name);
        for item in items {
            rig.change(|selection: &mut Selection| selection.items = [item].into_iter().collect());
            rig.assert_named(&format!("{name} {item:?}"));
        }
    }
}

#[test]
fn a_readers_click_acts_and_the_tour_can_be_read() {
    let mut rig = Rig::launch("welcome");
    assert!(rig.paragraph("Click anywhere").width() > 100.0);
    rig.activate("Pause");
    assert!(rig.get::<Playback>().paused);
}
