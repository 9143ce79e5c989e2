//! Moves overlapping bodies apart, with no speed added. Friction plays no part, so a jam slips.

use bevy::{math::DVec2, prelude::default};

use super::{
    Environment, Island, Pair, body::both, contact::separation, narrow_phase::PAIR_CHUNK,
    wall_clearance::keep_out_of_walls,
};
use crate::physics::{
    Rotor,
    contact::{ContactConstraint, Goal, WALL},
    exact_sum::Quantum,
    geometry::Separation,
    tolerances::{
        ADDED_OVERLAP, CRUSHING_OVERLAP, FREE_OVERLAP, LOADED_OVERLAP, MOVING_OVERLAP,
        RESTING_OVERLAP, SHIFT_STEP,
    },
};

/// The rounds allowed in a sixtieth of a second. Each round looks at the contacts anew.
pub(super) const DEPENETRATION_ROUNDS: f64 = 192.0;
/// The iterations of the first round. Each round that stalls triples them.
const FIRST_ITERATIONS: u32 = 16;
/// A round has at most this many iterations, times the square root of the number of bodies.
const ITERATION_SCALE: u32 = 24;
/// A landing pile takes an iteration for this many bodies, since a deep one would otherwise rise furthest.
const BODIES_PER_ITERATION: u32 = 4;
/// A round has stalled if it leaves this fraction of the deepest overlap.
const STALLED: f64 = 0.85;
/// This many stalls at the most iterations show that there is no room.
const MOST_STALLS: u32 = 4;
/// A stalled contact is shifted sideways by this many sizes, so that a straight row can buckle.
const BUCKLING: f64 = 0.15;

/// How the bodies share the shifts.
#[derive(Clone, Copy, PartialEq)]
enum Mobility<'a> {
    /// The centre of mass stays.
    ByMass,
    /// A heavy body gives way to a light one that has no room.
    Equal,
    /// As `Equal`, but the marked bodies do not move.
    Pinned(&'a [bool]),
}

/// The deepest overlaps, in sizes.
#[derive(Clone, Copy, Default)]
struct Depths {
    loaded: f64,
    free: f64,
}

impl Depths {
    fn deepest(self) -> f64 {
        self.loaded.max(self.free)
    }
}

impl Island {
    /// Moves others out of the way of each body that was put on top of them, and returns whether there was
    /// any. A deep overlap with no new or resized body in it was made by hand, and the later body stays.
    pub(super) fn separate_added_bodies(&mut self, env: &mut Environment) -> bool {
        let mut is_placed = vec![false; self.bodies.len()];
        self.placed.iter().for_each(|&body| is_placed[body as usize] = true);
        let rank = |body: &u32| (is_placed[*body as usize], self.bodies[*body as usize].id);
        let deep = self.overlaps().filter_map(|(mut bodies, depth, _)| {
            bodies.sort_unstable_by_key(rank);
            let [under, over] = bodies.map(|body| body as usize);
            (depth > if is_placed[over] { 2.0 * FREE_OVERLAP } else { ADDED_OVERLAP })
                .then_some([under, over])
        });
        let (deep, mut is_pinned) = (Vec::from_iter(deep), is_placed.clone());
        if deep.is_empty() {
            return false;
        }
        deep.iter().for_each(|&[_, over]| is_pinned[over] |= !self.bodies[over].is_loaded);
        deep.iter().for_each(|&[under, _]| is_pinned[under] = false);
        let allowed = Depths { loaded: RESTING_OVERLAP, free: 2.0 * FREE_OVERLAP };
        self.separate(allowed, Mobility::Pinned(&is_pinned), env);
        self.account.note_added(&self.bodies);
        self.bodies.iter_mut().for_each(|body| body.start.position = body.position);
        true
    }

    /// Reduces the overlaps that a step has left.
    pub(super) fn depenetrate(&mut self, env: &mut Environment) {
        let is_squeezed = self.contacts.walls.iter().any(|wall| wall.moves);
        let allowed = if is_squeezed { CRUSHING_OVERLAP } else { MOVING_OVERLAP };
        let is_precise = self.is_small() || self.pressure_head == 0.0;
        // A calm step changes little, and the next measures anyway.
        let is_calm = !(self.is_agitated || self.contacts.deepest > CRUSHING_OVERLAP);
        if is_calm && !is_squeezed && !is_precise {
            return;
        }
        // An overlap that is removed while its bodies still move need not lift a pile later.
        if self.is_agitated && self.is_small() && self.depths(env).deepest() > RESTING_OVERLAP {
            let iterations = ITERATION_SCALE.max(self.bodies.len() as u32 / BODIES_PER_ITERATION);
            let goal = shift_goal(iterations, LOADED_OVERLAP * self.smallest_size);
            self.push_apart(LOADED_OVERLAP, goal, Mobility::ByMass, env);
        }
        let free = if is_precise { FREE_OVERLAP } else { 0.5 * allowed };
        self.separate(Depths { loaded: allowed, free: 2.0 * free }, Mobility::ByMass, env);
    }

    /// Removes an overlap that the forces have left, as in a row that is wedged between two walls.
    pub(super) fn separate_for_rest(&mut self, env: &mut Environment) {
        let allowed = Depths { loaded: RESTING_OVERLAP, free: RESTING_OVERLAP };
        self.separate(allowed, Mobility::Equal, env);
    }

    /// Pushes bodies apart until no overlap is deeper than is `allowed`.
    fn separate(&mut self, allowed: Depths, mut mobility: Mobility, env: &mut Environment) {
        let most_iterations = ITERATION_SCALE * (self.bodies.len() as f64).sqrt().max(4.0) as u32;
        let (mut iterations, mut stalls, mut last) = (FIRST_ITERATIONS, 0, f64::INFINITY);
        let mut is_pressed_by_wall = false;
        while self.depenetration_rounds > 0 {
            let depths = self.depths(env);
            let deepest = depths.deepest();
            // What is left of a shallow overlap can wait for the next step.
            let is_done = depths.loaded <= allowed.loaded && depths.free <= allowed.free;
            let can_wait =
                last.is_finite() && deepest <= allowed.loaded && allowed.loaded > RESTING_OVERLAP;
            if is_done || (can_wait && !self.can_afford(1)) {
                return;
            }
            self.depenetration_rounds -= 1;
            self.is_disturbed = true;
            let deepest = if depths.loaded > allowed.loaded { deepest } else { depths.free };
            let has_stalled = deepest > STALLED * last && deepest > last - 0.5 * SHIFT_STEP;
            let is_stuck = has_stalled && iterations == most_iterations;
            if is_stuck && deepest <= RESTING_OVERLAP {
                return;
            }
            last = deepest;
            if has_stalled && mobility == Mobility::ByMass {
                mobility = Mobility::Equal;
            }
            iterations = most_iterations.min(if has_stalled { 3 * iterations } else { iterations });
            stalls += u32::from(is_stuck);
            if stalls > MOST_STALLS {
                if deepest <= CRUSHING_OVERLAP || !is_pressed_by_wall {
                    return self.depenetration_rounds = 0;
                }
                self.crush();
                (stalls, last) = (MOST_STALLS - 1, f64::INFINITY);
                continue;
            }
            // Letting go of the pinned bodies may be enough, and is tried first.
            if is_stuck
                && !matches!(std::mem::replace(&mut mobility, Mobility::Equal), Mobility::Pinned(_))
            {
                self.buckle(stalls, env);
            }
            let goal = shift_goal(iterations, FREE_OVERLAP * self.smallest_size);
            self.push_apart(0.5 * allowed.loaded, goal, mobility, env);
            is_pressed_by_wall = self.is_pressed_by_moving_wall();
        }
    }

    fn depths(&mut self, env: &mut Environment) -> Depths {
        self.look_ahead(0.0, env);
        let measure = |pairs: &[Pair]| {
            let mut own = Depths::default();
            for pair in pairs {
                let [a, b] = both(&self.bodies, pair.bodies);
                if a.reach.overlaps(&b.reach)
                    && let Some(separation) = separation(a, b)
                {
                    let deepest =
                        if a.is_loaded || b.is_loaded { &mut own.loaded } else { &mut own.free };
                    *deepest = deepest.max(-separation.gap / a.size().min(b.size()));
                }
            }
            own
        };
        let deeper = |a: Depths, b: Depths| Depths {
            loaded: a.loaded.max(b.loaded),
            free: a.free.max(b.free),
        };
        env.threads.fold(self.pairs.chunks(PAIR_CHUNK), measure, deeper)
    }

    /// Solves for the least shifts that end the overlaps, as if they were velocities for one second.
    fn push_apart(
        &mut self,
        loaded_overlap: f64,
        goal: Goal,
        mobility: Mobility,
        env: &mut Environment,
    ) {
        self.is_exact = false;
        self.find_walls(0.0, env.context);
        self.constraints.clear();
        for (index, body) in self.bodies.iter().enumerate() {
            let inverse_mass = match mobility {
                Mobility::ByMass => body.inverse_mass,
                Mobility::Pinned(is_pinned) if is_pinned[index] => 0.0,
                _ => 1.0,
            };
            self.constraints.add_body(inverse_mass, DVec2::ZERO, Rotor::default());
        }
        let between = self.pairs.iter().filter_map(|pair| {
            let [a, b] = both(&self.bodies, pair.bodies);
            let Separation { gap, normal } =
                separation(a.reach.overlaps(&b.reach).then_some(a)?, b)?;
            let size = a.size().min(b.size());
            let slop = if a.is_loaded || b.is_loaded { loaded_overlap } else { FREE_OVERLAP };
            let excess = (-gap - slop * size).clamp(0.0, SHIFT_STEP * size);
            let least_speed = excess - gap.max(0.0);
            Some(ContactConstraint { bodies: pair.bodies, normal, least_speed, ..default() })
        });
        let walls = self.contacts.walls.iter();
        let facing = walls.filter(|it| it.facet.spans(self.bodies[it.body as usize].position));
        let with_walls = facing.map(|wall| {
            let Separation { gap, normal } = wall.separation;
            let lever = wall.lever(&self.bodies[wall.body as usize], normal, [0.0; 2]);
            ContactConstraint {
                bodies: [wall.body, wall.hinge.map_or(WALL, |side| side.tip)],
                normal,
                least_speed: -gap,
                lever: lever.unwrap_or_default(),
                is_hinged: lever.is_some(),
                ..default()
            }
        });
        self.constraints.contacts.extend(between.chain(with_walls));
        let goal = Goal { is_single_precision: !self.is_small(), ..goal };
        let convergence = self.constraints.solve(goal, env.threads);
        self.spend(convergence, env.diagnostics);
        self.shift(|island, index| island.constraints.velocity(index as u32), env);
    }

    /// Moves each body `by` so much, as far as the walls allow.
    fn shift(&mut self, by: impl Fn(&Self, usize) -> DVec2, env: &mut Environment) {
        let (times, count, has_hinges) =
            ([self.time; 2], self.body_count(), !self.hinges.is_empty());
        // The hinged walls go first, since the bodies must end clear of them.
        for index in (count..self.bodies.len()).chain(0..count) {
            if index == 0 {
                self.sweep_hinges(times, env.context);
            }
            let (by, body) = (by(self, index), &mut self.bodies[index]);
            let from = body.position;
            (body.previous.position, body.position) =
                (from, from + by.clamp_length_max(SHIFT_STEP * body.size()));
            if index < count && (by != DVec2::ZERO || has_hinges) {
                keep_out_of_walls(body, from, times, has_hinges, env.context);
            }
        }
        self.free_wedged_bodies(times, env);
    }

    /// Shifts the bodies of each deep overlap past each other, by turns one way and the other.
    fn buckle(&mut self, turn: u32, env: &mut Environment) {
        let quantum = Quantum::new(self.smallest_size, 1 << 20);
        let mut shifts = vec![DVec2::ZERO; self.bodies.len()];
        for (bodies, depth, normal) in self.overlaps() {
            let [a, b] = both(&self.bodies, bodies);
            let sign = if (a.id.min(b.id) + u64::from(turn)) % 2 == 0 { 1.0 } else { -1.0 };
            let aside = normal.perp() * (sign * BUCKLING * a.size().min(b.size()));
            let aside = aside.map(|part| quantum.round(part))
                * f64::from(u8::from(depth > RESTING_OVERLAP));
            shifts[bodies[0] as usize] += aside;
            shifts[bodies[1] as usize] -= aside;
        }
        self.shift(|_, index| shifts[index], env);
    }

    /// Whether a moving wall has had to push in the latest round.
    fn is_pressed_by_moving_wall(&self) -> bool {
        let mut pushing = self.constraints.contacts.iter().filter(|it| it.presses_on_wall());
        let moving = || self.contacts.walls.iter().filter(|wall| wall.moves);
        pushing.any(|it| {
            moving().any(|wall| (wall.body, wall.separation.normal) == (it.bodies[0], it.normal))
        })
    }

    /// Crushes the lighter body of the deepest overlap, and of equals the later.
    fn crush(&mut self) {
        let rank = |body: &u32| {
            (self.bodies[*body as usize].inverse_mass.to_bits(), self.bodies[*body as usize].id)
        };
        let victims = self.overlaps().filter_map(|(bodies, depth, _)| {
            Some((depth.to_bits(), bodies.into_iter().max_by_key(rank)?))
        });
        if let Some((_, body)) = victims.max_by_key(|(depth, body)| (*depth, rank(body))) {
            self.bodies[body as usize].is_crushed = true;
        }
    }

    /// Each pair that overlaps, with its depth in sizes, and its normal.
    fn overlaps(&self) -> impl Iterator<Item = ([u32; 2], f64, DVec2)> {
        self.pairs.iter().filter_map(|pair| {
            let [a, b] = both(&self.bodies, pair.bodies);
            let separation = separation(a, b).filter(|separation| separation.gap < 0.0)?;
            Some((pair.bodies, -separation.gap / a.size().min(b.size()), separation.normal))
        })
    }
}

/// The shifts may miss by a tenth of an `overlap`, in metres.
fn shift_goal(iterations: u32, overlap: f64) -> Goal {
    let tolerance = 0.1 * overlap;
    Goal { least_iterations: 0, tolerance, may_scale_masses: true, ..Goal::exact(iterations) }
}
