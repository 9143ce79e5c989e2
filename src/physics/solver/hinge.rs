//! A hinged wall, as a body of an island.
//!
//! Its tip is among the island's bodies, after the real ones. Its x is how far its tip has gone in the
//! tick, and its mass is its moment of inertia over the square of its reach. Its limits are then walls
//! across that line, and its motor is a pair of contacts that give so much and no more.

use bevy::{math::DVec2, prelude::default};

use super::IslandBody;
use crate::physics::{
    Hinge, WallMotion,
    contact::{ContactConstraint, WALL},
    tolerances::CONTACT_GAP,
    walls::StepContext,
};

#[derive(Clone, Copy)]
pub(super) struct IslandHinge {
    /// Its place among the moving walls.
    pub number: u32,
    pub hinge: Hinge,
    /// The motion as the tick began.
    pub start: WallMotion,
    pub reach: f64,
    /// In joules, in this tick.
    pub motor_work: f64,
    /// The tip's acceleration in the latest step.
    pub acceleration: f64,
}

impl IslandHinge {
    pub fn metres(&self, degrees: f64) -> f64 {
        degrees.to_radians() * self.reach
    }

    pub fn degrees(&self, metres: f64) -> f64 {
        (metres / self.reach).to_degrees()
    }

    /// Each limit's x, with the direction away from it.
    pub fn limits(&self) -> impl Iterator<Item = (f64, DVec2)> + use<> {
        let turned = self.start.turned;
        let places =
            self.hinge.range_from(turned).map(|range| range.map(|it| self.metres(it - turned)));
        places.into_iter().flatten().zip([DVec2::X, DVec2::NEG_X])
    }

    /// The spring's force for each metre of the tip, and the damping's for each metre a second.
    pub fn stiffness_and_damping(&self) -> [f64; 2] {
        [self.hinge.spring, self.hinge.damping].map(|it| it / (self.reach * self.reach))
    }

    /// What the spring has gained once the tip is at `x`.
    pub fn spring_gain(&self, x: f64) -> f64 {
        self.stiffness_and_damping()[0] * (self.metres(self.start.turned) + 0.5 * x) * x
    }

    /// How fast the spring and the damping act, in radians a second.
    pub fn natural_rate(&self) -> f64 {
        let Hinge { spring, damping, inertia, .. } = self.hinge;
        (spring / inertia).sqrt().max(damping / inertia)
    }

    /// How far the `tip` is from the motor's speed, unless it would stray too little in a step of this
    /// `duration` to matter.
    pub fn lag(&self, tip: &IslandBody, duration: f64) -> Option<f64> {
        let lag = self.metres(self.hinge.motor) - tip.velocity.x;
        (self.hinge.torque > 0.0 && lag.abs() * duration > CONTACT_GAP * tip.size()).then_some(lag)
    }

    /// The seconds for which the `tip` in effect keeps its speed, before the motor or the damping has
    /// checked it. Until a solve has found its acceleration, nothing is taken to hold the motor back.
    pub fn coasting(&self, tip: &IslandBody, duration: f64) -> f64 {
        let alone = self.hinge.torque / self.reach * tip.inverse_mass;
        let acceleration = if tip.acceleration.x == 0.0 { alone } else { tip.acceleration.x.abs() };
        let by_motor =
            self.lag(tip, duration).map_or(f64::INFINITY, |lag| 0.5 * lag.abs() / acceleration);
        by_motor.min(self.hinge.inertia / self.hinge.damping)
    }

    /// The inverse mass and the free speed of the `tip` in a step. The spring and the damping act by the
    /// step's mean, which adds to the mass, keeps a spring's energy, and is stable however stiff that is.
    pub fn in_step(&self, tip: &IslandBody, duration: f64, end_weight: f64) -> (f64, f64) {
        let ([stiffness, damping], speed) = (self.stiffness_and_damping(), tip.velocity.x);
        let ahead = end_weight * duration;
        let inverse_mass =
            tip.inverse_mass / (1.0 + (stiffness * ahead + damping) * ahead * tip.inverse_mass);
        let stretch = self.metres(self.start.turned) + tip.path().position.x + speed * ahead;
        (inverse_mass, speed - (stiffness * stretch + damping * speed) * duration * inverse_mass)
    }

    /// The two contacts of the motor, if there is one, for a tip with the number `body`.
    pub fn motor(
        &self,
        body: u32,
        duration: f64,
    ) -> impl Iterator<Item = ContactConstraint> + use<> {
        let (speed, motor_impulse) =
            (self.metres(self.hinge.motor), self.hinge.torque * duration / self.reach);
        let normals = [DVec2::X, DVec2::NEG_X].into_iter().filter(move |_| motor_impulse > 0.0);
        normals.map(move |normal| ContactConstraint {
            bodies: [body, WALL],
            normal,
            least_speed: normal.x * speed,
            motor_impulse,
            ..default()
        })
    }

    /// Whether the `tip` keeps a speed that is not the solver's creep, however low that is.
    pub fn runs(&self, tip: &IslandBody) -> bool {
        let (speed, motor) = (tip.velocity.x, self.metres(self.hinge.motor));
        let is_driven = self.hinge.torque > 0.0 && (speed - motor).abs() < 0.5 * motor.abs();
        is_driven || (speed != 0.0 && speed == tip.start.velocity.x)
    }

    /// Tells the wall index that the tip is at `x` at this `time`, with this `speed`.
    pub fn place(&self, x: f64, speed: f64, time: f64, context: &StepContext) {
        if let Some(view) = context.walls.moving.hinge(self.number) {
            let turned = self.start.turned + self.degrees(x - speed * time);
            view.wall.set_swing(turned, self.degrees(speed));
        }
    }
}
