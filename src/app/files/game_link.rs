//! The link to the game that is being played. A page keeps it in its address, so that a reload comes
//! back to that game.

use bevy::prelude::*;

use super::{Document, link::Capacity, sharing};
use crate::app::session::{Attempt, FrameSystems, SceneLoaded, Session};

/// The link's fragment. Unsaved work has none, since a reload offers its recovered copy.
#[derive(Resource, Default)]
pub(crate) struct GameLink(pub Option<String>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<GameLink>()
        .add_systems(Update, update.run_if(is_out_of_date).after(FrameSystems::Game));
}

/// The session's revision, if a game is being played that a link can bring back.
fn linkable_revision(
    attempt: Option<&Attempt>,
    document: &Document,
    session: &Session,
) -> Option<u64> {
    let is_played = attempt.is_some_and(|attempt| !attempt.is_trial);
    (is_played && !document.is_unsaved(session)).then_some(session.revision)
}

/// Packing a scene takes too long to do in every frame.
fn is_out_of_date(
    attempt: Option<Res<Attempt>>,
    document: Res<Document>,
    session: Res<Session>,
    mut loaded: MessageReader<SceneLoaded>,
    mut known: Local<Option<u64>>,
) -> bool {
    let revision = linkable_revision(attempt.as_deref(), &document, &session);
    let has_changed = std::mem::replace(&mut *known, revision) != revision;
    loaded.read().count() > 0 || has_changed
}

fn update(world: &mut World) {
    let revision = linkable_revision(world.get_resource(), world.resource(), world.resource());
    let fragment =
        revision.and_then(|_| sharing::link(world, Capacity::ADDRESS)).map(|link| link.fragment);
    world.insert_resource(GameLink(fragment));
}
