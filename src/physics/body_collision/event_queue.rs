//! The predicted events of a tick, in time order.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{grid::Grid, swept_body::SweptBody, window::Window};
use crate::physics::storage::buffers::prefetch;

/// An event that will happen unless a path changes first. Events are ordered by time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Event {
    /// The bits of a time that is not negative, which sort as the time does.
    time: u64,
    /// The end of a leg has the same slot twice.
    pub slots: [u32; 2],
    /// The sum of the two bodies' versions when the event was predicted.
    versions: u32,
}

impl Event {
    /// Gives `None` unless there is a `time` within the `window`.
    #[inline]
    pub fn meeting(
        time: Option<f64>,
        slots: [u32; 2],
        [a, b]: [&SweptBody; 2],
        window: Window,
    ) -> Option<Self> {
        let time = time.filter(|&time| window.holds(time))?;
        Some(Self { time: time.abs().to_bits(), slots, versions: a.version + b.version })
    }

    #[inline]
    pub fn end_of_leg(slot: u32, body: &SweptBody, window: Window) -> Option<Self> {
        Self::meeting(body.ends_early.then_some(body.until), [slot; 2], [body; 2], window)
    }

    #[inline]
    pub fn time(&self) -> f64 {
        f64::from_bits(self.time)
    }

    #[inline]
    pub fn is_current(&self, bodies: &[SweptBody]) -> bool {
        let [a, b] = self.slots.map(|slot| bodies[slot as usize].version);
        a + b == self.versions
    }
}

#[derive(Default)]
pub(super) struct EventQueue {
    /// The events predicted at the start, latest first. Knowing their order lets their memory be
    /// prefetched.
    scheduled: Vec<Event>,
    /// The events predicted since then.
    later: BinaryHeap<Reverse<Event>>,
}

impl EventQueue {
    pub fn clear(&mut self) {
        self.scheduled.clear();
        self.later.clear();
    }

    pub fn schedule_all(&mut self, events: impl Iterator<Item = Event>) {
        self.scheduled.extend(events);
        self.scheduled.sort_unstable_by_key(|event| Reverse(event.time));
    }

    #[inline]
    pub fn add(&mut self, event: Option<Event>) {
        event.into_iter().for_each(|event| self.later.push(Reverse(event)));
    }

    #[inline]
    pub fn next(&mut self, bodies: &[SweptBody], grid: &Grid) -> Option<Event> {
        let scheduled = self.scheduled.last();
        if self.later.peek().is_some_and(|new| scheduled.is_none_or(|old| new.0.time < old.time)) {
            return self.later.pop().map(|event| event.0);
        }
        // Successive events lie far apart. Each step here needs what the one before it fetched.
        let ahead = |steps: usize| self.scheduled.get(self.scheduled.len().wrapping_sub(steps));
        for &slot in ahead(8).iter().flat_map(|event| &event.slots) {
            prefetch(bodies, slot);
        }
        if let Some(event) = ahead(5) {
            grid.prefetch_cells(bodies[event.slots[0] as usize].cell);
        }
        if let Some(event) = ahead(2) {
            grid.prefetch_entries(bodies[event.slots[0] as usize].cell);
        }
        self.scheduled.pop()
    }
}
