//! Copies bodies out of the ECS's columns, sorted by place, and writes the moved ones back.

use bevy::{math::DVec2, prelude::default};

use super::{
    crowd::{BATCH, Crowd, Outcome},
    grid::{Layout, SizeHistogram},
    swept_body::{Mode, SweptBody},
    window::Window,
};
use crate::physics::{
    BodyId, Rotor, Threads,
    components::body::Moved,
    geometry::{Bounds, Path},
    storage::{
        buffers::prefetch,
        columns::{BodyColumns, Columns},
        marking::{Marked, MotionRows},
        threads::CHUNK,
    },
    walls::StepContext,
};

/// About this many bodies are enough to size the grid.
const SAMPLE_SIZE: usize = 1024;
/// Rows are read out of order, so each is fetched this many bodies early.
const LOOK_AHEAD: usize = 12;

pub(super) type Bodies<'w, 's> =
    Columns<'w, 's, (BodyColumns, &'static BodyId, &'static mut Moved)>;

/// What a sample of the bodies will do in a span of time.
struct Sample {
    radii_travelled: SizeHistogram,
    half_sizes: SizeHistogram,
    area: Bounds,
}

fn take_sample(bodies: &Bodies, count: usize, span: f64) -> Sample {
    let mut sample =
        Sample { radii_travelled: default(), half_sizes: default(), area: Bounds::EMPTY };
    // The sample is picked by id, so that it does not depend on the order of the rows.
    let cutoff = (u64::MAX / count.max(1) as u64).saturating_mul(SAMPLE_SIZE as u64);
    let is_picked = |id: BodyId| id.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) <= cutoff;
    for (table, ids, asleep) in bodies.contiguous_iter().into_iter().flatten() {
        let picked = (0..ids.len()).filter(|&row| count <= SAMPLE_SIZE || is_picked(ids[row]));
        for row in picked.filter(|&row| !asleep[row].0) {
            let travel = table.velocities[row].abs().max_element() * span;
            let radius = table.hitboxes[row].half_size().max_element();
            sample.radii_travelled.add(travel / radius);
            sample.half_sizes.add(radius + 0.5 * travel);
            sample.area = sample.area.union(Bounds::around(table.positions[row].0, DVec2::ZERO));
        }
    }
    sample
}

/// Chooses the tick's windows and its grid, and sorts the bodies into the grid. `awake` is their
/// number.
pub(super) fn sort(
    bodies: &Bodies,
    awake: usize,
    context: &StepContext,
    threads: &Threads,
    crowd: &mut Crowd,
) {
    let mut sample = take_sample(bodies, awake, context.span);
    crowd.window = Window::first(context.span, awake, sample.radii_travelled.quantile(0.75));
    if !crowd.window.is_whole() {
        sample = take_sample(bodies, awake, crowd.window.length());
    }
    let layout = Layout::new(context.walls.extent(), sample.area.size(), &sample.half_sizes, awake);
    let span = crowd.window.length();
    crowd.keys.resize(bodies.count(), 0);
    crowd.ranks.clear();
    let mut rest = &mut crowd.keys[..];
    for (table, ids, asleep) in bodies.contiguous_iter().into_iter().flatten() {
        let (positions, velocities) = (table.positions, table.velocities);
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
    let tables = bodies.contiguous_iter().into_iter().flatten();
    for (table, ids, _) in tables.filter(|(_, ids, _)| !ids.is_empty()) {
        let (positions, velocities, hitboxes) = (table.positions, table.velocities, table.hitboxes);
        crowd.has_spin |= table.spins.is_some();
        crowd.has_layers |= table.layers.is_some();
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
                    prefetch(table.accelerations, soon);
                    prefetch(table.masses, soon);
                    prefetch(table.entities, soon);
                    prefetch(ids, soon);
                }
                let row = (row as usize).wrapping_sub(first_row);
                let Some(id) = ids.get(row) else { continue };
                *body = SweptBody {
                    path: Path::straight(positions[row].0, velocities[row].0),
                    hitbox: hitboxes[row].on(table.layers.map(|own| &own[row])),
                    applied_acceleration: table.accelerations[row].0,
                    inverse_mass: table.masses[row].0.recip(),
                    restitution: table
                        .restitutions
                        .map_or(context.settings.restitution, |own| own[row].0),
                    id: id.0,
                    entity: table.entities[row],
                    is_linked: crowd.table.holds(id.0),
                    was_still: velocities[row].0 == DVec2::ZERO,
                    cell: layout.cell_for(positions[row].0, velocities[row].0, window.length()),
                    ..default()
                };
                if let Some(spins) = table.spins {
                    let parts = (table.inertias.map(|own| &own[row]), Some(&spins[row]));
                    let Rotor { inertia, surface_speed, .. } =
                        Rotor::of(parts, &hitboxes[row], context.settings);
                    (body.inertia, body.surface_speed) = (inertia, surface_speed);
                    body.was_still &= spins[row].rate == 0.0;
                }
                body.ring = table.ropes.and_then(|_| context.walls.ring_of(body.entity));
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

/// Writes the moved bodies back, and sets [`Moved`] so that the wall system skips them.
pub(super) fn scatter(
    bodies: &mut Bodies,
    context: &StepContext,
    threads: &Threads,
    crowd: &mut Crowd,
) {
    crowd.index_outcomes();
    let crowd = &*crowd;
    let mut first_row = 0;
    for (table, _, mut moved) in bodies.contiguous_iter_mut().into_iter().flatten() {
        let mut positions = Marked::new(table.positions);
        let mut velocities = Marked::new(table.velocities);
        let mut counts = Marked::new(table.counts);
        let chunks = MotionRows::chunks(&mut positions, &mut velocities, &mut counts, CHUNK)
            .zip(moved.bypass_change_detection().chunks_mut(CHUNK));
        threads.for_each(chunks.enumerate(), |(chunk, (mut motions, moved))| {
            for (index, moved) in moved.iter_mut().enumerate() {
                let row = first_row + chunk * CHUNK + index;
                crowd.prefetch(row + 2 * LOOK_AHEAD);
                let outcome = crowd.outcome(row, context);
                moved.0 |= outcome.is_some();
                if let Some(Outcome { end, bounces, .. }) = outcome {
                    motions.set(index, end, bounces.into());
                }
            }
        });
        if let Some(mut spins) = table.spins.map(Marked::new).as_mut().map(Marked::rows) {
            for (row, hitbox) in table.hitboxes.iter().enumerate() {
                if let Some(Outcome { rotor, .. }) = crowd.outcome(first_row + row, context) {
                    spins.set(row, spins[row].after(&rotor, hitbox.shape().inradius()));
                }
            }
        }
        first_row += table.entities.len();
    }
}

/// As [`scatter`], for a few `outcomes`, each with its row.
pub(super) fn scatter_some(bodies: &mut Bodies, outcomes: &[(u32, Outcome)]) {
    let mut first_row = 0;
    for (table, _, mut moved) in bodies.contiguous_iter_mut().into_iter().flatten() {
        let mut positions = Marked::new(table.positions);
        let mut velocities = Marked::new(table.velocities);
        let (mut counts, mut spins) = (Marked::new(table.counts), table.spins.map(Marked::new));
        let mut motions = MotionRows {
            positions: positions.rows(),
            velocities: velocities.rows(),
            counts: counts.rows(),
        };
        let moved = moved.bypass_change_detection();
        for &(row, Outcome { end, rotor, bounces }) in outcomes {
            let row = (row as usize).wrapping_sub(first_row);
            if let Some(hitbox) = table.hitboxes.get(row) {
                moved[row].0 = true;
                motions.set(row, end, bounces.into());
                if let Some(mut spins) = spins.as_mut().map(Marked::rows) {
                    spins.set(row, spins[row].after(&rotor, hitbox.shape().inradius()));
                }
            }
        }
        first_row += table.entities.len();
    }
}
