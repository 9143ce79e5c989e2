//! The phases of an attempt, and how the panel and the input ask for another.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::trial::TrialRequest;
use crate::app::{mode::Mode, session::Attempt};

#[derive(SubStates, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[source(Mode = Mode::Play)]
pub(crate) enum Phase {
    /// Time stands still while the player aims, builds or chooses.
    #[default]
    Ready,
    Running,
    Paused,
    Over,
}

impl Phase {
    pub(super) fn current(world: &World) -> Self {
        **world.resource::<State<Self>>()
    }

    /// Takes effect at once, so that no tick runs in the old phase.
    pub(super) fn enter(self, world: &mut World) {
        world.resource_mut::<NextState<Self>>().set(self);
        world.run_schedule(StateTransition);
    }
}

/// Enters the phase that opening or resuming a game has set in this frame.
pub(super) fn apply_pending(world: &mut World) {
    if !matches!(world.resource::<NextState<Phase>>(), NextState::Unchanged) {
        world.run_schedule(StateTransition);
    }
}

#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlayRequest {
    /// Starts time, or resumes it after a pause.
    Go,
    Pause,
    Retry,
}

/// The state of play, for systems that show it or take input for it.
#[derive(SystemParam)]
pub(crate) struct Play<'w> {
    pub attempt: Option<Res<'w, Attempt>>,
    pub trial_requests: MessageWriter<'w, TrialRequest>,
    requests: MessageWriter<'w, PlayRequest>,
    phase: Option<Res<'w, State<Phase>>>,
}

impl Play<'_> {
    pub fn phase(&self) -> Phase {
        self.phase.as_ref().map(|phase| *phase.get()).unwrap_or_default()
    }

    pub fn is_trial(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| attempt.is_trial)
    }

    pub fn request(&mut self, request: PlayRequest) {
        self.requests.write(request);
    }
}
