//! Follows each body through the counters' bins, along its true path.

use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::*};

use super::{Arrivals, Fate, zones::Sensed};
use crate::physics::{
    Hitbox, Motion, Position,
    geometry::{Bounds, Path},
    queries::sensor::{Entries, Entry, Region, Sensors},
};
use crate::scene::{Appearance, counter::Counter, limits};

/// Each body as the tick found it. A wall may move one by no path, and a zone may remove it.
#[derive(Resource, Default)]
pub(super) struct Starts(Vec<(Entity, DVec2, Appearance)>);

pub(super) fn note_starts(
    bodies: Query<(Entity, &Position, Option<&Appearance>), With<Hitbox>>,
    mut starts: ResMut<Starts>,
) {
    let all = bodies.iter().map(|(body, at, look)| (body, at.0, look.copied().unwrap_or_default()));
    starts.0.extend(all);
}

/// An emitter's body has already flown straight for its `age`.
pub(super) fn note_birth(
    world: &mut World,
    (body, look): (Entity, Appearance),
    now: Motion,
    age: f64,
) {
    if !world.resource::<Sensed>().has_counters() {
        return;
    }
    let (path, mut way) =
        (Path::straight(now.position - now.velocity * age, now.velocity), Vec::new());
    world.resource::<Sensors>().sweep_regions(body, (&path, 0.0, age), &mut way);
    world.resource_mut::<Entries>().regions.append(&mut way);
    world.resource_mut::<Starts>().0.push((body, path.position, look));
}

pub(super) fn count_entries(
    sensors: Res<Sensors>,
    sensed: Res<Sensed>,
    arrivals: Res<Arrivals>,
    mut entries: ResMut<Entries>,
    mut starts: ResMut<Starts>,
    positions: Query<&Position>,
    mut counters: Query<&mut Counter>,
) {
    entries.regions.sort_by_key(|entry| entry.body);
    let ways: EntityHashMap<&[Entry]> =
        entries.regions.chunk_by(|a, b| a.body == b.body).map(|way| (way[0].body, way)).collect();
    let removed = arrivals.0.iter().filter(|arrival| arrival.fate != Fate::Gem);
    let removed: EntityHashMap<_> = removed.map(|it| (it.body, (it.time, it.position))).collect();
    // For each counter, how many more entries each bin has than the one before.
    let steps = |sensor: &Region| vec![0; sensor.bins.map_or(0, |bins| bins + 1)];
    let mut steps: Vec<Vec<i64>> = sensors.regions().iter().map(steps).collect();
    for (body, start, look) in starts.0.drain(..) {
        let way = ways.get(&body).copied().unwrap_or_default();
        let last =
            || positions.get(body).map_or(way.last().map_or(start, |it| it.position), |it| it.0);
        let (until, end) = removed.get(&body).copied().unwrap_or_else(|| (f64::INFINITY, last()));
        let widen =
            |area: Bounds, it: &Entry| area.union(Bounds::between(it.position, it.position));
        sensors.near(way.iter().fold(Bounds::between(start, end), widen), |sensor| {
            let counter = sensed.counter(sensor).and_then(|entity| counters.get(entity).ok());
            if let Some(counter) = counter.filter(|counter| counter.counts(Some(&look))) {
                let own = way.iter().filter(|it| it.sensor == sensor && it.time <= until);
                let places = own.map(|it| it.position).chain([end]);
                follow(counter, start, places, &mut steps[sensor]);
            }
        });
    }
    for (sensor, steps) in
        steps.iter().enumerate().filter(|(_, it)| it.iter().any(|&step| step != 0))
    {
        let Some(mut counter) = sensed.counter(sensor).and_then(|it| counters.get_mut(it).ok())
        else {
            continue;
        };
        counter.entered.resize(steps.len() - 1, 0);
        let mut more = 0;
        for (entered, step) in counter.entered.iter_mut().zip(steps) {
            more += step;
            *entered = entered.saturating_add_signed(more).min(limits::HIGHEST_COUNT);
        }
    }
    drop(ways);
    entries.regions.clear();
}

/// A body that goes from one bin to another passes through all between them.
fn follow(counter: &Counter, start: DVec2, places: impl Iterator<Item = DVec2>, steps: &mut [i64]) {
    let mut known = counter.bin_at(start);
    for bin in places.map(|place| counter.bin_at(place)) {
        let entered = match (std::mem::replace(&mut known, bin), bin) {
            (_, None) => continue,
            (None, Some(to)) => to..to + 1,
            (Some(from), Some(to)) if from < to => from + 1..to + 1,
            (Some(from), Some(to)) => to..from,
        };
        steps[entered.start] += 1;
        steps[entered.end] -= 1;
    }
}
