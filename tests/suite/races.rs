//! The `[race]` table, `rebond race`, and races in `rebond render`.

use std::{fs, process::Output};

use rebond::{Scene, scene::BUILT_IN};

use crate::{command_line::rebond, support::*};

const SAVED: &str = include_str!("../samples/format-1-race.toml");
const REGIONS: &str = "[race]\nstart = [-3, 1, 3, 2]\nfinish = [-3, -2, 3, -1]\n";

/// Runs in a folder that has `saved.toml`, and `names.txt` with these bytes.
fn call(arguments: &str, names: &[u8]) -> (Output, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("names.txt"), names).unwrap();
    fs::write(folder.path().join("saved.toml"), SAVED).unwrap();
    (
        rebond()
            .current_dir(&folder)
            .args(["--lang", "en"])
            .args(arguments.split(' '))
            .output()
            .unwrap(),
        folder,
    )
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
fn each_course_and_the_saved_race_have_their_pinned_results() {
    let courses = BUILT_IN.iter().filter(|scene| scene.name.starts_with("race-"));
    let commands = courses.map(|it| format!("race {} --names names.txt --seed 1", it.name));
    let result = |command: String| {
        format!("# {command}\n{}", text(&call(&command, b"Red, Blue*2").0.stdout))
    };
    let results = String::from_iter(commands.chain(["race saved.toml".into()]).map(result));
    assert!(results == include_str!("../samples/race-results.txt"), "{results}");
}

#[test]
fn a_saved_race_is_written_as_it_was_read_and_says_that_k_changes() {
    assert_eq!(Scene::parse(SAVED, "test").unwrap().to_toml().unwrap(), SAVED);
    assert!(text(&call("race saved.toml", b"").0.stderr).contains("K is changed"));
}

#[test]
fn a_new_seed_is_shown_and_gives_the_same_race_again() {
    let race = |seed: &str| call(&format!("race race-pegs --names names.txt{seed}"), b"x*5").0;
    let (first, second) = (race(""), race(""));
    let seed = text(&first.stderr).trim().strip_prefix("seed: ").unwrap();
    assert_ne!(first.stdout, second.stdout);
    assert_eq!(race(&format!(" --seed {seed}")).stdout, first.stdout);
}

#[test]
fn those_who_do_not_finish_have_no_time_and_a_warning_says_where_they_are() {
    let (output, _) =
        call("race saved.toml --names names.txt --set race.finish=[2,1.8,3,2]", b"Red\nBlue");
    let rows = Vec::from_iter(text(&output.stdout).lines().skip(1));
    assert!(
        output.status.success() && rows.len() == 2 && rows.iter().all(|row| row.ends_with(','))
    );
    assert!(text(&output.stderr).contains("2 are stuck"), "{output:?}");
}

#[test]
fn bad_input_is_refused_by_its_cause() {
    let listed = "race race-pegs --names names.txt";
    for (arguments, names, code, words) in [
        (listed, &b"x*1001"[..], 1, "names.txt: there are more racers than the limit of 1000"),
        (listed, b"Red", 1, "2 racers or more"),
        (listed, b"Red\nZo\xeb", 1, "names.txt, line 2: this is not UTF-8"),
        ("race race-pegs --names none.txt", b"", 1, "none.txt: cannot be read"),
        ("race race-pegs", b"", 1, "--names FILE"),
        ("race gravity --names names.txt", b"a,b", 1, "needs a [race] table"),
        ("render gravity --names names.txt --out a.wav", b"a,b", 1, "needs a [race] table"),
        ("render gravity --out a.wav", b"", 2, "--seconds"),
        ("race saved.toml --seed x", b"", 2, "--seed"),
    ] {
        let (output, _) = call(arguments, names);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(code), 0), "{arguments}");
        assert!(text(&output.stderr).contains(words), "{output:?}");
    }
    assert_refused("[race]\nstart = [0, 0, 1, 1]", 1, "needs finish");
    assert_refused(&format!("{REGIONS}names = ['Red']"), 4, "2 racers or more");
    assert_refused(&format!("{REGIONS}names = ['Red*1001']"), 4, "limit of 1000");
    assert_refused(&format!("{REGIONS}restitution_changes = [[1, 11]]"), 4, "from 0 to 10");
    assert_refused(&format!("{REGIONS}[arcade]"), 4, "cannot go with race");
    let warnings = |text: &str| Scene::parse(text, "test").unwrap().warnings()[0].to_string();
    assert!(warnings("view.follow = 'Red'").contains("nothing to follow"));
    assert!(warnings(&REGIONS.replace("-2, 3, -1", "-9, 3, -8")).contains("outside the arena"));
}

#[test]
fn a_films_sound_has_the_countdown_and_lasts_to_the_result() {
    let (output, _) = call("race saved.toml", b"");
    let last: f64 = text(&output.stdout).trim().rsplit(',').next().unwrap().parse().unwrap();
    let sound = |options: &str| {
        let (_, folder) = call(&format!("render saved.toml --out a.wav{options}"), b"");
        let samples =
            hound::WavReader::open(folder.path().join("a.wav")).unwrap().into_samples::<i16>();
        Vec::from_iter(samples.step_by(2).map(Result::unwrap))
    };
    let whole = sound("");
    // Three seconds count down and five show the result. Slow motion adds up to 2.4 at a time.
    assert!((8.0..15.3).contains(&(whole.len() as f64 / 44_100.0 - last)));
    let peak = |from: usize| {
        whole[from * 4410..][..2205].iter().map(|it| it.unsigned_abs()).max().unwrap()
    };
    assert!([10, 20, 30].into_iter().all(|tenth| peak(tenth) > 3 * peak(tenth - 1)));
    assert_eq!(sound(" --seconds 2").len(), 88_200);
}
