//! Replays a level's solution after each change to the level, to tell its maker if it still wins.

use std::time::Duration;

use bevy::{prelude::*, window::RequestRedraw};

use super::round::Replay;
use crate::app::{
    files::SaveFilters,
    history::History,
    language::tr,
    mode::Mode,
    session::{FrameSystems, Notices, SceneLoaded, Session, Tone, playback::Playback},
};
use crate::physics::Clock;
use crate::scene::{Rules, Scene, game::GameRules};

const BUDGET_PER_FRAME: Duration = Duration::from_millis(4);
/// A solution that takes longer than this to replay is saved unchecked.
const BUDGET_FOR_SAVING: Duration = Duration::from_secs(2);

#[derive(Resource, Default)]
struct SolutionCheck {
    replay: Option<Replay>,
    /// The revision, the moment and the tick of the scene that is replayed.
    subject: Option<[u64; 3]>,
}

pub(super) fn plugin(app: &mut App) {
    app.world_mut().get_resource_or_init::<SaveFilters>().0.push(leave_out_losing_solution);
    let systems =
        (forget.run_if(on_message::<SceneLoaded>), replay.run_if(not(in_state(Mode::Play))));
    app.init_resource::<SolutionCheck>()
        .add_systems(Update, systems.chain().in_set(FrameSystems::Game));
}

fn forget(mut check: ResMut<SolutionCheck>, mut session: ResMut<Session>) {
    *check = default();
    session.is_solution_defeated = false;
}

fn replay(world: &mut World) {
    let (history, level) = (world.resource::<History>(), world.resource::<Rules>().level());
    let is_steady = !history.is_step_open && world.resource::<Playback>().paused;
    if !is_steady || level.is_none_or(|level| level.solution.is_none()) {
        return;
    }
    let ticks = world.resource::<Clock>().ticks;
    let subject = Some([world.resource::<Session>().revision, history.timeline.now(), ticks]);
    if std::mem::replace(&mut world.resource_mut::<SolutionCheck>().subject, subject) != subject {
        world.resource_mut::<SolutionCheck>().replay = Replay::of_solution(&Scene::of(world));
    }
    let replay = &mut world.resource_mut::<SolutionCheck>().into_inner().replay;
    let Some(running) = replay else { return };
    let Some(wins) = running.wins_within(BUDGET_PER_FRAME) else {
        world.write_message(RequestRedraw);
        return;
    };
    *replay = None;
    let was_defeated =
        std::mem::replace(&mut world.resource_mut::<Session>().is_solution_defeated, !wins);
    if !wins && !was_defeated {
        world.resource_mut::<Notices>().tell(Tone::Warning, tr!("level-solution-defeated"));
    }
}

/// The open scene keeps the solution, since an undo may make it win again.
pub(crate) fn leave_out_losing_solution(scene: &mut Scene) -> Option<String> {
    let wins = Replay::of_solution(scene)?.wins_within(BUDGET_FOR_SAVING)?;
    let Some(GameRules::Level(level)) = scene.rules.game.as_mut().filter(|_| !wins) else {
        return None;
    };
    level.solution = None;
    Some(tr!("notice-solution-left-out"))
}
