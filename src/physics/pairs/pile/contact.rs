//! The force between two bodies in a pile.
//!
//! A contact's spring gains force as the two close in, and keeps it from tick to tick. An overlap
//! that they came with therefore gives them no speed: it is removed by moving them.

use bevy::math::{DVec2, Vec2, Vec4, Vec4Swizzles};

use super::{PART, body::Body, step::Step};
use crate::physics::{
    contact::Turning,
    geometry::{RoundedBox, SKIN, Separation, direction},
    pairs::meeting::mean_restitution,
};

/// The overlap that is left alone, as a share of the smaller body's radius. So are the next four.
pub(crate) const SLOP: f64 = 5e-4;
/// A loaded contact may be this much deeper than its spring accounts for.
const SET: f32 = 0.012;
/// A contact that is deeper than this stiffens over time.
const SHALLOW: f32 = 0.012;
/// A pile does not lie still while a contact that can harden is deeper than this.
pub(super) const DEEPEST_AT_REST: f32 = 0.018;
/// Boxes whose corners overlap by less slide past each other, as at the seam in a floor.
const SEAM: f64 = 0.02;

/// In one substep, a spring's force grows by what would stop this many times the closing speed, and
/// its damper stops this share of it. It is stable while the first and twice the second are under 4.
pub(super) const STIFFNESS: f32 = 2.2;
const DAMPING: f32 = 0.6;
/// The stiffness along the surface, as a share of that across it.
pub(super) const SHEAR: f32 = 0.4;
/// How many times stiffer a contact gets under a steady load, and in about how many seconds.
const HARDENING: f32 = 5.0;
const HARDENING_SECONDS: f32 = 0.4;

#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The first is the part's own. Between two parts, each has a copy.
    pub bodies: [u32; 2],
    /// From the second to the first, as they started.
    pub offset: Vec2,
    /// Of the two hitboxes added together.
    pub radius: f32,
    /// The smaller body's radius.
    pub size: f32,
    /// The share of the bodies' mass that is this contact's.
    pub mass: f32,
    /// A faster approach is an impact. It is zero for a K above 1, which lets nothing rest.
    pub least_impact: f32,
    /// The springs' forces on the first body, across the surface and along it.
    pub spring: f32,
    pub shear: f32,
    /// Where a surface turns, the share of the stiffness along it that is left, since a rim gives too.
    pub firmness: f32,
    /// See [`Turning::arms`].
    pub arms: [f32; 2],
}

/// What a contact does in a substep.
pub(super) struct Effect {
    pub force: Vec2,
    /// On the rim of each body.
    pub twists: [f32; 2],
    /// The power of friction.
    pub rubbing: f32,
    pub is_impact: bool,
    /// The overlap to be removed by moving the bodies, if it is above zero.
    pub excess: f32,
}

/// The slowest approach that is an impact, for a body under a pull of this size.
#[inline]
pub(super) fn least_impact(weight: f64, radius: f64, restitution: f64, tick: f64) -> f64 {
    match restitution {
        1.0 => (weight * tick / 8.0).max(1e-6),
        1.0.. => 0.0,
        _ => (weight * tick).max(0.02 * radius / tick),
    }
}

/// The share of its K that an impact keeps, when springs have just changed a body's speed by `push`.
/// A spring does not see the turn in the middle of a substep, and would feed a body that rattles on it.
#[inline]
pub(super) fn liveliness(push: f64, approach: f64) -> f64 {
    (1.0 - 16.0 * push / approach).max(0.0)
}

/// Unlike `f32::max`, this is one instruction, with the same result on every processor.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// How two hitboxes that are not both circles stand, when added together they make `shape`.
pub(super) fn box_separation(shape: RoundedBox, offset: DVec2, size: f32) -> (f32, Vec2) {
    let Separation { gap, normal } = shape.separation(offset);
    let aside = normal.perp().abs().dot(shape.core - offset.abs());
    let is_seam = shape.radius == 0.0 && aside < SEAM * f64::from(size);
    (if is_seam { f32::MAX.sqrt() } else { gap as f32 }, normal.as_vec2())
}

/// The way to move the first of two bodies that overlap, when it is at `offset` from the second.
pub(super) fn parting_normal([a, b]: [&Body; 2], offset: DVec2) -> DVec2 {
    match offset.abs().max_element() > SKIN {
        true => a.hitbox.plus(b.hitbox).separation(offset).normal,
        // Bodies on one spot have nothing else to tell them apart.
        false => {
            (direction(137.5 * a.id as f64) - direction(137.5 * b.id as f64)).normalize_or_zero()
        }
    }
}

impl Contact {
    /// With no mass or force yet.
    #[inline]
    pub fn new(bodies: [u32; 2], [a, b]: [&Body; 2], tick: f64) -> Self {
        let size = a.hitbox.inradius().min(b.hitbox.inradius());
        let restitution = mean_restitution(a.restitution, b.restitution);
        let arms = Turning::arms([(a.rotor, a.hitbox.radius), (b.rotor, b.hitbox.radius)]);
        let firmness = arms.map_or(1.0, |_| {
            let (travel, give) = (a.inverse_mass + b.inverse_mass, |body: &Body| {
                body.inverse_mass * body.rotor.give()
            });
            travel / (travel + (give(a) + give(b)))
        });
        Self {
            bodies,
            firmness: firmness as f32,
            arms: arms.map_or([0.0; 2], |[a, b]| [a as f32, b as f32]),
            offset: (a.start.position - b.start.position).as_vec2(),
            radius: (a.hitbox.radius + b.hitbox.radius) as f32,
            size: size as f32,
            mass: 0.0,
            least_impact: least_impact(a.weight.max(b.weight), size, restitution, tick) as f32,
            spring: 0.0,
            shear: 0.0,
        }
    }

    /// Whether this is the copy that speaks for the contact.
    #[inline(always)]
    pub fn is_primary(&self) -> bool {
        self.bodies[0] < self.bodies[1]
    }

    /// Where its bodies are in the first one's part. One of another part is just past the end.
    #[inline(always)]
    pub fn places(&self) -> [u16; 2] {
        let [a, b] = self.bodies.map(|index| index as usize);
        [a % PART, if a / PART == b / PART { b % PART } else { PART }].map(|place| place as u16)
    }

    /// The first body's state less the second's.
    #[inline(always)]
    pub fn relative(&self, states: &[Vec4]) -> Vec4 {
        states[self.bodies[0] as usize] - states[self.bodies[1] as usize]
    }

    /// The gap and the normal between two circles that have moved apart by so much.
    #[inline(always)]
    pub fn round_separation(&self, moved: Vec2) -> (f32, Vec2) {
        let offset = self.offset + moved;
        let distance = offset.length_squared().sqrt();
        (distance - self.radius, offset * (1.0 / larger(distance, 1e-12)))
    }

    /// The same for any two bodies.
    #[inline]
    pub fn separation(&self, bodies: &[Body], relative: Vec4) -> (f32, Vec2) {
        let [a, b] = self.bodies.map(|index| &bodies[index as usize]);
        let shape = a.hitbox.plus(b.hitbox);
        if shape.is_circle() {
            return self.round_separation(relative.xy());
        }
        let offset = a.start.position - b.start.position + relative.xy().as_dvec2();
        box_separation(shape, offset, self.size)
    }

    /// It has no branches, so that a loop over contacts runs on vector instructions.
    #[inline(always)]
    pub fn act<const RUBS: bool, const SPINS: bool>(
        &mut self,
        (gap, normal): (f32, Vec2),
        (velocity, rims): (Vec2, [f32; 2]),
        step: &Step,
    ) -> Effect {
        let (parting, slip) = (normal.dot(velocity), normal.perp_dot(velocity));
        let (slop, is_loaded) = (SLOP as f32 * self.size, self.spring > 0.0);
        let ahead = parting + larger(gap, 0.0) * step.per_second;
        let is_fresh = !is_loaded & (gap > -slop);
        let is_impact = is_fresh & (-parting > self.least_impact) & (ahead < 0.0);
        let is_thrown = is_loaded & step.is_first & (self.least_impact == 0.0);

        let damper = self.mass * step.per_second;
        let stiffness = STIFFNESS * damper * step.per_second;
        let spring = larger(self.spring - STIFFNESS * damper * ahead, 0.0);
        let spring = smaller(spring, stiffness * self.size * step.yield_depth);
        self.spring = if (is_loaded | (gap < 0.0)) & !is_impact { spring } else { 0.0 };
        let is_loaded = self.spring > 0.0;
        let push =
            if is_loaded { larger(self.spring - DAMPING * damper * ahead, 0.0) } else { 0.0 };

        let (mut force, mut twists, mut rubbing) = (normal * push, [0.0; 2], 0.0);
        if RUBS {
            let within = |most: f32, force: f32| smaller(larger(force, -most), most);
            let (slip, damper) = if SPINS {
                (slip - (rims[0] + rims[1]), damper * self.firmness)
            } else {
                (slip, damper)
            };
            let grip = step.friction * push;
            self.shear = within(grip, self.shear - SHEAR * STIFFNESS * damper * slip);
            let hold = within(grip, self.shear - SHEAR * DAMPING * damper * slip);
            force += normal.perp() * hold;
            rubbing = hold * slip;
            if SPINS {
                let roll = self.arms[0] * rims[0] - self.arms[1] * rims[1];
                let brake =
                    within(step.rolling_resistance * push, -SHEAR * DAMPING * damper * roll);
                twists = [self.arms[0] * brake - hold, -(self.arms[1] * brake) - hold];
                rubbing += brake * roll;
            }
            rubbing = if self.is_primary() { rubbing } else { 0.0 };
        }
        let borne = if is_loaded { self.spring / stiffness + SET * self.size } else { slop };
        Effect { force, twists, rubbing, is_impact: is_impact | is_thrown, excess: -gap - borne }
    }

    /// The overlap that its spring accounts for.
    #[inline]
    fn depth(&self, step: &Step) -> f32 {
        self.spring / (STIFFNESS * self.mass * step.per_second * step.per_second)
    }

    /// What its force is multiplied by after a tick. A pile thus ends shallow with few substeps.
    #[inline]
    pub fn hardening(&self, gap: f32, step: &Step) -> f32 {
        let lack =
            (1.0 + self.depth(step) / (HARDENING * gap)).min(-gap / (SHALLOW * self.size) - 1.0);
        let lack = if gap < 0.0 { lack.clamp(0.0, 1.0) } else { 0.0 };
        1.0 + lack * step.tick as f32 / HARDENING_SECONDS
    }
}
