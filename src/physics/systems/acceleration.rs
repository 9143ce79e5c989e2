//! Gravity, forces and impulses.

use bevy::{math::DVec2, prelude::*};

use crate::physics::{
    Acceleration, GravityScale, Ledger, Mass, Threads, Velocity, WorldSettings,
    components::vec2::convert_vectors,
    storage::{
        columns::{Columns, Parked},
        threads::CHUNK,
    },
};

/// A force on a body's centre, in newtons. It acts until it is changed or removed.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
pub struct ConstantForce(pub DVec2);

convert_vectors!(ConstantForce);

/// Gives a body an impulse. Like every change to a body, it wakes one that sleeps.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// let mut app = App::new();
/// let world = app.add_plugins(PhysicsPlugin::default()).world_mut();
/// let ball = world.spawn((Hitbox::default(), Mass(2.0))).id();
/// world.commands().entity(ball).apply_impulse(DVec2::new(3.0, 0.0));
/// world.flush();
/// assert_eq!(world.get::<Velocity>(ball).unwrap().x, 1.5);
/// ```
pub trait ApplyImpulse {
    /// Adds `impulse`, in newton seconds, to its momentum. It does nothing to a body that is gone.
    fn apply_impulse(&mut self, impulse: DVec2) -> &mut Self;
}

impl ApplyImpulse for EntityWorldMut<'_> {
    fn apply_impulse(&mut self, impulse: DVec2) -> &mut Self {
        if let (Some(&Mass(mass)), Some(&Velocity(velocity))) = (self.get(), self.get())
            && mass > 0.0
        {
            let body = self.id();
            self.world_scope(|world| Ledger::enter_body(world, body, -1.0));
            self.insert(Velocity(velocity + impulse / mass));
            self.world_scope(|world| Ledger::enter_body(world, body, 1.0));
        }
        self
    }
}

impl ApplyImpulse for EntityCommands<'_> {
    fn apply_impulse(&mut self, impulse: DVec2) -> &mut Self {
        self.queue_silenced(move |mut body: EntityWorldMut| _ = body.apply_impulse(impulse))
    }
}

/// Resets each body's acceleration to gravity.
pub(in crate::physics) fn apply_acceleration(
    settings: Res<WorldSettings>,
    threads: Res<Threads>,
    mut bodies: Columns<(&mut Acceleration, Option<&GravityScale>), Without<Parked>>,
) {
    let gravity = Acceleration(settings.gravity);
    for (mut column, scales) in bodies.contiguous_iter_mut().into_iter().flatten() {
        let column = column.bypass_change_detection();
        // Filling is so quick that a smaller piece would not repay waking a thread.
        threads.for_each(column.chunks_mut(32 * CHUNK), |chunk| chunk.fill(gravity));
        for (acceleration, scale) in column.iter_mut().zip(scales.unwrap_or_default()) {
            acceleration.0 = settings.gravity_on(Some(scale));
        }
    }
}

pub(in crate::physics) fn apply_forces(
    mut bodies: Query<(&mut Acceleration, &ConstantForce, &Mass)>,
) {
    for (mut acceleration, force, mass) in &mut bodies {
        acceleration.0 += force.0 / mass.0;
    }
}
