//! Pinball and Breakout, by input and on-screen text.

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
