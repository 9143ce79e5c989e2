//! Wall collision: sweep each body, back off to the last non-contact position, and bounce.

mod clearance;
mod flight;
mod impact;
mod index;
mod moving;
mod moving_contact;
mod shove;
mod slide;
mod wall_map;
mod work;

pub(crate) use clearance::{TOLERATED_OVERLAP, search_outward};
pub(crate) use flight::{Flight, LEG_LIMIT, Mover};
pub(crate) use impact::{Touch, WallImpact, comes_to_rest, wake_speed};
pub(crate) use index::{WallIndex, index_walls, refresh_walls};
pub(super) use moving::{advance_walls, mend_interrupted_rides};
pub(crate) use shove::{DraggedWalls, Trapped};

use bevy::prelude::*;

use super::{
    Acceleration, Bounce, BounceCount, Clock, Hitbox, Ledger, Mass, Position, Restitution, Threads,
    Velocity, Work, WorldSettings,
    body::Moved,
    bounce::MESSAGES_PER_TICK,
    columns::Columns,
    geometry::Path,
    removal::Removals,
    sensor::{Entries, Entry, Sensors},
    threads::{CHUNK, scratch},
};

/// The columns that moving a body reads and writes.
pub(super) type MovingBody = (
    Entity,
    &'static mut Position,
    &'static mut Velocity,
    &'static mut BounceCount,
    &'static Acceleration,
    &'static Hitbox,
    Option<&'static Restitution>,
);

/// What befell one chunk of bodies.
#[derive(Default)]
pub(super) struct Outbox {
    bounces: Vec<Bounce>,
    crushed: Vec<Entity>,
    entries: Vec<Entry>,
    work: Work,
}

pub(super) fn collide_with_walls(
    (settings, clock, walls): (Res<WorldSettings>, Res<Clock>, Res<WallIndex>),
    (threads, sensors, mut entries): (Res<Threads>, Res<Sensors>, ResMut<Entries>),
    mut bodies: Columns<(MovingBody, &Moved, &Mass)>,
    mut ledger: Option<ResMut<Ledger>>,
    (mut messages, mut removals): (MessageWriter<Bounce>, ResMut<Removals>),
    mut outboxes: Local<Vec<Outbox>>,
) {
    let mut flight = Flight::new(&settings, &walls);
    (flight.is_tallying, flight.sensors) = (ledger.is_some(), sensors.any());
    let start = clock.seconds(&settings);
    let messages_per_body = (MESSAGES_PER_TICK / bodies.count().max(1)).max(2);
    for (
        (entities, mut positions, mut velocities, mut counts, pulls, hitboxes, restitutions),
        moved,
        masses,
    ) in bodies.contiguous_iter_mut().into_iter().flatten()
    {
        let outboxes = scratch(&mut outboxes, entities.len().div_ceil(CHUNK));
        let chunks = (positions.bypass_change_detection().chunks_mut(CHUNK))
            .zip(velocities.bypass_change_detection().chunks_mut(CHUNK))
            .zip(counts.bypass_change_detection().chunks_mut(CHUNK))
            .zip(outboxes.iter_mut())
            .enumerate();
        threads.for_each(chunks, |(chunk, (((positions, velocities), counts), outbox))| {
            let rows = chunk * CHUNK..chunk * CHUNK + positions.len();
            let (pulls, hitboxes) = (&pulls[rows.clone()], &hitboxes[rows.clone()]);
            let moved = settings.ball_collisions.then(|| &moved[rows.clone()]);
            if flight.is_tallying || flight.sensors.is_some() {
                outbox.work = Work::default();
                let columns = (pulls, hitboxes, moved);
                for (index, path) in open_paths(&flight, (positions, velocities), columns) {
                    let row = rows.start + index;
                    if flight.is_tallying {
                        outbox.work +=
                            flight.work_along(&path, pulls[index].0, flight.span) * masses[row].0;
                    }
                    if let Some(sensors) = flight.sensors {
                        sensors.sweep(
                            entities[row],
                            (&path, 0.0, flight.span),
                            &mut outbox.entries,
                        );
                    }
                }
            }
            let mut blocked = [0u16; CHUNK];
            let blocked =
                coast(&flight, positions, velocities, (pulls, hitboxes, moved), &mut blocked);
            // Room for a busy tick, so that the buffer seldom has to grow.
            outbox.bounces.reserve(rows.len() / 4);
            let quota = messages_per_body * rows.len();
            for index in blocked.iter().map(|&index| usize::from(index)) {
                let row = rows.start + index;
                let mut mover = Mover {
                    position: positions[index].0,
                    velocity: velocities[index].0,
                    pull: pulls[index].0,
                    hitbox: hitboxes[index].shape(),
                    restitution: restitutions.map_or(settings.restitution, |own| own[row].0),
                    work: Work::default(),
                };
                let before = counts[index].0;
                let trace = |leg: (&Path, f64, f64)| {
                    if let Some(sensors) = flight.sensors {
                        sensors.sweep(entities[row], leg, &mut outbox.entries);
                    }
                };
                let survives = flight.fly(&mut mover, trace, |time, impact| {
                    counts[index].0 += 1;
                    // A few trapped bodies must not use up the others' messages.
                    if outbox.bounces.len() < quota
                        || counts[index].0 - before <= messages_per_body as u64
                    {
                        outbox.bounces.push(impact.message(entities[row], start + time));
                    }
                });
                if flight.is_tallying {
                    outbox.work += mover.work * masses[row].0;
                }
                outbox.crushed.extend((!survives).then_some(entities[row]));
                (positions[index].0, velocities[index].0) = (mover.position, mover.velocity);
            }
        });
        for outbox in outboxes {
            messages.write_batch(outbox.bounces.drain(..));
            removals.crushed.append(&mut outbox.crushed);
            entries.0.append(&mut outbox.entries);
            if let Some(ledger) = &mut ledger {
                ledger.work += outbox.work;
            }
        }
    }
}

/// Moves the bodies that come near no wall in this tick, and lists the others in `blocked`.
// As parameters of a call of its own, the columns are known not to overlap the settings.
#[inline(never)]
fn coast<'a>(
    flight: &Flight,
    positions: &mut [Position],
    velocities: &mut [Velocity],
    (pulls, hitboxes, moved): (&[Acceleration], &[Hitbox], Option<&[Moved]>),
    blocked: &'a mut [u16; CHUNK],
) -> &'a [u16] {
    let mut count = 0;
    let rows = positions.iter_mut().zip(velocities).zip(pulls.iter().zip(hitboxes));
    for (index, ((position, velocity), (pull, hitbox))) in rows.enumerate() {
        if moved.is_some_and(|moved| moved[index].0) {
            continue;
        }
        match flight.open_path(position.0, velocity.0, pull.0, hitbox.half_size(), flight.span) {
            Some(path) => {
                position.0 = path.position_at(flight.span);
                velocity.0 = path.velocity_at(flight.span);
            }
            None => {
                blocked[count] = index as u16;
                count += 1;
            }
        }
    }
    &blocked[..count]
}

/// The paths that [`coast`] is about to follow. It is apart, so that a tick with no ledger and no
/// sensor pays nothing for them.
fn open_paths(
    flight: &Flight,
    (positions, velocities): (&[Position], &[Velocity]),
    (pulls, hitboxes, moved): (&[Acceleration], &[Hitbox], Option<&[Moved]>),
) -> impl Iterator<Item = (usize, Path)> {
    let unmoved = (0..positions.len()).filter(move |&row| moved.is_none_or(|moved| !moved[row].0));
    unmoved.filter_map(move |row| {
        let (pull, size) = (pulls[row].0, hitboxes[row].half_size());
        Some((row, flight.open_path(positions[row].0, velocities[row].0, pull, size, flight.span)?))
    })
}
