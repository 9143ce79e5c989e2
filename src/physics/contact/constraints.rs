//! The bodies and the contact constraints of one solve.

use bevy::math::DVec2;

use super::{
    WALL,
    body_vector::BodyVector,
    contact_constraint::{ContactConstraint, Impulse},
    goal::{Convergence, Goal},
    jacobi::Jacobi,
};
use crate::physics::{
    Rotor, Threads,
    exact_sum::{Quantum, Terms, exact_sum},
    storage::buffers::refill,
};

/// Bodies and the constraints among them. Its buffers are kept, so that a steady tick allocates nothing.
#[derive(Default)]
pub(crate) struct Constraints {
    pub contacts: Vec<ContactConstraint>,
    /// By body: its velocity before any impulse, and its inverse mass and inertia.
    pub(super) free: Vec<BodyVector>,
    pub(super) inverse_masses: Vec<BodyVector>,
    /// By body, the most impulse that a table's cloth gives it. It is empty if there is no cloth.
    pub cloth_impulses: Vec<f64>,
    /// The velocities after the latest solve. The last entry is the wall's.
    pub(super) velocities: Vec<BodyVector>,
    pub(super) jacobi: Jacobi,
    pub(super) scaling: MassScaling,
    pub(super) terms: Terms,
}

/// The buffers of [`mass_scaling`](super::mass_scaling).
#[derive(Default)]
pub(super) struct MassScaling {
    /// By body, the velocity that its added inertia is centred on. It begins as the start velocity.
    pub starts: Vec<BodyVector>,
    /// The free velocities and inverse masses that are not in use: the true ones or the scaled ones.
    pub others: [Vec<BodyVector>; 2],
    pub loads: Vec<f64>,
    /// The latest scaled round left these two.
    pub impulses: Vec<Impulse>,
    pub velocities: Vec<BodyVector>,
}

impl Constraints {
    pub fn clear(&mut self) {
        self.contacts.clear();
        self.clear_bodies();
    }

    pub fn clear_bodies(&mut self) {
        self.free.clear();
        self.inverse_masses.clear();
        self.scaling.starts.clear();
        self.cloth_impulses.clear();
    }

    /// Returns the body's number, counted from 0.
    #[inline]
    pub fn add_body(&mut self, inverse_mass: f64, velocity: DVec2, rotor: Rotor) -> u32 {
        self.add_accelerated_body(inverse_mass, velocity, velocity, rotor)
    }

    /// Adds a body that begins at the `start` velocity, and ends at the `free` one if it touches nothing.
    #[inline]
    pub fn add_accelerated_body(
        &mut self,
        inverse_mass: f64,
        start: DVec2,
        free: DVec2,
        rotor: Rotor,
    ) -> u32 {
        self.scaling.starts.push(BodyVector::new(start, rotor.surface_speed));
        self.free.push(BodyVector::new(free, rotor.surface_speed));
        let inverse_inertia = inverse_mass * rotor.inverse_inertia();
        self.inverse_masses.push(BodyVector::new(DVec2::splat(inverse_mass), inverse_inertia));
        self.free.len() as u32 - 1
    }

    /// Solves with the masses as they stand.
    pub(super) fn iterate_to(&mut self, goal: Goal, threads: &Threads) -> Convergence {
        let bodies = [&self.free[..], &self.inverse_masses];
        self.jacobi.solve(
            &mut self.contacts,
            bodies,
            &self.cloth_impulses,
            &mut self.velocities,
            goal,
            threads,
        )
    }

    /// A body's velocity after the latest solve.
    #[inline]
    pub fn velocity(&self, body: u32) -> DVec2 {
        self.velocities.get(body as usize).map_or(DVec2::ZERO, BodyVector::linear)
    }

    #[inline]
    pub fn surface_speed(&self, body: u32) -> f64 {
        self.velocities.get(body as usize).map_or(0.0, BodyVector::surface_speed)
    }

    /// Adds a `body` of the `others`, as it is before any impulse.
    pub fn add_body_of(&mut self, others: &Self, body: u32) -> u32 {
        self.scaling.starts.push(others.free[body as usize]);
        self.free.push(others.free[body as usize]);
        self.inverse_masses.push(others.inverse_masses[body as usize]);
        self.free.len() as u32 - 1
    }

    /// Applies, before a solve, the impulses of `others` that are not solved for. `numbers` maps
    /// their body numbers to this set's.
    pub fn add_fixed_impulses(&mut self, others: &[ContactConstraint], numbers: &[u32]) {
        let number = |body: u32| numbers.get(body as usize).copied().unwrap_or(WALL);
        let is_acting =
            |it: &&ContactConstraint| number(it.bodies[0]) & number(it.bodies[1]) != WALL;
        let count = self.contacts.len();
        self.contacts.extend(others.iter().filter(is_acting));
        let largest =
            self.contacts[count..].iter().map(|contact| contact.impulse.normal).fold(0.0, f64::max);
        let (quantum, sums) = (Quantum::new(largest, 16), &mut self.velocities);
        refill(sums, self.free.len(), BodyVector::ZERO);
        for contact in self.contacts.drain(count..) {
            let ContactConstraint { bodies, arms, impulse, .. } = contact;
            let linear = contact.linear_impulse().map(|it| quantum.round(it));
            let on_second = contact.second_impulse(linear, quantum);
            for (side, (sign, linear)) in [(1.0, linear), (-1.0, on_second)].into_iter().enumerate()
            {
                if let Some(sum) = sums.get_mut(number(bodies[side]) as usize) {
                    let torque =
                        quantum.round(sign * arms[side] * impulse.rolling - impulse.tangent);
                    *sum =
                        BodyVector::new(sum.linear() + linear * sign, sum.surface_speed() + torque);
                }
            }
        }
        for ((free, sum), inverse) in self.free.iter_mut().zip(sums).zip(&self.inverse_masses) {
            *free = free.pushed(inverse, sum);
        }
    }

    /// Multiplies a body's velocity relative to `frame`, before a solve. Returns the impulse.
    pub fn scale_velocity(&mut self, body: u32, factor: f64, frame: DVec2) -> DVec2 {
        let free = &mut self.free[body as usize];
        let before = free.linear();
        *free = BodyVector::new(frame + (free.linear() - frame) * factor, free.surface_speed());
        (free.linear() - before) / self.inverse_masses[body as usize].linear()
    }

    /// The energy after the latest solve.
    pub fn kinetic_energy(&self) -> f64 {
        self.energy_of(&self.velocities)
    }

    /// The energy before any impulse.
    pub fn free_kinetic_energy(&self) -> f64 {
        self.energy_of(&self.free)
    }

    fn energy_of(&self, velocities: &[BodyVector]) -> f64 {
        exact_sum(velocities.iter().zip(&self.inverse_masses).map(|(velocity, inverse)| {
            let turning = times_mass(velocity.surface_speed().powi(2), inverse.surface_speed());
            let travel = times_mass(velocity.linear().length_squared(), inverse.linear().x);
            0.5 * (travel + turning)
        }))
    }
}

/// Gives zero for a body that cannot move.
#[inline]
pub(super) fn times_mass(value: f64, inverse_mass: f64) -> f64 {
    if inverse_mass > 0.0 { value / inverse_mass } else { 0.0 }
}
