//! Replays a level's solution after each change to the level, to tell its maker if it still wins.

use std::time::Duration;

use bevy::prelude::*;

use crate::app::{
    history::History,
    language::tr,
    round::Replay,
    session::{Notices, Session, Tone, playback::Playback, trace},
};
use crate::physics::Clock;
use crate::scene::{Rules, Scene};

const BUDGET_PER_FRAME: Duration = Duration::from_millis(4);

#[derive(Resource, Default)]
pub(crate) struct Audit {
    /// By the latest replay that has ended.
    pub is_defeated: bool,
    replay: Option<Replay>,
    /// The revision, the moment and the tick of the scene that is replayed.
    subject: Option<[u64; 3]>,
}

pub(super) fn forget(mut audit: ResMut<Audit>) {
    *audit = default();
}

pub(super) fn replay_solution(world: &mut World) {
    let (history, level) = (world.resource::<History>(), &world.resource::<Rules>().level);
    let is_steady = !history.is_step_open && world.resource::<Playback>().paused;
    if !is_steady || level.as_ref().is_none_or(|level| level.solution.is_none()) {
        return;
    }
    let ticks = world.resource::<Clock>().ticks;
    let subject = Some([world.resource::<Session>().revision, history.timeline.now(), ticks]);
    world.resource_scope(|world, mut audit: Mut<Audit>| {
        if std::mem::replace(&mut audit.subject, subject) != subject {
            audit.replay = Replay::of_solution(&Scene::of(world));
        }
        if let Some(wins) = audit.replay.as_mut().and_then(|it| it.wins_within(BUDGET_PER_FRAME)) {
            if !wins && !audit.is_defeated {
                world.resource_mut::<Notices>().tell(Tone::Warning, tr!("level-solution-defeated"));
            }
            (audit.is_defeated, audit.replay) = (!wins, None);
            trace::event(if wins { "solution-holds" } else { "solution-defeated" });
        }
    });
}
