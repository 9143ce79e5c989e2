//! The impulses that a solve starts from, where the last step has left none.

use std::ops::Range;

use bevy::math::DVec2;

use super::{Island, IslandBody};
use crate::physics::{
    Threads,
    contact::{ContactConstraint, Goal, Impulse, WALL},
    exact_sum::Quantum,
    storage::buffers::refill,
    tolerances::SAME_NORMAL,
};

/// This is enough for one body's walls, unless they are a narrow wedge.
const WALL_ITERATIONS: u32 = 32;

impl Island {
    /// Passes each body's weight down to those that it lies on, from the top. For bodies that start
    /// out stacked that is the answer, which iteration would take long to find in a tall stack. It
    /// does nothing unless every load can go straight down to a wall.
    pub(super) fn warm_start_stacks(&mut self, duration: f64) {
        let (bodies, contacts) =
            (&self.bodies[..self.body_count()], &mut self.constraints.contacts);
        let up = -bodies[0].applied_acceleration.normalize_or_zero();
        // These are the contacts whose friction could bear the upper body's weight, with that
        // body's side.
        let count = bodies.len() as u32;
        let bearing = (0..contacts.len()).filter_map(|index| {
            let ContactConstraint { bodies, normal, friction, .. } = contacts[index];
            let side = usize::from(normal.dot(up) < 0.0);
            let holds = normal.perp_dot(up).abs() < (friction + SAME_NORMAL) * normal.dot(up).abs();
            (holds && bodies[side] < count).then_some((bodies[side], side, index))
        });
        let mut bearing: Vec<_> = bearing.collect();
        let height = |body: u32| bodies[body as usize].position.dot(up);
        bearing.sort_unstable_by(|a, b| height(b.0).total_cmp(&height(a.0)).then(a.cmp(b)));

        let weight = |body: &IslandBody| body.applied_acceleration * (duration / body.inverse_mass);
        let mut loads: Vec<DVec2> = vec![DVec2::ZERO; bodies.len()];
        let heaviest = bodies.iter().map(|body| weight(body).length()).fold(0.0, f64::max);
        let quantum = Quantum::new(heaviest, bodies.len());
        for supports in bearing.chunk_by(|a, b| a.0 == b.0) {
            let body = supports[0].0 as usize;
            let share =
                (std::mem::take(&mut loads[body]) + weight(&bodies[body])) / supports.len() as f64;
            for &(_, side, index) in supports {
                let contact = &mut contacts[index];
                let on_first = if side == 0 { -share } else { share };
                let normal = contact.normal.dot(on_first).max(0.0);
                let tangent =
                    if contact.friction > 0.0 { contact.normal.perp_dot(on_first) } else { 0.0 };
                contact.impulse = Impulse { normal, tangent, rolling: 0.0 };
                if let Some(load) = loads.get_mut(contact.bodies[1 - side] as usize) {
                    *load += share.map(|part| quantum.round(part));
                }
            }
        }
        if loads.iter().any(|&load| load != DVec2::ZERO) {
            contacts.iter_mut().for_each(|contact| contact.impulse = Impulse::default());
        }
    }

    /// Gives each body's walls the impulses that balance all else on it, so that none need be
    /// stored between ticks. The limits and motors of the hinged walls then balance those.
    pub(super) fn warm_start_walls(&mut self) {
        let (contacts, count) = (&self.constraints.contacts, self.body_count() as u32);
        let first = contacts.partition_point(|it| !it.is_with_wall());
        let (of_hinges, end) =
            (contacts.partition_point(|it| it.bodies[0] < count), contacts.len());
        self.balance(0..first, first..of_hinges);
        self.balance(first..of_hinges, of_hinges..end);
    }

    /// Solves for the impulses of some `unknown` contacts with walls, given those that are `known`.
    fn balance(&mut self, known: Range<usize>, unknown: Range<usize>) {
        let (contacts, (few, numbers)) = (&self.constraints.contacts, &mut self.subproblem);
        if unknown.is_empty() {
            return;
        }
        refill(numbers, self.bodies.len(), WALL);
        few.clear();
        for contact in &contacts[unknown.clone()] {
            let number = &mut numbers[contact.bodies[0] as usize];
            if *number == WALL {
                *number = few.add_body_of(&self.constraints, contact.bodies[0]);
            }
            let mut own =
                ContactConstraint { bodies: [*number, WALL], is_hinged: false, ..*contact };
            // A hinged wall is taken to keep its rate.
            if let Some(tip) = self.bodies.get(contact.bodies[1] as usize) {
                let velocity = contact.second_velocity(tip.velocity);
                own.least_speed += own.normal.dot(velocity);
                own.wall_speed += own.normal.perp_dot(velocity);
            }
            few.contacts.push(own);
        }
        few.add_fixed_impulses(&contacts[known], numbers);
        few.solve(Goal::exact(WALL_ITERATIONS), &Threads::new(1));
        for (contact, solved) in self.constraints.contacts[unknown].iter_mut().zip(&few.contacts) {
            contact.impulse = solved.impulse;
        }
    }
}
