//! The direction in which each wheel is shown to turn.
//!
//! The shown direction changes only a few times a second. At a reverse angle near 0°, a wheel in
//! flight reverses in every tick, and would otherwise flash.

use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::*};

use super::canvas::Shape;
use crate::physics::{Velocity, Wheel};

const WHEEL_BUDGET: usize = 500;
/// A wheel keeps its look for at least this long.
const HOLD_SECONDS: f32 = 0.2;

/// For each wheel, whether it is shown counter-clockwise, and for how long it has been.
#[derive(Resource, Default)]
pub(crate) struct ShownDirections(EntityHashMap<(bool, f32)>);

impl ShownDirections {
    #[inline]
    pub fn is_backward(&self, body: Entity, wheel: &Wheel) -> bool {
        self.0.get(&body).map_or(wheel.counter_clockwise, |&(shown, _)| shown)
    }
}

pub(super) fn follow(
    time: Res<Time<Real>>,
    wheels: Query<(Entity, &Wheel, &Velocity)>,
    mut directions: ResMut<ShownDirections>,
) {
    if wheels.count() > WHEEL_BUDGET {
        return directions.0.clear();
    }
    directions.0.retain(|&body, _| wheels.contains(body));
    for (body, wheel, velocity) in &wheels {
        // A new wheel takes its direction from its first move, and must not flash before that.
        let is_new = wheel.last_move == DVec2::ZERO && wheel.turn == 0.0 && velocity.x < 0.0;
        let is_backward = wheel.counter_clockwise || is_new;
        let (shown, age) = directions.0.entry(body).or_insert((is_backward, HOLD_SECONDS));
        *age += time.delta_secs();
        if *shown != is_backward && *age >= HOLD_SECONDS {
            (*shown, *age) = (is_backward, 0.0);
        }
    }
}

/// A clockwise wheel is filled and the other hollow, so that they differ in any colour.
#[inline]
pub(super) fn show(wheel: &mut Shape, is_backward: bool) {
    (wheel.detail, wheel.phase) = if is_backward { (-1.0, 1.0) } else { (1.0, 0.0) };
}
