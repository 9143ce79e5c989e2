//! Has the contact solver move the bodies that the event queue has deferred, an island at a time.
//!
//! An island is a set of bodies that come near each other in a tick, or have a [tie](super::ties). Whatever the event queue did
//! to one of them is dropped, and the solver takes it through the whole tick.

mod grouping;
mod results;
mod touching;

use bevy::ecs::entity::EntityHashSet;

use super::{
    grid::Grid, link_table::Link, space::CrowdInTick, swept_body::SweptBody, union_find::UnionFind,
    wake_detector::WakeDetector,
};
use crate::physics::{
    SolverDiagnostics,
    exact_sum::exact_sum,
    geometry::Bounds,
    solver::{BroadPhase, Environment, HingeOutcome, Island, IslandBody, Pair},
    speed_limit::top_speed,
    tolerances::RESTING_LOAD,
};
use results::Results;

/// A tick is solved again at most this many times, after merging the islands that have met.
const MOST_MERGES: u32 = 3;
/// The number of bodies or pairs in one piece of parallel work.
const CHUNK: usize = 2048;
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Islands {
    /// By slot: the bounds of the body's paths, and the index of its first leg in the history, if any.
    bounds: Vec<Bounds>,
    starts: Vec<u32>,
    pairs: Vec<[u32; 2]>,
    /// The ties of hinged walls and portals, and those of two islands that an impact has brought together.
    ties: Vec<[u32; 2]>,
    union_find: UnionFind,
    /// By node, its island. By slot, the body's place in that.
    numbers: Vec<u32>,
    places: Vec<u32>,
    groups: Vec<Group>,
    count: usize,
    island: Island,
    /// The ids of the bodies in `island`.
    ids: Vec<u64>,
    results: Results,
    /// The bodies that are new or resized in this tick.
    pub placed: EntityHashSet,
    /// Whether a program wants the contacts.
    pub lists_contacts: bool,
}

#[derive(Default)]
pub(super) struct Group {
    pub slots: Vec<u32>,
    /// The places of its hinged walls among the moving ones.
    hinges: Vec<u32>,
    pairs: Vec<[u32; 2]>,
    pub links: Vec<Link>,
    pub is_at_rest: bool,
}

/// The grid, as one island sees it.
struct IslandGrid<'a, 'b> {
    grid: &'a mut Grid,
    wake_detector: &'a mut WakeDetector<'b>,
    bodies: &'a [SweptBody],
    slots: &'a [u32],
    numbers: &'a [u32],
    places: &'a [u32],
    number: u32,
    do_bodies_meet: bool,
}

impl BroadPhase for IslandGrid<'_, '_> {
    fn search(&mut self, area: Bounds, found: &mut Vec<u32>) {
        self.wake_detector.watch(area);
        if self.do_bodies_meet {
            self.grid.search(&area, |other| {
                let is_own = self.numbers[other as usize] == self.number;
                found.extend(is_own.then(|| self.places[other as usize]));
            });
        }
    }

    fn refile(&mut self, body: u32, bounds: Bounds, found: &mut Vec<u32>) {
        let slot = self.slots[body as usize];
        self.grid.refile(slot, bounds, self.bodies[slot as usize].cell);
        self.search(bounds, found);
    }
}

impl Islands {
    pub fn clear(&mut self) {
        self.count = 0;
        self.results.clear();
    }

    pub fn hinges(&self) -> &[HingeOutcome] {
        &self.results.hinges
    }

    pub fn groups(&mut self) -> &mut [Group] {
        &mut self.groups[..self.count]
    }

    /// The slots of the bodies that the solver has moved.
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.results.final_states.iter().map(|state| state.slot)
    }

    /// Solves the islands that the pairs of [`Self::find_pairs`] make.
    pub fn solve(&mut self, space: &mut CrowdInTick, diagnostics: &mut SolverDiagnostics) {
        self.ties.clear();
        space.find_ties(&self.bounds, &mut self.ties);
        let before = *diagnostics;
        for merges in 0.. {
            *diagnostics = before;
            diagnostics.fallbacks.island_merges += u64::from(merges);
            self.sort(space);
            self.results.clear();
            (0..self.count).for_each(|number| self.solve_island(number, space, diagnostics));
            if space.wake_detector.has_found_any() {
                return;
            }
            // An impact that has passed on to yet another body may go as far as the fastest body can.
            let speeds = self.results.final_states.iter().map(|state| state.motion.velocity);
            let margin = if merges == 0 { 0.0 } else { top_speed(speeds) * space.context.span };
            let has_met = self.find_merges(space, margin);
            if !has_met || merges == MOST_MERGES {
                diagnostics.fallbacks.overlaps += u64::from(has_met);
                break;
            }
            for &(slot, _) in &self.results.outgrown {
                let cell = space.body(slot).cell;
                space.grid.refile(slot, self.bounds[slot as usize], cell);
            }
        }
        self.commit(space);
    }

    fn solve_island(
        &mut self,
        number: usize,
        space: &mut CrowdInTick,
        diagnostics: &mut SolverDiagnostics,
    ) {
        let (group, bodies) = (&self.groups[number], &*space.bodies);
        // A body that was deferred only for its walls is left to the wall system.
        let is_lone = |slot: usize| {
            !bodies[slot].is_linked && !space.context.walls.portals.may_be_in(self.bounds[slot])
        };
        if matches!(group.slots[..], [slot] if is_lone(slot as usize)) && group.hinges.is_empty() {
            return;
        }
        self.load_island(number, space);
        let Self { groups, island, numbers, places, results, ids, .. } = self;
        let table = space.table;
        let (group, context, threads) = (&mut groups[number], space.context, space.threads);
        let (grid, wake_detector, slots) =
            (&mut *space.grid, &mut space.wake_detector, &group.slots[..]);
        let (bodies, number, do_bodies_meet) =
            (&*space.bodies, number as u32, context.settings.ball_collisions);
        let broad_phase = &mut IslandGrid {
            grid,
            wake_detector,
            bodies,
            slots,
            numbers,
            places,
            number,
            do_bodies_meet,
        };
        let (entries, steps_before) = (&mut results.entries, diagnostics.steps);
        group.is_at_rest =
            island.solve(&mut Environment { context, threads, broad_phase, diagnostics, entries });

        let ids = |pair: &Pair| [ids[pair.bodies[0] as usize], ids[pair.bodies[1] as usize]];
        let loaded = island.pairs.iter().filter(|pair| pair.is_loaded());
        let links = loaded.map(|pair| Link::between(ids(pair), pair.force, pair.rolling_force));
        // An island at rest keeps the forces that it came with, so that the next tick repeats this one.
        let old = island.pairs.iter().filter_map(|pair| table.between(ids(pair)));
        let load = |link: Link| link.force.abs().element_sum();
        let [before, after] = match group.is_at_rest {
            true => [exact_sum(old.clone().map(load)), exact_sum(links.clone().map(load))],
            false => [0.0; 2],
        };
        let steps = (diagnostics.steps - steps_before) as f64;
        group.is_at_rest &= (after - before).abs() <= RESTING_LOAD * steps * after;
        match group.is_at_rest {
            true => group.links.extend(old),
            // This is quicker than `extend`, which asks a filter for one item at a time.
            false => links.for_each(|link| group.links.push(link)),
        }
        if self.lists_contacts {
            results.touching.add_island(island, threads);
        }
        island.finish_hinges(context, &mut results.hinges);
        results.take(island, slots);
    }

    fn load_island(&mut self, number: usize, space: &CrowdInTick) {
        let (group, island, bodies) = (&self.groups[number], &mut self.island, &*space.bodies);
        let load = |slot: u32| {
            let body = &bodies[slot as usize];
            let mut start = body.solver_body(space.context);
            if let Some(first) = space.history.get(self.starts[slot as usize] as usize) {
                (start.position, start.velocity) = (first.path.position, first.path.velocity);
                start.rotor.surface_speed = first.surface_speed;
            }
            let bounds = self.bounds[slot as usize];
            IslandBody::new(&start, body.inverse_mass, body.id, body.entity, bounds, body.is_linked)
        };
        match group.slots.first() {
            Some(&first) => island.bodies.resize(group.slots.len(), load(first)),
            None => island.bodies.clear(),
        }
        let work = island.bodies.chunks_mut(CHUNK).zip(group.slots.chunks(CHUNK));
        space.threads.for_each(work, |(bodies, slots)| {
            bodies.iter_mut().zip(slots).for_each(|(place, &slot)| *place = load(slot));
        });
        island.placed.clear();
        let numbered = (0..).zip(&island.bodies).take_while(|_| !self.placed.is_empty());
        island.placed.extend(
            numbered
                .filter(|(_, body)| self.placed.contains(&body.entity))
                .map(|(number, _)| number),
        );
        self.ids.clear();
        self.ids.extend(island.bodies.iter().map(|body| body.id));
        island.pairs.resize(group.pairs.len(), Pair::default());
        let work = island.pairs.chunks_mut(CHUNK).zip(group.pairs.chunks(CHUNK));
        space.threads.for_each(work, |(pairs, places)| {
            let mut next = 0;
            for (pair, &bodies) in pairs.iter_mut().zip(places) {
                let ids = [self.ids[bodies[0] as usize], self.ids[bodies[1] as usize]];
                let (force, rolling_force) = space
                    .table
                    .following(&mut next, ids)
                    .map(|link| link.on(ids[0]))
                    .unwrap_or_default();
                *pair = Pair { bodies, force, rolling_force };
            }
        });
        let moving = &space.context.walls.moving;
        island.add_hinges(group.hinges.iter().filter_map(|&number| moving.hinge(number)));
        island.account.open(space.report.keeps_ledger());
    }
}
