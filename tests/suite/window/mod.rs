//! What only a real window can show: that it opens, draws and closes, and what X11 and Wayland send it.
//!
//! These tests need Xvfb and xdotool, so plain `cargo test` skips them. The panel, the tools and the
//! games are tested with no display, in `src/app/window/tests`.

mod driver;

use std::fs;

use bevy::math::DVec2;

use crate::{pictures::Picture, support::*};
use driver::{SCREEN_SIZE, Screen};

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn at_a_high_scale_the_first_window_fits_its_screen_and_a_click_spawns_under_the_cursor() {
    let screen = Screen::new();
    let mut game = screen.open("", 3);
    assert!(game.spot("panel", 1.0, 1.0).cmplt(SCREEN_SIZE).all());
    game.click(game.place(-2.0, 1.0));
    let spawn = game.next("spawn");
    near(spawn["x"], -2.0, 0.01);
    near(spawn["y"], 1.0, 0.01);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn on_wayland_a_click_spawns_and_the_clipboard_carries_a_link() {
    let screen = Screen::new();
    let (mut game, _weston) = screen.open_on_wayland("");
    game.click(game.place(-2.0, 1.0));
    near(game.next("spawn")["x"], -2.0, 0.01);
    game.xdotool("key ctrl+s");
    game.press("menu-file");
    game.press("command-copy-link");
    game.settle();
    game.xdotool("key ctrl+v");
    assert_eq!(game.next("load")["bodies"], 1.0);
    assert_eq!(game.count("file-error"), 0);
    game.quit();
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_saved_page_opens_as_an_argument() {
    let screen = Screen::new();
    let page = screen.home.path().join("level.html");
    fs::write(&page, r#"<meta name="rebond-opening" content="open=level-bank-1">"#).unwrap();
    let mut game = screen.launch(screen.command().arg(page));
    game.click(game.spot("arena", 0.5, 0.02));
    assert_eq!(game.next("outcome")["stars"], 3.0);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn resizing_and_hiding_change_nothing_in_the_simulation() {
    let screen = Screen::new();
    let mut game = screen.open(&scene("", &["position = [0, 0], velocity = [30, 0]"], &[]), 1);
    for change in [
        "windowsize --sync %1 1 1",
        "windowsize --sync %1 320 90",
        "windowunmap --sync %1",
        "windowmap --sync %1",
        "windowsize --sync %1 700 900",
    ] {
        game.on_window(change);
        game.read_pending();
        for _ in 0..4 {
            let bounce = game.next("bounce");
            near(bounce["x"].abs(), 3.0, 1e-9);
            assert_eq!((bounce["y"], bounce["speed_out"]), (0.0, 30.0));
        }
    }
    assert_eq!(game.spot("panel", 1.0, 1.0), DVec2::new(700.0, 900.0));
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

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn shortcuts_outlast_a_switch_of_layout_and_the_keypad_picks_tools() {
    let screen = Screen::new();
    let mut game = screen.open("", 1);
    screen.set_layout("us,ru -option grp:alt_shift_toggle");
    game.settle();
    // The codes are those of Alt, Shift, the key of R, Num Lock, and the keypad's 3.
    game.xdotool("keydown 64 keydown 50 keyup 64 keyup 50 key 27");
    game.next("restart");
    game.xdotool("key 77 key 89");
    game.next("command");
    game.drag(game.place(0.0, 0.0), game.place(1.0, 1.0));
    game.next("add");
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn what_alt_graph_types_on_a_french_keyboard_is_no_shortcut() {
    let screen = Screen::new();
    screen.set_layout("fr");
    let mut game = screen.open("", 1);
    let before = game.count("command");
    // The codes are those of AltGr, and of the keys that then type #, [ and @.
    game.xdotool("keydown 108 key 12 key 14 key 19 keyup 108 key r");
    game.next("restart");
    assert_eq!(game.count("command"), before + 1);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_scene_is_copied_pasted_and_reloaded() {
    let screen = Screen::new();
    let mut game = screen.open(&scene("", &["position = [0, 0]"], &[]), 1);
    game.xdotool("key ctrl+c");
    game.settle();
    let path = screen.home.path().join("scene.toml");
    fs::write(&path, "swarm = [{ count = 3 }]").unwrap();
    game.wait_for("load", |loaded| loaded["bodies"] == 3.0);
    fs::write(&path, "swarm = [{ cuont = 5 }]").unwrap();
    assert_eq!(game.next("file-error")["bodies"], 3.0);
    game.xdotool("key ctrl+v");
    assert_eq!(game.next("load")["bodies"], 1.0);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_selection_is_cut_and_pasted_by_way_of_the_clipboard() {
    let screen = Screen::new();
    let mut game = screen.open(&scene("", &["position = [0, 0]", "position = [2, 1]"], &[]), 2);
    game.xdotool("key 2");
    game.settle();
    game.click(game.spot("arena", 0.5, 0.5));
    game.settle();
    game.xdotool("key ctrl+x");
    assert_eq!(game.next("remove")["count"], 1.0);
    game.xdotool("key ctrl+v");
    assert_eq!(game.next("add-copies")["count"], 1.0);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_quit_closes_the_window_and_leaves_the_progress_in_the_users_data_folder() {
    let screen = Screen::new();
    let mut game = screen.launch(screen.command().arg("level-bank-1"));
    game.click(game.spot("arena", 0.5, 0.02));
    assert_eq!(game.next("outcome")["stars"], 3.0);
    game.quit();
    let progress = fs::read_to_string(screen.home.path().join("rebond/progress.toml")).unwrap();
    assert!(progress.contains("level-bank-1 = 3"), "{progress}");
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn the_buttons_save_screenshots_and_a_clip_of_what_came_before_a_pause() {
    let screen = Screen::new();
    let ball = "position = [2, 1], velocity = [0.8, 0], color = '#ff0000', restitution = 0";
    let mut game = screen.open(&scene("", &[ball], &[]), 1);
    game.xdotool("key r");
    game.next("restart");
    game.next("bounce");
    game.xdotool("key space");
    for _ in 0..2 {
        game.press("command-screenshot");
        game.next("export");
    }
    game.press("command-clip");
    game.next("command");
    game.quit();

    let folder = screen.home.path().join("Rebond");
    for name in ["scene-1.png", "scene-2.png"] {
        near(Picture::of_png(&folder.join(name)).red_spot()[0], 2.8, 0.05);
    }
    let frames = Picture::of_gif(&folder.join("scene-1.gif"));
    let places: Vec<f64> = frames.iter().map(|(frame, _)| frame.red_spot()[0]).collect();
    assert!(places.iter().any(|&x| x < 2.3) && places[places.len() - 1] > 2.6, "{places:?}");
}
