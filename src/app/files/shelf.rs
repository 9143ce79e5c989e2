//! Keeps scenes as they were left, so that leaving them need ask nothing.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    Document,
    recovery::{Recovery, Slot},
};
use crate::app::{
    history::History,
    mode::Mode,
    session::{self, Session},
};
use crate::physics::Hitbox;
use crate::scene::{Presentation, Title, snapshot::Snapshot};

/// In bytes. A scene that was only played with is kept without a larger history.
const LARGEST_HISTORY: usize = 32_000_000;
/// A larger one would hold too much memory for a scene that may never be wanted again.
const LARGEST_CROWD: usize = 250_000;

/// For each mode, the borrowed scene that the user last played with and left.
#[derive(Resource, Default)]
pub(crate) struct Played(HashMap<Mode, Shelf>);

/// A scene that is out of sight. As a resource it is the sandbox, while a level or a lesson is open.
#[derive(Resource)]
pub(crate) struct Shelf {
    mode: Mode,
    snapshot: Snapshot,
    shown: Presentation,
    session: Session,
    history: History,
    document: Document,
    copy: Option<Slot>,
}

impl Shelf {
    /// Takes the open scene's session, history and document, which the caller must replace.
    pub(super) fn put_away(world: &mut World) -> Self {
        Self {
            mode: Mode::current(world),
            snapshot: Snapshot::of(world),
            shown: world.resource::<Presentation>().clone(),
            session: std::mem::take(&mut *world.resource_mut()),
            history: std::mem::take(&mut *world.resource_mut()),
            document: std::mem::replace(
                &mut *world.resource_mut(),
                Document::new(super::Source::Blank),
            ),
            copy: world.resource_mut::<Recovery>().hand_over(),
        }
    }

    /// Undoes [`put_away`](Self::put_away), while the world still holds the scene.
    pub(super) fn put_back(self, world: &mut World) {
        world.insert_resource(self.session);
        world.insert_resource(self.history);
        world.insert_resource(self.document);
        world.resource_mut::<Recovery>().adopt(self.copy);
    }

    pub(super) fn take_down(self, world: &mut World) {
        world.insert_resource(self.shown);
        self.snapshot.restore(world);
        world.insert_resource(self.document);
        world.resource_mut::<Recovery>().adopt(self.copy);
        session::resume(world, self.mode, self.session, self.history);
    }

    pub fn scene(&self) -> (&Document, &Title) {
        (&self.document, &self.shown.title)
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.document.is_unsaved(&self.session)
    }
}

impl Played {
    /// The document and the title of the one that `mode` can go back to.
    pub fn scene(&self, mode: Mode) -> Option<(&Document, &Title)> {
        self.0.get(&mode).map(Shelf::scene)
    }

    /// Whether Undo goes back to it, which it does from a built-in scene that is still untouched.
    pub fn takes_undo(&self, mode: Mode, open: (&Document, &Session, &History)) -> bool {
        self.0.contains_key(&mode) && open.0.is_borrowed() && open.1.is_untouched(open.2)
    }

    /// Whether the open scene would be kept here if it were left now.
    pub(super) fn wants_open_scene(world: &mut World) -> bool {
        Mode::current(world) != Mode::Play
            && world.query::<&Hitbox>().query(world).count() <= LARGEST_CROWD
            && is_played_with(world.resource(), world.resource(), world.resource())
    }

    /// Takes the place of the one before, unless it was not played with.
    pub(super) fn keep(&mut self, mut shelf: Shelf) {
        shelf.copy.take().into_iter().for_each(Slot::discard);
        let bodies: usize = shelf.snapshot.bodies.iter().map(|batch| batch.rows.len()).sum();
        if is_played_with(&shelf.document, &shelf.session, &shelf.history)
            && bodies <= LARGEST_CROWD
        {
            if shelf.history.bytes() > LARGEST_HISTORY {
                shelf.history = default();
            }
            self.0.insert(shelf.mode, shelf);
        }
    }

    pub(super) fn take(&mut self, mode: Mode) -> Option<Shelf> {
        self.0.remove(&mode)
    }
}

fn is_played_with(document: &Document, session: &Session, history: &History) -> bool {
    document.is_borrowed() && !document.is_unsaved(session) && !session.is_untouched(history)
}
