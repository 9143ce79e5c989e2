//! The sense in which each wheel is shown to turn.
//!
//! It changes only a few times a second. At a reverse angle near 0° a wheel in flight reverses in
//! every tick, and would otherwise flash.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::canvas::Shape;
use crate::physics::Wheel;

const WHEEL_BUDGET: usize = 500;
/// How long a wheel keeps its look at least, in seconds.
const HOLD: f32 = 0.2;

/// For each wheel, whether it is shown counter-clockwise, and for how long it has been.
#[derive(Resource, Default)]
pub(crate) struct Senses(EntityHashMap<(bool, f32)>);

impl Senses {
    #[inline]
    pub fn is_backward(&self, body: Entity, wheel: &Wheel) -> bool {
        self.0.get(&body).map_or(wheel.counter_clockwise, |&(shown, _)| shown)
    }
}

pub(super) fn follow(
    time: Res<Time<Real>>,
    wheels: Query<(Entity, &Wheel)>,
    mut senses: ResMut<Senses>,
) {
    if wheels.count() > WHEEL_BUDGET {
        return senses.0.clear();
    }
    senses.0.retain(|&body, _| wheels.contains(body));
    for (body, wheel) in &wheels {
        let (shown, age) = senses.0.entry(body).or_insert((wheel.counter_clockwise, HOLD));
        *age += time.delta_secs();
        if *shown != wheel.counter_clockwise && *age >= HOLD {
            (*shown, *age) = (wheel.counter_clockwise, 0.0);
        }
    }
}

/// A clockwise wheel is filled and the other hollow, so that they differ in any colour.
#[inline]
pub(super) fn show(wheel: &mut Shape, is_backward: bool) {
    (wheel.detail, wheel.phase) = if is_backward { (-1.0, 1.0) } else { (1.0, 0.0) };
}
