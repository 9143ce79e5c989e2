//! Edits to walls and the other fixtures, which must leave every body room.

use bevy::{
    ecs::entity::EntityHashMap,
    math::DVec2,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{Refusal, mechanisms};
use crate::physics::{
    BodyId, NextIds, Position, Rope, Wall, WallParts, WallShape, WorldSettings,
    geometry::{Bounds, RoundedBox},
    tolerances::MOVING_OVERLAP,
    walls::{
        DraggedWalls, Trapped, WallIndex, push_by_drag,
        room::{Placed, Room},
        update_walls,
    },
};
use crate::scene::{
    Body,
    fixture::{Emitter, Fixture, FixtureId, FixtureParts, fixtures_in_order},
    limits,
};

/// One edit tests a body against a piece of wall about this many times at most, so that it cannot stall.
const PUSH_BUDGET: usize = 30_000_000;
/// One edit searches for a free place for this many bodies at most, for the same reason.
const MOST_SEARCHES: u32 = 1000;

/// How a wall gets to its new place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Travel {
    /// It goes straight there, and pushes the bodies in its way.
    Sweep,
    /// It appears there, as a new wall does.
    Jump,
    /// It jumps to its mirror image.
    Mirror,
}

/// Adds fixtures, and then does the `rest` of the edit. If that is refused, nothing has changed.
pub(super) fn add(
    world: &mut World,
    new: &[Fixture],
    rest: impl FnOnce(&mut World) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let first = world.resource::<NextIds>().wall;
    let numbered: Vec<_> = (first..).map(FixtureId).zip(new.iter().cloned()).collect();
    put(world, &numbered, Travel::Jump, &[], rest)?;
    world.resource_mut::<NextIds>().wall += new.len() as u64;
    Ok(())
}

/// A wall that changes its place pushes the bodies in its way.
pub(super) fn change(world: &mut World, changes: &[(FixtureId, Fixture)]) -> Result<(), Refusal> {
    change_with(world, changes, Travel::Sweep, &[], |_| Ok(()))
}

/// Changes fixtures, and then does the `rest` of the edit, which places the `spared` bodies itself.
pub(super) fn change_with(
    world: &mut World,
    changes: &[(FixtureId, Fixture)],
    travel: Travel,
    spared: &[Body],
    rest: impl FnOnce(&mut World) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let known = entities(world);
    let existing: Vec<_> =
        changes.iter().filter(|(id, _)| known.contains_key(id)).cloned().collect();
    let renamings = mechanisms::renamings(world, &existing);
    put(world, &existing, travel, spared, rest)?;
    mechanisms::follow_renamings(world, renamings);
    Ok(())
}

pub(super) fn resize_arena(world: &mut World, settings: &WorldSettings) -> Result<(), Refusal> {
    let fixtures = fixtures_in_order(world);
    let walls = fixtures.iter().filter_map(|(_, it)| Some((Entity::PLACEHOLDER, it.wall()?)));
    let walls = WallIndex::new(settings, walls);
    let room =
        |_, position, hitbox| walls.now().nearest_room(position, hitbox).ok_or(Refusal::Squeezes);
    let places = keep_on_ropes(world, &walls, new_places(world, &[], room)?)?;
    move_bodies(world, places);
    for mut emitter in world.query::<&mut Emitter>().iter_mut(world) {
        emitter.position = emitter.position.clamp(-settings.reach(), settings.reach());
    }
    Ok(())
}

/// Adds these fixtures, or replaces those with their ids, and clears every body but the `spared` from
/// them. The world's own index finds the room, since a patch to it is much quicker than a second one.
fn put(
    world: &mut World,
    changes: &[(FixtureId, Fixture)],
    travel: Travel,
    spared: &[Body],
    rest: impl FnOnce(&mut World) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    if changes.is_empty() {
        return rest(world);
    }
    if !changes.iter().all(|(_, fixture)| can_be_saved(fixture)) {
        return Err(Refusal::OutOfRange);
    }
    let known = entities(world);
    let old =
        |id| Fixture::of(world.entity(*known.get(id)?).get_components::<FixtureParts>().ok()?);
    let replaced: Vec<Option<Fixture>> = changes.iter().map(|(id, _)| old(id)).collect();
    check_count(world, known.len(), changes, &replaced)?;
    let has_walls = changes.iter().any(|(_, fixture)| fixture.wall().is_some());
    let pushed = match travel {
        Travel::Sweep if has_walls => push(world, &drag(world, &known, changes), spared)?,
        _ => Vec::new(),
    };

    let index = world.resource::<WallIndex>().clone();
    let insert = |(id, fixture): &(FixtureId, Fixture)| {
        let entity = known.get(id).copied().unwrap_or_else(|| world.spawn_empty().id());
        inside_arena(fixture.clone(), world.resource()).insert(*id, world.entity_mut(entity));
        entity
    };
    let entities: Vec<Entity> = changes.iter().map(insert).collect();
    update_walls(world);
    let places = if has_walls { make_way(world, pushed, spared) } else { Ok(Vec::new()) };
    let outcome = places.and_then(|places| {
        let before = move_bodies(world, places);
        rest(world).inspect_err(|_| _ = move_bodies(world, before))
    });
    if outcome.is_err() {
        for ((entity, (id, _)), old) in entities.into_iter().zip(changes).zip(replaced) {
            match old {
                Some(old) => old.insert(*id, world.entity_mut(entity)),
                None => _ = world.despawn(entity),
            }
        }
        update_walls(world);
        // A replay has no refused edits, and must search the same index.
        world.insert_resource(index);
    }
    outcome
}

/// `count` is the number of fixtures before the `changes`.
fn check_count(
    world: &mut World,
    count: usize,
    changes: &[(FixtureId, Fixture)],
    replaced: &[Option<Fixture>],
) -> Result<(), Refusal> {
    let (mut segments, mut others) = (0, count);
    for wall in world.query_filtered::<&Wall, With<FixtureId>>().iter(world) {
        (segments, others) = (segments + wall.shape.segment_count(), others - 1);
    }
    for ((_, new), old) in changes.iter().zip(replaced) {
        segments = segments + new.segment_count() - old.as_ref().map_or(0, Fixture::segment_count);
        others += usize::from(old.is_none() && new.wall().is_none());
    }
    let fits = segments <= limits::WALL_SEGMENTS && others <= limits::EMITTERS_AND_ZONES;
    fits.then_some(()).ok_or(Refusal::TooManyFixtures)
}

/// No file may have an emitter outside the arena.
fn inside_arena(mut fixture: Fixture, settings: &WorldSettings) -> Fixture {
    if let Fixture::Emitter(emitter) = &mut fixture {
        emitter.position = emitter.position.clamp(-settings.reach(), settings.reach());
    }
    fixture
}

pub(super) fn entities(world: &mut World) -> HashMap<FixtureId, Entity> {
    world.query::<(&FixtureId, Entity)>().iter(world).map(|(&id, entity)| (id, entity)).collect()
}

/// Where the walls of `drag` push bodies to.
fn push(world: &World, drag: &DraggedWalls, spared: &[Body]) -> Places {
    let mut steps_left = (PUSH_BUDGET / (20 + drag.piece_count())) as u32;
    new_places(world, spared, |_, position, hitbox| {
        let pushed = push_by_drag(drag, world.resource(), position, hitbox, &mut steps_left);
        pushed.map_err(|trapped| match trapped {
            Trapped::NoRoom => Refusal::Squeezes,
            Trapped::OutOfSteps => Refusal::TooMuchToPush,
        })
    })
}

/// Finds room among the new walls, for each body at or near where it has been `pushed`.
fn make_way(world: &World, pushed: Vec<(Entity, DVec2)>, spared: &[Body]) -> Places {
    let (walls, pushed) = (world.resource::<WallIndex>(), EntityHashMap::from_iter(pushed));
    let places = new_places(world, spared, |body, position, hitbox| {
        let position = pushed.get(&body).copied().unwrap_or(position);
        walls.now().nearest_room(position, hitbox).ok_or(Refusal::Squeezes)
    })?;
    keep_on_ropes(world, walls, keep_out_of_bodies(world, walls, places)?)
}

/// No file may hold a body that is beyond its string or off its rod.
fn keep_on_ropes(world: &World, walls: &WallIndex, places: Vec<(Entity, DVec2)>) -> Places {
    let on_rope = |(body, place): (Entity, DVec2)| {
        let parts = world.entity(body).get_components::<(&Rope, Placed)>();
        let Ok((rope, (.., hitbox, layers))) = parts else { return Ok((body, place)) };
        Ok((body, rope.room(place, hitbox.on(layers), walls).ok_or(Refusal::Squeezes)?))
    };
    places.into_iter().map(on_rope).collect()
}

fn drag(
    world: &World,
    known: &HashMap<FixtureId, Entity>,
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
    spared: &[Body],
    mut place: impl FnMut(Entity, DVec2, RoundedBox) -> Result<DVec2, Refusal>,
) -> Places {
    let spared: HashSet<BodyId> = spared.iter().map(|body| body.id).collect();
    let mut places = Vec::new();
    if let Some(mut bodies) = world.try_query::<(Entity, Placed)>() {
        for (body, (id, position, hitbox, layers)) in bodies.iter(world) {
            if !spared.contains(id) {
                let new = place(body, position.0, hitbox.on(layers))?;
                places.extend((new != position.0).then_some((body, new)));
            }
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

/// Returns where the bodies were.
fn move_bodies(world: &mut World, places: Vec<(Entity, DVec2)>) -> Vec<(Entity, DVec2)> {
    let swap = |(body, place)| {
        Some((body, std::mem::replace(&mut world.get_mut::<Position>(body)?.0, place)))
    };
    places.into_iter().filter_map(swap).collect()
}

/// Whether a scene file could hold it. The pointer, unlike a typed field, can go anywhere.
pub(super) fn can_be_saved(fixture: &Fixture) -> bool {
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
        Fixture::Emitter(emitter) => emitter.position.is_finite(),
        Fixture::Zone(zone) => is_region(zone.region),
        Fixture::Counter(counter) => is_region(counter.region),
        Fixture::Label(label) => is_in_range(&label.position),
        Fixture::Portal(portal) => [portal.from, portal.to].iter().all(|ends| {
            ends.iter().all(is_in_range) && ends[0].distance(ends[1]) >= limits::SHORTEST_WALL
        }),
        Fixture::Switch(switch) => is_region(switch.region) && mechanisms::is_switch(switch),
    }
}
