//! The tools, and presses and keys that must not reach them, in the real window.

use std::{fs, process::Command};

use bevy::math::DVec2;

use super::driver::{Game, Screen};

fn saved(screen: &Screen, game: &mut Game) -> toml::Table {
    game.xdotool("key ctrl+s");
    game.next("save");
    fs::read_to_string(screen.home.path().join("scene.toml")).unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn each_click_of_the_label_tool_takes_the_letters_that_follow() {
    let screen = Screen::new();
    let mut game = screen.open("", 1);
    game.press("tool-label");
    for (x, text) in [(-1.0, "Ramp"), (1.0, "Arc")] {
        game.click(game.place(x, 1.0));
        game.xdotool(&format!("type {text}"));
    }
    game.xdotool("key Return");
    game.next("add");
    game.next("add");
    let labels = saved(&screen, &mut game)["label"].as_array().unwrap().clone();
    assert_eq!(
        Vec::from_iter(labels.iter().map(|it| it["text"].as_str().unwrap())),
        ["Ramp", "Arc"]
    );
    assert_eq!(["restart", "clear"].map(|event| game.count(event)), [0, 0]);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_clicked_peg_suits_its_scene_and_a_drag_moves_it() {
    let screen = Screen::new();
    let mut game = screen.open("world.size = [15, 10]", 1);
    let [here, there] = [0.5, 0.7].map(|across| game.spot("arena", across, 0.5));
    game.press("tool-circle");
    game.click(here);
    game.next("add");
    game.press("tool-select");
    game.settle();
    game.drag(here + DVec2::X * 9.0, there + DVec2::X * 9.0);
    game.next("change-fixtures");
    let peg = saved(&screen, &mut game)["wall"][0].clone();
    assert_eq!((peg["radius"].as_float(), peg["center"][0].as_integer()), (Some(0.2), Some(3)));
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn no_tap_on_the_lab_of_a_small_phone_reaches_the_world() {
    let screen = Screen::new();
    let mut game = screen.launch(screen.command().arg("lesson-velocity"));
    game.on_window("windowsize %1 360 640");
    game.wait_for("layout-panel", |panel| panel["right"] == 360.0);
    game.press("sheet-lab");
    game.settle();
    for share in [0.1, 0.5, 0.9] {
        // The lab's tabs lie one row under the timeline.
        for down in [0.0, 50.0] {
            game.click(game.spot("timeline", share, 0.5) + DVec2::Y * down);
            game.settle();
        }
    }
    assert_eq!(game.count("spawn"), 0);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn what_alt_graph_types_on_a_french_keyboard_is_no_shortcut() {
    let screen = Screen::new();
    assert!(
        Command::new("setxkbmap")
            .args(["-display", &screen.display, "fr"])
            .status()
            .unwrap()
            .success()
    );
    let mut game = screen.open("", 1);
    let before = game.count("command");
    // By their codes: AltGr, with the keys that then type #, [ and @.
    game.xdotool("keydown 108 key 12 key 14 key 19 keyup 108 key r");
    game.next("restart");
    assert_eq!(game.count("command"), before + 1);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn the_first_window_fits_its_screen_at_a_high_scale() {
    let screen = Screen::new();
    let game = screen.open("", 3);
    // The screen has 2560 by 1440 pixels.
    assert!(game.spot("panel", 1.0, 1.0).cmplt(DVec2::new(2560.0, 1440.0)).all());
}
