//! One thread's share of the contact solver, laid out as columns for vector instructions.
//!
//! A batch owns a run of bodies, and has every contact that acts on them. A contact between two
//! batches is in both, and each copy gets the same bits.

use bevy::math::DVec2;
use fearless_simd::{Level, Simd, dispatch};

use super::{
    block::{Block, BodyImpulses, HingePart, Lanes, NormalPart, RollingPart, TangentPart},
    body_vector::BodyVector,
    contact_constraint::{ContactConstraint, ROLLING_WEIGHT},
    iteration::{Iteration, Model, Problem, Progress},
    precision::{Column, Real},
    subdomain::{Split, Subdomain},
};
use crate::physics::{
    exact_sum::{larger, smaller},
    storage::buffers::refill,
};

/// This many blocks of contacts are updated before their impulses are summed. Each of the two loops
/// is then short enough for the processor to overlap its turns.
const RUN: usize = 8;

#[derive(Default)]
pub(super) struct Batch<R: Real> {
    pub progress: Progress,
    /// The highest speed that a body has, or that a contact asks for.
    pub top_speed: f64,
    normals: Vec<NormalPart<R>>,
    tangents: Vec<TangentPart<R>>,
    rollings: Vec<RollingPart<R>>,
    hinges: Vec<HingePart<R>>,
    /// Each side of a contact counts once, so that a contact in two batches counts as any other.
    counts: Vec<Column<R>>,
    /// These three hold the numbers of the batch's own bodies. The sums have room for one more.
    free: Vec<R>,
    inverse_masses: Vec<R>,
    sums: Vec<Column<R>>,
    given: [BodyImpulses<R>; RUN],
    /// How many numbers an iteration may read: those of every body, and the wall's.
    readable: usize,
    stride: usize,
    largest_split_mass: f64,
    /// A bound on how far the first iteration moves an impulse from the warm start.
    largest_step: f64,
}

impl<R: Real> Batch<R> {
    /// Lays out a subdomain, and fills in the velocities of its bodies `before` the first iteration.
    /// `starts` are the velocities of all bodies with the warm start, and then the wall's.
    pub fn load(
        &mut self,
        own: &Subdomain,
        problem: &Problem,
        splits: &[Split],
        starts: &[BodyVector],
        before: &mut [R],
    ) {
        let (bodies, stride) = (own.bodies.clone(), problem.model.stride());
        (self.readable, self.stride) = (starts.len() * stride, stride);
        self.sums.resize(((bodies.len() + 1) * stride).div_ceil(R::LANES), Column::default());
        self.inverse_masses.resize(before.len(), R::default());
        pack(&problem.inverse_masses[bodies.clone()], stride, &mut self.inverse_masses);
        if R::IS_CORRECTION {
            before.fill(R::default());
        } else {
            self.free.resize(before.len(), R::default());
            pack(&problem.free[bodies.clone()], stride, &mut self.free);
            pack(&starts[bodies.clone()], stride, before);
        }
        self.top_speed = problem.free[bodies].iter().map(BodyVector::largest).fold(0.0, larger);
        self.load_contacts(own, problem, splits, starts);
    }

    fn load_contacts(
        &mut self,
        own: &Subdomain,
        problem: &Problem,
        splits: &[Split],
        starts: &[BodyVector],
    ) {
        let Problem { contacts, inverse_masses, model, .. } = *problem;
        let (first, owned, wall) = (own.bodies.start, own.bodies.len(), inverse_masses.len());
        let (blocks, stride) = (own.contacts.len().div_ceil(R::LANES), self.stride);
        let mut idle = NormalPart::<R>::default();
        idle.places.iter_mut().for_each(|side| side.as_mut().fill((owned * stride) as u32));
        refill(&mut self.normals, blocks, idle);
        refill(&mut self.counts, blocks, Column::default());
        let (rubs, rolls) = (model != Model::Frictionless, model.has_rolling());
        refill(&mut self.tangents, blocks * usize::from(rubs), TangentPart::default());
        refill(&mut self.rollings, blocks * usize::from(rolls), RollingPart::default());
        refill(
            &mut self.hinges,
            blocks * usize::from(model == Model::Hinged),
            HingePart::default(),
        );
        let (mut top_speed, mut largest_split_mass, mut largest_step) = (self.top_speed, 0.0, 0.0);

        // A lane takes consecutive contacts, so that one body's contacts fall in different blocks,
        // and their sums need not wait for each other.
        for (block, part) in self.normals.iter_mut().enumerate() {
            for lane in 0..R::LANES {
                let Some(&index) = own.contacts.get(lane * blocks + block) else { break };
                let contact = &contacts[index as usize];
                let ContactConstraint { normal, impulse, arms, .. } = *contact;
                let (mut sides, mut count) = ([DVec2::ZERO; 2], 0);
                let bodies = contact.bodies.map(|body| wall.min(body as usize));
                for (side, body) in bodies.into_iter().enumerate() {
                    let place = owned.min(body.wrapping_sub(first));
                    part.bodies[side].as_mut()[R::PAIRS[lane]] = (body * stride) as u32;
                    part.places[side].as_mut()[R::PAIRS[lane]] = (place * stride) as u32;
                    part.normal[side].0[lane] = R::of(normal[side]);
                    count += u8::from((place < owned) | (body == wall));
                    if let Some(inverse) = inverse_masses.get(body) {
                        sides[side] = DVec2::new(inverse.0[0], inverse.surface_speed())
                            * splits[body].of(contact, side);
                    }
                }
                self.counts[block].0[lane] = R::of(count.into());
                let ([a, b], [start_a, start_b]) = (sides, bodies.map(|body| &starts[body]));
                let (relative, spins) = (
                    start_a.linear() - contact.second_velocity(start_b.linear()),
                    [start_a.surface_speed(), start_b.surface_speed()],
                );
                let travel = a.x + b.x * contact.second_shares();
                let split_mass =
                    Some(travel.x.recip()).filter(|it| it.is_finite() && !problem.is_friction_only);
                let split_mass = split_mass.unwrap_or(0.0);
                let step = part.unknown.set(
                    lane,
                    split_mass,
                    contact.least_speed,
                    impulse.normal,
                    normal.dot(relative),
                );
                top_speed =
                    larger(larger(contact.least_speed, contact.wall_speed.abs()), top_speed);
                largest_split_mass = larger(split_mass, largest_split_mass);
                largest_step = larger(larger(step, smaller(-step, impulse.normal)), largest_step);
                largest_step = larger(impulse.normal - problem.most_impulse, largest_step);

                if let Some(part) = self.tangents.get_mut(block) {
                    let lever = if contact.ignores_spin { 0.0 } else { 1.0 };
                    (part.friction.0[lane], part.lever.0[lane]) =
                        (R::of(contact.friction), R::of(lever));
                    let inverse = travel.y + lever * (a.y + b.y);
                    let slip = normal.perp_dot(relative) - lever * (spins[0] + spins[1]);
                    let step = part.unknown.set(
                        lane,
                        inverse.recip(),
                        contact.wall_speed,
                        impulse.tangent,
                        slip,
                    );
                    let excess = impulse.tangent.abs() - contact.friction * impulse.normal;
                    largest_step = larger(larger(excess, step.abs()), largest_step);
                }
                if let Some(part) = self.hinges.get_mut(block) {
                    part.set(lane, contact, problem.most_impulse);
                }
                if let Some(part) = self.rollings.get_mut(block) {
                    (part.arms[0].0[lane], part.arms[1].0[lane]) = (R::of(arms[0]), R::of(arms[1]));
                    part.resistance.0[lane] = R::of(contact.rolling_resistance);
                    let inverse = arms[0] * arms[0] * a.y + arms[1] * arms[1] * b.y;
                    let roll = arms[0] * spins[0] - arms[1] * spins[1];
                    let step = part.unknown.set(
                        lane,
                        ROLLING_WEIGHT / inverse,
                        0.0,
                        impulse.rolling,
                        roll,
                    );
                    let excess =
                        impulse.rolling.abs() - contact.rolling_resistance * impulse.normal;
                    largest_step = larger(larger(excess, step.abs()), largest_step);
                }
            }
        }
        (self.top_speed, self.largest_split_mass, self.largest_step) =
            (top_speed, largest_split_mass, largest_step);
    }

    /// Bounds on what the first iteration may measure, among bodies of up to this `speed`, with a
    /// warm start of up to this `impulse`.
    pub fn first_bounds(&self, speed: f64, impulse: f64) -> Progress {
        Progress {
            residual: speed,
            largest_impulse: if R::IS_CORRECTION { self.largest_step } else { impulse },
            largest_change: self.largest_split_mass * speed,
            overshoot: 0.0,
        }
    }

    /// Copies the solved impulses to those of some `contacts` whose first body is its own. They begin
    /// at the index `first`.
    pub fn store_impulses(
        &self,
        own: &Subdomain,
        contacts: &mut [ContactConstraint],
        first: usize,
    ) {
        let [start, end] = [first, first + contacts.len()]
            .map(|end| own.contacts.partition_point(|&index| (index as usize) < end));
        let blocks = self.normals.len().max(1);
        let (mut lane, mut block) = (start / blocks, start % blocks);
        for &index in &own.contacts[start..end] {
            let ContactConstraint { bodies, impulse, .. } = &mut contacts[index as usize - first];
            if own.bodies.contains(&(bodies[0] as usize)) {
                impulse.normal = self.normals[block].unknown.get(lane, impulse.normal);
                impulse.tangent = self
                    .tangents
                    .get(block)
                    .map_or(0.0, |it| it.unknown.get(lane, impulse.tangent));
                impulse.rolling = self
                    .rollings
                    .get(block)
                    .map_or(0.0, |it| it.unknown.get(lane, impulse.rolling));
            }
            (lane, block) = if block + 1 == blocks { (lane + 1, 0) } else { (lane, block + 1) };
        }
    }

    /// Turns its bodies' `velocities` with the warm start into those after the latest iteration. This
    /// step is always in double precision, which keeps momentum to rounding.
    pub fn store_velocities(
        &mut self,
        own: &Subdomain,
        problem: &Problem,
        velocities: &mut [BodyVector],
    ) {
        let sums = Column::numbers(&mut self.sums).chunks_exact(self.stride);
        for ((velocity, sum), body) in velocities.iter_mut().zip(sums).zip(own.bodies.clone()) {
            let torque = sum.get(2).map_or(0.0, |&torque| torque.into());
            let impulse = BodyVector::new(DVec2::new(sum[0].into(), sum[1].into()), torque);
            let start = if R::IS_CORRECTION { *velocity } else { problem.free[body] };
            *velocity =
                problem.on_cloth(body, start.pushed(&problem.inverse_masses[body], &impulse));
        }
    }

    /// Reads everybody's velocities `before` the iteration, and writes its own bodies' `after` it.
    pub fn iterate(&mut self, level: Level, iteration: &Iteration, before: &[R], after: &mut [R]) {
        assert!(self.readable <= before.len() && self.stride == iteration.model.stride());
        // Wider instructions do the same arithmetic, and so give the same bits.
        dispatch!(level, simd => self.iterate_with(simd, iteration, before, after));
    }

    #[inline(always)]
    fn iterate_with<S: Simd>(&mut self, simd: S, it: &Iteration, before: &[R], after: &mut [R]) {
        self.sums.fill(Column::default());
        match it.is_measured {
            true => self.sweep_model::<S, true>(simd, it, before),
            false => self.sweep_model::<S, false>(simd, it, before),
        }
        let own = after.iter_mut().zip(&*Column::numbers(&mut self.sums)).zip(&self.inverse_masses);
        if R::IS_CORRECTION {
            own.for_each(|((after, &sum), &inverse)| *after = inverse * sum);
        } else {
            own.zip(&self.free)
                .for_each(|(((after, &sum), &inverse), &free)| *after = free + inverse * sum);
        }
    }

    #[inline(always)]
    fn sweep_model<S: Simd, const MEASURES: bool>(
        &mut self,
        simd: S,
        it: &Iteration,
        before: &[R],
    ) {
        match it.model {
            Model::Frictionless => self.sweep::<S, false, false, false, MEASURES>(simd, it, before),
            Model::Friction => self.sweep::<S, true, false, false, MEASURES>(simd, it, before),
            Model::RollingResistance => {
                self.sweep::<S, true, true, false, MEASURES>(simd, it, before)
            }
            Model::Hinged => self.sweep::<S, true, true, true, MEASURES>(simd, it, before),
        }
    }

    /// Updates each contact's impulses, and adds them to its bodies' sums.
    #[inline(always)]
    fn sweep<
        S: Simd,
        const HAS_FRICTION: bool,
        const HAS_ROLLING: bool,
        const HAS_HINGES: bool,
        const MEASURES: bool,
    >(
        &mut self,
        simd: S,
        iteration: &Iteration,
        velocities: &[R],
    ) {
        let mut lanes = Lanes::new(simd, iteration);
        let (mut no_tangent, mut no_rolling) = (TangentPart::default(), RollingPart::default());
        let no_hinge = HingePart::default();
        let (sums, given) = (Column::numbers(&mut self.sums).as_mut_ptr(), &mut self.given);
        let (tangents, rollings) = (&mut self.tangents[..], &mut self.rollings[..]);
        for (run, (parts, counts)) in
            self.normals.chunks_mut(RUN).zip(self.counts.chunks(RUN)).enumerate()
        {
            for (number, ((part, counts), given)) in
                (run * RUN..).zip(parts.iter_mut().zip(counts).zip(&mut *given))
            {
                let tangent = if HAS_FRICTION { &mut tangents[number] } else { &mut no_tangent };
                let rolling = if HAS_ROLLING { &mut rollings[number] } else { &mut no_rolling };
                let hinge = if HAS_HINGES { &self.hinges[number] } else { &no_hinge };
                let mut block = Block::<R, HAS_FRICTION, HAS_ROLLING, HAS_HINGES> {
                    part,
                    tangent,
                    rolling,
                    hinge,
                    counts,
                };
                // SAFETY: `load` names only what is readable, and `iterate` has found that there.
                unsafe { block.update::<S, MEASURES>(velocities.as_ptr(), &mut lanes) };
                block.body_impulses(&lanes, given);
            }
            for (part, given) in parts.iter().zip(&mut *given) {
                // SAFETY: `load` has given every lane a place among the sums.
                unsafe { given.add_to::<S, HAS_FRICTION, HAS_ROLLING>(simd, sums, &part.places) };
            }
        }
        if MEASURES {
            self.progress = lanes.progress();
        }
    }
}

/// Copies the first numbers of each of the `bodies`.
fn pack<R: Real>(bodies: &[BodyVector], stride: usize, numbers: &mut [R]) {
    for (numbers, body) in numbers.chunks_exact_mut(stride).zip(bodies) {
        numbers.iter_mut().zip(body.0).for_each(|(number, own)| *number = R::of(own));
    }
}
