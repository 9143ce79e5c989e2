//! Mass scaling, which lets the contact solver bear a heavy body on a light one.
//!
//! A light body passes a heavy one's weight on only slowly. So each body is given the mass that it
//! bears, as inertia about its current velocity. Round by round that velocity approaches the true
//! one, as in the proximal point method, and a round with the true masses then gives the answer. If
//! that does not converge in time, the scaled answer stands, and loaded light bodies are sluggish.

use super::{
    Constraints, ContactConstraint, Convergence, Goal, body_vector::BodyVector,
    constraints::MassScaling,
};
use crate::physics::{Threads, storage::buffers::refill};

/// A body's scaled mass is the mass that it bears, divided by this.
const BORNE_MASS_RATIO: f64 = 3.0;
/// This many scaled rounds come before each try with the true masses.
const ROUNDS: u32 = 4;
/// The iterations of a try with the true masses. A short scaled round has half as many.
pub(super) const ROUND_ITERATIONS: u32 = 16;
/// A round in which the largest impulse grows by this factor is followed by a short one.
const LOAD_GROWTH: f64 = 1.5;
/// A scaled round ends when it has left this fraction of the residual.
const ROUND_GAIN: f64 = 0.03;
/// The true masses magnify a residual. Their answer stands if it is under this fraction of the speeds.
const TRUE_RESIDUAL: f64 = 1e-5;

impl Constraints {
    /// `heaviest` is the least inverse mass.
    pub(super) fn solve_with_mass_scaling(
        &mut self,
        goal: Goal,
        heaviest: f64,
        threads: &Threads,
    ) -> Convergence {
        let round = |most: u32, tolerance: f64| Goal {
            least_iterations: 0,
            most_iterations: most,
            tolerance,
            ..goal
        };
        let (mut scaled, mut is_growing, mut iterations) = (Convergence::default(), true, 0);
        let wanted = |residual: f64| {
            if residual <= goal.tolerance { goal.least_iterations } else { goal.most_iterations }
        };
        self.scaling.others[0].clone_from(&self.free);
        self.scaling.others[1].clone_from(&self.inverse_masses);
        loop {
            for _ in 0..ROUNDS {
                self.scale_masses(heaviest, scaled.residual, goal.weight_speed);
                let left = wanted(scaled.residual).saturating_sub(iterations);
                // While the loads grow, so must the masses, which takes a new round.
                let most = if is_growing { 0 } else { left - left / 3 }.max(ROUND_ITERATIONS / 2);
                let load = self.contacts.iter().map(|it| it.impulse.normal).fold(0.0, f64::max);
                let tolerance = ROUND_GAIN * scaled.residual;
                scaled = self.iterate_to(round(most, tolerance), threads);
                // Inertia about a velocity that is far off would fling the heavy bodies.
                if scaled.is_exact
                    || scaled.residual <= tolerance.max(ROUND_GAIN * goal.weight_speed)
                {
                    self.scaling.starts.copy_from_slice(&self.velocities[..self.free.len()]);
                }
                is_growing = scaled.largest_impulse > LOAD_GROWTH * load;
                iterations += scaled.iterations;
            }
            self.scaling.impulses.clear();
            self.scaling.impulses.extend(self.contacts.iter().map(|contact| contact.impulse));
            self.scaling.velocities.clone_from(&self.velocities);
            self.swap_masses();
            // The added inertia must not have given the true masses any energy.
            let gains = self.kinetic_energy()
                > self.free_kinetic_energy() + self.asked_work(scaled, threads).max(0.0);
            let tried = self.iterate_to(round(ROUND_ITERATIONS.max(iterations / 16), 0.0), threads);
            iterations += tried.iterations;

            // Without a wall, momentum must be kept, and only the true masses keep it.
            let is_held = goal.may_scale_masses
                && self.contacts.iter().any(ContactConstraint::presses_on_wall);
            let stands = tried.is_exact
                || !is_held
                || gains
                || tried.residual <= scaled.residual.max(TRUE_RESIDUAL * tried.top_speed);
            let residual = if stands { tried.residual } else { scaled.residual };
            let is_last = tried.is_exact || iterations + 2 * ROUND_ITERATIONS > wanted(residual);
            if stands && is_last {
                self.scale_back(goal, tried, threads);
                return Convergence { iterations, ..tried };
            }
            self.swap_masses();
            if stands {
                self.scaling.starts.copy_from_slice(&self.velocities[..self.free.len()]);
                continue;
            }
            for (contact, &impulse) in self.contacts.iter_mut().zip(&self.scaling.impulses) {
                contact.impulse = impulse;
            }
            if is_last {
                self.velocities.clone_from(&self.scaling.velocities);
                // The latest solve's bounds on speeds and impulses serve for this answer too.
                self.scale_back(goal, Convergence { is_exact: scaled.is_exact, ..tried }, threads);
                self.swap_masses();
                return Convergence {
                    iterations,
                    residual,
                    is_exact: false,
                    is_scaled: true,
                    ..scaled
                };
            }
        }
    }

    fn swap_masses(&mut self) {
        std::mem::swap(&mut self.free, &mut self.scaling.others[0]);
        std::mem::swap(&mut self.inverse_masses, &mut self.scaling.others[1]);
    }

    /// Gives each body the mass that its largest impulse would change by the `residual`, or by the speed
    /// of its weight, up to the `heaviest`.
    fn scale_masses(&mut self, heaviest: f64, residual: f64, weight_speed: f64) {
        let speed = residual.max(weight_speed);
        let MassScaling { starts, others: [free, inverse_masses], loads, .. } = &mut self.scaling;
        refill(loads, free.len(), 0.0);
        for contact in &self.contacts {
            let [first, second] = contact.bodies.map(|body| body as usize);
            loads[first] = loads[first].max(contact.impulse.normal);
            if !contact.is_hinged {
                loads
                    .get_mut(second)
                    .into_iter()
                    .for_each(|it| *it = it.max(contact.impulse.normal));
            } else if starts[second].largest()
                <= BORNE_MASS_RATIO * starts[first].largest().max(weight_speed)
            {
                // A light wall may be far faster than what it bears, and added inertia would fling that.
                loads[second] += contact.impulse.normal * contact.second_shares().x.sqrt();
            }
        }
        for (body, &load) in loads.iter().enumerate() {
            let inverse = inverse_masses[body];
            let scaled =
                ((BORNE_MASS_RATIO * speed).max(starts[body].largest()) / load).max(heaviest);
            let share = if load > 0.0 { (scaled / inverse.linear().x).min(1.0) } else { 1.0 };
            self.inverse_masses[body] =
                BodyVector::new(inverse.linear() * share, inverse.surface_speed() * share);
            self.free[body] = starts[body].lerp(free[body], share);
        }
    }
}
