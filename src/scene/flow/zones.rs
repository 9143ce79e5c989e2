//! What zones do to the bodies that enter them, in time order.

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    math::DVec2,
    prelude::*,
};

use crate::physics::{
    BodyId, Bounce, Clock, Hitbox, Inertia, Removals, Spin, Teleported, Wheel, WorldSettings,
    sensors::{Entries, Entry, Region, Sensors},
};
use crate::scene::{
    Switch,
    counter::Counter,
    fixture::{FixtureId, Role, Sense, Zone},
};

/// What the zones did in the latest tick, in time order.
#[derive(Resource, Default)]
pub(crate) struct Arrivals(pub Vec<Arrival>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrival {
    pub zone: FixtureId,
    pub body: Entity,
    /// In seconds from the start of the tick.
    pub time: f64,
    /// Where the body's centre entered it.
    pub position: DVec2,
    pub fate: Fate,
}

/// What a [`Zone`] does with a body. Of zones that a body enters at one instant, the one that is
/// listed first here acts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Fate {
    /// The body is in a gem. Only this fate lets the body go on, and it comes in each tick that
    /// the body spends there.
    Gem,
    /// The body is lost.
    Hazard,
    /// The body is saved.
    Goal,
    /// The body has reached a goal, but not as a wheel that turns the right way.
    WrongWay,
    /// The body is removed.
    Drain,
}

/// A body's centre has come into a [`Zone`]. The messages come in time order.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ZoneEntered {
    /// The entity with the [`Zone`].
    pub zone: Entity,
    /// The body. Unless the zone is a gem, it is despawned as the tick ends.
    pub body: Entity,
    /// The simulated time, in seconds.
    pub time: f64,
    /// The body's centre then, in metres.
    pub position: DVec2,
    /// What becomes of it.
    pub fate: Fate,
}

impl Arrivals {
    pub fn gems(&self) -> impl Iterator<Item = FixtureId> {
        self.0.iter().filter(|arrival| arrival.fate == Fate::Gem).map(|arrival| arrival.zone)
    }
}

/// The entity behind each of the [`Sensors`]. The zones come first, then the switches that are not
/// set, and then the counters.
#[derive(Resource, Default)]
pub(super) struct SensorOwners {
    zones: Vec<(FixtureId, Zone, Entity)>,
    switches: Vec<Entity>,
    counters: Vec<Entity>,
}

impl SensorOwners {
    pub fn has_counters(&self) -> bool {
        !self.counters.is_empty()
    }

    pub fn counter(&self, sensor: usize) -> Option<Entity> {
        self.counters.get(sensor.checked_sub(self.zones.len() + self.switches.len())?).copied()
    }

    pub fn switch(&self, sensor: usize) -> Option<Entity> {
        self.switches.get(sensor.checked_sub(self.zones.len())?).copied()
    }
}

pub(super) fn place_sensors(
    zones: Query<(&FixtureId, &Zone, Entity)>,
    switches: Query<(Entity, &Switch)>,
    counters: Query<(Entity, &Counter)>,
    mut owners: ResMut<SensorOwners>,
    mut sensors: ResMut<Sensors>,
) {
    let zones = || zones.iter().map(|(&id, &zone, entity)| (id, zone, entity));
    let switches = || switches.iter().filter(|(_, switch)| !switch.is_set());
    let all = || {
        let whole = zones().map(|(_, zone, _)| zone.region).chain(switches().map(|it| it.1.region));
        let whole = whole.map(|region| Region { region, bins: None });
        whole.chain(counters.iter().map(|(_, counter)| counter.sensor()))
    };
    if !zones().eq(owners.zones.iter().copied()) || !all().eq(sensors.regions().iter().copied()) {
        owners.zones = zones().collect();
        sensors.set_regions(all().collect());
    }
    owners.switches.clear();
    owners.switches.extend(switches().map(|(entity, _)| entity));
    owners.counters.clear();
    owners.counters.extend(counters.iter().map(|(entity, _)| entity));
}

type EnteringBody<'a> =
    (&'a BodyId, &'a Hitbox, Option<&'a Wheel>, Option<&'a Inertia>, Option<&'a Spin>);

/// This system runs while each [`Wheel`] is still as the tick found it, and each [`Spin`] as the tick left it.
pub(super) fn enter_zones(
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    owners: Res<SensorOwners>,
    bodies: Query<EnteringBody>,
    mut bounces: MessageReader<Bounce>,
    mut teleports: MessageReader<Teleported>,
    mut messages: MessageWriter<ZoneEntered>,
    mut entries: ResMut<Entries>,
    mut arrivals: ResMut<Arrivals>,
    mut removals: ResMut<Removals>,
) {
    let zone_of = |entry: &Entry| owners.zones[entry.sensor];
    let mut entries: Vec<_> =
        entries.regions.extract_if(.., |it| it.sensor < owners.zones.len()).collect();
    // Only a body's first entry in a tick counts. How many more it has depends on the threads.
    entries.sort_by_key(|entry| (entry.body, entry.sensor));
    entries.dedup_by_key(|entry| (entry.body, entry.sensor));
    let mut bounces_by_body: EntityHashMap<Vec<&Bounce>> = (entries.iter())
        .filter(|entry| zone_of(entry).1.sense.is_some())
        .map(|entry| (entry.body, Vec::new()))
        .collect();
    if bounces_by_body.is_empty() {
        bounces.clear();
    }
    for bounce in bounces.read() {
        bounces_by_body.entry(bounce.body).and_modify(|own| own.push(bounce));
    }
    let passages =
        Vec::from_iter(teleports.read().filter(|it| bounces_by_body.contains_key(&it.body)));
    let judge = |entry: Entry| {
        let (&id, hitbox, wheel, inertia, spin) = bodies.get(entry.body).ok()?;
        let (zone, Zone { role, sense, .. }, _) = zone_of(&entry);
        let sense_on_entry = || {
            let (wheel, bounces) = (wheel?, &bounces_by_body[&entry.body]);
            let now = clock.seconds(&settings) + entry.time;
            let (earlier, later) = bounces.split_at(bounces.partition_point(|it| it.time < now));
            match spin.filter(|_| Inertia::of(inertia, hitbox, &settings) > 0.0) {
                Some(spin) => Sense::of_spin(later.first().map_or(spin.rate, |it| it.spin_before)),
                None => {
                    let passed =
                        passages.iter().filter(|it| it.body == entry.body && it.time <= now);
                    let wheel = wheel.on_reaching(
                        entry.position,
                        earlier.iter().copied(),
                        passed.map(|&&passage| passage).collect(),
                        hitbox,
                        settings.reverse_angle,
                    );
                    Some(Sense::of_wheel(&wheel))
                }
            }
        };
        let turns_right = sense.is_none() || sense == sense_on_entry();
        let fate = match role {
            Role::Gem => turns_right.then_some(Fate::Gem)?,
            Role::Hazard => Fate::Hazard,
            Role::Goal if turns_right => Fate::Goal,
            Role::Goal => Fate::WrongWay,
            Role::Drain => Fate::Drain,
        };
        Some((entry, (fate, id, zone)))
    };
    let mut judged: Vec<_> = entries.into_iter().filter_map(judge).collect();
    judged.sort_unstable_by(|a, b| a.0.time.total_cmp(&b.0.time).then(a.1.cmp(&b.1)));
    arrivals.0.clear();
    let mut removed = EntityHashSet::default();
    for (Entry { body, time, position, sensor, .. }, (fate, _, zone)) in judged {
        if !removed.contains(&body) {
            arrivals.0.push(Arrival { zone, body, time, position, fate });
            let (zone, time) = (owners.zones[sensor].2, clock.seconds(&settings) + time);
            messages.write(ZoneEntered { zone, body, time, position, fate });
            if fate != Fate::Gem {
                removed.insert(body);
                removals.requested.push(body);
            }
        }
    }
}
