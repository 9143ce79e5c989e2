//! The `rebond` command, with no window.

use std::{
    io::Read,
    process::{Command, Stdio},
};

use rebond::scene::BUILT_IN;

use crate::support::*;

/// The arguments for a scene of one ball and no force.
const FREE_BALL: &str =
    "gravity --set world.gravity=[0,0] --set ball.position=[0,0] --set ball.velocity=[2.5,1.5]";

pub fn rebond() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rebond"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("LANGUAGE", "en");
    command
}

/// The exit code, standard output and standard error.
fn call(arguments: &str) -> (i32, String, String) {
    // Only some systems take their language from the environment.
    let output =
        rebond().args(["--lang", "en"]).args(arguments.split_whitespace()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn column(arguments: &str, name: &str) -> Vec<String> {
    let (code, output, errors) = call(arguments);
    assert_eq!(code, 0, "{errors}");
    let mut reader = csv::Reader::from_reader(output.as_bytes());
    let index = reader.headers().unwrap().iter().position(|header| header == name).unwrap();
    reader.records().map(|row| row.unwrap()[index].to_owned()).collect()
}

/// The named columns of each row that `run` prints for a scene's `text`.
pub fn numbers<const N: usize>(text: &str, options: &str, names: [&str; N]) -> Vec<[f64; N]> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, text).unwrap();
    let output = rebond().arg("run").arg(path).args(options.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut reader = csv::Reader::from_reader(&*output.stdout);
    let headers = reader.headers().unwrap();
    let places = names.map(|name| headers.iter().position(|it| it == name).unwrap());
    let rows = reader.records().map(Result::unwrap);
    rows.map(|row| places.map(|place| row[place].parse().unwrap())).collect()
}

#[test]
fn angle_and_spin_are_columns_only_in_a_scene_with_an_inertia() {
    let header = |scene: &str| {
        call(&format!("run {scene} --seconds 0")).1.lines().next().unwrap().to_owned()
    };
    assert!(header("gravity").ends_with(",reversals"));
    assert!(header("gravity --set world.inertia=disc").ends_with(",reversals,angle,spin"));
    let spins = column("run lesson-true-wheel --seconds 1", "spin");
    assert!(spins[0].parse::<f64>().unwrap() < 0.0 && spins[1].is_empty(), "{spins:?}");
}

#[test]
fn totals_give_the_score_and_an_ideal_gass_pressure() {
    let last = |scene: &str, name: &str| -> f64 {
        column(&format!("run {scene} --totals"), name).pop().unwrap().parse().unwrap()
    };
    assert!(last("breakout --seconds 3", "score") >= 10.0);
    // One ball moves at (2.5, 1.5) m/s. Its centre has 5.6 by 3.6 m of room, inside 20 m of border.
    let pressure = (2.0 * 2.5 * 2.5 / 5.6 + 2.0 * 1.5 * 1.5 / 3.6) / 20.0;
    near(last(&format!("{FREE_BALL} --seconds 336"), "pressure"), pressure, 1e-9);
    near(last(&format!("{FREE_BALL} --seconds 1"), "temperature"), 4.25, 1e-12);
}

#[test]
fn list_names_scenes_that_check_accepts() {
    let listing = call("list").1;
    let names: Vec<&str> =
        listing.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(names, BUILT_IN.iter().map(|scene| scene.name).collect::<Vec<_>>());
    assert!(names.iter().all(|name| call(&format!("check {name}")).0 == 0));
}

#[test]
fn run_prints_a_header_and_a_row_for_each_body() {
    let expected = "t,id,name,mass,x,y,vx,vy,bounces,turn,reversals\n0,0,,1,0,0,2.5,1.5,0,,\n";
    assert_eq!(
        call(&format!("run {FREE_BALL} --seconds 0")),
        (0, expected.to_owned(), String::new())
    );
}

#[test]
fn numbers_read_back_to_the_same_bits() {
    let printed = column("run playground --seconds 5", "vx");
    let printed: Vec<f64> = printed.iter().map(|text| text.parse().unwrap()).collect();
    let simulated = run(BUILT_IN[0].text, 5.0);
    assert_eq!(printed, simulated.bodies().map(|body| body.velocity.x).collect::<Vec<_>>());
}

#[test]
fn every_prints_each_time_once() {
    assert_eq!(column("run gravity --seconds 1.25 --every 0.5", "t"), ["0", "0.5", "1", "1.25"]);
    assert_eq!(column("run gravity --seconds 1 --every 0.5", "t"), ["0", "0.5", "1"]);
    assert_eq!(
        column("run gravity --seconds 0.2 --every 0.001 --tick-rate 10", "t"),
        ["0", "0.1", "0.2"]
    );
}

#[test]
fn bounces_come_in_time_order() {
    let header = "t,id,other,x,y,nx,ny,k,vx_in,vy_in,vx_out,vy_out\n";
    assert!(call("run gravity --seconds 0 --bounces").1 == header);
    assert_eq!(
        column("run lesson-trampoline --seconds 0.5 --bounces", "other"),
        ["wall 0", "wall 1"]
    );
    let times = column("run playground --seconds 10 --bounces", "t");
    assert!(times.len() > 100 && times.iter().map(|time| time.parse::<f64>().unwrap()).is_sorted());
}

#[test]
fn set_overrides_as_if_it_stood_in_the_file() {
    let command =
        format!("run {FREE_BALL} --seconds 2 --set World.restitution=50% --set world.law=whole");
    assert_eq!(column(&command, "vx"), ["-0.625"]);
    assert_eq!(column("run wheels --seconds 0 --set ball.1.mass=3", "mass"), ["1", "3"]);
    for (setting, word) in
        [("world.dragg=1", "\"drag\""), ("world.drag=-1", "range"), ("ball.7.mass=1", "no such")]
    {
        let (code, _, errors) = call(&format!("run gravity --seconds 1 --set {setting}"));
        assert!(code == 1 && errors.contains(setting) && errors.contains(word), "{errors}");
    }
}

#[test]
fn set_gets_the_advice_that_a_file_gets() {
    for (setting, right) in [
        ("ball.radius=15cm", "0.15"),
        ("ball.mass=1/4", "0.25"),
        ("world.drag=0,5", "0.5"),
        ("world.restitution=80,5%", "\"80.5%\""),
        ("world.gravity=0,-9.81", "[0, -9.81]"),
        ("world.gravity=[0,−9.81]", "[0, -9.81]"),
        ("world.gravity=[0,-9,81]", "[0, -9.81]"),
    ] {
        let (code, _, errors) = call(&format!("run gravity --seconds 0 --set {setting}"));
        assert!(code == 1 && errors.ends_with(&format!(". Write {right}\n")), "{errors}");
    }
    let (code, _, errors) = call("run gravity --seconds 0 --set world.gravity=[-9,81]");
    assert!(code == 0 && errors.starts_with("warning: --set") && errors.contains("[0, -9.81]"));
}

#[test]
fn messages_about_a_scene_come_in_the_chosen_language() {
    for (arguments, expected) in [
        ("check nothing.toml --lang fr", "erreur : nothing.toml : aucun fichier"),
        ("render nothing.toml --seconds 0 --out a.png --lang ru", "ошибка: nothing.toml: нет ни"),
        ("run gravity --seconds 0 --set ball.radius=15cm --lang ru", "Напишите 0.15"),
        ("run gravity --seconds 0 --set world.gravity=[-9,81] --lang FR", "avertissement : --set"),
    ] {
        let errors = call(arguments).2;
        assert!(errors.contains(expected), "{errors}");
    }
    assert_eq!(call("gravity list").0, 2);
}

#[test]
#[cfg(target_os = "linux")]
fn messages_follow_the_systems_language() {
    for (all, expected) in [("", "ошибка"), ("fr_CA.UTF-8", "erreur"), ("C", "error")] {
        let mut command = rebond();
        command.env_clear().env("LANG", "ru_RU.UTF-8").env("LC_ALL", all);
        let errors = command.args(["check", "nothing.toml"]).output().unwrap().stderr;
        assert!(String::from_utf8(errors).unwrap().starts_with(expected), "{all}");
    }
}

#[test]
fn a_name_stays_text_in_a_spreadsheet() {
    assert_eq!(
        column("run gravity --seconds 0 --set ball.name='=SUM(1,2)'", "name"),
        ["'=SUM(1,2)"]
    );
}

#[test]
fn bad_input_exits_with_1_and_bad_usage_with_2() {
    let (code, output, errors) = call("run playgruond --seconds 1");
    assert!(code == 1 && output.is_empty() && errors.contains("\"playground\""), "{errors}");
    for options in
        ["", "--seconds -1", "--seconds nan", "--seconds 1 --every 0", "--seconds 1 --threads 0"]
    {
        assert_eq!(call(&format!("run gravity {options}")).0, 2, "{options}");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let arguments = ["run", "playground", "--seconds", "1e9", "--every", "0.01"];
    let mut child =
        rebond().args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_closed_pipe_does_not_cost_the_saved_file() {
    let folder = tempfile::tempdir().unwrap();
    let command = |name: &str| {
        let mut command = rebond();
        command.current_dir(&folder).args(["run", "gas", "--seconds", "5", "--save", name]);
        command
    };
    let mut child =
        command("piped.toml").args(["--every", "0.02"]).stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    assert!(
        child.wait().unwrap().success() && command("whole.toml").output().unwrap().status.success()
    );
    let [piped, whole] =
        ["piped.toml", "whole.toml"].map(|it| std::fs::read(folder.path().join(it)));
    assert!(piped.unwrap() == whole.unwrap());
}

#[test]
fn a_bad_place_to_save_is_refused_before_the_run() {
    for (path, cause) in [("no/such/out.toml", "folder does not exist"), ("src/", "folder")] {
        let (code, output, errors) =
            call(&format!("run gas --seconds 1e9 --every 1 --save {path}"));
        assert!(code == 1 && output.is_empty() && errors.contains(cause), "{errors}");
    }
}

#[test]
#[cfg(unix)]
fn a_save_that_fails_halfway_leaves_the_old_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("out.toml"), "old").unwrap();
    let script = "ulimit -f 1; exec \"$0\" run gas --seconds 0 --hash --save out.toml";
    let mut shell = Command::new("sh");
    let output =
        shell.current_dir(&folder).args(["-c", script]).arg(rebond().get_program()).output();
    assert_eq!(output.unwrap().status.code(), Some(1));
    assert_eq!(std::fs::read(folder.path().join("out.toml")).unwrap(), b"old");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_what_to_do() {
    let (code, _, errors) = call("");
    assert!(code == 1 && errors.starts_with("error: cannot open a window"), "{errors}");
    assert!(errors.lines().count() <= 3, "{errors}");
}

#[test]
fn check_fails_a_level_whose_solution_is_missing_loses_or_cheats() {
    let folder = tempfile::tempdir().unwrap();
    let level =
        "level.shot = 5\nball = [{ position = [0, 0] }]\ngoal = [{ region = [2, -1, 3, 1] }]";
    for (solution, expected, words) in [
        ("solution.heading = 90", 0, "wins 3 of 3 stars"),
        ("", 1, "no [solution]"),
        ("solution.heading = 0", 1, "the time runs out"),
        ("solution = { heading = 90, walls = [[0, 1, 1, 1]] }", 1, "solution.walls goes beyond"),
    ] {
        let path = folder.path().join("level.toml");
        std::fs::write(&path, format!("{level}\n{solution}")).unwrap();
        let (code, output, errors) = call(&format!("check {}", path.display()));
        assert!(code == expected && (output + &errors).contains(words), "{solution}: {errors}");
    }
}

#[test]
fn the_hash_tells_states_apart_and_ignores_the_threads() {
    let hash = |arguments: &str| call(&format!("run gas --hash {arguments}")).1;
    let mut simulation =
        rebond::Simulation::new(&rebond::scene::Scene::load("gas", &[]).unwrap()).unwrap();
    advance(&mut simulation, 1.0);
    assert_eq!(hash("--seconds 1 --threads 3"), format!("{:016x}\n", simulation.state_hash()));
    assert_ne!(hash("--seconds 1"), hash("--seconds 1.02"));
}

#[test]
fn run_prints_the_solvers_counters() {
    let stack = ["position = [0, -1.8]", "position = [0, -1.4]"];
    let text = crate::support::scene("ball_collisions = true, gravity = [0, -9.81]", &stack, &[]);
    let columns = ["islands", "sleeping", "steps", "strips"];
    assert_eq!(numbers(&text, "--solver --seconds 0.0167", columns), [[1.0, 0.0, 1.0, 0.0]]);
    assert_eq!(numbers(&text, "--solver --seconds 1", columns), [[0.0, 2.0, 0.0, 0.0]]);
}
