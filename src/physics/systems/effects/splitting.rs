//! A body that a hit makes several.

use bevy::prelude::*;

use crate::physics::{
    BodyId, Bounce, BounceCount, Hitbox, Ledger, NextIds, Position, Rope, Velocity, Wheel,
    geometry::direction, walls::room::Room,
};

/// The angle between neighbours in the fan, and the most from its middle to its edge, in degrees.
const STEP: f64 = 18.0;
const SPREAD: f64 = 70.0;
/// Where a copy may start, in the body's widths along its own way, if bodies collide.
const DISTANCES: [f64; 4] = [1.05, 2.1, 3.15, 4.2];

/// Adds up to `count` copies of the body of a `bounce`, and says how many. The body keeps its course.
pub(super) fn split(world: &mut World, room: &mut Room, bounce: &Bounce, count: usize) -> usize {
    let Ok(body) = world.get_entity(bounce.body) else { return 0 };
    let parts = body.get_components::<(&BodyId, &Position, &Velocity, &Hitbox)>();
    let Ok((&id, &Position(from), &Velocity(velocity), &hitbox)) = parts else { return 0 };
    let step = STEP.min(SPREAD / count.div_ceil(2) as f64);
    let width = 2.0 * hitbox.half_size().max_element();
    let (rope, mut added) = (world.get::<Rope>(bounce.body).copied(), 0);
    let shape = hitbox.on(world.get(bounce.body));
    for copy in 0..count {
        // The side depends on the id, so that pairs do not all lean one way.
        let side = if (copy as u64 ^ id.0).is_multiple_of(2) { 1.0 } else { -1.0 };
        let mut velocity = direction(side * step * (1 + copy / 2) as f64).rotate(velocity);
        // A copy that was sent into the wall would split again at once.
        if velocity.dot(bounce.normal) < 0.0 {
            velocity = velocity.reflect(bounce.normal);
        }
        let ahead = velocity.normalize_or(bounce.normal) * width;
        let mut places = std::iter::once(from).chain(DISTANCES.map(|widths| from + ahead * widths));
        let is_free = |&place: &_| {
            room.is_free(place, shape)
                && (place == from
                    || (rope.is_none() && room.walls.now().in_sight(from, place, shape)))
        };
        let Some(place) = places.find(is_free) else { continue };
        room.claim(place, shape);
        let id = world.resource_mut::<NextIds>().take_body();
        // An observer may despawn the body or its copy.
        let Ok(copy) = world.get_entity_mut(bounce.body).map(|mut it| it.clone_and_spawn()) else {
            break;
        };
        let Ok(mut new) = world.get_entity_mut(copy) else { continue };
        new.insert((id, Position(place), Velocity(velocity), BounceCount(0)));
        if let Some(mut wheel) = world.get_mut::<Wheel>(copy) {
            (wheel.last_position, wheel.last_move) = (Some(place), velocity);
        }
        Ledger::enter_body(world, copy, 1.0);
        added += 1;
    }
    added
}
