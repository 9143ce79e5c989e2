//! The bucket that slides along the floor, and gives back a shot whose ball it catches.
//!
//! No ball bounces off it, so the preview holds wherever it is when the player shoots.

use serde::{Deserialize, Serialize};

use super::board::ARENA;
use crate::physics::geometry::direction;

/// Half the width of its mouth, in metres.
pub(crate) const HALF_WIDTH: f64 = 0.8;
/// A trip there and back takes this many ticks.
const PERIOD: f64 = 420.0;

/// How far the bucket is through its trip, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bucket(f64);

impl Bucket {
    pub fn after(self, ticks: f64) -> Self {
        // A file may hold a phase that is not a number, which `max` replaces.
        Self((self.0 + ticks / PERIOD).rem_euclid(1.0).max(0.0))
    }

    /// The middle of its mouth, in metres.
    pub fn x(self) -> f64 {
        (0.5 * ARENA.x - HALF_WIDTH - 0.15) * direction(360.0 * self.0).y
    }

    pub fn catches(self, x: f64) -> bool {
        (x - self.x()).abs() <= HALF_WIDTH
    }
}
