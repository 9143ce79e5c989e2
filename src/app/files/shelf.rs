//! Keeps scenes as they were left, so that leaving them need ask nothing.

use bevy::prelude::*;

use super::{
    Document, Source,
    activity::Activities,
    recovery::{Recovery, Slot},
};
use crate::app::{
    history::{History, Start},
    mode::Mode,
    session::{self, Session, playback::Playback},
};
use crate::physics::Hitbox;
use crate::scene::{BuiltIn, Presentation, Title, snapshot::Snapshot};

/// In bytes. A scene that was only played with is kept without a larger history.
const LARGEST_HISTORY: usize = 32_000_000;
/// A larger one would hold too much memory for a scene that may never be wanted again.
const LARGEST_CROWD: usize = 250_000;

/// For each mode, the scene that the user last played with and left, and before those, each built-in
/// game or lesson that is unfinished. The latest comes last.
#[derive(Resource, Default)]
pub(crate) struct Played(Vec<Shelf>);

/// A scene that is out of sight. As a resource it is the sandbox, while a level or a lesson is open.
#[derive(Resource)]
pub(crate) struct Shelf {
    mode: Mode,
    snapshot: Snapshot,
    shown: Presentation,
    session: Session,
    history: History,
    start: Start,
    activities: Activities,
    is_paused: bool,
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
            activities: Activities::of(world),
            is_paused: world.resource::<Playback>().paused,
            start: world.resource::<Start>().clone(),
            document: std::mem::replace(&mut *world.resource_mut(), Document::new(Source::Blank)),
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
        world.insert_resource(self.start);
        world.insert_resource(self.document);
        world.resource_mut::<Recovery>().adopt(self.copy);
        session::resume(world, self.mode, self.session, self.history);
        self.activities.restore(world);
        world.resource_mut::<Playback>().paused = self.is_paused;
    }

    pub fn scene(&self) -> (&Document, &Title) {
        (&self.document, &self.shown.title)
    }

    fn is_unfinished(&self, built_in: &BuiltIn) -> bool {
        self.document.is(built_in) && self.activities.is_under_way
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.document.is_unsaved(&self.session)
    }
}

impl Played {
    /// The document and the title of the one that `mode` can go back to.
    pub fn scene(&self, mode: Mode) -> Option<(&Document, &Title)> {
        self.0.iter().rfind(|it| it.mode == mode).map(Shelf::scene)
    }

    /// Whether `built_in` waits in the middle of a game or of its questions.
    pub(super) fn has_unfinished(&self, built_in: &BuiltIn) -> bool {
        self.0.iter().any(|it| it.is_unfinished(built_in))
    }

    pub(super) fn take_unfinished(&mut self, built_in: &BuiltIn) -> Option<Shelf> {
        self.0.extract_if(.., |it| it.is_unfinished(built_in)).last()
    }

    /// Whether Undo goes back to it, which it does from a built-in scene that is still untouched.
    pub fn takes_undo(&self, mode: Mode, open: (&Document, &Session, &History)) -> bool {
        self.scene(mode).is_some() && open.0.is_borrowed() && open.1.is_untouched(open.2)
    }

    /// Whether the open scene would be kept here if it were left now.
    pub(super) fn wants_open_scene(world: &mut World) -> bool {
        world.query::<&Hitbox>().query(world).count() <= LARGEST_CROWD
            && is_worth_keeping(
                Mode::current(world),
                world.resource(),
                world.resource(),
                world.resource(),
                &Activities::of(world),
            )
    }

    /// Takes the place of the finished one before, unless it was not played with.
    pub(super) fn keep(&mut self, mut shelf: Shelf) {
        shelf.copy.take().into_iter().for_each(Slot::discard);
        let bodies: usize = shelf.snapshot.bodies.iter().map(|batch| batch.rows.len()).sum();
        let Shelf { mode, document, session, history, activities, .. } = &shelf;
        if is_worth_keeping(*mode, document, session, history, activities)
            && bodies <= LARGEST_CROWD
        {
            if shelf.history.bytes() > LARGEST_HISTORY {
                shelf.history = default();
            }
            let waits = |it: &Shelf| it.document.is_borrowed() && it.activities.is_under_way;
            self.0.retain(|it| {
                it.mode != shelf.mode || (waits(it) && it.document.source != shelf.document.source)
            });
            // So that many of them take little memory.
            self.0
                .iter_mut()
                .filter(|it| it.mode == shelf.mode)
                .for_each(|it| it.history = default());
            self.0.push(shelf);
        }
    }

    pub(super) fn take(&mut self, mode: Mode) -> Option<Shelf> {
        Some(self.0.remove(self.0.iter().rposition(|it| it.mode == mode)?))
    }
}

/// Unsaved work is asked about instead.
fn is_worth_keeping(
    mode: Mode,
    document: &Document,
    session: &Session,
    history: &History,
    activities: &Activities,
) -> bool {
    let is_touched = !session.is_untouched(history);
    // A link's scene cannot be opened again from the window.
    let would_be_lost = activities.is_under_way || document.source == Source::Link;
    !document.is_unsaved(session)
        && match mode {
            Mode::Sandbox => document.is_borrowed() && is_touched,
            Mode::Learn => would_be_lost || is_touched,
            // A trial ends when it is left, and Cascade keeps its own runs.
            Mode::Play => would_be_lost && session.trial.is_none(),
        }
}
