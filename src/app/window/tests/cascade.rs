//! The end of a board of Cascade, and its cards.

use super::*;
use crate::app::{
    games::cascade::{
        game::Cascade,
        rules::{
            board::Role,
            rehearsal::Rehearsal,
            run::{Aim, Run},
        },
        runs,
    },
    view::camera::Viewpoint,
};

impl Rig {
    /// Starts the app for a user who has left this run, and has these best scores.
    fn resume(run: &Run, scores: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        let runs = format!("format = 2\nrun = [{}]", toml::Value::try_from(run).unwrap());
        fs::write(home.path().join("cascade.toml"), runs).unwrap();
        fs::write(home.path().join("progress.toml"), format!("format = 2\n[scores]\n{scores}"))
            .unwrap();
        Self::launch_in(home, "cascade")
    }

    fn zoom(&self) -> f32 {
        self.get::<Viewpoint>().lens.points(1.0)
    }
}

/// A run on its first board, with the cannon aimed at the only peg that is left, which is a target.
fn last_target() -> Run {
    let mut run = Run::new(7);
    let board = run.lay_out();
    let last = board.pegs.iter().position(|peg| peg.role == Role::Target).unwrap();
    let mut landing = Rehearsal::new().unwrap().begin(&run, &board).landing();
    landing.struck = board.pegs.iter().map(|peg| peg.hits()).collect();
    (landing.struck[last], landing.points) = (0, 400);
    run.fire();
    run.land(&board, landing);
    let clears = |run: &Run| Rehearsal::new().unwrap().preview(run, &board).1.cleared.is_some();
    let aimed = (-80..80).map(|tilt| {
        run.take_aim(Aim { tilt: tilt.into(), ..default() });
        run.clone()
    });
    { aimed }.find(clears).unwrap()
}

#[test]
fn the_last_target_breaks_slowly_and_close_up_unless_motion_is_reduced() {
    for reduces_motion in [false, true] {
        let mut rig = Rig::resume(&last_target(), "");
        rig.change(|preferences: &mut Preferences| preferences.reduces_motion = reduces_motion);
        let whole = rig.zoom();
        rig.keys("Space");
        rig.wait_for_text("Board 1 is clear!");
        assert!(rig.get::<Playback>().speed < 0.25);
        assert_eq!(rig.zoom() > 2.0 * whole, !reduces_motion);
        rig.wait_until(|rig| rig.get::<Cascade>().shot.cleared.is_none());
        rig.frames(FRAMES_PER_SECOND);
        assert_eq!(rig.zoom(), whole);
    }
}

#[test]
fn only_the_best_of_all_runs_is_called_a_new_best() {
    let seed = runs::todays_seed();
    // The last board cannot be cleared with one shot, and this run has no other.
    let run = format!("seed = {seed}\nstage = 'flying'\nboard = 7\nbanked = 5000\nfired = 99");
    let praise = |best: u64, days_best: u64| {
        let scores = format!("cascade = {best}\n{} = {days_best}", runs::days_best(seed));
        let mut rig = Rig::resume(&toml::from_str(&run).unwrap(), &scores);
        rig.wait_for_text("Out of shots");
        ["A new best!", "Your best today!"].map(|words| rig.shows(words))
    };
    assert_eq!(praise(100, 100), [true, false]);
    assert_eq!(praise(9_000_000, 100), [false, true]);
    assert_eq!(praise(9_000_000, 9_000_000), [false, false]);
}

#[test]
fn the_tally_counts_up_to_the_score_and_leads_to_the_offer() {
    let mut rig = Rig::resume(&last_target(), "cascade = 99999");
    rig.resize(360.0, 640.0, 1.0);
    rig.keys("Space");
    rig.wait_for_text("Points on this board");
    let run = rig.get::<Cascade>().run.clone();
    let mut totals = Vec::new();
    for _ in 0..3 * FRAMES_PER_SECOND {
        // The total is the last number before the button.
        let mut numbers = rig.texts().iter().rev();
        totals.extend(numbers.find_map(|text| text.replace(',', "").parse::<u64>().ok()));
        rig.frames(1);
    }
    totals.dedup();
    assert!(totals.is_sorted() && totals.len() > 10, "{totals:?}");
    assert_eq!((totals[0], totals.last()), (0, Some(&run.score())));

    rig.tap(rig.control("Pick an upgrade").center());
    rig.frames(FRAMES_PER_SECOND);
    rig.keys("2");
    let next = &rig.get::<Cascade>().run;
    assert_eq!((next.board(), &next.upgrades.0[..]), (1, &run.offer()[1..2]));
}

#[test]
fn the_bucket_moves_while_the_player_aims_unless_motion_is_reduced() {
    let mut rig = Rig::launch("cascade");
    for reduces_motion in [false, true] {
        rig.change(|preferences: &mut Preferences| preferences.reduces_motion = reduces_motion);
        let before = rig.get::<Cascade>().run.bucket;
        rig.frames(FRAMES_PER_SECOND);
        assert_eq!(rig.get::<Cascade>().run.bucket == before, reduces_motion);
    }
}

#[test]
fn on_a_phone_the_legend_gives_way_to_the_board_after_the_first_shot() {
    let mut rig = Rig::open("cascade.seed = 7");
    rig.resize(360.0, 640.0, 1.0);
    let small = rig.zoom();
    rig.tap(rig.place(1.0, 0.0));
    assert!(rig.shows("A green prism") && rig.shows("Tap to speed it up"));
    rig.wait_for_text("Drag to aim");
    rig.settle();
    assert!(!rig.shows("A green prism") && rig.zoom() > 1.2 * small);
}
