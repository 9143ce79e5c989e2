//! Slows time when a place that decides the race is about to be won narrowly.

pub(super) const PACE: f64 = 0.25;
/// In simulated seconds.
pub(super) const DURATION: f64 = 0.8;
/// It begins when the leader is this many seconds from the line, with a rival this many behind.
const APPROACH: f64 = 0.5;
const MARGIN: f64 = 0.35;
/// An obstacle by the line may turn the leaders away again and again.
const MOST_TIMES: usize = 3;

/// The times at which it has begun.
#[derive(Clone, Default)]
pub(super) struct SlowMotion(pub Vec<f64>);

impl SlowMotion {
    pub fn is_on(&self, seconds: f64) -> bool {
        self.0.last().is_some_and(|start| seconds < start + DURATION)
    }

    /// Takes the seconds that the next two racers need to reach the line.
    pub fn observe(&mut self, now: f64, [leader, rival]: [f64; 2]) {
        let is_close = leader < APPROACH && rival < leader + MARGIN;
        if is_close && !self.is_on(now) && self.0.len() < MOST_TIMES {
            self.0.push(now);
        }
    }
}
