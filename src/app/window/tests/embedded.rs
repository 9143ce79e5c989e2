//! One scene in a frame of another page.

use super::*;
use crate::app::{files::Document, mode::Embedded};

fn embed(scene: &str, width: f32, height: f32) -> Rig {
    let mut rig = Rig::launch(scene);
    rig.insert_resource(Embedded);
    rig.resize(width, height, 1.0);
    rig
}

#[test]
fn it_has_play_reset_k_and_the_reverse_angle_at_any_size() {
    for (width, height) in [(900.0, 500.0), (600.0, 400.0), (340.0, 500.0), (300.0, 250.0)] {
        for scene in ["gravity", "lesson-restitution"] {
            let mut rig = embed(scene, width, height);
            let frame = Rect::new(0.0, 0.0, width, height);
            let controls = rig.controls();
            let names = Vec::from_iter(controls.iter().skip(1).take(5).map(|(name, _)| *name));
            assert_eq!(names, ["Reset", K, K, REVERSE_ANGLE, REVERSE_ANGLE]);
            assert!(controls.iter().all(|(_, it)| it.union(frame) == frame), "{controls:?}");

            let (was_paused, play) = (rig.get::<Playback>().paused, controls[0].1);
            rig.click(play.center());
            rig.slide(K, 0.01);
            assert!(rig.get::<Playback>().paused != was_paused && rig.settings().restitution < 0.1);
        }
    }
}

#[test]
fn no_key_leads_out_of_it() {
    let mut rig = embed("gravity", 900.0, 500.0);
    let controls = rig.controls().len();
    rig.keys("F2 l q Ctrl+n Ctrl+o");
    assert_eq!(rig.controls().len(), controls);
    assert!(rig.get::<Document>().is_built_in() && rig.get::<Files>().is_idle());
}

#[test]
fn a_race_can_be_started_in_it() {
    let mut rig = embed("race-pegs", 800.0, 450.0);
    assert!(!rig.shows("Surprise"));
    rig.press("Start the race");
    rig.wait_for_text("Go!");
}

#[test]
fn a_won_level_leads_to_no_other() {
    let mut rig = embed("level-bank-1", 900.0, 500.0);
    rig.click(rig.in_arena(0.5, 0.02));
    rig.wait_until(|rig| rig.phase() == crate::app::play::Phase::Over);
    rig.keys("Space");
    assert!(rig.get::<Document>().is(BuiltIn::named("level-bank-1").unwrap()));
}
