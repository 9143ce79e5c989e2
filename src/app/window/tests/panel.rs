//! The panel's controls, and the input that must not pass through them to the world.

use bevy::prelude::*;
use bevy_egui::egui::accesskit::Role;

use super::{FRAMES_PER_SECOND, K, REVERSE_ANGLE, Rig, near};
use crate::physics::{Seek, Totals, Wheel};

#[test]
fn nothing_done_in_the_panel_reaches_the_world() {
    let mut rig = Rig::open("ball = [{ position = [-2, -1] }]");
    let arena_corner = rig.place(3.0, 2.0);
    let blank = Vec2::new(rig.slider(K).center().x, 0.8 * 720.0);
    rig.click(blank);
    rig.right_click(blank);
    for notches in [1.0, -1.0] {
        rig.scroll(notches);
        assert_eq!(rig.place(3.0, 2.0), arena_corner);
    }
    rig.drag(blank, rig.place(0.0, 0.0));
    rig.click(rig.field(K).center());
    // Outside a field, C clears the scene and R resets its clock.
    let ticks = rig.ticks();
    rig.keys("c r");
    assert!(rig.ticks() > ticks);
    rig.keys("Backspace Backspace 0 , 2 5 Enter");
    assert_eq!(rig.settings().restitution, 0.25);
    assert!(rig.body_count() == 1 && !rig.world().contains_resource::<Seek>());
    rig.drag(rig.place(0.0, 0.0), rig.place(1.0, 0.5));
    assert_eq!(rig.body_count(), 2);
    near(rig.motions()[1].velocity.x, 4.0, 0.1);
}

#[test]
fn the_two_sliders_change_the_next_bounce_and_the_next_reversal() {
    let mut rig = Rig::open("ball = [{ position = [0, 0], velocity = [12, 0], look = 'wheel' }]");
    let reversals_after_bounce = |rig: &mut Rig| {
        let wheel = rig.next_bounce().body;
        rig.world().get::<Wheel>(wheel).unwrap().reversals
    };
    let first = reversals_after_bounce(&mut rig);
    assert_eq!(reversals_after_bounce(&mut rig), first + 1);
    let bounce = rig.bounces()[1];
    assert_eq!(bounce.velocity_after.length(), bounce.velocity_before.length());

    rig.slide(REVERSE_ANGLE, 0.995);
    assert_eq!(rig.settings().reverse_angle, 180.0);
    assert_eq!(reversals_after_bounce(&mut rig), reversals_after_bounce(&mut rig));

    rig.slide(K, 0.35);
    let k = rig.settings().restitution;
    near(k, 0.5, 0.1);
    let bounce = rig.next_bounce();
    near(bounce.velocity_after.length() / bounce.velocity_before.length(), k, 1e-12);

    rig.quick_click(rig.slider(REVERSE_ANGLE).center());
    rig.settle();
    near(rig.settings().reverse_angle, 90.0, 1.5);
}

#[test]
fn a_typed_value_is_taken_by_a_click_or_a_save_and_refused_out_of_range() {
    let mut rig = Rig::open("");
    rig.click(rig.field(K).center());
    rig.type_text("0.25");
    rig.click(rig.place(0.0, 0.0));
    assert_eq!(rig.settings().restitution, 0.25);

    rig.click(rig.field(K).center());
    rig.keys("8 0 Enter");
    assert!(rig.shows("“K (restitution)” goes from 0 to"));
    rig.click(rig.field(REVERSE_ANGLE).center());
    rig.keys("4 5");
    let saved = rig.save();
    assert!(saved.contains("restitution = 0.25\nreverse_angle = 45\n"), "{saved}");
    assert_eq!(rig.body_count(), 0);
}

#[test]
fn the_panel_works_from_the_keyboard() {
    let mut rig = Rig::open("");
    let tab_reaches_k = |_| {
        rig.keys("Tab");
        rig.focused() == Some(rig.slider(K))
    };
    assert!((0..30).any(tab_reaches_k));
    rig.keys("Left");
    assert!(rig.settings().restitution < 1.0);
}

#[test]
fn a_slow_press_on_a_button_still_counts() {
    let mut rig = Rig::open("ball = [{ position = [0, 0] }]");
    rig.move_mouse(rig.control("Clear").center());
    rig.mouse_down(MouseButton::Left);
    rig.frames(2 * FRAMES_PER_SECOND);
    rig.mouse_up(MouseButton::Left);
    rig.settle();
    assert_eq!(rig.body_count(), 0);
}

#[test]
fn a_lesson_waits_for_a_prediction_and_then_runs_and_compares() {
    let mut rig = Rig::launch("lesson-collisions");
    rig.click(rig.widget_after("Predict: question 1 of 4", Role::TextInput).center());
    rig.type_text("0");
    rig.frames(3 * FRAMES_PER_SECOND);
    assert_eq!(rig.bounces().len(), 0);
    rig.keys("Enter");
    rig.wait_for_text("What happened");
    assert!(rig.shows("Predict: question 1 of 4"));
    assert_eq!(rig.bounces().len(), 2);
    rig.settle();
    rig.press("Next question");
    assert!(rig.shows("Predict: question 2 of 4") && rig.ticks() == 0);
}

#[test]
fn the_gas_page_heats_the_gas_and_takes_the_divider_out() {
    let mut rig = Rig::launch("lesson-diffusion");
    let cold = Totals::of(rig.world()).kinetic;
    rig.press("Heat");
    near(Totals::of(rig.world()).kinetic / cold, 1.25, 1e-9);
    rig.press("Take the divider out");
    assert!(rig.shows("Put the divider back"));
}

#[test]
fn no_tool_wraps_the_top_bar_of_a_small_window() {
    for scene in ["", "world.inertia = 'disc'", "lesson.text = 'a'"] {
        let mut rig = Rig::open(scene);
        rig.resize(900.0, 600.0, 1.0);
        let fit = |rig: &Rig| rig.control(&crate::app::tools::commands::Command::Fit.name().text());
        let place = fit(&rig);
        assert!(place.max.y <= rig.control("One step back").min.y);
        for key in "2 3 4 5 6 7 8 9 0 x 1".split(' ') {
            rig.keys(key);
            assert_eq!(fit(&rig), place, "{key}");
        }
    }
}

#[test]
fn the_other_plots_can_be_reached_from_that_of_a_counter_which_is_gone() {
    let mut rig = Rig::open("lesson = { text = 'a', lab = 'counts' }");
    rig.resize(1920.0, 1080.0, 1.0);
    assert!(rig.shows("There is no counter yet"));
    rig.press("Height");
    assert!(!rig.shows("There is no counter yet"));
}
