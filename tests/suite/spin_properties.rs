//! What holds in any scene with spin, belts and strings.

use rebond::{physics::SolverDiagnostics, prelude::*};

use crate::{random_scene::*, support::*};

const TICKS: u32 = 180;

/// The bodies pass through each other in a third of the scenes. The rest collide, half with a heap.
fn scene(seed: u64, may_gain_energy: bool) -> RandomScene {
    let mut generated = RandomScene::new(seed, may_gain_energy);
    generated.spinning_world().line(format_args!("ball_collisions = {}", !seed.is_multiple_of(3)));
    for _ in 0..generated.pick(&[0, 2, 4]) {
        generated.walls(1).traction();
    }
    for _ in 0..6 {
        generated.spinning_ball();
    }
    if seed % 3 == 2 {
        generated
            .line("[[swarm]]\ncount = 50\nradius = 0.16\nspeed = 2\nspin = 300\ninertia = 'disc'");
    }
    generated
}

fn total_energy(simulation: &Simulation) -> f64 {
    Totals::of(simulation.world()).energy()
}

#[test]
fn the_ledger_balances() {
    for (generated, mut simulation) in started(60, |seed| scene(seed, seed % 4 < 2)) {
        Ledger::open(simulation.world_mut());
        let share = if settings(&simulation).ball_collisions { 1e-3 } else { 1e-8 };
        let fallbacks = |it: &Simulation| it.world().resource::<SolverDiagnostics>().fallbacks;
        let (mut most, mut error, mut of_fallbacks) = (1.0f64, 0.0, 0.0);
        for tick in 0..TICKS {
            most = most.max(total_energy(&simulation));
            let before = (fallbacks(&simulation), error);
            simulation.run(1);
            let ledger = simulation.world().resource::<Ledger>();
            error = ledger.error(&Totals::of(simulation.world()));
            // What a fallback gets wrong is entered as the error, so it has a bound of its own.
            // A runaway has no such bound, since many times the energy passes through each tick.
            if fallbacks(&simulation) != before.0 {
                of_fallbacks += error - before.1;
            }
            let report = format!("tick {tick}: {error} J of {most}, {of_fallbacks} in fallbacks");
            assert!((error - of_fallbacks).abs() < share * most, "{report}\n{}", generated.text);
            assert!(
                generated.may_gain_energy || of_fallbacks.abs() < 0.01 * most,
                "{report}\n{}",
                generated.text
            );
        }
    }
}

#[test]
fn no_energy_is_gained_without_a_belt() {
    for (generated, mut simulation) in started(60, |seed| scene(seed, false)) {
        // Mending an overlap lifts a pile a little, by less than it had sunk.
        let has_piles = settings(&simulation).ball_collisions;
        let first = total_energy(&simulation).max(1.0);
        let mut least = total_energy(&simulation);
        for tick in 0..TICKS {
            simulation.run(1);
            let now = total_energy(&simulation);
            assert!(
                now < least + 1e-9 * first,
                "tick {tick}: {now} after {least}\n{}",
                generated.text
            );
            least = if has_piles { least } else { least.min(now) };
        }
    }
}

#[test]
fn no_string_is_overstretched_and_no_body_enters_a_wall() {
    for (generated, mut simulation) in started(60, |seed| scene(seed, seed % 4 < 2)) {
        for tick in 0..TICKS {
            let fault = check_containment(&mut simulation, 1);
            fault.unwrap_or_else(|fault| panic!("after {tick}, {fault}\n{}", generated.text));
            for ball in simulation.bodies() {
                let Some(rope) = simulation.world().get::<Rope>(ball.entity) else { continue };
                let stretch = ball.position.distance(rope.anchor) - rope.length;
                let strain = if rope.is_rod { stretch.abs() } else { stretch };
                assert!(strain < 1e-9, "tick {tick}: {strain} m, {ball:?}\n{}", generated.text);
            }
        }
    }
}

#[test]
fn a_save_resumes_bit_for_bit() {
    for (generated, mut simulation) in started(60, |seed| scene(seed, seed % 4 < 2)) {
        simulation.run(70);
        let mut resumed = start(&simulation.capture().to_toml().unwrap());
        simulation.run(60);
        resumed.run(60);
        assert_eq!(resumed.state_hash(), simulation.state_hash(), "{}", generated.text);
    }
}

#[test]
fn a_crowd_that_meets_no_wall_keeps_its_angular_momentum() {
    for seed in seeds(12) {
        let (count, restitution) = [(12, 1.0), (40, 0.5), (150, 0.1)][seed as usize % 3];
        let swarm = |side: f64, spin: u32| {
            format!(
                "{{ count = {count}, radius = 0.1, region = [{}, -1.5, {}, 1.5], speed = 1, spin = {spin} }}",
                side.min(0.0),
                side.max(0.0)
            )
        };
        let mut crowd = start(&format!(
            "seed = {seed}
            world = {{ {COLLIDING}, size = [200, 200], restitution = {restitution}, friction = 0.5, inertia = 'disc', grip = 0.5, rolling_resistance = 0.05 }}
            swarm = [{}, {}]",
            swarm(-2.5, 2000),
            swarm(2.5, 900),
        ));
        let momentum = |crowd: &Simulation| -> f64 {
            let own = |body: BodyState| {
                0.005 * body.spin.unwrap().rate.to_radians() + body.position.perp_dot(body.velocity)
            };
            crowd.bodies().map(own).sum()
        };
        let before = momentum(&crowd);
        advance(&mut crowd, 2.0);
        assert!(crowd.bodies().filter(|body| body.bounces > 0).count() > count / 4);
        // The densest has piles, which keep it less well.
        near(momentum(&crowd), before, count as f64 * if count > 100 { 1e-4 } else { 1e-9 });
    }
}

#[test]
fn a_pile_of_discs_has_one_state_on_any_number_of_threads() {
    let world =
        "size = [8, 6], gravity = [0, -40], restitution = 0.2, friction = 0.3, inertia = 'disc'";
    let scene =
        rebond::Scene::parse(&swarm(world, "count = 3000, radius = 0.04, speed = 2"), "test");
    let [one, three] = [1, 3].map(|threads| {
        let mut pile =
            Simulation::with_threads(scene.as_ref().unwrap(), Threads::new(threads)).unwrap();
        pile.run(50);
        pile.state_hash()
    });
    assert_eq!(one, three);
}
