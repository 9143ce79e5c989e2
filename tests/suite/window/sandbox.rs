//! Building a scene in the real window.

use super::driver::Screen;
use crate::support::*;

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
