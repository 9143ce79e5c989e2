//! The scenes that come with the game.

use std::collections::HashMap;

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
        assert!(
            is_moving || built_in.name.starts_with("level-") || built_in.text.contains("[cascade]"),
            "{}",
            built_in.name
        );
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
    for (name, floor, source) in [("welcome", 1.05, 4.3), ("welcome-upright", 1.25, 5.0)] {
        let heights = ["0", "0.5", "1"].map(|k| {
            let end = opening(name, [8.0, 2.0], &format!("world.restitution={k}"));
            let bounced = end.bodies().filter(|body| body.bounces > 0);
            bounced.map(|body| (body.position.y - floor) / (source - floor)).fold(0.0, f64::max)
        });
        // A peak is K squared times the drop.
        for (height, expected) in heights.into_iter().zip([0.0, 0.25, 1.0]) {
            near(height, expected, 0.06);
        }
    }
}

#[test]
fn the_first_scenes_wheels_reverse_at_30_degrees_and_not_at_150() {
    for name in ["welcome", "welcome-upright"] {
        let [often, never] = [30, 150].map(|angle| {
            let mut simulation = opening(name, [8.0, 0.0], &format!("world.reverse_angle={angle}"));
            let counts = |simulation: &Simulation| -> HashMap<_, _> {
                simulation.bodies().filter_map(|it| Some((it.id, it.wheel?.reversals))).collect()
            };
            let before = counts(&simulation);
            advance(&mut simulation, 2.0);
            let after = counts(&simulation);
            assert!(after.len() >= 4, "{name}");
            after.iter().filter(|(id, count)| *count > before.get(id).unwrap_or(&0)).count()
        });
        assert!(often >= 3 && never == 0, "{name}: {often} {never}");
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
