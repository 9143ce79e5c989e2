//! Finds the values that a program has put out of range, and sets their entities aside.

use bevy::{
    ecs::{
        change_detection::{ContiguousRef, Tick},
        query::QueryData,
        system::{SystemChangeTick, SystemParam},
    },
    math::DVec2,
    prelude::*,
};

use crate::physics::{
    Acceleration, AirDrag, BodyId, Control, Effects, Faulty, Friction, Gate, GravityScale, Hinge,
    Hitbox, Inertia, Mass, Portal, Position, Restitution, Rope, Seek, Sensor, SettingParts, Spin,
    Surface, Velocity, Wall, WallMotion, WallParts, WallPartsItem, WallShape, WorldSettings,
    storage::columns::Columns,
};

#[derive(Resource, Default)]
pub(crate) struct Audit {
    /// Whether anything unchecked can have changed the world. A scene file and an edit are checked.
    pub is_wanted: bool,
    /// When the simulation last moved bodies. Only later changes need a look.
    moved_at: Tick,
}

impl Audit {
    /// Tells whether a change has come since bodies last moved.
    pub(in crate::physics) fn is_new(&self, now: Tick) -> impl Fn(&Tick) -> bool + use<> {
        let span = now.get().wrapping_sub(self.moved_at.get());
        move |tick| now.get().wrapping_sub(tick.get()) < span
    }
}

pub(in crate::physics) fn is_wanted(audit: Res<Audit>) -> bool {
    audit.is_wanted
}

pub(in crate::physics) fn note_move(now: SystemChangeTick, mut audit: ResMut<Audit>) {
    audit.moved_at = now.this_run();
}

#[derive(QueryData)]
pub(in crate::physics) struct CheckedBody {
    entity: Entity,
    is_faulty: Has<Faulty>,
    hitbox: &'static Hitbox,
    mass: &'static Mass,
    position: &'static Position,
    velocity: &'static Velocity,
    acceleration: &'static Acceleration,
    restitution: Option<&'static Restitution>,
    inertia: Option<&'static Inertia>,
    spin: Option<&'static Spin>,
    rope: Option<&'static Rope>,
    sensor: Option<&'static Sensor>,
    settings: SettingParts<'static>,
}

fn is_positive(number: f64) -> bool {
    number > 0.0 && number.is_finite()
}

fn is_coefficient(number: f64) -> bool {
    number == 0.0 || is_positive(number)
}

/// Whether a vector is finite, and short enough to be squared.
fn is_vector(vector: DVec2) -> bool {
    vector.length_squared().is_finite()
}

/// The name of the first check that fails.
fn first_fault<const N: usize>(checks: [(bool, &'static str); N]) -> Option<&'static str> {
    checks.into_iter().find(|(is_valid, _)| !is_valid).map(|(_, name)| name)
}

impl Hitbox {
    pub(crate) fn is_valid(&self) -> bool {
        self.half_size().to_array().into_iter().all(is_positive)
    }
}

impl Seek {
    pub(in crate::physics) fn is_valid(&self) -> bool {
        is_vector(self.target) && is_vector(DVec2::splat(self.strength))
    }
}

impl WorldSettings {
    fn fault(&self) -> Option<&'static str> {
        first_fault([
            (self.size.to_array().into_iter().all(is_positive) && is_vector(self.size), "size"),
            (is_vector(self.gravity), "gravity"),
            (is_coefficient(self.restitution), "restitution"),
            (is_coefficient(self.friction), "friction"),
            (is_coefficient(self.inertia.0), "inertia"),
            (is_coefficient(self.grip), "grip"),
            (is_coefficient(self.rolling_resistance), "rolling_resistance"),
            (self.drag.is_finite(), "drag"),
            (
                is_coefficient(self.cloth_deceleration().powi(2)) && self.cloth_friction >= 0.0,
                "cloth_friction",
            ),
            (self.reverse_angle.is_finite(), "reverse_angle"),
            (self.max_speed >= 0.0, "max_speed"),
            (is_positive(self.tick_rate), "tick_rate"),
        ])
    }
}

pub(in crate::physics) fn has_valid_settings(settings: Res<WorldSettings>) -> bool {
    settings.fault().is_none()
}

/// As [`has_valid_settings`], with one warning each time that the settings or the seek become invalid.
pub(in crate::physics) fn check_resources(
    settings: Res<WorldSettings>,
    seek: Option<Res<Seek>>,
    mut known_fault: Local<Option<&'static str>>,
    mut was_seek_faulty: Local<bool>,
) -> bool {
    let (fault, is_seek_faulty) = (settings.fault(), seek.is_some_and(|seek| !seek.is_valid()));
    if let Some(what) = fault.filter(|_| fault != *known_fault) {
        log::warn!(
            "WorldSettings::{what} is out of range. Time stands still until that is mended."
        );
    }
    if is_seek_faulty && !*was_seek_faulty {
        log::warn!("Seek is out of range. It pulls nothing until that is mended.");
    }
    (*known_fault, *was_seek_faulty) = (fault, is_seek_faulty);
    fault.is_none()
}

impl CheckedBodyItem<'_, '_> {
    fn fault(&self) -> Option<&'static str> {
        let (friction, drag, scale) = self.settings;
        first_fault([
            (self.hitbox.is_valid(), "Hitbox"),
            (is_positive(self.mass.0) && self.mass.is_normal(), "Mass"),
            (is_vector(self.position.0), "Position"),
            (is_vector(self.velocity.0), "Velocity"),
            (self.restitution.is_none_or(|it| is_coefficient(it.0)), "Restitution"),
            (friction.is_none_or(|it| is_coefficient(it.0)), "Friction"),
            (drag.is_none_or(|it| is_coefficient(it.0)), "AirDrag"),
            (scale.is_none_or(|it| is_vector(DVec2::splat(it.0))), "GravityScale"),
            (self.inertia.is_none_or(|it| is_coefficient(it.0)), "Inertia"),
            (self.spin.is_none_or(|it| it.rate.is_finite()), "Spin"),
            (self.rope.is_none_or(|it| it.is_valid() && is_coefficient(it.restitution)), "Rope"),
            (self.sensor.is_none_or(|it| it.shape.is_valid()), "Sensor"),
            (is_vector(self.acceleration.0), "Acceleration or ConstantForce"),
        ])
    }
}

fn fault_of_wall(wall: WallPartsItem) -> Option<&'static str> {
    let surface = wall.surface;
    let is_shaped = match wall.shape() {
        WallShape::Polyline { points, .. } => points.iter().copied().all(is_vector),
        &WallShape::Circle { center, radius, arc } => {
            is_vector(center) && is_positive(radius) && arc.is_none_or(|it| is_vector(it.into()))
        }
    };
    let Surface { restitution, friction, grip, rolling_resistance, belt, .. } = *surface;
    let shares = [restitution, friction, grip, rolling_resistance];
    let speeds = [belt, surface.launch_vx, surface.launch_vy];
    let is_motion_valid = wall.motion().is_none_or(|it| {
        let angles = DVec2::new(it.spin + it.turned, it.phase);
        [it.slide, it.pivot, angles].into_iter().all(is_vector) && is_positive(it.period)
    });
    let is_control_valid = wall.control.is_none_or(|&control| match control {
        Control::Flipper { flip: goal, speed, .. } | Control::Piston { target: goal, speed } => {
            goal.is_finite() && !speed.is_nan()
        }
        Control::Follow { speed, .. } => !speed.is_nan(),
    });
    let is_hinge_valid = wall.hinge.is_none_or(|it| {
        let slides = wall.motion().is_some_and(|motion| motion.slide != DVec2::ZERO);
        is_positive(it.inertia)
            && it.inertia.is_normal()
            && [it.spring, it.damping, it.torque, it.motor.abs()].into_iter().all(is_coefficient)
            && it.limits.is_none_or(|[least, most]| is_coefficient(most - least))
            && !(slides || wall.control.is_some() || surface.is_spring())
    });
    let is_gate_valid = wall.gate.is_none_or(|it| {
        it.times().into_iter().flatten().all(is_coefficient) && it.repeats.is_none_or(is_positive)
    });
    first_fault([
        (is_shaped, "wall's shape"),
        (shares.into_iter().flatten().all(is_coefficient), "wall's K or friction"),
        (speeds.into_iter().flatten().all(f64::is_finite), "wall's belt or spring"),
        (is_motion_valid && is_control_valid, "wall's motion"),
        (is_hinge_valid, "Hinge"),
        (is_gate_valid, "Gate"),
        (is_positive(wall.effects().grow), "wall's growth"),
    ])
}

#[derive(SystemParam)]
pub(in crate::physics) struct FaultMarker<'w, 's> {
    names: Query<'w, 's, &'static Name>,
    commands: Commands<'w, 's>,
}

impl FaultMarker<'_, '_> {
    fn mark(&mut self, entity: Entity, was_faulty: bool, fault: Option<&str>) {
        match (fault, was_faulty) {
            (Some(what), false) => {
                let name = self.names.get(entity).map(|name| format!(" ({name})"));
                log::warn!(
                    "entity {entity}{}: its {what} is out of range. It is set aside until that is mended.",
                    name.unwrap_or_default()
                );
                self.commands.entity(entity).try_insert(Faulty);
            }
            (None, true) => _ = self.commands.entity(entity).try_remove::<Faulty>(),
            _ => {}
        }
    }
}

pub(in crate::physics) fn check_walls(
    walls: Query<
        (Entity, Has<Faulty>, WallParts),
        Or<(
            Changed<Wall>,
            Changed<Surface>,
            Changed<WallMotion>,
            Changed<Control>,
            Changed<Effects>,
            Changed<Hinge>,
            Changed<Gate>,
        )>,
    >,
    portals: Query<(Entity, Has<Faulty>, &Portal), Changed<Portal>>,
    mut marker: FaultMarker,
) {
    for (entity, was_faulty, portal) in &portals {
        marker.mark(entity, was_faulty, first_fault([(portal.is_valid(), "Portal")]));
    }
    for (entity, was_faulty, wall) in &walls {
        marker.mark(entity, was_faulty, fault_of_wall(wall));
    }
}

/// Leaves out the sensors on bodies and walls, so that each entity is checked once.
type LoneSensor = (Without<Hitbox>, Without<Wall>);

/// Checks new bodies and lone sensors, before they are given room and get in the way of others.
pub(in crate::physics) fn check_newcomers(
    bodies: Query<CheckedBody, Without<BodyId>>,
    sensors: Query<(Entity, Has<Faulty>, &Sensor, &Position), LoneSensor>,
    mut marker: FaultMarker,
) {
    bodies.iter().for_each(|body| marker.mark(body.entity, body.is_faulty, body.fault()));
    for (entity, was_faulty, sensor, position) in &sensors {
        let checks = [(sensor.shape.is_valid(), "Sensor"), (is_vector(position.0), "Position")];
        marker.mark(entity, was_faulty, first_fault(checks));
    }
}

type SetAside = (With<Faulty>, With<BodyId>);

type Optional<C> = Option<Ref<'static, C>>;
type Watched = (
    Entity,
    (Ref<'static, Position>, Ref<'static, Velocity>, Ref<'static, Acceleration>),
    (Ref<'static, Hitbox>, Ref<'static, Mass>),
    (Optional<Spin>, Optional<Restitution>, Optional<Inertia>, Optional<Rope>),
    (Optional<Friction>, Optional<AirDrag>, Optional<GravityScale>),
);

/// Runs after the last force is added. It reads the values only of bodies that a program has changed.
pub(in crate::physics) fn check_bodies(
    audit: Res<Audit>,
    now: SystemChangeTick,
    columns: Columns<Watched>,
    bodies: Query<CheckedBody>,
    faulty: Query<CheckedBody, SetAside>,
    mut marker: FaultMarker,
) {
    fn ticks<'a, T>(column: Option<ContiguousRef<'a, T>>) -> &'a [Tick] {
        column.map_or(&[], |column| column.changed_ticks_slice())
    }
    let (is_new, mut suspects) = (audit.is_new(now.this_run()), Vec::new());
    for (entities, motion, kind, extras, (friction, drag, scale)) in
        columns.contiguous_iter().into_iter().flatten()
    {
        let (position, velocity, acceleration) = motion;
        let ((hitbox, mass), (spin, k, inertia, rope)) = (kind, extras);
        let motion = [ticks(Some(position)), ticks(Some(velocity)), ticks(Some(acceleration))];
        let kind = [ticks(Some(hitbox)), ticks(Some(mass))];
        let extras = [ticks(spin), ticks(k), ticks(inertia), ticks(rope)];
        let settings = [ticks(friction), ticks(drag), ticks(scale)];
        for ticks in motion.into_iter().chain(kind).chain(extras).chain(settings) {
            // With no early exit, this scan vectorises.
            if ticks.iter().fold(false, |any, tick| any | is_new(tick)) {
                let changed = entities.iter().zip(ticks).filter(|(_, tick)| is_new(tick));
                let changed = bodies.iter_many(changed.map(|(body, _)| body));
                suspects.extend(changed.filter(|it| it.fault().is_some()).map(|it| it.entity));
            }
        }
    }
    suspects.sort_unstable();
    suspects.dedup();
    for body in bodies.iter_many(suspects).chain(&faulty) {
        marker.mark(body.entity, body.is_faulty, body.fault());
    }
}
