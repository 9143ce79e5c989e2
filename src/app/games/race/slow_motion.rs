//! Slows time when a place that decides the race is about to be won narrowly.

use super::referee::{Racer, Referee};
use crate::scene::race::End;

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

    pub fn observe(&mut self, referee: &Referee) {
        let (next_place, winners) = (referee.finishers + 1, referee.winning_places());
        let is_decisive = match referee.rules.win.end {
            End::First => next_place == 1 || next_place == winners,
            End::Last => next_place + winners == referee.racers.len(),
        };
        let mut times = referee.racing().map(|racer| seconds_to_line(&referee.racers[racer]));
        if is_decisive
            && !referee.is_over
            && !self.is_on(referee.seconds)
            && self.0.len() < MOST_TIMES
            && let Some((leader, rival)) = times.next().zip(times.next())
            && leader < APPROACH
            && rival < leader + MARGIN
        {
            self.0.push(referee.seconds);
        }
    }
}

fn seconds_to_line(racer: &Racer) -> f64 {
    if racer.closing_speed > 0.0 { racer.distance / racer.closing_speed } else { f64::INFINITY }
}
