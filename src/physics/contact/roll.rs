//! Friction on a body that goes along a wall, when the body rotates or the wall is a belt.
//!
//! Speeds and forces are along the direction of travel, and forces are for each kilogram. The
//! surface speed is positive when the body rolls forward.

use super::Traction;
use crate::physics::{
    Rotor,
    tolerances::{RATIO_ROUNDING, ROLLING_SLIP},
};

/// One phase of the motion, in which friction keeps its direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Roll {
    inertia: f64,
    rolling_resistance: f64,
    belt: f64,
    /// The surface speed as the phase begins.
    pub surface_speed: f64,
    /// The sign of the slip, or zero while the surfaces grip.
    slip: f64,
    /// The sign of the surface speed, or zero while rolling resistance holds the body still.
    turn: f64,
}

/// What acts on the body at one place.
#[derive(Clone, Copy, Default)]
pub(super) struct Forces {
    /// The sum of the forces along the wall, apart from friction.
    pub drive: f64,
    pub load: f64,
    pub friction: f64,
}

impl Roll {
    /// Returns the phase that a body starts, and its starting speed. `sense` is 1 if the body goes
    /// along the tangent, and otherwise -1.
    pub fn new(
        speed: f64,
        sense: f64,
        rotor: Rotor,
        traction: Traction,
        belt: f64,
        forces: Forces,
    ) -> (Self, f64) {
        let (inertia, rolling_resistance) = (rotor.inertia, traction.rolling_resistance);
        let (belt, surface_speed) = (belt * sense, rotor.surface_speed * sense);
        let still = ROLLING_SLIP * (1.0 + speed + surface_speed.abs());
        let is_turning = surface_speed.abs() > still;
        // The direction in which a `torque` turns the body, if it beats the resistance.
        let turn = |torque: f64| match rotor.rotates() {
            true if is_turning => surface_speed.signum(),
            true if rolling_resistance == 0.0 => 1.0,
            true if torque.abs() > rolling_resistance * forces.load => torque.signum(),
            _ => 0.0,
        };
        let first_turn = turn(forces.drive);
        let mut roll =
            Self { inertia, rolling_resistance, belt, surface_speed, slip: 0.0, turn: first_turn };
        let mut slip = speed - belt - surface_speed;
        if slip.abs() <= still {
            let friction = roll.friction_and_spin(roll.gain(forces, 1.0), forces).0;
            if friction.abs() <= forces.friction * forces.load {
                let speed = if roll.turn == 0.0 { belt.max(0.0) } else { speed };
                return (Self { surface_speed: speed - belt, ..roll }, speed);
            }
            slip = -friction;
        }
        roll.slip = slip.signum();
        roll.turn = turn(roll.slip * forces.friction * forces.load);
        (Self { surface_speed: if roll.turn == 0.0 { 0.0 } else { surface_speed }, ..roll }, speed)
    }

    /// The inertia to be moved, as a multiple of the mass. It weakens drag too.
    pub fn effective_mass(&self) -> f64 {
        if self.slip == 0.0 { 1.0 + self.inertia } else { 1.0 }
    }

    /// The acceleration of the centre, of which drag leaves the share `damping`.
    pub fn gain(&self, forces: Forces, damping: f64) -> f64 {
        let Forces { drive, load, friction } = forces;
        match (self.slip, self.turn) {
            (0.0, 0.0) => 0.0,
            (0.0, _) => (drive + self.braking(load)) / self.effective_mass() * damping,
            (slip, _) => (drive - slip * friction * load) * damping,
        }
    }

    fn braking(&self, load: f64) -> f64 {
        -self.turn * self.rolling_resistance * load
    }

    /// The force of friction and the surface acceleration, when the centre accelerates by `gain`.
    pub fn friction_and_spin(
        &self,
        gain: f64,
        Forces { drive, load, friction }: Forces,
    ) -> (f64, f64) {
        let sliding = -self.slip * friction * load;
        match (self.slip, self.turn) {
            (0.0, 0.0) => (-drive, 0.0),
            (0.0, _) => (self.braking(load) - self.inertia * gain, gain),
            (_, 0.0) => (sliding, 0.0),
            _ => (sliding, (self.braking(load) - sliding) / self.inertia),
        }
    }

    /// When the phase ends, if the forces stay as they are.
    pub fn duration(&self, speed: f64, gain: f64, forces: Forces) -> f64 {
        let surface_acceleration = self.friction_and_spin(gain, forces).1;
        let stop = |sign: f64, value: f64, gain: f64| {
            if sign * gain < 0.0 && sign * value > 0.0 { value / -gain } else { f64::INFINITY }
        };
        let braked = if self.rolling_resistance > 0.0 { self.turn } else { 0.0 };
        stop(self.slip, speed - self.belt - self.surface_speed, gain - surface_acceleration)
            .min(stop(braked, self.surface_speed, surface_acceleration))
    }

    /// Whether the phase is over for a body that has come to this `speed`, `surface_speed` and `forces`.
    pub fn has_ended(&self, speed: f64, surface_speed: f64, forces: Forces) -> bool {
        let still = 0.5 * ROLLING_SLIP * (1.0 + speed.abs() + surface_speed.abs());
        let friction =
            self.friction_and_spin(self.gain(forces, 1.0), forces).0.abs() * (1.0 - RATIO_ROUNDING);
        let is_held = self.turn == 0.0 && self.inertia > 0.0;
        self.slip * (speed - self.belt - surface_speed) < -still
            || (self.rolling_resistance > 0.0 && self.turn * surface_speed < -still)
            || (self.slip == 0.0 && friction > forces.friction * forces.load)
            || (self.slip == 0.0 && is_held && friction > self.rolling_resistance * forces.load)
    }
}
