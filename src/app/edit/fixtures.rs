//! Edits to walls and the other fixtures, which must leave every body room.

use std::collections::BTreeMap;

use bevy::{math::DVec2, prelude::*};

use super::{Refusal, mechanisms};
use crate::physics::{
    NextIds, Position, WallParts, WallShape, WorldSettings,
    geometry::{Bounds, RoundedBox},
    tolerances::MOVING_OVERLAP,
    walls::{
        DraggedWalls, Trapped, WallIndex, push_by_drag,
        room::{Placed, Room},
    },
};
use crate::scene::{
    fixture::{Emitter, Fixture, FixtureId, fixtures_in_order},
    limits,
};

/// One edit tests a body against a piece of wall about this many times at most, so that it cannot stall.
const PUSH_BUDGET: usize = 30_000_000;
/// One edit searches for a free place for this many bodies at most, for the same reason.
const MOST_SEARCHES: u32 = 1000;

pub(super) fn add(world: &mut World, new: &[Fixture]) -> Result<(), Refusal> {
    let first = world.resource::<NextIds>().wall;
    let numbered: Vec<_> = (first..).map(FixtureId).zip(new.iter().cloned()).collect();
    put(world, &numbered)?;
    world.resource_mut::<NextIds>().wall += new.len() as u64;
    Ok(())
}

pub(super) fn change(world: &mut World, changes: &[(FixtureId, Fixture)]) -> Result<(), Refusal> {
    let known = entities(world);
    let existing: Vec<_> =
        changes.iter().filter(|(id, _)| known.contains_key(id)).cloned().collect();
    let renamings = mechanisms::renamings(world, &existing);
    put(world, &existing).map(|()| mechanisms::follow_renamings(world, renamings))
}

pub(super) fn resize_arena(world: &mut World, settings: &WorldSettings) -> Result<(), Refusal> {
    let walls = index(settings, fixtures_in_order(world).iter().map(|(_, fixture)| fixture));
    let room =
        |position, hitbox| walls.now().nearest_room(position, hitbox).ok_or(Refusal::Squeezes);
    move_bodies(world, |world| new_places(world, room))?;
    for mut emitter in world.query::<&mut Emitter>().iter_mut(world) {
        emitter.position = emitter.position.clamp(-settings.reach(), settings.reach());
    }
    Ok(())
}

/// Adds these fixtures, or replaces those with their ids.
fn put(world: &mut World, changes: &[(FixtureId, Fixture)]) -> Result<(), Refusal> {
    let settings = world.resource::<WorldSettings>().clone();
    if !changes.iter().all(|(_, fixture)| can_be_saved(fixture, &settings)) {
        return Err(Refusal::OutOfRange);
    }
    let mut all: BTreeMap<_, _> = fixtures_in_order(world).into_iter().collect();
    all.extend(changes.iter().cloned());
    if all.values().map(Fixture::segment_count).sum::<usize>() > limits::WALL_SEGMENTS
        || all.values().filter(|fixture| fixture.wall().is_none()).count()
            > limits::EMITTERS_AND_ZONES
    {
        return Err(Refusal::TooManyFixtures);
    }
    let known = entities(world);
    if changes.iter().any(|(_, fixture)| fixture.wall().is_some()) {
        let drag = drag(world, &known, changes);
        let after = index(&settings, all.values());
        let mut steps_left = (PUSH_BUDGET / (20 + drag.piece_count())) as u32;
        move_bodies(world, |world| {
            let pushed = new_places(world, |position, hitbox| {
                let pushed =
                    push_by_drag(&drag, world.resource(), position, hitbox, &mut steps_left);
                let pushed = pushed.map_err(|trapped| match trapped {
                    Trapped::NoRoom => Refusal::Squeezes,
                    Trapped::OutOfSteps => Refusal::TooMuchToPush,
                })?;
                after.now().nearest_room(pushed, hitbox).ok_or(Refusal::Squeezes)
            })?;
            keep_out_of_bodies(world, &after, pushed)
        })?;
    }
    for (id, fixture) in changes {
        let entity = known.get(id).copied().unwrap_or_else(|| world.spawn_empty().id());
        fixture.clone().insert(*id, world.entity_mut(entity));
    }
    Ok(())
}

fn entities(world: &mut World) -> BTreeMap<FixtureId, Entity> {
    world.query::<(&FixtureId, Entity)>().iter(world).map(|(&id, entity)| (id, entity)).collect()
}

fn index<'a>(settings: &WorldSettings, fixtures: impl Iterator<Item = &'a Fixture>) -> WallIndex {
    WallIndex::new(
        settings,
        fixtures.filter_map(Fixture::wall).map(|wall| (Entity::PLACEHOLDER, wall)),
    )
}

fn drag(
    world: &World,
    known: &BTreeMap<FixtureId, Entity>,
    changes: &[(FixtureId, Fixture)],
) -> DraggedWalls {
    let shapes: Vec<_> = (changes.iter())
        .filter_map(|(id, fixture)| {
            let entity = *known.get(id)?;
            let from = world.entity(entity).get_components::<WallParts>().ok()?;
            let to = fixture.wall().filter(|wall| !wall.is_broken())?;
            Some((entity, to.surface.layers, from.shape_at(0.0), to.shape_at(0.0)))
        })
        .collect();
    DraggedWalls::new(
        shapes
            .iter()
            .filter(|(.., from, to)| from != to)
            .map(|(entity, layers, from, to)| (*entity, *layers, [&**from, &**to])),
    )
}

type Places = Result<Vec<(Entity, DVec2)>, Refusal>;

/// The bodies that `place` moves, and where to.
fn new_places(
    world: &World,
    mut place: impl FnMut(DVec2, RoundedBox) -> Result<DVec2, Refusal>,
) -> Places {
    let mut places = Vec::new();
    if let Some(mut bodies) = world.try_query::<(Entity, Placed)>() {
        for (body, (_, position, hitbox, layers)) in bodies.iter(world) {
            let new = place(position.0, hitbox.on(layers))?;
            places.extend((new != position.0).then_some((body, new)));
        }
    }
    Ok(places)
}

/// The contact solver eases a pushed body out of its neighbours. Where it has not kept up, or the push
/// would bury the body in another, the body goes to the nearest free place.
fn keep_out_of_bodies(world: &World, walls: &WallIndex, pushed: Vec<(Entity, DVec2)>) -> Places {
    let settings = world.resource::<WorldSettings>();
    let is_needed = settings.ball_collisions && !pushed.is_empty();
    let Some(mut bodies) = world.try_query::<Placed>().filter(|_| is_needed) else {
        return Ok(pushed);
    };
    let mut room = Room::among(walls, settings, bodies.iter(world));
    let mut moves = Vec::new();
    for (body, to) in pushed {
        if let Ok((&id, from, hitbox, layers)) = bodies.get(world, body) {
            room.vacate(from.0, hitbox.on(layers));
            moves.push((id, body, hitbox.on(layers), [from.0, to]));
        }
    }
    moves.sort_unstable_by_key(|&(id, ..)| id);
    let mut searches_left = MOST_SEARCHES;
    let place = |(_, body, hitbox, [from, mut to]): (_, _, RoundedBox, [DVec2; 2])| {
        let allowed = from.distance(to) + MOVING_OVERLAP * hitbox.inradius();
        if !room.is_free(to, hitbox.shrunk(allowed.min(hitbox.inradius()))) {
            searches_left = searches_left.checked_sub(1).ok_or(Refusal::TooMuchToPush)?;
            to = room.nearest(to, hitbox).ok_or(Refusal::Squeezes)?;
        }
        room.claim(to, hitbox);
        Ok((body, to))
    };
    moves.into_iter().map(place).collect()
}

fn move_bodies(world: &mut World, find: impl FnOnce(&World) -> Places) -> Result<(), Refusal> {
    for (body, place) in find(world)? {
        world.entity_mut(body).insert(Position(place));
    }
    Ok(())
}

/// Whether a scene file could hold it. The pointer, unlike a typed field, can go anywhere.
fn can_be_saved(fixture: &Fixture, settings: &WorldSettings) -> bool {
    let is_in_range =
        |point: &DVec2| point.to_array().iter().all(|part| limits::COORDINATE.contains(part));
    let is_region =
        |Bounds { min, max }| is_in_range(&min) && is_in_range(&max) && min.cmple(max).all();
    match fixture {
        Fixture::Wall(wall) => {
            let is_shaped = match &wall.shape {
                WallShape::Polyline { points, .. } => {
                    points.iter().all(is_in_range)
                        && points
                            .iter()
                            .any(|point| point.distance(points[0]) >= limits::SHORTEST_WALL)
                }
                WallShape::Circle { center, radius, arc } => {
                    is_in_range(center)
                        && limits::RADIUS.contains(radius)
                        && arc.is_none_or(|[from, to]| (to - from).abs() >= limits::NARROWEST_ARC)
                }
            };
            is_shaped
                && mechanisms::can_be_saved(wall)
                && wall
                    .motion
                    .is_none_or(|motion| [motion.pivot, motion.slide].iter().all(is_in_range))
        }
        Fixture::Emitter(emitter) => emitter.position.abs().cmple(settings.reach()).all(),
        Fixture::Zone(zone) => is_region(zone.region),
        Fixture::Counter(counter) => is_region(counter.region),
        Fixture::Label(label) => is_in_range(&label.position),
        Fixture::Portal(portal) => [portal.from, portal.to].iter().all(|ends| {
            ends.iter().all(is_in_range) && ends[0].distance(ends[1]) >= limits::SHORTEST_WALL
        }),
        Fixture::Switch(switch) => is_region(switch.region) && mechanisms::is_switch(switch),
    }
}
