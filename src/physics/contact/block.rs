//! The arithmetic of one iteration, on a block of contacts with one in each lane of a vector instruction.
//!
//! Every function that takes [`Lanes`] must be inlined, or it is compiled without its instructions.

use bevy::math::DVec2;
use fearless_simd::prelude::*;

use super::{
    contact_constraint::ContactConstraint,
    iteration::{Iteration, Progress},
    precision::{Column, Real},
};
use crate::physics::exact_sum::{Quantum, larger};

/// One unknown impulse in each lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Unknown<R: Real> {
    /// The impulse that a unit of missing speed adds.
    split_mass: Column<R>,
    /// The relative speed that the impulse aims at.
    target: Column<R>,
    /// The impulse that a correction is added to.
    origin: Column<R>,
    impulse: Column<R>,
    /// The impulse plus Nesterov's momentum. The bodies' velocities include this one.
    extrapolated: Column<R>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct NormalPart<R: Real> {
    pub bodies: [R::Offsets; 2],
    /// Where the two bodies' sums are. A body of another batch gets the last place, which nothing
    /// reads.
    pub places: [R::Offsets; 2],
    pub normal: [Column<R>; 2],
    pub unknown: Unknown<R>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct TangentPart<R: Real> {
    pub friction: Column<R>,
    /// The lever is 1 where friction acts on spin, and otherwise 0.
    pub lever: Column<R>,
    pub unknown: Unknown<R>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct RollingPart<R: Real> {
    pub resistance: Column<R>,
    pub arms: [Column<R>; 2],
    pub unknown: Unknown<R>,
}

/// A second body moves the contact by `lever` times its x velocity, plus its y velocity. For a hinged wall
/// the latter is zero, and stays so. For any other the lever is the x axis.
#[derive(Clone, Copy, Default)]
pub(super) struct HingePart<R: Real> {
    pub lever: [Column<R>; 2],
    /// This is 0 for a hinged wall, and otherwise 1.
    pub is_free: Column<R>,
    pub most_impulse: Column<R>,
}

/// What each lane's contact gives its first body, as a pair or a quad. The second gets the opposite
/// push and the same torque, and has a copy of its own only where rolling or a hinge makes that differ.
#[derive(Clone, Copy, Default)]
pub(super) struct BodyImpulses<R: Real>([[Column<R>; 4]; 2]);

/// The parts of one contact in each lane.
pub(super) struct Block<
    'a,
    R: Real,
    const HAS_FRICTION: bool,
    const HAS_ROLLING: bool,
    const HAS_HINGES: bool,
> {
    pub part: &'a mut NormalPart<R>,
    pub tangent: &'a mut TangentPart<R>,
    pub rolling: &'a mut RollingPart<R>,
    pub hinge: &'a HingePart<R>,
    /// How many times each contact counts toward the overshoot.
    pub counts: &'a Column<R>,
}

/// An [`Iteration`] in every lane, and the [`Progress`] that each lane has measured.
pub(super) struct Lanes<R: Real, S: Simd> {
    simd: S,
    zero: R::Lanes<S>,
    momentum: R::Lanes<S>,
    most_impulse: R::Lanes<S>,
    shifter: R::Lanes<S>,
    power_quantum: Quantum,
    residual: R::Lanes<S>,
    impulse: R::Lanes<S>,
    change: R::Lanes<S>,
    overshoot: [f64; 8],
}

impl<R: Real, S: Simd> Lanes<R, S> {
    #[inline(always)]
    pub fn new(simd: S, iteration: &Iteration) -> Self {
        let zero = R::Lanes::splat(simd, R::default());
        Self {
            simd,
            zero,
            momentum: R::Lanes::splat(simd, R::of(iteration.momentum)),
            most_impulse: R::Lanes::splat(simd, R::of(iteration.most_impulse)),
            shifter: R::Lanes::splat(simd, R::of(iteration.quantum.shifter())),
            power_quantum: iteration.power_quantum,
            residual: zero,
            impulse: zero,
            change: zero,
            overshoot: [0.0; 8],
        }
    }

    #[inline(always)]
    pub fn progress(&self) -> Progress {
        let largest =
            |lanes: &R::Lanes<S>| lanes.as_slice().iter().fold(0.0, |a, &b| larger(b.into(), a));
        Progress {
            residual: largest(&{ self.residual }),
            largest_impulse: largest(&{ self.impulse }),
            largest_change: largest(&{ self.change }),
            overshoot: self.overshoot.iter().sum(),
        }
    }

    /// Rounds an impulse so that its sums are exact.
    #[inline(always)]
    fn round(&self, impulse: R::Lanes<S>) -> R::Lanes<S> {
        (impulse + self.shifter) - self.shifter
    }

    /// Whether `max` and `min` give their second argument in a tie, as a comparison does. Elsewhere
    /// they may give another signed zero.
    #[inline(always)]
    fn has_plain_max(&self) -> bool {
        cfg!(target_arch = "x86_64") && !self.simd.level().is_fallback()
    }

    #[inline(always)]
    fn larger(&self, a: R::Lanes<S>, b: R::Lanes<S>) -> R::Lanes<S> {
        if self.has_plain_max() { a.max(b) } else { a.simd_gt(b).select(a, b) }
    }

    #[inline(always)]
    fn smaller(&self, a: R::Lanes<S>, b: R::Lanes<S>) -> R::Lanes<S> {
        if self.has_plain_max() { a.min(b) } else { a.simd_lt(b).select(a, b) }
    }
}

impl<R: Real> HingePart<R> {
    /// Fills a lane, in a solve that caps every impulse at `most_impulse`.
    pub fn set(&mut self, lane: usize, contact: &ContactConstraint, most_impulse: f64) {
        let lever = contact.second_velocity(DVec2::X);
        let own_cap =
            if contact.motor_impulse > 0.0 { contact.motor_impulse } else { f64::INFINITY };
        (self.lever[0].0[lane], self.lever[1].0[lane]) = (R::of(lever.x), R::of(lever.y));
        self.is_free.0[lane] = R::of(f64::from(u8::from(!contact.is_hinged)));
        self.most_impulse.0[lane] = R::of(own_cap.min(most_impulse));
    }
}

impl<R: Real> Unknown<R> {
    /// Starts a lane at an `impulse`, with which the contact has a relative `speed`. Returns the
    /// first step that it would take with no bounds.
    #[inline]
    pub fn set(
        &mut self,
        lane: usize,
        split_mass: f64,
        target: f64,
        impulse: f64,
        speed: f64,
    ) -> f64 {
        let split_mass = if split_mass.is_finite() { split_mass } else { 0.0 };
        self.split_mass.0[lane] = R::of(split_mass);
        if R::IS_CORRECTION {
            (self.target.0[lane], self.origin.0[lane]) = (R::of(target - speed), R::of(impulse));
        } else {
            self.target.0[lane] = R::of(target);
            (self.impulse.0[lane], self.extrapolated.0[lane]) = (R::of(impulse), R::of(impulse));
        }
        split_mass * (target - speed)
    }

    /// The answer in a lane that was `set` to this `start`.
    #[inline]
    pub fn get(&self, lane: usize, start: f64) -> f64 {
        let (impulse, origin): (f64, f64) =
            (self.impulse.0[lane].into(), self.origin.0[lane].into());
        match R::IS_CORRECTION {
            // A contact that has let go must not keep the rounding of its origin.
            true if impulse == -origin => 0.0,
            true => start + impulse,
            false => impulse,
        }
    }

    /// Takes one step toward making the relative `speed` the target, within these bounds.
    #[inline(always)]
    fn update<S: Simd, const MEASURES: bool>(
        &mut self,
        speed: R::Lanes<S>,
        [mut low, mut high]: [R::Lanes<S>; 2],
        counts: &Column<R>,
        lanes: &mut Lanes<R, S>,
    ) {
        let simd = lanes.simd;
        if R::IS_CORRECTION {
            (low, high) = (low - self.origin.load(simd), high - self.origin.load(simd));
        }
        let (split_mass, extrapolated) = (self.split_mass.load(simd), self.extrapolated.load(simd));
        let wanted = extrapolated - split_mass * (speed - self.target.load(simd));
        let next = lanes.smaller(lanes.larger(wanted, low), high);
        let change = next - self.impulse.load(simd);
        self.impulse = Column::of(next);
        self.extrapolated = Column::of(next + lanes.momentum * change);
        if MEASURES {
            let inverse = R::Lanes::splat(simd, R::of(1.0)) / split_mass;
            let gradient =
                (extrapolated - next) * split_mass.simd_gt(lanes.zero).select(inverse, lanes.zero);
            lanes.residual = lanes.larger(lanes.residual, gradient.abs());
            lanes.impulse = lanes.larger(lanes.impulse, next.abs());
            lanes.change = lanes.larger(lanes.change, change.abs());
            let power = Column::<R>::of(gradient * change);
            for i in 0..R::LANES {
                lanes.overshoot[i] +=
                    lanes.power_quantum.round(power.0[i].into()) * counts.0[i].into();
            }
        }
    }
}

impl<R: Real, const HAS_FRICTION: bool, const HAS_ROLLING: bool, const HAS_HINGES: bool>
    Block<'_, R, HAS_FRICTION, HAS_ROLLING, HAS_HINGES>
{
    /// Takes each impulse one step toward its target.
    ///
    /// # Safety
    /// The `velocities` must hold each of the block's bodies, with a surface speed if there is friction.
    #[inline(always)]
    pub unsafe fn update<S: Simd, const MEASURES: bool>(
        &mut self,
        velocities: *const R,
        lanes: &mut Lanes<R, S>,
    ) {
        let (Self { part, tangent, rolling, hinge, counts }, simd) = (self, lanes.simd);
        let [first, second] = &part.bodies;
        let ([x, y, turning], surface_speeds) = if HAS_FRICTION {
            // SAFETY: the caller answers for it.
            let (a, b) = unsafe {
                (
                    R::gather_quads(simd, velocities, first),
                    R::gather_quads(simd, velocities, second),
                )
            };
            let signs = R::Lanes::from_slice(simd, &[opposite(); 2].as_flattened()[..R::LANES]);
            let mut relative = a;
            for (row, other) in relative.iter_mut().zip(b) {
                *row += other * signs;
            }
            let [mut x, mut y, turning, _] = R::transpose(relative);
            if HAS_HINGES {
                let (a, b) = (R::transpose(a), R::transpose(b));
                x = a[0] - hinge.lever[0].load(simd) * b[0];
                y = a[1] - (hinge.lever[1].load(simd) * b[0] + b[1]);
            }
            ([x, y, turning], [R::transpose(a)[2], R::transpose(b)[2]])
        } else {
            // SAFETY: as above.
            let (a, b) = unsafe {
                (
                    R::gather_pairs(simd, velocities, first),
                    R::gather_pairs(simd, velocities, second),
                )
            };
            let [x, y] = R::unpair([a[0] - b[0], a[1] - b[1]]);
            ([x, y, lanes.zero], [lanes.zero; 2])
        };
        let (normal_x, normal_y) = (part.normal[0].load(simd), part.normal[1].load(simd));

        // n·(va - vb) ≥ least speed, with an impulse that is not negative.
        let bounds = [
            lanes.zero,
            if HAS_HINGES { hinge.most_impulse.load(simd) } else { lanes.most_impulse },
        ];
        part.unknown.update::<S, MEASURES>(normal_x * x + normal_y * y, bounds, counts, lanes);
        if !HAS_FRICTION {
            return;
        }
        let mut push = part.unknown.impulse.load(simd);
        if R::IS_CORRECTION {
            push += part.unknown.origin.load(simd);
        }

        // Friction stops the slip, up to μ times the normal impulse.
        let turning = tangent.lever.load(simd) * turning;
        let (slip, most) =
            ((normal_x * y - normal_y * x) - turning, tangent.friction.load(simd) * push);
        tangent.unknown.update::<S, MEASURES>(slip, [-most, most], counts, lanes);
        if HAS_ROLLING {
            // Rolling resistance stops the rolling, within its own bound.
            let roll = rolling.arms[0].load(simd) * surface_speeds[0]
                - rolling.arms[1].load(simd) * surface_speeds[1];
            let most = rolling.resistance.load(simd) * push;
            rolling.unknown.update::<S, MEASURES>(roll, [-most, most], counts, lanes);
        }
    }

    #[inline(always)]
    pub fn body_impulses<S: Simd>(&self, lanes: &Lanes<R, S>, given: &mut BodyImpulses<R>) {
        let (Self { part, tangent, rolling, hinge, .. }, simd) = (self, lanes.simd);
        let (normal_x, normal_y) = (part.normal[0].load(simd), part.normal[1].load(simd));
        let push = part.unknown.extrapolated.load(simd);
        let (x, y) = (normal_x * push, normal_y * push);
        if !HAS_FRICTION {
            let [low, high] = R::pair(lanes.round(x), lanes.round(y));
            return (given.0[0][0], given.0[0][1]) = (Column::of(low), Column::of(high));
        }
        let friction = tangent.unknown.extrapolated.load(simd);
        let (x, y) = (lanes.round(x - normal_y * friction), lanes.round(y + normal_x * friction));
        let torque = lanes.round(-tangent.lever.load(simd) * friction);
        if HAS_ROLLING {
            let brake = rolling.unknown.extrapolated.load(simd);
            let first = torque + lanes.round(rolling.arms[0].load(simd) * brake);
            let second = torque - lanes.round(rolling.arms[1].load(simd) * brake);
            let (mut second_x, mut second_y) = (x, y);
            if HAS_HINGES {
                second_x =
                    lanes.round(hinge.lever[0].load(simd) * x + hinge.lever[1].load(simd) * y);
                second_y = hinge.is_free.load(simd) * y;
            }
            given.0 =
                [quads([x, y, first, lanes.zero]), quads([second_x, second_y, second, lanes.zero])];
        } else {
            given.0[0] = quads([x, y, torque, lanes.zero]);
        }
    }
}

#[inline(always)]
fn quads<R: Real, S: Simd>(lanes: [R::Lanes<S>; 4]) -> [Column<R>; 4] {
    let [a, b, c, d] = R::transpose(lanes);
    [Column::of(a), Column::of(b), Column::of(c), Column::of(d)]
}

/// The signs with which a contact's second body takes part in it.
#[inline(always)]
fn opposite<R: Real>() -> [R; 4] {
    [R::of(-1.0), R::of(-1.0), R::of(1.0), R::of(1.0)]
}

impl<R: Real> BodyImpulses<R> {
    /// Adds these to the sums of their bodies.
    ///
    /// # Safety
    /// The `sums` must hold each of the `places`, with a torque if there is friction.
    #[inline(always)]
    pub unsafe fn add_to<S: Simd, const HAS_FRICTION: bool, const HAS_ROLLING: bool>(
        &mut self,
        simd: S,
        sums: *mut R,
        places: &[R::Offsets; 2],
    ) {
        let numbers = &*Column::numbers(self.0.as_flattened_mut());
        let (pairs, quads) = (numbers.as_chunks::<2>().0, numbers.as_chunks::<4>().0);
        for lane in 0..R::LANES {
            let (pair, quad) = (R::PAIRS[lane], R::QUADS[lane]);
            let (first, second) =
                (places[0].as_ref()[pair] as usize, places[1].as_ref()[pair] as usize);
            // SAFETY: the caller answers for the places.
            unsafe {
                if HAS_FRICTION {
                    let terms =
                        [quads[quad], quads[if HAS_ROLLING { R::LANES + quad } else { quad }]];
                    R::add_quad(simd, &mut *sums.add(first).cast(), terms[0], [R::of(1.0); 4]);
                    R::add_quad(simd, &mut *sums.add(second).cast(), terms[1], opposite());
                } else {
                    let term = pairs[pair];
                    R::add_pair::<S, false>(simd, &mut *sums.add(first).cast(), term);
                    R::add_pair::<S, true>(simd, &mut *sums.add(second).cast(), term);
                }
            }
        }
    }
}
