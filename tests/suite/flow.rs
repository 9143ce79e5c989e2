//! Emitters and drains.

use rebond::prelude::*;

use crate::support::*;

#[test]
fn an_emitter_keeps_its_rate_speed_and_fan() {
    for rate in [7, 600] {
        let emitter =
            format!("position = [0, 0], rate = {rate}, heading = 90, spread = 40, speed = 1");
        let end = run(&format!("emitter = [{{ {emitter}, radius = 0.01 }}]"), 2.0);
        assert_eq!(end.bodies().count(), 2 * rate);
        for body in end.bodies() {
            near(body.velocity.length(), 1.0, 1e-12);
            near(Velocity(body.velocity).heading(), 90.0, 20.0);
            near(body.position.length(), 2.0 - (body.id + 1) as f64 / rate as f64, 1e-9);
        }
    }
}

#[test]
fn an_emitter_waits_at_its_limit_and_when_its_mouth_is_blocked() {
    assert_eq!(
        run("emitter = [{ position = [0, 0], rate = 100, limit = 12 }]", 1.0).bodies().count(),
        12
    );
    let end =
        run("world.ball_collisions = true\nemitter = [{ position = [0, 0], rate = 100 }]", 1.0);
    assert_eq!(end.bodies().count(), 5);
    assert!(end.bodies().all(|body| body.velocity == DVec2::ZERO));
}

#[test]
fn a_drain_takes_a_body_that_crosses_it_within_a_tick_and_no_other() {
    let balls = [
        "position = [-0.5, 0], velocity = [90, 0]",
        "position = [-0.5, 1.5], velocity = [90, 0]",
        "position = [-0.5, -0.7], velocity = [90, 0], radius = 0.05",
    ];
    let text = scene("", &balls, &["points = [[-0.1, -1], [-0.1, -0.4]]"]);
    let end = run(&format!("{text}drain = [{{ region = [0, -1, 0.01, 1] }}]"), 1.0 / 60.0);
    assert_eq!(end.bodies().map(|body| body.id).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn a_fountain_over_a_drain_runs_for_ever() {
    let text = format!(
        "world = {{ {EARTH} }}\nemitter = [{{ position = [0, -1], rate = 50, speed = 5, spread = 20, radius = 0.03 }}]
        drain = [{{ region = [-3, -2, 3, -1.8] }}]"
    );
    let end = run(&text, 30.0);
    assert!((50..65).contains(&end.bodies().count()));
    assert_eq!(end.bodies().last().unwrap().id, 1499);
}
