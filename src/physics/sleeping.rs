//! Marks the bodies that lie still, for a program that wants to know.

use bevy::{
    ecs::{change_detection::Tick, system::SystemChangeTick},
    math::DVec2,
    prelude::*,
};

use crate::physics::{Hitbox, Position, RollbackApp, Spin, Velocity};

/// Marks a body that the latest tick did not move, and left with no speed and no spin. It needs the
/// [`SleepPlugin`].
///
/// It is only to be read: any change wakes a body by itself, and the next tick takes the mark off.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// let mut app = App::new();
/// let world = app.add_plugins((PhysicsPlugin::default(), SleepPlugin)).world_mut();
/// world.resource_mut::<WorldSettings>().cloth_friction = 0.2;
/// let ball = world.spawn((Hitbox::default(), Velocity(DVec2::X))).id();
/// while !world.entity(ball).contains::<Sleeping>() {
///     world.run_schedule(FixedUpdate);
/// }
/// assert!((world.get::<Position>(ball).unwrap().x - 1.0 / (2.0 * 0.2 * 9.81)).abs() < 1e-12);
/// ```
// Sparse storage keeps a body in its table.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[component(storage = "SparseSet", clone_behavior = Ignore)]
pub struct Sleeping;

/// Adds [`Sleeping`] to the [`PhysicsPlugin`](crate::physics::PhysicsPlugin). It changes no motion.
#[derive(Clone, Copy, Debug, Default)]
pub struct SleepPlugin;

impl Plugin for SleepPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<MotionStart>().rollback_component::<Sleeping>();
    }
}

/// When the latest tick began to move bodies.
#[derive(Resource, Default)]
pub(super) struct MotionStart(Tick);

pub(super) fn note_motion_start(now: SystemChangeTick, mut start: ResMut<MotionStart>) {
    start.0 = now.this_run();
}

/// The solver's own sleep would not do: it leaves out lone bodies, and a rollback does not keep it.
pub(super) fn mark_sleeping_bodies(
    now: SystemChangeTick,
    start: Res<MotionStart>,
    bodies: Query<
        (Entity, Ref<Position>, &Velocity, Option<Ref<Spin>>, Has<Sleeping>),
        With<Hitbox>,
    >,
    former_bodies: Query<Entity, (With<Sleeping>, Without<Hitbox>)>,
    mut commands: Commands,
) {
    former_bodies.iter().for_each(|it| _ = commands.entity(it).try_remove::<Sleeping>());
    let has_changed = |tick: Tick| tick.is_newer_than(start.0, now.this_run());
    for (body, position, velocity, spin, was_sleeping) in &bodies {
        let is_sleeping = velocity.0 == DVec2::ZERO
            && !has_changed(position.last_changed())
            && spin.is_none_or(|spin| !has_changed(spin.last_changed()));
        match (was_sleeping, is_sleeping) {
            (false, true) => _ = commands.entity(body).try_insert(Sleeping),
            (true, false) => _ = commands.entity(body).try_remove::<Sleeping>(),
            _ => {}
        }
    }
}
