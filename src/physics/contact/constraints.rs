//! The contact solver: the impulses of many contacts at once, with Coulomb friction.
//!
//! It is a projected Jacobi iteration with mass splitting and Nesterov's momentum. Every contact is
//! worked out from the same velocities, and sums are exact, so no order of bodies or threads shows.

use bevy::math::DVec2;

use super::{
    batch::{Batch, Iteration, Model, Progress},
    block::BodyVector,
    mass_scaling::{MassScaling, ROUND_ITERATIONS},
};
use crate::physics::{
    Rotor, Threads,
    exact_sum::{Quantum, exact_sum},
    storage::threads::scratch,
    tolerances::SOLVER_ROUNDING,
};

/// Progress is measured once in so many iterations, since that costs as much as the iteration.
const MEASURE_EVERY: u32 = 4;
/// The least and the most bodies of a batch. Two batches for each thread keep them all busy, and any
/// more would share more contacts, which both must work out.
const PARTITION: [usize; 2] = [512, 4096];
/// Masses are scaled if they differ by more than this factor.
const MASS_RATIO: f64 = 16.0;
/// The weight of a rolling constraint in the mass splitting. At 1 it would slow the other two.
pub(super) const ROLLING_WEIGHT: f64 = 0.5;

/// What a contact gives its first body, in newton seconds. The second gets the opposite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Impulse {
    pub normal: f64,
    /// Along the normal turned counter-clockwise.
    pub tangent: f64,
    /// Against rolling, at the smaller radius that turns.
    pub rolling: f64,
}

impl std::ops::Mul<f64> for Impulse {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        let Self { normal, tangent, rolling } = self;
        Self { normal: normal * factor, tangent: tangent * factor, rolling: rolling * factor }
    }
}

/// Keeps a body from moving into a wall, a rope or another body. It pushes, and never pulls.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactConstraint {
    /// The second may be [`Constraints::WALL`].
    pub bodies: [u32; 2],
    /// Toward the first.
    pub normal: DVec2,
    /// The least relative speed along the normal.
    pub least_speed: f64,
    /// The relative speed along the tangent at which nothing slips.
    pub wall_speed: f64,
    pub friction: f64,
    /// Whether friction acts on the bodies' centres, and so leaves their spin alone.
    pub ignores_spin: bool,
    pub rolling_resistance: f64,
    /// The radius at which that acts, over each body's own.
    pub arms: [f64; 2],
    /// A solve starts from it, and leaves its answer here.
    pub impulse: Impulse,
}

/// When a solve stops, unless it reaches the rounding sooner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    pub least_iterations: u32,
    pub most_iterations: u32,
    /// A residual that counts as rounding, as a fraction of the top speed.
    pub precision: f64,
    /// A residual that is enough after the least iterations, in metres per second.
    pub tolerance: f64,
    /// What weight adds to a speed in the time that is solved for.
    pub weight_speed: f64,
    /// Whether an answer for scaled masses will do, if the true ones take too long.
    pub may_scale_masses: bool,
    /// The fraction by which an answer that is not exact may push too hard.
    pub overshoot: f64,
    /// No contact pushes harder, in newton seconds.
    pub most_impulse: f64,
    /// Whether the normal impulses are given, so that only friction is solved for.
    pub is_friction_only: bool,
}

impl Goal {
    /// The answer to rounding, if so many iterations reach it.
    pub fn exact(iterations: u32) -> Self {
        Self {
            least_iterations: iterations,
            most_iterations: iterations,
            precision: SOLVER_ROUNDING[0],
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
    /// Whether that is only rounding.
    pub is_exact: bool,
    /// Whether the answer is for masses that are not the true ones.
    pub is_scaled: bool,
}

/// Bodies and the constraints among them. Its buffers are kept, so that a steady tick allocates nothing.
#[derive(Default)]
pub(crate) struct Constraints {
    pub contacts: Vec<ContactConstraint>,
    /// By body: its velocity before any impulse, and its inverse mass and inertia.
    pub(super) free: Vec<BodyVector>,
    pub(super) inverse_masses: Vec<BodyVector>,
    /// Those that an iteration reads, and those that it writes. The last is the wall's.
    pub(super) velocities: [Vec<BodyVector>; 2],
    /// By body, the sum of the outer products of its constraints' directions, and then its split.
    spreads: Vec<[f64; 6]>,
    splits: Vec<f64>,
    batches: Vec<Batch>,
    /// The bodies that each batch owns.
    partition: usize,
    pub(super) scaling: MassScaling,
    /// Of the latest solve.
    pub(super) top_speed: f64,
    pub(super) largest_impulse: f64,
}

impl Constraints {
    /// Stands for every wall and rope.
    pub const WALL: u32 = u32::MAX;

    pub fn clear(&mut self) {
        self.contacts.clear();
        self.clear_bodies();
    }

    pub fn clear_bodies(&mut self) {
        self.free.clear();
        self.inverse_masses.clear();
        self.scaling.starts.clear();
    }

    /// Bodies are numbered from 0.
    #[inline]
    pub fn add_body(&mut self, inverse_mass: f64, velocity: DVec2, rotor: Rotor) -> u32 {
        self.add_accelerated_body(inverse_mass, [velocity; 2], rotor)
    }

    /// One that starts with the first velocity, and would end with the second if it touched nothing.
    #[inline]
    pub fn add_accelerated_body(
        &mut self,
        inverse_mass: f64,
        [start, velocity]: [DVec2; 2],
        rotor: Rotor,
    ) -> u32 {
        self.scaling.starts.push(BodyVector::new(start, rotor.surface_speed));
        self.free.push(BodyVector::new(velocity, rotor.surface_speed));
        self.inverse_masses.push(BodyVector::new(
            DVec2::splat(inverse_mass),
            inverse_mass * rotor.inverse_inertia(),
        ));
        self.free.len() as u32 - 1
    }

    /// With the impulses of the latest solve.
    #[inline]
    pub fn velocity(&self, body: u32) -> DVec2 {
        self.velocities[0].get(body as usize).map_or(DVec2::ZERO, BodyVector::linear)
    }

    #[inline]
    pub fn surface_speed(&self, body: u32) -> f64 {
        self.velocities[0].get(body as usize).map_or(0.0, BodyVector::surface_speed)
    }

    /// Before any impulse.
    pub fn free_velocity(&self, body: u32) -> DVec2 {
        self.free[body as usize].linear()
    }

    /// Gives the bodies, before a solve, the impulses of some `others` that are not solved for. Those
    /// go by other `numbers` for the bodies.
    pub fn add_fixed_impulses(&mut self, others: &[ContactConstraint], numbers: &[u32]) {
        let is_acting = |it: &&ContactConstraint| {
            numbers[it.bodies[0] as usize] & numbers[it.bodies[1] as usize] != Self::WALL
        };
        let count = self.contacts.len();
        self.contacts.extend(others.iter().filter(is_acting));
        let largest =
            self.contacts[count..].iter().map(|contact| contact.impulse.normal).fold(0.0, f64::max);
        let (quantum, sums) = (Quantum::new(largest, 16), &mut self.velocities[0]);
        sums.clear();
        sums.resize(self.free.len(), BodyVector::ZERO);
        for ContactConstraint { bodies, normal, arms, impulse, .. } in self.contacts.drain(count..)
        {
            let linear = (normal * impulse.normal + normal.perp() * impulse.tangent)
                .map(|it| quantum.round(it));
            for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
                if let Some(sum) = sums.get_mut(numbers[bodies[side] as usize] as usize) {
                    let twist =
                        quantum.round(sign * arms[side] * impulse.rolling - impulse.tangent);
                    *sum =
                        BodyVector::new(sum.linear() + linear * sign, sum.surface_speed() + twist);
                }
            }
        }
        for ((free, sum), inverse) in self.free.iter_mut().zip(sums).zip(&self.inverse_masses) {
            *free = BodyVector::new(
                free.linear() + sum.linear() * inverse.linear(),
                free.surface_speed() + sum.surface_speed() * inverse.surface_speed(),
            );
        }
    }

    /// Multiplies a body's velocity relative to `frame`, before a solve.
    pub fn scale_velocity(&mut self, body: u32, factor: f64, frame: DVec2) {
        let free = &mut self.free[body as usize];
        *free = BodyVector::new(frame + (free.linear() - frame) * factor, free.surface_speed());
    }

    /// With the impulses of the latest solve.
    pub fn kinetic_energy(&self) -> f64 {
        self.energy_of(&self.velocities[0])
    }

    /// Before any impulse.
    pub fn free_kinetic_energy(&self) -> f64 {
        self.energy_of(&self.free)
    }

    pub(super) fn energy_of(&self, velocities: &[BodyVector]) -> f64 {
        exact_sum(velocities.iter().zip(&self.inverse_masses).map(|(velocity, inverse)| {
            let turning = if inverse.surface_speed() > 0.0 {
                velocity.surface_speed().powi(2) / inverse.surface_speed()
            } else {
                0.0
            };
            let travel = if inverse.linear().x > 0.0 {
                velocity.linear().length_squared() / inverse.linear().x
            } else {
                0.0
            };
            0.5 * (travel + turning)
        }))
    }

    /// Gives the bodies the impulses as they stand.
    pub fn apply(&mut self) {
        self.solve(Goal::exact(0), &Threads::new(1));
    }

    pub fn solve(&mut self, goal: Goal, threads: &Threads) -> Convergence {
        let inverses = self.inverse_masses.iter().map(|it| it.linear().x).filter(|&it| it > 0.0);
        let (heaviest, lightest) =
            (inverses.clone().fold(f64::INFINITY, f64::min), inverses.fold(0.0, f64::max));
        if goal.is_friction_only || goal.most_iterations == 0 {
            return self.iterate_to(goal, threads);
        }
        if lightest > MASS_RATIO * heaviest && goal.most_iterations > ROUND_ITERATIONS {
            return self.solve_with_mass_scaling(goal, heaviest, threads);
        }
        let convergence = self.iterate_to(goal, threads);
        self.scale_back(goal, convergence);
        convergence
    }

    /// An answer that is not exact may push too hard, and so make energy. This scales all of it
    /// back until the contacts, taken together, part no faster than they were asked to.
    pub(super) fn scale_back(&mut self, goal: Goal, convergence: Convergence) {
        if convergence.is_exact {
            return;
        }
        // The power of the impulses, beyond what their targets account for, is linear in the scale.
        let power = |body: usize, velocity: &BodyVector| {
            let (free, solved, inverse) =
                (&self.free[body], &self.velocities[0][body], &self.inverse_masses[body]);
            let over = |power: f64, inverse: f64| if inverse > 0.0 { power / inverse } else { 0.0 };
            over((solved.linear() - free.linear()).dot(velocity.linear()), inverse.linear().x)
                + over(
                    (solved.surface_speed() - free.surface_speed()) * velocity.surface_speed(),
                    inverse.surface_speed(),
                )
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

    pub(super) fn iterate_to(&mut self, goal: Goal, threads: &Threads) -> Convergence {
        let model = Model::of(&self.contacts, &self.inverse_masses);
        let (mut progress, speed) = self.prepare(model, goal, threads);
        let lightest = self.inverse_masses.iter().map(|it| it.linear().x.max(it.surface_speed()));
        let lightest = lightest.fold(0.0, f64::max);
        let mut iteration = Iteration::warm_start(model, goal.most_impulse, &progress);
        self.iterate(&iteration, threads);

        let (mut convergence, mut since_restart) = (Convergence::default(), 0);
        let mut is_last = false;
        while convergence.iterations < goal.most_iterations {
            // The last one has no momentum, which could leave an impulse outside its bounds.
            is_last |= convergence.iterations + 1 == goal.most_iterations;
            let count = f64::from(if is_last { 0 } else { since_restart });
            let is_measured = is_last || convergence.iterations % MEASURE_EVERY == 0;
            iteration = iteration.next(count / (count + 3.0), is_measured, &progress);
            let measured = self.iterate(&iteration, threads);
            (convergence.iterations, since_restart) =
                (convergence.iterations + 1, since_restart + 1);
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

    /// Deals the contacts out to batches. Returns bounds on the first iterations, and the top speed.
    fn prepare(&mut self, model: Model, goal: Goal, threads: &Threads) -> (Progress, f64) {
        let count = self.free.len();
        self.partition = count.div_ceil(2 * threads.count()).clamp(PARTITION[0], PARTITION[1]);
        self.split_masses(model);
        for velocities in &mut self.velocities {
            velocities.resize(count + 1, BodyVector::ZERO);
            velocities[count] = BodyVector::ZERO;
        }
        let batches = scratch(&mut self.batches, count.div_ceil(self.partition));
        batches.iter_mut().for_each(|batch| batch.indices.clear());
        let mut speed = self.free.iter().map(BodyVector::largest).fold(0.0, f64::max);
        for (index, contact) in (0..).zip(&self.contacts) {
            let (first, second) = (
                contact.bodies[0] as usize / self.partition,
                contact.bodies[1] as usize / self.partition,
            );
            batches[first].indices.push(index);
            if let Some(other) = batches.get_mut(second).filter(|_| second != first) {
                other.indices.push(index);
            }
            speed = speed.max(contact.least_speed).max(contact.wall_speed.abs());
        }
        threads.for_each(batches.iter_mut().enumerate(), |(number, batch)| {
            let masses = (&self.inverse_masses[..], &self.splits[..]);
            let owned = number * self.partition..count.min((number + 1) * self.partition);
            batch.load(owned, &self.contacts, masses, model, goal.is_friction_only);
        });
        let bounds = batches.iter().map(|batch| batch.first_bounds(speed));
        (bounds.fold(Progress::default(), Progress::and), speed)
    }

    /// Finds how many ways each body's mass must be split, so that its contacts cannot overshoot
    /// together. That is the largest eigenvalue of the sum of their directions' outer products.
    fn split_masses(&mut self, model: Model) {
        let quantum = Quantum::new(1.0, 1 << 20);
        self.spreads.clear();
        self.spreads.resize(self.free.len(), [0.0; 6]);
        for contact in &self.contacts {
            let DVec2 { x, y } = contact.normal;
            for (side, body) in contact.bodies.into_iter().enumerate() {
                let Some(spread) = self.spreads.get_mut(body as usize) else { continue };
                let mut terms = [x * x, y * y, x * y, 0.0, 0.0, 0.0];
                if model != Model::Frictionless {
                    let inverse = &self.inverse_masses[body as usize];
                    let turning = if contact.ignores_spin { 0.0 } else { inverse.surface_speed() };
                    let surface_speed =
                        if turning > 0.0 { turning / (turning + inverse.linear().x) } else { 0.0 };
                    let [along, surface_speed] = if contact.friction > 0.0 {
                        [1.0 - surface_speed, surface_speed]
                    } else {
                        [0.0; 2]
                    };
                    let mixed = (along * surface_speed).sqrt() * [1.0, -1.0][side];
                    let rolls = contact.rolling_resistance * contact.arms[side] > 0.0;
                    terms = [
                        x * x + along * y * y,
                        y * y + along * x * x,
                        x * y * (1.0 - along),
                        surface_speed + if rolls { ROLLING_WEIGHT } else { 0.0 },
                        mixed * x,
                        mixed * y,
                    ];
                }
                spread.iter_mut().zip(terms).for_each(|(sum, term)| *sum += quantum.round(term));
            }
        }
        self.splits.clear();
        self.splits.extend(self.spreads.iter().map(
            |&[xx, yy, xy, surface_speed, mixed_x, mixed_y]| {
                let travel = 0.5 * (xx + yy) + DVec2::new(0.5 * (xx - yy), xy).length();
                let mixed = mixed_x * mixed_x + mixed_y * mixed_y;
                let most = 0.5 * (travel + surface_speed)
                    + (0.25 * (travel - surface_speed).powi(2) + mixed).sqrt();
                // The iteration is stable up to 4/3, and a lone contact is then met in one.
                (most / if model == Model::Frictionless { 1.3 } else { 1.2 }).max(1.0)
            },
        ));
    }

    fn iterate(&mut self, iteration: &Iteration, threads: &Threads) -> Progress {
        let ([before, after], count) = (&mut self.velocities, self.free.len());
        let batches = &mut self.batches[..count.div_ceil(self.partition)];
        let bodies =
            self.free.chunks(self.partition).zip(self.inverse_masses.chunks(self.partition));
        let work = batches.iter_mut().zip(after[..count].chunks_mut(self.partition)).zip(bodies);
        threads.for_each(work, |((batch, after), (free, inverse_masses))| {
            batch.iterate(iteration, before, free, inverse_masses, after);
        });
        self.velocities.swap(0, 1);
        batches.iter().map(|batch| batch.progress).fold(Progress::default(), Progress::and)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Bodies of these masses and upward speeds, one on another, on a floor.
    fn column(bodies: &[(f64, f64)]) -> Constraints {
        let mut column = Constraints::default();
        for &(mass, speed) in bodies {
            let body = column.add_body(mass.recip(), DVec2::Y * speed, Rotor::default());
            let bodies = [body, body.wrapping_sub(1)];
            column.contacts.push(ContactConstraint {
                bodies,
                normal: DVec2::Y,
                ..Default::default()
            });
        }
        column
    }

    #[test]
    fn a_light_body_stops_a_heavy_one_and_nothing_pulls() {
        let mut column = column(&[(1.0, 0.0), (1e4, -1.0), (1.0, 2.0)]);
        assert!(column.solve(Goal::exact(5000), &Threads::new(1)).is_exact);
        for (contact, impulse) in column.contacts.iter().zip([1e4, 1e4, 0.0]) {
            assert!((contact.impulse.normal - impulse).abs() < 1e-5, "{contact:?}");
        }
        assert!(column.velocity(1).length() < 1e-9);
        assert_eq!(column.velocity(2), DVec2::Y * 2.0);
    }

    #[test]
    fn iterations_grow_with_the_height_of_a_column_and_not_with_its_square() {
        let [low, high] = [20, 200].map(|count| {
            let mut column = column(&vec![(1.0, -1.0); count]);
            column.solve(Goal::exact(100_000), &Threads::new(1)).iterations
        });
        assert!(high < 15 * low, "{low} and {high}");
    }

    #[test]
    fn the_answer_of_the_last_solve_is_confirmed_at_once() {
        let mut column = column(&[(1.0, -1.0); 5]);
        column.solve(Goal::exact(5000), &Threads::new(1));
        assert!(column.solve(Goal::exact(5000), &Threads::new(1)).iterations <= 10);
    }

    #[test]
    fn friction_takes_up_to_its_share_of_the_push() {
        for (friction, left) in [(0.25, 1.5), (3.0, 0.0)] {
            let mut floor = Constraints::default();
            let bodies = [floor.add_body(1.0, DVec2::new(2.0, -2.0), Rotor::default()), u32::MAX];
            let contact =
                ContactConstraint { bodies, normal: DVec2::Y, friction, ..Default::default() };
            floor.contacts.push(contact);
            floor.solve(Goal::exact(100), &Threads::new(1));
            assert!(floor.velocity(0).abs_diff_eq(DVec2::X * left, 1e-13));
        }
    }

    #[test]
    fn a_body_between_closing_walls_has_no_answer() {
        let mut column = column(&[(1.0, 0.0)]);
        let lid =
            ContactConstraint { normal: DVec2::NEG_Y, least_speed: 1.0, ..column.contacts[0] };
        column.contacts.push(lid);
        let convergence = column.solve(Goal::exact(100), &Threads::new(1));
        assert!(!convergence.is_exact && (convergence.residual - 0.5).abs() < 1e-6);
    }
}
