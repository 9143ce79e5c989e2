//! Trying a game from the sandbox where it is being made, and going back there.

use bevy::prelude::*;

use crate::app::{
    history::{History, Start},
    mode::Mode,
    session::{Attempt, Effort, FrameSystems, Session, playback::Playback},
};
use crate::physics::{Snapshot, walls::refresh_walls};
use crate::scene::Rules;

/// The sandbox that a game is being tried from.
#[derive(Resource)]
pub(super) struct Trial {
    snapshot: Snapshot,
    history: History,
}

#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TrialRequest {
    /// Plays the game that is being made.
    Try,
    /// Takes the game that is being played to the sandbox.
    Edit,
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TrialSystems;

pub(super) fn plugin(app: &mut App) {
    let systems = (serve_requests, leave_lesson.run_if(in_state(Mode::Learn))).chain();
    app.add_message::<TrialRequest>()
        .add_systems(OnEnter(Mode::Sandbox), pause_game)
        .add_systems(Update, systems.in_set(TrialSystems).in_set(FrameSystems::Game));
}

/// A game that is being made stays paused, so that its bodies stay where it starts them.
fn pause_game(rules: Res<Rules>, mut playback: ResMut<Playback>) {
    playback.paused |= rules.game.is_some();
}

/// A lesson that is made into a game is the user's own work from then on.
fn leave_lesson(world: &mut World) {
    if world.resource::<Rules>().game.is_some() {
        Mode::Sandbox.enter(world);
    }
}

fn serve_requests(world: &mut World) {
    for request in Vec::from_iter(world.resource_mut::<Messages<TrialRequest>>().drain()) {
        match (request, Mode::current(world) == Mode::Play) {
            (TrialRequest::Try, false) => try_game(world),
            (TrialRequest::Edit, true) => edit_game(world),
            _ => {}
        }
    }
}

fn try_game(world: &mut World) {
    Start::update(world);
    let mut session = world.resource_mut::<Session>();
    if session.revision > 0 {
        session.effort = Effort::Building;
    }
    let history = std::mem::take(&mut *world.resource_mut());
    world.insert_resource(Trial { snapshot: Snapshot::of(world), history });
    Mode::Play.enter(world);
}

fn edit_game(world: &mut World) {
    let Attempt { scene, generated, is_trial, .. } = world.resource::<Attempt>().clone();
    let scene = generated.filter(|_| !is_trial).unwrap_or(scene);
    if let Some(Trial { snapshot, history }) = world.remove_resource() {
        snapshot.restore(world);
        history.install(world);
    } else if scene.spawn(world).is_ok() {
        History::default().install(world);
    }
    // The trial may have recorded a solution in the rules.
    world.insert_resource(scene.rules.clone());
    refresh_walls(world);
    Mode::Sandbox.enter(world);
}
