//! The scenes that come with the game.

use rebond::{prelude::*, scene::BUILT_IN};

use crate::support::*;

#[test]
fn every_scene_file_is_embedded_and_runs() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scenes")).unwrap();
    assert_eq!(folder.count(), BUILT_IN.len());
    for built_in in BUILT_IN {
        let scene = Scene::load(built_in.name, &[]).unwrap();
        assert!(!scene.name().is_empty() && scene.warnings().is_empty(), "{}", built_in.name);
        let end = run(built_in.text, 0.5);
        assert!(end.bodies().any(|body| body.velocity != DVec2::ZERO), "{}", built_in.name);
    }
}

#[test]
fn the_playground_does_not_run_down() {
    let mut simulation = run(BUILT_IN[0].text, 300.0);
    let before: Vec<u64> = simulation.bodies().map(|body| body.bounces).collect();
    advance(&mut simulation, 10.0);
    assert!(simulation.bodies().zip(before).all(|(body, before)| body.bounces > before));
}
