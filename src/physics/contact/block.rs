//! The arithmetic of one iteration, on a block of contacts with one in each lane of a vector instruction.

use bevy::math::DVec2;

use super::iteration::Iteration;
use crate::physics::exact_sum::{Quantum, larger};

pub(super) const LANES: usize = 4;

pub(super) type Column<T = f64> = [T; LANES];

/// A body's x, y and rotational parts of a velocity, an impulse or an inverse mass, padded to one
/// register.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(super) struct BodyVector(pub [f64; 4]);

impl BodyVector {
    pub const ZERO: Self = Self([0.0; 4]);

    #[inline(always)]
    pub fn new(linear: DVec2, surface_speed: f64) -> Self {
        Self([linear.x, linear.y, surface_speed, 0.0])
    }

    #[inline(always)]
    pub fn linear(&self) -> DVec2 {
        DVec2::new(self.0[0], self.0[1])
    }

    #[inline(always)]
    pub fn surface_speed(&self) -> f64 {
        self.0[2]
    }

    /// A `share` of 1 gives exactly `other`.
    #[inline(always)]
    pub fn lerp(self, other: Self, share: f64) -> Self {
        Self(lanes(|i| other.0[i] + (self.0[i] - other.0[i]) * (1.0 - share)))
    }

    #[inline(always)]
    pub fn largest(&self) -> f64 {
        larger(larger(self.0[0].abs(), self.0[1].abs()), self.0[2].abs())
    }
}

/// Where a [`BodyVector`] lies among others, in bytes. An index would have to be scaled at each use.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Offset(pub u32);

impl Offset {
    #[inline(always)]
    pub fn of(index: usize) -> Self {
        Self((index * size_of::<BodyVector>()) as u32)
    }
}

/// One unknown impulse in each lane.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Unknown {
    /// The impulse that a unit of missing speed adds.
    pub split_mass: Column,
    pub impulse: Column,
    /// The impulse plus Nesterov's momentum. The bodies' velocities include this one.
    extrapolated: Column,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct NormalPart {
    pub bodies: [Column<Offset>; 2],
    /// Where the two bodies' sums are. A body of another batch gets the last place, which nothing
    /// reads.
    pub places: [Column<Offset>; 2],
    pub normal: [Column; 2],
    pub least_speed: Column,
    pub unknown: Unknown,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct TangentPart {
    pub friction: Column,
    pub wall_speed: Column,
    /// The lever is 1 where friction acts on spin, and otherwise 0.
    pub lever: Column,
    pub unknown: Unknown,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct RollingPart {
    pub resistance: Column,
    pub arms: [Column; 2],
    pub unknown: Unknown,
}

/// The linear impulse on the first body of each lane, and the angular impulse on both.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct BodyImpulses {
    pub x: Column,
    pub y: Column,
    pub torques: [Column; 2],
}

/// The parts of one contact in each lane.
pub(super) struct Block<'a, const HAS_FRICTION: bool, const HAS_ROLLING: bool> {
    pub part: &'a mut NormalPart,
    pub tangent: &'a mut TangentPart,
    pub rolling: &'a mut RollingPart,
}

/// A [`Progress`](super::iteration::Progress) for each lane.
#[derive(Default)]
pub(super) struct LaneProgress {
    pub residual: Column,
    pub impulse: Column,
    pub change: Column,
    pub overshoot: Column,
}

#[inline(always)]
fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn lanes(value: impl Fn(usize) -> f64) -> Column {
    [value(0), value(1), value(2), value(3)]
}

impl Unknown {
    #[inline]
    pub fn set(&mut self, lane: usize, split_mass: f64, impulse: f64) {
        self.split_mass[lane] = if split_mass.is_finite() { split_mass } else { 0.0 };
        (self.impulse[lane], self.extrapolated[lane]) = (impulse, impulse);
    }

    /// Takes one step toward making the `excess` speed zero, within these bounds.
    #[inline(always)]
    fn update<const MEASURES: bool>(
        &mut self,
        excess: Column,
        [low, high]: [Column; 2],
        iteration: &Iteration,
        progress: &mut LaneProgress,
        counts: &Column,
    ) {
        let Self { split_mass, impulse, extrapolated } = *self;
        let wanted = lanes(|i| extrapolated[i] - split_mass[i] * excess[i]);
        let next = lanes(|i| smaller(larger(wanted[i], low[i]), high[i]));
        let change = lanes(|i| next[i] - impulse[i]);
        self.impulse = next;
        self.extrapolated = lanes(|i| next[i] + iteration.momentum * change[i]);
        if MEASURES {
            let inverse = lanes(|i| if split_mass[i] > 0.0 { 1.0 / split_mass[i] } else { 0.0 });
            let gradient = lanes(|i| (extrapolated[i] - next[i]) * inverse[i]);
            let power = lanes(|i| iteration.power_quantum.round(gradient[i] * change[i]));
            progress.residual = lanes(|i| larger(progress.residual[i], gradient[i].abs()));
            progress.impulse = lanes(|i| larger(progress.impulse[i], next[i].abs()));
            progress.change = lanes(|i| larger(progress.change[i], change[i].abs()));
            progress.overshoot = lanes(|i| progress.overshoot[i] + power[i] * counts[i]);
        }
    }
}

impl<const HAS_FRICTION: bool, const HAS_ROLLING: bool> Block<'_, HAS_FRICTION, HAS_ROLLING> {
    /// Takes each impulse one step toward its target, given the `velocity` of each body.
    #[inline(always)]
    pub fn update<'a, const MEASURES: bool>(
        &mut self,
        velocity: impl Fn(Offset) -> &'a BodyVector,
        iteration: &Iteration,
        progress: &mut LaneProgress,
        counts: &Column,
    ) {
        let Self { part, tangent, rolling } = self;
        let of = |side: usize, axis: usize| lanes(|i| velocity(part.bodies[side][i]).0[axis]);
        let relative = |axis: usize| {
            lanes(|i| velocity(part.bodies[0][i]).0[axis] - velocity(part.bodies[1][i]).0[axis])
        };
        let (x, y, surface_speeds) = (relative(0), relative(1), [of(0, 2), of(1, 2)]);
        let [normal_x, normal_y] = part.normal;

        // n·(va - vb) ≥ least speed, with an impulse that is not negative.
        let excess = lanes(|i| normal_x[i] * x[i] + normal_y[i] * y[i] - part.least_speed[i]);
        let bounds = [[0.0; LANES], [iteration.most_impulse; LANES]];
        part.unknown.update::<MEASURES>(excess, bounds, iteration, progress, counts);
        let push = part.unknown.impulse;
        let within =
            |share: Column| [lanes(|i| -share[i] * push[i]), lanes(|i| share[i] * push[i])];
        if HAS_FRICTION {
            // Friction stops the slip, up to μ times the normal impulse.
            let slip = lanes(|i| {
                let turning = tangent.lever[i] * (surface_speeds[0][i] + surface_speeds[1][i]);
                (normal_x[i] * y[i] - normal_y[i] * x[i]) - turning - tangent.wall_speed[i]
            });
            let bounds = within(tangent.friction);
            tangent.unknown.update::<MEASURES>(slip, bounds, iteration, progress, counts);
        }
        if HAS_ROLLING {
            // Rolling resistance stops the rolling, within its own bound.
            let roll = lanes(|i| {
                rolling.arms[0][i] * surface_speeds[0][i]
                    - rolling.arms[1][i] * surface_speeds[1][i]
            });
            let bounds = within(rolling.resistance);
            rolling.unknown.update::<MEASURES>(roll, bounds, iteration, progress, counts);
        }
    }

    /// Works out the impulses on the bodies, rounded so that their sums are exact.
    #[inline(always)]
    pub fn body_impulses(&self, quantum: Quantum, given: &mut BodyImpulses) {
        let Self { part, tangent, rolling } = self;
        let round = |column: Column| lanes(|i| quantum.round(column[i]));
        let ([normal_x, normal_y], push) = (part.normal, part.unknown.extrapolated);
        let (mut x, mut y) = (lanes(|i| normal_x[i] * push[i]), lanes(|i| normal_y[i] * push[i]));
        if HAS_FRICTION {
            let friction = tangent.unknown.extrapolated;
            x = lanes(|i| x[i] - normal_y[i] * friction[i]);
            y = lanes(|i| y[i] + normal_x[i] * friction[i]);
            given.torques = [round(lanes(|i| -tangent.lever[i] * friction[i])); 2];
        }
        if HAS_ROLLING {
            let brake = |side: usize| {
                round(lanes(|i| rolling.arms[side][i] * rolling.unknown.extrapolated[i]))
            };
            let ([first, second], torque) = ([brake(0), brake(1)], given.torques[0]);
            given.torques = [lanes(|i| torque[i] + first[i]), lanes(|i| torque[i] - second[i])];
        }
        (given.x, given.y) = (round(x), round(y));
    }
}
