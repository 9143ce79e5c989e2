//! A stretch of a body's tick that follows one parabola: free flight, sliding or lying still.

use bevy::{math::DVec2, prelude::default};

use super::{
    StepContext,
    index::WallFacet,
    support::{SupportState, support_state},
};
use crate::physics::{
    Rotor, SolverBody, Work,
    contact::Slide,
    diagnostics::ledger::kinetic,
    geometry::Path,
    resistance::Resistance,
    tolerances::{DRAG_GAIN, SPEED_ROUNDING},
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub path: Path,
    pub duration: f64,
    pub(super) slide: Option<Slide>,
    /// The surface acceleration of a body that spins on the spot.
    pub(super) surface_acceleration: f64,
    /// The fixed wall that ends the leg.
    pub(super) hit: Option<WallFacet>,
    pub(super) encounter: Option<Encounter>,
}

/// How a leg involves a moving wall. Times are from the start of the tick.
#[derive(Clone, Copy, Debug)]
pub(super) enum Encounter {
    Hit { piece: u32, time: f64 },
    Ride { since: f64 },
}

impl Leg {
    /// What `body` does next, for up to `remaining` seconds, if no other wall gets in its way.
    // If this and `support_state` were calls, their copies would slow a sliding crowd by a third.
    #[inline(always)]
    pub(super) fn new(context: &StepContext, body: &SolverBody, remaining: f64) -> Self {
        // A slide has the cloth's friction in its own way, so walls are tried without it.
        let resistance = context.resistance(body.settings.drag, remaining);
        let path = context.free_path(body, resistance.without_cloth(), remaining);
        let mut surface_acceleration = 0.0;
        let (path, duration, slide, hit) = match support_state(context, body, &path, remaining) {
            SupportState::Free => {
                let (path, duration) = free_leg(context, body, resistance, path, remaining);
                (path, duration, None, None)
            }
            SupportState::Sliding(slide) => (slide.path, slide.duration, Some(slide), None),
            SupportState::Held(gain, duration) => {
                surface_acceleration = gain;
                (Path::straight(body.position, DVec2::ZERO), duration, None, None)
            }
            SupportState::Thrown(wall) => (path, 0.0, None, Some(wall)),
        };
        Self { path, duration, slide, surface_acceleration, hit, encounter: None }
    }

    pub fn ends_on_wall(&self) -> bool {
        self.hit.is_some() || self.encounter.is_some()
    }

    /// Moves `body` along the first `time` seconds of the leg.
    pub fn follow(&self, context: &StepContext, body: &mut SolverBody, time: f64) {
        body.enter(|body| self.work(context, body, time));
        if body.rotor.rotates() {
            body.rotor = self.rotor_at(context, body, time);
        }
        (body.position, body.velocity) = match &self.slide {
            Some(slide) => slide.motion_at(time, context.settings),
            None => (self.path.position_at(time), self.path.velocity_at(time)),
        };
        // A stop on the cloth must leave exactly zero, and not the rounding.
        if context.settings.cloth_friction > 0.0
            && body.velocity.length() <= SPEED_ROUNDING * self.path.velocity.length()
        {
            body.velocity = DVec2::ZERO;
        }
        if body.settings.drag > 0.0 && !self.slide.as_ref().is_some_and(Slide::rolls) {
            // Drag that is held constant would push a body that turns round within the leg.
            let work = body.applied_acceleration.dot(body.position - self.path.position);
            let most_squared = self.path.velocity.length_squared() + 2.0 * work;
            if body.velocity.length_squared() > most_squared
                && let most = most_squared.max(0.0).sqrt()
                && body.velocity.length() > most + DRAG_GAIN
            {
                let drag = 0.5 * most * most - kinetic(body.velocity);
                body.enter(|_| Work { drag, ..default() });
                body.velocity = body.velocity.clamp_length_max(most);
            }
        }
    }

    /// What becomes of the rotor of a body that starts the leg as `before`.
    fn rotor_at(&self, context: &StepContext, before: &SolverBody, time: f64) -> Rotor {
        match &self.slide {
            Some(slide) => slide.rotor_at(before.rotor, time, context.settings),
            None => before.rotor.later(self.surface_acceleration, time),
        }
    }

    fn work(&self, context: &StepContext, before: &SolverBody, time: f64) -> Work {
        let mut work = match &self.slide {
            Some(slide) => slide.work(before, time, context.settings),
            None => {
                let mut work = context.work_along(
                    &self.path,
                    before.applied_acceleration,
                    &before.settings,
                    time,
                );
                work.friction +=
                    self.rotor_at(context, before, time).kinetic() - before.rotor.kinetic();
                work
            }
        };
        // A leg starts within the speed limit, and at rest if a corner holds the body.
        let allowed = kinetic(context.settings.within_speed_limit(before.velocity));
        work.drag += allowed - kinetic(before.velocity);
        work.bounces += kinetic(self.path.velocity) - allowed;
        work
    }
}

/// The path of a body that no wall bears, and its duration. It ends where the body stops, or reaches
/// the speed limit. `in_air` is the path with no cloth.
#[inline(always)]
fn free_leg(
    context: &StepContext,
    body: &SolverBody,
    resistance: Resistance,
    in_air: Path,
    remaining: f64,
) -> (Path, f64) {
    if let Some(time) = resistance.time_to_stop(in_air.velocity, body.applied_acceleration) {
        return (Path { acceleration: -in_air.velocity / time, ..in_air }, time);
    }
    match context.time_to_speed_limit(body, remaining) {
        Some(time) => {
            (context.free_path(body, context.resistance(body.settings.drag, time), time), time)
        }
        None if context.settings.cloth_friction > 0.0 => {
            (context.free_path(body, resistance, remaining), remaining)
        }
        None => (in_air, remaining),
    }
}
