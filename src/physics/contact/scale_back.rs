//! Keeps an answer that is not exact from making energy.

use super::{
    Constraints, ContactConstraint, Convergence, Goal, body_vector::BodyVector,
    constraints::times_mass,
};
use crate::physics::{Threads, exact_sum::Quantum, storage::threads::CHUNK};

impl Constraints {
    /// An answer that is not exact may push too hard, and so make energy. This scales all of it
    /// back until the contacts, taken together, part no faster than they were asked to.
    pub(super) fn scale_back(&mut self, goal: Goal, convergence: Convergence, threads: &Threads) {
        // On cloth a velocity does not tell the impulse, and scaling it would scale the friction too.
        if convergence.is_exact || !self.cloth_impulses.is_empty() {
            return;
        }
        let mut terms = std::mem::take(&mut self.terms);
        // The power of the impulses, beyond what their targets account for, is linear in the scale.
        let power = |body: usize, velocity: &BodyVector| {
            let (free, solved) = (&self.free[body], &self.velocities[body]);
            let inverse = &self.inverse_masses[body];
            let linear = (solved.linear() - free.linear()).dot(velocity.linear());
            let angular =
                (solved.surface_speed() - free.surface_speed()) * velocity.surface_speed();
            times_mass(linear, inverse.linear().x) + times_mass(angular, inverse.surface_speed())
        };
        let asked = self.asked_work(convergence, threads);
        let mut total = |velocities: &[BodyVector]| {
            terms.sum(self.free.len(), |body| power(body, &velocities[body]), threads) - asked
        };
        let after = total(&self.velocities);
        let before = if after > 0.0 { total(&self.free).min(0.0) } else { 0.0 };
        let scale = (before / (before - after)).abs();
        self.terms = terms;
        if after > 0.0 && scale < 1.0 - goal.overshoot {
            self.contacts.iter_mut().for_each(|contact| contact.impulse = contact.impulse * scale);
            for (velocity, free) in self.velocities.iter_mut().zip(&self.free) {
                *velocity = free.lerp(*velocity, scale);
            }
        }
    }

    /// The most that the impulses may add to the kinetic energy, given the speeds that they are to reach.
    pub(super) fn asked_work(&self, latest: Convergence, threads: &Threads) -> f64 {
        let quantum =
            Quantum::new(64.0 * latest.top_speed * latest.largest_impulse, self.contacts.len());
        let work = |it: &ContactConstraint| {
            it.impulse.normal * it.least_speed + it.impulse.tangent * it.wall_speed
        };
        let sum =
            |chunk: &[ContactConstraint]| chunk.iter().map(|it| quantum.round(work(it))).sum();
        threads.fold(self.contacts.chunks(CHUNK), sum, |a: f64, b| a + b)
    }
}
