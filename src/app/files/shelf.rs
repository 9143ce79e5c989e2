//! Keeps the sandbox as it was while a level or a lesson is open, so that going there asks nothing.

use bevy::prelude::*;

use super::{
    Document,
    recovery::{Recovery, Slot},
};
use crate::app::{
    history::History,
    session::{self, Session},
};
use crate::scene::{Presentation, snapshot::Snapshot};

#[derive(Resource)]
pub(crate) struct Shelf {
    snapshot: Snapshot,
    shown: Presentation,
    session: Session,
    history: History,
    document: Document,
    copy: Option<Slot>,
}

impl Shelf {
    /// Takes the open scene's session, history and document, which the caller must replace.
    pub(super) fn put_away(world: &mut World) {
        let shelf = Self {
            snapshot: Snapshot::of(world),
            shown: world.resource::<Presentation>().clone(),
            session: std::mem::take(&mut *world.resource_mut()),
            history: std::mem::take(&mut *world.resource_mut()),
            document: std::mem::replace(
                &mut *world.resource_mut(),
                Document::new(super::Source::Blank),
            ),
            copy: world.resource_mut::<Recovery>().hand_over(),
        };
        world.insert_resource(shelf);
    }

    pub(super) fn take_down(self, world: &mut World) {
        world.insert_resource(self.shown);
        self.snapshot.restore(world);
        world.insert_resource(self.document);
        world.resource_mut::<Recovery>().adopt(self.copy);
        session::resume(world, self.session, self.history);
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.document.is_unsaved(&self.session)
    }
}
