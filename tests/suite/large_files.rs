//! Long files, which must read as short ones do.

use rebond::{Scene, prelude::*, scene::BUILT_IN};

use crate::{files::refused, support::*};

const MANY: usize = 10_000;
const BALL: &str = "[[ball]]\nposition = [0, 0]\n";

fn masses(scene: &Scene) -> Vec<f64> {
    Simulation::new(scene).unwrap().bodies().map(|body| body.mass).collect()
}

fn each(item: impl Fn(usize) -> String) -> String {
    (1..=MANY).map(item).collect()
}

#[test]
fn balls_keep_their_order_however_they_are_listed() {
    let headers = ["[[ball]]", "[[Ball]]", "  [[ ball ]] # [[wall]]", "[[\"ball\"]]", "[[ball]]"];
    let name = "name = '''\n[[ball]]\n], ['''";
    let table =
        |mass: usize, header| format!("{header}\nposition = [\n0, 0]\nmass = {mass}\n{name}\n");
    for text in [
        each(|mass| table(mass, headers[0])) + "[view]\ntrails = TRUE",
        each(|mass| table(mass, headers[mass % 5]) + "[[swarm]]\r\ncount = 0\r\n"),
        format!(
            "ball = [{}]",
            each(|mass| format!("{{ position = [0, 0], mass = {mass} }}, # ,\n"))
        ),
    ] {
        let expected: Vec<f64> = (1..=MANY).map(|mass| mass as f64).collect();
        assert!(masses(&Scene::parse(&text, "large").unwrap()) == expected);
    }
}

/// As Python's `tomli_w` writes it: each inner table has a header, and each number a line.
const HEADED: &str = "[[ball]]\nposition = [\n    0,\n    0,\n]\n
[[ball]]\nposition = [\n    1,\n    0,\n]\n\n[ball.string]\nanchor = [\n    1,\n    1,\n]\n
[[wall]]\npoints = [\n    [\n        2,\n        0,\n    ],\n    [\n        2,\n        1,\n    ],\n]\n
[[ball]]\nposition = [\n    -1,\n    0,\n]\n\n[world]\ndrag = 1\n\n[ball.rod]\nanchor = [\n    -1,\n    1,\n]\n";

#[test]
fn padding_any_file_changes_nothing() {
    let padding = format!("# {}\n", "[[ball]], ".repeat(7000));
    let saved = |text: &str| Scene::parse(text, "padded").unwrap().to_toml().unwrap();
    for text in BUILT_IN.iter().map(|scene| scene.text).chain([HEADED]) {
        let before_first_tables = text.replacen("\n[", &format!("\n{padding}["), 8);
        let in_first_lists = text.replacen("position = [", &format!("position = [{padding}"), 3);
        for padded in [format!("{padding}{text}"), before_first_tables, in_first_lists] {
            assert!(saved(&padded) == saved(text), "{text}");
        }
    }
}

#[test]
fn an_inner_table_belongs_to_the_ball_above_it_however_far_down() {
    let simulation = start(&(BALL.repeat(MANY) + HEADED));
    let rope =
        |body: BodyState| Some((body.id, simulation.world().get::<Rope>(body.entity)?.anchor.x));
    assert_eq!(
        Vec::from_iter(simulation.bodies().filter_map(rope)),
        [(10_001, 1.0), (10_002, -1.0)]
    );
}

#[test]
fn a_saved_pile_reads_back_whole() {
    let pile = "world = { gravity = [0, -9.81], restitution = 0, ball_collisions = true }
        swarm = [{ count = 4000, radius = 0.02, region = [-3, -2, 3, -1] }]";
    let mut simulation = run(pile, 0.5);
    let text = simulation.capture().to_toml().unwrap();
    assert!(text.split_once("[state]").unwrap().1.len() > 200_000);
    assert!(Scene::parse(&text, "pile").unwrap().to_toml().unwrap() == text);
    simulation.run(6);
    assert_eq!(run(&text, 0.1).state_hash(), simulation.state_hash());
}

#[test]
fn a_crowd_keeps_its_ids_while_it_is_spawned_in_parts() {
    let simulation = start(&(BALL.repeat(270_000) + "[[swarm]]\ncount = 270000\nmass = 2"));
    let expected = (0..540_000).map(|id| (id, if id < 270_000 { 1.0 } else { 2.0 }));
    assert!(simulation.bodies().map(|body| (body.id, body.mass)).eq(expected));
}

#[test]
fn overrides_reach_every_ball() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, BALL.repeat(MANY) + &BALL.to_uppercase()).unwrap();
    let load = |settings: &[&str]| {
        Scene::load(&file, &settings.iter().map(|text| text.parse().unwrap()).collect::<Vec<_>>())
    };
    let mut expected = vec![2.0; MANY + 1];
    expected[9000] = 3.0;
    assert!(masses(&load(&["ball.mass=2", "ball.9000.mass=3"]).unwrap()) == expected);
    assert!(load(&["ball.10001.mass=3"]).unwrap_err().to_string().contains("no such ball"));
    assert!(load(&["ball.9000.mass=0"]).unwrap_err().to_string().starts_with("--set ball.9000"));
    std::fs::write(&file, BALL.repeat(MANY)).unwrap();
    assert_eq!(masses(&load(&["ball.mass=2", "ball=[{position=[0,0]}]"]).unwrap()), [1.0]);
}

#[test]
fn a_mistake_deep_in_a_file_has_its_own_line() {
    let balls = BALL.repeat(MANY);
    refused(&format!("{balls}radius = 15cm\n{balls}"), &["line 20001: radius", "Write 0.15"]);
    refused(&format!("{balls}radius = -1\n{balls}"), &["line 20001: ball.radius"]);
    refused(&format!("{balls}box = [1, 1\n{}", balls.repeat(20)), &["line 20001", "not closed"]);
    refused(&format!("{balls}[ball]"), &["line 20001", "Write [[ball]]"]);
    refused(&format!("{balls}[[ball.shine]]\n[[ball.shine]]"), &["unknown key \"shine\""]);
    let points = "[0.25, 0.5],\n".repeat(MANY);
    refused(&format!("[[wall]]\npoints = [\n{points}[1 2],\n{points}]"), &["line 10003", "[1, 2]"]);
    refused(&format!("[[wall]]\npoints = [\n{points}[1],\n{points}]"), &["line 10003", "has 1"]);
    refused(&format!("world.size = [1,{} 2, 3]", " ".repeat(70_000)), &["has 3"]);
}

#[test]
fn the_longest_wall_opens_wherever_it_stands() {
    let wall =
        format!("[[wall]]\npoints = [\n{}]\n", "    [0.5, 0.5],\n    [1.5, 1.5],\n".repeat(50_000));
    let peg = "[[wall]]\ncenter = [0, 0]\nradius = 1\n";
    for text in [wall.clone(), BALL.repeat(MANY) + peg + &wall] {
        let saved = Scene::parse(&text, "long").unwrap().to_toml().unwrap();
        assert_eq!(saved.matches("[1.5, 1.5]").count(), 50_000);
    }
}

#[test]
fn what_would_take_too_much_memory_or_time_is_refused_by_name() {
    refused(&each(|key| format!("a{key} = 1\n")), &["line 101", "100 keys"]);
    refused(&"[[swarm]]\ncount = 1\n".repeat(100_001), &["line 200001", "100000 swarms"]);
    refused(&(BALL.repeat(MANY) + "[[swarm]]\ncount = 4990001"), &["line 20001", "5000000 bodies"]);
    let wheels = "[[swarm]]\nlook = 'wheel'\ncount = 3499999\n";
    assert_eq!(Scene::parse(&format!("{wheels}{BALL}"), "full").unwrap().body_count(), 3_500_000);
    refused(&format!("{wheels}{BALL}{BALL}"), &["line 1", "7000000 shares"]);
    refused(&format!("{wheels}{BALL}look = 'track'"), &["line 4", "7000000 shares"]);
    let heap = "world = { ball_collisions = true, size = [1000, 1000] }\n".to_owned();
    refused(&(heap + &BALL.repeat(3 * MANY)), &["20000 balls", "[[swarm]]"]);
    refused(&"[[gem]]\nregion = [0, 0, 1, 1]\n".repeat(MANY), &["line 2001", "1000 emitters"]);
}
