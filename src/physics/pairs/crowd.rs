//! Takes the bodies through a slice of a tick, shared out between the solver and the exact impacts.

use bevy::math::DVec2;

use super::{
    grid::Grid,
    groups::Groups,
    impacts::{Impacts, Stage},
    links::{LinkTable, Links},
    member::{Member, Mode},
    neighbours::Batch,
    outbox::Outbox,
    solver::Solver,
};
use crate::physics::{
    BodyId, Threads,
    ledger::kinetic,
    threads::{prefetch, scratch},
    walls::Flight,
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
    pub(super) outbox: Outbox,
    batches: Vec<Batch>,
    groups: Groups,
    solver: Solver,
    impacts: Impacts,
}

impl Crowd {
    /// Unless it `moves_all`, bodies that meet nothing are left where they are.
    pub(super) fn collide(
        &mut self,
        flight: &Flight,
        threads: &Threads,
        links: &mut Links,
        moves_all: bool,
    ) {
        let count = self.members.len();
        let batches = scratch(&mut self.batches, count.div_ceil(BATCH));
        threads.for_each(batches.iter_mut().enumerate(), |(index, batch)| {
            let slots = (index * BATCH) as u32..count.min((index + 1) * BATCH) as u32;
            batch.search(slots, &self.members, &self.grid, flight.settings.tick_seconds());
        });

        self.solver.clear();
        if batches.iter().any(|batch| !batch.seeds.is_empty()) {
            let packed = self.groups.packed(&self.members, batches, flight);
            self.solver.set_up(packed, &self.members, batches, &self.table, flight, threads);
            if self.solver.slots().len() < count {
                let released = |slot| self.groups.is_released(slot, flight.settings.tick_seconds());
                threads.for_each(batches.iter_mut(), |batch| {
                    batch.foresee_released(&self.members, released)
                });
            }
            self.solver.run(flight, threads, &mut self.outbox.work);
            self.solver.finish(&mut self.members, &self.groups, flight, links, &mut self.outbox);
        }

        let mut stage = Stage {
            members: &mut self.members,
            grid: &mut self.grid,
            solver: &mut self.solver,
            outbox: &mut self.outbox,
            links,
            flight,
        };
        self.impacts.run(&mut stage, batches.iter().flat_map(|batch| &batch.events).copied());

        self.moved_slots.clear();
        self.moved_slots.resize(count, u32::MAX);
        let all = 0..if moves_all { count as u32 } else { 0 };
        for slot in all.chain(self.solver.slots().iter().chain(self.impacts.moved()).copied()) {
            self.moved_slots[self.rows[slot as usize] as usize] = slot;
        }
        if flight.is_tallying {
            self.tally_last_paths(flight);
        }
        if flight.sensors.is_some() {
            for member in
                self.moved_slots.iter().filter_map(|&slot| self.members.get(slot as usize))
            {
                self.outbox.sense_path(flight, member, flight.span);
            }
        }
    }

    fn tally_last_paths(&mut self, flight: &Flight) {
        for slot in 0..self.members.len() {
            if self.moved_slots[self.rows[slot] as usize] != u32::MAX {
                let (member, (_, velocity)) =
                    (&self.members[slot], self.last_motion(slot as u32, flight));
                self.outbox.tally_path(flight, member, flight.span);
                let cut = kinetic(flight.within_speed_limit(velocity)) - kinetic(velocity);
                self.outbox.work.drag += cut / member.inverse_mass;
            }
        }
    }

    /// Readies the memory that [`Self::outcome`] reads.
    #[inline]
    pub(super) fn expect(&self, row: usize) {
        prefetch(
            &self.members,
            self.moved_slots.get(row).copied().filter(|&slot| slot != u32::MAX).unwrap_or(0),
        );
    }

    /// The position, velocity and number of impacts that a body ends with, if it was moved.
    #[inline]
    pub(super) fn outcome(&self, row: usize, flight: &Flight) -> Option<(DVec2, DVec2, u32)> {
        let slot = self.moved_slots[row];
        let member = self.members.get(slot as usize)?;
        let (position, velocity) = self.last_motion(slot, flight);
        Some((position, flight.within_speed_limit(velocity), member.bounces))
    }

    #[inline]
    fn last_motion(&self, slot: u32, flight: &Flight) -> (DVec2, DVec2) {
        let member = &self.members[slot as usize];
        match member.mode {
            Mode::Packed => self.solver.outcome(slot),
            Mode::Waiting => (member.path.position, member.path.velocity),
            Mode::Coasting | Mode::Guided => member.motion_at(flight, flight.span),
        }
    }
}
