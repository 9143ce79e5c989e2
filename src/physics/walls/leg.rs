//! A stretch of a body's tick that follows one parabola: free flight, sliding or lying still.

use bevy::{math::DVec2, prelude::default};

use super::{
    StepContext,
    index::WallFacet,
    stance::{Stance, stance},
};
use crate::physics::{
    Mover, Rotor, Work, contact::Slide, diagnostics::ledger::kinetic, geometry::Path,
    tolerances::DRAG_GAIN,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub path: Path,
    pub duration: f64,
    pub(super) slide: Option<Slide>,
    /// The acceleration of the rim of a body that spins on the spot.
    pub(super) rim_gain: f64,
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
    // As calls, this and the stance copy enough to slow a sliding crowd by a third.
    #[inline(always)]
    pub(super) fn new(context: &StepContext, mover: &Mover, remaining: f64) -> Self {
        let path = context.free_path(mover, remaining);
        let mut rim_gain = 0.0;
        let (path, duration, slide, hit) = match stance(context, mover, &path, remaining) {
            Stance::Free => match context.time_to_speed_limit(mover, remaining) {
                Some(time) => (context.free_path(mover, time), time, None, None),
                None => (path, remaining, None, None),
            },
            Stance::Sliding(slide) => (slide.path, slide.duration, Some(slide), None),
            Stance::Held(gain, duration) => {
                rim_gain = gain;
                (Path::straight(mover.position, DVec2::ZERO), duration, None, None)
            }
            Stance::Thrown(wall) => (path, 0.0, None, Some(wall)),
        };
        Self { path, duration, slide, rim_gain, hit, encounter: None }
    }

    pub fn ends_on_wall(&self) -> bool {
        self.hit.is_some() || self.encounter.is_some()
    }

    /// Moves `mover` along its first `time` seconds.
    pub fn follow(&self, context: &StepContext, mover: &mut Mover, time: f64) {
        mover.enter(|mover| self.work(context, mover, time));
        if mover.rotor.rotates() {
            mover.rotor = self.rotor_at(context, mover, time);
        }
        (mover.position, mover.velocity) = match &self.slide {
            Some(slide) => slide.motion_at(mover.pull, time, context.settings),
            None => (self.path.position_at(time), self.path.velocity_at(time)),
        };
        if context.settings.drag > 0.0 && !self.slide.as_ref().is_some_and(Slide::rolls) {
            // Drag that is held constant would push a body that turns round within the leg.
            let work = mover.pull.dot(mover.position - self.path.position);
            let most_squared = self.path.velocity.length_squared() + 2.0 * work;
            if mover.velocity.length_squared() > most_squared
                && let most = most_squared.max(0.0).sqrt()
                && mover.velocity.length() > most + DRAG_GAIN
            {
                mover.enter(|mover| Work {
                    drag: 0.5 * most * most - kinetic(mover.velocity),
                    ..default()
                });
                mover.velocity = mover.velocity.clamp_length_max(most);
            }
        }
    }

    /// What becomes of the rotor of a body that starts the leg as `before`.
    pub fn rotor_at(&self, context: &StepContext, before: &Mover, time: f64) -> Rotor {
        match &self.slide {
            Some(slide) => slide.rotor_at(before.rotor, before.pull, time, context.settings),
            None => before.rotor.later(self.rim_gain, time),
        }
    }

    fn work(&self, context: &StepContext, before: &Mover, time: f64) -> Work {
        let mut work = match &self.slide {
            Some(slide) => slide.work(before, time, context.settings),
            None => Work {
                friction: self.rotor_at(context, before, time).kinetic() - before.rotor.kinetic(),
                ..context.work_along(&self.path, before.pull, time)
            },
        };
        // A leg starts within the speed limit, and at rest if a corner holds the body.
        let allowed = kinetic(context.settings.within_speed_limit(before.velocity));
        work.drag += allowed - kinetic(before.velocity);
        work.bounces += kinetic(self.path.velocity) - allowed;
        work
    }
}
