//! The palette of parts, with the mouse and with a finger.

use bevy::input::touch::TouchPhase;

use super::*;

fn with_palette(text: &str) -> Rig {
    let mut rig = Rig::open(text);
    assert!(!rig.shows("Parts"));
    rig.keys("Space 2");
    rig.press("Parts");
    rig
}

#[test]
fn a_part_is_dragged_in_at_a_size_that_suits_the_scene_and_arrives_selected() {
    for (size, width) in [("[6, 4]", 2.0), ("[120, 80]", 40.0)] {
        let mut rig = with_palette(&format!("world.size = {size}"));
        rig.drag(rig.control("Funnel").center(), rig.place(0.5 * width, 0.0));
        let bounds = rig.selected().bounds();
        assert_eq!((rig.wall_count(), bounds.size().x), (2, width));
        near(bounds.center().x, 0.5 * width, 1e-6);
        rig.keys("Ctrl+z");
        assert_eq!(rig.wall_count(), 0);
    }
}

#[test]
fn a_click_takes_a_part_and_the_next_places_it_unless_it_is_put_back() {
    let mut rig = with_palette("");
    rig.drag(rig.control("Funnel").center(), rig.slider(K).center());
    rig.press("Funnel");
    rig.keys("Escape");
    rig.click(rig.place(0.0, 0.0));
    assert_eq!(rig.wall_count(), 0);
    // The spawn tool must not see the click that places it.
    rig.keys("1");
    rig.press("Start gate");
    rig.click(rig.place(2.9, 1.9));
    assert_eq!((rig.wall_count(), rig.body_count(), rig.selected().len()), (3, 5, 8));
    assert!(rig.selected().bounds().max.abs_diff_eq(DVec2::new(3.0, 2.0), 1e-6));
}

#[test]
fn a_finger_drags_or_taps_a_part_in_on_a_phone() {
    let mut rig = Rig::open("");
    rig.resize(360.0, 640.0, 1.0);
    for label in ["Tools", "Select", "Parts"] {
        rig.tap(rig.control(label).center());
    }
    let (card, place) = (rig.control("Funnel").center(), rig.place(0.0, 0.0));
    let swipe = [
        (TouchPhase::Started, 0.0),
        (TouchPhase::Moved, 0.5),
        (TouchPhase::Moved, 1.0),
        (TouchPhase::Ended, 1.0),
    ];
    for (phase, share) in swipe {
        rig.touch(phase, card.lerp(place, share));
        rig.frames(1);
    }
    rig.settle();
    assert_eq!(rig.wall_count(), 2);
    rig.tap(rig.control("Zigzag").center());
    rig.tap(rig.place(1.0, 0.0));
    assert_eq!((rig.wall_count(), rig.selected().len()), (5, 3));
}

#[test]
fn a_saved_part_is_there_in_the_next_run_until_it_is_deleted() {
    let mut rig = Rig::open("wall = [{ points = [[0, 0], [1, 0]] }]");
    rig.keys("2");
    rig.click(rig.place(0.5, 0.0));
    rig.press("Save as a part");
    rig.type_text("Ramp");
    rig.keys("Enter");
    let mut rig = rig.relaunch("gravity");
    rig.resize(1920.0, 1080.0, 1.0);
    rig.command(Command::New);
    rig.press("Ramp");
    rig.click(rig.place(0.0, 0.0));
    assert_eq!(rig.selected().bounds().size().x, 2.0);
    rig.press("Ramp");
    rig.press("Delete this part for good");
    assert!(rig.shows("Ramp"));
    rig.press("Delete this part for good");
    rig.frames(FRAMES_PER_SECOND);
    assert!(!rig.shows("Ramp") && !rig.read("parts.toml").contains("Ramp"));
}
