//! Takes the bodies that are awake through a tick.

use std::ops::Range;

use bevy::math::DVec2;

use super::{
    agenda::Agenda,
    cluster::Clusters,
    grid::Grid,
    impacts::Impacts,
    links::{LinkTable, Links},
    member::{Member, Mode},
    neighbours::Batch,
    packing::Packing,
    report::Report,
    space::Space,
    window::Window,
};
use crate::physics::{
    BodyId, Motion, Rotor, Threads, Work,
    ledger::kinetic,
    threads::{prefetch, scratch},
    walls::StepContext,
};

/// Members in one piece of parallel work.
pub(super) const BATCH: usize = 1024;

const NONE: u32 = u32::MAX;

/// Buffers that are kept, so that a steady tick allocates nothing.
///
/// A body has a row, its place in the ECS's tables, and a slot, its place when sorted by the grid.
#[derive(Default)]
pub(crate) struct Crowd {
    /// By row.
    pub(super) keys: Vec<u32>,
    pub(super) ranks: Vec<BodyId>,
    moved_slots: Vec<u32>,
    /// By slot.
    pub(super) rows: Vec<u32>,
    pub(super) members: Vec<Member>,
    endings: Vec<Motion>,
    turned: Vec<f64>,
    /// Whether any member may rotate.
    pub(super) has_spin: bool,
    pub(super) has_layers: bool,

    /// The first of the tick.
    pub(super) window: Window,
    pub(super) grid: Grid,
    pub(super) table: LinkTable,
    pub(super) report: Report,
    moved: Vec<u32>,
    /// For the first window, and for the others.
    batches: [Vec<Batch>; 2],
    agenda: Agenda,
    clusters: Clusters,
    packing: Packing,
    impacts: Impacts,
}

/// What a body that was moved ends the tick with.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Outcome {
    pub end: Motion,
    pub rotor: Rotor,
    pub bounces: u32,
}

/// A body has come near one that sleeps, so the tick must be done again with that one awake.
pub(super) struct Disturbed;

impl Crowd {
    /// Bodies that meet nothing are left where they are.
    pub(super) fn collide(
        &mut self,
        context: &StepContext,
        threads: &Threads,
        links: &mut Links,
    ) -> Result<(), Disturbed> {
        let count = self.members.len();
        self.moved.clear();
        self.agenda.clear();
        self.clusters.clear();
        self.endings.resize(count, Motion::default());
        self.turned.clear();
        self.turned.resize(if self.has_spin { count } else { 0 }, 0.0);
        self.impacts.start_tick(count);
        let mut space = Space {
            context,
            threads,
            window: self.window,
            members: &mut self.members,
            grid: &mut self.grid,
            agenda: &mut self.agenda,
            clusters: &mut self.clusters,
            report: &mut self.report,
            table: &self.table,
            links: &mut links.awake,
            alarm: links.sleepers.alarm(),
            moved: &mut self.moved,
            endings: &mut self.endings,
            turned: &mut self.turned,
        };
        if space.alarm.is_set() {
            space.members.iter().for_each(|member| space.alarm.watch(member.reach()));
        }
        for window in std::iter::successors(Some(self.window), |window| window.next()) {
            if space.alarm.has_rung() {
                break;
            }
            let is_first = window.start() == 0.0;
            let batches = scratch(&mut self.batches[usize::from(!is_first)], count.div_ceil(BATCH));
            if !is_first {
                move_window(&mut space, window, &mut self.keys[..count]);
            }
            threads.for_each(batches.iter_mut().enumerate(), |(index, batch)| {
                let slots = (index * BATCH) as u32..count.min((index + 1) * BATCH) as u32;
                batch.search(slots, (space.members, self.has_layers), space.grid, window);
            });
            if batches.iter().any(|batch| !batch.overlapping.is_empty()) {
                self.packing.pack_overlapping(&mut space, batches);
            }
            let is_any_left = is_first && space.moved.len() < count;
            if is_any_left && !(space.moved.is_empty() && self.table.links().is_empty()) {
                threads.for_each(batches.iter_mut(), |batch| {
                    batch.predict_rest(space.members, window)
                });
            }
            space.agenda.foresee(batches.iter().flat_map(|batch| &batch.events).copied());
            self.impacts.run(&mut space, &mut self.packing);
        }
        if space.alarm.has_rung() {
            return Err(Disturbed);
        }
        links.awake.extend(self.clusters.links(&self.members));
        self.finish_paths(context);
        Ok(())
    }

    fn finish_paths(&mut self, context: &StepContext) {
        let is_watched = self.report.work.is_some() || context.sensors.is_some();
        let may_be_carried = !context.walls.moving.is_empty();
        for index in (0..self.moved.len()).take_while(|_| is_watched || may_be_carried) {
            let slot = self.moved[index];
            let member = &self.members[slot as usize];
            if may_be_carried && member.mode == Mode::Waiting {
                self.endings[slot as usize].position = self.report.carry(context, member);
            }
            if is_watched {
                let velocity = self.last_motion(slot, context).velocity;
                let drag =
                    kinetic(context.settings.within_speed_limit(velocity)) - kinetic(velocity);
                self.report.enter(|| Work { drag: drag / member.inverse_mass, ..Work::default() });
                self.report.tally_path(context, member, context.span);
                self.report.sense_path(context, member, context.span);
            }
        }
    }

    /// Readies the memory that [`Self::outcome`] reads.
    #[inline]
    pub(super) fn prefetch(&self, row: usize) {
        let slot = self.moved_slots.get(row).copied().filter(|&slot| slot != NONE);
        prefetch(&self.members, slot.unwrap_or(0));
    }

    /// Comes before [`Self::outcome`].
    pub(super) fn index_outcomes(&mut self) {
        self.moved_slots.clear();
        self.moved_slots.resize(self.keys.len(), NONE);
        for &slot in &self.moved {
            self.moved_slots[self.rows[slot as usize] as usize] = slot;
        }
    }

    #[inline]
    pub(super) fn outcome(&self, row: usize, context: &StepContext) -> Option<Outcome> {
        let slot = self.moved_slots[row];
        (slot != NONE).then(|| self.outcome_of_slot(slot, context))
    }

    /// For the bodies in some `slots` that were moved, each with its row.
    pub(super) fn outcomes(
        &self,
        slots: Range<u32>,
        context: &StepContext,
    ) -> impl Iterator<Item = (u32, Outcome)> {
        let moved = slots.filter(|&slot| self.members[slot as usize].version > 0);
        moved.map(|slot| (self.rows[slot as usize], self.outcome_of_slot(slot, context)))
    }

    #[inline]
    fn outcome_of_slot(&self, slot: u32, context: &StepContext) -> Outcome {
        let Motion { position, velocity } = self.last_motion(slot, context);
        let end = Motion::new(position, context.settings.within_speed_limit(velocity));
        let member = &self.members[slot as usize];
        let mut rotor = member.rotor_at(context, context.span);
        rotor.turned += self.turned.get(slot as usize).unwrap_or(&0.0);
        Outcome { end, rotor, bounces: member.bounces }
    }

    /// Whether the tick had only impacts of one or two bodies, and few for each.
    pub(super) fn was_plain(&self) -> bool {
        let batches = &self.batches[0][..self.members.len().div_ceil(BATCH)];
        self.impacts.were_plain && batches.iter().all(|batch| batch.overlapping.is_empty())
    }

    #[inline]
    fn last_motion(&self, slot: u32, context: &StepContext) -> Motion {
        let member = &self.members[slot as usize];
        if member.is_settled() {
            return self.endings[slot as usize];
        }
        let (position, velocity) = member.motion_at(context, context.span);
        Motion::new(position, velocity)
    }

    /// Whether a member lay still from the start of the tick to its end.
    pub(super) fn is_unchanged(&self, slot: u32, context: &StepContext) -> bool {
        let member = &self.members[slot as usize];
        member.was_still
            && member.since == 0.0
            && member.bounces == 0
            && member.path.is_still()
            && member.rotor_at(context, context.span).rim == 0.0
            && self.last_motion(slot, context) == Motion::new(member.path.position, DVec2::ZERO)
    }

    /// The pairs that were near each other as the tick began.
    pub(super) fn first_pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        let batches = &self.batches[0][..self.members.len().div_ceil(BATCH)];
        batches.iter().flat_map(|batch| &batch.pairs).copied()
    }
}

/// Files every member under where it is in a later window.
fn move_window(space: &mut Space, window: Window, keys: &mut [u32]) {
    let layout = space.grid.layout();
    space.window = window;
    let work = space.members.chunks_mut(BATCH).zip(keys.chunks_mut(BATCH));
    space.threads.for_each(work, |(members, keys)| {
        for (member, key) in members.iter_mut().zip(keys) {
            member.cell = layout.cell(member.bounds(window).center());
            *key = layout.key(member.cell);
        }
    });
    space.grid.sort_again(keys, |slot| space.members[slot as usize].filing(window));
}
