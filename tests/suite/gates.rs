//! Gates, by the clock and by switches.

use rebond::{prelude::*, scene::Switch};

use crate::support::*;

const SHELF: &str = "points = [[-1, 1], [1, 1]]";

/// The ticks after which the gate with these `keys` changes, and whether it starts open.
fn changes(keys: &str, ticks: u64) -> (bool, Vec<u64>) {
    let mut simulation = start(&scene("tick_rate = 10", &[], &[&format!("{SHELF}, {keys}")]));
    let starts_open = only::<Gate>(&mut simulation).is_open();
    let changes = (1..=ticks).filter(|_| {
        simulation.run(1);
        !messages::<GateMoved>(simulation.world_mut()).is_empty()
    });
    (starts_open, changes.collect())
}

#[test]
fn a_ball_falls_from_the_moment_that_its_shelf_opens_even_from_a_sleeping_pile() {
    let shelf = format!("{SHELF}, opens_at = 1");
    for world in ["", ", ball_collisions = true"] {
        let text = scene(
            &format!("{EARTH}, restitution = 0{world}"),
            &["position = [0, 1.2]", "position = [0, 1.6]"],
            &[&shelf],
        );
        at(body(&run(&text, 1.5), 0).position, 0.0, -0.02625);
    }
}

#[test]
fn a_gate_changes_at_the_ticks_nearest_to_its_times() {
    assert_eq!(changes("opens_at = 0.34", 30), (false, vec![3]));
    assert_eq!(changes("opens_at = 0.36, closes_at = 1", 30), (false, vec![4, 10]));
    assert_eq!(changes("closes_at = 1", 30), (true, vec![10]));
    assert_eq!(changes("opens_at = 0", 30), (true, vec![]));
    assert_eq!(
        changes("opens_at = 0.5, closes_at = 0.7, repeats = 1", 20),
        (false, vec![5, 7, 15, 17])
    );
    assert_eq!(
        changes("closes_at = 0.2, opens_at = 0.7, repeats = 1", 20),
        (true, vec![2, 7, 12, 17])
    );
    assert_eq!(changes("opens_at = 0.5, repeats = 1", 20), (false, vec![5, 10, 15, 20]));
}

#[test]
fn a_gate_waits_for_a_body_in_its_way_unless_that_is_on_other_layers() {
    let gate = format!("{SHELF}, closes_at = 0.5");
    for (layers, is_open) in [("", true), (", collides_with = []", false)] {
        let ball = format!("position = [0, 1.25], velocity = [0, -0.5], radius = 0.1{layers}");
        let mut simulation = run(&scene("", &[&ball], &[&gate]), 0.65);
        assert_eq!(only::<Gate>(&mut simulation).is_open(), is_open);
        advance(&mut simulation, 0.1);
        assert!(!only::<Gate>(&mut simulation).is_open());
        at(body(&simulation, 0).position, 0.0, 0.875);
    }
}

#[test]
fn an_open_gate_keeps_up_its_motion() {
    let gate = format!("{SHELF}, spin = 30, opens_at = 1, closes_at = 2");
    near(only::<WallMotion>(&mut run(&scene("", &[], &[&gate]), 3.0)).turned, 90.0, 1e-9);
}

fn switched(balls: &[&str], gate: &str, needs: u32) -> String {
    let switch =
        format!("switch = [{{ name = 'door', region = [0, -1, 0.01, 0], needs = {needs} }}]");
    scene("", balls, &[&format!("{SHELF}, opened_by = 'door'{gate}")]) + &switch
}

#[test]
fn a_switch_opens_its_gate_at_the_end_of_the_tick_in_which_enough_bodies_have_come() {
    let balls = [
        "position = [-1.01, -0.3], velocity = [20, 0]",
        "position = [-1.01, -0.7], velocity = [1, 0]",
    ];
    let mut simulation = run(&switched(&balls, "", 2), 1.0);
    // The fast body has been through three times.
    assert_eq!(only::<Switch>(&mut simulation).count(), 1);
    assert!(!only::<Gate>(&mut simulation).is_open());
    simulation.run(1);
    assert!(only::<Gate>(&mut simulation).is_open());
    near(messages::<rebond::scene::SwitchSet>(simulation.world_mut())[0].time, 1.01, 1e-9);
}

#[test]
fn a_switch_starts_the_timer_of_its_gate() {
    let text = switched(
        &["position = [-0.99, -0.5], velocity = [1, 0]"],
        ", opens_at = 0.5, closes_at = 1",
        1,
    );
    let is_open = |seconds| only::<Gate>(&mut run(&text, seconds)).is_open();
    assert_eq!([1.45, 1.5, 1.95, 2.0].map(is_open), [false, true, true, false]);
}

#[test]
fn a_body_that_a_drain_has_taken_sets_no_switch_behind_that() {
    let text = switched(&["position = [-1, -0.5], velocity = [100, 0]"], "", 1);
    let mut simulation = run(&(text + "\ndrain = [{ region = [-0.5, -1, -0.4, 0] }]"), 0.1);
    assert_eq!(only::<Switch>(&mut simulation).count(), 0);
}

#[test]
fn gates_and_switches_go_on_from_a_save_and_from_a_checkpoint() {
    let balls = [
        "position = [-0.5, -0.5], velocity = [1, 0]",
        "position = [-1, -0.5], velocity = [1, 0]",
        "position = [0, 0.5], velocity = [0, 0.4]",
    ];
    for ticks in [10, 45, 70, 85] {
        assert_resumes(&switched(&balls, ", closes_at = 0.3", 2), ticks);
        assert_resumes(
            &scene("", &balls, &[&format!("{SHELF}, opens_at = 0.3, closes_at = 1, repeats = 2")]),
            ticks,
        );
    }
}

#[test]
fn a_bad_gate_or_switch_is_refused_at_its_line() {
    let wall = |keys: &str| format!("[[wall]]\n{SHELF}\n{keys}");
    assert_refused(&wall("opened_by = 'door'"), 3, "no [[switch]] has name = \"door\"");
    assert_refused(&wall("opens_at = -1"), 3, "out of range");
    assert_refused(&wall("repeats = 2"), 3, "needs a gate");
    assert_refused(&wall("opens_at = 1\ncloses_at = 1"), 4, "at one time");
    assert_refused(
        &wall("opens_at = 1\ncloses_at = 3\nrepeats = 2"),
        5,
        "between opening and closing",
    );
    assert_refused("[[switch]]\nname = ' '\nregion = [0, 0, 1, 1]", 2, "a name");
    assert_refused("[[switch]]\nname = 'a'\nregion = [0, 0, 1, 1]\nneeds = 0", 4, "out of range");
}
