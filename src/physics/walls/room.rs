//! Finding room for new bodies, clear of walls and, when bodies collide, of each other.

use bevy::{
    math::{DVec2, I64Vec2},
    platform::collections::HashMap,
};

use super::{WallIndex, clearance::search_outward};
use crate::physics::{
    BodyId, CollisionLayers, Hitbox, Position, WorldSettings,
    geometry::{Bounds, RoundedBox, Separation},
    tolerances::{LEAST_SEARCH_STEP, TOLERATED_OVERLAP},
};

/// How many ways out of a crowded place are tried.
const SPIRALS: usize = 16;

/// What a query must fetch to tell the room that a body takes.
pub(crate) type Placed<'a> = (&'a BodyId, &'a Position, &'a Hitbox, Option<&'a CollisionLayers>);

/// The space that is left in the arena.
pub(crate) struct Room<'a> {
    pub walls: &'a WallIndex,
    /// Whether bodies keep clear of each other.
    pub is_exclusive: bool,
    claims: Vec<Claim>,
    /// One grid for each size class of body, so that sizes can differ widely.
    grids: Vec<Grid>,
}

struct Claim {
    position: DVec2,
    hitbox: RoundedBox,
    /// The previous claim in the same cell.
    previous: Option<u32>,
    is_vacated: bool,
}

struct Grid {
    /// The size is a power of two, and no smaller than the grid's bodies.
    cell_size: f64,
    latest: HashMap<I64Vec2, u32>,
}

impl Grid {
    fn cell(&self, point: DVec2) -> I64Vec2 {
        (point / self.cell_size).floor().as_i64vec2()
    }
}

impl<'a> Room<'a> {
    pub fn new(walls: &'a WallIndex, is_exclusive: bool) -> Self {
        Self { walls, is_exclusive, claims: Vec::new(), grids: Vec::new() }
    }

    /// The room that `bodies` leave.
    pub fn among<'b>(
        walls: &'a WallIndex,
        settings: &WorldSettings,
        bodies: impl IntoIterator<Item = Placed<'b>>,
    ) -> Self {
        let mut room = Self::new(walls, settings.ball_collisions);
        let mut bodies: Vec<_> = bodies.into_iter().take_while(|_| room.is_exclusive).collect();
        // The order of the claims decides which way out is tried, and a rewind changes that of a query.
        bodies.sort_unstable_by_key(|&(&id, ..)| id);
        for (_, position, hitbox, layers) in bodies {
            room.claim(position.0, hitbox.on(layers));
        }
        room
    }

    /// Marks a place as taken.
    pub fn claim(&mut self, position: DVec2, hitbox: RoundedBox) {
        if self.is_exclusive {
            let index = self.claims.len() as u32;
            let grid = self.grid_for(hitbox);
            let previous = grid.latest.insert(grid.cell(position), index);
            self.claims.push(Claim { position, hitbox, previous, is_vacated: false });
        }
    }

    /// Frees a place that was claimed, whenever that was.
    pub fn vacate(&mut self, position: DVec2, hitbox: RoundedBox) {
        let grid = self.grid_for(hitbox);
        let mut next = grid.latest.get(&grid.cell(position)).copied();
        while let Some(claim) = next.map(|index| &mut self.claims[index as usize]) {
            claim.is_vacated |= claim.position == position;
            next = claim.previous;
        }
    }

    /// Where a few pushes out of the walls and the claimed places lead, if that is free.
    pub fn pushed_clear(&self, mut position: DVec2, hitbox: RoundedBox) -> Option<DVec2> {
        for _ in 0..8 {
            position = self.walls.now().pushed_clear(position, hitbox)?;
            let Some(Separation { gap, normal }) = self.overlap(position, hitbox) else {
                return Some(position);
            };
            position -= normal * gap;
        }
        None
    }

    /// Takes back the last `count` claims.
    pub fn release(&mut self, count: usize) {
        for _ in 0..count {
            let Some(claim) = self.claims.pop() else { return };
            let grid = self.grid_for(claim.hitbox);
            let cell = grid.cell(claim.position);
            match claim.previous {
                Some(previous) => grid.latest.insert(cell, previous),
                None => grid.latest.remove(&cell),
            };
        }
    }

    pub fn is_free(&self, position: DVec2, hitbox: RoundedBox) -> bool {
        self.walls.now().has_room(position, hitbox) && self.overlap(position, hitbox).is_none()
    }

    /// A free place at or near `position`, on the same side of every wall.
    pub fn nearest(&self, position: DVec2, hitbox: RoundedBox) -> Option<DVec2> {
        let start = self.walls.now().nearest_room(position, hitbox)?;
        let Some(Separation { gap, normal }) = self.overlap(start, hitbox) else {
            return Some(start);
        };
        // Each body tries spirals of its own, since earlier ones have taken the places on theirs.
        let reach = self.walls.extent().size().length();
        let spiral = (0..SPIRALS).flat_map(|round| {
            search_outward(start, hitbox.inradius(), reach, self.claims.len() * SPIRALS + round)
        });
        std::iter::once(start - normal * gap).chain(spiral).find(|&place| {
            self.is_free(place, hitbox) && self.walls.now().in_sight(start, place, hitbox)
        })
    }

    /// The overlap with one of the claimed places, if there is any.
    fn overlap(&self, position: DVec2, hitbox: RoundedBox) -> Option<Separation> {
        let in_cell = |latest: &u32| {
            let claim = |index: u32| &self.claims[index as usize];
            std::iter::successors(Some(claim(*latest)), |known| known.previous.map(claim))
                .filter(|known| !known.is_vacated && known.hitbox.meets(&hitbox))
                .map(|known| hitbox.plus(known.hitbox).separation(position - known.position))
                .find(|separation| separation.gap < -TOLERATED_OVERLAP)
        };
        self.grids.iter().find_map(|grid| {
            let area = Bounds::around(position, hitbox.half_size() + 0.5 * grid.cell_size);
            let (low, high) = (grid.cell(area.min), grid.cell(area.max));
            if (high - low + 1).element_product() > 16 + grid.latest.len() as i64 {
                // The earliest claim wins, so that the answer does not depend on the map's order.
                let hits = grid.latest.values().filter(|latest| in_cell(latest).is_some());
                return hits.min().and_then(in_cell);
            }
            (low.y..=high.y)
                .flat_map(|y| (low.x..=high.x).map(move |x| I64Vec2::new(x, y)))
                .find_map(|cell| grid.latest.get(&cell).and_then(in_cell))
        })
    }

    fn grid_for(&mut self, hitbox: RoundedBox) -> &mut Grid {
        // A program may give a body no size, which would make endless cells.
        let size = 2.0 * hitbox.half_size().max_element().max(LEAST_SEARCH_STEP);
        let cell_size = libm::exp2(libm::log2(size).ceil());
        let known = self.grids.iter().position(|grid| grid.cell_size == cell_size);
        let index = known.unwrap_or_else(|| {
            self.grids.push(Grid { cell_size, latest: HashMap::default() });
            self.grids.len() - 1
        });
        &mut self.grids[index]
    }
}
