//! Corrects the positions that a tick has left inside a moving wall, or beyond a rope.

use bevy::prelude::*;

use crate::physics::{
    CollisionLayers, GravityScale, Hitbox, Ledger, Mass, Position, Removals, Rope, Valid,
    WorldSettings, geometry::Bounds, tolerances::TOLERATED_STRAIN, walls::WallIndex,
};

/// Corrects the strain that piles, moving walls and edits leave. A body that a moving wall holds
/// beyond its string is crushed, as it is against a ring. If a fixed wall holds it there, the rope
/// takes that length.
pub(in crate::physics) fn keep_on_ropes(
    settings: Res<WorldSettings>,
    walls: Res<WallIndex>,
    mut bodies: Query<
        (
            Entity,
            &mut Position,
            &mut Rope,
            &Hitbox,
            Option<&CollisionLayers>,
            &Mass,
            Option<&GravityScale>,
        ),
        Valid,
    >,
    mut removals: ResMut<Removals>,
    mut ledger: Option<ResMut<Ledger>>,
) {
    for (body, mut position, mut rope, hitbox, layers, mass, scale) in &mut bodies {
        let (from, hitbox) = (position.0, hitbox.on(layers));
        if !(rope.is_valid() && from.is_finite()) || rope.strain(from) <= TOLERATED_STRAIN {
            continue;
        }
        let room = rope.room(from, hitbox, &walls);
        let is_driven = walls.moving.top_speed(Bounds::around(from, hitbox.half_size())).is_some();
        if room.is_none() {
            rope.length = from.distance(rope.anchor).max(0.001);
            if is_driven && !removals.crushed.contains(&body) {
                removals.crushed.push(body);
            }
        }
        position.set_if_neq(Position(room.unwrap_or(from)));
        if let Some(ledger) = &mut ledger {
            ledger.work.bounces += mass.0 * settings.gravity_on(scale).dot(from - position.0);
        }
    }
}

/// A body that another has struck in the middle of a ride can end the tick a little way into the
/// wall. Between ticks every body must be clear, or a restored state would be moved clear, and differ.
pub(in crate::physics) fn depenetrate_riders(
    settings: Res<WorldSettings>,
    walls: Res<WallIndex>,
    mut bodies: Query<
        (Entity, &mut Position, &Hitbox, Option<&CollisionLayers>, &Mass, Option<&GravityScale>),
        Valid,
    >,
    mut removals: ResMut<Removals>,
    mut ledger: Option<ResMut<Ledger>>,
) {
    if walls.moving.is_empty() || !(settings.ball_collisions || walls.moving.has_hinges()) {
        return;
    }
    for (body, mut position, hitbox, layers, mass, scale) in &mut bodies {
        let (from, hitbox) = (position.0, hitbox.on(layers));
        if walls.is_open(&Bounds::around(from, hitbox.half_size()))
            || walls.now().has_room(from, hitbox)
        {
            continue;
        }
        let way_out = walls.now().way_out(from, hitbox);
        removals.crushed.extend(way_out.is_none().then_some(body));
        position.set_if_neq(Position(way_out.unwrap_or(from)));
        if let Some(ledger) = &mut ledger {
            ledger.work.bounces += mass.0 * settings.gravity_on(scale).dot(from - position.0);
        }
    }
}
