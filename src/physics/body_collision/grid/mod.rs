//! The spatial index of bodies.
//!
//! Bodies are sorted by the cell that holds the middle of their path, so a row of cells is one run
//! of memory. Those too large or too fast for that are filed in [`Oversize`] instead.

mod layout;
mod oversize;
mod sizes;

pub(super) use layout::Layout;
pub(super) use sizes::SizeHistogram;

use std::ops::{Range, RangeInclusive};

use bevy::math::{DVec2, UVec2};

use crate::physics::{
    BodyId,
    geometry::Bounds,
    storage::buffers::{prefetch, refill},
};
use layout::{Entry, Probe};
use oversize::Oversize;

/// How many entries one step of a scan tests.
const AT_ONCE: u32 = 6;

#[derive(Default)]
pub(super) struct Grid {
    layout: Layout,
    /// By cell, the place of its first entry. One more number ends the last cell.
    starts: Vec<u32>,
    /// These map places to slots and back. Both are empty while each slot is its own place.
    slots: Vec<u32>,
    places: Vec<u32>,
    /// The entries are indexed by place.
    entries: Vec<Entry>,
    oversize: Oversize,
    /// By cell, whether an oversize body is within reach. It spares most searches a look at them.
    is_near_oversize: Vec<bool>,
    /// How many more cells may be marked, before it is cheaper to treat all as near an oversize body.
    marks_left: Option<u64>,
    /// The rows covered by each body that has gone more than one from its own.
    distant_rows: Vec<RangeInclusive<u32>>,
}

impl Grid {
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Fills `rows` with the indices of `keys`, by cell and within a cell by rank. It leaves out
    /// those whose key is [`Layout::nowhere`].
    pub fn sort(&mut self, layout: Layout, keys: &[u32], ranks: &[BodyId], rows: &mut Vec<u32>) {
        self.layout = layout;
        self.slots.clear();
        self.places.clear();
        refill(&mut self.starts, layout.nowhere() as usize + 1, 0);
        for &key in keys {
            self.starts[key as usize] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        rows.resize(keys.len(), 0);
        for (row, &key) in keys.iter().enumerate().rev() {
            self.starts[key as usize] -= 1;
            rows[self.starts[key as usize] as usize] = row as u32;
        }
        rows.truncate(self.starts[layout.nowhere() as usize] as usize);
        if !ranks.is_sorted() {
            for cell in self.starts.windows(2).filter(|cell| cell[1] - cell[0] > 1) {
                rows[cell[0] as usize..cell[1] as usize]
                    .sort_unstable_by_key(|&row| ranks[row as usize]);
            }
        }
    }

    /// The first slot in a row of cells, or after the last, as [`Self::sort`] left them.
    pub fn first_slot(&self, row: u32) -> u32 {
        self.starts[(row * self.layout.shape.x) as usize]
    }

    /// Does what [`Self::sort`] would for the bodies in some `rows` of a `whole` grid.
    pub fn copy_rows(&mut self, whole: &Self, rows: Range<u32>) {
        let [first, end] = [rows.start, rows.end].map(|row| whole.first_slot(row));
        let cells = [rows.start, rows.end].map(|row| (row * whole.layout.shape.x) as usize);
        self.layout = whole.layout.strip(&rows);
        self.starts.clear();
        self.starts.extend(whole.starts[cells[0]..cells[1]].iter().map(|start| start - first));
        self.starts.resize(self.layout.nowhere() as usize + 1, end - first);
    }

    /// Whether a body has been in these `rows`, and more than one row from its own.
    pub fn has_distant_body_in(&self, rows: RangeInclusive<u32>) -> bool {
        self.distant_rows.iter().any(|own| own.start() <= rows.end() && rows.start() <= own.end())
    }

    /// Files every body anew under its slot's key, when they have moved on.
    pub fn sort_again(&mut self, keys: &[u32], filing: impl Fn(u32) -> (Bounds, UVec2)) {
        let mut slots = std::mem::take(&mut self.slots);
        self.sort(self.layout, keys, &[], &mut slots);
        self.places.resize(slots.len(), 0);
        for ((place, &slot), entry) in (0..).zip(&slots).zip(&mut self.entries) {
            let (bounds, cell) = filing(slot);
            (*entry, self.places[slot as usize]) = (self.layout.entry(&bounds, cell), place);
        }
        self.slots = slots;
        self.file_oversize(filing);
    }

    #[inline]
    fn place(&self, slot: u32) -> u32 {
        self.places.get(slot as usize).copied().unwrap_or(slot)
    }

    #[inline]
    fn slot(&self, place: u32) -> u32 {
        self.slots.get(place as usize).copied().unwrap_or(place)
    }

    /// The caller fills the entries in by slot, between [`Self::sort`] and [`Self::file_oversize`].
    pub fn entries_mut(&mut self) -> &mut [Entry] {
        self.entries.resize(self.first_slot(self.layout.shape.y) as usize, Entry::ABSENT);
        &mut self.entries
    }

    pub fn file_oversize(&mut self, filing: impl Fn(u32) -> (Bounds, UVec2)) {
        self.distant_rows.clear();
        self.oversize.clear(self.entries.len());
        refill(&mut self.is_near_oversize, self.starts.len(), false);
        self.marks_left = Some(8 * self.entries.len() as u64);
        for place in 0..self.entries.len() as u32 {
            if self.entries[place as usize] == Entry::ABSENT {
                let (bounds, cell) = filing(self.slot(place));
                self.file_as_oversize(self.slot(place), bounds, cell);
            }
        }
    }

    /// Gives new bounds to a body that was sorted into `cell`.
    #[inline]
    pub fn refile(&mut self, slot: u32, bounds: Bounds, cell: UVec2) {
        let entry = self.layout.entry(&bounds, cell);
        let place = self.place(slot) as usize;
        let old = std::mem::replace(&mut self.entries[place], entry);
        if entry == Entry::ABSENT {
            self.file_as_oversize(slot, bounds, cell);
        } else if old == Entry::ABSENT {
            self.oversize.remove(slot);
        }
    }

    fn file_as_oversize(&mut self, slot: u32, bounds: Bounds, cell: UVec2) {
        let [bottom, top] = [bounds.min, bounds.max].map(|corner| self.layout.cell(corner).y);
        if bottom.abs_diff(cell.y).max(top.abs_diff(cell.y)) > 1 {
            self.distant_rows.push(bottom.min(cell.y)..=top.max(cell.y));
        }
        // The bounds are rounded as an entry is, so that which bodies are near does not depend on
        // the layout.
        self.oversize.file(slot, bounds.in_single_precision());
        let [low, high] = self.layout.cells(&bounds.grown(DVec2::splat(self.layout.reach)));
        let cells = (high - low + 1).as_u64vec2().element_product();
        self.marks_left = self.marks_left.and_then(|left| left.checked_sub(cells));
        for y in (low.y..=high.y).take_while(|_| self.marks_left.is_some()) {
            for x in low.x..=high.x {
                self.is_near_oversize[self.layout.key(UVec2::new(x, y)) as usize] = true;
            }
        }
    }

    /// Visits every body whose bounds overlap `area`.
    #[inline]
    pub fn search(&self, area: &Bounds, mut visit: impl FnMut(u32)) {
        self.search_sorted(area, 0, &mut |slot| {
            visit(slot);
            true
        });
        self.search_oversize(area, visit);
    }

    /// Fills `found` with the bodies that [`Self::search`] would visit. It tests each entry with no branch, which
    /// is quicker where the area is small and most of them overlap it.
    #[inline]
    pub fn search_into(&self, area: &Bounds, found: &mut Vec<u32>) {
        found.clear();
        let probe = Probe::new(area);
        self.for_each_run(area, |[first_cell, last_cell]| {
            let (mut from, to) =
                (self.starts[first_cell as usize], self.starts[last_cell as usize + 1]);
            loop {
                let (mut own, mut count) = ([0; AT_ONCE as usize], 0);
                let hits = self.hits(from, probe) & ((1 << (to - from).min(AT_ONCE)) - 1);
                for bit in 0..AT_ONCE {
                    own[count] = from + bit;
                    count += (hits >> bit & 1) as usize;
                }
                let total = found.len() + count;
                found.extend_from_slice(&own);
                found.truncate(total);
                from += AT_ONCE;
                if from >= to {
                    return true;
                }
            }
        });
        if !self.slots.is_empty() {
            found.iter_mut().for_each(|place| *place = self.slots[*place as usize]);
        }
        self.search_oversize(area, |slot| found.push(slot));
    }

    #[inline]
    fn search_oversize(&self, area: &Bounds, visit: impl FnMut(u32)) {
        if self.oversize.is_empty() {
            return;
        }
        if self.marks_left.is_none()
            || area.size().max_element() > 1.99 * self.layout.reach
            || self.is_near_oversize[self.layout.key(self.layout.cell(area.center())) as usize]
        {
            self.oversize.search(&area.in_single_precision(), visit);
        }
    }

    #[inline]
    pub fn may_overlap(&self, slot: u32, area: &Bounds) -> bool {
        let entry = self.entries[self.place(slot) as usize];
        entry.meets(Probe::new(area)) | (entry == Entry::ABSENT)
    }

    /// Visits some neighbours of `slot`, so that over all slots each pair comes up once. The visitor
    /// says whether to go on.
    #[inline]
    pub fn partners(&self, slot: u32, mut visit: impl FnMut(u32) -> bool) {
        let place = self.place(slot);
        let entry = self.entries[place as usize];
        if entry != Entry::ABSENT {
            return self.search_sorted(&entry.bounds(), place + 1, &mut visit);
        }
        let bounds = self.oversize.bounds(slot);
        self.search_sorted(&bounds, 0, &mut visit);
        let mut goes_on = true;
        self.oversize.search(&bounds, |other| goes_on = goes_on && (other <= slot || visit(other)));
    }

    /// Readies the entries round `cell`, which are about to be searched.
    #[inline]
    pub fn prefetch_entries(&self, cell: UVec2) {
        for up in [u32::MAX, 0, 1] {
            let slot =
                self.starts[self.layout.key(cell.wrapping_add(UVec2::new(u32::MAX, up))) as usize];
            prefetch(&self.entries, slot);
            prefetch(&self.entries, slot + 4);
        }
    }

    /// Readies the memory that [`Self::prefetch_entries`] reads.
    #[inline]
    pub fn prefetch_cells(&self, cell: UVec2) {
        for up in [u32::MAX, 0, 1] {
            prefetch(&self.starts, self.layout.key(cell.wrapping_add(UVec2::new(0, up))));
        }
        prefetch(&self.is_near_oversize, self.layout.key(cell));
    }

    #[inline]
    fn search_sorted(&self, area: &Bounds, first_place: u32, visit: &mut impl FnMut(u32) -> bool) {
        let probe = Probe::new(area);
        self.for_each_run(area, |cells| self.scan(cells, first_place, probe, visit));
    }

    /// Visits the first and the last cell of each run whose bodies may reach `area`. The visitor says
    /// whether to go on.
    #[inline(always)]
    fn for_each_run(&self, area: &Bounds, mut visit: impl FnMut([u32; 2]) -> bool) {
        let layout = &self.layout;
        let [low, high] = layout.cells(&area.grown(DVec2::splat(layout.reach)));
        for row in low.y..high.y + 1 {
            let key = |x: u32| layout.key(UVec2::new(x, row));
            let (row_start, left, right) = (key(0), key(low.x), key(high.x));
            let goes_on = match left <= right {
                true => visit([left, right]),
                false => visit([left, row_start + layout.shape.x - 1]) && visit([row_start, right]),
            };
            if !goes_on {
                return;
            }
        }
    }

    /// Searches a run of cells, and returns whether to go on.
    #[inline(always)]
    fn scan(
        &self,
        [first_cell, last_cell]: [u32; 2],
        first_place: u32,
        probe: Probe,
        visit: &mut impl FnMut(u32) -> bool,
    ) -> bool {
        let mut from = self.starts[first_cell as usize].max(first_place);
        let to = self.starts[last_cell as usize + 1];
        while from < to {
            let mut hits = self.hits(from, probe) & ((1 << (to - from).min(AT_ONCE)) - 1);
            while hits != 0 {
                if !visit(self.slot(from + hits.trailing_zeros())) {
                    return false;
                }
                hits &= hits - 1;
            }
            from += AT_ONCE;
        }
        true
    }

    /// Adds the pairs that [`Self::partners`] would find, and says so, in the common case: they lie in
    /// one short run beside `slot` and one above it. With no loops to mispredict, it is twice as fast.
    #[inline(always)]
    pub fn add_few_partners(&self, slot: u32, cell: UVec2, pairs: &mut Vec<[u32; 2]>) -> bool {
        let (layout, entry) = (&self.layout, self.entries[slot as usize]);
        let probe = entry.probe();
        let [low, high] = layout.cells(&entry.bounds().grown(DVec2::splat(layout.reach)));
        let [left, right] = [low.x, high.x].map(|x| layout.key(UVec2::new(x, cell.y)));
        let width = layout.shape.x;
        // Rows below the body's own come later only where the grid wraps round.
        let wraps = (left > right) | (left < 2 * width) | (right + 2 * width >= layout.nowhere());
        if wraps | (entry == Entry::ABSENT) | (high.y > cell.y + 1) | !self.slots.is_empty() {
            return false;
        }
        let start = |cell: u32| self.starts[cell as usize];
        let (beside, above) = (slot + 1, start(left + width));
        let beside_count = start(right + 1) - beside;
        let above_count = start(right + width + 1) - above;
        if beside_count.max(above_count) > AT_ONCE {
            return false;
        }
        let mut hits = (self.hits(beside, probe) & ((1 << beside_count) - 1))
            | (self.hits(above, probe) & ((1 << above_count) - 1)) << AT_ONCE;
        // Room for three is filled whether or not there are as many, since a loop would be mispredicted.
        let (total, mut next) = (pairs.len() + hits.count_ones() as usize, || {
            let bit = hits.trailing_zeros();
            hits &= hits.wrapping_sub(1);
            [
                slot,
                bit.wrapping_add(if bit < AT_ONCE { beside } else { above.wrapping_sub(AT_ONCE) }),
            ]
        });
        pairs.extend_from_slice(&[next(), next(), next()]);
        while pairs.len() < total {
            pairs.push(next());
        }
        pairs.truncate(total);
        true
    }

    /// A bit for each entry from `first` on that meets `probe`. Testing a fixed number, needed or
    /// not, is faster than a loop whose length the processor must guess.
    #[inline(always)]
    fn hits(&self, first: u32, probe: Probe) -> u32 {
        let bits = |entries: &[Entry]| {
            let numbered = entries.iter().zip(0..);
            numbered.fold(0, |bits, (entry, bit)| bits | u32::from(entry.meets(probe)) << bit)
        };
        let rest = &self.entries[first as usize..];
        rest.first_chunk::<{ AT_ONCE as usize }>().map_or_else(|| bits(rest), |window| bits(window))
    }
}
