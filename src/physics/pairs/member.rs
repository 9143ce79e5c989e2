//! A body's working copy for one tick.

use bevy::{
    ecs::entity::Entity,
    math::{DVec2, UVec2},
};

use super::window::Window;
use crate::physics::{
    Motion, Mover, Rotor, Work,
    geometry::{Bounds, Path, RoundedBox},
    walls::{Ring, StepContext, flight},
};

/// Bodies count as near when this share of their size, or less, is between them.
const MARGIN: f64 = 0.1;
/// A body that goes further than this many radii in a tick is fast, and no pile takes it in.
pub(super) const FAST: f64 = 4.0;
/// The same for one in lasting contact.
const FAST_IF_LINKED: f64 = 32.0;
/// A lasting contact on a curve may be open or overlap by this share of a radius, and still touch.
pub(super) const BOND: f64 = 1e-4;

/// A shorter time, in seconds, is rounding.
pub(super) const INSTANT: f64 = 1e-12;

/// How a member is being moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Mode {
    /// Its path is exact as it stands.
    #[default]
    Coasting,
    /// Its path is a leg that the wall rules must follow: it is near a wall, or has drag.
    Guided,
    /// Its path is a leg that it takes with its cluster.
    InCluster {
        /// Whether friction acts in the cluster.
        rubs: bool,
    },
    /// A pile has moved it. Its path is the straight line that it took.
    Packed,
    /// It has used up its impacts, and stays where it is until the next tick.
    Waiting,
}

#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(super) struct Member {
    /// Its motion from `since` to `until`, in seconds from the start of the tick.
    pub path: Path,
    pub since: f64,
    pub until: f64,
    pub hitbox: RoundedBox,
    /// Goes up whenever the path changes, which makes older predictions stale.
    pub version: u32,
    pub mode: Mode,
    /// Whether a wall or a change of surface ends the path.
    pub ends_early: bool,
    /// Whether it is in lasting contact with a body.
    pub is_linked: bool,
    /// Whether it began the tick with no speed.
    pub was_still: bool,
    /// How many paths in a row it has left at the instant that it began them.
    pub stalls: u8,
    /// The number of the pile that has moved it, or 0.
    pub pile: u16,
    pub pull: DVec2,
    pub inverse_mass: f64,
    pub restitution: f64,
    /// Its [`Rotor`] as of `since`, and what the rim gains in a second while it is in a cluster.
    pub inertia: f64,
    pub rim: f64,
    pub rim_gain: f64,
    pub ring: Option<Ring>,
    pub id: u64,
    pub entity: Entity,
    /// The grid cell that it was sorted into.
    pub cell: UVec2,
    /// Its impacts in this tick.
    pub bounces: u32,
    /// Its legs in this tick.
    pub legs: u32,
}

impl Default for Member {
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
            stalls: 0,
            pile: 0,
            pull: DVec2::ZERO,
            inverse_mass: 0.0,
            restitution: 0.0,
            inertia: 0.0,
            rim: 0.0,
            rim_gain: 0.0,
            ring: None,
            id: 0,
            entity: Entity::PLACEHOLDER,
            cell: UVec2::ZERO,
            bounces: 0,
            legs: 0,
        }
    }
}

impl Member {
    #[inline]
    pub fn mover(&self) -> Mover {
        let Self { path: Path { position, velocity, .. }, pull, hitbox, restitution, .. } = *self;
        let mover = Mover::new(Motion::new(position, velocity), pull, hitbox, restitution);
        Mover { rotor: self.rotor(), ring: self.ring, ..mover }
    }

    #[inline]
    fn rotor(&self) -> Rotor {
        Rotor { inertia: self.inertia, rim: self.rim, turned: 0.0 }
    }

    /// At `time`, with what it has turned along its path.
    #[inline]
    pub fn rotor_at(&self, context: &StepContext, time: f64) -> Rotor {
        match self.mode {
            _ if !self.rotor().rotates() => Rotor::default(),
            Mode::Guided => self.guided_for(context, time - self.since, None).rotor,
            _ => self.rotor().later(self.rim_gain, time - self.since),
        }
    }

    /// Whether their layers let them touch.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.hitbox.meets(&other.hitbox)
    }

    /// The scale of the overlaps and gaps that matter between the two.
    #[inline]
    pub fn smaller_radius(&self, other: &Self) -> f64 {
        self.hitbox.inradius().min(other.hitbox.inradius())
    }

    /// Whether the two start out overlapping by more than this share of the smaller one's radius.
    #[inline]
    pub fn overlaps(&self, other: &Self, share: f64) -> bool {
        let depth = share * self.smaller_radius(other);
        self.hitbox
            .plus(other.hitbox)
            .shrunk(depth)
            .contains(self.path.position - other.path.position)
    }

    /// Whether its path stays as it is for the rest of the tick.
    #[inline]
    pub fn is_settled(&self) -> bool {
        matches!(self.mode, Mode::Packed | Mode::Waiting)
    }

    /// Whether a pile has dealt with all that happens between the two, or both wait.
    #[inline]
    pub fn is_settled_with(&self, other: &Self) -> bool {
        self.is_settled() && other.is_settled() && self.pile == other.pile
    }

    #[inline]
    pub fn is_in_cluster(&self) -> bool {
        matches!(self.mode, Mode::InCluster { .. })
    }

    #[inline]
    pub fn is_fast(&self, tick: f64) -> bool {
        let most = if self.is_linked { FAST_IF_LINKED } else { FAST } * self.hitbox.inradius();
        (self.path.velocity * tick).length_squared() > most * most
    }

    /// Puts it at this place and speed at `time`, with no path planned.
    #[inline]
    pub fn place(&mut self, position: DVec2, velocity: DVec2, time: f64) {
        self.path = Path::straight(position, velocity);
        self.stalls = if time - self.since < INSTANT { self.stalls.saturating_add(1) } else { 0 };
        self.since = time;
        self.version += 1;
    }

    /// Finds its path from `since` onward, as far as the walls allow.
    #[inline(always)]
    pub fn plan(&mut self, context: &StepContext) {
        let remaining = (context.span - self.since).max(0.0);
        let Path { position, velocity, .. } = self.path;
        let open =
            context.open_path(position, velocity, self.pull, self.hitbox.half_size(), remaining);
        if let Some(path) = open.filter(|_| self.ring.is_none()) {
            let mode = if context.settings.drag > 0.0 { Mode::Guided } else { Mode::Coasting };
            (self.path, self.until, self.mode, self.ends_early) = (path, context.span, mode, false);
        } else {
            self.plan_near_walls(context, remaining);
        }
    }

    #[inline(never)]
    fn plan_near_walls(&mut self, context: &StepContext, remaining: f64) {
        let leg = flight::plan(context, &self.mover(), remaining);
        self.ends_early = leg.duration < remaining || leg.ends_on_wall();
        self.until = if self.ends_early { self.since + leg.duration } else { context.span };
        (self.path, self.mode) = (leg.path, Mode::Guided);
    }

    /// Its position and velocity at `time`, which is no later than `until`.
    #[inline]
    pub fn motion_at(&self, context: &StepContext, time: f64) -> (DVec2, DVec2) {
        let elapsed = time - self.since;
        match self.mode {
            Mode::Guided => {
                let mover = self.guided_for(context, elapsed, None);
                (mover.position, mover.velocity)
            }
            Mode::InCluster { .. } => self.in_cluster_for(context, elapsed),
            _ => (self.path.position_at(elapsed), self.path.velocity_at(elapsed)),
        }
    }

    /// A parabola strays a little into a curved wall, and stops with a little speed left.
    fn in_cluster_for(&self, context: &StepContext, elapsed: f64) -> (DVec2, DVec2) {
        let (position, velocity) = (self.path.position_at(elapsed), self.path.velocity_at(elapsed));
        let clear = context.walls.fixed().pushed_clear(position, self.hitbox);
        (clear.unwrap_or(position), without_rounding(velocity, self.path.velocity.length()))
    }

    /// What its path adds to the ledger from `since` to `time`.
    pub fn work_until(&self, context: &StepContext, time: f64) -> Work {
        let work = match self.mode {
            Mode::Coasting => context.work_along(&self.path, self.pull, time - self.since),
            Mode::Guided => self
                .guided_for(context, time - self.since, Some(Work::default()))
                .work
                .unwrap_or_default(),
            Mode::InCluster { rubs } => self.work_in_cluster(context, time - self.since, rubs),
            Mode::Packed | Mode::Waiting => Work::default(),
        };
        work * self.inverse_mass.recip()
    }

    /// Over a whole cluster the pushes do no work, and so what the contacts do is friction's.
    fn work_in_cluster(&self, context: &StepContext, elapsed: f64, rubs: bool) -> Work {
        let acceleration =
            context.free_acceleration(self.path.velocity, self.pull, self.until - self.since);
        let step = self.path.position_at(elapsed) - self.path.position;
        let (seek, drag) = (self.pull - context.settings.gravity, acceleration - self.pull);
        let mut work = Work { seek: seek.dot(step), drag: drag.dot(step), ..Work::default() };
        let turning = self.rotor().later(self.rim_gain, elapsed).kinetic() - self.rotor().kinetic();
        *if rubs { &mut work.friction } else { &mut work.bounces } =
            (self.path.acceleration - acceleration).dot(step) + turning;
        work
    }

    fn guided_for(&self, context: &StepContext, elapsed: f64, work: Option<Work>) -> Mover {
        let mut mover = Mover { work, ..self.mover() };
        if elapsed > 0.0 {
            // Planning again gives the same leg, and is cheaper than storing one for every body.
            let leg = flight::plan(context, &mover, context.span - self.since);
            leg.follow(context, &mut mover, elapsed.min(leg.duration));
        }
        mover
    }

    /// All that it covers along its path.
    #[inline(always)]
    pub fn reach(&self) -> Bounds {
        self.path.bounds(self.until - self.since).grown(girth(self.hitbox))
    }

    #[inline]
    pub fn filing(&self, window: Window) -> (Bounds, UVec2) {
        (self.bounds(window), self.cell)
    }

    /// What it is filed under in the grid during `window`.
    #[inline(always)]
    pub fn bounds(&self, window: Window) -> Bounds {
        if window.is_whole() || !self.is_fast(window.tick) {
            return self.reach();
        }
        let start = window.start().max(self.since);
        let duration = (window.end().min(self.until) - start).max(0.0);
        self.path.later(start - self.since).bounds(duration).grown(girth(self.hitbox))
    }
}

/// Half the size of the room that a body takes, with a margin.
#[inline]
pub(super) fn girth(hitbox: RoundedBox) -> DVec2 {
    hitbox.half_size() + MARGIN * hitbox.inradius()
}

/// Zeroes the parts of `vector` that are the rounding of a sum whose terms have this `size`.
#[inline]
pub(super) fn without_rounding(vector: DVec2, size: f64) -> DVec2 {
    vector.map(|part| if part.abs() <= 1e-12 * size { 0.0 } else { part })
}
