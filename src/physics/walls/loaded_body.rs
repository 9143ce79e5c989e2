//! A body as a tick has left it, with all the forces on it but the walls'.

use bevy::{ecs::query::QueryData, math::DVec2, prelude::*};

use super::StepContext;
use crate::physics::{
    Acceleration, BodySettings, CollisionLayers, Hitbox, Inertia, Mass, Motion, Position,
    Restitution, Rotor, SettingParts, SolverBody, Spin, Velocity, exact_sum::exact_sum,
};

/// What a query must fetch for a body's loads.
#[derive(QueryData)]
pub(crate) struct LoadedBody {
    pub entity: Entity,
    pub mass: &'static Mass,
    pub position: &'static Position,
    velocity: &'static Velocity,
    pub applied_acceleration: &'static Acceleration,
    pub hitbox: &'static Hitbox,
    restitution: Option<&'static Restitution>,
    settings: SettingParts<'static>,
    layers: Option<&'static CollisionLayers>,
    rotation: (Option<&'static Inertia>, Option<&'static Spin>),
}

/// The force of another body, in newtons.
#[derive(Clone, Copy)]
pub(crate) struct Push {
    pub force: DVec2,
    /// Its torque over the radius.
    pub turning: f64,
}

impl LoadedBodyItem<'_, '_> {
    /// The body as the solver has it, with drag and the `pushes` added to its acceleration.
    pub(super) fn solver_body(&self, pushes: &[Push], context: &StepContext) -> SolverBody {
        let (world, motion) = (context.settings, Motion::new(self.position.0, self.velocity.0));
        let settings = BodySettings::of(self.settings, world);
        let force = [0, 1].map(|axis| exact_sum(pushes.iter().map(|push| push.force[axis])));
        let resistance = motion.velocity * settings.drag
            + motion.velocity.normalize_or_zero() * world.cloth_deceleration();
        let acceleration =
            self.applied_acceleration.0 + DVec2::from(force) / self.mass.0 - resistance;
        let restitution = self.restitution.map_or(world.restitution, |own| own.0);
        SolverBody {
            rotor: Rotor::of(self.rotation, self.hitbox, world),
            ring: context.walls.ring_of(self.entity),
            ..SolverBody::new(
                motion,
                acceleration,
                self.hitbox.on(self.layers),
                restitution,
                settings,
            )
        }
    }
}
