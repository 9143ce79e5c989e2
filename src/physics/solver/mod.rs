//! The contact solver's loop: it takes one island of bodies through a tick.
//!
//! A step finds the contacts, takes the impacts, solves for the forces that keep the contacts closed,
//! and moves the bodies. While an island has spare work, each step ends at the next impact and is
//! solved to rounding. After that it takes the least work that keeps the rules of `docs/physics.md`.

mod body;
mod conservation;
mod contact;
mod depenetration;
mod energy;
mod forces;
mod hinge;
mod hinge_contacts;
mod hinges;
mod impacts;
mod narrow_phase;
mod portals;
mod step_length;
mod wall_clearance;
mod wall_contacts;
mod warm_start;
mod waves;

pub(crate) use body::{IslandBody, Pair};
pub(crate) use contact::is_seam;
pub(crate) use hinges::HingeOutcome;
pub(crate) use impacts::Impact;

use bevy::math::DVec2;

use super::{
    SolverDiagnostics, Threads,
    contact::{Constraints, Convergence},
    exact_sum::{Terms, exact_sum},
    geometry::Bounds,
    sensors::Entries,
    tolerances::{
        ADDED_OVERLAP, EXACT_RESTING_SPEED, INSTANT, RESTING_OVERLAP, RESTING_SPEED,
        RESTING_SPREAD, SPEED_ROUNDING,
    },
    walls::StepContext,
};
use depenetration::DEPENETRATION_ROUNDS;
use energy::EnergyAccount;
use hinge::IslandHinge;
use impacts::Impacts;
use narrow_phase::{BODY_CHUNK, Contacts};
use step_length::LEAST_STEP_RATE;

/// The work that an island may spend on precision in a sixtieth of a second. Work is counted in
/// iterations of one contact, which unlike a clock is the same on every machine.
const SPARE_WORK: f64 = 30_000.0;
const SPARE_WORK_PER_BODY: f64 = 2000.0;
/// This much work takes about a millisecond.
const MOST_SPARE_WORK: f64 = 200_000.0;
/// Setting a solve up costs as much as this many iterations.
const SETUP_ITERATIONS: f64 = 30.0;
/// An iteration costs as much as this many contacts, beyond its own.
const ITERATION_OVERHEAD: usize = 16;
/// However little work is left, this many steps of a tick may end at an impact.
const FREE_CUTS: u32 = 1;

pub(crate) trait BroadPhase {
    /// Finds the island's bodies whose fat bounds overlap an `area`.
    fn search(&mut self, area: Bounds, found: &mut Vec<u32>);
    /// Files a body under new fat bounds, and searches those.
    fn refile(&mut self, body: u32, bounds: Bounds, found: &mut Vec<u32>);
}

/// What an island's tick needs from outside it.
pub(crate) struct Environment<'a> {
    pub context: &'a StepContext<'a>,
    pub threads: &'a Threads,
    pub broad_phase: &'a mut dyn BroadPhase,
    pub diagnostics: &'a mut SolverDiagnostics,
    /// The sensors that the island's bodies enter.
    pub entries: &'a mut Entries,
}

/// Bodies that are near each other. Its buffers serve one island after another.
#[derive(Default)]
pub(crate) struct Island {
    /// The real bodies, and then the tip of each of the `hinges`.
    pub bodies: Vec<IslandBody>,
    hinges: Vec<IslandHinge>,
    /// The numbers of the bodies that are new or resized, in rising order.
    pub placed: Vec<u32>,
    /// What each body had covered before it went through a portal.
    pub earlier_trails: Vec<(u32, Bounds)>,
    /// The pairs of bodies whose fat bounds overlap.
    pub pairs: Vec<Pair>,
    pub account: EnergyAccount,
    pub impacts: Impacts,
    contacts: Contacts,
    constraints: Constraints,
    /// The constraints of a few of the bodies, and the table that maps their numbers.
    subproblem: (Constraints, Vec<u32>),
    /// By body, whether another has a force on it in the latest solve.
    is_loaded: Vec<bool>,
    /// In seconds from the start of the tick.
    time: f64,
    spare_work: f64,
    /// The sixtieths of a second whose spare work the tick has had.
    granted_sixtieths: f64,
    free_cuts: u32,
    /// The rounds that the tick has left. None are left once an overlap turns out to have no room.
    depenetration_rounds: u32,
    /// The length of the step before any impact cuts it short, and whether any body goes far in it.
    planned_duration: f64,
    is_agitated: bool,
    /// The height of the loaded bodies, times their acceleration.
    pressure_head: f64,
    smallest_size: f64,
    strongest_acceleration: f64,
    terms: Terms,
    /// Whether a wall has been in reach in this tick.
    is_near_walls: bool,
    /// Whether every impact so far has ended a step, and every force was solved to rounding.
    is_exact: bool,
    /// Whether an impact, a moving wall or an overlap has kept the island from resting in this tick.
    is_disturbed: bool,
}

impl Island {
    /// Takes the island through the tick, and returns whether it is at rest. It is then left as it
    /// began.
    pub fn solve(&mut self, env: &mut Environment) -> bool {
        self.start_tick(env.context);
        let mut deepest = 0.0f64;
        while env.context.span - self.time > INSTANT {
            self.grant_spare_work(env.context);
            self.step(env);
            deepest = deepest.max(self.contacts.deepest);
            self.depenetrate(env);
        }
        let is_calm = self.is_calm(env.context);
        let is_at_rest = is_calm && deepest <= RESTING_OVERLAP;
        if is_calm && !is_at_rest {
            self.separate_for_rest(env);
        }
        match is_at_rest {
            true => self.bodies.iter_mut().for_each(|body| body.stay(env.context.span)),
            false => {
                self.restore_angular_momentum(env.context.settings);
                self.remove_energy_gain(env);
            }
        }
        self.account.close(is_at_rest);
        let fallbacks = &mut env.diagnostics.fallbacks;
        let trapped = self.bodies.iter().filter(|body| body.is_trapped);
        fallbacks.trapped_bodies += trapped.count() as u64;
        fallbacks.dropped_impacts += u64::from(self.impacts.has_dropped);
        fallbacks.overlaps += u64::from(self.depenetration_rounds == 0);
        env.diagnostics.islands += 1;
        is_at_rest
    }

    fn start_tick(&mut self, context: &StepContext) {
        let sixtieths = sixtieths_in_tick(context);
        (self.spare_work, self.granted_sixtieths) = (0.0, 0.0);
        (self.time, self.free_cuts, self.is_exact, self.is_disturbed) =
            (0.0, FREE_CUTS, true, false);
        self.is_near_walls = false;
        self.depenetration_rounds = (DEPENETRATION_ROUNDS * sixtieths) as u32;
        self.contacts.all.clear();
        self.earlier_trails.clear();
        let (mut size, mut strongest, mut loaded) = (f64::INFINITY, DVec2::ZERO, Bounds::EMPTY);
        self.is_loaded.clear();
        let cloth = context.settings.cloth_deceleration() as f32;
        for body in &mut self.bodies {
            body.cloth = cloth;
            size = size.min(body.size());
            strongest = strongest.max(body.applied_acceleration.abs());
            loaded = if body.is_loaded { loaded.including(body.position) } else { loaded };
            self.is_loaded.push(body.is_loaded);
        }
        (self.smallest_size, self.strongest_acceleration) = (size, strongest.length());
        self.pressure_head = loaded.size().max(DVec2::ZERO).dot(strongest);
        self.impacts.start_tick(self.bodies.len(), sixtieths);
    }

    /// Grants the spare work of each sixtieth of a second as it begins. A long tick that had all of it
    /// at once would spend it on its first steps, and leave none for the rest.
    fn grant_spare_work(&mut self, context: &StepContext) {
        let begun = (60.0 * (self.time + INSTANT)).ceil().min(sixtieths_in_tick(context));
        let each = SPARE_WORK + SPARE_WORK_PER_BODY * self.bodies.len() as f64;
        self.spare_work += each.min(MOST_SPARE_WORK) * (begun - self.granted_sixtieths);
        self.granted_sixtieths = begun;
    }

    fn step(&mut self, env: &mut Environment) {
        if !env.context.walls.portals.is_empty() {
            self.place_hinges(env.context);
            self.enter_portals(env);
        }
        let mut duration = self.plan_step(env);
        let may_have_added = self.contacts.deepest > ADDED_OVERLAP || !self.placed.is_empty();
        if self.time == 0.0 && may_have_added && self.separate_added_bodies(env) {
            duration = self.plan_step(env);
        }
        let has_had_impact = self.take_impacts(0.0, duration, env);
        if self.can_afford(1) && (self.stop_approaches(duration, env) || has_had_impact)
            || (has_had_impact && self.longest_turn(0.0) < duration)
        {
            duration = self.plan_step(env);
        }

        self.planned_duration = duration;
        let impacts = self.contacts.coming_impacts();
        if self.can_afford(impacts + 1) {
            duration = self.solve_until_impact(duration, env);
        } else {
            if impacts == 1 && self.free_cuts > 0 && self.contacts.all.iter().all(|it| !it.is_lossy)
            {
                (duration, self.free_cuts) = (self.contacts.first_impact(), self.free_cuts - 1);
            } else if impacts > 0 {
                env.diagnostics.fallbacks.merged_steps += 1;
                self.is_exact = false;
                self.take_impacts(duration, duration, env);
            }
            self.solve_forces(duration, forces::Include::Speculative, env);
        }
        self.advance(duration, env);
        env.diagnostics.steps += 1;
    }

    /// Solves for the forces, and then again for the time that they leave until the next impact.
    fn solve_until_impact(&mut self, mut duration: f64, env: &mut Environment) -> f64 {
        self.solve_forces(duration, forces::Include::Lasting, env);
        if let Some(time) = self.time_to_stop(duration, env.context) {
            duration = time;
            self.solve_forces(duration, forces::Include::Lasting, env);
        }
        self.adopt_accelerations(duration, env.context);
        self.follow_hinges();
        self.predict_impacts(duration);
        let shorter = self
            .time_to_entrance(0.0, self.time_to_motor_speed(duration), env.context)
            .min(self.contacts.first_impact());
        if shorter < duration || self.contacts.has_curves() {
            self.solve_forces(shorter, forces::Include::Lasting, env);
        }
        shorter
    }

    /// Whether the spare work would pay for this many `steps` of two short solves.
    fn can_afford(&self, steps: usize) -> bool {
        4.0 * SETUP_ITERATIONS * self.work_per_iteration() * steps as f64 <= self.spare_work
    }

    /// Whether a whole tick's spare work would pay for setting up one solve.
    fn is_small(&self) -> bool {
        SETUP_ITERATIONS * self.work_per_iteration() <= MOST_SPARE_WORK
    }

    fn work_per_iteration(&self) -> f64 {
        (self.contacts.all.len().max(self.bodies.len()) + ITERATION_OVERHEAD) as f64
    }

    fn spend(&mut self, convergence: Convergence, diagnostics: &mut SolverDiagnostics) {
        let iterations = f64::from(convergence.iterations) + SETUP_ITERATIONS;
        self.spare_work = (self.spare_work - iterations * self.work_per_iteration()).max(0.0);
        diagnostics.fallbacks.mass_scalings += u64::from(convergence.is_scaled);
        diagnostics.iterations += u64::from(convergence.iterations);
    }

    /// Moves each body to where the latest solve takes it.
    fn advance(&mut self, duration: f64, env: &mut Environment) {
        let (context, end) = (env.context, self.time + duration);
        let contacts = self.contacts.solved.iter().map(|&index| &self.contacts.all[index as usize]);
        self.account.note_solve(&self.bodies, contacts, &self.constraints, context);
        self.advance_hinges(duration, context);
        let (times, weight, solved) =
            ([self.time, end], self.contacts.end_weight, &self.constraints);
        let (count, has_hinges) = (self.body_count(), !self.hinges.is_empty());
        let has_portals = !context.walls.portals.is_empty();
        let chunks = self.bodies[..count].chunks_mut(BODY_CHUNK).enumerate();
        env.threads.for_each(chunks, |(chunk, bodies)| {
            let numbered = ((chunk * BODY_CHUNK) as u32..).zip(bodies);
            for (index, body) in numbered.filter(|(_, body)| !body.is_crushed) {
                body.is_loaded = self.is_loaded[index as usize];
                let velocity = solved.velocity(index);
                let surface_speed = solved.surface_speed(index);
                body.advance(velocity, surface_speed, weight, duration, context);
                let from = body.previous.position;
                body.is_near_portal = has_portals
                    && !body.is_held_by_portal
                    && context.walls.portals.may_be_in(body.latest_move());
                if !body.is_near_portal {
                    wall_clearance::keep_out_of_walls(body, from, times, has_hinges, context);
                }
            }
        });
        self.account.note_step(&self.bodies[..count], solved, duration, weight, context);
        if context.sensors.is_some() {
            for body in
                self.bodies[..count].iter().filter(|it| !it.is_crushed && !it.is_near_portal)
            {
                body.sense_move(self.time, duration, context, env.entries);
            }
        }
        if has_portals {
            self.cross_portals(times, env);
        }
        self.free_wedged_bodies(times, env);
        self.time = end;
    }

    /// Whether the island's only motion is the solver's own creep.
    fn is_calm(&self, context: &StepContext) -> bool {
        let most = if self.is_exact { EXACT_RESTING_SPEED } else { RESTING_SPEED }.powi(2);
        let creep = |body: &IslandBody, weight| {
            body.squared_creep(weight, context.span, LEAST_STEP_RATE.recip())
        };
        let of_tips = self.tips().map(|(.., tip)| {
            creep(
                tip,
                DVec2::X * Self::hinge_pressing(self.strongest_acceleration, tip.size(), context),
            )
        });
        let bodies = self.bodies[..self.body_count()].iter();
        // A body that weighs nothing creeps with those that press on it.
        let weight =
            |body: &IslandBody| match body.is_loaded && body.applied_acceleration == DVec2::ZERO {
                true => DVec2::X * self.strongest_acceleration,
                false => body.applied_acceleration,
            };
        let creeps = bodies.map(|body| creep(body, weight(body))).chain(of_tips);
        !self.is_disturbed
            && !self.has_running_hinge()
            && creeps.clone().all(|squared_creep| squared_creep <= RESTING_SPREAD.powi(2) * most)
            && exact_sum(creeps) <= most * self.bodies.len() as f64
    }
}

/// The sixtieths of a second whose work a tick may spend. A shorter tick has as much as one.
fn sixtieths_in_tick(context: &StepContext) -> f64 {
    (60.0 * context.span).max(1.0)
}

/// Zeroes the parts of `vector` that are the rounding of a sum whose terms have this `size`.
#[inline]
fn without_rounding(vector: DVec2, size: f64) -> DVec2 {
    vector.map(|part| if part.abs() <= SPEED_ROUNDING * size { 0.0 } else { part })
}
