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
        if lightest > MASS_RATIO * heaviest && goal.most_iterations > ROUND_ITERATIONS {
            return self.solve_with_mass_scaling(goal, heaviest, threads);
        }
        let convergence = self.iterate_to(goal, threads);
        self.scale_back(goal, convergence);
        convergence
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::DVec2;

    use super::*;
    use crate::physics::{Rotor, contact::ContactConstraint};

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
