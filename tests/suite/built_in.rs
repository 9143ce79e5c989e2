//! The scenes that come with the game.

use std::collections::{BTreeMap, HashMap};

use bevy::prelude::Component;
use rebond::{
    Scene,
    prelude::*,
    scene::{BUILT_IN, BuiltIn},
};

use crate::support::*;

#[test]
fn every_scene_file_is_embedded_and_runs() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scenes")).unwrap();
    assert_eq!(folder.count(), BUILT_IN.len());
    for built_in in BUILT_IN {
        let scene = Scene::load(built_in.name, &[]).unwrap();
        assert!(!scene.name().is_empty() && scene.warnings().is_empty(), "{}", built_in.name);
        let end = run(built_in.text, 0.5);
        let is_moving = end.bodies().any(|body| body.velocity != DVec2::ZERO);
        let waits = ["[level]", "[cascade]", "[race]"].iter().any(|it| built_in.text.contains(it));
        assert!(is_moving || waits, "{}", built_in.name);
    }
}

#[test]
fn the_playground_does_not_run_down() {
    let mut simulation = run(BUILT_IN[0].text, 300.0);
    let before: Vec<u64> = simulation.bodies().map(|body| body.bounces).collect();
    advance(&mut simulation, 10.0);
    assert!(before.len() > 20 && simulation.bodies().count() == before.len());
    assert!(simulation.bodies().zip(before).all(|(body, before)| body.bounces > before));
}

#[test]
fn each_stage_of_the_chain_reaction_sets_off_the_next() {
    const HEAVY: usize = 0;
    const LIGHT: usize = 1;
    const MARBLE: usize = 2;
    fn place(simulation: &Simulation, ball: usize) -> DVec2 {
        simulation.bodies().nth(ball).unwrap().position
    }
    fn any<C: Component>(simulation: &Simulation, is_so: fn(&C) -> bool) -> bool {
        simulation.world().try_query::<&C>().unwrap().iter(simulation.world()).any(is_so)
    }
    type Stage = (&'static str, fn(&Simulation) -> bool);
    let stages: [Stage; 10] = [
        ("timed gate", |it| any::<Gate>(it, |gate| gate.is_open() && gate.opened_by.is_none())),
        ("flap", |it| any::<WallMotion>(it, |flap| flap.pivot.y > 3.0 && flap.turned > 30.0)),
        ("drop", |it| place(it, HEAVY).y < -1.0),
        ("seesaw", |it| any::<WallMotion>(it, |bar| bar.pivot.x < -4.0 && bar.turned > 20.0)),
        ("portal", |it| place(it, LIGHT).y > 3.0),
        ("switch", |it| any::<Gate>(it, |gate| gate.is_open() && gate.opened_by.is_some())),
        ("wheel", |it| place(it, MARBLE).distance(DVec2::new(1.3, 0.9)) < 1.0),
        ("pit", |it| place(it, MARBLE).y < -2.0),
        ("lift", |it| place(it, MARBLE).x > 4.9),
        ("way back", |it| place(it, MARBLE).y > 3.0),
    ];
    let text = BuiltIn::named("chain-reaction").unwrap().text;
    let (mut simulation, mut seen) = (run(text, 0.0), Vec::new());
    for _ in 0..40 * 60 {
        simulation.run(1);
        let new = stages.iter().find(|(name, is_on)| !seen.contains(name) && is_on(&simulation));
        seen.extend(new.map(|(name, _)| *name));
    }
    assert_eq!(seen, stages.map(|(name, _)| name));
    // The marbles go round for good, and none is lost or stuck.
    advance(&mut simulation, 60.0);
    let before: Vec<u64> = simulation.bodies().map(|body| body.bounces).collect();
    advance(&mut simulation, 15.0);
    let moving = simulation.bodies().zip(before).filter(|(body, before)| body.bounces > *before);
    assert_eq!(moving.count(), 7);

    let unopened = run(&text.replace("opens_at = 1.5", "opens_at = 100"), 20.0);
    assert!(stages.iter().all(|(_, is_on)| !is_on(&unopened)));
}

/// Runs a scene for `before` seconds as it is, and then for `after` seconds with a `change`.
fn opening(name: &str, [before, after]: [f64; 2], change: &str) -> Simulation {
    let folder = tempfile::tempdir().unwrap();
    let (path, start) =
        (folder.path().join("a.toml"), run(BuiltIn::named(name).unwrap().text, before));
    std::fs::write(&path, start.capture().to_toml().unwrap()).unwrap();
    let scene = Scene::load(&path, &[change.parse().unwrap()]).unwrap();
    let mut simulation = Simulation::new(&scene).unwrap();
    advance(&mut simulation, after);
    simulation
}

#[test]
fn within_two_seconds_k_sets_how_high_the_first_scenes_stream_bounces() {
    for (name, floor, source) in [("welcome", 1.2, 4.5), ("welcome-upright", 1.4, 5.5)] {
        let heights = ["0", "0.5", "1"].map(|k| {
            let end = opening(name, [8.0, 2.0], &format!("world.restitution={k}"));
            let bounced = end.bodies().filter(|body| body.bounces > 0 && body.wheel.is_none());
            bounced.map(|body| (body.position.y - floor) / (source - floor)).fold(0.0, f64::max)
        });
        // A peak is K squared times the drop.
        for (height, expected) in heights.into_iter().zip([0.0, 0.25, 1.0]) {
            near(height, expected, 0.06);
        }
    }
}

#[test]
fn the_reverse_angle_sorts_the_first_scenes_wheels_from_right_to_left_over_its_whole_range() {
    let wide = [5, 30, 60, 90, 120, 150, 180];
    for (name, leftmost, spacing, angles) in
        [("welcome", -5.6, 2.05, &wide[..]), ("welcome-upright", -2.8, 2.3, &[20, 60, 120, 180])]
    {
        for (kept, angle) in angles.iter().enumerate() {
            let mut simulation = opening(name, [3.0, 2.0], &format!("world.reverse_angle={angle}"));
            // Each stream is known by the place where its wheels are first seen after a bounce.
            let (mut seen, mut streams) = (HashMap::new(), BTreeMap::new());
            for _ in 0..60 {
                advance(&mut simulation, 1.0 / 60.0);
                for body in simulation.bodies() {
                    let Some(wheel) = body.wheel else { continue };
                    if seen.insert(body.id, body.bounces) == Some(0) && body.bounces == 1 {
                        streams.insert(
                            ((body.position.x - leftmost) / spacing).round() as i32,
                            wheel.reversals,
                        );
                    }
                }
            }
            let expected = (0..angles.len() - 1).map(|stream| u64::from(stream >= kept));
            assert_eq!(
                Vec::from_iter(streams.into_values()),
                Vec::from_iter(expected),
                "{name} {angle}"
            );
        }
    }
}

#[test]
fn the_first_scene_neither_runs_down_nor_fills_up() {
    for name in ["welcome", "welcome-upright"] {
        let end = run(BuiltIn::named(name).unwrap().text, 300.0);
        let flying = end.bodies().filter(|body| body.velocity.y.abs() > 1.0).count();
        assert!(flying > 20 && end.bodies().count() < 70, "{name}");
    }
}
