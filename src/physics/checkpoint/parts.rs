//! One component or resource, as a checkpoint has it.

use bevy::{
    ecs::{
        component::Mutable,
        entity::{EntityHashMap, EntityHashSet},
    },
    prelude::*,
};

use super::query;

pub(super) trait Part: Send + Sync {
    /// `heirs` has the entities that are no longer those that were saved.
    fn restore(&self, world: &mut World, heirs: &mut EntityHashMap<Entity>);
}

pub(super) struct Column<C>(Vec<(Entity, C)>);

impl<C: Component<Mutability = Mutable> + Clone> Column<C> {
    pub fn save(world: &mut World) -> Box<dyn Part> {
        let mut rows = Vec::new();
        if is_in_use::<C>(world) {
            let mut query = query::<(Entity, &C)>(world);
            rows.reserve(query.iter(world).len());
            query.iter(world).for_each(|(entity, value)| rows.push((entity, value.clone())));
        }
        Box::new(Self(rows))
    }
}

/// Most components are not, and making a query takes longer than this.
fn is_in_use<C: Component>(world: &World) -> bool {
    let homes =
        world.component_id::<C>().and_then(|id| world.archetypes().component_index().get(&id));
    homes.is_some_and(|homes| !homes.is_empty())
}

impl<C: Component<Mutability = Mutable> + Clone> Part for Column<C> {
    fn restore(&self, world: &mut World, heirs: &mut EntityHashMap<Entity>) {
        if self.0.is_empty() && !is_in_use::<C>(world) {
            return;
        }
        let mut query = query::<(Entity, &mut C)>(world);
        if heirs.is_empty() {
            // As a rule, every row is where it was.
            let (mut rows, mut is_done) = (self.0.iter(), true);
            query.iter_mut(world).for_each(|(entity, mut value)| match rows.next() {
                Some((own, saved)) if *own == entity => C::clone_from(&mut value, saved),
                _ => is_done = false,
            });
            if is_done && rows.len() == 0 {
                return;
            }
        }
        for (entity, saved) in &self.0 {
            let (entity, mut saved) = (heirs.get_mapped(*entity), saved.clone());
            C::map_entities(&mut saved, heirs);
            match query.get_mut(world, entity) {
                Ok((_, mut value)) => *value = saved,
                Err(_) => _ = world.get_entity_mut(entity).map(|mut it| _ = it.insert(saved)),
            }
        }
        if query.iter(world).len() > self.0.len() {
            let kept: EntityHashSet = self.0.iter().map(|(it, _)| heirs.get_mapped(*it)).collect();
            let all = query.iter(world).map(|(entity, _)| entity);
            for entity in all.filter(|it| !kept.contains(it)).collect::<Vec<_>>() {
                let _ = world.get_entity_mut(entity).map(|mut it| _ = it.remove::<C>());
            }
        }
    }
}

pub(super) struct Single<R>(Option<R>);

impl<R: Resource + Clone> Single<R> {
    pub fn save(world: &mut World) -> Box<dyn Part> {
        Box::new(Self(world.get_resource::<R>().cloned()))
    }
}

impl<R: Resource + Clone> Part for Single<R> {
    fn restore(&self, world: &mut World, heirs: &mut EntityHashMap<Entity>) {
        let Some(mut saved) = self.0.clone() else { return drop(world.remove_resource::<R>()) };
        R::map_entities(&mut saved, heirs);
        world.insert_resource(saved);
    }
}
