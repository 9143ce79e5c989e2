//! Undo, redo and the timeline. Every edit and every tick of the window goes through here.

mod start;
pub(crate) mod timeline;
pub(crate) mod tracks;

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::app::edit::{Edit, Refusal};
use crate::physics::{Hitbox, PhysicsSystems, Snapshot, walls::WallIndex};
use crate::scene::tick::{Tick, TickSystems};
pub(crate) use start::Start;
use timeline::Timeline;
use tracks::Tracks;

/// The bytes that undo and the timeline may take together. With the tracks, that is under 256 MB.
const BUDGET: usize = 232_000_000;
/// The fraction of the budget that undo may take.
const UNDO_SHARE: f64 = 0.45;
const UNDO_STEPS: usize = 1000;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<History>().init_resource::<Moment>().init_resource::<Tracks>();
    app.init_resource::<Start>().add_systems(
        Tick,
        (
            tracks::begin_tick.before(PhysicsSystems::Prepare),
            tracks::end_tick.in_set(TickSystems::Observe),
        ),
    );
}

/// Where on the timeline the world is, for the systems that observe a tick.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct Moment {
    pub now: u64,
    /// The bounces up to this moment were of bodies or walls that have since been moved or removed.
    pub since: u64,
    /// Whether the tick only serves to reach a moment that the user has scrubbed to.
    pub is_scrubbing: bool,
}

#[derive(Resource)]
pub(crate) struct History {
    pub timeline: Timeline,
    /// The whole world before each step, so undoing one also winds back to when it was made.
    undo: VecDeque<Step>,
    redo: VecDeque<Step>,
    /// The latest moment, while the timeline is rewound from it.
    present: Option<Step>,
    /// Whether the next edit is part of the same step as the last.
    pub is_step_open: bool,
    budget: usize,
}

/// What undo or redo goes to.
struct Step {
    snapshot: Snapshot,
    start: Start,
}

impl Step {
    fn within(world: &mut World, budget: usize) -> Option<Self> {
        let snapshot = snapshot_within(world, budget)?;
        Some(Self { snapshot, start: world.resource::<Start>().clone() })
    }
}

impl Default for History {
    fn default() -> Self {
        let (timeline, undo, redo, present) = default();
        Self { timeline, undo, redo, present, is_step_open: false, budget: BUDGET }
    }
}

/// A consequence of an edit that the user should be told of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SideEffect {
    /// The edit was made in the past, so the later edits now remain only in the undo steps.
    LaterEditsSetAside,
    TooLargeToUndo,
}

impl History {
    /// Makes this the history of what the world now holds.
    pub fn install(self, world: &mut World) {
        world.insert_resource(self.timeline.moment(false));
        world.insert_resource(Tracks::default());
        world.insert_resource(self);
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        self.undo_bytes() + self.timeline.bytes()
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Applies an edit as part of the open step, or of a new one.
    pub fn edit(&mut self, world: &mut World, edit: Edit) -> Result<Option<SideEffect>, Refusal> {
        let is_new_step = !self.is_step_open || self.timeline.is_rewound();
        let before = is_new_step.then(|| Step::within(world, self.undo_budget()));
        let outdates = edit.outdates_bounces(world);
        edit.apply(world)?;
        let mut effect = None;
        if self.timeline.is_rewound() && self.timeline.would_drop_edits(&edit) {
            self.undo.extend(self.present.take());
            effect = Some(SideEffect::LaterEditsSetAside);
        }
        match before {
            Some(Some(before)) => self.undo.push_back(before),
            Some(None) => {
                self.undo.clear();
                effect = Some(SideEffect::TooLargeToUndo);
            }
            None => {}
        }
        self.redo.clear();
        self.is_step_open = true;
        self.record(world, edit, outdates);
        Ok(effect)
    }

    /// Applies an edit that the timeline replays, but that cannot be undone. While the timeline is
    /// rewound it is dropped, so that moving the pointer does not change the past.
    pub fn steer(&mut self, world: &mut World, edit: Edit) {
        if !self.timeline.is_rewound() && edit.apply(world).is_ok() {
            self.record(world, edit, false);
        }
    }

    pub fn end_step(&mut self) {
        self.is_step_open = false;
    }

    pub fn undo(&mut self, world: &mut World) {
        if let Some(before) = self.undo.pop_back() {
            let left = self.switch_to(world, before);
            self.redo.extend(left);
        }
    }

    pub fn redo(&mut self, world: &mut World) {
        if let Some(after) = self.redo.pop_back() {
            let left = self.switch_to(world, after);
            self.undo.extend(left);
        }
    }

    /// Runs one tick.
    pub fn advance(&mut self, world: &mut World) {
        Start::update(world);
        if !self.is_step_open && world.resource::<WallIndex>().is_patched() {
            self.steer(world, Edit::Reindex);
        }
        self.timeline.advance(world, self.timeline_budget());
        self.present.take_if(|_| !self.timeline.is_rewound());
    }

    /// Goes toward a moment of the timeline while `has_time` allows, and says whether it is there.
    pub fn scrub(
        &mut self,
        world: &mut World,
        moment: u64,
        has_time: impl FnMut() -> bool,
    ) -> bool {
        Start::update(world);
        if !self.timeline.is_rewound() && moment < self.timeline.now() {
            self.present = Step::within(world, self.undo_budget());
            self.keep_to_budget();
        }
        let has_arrived = self.timeline.scrub(world, moment, has_time);
        self.present.take_if(|_| !self.timeline.is_rewound());
        has_arrived
    }

    /// Restores `step`, and returns the latest state that had been reached.
    fn switch_to(&mut self, world: &mut World, step: Step) -> Option<Step> {
        let left = self.present.take().or_else(|| Step::within(world, self.undo_budget()));
        let edit = Edit::Restore(step.snapshot);
        edit.apply(world).ok()?;
        let has_new_origin = world.resource::<Start>().shifted != step.start.shifted;
        world.insert_resource(step.start);
        self.end_step();
        self.record(world, edit, true);
        if has_new_origin {
            self.timeline.forget_earlier_origin();
        }
        left
    }

    fn record(&mut self, world: &mut World, edit: Edit, outdates_bounces: bool) {
        let mut tracks = world.resource_mut::<Tracks>();
        if self.timeline.is_rewound() {
            tracks.branch(self.timeline.now());
        } else if matches!(edit, Edit::Restore(_) | Edit::Restart(_) | Edit::Clear) {
            tracks.forget_ghosts();
        }
        self.present = None;
        self.timeline.record(edit, outdates_bounces);
        world.insert_resource(self.timeline.moment(false));
        self.keep_to_budget();
    }

    fn keep_to_budget(&mut self) {
        while self.undo.len() > UNDO_STEPS || self.undo_bytes() > self.undo_budget() {
            if self.undo.pop_front().or_else(|| self.redo.pop_front()).is_none() {
                break;
            }
        }
        self.timeline.shorten(self.timeline_budget());
    }

    fn undo_bytes(&self) -> usize {
        self.undo
            .iter()
            .chain(&self.redo)
            .chain(&self.present)
            .map(|step| step.snapshot.bytes() + step.start.bytes())
            .sum()
    }

    fn undo_budget(&self) -> usize {
        (self.budget as f64 * UNDO_SHARE) as usize
    }

    fn timeline_budget(&self) -> usize {
        self.budget.saturating_sub(self.undo_bytes()).max(self.budget - self.undo_budget())
    }
}

/// A snapshot, if it fits in `budget`. A crowd that plainly would not fit is not copied.
fn snapshot_within(world: &mut World, budget: usize) -> Option<Snapshot> {
    let bodies = world.query::<&Hitbox>().query(world).count();
    (bodies * Snapshot::BYTES_PER_BODY < budget)
        .then(|| Snapshot::of(world))
        .filter(|all| all.bytes() <= budget)
}

#[cfg(test)]
pub(crate) mod tests;
