//! What a body's flight adds to the ledger, in joules for each kilogram.

use bevy::math::DVec2;

use super::{Flight, Mover, Touch, flight::Leg};
use crate::physics::{Work, geometry::Path, ledger::kinetic};

impl Flight<'_> {
    /// For the first `time` seconds of a free path: each force times the distance along it.
    pub fn work_along(&self, path: &Path, pull: DVec2, time: f64) -> Work {
        let step = path.position_at(time) - path.position;
        let (drag, seek) = (path.acceleration - pull, pull - self.settings.gravity);
        Work { drag: drag.dot(step), seek: seek.dot(step), ..Work::default() }
    }

    /// For a body that has followed `time` seconds of a leg, from where it was `before`.
    pub(super) fn work_of_leg(&self, leg: &Leg, before: &Mover, time: f64) -> Work {
        let mut work = match &leg.slide {
            Some(slide) => self.work_of_slide(slide, before.pull, time),
            None => self.work_along(&leg.path, before.pull, time),
        };
        // A leg starts within the speed limit, and at rest if a corner holds the body.
        let allowed = kinetic(self.within_speed_limit(before.velocity));
        work.drag += allowed - kinetic(before.velocity);
        work.bounces += kinetic(leg.path.velocity) - allowed;
        work
    }

    /// The share that friction has in what a wall is about to do to `mover`.
    pub(super) fn tally_friction(&self, mover: &mut Mover, touch: &Touch) {
        if self.is_tallying {
            let smooth = self.respond_with(mover, touch, 0.0).velocity;
            mover.work.friction += kinetic(self.respond(mover, touch).velocity) - kinetic(smooth);
        }
    }

    /// Enters all that walls have done to `mover` since `before`, apart from their friction.
    pub(super) fn tally_impacts(&self, mover: &mut Mover, before: &Mover) {
        if self.is_tallying {
            let lift = -self.settings.gravity.dot(mover.position - before.position);
            let friction = mover.work.friction - before.work.friction;
            mover.work.bounces +=
                kinetic(mover.velocity) - kinetic(before.velocity) + lift - friction;
        }
    }
}
