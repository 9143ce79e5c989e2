//! What one iteration of the contact solver is to do, and what it measures.

use super::{body_vector::BodyVector, contact_constraint::ContactConstraint, goal::Goal};
use crate::physics::{
    Threads,
    exact_sum::{Quantum, larger},
    resistance::braked,
    storage::threads::CHUNK,
};

/// Which parts of the contacts a solve needs. It skips the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Model {
    Frictionless,
    Friction,
    RollingResistance,
    /// All the other parts, and levers and motors too.
    Hinged,
}

impl Model {
    /// How many numbers a body's velocity takes in an iteration.
    #[inline]
    pub fn stride(self) -> usize {
        if self == Self::Frictionless { 2 } else { 4 }
    }

    pub fn has_rolling(self) -> bool {
        matches!(self, Self::RollingResistance | Self::Hinged)
    }
}

/// What a solve starts from.
pub(super) struct Problem<'a> {
    pub contacts: &'a [ContactConstraint],
    pub free: &'a [BodyVector],
    pub inverse_masses: &'a [BodyVector],
    pub cloth_impulses: &'a [f64],
    pub model: Model,
    /// The largest normal impulse that a contact comes with, and the cap on them.
    pub largest_impulse: f64,
    pub most_impulse: f64,
    pub is_friction_only: bool,
}

impl<'a> Problem<'a> {
    pub fn new(
        contacts: &'a [ContactConstraint],
        free: &'a [BodyVector],
        inverse_masses: &'a [BodyVector],
        cloth_impulses: &'a [f64],
        Goal { most_impulse, is_friction_only, .. }: Goal,
        threads: &Threads,
    ) -> Self {
        let parts = |it: &ContactConstraint| {
            let hinges = it.motor_impulse + f64::from(u8::from(it.is_hinged));
            [it.impulse.normal, it.friction, it.rolling_resistance, hinges]
        };
        let largest = |a: [f64; 4], b: [f64; 4]| std::array::from_fn(|i| larger(b[i], a[i]));
        let of_chunk =
            |chunk: &[ContactConstraint]| chunk.iter().map(parts).fold([0.0; 4], largest);
        let [largest_impulse, friction, resistance, hinges] =
            threads.fold(contacts.chunks(CHUNK), of_chunk, largest);
        let model = if hinges > 0.0 {
            Model::Hinged
        } else if resistance > 0.0 && inverse_masses.iter().any(|it| it.surface_speed() > 0.0) {
            Model::RollingResistance
        } else if friction > 0.0 {
            Model::Friction
        } else {
            Model::Frictionless
        };
        Self {
            contacts,
            free,
            inverse_masses,
            cloth_impulses,
            model,
            largest_impulse,
            most_impulse,
            is_friction_only,
        }
    }

    /// What the cloth leaves of the `velocity` that all else gives a body. Taking it off in each
    /// iteration solves for its friction together with the contacts, so a weak push moves nothing.
    #[inline]
    pub fn on_cloth(&self, body: usize, velocity: BodyVector) -> BodyVector {
        self.cloth_impulses.get(body).map_or(velocity, |impulse| {
            let speed = impulse * self.inverse_masses[body].linear().x;
            BodyVector::new(braked(velocity.linear(), speed), velocity.surface_speed())
        })
    }

    /// How many of the largest impulse one body's sum must have room for. Every contact may push a
    /// hinged wall the same way.
    pub fn terms(&self) -> usize {
        if self.model == Model::Hinged { self.contacts.len().max(8) } else { 8 }
    }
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
    pub is_measured: bool,
    pub momentum: f64,
    pub most_impulse: f64,
    /// These round the sums of impulses, and the terms of [`Progress::overshoot`].
    pub quantum: Quantum,
    pub power_quantum: Quantum,
}

impl Iteration {
    /// Plans an iteration from what the `latest` to be measured has found.
    pub fn new(problem: &Problem, momentum: f64, is_measured: bool, latest: &Progress) -> Self {
        Self {
            model: problem.model,
            is_measured,
            momentum,
            most_impulse: problem.most_impulse,
            quantum: Quantum::new(
                latest.largest_impulse + 8.0 * latest.largest_change,
                problem.terms(),
            ),
            power_quantum: Quantum::new(latest.residual * latest.largest_change, 1 << 26),
        }
    }
}
