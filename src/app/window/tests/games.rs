//! The ways into a game and out of it, and what is kept of it.

use std::fs;

use super::*;
use crate::app::{
    feel::Cue,
    files::game_link::GameLink,
    games::{arcade::rules::Arcade, cascade::game::Cascade, level::game::LevelGame},
    play::{Phase, PlayRequest, TrialRequest, progress::Progress},
    session::{Attempt, Notices, Session},
};
use crate::physics::Score;

const GAMES: [&str; 2] = ["pinball", "breakout"];

impl Rig {
    pub fn play(&mut self, request: impl Message) {
        self.world_mut().write_message(request);
        self.frames(3);
    }

    pub fn phase(&self) -> Phase {
        **self.get::<State<Phase>>()
    }

    fn score(&mut self, points: u64) {
        self.change(|score: &mut Score| score.0 = points);
    }

    /// The table of best scores in the user's file.
    fn stored_scores(&mut self) -> toml::Table {
        self.frames(12);
        let text = fs::read_to_string(self.home.path().join("progress.toml")).unwrap();
        text.parse::<toml::Table>().unwrap()["scores"].as_table().unwrap().clone()
    }
}

#[test]
fn every_route_into_a_game_files_its_best_under_that_game() {
    type Route = fn(&mut Rig, &str);
    fn text(name: &str) -> String {
        Scene::load(name, &[]).unwrap().to_toml().unwrap()
    }
    let routes: [Route; 4] = [
        Rig::pick,
        |rig, name| rig.request(FileRequest::OpenLink(format!("open={name}"))),
        |rig, name| rig.request(FileRequest::OpenText(text(name))),
        |rig, name| {
            let path = rig.home.path().join("copy.toml");
            fs::write(&path, text(name)).unwrap();
            rig.request(FileRequest::Open(path));
        },
    ];
    let (mut rig, mut points) = (Rig::launch("pinball"), 100);
    let mut expected = toml::Table::new();
    let mut check = |rig: &mut Rig, name: &str| {
        points += 1;
        rig.score(points);
        expected.insert(name.to_owned(), toml::Value::Integer(points as i64));
        assert_eq!(rig.stored_scores(), expected);
    };
    check(&mut rig, "pinball");
    for before in ["cascade", "rally", "level-bank-1", "lesson-collisions", "gravity"] {
        for route in routes {
            rig.pick(before);
            rig.discard();
            // The second is entered straight from the first.
            for name in GAMES {
                route(&mut rig, name);
                rig.discard();
                check(&mut rig, name);
            }
        }
    }
}

impl Rig {
    /// Declines to save, if it is asked.
    fn discard(&mut self) {
        if self.get::<Files>().question().is_some() {
            self.request(FileRequest::Answer(files::Answer::No));
        }
    }
}

#[test]
fn a_changed_game_has_a_best_of_its_own_and_a_trial_has_none() {
    let mut rig = Rig::launch("gravity");
    let mut changed = Scene::load("pinball", &[]).unwrap();
    changed.world.drag = 0.5;
    rig.request(FileRequest::OpenText(changed.to_toml().unwrap()));
    rig.score(70);
    rig.play(TrialRequest::Edit);
    rig.play(TrialRequest::Try);
    assert!(rig.get::<Attempt>().is_trial);
    rig.score(900);
    let scores = Vec::from_iter(rig.stored_scores());
    assert!(
        matches!(&scores[..], [(name, toml::Value::Integer(70))] if name.starts_with("scene-"))
    );
}

#[test]
fn help_and_the_gallery_pause_a_game_until_its_player_goes_on() {
    let mut rig = Rig::launch("pinball");
    rig.play(PlayRequest::Go);
    for sheet in [Command::ToggleHelp, Command::ToggleGallery] {
        rig.command(sheet);
        let ticks = rig.ticks();
        rig.frames(20);
        rig.command(sheet);
        assert_eq!((rig.ticks(), rig.phase()), (ticks, Phase::Paused));
        rig.play(PlayRequest::Go);
        assert!(rig.ticks() > ticks);
    }
}

#[test]
fn a_game_waits_as_it_was_while_its_player_is_in_the_sandbox() {
    for name in ["breakout", "rally"] {
        let mut rig = Rig::launch("gravity");
        rig.pick(name);
        rig.play(PlayRequest::Go);
        rig.frames(10);
        rig.play(PlayRequest::Pause);
        let state = |rig: &Rig| {
            let lives = rig.world().get_resource::<Arcade>().map(|arcade| arcade.lives);
            (Scene::of(rig.world()), rig.ticks(), lives, rig.phase())
        };
        let left = state(&rig);
        assert!(left.1 > 0 && left.3 == Phase::Paused);
        let ways_back = [
            FileRequest::BackToPlayed(Mode::Play),
            FileRequest::OpenBuiltIn(BuiltIn::named(name).unwrap()),
        ];
        for back_link in ways_back {
            rig.request(FileRequest::BackToSandbox);
            assert_eq!(Mode::current(rig.world()), Mode::Sandbox);
            rig.request(back_link);
            assert!(state(&rig) == left);
        }
    }
}

#[test]
fn damaged_progress_is_still_told_of_after_a_link_has_opened() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("progress.toml"), "[").unwrap();
    let mut rig = Rig::launch_in(home, "welcome");
    rig.request(FileRequest::OpenLink("open=pinball".to_owned()));
    let alerts = &rig.get::<Notices>().alerts;
    assert!(alerts.len() == 1 && alerts[0].contains("progress.damaged-1.toml"), "{alerts:?}");
}

#[test]
fn what_release_2_stored_opens_whole_and_its_misfiled_scores_are_carried_over() {
    let (home, samples) = (tempfile::tempdir().unwrap(), Path::new("tests/samples/release-2"));
    for name in ["settings.toml", "progress.toml", "cascade.toml", "tour.toml"] {
        fs::copy(samples.join(name), home.path().join(name)).unwrap();
    }
    let mut rig = Rig::launch_in(home, "gravity");
    assert_eq!(rig.get::<Notices>().alerts, [""; 0]);
    let progress = rig.get::<Progress>();
    assert_eq!(["pinball", "breakout", "cascade"].map(|game| progress.best(game)), [125, 10, 420]);
    let preferences = rig.get::<Preferences>();
    assert!(preferences.is_muted && preferences.recent == [Path::new("scenes/my run.toml")]);
    rig.pick("cascade");
    let run = &rig.get::<Cascade>().run;
    assert_eq!((run.seed, run.fired, run.score()), (147474, 1, 420));
    rig.keys("Space");
    rig.wait_until(|rig| rig.get::<Cascade>().run.score() > 420);

    let read = |name| fs::read_to_string(samples.join(name)).unwrap();
    for request in
        [FileRequest::Open(samples.join("save.toml")), FileRequest::OpenText(read("link.txt"))]
    {
        rig.request(request);
        assert_eq!(rig.get::<Session>().opened.to_toml().unwrap(), read("save.toml"));
    }
}

#[test]
fn one_unfinished_game_does_not_push_out_another() {
    let mut rig = Rig::launch("gravity");
    let games = [("breakout", 7000), ("pinball", 9000)];
    for (name, points) in games {
        rig.pick(name);
        rig.play(PlayRequest::Go);
        rig.play(PlayRequest::Pause);
        rig.score(points);
    }
    rig.pick("cascade");
    for (name, points) in games {
        rig.pick(name);
        assert_eq!((rig.get::<Score>().0, rig.phase()), (points, Phase::Paused));
    }
}

#[test]
fn the_key_that_opens_the_next_game_does_not_also_start_it() {
    let mut rig = Rig::launch("level-wheels-4");
    rig.change(|game: &mut LevelGame| game.plan = game.level.solution.clone().unwrap());
    rig.keys("Space");
    rig.wait_until(|rig| rig.phase() == Phase::Over);
    rig.keys("Space");
    rig.settle();
    assert_eq!((&*rig.get::<Attempt>().name, rig.phase()), ("rally", Phase::Ready));
}

#[test]
fn a_new_level_is_aimed_at_a_pointer_that_has_not_moved() {
    let mut rig = Rig::launch("level-bank-1");
    rig.move_mouse(rig.in_arena(0.5, 0.5));
    rig.settle();
    rig.pick("level-bank-2");
    assert!(rig.get::<LevelGame>().plan.heading.is_some());
}

#[test]
fn a_plan_that_is_emptied_in_a_resumed_level_stays_empty() {
    let mut rig = Rig::launch("level-engineer-1");
    let wall = [DVec2::new(3.0, 3.0), DVec2::new(4.0, 3.0)];
    rig.change(|game: &mut LevelGame| game.plan.walls.push(wall));
    rig.play(PlayRequest::Go);
    for walls in [vec![wall], vec![]] {
        rig.pick("rally");
        rig.pick("level-engineer-1");
        assert_eq!(rig.get::<LevelGame>().plan.walls, walls);
        rig.keys("r Ctrl+z");
    }
}

#[test]
fn a_gem_sounds_once_though_a_frame_has_several_ticks() {
    #[derive(Resource, Default)]
    struct Gems(usize);
    let mut rig = Rig::open(
        "level = {}\nball = [{ position = [-2, 0], velocity = [4.3, 0] }]
        gem = [{ region = [-1.7, -1, -1, 1] }, { region = [-0.2, -1, 0.5, 1] }]
        goal = [{ region = [2, -1, 3, 1] }]",
    );
    let count = |mut cues: MessageReader<Cue>, mut gems: ResMut<Gems>| {
        gems.0 += cues.read().filter(|cue| matches!(cue, Cue::Gem(_))).count();
    };
    rig.init_resource::<Gems>().add_systems(Last, count);
    rig.keys("Space");
    rig.wait_until(|rig| rig.phase() == Phase::Over);
    assert_eq!(rig.get::<Gems>().0, 2);
}

impl Rig {
    /// Does what a page's reload does: it starts afresh, and opens the link in the address.
    fn reload(self) -> Self {
        let fragment = self.get::<GameLink>().0.clone().unwrap();
        let mut rig = self.relaunch("welcome");
        rig.request(FileRequest::OpenLink(fragment));
        rig
    }
}

#[test]
fn a_reload_comes_back_to_the_game_that_was_being_played() {
    let own = Rig::open("arcade.lives = 5\nball = [{ position = [0, 0] }]").reload();
    assert_eq!(own.get::<Arcade>().lives, 5);

    let mut rig = Rig::launch("gravity");
    for name in ["pinball", "rally", "level-bank-2"] {
        rig.pick(name);
        rig.keys("Space");
        rig = rig.reload();
        assert_eq!(rig.get::<Attempt>().name, name);
    }
    rig.pick("cascade");
    rig.keys("Space");
    // This run has no shot yet, so it is not the one that is stored as the latest.
    rig.press("Today’s run");
    let seed = rig.get::<Cascade>().run.seed;
    rig = rig.reload();
    assert_eq!(rig.get::<Cascade>().run.seed, seed);
    rig.press("Sandbox");
    assert_eq!(rig.get::<GameLink>().0, None);
}
