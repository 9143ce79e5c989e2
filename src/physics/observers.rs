//! Tells the observers of a body or a wall of its own impacts.

use bevy::{ecs::observer::ObservedBy, prelude::*};

use super::{Bounce, Hitbox, Obstacle, Wall};

/// An impact, for the observers of the body or the wall that had it. They hear of it at the end of
/// the tick. An entity that has no observer of its own costs nothing, and triggers none.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// let mut app = App::new();
/// let world = app.add_plugins(PhysicsPlugin::default()).world_mut();
/// world.spawn(Wall::circle(DVec2::X, 0.1)).observe(|hit: On<Collided>, mut commands: Commands| {
///     commands.entity(hit.bounce.body).try_despawn();
/// });
/// let ball = world.spawn((Hitbox::default(), Velocity(DVec2::new(60.0, 0.0)))).id();
/// world.run_schedule(FixedUpdate);
/// assert!(world.get_entity(ball).is_err());
/// ```
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collided {
    /// The observed body or wall.
    pub entity: Entity,
    /// The impact, as the body felt it.
    pub bounce: Bounce,
}

type Observed = (With<ObservedBy>, Or<(With<Hitbox>, With<Wall>)>);

pub(super) fn tell_observers(
    observed: Query<(), Observed>,
    mut bounces: MessageReader<Bounce>,
    mut commands: Commands,
) {
    if observed.is_empty() {
        return bounces.clear();
    }
    let hits = bounces.read().flat_map(|&bounce| {
        let wall = if let Obstacle::Wall(wall) = bounce.other { Some(wall) } else { None };
        let told = wall.into_iter().chain([bounce.body]).filter(|&it| observed.contains(it));
        told.map(move |entity| Collided { entity, bounce })
    });
    let mut hits: Vec<_> = hits.collect();
    // The messages' order goes by storage, which a rollback changes.
    let key = |hit: &Collided| [hit.bounce.time, hit.bounce.position.x, hit.bounce.position.y];
    hits.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
    hits.into_iter().for_each(|hit| commands.trigger(hit));
}
