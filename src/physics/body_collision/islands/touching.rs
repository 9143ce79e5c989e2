//! Lists the pairs of bodies that touch as a tick ends, in islands and outside them.

use bevy::math::DVec2;

use super::{CHUNK, Islands};
use crate::physics::{
    Contact, Threads,
    body_collision::{
        swept_body::{Mode, SweptBody},
        touches::{Side, contact},
    },
    solver::Island,
    storage::buffers::scratch,
};

#[derive(Default)]
pub(super) struct TouchingPairs {
    pub contacts: Vec<Contact>,
    /// A copy that fits the processor's cache, as an island's bodies do not.
    sides: Vec<Side>,
    chunks: Vec<Vec<Contact>>,
}

impl TouchingPairs {
    /// Adds the contacts of an `island` that has been solved.
    pub fn add_island(&mut self, island: &Island, threads: &Threads) {
        self.sides.clear();
        self.sides.extend(island.bodies.iter().map(|it| Side {
            entity: it.entity,
            id: it.id,
            position: it.position,
            hitbox: it.hitbox,
        }));
        let chunks = scratch(&mut self.chunks, island.pairs.len().div_ceil(CHUNK));
        threads.for_each(chunks.iter_mut().zip(island.pairs.chunks(CHUNK)), |(contacts, pairs)| {
            contacts.clear();
            for pair in pairs {
                let [a, b] = pair.bodies.map(|body| &self.sides[body as usize]);
                if let Some(contact) = contact(a, b, pair.force) {
                    contacts.push(contact);
                }
            }
        });
        chunks.iter().for_each(|contacts| self.contacts.extend_from_slice(contacts));
    }
}

impl Islands {
    /// Hands over all the `contacts` at the `end` of the tick. Outside the islands they have no force.
    pub fn take_contacts(&mut self, bodies: &[SweptBody], end: f64, contacts: &mut Vec<Contact>) {
        std::mem::swap(contacts, &mut self.results.touching.contacts);
        if self.results.final_states.len() == bodies.len() {
            return;
        }
        let side = |body: &SweptBody| Side {
            entity: body.entity,
            id: body.id,
            position: body.path.position_at(end - body.since),
            hitbox: body.hitbox,
        };
        let pairs = self.pairs.iter().map(|pair| pair.map(|slot| &bodies[slot as usize]));
        let free = pairs.filter(|[body, _]| body.mode != Mode::Deferred);
        contacts.extend(free.filter_map(|[a, b]| contact(&side(a), &side(b), DVec2::ZERO)));
    }
}
