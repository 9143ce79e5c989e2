//! Pressure and temperature, pistons and dividers, and bodies on one line.

use rebond::{Scene, physics::SolverDiagnostics, prelude::*};

use crate::{command_line::numbers, support::*};

/// P·A / (N·kT) in the second half of a run.
fn compressibility(text: &str, area: f64, seconds: u32) -> f64 {
    let options = format!("--totals --seconds {seconds} --every {}", f64::from(seconds) / 2.0);
    let [bodies, temperature, pressure] =
        numbers(text, &options, ["bodies", "temperature", "pressure"])[2];
    pressure * area / (bodies * temperature)
}

#[test]
fn hard_discs_have_the_published_pressure() {
    // Kolafa and Rottner, 2006.
    for (fraction, published) in [(0.1, 1.236), (0.2, 1.570), (0.4, 2.829)] {
        let radius = (fraction * 400.0 / (10_000.0 * std::f64::consts::PI)).sqrt();
        let text =
            swarm("size = [20, 20]", &format!("count = 10000, radius = {radius}, speed = 4"));
        near(compressibility(&text, 400.0, 12) / published, 1.0, 0.03);
    }
}

const CYLINDER: &str = "world = { size = [10, 4], ball_collisions = true }
    swarm = [{ count = 1000, radius = 0.005, speed = 8, region = [-5, -2, 3, 2] }]
    wall = [{ points = [[3, -2], [3, 2]], piston = -1, piston_speed = 0.5 }]\n";

#[test]
fn a_slow_piston_that_halves_the_area_doubles_the_temperature_and_the_ledger_has_its_work() {
    let mut simulation = start(CYLINDER);
    Ledger::open(simulation.world_mut());
    advance(&mut simulation, 9.0);
    let (ledger, totals) =
        (simulation.world().resource::<Ledger>(), Totals::of(simulation.world()));
    near(totals.kinetic / ledger.opening, 2.0, 0.08);
    near(ledger.error(&totals) / ledger.opening, 0.0, 1e-9);
    assert_eq!(simulation.bodies().filter(|body| body.position.x < -1.0).count(), 1000);
}

#[test]
fn with_a_piston_the_pressure_is_the_chambers_and_a_thermostat_holds_the_temperature() {
    let text = format!("{CYLINDER}experiment.thermostat = 20");
    near(compressibility(&text, 16.0, 20), 1.0, 0.03);
    let rows = numbers(&text, "--totals --seconds 4 --every 1", ["temperature"]).concat();
    rows[1..].iter().for_each(|temperature| near(*temperature, 20.0, 1e-9));
    let errors = numbers(&text, "--energy --seconds 4", ["error"]).concat();
    near(errors[0], 0.0, 1e-6);
}

#[test]
fn a_scene_saved_in_the_middle_of_a_stroke_resumes_bit_for_bit() {
    let text = format!("{CYLINDER}experiment.thermostat = 20");
    let saved = run(&text, 1.0).capture().to_toml().unwrap();
    assert_eq!(run(&saved, 1.0).state_hash(), run(&text, 2.0).state_hash());
}

#[test]
fn a_divider_that_is_taken_out_stops_nothing() {
    let ball = ["position = [-1, 0], velocity = [2, 0]"];
    for (keys, x) in [("divider = true", -1.4), ("divider = true, taken_out = true", 1.0)] {
        let wall = format!("points = [[0, -2], [0, 2]], {keys}");
        at(body(&run(&scene("", &ball, &[&wall]), 1.0), 0).position, x, 0.0);
    }
}

#[test]
fn on_one_line_bodies_keep_their_order_and_their_energy_whatever_pulls_sideways() {
    let text = swarm(EARTH, "count = 10, speed = 3") + "experiment.one_line = true";
    let order = |simulation: &Simulation| {
        let mut bodies: Vec<_> = simulation.bodies().collect();
        assert!(bodies.iter().all(|body| body.position.y == 0.0 && body.velocity.y == 0.0));
        bodies.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
        bodies.iter().map(|body| body.id).collect::<Vec<_>>()
    };
    let (first, last) = (start(&text), run_conserving(&text, 10.0, 1e-9));
    assert!(closest(&first) > 0.4 - 1e-9 && body(&last, 0).bounces > 10);
    assert_eq!(order(&first), order(&last));
    let error = Scene::parse(&text.replace("count = 10", "count = 16"), "a").unwrap_err();
    assert!(error.to_string().contains("do not fit in one row"), "{error}");
}

#[test]
fn a_line_takes_no_more_than_fits_and_leaves_ropes_and_walls_their_due() {
    for part in [
        "emitter = [{ position = [0, 1], rate = 20 }]",
        "ball = [{ position = [0, 1], rod = { anchor = [0, 1.8] } }]",
        "ball = [{ position = [0, 1] }]\nwall = [{ points = [[-1, 0.05], [1, 0.05]] }]",
    ] {
        let end = run(&format!("world.{COLLIDING}\nexperiment.one_line = true\n{part}"), 4.0);
        let saved = end.capture().to_toml().unwrap();
        assert_eq!(start(&saved).state_hash(), end.state_hash(), "{part}");
        assert!(end.bodies().count() <= 15 && closest(&end) > 0.399, "{part}");
    }
}

#[test]
fn a_large_gas_has_the_same_ledger_on_one_thread_and_on_several() {
    for more in ["", "seek = { strength = 1 }"] {
        let text =
            swarm("size = [12, 40], restitution = 0.9", "count = 9000, radius = 0.04, speed = 3")
                + more;
        let [one, four] = [1, 4].map(|threads| {
            let scene = Scene::parse(&text, "gas").unwrap();
            let mut gas = Simulation::with_threads(&scene, Threads::new(threads)).unwrap();
            Ledger::open(gas.world_mut());
            gas.run(30);
            let paths = *gas.world().resource::<SolverDiagnostics>();
            // Strips cannot enter the work of seek, and so give up each tick that has any.
            let expected = if more.is_empty() { paths.strip_ticks } else { paths.fallbacks.strips };
            assert_eq!(expected > 15, threads > 1, "{paths:?}");
            let ledger = gas.world().resource::<Ledger>();
            [ledger.work.bounces, ledger.work.seek, ledger.error(&Totals::of(gas.world()))]
        });
        assert!(one[0] < -1000.0);
        (0..3).for_each(|entry| near(four[entry], one[entry], 1e-6));
        near(four[2], 0.0, 1e-6);
    }
}

#[test]
fn a_dense_gas_only_warms_as_a_piston_squeezes_it() {
    let mut simulation = start(
        "world = { size = [6, 8], ball_collisions = true }
        swarm = [{ count = 1500, radius = 0.05, speed = 4 }]
        wall = [{ points = [[3, -4], [3, 4]], piston = -0.2, piston_speed = 1.2 }]",
    );
    let energies = [(); 16].map(|()| {
        simulation.run(10);
        energy(&simulation)
    });
    assert!(energies.is_sorted() && energies[15] > 4.0 * energies[0], "{energies:?}");
}
