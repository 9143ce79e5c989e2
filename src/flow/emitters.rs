//! Spawns the bodies that emitters sent out in this tick.

use bevy::{math::DVec2, prelude::*};
use rand::{RngExt, SeedableRng};

use crate::{
    physics::{
        Hitbox, Ledger, NextIds, Position, Velocity, WorldSettings, geometry::Bounds, room::Room,
        walls::WallIndex,
    },
    scene::{
        Presentation,
        fixture::{Emitter, FixtureId},
        limits,
        placement::Random,
        spawn::{Motion, spawn_bodies},
    },
};

/// Where a body may leave from, in its own widths to either side, when the middle is taken.
const LANES: [f64; 5] = [0.0, 1.05, -1.05, 2.1, -2.1];

pub(super) fn emit_bodies(
    world: &mut World,
    emitters: &mut QueryState<(&FixtureId, &mut Emitter)>,
    bodies: &mut QueryState<(&Position, &Hitbox)>,
) {
    let tick = world.resource::<WorldSettings>().tick_seconds();
    let mut active = Vec::new();
    for (_, mut emitter) in emitters.iter_mut(world).sort::<&FixtureId>() {
        let due = emitter.due + emitter.rate * tick;
        // Rounding must not hold back a body that is due on this very tick.
        let count = (due + 1e-9).floor();
        emitter.due = (due - count).max(0.0);
        active.extend((count > 0.0).then_some((*emitter, count as usize)));
    }
    for (emitter, count) in active {
        let space = emitter.limit.min(limits::BODIES).saturating_sub(bodies.query(world).count());
        if space > 0 {
            let motions = launch(world, bodies, &emitter, count.min(space));
            for body in spawn_bodies(world, &emitter.kind, &motions) {
                Ledger::enter_body(world, body, 1.0);
            }
        }
    }
}

/// Those of `count` bodies that find room at the emitter's mouth.
fn launch(
    world: &World,
    bodies: &mut QueryState<(&Position, &Hitbox)>,
    emitter: &Emitter,
    count: usize,
) -> Vec<Motion> {
    let (walls, settings) = (world.resource::<WallIndex>(), world.resource::<WorldSettings>());
    let (hitbox, speed) = (emitter.kind.hitbox.shape(), emitter.speed.min(settings.max_speed));
    let width = 2.0 * hitbox.half_size().max_element();
    let mouth = Bounds::around(
        emitter.position,
        DVec2::splat(3.0 * width + speed * settings.tick_seconds()),
    );
    let is_near = |(position, hitbox): &(&Position, &Hitbox)| {
        mouth.overlaps(&Bounds::around(position.0, hitbox.half_size()))
    };
    let all = bodies.iter(world).take_while(|_| settings.ball_collisions);
    let mut room = Room::among(walls, settings, all.filter(is_near));
    // Seeded from the state, so that a saved or rewound scene goes on alike.
    let seed = world.get_resource::<Presentation>().map_or(0, |shown| shown.seed);
    let mut random = Random::seed_from_u64(seed.rotate_left(32) ^ world.resource::<NextIds>().body);
    let across = Velocity::from_heading(emitter.heading + 90.0, width).0;
    (0..count)
        .rev()
        .filter_map(|later_ones| {
            let heading = emitter.heading + emitter.spread * (random.random::<f64>() - 0.5);
            let velocity = Velocity::from_heading(heading, speed).0 + DVec2::ZERO;
            // Each has flown since its own moment in the tick, so a fast stream has no bunches.
            let age =
                ((later_ones as f64 + emitter.due) / emitter.rate).min(settings.tick_seconds());
            let places = LANES.map(|lane| emitter.position + velocity * age + across * lane);
            let place = places.into_iter().find_map(|place| {
                let place = walls.now().pushed_clear(place, hitbox)?;
                (room.is_free(place, hitbox) && walls.now().in_sight(emitter.position, place))
                    .then_some(place)
            })?;
            room.claim(place, hitbox);
            Some((place, velocity))
        })
        .collect()
}
