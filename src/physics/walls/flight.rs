//! The steps of one body's flight among the walls: it is swept, backs off, and bounces.

use bevy::math::DVec2;

use super::{
    StepContext,
    back_off::back_off_from_fixed,
    fixed_contact::bounce_off_fixed,
    leg::Leg,
    moving_contact::{finish_encounter, is_overrun, plan_among_moving},
    passage::passage_after,
    pushing::carry,
    seam::for_each_wall_met,
};
use crate::physics::{Bounce, SolverBody, Teleported, Work, geometry::Path};

/// The most legs that a body takes in full in a tick. An impact ends one.
pub(crate) const LEG_LIMIT: u32 = 2048;
/// A body that reaches the limit is trapped: it takes this many more legs with no rebound, and stops.
const TRAPPED_LEGS: u32 = 64;

/// Receives the paths and bounces of a body's flight. Times are in seconds from the start of the tick.
pub(crate) trait FlightLog {
    fn path(&mut self, _path: &Path, _start: f64, _duration: f64) {}
    fn bounce(&mut self, bounce: Bounce);
    fn teleport(&mut self, passage: Teleported);
}

/// How a body's flight has ended.
#[derive(Clone, Copy, Default)]
pub(crate) struct FlightOutcome {
    /// Whether the body had too many impacts, and has lost the speed of the rest.
    pub is_trapped: bool,
    /// Whether a moving wall has left the body no room.
    pub is_crushed: bool,
}

/// A body on its way through a tick.
pub(crate) struct Flight<'a, Log> {
    context: &'a StepContext<'a>,
    body: &'a mut SolverBody,
    log: &'a mut Log,
    time_left: f64,
    legs: u32,
    is_overrun: bool,
    /// Whether the body is trapped by a wall whose K is below 1, so that endless bounces would stop
    /// it too.
    is_collapsing: bool,
}

impl<'a, Log: FlightLog> Flight<'a, Log> {
    #[inline]
    pub fn new(context: &'a StepContext, body: &'a mut SolverBody, log: &'a mut Log) -> Self {
        let time_left = context.span;
        Self { context, body, log, time_left, legs: 0, is_overrun: false, is_collapsing: false }
    }

    /// The body's next leg, as far as the first wall in its way. `None` once the flight is over.
    #[inline]
    pub fn sweep(&self) -> Option<Leg> {
        let goes_on =
            self.time_left > 0.0 && !self.is_overrun && self.legs < LEG_LIMIT + TRAPPED_LEGS;
        goes_on.then(|| plan(self.context, self.body, self.time_left))
    }

    /// Moves the body to its last non-contact position, which is the end of the leg.
    #[inline]
    pub fn back_off(&mut self, leg: &Leg) {
        self.log.path(&leg.path, self.context.span - self.time_left, leg.duration);
        leg.follow(self.context, self.body, leg.duration);
        (self.time_left, self.legs) = (self.time_left - leg.duration, self.legs + 1);
    }

    /// Bounces the body off the wall that ends the leg, if one does, or takes it through a portal.
    #[inline]
    pub fn bounce(&mut self, leg: &Leg) {
        let (context, hitbox, time) =
            (self.context, self.body.hitbox, self.context.span - self.time_left);
        let (has_portals, from) = (!context.walls.portals.is_empty(), self.body.position);
        if has_portals && self.teleport(passage_after(context, leg, self.body, time)) {
            return;
        }
        bounce(context, leg, self.body, |impact| {
            let impact = Bounce { time, ..impact };
            for_each_wall_met(context.walls, impact, hitbox, time, |bounce| {
                self.log.bounce(bounce)
            });
        });
        if let Some(wall) = leg.hit.filter(|_| self.legs >= LEG_LIMIT) {
            let normal = wall.facet.separation(self.body.position).normal;
            self.is_collapsing |=
                context.surface(wall.piece).restitution_with(self.body.restitution) < 1.0;
            self.change(|body| body.velocity = body.velocity.reject_from_normalized(normal));
        }
        self.is_overrun = is_overrun(context, leg, self.body);
        if has_portals && leg.encounter.is_some() {
            self.follow_push(from, time);
        }
    }

    /// Takes the body through an entrance that a moving wall has pushed it across, `from` a place.
    fn follow_push(&mut self, from: DVec2, time: f64) {
        let hit = self
            .context
            .walls
            .first_entrance(&Path::straight(from, self.body.position - from), 1.0);
        self.teleport(hit.and_then(|(_, piece)| self.context.passage(piece, self.body, time)));
    }

    /// Returns whether there is a `passage`. A body that is out of legs ends its tick at the exit.
    #[inline(never)]
    fn teleport(&mut self, passage: Option<Teleported>) -> bool {
        let Some(passage) = passage else { return false };
        let edits = self.body.settings.gravity.dot(passage.from - passage.to);
        self.body.enter(|_| Work { edits, ..Work::default() });
        (self.body.position, self.body.velocity) = (passage.to, passage.velocity_after);
        self.log.teleport(passage);
        self.time_left = if self.legs < LEG_LIMIT { self.time_left } else { 0.0 };
        true
    }

    /// Ends the flight. A moving wall pushes along a body that cannot get away from it.
    #[inline]
    pub fn finish(mut self) -> FlightOutcome {
        let outcome = FlightOutcome { is_trapped: self.legs >= LEG_LIMIT, is_crushed: false };
        if self.time_left <= 0.0 && !self.is_overrun {
            return outcome;
        }
        let (context, from, time) =
            (self.context, self.body.position, self.context.span - self.time_left);
        let carried = carry(context, from, self.body.hitbox, time);
        let to = carried.unwrap_or(from);
        if self.time_left > 0.0 {
            let path = Path::straight(from, (to - from) / self.time_left);
            self.log.path(&path, time, self.time_left);
        }
        let velocity = if self.is_overrun { self.body.velocity } else { DVec2::ZERO };
        self.change(|body| (body.position, body.velocity) = (to, velocity));
        self.follow_push(from, context.span);
        FlightOutcome { is_crushed: carried.is_none(), ..outcome }
    }

    /// Makes a change that stands for many bounces. The ledger counts its energy as error, unless
    /// those bounces would have had the same result.
    #[cold]
    fn change(&mut self, change: impl FnOnce(&mut SolverBody)) {
        let before = *self.body;
        change(self.body);
        if self.is_overrun || self.is_collapsing || self.body.velocity == before.velocity {
            enter_impacts(self.body, &before);
        }
    }
}

/// The next leg, which lasts `remaining` seconds unless something ends it sooner.
#[inline]
pub(crate) fn plan(context: &StepContext, body: &SolverBody, remaining: f64) -> Leg {
    let mut leg = Leg::new(context, body, remaining);
    back_off_from_fixed(context, body, &mut leg);
    if !context.walls.moving.is_empty() {
        leg = plan_among_moving(context, body, leg, remaining);
    }
    leg
}

/// Bounces `body`, which is at the end of its leg, if a wall is there.
#[inline]
pub(crate) fn bounce(
    context: &StepContext,
    leg: &Leg,
    body: &mut SolverBody,
    mut report: impl FnMut(Bounce),
) {
    let before = *body;
    if let Some(wall) = leg.hit {
        bounce_off_fixed(context, body, wall, leg.path.acceleration, &mut report);
    }
    finish_encounter(context, leg, body).into_iter().for_each(report);
    enter_impacts(body, &before);
}

/// Enters all that walls have done to `body` since `before`, apart from their friction.
#[inline]
fn enter_impacts(body: &mut SolverBody, before: &SolverBody) {
    if let (Some(mut work), Some(earlier)) = (body.work, before.work) {
        let lift = -body.settings.gravity.dot(body.position - before.position);
        let friction = work.friction - earlier.friction;
        work.bounces += body.kinetic() - before.kinetic() + lift - friction;
        body.work = Some(work);
    }
}
