//! A world with no border.

use bevy::ecs::system::RunSystemOnce;
use rebond::prelude::*;

use crate::support::*;

#[test]
fn a_body_flies_out_of_the_arena_and_is_removed_far_from_it() {
    let balls = ["position = [0, 0], velocity = [7, 0]", "position = [-50, 9]"];
    let mut simulation = start(&scene("open = true", &balls, &[]));
    let count = |it: Predictor| it.path(DVec2::ZERO, 7.0 * DVec2::X, Hitbox::default()).count();
    assert_eq!(simulation.world_mut().run_system_once(count).unwrap(), 516);
    let shot = body(&simulation, 0).entity;
    simulation.run(514);
    assert_eq!((simulation.bodies().count(), body(&simulation, 0).bounces), (2, 0));
    assert_eq!(
        start(&simulation.capture().to_toml().unwrap()).state_hash(),
        simulation.state_hash()
    );
    simulation.run(1);
    let [Escaped { body: gone, position, .. }] = messages(simulation.world_mut())[..] else {
        panic!()
    };
    assert_eq!((gone, simulation.bodies().count()), (shot, 1));
    at(position, 515.0 * 7.0 / 60.0, 0.0);
}

#[test]
fn walls_and_bodies_meet_beyond_the_arena() {
    let balls = ["position = [0, 0], velocity = [-10, 0]", "position = [-10, 0]"];
    let text =
        scene("open = true, ball_collisions = true", &balls, &["center = [-20, 0], radius = 1"]);
    let simulation = run(&text, 2.0);
    at(body(&simulation, 0).position, -9.6, 0.0);
    at(body(&simulation, 1).position, -17.2, 0.0);
}

#[test]
fn a_cloud_that_spreads_out_keeps_its_momentum_and_its_energy() {
    let text = swarm("open = true", "count = 3000, radius = 0.02, speed = 5");
    let (first, last) = (start(&text), run(&text, 2.0));
    assert!(last.bodies().filter(|body| body.bounces > 0).count() > 2000);
    let [before, after] = [first, last].map(|cloud| Totals::of(cloud.world()));
    assert!(after.momentum.abs_diff_eq(before.momentum, 1e-8));
    near(after.kinetic / before.kinetic, 1.0, 1e-12);
}
