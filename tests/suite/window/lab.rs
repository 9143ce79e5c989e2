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
    let mut table =
        csv::Reader::from_path(screen.home.path().join("lesson-restitution.csv")).unwrap();
    let rows = table.records().map(Result::unwrap).filter(|row| &row[7] == "peak");
    let peaks: Vec<String> =
        rows.map(|row| format!("{:.2}", row[1].parse::<f64>().unwrap())).collect();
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
