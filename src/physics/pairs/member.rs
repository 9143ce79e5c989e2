//! A body's working copy for one slice of a tick.

use bevy::{
    ecs::entity::Entity,
    math::{DVec2, UVec2},
};

use crate::physics::{
    Motion, Mover, Work,
    geometry::{Bounds, Path, RoundedBox},
    walls::{StepContext, flight},
};

/// Bodies count as near when this share of their size, or less, is between them.
const MARGIN: f64 = 0.1;

/// How a member is being moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Mode {
    /// Its path is exact as it stands.
    #[default]
    Coasting,
    /// Its path is a leg that the wall rules must follow: it is near a wall, or has drag.
    Guided,
    /// The solver has moved it. Its path is the straight line that it took.
    Packed,
    /// It has used up its impacts, and stays where it is until the next tick.
    Waiting,
}

#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(super) struct Member {
    /// Its motion from `since` to `until`, in seconds from the start of the slice.
    pub path: Path,
    pub since: f64,
    pub until: f64,
    pub hitbox: RoundedBox,
    /// Goes up whenever the path changes, which makes older predictions stale.
    pub version: u32,
    pub mode: Mode,
    /// Whether a wall or a change of surface ends the path.
    pub ends_early: bool,
    /// Whether it was in lasting contact with a body at the end of the last slice.
    pub is_linked: bool,
    pub pull: DVec2,
    pub inverse_mass: f64,
    pub restitution: f64,
    pub id: u64,
    pub entity: Entity,
    /// The grid cell that it was sorted into.
    pub cell: UVec2,
    /// Its impacts in this slice.
    pub bounces: u32,
    /// Its legs in this slice.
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
            pull: DVec2::ZERO,
            inverse_mass: 0.0,
            restitution: 0.0,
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
        Mover::new(Motion::new(position, velocity), pull, hitbox, restitution)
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

    /// Whether its path stays as it is for the rest of the slice.
    #[inline]
    pub fn is_settled(&self) -> bool {
        matches!(self.mode, Mode::Packed | Mode::Waiting)
    }

    /// Puts it at this place and speed at `time`, with no path planned.
    #[inline]
    pub fn place(&mut self, position: DVec2, velocity: DVec2, time: f64) {
        self.path = Path::straight(position, velocity);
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
        if let Some(path) = open {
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
        if self.mode != Mode::Guided {
            return (self.path.position_at(elapsed), self.path.velocity_at(elapsed));
        }
        let mover = self.guided_for(context, elapsed, None);
        (mover.position, mover.velocity)
    }

    /// What its path adds to the ledger from `since` to `time`.
    pub fn work_until(&self, context: &StepContext, time: f64) -> Work {
        let work = match self.mode {
            Mode::Coasting => context.work_along(&self.path, self.pull, time - self.since),
            Mode::Guided => self
                .guided_for(context, time - self.since, Some(Work::default()))
                .work
                .unwrap_or_default(),
            Mode::Packed | Mode::Waiting => Work::default(),
        };
        work * self.inverse_mass.recip()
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
    #[inline]
    pub fn bounds(&self) -> Bounds {
        let margin = MARGIN * self.hitbox.inradius();
        self.path.bounds(self.until - self.since).grown(self.hitbox.half_size() + margin)
    }
}
