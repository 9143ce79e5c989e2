//! Rollback: saves the whole state of a world, and puts it back in place.

mod parts;

use std::sync::Arc;

use bevy::{
    ecs::{
        component::Mutable,
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::{DefaultQueryFilters, Disabled},
        query::QueryData,
    },
    prelude::*,
};

use super::{
    body_collision::links::{Link, Links},
    components::{
        start_position,
        wall_parts::{Divider, PistonHome},
    },
    diagnostics::audit,
    queries::spatial_query::BodyTrees,
    systems::admission,
    systems::admission::CopiedLayers,
    walls::WallIndex,
    *,
};
use parts::{Column, Part, Single};

/// Makes a [`Checkpoint`] cover an entity. One that has a [`Position`] or a [`Wall`] all its life needs
/// no such mark.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct Rollback;

type Covered = Or<(With<Position>, With<Wall>, With<Rollback>, With<Original>)>;

/// The entity that this one first was, before it was despawned and a checkpoint brought it back.
#[derive(Component, Clone, Copy)]
#[component(clone_behavior = Ignore)]
struct Original(Entity);

/// All of the simulation's state between two ticks. After it is restored, the same input gives the same bits.
///
/// It has all that decides the next tick, `Name`, `Disabled`, and what you add with
/// [`RollbackApp`]. It is for the world that it was saved from; a [`Scene`](crate::Scene) goes to another.
/// A clone shares its memory.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// let mut app = App::new();
/// let world = app.add_plugins(PhysicsPlugin::default()).world_mut();
/// let ball = world.spawn((Hitbox::default(), Velocity(DVec2::X))).id();
/// let start = Checkpoint::save(world);
/// world.run_schedule(FixedUpdate);
/// start.restore(world);
/// assert_eq!(world.get::<Position>(ball).unwrap().0, DVec2::ZERO);
/// ```
#[derive(Clone)]
pub struct Checkpoint(Arc<Saved>);

struct Saved {
    /// Each entity, and the one that it first was.
    entities: Vec<[Entity; 2]>,
    parts: Vec<Box<dyn Part>>,
    links: Vec<Link>,
    /// Its history decides the order of its searches, and so is part of the state.
    walls: WallIndex,
}

type Saver = fn(&mut World) -> Box<dyn Part>;

#[derive(Resource, Clone, Default)]
struct Savers(Vec<Saver>);

/// Adds state of your own to each [`Checkpoint`].
pub trait RollbackApp {
    /// Saves this component on the entities that a checkpoint covers. Fields that are marked
    /// `#[entities]` follow an entity that it brings back.
    fn rollback_component<C: Component<Mutability = Mutable> + Clone>(&mut self) -> &mut Self;

    /// Saves this resource, or that there is none.
    fn rollback_resource<R: Resource + Clone>(&mut self) -> &mut Self;
}

impl RollbackApp for App {
    fn rollback_component<C: Component<Mutability = Mutable> + Clone>(&mut self) -> &mut Self {
        self.world_mut().get_resource_or_init::<Savers>().0.push(Column::<C>::save);
        self
    }

    fn rollback_resource<R: Resource + Clone>(&mut self) -> &mut Self {
        self.world_mut().get_resource_or_init::<Savers>().0.push(Single::<R>::save);
        self
    }
}

pub(super) fn plugin(app: &mut App) {
    macro_rules! roll_back {
        ($how:ident: $($kind:ty),+) => { $(app.$how::<$kind>();)+ };
    }
    // Ours go first, so that an observer of a program's own component finds the body whole.
    let theirs = app.world_mut().remove_resource::<Savers>().unwrap_or_default();
    // A paddle sets its position as it is inserted, so that comes after it.
    roll_back!(rollback_component: Rollback, Wall, WallId, Surface, WallMotion, Control, Effects,
        WallColor, Divider, PistonHome, Paddle, Position, Velocity, Mass,
        BounceCount, BodyId, Hitbox, Restitution, Spin, Inertia, Rope, Wheel, CollisionLayers,
        CopiedLayers, ConstantForce, Painted, Sensor, Occupants, Faulty, FollowPosition, Name, Disabled);
    roll_back!(rollback_resource: WorldSettings, Clock, NextIds, Seek, Score, Input, Ledger);
    app.world_mut().resource_mut::<Savers>().0.extend(theirs.0);
}

impl Checkpoint {
    /// Saves a world that has the [`PhysicsPlugin`]. It first takes in the bodies and walls that
    /// are new, as the next tick would.
    pub fn save(world: &mut World) -> Self {
        world.flush();
        let _ = world.run_system_cached(start_position::settle);
        let _ = world.run_system_cached(admission::admit_walls);
        if world.resource::<audit::Audit>().is_wanted {
            let _ = world.run_system_cached(audit::check_walls);
            let _ = world.run_system_cached(audit::check_newcomers);
        }
        let _ = world.run_system_cached(walls::index_walls);
        let _ = world.run_system_cached(admission::admit_new_bodies);
        let Savers(savers) = world.resource::<Savers>().clone();
        world.resource::<BodyTrees>().forget();
        Self(Arc::new(Saved {
            entities: covered(world),
            parts: savers.into_iter().map(|save| save(world)).collect(),
            links: world.resource::<Links>().all(),
            walls: world.resource::<WallIndex>().clone(),
        }))
    }

    /// Puts the world back as it was. Entities that have come to be covered since are despawned.
    ///
    /// One that has gone since comes back as a new entity, with only the saved components, and no
    /// observers. The result leads from each such entity as it was to what it is now.
    pub fn restore(&self, world: &mut World) -> EntityHashMap<Entity> {
        world.flush();
        let mut heirs = self.0.match_entities(world);
        self.0.parts.iter().for_each(|part| part.restore(world, &mut heirs));
        let mut walls = self.0.walls.clone();
        if !heirs.is_empty() {
            walls.map_entities(&mut heirs, world);
        }
        world.insert_resource(walls);
        world.insert_resource(Links::new(self.0.links.clone()));
        world.resource::<BodyTrees>().forget();
        // So that the index can tell a change that follows at once from its own.
        world.increment_change_tick();
        heirs
    }
}

impl Saved {
    /// Despawns and spawns until the world has one entity for each that was saved.
    fn match_entities(&self, world: &mut World) -> EntityHashMap<Entity> {
        let (now, mut heirs) = (covered(world), EntityHashMap::default());
        if now == self.entities {
            return heirs;
        }
        let wanted: EntityHashSet = self.entities.iter().map(|&[_, original]| original).collect();
        let mut living = EntityHashMap::default();
        // From the end, so that the rows before keep their order.
        for [entity, original] in now.into_iter().rev() {
            match wanted.contains(&original) {
                true => _ = living.insert(original, entity),
                false => _ = world.try_despawn(entity),
            }
        }
        for &[entity, original] in &self.entities {
            // One that has only lost what made it covered is still there.
            let found = living.get(&original).into_iter().chain([&entity]).copied();
            let heir = found.into_iter().find(|&it| world.get_entity(it).is_ok());
            let heir = heir.unwrap_or_else(|| world.spawn(Original(original)).id());
            heirs.extend((heir != entity).then_some((entity, heir)));
        }
        heirs
    }
}

fn covered(world: &mut World) -> Vec<[Entity; 2]> {
    let mut query = query::<(Entity, Option<&Original>)>(world);
    query.iter(world).map(|(entity, first)| [entity, first.map_or(entity, |it| it.0)]).collect()
}

/// Of the covered entities, the disabled ones too.
fn query<D: QueryData>(world: &mut World) -> QueryState<D, Covered> {
    let filters = std::mem::replace(&mut *world.resource_mut(), DefaultQueryFilters::empty());
    let query = world.query_filtered();
    *world.resource_mut() = filters;
    query
}
