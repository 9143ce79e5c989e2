//! What the solver adds to the ledger: each impulse times the mean velocity over its substep.
//!
//! The height that depenetration adds or takes is not tallied, and so shows as the error.

use bevy::math::DVec2;

use super::{Solver, Step};
use crate::physics::{Work, walls::StepContext};

/// A body's velocity at the start of a substep, and its mean over it.
#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    start: DVec2,
    pub mean: DVec2,
}

impl Solver {
    pub(super) fn start_tally(&mut self) {
        self.paces.clear();
        self.paces.extend(
            self.bodies.iter().map(|body| Pace { start: body.velocity, mean: DVec2::ZERO }),
        );
    }

    /// Comes after each substep's contacts are solved.
    pub(super) fn tally_substep(&mut self, step: &Step, context: &StepContext, work: &mut Work) {
        for ((body, details), pace) in self.bodies.iter().zip(&self.details).zip(&mut self.paces) {
            let pulled = pace.start + details.pull * step.seconds;
            let coasted = pulled * step.coasting;
            *pace = Pace { start: body.velocity, mean: pace.start.midpoint(body.velocity) };
            let momentum = pace.mean / body.inverse_mass;
            work.seek += (details.pull - context.settings.gravity).dot(momentum) * step.seconds;
            work.drag += (coasted - pulled).dot(momentum);
            work.bounces += (body.unsupported - coasted).dot(momentum);
        }
        let strips = &self.strips[..self.slots.len().div_ceil(self.strip_size)];
        for strip in strips.iter().chain([&self.seams]) {
            strip.tally(&self.bodies, &self.paces, step, context, work);
        }
    }
}

/// Enters an impulse that acted on something with this mean velocity.
pub(super) fn tally_contact(
    impulse: DVec2,
    normal: DVec2,
    velocity: DVec2,
    friction: f64,
    work: &mut Work,
) {
    let rubbing =
        if friction > 0.0 { normal.perp_dot(impulse) * normal.perp_dot(velocity) } else { 0.0 };
    work.friction += rubbing;
    work.bounces += impulse.dot(velocity) - rubbing;
}
