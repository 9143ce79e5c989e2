//! Emitters and drains.

use rebond::prelude::*;

use crate::{random_scene::*, support::*};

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

#[test]
fn a_drain_goes_by_the_parabola_and_not_by_a_tangent_or_a_chord() {
    let is_drained = |ball: &str, region: &str| {
        [false, true].map(|collide| {
            let world = format!("{EARTH}, tick_rate = 10, ball_collisions = {collide}");
            let text = scene(&world, &[ball], &[]) + &format!("drain = [{{ region = {region} }}]");
            run(&text, 0.3).bodies().count() == 0
        })
    };
    assert_eq!(is_drained("position = [0, 0]", "[-1, 0.01, 1, 0.04]"), [false; 2]);
    assert_eq!(
        is_drained("position = [0, 0], velocity = [0, 5]", "[-1, 0.01, 1, 0.04]"),
        [true; 2]
    );
    // The ball peaks at 0.01274 m in the middle of the first tick.
    let lob = "position = [0, 0], velocity = [1, 0.5]";
    assert_eq!(is_drained(lob, "[-1, 0.0127, 1, 1]"), [true; 2]);
    assert_eq!(is_drained(lob, "[-1, 0.0128, 1, 1]"), [false; 2]);
    assert_eq!(is_drained(lob, "[0.045, -0.01, 0.055, 0.012]"), [false; 2]);
}

#[test]
fn a_drain_follows_a_slide_round_a_bowl_and_a_ball_that_another_strikes() {
    let bowl = |region: &str| {
        let ball = "position = [-0.9, 0], velocity = [0, -20], radius = 0.1";
        let text = scene("tick_rate = 10", &[ball], &["center = [0, 0], radius = 1"]);
        run(&format!("{text}drain = [{{ region = {region} }}]"), 0.1).bodies().count()
    };
    assert_eq!([bowl("[-0.01, -0.91, 0.01, -0.89]"), bowl("[-0.5, -0.5, 0.3, 0.5]")], [0, 1]);

    let balls = ["position = [-1, 0], velocity = [20, 0]", "position = [0, 0]"];
    let text = scene("tick_rate = 10, ball_collisions = true", &balls, &[]);
    for (x, left) in [(-0.7, vec![1]), (-0.2, vec![0, 1]), (0.9, vec![0])] {
        let end = run(&format!("{text}drain = [{{ region = [{x}, -1, {x}, 1] }}]"), 0.1);
        assert_eq!(end.bodies().map(|body| body.id).collect::<Vec<_>>(), left);
    }
}

#[test]
fn a_drain_takes_the_same_bodies_at_any_tick_rate() {
    let mut drained = 0;
    for seed in seeds(20) {
        let left = |rate: u32| {
            let text = format!(
                "seed = {seed}\nworld = {{ {EARTH}, tick_rate = {rate} }}
                swarm = [{{ count = 200, radius = 0.02, speed = 9 }}]
                wall = [{{ points = [[-2, -1], [2, 0]] }}]
                drain = [{{ region = [-1, 0.5, 0, 0.5] }}, {{ region = [1, -1.5, 1.05, -1.4] }}]"
            );
            run(&text, 0.6).bodies().map(|body| body.id).collect::<Vec<_>>()
        };
        assert_eq!(left(10), left(1000), "seed {seed}");
        drained += 200 - left(10).len() as u64;
    }
    assert!(drained > 10 * seeds(20).end);
}

#[test]
fn a_thousand_emitters_on_one_spot_fill_it_as_one_does() {
    let end = |count: usize| {
        let emitters = "[[emitter]]\nposition = [0, 0]\nrate = 10000\n".repeat(count);
        run(&format!("world.ball_collisions = true\n{emitters}"), 0.5).state_hash()
    };
    assert_eq!(end(1000), end(1));
}
