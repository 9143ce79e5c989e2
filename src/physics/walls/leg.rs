//! A stretch of a body's tick that follows one parabola: free flight, sliding or lying still.

use bevy::{math::DVec2, prelude::default};

use super::{
    StepContext,
    index::WallFacet,
    stance::{Stance, stance},
};
use crate::physics::{Mover, Work, contact::Slide, geometry::Path, ledger::kinetic};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub path: Path,
    pub duration: f64,
    pub(super) slide: Option<Slide>,
    /// The fixed wall that ends it.
    pub(super) hit: Option<WallFacet>,
    pub(super) encounter: Option<Encounter>,
}

/// What a leg has to do with moving walls. Times are from the start of the tick.
#[derive(Clone, Copy, Debug)]
pub(super) enum Encounter {
    Hit { piece: u32, time: f64 },
    Ride { since: f64 },
}

impl Leg {
    /// What `mover` does next, for up to `remaining` seconds, if no other wall gets in its way.
    #[inline]
    pub(super) fn new(context: &StepContext, mover: &Mover, remaining: f64) -> Self {
        let path = context.free_path(mover, remaining);
        let free = Self { path, duration: remaining, slide: None, hit: None, encounter: None };
        match stance(context, mover, &path, remaining) {
            Stance::Free => match context.time_to_speed_limit(mover, remaining) {
                Some(duration) => {
                    Self { path: context.free_path(mover, duration), duration, ..free }
                }
                None => free,
            },
            Stance::Sliding(slide @ Slide { path, duration, .. }) => {
                Self { path, duration, slide: Some(slide), ..free }
            }
            Stance::Held => Self { path: Path::straight(mover.position, DVec2::ZERO), ..free },
            Stance::Thrown(wall) => Self { duration: 0.0, hit: Some(wall), ..free },
        }
    }

    pub fn ends_on_wall(&self) -> bool {
        self.hit.is_some() || self.encounter.is_some()
    }

    /// Moves `mover` along its first `time` seconds.
    pub fn follow(&self, context: &StepContext, mover: &mut Mover, time: f64) {
        mover.enter(|mover| self.work(context, mover, time));
        (mover.position, mover.velocity) = match &self.slide {
            Some(slide) => slide.motion_at(mover.pull, time, context.settings),
            None => (self.path.position_at(time), self.path.velocity_at(time)),
        };
        if context.settings.drag > 0.0 {
            // Drag that is held constant would push a body that turns round within the leg.
            let work = mover.pull.dot(mover.position - self.path.position);
            let most = (self.path.velocity.length_squared() + 2.0 * work).max(0.0).sqrt();
            if mover.velocity.length() > most + 1e-6 {
                mover.enter(|mover| Work {
                    drag: 0.5 * most * most - kinetic(mover.velocity),
                    ..default()
                });
                mover.velocity = mover.velocity.clamp_length_max(most);
            }
        }
    }

    fn work(&self, context: &StepContext, before: &Mover, time: f64) -> Work {
        let mut work = match &self.slide {
            Some(slide) => slide.work(before.pull, time, context.settings),
            None => context.work_along(&self.path, before.pull, time),
        };
        // A leg starts within the speed limit, and at rest if a corner holds the body.
        let allowed = kinetic(context.within_speed_limit(before.velocity));
        work.drag += allowed - kinetic(before.velocity);
        work.bounces += kinetic(self.path.velocity) - allowed;
        work
    }
}
