//! A table seen from above.

use bevy::ecs::system::RunSystemOnce;
use rebond::prelude::*;

use crate::{random_scene::*, support::*};

const TABLE: &str = "size = [20, 20], cloth_friction = 0.2";
const BRAKING: f64 = 0.2 * 9.81;

#[test]
fn a_ball_keeps_its_heading_and_stops_at_the_closed_form_s_place_and_time() {
    for (rate, collide) in [(10, false), (60, false), (60, true), (1000, true)] {
        let world = format!("{TABLE}, tick_rate = {rate}, ball_collisions = {collide}");
        let mut simulation =
            start(&scene(&world, &["position = [0, 0], velocity = [2.4, 1.8]"], &[]));
        Ledger::open(simulation.world_mut());
        simulation.run((3.0 / BRAKING * f64::from(rate)) as u64);
        near(fastest(&simulation), 3.0 - BRAKING * simulation.seconds(), 1e-11);
        simulation.run(1);
        assert_eq!(fastest(&simulation), 0.0);
        let stop = DVec2::new(0.8, 0.6) * 9.0 / (2.0 * BRAKING);
        near(body(&simulation, 0).position.distance(stop), 0.0, 1e-11);
        let (work, error) = accounts(&simulation);
        near(work.friction, -4.5, 1e-9);
        near(error, 0.0, 1e-9);
    }
}

#[test]
fn cushions_and_impacts_only_fold_or_pass_on_the_distance() {
    let distance = 16.0 / (2.0 * BRAKING);
    let cue = "position = [0, 0], velocity = [4, 0]";
    let folded = run(&scene("cloth_friction = 0.2", &[cue], &[]), 3.0);
    near(body(&folded, 0).position.x, 2.0 * 2.8 - distance, 1e-10);
    // One ball is struck in the event queue, and a row in the contact solver.
    let row = ["position = [1, 0]", "position = [1.4, 0]", "position = [1.8, 0]"];
    for count in [1, 3] {
        let balls = [&[cue], &row[..count]].concat();
        let simulation = run(&scene(&format!("{TABLE}, {COLLIDING}"), &balls, &[]), 3.0);
        near(body(&simulation, 0).position.x, 0.6, 1e-9);
        near(body(&simulation, count).position.x, 0.4 * count as f64 + distance, 1e-9);
        assert_eq!(fastest(&simulation), 0.0);
    }
}

#[test]
fn balls_that_stick_together_stop_together() {
    let balls = ["position = [0, 0], velocity = [4, 0]", "position = [0.4, 0], mass = 3"];
    let simulation =
        run(&scene(&format!("{TABLE}, {COLLIDING}, restitution = 0"), &balls, &[]), 1.0);
    near(body(&simulation, 1).position.x, 0.4 + 1.0 / (2.0 * BRAKING), 1e-9);
    assert_eq!(fastest(&simulation), 0.0);
}

#[test]
fn a_slope_moves_a_ball_only_if_it_beats_the_cloth() {
    let on_slope = |gravity: f64, velocity: f64| {
        let ball = format!("position = [0, 0], velocity = [{velocity}, 0]");
        body(&run(&scene(&format!("{TABLE}, gravity = [{gravity}, 0]"), &[&ball], &[]), 2.0), 0)
            .position
            .x
    };
    assert_eq!(on_slope(1.9, 0.0), 0.0);
    near(on_slope(3.0, 0.0), 2.0 * (3.0 - BRAKING), 1e-11);
    near(on_slope(1.0, -2.0), -2.0 / (BRAKING + 1.0), 1e-11);
    let (up, down) = (BRAKING + 3.0, 3.0 - BRAKING);
    near(on_slope(3.0, -2.0), -2.0 / up + 0.5 * down * (2.0 - 2.0 / up).powi(2), 1e-11);
}

/// With λ the braking over the slope and φ the heading from downhill, the speed goes as
/// tan(φ/2)^λ / sin φ. The stop follows by integration.
#[test]
fn a_putt_across_a_slope_breaks_by_the_closed_form() {
    let simulation = run(
        &scene(
            &format!("{TABLE}, gravity = [0, -1]"),
            &["position = [0, 0], velocity = [3, 0]"],
            &[],
        ),
        4.0,
    );
    let squared = BRAKING * BRAKING;
    let stop = 9.0 * DVec2::new(2.0 * BRAKING / (4.0 * squared - 1.0), -0.25 / (squared - 1.0));
    near(body(&simulation, 0).position.distance(stop), 0.0, 1e-3);
    assert_eq!(fastest(&simulation), 0.0);
}

#[test]
fn with_drag_a_ball_stops_sooner() {
    let mut simulation = start(&scene(
        &format!("{TABLE}, drag = 1"),
        &["position = [0, 0], velocity = [3, 0]"],
        &[],
    ));
    simulation.run((60.0 * (3.0 / BRAKING).ln_1p()) as u64);
    near(fastest(&simulation), (3.0 + BRAKING) * (-simulation.seconds()).exp() - BRAKING, 1e-12);
    simulation.run(1);
    assert_eq!(fastest(&simulation), 0.0);
}

#[test]
fn a_ball_slows_evenly_round_a_curved_wall() {
    let ring = "center = [0, 0], radius = 1.2";
    let simulation = run(
        &scene(
            &format!("{TABLE}, restitution = 0"),
            &["position = [1, 0], velocity = [0, 3]"],
            &[ring],
        ),
        2.0,
    );
    near(body(&simulation, 0).position.to_angle(), 9.0 / (2.0 * BRAKING), 1e-3);
    assert_eq!(fastest(&simulation), 0.0);
}

#[test]
fn a_row_holds_against_a_push_up_to_the_friction_of_all_its_bodies() {
    for count in [2, 5, 40] {
        let after_push = |share: f64| {
            let balls = Vec::from_iter((0..count).map(|place| {
                format!("position = [{}, 0], box = [0.125, 0.125]", 0.125 * f64::from(place))
            }));
            let balls = Vec::from_iter(balls.iter().map(String::as_str));
            let mut simulation =
                start(&scene(&format!("{TABLE}, {COLLIDING}, restitution = 0"), &balls, &[]));
            let (first, force) = (body(&simulation, 0).entity, share * f64::from(count) * BRAKING);
            simulation.world_mut().entity_mut(first).insert(ConstantForce(DVec2::X * force));
            advance(&mut simulation, 2.0);
            (
                body(&simulation, 0).position.x,
                Totals::of(simulation.world()).momentum.x / f64::from(count),
            )
        };
        assert_eq!(after_push(0.9), (0.0, 0.0));
        near(after_push(1.5).1, BRAKING, 1e-9);
    }
}

#[test]
fn a_break_loses_its_energy_to_the_cloth_and_comes_to_rest() {
    for (count, keys) in
        [(16, "restitution = 0.95"), (200, "restitution = 0.3, friction = 0.2, inertia = 'sphere'")]
    {
        let text = swarm(
            &format!("cloth_friction = 0.2, {keys}"),
            &format!("count = {count}, radius = 0.12, speed = 4"),
        );
        let simulation = run_with_ledger(&text, 4.0);
        assert_eq!(Totals::of(simulation.world()).kinetic, 0.0);
        let (work, error) = accounts(&simulation);
        assert!(error.abs() < 0.01 * -work.friction, "{error} of {work:?}");
        assert_resumes(&text, 30);
    }
}

#[test]
fn no_body_on_cloth_crosses_a_wall_or_gains_energy() {
    let on_cloth = |seed: u64| {
        let mut generated = RandomScene::new(seed, false);
        let (friction, inertia) =
            (generated.pick(&[0.02, 0.3, 1.5]), generated.pick(&["none", "disc"]));
        generated.world().line(format_args!("cloth_friction = {friction}\ninertia = '{inertia}'"));
        generated
            .line(format_args!("ball_collisions = {}", seed.is_multiple_of(3)))
            .walls(7)
            .balls(8);
        generated
    };
    for (generated, mut simulation) in started(60, on_cloth) {
        let total = |simulation: &Simulation| Totals::of(simulation.world()).energy();
        let first = total(&simulation);
        for _ in 0..4 {
            check_containment(&mut simulation, 40)
                .unwrap_or_else(|fault| panic!("{fault}\n{}", generated.text));
            assert!(total(&simulation) <= first * (1.0 + 1e-9), "{}", generated.text);
        }
    }
}

#[test]
fn a_predicted_path_ends_where_the_ball_stops() {
    let text = scene("cloth_friction = 0.1", &["position = [0, 0], velocity = [4, 1]"], &[]);
    let stop = |predictor: Predictor| {
        let mut path = predictor.path(DVec2::ZERO, DVec2::new(4.0, 1.0), Hitbox::default());
        path.find(|waypoint| waypoint.velocity == DVec2::ZERO).unwrap().position
    };
    let predicted = start(&text).world_mut().run_system_once(stop).unwrap();
    assert_eq!(predicted, body(&run(&text, 5.0), 0).position);
}

#[test]
fn a_ball_s_rim_slows_as_its_centre_does() {
    let mut simulation =
        start(&scene(TABLE, &["position = [0, 0], inertia = 'disc', spin = -900"], &[]));
    Ledger::open(simulation.world_mut());
    advance(&mut simulation, 2.0);
    let (spin, rim) = (body(&simulation, 0).spin.unwrap(), 900f64.to_radians() * 0.2);
    assert_eq!(spin.rate, 0.0);
    near(spin.angle.to_radians() * 0.2, -rim * rim / (2.0 * BRAKING), 1e-12);
    near(accounts(&simulation).1, 0.0, 1e-12);
}
