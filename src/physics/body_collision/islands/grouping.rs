//! Sorts bodies and hinged walls into islands, and finds the islands that have met.

use bevy::math::DVec2;

use super::{CHUNK, Islands, NONE};
use crate::physics::{
    body_collision::{
        neighbours::{MOST_OVERLAPS, NeighbourBatch, is_buried},
        space::CrowdInTick,
        swept_body::Mode,
    },
    geometry::Bounds,
    storage::buffers::{refill, scratch},
};

impl Islands {
    /// Finds the pairs whose paths come near each other at any time in the tick. The `batches` hold
    /// those that were near as it began.
    pub fn find_pairs(&mut self, space: &mut CrowdInTick, batches: &[NeighbourBatch]) {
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
    pub(super) fn sort(&mut self, space: &CrowdInTick) {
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

    /// Returns whether a body has run into a body or a hinged wall of another island. It is then also
    /// joined to all the bodies within a `margin`.
    pub(super) fn find_merges(&mut self, space: &CrowdInTick, margin: f64) -> bool {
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
}
