//! What holds in every scene.

use rebond::prelude::*;

use crate::{random_scene::*, support::*};

fn maze(seed: u64, is_lively: bool) -> Maker {
    let mut maker = Maker::new(seed, is_lively);
    maker.world().walls(7).balls(8);
    maker
}

#[test]
fn no_body_crosses_a_wall_or_stops_being_finite() {
    let mut tried = 0;
    for seed in seeds(150) {
        let maker = maze(seed, seed % 4 < 2);
        if let Some(mut simulation) = maker.start(1) {
            check_containment(&mut simulation, 300)
                .unwrap_or_else(|fault| panic!("{fault}\n{}", maker.text));
            tried += 1;
        }
    }
    assert!(tried * 2 > seeds(150).end);
}

#[test]
fn k_up_to_one_adds_no_energy() {
    for seed in seeds(150) {
        let maker = maze(seed, false);
        let Some(mut simulation) = maker.start(1) else { continue };
        // With drag, a tick's parabola is off the true path by up to k g dt³/12 (docs/physics.md).
        let WorldSettings { drag, gravity, tick_rate, .. } = *settings(&simulation);
        let mass: f64 = simulation.bodies().map(|body| body.mass).sum();
        let allowed =
            1e-7 + mass * drag.powi(3) * gravity.length_squared() / tick_rate.powi(5) / 576.0;
        for tick in 0..400 {
            let before = energy(&simulation);
            simulation.run(1);
            let gain = energy(&simulation) - before;
            assert!(gain < allowed, "tick {tick} added {gain} J\n{}", maker.text);
        }
    }
}

#[test]
fn a_run_repeats_bit_for_bit_on_any_number_of_threads() {
    for seed in seeds(4) {
        let mut maker = maze(seed, true);
        maker.line("[[swarm]]\ncount = 9000\nradius = 0.02\nspeed = 3\nlook = 'wheel'");
        let hashes = [1, 1, 2, 5].map(|threads| {
            let mut simulation = maker.start(threads)?;
            simulation.run(20);
            Some(simulation.state_hash())
        });
        assert_eq!(hashes, [hashes[0]; 4], "{}", maker.text);
    }
}
