//! Contacts between circles, laid out as columns for the processor's vector instructions.

use bevy::math::{DVec2, Vec2, Vec4};

use super::{contact::Contact, jolts::Jolt, step::Step};

const LANES: usize = 8;
type Column<T = f32> = [T; LANES];

#[derive(Default)]
pub(super) struct Lanes {
    blocks: Vec<Block>,
    count: usize,
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Block {
    bodies: [Column<u32>; 2],
    offset: [Column; 2],
    radius: Column,
    size: Column,
    mass: Column,
    least_impact: Column,
    spring: Column,
    shear: Column,
}

/// Where a part's contacts leave their effects.
pub(super) struct Outlet<'a> {
    /// The index of the part's first body.
    pub first: u32,
    /// The force on each of its bodies. One more takes those on other parts' bodies.
    pub forces: &'a mut [DVec2],
    pub jolts: &'a mut Vec<Jolt>,
    /// The power of friction.
    pub rubbing: f64,
}

impl Outlet<'_> {
    /// The force must be rounded for exact sums.
    #[inline(always)]
    pub fn add(&mut self, bodies: [u32; 2], force: DVec2) {
        let last = self.forces.len() - 1;
        let [a, b] = bodies.map(|index| (index.wrapping_sub(self.first) as usize).min(last));
        self.forces[a] += force;
        self.forces[b] -= force;
    }
}

impl Block {
    /// Its contacts are wide open, and do nothing.
    const IDLE: Self = Self {
        bodies: [[0; LANES]; 2],
        offset: [[1.0; LANES]; 2],
        radius: [0.0; LANES],
        size: [0.0; LANES],
        mass: [1.0; LANES],
        least_impact: [1.0; LANES],
        spring: [0.0; LANES],
        shear: [0.0; LANES],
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
        }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, contact: &Contact) {
        [self.bodies[0][lane], self.bodies[1][lane]] = contact.bodies;
        [self.offset[0][lane], self.offset[1][lane]] = contact.offset.to_array();
        (self.radius[lane], self.size[lane]) = (contact.radius, contact.size);
        (self.mass[lane], self.least_impact[lane]) = (contact.mass, contact.least_impact);
        (self.spring[lane], self.shear[lane]) = (contact.spring, contact.shear);
    }

    #[inline(always)]
    fn act<const RUBS: bool>(&mut self, states: &[Vec4], step: &Step, outlet: &mut Outlet) {
        let mut relative = [[0.0; LANES]; 4];
        for quad in [0, 4] {
            let lane = |lane: usize| self.get(quad + lane).relative(states);
            let rows = bevy::math::Mat4::from_cols(lane(0), lane(1), lane(2), lane(3)).transpose();
            for (part, column) in relative.iter_mut().enumerate() {
                rows.col(part).write_to_slice(&mut column[quad..]);
            }
        }
        let [x, y, speed_x, speed_y] = relative;
        let (mut forces, mut rubbing) = ([[0.0; LANES]; 2], [0.0; LANES]);
        let mut urgency = [0.0; LANES];
        for lane in 0..LANES {
            let mut contact = self.get(lane);
            let separation = contact.round_separation(Vec2::new(x[lane], y[lane]));
            let effect =
                contact.act::<RUBS>(separation, Vec2::new(speed_x[lane], speed_y[lane]), step);
            (self.spring[lane], self.shear[lane]) = (contact.spring, contact.shear);
            forces[0][lane] = step.quantum.round(f64::from(effect.force.x));
            forces[1][lane] = step.quantum.round(f64::from(effect.force.y));
            rubbing[lane] = effect.rubbing;
            urgency[lane] = Jolt::urgency(&effect);
        }
        for lane in 0..LANES {
            outlet.add(self.get(lane).bodies, DVec2::new(forces[0][lane], forces[1][lane]));
        }
        if urgency.iter().fold(false, |any, &urgency| any | (urgency > 0.0)) {
            for lane in (0..LANES).filter(|&lane| urgency[lane] > 0.0) {
                outlet.jolts.extend(Jolt::new(&self.get(lane), urgency[lane]));
            }
        }
        if RUBS && step.keeps_ledger {
            outlet.rubbing += f64::from(rubbing.iter().sum::<f32>());
        }
    }
}

impl Lanes {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.count = 0;
    }

    #[inline]
    pub fn push(&mut self, contact: &Contact) {
        if self.count.is_multiple_of(LANES) {
            self.blocks.push(Block::IDLE);
        }
        self.blocks[self.count / LANES].set(self.count % LANES, contact);
        self.count += 1;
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
    pub fn act<const RUBS: bool>(&mut self, states: &[Vec4], step: &Step, outlet: &mut Outlet) {
        #[cfg(target_arch = "x86_64")]
        if std::is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has just been found to have the feature.
            return unsafe { self.act_with_avx2::<RUBS>(states, step, outlet) };
        }
        self.act_plainly::<RUBS>(states, step, outlet);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn act_with_avx2<const RUBS: bool>(
        &mut self,
        states: &[Vec4],
        step: &Step,
        outlet: &mut Outlet,
    ) {
        self.act_plainly::<RUBS>(states, step, outlet);
    }

    #[inline(always)]
    fn act_plainly<const RUBS: bool>(&mut self, states: &[Vec4], step: &Step, outlet: &mut Outlet) {
        for block in &mut self.blocks {
            block.act::<RUBS>(states, step, outlet);
        }
    }
}
