//! The saved values of one component or resource.

use bevy::{
    ecs::{
        component::Mutable,
        entity::{EntityHashMap, EntityHashSet},
    },
    prelude::*,
};

use super::covered::covered_query;

pub(super) trait Part: Send + Sync {
    /// `replacements` leads from each saved entity that has gone to the one that takes its place.
    fn restore(&self, world: &mut World, replacements: &mut EntityHashMap<Entity>);

    /// Roughly the memory that it takes.
    fn bytes(&self) -> usize {
        size_of_val(self)
    }
}

pub(super) struct Column<C>(Vec<(Entity, C)>);

impl<C: Component<Mutability = Mutable> + Clone> Column<C> {
    pub fn save(world: &mut World) -> Box<dyn Part> {
        let mut rows = Vec::new();
        if is_in_use::<C>(world) {
            let mut query = covered_query::<(Entity, &C)>(world);
            rows.reserve(query.iter(world).len());
            query.iter(world).for_each(|(entity, value)| rows.push((entity, value.clone())));
        }
        Box::new(Self(rows))
    }
}

/// Whether any entity has had the component. Most are unused, and a query takes longer to make.
pub(super) fn is_in_use<C: Component>(world: &World) -> bool {
    let archetypes =
        world.component_id::<C>().and_then(|id| world.archetypes().component_index().get(&id));
    archetypes.is_some_and(|archetypes| !archetypes.is_empty())
}

impl<C: Component<Mutability = Mutable> + Clone> Part for Column<C> {
    fn restore(&self, world: &mut World, replacements: &mut EntityHashMap<Entity>) {
        if self.0.is_empty() && !is_in_use::<C>(world) {
            return;
        }
        let mut query = covered_query::<(Entity, &mut C)>(world);
        if replacements.is_empty() {
            // Usually no row has moved, and the values can be copied in order.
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
            let (entity, mut saved) = (replacements.get_mapped(*entity), saved.clone());
            C::map_entities(&mut saved, replacements);
            match query.get_mut(world, entity) {
                Ok((_, mut value)) => *value = saved,
                Err(_) => _ = world.get_entity_mut(entity).map(|mut it| _ = it.insert(saved)),
            }
        }
        if query.iter(world).len() > self.0.len() {
            let kept: EntityHashSet =
                self.0.iter().map(|(it, _)| replacements.get_mapped(*it)).collect();
            let all = query.iter(world).map(|(entity, _)| entity);
            for entity in all.filter(|it| !kept.contains(it)).collect::<Vec<_>>() {
                let _ = world.get_entity_mut(entity).map(|mut it| _ = it.remove::<C>());
            }
        }
    }
}

/// A resource, or the fact that there was none.
pub(super) struct WholeResource<R>(pub Option<R>);

impl<R: Resource + Clone> Part for WholeResource<R> {
    fn restore(&self, world: &mut World, replacements: &mut EntityHashMap<Entity>) {
        let Some(mut saved) = self.0.clone() else { return drop(world.remove_resource::<R>()) };
        R::map_entities(&mut saved, replacements);
        world.insert_resource(saved);
    }
}

pub(super) struct PartOfResource<R, T> {
    pub value: Option<T>,
    pub heap_bytes: usize,
    pub set: fn(&mut R, T),
}

impl<R, T> Part for PartOfResource<R, T>
where
    R: Resource + Component<Mutability = Mutable>,
    T: Clone + Send + Sync,
{
    fn restore(&self, world: &mut World, _: &mut EntityHashMap<Entity>) {
        if let Some((mut resource, value)) = world.get_resource_mut::<R>().zip(self.value.clone()) {
            (self.set)(&mut resource, value);
        }
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.heap_bytes
    }
}
