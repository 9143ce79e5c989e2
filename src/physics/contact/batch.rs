//! One thread's share of the contact solver, laid out as columns for vector instructions.
//!
//! A batch owns a run of bodies, and has every contact that acts on them. A contact between two
//! batches is in both, and each copy gets the same bits.

use bevy::math::DVec2;

use super::constraints::{ContactConstraint, Impulse, ROLLING_WEIGHT};
use crate::physics::exact_sum::Quantum;

/// The bodies that a batch owns.
pub(super) const PARTITION: usize = 512;
const LANES: usize = 4;

type Column<T = f64> = [T; LANES];

/// A body's x, y and rim parts of a velocity, an impulse or an inverse mass, padded to one register.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(super) struct BodyVector([f64; 4]);

impl BodyVector {
    pub const ZERO: Self = Self([0.0; 4]);

    #[inline(always)]
    pub fn new(linear: DVec2, surface_speed: f64) -> Self {
        Self([linear.x, linear.y, surface_speed, 0.0])
    }

    #[inline(always)]
    pub fn linear(&self) -> DVec2 {
        DVec2::new(self.0[0], self.0[1])
    }

    #[inline(always)]
    pub fn surface_speed(&self) -> f64 {
        self.0[2]
    }

    /// At a `share` of 1 it is exactly the `other`.
    #[inline(always)]
    pub fn lerp(self, other: Self, share: f64) -> Self {
        Self(lanes(|i| other.0[i] + (self.0[i] - other.0[i]) * (1.0 - share)))
    }

    #[inline(always)]
    pub fn largest(&self) -> f64 {
        larger(larger(self.0[0].abs(), self.0[1].abs()), self.0[2].abs())
    }
}

/// Which parts of its contacts a solve needs. It pays for no others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Model {
    Frictionless,
    Friction,
    RollingResistance,
}

impl Model {
    pub fn of(contacts: &[ContactConstraint], inverse_masses: &[BodyVector]) -> Self {
        let rotates = || inverse_masses.iter().any(|inverse| inverse.surface_speed() > 0.0);
        if rotates() && contacts.iter().any(|contact| contact.rolling_resistance > 0.0) {
            Self::RollingResistance
        } else if contacts.iter().any(|contact| contact.friction > 0.0) {
            Self::Friction
        } else {
            Self::Frictionless
        }
    }
}

/// What an iteration has measured.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub residual: f64,
    pub largest_impulse: f64,
    largest_change: f64,
    /// Above zero when the impulses have moved against the gradient.
    pub overshoot: f64,
}

impl Progress {
    pub fn and(self, other: Self) -> Self {
        Self {
            residual: larger(self.residual, other.residual),
            largest_impulse: larger(self.largest_impulse, other.largest_impulse),
            largest_change: larger(self.largest_change, other.largest_change),
            overshoot: self.overshoot + other.overshoot,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Iteration {
    model: Model,
    task: Task,
    momentum: f64,
    most_impulse: f64,
    /// For the sums of impulses, and for [`Progress::overshoot`].
    quantum: Quantum,
    power_quantum: Quantum,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Task {
    WarmStart,
    Solve,
    SolveAndMeasure,
}

impl Iteration {
    /// It only gives the bodies the impulses that the contacts came with.
    pub fn warm_start(model: Model, most_impulse: f64, bounds: &Progress) -> Self {
        let quantum = Quantum::new(bounds.largest_impulse, 16);
        let task = Task::WarmStart;
        Self { model, task, momentum: 0.0, most_impulse, quantum, power_quantum: quantum }
    }

    pub fn next(self, momentum: f64, is_measured: bool, latest: &Progress) -> Self {
        Self {
            task: if is_measured { Task::SolveAndMeasure } else { Task::Solve },
            momentum,
            quantum: Quantum::new(latest.largest_impulse + 8.0 * latest.largest_change, 8),
            power_quantum: Quantum::new(latest.residual * latest.largest_change, 1 << 26),
            ..self
        }
    }
}

/// One unknown impulse in each lane.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Unknown {
    /// The impulse that a unit of missing speed adds.
    split_mass: Column,
    impulse: Column,
    /// That plus its momentum, which is what the bodies have.
    extrapolated: Column,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct NormalPart {
    bodies: [Column<u32>; 2],
    /// Among the batch's sums. A body of another batch has the last place, which nothing reads.
    places: [Column<u32>; 2],
    normal: [Column; 2],
    least_speed: Column,
    unknown: Unknown,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct TangentPart {
    friction: Column,
    wall_speed: Column,
    /// 1 where friction acts on the rims, and otherwise 0.
    lever: Column,
    unknown: Unknown,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct RollingPart {
    resistance: Column,
    arms: [Column; 2],
    unknown: Unknown,
}

/// A [`Progress`] for each lane.
#[derive(Default)]
struct Gauges {
    residual: Column,
    impulse: Column,
    change: Column,
    overshoot: Column,
}

#[derive(Default)]
pub(super) struct Batch {
    /// Of its contacts.
    pub indices: Vec<u32>,
    pub progress: Progress,
    normals: Vec<NormalPart>,
    tangents: Vec<TangentPart>,
    rollings: Vec<RollingPart>,
    sums: Vec<BodyVector>,
    /// No contact names a later body.
    last_body: usize,
    largest_impulse: f64,
    largest_split_mass: f64,
}

/// Unlike `f64::max`, this is one instruction, with the same result on every processor.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn lanes(value: impl Fn(usize) -> f64) -> Column {
    [value(0), value(1), value(2), value(3)]
}

impl Unknown {
    #[inline]
    fn set(&mut self, lane: usize, split_mass: f64, impulse: f64) {
        self.split_mass[lane] = if split_mass.is_finite() { split_mass } else { 0.0 };
        (self.impulse[lane], self.extrapolated[lane]) = (impulse, impulse);
    }

    /// Takes one step toward making the `excess` speed zero, within these bounds.
    #[inline(always)]
    fn update<const MEASURES: bool>(
        &mut self,
        excess: Column,
        [low, high]: [Column; 2],
        iteration: &Iteration,
        (gauges, counts): (&mut Gauges, &Column),
    ) {
        let Self { split_mass, impulse, extrapolated } = *self;
        let wanted = lanes(|i| extrapolated[i] - split_mass[i] * excess[i]);
        let next = lanes(|i| smaller(larger(wanted[i], low[i]), high[i]));
        let change = lanes(|i| next[i] - impulse[i]);
        self.impulse = next;
        self.extrapolated = lanes(|i| next[i] + iteration.momentum * change[i]);
        if MEASURES {
            let inverse = lanes(|i| if split_mass[i] > 0.0 { 1.0 / split_mass[i] } else { 0.0 });
            let gradient = lanes(|i| (extrapolated[i] - next[i]) * inverse[i]);
            let power = lanes(|i| iteration.power_quantum.round(gradient[i] * change[i]));
            gauges.residual = lanes(|i| larger(gauges.residual[i], gradient[i].abs()));
            gauges.impulse = lanes(|i| larger(gauges.impulse[i], next[i].abs()));
            gauges.change = lanes(|i| larger(gauges.change[i], change[i].abs()));
            gauges.overshoot = lanes(|i| gauges.overshoot[i] + power[i] * counts[i]);
        }
    }
}

impl Batch {
    /// Lays out its contacts, as the batch of this `number`.
    pub fn load(
        &mut self,
        number: usize,
        contacts: &[ContactConstraint],
        (inverse_masses, splits): (&[BodyVector], &[f64]),
        model: Model,
        is_friction_only: bool,
    ) {
        let (first, wall) = (number * PARTITION, inverse_masses.len());
        let (owned, blocks) = (PARTITION.min(wall - first), self.indices.len().div_ceil(LANES));
        let idle = NormalPart { places: [[owned as u32; LANES]; 2], ..NormalPart::default() };
        refill(&mut self.normals, blocks, idle);
        refill(
            &mut self.tangents,
            blocks * usize::from(model != Model::Frictionless),
            Default::default(),
        );
        let rolls = model == Model::RollingResistance;
        refill(&mut self.rollings, blocks * usize::from(rolls), Default::default());
        refill(&mut self.sums, owned + 1, BodyVector::ZERO);
        (self.last_body, self.largest_impulse, self.largest_split_mass) = (wall, 0.0, 0.0);

        for (place, &index) in self.indices.iter().enumerate() {
            let (contact, block, lane) = (&contacts[index as usize], place / LANES, place % LANES);
            let bodies =
                [wall.min(contact.bodies[0] as usize), wall.min(contact.bodies[1] as usize)];
            let split = |body: usize| match inverse_masses.get(body) {
                Some(inverse) => DVec2::new(inverse.0[0], inverse.surface_speed()) * splits[body],
                None => DVec2::ZERO,
            };
            let (a, b) = (split(bodies[0]), split(bodies[1]));
            let (part, impulse) = (&mut self.normals[block], contact.impulse);
            for (side, body) in bodies.into_iter().enumerate() {
                part.bodies[side][lane] = body as u32;
                part.places[side][lane] = owned.min(body.wrapping_sub(first)) as u32;
                part.normal[side][lane] = contact.normal[side];
            }
            let split_mass = (a.x + b.x).recip();
            part.least_speed[lane] = contact.least_speed;
            part.unknown.set(lane, if is_friction_only { 0.0 } else { split_mass }, impulse.normal);
            self.largest_impulse = larger(self.largest_impulse, impulse.normal);
            self.largest_split_mass =
                larger(part.unknown.split_mass[lane], self.largest_split_mass);

            if let Some(part) = self.tangents.get_mut(block) {
                let lever = if contact.ignores_spin { 0.0 } else { 1.0 };
                (part.friction[lane], part.lever[lane]) = (contact.friction, lever);
                part.wall_speed[lane] = contact.wall_speed;
                part.unknown.set(
                    lane,
                    ((a.x + b.x) + lever * (a.y + b.y)).recip(),
                    impulse.tangent,
                );
            }
            if let Some(part) = self.rollings.get_mut(block) {
                let [first, second] = contact.arms;
                (part.arms[0][lane], part.arms[1][lane]) = (first, second);
                part.resistance[lane] = contact.rolling_resistance;
                let inverse = first * first * a.y + second * second * b.y;
                part.unknown.set(lane, ROLLING_WEIGHT / inverse, impulse.rolling);
            }
        }
    }

    /// What the first iteration may measure, among bodies of up to this `speed`.
    pub fn first_bounds(&self, speed: f64) -> Progress {
        let largest_change = self.largest_split_mass * speed;
        Progress {
            residual: speed,
            largest_impulse: self.largest_impulse,
            largest_change,
            overshoot: 0.0,
        }
    }

    /// Hands the impulses back.
    pub fn store(&self, contacts: &mut [ContactConstraint]) {
        for (place, &index) in self.indices.iter().enumerate() {
            let (block, lane) = (place / LANES, place % LANES);
            contacts[index as usize].impulse = Impulse {
                normal: self.normals[block].unknown.impulse[lane],
                tangent: self.tangents.get(block).map_or(0.0, |part| part.unknown.impulse[lane]),
                rolling: self.rollings.get(block).map_or(0.0, |part| part.unknown.impulse[lane]),
            };
        }
    }

    /// Reads everybody's velocities `before` the iteration, and writes its own bodies' `after` it.
    pub fn iterate(
        &mut self,
        iteration: &Iteration,
        before: &[BodyVector],
        free: &[BodyVector],
        inverse_masses: &[BodyVector],
        after: &mut [BodyVector],
    ) {
        // Wider instructions do the same arithmetic, and so give the same bits.
        #[cfg(target_arch = "x86_64")]
        if std::is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has just been found to have the feature.
            return unsafe {
                self.iterate_with_avx2(iteration, before, free, inverse_masses, after)
            };
        }
        self.iterate_plainly(iteration, before, free, inverse_masses, after);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn iterate_with_avx2(
        &mut self,
        iteration: &Iteration,
        before: &[BodyVector],
        free: &[BodyVector],
        inverse_masses: &[BodyVector],
        after: &mut [BodyVector],
    ) {
        self.iterate_plainly(iteration, before, free, inverse_masses, after);
    }

    #[inline(always)]
    fn iterate_plainly(
        &mut self,
        iteration: &Iteration,
        before: &[BodyVector],
        free: &[BodyVector],
        inverse_masses: &[BodyVector],
        after: &mut [BodyVector],
    ) {
        use Model::{Friction, Frictionless, RollingResistance};
        match (iteration.model, iteration.task == Task::SolveAndMeasure) {
            (Frictionless, false) => self.sweep::<false, false, false>(iteration, before),
            (Frictionless, true) => self.sweep::<false, false, true>(iteration, before),
            (Friction, false) => self.sweep::<true, false, false>(iteration, before),
            (Friction, true) => self.sweep::<true, false, true>(iteration, before),
            (RollingResistance, false) => self.sweep::<true, true, false>(iteration, before),
            (RollingResistance, true) => self.sweep::<true, true, true>(iteration, before),
        }
        let bodies = after.iter_mut().zip(&mut self.sums).zip(free.iter().zip(inverse_masses));
        for ((after, sum), (free, inverse)) in bodies {
            let sum = std::mem::replace(sum, BodyVector::ZERO);
            after.0 = lanes(|i| free.0[i] + inverse.0[i] * sum.0[i]);
        }
    }

    /// Updates each contact's impulses, and adds them to its bodies' sums.
    #[inline(always)]
    fn sweep<const HAS_FRICTION: bool, const HAS_ROLLING: bool, const MEASURES: bool>(
        &mut self,
        iteration: &Iteration,
        velocities: &[BodyVector],
    ) {
        assert!(self.last_body < velocities.len());
        let (iteration, mut gauges) = (&{ *iteration }, Gauges::default());
        let (sums, wall) = (&mut self.sums[..], self.last_body as u32);
        let nowhere = sums.len() as u32 - 1;
        let (mut no_tangent, mut no_rolling) = (TangentPart::default(), RollingPart::default());
        for (block, part) in self.normals.iter_mut().enumerate() {
            let tangent = if HAS_FRICTION { &mut self.tangents[block] } else { &mut no_tangent };
            let rolling = if HAS_ROLLING { &mut self.rollings[block] } else { &mut no_rolling };
            let [normal_x, normal_y] = part.normal;

            if MEASURES || iteration.task != Task::WarmStart {
                // SAFETY: `load` names no body after the last, which has just been found to be there.
                let of = |side: usize, i: usize| unsafe {
                    velocities.get_unchecked(part.bodies[side][i] as usize)
                };
                let relative = |axis: usize| lanes(|i| of(0, i).0[axis] - of(1, i).0[axis]);
                let (x, y) = (relative(0), relative(1));
                let surface_speeds =
                    [lanes(|i| of(0, i).surface_speed()), lanes(|i| of(1, i).surface_speed())];
                // Each side counts half, so that a contact in two batches counts as any other.
                let counts = lanes(|i| {
                    let (first, second) =
                        (part.places[0][i] != nowhere, part.places[1][i] != nowhere);
                    f64::from(u8::from(first) + u8::from(second | (part.bodies[1][i] == wall)))
                });

                // n·(va - vb) ≥ least speed, with an impulse that is not negative.
                let excess =
                    lanes(|i| normal_x[i] * x[i] + normal_y[i] * y[i] - part.least_speed[i]);
                let bounds = [[0.0; LANES], [iteration.most_impulse; LANES]];
                part.unknown.update::<MEASURES>(excess, bounds, iteration, (&mut gauges, &counts));
                let push = part.unknown.impulse;
                let within =
                    |share: Column| [lanes(|i| -share[i] * push[i]), lanes(|i| share[i] * push[i])];
                if HAS_FRICTION {
                    // No slip, as far as μ times the push can stop it.
                    let slip = lanes(|i| {
                        let turning =
                            tangent.lever[i] * (surface_speeds[0][i] + surface_speeds[1][i]);
                        (normal_x[i] * y[i] - normal_y[i] * x[i]) - turning - tangent.wall_speed[i]
                    });
                    let bounds = within(tangent.friction);
                    tangent.unknown.update::<MEASURES>(
                        slip,
                        bounds,
                        iteration,
                        (&mut gauges, &counts),
                    );
                }
                if HAS_ROLLING {
                    // No rolling, likewise.
                    let roll = lanes(|i| {
                        rolling.arms[0][i] * surface_speeds[0][i]
                            - rolling.arms[1][i] * surface_speeds[1][i]
                    });
                    let bounds = within(rolling.resistance);
                    rolling.unknown.update::<MEASURES>(
                        roll,
                        bounds,
                        iteration,
                        (&mut gauges, &counts),
                    );
                }
            }

            let round = |column: Column| lanes(|i| iteration.quantum.round(column[i]));
            let (push, friction_impulse) =
                (part.unknown.extrapolated, tangent.unknown.extrapolated);
            let (mut x, mut y) =
                (lanes(|i| normal_x[i] * push[i]), lanes(|i| normal_y[i] * push[i]));
            let mut twists = [[0.0; LANES]; 2];
            if HAS_FRICTION {
                (x, y) = (
                    lanes(|i| x[i] - normal_y[i] * friction_impulse[i]),
                    lanes(|i| y[i] + normal_x[i] * friction_impulse[i]),
                );
                twists = [round(lanes(|i| -tangent.lever[i] * friction_impulse[i])); 2];
            }
            if HAS_ROLLING {
                let brake = |side: usize| {
                    round(lanes(|i| rolling.arms[side][i] * rolling.unknown.extrapolated[i]))
                };
                let [first, second] = [brake(0), brake(1)];
                twists = [lanes(|i| twists[0][i] + first[i]), lanes(|i| twists[1][i] - second[i])];
            }
            let (x, y) = (round(x), round(y));
            for i in 0..LANES {
                for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
                    // SAFETY: `load` has given every lane a place among the sums.
                    let sum = unsafe { sums.get_unchecked_mut(part.places[side][i] as usize) };
                    (sum.0[0], sum.0[1]) = (sum.0[0] + sign * x[i], sum.0[1] + sign * y[i]);
                    if HAS_FRICTION {
                        sum.0[2] += twists[side][i];
                    }
                }
            }
        }
        let lane = |i: usize| Progress {
            residual: gauges.residual[i],
            largest_impulse: gauges.impulse[i],
            largest_change: gauges.change[i],
            overshoot: gauges.overshoot[i],
        };
        self.progress = (0..LANES).map(lane).fold(Progress::default(), Progress::and);
    }
}

fn refill<T: Clone>(buffer: &mut Vec<T>, count: usize, value: T) {
    buffer.clear();
    buffer.resize(count, value);
}
