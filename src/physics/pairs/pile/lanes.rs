//! Contacts between circles, laid out as columns for the processor's vector instructions.

use bevy::math::{DVec2, Mat4, Vec2};

use super::{PART, body::States, contact::Contact, jolts::Jolt, step::Step};

const LANES: usize = 8;
type Column<T = f32> = [T; LANES];

/// Blocks go through each stage this many at a time, so that none waits for its own last result.
const RUN: usize = 8;

#[derive(Default)]
pub(super) struct Lanes {
    blocks: Vec<Block>,
    count: usize,
    /// No block names a later body.
    last_body: u32,
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Block {
    bodies: [Column<u32>; 2],
    /// Where in the [`Forces`] each body's share goes.
    places: [Column<u16>; 2],
    offset: [Column; 2],
    radius: Column,
    size: Column,
    mass: Column,
    least_impact: Column,
    spring: Column,
    shear: Column,
    firmness: Column,
    arms: [Column; 2],
}

/// What passes from one stage of a block's substep to the next.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Draft {
    /// The parts of [`Contact::relative`].
    relative: [Column; 4],
    rims: [Column; 2],
    force: [Column; 2],
    twists: [Column; 2],
    urgency: Column,
    rubbing: Column,
}

/// The force on each of a part's bodies. Place [`PART`] takes those on other parts' bodies. The
/// length is a power of two, so that a mask can stand in for a bounds check.
pub(super) type Forces<T = DVec2> = [T; 2 * PART];

/// Where a part's contacts leave their effects.
pub(super) struct Outlet<'a> {
    pub forces: &'a mut Forces,
    pub twists: &'a mut Forces<f64>,
    pub jolts: &'a mut Vec<Jolt>,
    /// The power of friction.
    pub rubbing: f64,
}

impl Outlet<'_> {
    /// The force must be rounded for exact sums.
    #[inline(always)]
    pub fn add(&mut self, places: [u16; 2], force: DVec2) {
        let [a, b] = places.map(|place| usize::from(place) % self.forces.len());
        self.forces[a] += force;
        self.forces[b] -= force;
    }

    #[inline(always)]
    pub fn twist(&mut self, places: [u16; 2], twists: [f32; 2], step: &Step) {
        for side in 0..2 {
            self.twists[usize::from(places[side]) % (2 * PART)] +=
                step.quantum.round(twists[side].into());
        }
    }
}

impl Block {
    /// Its contacts are wide open, and do nothing.
    const IDLE: Self = Self {
        bodies: [[0; LANES]; 2],
        places: [[PART as u16; LANES]; 2],
        offset: [[1.0; LANES]; 2],
        radius: [0.0; LANES],
        size: [0.0; LANES],
        mass: [1.0; LANES],
        least_impact: [1.0; LANES],
        spring: [0.0; LANES],
        shear: [0.0; LANES],
        firmness: [1.0; LANES],
        arms: [[0.0; LANES]; 2],
    };

    #[inline(always)]
    fn get(&self, lane: usize) -> Contact {
        Contact {
            bodies: [self.bodies[0][lane], self.bodies[1][lane]],
            offset: Vec2::new(self.offset[0][lane], self.offset[1][lane]),
            radius: self.radius[lane],
            size: self.size[lane],
            mass: self.mass[lane],
            least_impact: self.least_impact[lane],
            spring: self.spring[lane],
            shear: self.shear[lane],
            firmness: self.firmness[lane],
            arms: [self.arms[0][lane], self.arms[1][lane]],
        }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, contact: &Contact) {
        [self.bodies[0][lane], self.bodies[1][lane]] = contact.bodies;
        [self.places[0][lane], self.places[1][lane]] = contact.places();
        [self.offset[0][lane], self.offset[1][lane]] = contact.offset.to_array();
        (self.radius[lane], self.size[lane]) = (contact.radius, contact.size);
        (self.mass[lane], self.least_impact[lane]) = (contact.mass, contact.least_impact);
        (self.spring[lane], self.shear[lane]) = (contact.spring, contact.shear);
        self.firmness[lane] = contact.firmness;
        [self.arms[0][lane], self.arms[1][lane]] = contact.arms;
    }

    /// # Safety
    /// `states` must reach to every body that the block names.
    #[inline(always)]
    unsafe fn gather<const SPINS: bool>(&self, states: &States, draft: &mut Draft) {
        // SAFETY: the caller has promised it.
        let state = |body: u32| unsafe { *states.travel.get_unchecked(body as usize) };
        let row = |lane: usize| state(self.bodies[0][lane]) - state(self.bodies[1][lane]);
        for (rims, bodies) in draft.rims.iter_mut().zip(&self.bodies).filter(|_| SPINS) {
            for (rim, &body) in rims.iter_mut().zip(bodies) {
                // SAFETY: likewise.
                *rim = unsafe { *states.rims.get_unchecked(body as usize) };
            }
        }
        for quad in [0, 4] {
            let rows = Mat4::from_cols(row(quad), row(quad + 1), row(quad + 2), row(quad + 3));
            for (part, column) in draft.relative.iter_mut().enumerate() {
                rows.transpose().col(part).write_to_slice(&mut column[quad..]);
            }
        }
    }

    #[inline(always)]
    fn act<const RUBS: bool, const SPINS: bool>(&mut self, draft: &mut Draft, step: &Step) {
        let [x, y, speed_x, speed_y] = &draft.relative;
        for lane in 0..LANES {
            let mut contact = self.get(lane);
            let separation = contact.round_separation(Vec2::new(x[lane], y[lane]));
            let rims = [draft.rims[0][lane], draft.rims[1][lane]];
            let effect = contact.act::<RUBS, SPINS>(
                separation,
                (Vec2::new(speed_x[lane], speed_y[lane]), rims),
                step,
            );
            self.spring[lane] = contact.spring;
            [draft.force[0][lane], draft.force[1][lane]] = effect.force.to_array();
            draft.urgency[lane] = Jolt::urgency(&effect);
            if RUBS {
                (self.shear[lane], draft.rubbing[lane]) = (contact.shear, effect.rubbing);
            }
            if SPINS {
                [draft.twists[0][lane], draft.twists[1][lane]] = effect.twists;
            }
        }
    }

    #[inline(always)]
    fn scatter<const RUBS: bool, const SPINS: bool>(
        &self,
        draft: &Draft,
        step: &Step,
        outlet: &mut Outlet,
    ) {
        for lane in 0..LANES {
            let force = Vec2::new(draft.force[0][lane], draft.force[1][lane]).as_dvec2();
            let places = [self.places[0][lane], self.places[1][lane]];
            outlet.add(places, force.map(|part| step.quantum.round(part)));
            if SPINS {
                outlet.twist(places, [draft.twists[0][lane], draft.twists[1][lane]], step);
            }
        }
        if draft.urgency.iter().fold(false, |any, &urgency| any | (urgency > 0.0)) {
            self.note_jolts(draft, outlet.jolts);
        }
        if RUBS && step.keeps_ledger {
            outlet.rubbing += f64::from(draft.rubbing.iter().sum::<f32>());
        }
    }

    #[cold]
    fn note_jolts(&self, draft: &Draft, jolts: &mut Vec<Jolt>) {
        jolts.extend((0..LANES).filter_map(|lane| Jolt::new(&self.get(lane), draft.urgency[lane])));
    }
}

impl Lanes {
    pub fn clear(&mut self) {
        self.blocks.clear();
        (self.count, self.last_body) = (0, 0);
    }

    #[inline]
    pub fn push(&mut self, contact: &Contact) {
        if self.count.is_multiple_of(LANES) {
            self.blocks.push(Block::IDLE);
        }
        self.blocks[self.count / LANES].set(self.count % LANES, contact);
        self.count += 1;
        self.last_body = self.last_body.max(contact.bodies[0]).max(contact.bodies[1]);
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Contact> {
        (0..self.count).map(|index| self.blocks[index / LANES].get(index % LANES))
    }

    #[inline]
    pub fn set_masses(&mut self, mut mass: impl FnMut(&Contact) -> f32) {
        for index in 0..self.count {
            let block = &mut self.blocks[index / LANES];
            block.mass[index % LANES] = mass(&block.get(index % LANES));
        }
    }

    /// Wider instructions do the same arithmetic, and so give the same bits.
    pub fn act<const RUBS: bool, const SPINS: bool>(
        &mut self,
        states: &States,
        step: &Step,
        outlet: &mut Outlet,
    ) {
        #[cfg(target_arch = "x86_64")]
        if std::is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has just been found to have the feature.
            return unsafe { self.act_with_avx2::<RUBS, SPINS>(states, step, outlet) };
        }
        self.act_plainly::<RUBS, SPINS>(states, step, outlet);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn act_with_avx2<const RUBS: bool, const SPINS: bool>(
        &mut self,
        states: &States,
        step: &Step,
        outlet: &mut Outlet,
    ) {
        self.act_plainly::<RUBS, SPINS>(states, step, outlet);
    }

    #[inline(always)]
    fn act_plainly<const RUBS: bool, const SPINS: bool>(
        &mut self,
        states: &States,
        step: &Step,
        outlet: &mut Outlet,
    ) {
        assert!((self.last_body as usize) < states.travel.len().min(states.rims.len()));
        let (mut drafts, step) = ([Draft::default(); RUN], &{ *step });
        for run in self.blocks.chunks_mut(RUN) {
            for (block, draft) in run.iter().zip(&mut drafts) {
                // SAFETY: the last body has just been found to have a state.
                unsafe { block.gather::<SPINS>(states, draft) };
            }
            for (block, draft) in run.iter_mut().zip(&mut drafts) {
                block.act::<RUBS, SPINS>(draft, step);
            }
            for (block, draft) in run.iter().zip(&drafts) {
                block.scatter::<RUBS, SPINS>(draft, step, outlet);
            }
        }
    }
}
