//! A saved scene reads back, and resumes bit for bit.

use rebond::{Scene, prelude::*, scene::BUILT_IN};

use crate::{command_line::rebond, random_scene::*, support::*};

fn saved(simulation: &Simulation) -> String {
    simulation.capture().to_toml().unwrap()
}

#[track_caller]
fn assert_resumes(mut simulation: Simulation, ticks: u64, context: &str) {
    let text = saved(&simulation);
    let mut resumed = start(&text);
    assert!(saved(&resumed) == text, "{context}");
    simulation.run(ticks);
    resumed.run(ticks);
    assert!(saved(&resumed) == saved(&simulation), "{context}");
}

#[test]
fn every_built_in_scene_writes_a_file_that_starts_alike() {
    for built_in in BUILT_IN.iter().filter(|scene| scene.name != "swarm") {
        let text = Scene::parse(built_in.text, "test").unwrap().to_toml().unwrap();
        assert_eq!(run(&text, 0.2).state_hash(), run(built_in.text, 0.2).state_hash(), "{text}");
        assert_resumes(run(built_in.text, 1.5), 30, built_in.name);
    }
}

#[test]
fn a_pile_resumes_from_its_middle() {
    let text = format!(
        "world = {{ {EARTH}, restitution = 0.3, friction = 0.2, ball_collisions = true }}
        swarm = [{{ count = 500, radius = 0.06 }}, {{ count = 40, box = [0.2, 0.1], look = 'track' }}]
        wall = [{{ points = [[-1, -1.5], [1, -1.2]] }}]"
    );
    let simulation = run(&text, 1.5);
    assert!(saved(&simulation).contains("\ncontacts = ["));
    assert_resumes(simulation, 90, "pile");
}

#[test]
fn random_scenes_with_moving_walls_emitters_and_drains_resume() {
    let make = |seed| {
        let mut generated = RandomScene::new(seed, seed % 4 < 2);
        let collide = generated.pick(&[true, false]);
        generated
            .world()
            .line(format_args!("ball_collisions = {collide}\nmax_speed = 20"))
            .walls(3);
        generated.line("spin = 40\nslide = [0.5, 0.3]").walls(2).balls(4).line("look = 'wheel'");
        generated
            .line("[[emitter]]\nposition = [0.1, 1.7]\nrate = 23\nspread = 360\nspeed = 2")
            .kind(&[0.05, 0.1]);
        generated.line("[[drain]]\nregion = [-3, -2, -1, -1]");
        generated
    };
    for (mut generated, mut simulation) in started(40, make) {
        simulation.run(generated.pick(&[0, 1, 50, 90]));
        assert_resumes(simulation, 40, &generated.text);
    }
}

#[test]
fn a_saved_scene_is_tidy_and_keeps_any_text() {
    let text = "name = \"a \\\"b\\\" \\u0000 '''\\n\"\n[[ball]]\nname = '=é'\nposition = [0, 1]\nvelocity = [0.5, 0]";
    let simulation = run(text, 0.0);
    assert_eq!(Scene::parse(&saved(&simulation), "test").unwrap().name(), "a \"b\" \0 '''\n");
    let ball = "\n[[ball]]\nname = \"=é\"\nposition = [0, 1]\nvelocity = [0.5, 0]\nradius = 0.2\n";
    assert!(saved(&simulation).contains(ball), "{}", saved(&simulation));
}

#[test]
fn the_sample_of_a_saved_scene_opens_whole() {
    let text = include_str!("../samples/format-1-saved.toml");
    // The forces on walls are read, and then follow from the rest.
    let (kept, _) = text.split_once("wall_contacts").unwrap();
    assert_eq!(saved(&start(text)), kept);
}

#[test]
fn run_saves_a_file_that_goes_on_as_the_run_would() {
    let folder = tempfile::tempdir().unwrap();
    let rows = |arguments: &str| {
        let output = rebond().current_dir(&folder).args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        let without_time = |row: &str| row.split_once(',').unwrap().1.to_owned();
        String::from_utf8(output.stdout).unwrap().lines().map(without_time).collect::<Vec<_>>()
    };
    rows("run playground --seconds 2 --save half.toml");
    assert_eq!(rows("run half.toml --seconds 2"), rows("run playground --seconds 4"));
    rows("run half.toml --seconds 1 --bounces");
}

#[test]
fn a_crowd_too_large_for_a_file_leaves_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    let text = "swarm = [{ count = 600000, radius = 0.001, speed = 1 }]";
    std::fs::write(&path, text).unwrap();
    let mut command = rebond();
    command.arg("run").arg(&path).args(["--seconds", "0", "--bounces", "--save"]).arg(&path);
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("64 MiB"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
}

#[test]
fn the_sample_with_rolling_forces_opens_whole() {
    let text = include_str!("../samples/format-1-rolling.toml");
    assert!(text.contains("rolling_forces"));
    assert_eq!(saved(&start(text)), text);
}

#[test]
fn the_sample_with_a_start_opens_whole_and_runs_from_its_present() {
    let text = include_str!("../samples/format-1-start.toml");
    assert_eq!(rebond::Scene::parse(text, "start").unwrap().to_toml().unwrap(), text);
    assert_eq!(Vec::from_iter(start(text).bodies().map(|body| body.position.y)), [-1.0]);
}
