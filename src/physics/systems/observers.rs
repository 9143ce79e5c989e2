//! Tells the observers of a body or a wall of its own impacts.

use bevy::{ecs::observer::ObservedBy, prelude::*};

use crate::physics::{Bounce, Hitbox, Obstacle, Wall};

/// An impact, for the observers of the body or the wall that had it. They hear of it at the end of
/// the tick. A global observer hears of every impact: once for each body in it, and once for its wall.
/// Without one, an entity that has no observer of its own costs nothing.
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
    /// The body or the wall that is told.
    pub entity: Entity,
    /// The impact, as the body felt it.
    pub bounce: Bounce,
}

type Observed = (With<ObservedBy>, Or<(With<Hitbox>, With<Wall>)>);

pub(in crate::physics) fn has_global_observer<E: Event>(world: &World) -> bool {
    let observers = world.event_key::<E>().and_then(|it| world.observers().try_get_observers(it));
    observers.is_some_and(|observers| !observers.global_observers().is_empty())
}

pub(in crate::physics) fn tell_observers(
    world: &World,
    observed: Query<(), Observed>,
    mut bounces: MessageReader<Bounce>,
    mut commands: Commands,
) {
    let tells_all = has_global_observer::<Collided>(world);
    if !tells_all && observed.is_empty() {
        return bounces.clear();
    }
    let hits = bounces.read().flat_map(|&bounce| {
        let wall = if let Obstacle::Wall(wall) = bounce.other { Some(wall) } else { None };
        let told =
            wall.into_iter().chain([bounce.body]).filter(|&it| tells_all || observed.contains(it));
        told.map(move |entity| Collided { entity, bounce })
    });
    let mut hits: Vec<_> = hits.collect();
    // The messages' order goes by storage, which a rollback changes.
    let key = |hit: &Collided| [hit.bounce.time, hit.bounce.position.x, hit.bounce.position.y];
    hits.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
    hits.into_iter().for_each(|hit| commands.trigger(hit));
}
