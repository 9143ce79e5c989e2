//! Counts of the ways in which ticks were worked out.

use bevy::prelude::*;

/// How the simulation has done its work. No result depends on it, and no rollback restores it.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct SolverDiagnostics {
    /// The islands that the contact solver moved in the latest tick.
    pub islands: usize,
    /// The bodies that slept through the latest tick.
    pub sleeping_bodies: usize,
    /// The steps that the islands took in the latest tick.
    pub steps: u64,
    /// The iterations of the contact solver in the latest tick.
    pub iterations: u64,
    /// The most by which a contact missed its speed in the latest tick, in metres per second.
    pub residual: f64,
    /// The ticks in which a large gas was shared among threads, as strips.
    pub strip_ticks: u64,
    /// How often each cruder method has stood in, since the start.
    pub fallbacks: Fallbacks,
}

/// How often the simulation ran out of work or of answers, by what it did then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Fallbacks {
    /// Steps whose impacts were too many to end a step each, and were taken within it.
    pub merged_steps: u64,
    /// Ticks of an island that had too many impacts, so that some did not rebound in full.
    pub dropped_impacts: u64,
    /// Solves that did not converge in time, and whose answer counts loaded light bodies as heavier.
    pub mass_scalings: u64,
    /// Solves in which a moving wall jammed, and which were done again with no friction, and moves of
    /// a hinged wall that were taken back, because they left a body no room.
    pub jams: u64,
    /// Ticks of an island that gained energy, which was then taken from its bodies' speed.
    pub energy_corrections: u64,
    /// Ticks of an island that ended with an overlap for which it found no room.
    pub overlaps: u64,
    /// Ticks that were solved again, because a body was knocked into another island.
    pub island_merges: u64,
    /// Ticks with too many events, whose rest went to the contact solver.
    pub event_limits: u64,
    /// Ticks of a body that lost speed between walls: it had too many impacts, or no way out.
    pub trapped_bodies: u64,
    /// Ticks of a large gas on one thread: strips were tried and dropped, or were paused after that.
    pub strips: u64,
}

impl Fallbacks {
    /// The counts, in the order of the fields.
    pub fn counts(&self) -> impl Iterator<Item = u64> {
        (0..self.field_len()).filter_map(|index| self.field_at(index)?.try_downcast_ref().copied())
    }
}

impl SolverDiagnostics {
    /// Clears the counts that cover a single tick.
    pub(in crate::physics) fn start_tick(&mut self) {
        *self = Self { strip_ticks: self.strip_ticks, fallbacks: self.fallbacks, ..default() };
    }
}
