//! The ways between making a level in the sandbox and trying it.

use std::sync::Arc;

use bevy::prelude::*;

use crate::app::{
    history::{History, Start},
    mode::Mode,
    session::{Effort, Session, playback::Playback},
};
use crate::physics::{Snapshot, walls::refresh_walls};
use crate::scene::{Rules, Scene};

/// The sandbox that a level is being tried from.
#[derive(Resource)]
pub(super) struct Workshop {
    snapshot: Snapshot,
    history: History,
}

/// A level that is being made stays paused, so that its bodies are still where it starts them.
pub(super) fn hold_level(rules: Res<Rules>, mut playback: ResMut<Playback>) {
    playback.paused |= rules.is_game();
}

/// A lesson that is made a level is the user's own work from then on.
pub(super) fn leave_lesson(world: &mut World) {
    if world.resource::<Rules>().is_game() {
        Mode::Sandbox.enter(world);
    }
}

pub(super) fn try_level(world: &mut World) {
    Start::update(world);
    let mut session = world.resource_mut::<Session>();
    if session.revision > 0 {
        session.effort = Effort::Building;
    }
    world.resource_mut::<Session>().trial = Some(Arc::new(Scene::of(world)));
    let history = std::mem::take(&mut *world.resource_mut());
    world.insert_resource(Workshop { snapshot: Snapshot::of(world), history });
    Mode::Play.enter(world);
}

pub(super) fn edit_level(world: &mut World) {
    let level = world.resource::<Session>().played();
    if let Some(Workshop { snapshot, history }) = world.remove_resource() {
        snapshot.restore(world);
        history.install(world);
    } else if level.spawn(world).is_ok() {
        History::default().install(world);
    }
    // The trial may have given it a solution.
    world.insert_resource(level.rules.clone());
    refresh_walls(world);
    Mode::Sandbox.enter(world);
}
