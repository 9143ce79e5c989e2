//! What a newcomer meets: the prompt, the gallery, a lesson's panel, and a phone.

use super::driver::{Game, Screen};

fn resize(game: &mut Game, width: f64, height: f64) {
    game.on_window(&format!("windowsize %1 {width} {height}"));
    game.wait_for("layout-panel", |panel| (panel["right"], panel["bottom"]) == (width, height));
    game.xdotool("sleep 1");
    game.settle();
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn the_prompt_moves_on_as_each_step_is_done_and_does_not_come_back() {
    let screen = Screen::new();
    let mut game = screen.launch(&mut screen.command());
    let middle = game.spot("arena", 0.5, 0.2);
    game.click(middle);
    game.next("tour-click");
    for (slider, step) in [("restitution", "tour-k"), ("reverse-angle", "tour-angle")] {
        game.slide(slider, 0.2);
        game.next(step);
    }
    for step in ["tour-seek", "tour-farewell"] {
        game.xdotool(&format!("mousemove {} {} click 3", middle.x, middle.y));
        game.next(step);
    }
    assert!(game.count("layout-tour-close") > 0);
    game.xdotool("key ctrl+q");
    game.wait_for_exit();
    assert_eq!(screen.launch(&mut screen.command()).count("layout-tour-close"), 0);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn the_gallery_works_by_keyboard_and_one_undo_brings_back_what_was_played_with() {
    let screen = Screen::new();
    let mut game = screen.launch(screen.command().arg("four-walls"));
    game.click(game.place(0.0, 1.0));
    game.next("spawn");
    game.xdotool("key F2");
    game.next("layout-focus");
    game.xdotool("sleep 1 key Right");
    game.next("layout-focus");
    game.xdotool("sleep 1 key Right");
    game.next("layout-focus");
    game.xdotool("key Return");
    let k_row = rebond::Scene::load("k-row", &[]).unwrap();
    assert_eq!(game.next("load")["bodies"], k_row.body_count() as f64);
    game.xdotool("key ctrl+z");
    assert_eq!((game.next("load")["bodies"], game.count("question")), (2.0, 0));
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_lessons_task_and_both_sliders_stay_put_while_a_wall_is_selected() {
    let screen = Screen::new();
    let mut game = screen.launch(screen.command().arg("lesson-reflection"));
    resize(&mut game, 1100.0, 700.0);
    game.xdotool("key 2");
    game.drag(game.spot("arena", 0.02, 0.02), game.spot("arena", 0.98, 0.98));
    game.next("layout-command-deselect");
    game.settle();
    let bottoms = ["restitution", "reverse-angle", "lesson-task", "command-deselect"]
        .map(|part| game.spot(part, 0.5, 1.0).y);
    assert!(bottoms.is_sorted() && bottoms[0] > 0.0 && bottoms[3] < 600.0, "{bottoms:?}");
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn on_a_phone_the_world_fills_most_of_the_screen_and_controls_fit_a_finger() {
    let screen = Screen::new();
    let mut game = screen.launch(&mut screen.command());
    resize(&mut game, 390.0, 844.0);
    let size = |game: &Game, part: &str| game.spot(part, 1.0, 1.0) - game.spot(part, 0.0, 0.0);
    assert!(size(&game, "arena").element_product() > 0.55 * 390.0 * 844.0);
    assert!(game.spot("restitution", 0.5, 0.0).y > 0.75 * 844.0);
    for (sheet, parts) in [
        ("sheet-tools", "tool-line tool-ruler command-gallery command-undo command-reset"),
        ("sheet-lab", "lab-bounce lab-ledger lab-next-bounce command-step timeline"),
        ("sheet-more", "menu-file collisions section-world restitution reverse-angle-field"),
    ] {
        game.press(sheet);
        game.xdotool("sleep 1");
        game.settle();
        for part in parts.split(' ').chain([sheet]) {
            assert!(size(&game, part).min_element() >= 44.0, "{part}: {}", size(&game, part));
            assert!(game.spot(part, 1.0, 1.0).x <= 390.0, "{part}");
        }
    }
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_long_name_pushes_no_button_off_a_phone() {
    let screen = Screen::new();
    let mut game = screen.open(&format!("name = '{}'", "A long name. ".repeat(5)), 1);
    resize(&mut game, 390.0, 844.0);
    assert!(game.spot("command-reset", 1.0, 1.0).x <= 390.0);
}
