//! The size and number of the grid's cells.

use std::ops::Range;

use bevy::math::{DVec2, UVec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::SizeHistogram;
use crate::physics::geometry::Bounds;

#[derive(Clone, Copy, Default)]
pub(crate) struct Layout {
    origin: DVec2,
    cell_size: f64,
    cells_per_metre: f64,
    /// How far a body's bounds may stick out of its cell.
    pub reach: f64,
    /// A bound on the rounding of an `f32` coordinate anywhere in the arena.
    rounding: f64,
    /// Columns and rows, each a power of two. A wider world wraps round, so that a few far-flung
    /// bodies do not force large cells on the rest.
    pub shape: UVec2,
    /// The row whose keys come first.
    first_row: u32,
    /// Whether rows run along y. They run the short way, so that a run of slots is compact.
    is_transposed: bool,
}

/// Bounds in a form that one instruction compares: the low corner, then the high one negated.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Entry(Vec4);

/// The form of a search area that an [`Entry`] is compared with.
#[derive(Clone, Copy)]
pub(super) struct Probe(Vec4);

impl Entry {
    /// An entry that overlaps nothing.
    pub const ABSENT: Self = Self(Vec4::INFINITY);

    #[inline]
    pub(super) fn meets(self, probe: Probe) -> bool {
        self.0.cmple(probe.0).all()
    }

    #[inline]
    pub(super) fn probe(self) -> Probe {
        Probe(-self.0.zwxy())
    }

    #[inline]
    pub(super) fn bounds(self) -> Bounds {
        let [left, bottom, right, top] = self.0.as_dvec4().to_array();
        Bounds { min: DVec2::new(left, bottom), max: -DVec2::new(right, top) }
    }
}

impl Probe {
    /// Rounding keeps the order of numbers, so this misses no entry that `area` overlaps.
    #[inline]
    pub fn new(area: &Bounds) -> Self {
        Self(Vec4::from((area.max.as_vec2(), -area.min.as_vec2())))
    }
}

impl Layout {
    /// Chooses the cells for this many `bodies`, which are spread over an `extent` of the `arena`,
    /// and whose bounds have about these `half_sizes`.
    pub fn new(arena: Bounds, extent: DVec2, half_sizes: &SizeHistogram, bodies: usize) -> Self {
        let rounding = 2.0 * f64::from(f32::EPSILON) * arena.size().max_element();
        let reach =
            1.3 * half_sizes.quantile(0.95).min(2.0 * half_sizes.quantile(0.5)) + 2.0 * rounding;
        let cell_size = 2.0 * reach;
        let is_transposed = extent.x > 1.5 * extent.y;
        let extent = if is_transposed { extent.yx() } else { extent };
        let cells = (extent / cell_size).as_uvec2().min(UVec2::splat(1 << 30));
        let mut shape = (cells + 2).map(u32::next_power_of_two);
        while shape.as_u64vec2().element_product() > 4 * bodies as u64 + 16 {
            let longer = usize::from(shape.y >= shape.x);
            shape[longer] /= 2;
        }
        Self {
            origin: arena.min,
            cell_size,
            cells_per_metre: cell_size.recip(),
            reach,
            rounding,
            shape,
            first_row: 0,
            is_transposed,
        }
    }

    /// The same cells, for a grid that holds only some `rows`.
    pub fn strip(self, rows: &Range<u32>) -> Self {
        let height = (rows.end - rows.start).next_power_of_two();
        Self { shape: self.shape.with_y(height), first_row: rows.start, ..self }
    }

    #[inline]
    pub fn cell(&self, point: DVec2) -> UVec2 {
        self.turned(((point - self.origin) * self.cells_per_metre).as_uvec2())
    }

    #[inline]
    fn turned(&self, cell: UVec2) -> UVec2 {
        if self.is_transposed { cell.yx() } else { cell }
    }

    /// The cell of a body that moves for `span` seconds.
    #[inline]
    pub fn cell_for(&self, position: DVec2, velocity: DVec2, span: f64) -> UVec2 {
        self.cell(position + velocity * (0.5 * span))
    }

    /// The number that bodies in `cell` are sorted by.
    #[inline]
    pub fn key(&self, cell: UVec2) -> u32 {
        let row = cell.y.wrapping_sub(self.first_row) & (self.shape.y - 1);
        row * self.shape.x + (cell.x & (self.shape.x - 1))
    }

    /// The key of a body that is to be left out.
    #[inline]
    pub fn nowhere(&self) -> u32 {
        self.shape.element_product()
    }

    /// The cells that `area` covers, from lowest to highest, each once.
    #[inline]
    pub fn cells(&self, area: &Bounds) -> [UVec2; 2] {
        let low = self.cell(area.min).min(UVec2::splat(1 << 31));
        [low, self.cell(area.max).min(low + self.shape - 1)]
    }

    /// Gives [`Entry::ABSENT`] if a search would not find `bounds` by way of `cell`.
    #[inline]
    pub fn entry(&self, bounds: &Bounds, cell: UVec2) -> Entry {
        let min = self.origin + self.turned(cell).as_dvec2() * self.cell_size;
        let room = Bounds { min, max: min + self.cell_size }
            .grown(DVec2::splat(self.reach - self.rounding));
        if room.contains(bounds) {
            Entry(Vec4::from((bounds.min.as_vec2(), -bounds.max.as_vec2())))
        } else {
            Entry::ABSENT
        }
    }
}
