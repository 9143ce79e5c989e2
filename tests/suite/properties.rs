//! What holds in every scene.

use rebond::{Scene, physics::SolverDiagnostics, prelude::*};

use crate::{random_scene::*, support::*};

fn maze(seed: u64, may_gain_energy: bool) -> RandomScene {
    let mut generated = RandomScene::new(seed, may_gain_energy);
    generated.world().walls(7).balls(8);
    generated
}

#[test]
fn no_body_crosses_a_wall_or_stops_being_finite() {
    for (generated, mut simulation) in started(100, |seed| maze(seed, seed % 4 < 2)) {
        check_containment(&mut simulation, 300)
            .unwrap_or_else(|fault| panic!("{fault}\n{}", generated.text));
    }
}

#[test]
fn k_up_to_one_adds_no_energy() {
    for (generated, mut simulation) in started(150, |seed| maze(seed, false)) {
        // With drag, a tick's parabola is off the true path by up to k g dt³/12 (docs/physics.md).
        let WorldSettings { drag, gravity, tick_rate, .. } = *settings(&simulation);
        let mass: f64 = simulation.bodies().map(|body| body.mass).sum();
        let allowed =
            1e-7 + mass * drag.powi(3) * gravity.length_squared() / tick_rate.powi(5) / 576.0;
        for tick in 0..400 {
            let before = energy(&simulation);
            simulation.run(1);
            let gain = energy(&simulation) - before;
            assert!(gain < allowed, "tick {tick} added {gain} J\n{}", generated.text);
        }
    }
}

#[test]
fn a_run_repeats_bit_for_bit_on_any_number_of_threads() {
    let crowded_maze = |seed| {
        let mut generated = maze(seed, true);
        generated.line("[[swarm]]\ncount = 9000\nradius = 0.02\nspeed = 3\nlook = 'wheel'");
        generated
    };
    for (generated, _) in started(5, crowded_maze) {
        let hashes = [1, 1, 2, 5].map(|threads| {
            let mut simulation = generated.start(threads);
            simulation.run(20);
            assert_eq!(simulation.bodies().count(), 9008);
            simulation.state_hash()
        });
        assert_eq!(hashes, [hashes[0]; 4], "{}", generated.text);
    }
}

fn crowd(seed: u64, may_gain_energy: bool) -> RandomScene {
    let mut generated = RandomScene::new(seed, may_gain_energy);
    generated.world().line("ball_collisions = true\nmax_speed = 30").walls(3).balls(3);
    generated
        .line("[[wall]]\npoints = [[-3, -1], [3, 0]]\n[[wall]]\ncenter = [1, 1]\nradius = 0.9");
    for _ in 0..2 {
        generated.line("[[swarm]]\ncount = 40\nspeed = 2").kind(&[0.04, 0.1, 0.15]);
    }
    generated
}

#[test]
fn colliding_bodies_push_nobody_through_a_wall() {
    for (generated, mut simulation) in started(24, |seed| crowd(seed, seed % 4 < 2)) {
        check_containment(&mut simulation, 150)
            .unwrap_or_else(|fault| panic!("{fault}\n{}", generated.text));
    }
}

#[test]
fn colliding_bodies_never_have_more_energy_than_they_began_with() {
    for (generated, mut simulation) in started(24, |seed| crowd(seed, false)) {
        let first = energy(&simulation);
        for tick in 0..200 {
            simulation.run(1);
            let ratio = energy(&simulation) / first;
            assert!(ratio < 1.0 + 1e-9, "tick {tick} has {ratio} of it\n{}", generated.text);
        }
    }
}

#[test]
fn colliding_bodies_conserve_momentum() {
    for seed in seeds(24) {
        let mut generated = RandomScene::new(seed, false);
        let (restitution, friction) =
            (generated.pick(&[0.0, 0.4, 1.0]), generated.pick(&[0.0, 0.5]));
        generated.line("[world]\nsize = [200, 200]\nball_collisions = true");
        generated.line(format_args!("restitution = {restitution}\nfriction = {friction}"));
        // Two slabs squeeze the crowd, so that it has lasting contacts too.
        for side in [-1, 1] {
            let slab = format!("position = [{}, 0]\nvelocity = [{}, 0]", 2 * side, -2 * side);
            generated.line(format_args!("[[ball]]\n{slab}\nbox = [0.5, 6]\nmass = 300"));
        }
        generated
            .line("[[swarm]]\ncount = 100\nspeed = 1\nregion = [-1.7, -1.5, 1.7, 1.5]")
            .kind(&[0.06, 0.12]);
        let mut simulation = generated.start(1);
        let momentum = |simulation: &Simulation| {
            simulation.bodies().map(|body| body.velocity * body.mass).sum::<DVec2>()
        };
        let before = momentum(&simulation);
        simulation.run(120);
        assert!(simulation.bodies().map(|body| body.bounces).sum::<u64>() > 50);
        assert!(momentum(&simulation).abs_diff_eq(before, 1e-8), "{}", generated.text);
    }
}

#[test]
fn a_colliding_crowd_has_one_state_on_any_number_of_threads() {
    for world in ["restitution = 1", "restitution = 0.2, friction = 0.2, gravity = [0, -40]"] {
        let text = format!(
            "world = {{ size = [12, 6], ball_collisions = true, {world} }}
            swarm = [
                {{ count = 300, box = [0.2, 0.1], look = 'track' }},
                {{ count = 4500, radius = 0.04, speed = 2 }},
            ]"
        );
        let hashes = [1, 2, 7].map(|threads| {
            let scene = Scene::parse(&text, "crowd").unwrap();
            let mut simulation = Simulation::with_threads(&scene, Threads::new(threads)).unwrap();
            simulation.run(40);
            simulation.state_hash()
        });
        assert_eq!(hashes, [hashes[0]; 3]);
    }
}

/// One thread puts a gas through one queue, and several threads cut it into strips where they can.
#[test]
fn a_large_gas_has_the_same_impacts_in_the_same_order_on_any_number_of_threads() {
    let extras = [
        "",
        "ball = [{ position = [0, 3], velocity = [9, -40], radius = 0.2, mass = 500 }]",
        "wall = [{ points = [[-3, -4], [3, 5]], restitution = 0.8 }, { points = [[4, -1], [4, 1]], spin = 40 }]",
    ];
    for (seed, extra) in extras.into_iter().enumerate() {
        let text = format!(
            "seed = {seed}
            world = {{ {COLLIDING}, size = [14, 22], gravity = [0, -{seed}], friction = 0.0{seed} }}
            swarm = [{{ count = 6000, radius = 0.05, speed = 2 }}, {{ count = 300, box = [0.06, 0.1], mass = 3 }}]
            {extra}"
        );
        let scene = Scene::parse(&text, "test").unwrap();
        let [one, two, three] = [1, 2, 3].map(|threads| {
            let mut gas = Simulation::with_threads(&scene, Threads::new(threads)).unwrap();
            let mut impacts = Vec::new();
            for _ in 0..60 {
                impacts.extend(gas.tick().map(|hit| (hit.body, hit.time, hit.velocity_after)));
            }
            let paths = *gas.world().resource::<SolverDiagnostics>();
            assert_eq!(paths.strip_ticks >= 15, threads > 1, "{paths:?} with {extra}");
            (gas.state_hash(), impacts)
        });
        assert!(one.1.len() > 10_000 && one == two && one == three, "with {extra}");
    }
}
