//! The sense in which each wheel is shown to turn.
//!
//! It follows the true one a moment late. At a reverse angle near 0° a wheel in flight reverses in
//! every tick, and would otherwise flash.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::canvas::Shape;
use crate::physics::Wheel;

const WHEEL_BUDGET: usize = 500;
/// How long a wheel takes to change over, in seconds.
const SECONDS: f32 = 0.15;

#[derive(Resource, Default)]
pub(crate) struct Senses(EntityHashMap<f32>);

impl Senses {
    /// From 0 for clockwise to 1 for counter-clockwise.
    #[inline]
    pub fn shown(&self, body: Entity, wheel: &Wheel) -> f32 {
        self.0.get(&body).copied().unwrap_or(f32::from(wheel.counter_clockwise))
    }
}

pub(super) fn follow(
    time: Res<Time<Real>>,
    wheels: Query<(Entity, &Wheel)>,
    mut senses: ResMut<Senses>,
) {
    let step = time.delta_secs() / SECONDS;
    let eased = wheels.iter().take(WHEEL_BUDGET).map(|(body, wheel)| {
        let shown = senses.shown(body, wheel);
        (body, f32::from(wheel.counter_clockwise).clamp(shown - step, shown + step))
    });
    senses.0 = eased.collect();
}

/// A clockwise wheel is filled and the other hollow, so that they differ in any colour.
#[inline]
pub(super) fn show(wheel: &mut Shape, sense: f32) {
    (wheel.detail, wheel.phase) = (if sense > 0.5 { -1.0 } else { 1.0 }, sense);
}
