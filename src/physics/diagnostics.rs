//! Counts of the ways in which ticks were worked out.

use bevy::prelude::*;

/// How the simulation has done its work. No result depends on it, and no rollback restores it.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct SolverDiagnostics {
    /// The ticks in which a large gas was shared among threads, as strips.
    pub strip_ticks: u64,
    /// The ticks that fell back to one thread: strips were tried and dropped, or were paused after that.
    pub strip_fallbacks: u64,
    /// The bodies that slept through the latest tick.
    pub sleeping_bodies: usize,
}
