//! One contact between two bodies, and the impulse rule that walls share.

use bevy::math::DVec2;

use super::{
    Body, SLOP, Step,
    lanes::{BLOCK, Lanes},
};
use crate::physics::{
    contact::wake_speed,
    geometry::{Path, RoundedBox, SKIN, Separation},
    pairs::{
        meeting::{PairImpact, exchange, time_of_impact},
        member::Member,
    },
};

/// The share of an overlap that one substep removes.
const DEPENETRATION: f64 = 0.5;

#[derive(Clone, Copy, Default)]
pub(super) struct Contact {
    /// Indices into its strip's bodies.
    pub bodies: [u32; 2],
    /// On the first body, in the latest substep.
    pub impulse: DVec2,
    shape: RoundedBox,
    /// The mass that the two have against each other.
    mass: f64,
    slop: f32,
    /// A slower approach is no impact, but a lasting contact.
    least_impact: f32,
    restitution: f64,
}

/// The impulse that stops a body from closing more than `gap`, and holds it within what friction
/// allows. `impulse` is what has been applied so far, which led to `velocity`.
#[inline]
pub(super) fn holding_impulse(
    impulse: DVec2,
    velocity: DVec2,
    Separation { gap, normal }: Separation,
    [mass, friction]: [f64; 2],
    step: &Step,
) -> DVec2 {
    let wanted = impulse - velocity * mass;
    let push = positive(normal.dot(wanted) - mass * positive(gap) * step.per_second);
    let (grip, slip) = (friction * push, normal.perp_dot(wanted));
    // Written so that it compiles to no branch, which would be guessed wrong half the time.
    let hold = positive(slip + grip) - positive(slip - grip) - grip;
    normal * push + normal.perp() * hold
}

/// `approach` must leave support out: that is still a guess, and bouncing on it adds energy.
#[inline]
fn is_impact(approach: f64, threshold: f64, gap: f64, step: &Step) -> bool {
    (approach > threshold) & (approach * step.seconds > gap)
}

/// The shift, times the mass, that removes part of an overlap.
#[inline]
fn depenetration(Separation { gap, normal }: Separation, slop: f64, mass: f64) -> DVec2 {
    normal * (DEPENETRATION * positive(-gap - slop) * mass)
}

/// Unlike `f64::max`, this is one instruction.
#[inline]
fn positive(value: f64) -> f64 {
    if value > 0.0 { value } else { 0.0 }
}

/// The slowest approach that is an impact, for a body under a pull of this size.
pub(super) fn least_impact(weight: f64, radius: f64, restitution: f64, step: &Step) -> f64 {
    match restitution {
        1.0 => 4.0 * weight * step.seconds,
        1.0.. => 0.0,
        0.0 => f64::INFINITY,
        _ => (weight * step.tick).max(10.0 * SLOP * radius / step.tick),
    }
}

impl Contact {
    #[inline]
    pub fn new(bodies: [u32; 2], [a, b]: [&Member; 2], impulse: DVec2, step: &Step) -> Self {
        let restitution = 0.5 * (a.restitution + b.restitution);
        let radius = a.smaller_radius(b);
        let weight = a.pull.length_squared().max(b.pull.length_squared()).sqrt();
        Self {
            bodies,
            impulse,
            shape: a.hitbox.plus(b.hitbox),
            mass: (a.inverse_mass + b.inverse_mass).recip(),
            slop: (SLOP * radius) as f32,
            least_impact: least_impact(weight, radius, restitution, step) as f32,
            restitution,
        }
    }

    #[inline]
    pub fn apply(&self, impulse: DVec2, bodies: &mut [Body]) {
        let [a, b] = self.bodies.map(|index| index as usize);
        bodies[a].velocity += impulse * bodies[a].inverse_mass;
        bodies[b].velocity -= impulse * bodies[b].inverse_mass;
    }

    pub fn normal(&self, offset: DVec2) -> DVec2 {
        self.shape.separation(offset).normal
    }

    pub fn is_round(&self) -> bool {
        self.shape.is_circle()
    }

    pub fn solve(
        &mut self,
        bodies: &mut [Body],
        step: &Step,
        report: &mut impl FnMut([u32; 2], PairImpact),
    ) {
        let Ok([a, b]) = bodies.get_disjoint_mut(self.bodies.map(|index| index as usize)) else {
            return;
        };
        let separation = self.shape.separation(a.position - b.position);
        let Separation { gap, normal } = separation;
        let approach = normal.dot(b.unsupported - a.unsupported);
        if is_impact(approach, self.impact_threshold(), gap, step) {
            match self.bounce(a, b, step) {
                Some(impact) => report(self.bodies, impact),
                // A near miss, which the impulse below would wrongly stop.
                None if self.impulse == DVec2::ZERO && gap > 0.0 => return,
                None => {}
            }
        }
        let properties = [self.mass, step.friction];
        let impulse =
            holding_impulse(self.impulse, a.velocity - b.velocity, separation, properties, step);
        self.hold(impulse, depenetration(separation, f64::from(self.slop), self.mass), bodies);
    }

    /// Solves up to [`BLOCK`] contacts between circles, no two of which share a body. It is
    /// [`Self::solve`] with the arithmetic in a loop of its own, over columns, so that it vectorises.
    pub fn solve_block(
        block: &mut [Self],
        lanes: &mut Lanes,
        bodies: &mut [Body],
        step: &Step,
        report: &mut impl FnMut([u32; 2], PairImpact),
    ) {
        for (lane, contact) in (0..BLOCK).zip(&*block) {
            let [a, b] = [&bodies[contact.bodies[0] as usize], &bodies[contact.bodies[1] as usize]];
            lanes.offset.set(lane, a.position - b.position);
            lanes.velocity.set(lane, a.velocity - b.velocity);
            lanes.closing.set(lane, b.unsupported - a.unsupported);
            lanes.impulse.set(lane, contact.impulse);
            lanes.radius[lane] = contact.shape.radius;
            lanes.mass[lane] = contact.mass;
            lanes.slop[lane] = f64::from(contact.slop);
            lanes.threshold[lane] = contact.impact_threshold();
        }
        for lane in 0..block.len().next_multiple_of(2).min(BLOCK) {
            let (offset, mass) = (lanes.offset.get(lane), lanes.mass[lane]);
            let distance = offset.length();
            let separation = Separation {
                gap: distance - lanes.radius[lane],
                normal: offset * distance.recip(),
            };
            let (impulse, velocity) = (lanes.impulse.get(lane), lanes.velocity.get(lane));
            lanes.impulse.set(
                lane,
                holding_impulse(impulse, velocity, separation, [mass, step.friction], step),
            );
            lanes.shift.set(lane, depenetration(separation, lanes.slop[lane], mass));
            let approach = separation.normal.dot(lanes.closing.get(lane));
            let is_odd = is_impact(approach, lanes.threshold[lane], separation.gap, step)
                | (distance <= SKIN);
            lanes.is_odd[lane] = u64::from(is_odd);
        }
        for (lane, contact) in (0..BLOCK).zip(block) {
            if lanes.is_odd[lane] == 0 {
                contact.hold(lanes.impulse.get(lane), lanes.shift.get(lane), bodies);
            } else {
                contact.solve(bodies, step, report);
            }
        }
    }

    /// A lossy contact under load absorbs a blow. If it bounced, a deep pile could not stand.
    #[inline]
    fn impact_threshold(&self) -> f64 {
        let absorbs = (self.impulse.x != 0.0) | (self.impulse.y != 0.0);
        let absorbs = absorbs & (self.restitution < 1.0);
        f64::from(std::hint::select_unpredictable(absorbs, f32::INFINITY, self.least_impact))
    }

    /// Changes its impulse to this one, and moves its bodies apart by `shift` over their masses.
    #[inline]
    fn hold(&mut self, impulse: DVec2, shift: DVec2, bodies: &mut [Body]) {
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        for (index, sign) in self.bodies.into_iter().zip([1.0, -1.0]) {
            let body = &mut bodies[index as usize];
            body.velocity += change * (sign * body.inverse_mass);
            body.position += shift * (sign * body.inverse_mass);
        }
    }

    #[cold]
    fn bounce(&self, a: &mut Body, b: &mut Body, step: &Step) -> Option<PairImpact> {
        let path = Path::straight(a.position - b.position, a.unsupported - b.unsupported);
        let delay = time_of_impact(&path, self.shape, step.seconds)?;
        let normal = self.shape.separation(path.position_at(delay)).normal;
        let mut restitution = self.restitution;
        if restitution > 1.0 {
            let waking = wake_speed(a.weight.max(b.weight), restitution, step.tick);
            restitution = restitution.max((waking / -normal.dot(path.velocity)).min(1e6));
        }
        let before = [a.unsupported, b.unsupported];
        let after =
            exchange(before, [a.inverse_mass, b.inverse_mass], normal, restitution, step.friction);
        a.strike(after[0]);
        b.strike(after[1]);
        let positions = [a.position + before[0] * delay, b.position + before[1] * delay];
        Some(PairImpact {
            time: step.time,
            normal,
            restitution: self.restitution,
            positions,
            before,
            after,
        })
    }
}
