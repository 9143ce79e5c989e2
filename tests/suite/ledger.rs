//! The energy ledger.

use rebond::{
    physics::{SolverDiagnostics, Work},
    prelude::*,
};

use crate::{command_line::rebond, random_scene::*, support::*};

/// Gives the entries, and the largest error on the way, which leaves out what trapped bodies lose.
fn account(mut simulation: Simulation, ticks: u32) -> (Work, f64) {
    Ledger::open(simulation.world_mut());
    let (mut worst, mut error, mut lost) = (0.0f64, 0.0, 0.0);
    let traps =
        |it: &Simulation| it.world().resource::<SolverDiagnostics>().fallbacks.trapped_bodies;
    for _ in 0..ticks {
        let before = (traps(&simulation), error);
        simulation.run(1);
        error = simulation.world().resource::<Ledger>().error(&Totals::of(simulation.world()));
        if traps(&simulation) > before.0 {
            lost += f64::min(error - before.1, 0.0);
        }
        // `max` would pass over an error that is not a number.
        assert!(error.is_finite());
        worst = worst.max((error - lost).abs());
    }
    (simulation.world().resource::<Ledger>().work, worst)
}

#[test]
fn each_cause_gets_its_own_entry_and_no_other() {
    let dragged = 2.0 * ((-2.0f64).exp() - 1.0);
    let sliding = "position = [-2, -1.8], velocity = [2, 0], mass = 3";
    for (text, expected) in [
        (
            scene("restitution = 0.5", &["position = [0, 0], velocity = [4, 0]"], &[]),
            [-6.0, 0.0, 0.0, 0.0, 0.0],
        ),
        (scene(&format!("{EARTH}, friction = 0.5"), &[sliding], &[]), [0.0, -6.0, 0.0, 0.0, 0.0]),
        (
            scene("drag = 1", &["position = [0, 0], velocity = [2, 0]"], &[]),
            [0.0, 0.0, dragged, 0.0, 0.0],
        ),
        (scene("", &["position = [-2, 0]"], &[]) + "seek.strength = 2", [0.0, 0.0, 0.0, 2.0, 0.0]),
        (
            "emitter = [{ position = [0, 0], rate = 5, speed = 1 }]".to_owned(),
            [0.0, 0.0, 0.0, 0.0, 2.5],
        ),
        // From (4, -3) to (3.55, 1.5): the normal impulse is 4.5.
        (
            scene(
                "restitution = 0.5, friction = 0.1",
                &["position = [-2, -1], velocity = [4, -3]"],
                &[],
            ),
            [-3.375, 0.5 * (3.55 * 3.55 - 16.0), 0.0, 0.0, 0.0],
        ),
        (
            scene(
                "restitution = 0, ball_collisions = true",
                &["position = [-1, 0], velocity = [2, 0]", "position = [0, 0]"],
                &[],
            ),
            [-1.0, 0.0, 0.0, 0.0, 0.0],
        ),
    ] {
        let (Work { bounces, friction, drag, seek, edits, .. }, error) = account(start(&text), 60);
        for (entry, expected) in [bounces, friction, drag, seek, edits].into_iter().zip(expected) {
            assert!((entry - expected).abs() < 1e-9, "{entry} is not {expected}\n{text}");
        }
        assert!(error < 1e-9);
    }
}

#[test]
fn a_lone_body_leaves_under_a_microjoule_unexplained() {
    let make = |seed| {
        let mut generated = RandomScene::new(seed, seed % 4 < 2);
        let collide = generated.pick(&[true, false]);
        generated.world().line(format_args!("ball_collisions = {collide}")).walls(5);
        if seed % 3 == 0 {
            generated.line("spin = 70\nslide = [1, 0.5]");
        }
        generated.balls(1);
        generated
    };
    for (generated, simulation) in started(200, make) {
        let (_, error) = account(simulation, 400);
        assert!(error < 1e-6, "{error}\n{}", generated.text);
    }
}

#[test]
fn what_a_rod_takes_from_an_impact_is_entered_as_a_bounce() {
    let balls = [
        "position = [0, 0], radius = 0.1, rod = { anchor = [0, -1] }",
        "position = [0.1, 0.5], radius = 0.1, velocity = [0, -2]",
    ];
    let (work, error) =
        account(start(&scene("restitution = 1, ball_collisions = true", &balls, &[])), 24);
    // The impact is 30° off the rod, so the rod stops 3/4 of the striker's 2 m/s.
    assert!((work.bounces + 1.125).abs() < 1e-6 && error < 1e-6, "{work:?}, {error}");
}

#[test]
fn a_lossy_gas_is_accounted_for_and_a_pile_nearly() {
    let crowd = "swarm = [{ count = 300, radius = 0.05, speed = 3 }]";
    let gas = "world = { ball_collisions = true, restitution = 0.98, friction = 0.01, drag = 0.1 }";
    assert!(account(start(&format!("{gas}\n{crowd}\nseek.strength = 1")), 120).1 < 1e-6);
    let pile =
        format!("world = {{ {EARTH}, ball_collisions = true, restitution = 0.3, friction = 0.3 }}");
    let (work, error) = account(start(&format!("{pile}\n{crowd}")), 300);
    assert!(work.bounces < 0.0 && work.friction < 0.0 && work.drag == 0.0, "{work:?}");
    assert!(error < 0.01 * work.total().abs(), "{error} of {work:?}");
}

#[test]
fn an_unlisted_cause_shows_as_the_error() {
    let mut simulation = start(&scene("", &["position = [0, 0]"], &[]));
    Ledger::open(simulation.world_mut());
    let ball = body(&simulation, 0).entity;
    simulation.world_mut().get_mut::<Velocity>(ball).unwrap().x = 2.0;
    simulation.run(10);
    assert_eq!(simulation.world().resource::<Ledger>().error(&Totals::of(simulation.world())), 2.0);
}

#[test]
fn keeping_it_changes_no_bit_of_the_motion() {
    for name in ["playground", "fountain", "ball-pit"] {
        let text = rebond::scene::BuiltIn::named(name).unwrap().text;
        let mut kept = start(text);
        Ledger::open(kept.world_mut());
        kept.run(90);
        assert_eq!(kept.state_hash(), run(text, 1.5).state_hash());
    }
}

#[test]
fn run_prints_it() {
    let arguments = "run gravity --seconds 1.25 --every 1 --energy --set world.gravity=[0,0] \
        --set world.restitution=0 --set ball.position=[0,0] --set ball.velocity=[4,0]";
    let output = rebond().args(arguments.split(' ')).output().unwrap();
    let expected = "t,kinetic,potential,bounces,friction,drag,seek,edits,error\n\
        0,8,0,0,0,0,0,0,0\n1,0,0,-8,0,0,0,0,0\n1.25,0,0,-8,0,0,0,0,0\n";
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
}
