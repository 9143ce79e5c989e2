//! Walls that slide and turn.

use std::f64::consts::PI;

use rebond::prelude::*;

use crate::{random_scene::*, support::*};

/// This wall is at x = -2 + (1 - cos(πt)), so it passes x = -1 at π m/s after half a second.
const PADDLE: &str = "points = [[-2, -1], [-2, 1]], slide = [2, 0], period = 2";
const SPINNING_SQUARE: &str = "points = [[-1, -1], [1, -1], [1, 1], [-1, 1]], closed = true";

#[test]
fn a_bounce_uses_the_velocity_relative_to_the_wall_at_any_tick_rate() {
    for (rate, k) in [(60, 1.0), (11, 1.0), (60, 0.5), (1000, 0.0)] {
        let world = format!("size = [20, 4], tick_rate = {rate}, restitution = {k}");
        let end = run(&scene(&world, &["position = [-0.8, 0]"], &[PADDLE]), 1.0);
        let speed = (1.0 + k) * PI;
        at(body(&end, 0).velocity, speed, 0.0);
        at(body(&end, 0).position, -0.8 + 0.5 * speed, 0.0);
    }
}

#[test]
fn a_turning_bat_hits_with_the_speed_of_the_part_that_touches() {
    let bat = "points = [[0, 0], [1.8, 0]], pivot = [0, 0], spin = 90";
    let mut simulation = start(&scene("", &["position = [-0.2, 1.5]"], &[bat]));
    let bounce = (0..70).find_map(|_| simulation.tick().next().copied()).unwrap();
    near(bounce.time, 1.0, 1e-9);
    at(bounce.other_velocity, -1.5 * PI / 2.0, 0.0);
    at(bounce.velocity_after, -1.5 * PI, 0.0);
}

#[test]
fn a_body_rides_a_lift_and_a_rough_belt_without_bouncing() {
    for hitbox in ["radius = 0.2", "box = [0.4, 0.4]"] {
        let lift = "points = [[-1, -1], [1, -1]], slide = [1, 1], period = 4, friction = 1";
        let world = format!("{EARTH}, restitution = 0.5");
        let end = run(&scene(&world, &[&format!("position = [0, -0.8], {hitbox}")], &[lift]), 9.0);
        assert!(
            body(&end, 0).position.abs_diff_eq(DVec2::new(0.5, -0.3), 1e-5),
            "{:?}",
            body(&end, 0)
        );
        at(body(&end, 0).velocity, PI / 4.0, PI / 4.0);
        assert_eq!(body(&end, 0).bounces, 0);
    }
}

#[test]
fn a_smooth_turning_ring_neither_adds_energy_nor_takes_it() {
    let ring = "center = [0, 0], radius = 1.7, spin = 200";
    run_conserving(&scene(EARTH, &["position = [0.5, 0], velocity = [3, 1]"], &[ring]), 20.0, 1e-6);
    let world = format!("{EARTH}, restitution = 0.5");
    run_conserving(
        &scene(&world, &["position = [0, -1.5], velocity = [3, 0]"], &[ring]),
        20.0,
        1e-3,
    );
}

#[test]
fn a_squeezed_body_slips_out_sideways() {
    let piston = "points = [[-1, -1], [1, -1]], slide = [0, -0.95], period = 2";
    for world in ["restitution = 0", "restitution = 1", "restitution = 0.5, ball_collisions = true"]
    {
        let end =
            run(&scene(&format!("{EARTH}, {world}"), &["position = [0.3, -1.8]"], &[piston]), 1.0);
        let DVec2 { x, y } = body(&end, 0).position;
        assert!(x.abs() > 1.0 || y > -1.0, "{world}: {x}, {y}");
    }
}

#[test]
fn a_squeezed_body_with_no_way_out_is_crushed() {
    let piston = "points = [[-3, -1], [3, -1]], slide = [0, -0.95], period = 2";
    let balls = ["position = [0.3, -1.8]", "position = [0.7, -1.8]", "position = [0, 1]"];
    for world in ["restitution = 0", "restitution = 1", "restitution = 0.5, ball_collisions = true"]
    {
        let mut simulation = run(&scene(&format!("{EARTH}, {world}"), &balls, &[piston]), 0.5);
        assert_eq!(simulation.bodies().count(), 3);
        advance(&mut simulation, 0.5);
        assert_eq!(simulation.bodies().map(|body| body.id).collect::<Vec<_>>(), [2], "{world}");
    }
}

#[test]
fn nothing_gets_out_of_a_turning_drum_or_into_it() {
    for seed in seeds(40) {
        let mut generated = RandomScene::new(seed, seed % 4 < 2);
        generated.world().line("size = [8, 6]");
        let (collide, limit) = (generated.pick(&[true, false]), generated.pick(&[1, 20, 20]));
        generated.line(format_args!("ball_collisions = {collide}\nmax_speed = {limit}"));
        let shape = generated
            .pick(&[SPINNING_SQUARE, "center = [0, 0], radius = 1"])
            .replace("], c", "]\nc")
            .replace("], r", "]\nr");
        let (spin, slide) = (generated.pick(&[0, 20, -200, 900]), generated.pick(&[0.0, 0.3, 1.0]));
        let period = generated.pick(&[0.3, 3.0]);
        generated.line(format_args!(
            "[[wall]]\n{shape}\nspin = {spin}\nslide = [{slide}, 0.2]\nperiod = {period}"
        ));
        for region in ["[-0.7, -0.7, 0.7, 0.7]", "[-3, 1.5, 3, 3]"] {
            generated
                .line(format_args!("[[swarm]]\ncount = 16\nspeed = 2\nregion = {region}"))
                .kind(&[0.02, 0.1]);
        }
        let mut simulation = generated.start(1);
        for tick in 0..120 {
            simulation.run(1);
            let time = simulation.seconds();
            let center = DVec2::new(slide, 0.2) * 0.5 * (1.0 - (2.0 * PI * time / period).cos());
            let backward = DVec2::from_angle(-(f64::from(spin) * time).to_radians());
            assert_eq!(simulation.bodies().count(), 32, "tick {tick}\n{}", generated.text);
            for body in simulation.bodies() {
                let place = backward.rotate(body.position - center);
                let reach = if shape.starts_with("points") {
                    place.abs().max_element()
                } else {
                    place.length()
                };
                let clearance = if body.id < 16 { 1.0 - reach } else { reach - 1.0 };
                assert!(
                    clearance > 0.7 * body.hitbox.half_size().min_element(),
                    "tick {tick}: {body:?}\n{}",
                    generated.text
                );
            }
        }
    }
}

#[test]
fn thin_boxes_that_jostle_in_the_corners_of_a_fast_drum_stay_in_it() {
    let drum = format!("{SPINNING_SQUARE}, spin = 1800, slide = [2, -1], period = 1");
    let world = "size = [12, 12], gravity = [0, -9.8], restitution = 0, ball_collisions = true";
    let boxes =
        "swarm = [{ count = 40, speed = 1, box = [0.1, 0.03], region = [-0.6, -0.6, 0.6, 0.6] }]";
    let end = run(&(scene(world, &[], &[&drum]) + boxes), 2.0);
    assert_eq!(end.bodies().filter(|body| body.position.abs().max_element() < 1.0).count(), 40);
}

#[test]
fn a_body_in_an_island_rebounds_from_a_turning_wall_as_a_lone_one_does() {
    let turning = "points = [[-1, 0], [1, 0]], spin = 200";
    // This wall puts the body in an island, and is never touched.
    let hinged = "points = [[9, 0], [9, 1]], pivot = [0, 0], hinge = { inertia = 1 }";
    for step in 0..20 {
        let ball = format!(
            "position = [0.6, {}], velocity = [0, -2], radius = 0.1",
            0.5 + 0.02 * f64::from(step)
        );
        let [alone, in_island] = [&[turning][..], &[turning, hinged]]
            .map(|walls| body(&run(&scene("", &[&ball], walls), 0.25), 0).velocity);
        assert!(alone.y > 1.0 && alone.distance(in_island) < 1e-4, "{alone} {in_island}");
    }
}

#[test]
fn a_lift_that_takes_a_heap_up_and_down_does_no_work_in_all() {
    let balls = ["position = [-0.4, -0.6]", "position = [0, -0.6]", "position = [0.4, -0.6]"];
    let lift = "points = [[-1, -0.5], [0, -1], [1, -0.5]], slide = [0, 2], period = 4";
    let world = format!("{EARTH}, restitution = 0.3, ball_collisions = true");
    let mut simulation = run_with_ledger(&scene(&world, &balls, &[lift]), 20.0);
    let (work, error) = accounts(&simulation);
    advance(&mut simulation, 20.0);
    let (later_work, later_error) = accounts(&simulation);
    // Each of the five trips lifts the heap by 59 J.
    near(later_work.bounces, work.bounces, 0.3);
    near(later_error, error, 0.3);
}
