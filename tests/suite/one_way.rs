//! One-way walls that move.

use crate::support::*;

/// It rises by a metre in two seconds, and comes down again.
const LIFT: &str = "points = [[-1, 0], [0, 0], [1, 0]], one_way = true, slide = [0, 1]";
const WORLDS: [&str; 2] = ["ball_collisions = false", COLLIDING];

#[test]
fn from_its_front_it_strikes_as_any_moving_wall_does() {
    let ball = ["position = [0.3, 1.5], velocity = [0, -1], radius = 0.1"];
    for world in WORLDS {
        let [one_way, plain] = [LIFT, &LIFT.replace("true", "false")]
            .map(|wall| run(&scene(world, &ball, &[wall]), 1.2));
        assert!(body(&one_way, 0).velocity.y > 2.0);
        assert_eq!(one_way.state_hash(), plain.state_hash());
    }
}

#[test]
fn it_passes_over_a_body_from_behind_and_then_lifts_it() {
    for world in WORLDS {
        let wall = "points = [[-1, -1.5], [1, -1.5]], one_way = true, slide = [0, -1]";
        let ledge = "points = [[-0.1, -1.9], [0.1, -1.9]]";
        let text = scene(
            &format!("{EARTH}, restitution = 0, {world}"),
            &["position = [0, -1.8], radius = 0.1"],
            &[wall, ledge],
        );
        at(body(&run(&text, 2.0), 0).position, 0.0, -1.8);
        near(body(&run(&text, 4.0), 0).position.y, -1.4, 1e-4);
    }
}

#[test]
fn a_body_jumps_up_through_it_and_rides_on_it() {
    for (world, shape) in WORLDS.into_iter().zip(["radius = 0.1", "box = [0.2, 0.2]"]) {
        let ball = format!("position = [0, -0.5], velocity = [0, 5], {shape}");
        let simulation =
            run(&scene(&format!("{EARTH}, restitution = 0, {world}"), &[&ball], &[LIFT]), 6.0);
        near(body(&simulation, 0).position.y, 1.1, 1e-4);
    }
}

#[test]
fn it_lifts_a_pile_and_loses_none() {
    let text = format!(
        "world = {{ {EARTH}, {COLLIDING}, restitution = 0.2, size = [2, 5] }}
        wall = [{{ {LIFT}, period = 2 }}]
        swarm = [{{ count = 120, radius = 0.06, region = [-1, 0.1, 1, 2] }}]"
    );
    let simulation = run(&text, 5.0);
    assert_eq!(simulation.bodies().filter(|body| body.position.y > 1.05).count(), 120);
}

#[test]
fn a_hinged_or_a_turning_one_is_solid_from_its_left_alone() {
    for moves in ["hinge = { inertia = 5 }", "spin = 1"] {
        let wall = format!("points = [[-1, 0], [1, 0]], one_way = true, {moves}");
        let balls = [
            "position = [0.5, 0.5], velocity = [0, -1]",
            "position = [-0.5, -0.5], velocity = [0, 1]",
        ];
        let simulation = run(&scene("", &balls, &[&wall]), 1.0);
        assert!(body(&simulation, 0).velocity.y > 0.8);
        at(body(&simulation, 1).position, -0.5, 0.5);
    }
}
