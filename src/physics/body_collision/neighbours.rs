//! Finds the pairs of bodies whose paths come near each other, and when each pair will meet.

use std::ops::Range;

use super::{
    event_queue::Event,
    grid::Grid,
    swept_body::{Mode, SweptBody},
    window::Window,
};
use crate::physics::tolerances::FREE_OVERLAP;

/// No packing puts this many bodies deep into a smaller one. Past it the rest are not looked for,
/// so that a heap on one spot does not have a pair for every two of its bodies.
pub(super) const MOST_OVERLAPS: usize = 24;

/// The pairs and events that were found among one run of bodies.
#[derive(Default)]
pub(super) struct NeighbourBatch {
    pub pairs: Vec<[u32; 2]>,
    /// The pairs that may meet.
    near: Vec<[u32; 2]>,
    pub events: Vec<Event>,
    /// The slots of the bodies that start inside another. Only the contact solver can separate them.
    pub overlapping: Vec<u32>,
}

impl NeighbourBatch {
    /// Stands in for [`Self::search`] where bodies pass through each other.
    pub fn find_ends_of_legs(&mut self, slots: Range<u32>, bodies: &[SweptBody], window: Window) {
        self.clear();
        self.events.extend(
            slots.filter_map(|slot| Event::end_of_leg(slot, &bodies[slot as usize], window)),
        );
    }

    fn clear(&mut self) {
        self.pairs.clear();
        self.events.clear();
        self.overlapping.clear();
    }

    pub fn search(
        &mut self,
        slots: Range<u32>,
        bodies: &[SweptBody],
        has_layers: bool,
        grid: &Grid,
        window: Window,
    ) {
        self.clear();
        for slot in slots {
            let body = &bodies[slot as usize];
            self.events.extend(Event::end_of_leg(slot, body, window));
            if grid.add_few_partners(slot, body.cell, &mut self.pairs) {
                continue;
            }
            let (first, mut overlaps) = (self.pairs.len(), 0);
            grid.partners(slot, |other| {
                if has_layers && !body.meets(&bodies[other as usize]) {
                    return true;
                }
                self.pairs.push([slot, other]);
                if self.pairs.len() - first > MOST_OVERLAPS {
                    overlaps += usize::from(is_buried(body, &bodies[other as usize]));
                }
                overlaps < MOST_OVERLAPS
            });
        }
        if has_layers {
            self.pairs.retain(|&[a, b]| bodies[a as usize].meets(&bodies[b as usize]));
        }
        let is_first = window.start() == 0.0;
        // Most pairs pass each other by. Sifting them out with no branch spares the mispredictions.
        self.near.resize(self.pairs.len(), [0; 2]);
        let mut count = 0;
        for &slots in &self.pairs {
            let (a, b) = (&bodies[slots[0] as usize], &bodies[slots[1] as usize]);
            if a.mode != Mode::Deferred || b.mode != Mode::Deferred {
                self.near[count] = slots;
                count += usize::from(!is_first || a.may_meet_from_start(b));
            }
        }
        for &slots in &self.near[..count] {
            let (a, b) = (&bodies[slots[0] as usize], &bodies[slots[1] as usize]);
            if is_first && a.overlaps(b, 2.0 * FREE_OVERLAP) {
                self.overlapping.extend(slots);
            } else {
                self.events.extend(Event::meeting(a.time_of_impact(b), slots, [a, b], window));
            }
        }
    }
}

/// Whether `body` is well inside the place of `other`.
pub(super) fn is_buried(body: &SweptBody, other: &SweptBody) -> bool {
    body.hitbox.inradius() < 2.0 * other.hitbox.inradius() && body.overlaps(other, 0.5)
}
