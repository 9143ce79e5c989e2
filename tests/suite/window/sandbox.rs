//! Building a scene in the real window.

use super::driver::Screen;
use crate::{pictures::Picture, support::*};

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_wall_is_drawn_bounced_off_undone_saved_and_reopened() {
    let screen = Screen::new();
    let mut game = screen.open("", 1);
    game.press("tool-line");
    for x in [1.0, -2.0] {
        game.drag(game.place(x, -1.5), game.place(x, 1.5));
        game.next("add");
    }
    game.xdotool("key 1");
    game.drag(game.place(-1.0, 0.0), game.place(0.0, 0.0));
    near(game.next("bounce")["x"], 1.0, 1e-9);
    near(game.next("bounce")["x"], -2.0, 1e-9);

    game.xdotool("key ctrl+z ctrl+z");
    assert_eq!(
        ["bodies", "walls"].map({
            let undone = game.next("undo");
            move |key| undone[key]
        }),
        [0.0, 2.0]
    );
    assert_eq!(game.next("undo")["walls"], 1.0);
    game.xdotool("key ctrl+s");
    game.next("save");
    let saved = std::fs::read_to_string(screen.home.path().join("scene.toml")).unwrap();
    assert!(saved.ends_with("[[wall]]\npoints = [[1, -1.5], [1, 1.5]]\n"), "{saved}");
    drop(game);

    let mut game = screen.launch(screen.command().arg("scene.toml"));
    game.drag(game.place(-1.0, 0.0), game.place(0.0, 0.0));
    near(game.next("bounce")["x"], 1.0, 1e-9);
    near(game.next("bounce")["x"], -3.0, 1e-9);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_scene_is_copied_pasted_and_reloaded() {
    let screen = Screen::new();
    let mut game = screen.open(&scene("", &["position = [0, 0]"], &[]), 1);
    game.xdotool("key ctrl+c");
    game.settle();
    let path = screen.home.path().join("scene.toml");
    std::fs::write(&path, "swarm = [{ count = 3 }]").unwrap();
    game.wait_for("load", |loaded| loaded["bodies"] == 3.0);
    std::fs::write(&path, "swarm = [{ cuont = 5 }]").unwrap();
    assert_eq!(game.next("file-error")["bodies"], 3.0);
    game.xdotool("key ctrl+v");
    assert_eq!(game.next("load")["bodies"], 1.0);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn the_buttons_save_a_screenshot_and_a_clip_of_what_came_before_a_pause() {
    let screen = Screen::new();
    let ball = "position = [2, 1], velocity = [0.8, 0], color = '#ff0000', restitution = 0";
    let mut game = screen.open(&scene("", &[ball], &[]), 1);
    game.xdotool("key r");
    game.next("restart");
    game.next("bounce");
    game.xdotool("key space");
    for button in ["command-screenshot", "command-screenshot", "command-clip"] {
        game.press(button);
        game.next("export");
    }
    let folder = screen.home.path().join("Rebond");
    for name in ["scene-1.png", "scene-2.png"] {
        near(Picture::of_png(&folder.join(name)).red_spot()[0], 2.8, 0.05);
    }
    let frames = Picture::of_gif(&folder.join("scene-1.gif"));
    let places: Vec<f64> = frames.iter().map(|(frame, _)| frame.red_spot()[0]).collect();
    assert!(places.iter().any(|&x| x < 2.3) && places[places.len() - 1] > 2.6, "{places:?}");
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn the_string_tool_ties_a_body_by_a_drag_and_unties_it_by_a_click() {
    let screen = Screen::new();
    let mut game = screen.open("ball = [{ position = [0.25, 0] }]", 1);
    game.press("tool-tie");
    game.drag(game.place(0.25, 0.0), game.place(0.25, 1.5));
    assert_eq!(game.next("tie")["tied"], 1.0);
    game.click(game.place(0.25, 0.0));
    assert_eq!(game.next("tie")["tied"], 0.0);
    game.drag(game.place(-1.0, 1.0), game.place(0.25, 0.0));
    assert_eq!(game.next("tie")["tied"], 1.0);
}

#[test]
#[ignore = "needs Xvfb and ffmpeg; run scripts/test"]
fn a_video_can_be_cancelled_and_another_saved_while_play_goes_on() {
    let screen = Screen::new();
    let mut game = screen.open("ball = [{ position = [0, 0], velocity = [9, 0] }]", 1);
    let order = |game: &mut super::driver::Game, seconds: &str| {
        game.press("command-video");
        game.press("video-from-start");
        game.press("video-length-field");
        game.xdotool(&format!("sleep 0.5 key ctrl+a type {seconds}"));
        // A key in the same frame as Return would still go to the field.
        game.xdotool("key Return sleep 1.5");
        game.press("video-save");
    };
    order(&mut game, "600");
    game.next("bounce");
    game.press("video-stop");
    game.next("video-cancelled");
    order(&mut game, "1");
    game.next("video-saved");
    let videos = std::fs::read_dir(screen.home.path().join("Rebond")).unwrap();
    assert_eq!(videos.map(|it| it.unwrap().file_name()).collect::<Vec<_>>(), ["scene-1.mp4"]);
}
