//! Lists the pairs of bodies that touch as a tick ends, in islands and outside them.

use bevy::math::DVec2;

use super::{CHUNK, Islands};
use crate::physics::{
    Contact, Threads,
    body_collision::{
        swept_body::{Mode, SweptBody},
        touches::{Side, contact},
    },
    solver::{Island, IslandBody},
    storage::buffers::scratch,
};

#[derive(Default)]
pub(super) struct TouchingPairs {
    /// Each thread has a list. After each island, the others are emptied into the first.
    lists: Vec<Vec<Contact>>,
}

impl TouchingPairs {
    pub fn contacts(&mut self) -> &mut Vec<Contact> {
        &mut scratch(&mut self.lists, 1)[0]
    }

    /// Adds the contacts of an `island` that has been solved.
    pub fn add_island(&mut self, island: &Island, threads: &Threads) {
        let side = |body: u32| {
            let IslandBody { entity, id, position, hitbox, .. } = island.bodies[body as usize];
            Side { entity, id, position, hitbox }
        };
        let shares = island.pairs.chunks(island.pairs.len().div_ceil(threads.count()).max(CHUNK));
        let lists = scratch(&mut self.lists, shares.len());
        threads.for_each(lists.iter_mut().zip(shares), |(list, pairs)| {
            // Two threads must not write lengths that share a cache line.
            let mut own = std::mem::take(list);
            for pair in pairs {
                if let Some(contact) =
                    contact(&side(pair.bodies[0]), &side(pair.bodies[1]), pair.force)
                {
                    own.push(contact);
                }
            }
            *list = own;
        });
        if let [first, rest @ ..] = lists {
            rest.iter_mut().for_each(|list| first.append(list));
        }
    }
}

impl Islands {
    /// Hands over all the `contacts` at the `end` of the tick. Outside the islands they have no force.
    pub fn take_contacts(&mut self, bodies: &[SweptBody], end: f64, contacts: &mut Vec<Contact>) {
        std::mem::swap(contacts, self.results.touching.contacts());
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
