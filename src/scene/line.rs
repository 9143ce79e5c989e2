//! Keeps every body on the x axis, as on an air track. A body on a rope is exempt.

use bevy::{math::DVec2, prelude::*};

use super::Rules;
use crate::physics::{
    Acceleration, BodyId, CollisionLayers, Hitbox, Ledger, Position, Rope, Totals, Velocity,
    WorldSettings,
    exact_sum::exact_sum,
    walls::{WallIndex, refresh_walls},
};

/// How far a body looks for room to either side, in its own radii.
const SEARCH_STEPS: u8 = 40;

pub(super) fn is_enabled(rules: Option<Res<Rules>>) -> bool {
    rules.is_some_and(|rules| rules.experiment.is_on_one_line)
}

/// Whether bodies of this total `width` fit in a row.
pub(crate) fn has_room(settings: &WorldSettings, width: f64) -> bool {
    !settings.ball_collisions || width <= settings.size.x
}

/// The total width of the bodies that can still be added, in metres.
pub(crate) fn spare_width(world: &mut World) -> f64 {
    let WorldSettings { size, ball_collisions, .. } = *world.resource();
    let is_on_line = world.get_resource::<Rules>().is_some_and(|it| it.experiment.is_on_one_line);
    if ball_collisions && is_on_line { size.x - width(world) } else { f64::INFINITY }
}

/// The total width of the bodies.
pub(crate) fn width(world: &mut World) -> f64 {
    let mut hitboxes = world.query::<&Hitbox>();
    let widths: Vec<f64> = hitboxes.iter(world).map(|it| 2.0 * it.half_size().x).collect();
    exact_sum(widths.into_iter())
}

pub(super) fn cancel_vertical_acceleration(mut bodies: Query<&mut Acceleration, Without<Rope>>) {
    bodies.iter_mut().for_each(|mut acceleration| acceleration.y = 0.0);
}

/// Takes back a body that a slanted wall has thrown off, or that an emitter has made.
pub(super) fn return_to_line(world: &mut World) {
    let before = Totals::of(world).energy();
    line_up(world);
    let added = Totals::of(world).energy() - before;
    if let Some(mut ledger) = world.get_resource_mut::<Ledger>() {
        ledger.work.edits += added;
    }
}

/// If the scene is on one line, puts each body there. Bodies that would overlap move aside.
pub(crate) fn line_up(world: &mut World) {
    if !world.resource::<Rules>().experiment.is_on_one_line {
        return;
    }
    let mut bodies = world.query_filtered::<(
        Entity,
        &Position,
        &mut Velocity,
        &Hitbox,
        Option<&CollisionLayers>,
        &BodyId,
    ), Without<Rope>>();
    let mut row = Vec::new();
    for (body, position, mut velocity, hitbox, layers, &id) in bodies.iter_mut(world) {
        velocity.set_if_neq(Velocity(velocity.with_y(0.0)));
        row.push((position.0, id, hitbox.on(layers), body));
    }
    if row.iter().all(|(place, ..)| place.y == 0.0) {
        return;
    }
    row.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x).then(a.1.cmp(&b.1)));
    let WorldSettings { size, ball_collisions, .. } = *world.resource();
    // One pass pushes overlapping bodies to the right, and a second pushes them back from that edge.
    for sign in [1.0, -1.0].into_iter().filter(|_| ball_collisions) {
        let mut edge = -0.5 * size.x;
        for (place, _, hitbox, _) in &mut row {
            let half = hitbox.half_size().x;
            let along = (sign * place.x).max(edge + half);
            (place.x, edge) = (sign * along, along + half);
        }
        row.reverse();
    }
    refresh_walls(world);
    for (wanted, _, hitbox, body) in row {
        let walls = world.resource::<WallIndex>().now();
        let shifts =
            (0..SEARCH_STEPS).flat_map(|step| [1.0, -1.0].map(|way| way * f64::from(step)));
        let mut places =
            shifts.map(|shift| DVec2::new(wanted.x + shift * hitbox.half_size().x, 0.0));
        // If walls leave no place on the line, the body stays where it is.
        if let Some(place) = places.find(|&place| walls.has_room(place, hitbox)) {
            world.entity_mut(body).insert(Position(place));
        }
    }
}
