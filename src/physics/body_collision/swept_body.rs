//! A body's working copy for one tick.

use bevy::{
    ecs::entity::Entity,
    math::{DVec2, UVec2},
};

use super::window::Window;
use crate::physics::{
    Motion, Rotor, SolverBody, Work,
    contact::Ring,
    exact_sum::{larger, smaller},
    geometry::{Bounds, Path, RoundedBox, time_of_impact},
    tolerances::{CONTACT_GAP, FAT_MARGIN},
    walls::{StepContext, flight},
};

/// A body that goes further than this many radii in a tick is filed anew for each window.
const FAST: f64 = 4.0;

/// How a body is being moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Mode {
    /// The path is exact as it stands.
    #[default]
    Coasting,
    /// The path is a leg that the wall rules must follow, because the body is near a wall or has drag.
    Guided,
    /// The body is left to the contact solver. Until then its path is a guess.
    Deferred,
}

/// A path that a body has left.
pub(super) struct PastLeg {
    pub slot: u32,
    /// Whether the body began the tick on this path.
    pub is_first: bool,
    pub path: Path,
    pub duration: f64,
    pub surface_speed: f64,
}

impl PastLeg {
    pub fn reach(&self, hitbox: RoundedBox) -> Bounds {
        self.path.bounds(self.duration).grown(fat_half_size(hitbox))
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(super) struct SweptBody {
    /// The motion from `since` to `until`, in seconds from the start of the tick.
    pub path: Path,
    pub since: f64,
    pub until: f64,
    pub hitbox: RoundedBox,
    /// The version rises whenever the path changes, which makes older predictions stale.
    pub version: u32,
    pub mode: Mode,
    /// Whether a wall or a change of surface ends the path.
    pub ends_early: bool,
    /// Whether the body began the tick in lasting contact with another.
    pub is_linked: bool,
    /// Whether the body began the tick with no speed.
    pub was_still: bool,
    pub applied_acceleration: DVec2,
    pub inverse_mass: f64,
    pub restitution: f64,
    /// These two are the body's [`Rotor`] as of `since`.
    pub inertia: f64,
    pub surface_speed: f64,
    pub ring: Option<Ring>,
    pub id: u64,
    pub entity: Entity,
    /// The grid cell that the body was sorted into.
    pub cell: UVec2,
    /// The number of impacts in this tick.
    pub bounces: u32,
    /// The number of legs that a wall has ended in this tick, since the body last met another.
    pub wall_legs: u32,
}

impl Default for SweptBody {
    fn default() -> Self {
        Self {
            path: Path::default(),
            since: 0.0,
            until: 0.0,
            hitbox: RoundedBox::default(),
            version: 0,
            mode: Mode::Coasting,
            ends_early: false,
            is_linked: false,
            was_still: false,
            applied_acceleration: DVec2::ZERO,
            inverse_mass: 0.0,
            restitution: 0.0,
            inertia: 0.0,
            surface_speed: 0.0,
            ring: None,
            id: 0,
            entity: Entity::PLACEHOLDER,
            cell: UVec2::ZERO,
            bounces: 0,
            wall_legs: 0,
        }
    }
}

impl SweptBody {
    #[inline]
    pub fn solver_body(&self, context: &StepContext) -> SolverBody {
        let start = Motion::new(self.path.position, self.path.velocity);
        let settings = context.settings_of(self.entity);
        let body = SolverBody::new(
            start,
            self.applied_acceleration,
            self.hitbox,
            self.restitution,
            settings,
        );
        SolverBody { rotor: self.rotor(), ring: self.ring, ..body }
    }

    #[inline]
    fn rotor(&self) -> Rotor {
        Rotor { inertia: self.inertia, surface_speed: self.surface_speed, turned: 0.0 }
    }

    /// The rotor at `time`, with how far it has turned along the path.
    #[inline]
    pub fn rotor_at(&self, context: &StepContext, time: f64) -> Rotor {
        match self.mode {
            _ if !self.rotor().rotates() => Rotor::default(),
            Mode::Guided => self.guided_for(context, time - self.since, None).rotor,
            _ => self.rotor().later(0.0, time - self.since),
        }
    }

    /// Whether their layers let them touch.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.hitbox.meets(&other.hitbox)
    }

    /// Whether the two start out overlapping by more than this share of the smaller one's radius.
    #[inline]
    pub fn overlaps(&self, other: &Self, share: f64) -> bool {
        let depth = share * self.hitbox.inradius().min(other.hitbox.inradius());
        let offset = self.path.position - other.path.position;
        self.hitbox.plus(other.hitbox).shrunk(depth).contains(offset)
    }

    #[inline]
    pub fn is_fast(&self, tick: f64) -> bool {
        (self.path.velocity * tick).length_squared() > (FAST * self.hitbox.inradius()).powi(2)
    }

    /// Whether two bodies that are on their first paths come near enough to touch.
    #[inline(always)]
    pub fn may_meet_from_start(&self, other: &Self) -> bool {
        let Path { position, velocity, acceleration } = self.path.seen_from(&other.path);
        let (shape, duration) = (self.hitbox.plus(other.hitbox), smaller(self.until, other.until));
        let nearest =
            smaller(larger(-position.dot(velocity) / velocity.length_squared(), 0.0), duration);
        let swerve = 0.5 * duration * duration * acceleration.abs().element_sum();
        let reach = (shape.radius + shape.core.element_sum()) * (1.0 + CONTACT_GAP) + swerve;
        (position + velocity * nearest).length_squared() <= reach * reach
    }

    /// When two bodies meet, if they do before either's path ends. The answer depends only on the
    /// paths, and not on when it is asked for.
    #[inline(always)]
    pub fn time_of_impact(&self, other: &Self) -> Option<f64> {
        let start = larger(self.since, other.since);
        let duration = larger(smaller(self.until, other.until) - start, 0.0);
        let path =
            self.path.later(start - self.since).seen_from(&other.path.later(start - other.since));
        Some(start + time_of_impact(&path, self.hitbox.plus(other.hitbox), duration)?)
    }

    /// Starts a new path from this motion at `time`.
    #[inline(always)]
    pub fn start_path(
        &mut self,
        motion: Motion,
        surface_speed: f64,
        time: f64,
        context: &StepContext,
    ) {
        (self.path, self.surface_speed, self.since) =
            (Path::straight(motion.position, motion.velocity), surface_speed, time);
        self.version += 1;
        self.plan(context);
    }

    /// Takes over the contact solver's result, at the `end` of the tick.
    pub fn end_tick(&mut self, motion: Motion, surface_speed: f64, end: f64) {
        self.path = Path::straight(motion.position, motion.velocity);
        self.surface_speed = surface_speed;
        (self.since, self.until, self.mode, self.version, self.bounces) =
            (end, end, Mode::Deferred, 1, 0);
    }

    /// Finds the path from `since` onward, as far as the walls allow.
    #[inline(always)]
    pub fn plan(&mut self, context: &StepContext) {
        let remaining = (context.span - self.since).max(0.0);
        let start = Motion::new(self.path.position, self.path.velocity);
        let drag = context.settings_of(self.entity).drag;
        let open = context.open_path(
            start,
            self.applied_acceleration,
            drag,
            self.hitbox.half_size(),
            remaining,
        );
        if let Some(path) = open.filter(|_| self.ring.is_none()) {
            let mode = if drag > 0.0 { Mode::Guided } else { Mode::Coasting };
            (self.path, self.until, self.mode, self.ends_early) = (path, context.span, mode, false);
        } else {
            self.plan_near_walls(context, remaining);
        }
    }

    #[inline(never)]
    fn plan_near_walls(&mut self, context: &StepContext, remaining: f64) {
        if context.walls.moving.has_hinges() {
            let path = Path { acceleration: self.applied_acceleration, ..self.path };
            if context
                .walls
                .moving
                .may_have_hinge_in(path.bounds(remaining).grown(self.hitbox.half_size()))
            {
                (self.path, self.until, self.mode, self.ends_early) =
                    (path, context.span, Mode::Deferred, false);
                return;
            }
        }
        let leg = flight::plan(context, &self.solver_body(context), remaining);
        self.ends_early = leg.duration < remaining || leg.ends_on_wall();
        self.until = if self.ends_early { self.since + leg.duration } else { context.span };
        (self.path, self.mode) = (leg.path, Mode::Guided);
    }

    /// The motion at `time`, which is no later than `until`.
    #[inline(always)]
    pub fn motion_at(&self, context: &StepContext, time: f64) -> Motion {
        let elapsed = time - self.since;
        match self.mode {
            Mode::Guided => {
                let body = self.guided_for(context, elapsed, None);
                Motion::new(body.position, body.velocity)
            }
            _ => Motion::new(self.path.position_at(elapsed), self.path.velocity_at(elapsed)),
        }
    }

    /// The work that the path adds to the ledger from `since` to `time`.
    pub fn work_until(&self, context: &StepContext, time: f64) -> Work {
        let elapsed = time - self.since;
        let work = match self.mode {
            Mode::Coasting => context.work_along(
                &self.path,
                self.applied_acceleration,
                &context.settings_of(self.entity),
                elapsed,
            ),
            Mode::Guided => {
                self.guided_for(context, elapsed, Some(Work::default())).work.unwrap_or_default()
            }
            Mode::Deferred => Work::default(),
        };
        work * self.inverse_mass.recip()
    }

    #[inline(never)]
    fn guided_for(&self, context: &StepContext, elapsed: f64, work: Option<Work>) -> SolverBody {
        let mut body = SolverBody { work, ..self.solver_body(context) };
        if elapsed > 0.0 {
            // Planning again gives the same leg, and is cheaper than storing one for every body.
            let leg = flight::plan(context, &body, context.span - self.since);
            leg.follow(context, &mut body, elapsed.min(leg.duration));
        }
        body
    }

    /// The fat bounds of the whole path.
    #[inline(always)]
    pub fn reach(&self) -> Bounds {
        self.path.bounds(self.until - self.since).grown(fat_half_size(self.hitbox))
    }

    #[inline]
    pub fn filing(&self, window: Window) -> (Bounds, UVec2) {
        (self.bounds(window), self.cell)
    }

    /// The bounds that the body is filed under in the grid during `window`.
    #[inline(always)]
    pub fn bounds(&self, window: Window) -> Bounds {
        if window.is_whole() || !self.is_fast(window.tick) {
            return self.reach();
        }
        let start = window.start().max(self.since);
        let duration = (window.end().min(self.until) - start).max(0.0);
        self.path.later(start - self.since).bounds(duration).grown(fat_half_size(self.hitbox))
    }
}

/// Half the size of the room that a body takes, with a margin.
#[inline]
pub(super) fn fat_half_size(hitbox: RoundedBox) -> DVec2 {
    hitbox.half_size() + FAT_MARGIN * hitbox.inradius()
}
