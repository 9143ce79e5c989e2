//! Which bodies are in each sensor, and when they came and went.

use bevy::{ecs::entity::MapEntities, math::DVec2, platform::collections::HashMap, prelude::*};

use super::{Entries, Placed, Sensors, Stay};
use crate::physics::{
    BodyId, Clock, CollisionLayers, Hitbox, Position, Velocity, WorldSettings,
    diagnostics::audit::Valid, tolerances::INSTANT,
};

/// A shape at the entity's [`Position`], which notes the bodies that overlap it and stops none.
///
/// It follows each body's true path, so no speed skips it. On a body, it leaves that body out, and keeps
/// through a tick the velocity that the body began it with. Any other stands still, and may be moved between ticks.
/// [`CollisionLayers`] choose what it notes.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// let mut app = App::new();
/// let world = app.add_plugins(PhysicsPlugin::default()).world_mut();
/// world.spawn((Sensor::circle(0.1), Position(DVec2::X)));
/// world.spawn((Hitbox::Circle { radius: 0.2 }, Velocity(DVec2::new(100.0, 0.0))));
/// world.run_schedule(FixedUpdate);
/// let left = world.resource_mut::<Messages<SensorLeft>>().drain().next().unwrap();
/// assert!((left.time - 0.013).abs() < 1e-9);
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Position = Position::PLACEHOLDER, Occupants)]
#[non_exhaustive]
pub struct Sensor {
    /// A circle or an upright box.
    pub shape: Hitbox,
}

impl Sensor {
    /// Of this radius in metres.
    pub fn circle(radius: f64) -> Self {
        Self { shape: Hitbox::Circle { radius } }
    }

    /// Of this width and height in metres.
    pub fn rectangle(size: DVec2) -> Self {
        Self { shape: Hitbox::Box { size } }
    }
}

/// The bodies that were in a [`Sensor`] at the end of the latest tick.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[component(clone_behavior = Ignore)]
pub struct Occupants(#[entities] Vec<Occupant>);

#[derive(Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
struct Occupant {
    id: u64,
    #[entities]
    body: Entity,
    /// Where the body came in.
    position: DVec2,
}

impl Occupants {
    /// The oldest body first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.0.iter().map(|occupant| occupant.body)
    }

    /// Whether this body is one of them.
    pub fn contains(&self, body: Entity) -> bool {
        self.iter().any(|occupant| occupant == body)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A body has begun to overlap a [`Sensor`]. It is a message, and an event for the sensor's observers.
///
/// They come in time order. A body that appears in a sensor enters it as its next tick starts.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SensorEntered {
    /// The entity with the [`Sensor`].
    #[event_target]
    pub sensor: Entity,
    /// The body.
    pub body: Entity,
    /// The simulated time, in seconds.
    pub time: f64,
    /// The body's centre then, in metres.
    pub position: DVec2,
}

/// A body has ceased to overlap a [`Sensor`]. It is a message, and an event for the sensor's observers.
///
/// They come in time order. A body that is despawned or put elsewhere leaves as the next tick starts.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SensorLeft {
    /// The entity with the [`Sensor`].
    #[event_target]
    pub sensor: Entity,
    /// The body, which may be gone.
    pub body: Entity,
    /// The simulated time, in seconds.
    pub time: f64,
    /// The body's centre then, in metres. For one that left by no path, it is where that came in.
    pub position: DVec2,
}

type Parts<'a> = (Entity, &'a Sensor, &'a Position, Option<&'a CollisionLayers>);

pub(crate) fn place_sensors(
    all: Query<Parts, Valid>,
    carriers: Query<&Velocity, With<Hitbox>>,
    settings: Res<WorldSettings>,
    mut sensors: ResMut<Sensors>,
) {
    let all = || {
        let sound = all.iter().filter(|(_, sensor, ..)| sensor.shape.is_valid());
        sound.map(|(entity, sensor, &Position(center), layers)| {
            let velocity = carriers.get(entity).map_or(DVec2::ZERO, |velocity| velocity.0);
            let travel = velocity * settings.tick_seconds();
            Placed { entity, center, velocity, travel, shape: sensor.shape.on(layers) }
        })
    };
    if !all().eq(sensors.shapes.iter().copied()) {
        sensors.set_shapes(all().collect());
    }
}

/// A body's entry into a sensor, or its exit.
struct Passage {
    sensor: Entity,
    occupant: Occupant,
    time: f64,
    is_inward: bool,
    /// The sensor's centre breaks ties in a way that does not depend on the entities.
    center: DVec2,
}

pub(crate) fn report_occupants(
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    mut entries: ResMut<Entries>,
    mut sensors: Query<(Entity, &Position, &mut Occupants)>,
    ids: Query<&BodyId>,
    mut entered: MessageWriter<SensorEntered>,
    mut left: MessageWriter<SensorLeft>,
    mut commands: Commands,
) {
    let stays = &mut entries.stays;
    stays.sort_by(|a, b| {
        (a.sensor, a.body).cmp(&(b.sensor, b.body)).then(a.ends[0].0.total_cmp(&b.ends[0].0))
    });
    let mut passages = Vec::new();
    for (sensor, center, mut occupants) in &mut sensors {
        let own = &stays[stays.partition_point(|stay| stay.sensor < sensor)..];
        let own = &own[..own.partition_point(|stay| stay.sensor == sensor)];
        let mut pass = |occupant, time, is_inward| {
            passages.push(Passage { sensor, occupant, time, is_inward, center: center.0 })
        };
        let mut before: HashMap<_, _> = occupants.0.iter().map(|it| (it.body, *it)).collect();
        let mut after = Vec::new();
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
    passages.sort_by(|a, b| {
        let order = a.time.total_cmp(&b.time).then(a.occupant.id.cmp(&b.occupant.id));
        order.then(a.center.x.total_cmp(&b.center.x)).then(a.center.y.total_cmp(&b.center.y))
    });
    let start = (clock.ticks - 1) as f64 / settings.tick_rate;
    for Passage { sensor, occupant, time, is_inward, .. } in passages {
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
