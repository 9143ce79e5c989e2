//! A run of a solve's bodies, with every contact that acts on them, and what they start from.

use std::ops::Range;

use bevy::math::DVec2;

use super::{
    body_vector::BodyVector,
    contact_constraint::{ContactConstraint, ROLLING_WEIGHT},
    iteration::{Model, Problem},
};
use crate::physics::{exact_sum::Quantum, storage::buffers::refill};

#[derive(Default)]
pub(super) struct Subdomain {
    pub bodies: Range<usize>,
    /// The indices of the contacts, in order.
    pub contacts: Vec<u32>,
    /// By body, the sum of the outer products of its constraints' directions.
    spreads: Vec<[f64; 6]>,
    /// By body, how many impulses act on it through a lever. It is empty unless a hinge takes part.
    levers: Vec<f64>,
}

/// How many ways a body's mass is split.
#[derive(Clone, Copy, Default)]
pub(super) struct Split {
    own: f64,
    /// For the contacts that act on a hinged wall through a lever.
    of_levers: f64,
}

impl Split {
    #[inline]
    pub fn of(self, contact: &ContactConstraint, side: usize) -> f64 {
        if side == 1 && contact.is_hinged { self.of_levers } else { self.own }
    }
}

impl Subdomain {
    /// Finds its bodies' `velocities` with the impulses that the contacts came with, and how many ways
    /// each mass must be split so that its contacts cannot overshoot together.
    pub fn start(
        &mut self,
        problem: &Problem,
        velocities: &mut [BodyVector],
        splits: &mut [Split],
    ) {
        let (model, of_spread) = (problem.model, Quantum::new(1.0, 1 << 20));
        let of_impulse = Quantum::new(problem.largest_impulse, 2 * problem.terms());
        refill(&mut self.spreads, self.bodies.len(), [0.0; 6]);
        refill(&mut self.levers, self.bodies.len() * usize::from(model == Model::Hinged), 0.0);
        velocities.fill(BodyVector::ZERO);
        for contact in self.contacts.iter().map(|&index| &problem.contacts[index as usize]) {
            let (DVec2 { x, y }, impulses) =
                (contact.normal, body_impulses(contact, model, of_impulse));
            for (side, body) in contact.bodies.into_iter().enumerate() {
                let own = (body as usize).wrapping_sub(self.bodies.start);
                let Some(spread) = self.spreads.get_mut(own) else { continue };
                let mut add = |terms: &[f64]| {
                    spread
                        .iter_mut()
                        .zip(terms)
                        .for_each(|(sum, &term)| *sum += of_spread.round(term))
                };
                match model {
                    Model::Frictionless => add(&[x * x, y * y, x * y]),
                    // A hinged wall has one direction, along which its friction acts too.
                    Model::Hinged if side == 1 && contact.is_hinged => {
                        self.levers[own] += if contact.friction > 0.0 { 2.0 } else { 1.0 }
                    }
                    _ => add(&spread_with_friction(
                        contact,
                        side,
                        &problem.inverse_masses[body as usize],
                    )),
                }
                let sum = &mut velocities[own].0;
                *sum = std::array::from_fn(|i| sum[i] + impulses[side].0[i]);
            }
        }
        for (velocity, body) in velocities.iter_mut().zip(self.bodies.clone()) {
            *velocity = problem
                .on_cloth(body, problem.free[body].pushed(&problem.inverse_masses[body], velocity));
        }
        // The split is the largest eigenvalue of the spread.
        for (split, &[xx, yy, xy, spin, mixed_x, mixed_y]) in splits.iter_mut().zip(&self.spreads) {
            let travel = 0.5 * (xx + yy) + DVec2::new(0.5 * (xx - yy), xy).length();
            let mixed = mixed_x * mixed_x + mixed_y * mixed_y;
            let most = 0.5 * (travel + spin) + (0.25 * (travel - spin).powi(2) + mixed).sqrt();
            // The iteration is stable up to 4/3, and a lone contact is then met in one.
            split.own = (most / if model == Model::Frictionless { 1.3 } else { 1.2 }).max(1.0);
        }
        // A hinge's limits and motor bear all the load of its levers, and so get half of its mass.
        for ((split, &levers), spread) in splits.iter_mut().zip(&self.levers).zip(&self.spreads) {
            let halves = if levers > 0.0 && spread[0] > 0.0 { 2.0 } else { 1.0 };
            *split = Split { own: halves * split.own, of_levers: halves * (levers / 1.2).max(1.0) };
        }
    }
}

/// What a contact gives each of its bodies, rounded so that their sums are exact.
#[inline]
fn body_impulses(contact: &ContactConstraint, model: Model, quantum: Quantum) -> [BodyVector; 2] {
    let ContactConstraint { normal, impulse, arms, .. } = *contact;
    let friction = if model == Model::Frictionless { 0.0 } else { impulse.tangent };
    let brake = if model.has_rolling() { impulse.rolling } else { 0.0 };
    let linear = quantum.round(normal * impulse.normal + normal.perp() * friction);
    let torque = if contact.ignores_spin { 0.0 } else { quantum.round(-friction) };
    [
        BodyVector::new(linear, torque + quantum.round(arms[0] * brake)),
        BodyVector::new(
            -contact.second_impulse(linear, quantum),
            torque - quantum.round(arms[1] * brake),
        ),
    ]
}

#[inline]
fn spread_with_friction(
    contact: &ContactConstraint,
    side: usize,
    inverse: &BodyVector,
) -> [f64; 6] {
    let DVec2 { x, y } = contact.normal;
    let turning = if contact.ignores_spin { 0.0 } else { inverse.surface_speed() };
    let share = if turning > 0.0 { turning / (turning + inverse.linear().x) } else { 0.0 };
    let [along, spin] = if contact.friction > 0.0 { [1.0 - share, share] } else { [0.0; 2] };
    let mixed = (along * spin).sqrt() * [1.0, -1.0][side];
    let rolls = contact.rolling_resistance * contact.arms[side] > 0.0;
    [
        x * x + along * y * y,
        y * y + along * x * x,
        x * y * (1.0 - along),
        spin + if rolls { ROLLING_WEIGHT } else { 0.0 },
        mixed * x,
        mixed * y,
    ]
}
