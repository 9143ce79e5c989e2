//! The scenes that come with the game.

use rebond::{Scene, prelude::*, scene::BUILT_IN};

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
            is_moving
                || built_in.name.starts_with("level-")
                || (built_in.name.starts_with("lesson-") && scene.body_count() == 0),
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

#[test]
fn the_galton_board_makes_a_bell() {
    let end = run(rebond::scene::BuiltIn::named("galton").unwrap().text, 35.0);
    let in_bins = |from: f64, to: f64| {
        let balls = end.bodies().filter(|ball| ball.position.y < -1.2);
        balls.filter(|ball| (from..to).contains(&ball.position.x)).count()
    };
    let counts = [-2.7, -1.62, -0.54, 0.54, 1.62].map(|left| in_bins(left, left + 1.08));
    assert!(counts[..3].is_sorted() && counts[2..].iter().rev().is_sorted(), "{counts:?}");
    assert!(counts[1] > 50 && counts[3] > 50 && counts.iter().sum::<usize>() > 450, "{counts:?}");
}
