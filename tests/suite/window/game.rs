//! Levels in the real window.

use super::driver::Screen;

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn the_first_level_is_won_with_the_mouse_and_remembered_after_a_restart() {
    let screen = Screen::new();
    let mut game = screen.launch(screen.command().arg("level-bank-1"));
    game.settle();
    // The ball is at (-4.5, -2.5) in an arena of 12 by 8 metres, and is aimed at the ceiling.
    game.drag(game.spot("arena", 0.2, 0.7), game.spot("arena", 0.5, 0.02));
    assert_eq!(game.next("outcome")["stars"], 3.0);
    game.xdotool("key ctrl+q");
    game.wait_for_exit();

    let progress =
        std::fs::read_to_string(screen.home.path().join("rebond/progress.toml")).unwrap();
    assert!(progress.contains("level-bank-1 = 3"), "{progress}");
    let mut game = screen.launch(&mut screen.command());
    game.press("mode-play");
    // Play opens on the first level that has not been won. The second has two walls.
    assert_eq!(game.next("load")["walls"], 2.0);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn the_sandboxs_controls_do_nothing_in_a_level() {
    let screen = Screen::new();
    let mut game = screen.launch(screen.command().arg("level-engineer-2"));
    for key in ["3", "0", "2", "1"] {
        game.xdotool(&format!("key {key}"));
        game.drag(game.spot("arena", 0.05, 0.15), game.spot("arena", 0.75, 0.7));
    }
    game.xdotool("click 3 key c g s l ctrl+d Delete ctrl+z space");
    assert_eq!(game.next("outcome")["stars"], 0.0);
    let edits = ["add", "spawn", "remove", "clear", "seek", "change-bodies", "undo"];
    assert_eq!(edits.map(|edit| game.count(edit)), [0; 7]);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_level_that_is_made_in_the_sandbox_is_saved_with_a_solution_that_checks() {
    let screen = Screen::new();
    let mut game = screen.open("ball = [{ position = [-2, 0] }]", 1);
    game.xdotool("key 9");
    game.next("layout-role-goal");
    game.press("role-goal");
    game.drag(game.place(1.5, -0.5), game.place(2.5, 0.5));
    game.next("add");
    game.xdotool("key Escape");
    game.next("command");
    game.press("section-level");
    game.xdotool("sleep 1");
    game.press("level-switch");
    game.next("level");
    game.press("level-try");
    game.settle();
    game.click(game.place(2.0, 0.0));
    assert_eq!(game.next("outcome")["stars"], 3.0);
    game.press("mode-sandbox");
    game.xdotool("key ctrl+s");
    game.next("save");
    let check = screen.command().args(["check", "scene.toml"]).output().unwrap();
    assert!(String::from_utf8_lossy(&check.stdout).contains("wins 3 of 3 stars"), "{check:?}");
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_level_that_is_being_edited_waits_while_another_is_played() {
    let screen = Screen::new();
    let mut game = screen.launch(screen.command().arg("level-bank-1"));
    game.press("game-edit");
    game.settle();
    game.click(game.spot("arena", 0.2, 0.2));
    game.next("spawn");
    game.press("mode-play");
    assert_eq!(game.next("load")["bodies"], 1.0);
    game.press("mode-sandbox");
    assert_eq!(game.next("load")["bodies"], 2.0);
    game.settle();
    game.click(game.spot("arena", 0.8, 0.2));
    game.next("spawn");
    game.xdotool("key ctrl+z");
    assert_eq!(game.next("undo")["bodies"], 2.0);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_makers_walls_wait_for_the_next_trial_after_a_win() {
    let screen = Screen::new();
    let level = "level.walls = 1\nball = [{ position = [1, 0], velocity = [4, 0] }]
        goal = [{ region = [2, -1, 3, 1] }]";
    let mut game = screen.open(level, 1);
    game.press("game-edit");
    game.settle();
    game.press("section-level");
    game.xdotool("sleep 1");
    game.press("level-try");
    game.next("plan");
    game.settle();
    game.drag(game.place(-2.0, 0.0), game.place(-1.0, 1.0));
    game.xdotool("key space");
    assert_eq!(game.next("outcome")["stars"], 3.0);
    game.press("mode-sandbox");
    game.settle();
    game.press("level-try");
    assert_eq!(game.next("plan")["walls"], 1.0);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_level_is_won_with_a_flipper_and_its_solution_replays_the_key() {
    let screen = Screen::new();
    let level =
        "level.seconds = 60\nball = [{ position = [1, 0.3] }]\ngoal = [{ region = [-3, 1, 3, 2] }]
        wall = [{ points = [[0, 0], [2, 0]], pivot = [0, 0], key = 'left', flip = 40 }]";
    let mut game = screen.open(level, 1);
    game.press("game-edit");
    game.press("section-level");
    game.xdotool("sleep 1");
    game.press("level-try");
    game.next("plan");
    game.xdotool("key space sleep 1 key Left");
    assert_eq!(game.next("outcome")["stars"], 3.0);
    game.press("mode-sandbox");
    game.xdotool("key ctrl+s");
    game.next("save");
    let check = screen.command().args(["check", "scene.toml"]).output().unwrap();
    assert!(String::from_utf8_lossy(&check.stdout).contains("wins 3 of 3 stars"), "{check:?}");
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_run_of_cascade_goes_on_after_a_restart_even_in_mid_shot() {
    let screen = Screen::new();
    let shoot = |quits: bool| {
        let mut game = screen.open("cascade.seed = 7", 1);
        // A click that comes with the focus does not shoot.
        game.xdotool("sleep 0.5");
        game.settle();
        game.click(game.spot("arena", 0.3, 0.5));
        assert_eq!(game.wait_for("cascade", |run| run["stage"] == 1.0)["shots"], 6.0);
        if quits {
            game.xdotool("key ctrl+q");
            game.wait_for_exit();
            game = screen.launch(&mut screen.command());
            game.press("mode-play");
        }
        game.xdotool("key space");
        let end = game.wait_for("cascade", |run| run["stage"] != 1.0);
        game.xdotool("key ctrl+q");
        game.wait_for_exit();
        std::fs::remove_file(screen.home.path().join("rebond/cascade.toml")).unwrap();
        ["shots", "targets", "score"].map(|key| end[key])
    };
    let whole = shoot(false);
    assert!(whole[2] > 0.0 && shoot(true) == whole, "{whole:?}");
}
