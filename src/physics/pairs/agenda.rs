//! What is about to happen, in time order.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{grid::Grid, member::Member, window::Window};
use crate::physics::threads::prefetch;

/// Something that will happen, unless a path changes first. Ordered by time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Event {
    /// The bits of a time that is not negative, which sort as the time does.
    time: u64,
    /// The same slot twice for the end of a leg.
    pub slots: [u32; 2],
    /// The sum of the two members' versions when it was predicted.
    versions: u32,
}

impl Event {
    /// `None` unless there is a `time`, and that is in the `window`.
    #[inline]
    pub fn meeting(
        time: Option<f64>,
        slots: [u32; 2],
        [a, b]: [&Member; 2],
        window: Window,
    ) -> Option<Self> {
        let time = time.filter(|&time| window.holds(time))?;
        Some(Self { time: time.abs().to_bits(), slots, versions: a.version + b.version })
    }

    #[inline]
    pub fn end_of_leg(slot: u32, member: &Member, window: Window) -> Option<Self> {
        Self::meeting(member.ends_early.then_some(member.until), [slot; 2], [member; 2], window)
    }

    #[inline]
    pub fn time(&self) -> f64 {
        f64::from_bits(self.time)
    }

    #[inline]
    pub fn is_current(&self, members: &[Member]) -> bool {
        let [a, b] = self.slots.map(|slot| members[slot as usize].version);
        a + b == self.versions
    }
}

#[derive(Default)]
pub(super) struct Agenda {
    /// Those predicted from the start, latest first. Knowing what comes lets its memory be fetched.
    foreseen: Vec<Event>,
    /// Those predicted since.
    queue: BinaryHeap<Reverse<Event>>,
}

impl Agenda {
    pub fn clear(&mut self) {
        self.foreseen.clear();
        self.queue.clear();
    }

    pub fn foresee(&mut self, events: impl Iterator<Item = Event>) {
        self.foreseen.extend(events);
        self.foreseen.sort_unstable_by_key(|event| Reverse(event.time));
    }

    #[inline]
    pub fn add(&mut self, event: Option<Event>) {
        event.into_iter().for_each(|event| self.queue.push(Reverse(event)));
    }

    pub fn has_event_by(&self, time: f64) -> bool {
        let next = self.foreseen.last().into_iter().chain(self.queue.peek().map(|event| &event.0));
        next.into_iter().any(|event| event.time() <= time)
    }

    #[inline]
    pub fn next(&mut self, members: &[Member], grid: &Grid) -> Option<Event> {
        let foreseen = self.foreseen.last();
        if self.queue.peek().is_some_and(|new| foreseen.is_none_or(|old| new.0.time < old.time)) {
            return self.queue.pop().map(|event| event.0);
        }
        // Successive events lie far apart. Each step here needs what the one before it fetched.
        let ahead = |steps: usize| self.foreseen.get(self.foreseen.len().wrapping_sub(steps));
        for &slot in ahead(8).iter().flat_map(|event| &event.slots) {
            prefetch(members, slot);
        }
        if let Some(event) = ahead(5) {
            grid.prefetch_cells(members[event.slots[0] as usize].cell);
        }
        if let Some(event) = ahead(2) {
            grid.prefetch_entries(members[event.slots[0] as usize].cell);
        }
        self.foreseen.pop()
    }
}
