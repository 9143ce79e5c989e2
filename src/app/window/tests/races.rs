//! Marble races, from the paste to the podium.

use std::sync::Arc;

use bevy_egui::egui::accesskit::Role;

use super::*;
use crate::app::{
    files::Document,
    games::race::{EntryForm, Race, headless::HeadlessRace, referee::Referee, result},
    play::Phase,
    session::Attempt,
    view::camera::Viewpoint,
};

const CLASS: &str = "Red\r\nÉcru*2\r\nСиний\r\n=Green\r\n";
/// A short course, on which K matters.
const RAMP: &str = "world = { gravity = [0, -10], restitution = 0.3, ball_collisions = true }
    race = { start = [-3, 1, 0, 2], finish = [2, -2, 3, -1.5], radius = 0.1 }
    wall = [{ points = [[-3, 0], [2, -1.5]] }]";

impl Rig {
    fn paste(&mut self, text: &str) {
        self.request(FileRequest::OpenText(text.to_owned()));
    }

    fn referee(&self) -> &Referee {
        self.get::<Race>().referee()
    }

    fn names(&self) -> Vec<&str> {
        (0..self.referee().racers.len()).map(|racer| self.referee().name(racer)).collect()
    }

    #[track_caller]
    fn race_to_result(&mut self) -> Vec<u8> {
        self.wait_until(|rig| rig.phase() == Phase::Over);
        self.settle();
        result::csv(self.referee(), Language::En)
    }

    /// The text that a link gives.
    fn saved_race(&self) -> String {
        self.get::<Attempt>().replay.as_ref().unwrap().to_toml().unwrap()
    }
}

fn without_window(text: &str) -> Vec<u8> {
    let scene = Arc::new(Scene::parse(text, "test").unwrap());
    let mut race = HeadlessRace::new(scene, Threads::new(1)).unwrap();
    while race.tick() {}
    result::csv(race.referee(), Language::En)
}

#[test]
fn three_clicks_and_a_paste_lead_to_a_podium_on_a_desktop_and_on_a_phone() {
    for [width, height] in [[1280.0, 720.0], [360.0, 640.0]] {
        let mut rig = Rig::launch("welcome");
        rig.resize(width, height, 1.0);
        rig.press("Race");
        rig.paste(CLASS);
        rig.press("Surprise");
        let window = Rect::new(0.0, 0.0, width, height);
        for (label, rect) in rig.controls() {
            assert_eq!(rect.union(window), window, "{label}");
        }
        rig.press("Start the race");
        assert!(rig.shows("The first wins") && rig.ticks() == 0);
        rig.frames(2 * FRAMES_PER_SECOND);
        assert_eq!(rig.ticks(), 0);
        rig.wait_for_text("Go!");
        rig.press("Faster");
        assert_eq!(rig.race_to_result(), without_window(&rig.saved_race()));
        assert!(["Red", "Écru #2", "Écru #3", "Синий", "=Green"].iter().all(|it| rig.shows(it)));
        assert!(
            rig.shows(&format!("Seed {}", rig.referee().seed())) && !rig.shows("K was changed")
        );
    }
}

#[test]
fn a_change_of_k_is_told_in_the_result_and_replayed() {
    let mut rig = Rig::open(RAMP);
    rig.paste(CLASS);
    let unchanged = without_window(&rig.saved_race());
    rig.keys("Space");
    rig.wait_until(|rig| rig.ticks() > 6);
    rig.slide(K, 0.55);
    assert!(rig.settings().restitution > 0.7);
    let (result, saved) = (rig.race_to_result(), rig.saved_race());
    assert!(rig.shows("K was changed") && result != unchanged);
    assert_eq!(without_window(&saved), result);

    let mut friend = Rig::launch("welcome");
    friend.change(|form: &mut EntryForm| form.list = "Own\nList".into());
    friend.paste(&saved);
    friend.keys("Space");
    assert_eq!(friend.race_to_result(), result);
    assert!(friend.shows("K was changed"));
    assert_eq!(friend.get::<EntryForm>().list, "Own\nList");
}

#[test]
fn one_click_races_again_with_a_new_seed_and_the_list_keeps_the_winner() {
    let mut rig = Rig::open(RAMP);
    rig.paste("Red*2, Green*2, Blue*2");
    rig.keys("Space");
    rig.race_to_result();
    let seed = rig.referee().seed();
    rig.press("Race again");
    assert!(rig.phase() == Phase::Running && rig.referee().seed() != seed);
    for left in [4, 2] {
        rig.race_to_result();
        let winner = rig.referee().name(rig.referee().order[0]).to_owned();
        rig.press("Race again without the winner");
        assert!(rig.names().len() == left && !rig.names().contains(&&*winner));
    }
    rig.race_to_result();
    rig.press("Race again without the winner");
    assert_eq!(rig.phase(), Phase::Over);
    rig.press("New race");
    rig.click(rig.widget_after("Start the race", Role::MultilineTextInput).center());
    rig.keys("Enter");
    rig.type_text("late");
    assert_eq!(rig.names().len(), 3);
    rig.press("Bring back those who won (2)");
    assert_eq!(rig.relaunch("race-pegs").names().len(), 7);
}

#[test]
fn the_sample_of_the_stored_list_opens_whole() {
    let (home, sample) =
        (tempfile::tempdir().unwrap(), include_str!("../../../../tests/samples/race-1.toml"));
    fs::write(home.path().join("race.toml"), sample).unwrap();
    assert_eq!(Rig::launch_in(home, "race-pegs").names(), ["Red", "Écru", "Écru", "Синий"]);
}

#[test]
fn a_file_of_names_opens_and_a_bad_list_or_scene_leaves_the_old_one() {
    let mut rig = Rig::launch("race-pegs");
    let path = rig.home.path().join("class.txt");
    let utf16 = "\u{feff}Red\r\nСиний\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    fs::write(&path, Vec::from_iter(utf16)).unwrap();
    rig.request(FileRequest::Open(path));
    for (text, words) in
        [("x*1001", "limit of 1000"), ("", "2 racers or more"), ("[world]\nsiz = 1", "unknown key")]
    {
        rig.paste(text);
        assert!(rig.shows(words), "{:?}", rig.texts());
        assert_eq!(rig.names(), ["Red", "Синий"]);
    }
    rig.press("Clear");
    rig.click(rig.widget_after("Start the race", Role::MultilineTextInput).center());
    rig.type_text("solo");
    rig.press("Start the race");
    assert!(rig.shows("No race yet") && rig.phase() == Phase::Ready);
}

#[test]
fn the_camera_keeps_to_the_leader_or_to_the_racer_that_is_clicked() {
    let mut rig = Rig::launch("race-slalom");
    rig.change(|race: &mut Race| race.set_seed(5));
    rig.keys("Space");
    let on_screen = |rig: &Rig, racer: usize| {
        rig.get::<Viewpoint>().lens.screen(rig.referee().racers[racer].position)
    };
    let is_seen =
        |rig: &Rig, racer| rig.get::<Viewpoint>().viewport.contains(on_screen(rig, racer));
    rig.wait_until(|rig| rig.ticks() > 120);
    let last = *rig.referee().order.last().unwrap();
    rig.click(on_screen(&rig, last));
    let chosen = rig.get::<Race>().followed().unwrap();
    assert_ne!(chosen, rig.referee().order[0]);
    let watch = |rig: &mut Rig, racer: &dyn Fn(&Rig) -> usize| {
        for _ in 0..8 * FRAMES_PER_SECOND {
            let before = rig.place(0.0, 0.0);
            rig.frames(1);
            assert!(is_seen(rig, racer(rig)) && rig.place(0.0, 0.0).distance(before) < 40.0);
        }
    };
    watch(&mut rig, &|_| chosen);
    rig.click(Vec2::new(60.0, 600.0));
    rig.frames(FRAMES_PER_SECOND);
    watch(&mut rig, &|rig| rig.referee().order[0]);
}

#[test]
fn a_race_waits_in_another_mode_and_ends_as_it_would_have() {
    let mut rig = Rig::launch("race-locks");
    rig.keys("Space");
    rig.wait_until(|rig| rig.ticks() > 200);
    rig.set_focus(false);
    rig.settle();
    assert_eq!(rig.phase(), Phase::Running);
    rig.set_focus(true);
    rig.pick("race-pegs");
    rig.paste("Later, List");
    rig.press("Sandbox");
    rig.press("Race");
    assert_eq!(rig.get::<EntryForm>().list, "Later\nList");
    assert!(
        rig.phase() == Phase::Paused
            && rig.get::<Document>().is(BuiltIn::named("race-locks").unwrap())
    );
    rig.press("Faster");
    let result = rig.race_to_result();
    assert_eq!(result, without_window(&rig.saved_race()));
    rig.press("Sandbox");
    rig.press("Race");
    assert!(rig.phase() == Phase::Over && rig.race_to_result() == result);
}

#[test]
fn a_scene_becomes_a_course_in_the_sandbox_and_shows_where_its_racers_stick() {
    let mut rig = Rig::open(
        "world = { gravity = [0, -10], restitution = 0 }\nwall = [{ points = [[-3, 0], [3, 0]] }]",
    );
    rig.resize(1280.0, 1000.0, 1.0);
    rig.press("Make a level");
    rig.frames(10);
    rig.press("This scene is a race course");
    rig.drag(rig.place(3.0, -1.52), rig.place(1.0, -1.0));
    rig.press("Race on it");
    assert!(rig.referee().rules.finish.max.abs_diff_eq(DVec2::new(1.0, -1.0), 0.02));
    rig.paste(CLASS);
    rig.keys("Space");
    rig.race_to_result();
    let result = rig.painted("Stuck: 5");
    assert!(result.max.y < rig.place(0.0, 0.0).y);
    rig.press("Back to editing");
    let saved = rig.save();
    assert!(
        saved.contains("[race]") && !saved.contains("names") && !saved.contains("[[ball]]"),
        "{saved}"
    );
}

#[test]
fn a_scenes_camera_keeps_up_with_the_body_that_it_names_or_with_a_fast_leader() {
    let balls = "ball = [{ position = [1, 99], velocity = [0, -30] }, { name = 'Slow', position = [0, 99], velocity = [0, -3] }]";
    for (name, body) in [("Slow", 1), ("leader", 0)] {
        let mut rig = Rig::open(&format!("world.size = [4, 200]\nview.follow = '{name}'\n{balls}"));
        rig.frames(4 * FRAMES_PER_SECOND);
        let view = rig.get::<Viewpoint>();
        // The picture is up to a tick behind the body.
        let position = rig.motions()[body].position - rig.motions()[body].velocity / 60.0;
        assert!(view.viewport.contains(view.lens.screen(position)), "{name}");
    }
}

#[test]
fn a_race_is_saved_to_a_new_file_and_never_over_its_course() {
    let mut rig = Rig::open(&RAMP.replace("radius", "generated = [-3, -0.5, -2, 0.5], radius"));
    rig.paste(CLASS);
    let course = rig.save();
    assert!(course.contains("generated") && !course.contains("names") && !course.contains("seed"));
    rig.request(FileRequest::SaveAs(rig.home.path().join("final.toml")));
    rig.keys("Space");
    let result = rig.race_to_result();
    rig.press("Race again");
    rig.keys("Ctrl+s");
    assert_eq!((without_window(&rig.read("final.toml")), rig.read("scene.toml")), (result, course));
}
