//! Some contacts, which can be looked up by either side.

use std::{cmp::Ordering, ops::Deref, sync::OnceLock};

use bevy::{ecs::entity::MapEntities, prelude::*};

use crate::physics::{Contact, Obstacle, storage::chains::Chains};

#[derive(Clone, Default)]
pub(in crate::physics) struct ContactList {
    all: Vec<Contact>,
    /// Each is made when it is first needed.
    by_entity: OnceLock<Chains>,
    by_other: OnceLock<Chains>,
}

impl ContactList {
    /// Takes over the `contacts`, and leaves them empty for new ones.
    pub fn take(&mut self, contacts: &mut Vec<Contact>) {
        self.change().clear();
        std::mem::swap(&mut self.all, contacts);
    }

    pub fn move_to(&mut self, other: &mut Self, is_moved: impl Fn(&Contact) -> bool) {
        if self.all.iter().any(&is_moved) {
            other.change().extend(self.change().extract_if(.., |contact| is_moved(contact)));
        }
    }

    fn change(&mut self) -> &mut Vec<Contact> {
        (self.by_entity, self.by_other) = default();
        &mut self.all
    }

    /// The places of the contacts whose `entity` is this `body`, the last first.
    #[inline]
    pub fn places_of(&self, body: Entity) -> impl Iterator<Item = usize> {
        let chains = self.by_entity.get_or_init(|| self.chains(|contact| contact.entity));
        chains.of(body.index_u32().into()).filter(move |&place| self.all[place].entity == body)
    }

    /// The places of a body's contacts with an obstacle. A wall may be touched at several points.
    #[inline]
    pub fn places_between(&self, body: Entity, other: Obstacle) -> impl Iterator<Item = usize> {
        self.places_of(body).filter(move |&place| self.all[place].other == other)
    }

    /// The contacts whose `other` is this `entity`.
    #[inline]
    pub fn with_other(&self, entity: Entity) -> impl Iterator<Item = &Contact> {
        let other = |contact: &Contact| contact.other.entity().unwrap_or(contact.entity);
        let chains = self.by_other.get_or_init(|| self.chains(other));
        let contacts = chains.of(entity.index_u32().into()).map(|place| &self.all[place]);
        contacts.filter(move |contact| contact.other.entity() == Some(entity))
    }

    fn chains(&self, key: impl Fn(&Contact) -> Entity) -> Chains {
        let mut chains = Chains::default();
        chains.fill(self.all.iter().map(|contact| key(contact).index_u32().into()));
        chains
    }
}

impl Deref for ContactList {
    type Target = [Contact];

    #[inline]
    fn deref(&self) -> &[Contact] {
        &self.all
    }
}

impl MapEntities for ContactList {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.change().map_entities(mapper);
    }
}

/// Sorts contacts in a way that depends neither on their entities nor on who slept.
#[inline]
pub(super) fn by_place(a: &Contact, b: &Contact) -> Ordering {
    let rest = |it: &Contact| [it.point.y, it.normal.x, it.normal.y];
    a.point
        .x
        .total_cmp(&b.point.x)
        .then_with(|| rest(a).partial_cmp(&rest(b)).unwrap_or(Ordering::Equal))
}
