//! Wall collision: sweep each body, back off to the last non-contact position, and bounce.

use bevy::{ecs::change_detection::Tick, prelude::*};

use super::{
    Acceleration, Bounce, BounceCount, Clock, Hitbox, Ledger, Mass, Motion, Mover, Position, Rotor,
    Spin, Threads, Velocity, Work, WorldSettings,
    body::Moved,
    bounce::{MESSAGES_PER_TICK, publish},
    columns::{Columns, Extras, MovingBody},
    geometry::{Bounds, Path},
    marking::{Marked, Rows, write},
    removal::Removals,
    sensor::{Entries, Sensors},
    threads::{CHUNK, scratch},
    walls::{StepContext, WallIndex, flight},
};

/// What befell one chunk of bodies.
#[derive(Default)]
pub(super) struct Report {
    bounces: Vec<Bounce>,
    crushed: Vec<Entity>,
    entries: Entries,
    work: Option<Work>,
    /// By row, for the bodies that came near a wall.
    spins: Vec<(usize, Spin)>,
}

pub(super) fn apply_wall_collision(
    (settings, clock, walls): (Res<WorldSettings>, Res<Clock>, Res<WallIndex>),
    (threads, sensors, mut entries): (Res<Threads>, Res<Sensors>, ResMut<Entries>),
    mut bodies: Columns<(MovingBody, &Moved, &Mass, Extras)>,
    mut ledger: Option<ResMut<Ledger>>,
    (mut messages, mut removals): (MessageWriter<Bounce>, ResMut<Removals>),
    mut reports: Local<Vec<Report>>,
) {
    let mut context = StepContext::new(settings.tick_seconds(), &settings, &walls);
    context.sensors = sensors.any();
    let no_work = ledger.as_ref().map(|_| Work::default());
    let start = clock.seconds(&settings);
    let messages_per_body = (MESSAGES_PER_TICK / bodies.count().max(1)).max(2);
    for (
        (entities, positions, velocities, counts, pulls, hitboxes, restitutions),
        moved,
        masses,
        (inertias, spins, ropes, layers),
    ) in bodies.contiguous_iter_mut().into_iter().flatten()
    {
        let reports = scratch(&mut reports, entities.len().div_ceil(CHUNK));
        let (mut positions, mut velocities) = (Marked::new(positions), Marked::new(velocities));
        let (mut counts, mut spins) = (Marked::new(counts), spins.map(Marked::new));
        let mut spins = spins.as_mut().map(Marked::rows);
        let shape = |row: usize| hitboxes[row].on(layers.map(|own| &own[row]));
        let rotor = |spins: &[Spin], row: usize| {
            Rotor::of((inertias.map(|own| &own[row]), Some(&spins[row])), &hitboxes[row], &settings)
        };
        let chunks = (positions.chunks(CHUNK))
            .zip(velocities.chunks(CHUNK))
            .zip(counts.chunks(CHUNK))
            .zip(reports.iter_mut())
            .enumerate();
        threads.for_each(
            chunks,
            |(chunk, (((mut positions, mut velocities), mut counts), report))| {
                let rows = chunk * CHUNK..chunk * CHUNK + positions.len();
                let (pulls, hitboxes) = (&pulls[rows.clone()], &hitboxes[rows.clone()]);
                let moved = settings.ball_collisions.then(|| &moved[rows.clone()]);
                report.work = no_work;
                if ropes.is_none() && (no_work.is_some() || context.sensors.is_some()) {
                    let columns = (pulls, hitboxes, moved);
                    for (index, path) in open_paths(&context, (&positions, &velocities), columns) {
                        let (row, span) = (rows.start + index, context.span);
                        if let Some(work) = &mut report.work {
                            *work +=
                                context.work_along(&path, pulls[index].0, span) * masses[row].0;
                        }
                        context.sense(
                            (entities[row], shape(row)),
                            (&path, 0.0, span),
                            &mut report.entries,
                        );
                    }
                }
                let mut blocked = [0u16; CHUNK];
                let blocked = match ropes {
                    None => {
                        let rest = (pulls, hitboxes, moved, positions.now);
                        let (Rows { values: at, ticks: moves, .. }, Rows { values, ticks, .. }) =
                            (&mut positions, &mut velocities);
                        // With no search for walls in it, the loop keeps its values in registers.
                        match walls.bare_interior() {
                            Some(interior) => {
                                let open = (&context, move |area: &Bounds| interior.contains(area));
                                coast(open, at, moves, values, ticks, rest, &mut blocked)
                            }
                            None => {
                                let open = (&context, |area: &Bounds| walls.is_open(area));
                                coast(open, at, moves, values, ticks, rest, &mut blocked)
                            }
                        }
                    }
                    // A rope's ring may be anywhere.
                    Some(_) => unmoved(rows.len(), moved, &mut blocked),
                };
                // Room for a busy tick, so that the buffer seldom has to grow.
                report.bounces.reserve(rows.len() / 4);
                let quota = messages_per_body * rows.len();
                for index in blocked.iter().map(|&index| usize::from(index)) {
                    let row = rows.start + index;
                    let motion = Motion::new(positions[index].0, velocities[index].0);
                    let restitution = restitutions.map_or(settings.restitution, |own| own[row].0);
                    let mut mover = Mover::new(motion, pulls[index].0, shape(row), restitution);
                    mover.work = no_work;
                    mover.rotor = spins.as_ref().map_or(mover.rotor, |spins| rotor(spins, row));
                    mover.ring = ropes.and_then(|_| walls.ring_of(entities[row]));
                    let (body, before) = (entities[row], counts[index].0);
                    let trace = |leg: (&Path, f64, f64)| {
                        context.sense((body, shape(row)), leg, &mut report.entries)
                    };
                    let survives = flight::fly(&context, &mut mover, trace, |time, impact| {
                        counts.set(index, BounceCount(counts[index].0 + impact.count()));
                        // A few trapped bodies must not use up the others' messages.
                        if report.bounces.len() < quota
                            || counts[index].0 - before <= messages_per_body as u64
                        {
                            report.bounces.push(Bounce { body, time: start + time, ..impact });
                        }
                    });
                    if let (Some(work), Some(own)) = (&mut report.work, mover.work) {
                        *work += own * masses[row].0;
                    }
                    report.crushed.extend((!survives).then_some(body));
                    positions.set(index, Position(mover.position));
                    velocities.set(index, Velocity(mover.velocity));
                    if let Some(spins) = &spins {
                        report
                            .spins
                            .push((row, spins[row].after(&mover.rotor, mover.hitbox.inradius())));
                    }
                }
            },
        );
        if let Some(spins) = &mut spins {
            let mut near_walls = reports.iter_mut().flat_map(|it| it.spins.drain(..)).peekable();
            for row in (0..spins.len()).filter(|&row| !(settings.ball_collisions && moved[row].0)) {
                let coasting = || {
                    let end = rotor(spins, row).later(0.0, context.span);
                    spins[row].after(&end, hitboxes[row].shape().inradius())
                };
                let spin = near_walls.next_if(|it| it.0 == row).map_or_else(coasting, |it| it.1);
                spins.set(row, spin);
            }
        }
        for report in reports {
            publish(&mut report.bounces, &mut messages);
            removals.crushed.append(&mut report.crushed);
            entries.append(&mut report.entries);
            if let (Some(ledger), Some(work)) = (&mut ledger, report.work) {
                ledger.work += work;
            }
        }
    }
}

/// Moves the bodies that come near no wall in this tick, and lists the others in `blocked`.
// As parameters of a call of its own, the columns are known not to overlap the settings.
#[inline(never)]
fn coast<'a>(
    (context, is_open): (&StepContext, impl Fn(&Bounds) -> bool),
    positions: &mut [Position],
    position_ticks: &mut [Tick],
    velocities: &mut [Velocity],
    velocity_ticks: &mut [Tick],
    (pulls, hitboxes, moved, now): (&[Acceleration], &[Hitbox], Option<&[Moved]>, Tick),
    blocked: &'a mut [u16; CHUNK],
) -> &'a [u16] {
    let (mut count, span) = (0, context.span);
    let velocities = velocities.iter_mut().zip(velocity_ticks);
    let rows =
        positions.iter_mut().zip(position_ticks).zip(velocities).zip(pulls.iter().zip(hitboxes));
    for (index, ((position, velocity), (pull, hitbox))) in rows.enumerate() {
        if moved.is_some_and(|moved| moved[index].0) {
            continue;
        }
        let start = [position.0.0, velocity.0.0, pull.0];
        match context.path_within(&is_open, start, hitbox.half_size(), span) {
            Some(path) => {
                write(position, Position(path.position_at(span)), now);
                write(velocity, Velocity(path.velocity_at(span)), now);
            }
            None => {
                blocked[count] = index as u16;
                count += 1;
            }
        }
    }
    &blocked[..count]
}

/// Lists in `blocked` all of so many bodies that are not yet `moved`.
fn unmoved<'a>(count: usize, moved: Option<&[Moved]>, blocked: &'a mut [u16; CHUNK]) -> &'a [u16] {
    let left = (0..count).filter(|&index| moved.is_none_or(|moved| !moved[index].0));
    let count = blocked.iter_mut().zip(left).map(|(place, index)| *place = index as u16).count();
    &blocked[..count]
}

/// The paths that [`coast`] is about to follow. It is apart, so that a tick with no ledger and no
/// sensor pays nothing for them.
fn open_paths(
    context: &StepContext,
    (positions, velocities): (&[Position], &[Velocity]),
    (pulls, hitboxes, moved): (&[Acceleration], &[Hitbox], Option<&[Moved]>),
) -> impl Iterator<Item = (usize, Path)> {
    let unmoved = (0..positions.len()).filter(move |&row| moved.is_none_or(|moved| !moved[row].0));
    unmoved.filter_map(move |row| {
        let (pull, size) = (pulls[row].0, hitboxes[row].half_size());
        let (position, velocity) = (positions[row].0, velocities[row].0);
        context.open_path(position, velocity, pull, size, context.span).map(|path| (row, path))
    })
}
