//! What one iteration of the contact solver is to do, and what it measures.

use crate::physics::exact_sum::{Quantum, larger};

/// Which parts of the contacts a solve needs. It skips the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Model {
    Frictionless,
    Friction,
    RollingResistance,
}

/// What an iteration has measured.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub residual: f64,
    pub largest_impulse: f64,
    pub largest_change: f64,
    /// This is positive when the impulses have moved against the gradient.
    pub overshoot: f64,
}

impl Progress {
    pub fn and(self, other: Self) -> Self {
        Self {
            residual: larger(self.residual, other.residual),
            largest_impulse: larger(self.largest_impulse, other.largest_impulse),
            largest_change: larger(self.largest_change, other.largest_change),
            overshoot: self.overshoot + other.overshoot,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Iteration {
    pub model: Model,
    pub task: Task,
    pub momentum: f64,
    pub most_impulse: f64,
    /// These round the sums of impulses, and the terms of [`Progress::overshoot`].
    pub quantum: Quantum,
    pub power_quantum: Quantum,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    WarmStart,
    Solve,
    SolveAndMeasure,
}

impl Iteration {
    /// An iteration that only applies the impulses that the contacts came with.
    pub fn warm_start(model: Model, most_impulse: f64, bounds: &Progress) -> Self {
        let quantum = Quantum::new(bounds.largest_impulse, 16);
        let task = Task::WarmStart;
        Self { model, task, momentum: 0.0, most_impulse, quantum, power_quantum: quantum }
    }

    pub fn next(self, momentum: f64, is_measured: bool, latest: &Progress) -> Self {
        Self {
            task: if is_measured { Task::SolveAndMeasure } else { Task::Solve },
            momentum,
            quantum: Quantum::new(latest.largest_impulse + 8.0 * latest.largest_change, 8),
            power_quantum: Quantum::new(latest.residual * latest.largest_change, 1 << 26),
            ..self
        }
    }
}
