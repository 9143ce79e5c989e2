//! What a pile's springs leave to be done at once: impacts, and overlaps to remove.

use bevy::math::{DVec2, DVec4, Vec4, Vec4Swizzles};

use super::{
    PART,
    body::{Body, States, state},
    contact::{Contact, Effect, liveliness, parting_normal},
    part::Part,
    step::Step,
};
use crate::physics::{
    Law, Rotor,
    contact::{Traction, wake_speed},
    geometry::Path,
    pairs::{
        meeting::{PairImpact, mean_restitution, time_of_impact},
        report::Impact,
    },
    speed_limit::top_speed,
    walls::StepContext,
};

/// The share of an excess overlap that one substep removes.
const DEPENETRATION: f64 = 0.5;

#[derive(Clone, Copy)]
pub(super) struct Jolt {
    bodies: [u32; 2],
    /// The overlap to remove. It is infinite for an impact.
    urgency: f32,
}

impl Jolt {
    #[inline(always)]
    pub fn urgency(effect: &Effect) -> f32 {
        if effect.is_impact { f32::INFINITY } else { effect.excess }
    }

    #[inline]
    pub fn new(contact: &Contact, urgency: f32) -> Option<Self> {
        (urgency > 0.0 && contact.is_primary()).then_some(Self { bodies: contact.bodies, urgency })
    }

    fn is_impact(&self) -> bool {
        self.urgency == f32::INFINITY
    }
}

#[derive(Default)]
pub(super) struct Jolts {
    due: Vec<Jolt>,
    /// By body: in how many overlaps and impacts it is, and the sum of their changes times its mass.
    shares: Vec<[u32; 2]>,
    changes: Vec<DVec4>,
    twists: Vec<f64>,
    pub impacts: Vec<Impact>,
    /// The energy that friction in those added.
    pub rubbing: f64,
    /// The highest K among a substep's impacts, and the fastest that a body came to one.
    restitution: f64,
    fastest: f64,
}

impl Jolts {
    pub fn start(&mut self, bodies: usize) {
        self.shares.resize(bodies, [0; 2]);
        self.changes.resize(bodies, DVec4::ZERO);
        self.twists.resize(bodies, 0.0);
        self.rubbing = 0.0;
    }

    /// Changes the states `after` a substep. Each jolt is worked out as if it were alone, and then
    /// shared with the others on its bodies, which can only lose energy.
    pub fn apply(
        &mut self,
        parts: &mut [Part],
        bodies: &[Body],
        (before, States { travel: after, rims }): (&[Vec4], &mut States),
        step: &Step,
        context: &StepContext,
    ) {
        self.due.clear();
        (self.restitution, self.fastest) = (0.0, 0.0);
        for part in &mut *parts {
            self.due.append(&mut part.jolts);
            self.impacts.append(&mut part.walls.impacts);
        }
        for jolt in &self.due {
            for index in jolt.bodies {
                self.shares[index as usize][usize::from(jolt.is_impact())] += 1;
            }
        }
        for place in 0..self.due.len() {
            let jolt = self.due[place];
            let [a, b] = jolt.bodies.map(|index| index as usize);
            let kind = usize::from(jolt.is_impact());
            let share = f64::from(self.shares[a][kind].max(self.shares[b][kind])).recip();
            let pair = [&bodies[a], &bodies[b]];
            let positions = [a, b].map(|index| bodies[index].motion(before[index]).position);
            let change = match jolt.is_impact() {
                true => {
                    let velocities = [a, b].map(|index| after[index].zw().as_dvec2());
                    let [push, other] = [a, b].map(|i| bodies[i].push(before[i], after[i], step));
                    self.strike(
                        pair,
                        (positions, velocities, [a, b].map(|i| bodies[i].rotor_with(rims[i]))),
                        (share, push.max(other)),
                        step,
                        context,
                    )
                }
                false => Some((shift(pair, positions, f64::from(jolt.urgency) * share), 0.0)),
            };
            if let Some((change, twist)) = change {
                let change = change.map(|part| step.fine_quantum.round(part));
                self.changes[a] += change;
                self.changes[b] -= change;
                [a, b].into_iter().for_each(|i| self.twists[i] += step.fine_quantum.round(twist));
                [a, b].into_iter().for_each(|i| parts[i / PART].grains[i % PART].is_touched = true);
            }
        }
        let limit = context.settings.runaway_limit(self.restitution, || self.fastest);
        let limit = limit.min(context.settings.max_speed);
        for index in self.due.iter().flat_map(|jolt| jolt.bodies).map(|index| index as usize) {
            if std::mem::take(&mut self.shares[index]) != [0; 2] {
                let change = std::mem::take(&mut self.changes[index]) * bodies[index].inverse_mass;
                let give = bodies[index].inverse_mass * bodies[index].rotor.give();
                rims[index] += (std::mem::take(&mut self.twists[index]) * give) as f32;
                let sum = after[index].as_dvec4() + change;
                // A wall may be pushing it past the speed limit, and must not find it held back.
                let most = limit.max(after[index].zw().length().into());
                after[index] = state(sum.xy(), sum.zw().clamp_length_max(most));
            }
        }
    }

    /// The change in the first body's state, times its mass, and the impulse on both rims, if the two
    /// really meet in this substep.
    fn strike(
        &mut self,
        [a, b]: [&Body; 2],
        (positions, before, rotors): ([DVec2; 2], [DVec2; 2], [Rotor; 2]),
        (share, push): (f64, f64),
        step: &Step,
        context: &StepContext,
    ) -> Option<(DVec4, f64)> {
        let (shape, masses) = (a.hitbox.plus(b.hitbox), [a.inverse_mass, b.inverse_mass]);
        let path = Path::straight(positions[0] - positions[1], before[0] - before[1]);
        let restitution = mean_restitution(a.restitution, b.restitution);
        let restitution = context.settings.acting_restitution(restitution, before);
        self.restitution = self.restitution.max(restitution);
        self.fastest = self.fastest.max(top_speed(before));
        let is_thrown = restitution > 1.0 && shape.contains(path.position);
        let delay = if is_thrown { 0.0 } else { time_of_impact(&path, shape, step.seconds)? };
        let normal = shape.separation(path.position_at(delay)).normal;
        let approach = -normal.dot(path.velocity);
        let waking = wake_speed(a.weight.max(b.weight), restitution, step.tick);
        let traction = Traction::of_world(context.settings);
        let turns = traction.friction > 0.0 && rotors.iter().any(Rotor::rotates);
        let change = if restitution > 1.0 && waking > (restitution * approach).max(-approach) {
            normal * (approach + waking)
        } else if approach > 0.0 {
            let friction = if turns { 0.0 } else { traction.friction };
            let applied =
                restitution * if restitution > 1.0 { 1.0 } else { liveliness(push, approach) };
            Law::Normal.rebound(path.velocity, normal, applied, friction) - path.velocity
        } else {
            return None;
        };
        let mut impulse = change * (share / (masses[0] + masses[1]));
        let mut impact = PairImpact {
            time: step.time + delay,
            normal,
            restitution,
            positions: [0, 1].map(|side| positions[side] + before[side] * delay),
            before,
            after: [before[0] + impulse * masses[0], before[1] - impulse * masses[1]],
            rims: [rotors.map(|rotor| rotor.rim); 2],
            rub: None,
            is_shared: share < 1.0,
        };
        if turns {
            impact.turn(rotors, masses, traction, (normal.dot(impulse), share));
        }
        let rub = impact.rub.map(|rub| rub.impulse());
        rub.inspect(|&rub| impulse += normal.perp() * rub);
        self.rubbing += if step.friction > 0.0 { impact.rubbing(masses) } else { 0.0 };
        self.impacts.push(Impact::Pair([a.slot, b.slot], impact));
        Some((DVec4::from((impulse * (step.seconds - delay), impulse)), -rub.unwrap_or(0.0)))
    }
}

/// The change in the first body's state, times its mass, that takes part of a `depth` off an overlap.
fn shift([a, b]: [&Body; 2], positions: [DVec2; 2], depth: f64) -> DVec4 {
    let normal = parting_normal([a, b], positions[0] - positions[1]);
    let shift = normal * (DEPENETRATION * depth / (a.inverse_mass + b.inverse_mass));
    DVec4::from((shift, DVec2::ZERO))
}
