//! Where each body is drawn: between its last two ticks, by way of any bounce or portal between them.

use bevy::{math::DVec2, prelude::*};

use crate::app::session::playback::Playback;
use crate::physics::{
    Bounce, Clock, Position, Teleported, Threads, WorldSettings, storage::threads::CHUNK,
};

/// The most bounces of one tick that are drawn exactly. In a larger crowd nobody could tell.
const BOUNCE_BUDGET: usize = 512;

/// A body's position before the latest tick.
#[derive(Component, Clone, Copy)]
pub(super) struct Previous(DVec2);

impl Default for Previous {
    /// A new body has no previous position, and is drawn where it is.
    fn default() -> Self {
        Self(DVec2::NAN)
    }
}

/// A body's position in this frame.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct Drawn(pub DVec2);

/// The latest tick's bounces, sorted by body and time. Each has its fraction of the tick and its
/// position. A passage through a portal is two of these at one time.
#[derive(Resource, Default)]
pub(super) struct LastBounces(Vec<(Entity, f64, DVec2)>);

pub(super) fn remember_positions(
    threads: Res<Threads>,
    mut bodies: Query<(&Position, &mut Previous)>,
) {
    for (positions, mut previous) in bodies.contiguous_iter_mut().into_iter().flatten() {
        let previous = previous.bypass_change_detection().chunks_mut(8 * CHUNK);
        threads.for_each(previous.zip(positions.chunks(8 * CHUNK)), |(previous, positions)| {
            for (previous, position) in previous.iter_mut().zip(positions) {
                previous.0 = position.0;
            }
        });
    }
}

pub(super) fn remember_bounces(
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    mut bounces: MessageReader<Bounce>,
    mut passages: MessageReader<Teleported>,
    mut last: ResMut<LastBounces>,
) {
    last.0.clear();
    let share = |time: f64| 1.0 - (clock.seconds(&settings) - time) * settings.tick_rate;
    // Even in a crowd, a body that flew across the arena would be seen.
    for passage in passages.read() {
        last.0.extend([passage.from, passage.to].map(|it| (passage.body, share(passage.time), it)));
    }
    if bounces.len() <= BOUNCE_BUDGET {
        last.0.extend(bounces.read().map(|it| (it.body, share(it.time), it.position)));
    }
    bounces.clear();
    last.0.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
}

pub(super) fn interpolate(
    playback: Res<Playback>,
    threads: Res<Threads>,
    bounces: Res<LastBounces>,
    mut bodies: Query<(&Previous, &Position, &mut Drawn)>,
) {
    let blend = playback.blend();
    for (previous, positions, mut drawn) in bodies.contiguous_iter_mut().into_iter().flatten() {
        let drawn = drawn.bypass_change_detection().chunks_mut(CHUNK);
        let chunks = drawn.zip(previous.chunks(CHUNK).zip(positions.chunks(CHUNK)));
        threads.for_each(chunks, |(drawn, (previous, positions))| {
            for (drawn, (from, to)) in drawn.iter_mut().zip(previous.iter().zip(positions)) {
                drawn.0 = if from.0.x.is_nan() { to.0 } else { from.0.lerp(to.0, blend) };
            }
        });
    }
    if playback.paused {
        return;
    }
    for stops in bounces.0.chunk_by(|a, b| a.0 == b.0) {
        let Ok((previous, position, mut drawn)) = bodies.get_mut(stops[0].0) else { continue };
        let passed = stops.partition_point(|&(_, share, _)| share <= blend);
        let stop = |index: usize| stops.get(index).map(|&(_, share, place)| (share, place));
        let (start, from) = passed.checked_sub(1).and_then(stop).unwrap_or((0.0, previous.0));
        let (end, to) = stop(passed).unwrap_or((1.0, position.0));
        if end > start && !from.is_nan() {
            drawn.0 = from.lerp(to, (blend - start) / (end - start));
        }
    }
}
