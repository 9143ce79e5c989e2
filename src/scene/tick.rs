//! The schedule that a scene runs in.

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};

/// One tick, in the window and without it.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tick;

/// The steps that follow the physics in a [`Tick`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TickSystems {
    Flow,
    /// These systems read the outcome, and change nothing in it.
    Observe,
    Referee,
}
