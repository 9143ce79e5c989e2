//! The contact solver's entry point, which decides whether the masses need scaling.

use super::{Constraints, Convergence, Goal, mass_scaling::ROUND_ITERATIONS};
use crate::physics::Threads;

/// Masses are scaled if they differ by more than this factor.
const MASS_RATIO: f64 = 16.0;

impl Constraints {
    /// Gives the bodies the impulses as they stand.
    pub fn apply(&mut self) {
        self.solve(Goal::exact(0), &Threads::new(1));
    }

    pub fn solve(&mut self, goal: Goal, threads: &Threads) -> Convergence {
        let inverses = self.inverse_masses.iter().map(|it| it.linear().x).filter(|&it| it > 0.0);
        let heaviest = inverses.clone().fold(f64::INFINITY, f64::min);
        let lightest = inverses.fold(0.0, f64::max);
        if goal.is_friction_only || goal.most_iterations == 0 {
            return self.iterate_to(goal, threads);
        }
        let is_uneven = lightest > MASS_RATIO * heaviest;
        // Single precision would lose the light bodies' impulses beside the heavy ones'.
        let goal = Goal { is_single_precision: goal.is_single_precision && !is_uneven, ..goal };
        if is_uneven && goal.most_iterations > ROUND_ITERATIONS {
            return self.solve_with_mass_scaling(goal, heaviest, threads);
        }
        let convergence = self.iterate_to(goal, threads);
        self.scale_back(goal, convergence, threads);
        convergence
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::DVec2;
    use fearless_simd::Level;

    use super::*;
    use crate::physics::{
        Rotor,
        contact::{ContactConstraint, WALL},
    };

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

    /// Discs of several masses in a lattice on a floor, with a sideways push.
    fn heap(friction: f64, rolling_resistance: f64) -> Constraints {
        let (mut heap, width) = (Constraints::default(), 41u32);
        let rotor = Rotor { inertia: 0.5, ..Rotor::default() };
        for body in 0..60 * width {
            let velocity = DVec2::new(f64::from(body % 7) * 0.01, -0.2);
            heap.add_body(1.0 / f64::from(1 + body % 3), velocity, rotor);
            let supports =
                [(width, DVec2::new(-0.6, 0.8)), (width + 1, DVec2::new(0.6, 0.8)), (1, DVec2::X)];
            for (back, normal) in supports {
                let bodies = [body, body.checked_sub(back).unwrap_or(WALL)];
                let arms = [1.0, f64::from(bodies[1] != WALL)];
                let contact = ContactConstraint {
                    bodies,
                    normal,
                    friction,
                    rolling_resistance,
                    arms,
                    ..Default::default()
                };
                heap.contacts.push(contact);
            }
        }
        heap
    }

    const TRACTIONS: [(f64, f64); 3] = [(0.0, 0.0), (0.3, 0.0), (0.3, 0.05)];

    fn velocities(heap: &Constraints) -> Vec<[f64; 4]> {
        heap.velocities.iter().map(|velocity| velocity.0).collect()
    }

    #[test]
    fn neither_vector_instructions_nor_threads_change_a_bit() {
        for (friction, resistance) in TRACTIONS {
            for is_single_precision in [false, true] {
                let ways = [(Level::baseline(), 1), (Level::new(), 1), (Level::new(), 3)];
                let [plain, wide, shared] = ways.map(|(level, threads)| {
                    let mut heap = heap(friction, resistance);
                    heap.jacobi.level = level;
                    for _ in 0..2 {
                        heap.solve(
                            Goal { is_single_precision, ..Goal::exact(40) },
                            &Threads::new(threads),
                        );
                        // The second solve must undo a warm start that nothing calls for.
                        heap.free
                            .iter_mut()
                            .for_each(|free| free.0 = free.0.map(|part| 1e-6 * part));
                    }
                    format!("{:?}{:?}", velocities(&heap), heap.contacts)
                });
                assert!(
                    plain == wide && plain == shared,
                    "{friction} {resistance} {is_single_precision}"
                );
            }
        }
    }

    #[test]
    fn single_precision_follows_double_precision() {
        for (friction, resistance) in TRACTIONS {
            let [double, single] = [false, true].map(|is_single_precision| {
                let mut heap = heap(friction, resistance);
                heap.iterate_to(Goal::exact(20), &Threads::new(1));
                heap.iterate_to(Goal { is_single_precision, ..Goal::exact(20) }, &Threads::new(1));
                velocities(&heap)
            });
            let pairs = double.as_flattened().iter().zip(single.as_flattened());
            let error = pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
            assert!(error > 0.0 && error < 2e-4, "{error} at {friction} and {resistance}");
        }
    }

    #[test]
    fn solves_in_single_precision_get_to_rounding_one_after_another() {
        let mut column = column(&[(1.0, -1.0); 30]);
        let goal = Goal { is_single_precision: true, tolerance: 1.0, ..Goal::exact(5000) };
        let solves = (1..=6).find(|_| column.solve(goal, &Threads::new(1)).is_exact);
        assert!(solves > Some(1), "{solves:?}");
        assert!((column.contacts[0].impulse.normal - 30.0).abs() < 1e-9);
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
