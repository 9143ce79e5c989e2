use std::{fs, path::PathBuf, rc::Rc};

use bevy::{math::DVec2, state::app::StatesPlugin};
use tempfile::TempDir;

use super::{
    Answer::{Cancel, No, Yes},
    FileRequest::{New, Open, OpenLink, Quit, Reload, SaveAs},
    Question::{ReloadAnyway, SaveFirst},
    preferences::Preferences,
    recovery::Recovery,
    *,
};
use crate::app::{
    edit::Edit,
    history::{self, History},
    mode::Mode,
    session::{self, EditQueue, Notices, SceneLoaded, Tone},
};
use crate::physics::{WallDefinition, WorldSettings};
use crate::scene::{BUILT_IN, BuiltIn, Scene, fixture::Fixture};

const ONE_WALL: &str = "wall = [{ center = [0, 0], radius = 1 }]";

/// The app's world with no window, and a folder for its files.
struct TestApp {
    world: World,
    folder: Rc<TempDir>,
}

impl TestApp {
    fn new() -> Self {
        Self::in_folder(&Rc::new(tempfile::tempdir().unwrap()))
    }

    fn in_folder(folder: &Rc<TempDir>) -> Self {
        let mut app = App::new();
        app.add_plugins((crate::scene::simulation::plugin, history::plugin, StatesPlugin))
            .init_state::<Mode>()
            .add_message::<SceneLoaded>()
            .init_resource::<Preferences>()
            .init_resource::<Notices>()
            .init_resource::<session::playback::Playback>()
            .init_resource::<Time<Real>>()
            .insert_resource(Document::new(Source::Blank));
        let mut world = std::mem::take(app.world_mut());
        session::open_scene(&mut world, default()).unwrap();
        state_machine::install(&mut world, Some(folder.path().join("recovery")));
        Self { world, folder: folder.clone() }
    }

    fn with_scene(text: &str) -> Self {
        let mut app = Self::new();
        session::open_scene(&mut app.world, Scene::parse(text, "test").unwrap()).unwrap();
        app
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn queue(&mut self, request: impl FnOnce(&mut EditQueue)) {
        request(&mut self.world.resource_mut());
        session::serve_requests(&mut self.world);
    }

    /// Makes one step for Undo.
    fn step(&mut self, request: impl FnOnce(&mut EditQueue)) {
        request(&mut self.world.resource_mut());
        self.queue(EditQueue::end_step);
    }

    fn tick(&mut self) {
        self.world.resource_scope(|world, mut history: Mut<History>| history.advance(world));
    }

    fn draw_wall(&mut self) {
        self.queue(|edits| edits.push(line(DVec2::ZERO, DVec2::X)));
    }

    fn play(&mut self, restitution: f64) -> Scene {
        let settings = WorldSettings { restitution, ..WorldSettings::clone(self.world.resource()) };
        self.tick();
        self.queue(|edits| edits.push(Edit::Settings(settings)));
        self.queue(|edits| edits.push(Edit::Spawn(default(), vec![default()])));
        self.scene()
    }

    /// Returns the question that follows.
    fn request(&mut self, request: FileRequest) -> Option<Question> {
        self.world.resource_mut::<Files>().request(request);
        state_machine::serve_requests(&mut self.world);
        self.question()
    }

    fn answer(&mut self, answer: Answer) -> Option<Question> {
        self.request(FileRequest::Answer(answer))
    }

    fn open(&mut self, built_in: &str) -> Option<Question> {
        self.request(FileRequest::OpenBuiltIn(BuiltIn::named(built_in).unwrap()))
    }

    fn save_as(&mut self, name: &str) -> PathBuf {
        self.request(SaveAs(self.path(name)));
        self.path(name)
    }

    fn question(&self) -> Option<Question> {
        self.world.resource::<Files>().question().cloned()
    }

    fn link(&self) -> String {
        sharing::link(&self.world, link::Capacity::ADDRESS).unwrap().fragment
    }

    fn scene(&self) -> Scene {
        Scene::of(&self.world)
    }

    fn walls(&self) -> usize {
        self.scene().fixtures.len()
    }

    fn has_error(&self) -> bool {
        self.world.resource::<Notices>().shown.as_ref().is_some_and(|it| it.tone == Tone::Error)
    }

    fn has_quit(&self) -> bool {
        !self.world.resource::<Messages<AppExit>>().is_empty()
    }
}

fn line(from: DVec2, to: DVec2) -> Edit {
    Edit::Add(vec![Fixture::Wall(WallDefinition::line(from, to))])
}

#[test]
fn nothing_replaces_unsaved_work_without_a_question() {
    let mut app = TestApp::new();
    let path = app.path("other.toml");
    fs::write(&path, "").unwrap();
    app.draw_wall();
    for replacement in [New, Open(path), FileRequest::OpenBuiltIn(&BUILT_IN[0]), Quit] {
        assert_eq!(app.request(replacement), Some(SaveFirst));
        assert_eq!((app.answer(Cancel), app.walls()), (None, 1));
    }
    assert!(!app.has_quit());
    app.request(New);
    assert_eq!((app.answer(No), app.walls()), (None, 0));
}

#[test]
fn a_failed_save_loses_nothing_and_a_good_one_lets_the_next_scene_in() {
    let mut app = TestApp::new();
    app.draw_wall();
    for (name, walls_left) in [("missing/scene.toml", 1), ("scene.toml", 0)] {
        assert_eq!(app.request(New), Some(SaveFirst));
        assert_eq!(app.answer(Yes), Some(Question::WhereToSave));
        app.save_as(name);
        assert_eq!((app.walls(), app.has_error()), (walls_left, walls_left == 1));
    }
    let recent = app.world.resource::<Preferences>().recent[0].clone();
    assert_eq!((app.request(Open(recent)), app.walls()), (None, 1));
}

#[test]
fn a_file_that_is_dropped_on_the_window_opens() {
    let mut app = TestApp::new();
    let path_buf = app.path("scene.toml");
    fs::write(&path_buf, "wall = [{ points = [[0, 0], [1, 0]] }]").unwrap();
    app.world.init_resource::<Messages<FileDragAndDrop>>();
    app.world.write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
    app.world.run_system_cached(disk_listener::open_dropped).unwrap();
    state_machine::serve_requests(&mut app.world);
    assert_eq!(app.walls(), 1);
}

#[test]
fn a_changed_file_reloads_unless_it_is_wrong_or_there_is_unsaved_work() {
    let mut app = TestApp::new();
    let path = app.save_as("scene.toml");
    let rewrite = |app: &mut TestApp, text: &str| {
        let watch = app.world.resource_mut::<Document>().into_inner().watch.as_mut().unwrap();
        assert!(!watch.has_changed() && !watch.has_changed());
        fs::write(&path, text).unwrap();
        assert!(!watch.has_changed() && watch.has_changed());
        app.request(Reload)
    };
    assert_eq!((rewrite(&mut app, ONE_WALL), app.walls()), (None, 1));
    assert_eq!((rewrite(&mut app, "wal = 1"), app.walls(), app.has_error()), (None, 1, true));
    app.draw_wall();
    assert_eq!((rewrite(&mut app, ""), app.walls()), (Some(ReloadAnyway), 2));
    assert_eq!((app.answer(Yes), app.walls(), app.has_error()), (None, 0, false));
}

#[test]
fn a_crowd_past_the_file_limit_can_be_saved_as_it_started() {
    let mut app = TestApp::with_scene("swarm = [{ count = 600000, radius = 0.001, speed = 1 }]");
    app.draw_wall();
    let path = app.save_as("scene.toml");
    assert_eq!(app.question(), Some(Question::SaveTheStart(path.clone())));
    app.answer(Yes);
    let saved = Scene::load(&path, &[]).unwrap();
    assert_eq!((saved.body_count(), saved.fixtures.len()), (600_000, 1));
}

#[test]
fn work_is_recovered_after_a_crash_but_not_from_a_window_that_is_still_open() {
    let mut first = TestApp::new();
    let folder = first.folder.clone();
    first.draw_wall();
    recovery::autosave(&mut first.world);
    first.world.resource_mut::<Recovery>().finish_writing().unwrap();
    assert_eq!(TestApp::in_folder(&folder).question(), None);
    drop(first);
    // Putting the question off keeps the work, and so does a second crash.
    for reply in [Cancel, Yes] {
        TestApp::in_folder(&folder).answer(reply);
    }
    let mut last = TestApp::in_folder(&folder);
    assert_eq!(last.question(), Some(Question::Recover));
    assert_eq!((last.answer(Yes), last.walls()), (None, 1));
    assert_eq!(last.request(Quit), Some(SaveFirst));
    last.answer(No);
    assert_eq!(fs::read_dir(last.path("recovery")).unwrap().count(), 0);
}

#[test]
fn a_save_while_rewound_does_not_pass_for_a_save_of_the_later_work() {
    let mut app = TestApp::new();
    app.tick();
    app.draw_wall();
    app.queue(|edits| edits.go_to(0));
    let path = app.save_as("scene.toml");
    assert_eq!(Scene::load(&path, &[]).unwrap().fixtures.len(), 0);
    assert_eq!(app.request(Quit), Some(SaveFirst));
    app.answer(Yes);
    assert_eq!(Scene::load(&path, &[]).unwrap().fixtures.len(), 1);
}

#[test]
fn reset_brings_back_what_was_arranged_before_the_first_tick_unless_that_is_undone() {
    let mut app = TestApp::new();
    let mut after = |request: fn(&mut EditQueue)| {
        app.step(request);
        app.scene().body_count()
    };
    after(|edits| edits.push(Edit::Spawn(default(), vec![default()])));
    assert_eq!(after(EditQueue::reset), 1);
    assert_eq!([EditQueue::undo, EditQueue::undo, EditQueue::reset].map(after), [1, 0, 0]);
}

#[test]
fn the_sandbox_waits_through_a_lesson_and_is_asked_about_before_it_goes() {
    let mut app = TestApp::new();
    app.draw_wall();
    for (back_link, question) in [(FileRequest::BackToSandbox, None), (Quit, Some(SaveFirst))] {
        assert_eq!((app.open("lesson-vector"), app.walls()), (None, 0));
        assert_eq!((app.request(back_link), app.walls()), (question, 1));
        assert!(app.world.resource::<History>().can_undo());
    }
    assert!(!app.has_quit());
}

#[test]
fn a_built_in_scene_that_was_played_with_is_left_freely_and_comes_back_as_it_was() {
    let mut app = TestApp::new();
    app.open("playground");
    let played = app.play(0.25);
    assert_eq!([app.open("gas"), app.open("k-row")], [None, None]);
    assert_eq!(app.request(FileRequest::BackToPlayed(Mode::Sandbox)), None);
    assert_eq!(app.scene(), played);

    app.open("lesson-restitution");
    let lesson = app.play(0.5);
    assert_eq!(app.open("gas"), None);
    for (mode, scene) in [(Mode::Learn, lesson), (Mode::Sandbox, played)] {
        assert_eq!(app.request(FileRequest::BackToPlayed(mode)), None);
        assert_eq!((Mode::current(&app.world), app.scene()), (mode, scene));
    }
    assert_eq!(app.request(Quit), None);
}

#[test]
fn building_in_a_built_in_scene_and_playing_in_ones_own_file_are_asked_about() {
    let mut app = TestApp::new();
    app.open("playground");
    app.draw_wall();
    assert_eq!(app.open("gas"), Some(SaveFirst));
    app.answer(No);
    app.save_as("mine.toml");
    app.play(0.5);
    assert_eq!(app.open("k-row"), Some(SaveFirst));
}

#[test]
fn a_scene_that_does_not_fit_leaves_the_played_one_open() {
    let mut app = TestApp::new();
    app.open("playground");
    let played = app.play(0.25);
    let crowd = "world.ball_collisions = true\nswarm = [{ count = 100, radius = 1 }]";
    app.request(FileRequest::OpenText(crowd.into()));
    assert!(app.has_error() && app.world.resource::<Document>().is_built_in());
    assert_eq!(app.scene(), played);
}

#[test]
fn a_link_brings_back_its_scene_and_a_bad_one_changes_nothing() {
    let (mut app, mut other) = (TestApp::new(), TestApp::new());
    app.draw_wall();
    let fragment = app.link();
    other.request(OpenLink(fragment[..fragment.len() - 3].to_owned()));
    assert_eq!((other.has_error(), other.walls()), (true, 0));
    other.request(FileRequest::OpenText(format!("https://example.org/#{fragment}\n")));
    assert_eq!(other.scene().to_toml(), app.scene().to_toml());
    assert_eq!(app.request(OpenLink(fragment)), Some(Question::SaveBeforeLink));
    assert_eq!((app.answer(No), &app.world.resource::<Document>().source), (None, &Source::Link));
}

#[test]
fn a_link_from_a_rewound_timeline_says_what_it_leaves_out() {
    let mut app = TestApp::new();
    app.play(0.5);
    let omissions =
        |app: &TestApp| sharing::link(&app.world, link::Capacity::ADDRESS).unwrap().omissions.len();
    assert_eq!(omissions(&app), 0);
    app.queue(|edits| edits.go_to(0));
    assert_eq!(omissions(&app), 1);
}

#[test]
fn a_link_to_a_built_in_scene_keeps_its_translations_after_an_edit() {
    let mut app = TestApp::new();
    for built_in in ["playground", "welcome-upright", "lesson-reflection"] {
        app.open(built_in);
        app.play(0.5);
        let mut other = TestApp::new();
        other.request(OpenLink(app.link()));
        let ancestor = other.world.resource::<Document>().ancestor;
        assert_eq!(ancestor.map(|entry| entry.built_in.name), Some(built_in));
    }
}

#[test]
fn a_crowd_too_large_for_a_link_is_sent_as_it_started() {
    let mut app = TestApp::with_scene("swarm = [{ count = 5000, radius = 0.01, speed = 1 }]");
    app.draw_wall();
    assert!(app.link().len() < 1000);
    let mut other = TestApp::new();
    other.request(OpenLink(app.link()));
    assert_eq!((other.scene().body_count(), other.walls()), (5000, 1));
}

#[test]
fn a_file_that_is_opened_over_its_own_edits_comes_back_with_them_once_they_are_saved() {
    let mut app = TestApp::new();
    let path = app.save_as("scene.toml");
    app.draw_wall();
    assert_eq!(app.request(Open(path.clone())), Some(SaveFirst));
    assert_eq!((app.answer(Yes), app.walls()), (None, 1));

    // A file is also read again after a new scene is saved over it, or it changes in a question.
    app.request(New);
    (0..2).for_each(|_| app.draw_wall());
    app.request(Open(path.clone()));
    app.answer(Yes);
    assert_eq!((app.request(SaveAs(path.clone())), app.walls()), (None, 2));
    app.draw_wall();
    assert_eq!(app.request(Reload), Some(ReloadAnyway));
    fs::write(&path, ONE_WALL).unwrap();
    assert_eq!((app.answer(Yes), app.walls()), (None, 1));
}

#[test]
fn quitting_waits_for_a_picture_until_it_is_somewhere() {
    let mut app = TestApp::new();
    app.world.resource_mut::<Files>().awaits_picture = true;
    app.request(Quit);
    let picture = Export { stem: "clip".into(), extension: "gif", bytes: b"GIF".to_vec() };
    let asked = app.request(FileRequest::ChooseAndExport(picture));
    app.world.resource_mut::<Files>().awaits_picture = false;
    assert_eq!(app.request(FileRequest::Export(app.path("no/clip.gif"))), asked);
    assert!(asked.is_some() && !app.has_quit());
    app.request(FileRequest::Export(app.path("clip.gif")));
    assert!(app.has_quit() && fs::read(app.path("clip.gif")).unwrap() == b"GIF");
}

#[test]
fn a_solution_is_saved_only_while_it_wins() {
    let text = "level.shot = 5\nsolution.heading = 90\nball = [{ position = [-2, 0] }]
        goal = [{ region = [2, -1, 3, 1] }]";
    let mut app = TestApp::with_scene(text);
    let filter = crate::app::games::level::solution_check::leave_out_losing_solution;
    app.world.insert_resource(SaveFilters(vec![filter]));
    Mode::Sandbox.enter(&mut app.world);
    let mut is_saved_after = |change: &dyn Fn(&mut EditQueue)| {
        app.step(change);
        fs::read_to_string(app.save_as("level.toml")).unwrap().contains("[solution]")
    };
    let wall = |x: f64| line(DVec2::new(x, -2.0), DVec2::new(x, 2.0));
    assert!(is_saved_after(&|edits| edits.push(wall(-2.5))));
    assert!(!is_saved_after(&|edits| edits.push(wall(0.0))));
    assert!(is_saved_after(&EditQueue::undo));
}

#[test]
fn a_saved_copy_of_a_level_keeps_its_aim() {
    let mut app = TestApp::new();
    app.open("level-engineer-1");
    let text = fs::read_to_string(app.save_as("copy.toml")).unwrap();
    assert!(text.contains("description = \"Draw one wall"));
}

#[test]
fn a_save_does_not_hide_a_warning_that_has_just_come() {
    let mut app = TestApp::new();
    app.world.resource_mut::<Notices>().tell(Tone::Warning, "Refused".into());
    app.save_as("a.toml");
    let notice = app.world.resource::<Notices>().shown.as_ref().unwrap();
    assert!(notice.text == "Refused" && notice.news.is_some());
}
