//! Turning and reversing.

use rebond::{
    prelude::*,
    scene::{Fate, ZoneEntered},
};

use crate::support::*;

fn run_wheels(world: &str, wheels: &[&str], rest: &str, seconds: f64) -> Vec<Wheel> {
    let wheels: Vec<String> = wheels.iter().map(|keys| format!("{keys}, look = 'wheel'")).collect();
    let wheels: Vec<&str> = wheels.iter().map(String::as_str).collect();
    let end = run(&(scene(world, &wheels, &[]) + rest), seconds);
    end.bodies().map(|body| *body.wheel.unwrap()).collect()
}

fn reversals(world: &str, wheels: &[&str], seconds: f64) -> Vec<u64> {
    run_wheels(world, wheels, "", seconds).iter().map(|wheel| wheel.reversals).collect()
}

#[test]
fn a_wheel_turns_by_distance_over_radius_starting_the_way_it_moves() {
    let wheels = ["position = [0, 0], velocity = [2, 0]", "position = [0, 0], velocity = [-2, 0]"];
    for (wheel, sense) in run_wheels("", &wheels, "", 2.0).iter().zip([1.0, -1.0]) {
        near(wheel.turn, sense * ((2.8 - 1.2) / 0.2f64).to_degrees(), 1e-6);
        assert_eq!(wheel.reversals, 1);
    }
}

#[test]
fn the_verdict_does_not_depend_on_when_in_the_tick_a_bounce_falls() {
    for x in [1.933974596, 1.928201094, 1.922427591, 1.916654088, 1.910880585] {
        let wheel = format!("position = [{x}, -1], heading = 60, speed = 2");
        assert_eq!(reversals("reverse_angle = 119", &[&wheel], 1.0), [1]);
        assert_eq!(reversals("reverse_angle = 121", &[&wheel], 1.0), [0]);
    }
}

#[test]
fn at_180_nothing_reverses() {
    assert_eq!(
        reversals("reverse_angle = 180", &["position = [0, 0], velocity = [2, 0]"], 10.0),
        [0]
    );
}

#[test]
fn at_0_rounding_is_no_turn() {
    for velocity in ["[0.2, 0.3]", "[1.1, 0.7]", "[0.001, 0.003]"] {
        let wheel = format!("position = [-1, -1], velocity = {velocity}");
        assert_eq!(reversals("reverse_angle = 0", &[&wheel], 2.0), [0]);
    }
}

#[test]
fn a_stop_does_not_hide_a_reversal() {
    for speed in [3.0, 3.05, 3.02] {
        let wheel = format!("position = [0, 0], velocity = [0, {speed}]");
        assert_eq!(reversals("gravity = [0, -6]", &[&wheel], 1.0), [1]);
    }
}

#[test]
fn many_small_turns_are_no_reversal() {
    let orbit = ["position = [1, 0], velocity = [0, 1.5811388300841898]"];
    assert_eq!(run_wheels("", &orbit, "[seek]", 20.0)[0].reversals, 0);
}

#[test]
fn in_a_half_pipe_a_wheel_reverses_only_at_each_end() {
    let wheel = "position = [-1.299038105676658, -0.75], look = 'wheel'";
    let pipe = "center = [0, 0], radius = 1.7, arc = [180, 360]";
    let end =
        run_conserving(&scene(&format!("{EARTH}, restitution = 0"), &[wheel], &[pipe]), 20.0, 1e-9);
    assert_eq!(body(&end, 0).wheel.unwrap().reversals, 15);
}

#[test]
fn only_wheels_and_tracks_turn() {
    let bodies = [
        "position = [0, 0], velocity = [1, 0], box = [1, 0.5], look = 'track'",
        "position = [0, 0]",
    ];
    let end = run(&scene("", &bodies, &[]), 1.0);
    near(body(&end, 0).wheel.unwrap().turn, 4f64.to_degrees(), 1e-9);
    assert_eq!(body(&end, 1).wheel, None);
}

/// What a goal that wants this `sense` makes of the first wheel that reaches it.
fn fate(world: &str, wheel: &str, walls: &[&str], sense: &str) -> Fate {
    let wheel = format!("{wheel}, look = 'wheel', inertia = 'disc'");
    let goal = format!("goal = [{{ region = [0, -1, 1, 1], sense = '{sense}' }}]");
    let mut simulation = start(&(scene(world, &[&wheel], walls) + &goal));
    let first = (0..120).find_map(|_| {
        simulation.run(1);
        messages::<ZoneEntered>(simulation.world_mut()).pop()
    });
    first.unwrap().fate
}

#[test]
fn a_goal_judges_a_wheel_with_inertia_by_its_true_spin() {
    use Fate::{Goal, WrongWay};
    for (spin, fates) in [(720, [WrongWay, Goal]), (-720, [Goal, WrongWay]), (0, [WrongWay; 2])] {
        for start in ["[-1, 0], velocity = [1, 0]", "[2, 0], velocity = [-1, 0]", "[0.5, 0]"] {
            let wheel = format!("position = {start}, spin = {spin}");
            assert_eq!(
                ["clockwise", "counter-clockwise"].map(|it| fate("", &wheel, &[], it)),
                fates
            );
        }
    }
}

#[test]
fn a_goal_takes_the_spin_from_before_a_later_bounce_of_the_same_tick() {
    let (floor, wheel) = (["points = [[-1, -0.25], [1, -0.25]]"], "velocity = [9, -9], spin = 10");
    for (x, sense) in [(-0.01, "counter-clockwise"), (-0.1, "clockwise")] {
        let wheel = format!("position = [{x}, 0], {wheel}");
        assert_eq!(fate("friction = 1", &wheel, &floor, sense), Fate::Goal);
    }
}

#[test]
fn a_wheel_with_inertia_has_its_true_sense_before_the_first_tick() {
    let wheel = ["position = [0, 0], velocity = [1, 0], inertia = 'disc', spin = 720"];
    assert!(run_wheels("", &wheel, "", 0.0)[0].counter_clockwise);
}
