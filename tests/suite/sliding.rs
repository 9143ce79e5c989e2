//! Coming to rest, lying still, and sliding.

use rebond::prelude::*;

use crate::support::*;

fn earth(rest: &str) -> String {
    format!("{EARTH}, {rest}")
}

#[test]
fn ever_smaller_bounces_end_in_rest() {
    let mut simulation =
        run(&scene(&earth("restitution = 0.7"), &["position = [0, -0.8]"], &[]), 3.0);
    let (place, bounces) = (body(&simulation, 0).position, body(&simulation, 0).bounces);
    at(place, 0.0, -1.8);
    advance(&mut simulation, 600.0);
    let ball = body(&simulation, 0);
    assert_eq!((ball.position, ball.velocity, ball.bounces), (place, DVec2::ZERO, bounces));
}

#[test]
fn friction_stops_a_slide_where_it_should() {
    let world = earth("restitution = 0, friction = 0.3");
    let end = run(&scene(&world, &["position = [-2, -1.8], velocity = [3, 0]"], &[]), 3.0);
    at(body(&end, 0).position, -2.0 + 9.0 / (2.0 * 0.3 * 9.81), -1.8);
    assert_eq!(body(&end, 0).velocity, DVec2::ZERO);
}

#[test]
fn a_slope_gives_g_sine_less_friction_under_either_law() {
    let ball = ["position = [-1.199038105676658, 0.9232050807568878]"];
    let slope = ["points = [[-2.598076211353316, 1.5], [2.598076211353316, -1.5]]"];
    for (law, friction) in [("normal", 0.0), ("whole", 0.0), ("whole", 0.3), ("normal", 0.6)] {
        let world = earth(&format!("restitution = 0, law = '{law}', friction = {friction}"));
        let speed = 0.8 * 9.81 * (0.5 - friction * 0.75f64.sqrt()).max(0.0);
        let end = run(&scene(&world, &ball, &slope), 0.8);
        at(body(&end, 0).velocity, speed * 0.75f64.sqrt(), -0.5 * speed);
    }
}

#[test]
fn sliding_over_a_joint_is_no_bounce() {
    let floor = ["points = [[-3, -1], [-1, -1], [0, -1]]", "points = [[2.9, -1], [0, -1]]"];
    let bodies = [
        "position = [-2, -0.8], velocity = [2, 0]",
        "position = [-2, -0.8], velocity = [2, 0], box = [0.4, 0.4]",
    ];
    let end = run(&scene(&earth("restitution = 0.5, law = 'whole'"), &bodies, &floor), 2.0);
    for slider in end.bodies() {
        at(slider.position, 2.0, -0.8);
        assert_eq!((slider.velocity, slider.bounces), (DVec2::new(2.0, 0.0), 0));
    }
}

#[test]
fn a_ball_wedges_in_a_narrow_v() {
    let v = ["points = [[-0.4, 1.5], [0, -1.5], [0.4, 1.5]]"];
    for k in [0.0, 0.6, 0.9] {
        let world = earth(&format!("restitution = {k}"));
        let end = run(&scene(&world, &["position = [0.05, 1.2], radius = 0.1"], &v), 20.0);
        at(body(&end, 0).position, 0.0, -0.7433627025);
        assert_eq!(body(&end, 0).velocity, DVec2::ZERO);
    }
}

#[test]
fn a_ball_slides_off_a_dome_at_two_thirds_of_its_height() {
    let ball = "position = [0, 1.5], velocity = [0.001, 0]";
    let mut simulation =
        start(&scene(&earth("restitution = 0"), &[ball], &["center = [0, 0], radius = 1.3"]));
    while body(&simulation, 0).position.y > 0.0 {
        simulation.run(1);
    }
    // The body leaves with v² = 2gR/3 at cos = 2/3, and keeps that velocity's x.
    near(body(&simulation, 0).velocity.x, 9.81f64.sqrt() * 2.0 / 3.0, 2e-3);
}

#[test]
fn curves_that_join_a_floor_smoothly_cost_nothing() {
    let pipe = [
        "center = [-1, -0.5], radius = 1.5, arc = [180, 270]",
        "center = [1, -0.5], radius = 1.5, arc = [270, 360]",
    ];
    for law in ["normal", "whole"] {
        let text = scene(
            &earth(&format!("restitution = 0.3, law = '{law}'")),
            &["position = [-2.3, -0.5]"],
            &pipe,
        );
        assert_eq!(body(&run_conserving(&text, 60.0, 1e-6), 0).bounces, 0);
    }
}

#[test]
fn a_ball_lying_at_k_of_one_slides_on() {
    let end = run(&scene(EARTH, &["position = [-2, -1.8], velocity = [1, 0]"], &[]), 2.0);
    at(body(&end, 0).position, 0.0, -1.8);
}

#[test]
fn raising_k_above_one_wakes_a_ball() {
    let mut simulation =
        run(&scene(&earth("restitution = 0.5"), &["position = [0, -1.8]"], &[]), 1.0);
    simulation.world_mut().resource_mut::<WorldSettings>().restitution = 1.5;
    advance(&mut simulation, 2.0);
    assert!(energy(&simulation) > 9.81 * 0.5);
}

#[test]
fn a_spring_in_the_floor_throws_a_ball_that_slides_onto_it() {
    let spring = ["points = [[0, -2], [1, -2]], launch_vy = 5"];
    let end = run(
        &scene(&earth("restitution = 0"), &["position = [-1, -1.8], velocity = [1, 0]"], &spring),
        1.5,
    );
    assert!(body(&end, 0).position.y > -0.6);
}

#[test]
fn a_sliding_box_passes_a_flush_post_and_meets_a_circle_level_with_its_base() {
    let walls = [
        "points = [[-3, 0], [1, 0]]",
        "points = [[-1, 0], [-1, -1]]",
        "center = [2, 0], radius = 1",
    ];
    for height in [0.2, 0.2 - 1e-10, 0.2 - 1.5e-10] {
        let block = format!("position = [-2, {height}], velocity = [2, 0], box = [0.4, 0.4]");
        let end = run(&scene(EARTH, &[&block], &walls), 2.0);
        at(body(&end, 0).position, -0.4, 0.2);
    }
}
