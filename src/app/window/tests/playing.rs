//! Playing levels and Cascade, and making a level, by input and on-screen text alone.

use super::{FRAMES_PER_SECOND, Rig};
use crate::app::{
    games::{
        cascade::rules::run::Run,
        level::round::{self, Outcome},
    },
    session::Session,
};
use crate::physics::Seek;
use crate::scene::Scene;

impl Rig {
    #[track_caller]
    fn wait_for_three_stars(&mut self) {
        self.wait_for_text("Retry (R)");
        assert!(self.shows("Well done!") && !self.shows("for more stars"), "{:?}", self.texts());
    }

    fn open_level_section(&mut self) {
        self.press("Make a level");
        // The section unfolds and scrolls into view.
        self.frames(FRAMES_PER_SECOND);
    }

    /// Saves the level, and judges its solution as `rebond check` does.
    #[track_caller]
    fn assert_saved_solution_wins(&mut self) {
        let scene = Scene::parse(&self.save(), "saved").unwrap();
        let level = scene.rules.level().unwrap();
        let solution = level.solution.as_ref().unwrap();
        assert_eq!(level.forbids(solution), None);
        let outcome = round::play(&scene, level, solution, |_| {}).unwrap();
        assert_eq!(outcome, Outcome::Won { stars: 3 });
    }
}

#[test]
fn the_first_level_is_won_with_the_mouse_and_remembered_after_a_restart() {
    let mut rig = Rig::launch("level-bank-1");
    // The ball is at (-4.5, -2.5) in an arena of 12 by 8 metres, and is aimed at the ceiling.
    rig.drag(rig.in_arena(0.2, 0.7), rig.in_arena(0.5, 0.02));
    rig.wait_for_three_stars();

    let mut rig = rig.relaunch("welcome");
    let progress = rig.read("progress.toml");
    assert!(progress.contains("level-bank-1 = 3"), "{progress}");
    rig.press("Play");
    // Play opens on the first level that has not been won.
    assert!(rig.shows("Level 2 of") && rig.wall_count() == 2);
}

#[test]
fn the_sandboxs_controls_do_nothing_in_a_level() {
    let mut rig = Rig::launch("level-engineer-2");
    let start = Scene::of(rig.world());
    let assert_untouched = |rig: &Rig| {
        let scene = Scene::of(rig.world());
        assert!(scene.balls == start.balls && scene.fixtures == start.fixtures);
        assert!(rig.get::<Session>().revision == 0 && !rig.world().contains_resource::<Seek>());
    };
    for tool in ["3", "0", "2", "1"] {
        rig.keys(tool);
        rig.drag(rig.in_arena(0.05, 0.15), rig.in_arena(0.75, 0.7));
        assert_untouched(&rig);
    }
    rig.right_click(rig.in_arena(0.75, 0.7));
    assert_untouched(&rig);
    for chord in ["c", "g", "s", "l", "Ctrl+d", "Delete", "Ctrl+z"] {
        rig.keys(chord);
        assert_untouched(&rig);
    }
    rig.keys("Space");
    rig.wait_for_text("Retry (R)");
    assert!(!rig.shows("Well done!"));
}

#[test]
fn a_level_that_is_made_in_the_sandbox_is_saved_with_a_solution_that_checks() {
    let mut rig = Rig::open("ball = [{ position = [-2, 0] }]");
    rig.keys("9");
    rig.press("Goal");
    rig.drag(rig.place(1.5, -0.5), rig.place(2.5, 0.5));
    rig.keys("Escape");
    rig.open_level_section();
    rig.press("This scene is a level");
    rig.press("Try the level");
    rig.click(rig.place(2.0, 0.0));
    rig.wait_for_three_stars();
    rig.press("Sandbox");
    rig.assert_saved_solution_wins();
}

#[test]
fn a_level_that_is_being_edited_waits_while_another_is_played() {
    let mut rig = Rig::launch("level-bank-1");
    rig.press("Open in the sandbox");
    rig.click(rig.in_arena(0.2, 0.2));
    rig.press("Play");
    assert_eq!(rig.body_count(), 1);
    rig.press("Sandbox");
    assert_eq!(rig.body_count(), 2);
    rig.click(rig.in_arena(0.8, 0.2));
    assert_eq!(rig.body_count(), 3);
    rig.keys("Ctrl+z");
    assert_eq!(rig.body_count(), 2);
}

#[test]
fn a_makers_walls_wait_for_the_next_trial_after_a_win() {
    let mut rig = Rig::open(
        "level.walls = 1\nball = [{ position = [1, 0], velocity = [4, 0] }]
        goal = [{ region = [2, -1, 3, 1] }]",
    );
    rig.press("Open in the sandbox");
    rig.open_level_section();
    rig.press("Try the level");
    assert!(rig.shows("Walls left: 1 of 1"));
    rig.drag(rig.place(-2.0, 0.0), rig.place(-1.0, 1.0));
    rig.keys("Space");
    rig.wait_for_three_stars();
    rig.press("Sandbox");
    rig.press("Try the level");
    assert!(rig.shows("Walls left: 0 of 1"));
}

#[test]
fn a_level_is_won_with_a_flipper_and_its_solution_replays_the_key() {
    let mut rig = Rig::open(
        "level.seconds = 60\nball = [{ position = [1, 0.3] }]\ngoal = [{ region = [-3, 1, 3, 2] }]
        wall = [{ points = [[0, 0], [2, 0]], pivot = [0, 0], key = 'left', flip = 40 }]",
    );
    rig.press("Open in the sandbox");
    rig.open_level_section();
    rig.press("Try the level");
    rig.keys("Space");
    rig.frames(FRAMES_PER_SECOND);
    rig.keys("Left");
    rig.wait_for_three_stars();
    rig.press("Sandbox");
    rig.assert_saved_solution_wins();
}

#[test]
fn a_plan_waits_for_its_player_and_a_game_pauses_when_its_window_is_left() {
    let mut rig = Rig::launch("level-engineer-1");
    rig.drag(rig.in_arena(0.4, 0.6), rig.in_arena(0.5, 0.7));
    rig.press("Learn");
    assert!(rig.shows("Lesson 1 of"));
    rig.press("Play");
    assert!(rig.shows("Walls left: 0 of 1"));

    // Down goes a row at a time, to the last, which has the games that are not levels.
    rig.press(&Scene::load("level-engineer-1", &[]).unwrap().presentation.title.name);
    rig.keys("Down Down Down Down Enter Space");
    assert!(!rig.shows("Walls left") && !rig.shows("Paused"));
    rig.set_focus(false);
    rig.settle();
    assert!(rig.shows("Paused"));
}

#[test]
fn a_run_of_cascade_goes_on_after_a_restart_even_in_mid_shot() {
    let stored_run = |rig: &Rig| -> Run {
        let file: toml::Table = rig.read("cascade.toml").parse().unwrap();
        file["run"][0].clone().try_into().unwrap()
    };
    let shoot = |restarts: bool| {
        let mut rig = Rig::open("cascade.seed = 7");
        rig.click(rig.in_arena(0.3, 0.5));
        if restarts {
            rig = rig.relaunch("welcome");
            let run = stored_run(&rig);
            assert_eq!(run.shots_left(&run.lay_out(), 0), 6);
            rig.press("Play");
        }
        assert!(rig.shows("Space to speed it up"), "{:?}", rig.texts());
        rig.keys("Space");
        rig.wait_for_text("release to shoot");
        rig.quit();
        stored_run(&rig)
    };
    let uninterrupted = shoot(false);
    assert!(uninterrupted.score() > 0);
    assert_eq!(shoot(true), uninterrupted);
}
