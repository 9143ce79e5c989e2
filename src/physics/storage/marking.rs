//! Writes to a column, and marks as changed only the rows that then differ.

use std::ops::Deref;

use bevy::ecs::change_detection::{ContiguousComponentTicksMut, ContiguousMut, Tick};

use crate::physics::{BounceCount, Motion, Position, Velocity};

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
        write(&mut self.values[row], &mut self.ticks[row], value, self.now);
    }
}

/// The same run of rows in the three columns that moving a body changes.
pub(in crate::physics) struct MotionRows<'a> {
    pub positions: Rows<'a, Position>,
    pub velocities: Rows<'a, Velocity>,
    pub counts: Rows<'a, BounceCount>,
}

impl<'a> MotionRows<'a> {
    pub fn chunks(
        positions: &'a mut Marked<Position>,
        velocities: &'a mut Marked<Velocity>,
        counts: &'a mut Marked<BounceCount>,
        length: usize,
    ) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        let chunks =
            positions.chunks(length).zip(velocities.chunks(length)).zip(counts.chunks(length));
        chunks.map(|((positions, velocities), counts)| Self { positions, velocities, counts })
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, motion: Motion, new_bounces: u64) {
        self.positions.set(row, Position(motion.position));
        self.velocities.set(row, Velocity(motion.velocity));
        self.counts.set(row, BounceCount(self.counts[row].0 + new_bounces));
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
pub(in crate::physics) fn write<T: PartialEq>(place: &mut T, tick: &mut Tick, value: T, now: Tick) {
    if *place != value {
        *tick = now;
    }
    // An equal value is written too, since zero has two signs.
    *place = value;
}
