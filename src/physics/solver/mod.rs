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
mod impacts;
mod narrow_phase;
mod step_length;
mod wall_clearance;
mod wall_contacts;
mod warm_start;
mod waves;

pub(crate) use body::{IslandBody, Pair};
pub(crate) use impacts::Impact;

use bevy::math::DVec2;

use super::{
    SolverDiagnostics, Threads,
    contact::{Constraints, Convergence},
    exact_sum::exact_sum,
    geometry::{Bounds, Path},
    queries::sensor::Entries,
    tolerances::{ADDED_OVERLAP, INSTANT, RESTING, RESTING_OVERLAP, RESTING_SPREAD},
    walls::StepContext,
};
use depenetration::EASING_ROUNDS;
use energy::EnergyAccount;
use impacts::Impacts;
use narrow_phase::{BODY_CHUNK, Contacts};
use step_length::STEP_RATE;

/// Work is counted in iterations of one contact, which unlike a clock is the same on every machine.
/// In a sixtieth of a second an island may spend so much on precision, the second number more for
/// each body, and the third at most, which takes about a millisecond.
const SPARE_WORK: [f64; 3] = [30_000.0, 2000.0, 200_000.0];
/// Setting a solve up costs as much as so many iterations.
const SETUP_ITERATIONS: f64 = 30.0;
/// An iteration costs as much as so many contacts, beyond its own.
const ITERATION_OVERHEAD: usize = 16;
/// However little work is left, so many steps of a tick may end at an impact.
const FREE_CUTS: u32 = 1;

/// Finds the bodies of the island that a body's new fat bounds overlap.
pub(crate) trait BroadPhase {
    fn refile(&mut self, body: u32, bounds: Bounds, found: &mut Vec<u32>);
}

/// What an island's tick needs from outside it.
pub(crate) struct Surroundings<'a> {
    pub context: &'a StepContext<'a>,
    pub threads: &'a Threads,
    pub broad_phase: &'a mut dyn BroadPhase,
    pub diagnostics: &'a mut SolverDiagnostics,
    /// The sensors that its bodies enter.
    pub entries: &'a mut Entries,
}

/// Bodies that are near each other. Its buffers serve one island after another.
#[derive(Default)]
pub(crate) struct Island {
    pub bodies: Vec<IslandBody>,
    /// Those whose fat bounds overlap.
    pub pairs: Vec<Pair>,
    pub account: EnergyAccount,
    pub impacts: Impacts,
    contacts: Contacts,
    constraints: Constraints,
    /// For a few of the bodies, with the island's number for each.
    subproblem: (Constraints, Vec<u32>),
    /// By body, whether another has a force on it in the latest solve.
    is_loaded: Vec<bool>,
    /// In seconds from the start of the tick.
    time: f64,
    spare_work: f64,
    free_cuts: u32,
    /// Those that the tick has left. It has none once an overlap has been found to have no room.
    easing_rounds: u32,
    /// The length of the step before any impact cuts it short, and whether any body goes far in it.
    planned_duration: f64,
    is_agitated: bool,
    /// The height of its loaded bodies, times the pull on them.
    head: f64,
    /// That of the smallest body, and the strongest free acceleration.
    smallest_size: f64,
    strongest_acceleration: f64,
    /// By body, the energy that the tick has added.
    gains: Vec<f64>,
    /// Whether a wall has been in reach in this tick.
    is_near_walls: bool,
    /// Whether every impact so far has ended a step, and every force was solved to rounding.
    is_exact: bool,
    /// Whether an impact, a moving wall or an overlap has kept it from resting in this tick.
    is_disturbed: bool,
}

impl Island {
    /// Takes it through the tick, and says whether it is at rest. It is then as it began.
    pub fn solve(&mut self, around: &mut Surroundings) -> bool {
        self.start_tick(around.context);
        let mut deepest = 0.0f64;
        while around.context.span - self.time > INSTANT {
            self.step(around);
            deepest = deepest.max(self.contacts.deepest);
            self.depenetrate(around);
        }
        let is_calm = self.is_calm(around.context);
        let is_at_rest = is_calm && deepest <= RESTING_OVERLAP;
        if is_calm && !is_at_rest {
            self.ease_for_rest(around);
        }
        match is_at_rest {
            true => self.bodies.iter_mut().for_each(|body| body.stay(around.context.span)),
            false => {
                self.restore_angular_momentum(around.context.settings);
                self.take_back_gain(around.diagnostics);
            }
        }
        self.account.close(is_at_rest);
        let (fallbacks, trapped) =
            (&mut around.diagnostics.fallbacks, self.bodies.iter().filter(|body| body.is_trapped));
        fallbacks.trapped_bodies += trapped.count() as u64;
        fallbacks.dropped_impacts += u64::from(self.impacts.has_dropped);
        fallbacks.overlaps += u64::from(self.easing_rounds == 0);
        around.diagnostics.islands += 1;
        is_at_rest
    }

    fn start_tick(&mut self, context: &StepContext) {
        let sixtieths = (60.0 * context.span).max(1.0);
        self.spare_work = (SPARE_WORK[0] + SPARE_WORK[1] * self.bodies.len() as f64)
            .min(SPARE_WORK[2])
            * sixtieths;
        (self.time, self.free_cuts, self.is_exact, self.is_disturbed) =
            (0.0, FREE_CUTS, true, false);
        (self.is_near_walls, self.easing_rounds) = (false, (EASING_ROUNDS * sixtieths) as u32);
        self.contacts.all.clear();
        let (mut size, mut applied_acceleration, mut loaded) =
            (f64::INFINITY, DVec2::ZERO, Bounds::EMPTY);
        self.is_loaded.clear();
        for body in &self.bodies {
            (size, applied_acceleration) =
                (size.min(body.size()), applied_acceleration.max(body.applied_acceleration.abs()));
            loaded = if body.is_loaded {
                loaded.union(Bounds::between(body.position, body.position))
            } else {
                loaded
            };
            self.is_loaded.push(body.is_loaded);
        }
        (self.smallest_size, self.strongest_acceleration) = (size, applied_acceleration.length());
        self.head = loaded.size().max(DVec2::ZERO).dot(applied_acceleration);
        self.impacts.start_tick(self.bodies.len(), sixtieths);
    }

    fn step(&mut self, around: &mut Surroundings) {
        let mut duration = self.plan_step(around);
        if self.time == 0.0 && self.contacts.deepest > ADDED_OVERLAP {
            self.ease_added_bodies(around);
            duration = self.plan_step(around);
        }
        let has_struck = self.take_impacts(0.0, duration, around);
        if self.can_afford(1) && (self.stop_approaches(duration, around) || has_struck) {
            duration = self.plan_step(around);
        }

        self.planned_duration = duration;
        let impacts = self.contacts.coming_impacts();
        if self.can_afford(impacts + 1) {
            duration = self.solve_until_impact(duration, around);
        } else {
            if impacts == 1 && self.free_cuts > 0 && self.contacts.all.iter().all(|it| !it.is_lossy)
            {
                (duration, self.free_cuts) = (self.contacts.first_impact(), self.free_cuts - 1);
            } else if impacts > 0 {
                around.diagnostics.fallbacks.merged_steps += 1;
                self.is_exact = false;
                self.take_impacts(duration, duration, around);
            }
            self.solve_forces(duration, forces::Include::Speculative, around);
        }
        self.advance(duration, around);
        around.diagnostics.steps += 1;
    }

    /// Solves for the forces, and then again for the time that they leave until the next impact.
    fn solve_until_impact(&mut self, duration: f64, around: &mut Surroundings) -> f64 {
        self.solve_forces(duration, forces::Include::Lasting, around);
        self.adopt_accelerations(duration, around.context);
        self.predict_impacts(duration);
        let shorter = duration.min(self.contacts.first_impact());
        if shorter < duration || self.contacts.has_curves() {
            self.solve_forces(shorter, forces::Include::Lasting, around);
        }
        shorter
    }

    /// Whether its spare work would pay for so many steps of two short solves.
    fn can_afford(&self, steps: usize) -> bool {
        4.0 * SETUP_ITERATIONS * self.work_per_iteration() * steps as f64 <= self.spare_work
    }

    /// Whether a whole tick's spare work would pay for setting up one solve.
    fn is_small(&self) -> bool {
        SETUP_ITERATIONS * self.work_per_iteration() <= SPARE_WORK[2]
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
    fn advance(&mut self, duration: f64, around: &mut Surroundings) {
        let (context, end) = (around.context, self.time + duration);
        let (times, weight, solved) =
            ([self.time, end], self.contacts.end_weight, &self.constraints);
        let contacts = self.contacts.solved.iter().map(|&index| &self.contacts.all[index as usize]);
        self.account.note_solve(&self.bodies, contacts, solved, context);
        around.threads.for_each(
            self.bodies.chunks_mut(BODY_CHUNK).enumerate(),
            |(chunk, bodies)| {
                for (index, body) in
                    ((chunk * BODY_CHUNK) as u32..).zip(bodies).filter(|(_, body)| !body.is_crushed)
                {
                    body.is_loaded = self.is_loaded[index as usize];
                    body.advance(
                        (solved.velocity(index), solved.surface_speed(index)),
                        weight,
                        duration,
                        context,
                    );
                    wall_clearance::keep_out_of_walls(body, body.previous.position, times, context);
                }
            },
        );
        self.account.note_step(&self.bodies, duration, weight, context);
        for body in self
            .bodies
            .iter()
            .take_while(|_| context.sensors.is_some())
            .filter(|body| !body.is_crushed)
        {
            let chord = Path::straight(
                body.previous.position,
                (body.position - body.previous.position) / duration,
            );
            context.sense(
                (body.entity, body.hitbox),
                (&chord, self.time, duration),
                around.entries,
            );
        }
        self.time = end;
    }

    /// Whether nothing has happened to it but a creep that is the solver's own.
    fn is_calm(&self, context: &StepContext) -> bool {
        let most = RESTING[usize::from(!self.is_exact)].powi(2);
        let unrests =
            self.bodies.iter().map(|body| body.unrest(context.span, STEP_RATE[0].recip()));
        !self.is_disturbed
            && unrests.clone().all(|unrest| unrest <= RESTING_SPREAD.powi(2) * most)
            && exact_sum(unrests) <= most * self.bodies.len() as f64
    }
}

/// Zeroes the parts of `vector` that are the rounding of a sum whose terms have this `size`.
#[inline]
fn without_rounding(vector: DVec2, size: f64) -> DVec2 {
    vector
        .map(|part| if part.abs() <= super::tolerances::SPEED_ROUNDING * size { 0.0 } else { part })
}
