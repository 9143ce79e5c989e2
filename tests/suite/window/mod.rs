//! The real window. These need Xvfb and xdotool, so plain `cargo test` skips them.

mod driver;
mod first_minute;
mod game;
mod input;
mod lab;
mod sandbox;
mod tools;

use driver::Screen;

use crate::support::*;

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_click_spawns_one_body_under_the_cursor_at_either_scale() {
    for scale in [1, 2] {
        let screen = Screen::new();
        let mut game = screen.open("", scale);
        let [a, b] = [game.place(-2.0, 1.0), game.place(1.5, -0.5)];
        // Both clicks fall within one frame.
        game.xdotool(&format!(
            "mousemove {} {} mousedown 1 mouseup 1 mousemove {} {} mousedown 1 mouseup 1",
            a.x, a.y, b.x, b.y
        ));
        for (x, y) in [(-2.0, 1.0), (1.5, -0.5)] {
            let spawn = game.next("spawn");
            near(spawn["x"], x, 0.01);
            near(spawn["y"], y, 0.01);
        }
        game.settle();
        assert_eq!(game.count("spawn"), 2);
    }
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn nothing_done_in_the_panel_reaches_the_world() {
    let screen = Screen::new();
    let mut game = screen.open("", 1);
    let blank = game.spot("panel", 0.5, 0.8);
    game.click(blank);
    game.xdotool("click 3 click 4 click 5");
    game.drag(blank, game.place(0.0, 0.0));
    game.settle();
    game.click(game.spot("restitution-field", 0.5, 0.5));
    game.xdotool("sleep 1 key c r BackSpace BackSpace 0 comma 2 5 Return");
    assert_eq!(game.next("settings")["world.restitution"], 0.25);
    game.drag(game.place(0.0, 0.0), game.place(1.0, 0.5));
    near(game.next("spawn")["vx"], 4.0, 0.1);
    assert_eq!(["spawn", "seek", "clear", "restart"].map(|event| game.count(event)), [1, 0, 0, 0]);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn the_two_sliders_change_the_next_bounce_and_the_next_reversal() {
    let screen = Screen::new();
    let mut game =
        screen.open(&scene("", &["position = [0, 0], velocity = [12, 0], look = 'wheel'"], &[]), 1);
    let (first, second) = (game.next("bounce"), game.next("bounce"));
    assert_eq!(second["speed_out"], second["speed_in"]);
    assert_eq!(second["reversals"], first["reversals"] + 1.0);

    assert_eq!(game.slide("reverse-angle", 0.995)["world.reverse_angle"], 180.0);
    assert_eq!(game.next("bounce")["reversals"], game.next("bounce")["reversals"]);

    let k = game.slide("restitution", 0.35)["world.restitution"];
    near(k, 0.5, 0.1);
    let bounce = game.next("bounce");
    near(bounce["speed_out"] / bounce["speed_in"], k, 1e-12);

    // As quick as a tap on a trackpad: down and up within one frame.
    let middle = game.spot("reverse-angle", 0.5, 0.5);
    game.click(middle);
    near(game.next("settings")["world.reverse_angle"], 90.0, 1.5);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn resizing_and_hiding_change_nothing_in_the_simulation() {
    let screen = Screen::new();
    let mut game = screen.open(&scene("", &["position = [0, 0], velocity = [30, 0]"], &[]), 1);
    for change in [
        "windowsize %1 1 1",
        "windowsize %1 320 90",
        "windowunmap %1 sleep 1 windowmap %1",
        "windowsize %1 700 900",
    ] {
        game.on_window(change);
        for _ in 0..4 {
            let bounce = game.next("bounce");
            near(bounce["x"].abs(), 3.0, 1e-9);
            assert_eq!((bounce["y"], bounce["speed_out"]), (0.0, 30.0));
        }
    }
    assert_eq!(game.spot("panel", 1.0, 1.0).to_array(), [700.0, 900.0]);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn with_no_graphics_driver_it_says_what_to_do() {
    let screen = Screen::new();
    let mut command = screen.command();
    for variable in ["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"] {
        command.env(variable, "none.json");
    }
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && errors.contains("mesa-vulkan-drivers"), "{errors}");
    assert!(!errors.contains("panicked"), "{errors}");
}
