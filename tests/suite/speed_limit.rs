//! Speeds that no limit may cut, and runaways that must stop.

use bevy::prelude::{App, FixedUpdate};
use rebond::prelude::*;

use crate::support::*;

const BULLET: &str = "position = [-2, 0], velocity = [340, 0]";

#[test]
fn a_bullet_keeps_its_speed_and_a_long_fall_ends_at_g_t() {
    let end =
        run(&scene("size = [1000, 10]", &["position = [-400, 0], velocity = [340, 0]"], &[]), 1.0);
    near(body(&end, 0).velocity.x, 340.0, 1e-9);
    let end =
        run(&scene(&format!("size = [100, 2400], {EARTH}"), &["position = [0, 1199]"], &[]), 15.0);
    near(body(&end, 0).velocity.y, -147.15, 1e-6);
}

#[test]
fn a_limit_that_is_set_cuts_every_speed_and_is_saved_even_at_100() {
    let end = run(&scene("max_speed = 100", &[BULLET], &[]), 1.0);
    near(fastest(&end), 100.0, 1e-9);
    assert!(end.capture().to_toml().unwrap().contains("max_speed = 100\n"));
    let end = run(&scene("max_speed = 500, restitution = 2", &[BULLET], &[]), 1.0);
    near(fastest(&end), 500.0, 1e-9);
}

#[test]
fn no_limit_is_saved_as_none_and_any_speed_resumes() {
    let balls = ["position = [-2, 0], velocity = [1e6, 0], mass = 1e9", "position = [0, 0]"];
    let end = run(
        &scene(&format!("{COLLIDING}, size = [10000, 4], tick_rate = 1000"), &balls, &[]),
        0.001,
    );
    near(body(&end, 1).velocity.x, 2e6, 1.0);
    let saved = end.capture().to_toml().unwrap();
    assert!(!saved.contains("max_speed"));
    assert_eq!(start(&saved).state_hash(), end.state_hash());
}

#[test]
fn a_gas_at_a_molecules_speed_keeps_its_energy_and_can_be_heated() {
    let gas = swarm("size = [6, 4]", "count = 100, radius = 0.02, speed = 500");
    near(energy(&run(&gas, 1.0)) / (100.0 * 0.5 * 500.0 * 500.0), 1.0, 1e-9);
    near(energy(&run(&format!("{gas}experiment.thermostat = 1e6"), 0.2)) / 1e8, 1.0, 1e-9);
}

#[test]
fn an_emitter_keeps_its_speed_and_its_rate_beside_a_wall() {
    let emitter = "emitter = [{ position = [0, 0], heading = 90, speed = 340, rate = 47 }]";
    let end = run(&(scene("", &[], &["points = [[1, -2], [1, 2]]"]) + emitter), 1.0);
    assert_eq!(end.bodies().filter(|body| body.position.x < 1.0).count(), 47);
    end.bodies().for_each(|body| near(body.velocity.length(), 340.0, 1e-9));
}

#[test]
fn springs_moving_walls_slides_and_seek_give_their_whole_speed() {
    let slow = "position = [0, 0], velocity = [1, 0]";
    let spring = "points = [[0.3, -1], [0.3, 1]], launch_vx = -400, restitution = 2";
    near(fastest(&run(&scene("", &[slow], &[spring]), 0.5)), 400.0, 1e-9);
    let piston = "points = [[-1, -2], [-1, 2]], piston = 400, piston_speed = 150";
    let end = run(&scene("size = [1000, 4]", &["position = [0, 0]"], &[piston]), 0.5);
    near(fastest(&end), 300.0, 1e-6);
    let world = "size = [1000, 4], gravity = [300, -10], restitution = 0";
    near(fastest(&run(&scene(world, &["position = [-400, -1.8]"], &[]), 1.0)), 300.0, 1e-9);
    let seek = "seek = { target = [400, 0], strength = 300 }";
    let end = run(&(scene("size = [1000, 4]", &["position = [-400, 0]"], &[]) + seek), 1.0);
    near(fastest(&end), 300.0, 1e-9);
}

#[test]
fn a_game_in_pixels_has_its_forces_its_paddle_and_its_bumpers() {
    let mut settings = WorldSettings::default();
    settings.size = DVec2::new(800.0, 600.0);
    let mut app = App::new();
    let world = app.insert_resource(settings).add_plugins(PhysicsPlugin::default()).world_mut();
    let ball = |y: f64| (Hitbox::Circle { radius: 8.0 }, Position(DVec2::Y * y));
    let upright = |x: f64, y: f64| Wall::line(DVec2::new(x, y - 20.0), DVec2::new(x, y + 20.0));
    world.spawn(upright(100.0, 100.0).with_restitution(1.5));
    world.spawn((upright(-50.0, -100.0), Paddle::new(DVec2::new(300.0, -100.0), 250.0)));
    let balls = [
        world.spawn((ball(0.0), ConstantForce(DVec2::X * 900.0))).id(),
        world.spawn((ball(100.0), Velocity(DVec2::X * 400.0))).id(),
        world.spawn(ball(-100.0)).id(),
    ];
    (0..30).for_each(|_| world.run_schedule(FixedUpdate));
    for (ball, speed) in balls.into_iter().zip([450.0, -600.0, 500.0]) {
        at(world.get::<Velocity>(ball).unwrap().0, speed, 0.0);
    }
}

#[test]
fn k_above_one_takes_nothing_from_a_body_that_is_too_fast_for_a_runaway() {
    near(fastest(&run(&scene("restitution = 2", &[BULLET], &[]), 2.0)), 340.0, 1e-9);
    let pair = [BULLET, "position = [0, 0.2], velocity = [0, -30], mass = 3"];
    let [elastic, lively] = [1, 2].map(|k| {
        run(&scene(&format!("{COLLIDING}, restitution = {k}, open = true"), &pair, &[]), 0.05)
    });
    assert!(body(&lively, 1).bounces == 1 && lively.state_hash() == elastic.state_hash());
}

#[test]
fn a_runaway_stops_at_100_in_a_small_arena() {
    let ball = "position = [0, 0], velocity = [2.5, 1.5]";
    for law in ["normal", "whole"] {
        let end = run(&scene(&format!("restitution = 2, law = '{law}'"), &[ball], &[]), 120.0);
        near(fastest(&end), 100.0, 1e-6);
        assert!(body(&end, 0).position.abs().cmple(DVec2::new(2.800001, 1.800001)).all());
    }
}

#[test]
fn a_runaway_stops_among_bodies_in_corners_and_with_spin() {
    let gas = swarm("restitution = 2", "count = 40, radius = 0.1, speed = 2");
    near(fastest(&run(&gas, 10.0)), 100.0, 1e-6);
    let diagonal = "position = [0, 0], velocity = [2, 2]";
    let end = run(&scene("size = [4, 4], restitution = 2, friction = 0.1", &[diagonal], &[]), 20.0);
    near(fastest(&end), 100.0, 1e-6);
    let rough = format!("{EARTH}, restitution = 3, friction = 0.5, inertia = 'disc', grip = 1");
    // Spin that a bounce turns into speed is not cut, so this body wanders between 200 and 400 m/s.
    let mut discs = run(&swarm(&rough, "count = 20, radius = 0.1, speed = 2"), 5.0);
    for _ in 0..20 {
        advance(&mut discs, 1.0);
        assert!((90.0..500.0).contains(&fastest(&discs)), "{}", fastest(&discs));
    }
}

#[test]
fn a_wall_that_moves_by_itself_feeds_no_runaway() {
    for wall in [
        "points = [[-1.5, 0], [1.5, 0]], spin = 720",
        "points = [[0, -2], [0, 2]], slide = [2, 0], period = 0.3",
    ] {
        for (collisions, most) in [(false, 100.000001), (true, 250.0)] {
            let world = format!("ball_collisions = {collisions}");
            let text =
                scene(&world, &[], &[wall]) + "swarm = [{ count = 10, radius = 0.05, speed = 3 }]";
            let top = fastest(&run(&text, 60.0));
            assert!((40.0..most).contains(&top), "{top} with {wall}");
        }
    }
}

#[test]
fn a_slow_piston_heats_a_gas_at_a_molecules_speed_in_full() {
    let piston = "wall = [{ points = [[2.9, -2], [2.9, 2]], piston = -0.05, piston_speed = 1 }]";
    let gas =
        swarm("", "count = 100, radius = 0.002, speed = 500, region = [-3, -2, 2.8, 2]") + piston;
    let gas = gas.replace(COLLIDING, "ball_collisions = false");
    let along_x = |it: &Simulation| it.bodies().map(|body| body.velocity.x.powi(2)).sum::<f64>();
    // Half the length gives twice the speed.
    near(along_x(&run(&gas, 3.0)) / along_x(&start(&gas)), 4.0, 0.02);
}
