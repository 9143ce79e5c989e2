//! What a hit on a wall does, beyond the bounce. It is applied at the end of the tick, in time order.

mod growth;
mod splitting;

use bevy::{
    ecs::{entity::EntityHashMap, message::MessageCursor},
    prelude::*,
};

use crate::physics::{
    BodyId, Bounce, Effects, Obstacle, Painted, Score, Valid, WallId, WorldSettings,
    walls::{
        WallIndex,
        room::{Placed, Room},
    },
};

/// A hit on a wall that has [`Effects`]. They come in time order.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallHit {
    /// The entity with the [`Wall`](crate::physics::Wall).
    pub wall: Entity,
    /// The impact.
    pub bounce: Bounce,
    /// The wall's effects, with this hit counted. With no hits left, this one has broken it.
    pub effects: Effects,
}

/// What a tick's hits make of one body.
struct Change {
    scale: f64,
    /// The number of bodies to add.
    copies: u64,
    latest: Bounce,
}

pub(in crate::physics) fn apply_effects(
    world: &mut World,
    mut cursor: Local<MessageCursor<Bounce>>,
    bodies: &mut QueryState<Placed<'static>, Valid>,
) {
    let bounces = world.resource::<Messages<Bounce>>();
    if !world.resource::<WallIndex>().records.has_effects {
        return cursor.clear(bounces);
    }
    let on_wall = |bounce: &Bounce| {
        let Obstacle::Wall(wall) = bounce.other else { return None };
        let ids = (*world.get::<BodyId>(bounce.body)?, *world.get::<WallId>(wall)?);
        (*world.get::<Effects>(wall)? != default()).then_some((ids, wall, *bounce))
    };
    let mut hits: Vec<_> = cursor.read(bounces).filter_map(on_wall).collect();
    hits.sort_by(|a, b| a.2.time.total_cmp(&b.2.time).then(a.0.cmp(&b.0)));

    // A body that nearly fills its ring is hit many times a tick, and is changed once for all.
    let (mut changes, mut places) = (Vec::<Change>::new(), EntityHashMap::default());
    for (_, wall, bounce) in hits {
        let Some(effects) = strike(world, wall, bounce) else { continue };
        if effects.grow != 1.0 || effects.split > 1 {
            let place = *places.entry(bounce.body).or_insert(changes.len());
            let fresh = Change { scale: 1.0, copies: 0, latest: bounce };
            changes.extend((place == changes.len()).then_some(fresh));
            let change = &mut changes[place];
            (change.scale, change.latest) = (change.scale * effects.grow, bounce);
            change.copies = change.copies.saturating_add(effects.split.saturating_sub(1));
        }
    }
    if changes.is_empty() {
        return;
    }
    let count = bodies.query(world).count();
    let mut spare = world.resource::<WorldSettings>().body_limit.saturating_sub(count);
    changes.retain(|change| change.scale != 1.0 || spare > 0);
    // The index is only borrowed, which must not count as a change.
    let walls = std::mem::take(world.resource_mut::<WallIndex>().bypass_change_detection());
    let mut room = Room::among(&walls, world.resource(), bodies.iter(world));
    for Change { scale, copies, latest } in changes {
        growth::grow(world, &mut room, &latest, scale);
        spare -= splitting::split(world, &mut room, &latest, copies.min(spare as u64) as usize);
    }
    *world.resource_mut::<WallIndex>().bypass_change_detection() = walls;
}

/// Gives the wall's effects, unless an earlier hit of this tick has broken it.
fn strike(world: &mut World, entity: Entity, bounce: Bounce) -> Option<Effects> {
    let mut own = world.get_mut::<Effects>(entity).filter(|effects| !effects.is_broken())?;
    // Only a break concerns the wall index.
    own.bypass_change_detection().struck += u64::from(own.hits.is_some());
    if own.is_broken() {
        own.set_changed();
    }
    let effects = *own;
    let score = &mut world.resource_mut::<Score>().into_inner().0;
    *score = score.saturating_add(effects.score);
    // An observer may have despawned the body.
    if let (Some(color), Ok(mut body)) = (effects.paint, world.get_entity_mut(bounce.body)) {
        body.insert(Painted(color));
    }
    world.write_message(WallHit { wall: entity, bounce, effects });
    Some(effects)
}
