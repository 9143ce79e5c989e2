//! Runs the contact solver's iteration, which finds the impulses of many contacts at once.
//!
//! The method is a projected Jacobi iteration with mass splitting and Nesterov's momentum. Every
//! contact is worked out from the same velocities, and sums are exact, so the order of bodies and
//! threads has no effect.

use std::sync::LazyLock;

use bevy::math::DVec2;
use fearless_simd::Level;

use super::{
    batch::Batch,
    body_vector::BodyVector,
    contact_constraint::ContactConstraint,
    goal::{Convergence, Goal},
    iteration::{Iteration, Model, Problem, Progress},
    precision::{Column, Real},
    subdomain::{Split, Subdomain},
};
use crate::physics::{
    Threads,
    exact_sum::{Quantum, larger},
    storage::{buffers::scratch, threads::CHUNK},
};

/// Progress is measured once in this many iterations, since that adds a third to an iteration.
const MEASURE_EVERY: u32 = 4;

/// Bounds on the bodies in a batch. Two batches for each thread keep all threads busy. More batches
/// would share more contacts, and a shared contact is worked out twice.
const LEAST_BATCH: usize = 512;
const MOST_BATCH: usize = 4096;

/// The buffers of the iteration.
pub(super) struct Jacobi {
    subdomains: Vec<Subdomain>,
    /// There is one for each body.
    splits: Vec<Split>,
    double: Batches<f64>,
    single: Batches<f32>,
    /// The vector instructions to use.
    pub level: Level,
}

impl Default for Jacobi {
    fn default() -> Self {
        // Looking at the processor is slow beside a small solve.
        static WIDEST: LazyLock<Level> = LazyLock::new(Level::new);
        let (double, single) = Default::default();
        Self { subdomains: Vec::new(), splits: Vec::new(), double, single, level: *WIDEST }
    }
}

#[derive(Default)]
struct Batches<R: Real> {
    /// There is one for each subdomain.
    batches: Vec<Batch<R>>,
    /// The velocities that an iteration reads, and those that it writes. The last are the wall's.
    velocities: [Vec<Column<R>>; 2],
}

/// A solve whose bodies have been shared out.
struct Solve<'a> {
    problem: &'a Problem<'a>,
    subdomains: &'a [Subdomain],
    splits: &'a [Split],
    goal: Goal,
    level: Level,
    threads: &'a Threads,
}

impl Jacobi {
    /// Leaves the answer in the `contacts`' impulses and in the `velocities`.
    pub fn solve(
        &mut self,
        contacts: &mut [ContactConstraint],
        [free, inverse_masses]: [&[BodyVector]; 2],
        cloth_impulses: &[f64],
        velocities: &mut Vec<BodyVector>,
        goal: Goal,
        threads: &Threads,
    ) -> Convergence {
        let problem = &Problem::new(contacts, free, inverse_masses, cloth_impulses, goal, threads);
        let count = self.start(problem, velocities, threads);
        if goal.most_iterations == 0 || count == 0 {
            return Convergence { is_exact: count == 0, ..Convergence::default() };
        }
        let Self { subdomains, splits, double, single, level } = self;
        let subdomains = &subdomains[..count];
        let solve = &Solve { problem, subdomains, splits, goal, level: *level, threads };
        let convergence;
        // A hinged wall's sum has too many terms for single precision, and the cloth needs whole velocities.
        if goal.is_single_precision && problem.model != Model::Hinged && cloth_impulses.is_empty() {
            convergence = single.solve(solve, velocities);
            single.store_impulses(subdomains, contacts, threads);
        } else {
            convergence = double.solve(solve, velocities);
            double.store_impulses(subdomains, contacts, threads);
        }
        convergence
    }

    /// Shares out the bodies and the contacts, and finds the `velocities` with the warm start.
    /// Returns the number of subdomains.
    fn start(
        &mut self,
        problem: &Problem,
        velocities: &mut Vec<BodyVector>,
        threads: &Threads,
    ) -> usize {
        let count = problem.free.len();
        let partition = count.div_ceil(2 * threads.count()).clamp(LEAST_BATCH, MOST_BATCH);
        let subdomains = scratch(&mut self.subdomains, count.div_ceil(partition));
        for (own, first) in subdomains.iter_mut().zip((0..).step_by(partition)) {
            own.bodies = first..count.min(first + partition);
            own.contacts.clear();
        }
        for (index, contact) in (0..).zip(problem.contacts) {
            let [first, second] = contact.bodies.map(|body| (body / partition as u32) as usize);
            subdomains[first].contacts.push(index);
            if let Some(other) = subdomains.get_mut(second).filter(|_| second != first) {
                other.contacts.push(index);
            }
        }
        self.splits.resize(count, Split::default());
        velocities.resize(count + 1, BodyVector::ZERO);
        velocities[count] = BodyVector::ZERO;
        let own = velocities[..count].chunks_mut(partition).zip(self.splits.chunks_mut(partition));
        threads.for_each(subdomains.iter_mut().zip(own), |(subdomain, (velocities, splits))| {
            subdomain.start(problem, velocities, splits)
        });
        subdomains.len()
    }
}

impl Solve<'_> {
    /// The number of bodies in each subdomain but the last.
    fn partition(&self) -> usize {
        self.subdomains[0].bodies.len()
    }
}

impl<R: Real> Batches<R> {
    /// The `velocities` begin as those with the warm start.
    fn solve(&mut self, solve: &Solve, velocities: &mut [BodyVector]) -> Convergence {
        let first_bounds = self.load(solve, velocities);
        let convergence = self.converge(solve, first_bounds);
        let own = solve.subdomains.iter().zip(velocities.chunks_mut(solve.partition()));
        solve.threads.for_each(self.batches.iter_mut().zip(own), |(batch, (own, velocities))| {
            batch.store_velocities(own, solve.problem, velocities)
        });
        convergence
    }

    fn store_impulses(
        &self,
        subdomains: &[Subdomain],
        contacts: &mut [ContactConstraint],
        threads: &Threads,
    ) {
        threads.for_each(contacts.chunks_mut(CHUNK).enumerate(), |(number, contacts)| {
            for (batch, own) in self.batches.iter().zip(subdomains) {
                batch.store_impulses(own, contacts, number * CHUNK);
            }
        });
    }

    /// Returns bounds on the first iteration. Their residual is the top speed.
    fn load(&mut self, solve: &Solve, starts: &[BodyVector]) -> Progress {
        let Solve { problem, subdomains, splits, threads, .. } = *solve;
        let stride = problem.model.stride();
        let numbers = problem.free.len() * stride;
        for velocities in &mut self.velocities {
            velocities.resize((numbers + stride).div_ceil(R::LANES), Column::default());
            Column::numbers(velocities)[numbers..].fill(R::default());
        }
        let batches = scratch(&mut self.batches, subdomains.len());
        let before = Column::numbers(&mut self.velocities[0])[..numbers]
            .chunks_mut(solve.partition() * stride);
        threads
            .for_each(batches.iter_mut().zip(subdomains).zip(before), |((batch, own), before)| {
                batch.load(own, problem, splits, starts, before)
            });
        let speed = batches.iter().map(|batch| batch.top_speed).fold(0.0, larger);
        let bounds = batches.iter().map(|batch| batch.first_bounds(speed, problem.largest_impulse));
        bounds.fold(Progress::default(), Progress::and)
    }

    fn converge(&mut self, solve: &Solve, mut progress: Progress) -> Convergence {
        let (problem, goal, speed) = (solve.problem, solve.goal, progress.residual);
        let lightest =
            problem.inverse_masses.iter().map(|it| larger(it.linear().x, it.surface_speed()));
        let lightest = lightest.fold(0.0, larger);
        let noise = |impulse: f64, epsilon: f64| {
            Quantum::new(impulse, 2 * problem.terms()).shifter() * epsilon * lightest
        };
        let origin = if R::IS_CORRECTION { problem.largest_impulse } else { 0.0 };

        let (mut convergence, mut since_restart) = (Convergence::default(), 0);
        let mut is_last = false;
        while convergence.iterations < goal.most_iterations {
            // The last iteration has no momentum, which could leave an impulse outside its bounds.
            is_last |= convergence.iterations + 1 == goal.most_iterations;
            let count = f64::from(if is_last { 0 } else { since_restart });
            let is_measured = is_last || convergence.iterations % MEASURE_EVERY == 0;
            let measured = self.iterate(
                solve,
                &Iteration::new(problem, count / (count + 3.0), is_measured, &progress),
            );
            convergence.iterations += 1;
            since_restart += 1;
            if !is_measured {
                continue;
            }
            progress = measured;
            let rounding = goal.precision * speed
                + 2.0 * noise(origin + progress.largest_impulse, f64::EPSILON);
            let own_noise = noise(progress.largest_impulse, R::EPSILON);
            convergence.residual = progress.residual;
            convergence.is_exact |= progress.residual.max(own_noise) <= rounding;
            let is_enough = progress.residual <= goal.tolerance
                && (convergence.iterations + 1 >= goal.least_iterations
                    || progress.residual <= own_noise);
            is_last |= convergence.is_exact || is_enough;
            if is_last && count == 0.0 {
                break;
            }
            // Momentum that has carried the impulses uphill is dropped.
            since_restart = if progress.overshoot > 0.0 { 0 } else { since_restart };
        }
        Convergence {
            top_speed: speed,
            largest_impulse: origin + progress.largest_impulse,
            ..convergence
        }
    }

    fn iterate(&mut self, solve: &Solve, iteration: &Iteration) -> Progress {
        let [before, after] = self.velocities.each_mut().map(|all| Column::numbers(all));
        let (stride, batches) =
            (iteration.model.stride(), &mut self.batches[..solve.subdomains.len()]);
        let after =
            after[..solve.problem.free.len() * stride].chunks_mut(solve.partition() * stride);
        solve.threads.for_each(
            batches.iter_mut().zip(after).zip(solve.subdomains),
            |((batch, after), own)| {
                batch.iterate(solve.level, iteration, before, after);
                let on_cloth =
                    own.bodies.start..own.bodies.end.min(solve.problem.cloth_impulses.len());
                for (body, numbers) in on_cloth.zip(after.chunks_exact_mut(stride)) {
                    let velocity =
                        BodyVector::new(DVec2::new(numbers[0].into(), numbers[1].into()), 0.0);
                    let DVec2 { x, y } = solve.problem.on_cloth(body, velocity).linear();
                    (numbers[0], numbers[1]) = (R::of(x), R::of(y));
                }
            },
        );
        self.velocities.swap(0, 1);
        batches.iter().map(|batch| batch.progress).fold(Progress::default(), Progress::and)
    }
}
