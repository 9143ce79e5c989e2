//! The forces that keep an island's contacts closed over a step.
//!
//! A body moves by the mean of its velocities at the two ends of the step, and each normal is taken
//! as it is halfway. A push then does no work, so a frictionless island keeps its energy on curves too.
//! Where a contact closes within the step, the end counts for more, so that nothing sinks in.

use bevy::{math::DVec2, prelude::default};

use super::{
    Environment, Island, IslandBody, Pair, SETUP_ITERATIONS,
    contact::{Contact, ContactShape, WallContact},
    narrow_phase::{Contacts, PAIR_CHUNK},
};
use crate::physics::{
    Threads,
    contact::{ContactConstraint, Convergence, Goal, Impulse, Traction, WALL, rolling_arms},
    exact_sum::exact_sum,
    storage::buffers::refill,
    tolerances::{
        CAP_ROUNDING, CONTACT_GAP, FORCE_ROUNDING, IMPACT_ROUNDING, LARGE_ISLAND_SINKING,
        LOADED_OVERLAP, MOVING_OVERLAP, NEGLIGIBLE_SINKING, RECOVERY_SECONDS, SMALL_ISLAND_SINKING,
        SOLVER_OVERSHOOT,
    },
    walls::StepContext,
};

/// With no work to spare, a moving island takes between these many iterations in a second.
const LEAST_ITERATION_RATE: f64 = 1800.0;
const MOST_ITERATION_RATE: f64 = 60_000.0;
/// A pile yields like a spring whose stiffness is the square of the iteration rate. So a deep pile
/// takes this many iterations in the time in which a fall from its top would pass its smallest body.
const ITERATIONS_PER_SIZE: f64 = 28.0;
/// A large pile takes more, since it has no spare work. One that lands firmer has less overlap to
/// recover from, and comes to rest so much sooner that it takes less work in all.
const LARGE_ITERATIONS_PER_SIZE: f64 = 42.0;
/// Bodies that start out stacked have no forces yet, and may take this multiple of the most iterations.
const COLD_START: f64 = 4.0;
/// However short a step is, the least and the most iterations for it do not fall below these.
const LEAST_STEP_ITERATIONS: f64 = 8.0;
const MOST_STEP_ITERATIONS: f64 = 32.0;
/// A moving wall has jammed when a contact takes this many times the impulse that would turn the
/// whole island round.
const JAM_IMPULSE: f64 = 4.0;

/// Which contacts a solve takes in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Include {
    /// Only closed contacts count, because the step will end before any other closes.
    Lasting,
    /// Open contacts count too, and push only enough to stop the bodies at the gap.
    Speculative,
}

/// What the constraints of one solve have in common.
#[derive(Clone, Copy)]
struct Step<'a> {
    bodies: &'a [IslandBody],
    walls: &'a [WallContact],
    context: &'a StepContext<'a>,
    time: f64,
    duration: f64,
    end_weight: f64,
}

impl Step<'_> {
    /// The gap that a contact may close.
    #[inline]
    fn room(&self, contact: &Contact) -> f64 {
        // A lasting contact's gap is rounding, which would take a large force to close in a short step.
        let is_rounding = contact.is_lasting && !contact.has_had_impact;
        let share = if is_rounding { self.duration / self.context.span } else { 1.0 };
        let mut room = contact.gap.max(0.0) * share;
        if contact.is_deflected {
            let (body, obstacle) = self.sides(contact);
            room += contact.normal.dot(obstacle.offset(body));
        }
        // A hinged wall may have turned far since the impact, and a plane that is out of date must not
        // throw anything.
        let is_hinged = contact.is_with_wall && contact.bodies[1] != WALL;
        if contact.has_had_impact && !is_hinged { room } else { room.max(0.0) }
    }

    /// The speed at which the contact parts as the step begins.
    #[inline]
    fn parting(&self, contact: &Contact) -> f64 {
        let (body, obstacle) = self.sides(contact);
        contact.normal.dot(obstacle.relative_path(body).velocity)
    }

    #[inline]
    fn sides(&self, contact: &Contact) -> (&IslandBody, ContactShape<'_>) {
        contact.sides(self.bodies, self.walls)
    }

    /// Returns whether an open contact may have to stop its bodies, and sets its plane for that.
    fn speculate(&self, contact: &mut Contact) -> bool {
        let (body, obstacle) = self.sides(contact);
        if contact.closing_time.is_finite() {
            contact.move_plane_to_closing(body, &obstacle);
            return true;
        }
        // A body that only passes by must not feel the plane.
        let path = obstacle.relative_path(body);
        let travel = contact.normal.dot(path.position_at(self.duration) - path.position);
        let is_beside = contact.is_seam
            || matches!(obstacle, ContactShape::Wall(wall) if !wall.facet.spans(body.position));
        contact.has_had_impact || (!is_beside && self.room(contact) + travel > 0.0)
    }

    /// The least weight of the end velocity that keeps a contact from sinking in.
    #[inline]
    fn least_end_weight(&self, contact: &Contact) -> f64 {
        let (room, travel) = (self.room(contact), -self.parting(contact) * self.duration);
        if travel > 0.0 { 1.0 - (room.max(0.0) + CONTACT_GAP * contact.size) / travel } else { 0.0 }
    }

    /// The normal to push along, and the least speed along it at the end of the step.
    #[inline(always)]
    fn target(&self, contact: &Contact) -> (DVec2, f64) {
        let (duration, weight) = (self.duration, self.end_weight);
        if duration == 0.0 {
            return (contact.normal, 0.0);
        }
        // The overlap that the residual has let in is recovered slowly.
        let excess =
            if contact.is_in_pile { -contact.gap - LOADED_OVERLAP * contact.size } else { 0.0 };
        let recovery = excess.clamp(0.0, MOVING_OVERLAP * contact.size) * RECOVERY_SECONDS.recip();
        let closing = self.room(contact) / duration;
        if weight == 1.0 && !contact.is_with_wall {
            return (contact.normal, recovery - closing);
        }
        let (body, obstacle) = self.sides(contact);
        let (path, mut normal) = (obstacle.relative_path(body), contact.normal);
        if contact.is_curved && (contact.is_lasting || contact.is_with_wall) {
            let start = path.position - obstacle.offset(body);
            normal = obstacle.separation(start.midpoint(path.position_at(duration))).normal;
        }
        normal = obstacle.turned(normal, duration, 0.5);
        // The speed at which a loaded contact parts is a residual, which must not be reflected.
        let parting = contact.normal.dot(path.velocity);
        let is_limit = matches!(obstacle, ContactShape::Wall(wall) if wall.is_limit());
        let is_loaded = contact.is_loaded || is_limit || contact.is_with_wall && body.is_loaded;
        let parting = if contact.is_lasting && is_loaded { parting.min(0.0) } else { parting };
        // The mean speed along the normal must not close more than the gap.
        let bending = match self.lever(contact, normal) {
            Some(lever) => {
                let wall = lever * self.bodies[contact.bodies[1] as usize].velocity.x;
                normal.dot(body.velocity - wall) - contact.normal.dot(path.velocity)
            }
            None => (normal - contact.normal).dot(path.velocity),
        };
        let allowed = (closing + (1.0 - weight) * parting).max(closing.min(0.0));
        (normal, recovery - ((1.0 - weight) * bending + allowed) / weight)
    }

    /// The lever of a contact with a hinged wall, as it is halfway through the step.
    #[inline]
    fn lever(&self, contact: &Contact, normal: DVec2) -> Option<DVec2> {
        let (body, ContactShape::Wall(wall)) = self.sides(contact) else { return None };
        wall.lever(body, normal, [0.0, self.duration])
    }

    /// Makes a contact's constraint, with no impulse yet. In a step of no length, it only stops the
    /// approach.
    #[inline(always)]
    fn constraint(&self, contact: &Contact) -> ContactConstraint {
        let (normal, least_speed) = self.target(contact);
        let mut constraint =
            ContactConstraint { bodies: contact.bodies, normal, least_speed, ..default() };
        let settings = |side: usize| &self.bodies[contact.bodies[side] as usize].settings;
        let traction;
        if let Some(wall) = contact.is_with_wall.then(|| &self.walls[contact.source as usize]) {
            if wall.is_limit() {
                return constraint;
            }
            let body = &self.bodies[wall.body as usize];
            let belt =
                self.context.walls.belt(wall.piece, self.time, body.position, contact.normal);
            if let Some(lever) = self.lever(contact, normal) {
                (constraint.lever, constraint.is_hinged, constraint.wall_speed) =
                    (lever, true, belt);
            } else {
                let travel = wall.relative_path(body).position_at(self.duration) - body.position;
                let velocity =
                    wall.velocity + wall.acceleration * self.duration + travel.perp() * wall.spin;
                constraint.least_speed += normal.dot(velocity);
                constraint.wall_speed =
                    normal.perp_dot(velocity) - wall.spin * body.hitbox.radius + belt;
            }
            traction = self.context.traction(wall.piece, &body.settings);
        } else {
            traction = Traction::of_pair([settings(0), settings(1)], self.context.settings);
        }
        constraint.friction = traction.friction;
        constraint.rolling_resistance = traction.rolling_resistance;
        if traction.rolling_resistance > 0.0 {
            let side = |side: usize| {
                let body = self.bodies.get(contact.bodies[side] as usize);
                body.map(|it| (it.rotor, it.hitbox.radius)).unwrap_or_default()
            };
            constraint.arms = rolling_arms([side(0), side(1)]);
        }
        constraint
    }
}

impl Island {
    /// Stops the closed contacts that still approach, which is the limit of endless waves, and returns
    /// whether there were any. The forces then need not stop them, and so stay a good warm start.
    pub(super) fn stop_approaches(&mut self, duration: f64, env: &mut Environment) -> bool {
        let (bodies, walls, context) = (&self.bodies[..], &self.contacts.walls[..], env.context);
        let step = Step { bodies, walls, context, time: self.time, duration: 0.0, end_weight: 1.0 };
        let closed = || self.contacts.all.iter().filter(|contact| contact.is_closed);
        let sinks = |it: &Contact| -step.parting(it) * duration > NEGLIGIBLE_SINKING * it.size;
        if !closed().any(sinks) {
            return false;
        }
        self.constraints.clear();
        for body in bodies {
            self.constraints.add_body(body.inverse_mass, body.velocity, body.rotor);
        }
        self.constraints.contacts.extend(closed().map(|contact| step.constraint(contact)));
        self.solve_constraints(0.0, env);
        let closed = self.contacts.all.iter().filter(|contact| contact.is_closed);
        self.account.note_solve(&self.bodies, closed, &self.constraints, context);
        for (index, body) in (0..).zip(&mut self.bodies) {
            let change = self.constraints.velocity(index) - body.velocity;
            body.deflect(change, self.constraints.surface_speed(index), 0.0);
        }
        true
    }

    /// Leaves the velocities at the end of the step in the constraints, and the forces in the pairs.
    pub(super) fn solve_forces(&mut self, duration: f64, include: Include, env: &mut Environment) {
        self.prepare_constraints(duration, include, env);
        if self.contacts.wall_forces.is_empty() {
            if self.is_cold() {
                self.warm_start_stacks(duration);
            }
            self.warm_start_walls();
        }
        let convergence = self.solve_constraints(duration, env);
        self.is_exact &= convergence.is_exact;
        env.diagnostics.residual = env.diagnostics.residual.max(convergence.residual);
        // The residual would count for too much in the forces of a step that was cut short.
        if convergence.is_exact
            || duration > 0.25 * self.planned_duration
            || self.contacts.wall_forces.is_empty() && include == Include::Lasting
        {
            self.keep_forces(duration, env.threads);
        }
    }

    /// Makes a constraint of each contact that is included.
    fn prepare_constraints(&mut self, duration: f64, include: Include, env: &Environment) {
        let least_weight = self.weigh_hinges(duration);
        let (bodies, walls, context) = (&self.bodies[..], &self.contacts.walls[..], env.context);
        // A pile whose forces are not exact would oscillate at a weight of a half.
        let is_pile = self.is_loaded.contains(&true);
        let has_spare_work = self.spare_work > 2.0 * SETUP_ITERATIONS * self.work_per_iteration();
        let end_weight = if !is_pile || has_spare_work { least_weight } else { 1.0 };
        let mut step = Step { bodies, walls, context, time: self.time, duration, end_weight };
        let (solved, all) = (&mut self.contacts.solved, &mut self.contacts.all);
        solved.clear();
        for (index, contact) in (0..).zip(all.iter_mut()) {
            if contact.closing_time == 0.0
                || contact.is_lasting
                || (include == Include::Speculative && step.speculate(contact))
            {
                solved.push(index);
                if step.end_weight < 1.0 {
                    step.end_weight = step.end_weight.max(step.least_end_weight(contact));
                }
            }
        }
        self.contacts.end_weight = step.end_weight;

        self.constraints.clear_bodies();
        for body in &bodies[..bodies.len() - self.hinges.len()] {
            if context.settings.cloth_friction > 0.0 {
                self.constraints.cloth_impulses.push(body.cloth_impulse(duration, context));
            }
            let free = body.velocity_in_air(duration, context);
            self.constraints.add_accelerated_body(
                body.inverse_mass,
                body.velocity,
                free,
                body.rotor,
            );
        }
        self.constraints.contacts.resize(solved.len(), default());
        let (pairs, wall_forces) = (&self.pairs, &self.contacts.wall_forces);
        let work = self.constraints.contacts.chunks_mut(PAIR_CHUNK).zip(solved.chunks(PAIR_CHUNK));
        env.threads.for_each(work, |(constraints, indices)| {
            for (constraint, &index) in constraints.iter_mut().zip(indices) {
                let contact = &all[index as usize];
                *constraint = step.constraint(contact);
                let force = match contact.is_with_wall {
                    true => wall_forces.get(contact.source as usize).copied().unwrap_or_default(),
                    false => pairs[contact.source as usize].force_along(constraint.normal),
                };
                constraint.impulse = force * duration;
            }
        });
        self.constrain_hinges(duration, self.contacts.end_weight);
    }

    /// Whether the bodies start out touching, with no forces from an earlier step.
    fn is_cold(&self) -> bool {
        let is_still = |contact: &Contact| contact.is_lasting && !contact.is_with_wall;
        !self.is_loaded.contains(&true)
            && self.contacts.all.iter().any(is_still)
            && self.bodies.iter().filter(|body| body.velocity != DVec2::ZERO).count()
                <= self.bodies.len() / 2
    }

    fn solve_constraints(&mut self, duration: f64, env: &mut Environment) -> Convergence {
        let per_size =
            if self.is_small() { ITERATIONS_PER_SIZE } else { LARGE_ITERATIONS_PER_SIZE };
        let bearing = per_size * (2.0 * self.pressure_head).sqrt() / self.smallest_size;
        let least = (bearing.clamp(LEAST_ITERATION_RATE, MOST_ITERATION_RATE) * duration)
            .max(LEAST_STEP_ITERATIONS);
        let most = (MOST_ITERATION_RATE * duration).max(MOST_STEP_ITERATIONS)
            * if self.is_cold() { COLD_START } else { 1.0 };
        let least = least.max(0.5 * self.spare_work / self.work_per_iteration());
        let sinking = if self.is_small() { SMALL_ISLAND_SINKING } else { LARGE_ISLAND_SINKING };
        let goal = Goal {
            least_iterations: least as u32,
            most_iterations: most.max(least) as u32,
            tolerance: sinking * self.smallest_size / duration,
            weight_speed: self.strongest_acceleration * duration,
            overshoot: if duration > 0.0 { SOLVER_OVERSHOOT } else { 0.0 },
            precision: if duration > 0.0 { FORCE_ROUNDING } else { IMPACT_ROUNDING },
            may_scale_masses: true,
            most_impulse: self.jam_impulse(duration),
            is_friction_only: false,
            is_single_precision: !self.is_small(),
        };
        let mut convergence = self.constraints.solve(goal, env.threads);
        self.spend(convergence, env.diagnostics);

        let is_jammed =
            |it: &ContactConstraint| it.impulse.normal >= (1.0 - CAP_ROUNDING) * goal.most_impulse;
        if goal.most_impulse.is_finite() && self.constraints.contacts.iter().any(is_jammed) {
            env.diagnostics.fallbacks.jams += 1;
            for contact in &mut self.constraints.contacts {
                (contact.friction, contact.rolling_resistance, contact.impulse) =
                    (0.0, 0.0, default());
            }
            convergence = self.constraints.solve(goal, env.threads);
            self.spend(convergence, env.diagnostics);
        }
        let mut with_walls =
            self.constraints.contacts.iter().rev().take_while(|it| it.is_with_wall());
        self.account.is_driven |= with_walls.any(|it| it.wall_speed != 0.0);
        convergence
    }

    /// The impulse at which a contact counts as jammed, which is infinite unless a moving wall is
    /// near. Nothing slows a wall, so a jam has no other bound.
    fn jam_impulse(&mut self, duration: f64) -> f64 {
        let moving = self.contacts.walls.iter().filter(|wall| wall.moves);
        let speeds =
            moving.map(|wall| wall.velocity.length() + wall.acceleration.length() * duration);
        let Some(wall_speed) = speeds.reduce(f64::max) else { return f64::INFINITY };
        self.account.is_driven = true;
        let change = wall_speed + self.strongest_acceleration * duration.max(1e-3);
        let momenta =
            self.bodies.iter().map(|body| (body.velocity.length() + change) / body.inverse_mass);
        JAM_IMPULSE * exact_sum(momenta)
    }

    fn keep_forces(&mut self, duration: f64, threads: &Threads) {
        let Contacts { all, walls, wall_forces, solved, .. } = &mut self.contacts;
        let constraints = &self.constraints.contacts;
        let between_bodies = constraints.partition_point(|it| !it.is_with_wall());
        let source = |index: &u32| all[*index as usize].source as usize;
        refill(wall_forces, walls.len(), Impulse::default());
        for (constraint, index) in constraints.iter().zip(&*solved).skip(between_bodies) {
            wall_forces[source(index)] = constraint.impulse * duration.recip();
        }
        // The constraints are in the order of their pairs.
        threads.for_each(self.pairs.chunks_mut(PAIR_CHUNK).enumerate(), |(number, pairs)| {
            let first = number * PAIR_CHUNK;
            let [start, end] = [first, first + pairs.len()]
                .map(|end| solved[..between_bodies].partition_point(|index| source(index) < end));
            pairs.iter_mut().for_each(Pair::unload);
            for (constraint, index) in constraints[start..end].iter().zip(&solved[start..end]) {
                let (force, normal) = (constraint.impulse * duration.recip(), constraint.normal);
                if force.normal > 0.0 {
                    let pair = &mut pairs[source(index) - first];
                    pair.force = normal * force.normal + normal.perp() * force.tangent;
                    pair.rolling_force = force.rolling;
                }
            }
        });
        self.is_loaded.fill(false);
        for pair in &self.pairs {
            for body in pair.bodies {
                self.is_loaded[body as usize] |= pair.is_loaded();
            }
        }
    }

    /// Sets each body's expected acceleration to the one that the latest solve gave it.
    pub(super) fn adopt_accelerations(&mut self, duration: f64, context: &StepContext) {
        for (index, body) in (0..).zip(&mut self.bodies) {
            let free = body.free_velocity(duration, context);
            let solved = self.constraints.velocity(index);
            let change = super::without_rounding(solved - body.velocity, free.abs().max_element());
            body.acceleration = if solved == free {
                body.free_acceleration(duration, context)
            } else {
                change / duration
            };
        }
    }
}
