//! How long a step may be: short enough for its contacts to count as flat, as far as work allows.

use bevy::math::DVec2;

use super::{
    Environment, Island, Pair,
    body::both,
    contact::{Contact, ContactShape, WallContact, separation},
    narrow_phase::PAIR_CHUNK,
};
use crate::physics::{
    exact_sum::larger,
    tolerances::{CALM_TRAVEL, SHIFT_STEP, STEP_ANGLE, STEP_FALL, STEP_TRAVEL},
    walls::StepContext,
};

/// The fewest steps in a second, so that a low tick rate does not change the result.
pub(super) const LEAST_STEP_RATE: f64 = 60.0;
/// The most steps in a second, once there is no work to spare.
const MOST_STEP_RATE: f64 = 1920.0;
/// Shorter steps than this for a spring, in seconds, would spend the work that impacts need.
const SHORTEST_FOR_SPRING: f64 = 1.0 / 240.0;

impl Island {
    /// Chooses the length of the next step, and finds its contacts.
    pub(super) fn plan_step(&mut self, env: &mut Environment) -> f64 {
        let (context, remaining) = (env.context, env.context.span - self.time);
        let shortest = MOST_STEP_RATE.recip() * if self.can_afford(8) { 0.125 } else { 1.0 };
        // Equal steps leave no sliver at the end of the tick.
        let even =
            |longest: f64| remaining / (remaining / longest.max(shortest) - 1e-6).ceil().max(1.0);
        let falling = (2.0 * STEP_FALL * self.smallest_size / self.strongest_acceleration).sqrt();
        let longest = even(falling.min(LEAST_STEP_RATE.recip()).min(self.longest_turn(shortest)));

        let fastest = self.look_ahead(longest, env).sqrt();
        let is_slow = 2.0 * fastest * longest <= STEP_TRAVEL * self.smallest_size;
        let duration =
            if is_slow { longest } else { even(self.longest_between_bodies(longest, env)) };
        self.is_agitated = fastest * duration > CALM_TRAVEL * self.smallest_size;
        if duration < longest {
            self.look_ahead(duration, env);
        }
        self.find_walls(duration, context);
        // A body must not get as far as the walls behind an entrance.
        let duration = self.time_to_entrance(SHIFT_STEP, duration, context);
        let duration = even(self.longest_at_walls(duration));
        self.find_contacts(duration, env);
        let mut shorter =
            if self.can_afford(2) { self.longest_to_hinged_end(duration) } else { duration };
        if self.can_afford(8) {
            shorter = self.longest_at_hinges(self.longest_on_curves(shorter));
        } else if shorter == duration {
            return duration;
        }
        let shorter = even(shorter);
        for contact in self.contacts.all.iter_mut().filter(|it| it.closing_time > shorter) {
            contact.closing_time = f64::INFINITY;
        }
        shorter
    }

    /// When the cloth first stops a body, of those that the latest solve has stopped.
    pub(super) fn time_to_stop(&self, duration: f64, context: &StepContext) -> Option<f64> {
        let on_cloth = (0..).zip(&self.bodies[..self.constraints.cloth_impulses.len()]);
        let stopped =
            on_cloth.filter(|&(index, _)| self.constraints.velocity(index) == DVec2::ZERO);
        let times = stopped.filter_map(|(_, body)| {
            context
                .resistance(body.settings.drag, duration)
                .time_to_stop(body.velocity, body.applied_acceleration)
        });
        times.reduce(f64::min)
    }

    fn longest_between_bodies(&self, longest: f64, env: &Environment) -> f64 {
        let rate = |pair: &Pair| {
            let [a, b] = both(&self.bodies, pair.bodies);
            let speed = (a.velocity - b.velocity).length_squared();
            let travel = STEP_TRAVEL * a.size().min(b.size());
            let matters = speed * longest * longest > travel * travel && a.reach.overlaps(&b.reach);
            Some(speed.sqrt() / (separation(matters.then_some(a)?, b)?.gap.max(0.0) + travel))
        };
        let highest = |pairs: &[Pair]| pairs.iter().filter_map(rate).fold(0.0, f64::max);
        longest.min(env.threads.fold(self.pairs.chunks(PAIR_CHUNK), highest, f64::max).recip())
    }

    fn longest_at_walls(&self, longest: f64) -> f64 {
        let limits = self.contacts.walls.iter().map(|wall| {
            let body = &self.bodies[wall.body as usize];
            let (velocity, gap) = (wall.relative_path(body).velocity, wall.separation.gap.max(0.0));
            // This is divided by, so the sign of a zero must be the same on every processor.
            let approach = larger(-wall.separation.normal.dot(velocity), 0.0);
            let turning = velocity.length() * wall.facet.curvature().abs() + wall.spin.abs();
            ((gap + STEP_TRAVEL * body.size()) / approach)
                .min(gap / velocity.length() + 0.25 * STEP_TRAVEL / turning)
        });
        limits.fold(longest, f64::min)
    }

    fn longest_on_curves(&self, longest: f64) -> f64 {
        let curved = self.contacts.all.iter().filter(|it| it.is_lasting && it.is_curved);
        let limits = curved.map(|contact| {
            let (body, obstacle) = contact.sides(&self.bodies, &self.contacts.walls);
            let curvature = match obstacle {
                ContactShape::Body(shape, _) => shape.radius.recip(),
                ContactShape::Wall(wall) => wall.facet.curvature().abs(),
            };
            let speed = obstacle.relative_path(body).velocity.length();
            STEP_ANGLE / (speed * curvature)
        });
        limits.fold(longest, f64::min)
    }

    /// Each contact with a hinged wall that is closed, or closes in the step.
    fn hinged_touches(&self) -> impl Iterator<Item = (&Contact, &WallContact)> {
        let with_walls = self
            .contacts
            .all
            .iter()
            .rev()
            .take_while(|it| it.is_with_wall && !self.hinges.is_empty());
        let touches =
            with_walls.map(|contact| (contact, &self.contacts.walls[contact.source as usize]));
        touches.filter(|(contact, wall)| wall.hinge.is_some() && contact.closing_time.is_finite())
    }

    /// A hinged wall turns little in a step in which it touches a body, and so does its spring's cycle.
    fn longest_at_hinges(&self, longest: f64) -> f64 {
        let spins = self.hinged_touches().map(|(_, wall)| wall.spin.abs());
        let moving = self.tips().filter(|(.., tip)| tip.velocity != DVec2::ZERO);
        let cycles =
            moving.map(|(hinge, ..)| (STEP_ANGLE / hinge.natural_rate()).max(SHORTEST_FOR_SPRING));
        spins.map(|spin| STEP_ANGLE / spin).chain(cycles).fold(longest, f64::min)
    }

    /// A hinged wall that throws a body must let go of it at its end.
    fn longest_to_hinged_end(&self, longest: f64) -> f64 {
        let limits = self.hinged_touches().filter(|(contact, _)| contact.is_lasting).map(
            |(contact, wall)| {
                let body = &self.bodies[wall.body as usize];
                let slip = wall.relative_path(body).velocity.reject_from_normalized(contact.normal);
                let way = wall.facet.distance_to_end(body.position, slip).max(0.0);
                (way + STEP_ANGLE * body.size()) / slip.length()
            },
        );
        limits.fold(longest, f64::min)
    }
}
