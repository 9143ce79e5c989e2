//! Which bodies are in each sensor, and when they came and went.

use bevy::{ecs::entity::MapEntities, math::DVec2, platform::collections::HashMap, prelude::*};

use crate::physics::{
    BodyId, Clock, CollisionLayers, Hitbox, Occupants, Position, Sensor, SensorEntered, SensorLeft,
    Valid, Velocity, WorldSettings,
    body_collision::links::Links,
    components::sensor::Occupant,
    sensors::{Entries, PlacedSensor, Sensors, Stay},
    storage::columns::WithDisabled,
    tolerances::INSTANT,
};

pub(crate) fn place_sensors(
    all: Query<(Entity, &Sensor, &Position, Option<&CollisionLayers>), Valid>,
    carriers: Query<&Velocity, With<Hitbox>>,
    settings: Res<WorldSettings>,
    mut sensors: ResMut<Sensors>,
) {
    let all = || {
        let valid = all.iter().filter(|(_, sensor, ..)| sensor.shape.is_valid());
        valid.map(|(entity, sensor, &Position(center), layers)| {
            let velocity = carriers.get(entity).map_or(DVec2::ZERO, |velocity| velocity.0);
            let travel = velocity * settings.tick_seconds();
            PlacedSensor { entity, center, velocity, travel, shape: sensor.shape.on(layers) }
        })
    };
    if !all().eq(sensors.shapes.iter().copied()) {
        sensors.set_shapes(all().collect());
    }
}

/// The exits from the sensors that have been despawned or removed since the latest tick.
#[derive(Resource, Clone, Default, MapEntities)]
#[component(map_entities)]
pub(in crate::physics) struct Departures(#[entities] Vec<Crossing>);

pub(in crate::physics) fn note_removed_sensor(
    removal: On<Remove, Sensor>,
    mut sensors: WithDisabled<(&Position, &mut Occupants)>,
    mut departures: ResMut<Departures>,
    mut placed: ResMut<Sensors>,
) {
    let sensor = removal.entity;
    if let Ok((&Position(center), mut occupants)) = sensors.get_mut(sensor)
        && !occupants.is_empty()
    {
        // If the same sensor is put back, it must count as new, and wake its sleepers.
        placed
            .shapes
            .iter_mut()
            .filter(|it| it.entity == sensor)
            .for_each(|it| it.entity = Entity::PLACEHOLDER);
        let exit = |occupant| Crossing { sensor, occupant, time: 0.0, is_inward: false, center };
        departures.0.extend(occupants.0.drain(..).map(exit));
    }
}

/// A body's entry into a sensor, or its exit.
#[derive(Clone, Copy, MapEntities)]
struct Crossing {
    #[entities]
    sensor: Entity,
    #[entities]
    occupant: Occupant,
    time: f64,
    is_inward: bool,
    /// The sensor's centre breaks ties in a way that does not depend on the entities.
    center: DVec2,
}

pub(in crate::physics) fn report_occupants(
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    mut entries: ResMut<Entries>,
    links: Res<Links>,
    mut departures: ResMut<Departures>,
    mut sensors: WithDisabled<(Entity, &Position, &mut Occupants)>,
    ids: Query<&BodyId>,
    mut entered: MessageWriter<SensorEntered>,
    mut left: MessageWriter<SensorLeft>,
    mut commands: Commands,
) {
    let stays = &mut entries.stays;
    stays.sort_by(|a, b| {
        (a.sensor, a.body).cmp(&(b.sensor, b.body)).then(a.ends[0].0.total_cmp(&b.ends[0].0))
    });
    let mut crossings = std::mem::take(&mut departures.0);
    for (sensor, center, mut occupants) in sensors.iter_mut() {
        let own = &stays[stays.partition_point(|stay| stay.sensor < sensor)..];
        let own = &own[..own.partition_point(|stay| stay.sensor == sensor)];
        let mut pass = |occupant, time, is_inward| {
            crossings.push(Crossing { sensor, occupant, time, is_inward, center: center.0 })
        };
        // A sleeper is not swept. It would have been woken if it or the sensor had changed.
        let (mut after, awake): (Vec<Occupant>, Vec<_>) =
            occupants.0.iter().partition(|it| links.has_slept(it.body));
        let mut before: HashMap<_, _> = awake.into_iter().map(|it| (it.body, it)).collect();
        for way in own.chunk_by(|a, b| a.body == b.body) {
            if let Ok(&id) = ids.get(way[0].body) {
                let known = before.remove(&way[0].body);
                after.extend(follow(id, known, way, settings.tick_seconds(), &mut pass));
            }
        }
        before.into_values().for_each(|gone| pass(gone, 0.0, false));
        after.sort_unstable_by_key(|occupant| occupant.id);
        occupants.set_if_neq(Occupants(after));
    }
    stays.clear();
    crossings.sort_by(|a, b| {
        let order = a.time.total_cmp(&b.time).then(a.occupant.id.cmp(&b.occupant.id));
        order.then(a.center.x.total_cmp(&b.center.x)).then(a.center.y.total_cmp(&b.center.y))
    });
    let start = (clock.ticks - 1) as f64 / settings.tick_rate;
    for Crossing { sensor, occupant, time, is_inward, .. } in crossings {
        let (Occupant { body, position, .. }, time) = (occupant, start + time);
        if is_inward {
            entered.write(SensorEntered { sensor, body, time, position });
            commands.trigger(SensorEntered { sensor, body, time, position });
        } else {
            left.write(SensorLeft { sensor, body, time, position });
            commands.trigger(SensorLeft { sensor, body, time, position });
        }
    }
}

/// Joins one body's stays in one sensor over a tick of `span`. Returns the occupant if it ends inside.
fn follow(
    BodyId(id): BodyId,
    mut inside: Option<Occupant>,
    way: &[Stay],
    span: f64,
    pass: &mut impl FnMut(Occupant, f64, bool),
) -> Option<Occupant> {
    let mut until = (0.0, inside.map_or(DVec2::ZERO, |occupant| occupant.position));
    for &Stay { body, ends: [(from, position), to], .. } in way {
        if let Some(occupant) = inside.take_if(|_| from > until.0 + INSTANT) {
            pass(Occupant { position: until.1, ..occupant }, until.0, false);
        }
        if inside.is_none() {
            pass(*inside.insert(Occupant { id, body, position }), from, true);
        }
        until = if to.0 >= until.0 { to } else { until };
    }
    if let Some(occupant) = inside.take_if(|_| span > until.0 + INSTANT) {
        pass(Occupant { position: until.1, ..occupant }, until.0, false);
    }
    inside
}
