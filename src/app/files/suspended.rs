//! Keeps scenes in memory as they were left, so that the user can leave them without a question.

use bevy::prelude::*;

use super::{
    Document, Source,
    activity::Activities,
    recovery::{Recovery, RecoveryFile},
};
use crate::app::{
    history::{History, Start},
    mode::Mode,
    session::{self, Session, playback::Playback},
};
use crate::physics::{Hitbox, Snapshot};
use crate::scene::{BuiltIn, Presentation, Title};

/// A scene that was only played with loses a history that is larger than this.
const MAX_HISTORY_BYTES: usize = 32_000_000;
/// A scene with more bodies is not kept, since the user may never return to it.
const MAX_BODIES: usize = 250_000;

/// For each mode, the scene that the user last played with, and each unfinished built-in game or
/// lesson. The most recent comes last.
#[derive(Resource, Default)]
pub(crate) struct PlayedScenes(Vec<SuspendedScene>);

/// The whole state of a scene that is not open. As a resource, it holds the sandbox while a level
/// or a lesson is open.
#[derive(Resource)]
pub(crate) struct SuspendedScene {
    mode: Mode,
    snapshot: Snapshot,
    presentation: Presentation,
    session: Session,
    history: History,
    start: Start,
    activities: Activities,
    is_paused: bool,
    document: Document,
    recovery_file: Option<RecoveryFile>,
}

impl SuspendedScene {
    /// Takes the open scene's session, history and document, which the caller must replace.
    pub(super) fn suspend(world: &mut World) -> Self {
        Self {
            mode: Mode::current(world),
            snapshot: Snapshot::of(world),
            presentation: world.resource::<Presentation>().clone(),
            session: std::mem::take(&mut *world.resource_mut()),
            history: std::mem::take(&mut *world.resource_mut()),
            activities: Activities::of(world),
            is_paused: world.resource::<Playback>().paused,
            start: world.resource::<Start>().clone(),
            document: std::mem::replace(&mut *world.resource_mut(), Document::new(Source::Blank)),
            recovery_file: world.resource_mut::<Recovery>().take_file(),
        }
    }

    /// Undoes [`suspend`](Self::suspend), while the world still holds the scene.
    pub(super) fn cancel_suspend(self, world: &mut World) {
        world.insert_resource(self.session);
        world.insert_resource(self.history);
        world.insert_resource(self.document);
        world.resource_mut::<Recovery>().adopt(self.recovery_file);
    }

    pub(super) fn resume(self, world: &mut World) {
        world.insert_resource(self.presentation);
        self.snapshot.restore(world);
        world.insert_resource(self.start);
        world.insert_resource(self.document);
        world.resource_mut::<Recovery>().adopt(self.recovery_file);
        session::resume(world, self.mode, self.session, self.history);
        self.activities.restore(world);
        world.resource_mut::<Playback>().paused = self.is_paused;
    }

    pub fn scene(&self) -> (&Document, &Title) {
        (&self.document, &self.presentation.title)
    }

    fn is_unfinished(&self, built_in: &BuiltIn) -> bool {
        self.document.is(built_in) && self.activities.is_under_way
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.document.is_unsaved(&self.session)
    }
}

impl PlayedScenes {
    /// The document and the title of the scene that `mode` can go back to.
    pub fn scene(&self, mode: Mode) -> Option<(&Document, &Title)> {
        self.0.iter().rfind(|it| it.mode == mode).map(SuspendedScene::scene)
    }

    /// Whether the scene that Play can go back to is a race.
    pub fn has_race(&self) -> bool {
        let latest = self.0.iter().rfind(|it| it.mode == Mode::Play);
        latest.is_some_and(|it| it.session.opened.rules.race().is_some())
    }

    /// Whether `built_in` was left in the middle of a game or of a lesson's questions.
    pub(super) fn has_unfinished(&self, built_in: &BuiltIn) -> bool {
        self.0.iter().any(|it| it.is_unfinished(built_in))
    }

    pub(super) fn take_unfinished(&mut self, built_in: &BuiltIn) -> Option<SuspendedScene> {
        self.0.extract_if(.., |it| it.is_unfinished(built_in)).last()
    }

    /// Whether Undo returns to the scene of `mode`, as it does from an untouched built-in scene.
    pub fn takes_undo(
        &self,
        mode: Mode,
        document: &Document,
        session: &Session,
        history: &History,
    ) -> bool {
        self.scene(mode).is_some() && document.is_built_in() && session.is_untouched(history)
    }

    /// Whether the open scene would be kept here if it were left now.
    pub(super) fn wants_open_scene(world: &mut World) -> bool {
        world.query::<&Hitbox>().query(world).count() <= MAX_BODIES
            && is_worth_keeping(
                Mode::current(world),
                world.resource(),
                world.resource(),
                world.resource(),
                &Activities::of(world),
            )
    }

    /// Replaces the finished scene of the same mode, if `scene` is worth keeping.
    pub(super) fn keep(&mut self, mut scene: SuspendedScene) {
        scene.recovery_file.take().into_iter().for_each(RecoveryFile::discard);
        let bodies = scene.snapshot.body_count();
        let SuspendedScene { mode, document, session, history, activities, .. } = &scene;
        if bodies > MAX_BODIES || !is_worth_keeping(*mode, document, session, history, activities) {
            return;
        }
        for older in self.0.iter_mut().filter(|it| it.mode == *mode) {
            // Only the most recent scene keeps its history, which bounds the memory.
            older.history = default();
        }
        self.0.retain(|it| {
            let is_unfinished = it.document.is_built_in() && it.activities.is_under_way;
            it.mode != *mode || (is_unfinished && it.document.source != document.source)
        });
        if scene.history.bytes() > MAX_HISTORY_BYTES {
            scene.history = default();
        }
        self.0.push(scene);
    }

    pub(super) fn take(&mut self, mode: Mode) -> Option<SuspendedScene> {
        Some(self.0.remove(self.0.iter().rposition(|it| it.mode == mode)?))
    }
}

/// A scene with unsaved work is never kept: the user is asked to save it instead.
fn is_worth_keeping(
    mode: Mode,
    document: &Document,
    session: &Session,
    history: &History,
    activities: &Activities,
) -> bool {
    let is_touched = !session.is_untouched(history);
    // A link's scene cannot be opened again from the window.
    let would_be_lost =
        activities.is_under_way || activities.has_result || document.source == Source::Link;
    !document.is_unsaved(session)
        && match mode {
            Mode::Sandbox => document.is_built_in() && is_touched,
            Mode::Learn => would_be_lost || is_touched,
            Mode::Play => would_be_lost && !activities.forbids_suspending,
        }
}
