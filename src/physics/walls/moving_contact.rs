//! How a body meets a moving wall, and how it rides on one.
//!
//! The gap to a turning wall is no polynomial, so it is sampled in steps too short to cross the wall,
//! and then bisected. A body that lies on the wall takes short free legs, each mended at its end.

use bevy::math::DVec2;

use super::{Flight, Mover, WallImpact, flight::Leg, impact::Touch};
use crate::physics::geometry::{Bounds, Facet, Path, RoundedBox, SKIN, Separation};

/// The following are shares of a body's radius. Samples near a wall are this far apart.
const SAMPLE_STEP: f64 = 0.1;
/// The furthest that a body and a wall close in during one leg of a ride.
const RIDE_STEP: f64 = 0.25;
/// A body that is deeper in a wall is mended before it goes on.
const MOST_SUNK: f64 = 0.1;
/// A body this near a wall, which would close no more than this in a tick, lies on it.
const NEAR: f64 = 1e-3;

const RIDES_PER_TICK: f64 = 8.0;
const SAMPLES_PER_LEG: u32 = 64;
/// A shorter time, in seconds, is what rounding has left of a tick.
const INSTANT: f64 = 1e-12;

/// What a leg has to do with moving walls. Times are from the start of the tick.
#[derive(Clone, Copy, Debug)]
pub(super) enum Encounter {
    Hit { piece: u32, time: f64 },
    Ride { since: f64 },
}

impl Flight<'_> {
    pub(super) fn plan_among_moving(&self, mover: &Mover, remaining: f64) -> Leg {
        let now = self.start + (self.span - remaining);
        let leg = self.plan_among_fixed(mover, remaining);
        let area = leg.path.bounds(leg.duration).grown(mover.hitbox.half_size());
        let Some(wall_speed) = self.walls.moving.top_speed(area) else { return leg };
        // Other bodies can cut one leg after another short of its mending.
        if self.walls.at(now).overlap(mover.position, mover.hitbox)
            > MOST_SUNK * mover.hitbox.inradius()
        {
            return Leg {
                duration: 0.0,
                hit: None,
                encounter: Some(Encounter::Ride { since: now }),
                ..leg
            };
        }
        if remaining > INSTANT && self.rides(mover, &leg.path, now) {
            let tick = self.settings.tick_seconds();
            let closing = mover.velocity.length() + mover.pull.length() * tick + wall_speed;
            let duration =
                (RIDE_STEP * mover.hitbox.inradius() / closing).min(tick / RIDES_PER_TICK);
            let leg = self.plan_among_fixed(mover, duration.min(remaining));
            return Leg { encounter: Some(Encounter::Ride { since: now }), ..leg };
        }
        match self.sweep_moving(&leg, mover.hitbox, now) {
            (duration, None) if duration == leg.duration => leg,
            (duration, piece) => {
                let encounter = piece.map(|piece| Encounter::Hit { piece, time: now + duration });
                Leg { duration, hit: None, encounter, ..leg }
            }
        }
    }

    pub(super) fn finish_encounter(&self, leg: &Leg, mover: &mut Mover) -> Option<WallImpact> {
        match leg.encounter? {
            Encounter::Hit { piece, time } => {
                let touch = self.touch_after(leg, mover, piece, time);
                let impact = self.bounce(mover, &touch);
                self.lay_on(piece, time, mover);
                impact
            }
            Encounter::Ride { since } => self.mend_ride(leg, mover, since),
        }
    }

    /// Whether a moving wall has left `mover` no way to go on: it is squeezed, or cannot outrun it.
    pub fn is_overrun(&self, leg: &Leg, mover: &Mover) -> bool {
        match leg.encounter {
            None => false,
            Some(Encounter::Ride { since }) => {
                !self.walls.at(since + leg.duration).has_room(mover.position, mover.hitbox)
            }
            Some(Encounter::Hit { piece, time }) => {
                let touch = self.touch_after(leg, mover, piece, time);
                touch.approach(mover.velocity) > 1e3 * Facet::grazing_speed(mover.velocity)
            }
        }
    }

    /// How long the leg is known to be clear, and the piece that it then meets, if any.
    fn sweep_moving(&self, leg: &Leg, hitbox: RoundedBox, now: f64) -> (f64, Option<u32>) {
        let path = &leg.path;
        let speed = path.velocity.length().max(path.velocity_at(leg.duration).length());
        let area = path.bounds(leg.duration).grown(hitbox.half_size());
        let mut first = (leg.duration, None);
        self.walls.moving.search(area, now, leg.duration, |piece, wall_speed| {
            let gap_at =
                |time: f64| self.separation(piece, now + time, path.position_at(time), hitbox).gap;
            let (mut time, mut gap) = (0.0, gap_at(0.0));
            let level = gap.min(0.0) - SKIN;
            for _ in 0..SAMPLES_PER_LEG {
                let step = gap.max(SAMPLE_STEP * hitbox.inradius()) / (speed + wall_speed);
                let next = first.0.min(time + step);
                gap = gap_at(next);
                if gap < level {
                    first = (bisect(time, next, |time| gap_at(time) < level), Some(piece));
                }
                if next >= first.0 {
                    return;
                }
                time = next;
            }
            first = (time, None);
        });
        first
    }

    fn rides(&self, mover: &Mover, path: &Path, now: f64) -> bool {
        let near = NEAR * mover.hitbox.inradius();
        let area = Bounds::around(mover.position, mover.hitbox.half_size() + near);
        let mut rides = false;
        self.walls.moving.search(area, now, 0.0, |piece, _| {
            if rides || self.separation(piece, now, mover.position, mover.hitbox).gap > near {
                return;
            }
            let touch = self.touch(piece, now, path, mover.hitbox);
            let approach = touch.approach(path.velocity);
            // One that is leaving comes back as fast.
            let velocity = path.velocity + touch.normal * 2.0 * approach.min(0.0);
            let surface = self.walls.owner(piece).1;
            let is_lossy = surface.restitution.unwrap_or(mover.restitution) < 1.0;
            rides = self.respond(&Mover { velocity, ..*mover }, &touch).settles
                || (is_lossy && !surface.is_spring() && approach.abs() < self.creep(mover));
        });
        rides
    }

    /// Takes the body out of the walls that it sank into during a leg, and gives it their push.
    fn mend_ride(&self, leg: &Leg, mover: &mut Mover, since: f64) -> Option<WallImpact> {
        let now = since + leg.duration;
        let mut impact = None;
        for _ in 0..8 {
            let Some((piece, _)) = self.walls.at(now).deepest(mover.position, mover.hitbox) else {
                return impact;
            };
            let touch = self.touch_after(leg, mover, piece, now);
            let approach = touch.approach(mover.velocity);
            let is_blow = approach > 2.0 * touch.pressing * leg.duration + self.creep(mover);
            if is_blow && !self.respond(mover, &touch).settles {
                impact = self.bounce(mover, &touch);
            } else if approach > 0.0 {
                let earlier = self.normal_at_start(leg, mover.hitbox, since, touch.normal);
                self.bear(mover, &touch, (earlier + touch.normal).normalize(), leg.duration);
            }
            self.lay_on(piece, now, mover);
        }
        let clear = self.walls.at(now).pushed_clear(mover.position, mover.hitbox);
        mover.position = clear.unwrap_or(mover.position);
        impact
    }

    /// The normal that the surface which now has `normal` had where the leg began. That may have
    /// been on the piece before.
    fn normal_at_start(&self, leg: &Leg, hitbox: RoundedBox, since: f64, normal: DVec2) -> DVec2 {
        let mut nearest = Separation { gap: NEAR * hitbox.inradius(), normal };
        let area = Bounds::around(leg.path.position, hitbox.half_size() + nearest.gap);
        self.walls.moving.search(area, since, 0.0, |piece, _| {
            let separation = self.separation(piece, since, leg.path.position, hitbox);
            if separation.gap < nearest.gap && separation.normal.dot(normal) > 0.9 {
                nearest = separation;
            }
        });
        nearest.normal
    }

    /// Applies the push and the friction that a wall gave steadily over `duration`. Along the final
    /// normal instead of the mean one, the push would take energy from a body that rounds a curve.
    fn bear(&self, mover: &mut Mover, touch: &Touch, mean_normal: DVec2, duration: f64) {
        let normal = touch.normal;
        let push = touch.approach(mover.velocity) / mean_normal.dot(normal);
        let borne = mover.velocity + mean_normal * push;
        let grip = push * self.friction(touch.piece);
        let slip = normal.perp_dot(borne - touch.wall_velocity);
        let gripped = borne - normal.perp() * slip.max(-grip).min(grip);
        mover.work.friction += (gripped - borne).dot(gripped.midpoint(mover.velocity));
        mover.position += (gripped - mover.velocity) * (0.5 * duration);
        mover.velocity = self.within_speed_limit(gripped);
    }

    fn creep(&self, mover: &Mover) -> f64 {
        NEAR * mover.hitbox.inradius() * self.settings.tick_rate
    }

    fn lay_on(&self, piece: u32, time: f64, mover: &mut Mover) {
        let Separation { gap, normal } = self.separation(piece, time, mover.position, mover.hitbox);
        mover.position -= normal * gap;
    }

    fn separation(&self, piece: u32, time: f64, position: DVec2, hitbox: RoundedBox) -> Separation {
        self.walls.piece_at(piece, time).separation(position, hitbox)
    }

    fn touch_after(&self, leg: &Leg, mover: &Mover, piece: u32, time: f64) -> Touch {
        let path = Path { position: mover.position, velocity: mover.velocity, ..leg.path };
        self.touch(piece, time, &path, mover.hitbox)
    }

    /// How a body that starts along `path` at `time` touches `piece`.
    fn touch(&self, piece: u32, time: f64, path: &Path, hitbox: RoundedBox) -> Touch {
        let Separation { gap, normal } = self.separation(piece, time, path.position, hitbox);
        let point = path.position + hitbox.contact_offset(normal);
        let wall_velocity = self.walls.velocity(piece, time, point);
        let relative = path.velocity - wall_velocity;
        // Looking a moment ahead takes in the pull, the wall's curve and its acceleration at once.
        let moment = (0.01 * hitbox.inradius() / relative.length()).min(1e-4);
        let later = self.separation(piece, time + moment, path.position_at(moment), hitbox).gap;
        let pressing = 2.0 * (gap + normal.dot(relative) * moment - later) / (moment * moment);
        Touch { piece, normal, pressing: pressing.max(0.0), wall_velocity, time }
    }
}

/// The time at which `has_happened` turns true, given that it does between `from` and `to`.
fn bisect(mut from: f64, mut to: f64, has_happened: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..40 {
        let middle = 0.5 * (from + to);
        *if has_happened(middle) { &mut to } else { &mut from } = middle;
    }
    from
}
