//! Finds the pairs of bodies whose paths come near each other, and when each pair will meet.

use std::ops::Range;

use super::{
    agenda::Event,
    grid::Grid,
    meeting::time_of_meeting,
    member::{BOND, Member},
    pile::SLOP,
    window::Window,
};

/// No packing puts this many bodies deep into a smaller one. Past it the rest are not looked for,
/// so that a heap spawned on one spot does not take quadratic time.
const MOST_OVERLAPS: usize = 24;

/// What was found among one run of members.
#[derive(Default)]
pub(super) struct Batch {
    pub pairs: Vec<[u32; 2]>,
    /// How many come before those with a fast body, once they are set aside.
    slow: usize,
    pub has_fast: bool,
    pub events: Vec<Event>,
    /// Slots of bodies that overlap another, which only a pile can mend.
    pub overlapping: Vec<u32>,
}

impl Batch {
    /// At the start of a tick it leaves the linked bodies to [`Self::predict_rest`], since a pile
    /// will take most of them.
    pub fn search(
        &mut self,
        slots: Range<u32>,
        (members, has_layers): (&[Member], bool),
        grid: &Grid,
        window: Window,
    ) {
        self.pairs.clear();
        self.events.clear();
        self.overlapping.clear();
        self.has_fast = false;
        for slot in slots {
            let member = &members[slot as usize];
            self.has_fast |= member.is_fast(window.tick);
            self.events.extend(Event::end_of_leg(slot, member, window));
            if grid.add_few_partners(slot, member.cell, &mut self.pairs) {
                continue;
            }
            let (first, mut overlaps) = (self.pairs.len(), 0);
            grid.partners(slot, |other| {
                if has_layers && !member.meets(&members[other as usize]) {
                    return true;
                }
                self.pairs.push([slot, other]);
                if self.pairs.len() - first > MOST_OVERLAPS {
                    overlaps += usize::from(is_buried(member, &members[other as usize]));
                }
                overlaps < MOST_OVERLAPS
            });
        }
        if has_layers {
            self.pairs.retain(|&[a, b]| members[a as usize].meets(&members[b as usize]));
        }
        self.slow = self.pairs.len();
        let is_first = window.start() == 0.0;
        for &slots in &self.pairs {
            let [a, b] = slots.map(|slot| &members[slot as usize]);
            let tolerated = if a.is_linked && b.is_linked { BOND } else { 2.0 * SLOP };
            if is_first
                && self.overlapping.last() != Some(&slots[0])
                && a.overlaps(b, tolerated)
                && !(a.is_fast(window.tick) || b.is_fast(window.tick))
            {
                self.overlapping.push(slots[0]);
            }
            if !((is_first && (a.is_linked || b.is_linked)) || a.is_settled_with(b)) {
                self.events.extend(Event::meeting(time_of_meeting(a, b), slots, [a, b], window));
            }
        }
    }

    pub fn set_fast_aside(&mut self, members: &[Member], tick: f64) {
        self.slow = 0;
        for index in 0..self.pairs.len() {
            if !self.pairs[index].iter().any(|&slot| members[slot as usize].is_fast(tick)) {
                self.pairs.swap(self.slow, index);
                self.slow += 1;
            }
        }
    }

    pub fn slow_pairs(&self) -> &[[u32; 2]] {
        &self.pairs[..self.slow]
    }

    /// Comes after the piles have moved their bodies.
    pub fn predict_rest(&mut self, members: &[Member], window: Window) {
        for &slots in &self.pairs {
            let [a, b] = slots.map(|slot| &members[slot as usize]);
            let is_due = a.is_linked || b.is_linked || a.is_settled() || b.is_settled();
            if is_due && !a.is_settled_with(b) {
                let is_bonded = a.is_linked && b.is_linked && a.overlaps(b, -BOND);
                let time = if is_bonded { Some(0.0) } else { time_of_meeting(a, b) };
                self.events.extend(Event::meeting(time, slots, [a, b], window));
            }
        }
    }
}

/// Whether `member` is well inside the place of `other`.
fn is_buried(member: &Member, other: &Member) -> bool {
    member.hitbox.inradius() < 2.0 * other.hitbox.inradius() && member.overlaps(other, 0.5)
}
