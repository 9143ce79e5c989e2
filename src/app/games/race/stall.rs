//! Tells when a race can get no further.

use bevy::math::DVec2;

use crate::physics::WallDefinition;
use crate::scene::{Scene, fixture::Fixture};

/// A race has stalled after this many seconds in which no body moves, or in which no racer gets nearer
/// to the finish. The course's longest wait is added to both.
const STILL_SECONDS: f64 = 4.0;
const NO_PROGRESS_SECONDS: f64 = 30.0;
const LONGEST_RACE: f64 = 600.0;

#[derive(Clone)]
pub(super) struct StallDetector {
    longest_wait: f64,
    /// The times at which a body last moved, and at which a racer last made progress.
    pub last_movement: f64,
    pub last_progress: f64,
}

impl StallDetector {
    pub fn new(course: &Scene) -> Self {
        let waits = course.fixtures.iter().filter_map(Fixture::wall).flat_map(waits);
        let longest_wait = waits.filter(|&wait| wait < LONGEST_RACE).fold(0.0, f64::max);
        Self { longest_wait, last_movement: 0.0, last_progress: 0.0 }
    }

    pub fn has_stalled(&self, seconds: f64) -> bool {
        let since = |time: f64| seconds - time - self.longest_wait;
        since(self.last_movement) > STILL_SECONDS
            || since(self.last_progress) > NO_PROGRESS_SECONDS
            || seconds >= LONGEST_RACE
    }
}

/// The seconds for which a wall may hold racers back before it moves out of their way.
fn waits(wall: &WallDefinition) -> impl Iterator<Item = f64> {
    let gate = wall.gate.iter().flat_map(|gate| [gate.opens_at, gate.repeats]).flatten();
    let swing = wall.motion.filter(|it| it.slide != DVec2::ZERO).map(|it| it.period);
    let rate = wall.hinge.map(|it| it.motor).or(wall.motion.map(|it| it.spin));
    gate.chain(swing).chain(rate.map(|rate| 360.0 / rate.abs()))
}
