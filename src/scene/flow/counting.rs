//! Follows each body through the counters' bins, along its true path.

use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::*};

use super::{Arrivals, Fate, zones::SensorOwners};
use crate::physics::{
    Hitbox, Motion, Position,
    geometry::{Bounds, Path},
    sensors::{Entries, Entry, Region, Sensors},
};
use crate::scene::{Appearance, counter::Counter, limits};

/// Each body at the start of the tick. A wall may push a body with no path, and a zone may remove it.
#[derive(Resource, Default)]
pub(super) struct StartPositions(Vec<(Entity, DVec2, Appearance)>);

pub(super) fn record_start_positions(
    bodies: Query<(Entity, &Position, Option<&Appearance>), With<Hitbox>>,
    mut starts: ResMut<StartPositions>,
) {
    let all = bodies.iter().map(|(body, at, look)| (body, at.0, look.copied().unwrap_or_default()));
    // This is quicker than `extend`, which asks a query for one row at a time.
    all.for_each(|start| starts.0.push(start));
}

/// An emitted body has already flown straight for `age` seconds.
pub(super) fn record_emission(
    world: &mut World,
    body: Entity,
    look: Appearance,
    now: Motion,
    age: f64,
) {
    if !world.resource::<SensorOwners>().has_counters() {
        return;
    }
    let path = Path::straight(now.position - now.velocity * age, now.velocity);
    let mut crossings = Vec::new();
    world.resource::<Sensors>().sweep_regions(body, &path, 0.0, age, &mut crossings);
    world.resource_mut::<Entries>().regions.append(&mut crossings);
    world.resource_mut::<StartPositions>().0.push((body, path.position, look));
}

pub(super) fn count_entries(
    sensors: Res<Sensors>,
    owners: Res<SensorOwners>,
    arrivals: Res<Arrivals>,
    mut entries: ResMut<Entries>,
    mut starts: ResMut<StartPositions>,
    positions: Query<(Entity, &Position), With<Hitbox>>,
    mut counters: Query<&mut Counter>,
    mut is_noted: Local<Vec<bool>>,
) {
    entries.regions.sort_by_key(|entry| entry.body);
    let crossings_by_body: EntityHashMap<&[Entry]> = entries
        .regions
        .chunk_by(|a, b| a.body == b.body)
        .map(|crossings| (crossings[0].body, crossings))
        .collect();
    let removed = arrivals.0.iter().filter(|arrival| arrival.fate != Fate::Gem);
    let removed: EntityHashMap<_> = removed.map(|it| (it.body, (it.time, it.position))).collect();
    // For each counter, how many more entries each bin has than the one before.
    let differences = |sensor: &Region| vec![0; sensor.bins.map_or(0, |bins| bins + 1)];
    let mut differences: Vec<Vec<i64>> = sensors.regions().iter().map(differences).collect();
    // Every body is tested against these two maps, which is far quicker by its index.
    is_noted.fill(false);
    for body in crossings_by_body.keys().chain(removed.keys()) {
        let (index, count) = (body.index_u32() as usize, is_noted.len());
        is_noted.resize(count.max(index + 1), false);
        is_noted[index] = true;
    }
    // Most bodies are in the rows that they began in, which spares looking them up.
    let tables = positions.contiguous_iter().into_iter().flatten();
    let mut rows = tables.flat_map(|(bodies, positions)| bodies.iter().copied().zip(positions));
    for (body, start, look) in starts.0.drain(..) {
        let row = rows.next().filter(|row| row.0 == body).or_else(|| positions.get(body).ok());
        let now = row.map(|(_, position)| position.0);
        let is_noted = is_noted.get(body.index_u32() as usize) == Some(&true);
        if !is_noted && now.is_some_and(|end| !changes_bin(&sensors, start, end)) {
            continue;
        }
        let crossings = crossings_by_body.get(&body).copied().unwrap_or_default();
        let last = || now.or(crossings.last().map(|it| it.position)).unwrap_or(start);
        let (until, end) = removed.get(&body).copied().unwrap_or_else(|| (f64::INFINITY, last()));
        let widen =
            |area: Bounds, it: &Entry| area.union(Bounds::between(it.position, it.position));
        sensors.near(crossings.iter().fold(Bounds::between(start, end), widen), |sensor| {
            let counter = owners.counter(sensor).and_then(|entity| counters.get(entity).ok());
            if let Some(counter) = counter.filter(|counter| counter.counts(Some(&look))) {
                let own = crossings.iter().filter(|it| it.sensor == sensor && it.time <= until);
                let places = own.map(|it| (it.position, it.is_jump)).chain([(end, false)]);
                add_entries(counter, start, places, &mut differences[sensor]);
            }
        });
    }
    for (sensor, differences) in differences
        .iter()
        .enumerate()
        .filter(|(_, it)| it.iter().any(|&difference| difference != 0))
    {
        let Some(mut counter) = owners.counter(sensor).and_then(|it| counters.get_mut(it).ok())
        else {
            continue;
        };
        counter.entered.resize(differences.len() - 1, 0);
        let mut more = 0;
        for (entered, difference) in counter.entered.iter_mut().zip(differences) {
            more += difference;
            *entered = entered.saturating_add_signed(more).min(limits::HIGHEST_COUNT);
        }
    }
    drop(crossings_by_body);
    entries.regions.clear();
}

#[inline]
fn changes_bin(sensors: &Sensors, start: DVec2, end: DVec2) -> bool {
    let (area, mut changes) = (Bounds::between(start, end), false);
    if sensors.may_reach(&area) {
        sensors.near(area, |sensor| {
            let Region { region, bins } = sensors.regions()[sensor];
            changes |=
                bins.is_some_and(|bins| region.bin_at(bins, start) != region.bin_at(bins, end));
        });
    }
    changes
}

/// A body that goes from one bin to another passes through all between them, unless it jumps
/// there. Each of the `places` says whether it did.
fn add_entries(
    counter: &Counter,
    start: DVec2,
    places: impl Iterator<Item = (DVec2, bool)>,
    differences: &mut [i64],
) {
    let mut previous = counter.bin_at(start);
    for (bin, is_jump) in places.map(|(place, is_jump)| (counter.bin_at(place), is_jump)) {
        let entered = match (std::mem::replace(&mut previous, bin), bin) {
            (_, None) => continue,
            (None, Some(to)) => to..to + 1,
            (Some(from), Some(to)) if is_jump && from != to => to..to + 1,
            (Some(from), Some(to)) if from < to => from + 1..to + 1,
            (Some(from), Some(to)) => to..from,
        };
        differences[entered.start] += 1;
        differences[entered.end] -= 1;
    }
}
