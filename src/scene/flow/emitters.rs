//! Spawns the bodies that emitters sent out in this tick.

use bevy::{ecs::entity::EntityHashSet, math::DVec2, prelude::*};
use rand::{RngExt, SeedableRng};

use super::counting;
use crate::physics::{
    Ledger, Motion, NextIds, Valid, Velocity, WorldSettings,
    geometry::{Bounds, Tree},
    walls::{
        WallIndex,
        room::{Placed, Room},
    },
};
use crate::scene::{
    Rules,
    fixture::{Emitter, FixtureId},
    limits, line,
    placement::Random,
    spawn::spawn_bodies,
};

/// The sideways offsets that are tried in turn for a new body, in its own widths.
const LANES: [f64; 5] = [0.0, 1.05, -1.05, 2.1, -2.1];
/// The emitters share this many failed placements in a tick. An emitter that has used its share
/// waits for the next tick, so that a thousand blocked emitters cost little more than one.
const MISSES_PER_TICK: usize = 2000;
/// How often a blocked first flight is halved, before the body starts at the emitter itself.
const AGE_HALVINGS: usize = 8;

/// An [`Emitter`] has spawned a body, to which you can now add a sprite or components of your own.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitted {
    /// The entity with the [`Emitter`].
    pub emitter: Entity,
    /// The new body.
    pub body: Entity,
}

pub(super) fn emit_bodies(
    world: &mut World,
    emitters: &mut QueryState<(&FixtureId, &mut Emitter, Entity)>,
    bodies: &mut QueryState<Placed<'static>, Valid>,
    mut warned: Local<EntityHashSet>,
) {
    let tick = world.resource::<WorldSettings>().tick_seconds();
    let mut active = Vec::new();
    for (_, mut emitter, entity) in emitters.iter_mut(world).sort::<&FixtureId>() {
        if !emitter.is_valid() {
            if warned.insert(entity) {
                log::warn!(
                    "entity {entity}: its Emitter is out of range, and waits until that is mended."
                );
            }
            continue;
        }
        warned.remove(&entity);
        let due = emitter.due + emitter.rate * tick;
        // Rounding must not hold back a body that is due on this very tick.
        let count = (due + 1e-9).floor();
        emitter.due = (due - count).max(0.0);
        active.extend((count > 0.0).then_some((*emitter, count as usize, entity)));
    }
    let mut total = bodies.query(world).count();
    active.retain(|(emitter, ..)| total < emitter.limit);
    if active.is_empty() {
        return;
    }
    let mut spare = line::spare_width(world);
    let settings = world.resource::<WorldSettings>();
    let mut next_id = world.resource::<NextIds>().body;
    let areas = active.iter().map(|(emitter, ..)| (spawn_area(emitter, settings), 0));
    let areas = Tree::new(&mut areas.collect::<Vec<_>>());
    let is_near = |&(_, position, hitbox, _): &Placed| {
        areas.overlaps(Bounds::around(position.0, hitbox.half_size()))
    };
    let all = bodies.iter(world).take_while(|_| settings.ball_collisions);
    let mut room = Room::among(world.resource::<WallIndex>(), settings, all.filter(is_near));
    let seed = world.get_resource::<Rules>().map_or(0, |rules| rules.seed).rotate_left(32);
    let misses = MISSES_PER_TICK.div_ceil(active.len());
    let mut launched = Vec::new();
    for (emitter, count, entity) in active {
        let count = count.min(emitter.limit.min(limits::BODIES).saturating_sub(total));
        let width = 2.0 * emitter.kind.hitbox.half_size().x;
        let count = count.min((spare / width) as usize);
        spare -= width * count as f64;
        // The seed comes from the state, so that a saved or rewound scene continues identically.
        let random = Random::seed_from_u64(seed ^ next_id);
        let flights = launch(&emitter, count, misses, &mut room, settings, random);
        total += flights.len();
        next_id += flights.len() as u64;
        launched.extend((!flights.is_empty()).then_some((entity, emitter.kind, flights)));
    }
    for (emitter, kind, flights) in launched {
        let motions: Vec<Motion> = flights.iter().map(|(motion, _)| *motion).collect();
        for (body, (motion, age)) in spawn_bodies(world, &kind, &motions).into_iter().zip(flights) {
            Ledger::enter_body(world, body, 1.0);
            counting::record_emission(world, body, kind.appearance, motion, age);
            world.write_message(Emitted { emitter, body });
        }
    }
}

fn width(emitter: &Emitter) -> f64 {
    2.0 * emitter.kind.hitbox.half_size().max_element()
}

/// The area that holds every place where the emitter may put a body.
fn spawn_area(emitter: &Emitter, settings: &WorldSettings) -> Bounds {
    let flight = emitter.speed.min(settings.max_speed) * settings.tick_seconds();
    Bounds::around(emitter.position, DVec2::splat(3.0 * width(emitter) + flight))
}

/// Places up to `count` bodies, and stops once `misses` of them have found no room. Returns each
/// body's motion and its age in seconds.
fn launch(
    emitter: &Emitter,
    count: usize,
    mut misses: usize,
    room: &mut Room,
    settings: &WorldSettings,
    mut random: Random,
) -> Vec<(Motion, f64)> {
    let (hitbox, speed) = (emitter.kind.shape(), emitter.speed.min(settings.max_speed));
    let walls = room.walls.now();
    let across = Velocity::from_heading(emitter.heading + 90.0, width(emitter)).0;
    let mut motions = Vec::new();
    for later_ones in (0..count).rev() {
        let heading = emitter.heading + emitter.spread * (random.random::<f64>() - 0.5);
        let velocity = Velocity::from_heading(heading, speed).0 + DVec2::ZERO;
        // Each body has flown since its own moment in the tick, so a fast stream has no bunches.
        let age = ((later_ones as f64 + emitter.due) / emitter.rate).min(settings.tick_seconds());
        // A fast body must not start beyond a wall that it has yet to meet.
        let mut ages = std::iter::successors(Some(age), |age| Some(0.5 * age)).take(AGE_HALVINGS);
        let is_in_sight = |age: &f64| {
            walls.in_sight(emitter.position, emitter.position + velocity * *age, hitbox)
        };
        let age = ages.find(is_in_sight).unwrap_or(0.0);
        let places = LANES.map(|lane| emitter.position + velocity * age + across * lane);
        let place = places.into_iter().find_map(|place| {
            let place = walls.pushed_clear(place, hitbox)?;
            (room.is_free(place, hitbox) && walls.in_sight(emitter.position, place, hitbox))
                .then_some(place)
        });
        match place {
            Some(place) => {
                room.claim(place, hitbox);
                motions.push((Motion::new(place, velocity), age));
            }
            None if misses > 1 => misses -= 1,
            None => break,
        }
    }
    motions
}
