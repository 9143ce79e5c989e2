//! Results that no change may move by a bit.

use rebond::{Scene, prelude::*, scene::BUILT_IN};

use crate::support::*;

#[test]
fn every_built_in_scene_and_sample_has_its_pinned_state_hashes() {
    let pins = include_str!("../samples/state-hashes.txt");
    let pins: Vec<&str> = pins.lines().filter(|line| !line.starts_with('#')).collect();
    let names = BUILT_IN.iter().map(|scene| scene.name);
    let samples = ["tests/samples/format-1.toml", "tests/samples/format-1-saved.toml"];
    let hashes = |name: &str| {
        let mut simulation = Simulation::new(&Scene::load(name, &[]).unwrap()).unwrap();
        [0.25, 1.0, 10.0].into_iter().fold(name.to_owned(), |line, until: f64| {
            let seconds = until - simulation.seconds();
            advance(&mut simulation, seconds);
            format!("{line} {:016x}", simulation.state_hash())
        })
    };
    let lines: Vec<String> = names.chain(samples).map(hashes).collect();
    let moved: Vec<_> = lines.iter().filter(|line| !pins.contains(&line.as_str())).collect();
    assert!(moved.is_empty() && lines.len() == pins.len(), "{moved:#?}");
}
