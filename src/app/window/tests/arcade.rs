//! Pinball and Breakout, by input and on-screen text.

use super::*;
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
