//! The list of the components and resources that make up a world's state.

use std::{any::type_name, sync::Arc};

use bevy::{
    ecs::component::{ComponentId, Mutable},
    prelude::*,
};

use super::{
    packed::{PackedTables, Packing},
    parts::{Column, Part, PartOfResource, WholeResource},
};

type SaveColumn = fn(&mut World) -> Box<dyn Part>;
type PackColumns = Arc<dyn Fn(&World, &mut PackedTables) + Send + Sync>;
type SaveResource = Arc<dyn Fn(&World) -> Box<dyn Part> + Send + Sync>;

#[derive(Resource, Default)]
pub(crate) struct StateRegistry {
    /// The name and the id of each type that Rebond has declared.
    pub types: Vec<(&'static str, ComponentId)>,
    pub(super) components: Vec<(SaveColumn, PackColumns)>,
    pub(super) resources: Vec<SaveResource>,
    /// What a program has added, which only checkpoints hold.
    added: Vec<Saver>,
}

#[derive(Clone)]
pub(super) enum Saver {
    Component(SaveColumn),
    Resource(SaveResource),
}

impl Saver {
    pub fn save(&self, world: &mut World) -> Box<dyn Part> {
        match self {
            Self::Component(save) => save(world),
            Self::Resource(save) => save(world),
        }
    }
}

impl StateRegistry {
    /// A program's own come last, so that an observer of its component finds the body whole.
    pub(super) fn savers(&self) -> impl Iterator<Item = Saver> {
        let components = self.components.iter().map(|&(save, _)| Saver::Component(save));
        let resources = self.resources.iter().cloned().map(Saver::Resource);
        components.chain(resources).chain(self.added.iter().cloned())
    }
}

fn whole_resource<R: Resource + Clone>() -> SaveResource {
    Arc::new(|world| Box::new(WholeResource(world.get_resource::<R>().cloned())))
}

/// Declares Rebond's own state. Declaring a type again changes nothing.
pub(crate) struct StateDeclaration<'a>(pub &'a mut World);

impl StateDeclaration<'_> {
    pub fn component<C: Component<Mutability = Mutable> + Clone>(self) -> Self {
        self.component_with_heap::<C>(|_| 0)
    }

    /// Declares a component that owns memory, which counts toward the history's budget.
    pub fn component_with_heap<C: Component<Mutability = Mutable> + Clone>(
        self,
        heap_bytes: fn(&C) -> usize,
    ) -> Self {
        self.packed(Packing { is_equal: None, heap_bytes })
    }

    /// Declares a component that a whole swarm may share. A snapshot stores each run of it once.
    pub fn repeated_component<C: Component<Mutability = Mutable> + Clone + PartialEq>(
        self,
    ) -> Self {
        self.packed(Packing { is_equal: Some(C::eq), heap_bytes: |_| 0 })
    }

    pub fn resource<R: Resource + Clone>(self) -> Self {
        self.declare::<R>(|registry| registry.resources.push(whole_resource::<R>()))
    }

    /// Declares the part of a resource that `get` copies and `set` puts back.
    pub fn part_of_resource<R, T>(
        self,
        get: fn(&R) -> T,
        set: fn(&mut R, T),
        heap_bytes: fn(&T) -> usize,
    ) -> Self
    where
        R: Resource + Component<Mutability = Mutable>,
        T: Clone + Send + Sync + 'static,
    {
        let save: SaveResource = Arc::new(move |world| {
            let value = world.get_resource().map(get);
            Box::new(PartOfResource {
                heap_bytes: value.as_ref().map_or(0, heap_bytes),
                value,
                set,
            })
        });
        self.declare::<R>(|registry| registry.resources.push(save))
    }

    fn packed<C: Component<Mutability = Mutable> + Clone>(self, packing: Packing<C>) -> Self {
        let pack: PackColumns = Arc::new(move |world, tables| packing.pack(world, tables));
        self.declare::<C>(|registry| registry.components.push((Column::<C>::save, pack)))
    }

    fn declare<T: Component>(self, add: impl FnOnce(&mut StateRegistry)) -> Self {
        // Registering it also lets a world that cannot be changed be queried for it.
        let entry = (type_name::<T>(), self.0.register_component::<T>());
        let mut registry = self.0.get_resource_or_init::<StateRegistry>();
        if !registry.types.contains(&entry) {
            registry.types.push(entry);
            add(&mut registry);
        }
        self
    }
}

/// Adds state of your own to each [`Checkpoint`](crate::physics::Checkpoint).
pub trait RollbackApp {
    /// Saves this component on the entities that a checkpoint covers. Fields that are marked
    /// `#[entities]` follow an entity that it brings back.
    fn rollback_component<C: Component<Mutability = Mutable> + Clone>(&mut self) -> &mut Self;

    /// Saves this resource, or that there is none.
    fn rollback_resource<R: Resource + Clone>(&mut self) -> &mut Self;
}

impl RollbackApp for App {
    fn rollback_component<C: Component<Mutability = Mutable> + Clone>(&mut self) -> &mut Self {
        let saver = Saver::Component(Column::<C>::save);
        self.world_mut().get_resource_or_init::<StateRegistry>().added.push(saver);
        self
    }

    fn rollback_resource<R: Resource + Clone>(&mut self) -> &mut Self {
        let saver = Saver::Resource(whole_resource::<R>());
        self.world_mut().get_resource_or_init::<StateRegistry>().added.push(saver);
        self
    }
}
