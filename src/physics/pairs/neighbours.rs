//! Finds the pairs of bodies whose paths come near each other, and what each pair will do.

use super::{
    grid::Grid,
    impacts::Event,
    meeting::{Meeting, relative_path, time_until_meeting},
    member::Member,
    solver::SLOP,
};

/// No packing puts this many bodies deep into a smaller one. Past it the rest are not looked for,
/// so that a heap spawned on one spot does not take quadratic time.
const MOST_OVERLAPS: usize = 24;

/// What was found among one run of members.
#[derive(Default)]
pub(super) struct Batch {
    /// Sorted by their first slot.
    pub pairs: Vec<[u32; 2]>,
    pub events: Vec<Event>,
    /// Slots of bodies in lasting contact.
    pub seeds: Vec<u32>,
}

impl Batch {
    pub fn search(
        &mut self,
        slots: std::ops::Range<u32>,
        members: &[Member],
        grid: &Grid,
        tick: f64,
    ) {
        self.pairs.clear();
        self.events.clear();
        self.seeds.clear();
        for slot in slots {
            let member = &members[slot as usize];
            self.seeds.extend(member.is_linked.then_some(slot));
            self.events.extend(Event::end_of_leg(slot, member));
            let (first, mut overlaps) = (self.pairs.len(), 0);
            grid.partners(slot, |other| {
                self.pairs.push([slot, other]);
                if self.pairs.len() - first > MOST_OVERLAPS {
                    overlaps += usize::from(is_buried(member, &members[other as usize]));
                }
                overlaps < MOST_OVERLAPS
            });
        }
        for index in 0..self.pairs.len() {
            self.predict(self.pairs[index], members, tick);
        }
    }

    /// Predicts the impacts of the pairs that were meant for the solver, but are `released`.
    pub fn predict_released(&mut self, members: &[Member], released: impl Fn(u32) -> bool) {
        self.events.retain(|event| !event.is_meeting_of(&released));
        for &slots in self.pairs.iter().filter(|slots| released(slots[0])) {
            let [a, b] = slots.map(|slot| &members[slot as usize]);
            let time = time_until_meeting(a, b, 0.0);
            self.events.extend(time.map(|time| Event::meeting(time, slots, [a, b])));
        }
    }

    /// The pairs whose first slot is among `slots`.
    pub fn pairs_of(&self, slots: std::ops::RangeInclusive<u32>) -> &[[u32; 2]] {
        let before = self.pairs.partition_point(|pair| pair[0] < *slots.start());
        &self.pairs[before..self.pairs.partition_point(|pair| pair[0] <= *slots.end())]
    }

    /// Notes whether two bodies that are near each other will bounce, or stay in contact.
    #[inline]
    fn predict(&mut self, slots: [u32; 2], members: &[Member], tick: f64) {
        let [a, b] = slots.map(|slot| &members[slot as usize]);
        if a.is_linked || b.is_linked {
            return;
        }
        if a.overlaps(b, 2.0 * SLOP) {
            return self.seeds.push(slots[0]);
        }
        let Some(time) = time_until_meeting(a, b, 0.0) else { return };
        let is_pressed = a.path.acceleration != b.path.acceleration;
        if is_pressed && Meeting::new(a, b, &relative_path(a, b, time)).lasts(tick) {
            self.seeds.push(slots[0]);
        } else {
            self.events.push(Event::meeting(time, slots, [a, b]));
        }
    }
}

/// Whether `member` is well inside the place of `other`.
fn is_buried(member: &Member, other: &Member) -> bool {
    member.hitbox.inradius() < 2.0 * other.hitbox.inradius() && member.overlaps(other, 0.5)
}
