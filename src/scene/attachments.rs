//! The components that only a program can add. A captured scene keeps them, but no file can.

use bevy::{ecs::world::WorldId, platform::collections::HashMap, prelude::*};

use super::{Scene, SceneError, cause::cause, error::Origin};
use crate::physics::{
    BodyId, CollisionLayers, ConstantForce, Hitbox, Paddle, Position, Sensor, Wall, WallId,
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attachment {
    owner: Owner,
    force: Option<ConstantForce>,
    sensor: Option<Sensor>,
    paddle: Option<Paddle>,
}

#[derive(Clone, Debug, PartialEq)]
enum Owner {
    Body(BodyId),
    /// A wall, whose id is its index among the scene's fixtures.
    Wall(WallId, Option<Position>),
    /// A sensor on its own.
    None(Original, Position, Option<CollisionLayers>, Option<Name>),
}

/// The entity that was captured. Spawning in the same world reuses it, since no scene despawns it.
#[derive(Clone, Copy, Debug)]
struct Original(WorldId, Entity);

impl PartialEq for Original {
    /// Which entity it was does not make two scenes differ.
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Marks a sensor that a scene has spawned on its own, for the next scene to replace.
#[derive(Component)]
pub(super) struct SceneSensor;

type Attached = Or<(With<ConstantForce>, With<Sensor>, With<Paddle>)>;

/// `fixtures` has the id of each of the scene's fixtures, in rising order.
pub(super) fn capture(world: &World, fixtures: &[u64]) -> Vec<Attachment> {
    let Some(mut query) = world.try_query_filtered::<EntityRef, Attached>() else {
        return Vec::new();
    };
    let attachment = |entity: EntityRef| {
        let owner = if entity.contains::<Hitbox>() {
            Owner::Body(*entity.get()?)
        } else if entity.contains::<Wall>() {
            let place = fixtures.binary_search(&entity.get::<WallId>()?.0).ok()?;
            Owner::Wall(WallId(place as u64), entity.get().copied())
        } else {
            entity.get::<Sensor>()?;
            Owner::None(
                Original(world.id(), entity.id()),
                *entity.get()?,
                entity.get().copied(),
                entity.get().cloned(),
            )
        };
        let (force, sensor) = (entity.get().copied(), entity.get().copied());
        Some(Attachment { owner, force, sensor, paddle: entity.get().copied() })
    };
    let mut attachments = Vec::from_iter(query.iter(world).filter_map(attachment));
    attachments.sort_by_key(|it| match it.owner {
        Owner::Body(id) => (0, id.0),
        Owner::Wall(id, _) => (1, id.0),
        Owner::None(..) => (2, 0),
    });
    attachments
}

/// `world` must already have the scene's bodies and walls.
pub(super) fn spawn(attachments: &[Attachment], world: &mut World) {
    if attachments.is_empty() {
        return;
    }
    let (bodies, walls) = (entities_by::<BodyId>(world), entities_by::<WallId>(world));
    for Attachment { owner, force, sensor, paddle } in attachments {
        let mut entity = match owner {
            Owner::Body(id) => world.entity_mut(bodies[id]),
            Owner::Wall(id, _) => world.entity_mut(walls[id]),
            &Owner::None(Original(home, sensor), ..)
                if home == world.id() && world.get::<Sensor>(sensor).is_some() =>
            {
                world.entity_mut(sensor)
            }
            Owner::None(..) => world.spawn(SceneSensor),
        };
        if let Owner::Wall(_, Some(position)) | Owner::None(_, position, ..) = owner {
            entity.insert(*position);
        }
        if let Owner::None(.., layers, name) = owner {
            insert(&mut entity, layers);
            insert(&mut entity, name);
        }
        insert(&mut entity, force);
        insert(&mut entity, sensor);
        insert(&mut entity, paddle);
    }
}

fn entities_by<Id: Component + Copy + Eq + std::hash::Hash>(
    world: &mut World,
) -> HashMap<Id, Entity> {
    world.query::<(&Id, Entity)>().iter(world).map(|(&id, entity)| (id, entity)).collect()
}

fn insert<C: Component + Clone>(entity: &mut EntityWorldMut, component: &Option<C>) {
    if let Some(component) = component {
        entity.insert(component.clone());
    }
}

impl Scene {
    /// Without the [`ConstantForce`]s, [`Sensor`]s and [`Paddle`]s of a [captured](Self::capture)
    /// world, so that it can be written as a file. A paddle stays as a fixed wall.
    pub fn without_attachments(self) -> Self {
        Self { attachments: Vec::new(), ..self }
    }

    pub(super) fn refuse_attachments(&self) -> Result<(), SceneError> {
        let has = |test: fn(&Attachment) -> bool| self.attachments.iter().any(test);
        let kinds = [
            has(|it| it.force.is_some()).then_some("ConstantForce"),
            has(|it| it.sensor.is_some()).then_some("Sensor"),
            has(|it| it.paddle.is_some()).then_some("Paddle"),
        ];
        let components = Vec::from_iter(kinds.into_iter().flatten()).join(", ");
        if components.is_empty() {
            return Ok(());
        }
        let cause = cause!(
            "attachments",
            "a file cannot hold these components: {components}. To leave them out, call Scene::without_attachments.",
            components
        );
        Err(Origin::whole("the scene").error("", cause))
    }
}
