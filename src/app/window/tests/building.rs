//! What a user adds while building, and what Reset then brings back.

use super::*;
use crate::app::{
    edit::Item,
    session::{Notices, Session},
    tools::selection::Selection,
};
use crate::physics::{BodyId, WallDefinition};
use crate::scene::fixture::{Fixture, FixtureId};

impl Rig {
    fn on_new_scene() -> Self {
        let mut rig = Self::launch("gravity");
        rig.command(Command::New);
        rig
    }

    fn run_a_while(&mut self) {
        self.command(Command::TogglePause);
        self.command(Command::TogglePause);
        assert!(self.ticks() > 0 && self.get::<Playback>().paused);
    }

    fn start(&mut self) -> Vec<[f64; 2]> {
        self.command(Command::Reset);
        self.motions().iter().map(|motion| motion.position.to_array()).collect()
    }
}

#[test]
fn what_is_placed_in_a_pause_belongs_to_the_start() {
    let mut rig = Rig::on_new_scene();
    rig.spawn(1.0, 2.0);
    assert_eq!(rig.ticks(), 0);
    rig.run_a_while();
    rig.spawn(-1.0, 3.0);
    rig.run_a_while();
    assert_eq!(rig.start(), [[1.0, 2.0], [-1.0, 3.0]]);
}

#[test]
fn a_placement_that_is_undone_leaves_the_start() {
    let mut rig = Rig::on_new_scene();
    rig.spawn(1.0, 2.0);
    rig.run_a_while();
    rig.spawn(-1.0, 3.0);
    rig.command(Command::Undo);
    assert_eq!(rig.start(), [[1.0, 2.0]]);
}

#[test]
fn reset_says_when_it_takes_away_what_was_thrown_in_while_time_ran() {
    let mut rig = Rig::on_new_scene();
    rig.command(Command::TogglePause);
    rig.spawn(1.0, 2.0);
    rig.change(|notices: &mut Notices| notices.shown = None);
    assert!(rig.start().is_empty() && rig.get::<Notices>().shown.is_some());
    rig.command(Command::Undo);
    assert_eq!(rig.motions().len(), 1);
    rig.change(|notices: &mut Notices| notices.shown = None);
    assert!(rig.start().is_empty() && rig.get::<Notices>().shown.is_some());
}

#[test]
fn a_file_that_is_saved_in_motion_resumes_and_still_has_its_start() {
    let mut rig = Rig::on_new_scene();
    let path = rig.home.path().join("marbles.toml");
    rig.spawn(1.0, 2.0);
    let mut layout = vec![[1.0, 2.0]];
    for x in [-1.0, -2.0] {
        rig.run_a_while();
        rig.request(FileRequest::SaveAs(path.clone()));
        let moment = rig.motions();
        rig.command(Command::New);
        rig.world_mut().resource_mut::<Files>().request(FileRequest::Open(path.clone()));
        rig.world_mut().resource_mut::<Playback>().speed = 0.0;
        rig.frames(1);
        rig.change(|playback: &mut Playback| (playback.paused, playback.speed) = (true, 1.0));
        assert_eq!(
            Vec::from_iter(rig.get::<Session>().opened.balls.iter().map(|it| it.motion)),
            moment
        );
        rig.spawn(x, 3.0);
        layout.push([x, 3.0]);
    }
    assert_eq!(rig.start(), layout);
}

#[test]
fn duplicate_selects_the_copies_even_when_another_edit_comes_first() {
    let mut rig = Rig::on_new_scene();
    let wall = || Edit::Add(vec![Fixture::Wall(WallDefinition::line(DVec2::ZERO, DVec2::X))]);
    rig.change(|edits: &mut EditQueue| edits.push(wall()));
    rig.spawn(1.0, 2.0);
    let items = |id| [Item::Body(BodyId(id)), Item::Fixture(FixtureId(id))];
    rig.change(|selection: &mut Selection| selection.items = items(0).into_iter().collect());
    // These edits still wait in the queue when the command runs.
    rig.add_systems(
        Update,
        (move |mut edits: ResMut<EditQueue>| {
            edits.push(wall());
            edits.push(Edit::Spawn(default(), vec![Motion::new(DVec2::NEG_ONE, DVec2::ZERO)]));
        })
        .after(session::FrameSystems::Label)
        .run_if(run_once),
    );
    rig.command(Command::Duplicate);
    let selected = &rig.get::<Selection>().items;
    assert!(selected.len() == 2 && items(2).iter().all(|item| selected.contains(item)));
}

#[test]
fn a_lesson_that_is_also_a_level_starts_as_the_level() {
    use crate::app::play::{Phase, PlayRequest};
    let mut rig = Rig::launch("gravity");
    let text = "lesson.text = 'a'\nlevel = {}\ngoal = [{ region = [0.5, -1, 1, 1] }]
        prediction = [{ question = 'b', measure = 'x', seconds = 1 }]
        ball = [{ position = [0, 0], velocity = [3, 0] }]";
    rig.request(FileRequest::OpenText(text.to_owned()));
    assert!(rig.get::<Notices>().shown.as_ref().unwrap().text.contains("[level]"));
    rig.play(PlayRequest::Go);
    rig.frames(9);
    assert_eq!(rig.phase(), Phase::Over);
}
