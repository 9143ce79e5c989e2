//! The limits on a scene's size, and the ranges that several keys share.

use std::ops::RangeInclusive;

use super::cause::{Cause, cause};

pub(crate) type Range = RangeInclusive<f64>;

/// The newest version of the file format.
pub(crate) const FORMAT: u64 = 1;

pub(crate) const FILE_BYTES: u64 = 64 << 20;
/// What the parser may hold at once, at 24 bytes each. No scene's save comes near it.
pub(crate) const TOKENS: usize = 72_000_000;
/// The keys in one table, which is searched key by key. No table of a scene has half as many.
pub(crate) const KEYS: usize = 100;
pub(crate) const BODIES: usize = 5_000_000;
/// This keeps a scene near 2 GB. A body takes one share of about 250 bytes. A wheel takes twice as
/// much, and so does a `[[ball]]`, which both the scene and the world hold.
pub(crate) const MEMORY_SHARES: usize = 7_000_000;
pub(crate) const SWARMS: usize = 100_000;
/// Balls that others push far from where they are written. Each needs a longer search than the last.
pub(crate) const DISPLACED_BALLS: usize = 20_000;
pub(crate) const WALL_SEGMENTS: usize = 100_000;
/// Portals, switches, counters and labels count toward this limit too.
pub(crate) const EMITTERS_AND_ZONES: usize = 1000;
pub(crate) const LABEL_LETTERS: usize = 200;
/// The most bodies that a switch can need. It keeps the id of each.
pub(crate) const SWITCH_BODIES: usize = 100_000;
pub(crate) const RACERS: usize = 1000;
pub(crate) const PREDICTIONS: usize = 100;
pub(crate) const CHOICES: usize = 8;
/// The highest id or count, which leaves room to count on from.
pub(crate) const HIGHEST_COUNT: u64 = 1 << 53;

pub(crate) const SHORTEST_WALL: f64 = 1e-9;
pub(crate) const NARROWEST_ARC: f64 = 1e-6;
pub(crate) const COORDINATE: Range = -10_000.0..=10_000.0;
pub(crate) const RADIUS: Range = 0.001..=10_000.0;
pub(crate) const MASS: Range = 1e-12..=1e18;
/// A temperature is given as kT, in joules.
pub(crate) const TEMPERATURE: Range = 1e-30..=1e30;
/// This range holds every velocity that the simulation can reach, so that every save opens.
pub(crate) const VELOCITY: Range = -3e8..=3e8;
pub(crate) const SPEED: Range = 0.0..=3e8;
pub(crate) const MAX_SPEED: Range = 0.001..=10_000.0;
pub(crate) const RESTITUTION: Range = 0.0..=10.0;
/// A spin is in degrees a second. The range allows a tiny ball to roll at the top speed.
pub(crate) const SPIN: Range = -1e14..=1e14;
pub(crate) const ROPE_LENGTH: Range = 0.001..=30_000.0;
pub(crate) const FRICTION: Range = 0.0..=100.0;
/// It reaches as far as gravity does, for a table in pixels.
pub(crate) const CLOTH_FRICTION: Range = 0.0..=1_000.0;
pub(crate) const DRAG: Range = 0.0..=10_000.0;
pub(crate) const REVERSE_ANGLE: Range = 0.0..=180.0;
pub(crate) const ANGLE: Range = -3_600.0..=3_600.0;
pub(crate) const FRACTION: Range = 0.0..=1.0;
/// The range of values that only the simulation writes, such as a contact's force.
pub(crate) const SIMULATED_VALUE: Range = -1e60..=1e60;
pub(crate) const GATE_SECONDS: Range = 0.0..=1e6;
pub(crate) const LEVEL_SECONDS: Range = 0.1..=600.0;
pub(crate) const PLAYERS_WALL: Range = 0.01..=10_000.0;

pub(super) fn too_many_segments() -> Cause {
    let limit = WALL_SEGMENTS;
    cause!("segments", "its points take the scene past {limit} wall segments", limit)
}

pub(super) fn too_many_keys() -> Cause {
    cause!(
        "keys",
        "one table has over {limit} keys, which none of a scene's can. Is this a scene file?",
        limit = KEYS
    )
}

pub(super) fn too_many_tokens() -> Cause {
    cause!(
        "tokens",
        "the file's keys and values, with the signs and gaps of this list, are over the limit of \
         {limit} tokens",
        limit = TOKENS
    )
}
