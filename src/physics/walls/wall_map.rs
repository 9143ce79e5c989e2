//! A coarse map of the arena that says in constant time whether a rectangle is free of walls.

use std::sync::Arc;

use bevy::math::DVec2;

use crate::physics::geometry::Bounds;

const CELLS: usize = 256;
const STRIDE: usize = CELLS + 1;

#[derive(Clone, Default)]
pub(super) struct WallMap {
    origin: DVec2,
    cells_per_metre: DVec2,
    /// For each cell corner, how many cells below and left of it hold a wall. Empty without walls.
    totals: Arc<[u32]>,
}

impl WallMap {
    pub fn new(arena: Bounds, walls: impl Iterator<Item = Bounds>) -> Self {
        let cells_per_metre = CELLS as f64 / arena.size();
        let mut map = Self { origin: arena.min, cells_per_metre, totals: Arc::default() };
        let mut walls = walls.peekable();
        if walls.peek().is_none() {
            return map;
        }
        let mut totals = vec![0; STRIDE * STRIDE];
        for wall in walls {
            let ([left, bottom], [right, top]) = (map.cell(wall.min), map.cell(wall.max));
            for row in bottom..=top {
                totals[(row + 1) * STRIDE..][left + 1..=right + 1].fill(1);
            }
        }
        for row in 1..STRIDE {
            let mut in_row = 0;
            for corner in row * STRIDE..(row + 1) * STRIDE {
                in_row += totals[corner];
                totals[corner] = in_row + totals[corner - STRIDE];
            }
        }
        map.totals = totals.into();
        map
    }

    #[inline]
    fn cell(&self, point: DVec2) -> [usize; 2] {
        let cell = (point - self.origin) * self.cells_per_metre;
        // A cast to `u8` clamps to the map's 256 cells.
        [usize::from(cell.x as u8), usize::from(cell.y as u8)]
    }

    /// A result of `false` means only that a wall is near.
    #[inline(always)]
    pub fn is_free(&self, area: &Bounds) -> bool {
        self.is_empty() || self.counts_no_wall(area)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.totals.is_empty()
    }

    #[inline]
    fn counts_no_wall(&self, area: &Bounds) -> bool {
        let ([left, bottom], [right, top]) = (self.cell(area.min), self.cell(area.max));
        let total = |column: usize, row: usize| self.totals[row * STRIDE + column];
        total(right + 1, top + 1) + total(left, bottom)
            == total(left, top + 1) + total(right + 1, bottom)
    }
}
