//! The edits that wait for the next frame, and what they make of the session.

use std::{sync::Arc, time::Duration};

use bevy::{platform::time::Instant, prelude::*};

use super::{Effort, Notices, Session, Tone, playback::Playback, trace};
use crate::app::{
    edit::{Edit, Item},
    history::{History, SideEffect},
    language::{rounded, tr},
};
use crate::physics::{Clock, Seek, WorldSettings};

/// A frame spends no longer than this on reaching a moment of the timeline.
const SCRUB_BUDGET: Duration = Duration::from_millis(150);

/// Whoever places more bodies than this in a pause is arranging them.
const CASUAL_PLACEMENTS: u32 = 5;

#[derive(Resource, Default)]
pub(crate) struct EditQueue {
    requests: Vec<Request>,
    /// The moment that the timeline is on its way to.
    destination: Option<u64>,
}

enum Request {
    Edit(Edit),
    Steer(Edit),
    EndStep,
    /// With these masses for the first balls, from now on.
    Reset(Vec<f64>),
    Undo,
    Redo,
}

impl EditQueue {
    pub fn push(&mut self, edit: Edit) {
        self.requests.push(Request::Edit(edit));
    }

    /// Makes an edit that is no step to undo, and nothing to save.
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
        self.reset_with_masses(Vec::new());
    }

    pub fn reset_with_masses(&mut self, masses: Vec<f64>) {
        self.requests.push(Request::Reset(masses));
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
                    Request::Edit(edit) => apply(world, &mut session, &mut history, edit),
                    Request::Steer(edit) => history.steer(world, edit),
                    Request::EndStep => history.end_step(),
                    Request::Reset(masses) => {
                        session.adopt_set_up(world);
                        for (ball, mass) in
                            masses.into_iter().enumerate().take(session.start.balls.len())
                        {
                            Arc::make_mut(&mut session.start).balls[ball].kind.mass = mass;
                        }
                        let restart = Edit::Restart(session.start.clone());
                        apply(world, &mut session, &mut history, restart);
                    }
                    Request::Undo if history.can_undo() => {
                        history.undo(world);
                        session.note_travel(world, "undo");
                    }
                    Request::Redo if history.can_redo() => {
                        history.redo(world);
                        session.note_travel(world, "redo");
                    }
                    Request::Undo | Request::Redo => {}
                }
            }
            let start = Instant::now();
            destination
                .take_if(|moment| history.scrub(world, *moment, || start.elapsed() < SCRUB_BUDGET));
        });
    });
    world.resource_mut::<EditQueue>().destination = destination;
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
    // In a scene that came with bodies, a pause in the middle of a run is no new start.
    let (ticks, is_own) = (
        world.resource::<Clock>().ticks,
        session.set_up_at.is_some() || session.start.body_count() == 0,
    );
    let is_paused = world.get_resource::<Playback>().is_some_and(|playback| playback.paused);
    let sets_up = is_work && edit.is_about_bodies() && (ticks == 0 || (is_own && is_paused));
    if let Edit::Settings(new) = &edit
        && let old = world.resource::<WorldSettings>()
        && (new.gravity, new.size) != (old.gravity, old.size)
        && let Some(speed) = new.cut_fall_speed().filter(|_| old.cut_fall_speed().is_none())
    {
        let [speed, limit] = [speed, new.max_speed].map(|speed| rounded(speed, 1));
        tell(world, Tone::Warning, tr!("notice-fall-cut", speed = speed, limit = limit));
    }
    session.placements += u32::from(is_paused && matches!(edit, Edit::Spawn(..)));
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
    if sets_up {
        (session.set_up_at, session.is_start_stale) = (Some(ticks), true);
    }
}

fn effort(edit: &Edit, is_paused: bool, placements: u32) -> Effort {
    match edit {
        Edit::Add(_) | Edit::Title(_) | Edit::Level(_) | Edit::Arcade(_) => Effort::Building,
        Edit::ChangeFixtures(_) | Edit::Tie { .. } => Effort::Rearranging,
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
