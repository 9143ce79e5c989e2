//! Bodies that do not fit the main grid. Each is filed in one hashed cell of its own scale.

use bevy::math::{DVec2, I64Vec2};

use crate::physics::{geometry::Bounds, storage::buffers::refill};

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Oversize {
    /// A record that is out of date stays here, with empty bounds.
    records: Vec<Record>,
    /// By slot, the index of the body's latest record.
    filed: Vec<u32>,
    heads: Vec<u32>,
    scales: Vec<Scale>,
}

struct Record {
    bounds: Bounds,
    cell: I64Vec2,
    cell_size: f64,
    slot: u32,
    next_in_bucket: u32,
    next_in_scale: u32,
}

struct Scale {
    /// The size is a power of four, so that there are few scales. No body of this scale is wider.
    cell_size: f64,
    /// Half the width of the scale's widest body.
    reach: f64,
    latest: u32,
    count: i64,
}

impl Oversize {
    pub fn clear(&mut self, bodies: usize) {
        self.records.clear();
        self.scales.clear();
        refill(&mut self.filed, bodies, NONE);
        refill(&mut self.heads, bodies.next_power_of_two(), NONE);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    pub fn bounds(&self, slot: u32) -> Bounds {
        self.records[self.filed[slot as usize] as usize].bounds
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        if let Some(record) = self.records.get_mut(self.filed[slot as usize] as usize) {
            record.bounds = Bounds::EMPTY;
        }
    }

    pub fn file(&mut self, slot: u32, bounds: Bounds) {
        self.remove(slot);
        let width = bounds.size().max_element();
        let cell_size = f64::from_bits((((width.to_bits() >> 52) + 1) | 1) << 52);
        let cell = cell_of(bounds.center(), cell_size);
        let known = self.scales.iter().position(|scale| scale.cell_size == cell_size);
        let scale = known.unwrap_or_else(|| {
            self.scales.push(Scale { cell_size, reach: 0.0, latest: NONE, count: 0 });
            self.scales.len() - 1
        });
        let bucket = self.bucket(cell, cell_size);
        let scale = &mut self.scales[scale];
        scale.reach = scale.reach.max(0.501 * width);
        if let Some(record) = self.records.get_mut(self.filed[slot as usize] as usize)
            && (record.cell, record.cell_size) == (cell, cell_size)
        {
            record.bounds = bounds;
            return;
        }
        let index = self.records.len() as u32;
        scale.count += 1;
        self.filed[slot as usize] = index;
        let next_in_bucket = std::mem::replace(&mut self.heads[bucket], index);
        let next_in_scale = std::mem::replace(&mut scale.latest, index);
        self.records.push(Record { bounds, cell, cell_size, slot, next_in_bucket, next_in_scale });
    }

    #[inline]
    pub fn search(&self, area: &Bounds, mut visit: impl FnMut(u32)) {
        for scale in &self.scales {
            let wide = area.grown(DVec2::splat(scale.reach));
            let [low, high] = [wide.min, wide.max].map(|corner| cell_of(corner, scale.cell_size));
            if (high - low + 1).element_product() >= scale.count {
                self.chain(scale.latest, |record| record.next_in_scale)
                    .filter(|record| record.bounds.overlaps(area))
                    .for_each(|record| visit(record.slot));
                continue;
            }
            for y in low.y..=high.y {
                for cell in (low.x..=high.x).map(|x| I64Vec2::new(x, y)) {
                    let first = self.heads[self.bucket(cell, scale.cell_size)];
                    self.chain(first, |record| record.next_in_bucket)
                        .filter(|record| record.bounds.overlaps(area))
                        .filter(|record| (record.cell, record.cell_size) == (cell, scale.cell_size))
                        .for_each(|record| visit(record.slot));
                }
            }
        }
    }

    #[inline]
    fn chain(&self, first: u32, next: impl Fn(&Record) -> u32) -> impl Iterator<Item = &Record> {
        let record = |index: u32| self.records.get(index as usize);
        std::iter::successors(record(first), move |known| record(next(known)))
    }

    /// Neighbours in a row share a cache line.
    #[inline]
    fn bucket(&self, cell: I64Vec2, cell_size: f64) -> usize {
        let row = (cell.y as u64 ^ (cell_size.to_bits() >> 20)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((row >> 32).wrapping_add(cell.x as u64)) as usize & (self.heads.len() - 1)
    }
}

/// The point is shifted to be positive, so that a cast can stand in for the slower `floor`.
#[inline]
fn cell_of(point: DVec2, cell_size: f64) -> I64Vec2 {
    ((point + 65_536.0) / cell_size).as_i64vec2()
}
