//! One body's journey through a tick, as a series of legs that each follow one parabola.

use bevy::math::DVec2;

use super::{
    impact::WallImpact,
    index::{WallFacet, WallIndex},
    moving_contact::Encounter,
    slide::{Slide, Stance},
};
use crate::physics::{
    Work, WorldSettings,
    geometry::{Path, RoundedBox, SKIN},
    ledger::kinetic,
    sensor::Sensors,
};

/// The most legs that a body takes in a tick. An impact ends one; past this it waits.
pub(crate) const LEG_LIMIT: u32 = 2048;
/// A pull that adds more than this share of the speed limit in a tick is followed exactly up to the
/// limit. A weaker one is eased over the leg in which it gets there.
const STRONG_PULL: f64 = 0.05;

/// All that the walls need to know of a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mover {
    pub position: DVec2,
    pub velocity: DVec2,
    /// Gravity plus seek.
    pub pull: DVec2,
    pub hitbox: RoundedBox,
    /// Its own K, or else the world's.
    pub restitution: f64,
    /// For each kilogram, if the flight is tallying.
    pub work: Work,
}

impl Mover {
    /// With no pull on it.
    #[inline]
    pub fn new(position: DVec2, velocity: DVec2, hitbox: RoundedBox, restitution: f64) -> Self {
        Self { position, velocity, pull: DVec2::ZERO, hitbox, restitution, work: Work::default() }
    }
}

/// A stretch of free flight, of sliding or of lying still.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub path: Path,
    pub duration: f64,
    pub(super) slide: Option<Slide>,
    /// The fixed wall that ends it.
    pub(super) hit: Option<WallFacet>,
    pub(super) encounter: Option<Encounter>,
}

impl Leg {
    pub fn ends_on_wall(&self) -> bool {
        self.hit.is_some() || self.encounter.is_some()
    }
}

/// The rules of motion among these walls.
pub(crate) struct Flight<'a> {
    pub settings: &'a WorldSettings,
    pub walls: &'a WallIndex,
    /// When it begins, in seconds from the start of the tick.
    pub start: f64,
    /// The time to be covered, in seconds.
    pub span: f64,
    span_damping: f64,
    /// Whether the ledger is open.
    pub is_tallying: bool,
    pub sensors: Option<&'a Sensors>,
}

impl<'a> Flight<'a> {
    pub fn new(settings: &'a WorldSettings, walls: &'a WallIndex) -> Self {
        Self::over(settings.tick_seconds(), settings, walls)
    }

    /// For a part of a tick.
    pub fn over(span: f64, settings: &'a WorldSettings, walls: &'a WallIndex) -> Self {
        Self {
            settings,
            walls,
            start: 0.0,
            span,
            span_damping: damping(settings.drag * span),
            is_tallying: false,
            sensors: None,
        }
    }

    /// Takes `mover` through the span. It gives `trace` each path with its start and duration, and
    /// reports each impact with its time. Says whether the body survives, which it does unless a
    /// moving wall crushes it.
    #[must_use]
    pub fn fly(
        &self,
        mover: &mut Mover,
        mut trace: impl FnMut((&Path, f64, f64)),
        mut report: impl FnMut(f64, WallImpact),
    ) -> bool {
        let mut remaining = self.span;
        for legs in 1..=LEG_LIMIT {
            let leg = self.plan(mover, remaining);
            trace((&leg.path, self.span - remaining, leg.duration));
            remaining -= leg.duration;
            if let Some(impact) = self.finish(&leg, mover) {
                report(self.span - remaining, impact);
            }
            if legs == LEG_LIMIT {
                self.give_up(&leg, mover);
            }
            if self.is_overrun(&leg, mover) {
                break;
            }
            if remaining <= 0.0 {
                return true;
            }
        }
        let carried = self.carry(mover.position, DVec2::ZERO, mover.hitbox, self.span - remaining);
        let before = *mover;
        mover.position = carried.unwrap_or(mover.position);
        if remaining > 0.0 {
            let shove = (mover.position - before.position) / remaining;
            trace((&Path::straight(before.position, shove), self.span - remaining, remaining));
        }
        self.tally_impacts(mover, &before);
        carried.is_some()
    }

    /// Ends the tick of a body whose last allowed leg was `leg`. If it is pinched between lossy
    /// walls, its endless impacts would take all its speed; any other body just waits.
    pub fn give_up(&self, leg: &Leg, mover: &mut Mover) {
        let restitution = |wall: WallFacet| self.walls.owner(wall.piece).1.restitution;
        let is_lossy = |wall| restitution(wall).unwrap_or(mover.restitution) < 1.0;
        if leg.duration * mover.velocity.length() < SKIN && leg.hit.is_some_and(is_lossy) {
            mover.work.bounces -= kinetic(mover.velocity);
            mover.velocity = DVec2::ZERO;
        }
    }

    /// The path for the next `duration` seconds, if it plainly meets neither a wall nor the speed limit.
    // As a call, it doubles the time of a tick without collisions.
    #[inline(always)]
    pub fn open_path(
        &self,
        position: DVec2,
        velocity: DVec2,
        pull: DVec2,
        half_size: DVec2,
        duration: f64,
    ) -> Option<Path> {
        let acceleration = (pull - velocity * self.settings.drag) * self.damping(duration);
        let path = Path { position, velocity, acceleration };
        let fastest = velocity.length_squared().max(path.velocity_at(duration).length_squared());
        let is_open = (fastest <= self.settings.max_speed * self.settings.max_speed)
            & self.walls.is_open(&path.bounds(duration).grown(half_size));
        is_open.then_some(path)
    }

    /// The next leg, which lasts `remaining` seconds unless something ends it sooner.
    #[inline]
    pub fn plan(&self, mover: &Mover, remaining: f64) -> Leg {
        if self.walls.moving.is_empty() {
            self.plan_among_fixed(mover, remaining)
        } else {
            self.plan_among_moving(mover, remaining)
        }
    }

    pub(super) fn plan_among_fixed(&self, mover: &Mover, remaining: f64) -> Leg {
        let free = self.free_path(mover, remaining);
        let (path, mut duration, slide) = match self.stance(mover, &free, remaining) {
            Stance::Free => match self.time_to_speed_limit(mover, remaining) {
                Some(time) => (self.free_path(mover, time), time, None),
                None => (free, remaining, None),
            },
            Stance::Sliding(slide) => (slide.path, slide.duration, Some(slide)),
            Stance::Held => {
                let path = Path::straight(mover.position, DVec2::ZERO);
                return Leg { path, duration: remaining, slide: None, hit: None, encounter: None };
            }
            Stance::Thrown(wall) => {
                return Leg {
                    path: free,
                    duration: 0.0,
                    slide: None,
                    hit: Some(wall),
                    encounter: None,
                };
            }
        };
        let rides = slide.as_ref().map(|slide| &slide.wall.facet);
        let mut hit = None;
        if let Some((time, wall)) = self.walls.sweep(&path, duration, mover.hitbox, rides) {
            if slide.is_some_and(|slide| slide.strays_within(time)) {
                // Stop short, and look again from where the parabola is true to the curve.
                duration = 0.95 * time;
            } else {
                (duration, hit) = (time, Some(wall));
            }
        }
        if let Some(slide) = slide.filter(|slide| slide.strays_within(duration)) {
            duration = self.clear_duration(&slide, mover, duration);
        }
        Leg { path, duration, slide, hit, encounter: None }
    }

    /// Moves `mover` along the first `time` seconds of its leg.
    pub fn follow(&self, leg: &Leg, mover: &mut Mover, time: f64) {
        if self.is_tallying {
            mover.work += self.work_of_leg(leg, mover, time);
        }
        (mover.position, mover.velocity) = match &leg.slide {
            Some(slide) => self.slide_for(slide, mover.pull, time),
            None => (leg.path.position_at(time), leg.path.velocity_at(time)),
        };
        if self.settings.drag > 0.0 {
            // Drag that is held constant would push a body that turns round within the leg.
            let work = mover.pull.dot(mover.position - leg.path.position);
            let most = (leg.path.velocity.length_squared() + 2.0 * work).max(0.0).sqrt();
            if mover.velocity.length() > most + 1e-6 {
                mover.work.drag += 0.5 * most * most - kinetic(mover.velocity);
                mover.velocity = mover.velocity.clamp_length_max(most);
            }
        }
    }

    /// Moves `mover` to the end of its leg, and bounces it if a wall is there.
    pub fn finish(&self, leg: &Leg, mover: &mut Mover) -> Option<WallImpact> {
        self.follow(leg, mover, leg.duration);
        let before = *mover;
        let impact = leg.hit.and_then(|wall| self.strike(mover, wall, leg.path.acceleration));
        let impact = self.finish_encounter(leg, mover).or(impact);
        self.tally_impacts(mover, &before);
        impact
    }

    /// The share of an acceleration that drag leaves, on average, over `duration`.
    #[inline]
    pub fn damping(&self, duration: f64) -> f64 {
        if duration == self.span {
            self.span_damping
        } else {
            damping(self.settings.drag * duration)
        }
    }

    #[inline]
    pub fn within_speed_limit(&self, velocity: DVec2) -> DVec2 {
        velocity.clamp_length_max(self.settings.max_speed)
    }

    /// When a strong pull takes `mover` up to the speed limit, if it does within `remaining`.
    /// Eased instead, the pull would be weaker on the way down to a bounce than on the way up.
    #[inline]
    fn time_to_speed_limit(&self, mover: &Mover, remaining: f64) -> Option<f64> {
        let WorldSettings { max_speed, tick_rate, drag, .. } = *self.settings;
        if mover.pull.length_squared() <= (STRONG_PULL * max_speed * tick_rate).powi(2) {
            return None;
        }
        let velocity = self.within_speed_limit(mover.velocity);
        let acceleration = (mover.pull - velocity * drag) * self.damping(remaining);
        let time =
            Path { position: mover.position, velocity, acceleration }.time_to_speed(max_speed);
        (time > 1e-9 && time < remaining).then_some(time)
    }

    /// The parabola that ends on the right velocity, given drag and the speed limit.
    fn free_path(&self, mover: &Mover, duration: f64) -> Path {
        let velocity = self.within_speed_limit(mover.velocity);
        let mut acceleration =
            (mover.pull - velocity * self.settings.drag) * self.damping(duration);
        let wanted = velocity + acceleration * duration;
        let allowed = self.within_speed_limit(wanted);
        if allowed != wanted && duration > 1e-9 {
            acceleration = (allowed - velocity) / duration;
        }
        Path { position: mover.position, velocity, acceleration }
    }
}

/// `(1 - exp(-x)) / x`. With `x = drag t`, the constant acceleration `(pull - drag v)` times this
/// ends on the same velocity as the true exponential motion.
fn damping(x: f64) -> f64 {
    if x > 0.0 { -libm::expm1(-x) / x } else { 1.0 }
}
