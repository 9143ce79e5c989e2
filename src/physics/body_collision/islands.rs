//! Sorts the bodies that the event queue has deferred into islands, and has the contact solver move them.
//!
//! An island is a set of bodies that come near each other in a tick, or have a [tie](super::ties). Whatever the event queue did
//! to one of them is dropped, and the solver takes it through the whole tick.

use bevy::{ecs::entity::EntityHashSet, math::DVec2};

use super::{
    grid::Grid,
    link_table::Link,
    neighbours::{MOST_OVERLAPS, NeighbourBatch, is_buried},
    space::CrowdInTick,
    swept_body::{Mode, SweptBody},
    union_find::UnionFind,
    wake_detector::WakeDetector,
};
use crate::physics::{
    Motion, Rotor, SolverDiagnostics, Work,
    exact_sum::exact_sum,
    geometry::Bounds,
    sensors::Entries,
    solver::{BroadPhase, Environment, HingeOutcome, Impact, Island, IslandBody, Pair},
    speed_limit::top_speed,
    storage::buffers::{refill, scratch},
    tolerances::RESTING_LOAD,
};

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

/// The solver's results, which are held back until no more islands merge.
#[derive(Default)]
struct Results {
    final_states: Vec<FinalState>,
    hinges: Vec<HingeOutcome>,
    impacts: Vec<Impact>,
    entries: Entries,
    work: Work,
    /// The bodies that have left their fat bounds, with all that they covered. One that has gone through
    /// portals comes once for each stretch.
    outgrown: Vec<(u32, Bounds)>,
}

struct FinalState {
    slot: u32,
    motion: Motion,
    rotor: Rotor,
    is_crushed: bool,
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

    /// The `batches` hold the pairs that were near each other as the tick began.
    pub fn solve(
        &mut self,
        space: &mut CrowdInTick,
        batches: &[NeighbourBatch],
        diagnostics: &mut SolverDiagnostics,
    ) {
        self.find_pairs(space, batches);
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

    /// Finds the pairs whose paths come near each other at any time in the tick.
    fn find_pairs(&mut self, space: &mut CrowdInTick, batches: &[NeighbourBatch]) {
        let (bodies, window) = (&*space.bodies, space.window);
        self.bounds.resize(bodies.len(), Bounds::EMPTY);
        let work = self.bounds.chunks_mut(CHUNK).zip(bodies.chunks(CHUNK));
        space.threads.for_each(work, |(bounds, bodies)| {
            for (bounds, body) in bounds.iter_mut().zip(bodies) {
                *bounds = body.reach().in_single_precision();
            }
        });
        refill(&mut self.starts, bodies.len(), NONE);
        for (index, leg) in space.history.iter().enumerate().rev() {
            let (slot, covered) = (leg.slot as usize, leg.reach(bodies[leg.slot as usize].hitbox));
            self.bounds[slot] = self.bounds[slot].union(covered.in_single_precision());
            self.starts[slot] = index as u32;
        }
        let is_stale = |slot: &u32| {
            self.starts[*slot as usize] != NONE
                || (!window.is_whole() && bodies[*slot as usize].is_fast(window.tick))
        };
        self.pairs.clear();
        let is_current = |[a, b]: &&[u32; 2]| !(is_stale(a) || is_stale(b));
        for batch in batches {
            self.pairs.extend(batch.pairs.iter().filter(is_current));
        }
        let stale = || (0..bodies.len() as u32).filter(is_stale);
        stale().for_each(|slot| {
            space.grid.refile(slot, self.bounds[slot as usize], bodies[slot as usize].cell)
        });
        for slot in stale().take_while(|_| space.context.settings.ball_collisions) {
            let (body, mut buried) = (&bodies[slot as usize], 0);
            space.grid.search(&self.bounds[slot as usize], |other| {
                let partner = &bodies[other as usize];
                if (other > slot || !is_stale(&other))
                    && body.meets(partner)
                    && buried < MOST_OVERLAPS
                {
                    self.pairs.push([slot, other]);
                    buried += usize::from(is_buried(body, partner));
                }
            });
        }
    }

    /// Makes a group of each set of joined nodes that has a deferred body or a hinged wall.
    fn sort(&mut self, space: &CrowdInTick) {
        let (bodies, moving) = (&*space.bodies, &space.context.walls.moving);
        let nodes = bodies.len() + moving.count();
        self.union_find.connect(nodes, self.pairs.iter().chain(&self.ties).copied());
        refill(&mut self.numbers, nodes, NONE);
        self.places.resize(bodies.len(), 0);
        self.count = 0;
        let deferred = (0..bodies.len()).filter(|&slot| bodies[slot].mode == Mode::Deferred);
        for node in deferred.chain(moving.hinges().map(|hinge| space.node_of(&hinge) as usize)) {
            let number = &mut self.numbers[self.union_find.root(node)];
            if *number == NONE {
                (*number, self.count) = (self.count as u32, self.count + 1);
            }
        }
        for group in scratch(&mut self.groups, self.count) {
            group.slots.clear();
            group.hinges.clear();
            group.pairs.clear();
            group.links.clear();
            group.is_at_rest = false;
        }
        for slot in 0..bodies.len() {
            self.numbers[slot] = self.numbers[self.union_find.root(slot)];
            if let Some(group) = self.groups.get_mut(self.numbers[slot] as usize) {
                self.places[slot] = group.slots.len() as u32;
                group.slots.push(slot as u32);
            }
        }
        for hinge in moving.hinges() {
            let node = space.node_of(&hinge) as usize;
            self.numbers[node] = self.numbers[self.union_find.root(node)];
            self.groups[self.numbers[node] as usize].hinges.push(hinge.number);
        }
        // One pile is the usual case, and its places are its slots.
        if let [group] = &mut self.groups[..self.count]
            && group.slots.len() == bodies.len()
        {
            return group.pairs.extend_from_slice(&self.pairs);
        }
        for pair in &self.pairs {
            if let Some(group) = self.groups.get_mut(self.numbers[pair[0] as usize] as usize) {
                group.pairs.push([self.places[pair[0] as usize], self.places[pair[1] as usize]]);
            }
        }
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
        island.finish_hinges(context, &mut results.hinges);
        results.take(island, slots);
    }

    fn load_island(&mut self, number: usize, space: &CrowdInTick) {
        let (group, island, bodies) = (&self.groups[number], &mut self.island, &*space.bodies);
        let load = |slot: u32| {
            let body = &bodies[slot as usize];
            let mut start = body.solver_body();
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

    /// Returns whether a body has run into a body or a hinged wall of another island. It is then also
    /// joined to all the bodies within a `margin`.
    fn find_merges(&mut self, space: &CrowdInTick, margin: f64) -> bool {
        let (known, outgrown) = (self.ties.len(), &mut self.results.outgrown);
        outgrown.sort_unstable_by_key(|body| body.0);
        for &(slot, trail) in outgrown.iter() {
            space.context.walls.moving.search_hinges(trail, |hinge| {
                let node = space.node_of(&hinge);
                let is_new = self.numbers[node as usize] != self.numbers[slot as usize];
                self.ties.extend(
                    (is_new && space.may_meet_hinge(&hinge, slot, &trail)).then_some([slot, node]),
                );
            });
            if !space.context.settings.ball_collisions {
                continue;
            }
            let is_foreign = |other: u32| {
                self.numbers[other as usize] != self.numbers[slot as usize]
                    && space.body(slot).meets(space.body(other))
            };
            let mut has_met = false;
            space.grid.search(&trail, |other| {
                let own = &outgrown[outgrown.partition_point(|body| body.0 < other)..];
                let covered = own
                    .iter()
                    .take_while(|body| body.0 == other)
                    .map(|body| body.1.overlaps(&trail));
                let overlaps = covered.reduce(|a, b| a | b);
                has_met |= is_foreign(other)
                    && overlaps.unwrap_or_else(|| self.bounds[other as usize].overlaps(&trail));
            });
            if has_met {
                let join = |other| self.ties.extend(is_foreign(other).then_some([slot, other]));
                space.grid.search(&trail.grown(DVec2::splat(margin)), join);
            }
        }
        self.ties.len() > known
    }

    /// Puts what the solver has done in place of what the event queue did.
    fn commit(&mut self, space: &mut CrowdInTick) {
        let is_taken = |slot: u32| self.numbers[slot as usize] != NONE;
        let undone = space.history.iter().filter(|leg| is_taken(leg.slot));
        let undone: EntityHashSet =
            undone.map(|leg| space.bodies[leg.slot as usize].entity).collect();
        space.report.drop_bodies(&undone, is_taken);
        space.history.retain(|leg| !is_taken(leg.slot));
        for group in self.groups[..self.count].iter().filter(|group| group.slots.len() == 1) {
            space.bodies[group.slots[0] as usize].version = 0;
        }
        for &FinalState { slot, motion, rotor, is_crushed } in &self.results.final_states {
            let body = &mut space.bodies[slot as usize];
            body.end_tick(motion, rotor.surface_speed, space.context.span);
            if let Some(turned) = space.turned.get_mut(slot as usize) {
                *turned = rotor.turned;
            }
            space.report.output.crushed.extend(is_crushed.then_some(body.entity));
        }
        for impact in &self.results.impacts {
            match *impact {
                Impact::Pair(slots, ref impact) => {
                    space.report.send_pair(space.bodies, slots, impact)
                }
                Impact::Wall(slot, bounce) => {
                    space.report.send_wall(space.context, &mut space.bodies[slot as usize], bounce)
                }
                Impact::Passage(passage) => space.report.send_passage(passage),
            }
        }
        space.report.output.entries.append(&mut self.results.entries);
        space.report.enter(NONE, || self.results.work);
    }
}

impl Results {
    fn clear(&mut self) {
        self.final_states.clear();
        self.hinges.clear();
        self.impacts.clear();
        self.entries.clear();
        self.outgrown.clear();
        self.work = Work::default();
    }

    /// Takes over what an `island` has done, whose bodies have these `slots`.
    fn take(&mut self, island: &mut Island, slots: &[u32]) {
        for (body, &slot) in island.bodies.iter().zip(slots) {
            let motion = Motion::new(body.position, body.velocity);
            let IslandBody { rotor, is_crushed, .. } = *body;
            self.final_states.push(FinalState { slot, motion, rotor, is_crushed });
            self.outgrown.extend(body.has_outgrown_bounds.then(|| (slot, body.trail())));
        }
        self.outgrown.extend(
            island.earlier_trails.iter().map(|&(body, trail)| (slots[body as usize], trail)),
        );
        self.impacts.extend(island.impacts.done.drain(..).map(|impact| match impact {
            Impact::Pair(bodies, impact) => {
                Impact::Pair(bodies.map(|body| slots[body as usize]), impact)
            }
            Impact::Wall(body, bounce) => Impact::Wall(slots[body as usize], bounce),
            Impact::Passage(_) => impact,
        }));
        self.work += island.account.work.unwrap_or_default();
    }
}
