//! The lab in the real window.

use super::driver::Screen;

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn the_peaks_of_a_drop_go_from_the_plot_to_a_csv_file() {
    let screen = Screen::new();
    let mut game = screen.launch(screen.command().args(["lesson-restitution", "--lang", "ru"]));
    game.wait_for("bounce", |bounce| bounce["speed_in"] < 4.1);
    game.press("plot-export");
    game.next("question");
    game.xdotool("sleep 1 key Return");
    game.next("export");
    let path = screen.home.path().join("lesson-restitution.csv");
    let mut table = csv::ReaderBuilder::new().delimiter(b';').from_path(path).unwrap();
    let rows = table.records().map(Result::unwrap).filter(|row| &row[7] == "peak");
    let number = |cell: &str| cell.split_once(',').map(|(a, b)| format!("{a}.{b}").parse::<f64>());
    let peaks: Vec<_> =
        rows.map(|row| format!("{:.2}", number(&row[1]).unwrap().unwrap())).collect();
    assert_eq!(peaks[..2], ["1.28", "0.82"]);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn the_panel_works_from_the_keyboard() {
    let screen = Screen::new();
    let mut game = screen.open("", 1);
    game.tab_to("restitution");
    game.xdotool("key Left");
    assert!(game.next("settings")["world.restitution"] < 1.0);
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_slow_press_on_a_button_still_counts() {
    let screen = Screen::new();
    let mut game = screen.open("", 1);
    let button = game.spot("command-clear", 0.5, 0.5);
    game.xdotool(&format!("mousemove {} {} mousedown 1 sleep 1.5 mouseup 1", button.x, button.y));
    game.next("clear");
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn a_lesson_waits_for_a_prediction_and_then_runs_and_compares() {
    let screen = Screen::new();
    let mut game = screen.launch(screen.command().arg("lesson-collisions"));
    game.press("quiz-field");
    game.xdotool("sleep 0.5 type 0");
    assert_eq!(game.count("bounce"), 0);
    game.xdotool("key Return");
    game.next("compared");
    assert_eq!(game.count("bounce"), 2);
    game.settle();
    game.press("quiz-next");
    game.next("restart");
}

#[test]
#[ignore = "needs Xvfb; run scripts/test"]
fn the_gas_page_heats_and_opens_and_its_histogram_saves_as_a_picture() {
    let screen = Screen::new();
    let mut game = screen.launch(screen.command().arg("lesson-diffusion"));
    game.press("gas-heat");
    assert_eq!(game.next("heat")["factor"], 1.25);
    game.press("gas-take-out");
    assert_eq!(game.next("dividers")["out"], 1.0);
    game.press("plot-picture");
    game.next("export");
}
