//! Runs the contact solver's iteration, which finds the impulses of many contacts at once.
//!
//! The method is a projected Jacobi iteration with mass splitting and Nesterov's momentum. Every
//! contact is worked out from the same velocities, and sums are exact, so the order of bodies and
//! threads has no effect.

use bevy::math::DVec2;

use super::{
    Constraints,
    batch::OwnBodies,
    block::BodyVector,
    constraints::times_mass,
    contact_constraint::{ContactConstraint, ROLLING_WEIGHT},
    iteration::{Iteration, Model, Progress},
};
use crate::physics::{
    Threads,
    exact_sum::{Quantum, exact_sum},
    storage::buffers::{refill, scratch},
    tolerances::IMPACT_ROUNDING,
};

/// Progress is measured once in this many iterations, since that costs as much as the iteration.
const MEASURE_EVERY: u32 = 4;

/// Bounds on the bodies in a batch. Two batches for each thread keep all threads busy. More batches
/// would share more contacts, and a shared contact is worked out twice.
const LEAST_BATCH: usize = 512;
const MOST_BATCH: usize = 4096;

/// The options of a solve, and when it stops if it does not converge to rounding sooner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    pub least_iterations: u32,
    pub most_iterations: u32,
    /// A residual that counts as rounding, as a fraction of the top speed.
    pub precision: f64,
    /// A residual that is enough after the least iterations, in metres per second.
    pub tolerance: f64,
    /// The speed that gravity adds in the time that is solved for.
    pub weight_speed: f64,
    /// Whether an answer for scaled masses will do, if the true ones take too long.
    pub may_scale_masses: bool,
    /// The fraction by which an answer that is not exact may push too hard.
    pub overshoot: f64,
    /// The cap on each normal impulse, in newton seconds.
    pub most_impulse: f64,
    /// Whether the normal impulses are given, so that only friction is solved for.
    pub is_friction_only: bool,
}

impl Goal {
    /// Asks for an answer that is exact to rounding, within this many `iterations`.
    pub fn exact(iterations: u32) -> Self {
        Self {
            least_iterations: iterations,
            most_iterations: iterations,
            precision: IMPACT_ROUNDING,
            tolerance: 0.0,
            weight_speed: 0.0,
            overshoot: 0.0,
            may_scale_masses: false,
            most_impulse: f64::INFINITY,
            is_friction_only: false,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Convergence {
    pub iterations: u32,
    /// The most by which a contact misses its speed, in metres per second.
    pub residual: f64,
    /// Whether the residual is only rounding.
    pub is_exact: bool,
    /// Whether the answer is for masses that are not the true ones.
    pub is_scaled: bool,
}

impl Constraints {
    pub(super) fn iterate_to(&mut self, goal: Goal, threads: &Threads) -> Convergence {
        let model = self.model();
        let (mut progress, speed) = self.prepare(model, goal, threads);
        let lightest = self.inverse_masses.iter().map(|it| it.linear().x.max(it.surface_speed()));
        let lightest = lightest.fold(0.0, f64::max);
        let mut iteration = Iteration::warm_start(model, goal.most_impulse, &progress);
        self.iterate(&iteration, threads);

        let (mut convergence, mut since_restart) = (Convergence::default(), 0);
        let mut is_last = false;
        while convergence.iterations < goal.most_iterations {
            // The last iteration has no momentum, which could leave an impulse outside its bounds.
            is_last |= convergence.iterations + 1 == goal.most_iterations;
            let count = f64::from(if is_last { 0 } else { since_restart });
            let is_measured = is_last || convergence.iterations % MEASURE_EVERY == 0;
            iteration = iteration.next(count / (count + 3.0), is_measured, &progress);
            let measured = self.iterate(&iteration, threads);
            convergence.iterations += 1;
            since_restart += 1;
            if !is_measured {
                continue;
            }
            progress = measured;
            let noise = Quantum::new(progress.largest_impulse, 16).spacing() * lightest;
            convergence.residual = progress.residual;
            convergence.is_exact |= progress.residual <= goal.precision * speed + 2.0 * noise;
            let is_enough = convergence.iterations + 1 >= goal.least_iterations
                && progress.residual <= goal.tolerance;
            is_last |= convergence.is_exact || is_enough;
            if is_last && count == 0.0 {
                break;
            }
            // Momentum that has carried the impulses uphill is dropped.
            since_restart = if progress.overshoot > 0.0 { 0 } else { since_restart };
        }
        let batches = &self.batches[..self.free.len().div_ceil(self.partition)];
        batches.iter().for_each(|batch| batch.store(&mut self.contacts));
        (self.top_speed, self.largest_impulse) = (speed, progress.largest_impulse);
        convergence
    }

    fn model(&self) -> Model {
        let rotates = || self.inverse_masses.iter().any(|inverse| inverse.surface_speed() > 0.0);
        if rotates() && self.contacts.iter().any(|contact| contact.rolling_resistance > 0.0) {
            Model::RollingResistance
        } else if self.contacts.iter().any(|contact| contact.friction > 0.0) {
            Model::Friction
        } else {
            Model::Frictionless
        }
    }

    /// Assigns the contacts to batches. Returns bounds on the first iterations, and the top speed.
    fn prepare(&mut self, model: Model, goal: Goal, threads: &Threads) -> (Progress, f64) {
        let count = self.free.len();
        self.partition = count.div_ceil(2 * threads.count()).clamp(LEAST_BATCH, MOST_BATCH);
        self.split_masses(model);
        for velocities in &mut self.velocities {
            velocities.resize(count + 1, BodyVector::ZERO);
            velocities[count] = BodyVector::ZERO;
        }
        let batches = scratch(&mut self.batches, count.div_ceil(self.partition));
        batches.iter_mut().for_each(|batch| batch.indices.clear());
        let mut speed = self.free.iter().map(BodyVector::largest).fold(0.0, f64::max);
        for (index, contact) in (0..).zip(&self.contacts) {
            let first = contact.bodies[0] as usize / self.partition;
            let second = contact.bodies[1] as usize / self.partition;
            batches[first].indices.push(index);
            if let Some(other) = batches.get_mut(second).filter(|_| second != first) {
                other.indices.push(index);
            }
            speed = speed.max(contact.least_speed).max(contact.wall_speed.abs());
        }
        threads.for_each(batches.iter_mut().enumerate(), |(number, batch)| {
            let (inverse_masses, splits) = (&self.inverse_masses, &self.splits);
            let owned = number * self.partition..count.min((number + 1) * self.partition);
            batch.load(owned, &self.contacts, inverse_masses, splits, model, goal.is_friction_only);
        });
        let bounds = batches.iter().map(|batch| batch.first_bounds(speed));
        (bounds.fold(Progress::default(), Progress::and), speed)
    }

    /// Finds how many ways each body's mass must be split, so that its contacts cannot overshoot
    /// together. That is the largest eigenvalue of the sum of their directions' outer products.
    fn split_masses(&mut self, model: Model) {
        let quantum = Quantum::new(1.0, 1 << 20);
        refill(&mut self.spreads, self.free.len(), [0.0; 6]);
        for contact in &self.contacts {
            let DVec2 { x, y } = contact.normal;
            for (side, body) in contact.bodies.into_iter().enumerate() {
                let Some(spread) = self.spreads.get_mut(body as usize) else { continue };
                let mut terms = [x * x, y * y, x * y, 0.0, 0.0, 0.0];
                if model != Model::Frictionless {
                    let inverse = &self.inverse_masses[body as usize];
                    let turning = if contact.ignores_spin { 0.0 } else { inverse.surface_speed() };
                    let share =
                        if turning > 0.0 { turning / (turning + inverse.linear().x) } else { 0.0 };
                    let [along, spin] =
                        if contact.friction > 0.0 { [1.0 - share, share] } else { [0.0; 2] };
                    let mixed = (along * spin).sqrt() * [1.0, -1.0][side];
                    let rolls = contact.rolling_resistance * contact.arms[side] > 0.0;
                    terms = [
                        x * x + along * y * y,
                        y * y + along * x * x,
                        x * y * (1.0 - along),
                        spin + if rolls { ROLLING_WEIGHT } else { 0.0 },
                        mixed * x,
                        mixed * y,
                    ];
                }
                spread.iter_mut().zip(terms).for_each(|(sum, term)| *sum += quantum.round(term));
            }
        }
        self.splits.clear();
        self.splits.extend(self.spreads.iter().map(|&[xx, yy, xy, spin, mixed_x, mixed_y]| {
            let travel = 0.5 * (xx + yy) + DVec2::new(0.5 * (xx - yy), xy).length();
            let mixed = mixed_x * mixed_x + mixed_y * mixed_y;
            let most = 0.5 * (travel + spin) + (0.25 * (travel - spin).powi(2) + mixed).sqrt();
            // The iteration is stable up to 4/3, and a lone contact is then met in one.
            (most / if model == Model::Frictionless { 1.3 } else { 1.2 }).max(1.0)
        }));
    }

    fn iterate(&mut self, iteration: &Iteration, threads: &Threads) -> Progress {
        let ([before, after], count) = (&mut self.velocities, self.free.len());
        let batches = &mut self.batches[..count.div_ceil(self.partition)];
        let bodies =
            self.free.chunks(self.partition).zip(self.inverse_masses.chunks(self.partition));
        let work = batches.iter_mut().zip(after[..count].chunks_mut(self.partition)).zip(bodies);
        threads.for_each(work, |((batch, after), (free, inverse_masses))| {
            batch.iterate(iteration, before, OwnBodies { free, inverse_masses, after });
        });
        self.velocities.swap(0, 1);
        batches.iter().map(|batch| batch.progress).fold(Progress::default(), Progress::and)
    }

    /// An answer that is not exact may push too hard, and so make energy. This scales all of it
    /// back until the contacts, taken together, part no faster than they were asked to.
    pub(super) fn scale_back(&mut self, goal: Goal, convergence: Convergence) {
        if convergence.is_exact {
            return;
        }
        // The power of the impulses, beyond what their targets account for, is linear in the scale.
        let power = |body: usize, velocity: &BodyVector| {
            let (free, solved) = (&self.free[body], &self.velocities[0][body]);
            let inverse = &self.inverse_masses[body];
            let linear = (solved.linear() - free.linear()).dot(velocity.linear());
            let angular =
                (solved.surface_speed() - free.surface_speed()) * velocity.surface_speed();
            times_mass(linear, inverse.linear().x) + times_mass(angular, inverse.surface_speed())
        };
        let total = |velocities: &[BodyVector]| {
            exact_sum((0..self.free.len()).map(|body| power(body, &velocities[body])))
        };
        let asked = self.asked_work();
        let (before, after) = (total(&self.free) - asked, total(&self.velocities[0]) - asked);
        let scale = (before.min(0.0) / (before.min(0.0) - after)).abs();
        if after > 0.0 && scale < 1.0 - goal.overshoot {
            self.contacts.iter_mut().for_each(|contact| contact.impulse = contact.impulse * scale);
            for (velocity, free) in self.velocities[0].iter_mut().zip(&self.free) {
                *velocity = free.lerp(*velocity, scale);
            }
        }
    }

    /// The most that the impulses may add to the kinetic energy, given the speeds that they are to reach.
    pub(super) fn asked_work(&self) -> f64 {
        let quantum =
            Quantum::new(64.0 * self.top_speed * self.largest_impulse, self.contacts.len());
        let work = |it: &ContactConstraint| {
            it.impulse.normal * it.least_speed + it.impulse.tangent * it.wall_speed
        };
        self.contacts.iter().map(|contact| quantum.round(work(contact))).sum()
    }
}
