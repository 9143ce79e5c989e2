//! The spatial index of bodies.
//!
//! Bodies are sorted by the cell that holds the middle of their path, so a row of cells is one run
//! of memory. Those too large or too fast for that are filed in [`Oversize`] instead.

mod oversize;
mod sizes;

pub(super) use sizes::Sizes;

use std::ops::Range;

use bevy::math::{DVec2, UVec2};

use crate::physics::geometry::Bounds;
use oversize::Oversize;

#[derive(Default)]
pub(super) struct Grid {
    pub layout: Layout,
    /// The first slot of each cell, and then the end of the last.
    starts: Vec<u32>,
    /// By slot. Empty for a body that is filed as oversize.
    bounds: Vec<Bounds>,
    oversize: Oversize,
}

/// The size and number of the cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    origin: DVec2,
    cell_size: f64,
    cells_per_metre: f64,
    /// How far a body's bounds may stick out of its cell.
    reach: f64,
    last_cell: UVec2,
    /// Columns and rows, each a power of two. A wider world wraps round, so that a few far-flung
    /// bodies do not force large cells on the rest.
    shape: UVec2,
}

impl Layout {
    /// For `bodies` bodies within `area`, whose bounds have these half-sizes.
    pub fn new(area: Bounds, sizes: &Sizes, bodies: usize) -> Self {
        let reach = 1.25 * sizes.quantile(0.95).min(2.0 * sizes.quantile(0.5));
        let cell_size = 2.0 * reach;
        let last_cell = (area.size() / cell_size).as_uvec2().min(UVec2::splat(1 << 30));
        let mut shape = (last_cell + 1).map(u32::next_power_of_two);
        while shape.as_u64vec2().element_product() > 4 * bodies as u64 + 16 {
            let longer = usize::from(shape.y >= shape.x);
            shape[longer] /= 2;
        }
        Self {
            origin: area.min,
            cell_size,
            cells_per_metre: cell_size.recip(),
            reach,
            last_cell,
            shape,
        }
    }

    #[inline]
    fn cell(&self, point: DVec2) -> UVec2 {
        ((point - self.origin) * self.cells_per_metre).as_uvec2().min(self.last_cell)
    }

    #[inline]
    fn wrapped(&self, cell: UVec2) -> u32 {
        (cell.y & (self.shape.y - 1)) * self.shape.x + (cell.x & (self.shape.x - 1))
    }

    /// The number that bodies are sorted by.
    #[inline]
    pub fn key(&self, bounds: &Bounds) -> u32 {
        self.wrapped(self.cell(bounds.center()))
    }

    /// Whether a search would still find `bounds`, if they were sorted as `sorted_as`.
    #[inline]
    fn fits(&self, bounds: &Bounds, sorted_as: &Bounds) -> bool {
        let min = self.origin + self.cell(sorted_as.center()).as_dvec2() * self.cell_size;
        Bounds { min, max: min + self.cell_size }
            .grown(DVec2::splat(0.999 * self.reach))
            .contains(bounds)
    }
}

impl Grid {
    /// Fills `order` with the bodies' indices by cell, and within a cell by `rank`.
    pub fn sort(&mut self, keys: &[u32], rank: impl Fn(u32) -> u64, order: &mut Vec<u32>) {
        self.starts.clear();
        self.starts.resize(self.layout.shape.element_product() as usize + 1, 0);
        for &key in keys {
            self.starts[key as usize] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        order.resize(keys.len(), 0);
        for (index, &key) in keys.iter().enumerate().rev() {
            self.starts[key as usize] -= 1;
            order[self.starts[key as usize] as usize] = index as u32;
        }
        if !(0..keys.len() as u32).is_sorted_by_key(&rank) {
            for cell in self.starts.windows(2).filter(|cell| cell[1] - cell[0] > 1) {
                order[cell[0] as usize..cell[1] as usize]
                    .sort_unstable_by_key(|&index| rank(index));
            }
        }
        self.bounds.resize(keys.len(), Bounds::EMPTY);
    }

    /// To be filled in sorted order, before [`Self::file_oversize`].
    pub fn bounds_mut(&mut self) -> &mut [Bounds] {
        &mut self.bounds
    }

    pub fn file_oversize(&mut self) {
        self.oversize.clear(self.bounds.len());
        let most = 2.0 * 0.999 * self.layout.reach;
        for (slot, bounds) in (0..).zip(&mut self.bounds) {
            if bounds.size().max_element() > most {
                self.oversize.file(slot, std::mem::replace(bounds, Bounds::EMPTY));
            }
        }
    }

    /// Gives a body new bounds. `first` is what it was sorted by.
    #[inline]
    pub fn refile(&mut self, slot: u32, bounds: Bounds, first: &Bounds) {
        if self.layout.fits(&bounds, first) {
            self.oversize.remove(slot);
            self.bounds[slot as usize] = bounds;
        } else {
            self.oversize.file(slot, bounds);
            self.bounds[slot as usize] = Bounds::EMPTY;
        }
    }

    /// Visits every body whose bounds overlap `area`.
    #[inline]
    pub fn search(&self, area: &Bounds, mut visit: impl FnMut(u32)) {
        self.search_sorted(area, 0, &mut |slot| {
            visit(slot);
            true
        });
        self.oversize.search(area, visit);
    }

    /// Visits some neighbours of `slot`, so that over all slots each pair comes up once. The visitor
    /// says whether to go on.
    #[inline]
    pub fn partners(&self, slot: u32, mut visit: impl FnMut(u32) -> bool) {
        let bounds = &self.bounds[slot as usize];
        if bounds.min.x.is_finite() {
            return self.search_sorted(bounds, slot + 1, &mut visit);
        }
        let Some(bounds) = self.oversize.bounds(slot) else { return };
        self.search_sorted(bounds, 0, &mut visit);
        let mut goes_on = true;
        self.oversize.search(bounds, |other| goes_on = goes_on && (other <= slot || visit(other)));
    }

    #[inline]
    fn search_sorted(&self, area: &Bounds, first_slot: u32, visit: &mut impl FnMut(u32) -> bool) {
        let layout = &self.layout;
        let wide = area.grown(DVec2::splat(layout.reach));
        let low = layout.cell(wide.min);
        let high = layout.cell(wide.max).max(low).min(low + layout.shape - 1);
        let mut scan = |cells: Range<u32>| {
            let slots =
                self.starts[cells.start as usize].max(first_slot)..self.starts[cells.end as usize];
            slots.filter(|&slot| self.bounds[slot as usize].overlaps(area)).all(&mut *visit)
        };
        for row in low.y..=high.y {
            let [left, right] =
                [low.x, high.x].map(|column| layout.wrapped(UVec2::new(column, row)));
            let row_start = layout.wrapped(UVec2::new(0, row));
            let goes_on = if left <= right {
                scan(left..right + 1)
            } else {
                scan(left..row_start + layout.shape.x) && scan(row_start..right + 1)
            };
            if !goes_on {
                return;
            }
        }
    }
}
