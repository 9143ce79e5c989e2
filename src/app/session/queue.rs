//! The edits that wait for the next frame, and their effect on the session.

use std::{sync::Arc, time::Duration};

use bevy::{platform::time::Instant, prelude::*, window::RequestRedraw};

use super::{Effort, Notices, Session, Tone, playback::Playback, trace};
use crate::Simulation;
use crate::app::{
    edit::{Edit, Item, Refusal, Travel},
    history::{History, SideEffect, Start},
    language::{rounded, tr},
};
use crate::physics::{BodyId, Clock, NextIds, Seek, Snapshot, Threads, WorldSettings};
use crate::scene::{Scene, fixture::FixtureId};

/// A frame spends no longer than this on reaching a moment of the timeline.
const SCRUB_BUDGET: Duration = Duration::from_millis(150);

/// A user who places more bodies than this in a pause is arranging them.
const CASUAL_PLACEMENTS: u32 = 5;

#[derive(Resource, Default)]
pub(crate) struct EditQueue {
    requests: Vec<Request>,
    /// The moment that the timeline is on its way to.
    destination: Option<u64>,
}

/// What the edits of one [`EditQueue::add`] have put in the world.
#[derive(Message)]
pub(crate) struct Added(pub Vec<Item>);

enum Request {
    Edit(Edit),
    Add(Vec<Edit>, Vec<Item>),
    Steer(Edit),
    EndStep,
    Reset,
    StartFrom(Arc<Scene>, Vec<Edit>),
    Undo,
    Redo,
}

impl EditQueue {
    pub fn push(&mut self, edit: Edit) {
        self.requests.push(Request::Edit(edit));
    }

    /// Makes these edits, and then sends the ids that they gave out as [`Added`].
    pub fn add(&mut self, edits: Vec<Edit>) {
        self.add_beside(edits, Vec::new());
    }

    /// As [`Self::add`], but [`Added`] also has the `originals`, if anything was added.
    pub fn add_beside(&mut self, edits: Vec<Edit>, originals: Vec<Item>) {
        self.requests.push(Request::Add(edits, originals));
    }

    /// Makes an edit that cannot be undone and leaves nothing to save, such as a move of a paddle.
    pub fn steer(&mut self, edit: Edit) {
        self.requests.push(Request::Steer(edit));
    }

    /// Makes the next edit a new step to undo.
    pub fn end_step(&mut self) {
        self.requests.push(Request::EndStep);
    }

    pub fn undo(&mut self) {
        self.requests.push(Request::Undo);
    }

    pub fn redo(&mut self) {
        self.requests.push(Request::Redo);
    }

    pub fn reset(&mut self) {
        self.requests.push(Request::Reset);
    }

    /// Puts the whole world at the start of `scene`, and makes its first `moves`. Undo brings back
    /// what the user had changed.
    pub fn start_from(&mut self, scene: Scene, moves: Vec<Edit>) {
        self.requests.push(Request::StartFrom(Arc::new(scene), moves));
    }

    pub fn go_to(&mut self, moment: u64) {
        self.destination = Some(moment);
    }

    /// The moment that the timeline is at, or on its way to.
    pub fn moment(&self, history: &History) -> u64 {
        self.destination.unwrap_or(history.timeline.now())
    }
}

pub(crate) fn serve_requests(world: &mut World) {
    let EditQueue { requests, mut destination } = std::mem::take(&mut *world.resource_mut());
    world.resource_scope(|world, mut session: Mut<Session>| {
        world.resource_scope(|world, mut history: Mut<History>| {
            // An edit was made for the moment that was on show, so it comes before any scrubbing.
            for request in requests {
                match request {
                    Request::Edit(_) | Request::Add(..) | Request::Undo | Request::Redo
                        if session.is_locked =>
                    {
                        tell(world, Tone::News, tr!("notice-locked"))
                    }
                    Request::Edit(edit) => apply(world, &mut session, &mut history, edit),
                    Request::Add(edits, originals) => {
                        add(world, &mut session, &mut history, edits, originals)
                    }
                    Request::Steer(_) if session.is_locked => {}
                    Request::Steer(edit) => history.steer(world, edit),
                    Request::EndStep => history.end_step(),
                    Request::Reset => reset(world, &mut session, &mut history),
                    Request::StartFrom(scene, moves) => {
                        start_from(world, &mut session, &mut history, scene);
                        moves.into_iter().for_each(|edit| history.steer(world, edit));
                    }
                    Request::Undo if history.can_undo() => {
                        history.undo(world);
                        session.note_undo_or_redo(world, "undo");
                    }
                    Request::Redo if history.can_redo() => {
                        history.redo(world);
                        session.note_undo_or_redo(world, "redo");
                    }
                    Request::Undo | Request::Redo => {}
                }
            }
            if destination.take_if(|_| session.is_locked).is_some() {
                tell(world, Tone::News, tr!("notice-locked"));
            }
            let start = Instant::now();
            destination
                .take_if(|moment| history.scrub(world, *moment, || start.elapsed() < SCRUB_BUDGET));
        });
    });
    world.resource_mut::<EditQueue>().destination = destination;
    if destination.is_some() {
        world.write_message(RequestRedraw);
    }
}

fn add(
    world: &mut World,
    session: &mut Session,
    history: &mut History,
    edits: Vec<Edit>,
    originals: Vec<Item>,
) {
    let before = *world.resource::<NextIds>();
    edits.into_iter().for_each(|edit| apply(world, session, history, edit));
    let after = *world.resource::<NextIds>();
    let bodies = (before.body..after.body).map(|id| Item::Body(BodyId(id)));
    let fixtures = (before.wall..after.wall).map(|id| Item::Fixture(FixtureId(id)));
    let added: Vec<Item> = bodies.chain(fixtures).collect();
    if !added.is_empty() {
        world.write_message(Added([originals, added].concat()));
    }
}

fn reset(world: &mut World, session: &mut Session, history: &mut History) {
    if world.resource::<Start>().lacks_bodies && session.is_building() {
        tell(world, Tone::News, tr!("notice-not-in-start"));
    }
    let restart = Start::reset(world);
    apply(world, session, history, restart);
}

fn start_from(world: &mut World, session: &mut Session, history: &mut History, scene: Arc<Scene>) {
    let Ok(start) = Simulation::with_threads(&scene, Threads::new(1)) else {
        return tell(world, Tone::Warning, Refusal::NoRoomToRestart.message());
    };
    let restore = Edit::Restore(Snapshot::of(start.world()));
    let is_changed =
        std::mem::replace(&mut session.opened_revision, session.revision) != session.revision;
    if is_changed || world.resource::<Clock>().ticks > 0 || history.timeline.is_rewound() {
        history.end_step();
        // A snapshot always fits the world that it replaces.
        let _ = history.edit(world, restore);
        history.end_step();
        trace::event("restart");
    } else {
        history.steer(world, restore);
    }
    world.insert_resource(Start::new(scene));
    if is_changed {
        tell(world, Tone::News, tr!("notice-lesson-restored"));
    }
}

fn apply(world: &mut World, session: &mut Session, history: &mut History, edit: Edit) {
    trace::edit(&edit);
    let is_work = match &edit {
        Edit::Restart(_) | Edit::Seek(None) => false,
        Edit::Seek(Some(new)) => {
            world.get_resource::<Seek>().is_some_and(|old| old.strength != new.strength)
        }
        _ => true,
    };
    let is_paused = world.get_resource::<Playback>().is_some_and(|playback| playback.paused);
    let arranges = is_work && edit.is_about_bodies();
    let before = Start::before(world, &edit, is_paused);
    let is_spawn = edit.places_bodies();
    let is_spawn_in_play = is_spawn && !is_paused && !Start::is_now(world);
    let is_reset = matches!(edit, Edit::Restart(_));
    if let Edit::Settings(new) = &edit
        && let old = world.resource::<WorldSettings>()
        && (new.gravity, new.size) != (old.gravity, old.size)
        && let Some(speed) = new.cut_fall_speed().filter(|_| old.cut_fall_speed().is_none())
    {
        let [speed, limit] = [speed, new.max_speed].map(|speed| rounded(speed, 1));
        tell(world, Tone::Warning, tr!("notice-fall-cut", speed = speed, limit = limit));
    }
    let arena = world.resource::<WorldSettings>().size;
    let shift = match edit {
        Edit::MoveEdge(edge, height) => Some(edge.shift(height - arena.y)),
        _ => None,
    };
    let mirrored = match &edit {
        Edit::ChangeTogether { fixtures, travel: Travel::Mirror, .. } => {
            fixtures.iter().map(|&(id, _)| id).collect()
        }
        _ => Vec::new(),
    };
    session.placements += u32::from(is_paused && is_spawn);
    let effort = effort(&edit, is_paused, session.placements);
    match history.edit(world, edit) {
        Err(refusal) => return tell(world, Tone::Warning, refusal.message()),
        Ok(Some(SideEffect::LaterEditsSetAside)) => {
            tell(world, Tone::News, tr!("notice-set-aside"))
        }
        Ok(Some(SideEffect::TooLargeToUndo)) => tell(world, Tone::Warning, tr!("notice-no-undo")),
        Ok(None) => {}
    }
    session.revision += u64::from(is_work);
    session.effort = session.effort.max(effort);
    world.resource_mut::<Start>().lacks_bodies |= is_spawn_in_play;
    if is_reset {
        world.resource_mut::<Start>().note_reset();
    }
    if let Some(shift) = shift {
        world.resource_mut::<Start>().shift(shift, arena);
    }
    for id in mirrored {
        world.resource_mut::<Start>().mirror(id);
    }
    if arranges {
        Start::follow(world, before);
    }
}

fn effort(edit: &Edit, is_paused: bool, placements: u32) -> Effort {
    match edit {
        _ if edit.adds_fixtures() => Effort::Building,
        Edit::Title(_) | Edit::Game(_) => Effort::Building,
        Edit::ChangeFixtures(_) | Edit::Tie { .. } | Edit::MoveEdge(..) => Effort::Rearranging,
        Edit::ChangeTogether { fixtures, .. } if is_paused || !fixtures.is_empty() => {
            Effort::Rearranging
        }
        Edit::Remove(items) if items.iter().any(|item| matches!(item, Item::Fixture(_))) => {
            Effort::Rearranging
        }
        Edit::ChangeBodies(_) if is_paused => Effort::Rearranging,
        _ if placements > CASUAL_PLACEMENTS => Effort::Rearranging,
        _ => Effort::Playing,
    }
}

fn tell(world: &mut World, tone: Tone, text: String) {
    world.resource_mut::<Notices>().tell(tone, text);
}
