//! Takes the bodies through a slice of a tick, shared out between the solver and the exact impacts.

use bevy::math::DVec2;

use super::{
    grid::Grid,
    impacts::{Impacts, Workspace},
    islands::Islands,
    links::{LinkTable, Links},
    member::{Member, Mode},
    neighbours::Batch,
    report::Report,
    solver::Solver,
};
use crate::physics::{
    BodyId, Threads, Work,
    ledger::kinetic,
    threads::{prefetch, scratch},
    walls::StepContext,
};

/// Members in one piece of parallel work.
pub(super) const BATCH: usize = 1024;

/// Buffers that are kept, so that a steady tick allocates nothing.
///
/// A body has a row, its place in the ECS's tables, and a slot, its place when sorted by the grid.
/// Results depend on slots alone.
#[derive(Default)]
pub(crate) struct Crowd {
    /// By row.
    pub(super) keys: Vec<u32>,
    pub(super) ranks: Vec<BodyId>,
    moved_slots: Vec<u32>,
    /// By slot.
    pub(super) rows: Vec<u32>,
    pub(super) members: Vec<Member>,

    pub(super) grid: Grid,
    pub(super) table: LinkTable,
    pub(super) report: Report,
    batches: Vec<Batch>,
    islands: Islands,
    solver: Solver,
    impacts: Impacts,
}

impl Crowd {
    /// Unless it `moves_all`, bodies that meet nothing are left where they are.
    pub(super) fn collide(
        &mut self,
        context: &StepContext,
        threads: &Threads,
        links: &mut Links,
        moves_all: bool,
    ) {
        let count = self.members.len();
        let batches = scratch(&mut self.batches, count.div_ceil(BATCH));
        threads.for_each(batches.iter_mut().enumerate(), |(index, batch)| {
            let slots = (index * BATCH) as u32..count.min((index + 1) * BATCH) as u32;
            batch.search(slots, &self.members, &self.grid, context.settings.tick_seconds());
        });

        self.solver.clear();
        if batches.iter().any(|batch| !batch.seeds.is_empty()) {
            let packed = self.islands.packed(&self.members, batches, context);
            self.solver.set_up(packed, &self.members, batches, &self.table, context, threads);
            if self.solver.slots().len() < count {
                let released =
                    |slot| self.islands.is_released(slot, context.settings.tick_seconds());
                threads.for_each(batches.iter_mut(), |batch| {
                    batch.predict_released(&self.members, released)
                });
            }
            self.solver.run(context, threads, self.report.work.as_mut());
            self.solver.finish(&mut self.members, &self.islands, context, links, &mut self.report);
        }

        let mut space = Workspace {
            members: &mut self.members,
            grid: &mut self.grid,
            solver: &mut self.solver,
            report: &mut self.report,
            links,
            context,
        };
        self.impacts.run(&mut space, batches.iter().flat_map(|batch| &batch.events).copied());

        self.moved_slots.clear();
        self.moved_slots.resize(count, u32::MAX);
        let all = 0..if moves_all { count as u32 } else { 0 };
        for slot in all.chain(self.solver.slots().iter().chain(self.impacts.moved()).copied()) {
            self.moved_slots[self.rows[slot as usize] as usize] = slot;
        }
        if self.report.work.is_some() {
            self.tally_last_paths(context);
        }
        if context.sensors.is_some() {
            for member in
                self.moved_slots.iter().filter_map(|&slot| self.members.get(slot as usize))
            {
                self.report.sense_path(context, member, context.span);
            }
        }
    }

    fn tally_last_paths(&mut self, context: &StepContext) {
        for slot in 0..self.members.len() {
            if self.moved_slots[self.rows[slot] as usize] != u32::MAX {
                let (member, (_, velocity)) =
                    (&self.members[slot], self.last_motion(slot as u32, context));
                self.report.tally_path(context, member, context.span);
                let cut =
                    kinetic(context.settings.within_speed_limit(velocity)) - kinetic(velocity);
                self.report.enter(|| Work { drag: cut / member.inverse_mass, ..Work::default() });
            }
        }
    }

    /// Readies the memory that [`Self::outcome`] reads.
    #[inline]
    pub(super) fn prefetch(&self, row: usize) {
        prefetch(
            &self.members,
            self.moved_slots.get(row).copied().filter(|&slot| slot != u32::MAX).unwrap_or(0),
        );
    }

    /// The position, velocity and number of impacts that a body ends with, if it was moved.
    #[inline]
    pub(super) fn outcome(&self, row: usize, context: &StepContext) -> Option<(DVec2, DVec2, u32)> {
        let slot = self.moved_slots[row];
        let member = self.members.get(slot as usize)?;
        let (position, velocity) = self.last_motion(slot, context);
        Some((position, context.settings.within_speed_limit(velocity), member.bounces))
    }

    #[inline]
    fn last_motion(&self, slot: u32, context: &StepContext) -> (DVec2, DVec2) {
        let member = &self.members[slot as usize];
        match member.mode {
            Mode::Packed => self.solver.outcome(slot),
            Mode::Waiting => (member.path.position, member.path.velocity),
            Mode::Coasting | Mode::Guided => member.motion_at(context, context.span),
        }
    }
}
