use std::{fs, path::Path};

use bevy::{math::DVec2, state::app::StatesPlugin};

use super::{preferences::Preferences, recovery::Recovery, *};
use crate::app::{
    edit::Edit,
    mode::Mode,
    session::{self, EditQueue, Notices, SceneLoaded, Tone},
};
use crate::physics::{Wall, WorldSettings};
use crate::scene::{BUILT_IN, BuiltIn, Scene, fixture::Fixture};
use tempfile::TempDir;

/// The window's world, with no window.
fn start(folder: &Path) -> World {
    let mut app = App::new();
    app.add_plugins((crate::scene::simulation::plugin, crate::app::history::plugin))
        .add_plugins(StatesPlugin)
        .init_state::<Mode>()
        .add_message::<SceneLoaded>();
    app.init_resource::<Preferences>()
        .init_resource::<Notices>()
        .init_resource::<session::playback::Playback>()
        .init_resource::<Time<Real>>();
    let mut world = std::mem::take(app.world_mut());
    world.insert_resource(Document::new(Source::Blank));
    session::open_scene(&mut world, default()).unwrap();
    dialogue::install(&mut world, Some(folder.join("recovery")));
    world
}

fn fresh() -> (TempDir, World) {
    let folder = tempfile::tempdir().unwrap();
    let world = start(folder.path());
    (folder, world)
}

fn edit(world: &mut World, edit: Edit) {
    world.resource_mut::<EditQueue>().push(edit);
    session::serve_requests(world);
}

fn draw_wall(world: &mut World) {
    edit(world, Edit::Add(vec![Fixture::Wall(Wall::line(DVec2::ZERO, DVec2::X))]));
}

/// Returns what the window then asks.
fn request(world: &mut World, request: FileRequest) -> Option<Question> {
    world.resource_mut::<Files>().request(request);
    dialogue::serve_requests(world);
    question(world)
}

fn question(world: &World) -> Option<Question> {
    world.resource::<Files>().question().cloned()
}

fn answer(world: &mut World, answer: Answer) -> Option<Question> {
    request(world, FileRequest::Answer(answer))
}

fn walls(world: &World) -> usize {
    Scene::of(world).fixtures.len()
}

fn has_error(world: &World) -> bool {
    world.resource::<Notices>().shown.as_ref().is_some_and(|notice| notice.tone == Tone::Error)
}

#[test]
fn nothing_replaces_unsaved_work_without_a_question() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("other.toml");
    fs::write(&path, "").unwrap();
    let mut world = start(folder.path());
    draw_wall(&mut world);
    for replacement in [
        FileRequest::New,
        FileRequest::Open(path),
        FileRequest::OpenBuiltIn(&BUILT_IN[0]),
        FileRequest::Quit,
    ] {
        assert_eq!(request(&mut world, replacement), Some(Question::SaveFirst));
        assert_eq!((answer(&mut world, Answer::Cancel), walls(&world)), (None, 1));
    }
    assert!(world.resource::<Messages<AppExit>>().is_empty());
    request(&mut world, FileRequest::New);
    assert_eq!((answer(&mut world, Answer::No), walls(&world)), (None, 0));
}

#[test]
fn a_failed_save_loses_nothing_and_a_good_one_lets_the_next_scene_in() {
    let (folder, mut world) = fresh();
    draw_wall(&mut world);
    for (name, walls_left) in [("missing/scene.toml", 1), ("scene.toml", 0)] {
        assert_eq!(request(&mut world, FileRequest::New), Some(Question::SaveFirst));
        assert_eq!(answer(&mut world, Answer::Yes), Some(Question::WhereToSave));
        request(&mut world, FileRequest::SaveAs(folder.path().join(name)));
        assert_eq!((walls(&world), has_error(&world)), (walls_left, walls_left == 1));
    }
    let recent = world.resource::<Preferences>().recent[0].clone();
    assert_eq!((request(&mut world, FileRequest::Open(recent)), walls(&world)), (None, 1));
}

#[test]
fn a_file_that_is_dropped_on_the_window_opens() {
    let folder = tempfile::tempdir().unwrap();
    let path_buf = folder.path().join("scene.toml");
    fs::write(&path_buf, "wall = [{ points = [[0, 0], [1, 0]] }]").unwrap();
    let mut world = start(folder.path());
    world.init_resource::<Messages<FileDragAndDrop>>();
    world.init_resource::<Messages<WindowCloseRequested>>();
    world.write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
    world.run_system_cached(disk_listener::open_dropped).unwrap();
    dialogue::serve_requests(&mut world);
    assert_eq!(walls(&world), 1);
}

#[test]
fn a_changed_file_reloads_unless_it_is_wrong_or_there_is_unsaved_work() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    let mut world = start(folder.path());
    request(&mut world, FileRequest::SaveAs(path.clone()));
    let rewrite = |world: &mut World, text: &str| {
        let watch = &mut world.resource_mut::<Document>().into_inner().watch;
        assert!(!watch.has_changed(&path) && !watch.has_changed(&path));
        fs::write(&path, text).unwrap();
        assert!(!watch.has_changed(&path) && watch.has_changed(&path));
        request(world, FileRequest::Reload)
    };
    assert_eq!(
        (rewrite(&mut world, "wall = [{ center = [0, 0], radius = 1 }]"), walls(&world)),
        (None, 1)
    );
    assert_eq!((rewrite(&mut world, "wal = 1"), walls(&world), has_error(&world)), (None, 1, true));
    draw_wall(&mut world);
    assert_eq!((rewrite(&mut world, ""), walls(&world)), (Some(Question::ReloadAnyway), 2));
    assert_eq!(
        (answer(&mut world, Answer::Yes), walls(&world), has_error(&world)),
        (None, 0, false)
    );
}

#[test]
fn a_crowd_past_the_file_limit_can_be_saved_as_it_started() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    let mut world = start(folder.path());
    let crowd = Scene::parse("swarm = [{ count = 600000, radius = 0.001, speed = 1 }]", "test");
    session::open_scene(&mut world, crowd.unwrap()).unwrap();
    draw_wall(&mut world);
    assert_eq!(
        request(&mut world, FileRequest::SaveAs(path.clone())),
        Some(Question::SaveTheStart(path.clone()))
    );
    answer(&mut world, Answer::Yes);
    let saved = Scene::load(&path, &[]).unwrap();
    assert_eq!((saved.body_count(), saved.fixtures.len()), (600_000, 1));
}

#[test]
fn work_is_recovered_after_a_crash_but_not_from_a_window_that_is_still_open() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = start(folder.path());
    draw_wall(&mut first);
    recovery::autosave(&mut first);
    first.resource_mut::<Recovery>().finish_writing().unwrap();
    assert_eq!(question(&start(folder.path())), None);
    drop(first);
    // Putting the question off keeps the work, and so does a second crash.
    for reply in [Answer::Cancel, Answer::Yes] {
        answer(&mut start(folder.path()), reply);
    }
    let mut last = start(folder.path());
    assert_eq!(question(&last), Some(Question::Recover));
    assert_eq!((answer(&mut last, Answer::Yes), walls(&last)), (None, 1));
    assert_eq!(request(&mut last, FileRequest::Quit), Some(Question::SaveFirst));
    answer(&mut last, Answer::No);
    assert_eq!(fs::read_dir(folder.path().join("recovery")).unwrap().count(), 0);
}

#[test]
fn a_save_while_rewound_does_not_pass_for_a_save_of_the_later_work() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    let mut world = start(folder.path());
    world.resource_scope(|world, mut history: Mut<crate::app::history::History>| {
        history.advance(world)
    });
    draw_wall(&mut world);
    world.resource_mut::<EditQueue>().go_to(0);
    session::serve_requests(&mut world);
    request(&mut world, FileRequest::SaveAs(path.clone()));
    assert_eq!(Scene::load(&path, &[]).unwrap().fixtures.len(), 0);
    assert_eq!(request(&mut world, FileRequest::Quit), Some(Question::SaveFirst));
    answer(&mut world, Answer::Yes);
    assert_eq!(Scene::load(&path, &[]).unwrap().fixtures.len(), 1);
}

#[test]
fn reset_brings_back_what_was_arranged_before_the_first_tick_unless_that_is_undone() {
    let (_folder, mut world) = fresh();
    let mut after = |request: fn(&mut EditQueue)| {
        request(&mut world.resource_mut());
        world.resource_mut::<EditQueue>().end_step();
        session::serve_requests(&mut world);
        Scene::of(&world).body_count()
    };
    after(|edits| edits.push(Edit::Spawn(default(), vec![default()])));
    assert_eq!(after(EditQueue::reset), 1);
    assert_eq!([EditQueue::undo, EditQueue::undo, EditQueue::reset].map(after), [1, 0, 0]);
}

#[test]
fn the_sandbox_waits_through_a_lesson_and_is_asked_about_before_it_goes() {
    let (_folder, mut world) = fresh();
    draw_wall(&mut world);
    let lesson = FileRequest::OpenBuiltIn(crate::scene::BuiltIn::named("lesson-vector").unwrap());
    for (way_back, question) in
        [(FileRequest::BackToSandbox, None), (FileRequest::Quit, Some(Question::SaveFirst))]
    {
        assert_eq!((request(&mut world, lesson.clone()), walls(&world)), (None, 0));
        assert_eq!((request(&mut world, way_back), walls(&world)), (question, 1));
        assert!(world.resource::<crate::app::history::History>().can_undo());
    }
    assert!(world.resource::<Messages<AppExit>>().is_empty());
}

fn open(name: &str) -> FileRequest {
    FileRequest::OpenBuiltIn(BuiltIn::named(name).unwrap())
}

fn play(world: &mut World, restitution: f64) -> Scene {
    let settings = WorldSettings { restitution, ..world.resource::<WorldSettings>().clone() };
    world.resource_scope(|world, mut history: Mut<crate::app::history::History>| {
        history.advance(world)
    });
    edit(world, Edit::Settings(settings));
    edit(world, Edit::Spawn(default(), vec![default()]));
    Scene::of(world)
}

#[test]
fn a_built_in_scene_that_was_played_with_is_left_freely_and_comes_back_as_it_was() {
    let (_folder, mut world) = fresh();
    request(&mut world, open("playground"));
    let played = play(&mut world, 0.25);
    for next in [open("gas"), open("pi"), FileRequest::BackToPlayed(Mode::Sandbox)] {
        assert_eq!(request(&mut world, next), None);
    }
    assert_eq!(Scene::of(&world), played);

    request(&mut world, open("lesson-restitution"));
    let lesson = play(&mut world, 0.5);
    assert_eq!(request(&mut world, open("gas")), None);
    for (mode, scene) in [(Mode::Learn, lesson), (Mode::Sandbox, played)] {
        assert_eq!(request(&mut world, FileRequest::BackToPlayed(mode)), None);
        assert_eq!((Mode::current(&world), Scene::of(&world)), (mode, scene));
    }
    assert_eq!(request(&mut world, FileRequest::Quit), None);
}

#[test]
fn building_in_a_built_in_scene_and_playing_in_ones_own_file_are_asked_about() {
    let (folder, mut world) = fresh();
    request(&mut world, open("playground"));
    draw_wall(&mut world);
    assert_eq!(request(&mut world, open("gas")), Some(Question::SaveFirst));
    answer(&mut world, Answer::No);
    request(&mut world, FileRequest::SaveAs(folder.path().join("mine.toml")));
    play(&mut world, 0.5);
    assert_eq!(request(&mut world, open("pi")), Some(Question::SaveFirst));
}

#[test]
fn a_scene_that_does_not_fit_leaves_the_played_one_open() {
    let (_folder, mut world) = fresh();
    request(&mut world, open("playground"));
    let played = play(&mut world, 0.25);
    let crowd = "world.ball_collisions = true\nswarm = [{ count = 100, radius = 1 }]";
    request(&mut world, FileRequest::OpenText(crowd.into()));
    assert!(has_error(&world) && world.resource::<Document>().is_borrowed());
    assert_eq!(Scene::of(&world), played);
}

#[test]
fn a_link_brings_back_its_scene_and_a_bad_one_changes_nothing() {
    let (folder, mut world) = fresh();
    draw_wall(&mut world);
    let (fragment, _) = sharing::link(&world).unwrap();
    let mut other = start(folder.path());
    request(&mut other, FileRequest::OpenLink(fragment[..fragment.len() - 3].to_owned()));
    assert_eq!((has_error(&other), walls(&other)), (true, 0));
    request(&mut other, FileRequest::OpenText(format!("https://example.org/#{fragment}\n")));
    assert_eq!(Scene::of(&other).to_toml(), Scene::of(&world).to_toml());
    assert_eq!(
        request(&mut world, FileRequest::OpenLink(fragment)),
        Some(Question::SaveBeforeLink)
    );
    assert_eq!(
        (answer(&mut world, Answer::No), world.resource::<Document>().source.clone()),
        (None, Source::Link)
    );
}

#[test]
fn a_link_from_a_rewound_timeline_says_what_it_leaves_out() {
    let (_folder, mut world) = fresh();
    play(&mut world, 0.5);
    let lines = |world: &World| sharing::link(world).unwrap().1.lines().count();
    assert_eq!(lines(&world), 1);
    world.resource_mut::<EditQueue>().go_to(0);
    session::serve_requests(&mut world);
    assert_eq!(lines(&world), 2);
}

#[test]
fn a_link_to_a_built_in_scene_keeps_its_translations_after_an_edit() {
    let (folder, mut world) = fresh();
    for built_in in ["playground", "welcome-upright", "lesson-reflection"] {
        request(&mut world, open(built_in));
        play(&mut world, 0.5);
        let mut other = start(folder.path());
        request(&mut other, FileRequest::OpenLink(sharing::link(&world).unwrap().0));
        let ancestor = other.resource::<Document>().ancestor;
        assert_eq!(ancestor.map(|entry| entry.built_in.name), Some(built_in));
    }
}

#[test]
fn a_crowd_too_large_for_a_link_is_sent_as_it_started() {
    let (folder, mut world) = fresh();
    let crowd = Scene::parse("swarm = [{ count = 5000, radius = 0.01, speed = 1 }]", "crowd");
    session::open_scene(&mut world, crowd.unwrap()).unwrap();
    draw_wall(&mut world);
    let (fragment, _) = sharing::link(&world).unwrap();
    assert!(fragment.len() < 1000);
    let mut other = start(folder.path());
    request(&mut other, FileRequest::OpenLink(fragment));
    assert_eq!((Scene::of(&other).body_count(), walls(&other)), (5000, 1));
}

#[test]
fn a_file_that_is_opened_over_its_own_edits_comes_back_with_them_once_they_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    let mut world = start(folder.path());
    request(&mut world, FileRequest::SaveAs(path.clone()));
    draw_wall(&mut world);
    assert_eq!(request(&mut world, FileRequest::Open(path.clone())), Some(Question::SaveFirst));
    assert_eq!((answer(&mut world, Answer::Yes), walls(&world)), (None, 1));

    // So does one that a new scene is saved over, and one that changes during the question.
    request(&mut world, FileRequest::New);
    (0..2).for_each(|_| draw_wall(&mut world));
    request(&mut world, FileRequest::Open(path.clone()));
    answer(&mut world, Answer::Yes);
    assert_eq!((request(&mut world, FileRequest::SaveAs(path.clone())), walls(&world)), (None, 2));
    draw_wall(&mut world);
    assert_eq!(request(&mut world, FileRequest::Reload), Some(Question::ReloadAnyway));
    fs::write(&path, "wall = [{ center = [0, 0], radius = 1 }]").unwrap();
    assert_eq!((answer(&mut world, Answer::Yes), walls(&world)), (None, 1));
}

#[test]
fn quitting_waits_for_a_picture_until_it_is_somewhere() {
    let (folder, mut world) = fresh();
    let has_quit = |world: &World| !world.resource::<Messages<AppExit>>().is_empty();
    world.resource_mut::<Files>().awaits_picture = true;
    request(&mut world, FileRequest::Quit);
    let picture = Export { stem: "clip".into(), extension: "gif", bytes: b"GIF".to_vec() };
    let asked = request(&mut world, FileRequest::ChooseAndExport(picture));
    world.resource_mut::<Files>().awaits_picture = false;
    assert_eq!(request(&mut world, FileRequest::Export(folder.path().join("no/clip.gif"))), asked);
    assert!(asked.is_some() && !has_quit(&world));
    request(&mut world, FileRequest::Export(folder.path().join("clip.gif")));
    assert!(has_quit(&world) && fs::read(folder.path().join("clip.gif")).unwrap() == b"GIF");
}

#[test]
fn a_solution_is_saved_only_while_it_wins() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut world) = (folder.path().join("level.toml"), start(folder.path()));
    let text = "level.shot = 5\nsolution.heading = 90\nball = [{ position = [-2, 0] }]
        goal = [{ region = [2, -1, 3, 1] }]";
    session::open_scene(&mut world, Scene::parse(text, "level").unwrap()).unwrap();
    Mode::Sandbox.enter(&mut world);
    let mut is_saved_after = |change: &dyn Fn(&mut EditQueue)| {
        change(&mut world.resource_mut());
        world.resource_mut::<EditQueue>().end_step();
        session::serve_requests(&mut world);
        request(&mut world, FileRequest::SaveAs(path.clone()));
        fs::read_to_string(&path).unwrap().contains("[solution]")
    };
    let wall = |x: f64| {
        Edit::Add(vec![Fixture::Wall(Wall::line(DVec2::new(x, -2.0), DVec2::new(x, 2.0)))])
    };
    assert!(is_saved_after(&|edits| edits.push(wall(-2.5))));
    assert!(!is_saved_after(&|edits| edits.push(wall(0.0))));
    assert!(is_saved_after(&EditQueue::undo));
}

#[test]
fn a_saved_copy_of_a_level_keeps_its_aim() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut world) = (folder.path().join("copy.toml"), start(folder.path()));
    request(&mut world, FileRequest::OpenBuiltIn(BuiltIn::named("level-engineer-1").unwrap()));
    request(&mut world, FileRequest::SaveAs(path.clone()));
    assert!(fs::read_to_string(&path).unwrap().contains("description = \"Draw one wall"));
}

#[test]
fn a_save_does_not_hide_a_warning_that_has_just_come() {
    let (folder, mut world) = fresh();
    world.resource_mut::<Notices>().tell(Tone::Warning, "Refused".into());
    request(&mut world, FileRequest::SaveAs(folder.path().join("a.toml")));
    let notice = world.resource::<Notices>().shown.as_ref().unwrap();
    assert!(notice.text == "Refused" && notice.news.is_some());
}
