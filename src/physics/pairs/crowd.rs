//! Takes all the bodies through a tick: sorts them, finds those that are near each other, and shares
//! them out between the solver and the exact impacts.

use super::{
    grid::{Grid, Layout, Sizes},
    groups::Groups,
    impacts::{Event, Impacts, Scene},
    links::{LinkTable, Links},
    meeting::{Meeting, Outbox, relative_path, time_of_impact},
    member::{Member, Mode},
    solver::{SLOP, Solver},
};
use crate::physics::{
    Threads, WorldSettings,
    geometry::{Bounds, Path},
    threads::scratch,
    walls::{Flight, WallIndex},
};

/// Members in one piece of parallel work.
const BATCH: usize = 1024;
/// A tick is cut into no more slices than this, however fast the bodies.
const MOST_SLICES: f64 = 32.0;
/// No packing puts this many bodies deep into a smaller one. Past it the rest are not looked for,
/// so that a heap spawned on one spot does not take quadratic time.
const MOST_OVERLAPS: u32 = 24;

/// Buffers that are kept, so that a steady tick allocates nothing.
#[derive(Default)]
pub(crate) struct Crowd {
    /// By slot: sorted by place, so that neighbours in the world are neighbours in memory.
    members: Vec<Member>,
    unsorted: Vec<Member>,
    /// The bounds that each member was sorted by.
    unsorted_bounds: Vec<Bounds>,
    first_bounds: Vec<Bounds>,
    keys: Vec<u32>,
    ranks: Vec<u64>,
    order: Vec<u32>,
    /// By row, the slot of a member that has been moved.
    moved_slots: Vec<u32>,
    grid: Grid,
    batches: Vec<Batch>,
    table: LinkTable,
    groups: Groups,
    is_packed: Vec<bool>,
    solver: Solver,
    impacts: Impacts,
    pub(super) outbox: Outbox,
}

/// What was found among one run of members.
#[derive(Default)]
pub(super) struct Batch {
    area: Bounds,
    sizes: Sizes,
    /// Slots of bodies whose paths come near each other.
    pairs: Vec<[u32; 2]>,
    events: Vec<Event>,
    /// Slots of bodies in lasting contact.
    seeds: Vec<u32>,
}

impl Crowd {
    /// Room for the tick's members, to be filled in by row.
    pub(super) fn enrol(&mut self, count: usize) -> &mut [Member] {
        self.unsorted.resize(count, Member::default());
        self.members.resize(count, Member::default());
        &mut self.unsorted
    }

    #[inline]
    pub(super) fn moved_member(&self, row: usize) -> Option<&Member> {
        self.members.get(self.moved_slots[row] as usize)
    }

    pub(super) fn tick(
        &mut self,
        settings: &WorldSettings,
        walls: &WallIndex,
        threads: &Threads,
        links: &mut Links,
        start: f64,
    ) {
        let slices = self.slices(settings, threads);
        let flight = Flight::over(settings.tick_seconds() / f64::from(slices), settings, walls);
        for slice in 0..slices {
            if slice > 0 {
                std::mem::swap(&mut self.members, &mut self.unsorted);
            }
            self.outbox.start = start + f64::from(slice) * flight.span;
            self.table.take(links, self.members.len());
            self.sort(&flight, threads);
            self.find_pairs(&flight, threads);
            self.solve(&flight, threads, links, slices > 1);
        }
        self.moved_slots.clear();
        self.moved_slots.resize(self.members.len(), u32::MAX);
        for (slot, member) in (0..).zip(&self.members).filter(|(_, member)| member.is_moved) {
            self.moved_slots[member.row as usize] = slot;
        }
    }

    /// Fast bodies in a crowd would each sweep past hundreds of others, so their tick is sliced.
    fn slices(&mut self, settings: &WorldSettings, threads: &Threads) -> u32 {
        let tick = settings.tick_seconds();
        let batches = scratch(&mut self.batches, self.unsorted.len().div_ceil(BATCH));
        threads.for_each(
            self.unsorted.chunks(BATCH).zip(batches.iter_mut()),
            |(members, batch)| {
                batch.sizes = Sizes::default();
                for member in members {
                    let travel = member.path.velocity.abs().max_element() * tick;
                    batch.sizes.add(travel / member.hitbox.half_size().max_element());
                }
            },
        );
        let radii_travelled = summary(batches).1.quantile(0.75);
        let most = MOST_SLICES.min((self.unsorted.len() / 64) as f64);
        (radii_travelled / 3.0).ceil().min(most).max(1.0) as u32
    }

    /// Plans each member's first path, and sorts the members into the grid.
    fn sort(&mut self, flight: &Flight, threads: &Threads) {
        let count = self.unsorted.len();
        let batches = scratch(&mut self.batches, count.div_ceil(BATCH));
        self.unsorted_bounds.resize(count, Bounds::EMPTY);
        self.first_bounds.resize(count, Bounds::EMPTY);
        self.ranks.resize(count, 0);
        self.keys.resize(count, 0);
        let work = (self.unsorted.chunks_mut(BATCH).zip(self.unsorted_bounds.chunks_mut(BATCH)))
            .zip(self.ranks.chunks_mut(BATCH).zip(batches.iter_mut()));
        threads.for_each(work, |((members, all_bounds), (ranks, batch))| {
            (batch.area, batch.sizes) = (Bounds::EMPTY, Sizes::default());
            for ((member, bounds), rank) in members.iter_mut().zip(all_bounds).zip(ranks) {
                member.since = 0.0;
                member.plan(flight);
                member.is_linked = self.table.holds_a_body(member.id);
                (*bounds, *rank) = (member.bounds(), member.id);
                batch.area = batch.area.union(*bounds);
                batch.sizes.add(0.5 * bounds.size().max_element());
            }
        });
        let (area, sizes) = summary(batches);
        let layout = Layout::new(area, &sizes, count);
        let work = self.keys.chunks_mut(4 * BATCH).zip(self.unsorted_bounds.chunks(4 * BATCH));
        threads.for_each(work, |(keys, all_bounds)| {
            for (key, bounds) in keys.iter_mut().zip(all_bounds) {
                *key = layout.key(bounds);
            }
        });
        self.grid.layout = layout;
        self.grid.sort(&self.keys, |index| self.ranks[index as usize], &mut self.order);
        let work = (self.members.chunks_mut(BATCH).zip(self.order.chunks(BATCH)))
            .zip(self.grid.bounds_mut().chunks_mut(BATCH).zip(self.first_bounds.chunks_mut(BATCH)));
        threads.for_each(work, |((members, order), (all_bounds, first_bounds))| {
            for (member, &index) in members.iter_mut().zip(order) {
                *member = self.unsorted[index as usize];
            }
            for (bounds, member) in all_bounds.iter_mut().zip(members) {
                *bounds = member.bounds();
            }
            first_bounds.copy_from_slice(all_bounds);
        });
        self.grid.file_oversize();
    }

    fn find_pairs(&mut self, flight: &Flight, threads: &Threads) {
        let (members, grid) = (&self.members, &self.grid);
        let batches = scratch(&mut self.batches, members.len().div_ceil(BATCH));
        threads.for_each(batches.iter_mut().enumerate(), |(index, batch)| {
            batch.pairs.clear();
            batch.events.clear();
            batch.seeds.clear();
            for slot in
                (index * BATCH..members.len().min((index + 1) * BATCH)).map(|slot| slot as u32)
            {
                let member = &members[slot as usize];
                batch.seeds.extend(member.is_linked.then_some(slot));
                batch.events.extend(Event::end_of_leg(slot, member));
                let (first, mut overlaps) = (batch.pairs.len(), 0);
                grid.partners(slot, |other| {
                    batch.pairs.push([slot, other]);
                    if batch.pairs.len() - first > MOST_OVERLAPS as usize {
                        overlaps += u32::from(is_buried(member, &members[other as usize]));
                    }
                    overlaps < MOST_OVERLAPS
                });
            }
            for index in 0..batch.pairs.len() {
                batch.foresee(batch.pairs[index], members, flight.settings.tick_seconds());
            }
        });
    }

    fn solve(&mut self, flight: &Flight, threads: &Threads, links: &mut Links, moves_all: bool) {
        let batches = &self.batches[..self.members.len().div_ceil(BATCH)];
        let seeds = || batches.iter().flat_map(|batch| &batch.seeds);
        self.solver.clear();
        if seeds().next().is_some() {
            let pairs = batches.iter().flat_map(|batch| &batch.pairs).copied();
            self.groups.connect(self.members.len(), pairs);
            self.is_packed.clear();
            self.is_packed.resize(self.members.len(), false);
            for &seed in seeds() {
                self.is_packed[self.groups.root(seed)] = true;
            }
            let packed = (0..self.members.len() as u32)
                .filter(|&slot| self.is_packed[self.groups.root(slot)]);
            self.solver.set_up(packed, &self.members, batches, &self.table, flight, threads);
            self.solver.run(flight, threads);
            self.solver.finish(&mut self.members, &self.groups, flight, links, &mut self.outbox);
        }
        let mut scene = Scene {
            members: &mut self.members,
            first_bounds: &self.first_bounds,
            grid: &mut self.grid,
            solver: &mut self.solver,
            outbox: &mut self.outbox,
            links,
            flight,
        };
        self.impacts.run(&mut scene, batches.iter().flat_map(|batch| &batch.events).copied());
        let solver = &self.solver;
        threads.for_each(self.members.chunks_mut(BATCH).enumerate(), |(index, members)| {
            for (slot, member) in ((index * BATCH) as u32..).zip(members) {
                let (position, velocity) = match member.mode {
                    Mode::Packed => solver.outcome(slot),
                    Mode::Waiting => continue,
                    _ if member.is_moved || moves_all => member.motion_at(flight, flight.span),
                    _ => continue,
                };
                member.place(position, flight.within_speed_limit(velocity), flight.span);
            }
        });
    }
}

impl Batch {
    /// The pairs whose first slot is among `slots`.
    pub fn pairs_of(&self, slots: std::ops::RangeInclusive<u32>) -> &[[u32; 2]] {
        let before = self.pairs.partition_point(|pair| pair[0] < *slots.start());
        &self.pairs[before..self.pairs.partition_point(|pair| pair[0] <= *slots.end())]
    }

    /// Notes whether two bodies that are near each other will bounce, or stay in contact.
    #[inline]
    fn foresee(&mut self, slots: [u32; 2], members: &[Member], tick: f64) {
        let [a, b] = slots.map(|slot| &members[slot as usize]);
        if a.is_linked || b.is_linked {
            return;
        }
        let (shape, path) = (a.hitbox.plus(b.hitbox), relative_path(a, b, 0.0));
        let depth = 2.0 * SLOP * a.hitbox.inradius().min(b.hitbox.inradius());
        if shape.shrunk(depth).contains(path.position) {
            return self.seeds.push(slots[0]);
        }
        let Some(time) = time_of_impact(&path, shape, a.until.min(b.until)) else { return };
        let is_pressed = path.acceleration != Path::default().acceleration;
        if is_pressed && Meeting::new(a, b, &relative_path(a, b, time)).lasts(tick) {
            self.seeds.push(slots[0]);
        } else {
            self.events.push(Event::meeting(time, slots, [a, b]));
        }
    }
}

/// Whether `member` is well inside the place of `other`.
fn is_buried(member: &Member, other: &Member) -> bool {
    let offset = member.path.position - other.path.position;
    member.hitbox.inradius() < 2.0 * other.hitbox.inradius()
        && member.hitbox.plus(other.hitbox).contains(offset)
}

fn summary(batches: &[Batch]) -> (Bounds, Sizes) {
    let mut sizes = Sizes::default();
    batches.iter().for_each(|batch| sizes.merge(&batch.sizes));
    (batches.iter().fold(Bounds::EMPTY, |area, batch| area.union(batch.area)), sizes)
}
