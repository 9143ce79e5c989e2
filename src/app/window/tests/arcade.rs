//! Pinball and Breakout, by input and on-screen text.

use bevy::input::{ButtonState, touch::TouchPhase};

use super::*;
use crate::app::{games::arcade::rules::Arcade, play::Phase};
use crate::physics::Score;

#[test]
fn points_are_shown_where_they_are_won_even_under_reduced_motion() {
    let mut rig = Rig::open(
        "arcade = {}\nball = [{ position = [0, 1], velocity = [4, 0] }]
        wall = [{ points = [[2, 0], [2, 2]], score = 25 }]",
    );
    rig.change(|preferences: &mut Preferences| preferences.reduces_motion = true);
    rig.keys("Space");
    rig.wait_for_text("+25");
    rig.frames(FRAMES_PER_SECOND / 2);
    let labels = &rig.get::<view::canvas::Canvas>().labels;
    let popup = labels.iter().find(|label| label.text == "+25").unwrap();
    assert!(popup.center.distance(rig.place(2.0, 1.0)) < 20.0);
}

#[test]
fn the_score_counts_up_on_the_arena_even_with_no_panel() {
    let mut rig = Rig::launch("pinball");
    rig.resize(400.0, 380.0, 1.0);
    rig.change(|score: &mut Score| score.0 = 9000);
    assert!(!rig.shows("Board 1") && !rig.shows("9,000"), "{:?}", rig.texts());
    rig.wait_for_text("9,000");
}

impl Rig {
    fn ball(&self) -> Motion {
        self.motions()[0]
    }
}

#[test]
fn the_ball_rides_breakouts_paddle_before_each_serve() {
    let mut rig = Rig::launch("breakout");
    rig.move_mouse(rig.place(-2.0, 0.0));
    rig.frames(5);
    near(rig.ball().position.x, -2.0, 0.01);
    rig.keys("Right");
    assert!(rig.ball().position.x > -1.9 && rig.ticks() == 0);

    rig.keys("Space");
    rig.move_mouse(rig.place(-3.0, 0.0));
    rig.wait_until(|rig| rig.phase() == Phase::Ready);
    assert!(rig.ball().position.abs_diff_eq(DVec2::new(-3.0, -3.85), 0.01), "{:?}", rig.ball());
    assert_eq!(rig.get::<Arcade>().lives, 2);
}

#[test]
fn a_ball_that_is_clear_of_the_paddle_is_served_as_it_stands() {
    let mut rig = Rig::open(
        "arcade = {}\nball = [{ position = [0, 0], velocity = [0, 1] }]
        wall = [{ points = [[-0.5, -1], [0.5, -1]], follow = 'x' }]",
    );
    rig.click(rig.place(2.0, 0.0));
    assert_eq!((rig.phase(), rig.ball().position.x), (Phase::Running, 0.0));
    assert_eq!(rig.ball().velocity, DVec2::Y);
}

/// With no gravity, the ball keeps the speed of its serve: from 2 to 4 metres per second.
const PLUNGER: &str =
    "arcade.plunger = 0.5\nball = [{ position = [0, -1], velocity = [0, 4], radius = 0.1 }]";

#[test]
fn the_longer_a_key_holds_the_plunger_the_faster_it_serves() {
    for (key, frames, speed) in [("Space", 5, 2.6), ("Down", 10, 3.1), ("Space", 40, 4.0)] {
        let mut rig = Rig::open(PLUNGER);
        rig.key(key, ButtonState::Pressed);
        rig.frames(frames);
        assert!(rig.ticks() == 0 && rig.ball().position.y < -1.05);
        rig.key(key, ButtonState::Released);
        rig.settle();
        assert_eq!(rig.phase(), Phase::Running);
        near(rig.ball().velocity.y, speed, 0.11);
    }
}

#[test]
fn the_further_the_mouse_or_a_finger_drags_the_plunger_the_faster_it_serves() {
    for (drag, speed) in [(22.0, 2.4), (55.0, 3.0), (200.0, 4.0)] {
        let (mut mouse, mut finger) = (Rig::open(PLUNGER), Rig::open(PLUNGER));
        let from = mouse.place(1.0, 1.0);
        let to = from + drag * Vec2::Y;
        mouse.drag(from, to);
        for (phase, at) in
            [(TouchPhase::Started, from), (TouchPhase::Moved, to), (TouchPhase::Ended, to)]
        {
            finger.touch(phase, at);
            finger.settle();
        }
        for rig in [mouse, finger] {
            assert_eq!(rig.phase(), Phase::Running);
            near(rig.ball().velocity.y, speed, 0.01);
        }
    }
}

#[test]
fn a_ball_that_falls_back_on_pinballs_plunger_costs_no_life_and_a_long_pull_plays_it() {
    let mut rig = Rig::launch("pinball");
    let rest = rig.ball().position;
    rig.keys("Space");
    assert_eq!(rig.phase(), Phase::Running);
    rig.wait_until(|rig| rig.phase() == Phase::Ready);
    assert_eq!((rig.ball().position, rig.get::<Arcade>().lives), (rest, 3));
    rig.drag(rig.place(0.0, 0.0), rig.place(0.0, -3.0));
    rig.timeout = 3 * FRAMES_PER_SECOND;
    rig.wait_until(|rig| rig.ball().position.x < 0.0);
}

#[test]
fn a_plunger_is_saved_and_a_bad_one_is_refused_by_name() {
    let saved = Scene::parse(PLUNGER, "a").unwrap().to_toml().unwrap();
    assert!(saved.contains("plunger = 0.5"), "{saved}");
    for bad in ["1.5", "-1", "true", "nan"] {
        let error = Scene::parse(&format!("arcade.plunger = {bad}"), "a").unwrap_err().to_string();
        assert!(error.contains("arcade.plunger: ") && error.contains("from 0 to 1"), "{error}");
    }
}
