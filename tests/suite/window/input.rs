//! Keys, fields and the focus, in the real window.

use std::{fs, process::Command};

use super::driver::Screen;
use crate::support::*;

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn shortcuts_outlast_a_switch_of_layout_and_the_keypad_picks_tools() {
    let screen = Screen::new();
    let layouts = ["-display", &screen.display, "us,ru", "-option", "grp:alt_shift_toggle"];
    let mut game = screen.open("", 1);
    assert!(Command::new("setxkbmap").args(layouts).status().unwrap().success());
    // By their codes: Alt, Shift, the key of R, Num Lock, and the keypad's 3.
    game.xdotool("sleep 0.5 keydown 64 keydown 50 keyup 64 keyup 50 key 27");
    game.next("restart");
    game.xdotool("key 77 key 89");
    game.next("command");
    game.drag(game.place(0.0, 0.0), game.place(1.0, 1.0));
    game.next("add");
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_typed_value_is_taken_by_a_click_or_a_save_and_refused_out_of_range() {
    let screen = Screen::new();
    let mut game = screen.open("", 1);
    game.press("restitution-field");
    game.xdotool("sleep 1 type 0.25");
    game.click(game.place(0.0, 0.0));
    assert_eq!(game.next("settings")["world.restitution"], 0.25);

    game.press("restitution-field");
    game.xdotool("sleep 1 key 8 0 Return");
    game.next("rejection");
    game.press("reverse-angle-field");
    game.xdotool("sleep 1 key 4 5 ctrl+s");
    game.next("save");
    let saved = fs::read_to_string(screen.home.path().join("scene.toml")).unwrap();
    assert!(saved.contains("restitution = 0.25\nreverse_angle = 45\n"), "{saved}");
    assert_eq!(game.count("spawn"), 0);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn leaving_the_window_ends_a_pour_and_keeps_the_ruler() {
    let screen = Screen::new();
    let mut game = screen.open("", 1);
    let [here, there] = [game.place(0.0, 0.0), game.place(1.0, 1.0)];
    game.xdotool(&format!("mousemove {} {} mousedown 1", here.x, here.y));
    game.next("spawn");
    game.leave();
    game.on_window("windowfocus --sync %1");
    game.settle();
    let poured = game.count("spawn");
    game.xdotool("sleep 1 mouseup 1");
    game.settle();
    assert_eq!(game.count("spawn"), poured);

    game.xdotool("key u");
    game.next("command");
    game.drag(here, there);
    game.settle();
    game.leave();
    let elsewhere = game.place(-2.0, 1.0);
    game.xdotool(&format!("mousemove {} {}", elsewhere.x, elsewhere.y));
    game.on_window("windowfocus %1 mousedown --window 0 1 mouseup --window 0 1");
    game.settle();
    assert_eq!(game.latest("instrument")["points"], 2.0);
    game.click(elsewhere);
    game.wait_for("instrument", |ruler| ruler["points"] == 0.0);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_game_pauses_when_its_window_is_left_and_a_plan_waits_for_its_player() {
    let screen = Screen::new();
    let mut game = screen.launch(screen.command().arg("level-engineer-1"));
    game.drag(game.spot("arena", 0.4, 0.6), game.spot("arena", 0.5, 0.7));
    game.press("mode-learn");
    game.next("load");
    game.press("mode-play");
    assert_eq!(game.next("plan")["walls"], 1.0);

    game.press("command-gallery");
    game.next("layout-focus");
    // Down goes a row at a time, to the last.
    game.xdotool("sleep 1 key --delay 700 Down Down Down Down Return");
    game.next("load");
    game.settle();
    game.xdotool("key space");
    game.next("command");
    game.settle();
    game.leave();
    game.next("game-paused");
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_name_typed_over_the_russian_one_gets_its_extension_and_a_quit_waits_for_a_gif() {
    let screen = Screen::new();
    let mut game = screen.launch(screen.command().args(["four-walls", "--lang", "ru"]));
    game.xdotool("key ctrl+s");
    game.next("question");
    game.xdotool("sleep 1 key b a l l Return");
    game.next("save");
    let saved = fs::read_to_string(screen.home.path().join("ball.toml")).unwrap();
    assert_eq!(start(&saved).bodies().count(), 1);

    game.next("bounce");
    game.xdotool("key j ctrl+q");
    game.wait_for_exit();
    assert!(fs::read(screen.home.path().join("Rebond/ball-1.gif")).unwrap().starts_with(b"GIF"));
}
