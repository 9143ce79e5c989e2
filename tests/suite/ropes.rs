//! Strings and rods.

use bevy::ecs::system::RunSystemOnce;
use rebond::{Scene, prelude::*};

use crate::support::*;

fn hung(position: [f64; 2], more: &str) -> String {
    scene(EARTH, &[&format!("position = {position:?}, radius = 0.1, {more}")], &[])
}

const STRING: &str = "string = { anchor = [0, 0], length = 1 }";

#[test]
fn a_pendulum_has_the_elliptic_period_and_keeps_its_energy_for_ten_minutes() {
    // From 90°, a period is 4 √(L/g) K(sin 45°) = 2.36784 s.
    let swung = run(&hung([1.0, 0.0], STRING), 2.5 * 2.36784);
    assert!(body(&swung, 0).position.distance(DVec2::NEG_X) < 1e-3);
    run_conserving(&hung([1.0, 0.0], STRING), 600.0, 1e-8);
}

#[test]
fn a_slack_string_does_nothing_until_it_is_taut() {
    near(body(&run(&hung([0.0, 0.9], STRING), 0.5), 0).velocity.y, -4.905, 1e-12);
    let end = run(&hung([0.0, 0.9], STRING), 3.0);
    assert!(body(&end, 0).position.distance(DVec2::NEG_Y) < 1e-9 && fastest(&end) == 0.0);
}

#[test]
fn a_string_snaps_taut_with_its_own_k_under_either_law() {
    for law in ["normal", "whole"] {
        let ball = "position = [0, 0.6], velocity = [2, 0], string = { anchor = [0, 0], length = 1, restitution = 0.5 }";
        let mut snap = start(&scene(&format!("law = '{law}', friction = 1"), &[ball], &[]));
        let bounce = (0..30).find_map(|_| snap.tick().next().copied()).unwrap();
        assert_eq!(bounce.other, Obstacle::Rope);
        at(bounce.velocity_after, 2.0 - 1.5 * 1.6 * 0.8, -1.5 * 1.6 * 0.6);
    }
}

#[test]
fn a_rod_holds_its_length_over_the_top_and_loses_nothing() {
    let text = hung([0.0, 1.0], "velocity = [0.3, 0], rod = { anchor = [0, 0] }");
    let (mut rod, mut turned) = (start(&text), 0.0);
    for _ in 0..1200 {
        let before = body(&rod, 0).position;
        rod.run(1);
        near(body(&rod, 0).position.length(), 1.0, 1e-9);
        turned += before.angle_to(body(&rod, 0).position);
    }
    assert!(turned < -30.0 && body(&rod, 0).bounces == 0, "{turned}");
    near(energy(&rod) / energy(&start(&text)), 1.0, 1e-8);
}

#[test]
fn a_cradle_on_strings_passes_one_ball_in_to_one_ball_out() {
    let ball = |index: u32| {
        let anchor = DVec2::new(0.2 * f64::from(index), 1.0);
        let angle = if index == 0 { -110f64 } else { -90.0 };
        let position = anchor + DVec2::from_angle(angle.to_radians());
        format!("position = {position}, radius = 0.1, string = {{ anchor = {anchor} }}")
    };
    let balls: Vec<String> = (0..5).map(ball).collect();
    let text = scene(
        &format!("{EARTH}, {COLLIDING}"),
        &Vec::from_iter(balls.iter().map(|ball| &**ball)),
        &[],
    );
    let swung = run(&text, 61.0 / 60.0);
    for (ball, x) in swung.bodies().zip([0.0, 0.2, 0.4, 0.6, 1.14202]) {
        near(ball.position.x, x, 2e-3);
    }
    run_conserving(&text, 60.0, 1e-3);
}

#[test]
fn a_prediction_follows_spin_and_a_string_bit_for_bit() {
    let ball =
        "position = [1, 0.5], velocity = [0, -2], radius = 0.1, inertia = 'hoop', spin = 900";
    let ball = format!("{ball}, string = {{ anchor = [0, 0], length = 2.2 }}");
    let mut swing =
        start(&scene(&format!("{EARTH}, friction = 0.4, restitution = 0.7"), &[&ball], &[]));
    let BodyState { position, velocity, hitbox, .. } = body(&swing, 0);
    let predict = move |predictor: Predictor| {
        let path = predictor.path(position, velocity, hitbox);
        let path = path
            .with_spin(Spin::new(900.0), Some(Inertia::HOOP))
            .with_rope(Rope::string(DVec2::ZERO, 2.2));
        path.take_while(|waypoint| waypoint.time <= 4.0).last().unwrap().position
    };
    let predicted = swing.world_mut().run_system_once(predict).unwrap();
    advance(&mut swing, 4.0);
    assert!(body(&swing, 0).bounces > 3);
    assert_eq!(body(&swing, 0).position, predicted);
}

#[test]
fn a_wall_that_pushes_a_ball_past_its_string_crushes_it() {
    let ball = "position = [0.5, 0], radius = 0.1, string = { anchor = [0, 0], length = 1 }";
    let piston = "points = [[0, -2], [0, 2]], slide = [2, 0], period = 4";
    let mut press = start(&scene("restitution = 0", &[ball], &[piston]));
    for _ in 0..120 {
        press.run(1);
        assert!(press.bodies().all(|ball| ball.position.length() < 1.0 + 1e-9));
    }
    assert_eq!(press.bodies().count(), 0);
}

#[test]
fn a_ball_that_is_out_of_reach_gets_a_message_and_one_that_is_nearly_right_is_mended() {
    let error = Scene::parse(&hung([1.5, 0.0], STRING), "test").unwrap_err().to_string();
    assert!(error.contains("1.5 m from the anchor"), "{error}");
    near(body(&start(&hung([0.71, -0.71], STRING)), 0).position.length(), 1.0, 1e-12);
    for (keys, word) in [
        ("string = [0, 1]", "braces"),
        ("rod = { length = 1 }", "anchor"),
        ("rope = { anchor = [0, 1] }", "\"string\""),
        ("inertia = true", "hoop"),
    ] {
        let error = Scene::parse(&hung([0.0, 0.0], keys), "test").unwrap_err().to_string();
        assert!(error.contains(word), "{error}");
    }
}
