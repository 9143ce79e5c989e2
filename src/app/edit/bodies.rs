//! Edits that need room for bodies.

use std::collections::{HashMap, HashSet};

use bevy::{math::DVec2, prelude::*};
use rand::SeedableRng;

use super::{Body, Refusal, apparatus::check_line};
use crate::physics::{
    BodyId, Hitbox, Mass, Motion, NextIds, Position, Restitution, Rope, Spin, Velocity, Wheel,
    WorldSettings,
    components::insert_or_remove,
    walls::{
        WallIndex,
        room::{Placed, Room},
    },
};
use crate::scene::{
    BodyKind, Swarm, limits,
    placement::{Random, scatter},
    simulation::bodies_in_order,
    spawn::spawn_bodies,
};

/// Spawns as many of the bodies as there is room for, and refuses if that is none.
pub(super) fn spawn(world: &mut World, kind: &BodyKind, motions: &[Motion]) -> Result<(), Refusal> {
    check_count(world, motions.len())?;
    check_line_for(world, kind, motions.len())?;
    let hitbox = kind.shape();
    let mut room = room_left(world);
    let mut new = Room::new(room.walls, room.is_exclusive);
    let place = |motion: Motion| {
        // A new body stays on top of others, which give way, provided that there is room somewhere.
        let free = room.nearest(motion.position, hitbox)?;
        let position = new.nearest(motion.position, hitbox)?;
        room.claim(free, hitbox);
        new.claim(position, hitbox);
        Some(Motion { position, ..motion })
    };
    let placed: Vec<Motion> = motions.iter().copied().map_while(place).collect();
    if placed.is_empty() {
        return Err(Refusal::NoRoom);
    }
    spawn_bodies(world, kind, &placed);
    Ok(())
}

/// A body that has to be moved aside takes its anchor with it. It keeps its name unless that is taken.
pub(super) fn add(world: &mut World, bodies: &[Body]) -> Result<(), Refusal> {
    if bodies.is_empty() {
        return Ok(());
    }
    check_anchors(bodies)?;
    check_count(world, bodies.len())?;
    let width = bodies.iter().map(|body| 2.0 * body.kind.hitbox.half_size().x).sum();
    check_line(world, &world.resource::<WorldSettings>().clone(), width)?;
    let mut room = room_left(world);
    let place = |body: &Body| {
        let position = room.nearest(body.motion.position, body.kind.shape())?;
        room.claim(position, body.kind.shape());
        Some(position)
    };
    let places: Option<Vec<DVec2>> = bodies.iter().map(place).collect();
    let places = places.ok_or(Refusal::NoRoomForAll)?;
    let mut names: HashSet<String> =
        world.query_filtered::<&Name, With<Hitbox>>().iter(world).map(Name::to_string).collect();
    for (body, position) in bodies.iter().zip(places) {
        let name = body.name.clone().filter(|name| names.insert(name.clone()));
        let shift = position - body.motion.position;
        let rope = body.rope.as_deref().map(|rope| Rope { anchor: rope.anchor + shift, ..*rope });
        for entity in spawn_bodies(world, &body.kind, &[Motion { position, ..body.motion }]) {
            insert_or_remove(&mut world.entity_mut(entity), rope);
            insert_or_remove(&mut world.entity_mut(entity), name.clone().map(Name::new));
        }
    }
    Ok(())
}

pub(super) fn populate(
    world: &mut World,
    count: usize,
    kind: BodyKind,
    speed: f64,
) -> Result<(), Refusal> {
    if count > limits::BODIES {
        return Err(Refusal::TooManyBodies);
    }
    let bodies = bodies_in_order(world);
    if count > bodies.len() {
        check_line_for(world, &kind, count - bodies.len())?;
    }
    for &(_, body) in bodies.iter().skip(count).rev() {
        world.despawn(body);
    }
    let swarm = Swarm { count: count.saturating_sub(bodies.len()), speed, kind, ..default() };
    let mut random = Random::seed_from_u64(world.resource::<NextIds>().body);
    let motions =
        scatter(&swarm, &mut room_left(world), &mut random).ok_or(Refusal::NoRoomForAll)?;
    spawn_bodies(world, &kind, &motions);
    Ok(())
}

/// Each body goes to the nearest place that is clear of walls. Bodies that it lands on give way in the
/// next ticks, so that one can be dragged through a pile.
pub(super) fn change(world: &mut World, changes: &[Body]) -> Result<(), Refusal> {
    if changes.is_empty() {
        return Ok(());
    }
    check_anchors(changes)?;
    let wanted: HashMap<BodyId, &Body> = changes.iter().map(|body| (body.id, body)).collect();
    let mut placed = Vec::new();
    for (entity, id) in world.query::<(Entity, &BodyId)>().iter(world) {
        if let Some(&body) = wanted.get(id) {
            let (walls, hitbox) = (world.resource::<WallIndex>(), body.kind.shape());
            let wanted = body
                .rope
                .as_ref()
                .map_or(body.motion.position, |rope| rope.nearest(body.motion.position));
            let mut room = walls.now().nearest_room(wanted, hitbox);
            if let Some(rope) = &body.rope {
                room = room.and_then(|place| rope.room(place, hitbox, walls));
            }
            placed.push((entity, body, room.ok_or(Refusal::NoRoom)?));
        }
    }
    let settings = world.resource::<WorldSettings>().clone();
    for (entity, Body { name, motion, kind, rope, .. }, place) in placed {
        let mut entity = world.entity_mut(entity);
        let motion =
            (Position(place), Velocity(motion.velocity.clamp_length_max(settings.max_speed)));
        entity.insert((motion, kind.hitbox, Mass(kind.mass), kind.appearance));
        let wheel = entity.get::<Wheel>().copied().unwrap_or_default();
        let wheel = if kind.rotates(&settings) { wheel.spinning_at(kind.spin) } else { wheel };
        insert_or_remove(&mut entity, kind.appearance.look.turns().then_some(wheel));
        insert_or_remove(&mut entity, kind.restitution.map(Restitution));
        let spin = Spin { rate: kind.spin, ..entity.get().copied().unwrap_or_default() };
        insert_or_remove(&mut entity, kind.inertia);
        insert_or_remove(&mut entity, kind.own_layers());
        let (friction, drag, gravity_scale) = kind.own_settings();
        insert_or_remove(&mut entity, friction);
        insert_or_remove(&mut entity, drag);
        insert_or_remove(&mut entity, gravity_scale);
        insert_or_remove(&mut entity, kind.rotates(&settings).then_some(spin));
        insert_or_remove(&mut entity, rope.as_deref().copied());
        insert_or_remove(&mut entity, name.clone().map(Name::new));
    }
    Ok(())
}

pub(super) fn tie(world: &mut World, id: BodyId, anchor: Option<DVec2>, is_rod: bool) {
    let mut bodies = world.query::<(Entity, &BodyId, &Position)>();
    let Some((body, _, &position)) = bodies.iter(world).find(|(_, own, _)| **own == id) else {
        return;
    };
    let rope = anchor.map(|anchor| {
        let anchor =
            anchor.map(|part| part.clamp(*limits::COORDINATE.start(), *limits::COORDINATE.end()));
        let length = anchor.distance(position.0).max(*limits::ROPE_LENGTH.start());
        let restitution = world.get::<Rope>(body).map_or(0.0, |old| old.restitution);
        Rope { is_rod, restitution, ..Rope::string(anchor, length) }
    });
    insert_or_remove(&mut world.entity_mut(body), rope);
}

/// Moves bodies clear of each other. Older bodies choose first, and those on ropes stay.
pub(super) fn separate(world: &mut World) -> Result<(), Refusal> {
    // Without this test, the search would run for a long time before it failed.
    let area: f64 = world.query::<&Hitbox>().iter(world).map(|hitbox| hitbox.shape().area()).sum();
    if area > 4.0 * world.resource::<WorldSettings>().reach().element_product() {
        return Err(Refusal::TooCrowded);
    }
    let mut room = Room::new(world.resource::<WallIndex>(), true);
    let mut places: Vec<(Entity, DVec2)> = Vec::new();
    let mut query = world.try_query::<Placed>();
    for (_, body) in bodies_in_order(world) {
        if let Some(Ok((_, position, hitbox, layers))) =
            query.as_mut().map(|query| query.get(world, body))
        {
            let place = room.nearest(position.0, hitbox.on(layers)).ok_or(Refusal::TooCrowded)?;
            let place = if world.get::<Rope>(body).is_some() { position.0 } else { place };
            room.claim(place, hitbox.on(layers));
            places.push((body, place));
        }
    }
    for (body, place) in places {
        world.entity_mut(body).insert(Position(place));
    }
    Ok(())
}

fn check_anchors(bodies: &[Body]) -> Result<(), Refusal> {
    let mut parts = bodies.iter().flat_map(|body| &body.rope).flat_map(|it| it.anchor.to_array());
    parts.all(|part| limits::COORDINATE.contains(&part)).then_some(()).ok_or(Refusal::OutOfRange)
}

fn check_count(world: &mut World, added: usize) -> Result<(), Refusal> {
    let count = world.query::<&Hitbox>().query(world).count() + added;
    if count > limits::BODIES { Err(Refusal::TooManyBodies) } else { Ok(()) }
}

fn check_line_for(world: &mut World, kind: &BodyKind, count: usize) -> Result<(), Refusal> {
    let settings = world.resource::<WorldSettings>().clone();
    check_line(world, &settings, 2.0 * kind.hitbox.half_size().x * count as f64)
}

fn room_left(world: &mut World) -> Room<'_> {
    let mut bodies = world.query::<Placed>();
    Room::among(world.resource(), world.resource::<WorldSettings>(), bodies.iter(world))
}
