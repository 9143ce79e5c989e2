//! Rollback: saves the whole state of a world, and puts it back in the same entities.

use std::sync::Arc;

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};

use super::{
    covered::{Original, covered_query},
    parts::Part,
    registry::StateRegistry,
};
use crate::physics::{
    components::position,
    diagnostics::audit,
    queries::spatial_query::BodyTrees,
    systems::admission,
    walls::{self, WallIndex},
};

/// All of the simulation's state between two ticks. After it is restored, the same input gives the same bits.
///
/// It has all that decides the next tick, `Name`, `Disabled`, and what you add with
/// [`RollbackApp`](crate::physics::RollbackApp). It is for the world that it was saved from; a [`Scene`](crate::Scene) goes to another.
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
    /// The index searches in an order that depends on its history, so a replay needs this very one.
    walls: WallIndex,
}

impl Checkpoint {
    /// Saves a world that has the [`PhysicsPlugin`](crate::physics::PhysicsPlugin). It first takes in the bodies and walls that
    /// are new, as the next tick would.
    pub fn save(world: &mut World) -> Self {
        world.flush();
        let _ = world.run_system_cached(position::settle);
        let _ = world.run_system_cached(admission::complete_walls);
        let _ = world.run_system_cached(admission::admit_walls);
        if world.resource::<audit::Audit>().is_wanted {
            let _ = world.run_system_cached(audit::check_walls);
            let _ = world.run_system_cached(audit::check_newcomers);
        }
        let _ = world.run_system_cached(walls::index_walls);
        let _ = world.run_system_cached(admission::admit_new_bodies);
        let savers = Vec::from_iter(world.resource::<StateRegistry>().savers());
        world.resource::<BodyTrees>().forget();
        Self(Arc::new(Saved {
            entities: covered(world),
            parts: savers.iter().map(|saver| saver.save(world)).collect(),
            walls: world.resource::<WallIndex>().clone(),
        }))
    }

    /// Puts the world back as it was. Entities that have come to be covered since are despawned.
    ///
    /// One that has gone since comes back as a new entity, with only the saved components, and no
    /// observers. The result leads from each such entity as it was to what it is now.
    pub fn restore(&self, world: &mut World) -> EntityHashMap<Entity> {
        world.flush();
        let mut replacements = self.0.match_entities(world);
        self.0.parts.iter().for_each(|part| part.restore(world, &mut replacements));
        let mut walls = self.0.walls.clone();
        if !replacements.is_empty() {
            walls.map_entities(&mut replacements, world);
        }
        world.insert_resource(walls);
        world.resource::<BodyTrees>().forget();
        // The index must not mistake a change that follows at once for one that it has seen.
        world.increment_change_tick();
        replacements
    }
}

impl Saved {
    /// Despawns and spawns until the world has one entity for each that was saved.
    fn match_entities(&self, world: &mut World) -> EntityHashMap<Entity> {
        let (now, mut replacements) = (covered(world), EntityHashMap::default());
        if now == self.entities {
            return replacements;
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
            // An entity that is no longer covered may still exist.
            let found = living.get(&original).into_iter().chain([&entity]).copied();
            let replacement = found.into_iter().find(|&it| world.get_entity(it).is_ok());
            let replacement = replacement.unwrap_or_else(|| world.spawn(Original(original)).id());
            replacements.extend((replacement != entity).then_some((entity, replacement)));
        }
        replacements
    }
}

fn covered(world: &mut World) -> Vec<[Entity; 2]> {
    let mut query = covered_query::<(Entity, Option<&Original>)>(world);
    query.iter(world).map(|(entity, first)| [entity, first.map_or(entity, |it| it.0)]).collect()
}
