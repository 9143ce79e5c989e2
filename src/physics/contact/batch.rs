//! One thread's share of the contact solver, laid out as columns for vector instructions.
//!
//! A batch owns a run of bodies, and has every contact that acts on them. A contact between two
//! batches is in both, and each copy gets the same bits.

use std::ops::Range;

use bevy::math::DVec2;

use super::{
    block::{
        Block, BodyImpulses, BodyVector, LANES, LaneProgress, NormalPart, Offset, RollingPart,
        TangentPart, lanes,
    },
    contact_constraint::{ContactConstraint, Impulse, ROLLING_WEIGHT},
    iteration::{Iteration, Model, Progress, Task},
};
use crate::physics::{exact_sum::larger, storage::buffers::refill};

/// This many blocks of contacts are updated before their impulses are summed. Each of the two loops
/// is then plain enough for the compiler to keep in vector registers.
const RUN: usize = 32;

/// The run of bodies that a batch owns.
pub(super) struct OwnBodies<'a> {
    pub free: &'a [BodyVector],
    pub inverse_masses: &'a [BodyVector],
    /// Their velocities after the iteration.
    pub after: &'a mut [BodyVector],
}

#[derive(Default)]
pub(super) struct Batch {
    /// The indices of the batch's contacts.
    pub indices: Vec<u32>,
    pub progress: Progress,
    normals: Vec<NormalPart>,
    tangents: Vec<TangentPart>,
    rollings: Vec<RollingPart>,
    sums: Vec<BodyVector>,
    given: [BodyImpulses; RUN],
    /// The highest body number that a contact may have.
    last_body: usize,
    largest_impulse: f64,
    largest_split_mass: f64,
}

impl Batch {
    /// Lays out the contacts of a batch that has the `owned` bodies.
    pub fn load(
        &mut self,
        owned: Range<usize>,
        contacts: &[ContactConstraint],
        inverse_masses: &[BodyVector],
        splits: &[f64],
        model: Model,
        is_friction_only: bool,
    ) {
        let (first, wall) = (owned.start, inverse_masses.len());
        let (owned, blocks) = (owned.len(), self.indices.len().div_ceil(LANES));
        let idle = NormalPart { places: [[Offset::of(owned); LANES]; 2], ..NormalPart::default() };
        refill(&mut self.normals, blocks, idle);
        let has_friction = model != Model::Frictionless;
        refill(&mut self.tangents, blocks * usize::from(has_friction), Default::default());
        let rolls = model == Model::RollingResistance;
        refill(&mut self.rollings, blocks * usize::from(rolls), Default::default());
        refill(&mut self.sums, owned + 1, BodyVector::ZERO);
        (self.last_body, self.largest_impulse, self.largest_split_mass) = (wall, 0.0, 0.0);

        for (index, block, lane) in places(&self.indices) {
            let contact = &contacts[index];
            let bodies =
                [wall.min(contact.bodies[0] as usize), wall.min(contact.bodies[1] as usize)];
            let split = |body: usize| match inverse_masses.get(body) {
                Some(inverse) => DVec2::new(inverse.0[0], inverse.surface_speed()) * splits[body],
                None => DVec2::ZERO,
            };
            let (a, b) = (split(bodies[0]), split(bodies[1]));
            let (part, impulse) = (&mut self.normals[block], contact.impulse);
            for (side, body) in bodies.into_iter().enumerate() {
                part.bodies[side][lane] = Offset::of(body);
                part.places[side][lane] = Offset::of(owned.min(body.wrapping_sub(first)));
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
                let inverse = (a.x + b.x) + lever * (a.y + b.y);
                part.unknown.set(lane, inverse.recip(), impulse.tangent);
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

    /// Bounds on what the first iteration may measure, among bodies of up to this `speed`.
    pub fn first_bounds(&self, speed: f64) -> Progress {
        let largest_change = self.largest_split_mass * speed;
        Progress {
            residual: speed,
            largest_impulse: self.largest_impulse,
            largest_change,
            overshoot: 0.0,
        }
    }

    /// Copies the solved impulses to the `contacts`.
    pub fn store(&self, contacts: &mut [ContactConstraint]) {
        for (index, block, lane) in places(&self.indices) {
            contacts[index].impulse = Impulse {
                normal: self.normals[block].unknown.impulse[lane],
                tangent: self.tangents.get(block).map_or(0.0, |part| part.unknown.impulse[lane]),
                rolling: self.rollings.get(block).map_or(0.0, |part| part.unknown.impulse[lane]),
            };
        }
    }

    /// Reads everybody's velocities `before` the iteration, and writes those of its `own` bodies.
    pub fn iterate(&mut self, iteration: &Iteration, before: &[BodyVector], own: OwnBodies) {
        // Wider instructions do the same arithmetic, and so give the same bits.
        #[cfg(target_arch = "x86_64")]
        if std::is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has just been found to have the feature.
            return unsafe { self.iterate_with_avx2(iteration, before, own) };
        }
        self.iterate_plainly(iteration, before, own);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn iterate_with_avx2(&mut self, iteration: &Iteration, before: &[BodyVector], own: OwnBodies) {
        self.iterate_plainly(iteration, before, own);
    }

    #[inline(always)]
    fn iterate_plainly(&mut self, iteration: &Iteration, before: &[BodyVector], own: OwnBodies) {
        use Model::{Friction, Frictionless, RollingResistance};
        match (iteration.model, iteration.task == Task::SolveAndMeasure) {
            (Frictionless, false) => self.sweep::<false, false, false>(iteration, before),
            (Frictionless, true) => self.sweep::<false, false, true>(iteration, before),
            (Friction, false) => self.sweep::<true, false, false>(iteration, before),
            (Friction, true) => self.sweep::<true, false, true>(iteration, before),
            (RollingResistance, false) => self.sweep::<true, true, false>(iteration, before),
            (RollingResistance, true) => self.sweep::<true, true, true>(iteration, before),
        }
        let OwnBodies { free, inverse_masses, after } = own;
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
        let (iteration, mut progress) = (&{ *iteration }, LaneProgress::default());
        let (wall, nowhere) = (Offset::of(self.last_body), Offset::of(self.sums.len() - 1));
        let (mut no_tangent, mut no_rolling) = (TangentPart::default(), RollingPart::default());
        let (sums, given) = (self.sums.as_mut_ptr(), &mut self.given[..RUN]);
        for (run, parts) in self.normals.chunks_mut(RUN).enumerate() {
            for (block, (part, given)) in (run * RUN..).zip(parts.iter_mut().zip(&mut *given)) {
                let tangent =
                    if HAS_FRICTION { &mut self.tangents[block] } else { &mut no_tangent };
                let rolling = if HAS_ROLLING { &mut self.rollings[block] } else { &mut no_rolling };
                let mut block = Block::<HAS_FRICTION, HAS_ROLLING> { part, tangent, rolling };
                if MEASURES || iteration.task != Task::WarmStart {
                    // SAFETY: `load` names no body after the last, which has been found to be there.
                    let of =
                        |body: Offset| unsafe { &*velocities.as_ptr().byte_add(body.0 as usize) };
                    // Each side counts half, so that a contact in two batches counts as any other.
                    let NormalPart { bodies, places: [first, second], .. } = *block.part;
                    let counts = lanes(|i| {
                        let has_second = (second[i] != nowhere) | (bodies[1][i] == wall);
                        f64::from(u8::from(first[i] != nowhere) + u8::from(has_second))
                    });
                    block.update::<MEASURES>(of, iteration, &mut progress, &counts);
                }
                block.body_impulses(iteration.quantum, given);
            }
            for (part, BodyImpulses { x, y, torques }) in parts.iter().zip(&*given) {
                for i in 0..LANES {
                    let (x, y) = (x[i], y[i]);
                    for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
                        // SAFETY: `load` has given every lane a place among the sums.
                        let sum = unsafe { &mut *sums.byte_add(part.places[side][i].0 as usize) };
                        (sum.0[0], sum.0[1]) = (sum.0[0] + sign * x, sum.0[1] + sign * y);
                        if HAS_FRICTION {
                            sum.0[2] += torques[side][i];
                        }
                    }
                }
            }
        }
        let lane = |i: usize| Progress {
            residual: progress.residual[i],
            largest_impulse: progress.impulse[i],
            largest_change: progress.change[i],
            overshoot: progress.overshoot[i],
        };
        self.progress = (0..LANES).map(lane).fold(Progress::default(), Progress::and);
    }
}

/// Gives each contact's index, block and lane. A lane takes consecutive contacts, so that one
/// body's contacts fall in different blocks, and their sums need not wait for each other.
fn places(indices: &[u32]) -> impl Iterator<Item = (usize, usize, usize)> {
    let blocks = indices.len().div_ceil(LANES);
    let places = (0..blocks).flat_map(move |block| (0..LANES).map(move |lane| (block, lane)));
    places.filter_map(move |(block, lane)| {
        Some((*indices.get(lane * blocks + block)? as usize, block, lane))
    })
}
