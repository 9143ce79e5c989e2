//! The position of a body or a sensor, which starts at its `Transform` unless one is given.

use std::iter;

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    math::DVec2,
    prelude::*,
};

use super::{follow::compose, vec2::convert_vectors};
use crate::physics::FollowPosition;

/// The centre of a body, in metres from the arena's centre, with y up.
///
/// A body that is spawned without one starts at its `Transform`, over the scale of its
/// [`FollowPosition`], or else at the origin.
///
/// A tick marks the position as changed only if the body has moved. The same holds for
/// [`Velocity`](crate::physics::Velocity), [`Spin`](crate::physics::Spin) and
/// [`BounceCount`](crate::physics::BounceCount).
///
/// Like each component that is a vector, it can be made from a `Vec2`, and read as one:
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// let position = Position::from(Vec2::new(120.0, 80.0));
/// assert_eq!(position.as_vec2(), Vec2::from(position));
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[component(on_add = replace_placeholder)]
pub struct Position(pub DVec2);

convert_vectors!(Position);

impl Position {
    /// Marks a position that a [`Hitbox`](crate::physics::Hitbox) has brought, and no program gave.
    /// It is replaced before anything can read it.
    pub(crate) const PLACEHOLDER: Self = Self(DVec2::MAX);
}

/// The position that was taken at the spawn. A `Transform` or a parent may still be inserted after
/// that. Sparse storage keeps the entity in its table, whose order numbers the bodies.
#[derive(Component)]
#[component(storage = "SparseSet", clone_behavior = Ignore)]
pub(in crate::physics) struct Provisional(Position);

fn of_transform(world: &World, entity: Entity) -> Position {
    let lineage = iter::successors(Some(entity), |&it| Some(world.get::<ChildOf>(it)?.parent()));
    let place = compose(lineage.map(|it| world.get(it))).translation().truncate().as_dvec2();
    Position(place / world.get::<FollowPosition>(entity).map_or(1.0, |follow| follow.scale))
}

fn replace_placeholder(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if world.get(entity) == Some(&Position::PLACEHOLDER) {
        let start = of_transform(&world, entity);
        world.get_mut(entity).into_iter().for_each(|mut position| *position = start);
        world.commands().entity(entity).try_insert(Provisional(start));
    }
}

/// Looks at the `Transform` once more, unless the program has set the position meanwhile.
pub(in crate::physics) fn settle(new: Query<Entity, With<Provisional>>, mut commands: Commands) {
    for entity in &new {
        commands.entity(entity).queue_silenced(|mut body: EntityWorldMut| {
            let start = of_transform(body.world(), body.id());
            if let Some(Provisional(taken)) = body.take()
                && let Some(mut position) = body.get_mut::<Position>().filter(|it| **it == taken)
            {
                position.set_if_neq(start);
            }
        });
    }
}
