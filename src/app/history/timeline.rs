//! The last minute, as occasional snapshots and the edits between them. Any other moment is
//! simulated again from the snapshot before it, which gives the same bits at any K.

use std::{collections::VecDeque, ops::RangeInclusive};

use bevy::prelude::*;

use super::Moment;
use crate::app::edit::Edit;
use crate::physics::{
    Snapshot, WorldSettings,
    walls::{WallIndex, refresh_walls},
};
use crate::scene::tick::Tick;

const SECONDS: f64 = 60.0;
/// The seconds between snapshots. A longer gap saves memory, and a shorter one speeds scrubbing.
const SPACING: RangeInclusive<f64> = 0.25..=1.0;

#[derive(Default)]
pub(crate) struct Timeline {
    /// Each snapshot is taken after the edits of its moment.
    keyframes: VecDeque<(u64, Snapshot)>,
    edits: VecDeque<(u64, Edit)>,
    /// The moments of the edits that make earlier bounces out of date.
    breaks: Vec<u64>,
    /// Ticks since the scene was opened. Unlike the clock, it goes on through a reset or an undo.
    now: u64,
    /// The latest moment that has been played.
    end: u64,
    next_keyframe: u64,
    bytes: usize,
    is_shortened: bool,
}

/// A stretch of the timeline, to be played again in another world.
pub(crate) struct Replay {
    pub start: Snapshot,
    /// Each edit, with the number of ticks that come before it.
    pub edits: VecDeque<(u64, Edit)>,
    /// The ticks from `start` to the stretch, and those of the stretch itself.
    pub lead_in: u64,
    pub ticks: u64,
}

impl Timeline {
    /// The last `ticks` ticks before the present moment, or as many as there are.
    pub fn replay(&self, ticks: u64) -> Option<Replay> {
        let first = self.now.saturating_sub(ticks).max(*self.range().start());
        let (from, start) = self.keyframes.iter().rfind(|(moment, _)| *moment <= first)?;
        let edits = self.edits.range(self.edits_until(*from)..self.edits_until(self.now));
        let edits = edits.map(|(made, edit)| (made - from, edit.clone())).collect();
        Some(Replay { start: start.clone(), edits, lead_in: first - from, ticks: self.now - first })
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    pub(super) fn moment(&self, is_scrubbing: bool) -> Moment {
        let since = self.breaks.iter().rfind(|&&made| made <= self.now).copied().unwrap_or(0);
        Moment { now: self.now, since, is_scrubbing }
    }

    pub fn range(&self) -> RangeInclusive<u64> {
        self.keyframes.front().map_or(self.now..=self.now, |&(first, _)| first..=self.end)
    }

    pub fn is_rewound(&self) -> bool {
        self.now < self.end
    }

    /// Whether it is rewound to before something that the user made.
    pub fn has_later_work(&self) -> bool {
        self.edits.range(self.edits_until(self.now)..).any(|(made, edit)| {
            *made <= self.end && !matches!(edit, Edit::Seek(_) | Edit::Input(_) | Edit::Reindex)
        })
    }

    /// Whether the memory budget holds less than a minute of this scene.
    pub fn is_shortened(&self) -> bool {
        self.is_shortened
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Runs the next tick, and the edits that followed it if it has been played before.
    pub(super) fn advance(&mut self, world: &mut World, budget: usize) {
        // A snapshot comes back with a fresh index, so none is taken while a drag has patched that.
        let is_patched = world.resource::<WallIndex>().is_patched();
        if self.now == self.end && self.now >= self.next_keyframe && !is_patched {
            self.take_keyframe(world, budget);
        }
        self.step(world, false);
    }

    /// Goes toward `target` while `has_time` allows, and says whether it is there.
    pub(super) fn scrub(
        &mut self,
        world: &mut World,
        target: u64,
        mut has_time: impl FnMut() -> bool,
    ) -> bool {
        let target = target.clamp(*self.range().start(), *self.range().end());
        if let Some((moment, snapshot)) =
            self.keyframes.iter().rfind(|(moment, _)| *moment <= target)
            && !(*moment..=target).contains(&self.now)
        {
            snapshot.restore(world);
            refresh_walls(world);
            self.now = *moment;
            world.insert_resource(self.moment(true));
        }
        while self.now < target {
            self.step(world, true);
            if !has_time() {
                break;
            }
        }
        self.now == target
    }

    /// Whether recording `edit` now would drop a later one.
    pub(super) fn would_drop_edits(&self, edit: &Edit) -> bool {
        self.edits.range(self.edits_until(self.now)..).any(|(_, later)| {
            !is_replayed_after(later, edit) && !matches!(later, Edit::Input(_) | Edit::Reindex)
        })
    }

    /// Notes an edit that has just been applied. What was played after this moment no longer holds.
    pub(super) fn record(&mut self, edit: Edit, outdates_bounces: bool) {
        self.breaks.retain(|&made| made <= self.now);
        self.breaks.extend(outdates_bounces.then_some(self.now));
        self.breaks.dedup();
        let forgotten = self.breaks.partition_point(|made| made < self.range().start());
        self.breaks.drain(..forgotten.saturating_sub(1));
        while let Some((_, snapshot)) =
            self.keyframes.pop_back_if(|(moment, _)| *moment >= self.now)
        {
            self.bytes -= snapshot.bytes();
            self.next_keyframe = self.now;
        }
        let later = self.edits.split_off(self.edits_until(self.now));
        let (kept, dropped): (Vec<_>, Vec<_>) =
            later.into_iter().partition(|(_, later)| is_replayed_after(later, &edit));
        self.bytes -= dropped.iter().map(|(_, edit)| edit.bytes()).sum::<usize>();
        self.end = self.now;
        if matches!(edit, Edit::MoveEdge(..)) {
            self.forget_earlier_origin();
        }
        // An edit is of no use without a keyframe to replay it from.
        if !self.keyframes.is_empty() {
            self.bytes += edit.bytes();
            self.edits.push_back((self.now, edit));
        }
        self.edits.extend(kept);
    }

    /// Earlier moments have another origin, and the start that Reset brings back has only this one.
    pub(super) fn forget_earlier_origin(&mut self) {
        (self.keyframes, self.edits, self.bytes, self.next_keyframe) = default();
    }

    /// Forgets the oldest moments until the rest fit in `budget`.
    pub(super) fn shorten(&mut self, budget: usize) {
        while self.bytes > budget && !self.is_rewound() && !self.keyframes.is_empty() {
            self.forget_first_keyframe();
            self.is_shortened = true;
        }
    }

    fn step(&mut self, world: &mut World, is_scrubbing: bool) {
        self.now += 1;
        self.end = self.end.max(self.now);
        world.insert_resource(self.moment(is_scrubbing));
        world.run_schedule(Tick);
        for (_, edit) in
            self.edits.range(self.edits_until(self.now - 1)..self.edits_until(self.now))
        {
            // Only a spawn that is replayed after a change can be refused, and then it always is.
            let _ = edit.apply(world);
        }
    }

    fn take_keyframe(&mut self, world: &mut World, budget: usize) {
        let rate = world.resource::<WorldSettings>().tick_rate;
        let snapshot = super::snapshot_within(world, budget);
        let bytes = snapshot.as_ref().map_or(budget, Snapshot::bytes);
        let spacing =
            (1.1 * SECONDS * bytes as f64 / budget as f64).clamp(*SPACING.start(), *SPACING.end());
        self.next_keyframe = self.now + (spacing * rate) as u64;
        let Some(snapshot) = snapshot else {
            self.shorten(0);
            return self.is_shortened = true;
        };
        self.shorten(budget - bytes);
        self.bytes += bytes;
        self.keyframes.push_back((self.now, snapshot));
        while self
            .keyframes
            .get(1)
            .is_some_and(|(second, _)| (self.now - second) as f64 >= SECONDS * rate)
        {
            self.forget_first_keyframe();
            self.is_shortened = false;
        }
        self.is_shortened &= self.bytes > budget / 4;
    }

    fn forget_first_keyframe(&mut self) {
        self.bytes -= self.keyframes.pop_front().map_or(0, |(_, snapshot)| snapshot.bytes());
        let stale = self.edits_until(*self.range().start());
        self.bytes -= self.edits.drain(..stale).map(|(_, edit)| edit.bytes()).sum::<usize>();
    }

    /// How many edits were made at `moment` or before.
    fn edits_until(&self, moment: u64) -> usize {
        self.edits.partition_point(|(made, _)| *made <= moment)
    }
}

/// After a change to the walls or the settings, later spawns happen again, so that the two runs
/// can be compared.
fn is_replayed_after(later: &Edit, change: &Edit) -> bool {
    later.places_bodies() && !later.adds_fixtures() && !change.is_about_bodies()
}
