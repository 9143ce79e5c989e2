//! Copies bodies out of the ECS's columns, sorted by place, and writes the moved ones back.

use bevy::{math::DVec2, prelude::default};

use super::{
    crowd::{BATCH, Crowd, Outcome},
    grid::{Layout, Sizes},
    swept_body::{Mode, SweptBody},
    window::Window,
};
use crate::physics::{
    BodyId, BounceCount, Mass, Motion, Position, Rotor, Threads, Velocity,
    components::body::Moved,
    geometry::{Bounds, Path},
    storage::{
        columns::{Columns, Extras, MovingBody},
        marking::Marked,
        threads::{CHUNK, prefetch},
    },
    walls::StepContext,
};

/// About this many bodies are enough to size the grid.
const SAMPLE: usize = 1024;
/// Rows are read out of order, so each is fetched this many bodies early.
const LOOK_AHEAD: usize = 12;

type Body = (MovingBody, &'static BodyId, &'static Mass, &'static mut Moved, Extras);
pub(super) type Bodies<'w, 's> = Columns<'w, 's, Body>;

/// What a sample of the bodies will do in a span of time.
struct Survey {
    /// Of all the bodies that are awake.
    count: usize,
    radii_travelled: Sizes,
    half_sizes: Sizes,
    area: Bounds,
}

fn survey(bodies: &Bodies, count: usize, span: f64) -> Survey {
    let mut survey =
        Survey { count, radii_travelled: default(), half_sizes: default(), area: Bounds::EMPTY };
    // Picked by id, so that the sample does not depend on the order of the rows.
    let cutoff = (u64::MAX / count.max(1) as u64).saturating_mul(SAMPLE as u64);
    let is_picked = |id: BodyId| id.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) <= cutoff;
    for ((_, positions, velocities, _, _, hitboxes, _), ids, _, asleep, _) in
        bodies.contiguous_iter().into_iter().flatten()
    {
        let picked = (0..ids.len()).filter(|&row| count <= SAMPLE || is_picked(ids[row]));
        for row in picked.filter(|&row| !asleep[row].0) {
            let travel = velocities[row].abs().max_element() * span;
            let radius = hitboxes[row].half_size().max_element();
            survey.radii_travelled.add(travel / radius);
            survey.half_sizes.add(radius + 0.5 * travel);
            survey.area = survey.area.union(Bounds::around(positions[row].0, DVec2::ZERO));
        }
    }
    survey
}

/// Chooses the tick's windows and its grid, and sorts the bodies into that. So many are `awake`.
pub(super) fn sort(
    bodies: &Bodies,
    awake: usize,
    context: &StepContext,
    threads: &Threads,
    crowd: &mut Crowd,
) {
    let mut survey = survey(bodies, awake, context.span);
    crowd.window = Window::first(context.span, awake, survey.radii_travelled.quantile(0.75));
    if !crowd.window.is_whole() {
        survey = self::survey(bodies, awake, crowd.window.length());
    }
    let layout =
        Layout::new(context.walls.extent(), survey.area.size(), &survey.half_sizes, survey.count);
    let span = crowd.window.length();
    crowd.keys.resize(bodies.count(), 0);
    crowd.ranks.clear();
    let mut rest = &mut crowd.keys[..];
    for ((_, positions, velocities, ..), ids, _, asleep, _) in
        bodies.contiguous_iter().into_iter().flatten()
    {
        let keys = rest.split_off_mut(..ids.len()).unwrap_or_default();
        threads.for_each(keys.chunks_mut(CHUNK).enumerate(), |(chunk, keys)| {
            for (key, row) in keys.iter_mut().zip(chunk * CHUNK..) {
                let cell = || layout.cell_for(positions[row].0, velocities[row].0, span);
                *key = if asleep[row].0 { layout.nowhere() } else { layout.key(cell()) };
            }
        });
        crowd.ranks.extend_from_slice(ids);
    }
    crowd.grid.sort(layout, &crowd.keys, &crowd.ranks, &mut crowd.rows);
}

/// Fills in the bodies, plans their first paths, and files them in the grid.
pub(super) fn gather(bodies: &Bodies, context: &StepContext, threads: &Threads, crowd: &mut Crowd) {
    crowd.bodies.resize(crowd.rows.len(), SweptBody::default());
    let (layout, window) = (crowd.grid.layout(), crowd.window);
    (crowd.has_spin, crowd.has_layers) = (false, false);
    let mut first_row = 0;
    for (
        (entities, positions, velocities, _, accelerations, hitboxes, restitutions),
        ids,
        masses,
        _,
        (inertias, spins, ropes, layers),
    ) in bodies.contiguous_iter().into_iter().flatten().filter(|(_, ids, ..)| !ids.is_empty())
    {
        crowd.has_spin |= spins.is_some();
        crowd.has_layers |= layers.is_some();
        let work = (crowd.bodies.chunks_mut(BATCH).zip(crowd.rows.chunks(BATCH)))
            .zip(crowd.grid.entries_mut().chunks_mut(BATCH));
        threads.for_each(work, |((swept, rows), entries)| {
            for (index, ((body, &row), entry)) in
                swept.iter_mut().zip(rows).zip(entries).enumerate()
            {
                if let Some(soon) =
                    rows.get(index + LOOK_AHEAD).map(|row| row.wrapping_sub(first_row as u32))
                {
                    prefetch(positions, soon);
                    prefetch(velocities, soon);
                    prefetch(hitboxes, soon);
                    prefetch(accelerations, soon);
                    prefetch(masses, soon);
                    prefetch(entities, soon);
                    prefetch(ids, soon);
                }
                let row = (row as usize).wrapping_sub(first_row);
                let Some(id) = ids.get(row) else { continue };
                *body = SweptBody {
                    path: Path::straight(positions[row].0, velocities[row].0),
                    hitbox: hitboxes[row].on(layers.map(|own| &own[row])),
                    applied_acceleration: accelerations[row].0,
                    inverse_mass: masses[row].0.recip(),
                    restitution: restitutions
                        .map_or(context.settings.restitution, |own| own[row].0),
                    id: id.0,
                    entity: entities[row],
                    is_linked: crowd.table.holds(id.0),
                    was_still: velocities[row].0 == DVec2::ZERO,
                    cell: layout.cell_for(positions[row].0, velocities[row].0, window.length()),
                    ..default()
                };
                if let Some(spins) = spins {
                    let parts = (inertias.map(|own| &own[row]), Some(&spins[row]));
                    let Rotor { inertia, surface_speed, .. } =
                        Rotor::of(parts, &hitboxes[row], context.settings);
                    (body.inertia, body.surface_speed) = (inertia, surface_speed);
                    body.was_still &= spins[row].rate == 0.0;
                }
                body.ring = ropes.and_then(|_| context.walls.ring_of(body.entity));
                match body.is_linked {
                    true => (body.mode, body.until) = (Mode::Deferred, context.span),
                    false => body.plan(context),
                }
                *entry = layout.entry(&body.bounds(window), body.cell);
            }
        });
        first_row += ids.len();
    }
    crowd.grid.file_oversize(|slot| crowd.bodies[slot as usize].filing(window));
}

/// Leaves [`Moved`] set on the bodies that the wall system is to pass over.
pub(super) fn scatter(
    bodies: &mut Bodies,
    context: &StepContext,
    threads: &Threads,
    crowd: &mut Crowd,
) {
    crowd.index_outcomes();
    let crowd = &*crowd;
    let mut first_row = 0;
    for (
        (entities, positions, velocities, counts, _, hitboxes, _),
        _,
        _,
        mut moved,
        (_, spins, ..),
    ) in bodies.contiguous_iter_mut().into_iter().flatten()
    {
        let (mut positions, mut velocities) = (Marked::new(positions), Marked::new(velocities));
        let mut counts = Marked::new(counts);
        let chunks = (positions.chunks(CHUNK).zip(velocities.chunks(CHUNK)))
            .zip(counts.chunks(CHUNK))
            .zip(moved.bypass_change_detection().chunks_mut(CHUNK))
            .enumerate();
        threads.for_each(
            chunks,
            |(chunk, (((mut positions, mut velocities), mut counts), moved))| {
                for (index, moved) in moved.iter_mut().enumerate() {
                    let row = first_row + chunk * CHUNK + index;
                    crowd.prefetch(row + 2 * LOOK_AHEAD);
                    let outcome = crowd.outcome(row, context);
                    moved.0 |= outcome.is_some();
                    if let Some(Outcome { end: Motion { position, velocity }, bounces, .. }) =
                        outcome
                    {
                        positions.set(index, Position(position));
                        velocities.set(index, Velocity(velocity));
                        counts.set(index, BounceCount(counts[index].0 + u64::from(bounces)));
                    }
                }
            },
        );
        if let Some(mut spins) = spins.map(Marked::new).as_mut().map(Marked::rows) {
            for (row, hitbox) in hitboxes.iter().enumerate() {
                if let Some(Outcome { rotor, .. }) = crowd.outcome(first_row + row, context) {
                    spins.set(row, spins[row].after(&rotor, hitbox.shape().inradius()));
                }
            }
        }
        first_row += entities.len();
    }
}

/// The same for a few `outcomes`, each with its row.
pub(super) fn scatter_some(bodies: &mut Bodies, outcomes: &[(u32, Outcome)]) {
    let mut first_row = 0;
    for (
        (entities, positions, velocities, counts, _, hitboxes, _),
        _,
        _,
        mut moved,
        (_, spins, ..),
    ) in bodies.contiguous_iter_mut().into_iter().flatten()
    {
        let mut columns = (Marked::new(positions), Marked::new(velocities), Marked::new(counts));
        let (mut positions, mut velocities) = (columns.0.rows(), columns.1.rows());
        let (mut counts, moved) = (columns.2.rows(), moved.bypass_change_detection());
        let mut spins = spins.map(Marked::new);
        for &(row, Outcome { end, rotor, bounces }) in outcomes {
            let row = (row as usize).wrapping_sub(first_row);
            if row < entities.len() {
                moved[row].0 = true;
                positions.set(row, Position(end.position));
                velocities.set(row, Velocity(end.velocity));
                counts.set(row, BounceCount(counts[row].0 + u64::from(bounces)));
                if let Some(mut spins) = spins.as_mut().map(Marked::rows) {
                    spins.set(row, spins[row].after(&rotor, hitboxes[row].shape().inradius()));
                }
            }
        }
        first_row += entities.len();
    }
}
