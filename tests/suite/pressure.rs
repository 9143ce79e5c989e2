//! The force of bodies that lie on the border.

use crate::{command_line::numbers, support::*};

const G: f64 = 9.81;
const RESTING: &str = "position = [0, -1.8]";

/// The mean force on 20 m of border, in the last of so many `seconds`.
fn force(text: &str, seconds: u32) -> f64 {
    let rows = numbers(text, &format!("--totals --seconds {seconds} --every 1"), ["pressure"]);
    20.0 * rows[seconds as usize][0]
}

#[test]
fn a_body_that_rests_slides_or_rolls_presses_with_its_weight() {
    for (world, ball) in [
        ("restitution = 0.2", RESTING),
        ("restitution = 1", RESTING),
        ("restitution = 0.2", "position = [-2.8, -1.8]"),
        ("friction = 0.01", "position = [-2, -1.8], velocity = [1, 0], box = [1, 0.4]"),
        ("friction = 0.5, inertia = 'disc'", "position = [-2, -1.8], velocity = [1, 0]"),
    ] {
        near(force(&scene(&format!("{EARTH}, {world}"), &[ball], &[]), 2), G, 1e-9);
    }
}

#[test]
fn over_a_drop_that_ends_in_rest_the_mean_force_is_the_weight() {
    let text = scene(&format!("{EARTH}, restitution = 0.3"), &["position = [0, -1.4]"], &[]);
    near(force(&text, 1), G, 1e-9);
}

#[test]
fn a_corner_takes_both_parts_of_the_pull_and_a_ramp_or_a_belt_presses_a_body_sideways() {
    let corner = ["position = [2.8, -1.8]"];
    near(force(&scene("gravity = [3, -4], restitution = 0", &corner, &[]), 2), 7.0, 1e-9);
    let dead = format!("{EARTH}, restitution = 0");
    near(
        force(&scene(&dead, &["position = [2.8, 0]"], &["points = [[1, 1], [3, -1]]"]), 3),
        G,
        1e-9,
    );
    let belt = "points = [[0, 0], [3, 0]], belt = 1, friction = 0.5";
    near(force(&scene(&dead, &["position = [2.5, 0.2]"], &[belt]), 3), 0.5 * G, 1e-9);
}

#[test]
fn a_body_on_a_shelf_or_on_a_wall_over_the_border_does_not_press_on_it() {
    let walls = ["points = [[-1, -2], [1, -2]]", "points = [[2, 0], [3, 0]]"];
    assert_eq!(force(&scene(EARTH, &[RESTING, "position = [2.8, 0.2]"], &walls), 2), 0.0);
}

#[test]
fn a_stack_presses_with_all_its_weight_awake_and_asleep() {
    let stack = [RESTING, "position = [0, -1.4], mass = 2", "position = [0, -1], mass = 4"];
    let text = scene(&format!("{COLLIDING}, {EARTH}, restitution = 0.2"), &stack, &[]);
    [1, 5].into_iter().for_each(|seconds| near(force(&text, seconds), 7.0 * G, 1e-6));
}

#[test]
fn a_pile_between_smooth_walls_presses_with_all_its_weight() {
    let sides = "wall = [{ points = [[-1, -2], [-1, 2]], friction = 0 }, { points = [[1, -2], [1, 2]], friction = 0 }]";
    for friction in [0.0, 0.4] {
        let world = format!("{EARTH}, restitution = 0.2, friction = {friction}");
        let text = swarm(&world, "count = 300, radius = 0.05, region = [-1, -2, 1, 1]") + sides;
        near(force(&text, 12) / (300.0 * G), 1.0, 0.01);
    }
}

#[test]
fn a_body_that_lies_on_a_piston_presses_on_the_chamber() {
    let piston = "points = [[2, -2], [2, 2]], piston = -2, piston_speed = 0.001";
    let text = scene("gravity = [5, 0], restitution = 0", &["position = [1.8, 0]"], &[piston]);
    near(force(&text, 2) * 18.0 / 20.0, 5.0, 0.01);
}

#[test]
fn a_body_that_lies_on_an_advancing_piston_presses_on_it() {
    let piston = "points = [[2, -2], [2, 2]], piston = -2, piston_speed = 0.5";
    let text = scene("gravity = [5, 0], restitution = 0", &["position = [1.8, 0]"], &[piston]);
    near(force(&text, 2) / 20.0, 5.0 * (8.5f64 / 8.0).ln(), 1e-3);
}
