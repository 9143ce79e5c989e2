//! Counters and labels.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rebond::{Scene, scene::BuiltIn};

use crate::{command_line::numbers, support::*};

const ROW: &str = "counter = [{ region = [-1, -0.5, 1, 0.5], bins = 4 }]";

fn entered(text: &str, options: &str) -> Vec<f64> {
    numbers(text, &format!("--counts {options}"), ["entered"]).concat()
}

#[test]
fn each_bin_has_a_row_with_its_edges_and_a_body_that_starts_inside_has_not_entered() {
    let text = scene("", &["position = [0.7, 0], velocity = [-1, 0]"], &[]) + ROW;
    let columns = ["t", "counter", "bin", "left", "right", "inside", "entered"];
    let rows = numbers(&text, "--counts --seconds 1 --every 1", columns);
    assert_eq!(rows[3], [0.0, 0.0, 3.0, 0.5, 1.0, 1.0, 0.0]);
    assert_eq!(rows[5], [1.0, 0.0, 1.0, -0.5, 0.0, 1.0, 1.0]);
    assert_eq!(rows[4..].iter().map(|row| row[6]).collect::<Vec<_>>(), [0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn no_crossing_is_missed_or_counted_twice_at_any_speed() {
    // The centre has 5.6 m between the sides, and at 6 m/s it ends ticks on the bins' edges.
    for (speed, seconds) in [(5.6, 10), (6.0, 14), (560.0, 2), (9800.0, 2)] {
        for (world, rate) in [("", 10), ("", 60), (", ball_collisions = true", 60), ("", 1000)] {
            let ball = format!("position = [-2.8, 0], velocity = [{speed}, 0]");
            let text = scene(&format!("max_speed = 1e4{world}"), &[&ball], &[]) + ROW;
            let crossings = (speed * f64::from(seconds) / 5.6).round();
            let options = format!("--seconds {seconds} --tick-rate {rate}");
            assert_eq!(entered(&text, &options), [crossings; 4], "{speed} m/s at {rate} Hz");
        }
    }
}

#[test]
fn a_parabola_that_leaves_and_comes_back_within_a_tick_counts_twice() {
    let text = scene(
        "gravity = [0, -1000], tick_rate = 10",
        &["position = [0.1, -1], velocity = [0, 48]"],
        &[],
    );
    assert_eq!(
        entered(&(text + "counter = [{ region = [0, -0.5, 1, -0.5] }]"), "--seconds 0.1"),
        [2.0]
    );
}

#[test]
fn among_colliding_bodies_a_bin_has_had_as_many_entries_as_crossings_of_its_edges_say() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for world in ["", ", gravity = [0, -9.81]"] {
        let ball = |column: i32| {
            let [y, vx, vy] = [1.5, 40.0, 40.0].map(|most| random.random_range(-most..most));
            format!(
                "position = [{}, {y}], velocity = [{vx}, {vy}]",
                f64::from(column) * 0.45 + 0.01
            )
        };
        let balls: Vec<String> = (-6..6).map(ball).collect();
        let balls: Vec<&str> = balls.iter().map(String::as_str).collect();
        let text = scene(&format!("{COLLIDING}{world}"), &balls, &[]);
        // With no sideways pull, x goes one way from each bounce to the next.
        let mut simulation = start(&text);
        let mut ways: Vec<_> =
            simulation.bodies().map(|it| (it.entity, vec![it.position.x])).collect();
        for _ in 0..120 {
            for bounce in simulation.tick() {
                ways.iter_mut().find(|way| way.0 == bounce.body).unwrap().1.push(bounce.position.x);
            }
        }
        ways.iter_mut()
            .zip(simulation.bodies())
            .for_each(|(way, body)| way.1.push(body.position.x));
        let expected = [-1.0, 0.0].map(|left: f64| {
            let enters = |&&[from, to]: &&[f64; 2]| {
                (from < left && to >= left) || (from >= left + 1.0 && to < left + 1.0)
            };
            ways.iter().map(|way| way.1.array_windows().filter(enters).count() as f64).sum::<f64>()
        });
        assert!(expected[0] > 50.0);
        let text = text + "counter = [{ region = [-1, -2, 1, 2], bins = 2 }]";
        assert_eq!(entered(&text, "--seconds 2"), expected);
    }
}

#[test]
fn an_emitters_body_is_counted_from_the_emitter_on() {
    let text =
        "emitter = [{ position = [-2.8, 0], heading = 90, speed = 100, rate = 47, radius = 0.01 }]
        counter = [{ region = [-2.5, -1, -1, 1], bins = 3 }]
        drain = [{ region = [2, -2, 3, 2] }]";
    let counts = entered(text, "--seconds 2");
    assert!(counts.iter().all(|&count| count == 93.0), "{counts:?}");
}

#[test]
fn a_drain_ends_the_count_at_the_instant_that_it_takes_the_body() {
    let text = scene("max_speed = 1e4", &["position = [-2, 0], velocity = [5000, 0]"], &[]);
    let text = text + ROW + "\ndrain = [{ region = [0.2, -1, 0.3, 1] }]";
    assert_eq!(entered(&text, "--seconds 1"), [1.0, 1.0, 1.0, 0.0]);
}

#[test]
fn a_counter_with_a_colour_counts_only_that() {
    let balls = [
        "position = [-2, 0], velocity = [2, 0], color = '#ff0000'",
        "position = [-2, 0], velocity = [2, 0]",
    ];
    let text =
        scene("", &balls, &[]) + "counter = [{ region = [-1, -1, 1, 1], color = '#ff0000' }]";
    assert_eq!(numbers(&text, "--counts --seconds 1", ["inside", "entered"]), [[1.0, 1.0]]);
}

#[test]
fn counts_and_labels_survive_saving() {
    let label = "\nlabel = [{ position = [0, 1.5], text = \"Avant \\\"1\\\"\\nДо\" }]";
    let text = scene("", &["position = [-2, 0], velocity = [30, 0]"], &[]) + ROW + label;
    let saved = run(&text, 1.0).capture().to_toml().unwrap();
    assert_eq!(entered(&saved, "--seconds 1"), entered(&text, "--seconds 2"));
    let labels = |text: &str| text.parse::<toml::Table>().unwrap()["label"].clone();
    assert_eq!(labels(&saved), labels(&text));
    let error = Scene::parse("counter = [{ region = [0, 0, 1, 1], bins = 0 }]", "a").unwrap_err();
    assert!(error.to_string().contains("from 1 to 1000"), "{error}");
}

#[test]
fn the_galton_boards_counter_shows_a_bell() {
    let bins = numbers(BuiltIn::named("galton").unwrap().text, "--counts --seconds 35", ["inside"])
        .concat();
    let fifths: Vec<f64> = bins.chunks(3).map(|three| three.iter().sum()).collect();
    assert!(fifths[..3].is_sorted() && fifths[2..].iter().rev().is_sorted(), "{fifths:?}");
    assert!(fifths[1] > 50.0 && fifths[3] > 50.0 && bins.iter().sum::<f64>() > 450.0, "{fifths:?}");
}
