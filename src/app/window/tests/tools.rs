//! The tools, used with the mouse and the keys.

use bevy::prelude::*;

use super::{FRAMES_PER_SECOND, Rig, near};
use crate::physics::Rope;

#[test]
fn a_click_spawns_one_body_under_the_cursor_at_either_scale() {
    for scale in [1.0, 2.0] {
        let mut rig = Rig::open("");
        rig.resize(1280.0, 720.0, scale);
        let places = [[-2.0, 1.0], [1.5, -0.5]];
        // Both clicks fall within one frame, and the pause keeps the bodies where they appear.
        rig.keys("Space");
        places.iter().for_each(|&[x, y]| rig.quick_click(rig.place(x, y)));
        rig.settle();
        assert_eq!(rig.body_count(), 2);
        for (motion, [x, y]) in rig.motions().iter().zip(places) {
            near(motion.position.x, x, 0.01);
            near(motion.position.y, y, 0.01);
        }
    }
}

#[test]
fn a_wall_is_drawn_bounced_off_undone_saved_and_reopened() {
    let throw_and_expect_bounces_at = |rig: &mut Rig, walls: [f64; 2]| {
        rig.drag(rig.place(-1.0, 0.0), rig.place(0.0, 0.0));
        rig.wait_until(|rig| rig.bounces().len() >= 2);
        rig.bounces().iter().zip(walls).for_each(|(bounce, x)| near(bounce.point.x, x, 1e-9));
    };
    let mut rig = Rig::open("");
    rig.press("Line");
    for x in [1.0, -2.0] {
        rig.drag(rig.place(x, -1.5), rig.place(x, 1.5));
    }
    rig.keys("1");
    throw_and_expect_bounces_at(&mut rig, [1.0, -2.0]);

    rig.keys("Ctrl+z");
    assert_eq!((rig.body_count(), rig.wall_count()), (0, 2));
    rig.keys("Ctrl+z");
    assert_eq!(rig.wall_count(), 1);
    let saved = rig.save();
    assert!(saved.ends_with("[[wall]]\npoints = [[1, -1.5], [1, 1.5]]\n"), "{saved}");
    throw_and_expect_bounces_at(&mut Rig::open(&saved), [1.0, -3.0]);
}

#[test]
fn the_string_tool_ties_a_body_by_a_drag_and_unties_it_by_a_click() {
    let mut rig = Rig::open("ball = [{ position = [0.25, 0] }]");
    let body = rig.place(0.25, 0.0);
    rig.press("String, hinge, gate or portal");
    rig.drag(body, rig.place(0.25, 1.5));
    assert_eq!(rig.count::<Rope>(), 1);
    rig.click(body);
    assert_eq!(rig.count::<Rope>(), 0);
    rig.drag(rig.place(-1.0, 1.0), body);
    assert_eq!(rig.count::<Rope>(), 1);
}

#[test]
fn each_click_of_the_label_tool_takes_the_letters_that_follow() {
    for frames_before_typing in [0, 1, 3] {
        let mut rig = Rig::open("ball = [{ position = [0, -1] }]");
        rig.press("Label");
        rig.frames(FRAMES_PER_SECOND);
        // As shortcuts, R would reset the clock and C would clear the scene.
        for (x, text) in [(-1.0, "Ramp"), (1.0, "Arc")] {
            let ticks = rig.ticks();
            rig.quick_click(rig.place(x, 1.0));
            rig.frames(frames_before_typing);
            rig.type_text(text);
            assert!(rig.ticks() > ticks && rig.body_count() == 1);
        }
        rig.keys("Enter");
        let saved: toml::Table = rig.save().parse().unwrap();
        let texts = saved["label"].as_array().unwrap().iter().map(|it| it["text"].as_str());
        assert_eq!(Vec::from_iter(texts.flatten()), ["Ramp", "Arc"], "{frames_before_typing}");
    }
}

#[test]
fn a_label_that_is_being_typed_does_not_follow_into_the_next_scene() {
    let mut rig = Rig::open("");
    rig.press("Label");
    rig.click(rig.place(0.0, 1.0));
    rig.type_text("Ramp");
    // A dropped file or a link opens a scene with no click or key that would close the field.
    rig.pick("rally");
    rig.keys("Space");
    rig.frames(FRAMES_PER_SECOND);
    assert!(rig.ticks() > 0, "the game does not get the keys");
}

#[test]
fn a_clicked_peg_suits_its_scene_and_a_drag_moves_it() {
    let mut rig = Rig::open("world.size = [15, 10]");
    rig.press("Peg or ring");
    rig.click(rig.place(0.0, 0.0));
    rig.press("Select");
    let toward_rim = 9.0 * Vec2::X;
    rig.drag(rig.place(0.0, 0.0) + toward_rim, rig.place(3.0, 0.0) + toward_rim);
    let saved: toml::Table = rig.save().parse().unwrap();
    let peg = &saved["wall"][0];
    assert_eq!((peg["radius"].as_float(), peg["center"][0].as_integer()), (Some(0.2), Some(3)));
}

#[test]
fn leaving_the_window_ends_a_pour() {
    let mut rig = Rig::open("");
    rig.move_mouse(rig.place(0.0, 0.0));
    rig.mouse_down(MouseButton::Left);
    rig.wait_until(|rig| rig.body_count() > 1);
    for is_focused in [false, true] {
        rig.set_focus(is_focused);
        rig.settle();
    }
    let poured = rig.body_count();
    rig.frames(FRAMES_PER_SECOND);
    rig.mouse_up(MouseButton::Left);
    rig.settle();
    assert_eq!(rig.body_count(), poured);
}

#[test]
fn the_click_that_brings_the_focus_back_keeps_the_ruler() {
    let mut rig = Rig::open("");
    rig.keys("u");
    rig.drag(rig.place(0.0, 0.0), rig.place(1.0, 1.0));
    rig.set_focus(false);
    rig.settle();
    rig.set_focus(true);
    rig.click(rig.place(-2.0, 1.0));
    assert!(rig.shows("1.414 m"));
    rig.click(rig.place(-2.0, 1.0));
    assert!(!rig.shows("1.414 m"));
}
