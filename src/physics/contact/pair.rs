//! What an impact does to two bodies: a wall's normal law, applied to their relative velocity.

use bevy::math::DVec2;

use super::{FrictionImpulse, Traction};
use crate::physics::{Motion, Rotor};

/// The K between two bodies.
#[inline]
pub(crate) fn mean_restitution(a: f64, b: f64) -> f64 {
    0.5 * (a + b)
}

/// One impact between two bodies. Each pair of values is for the first body, then the second.
#[derive(Clone, Copy)]
pub(crate) struct PairImpact {
    pub time: f64,
    pub normal: DVec2,
    pub restitution: f64,
    pub positions: [DVec2; 2],
    pub before: [DVec2; 2],
    pub after: [DVec2; 2],
    /// The impulse on the first body.
    pub impulse: DVec2,
    /// The two surface speeds before the impact, and then the two after it.
    pub surface_speeds: [[f64; 2]; 2],
    /// What friction did, if a surface turns.
    pub friction_impulse: Option<FrictionImpulse>,
    /// Whether the impact was solved together with others.
    pub is_shared: bool,
}

impl PairImpact {
    /// An impact that is not solved yet.
    #[inline]
    pub fn new(
        time: f64,
        normal: DVec2,
        restitution: f64,
        motions: [Motion; 2],
        surface_speeds: [f64; 2],
    ) -> Self {
        let positions = [motions[0].position, motions[1].position];
        let before = [motions[0].velocity, motions[1].velocity];
        Self {
            time,
            normal,
            restitution,
            positions,
            before,
            after: before,
            impulse: DVec2::ZERO,
            surface_speeds: [surface_speeds; 2],
            friction_impulse: None,
            is_shared: false,
        }
    }

    /// Makes the bodies part at this speed. Momentum is conserved, and at K = 1 with no friction, energy.
    #[inline]
    pub fn solve(
        &mut self,
        rotors: [Rotor; 2],
        inverse_masses: [f64; 2],
        parting: f64,
        traction: Traction,
    ) {
        let (normal, relative) = (self.normal, self.before[0] - self.before[1]);
        let travel = inverse_masses[0] + inverse_masses[1];
        let push = (parting - normal.dot(relative)) / travel;
        let mut impulse = normal * push;
        if traction.friction > 0.0 {
            let turning = [0, 1].map(|side| inverse_masses[side] * rotors[side].inverse_inertia());
            let turns = turning != [0.0; 2];
            let traction = if turns { traction } else { Traction { grip: 0.0, ..traction } };
            let slip =
                normal.perp_dot(relative) - (rotors[0].surface_speed + rotors[1].surface_speed);
            let friction =
                traction.friction_impulse(slip, travel + (turning[0] + turning[1]), push);
            impulse += normal.perp() * friction.impulse();
            self.surface_speeds[1] =
                [0, 1].map(|side| rotors[side].surface_speed - friction.impulse() * turning[side]);
            self.friction_impulse = turns.then_some(friction);
        }
        self.impulse = impulse;
        self.after = [
            self.before[0] + impulse * inverse_masses[0],
            self.before[1] - impulse * inverse_masses[1],
        ];
    }

    /// The energy that friction added, for bodies with these inverse masses.
    pub fn friction_work(&self, inverse_masses: [f64; 2]) -> f64 {
        let [before, after] = [self.before, self.after].map(|[a, b]| self.normal.perp_dot(a - b));
        let [early, late] = self.surface_speeds.map(|[a, b]| a + b);
        0.5 * (after - before) * (before - early + after - late)
            / (inverse_masses[0] + inverse_masses[1])
    }
}
