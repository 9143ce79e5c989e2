//! Writes to a column, and marks as changed only the rows that then differ.

use std::ops::Deref;

use bevy::ecs::change_detection::{ContiguousComponentTicksMut, ContiguousMut, Tick};

pub(in crate::physics) struct Marked<'a, T>(&'a mut [T], ContiguousComponentTicksMut<'a>);

/// A run of a column's rows.
pub(in crate::physics) struct Rows<'a, T> {
    pub values: &'a mut [T],
    pub ticks: &'a mut [Tick],
    pub now: Tick,
}

impl<'a, T> Marked<'a, T> {
    pub fn new(column: ContiguousMut<'a, T>) -> Self {
        let (values, ticks) = ContiguousMut::bypass_change_detection_split(column);
        Self(values, ticks)
    }

    pub fn rows(&mut self) -> Rows<'_, T> {
        Rows { now: self.1.this_run(), values: self.0, ticks: self.1.changed_mut() }
    }

    pub fn chunks(
        &mut self,
        length: usize,
    ) -> impl DoubleEndedIterator<Item = Rows<'_, T>> + ExactSizeIterator {
        let Rows { values, ticks, now } = self.rows();
        let chunks = values.chunks_mut(length).zip(ticks.chunks_mut(length));
        chunks.map(move |(values, ticks)| Rows { values, ticks, now })
    }
}

impl<T: PartialEq> Rows<'_, T> {
    #[inline]
    pub fn set(&mut self, row: usize, value: T) {
        write((&mut self.values[row], &mut self.ticks[row]), value, self.now);
    }
}

impl<T> Deref for Rows<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.values
    }
}

#[inline(always)]
pub(in crate::physics) fn write<T: PartialEq>(
    (place, tick): (&mut T, &mut Tick),
    value: T,
    now: Tick,
) {
    if *place != value {
        *tick = now;
    }
    // Even an equal value, since zero has two signs.
    *place = value;
}
