//! Wheel reversal: wheels and tracks turn with the distance, and reverse at a sharp turn.

use std::collections::VecDeque;

use bevy::{
    ecs::entity::EntityHashMap,
    math::{DVec2, DVec3},
    prelude::*,
};

use crate::physics::{
    Bounce, Hitbox, Inertia, Position, Spin, Teleported, Valid, WorldSettings,
    tolerances::LEAST_MOVE,
};

/// Makes a body turn like a wheel. The turning is for show, and does not affect its path.
///
/// A wheel that has an [`Inertia`] shows its true [`Spin`] instead, and the reverse angle leaves it alone.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Wheel {
    /// The total rotation in degrees, clockwise positive.
    pub turn: f64,
    /// How many times the sense has reversed.
    pub reversals: u64,
    /// The sense in which it turns now.
    pub counter_clockwise: bool,
    /// F1: the last position taken.
    pub(crate) last_position: Option<DVec2>,
    /// V1: the last movement. Zero until there has been one.
    pub(crate) last_move: DVec2,
    /// The last test, for the overlay.
    pub(crate) last_test: Option<TurnTest>,
    /// The last test that reversed it, for the overlay.
    pub(crate) last_reversal: Option<TurnTest>,
}

/// The inputs of one reversal test.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct TurnTest {
    pub f1: DVec2,
    pub v1: DVec2,
    pub v2: DVec2,
}

/// The angle in degrees between V1 = F1 - F0 and V2 = F2 - F1, or `None` if either is zero.
///
/// It is the angle of the normalised dot product, but found with `atan2`, because `acos` loses half
/// its digits near 0 and 180.
pub fn turn_angle(f0: DVec3, f1: DVec3, f2: DVec3) -> Option<f64> {
    let (v1, v2) = (unit(f1 - f0)?, unit(f2 - f1)?);
    Some(libm::atan2(v1.cross(v2).length(), v1.dot(v2)).to_degrees())
}

/// Whether a wheel that passes F0, F1 and F2 reverses: whether its path turns by more than
/// `reverse_angle` degrees. A turn that the rounding of the points could explain is none.
///
/// ```
/// use bevy::math::DVec3;
/// use rebond::physics::reverses;
///
/// let (f0, f1, f2) = (DVec3::ZERO, DVec3::X, DVec3::new(0.0, 1.0, 0.0));
/// assert!(reverses(f0, f1, f2, 134.0));
/// assert!(!reverses(f0, f1, f2, 136.0));
/// ```
pub fn reverses(f0: DVec3, f1: DVec3, f2: DVec3, reverse_angle: f64) -> bool {
    let rounding = 8.0 * f64::EPSILON * f0.abs().max(f1.abs()).max(f2.abs()).max_element();
    let blur = rounding / (f1 - f0).abs().max_element() + rounding / (f2 - f1).abs().max_element();
    turn_angle(f0, f1, f2).is_some_and(|angle| angle > reverse_angle + blur.to_degrees())
}

/// Scales first, so that squaring neither overflows nor underflows.
fn unit(vector: DVec3) -> Option<DVec3> {
    (vector / vector.abs().max_element()).try_normalize()
}

impl Wheel {
    /// The wheel's state on reaching `position`, after these of the tick's `bounces` and `passages`.
    pub(crate) fn on_reaching<'a>(
        mut self,
        position: DVec2,
        bounces: impl IntoIterator<Item = &'a Bounce>,
        mut passages: VecDeque<Teleported>,
        hitbox: &Hitbox,
        reverse_angle: f64,
    ) -> Self {
        let radius = hitbox.shape().inradius();
        for bounce in bounces {
            self.pass(&mut passages, bounce.time, radius, reverse_angle);
            self.bounce(bounce, radius, reverse_angle);
        }
        self.pass(&mut passages, f64::INFINITY, radius, reverse_angle);
        self.roll_to(position, radius, reverse_angle);
        self
    }

    /// Goes through the portals of the `passages` up to a `time`. A portal is no distance and no turn.
    fn pass(
        &mut self,
        passages: &mut VecDeque<Teleported>,
        time: f64,
        radius: f64,
        reverse_angle: f64,
    ) {
        while let Some(passage) = passages.pop_front_if(|passage| passage.time <= time) {
            self.roll_to(passage.from, radius, reverse_angle);
            (self.last_position, self.last_move) =
                (Some(passage.to), passage.rotation.rotate(self.last_move));
        }
    }

    /// Takes the sense of a true spin at this `rate`. A wheel that stands still keeps its sense.
    pub(crate) fn spinning_at(self, rate: f64) -> Self {
        let counter_clockwise = if rate == 0.0 { self.counter_clockwise } else { rate > 0.0 };
        Self { counter_clockwise, ..self }
    }

    fn show(&mut self, spin: &Spin, position: DVec2) {
        let Self { counter_clockwise, .. } = self.spinning_at(spin.rate);
        let (turn, last_position) = (0.0 - spin.angle, Some(position));
        *self =
            Self { turn, counter_clockwise, last_position, reversals: self.reversals, ..default() };
    }

    fn roll_to(&mut self, position: DVec2, radius: f64, reverse_angle: f64) {
        let from = *self.last_position.get_or_insert(position);
        let step = position - from;
        if step.length() < LEAST_MOVE {
            return;
        }
        self.head(from, step, reverse_angle);
        let sense = if self.counter_clockwise { -1.0 } else { 1.0 };
        self.turn += sense * (step.length() / radius).to_degrees();
        self.last_position = Some(position);
    }

    fn bounce(&mut self, bounce: &Bounce, radius: f64, reverse_angle: f64) {
        // All the obstacles of one instant make one turn, though each has a message.
        let is_known =
            |test: TurnTest| (test.f1, test.v2) == (bounce.position, bounce.velocity_after);
        if bounce.applied.is_shared && self.last_test.is_some_and(is_known) {
            return;
        }
        self.roll_to(bounce.position, radius, reverse_angle);
        let moving = |velocity: &DVec2| velocity.length() >= LEAST_MOVE;
        if let Some(before) = Some(bounce.velocity_before).filter(moving) {
            self.set_out(before);
        }
        if let Some(after) = Some(bounce.velocity_after).filter(moving) {
            self.head(bounce.position, after, reverse_angle);
        }
    }

    /// Tests the turn from the last movement to `v2`, at `f1`.
    fn head(&mut self, f1: DVec2, v2: DVec2, reverse_angle: f64) {
        let v1 = self.last_move;
        if v1 != DVec2::ZERO {
            self.last_test = Some(TurnTest { f1, v1, v2 });
            let [f0, f1, f2] = [f1 - v1, f1, f1 + v2].map(|point| point.extend(0.0));
            if reverses(f0, f1, f2, reverse_angle) {
                self.counter_clockwise = !self.counter_clockwise;
                self.reversals += 1;
                self.last_reversal = self.last_test;
            }
        }
        self.set_out(v2);
    }

    fn set_out(&mut self, movement: DVec2) {
        if self.last_move == DVec2::ZERO {
            self.counter_clockwise = movement.x < -1e-9 * movement.y.abs();
        }
        self.last_move = movement;
    }
}

/// Takes F1 afresh before the move, so that a wheel that was placed by hand does not count the jump.
pub(in crate::physics) fn note_wheel_positions(mut wheels: Query<(&mut Wheel, &Position), Valid>) {
    for (mut wheel, position) in &mut wheels {
        if wheel.last_position.is_none_or(|last| last.distance(position.0) >= LEAST_MOVE) {
            wheel.last_position = Some(position.0);
        }
    }
}

pub(in crate::physics) fn apply_wheel_reversal(
    settings: Res<WorldSettings>,
    mut bounces: MessageReader<Bounce>,
    mut teleports: MessageReader<Teleported>,
    mut wheels: Query<(Entity, &mut Wheel, &Position, &Hitbox), Valid>,
    spins: Query<(Option<&Inertia>, &Spin)>,
) {
    if wheels.is_empty() {
        teleports.clear();
        return bounces.clear();
    }
    let mut passages = EntityHashMap::<VecDeque<Teleported>>::new();
    teleports
        .read()
        .for_each(|passage| passages.entry(passage.body).or_default().push_back(*passage));
    let true_spin = |body: Entity, hitbox: &Hitbox| {
        let (own, spin) = spins.get(body).ok()?;
        (Inertia::of(own, hitbox, &settings) > 0.0).then_some(spin)
    };
    for bounce in bounces.read() {
        if let Ok((_, mut wheel, _, hitbox)) = wheels.get_mut(bounce.body)
            && true_spin(bounce.body, hitbox).is_none()
        {
            let radius = hitbox.shape().inradius();
            if let Some(own) = passages.get_mut(&bounce.body) {
                wheel.pass(own, bounce.time, radius, settings.reverse_angle);
            }
            wheel.bounce(bounce, radius, settings.reverse_angle);
        }
    }
    for (&body, own) in passages.iter_mut() {
        if let Ok((_, mut wheel, _, hitbox)) = wheels.get_mut(body)
            && true_spin(body, hitbox).is_none()
        {
            wheel.pass(own, f64::INFINITY, hitbox.shape().inradius(), settings.reverse_angle);
        }
    }
    for (body, mut wheel, position, hitbox) in &mut wheels {
        match true_spin(body, hitbox) {
            Some(spin) => wheel.show(spin, position.0),
            None => wheel.roll_to(position.0, hitbox.shape().inradius(), settings.reverse_angle),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_angle_is_right_at_any_speed() {
        for scale in [1e-200, 1e-9, 1.0, 1e9, 1e200] {
            let (f1, f2) = (DVec3::Z * scale, DVec3::new(0.0, 1.0, 2.0) * scale);
            assert!((turn_angle(DVec3::ZERO, f1, f2).unwrap() - 45.0).abs() < 1e-12);
        }
    }

    #[test]
    fn the_angle_keeps_its_digits_near_0_and_180() {
        let tiny = 1e-10f64.to_degrees();
        let angle = |x| turn_angle(DVec3::NEG_X, DVec3::ZERO, DVec3::new(x, 1e-10, 0.0)).unwrap();
        assert!((angle(1.0) - tiny).abs() < 1e-20);
        assert!((angle(-1.0) - (180.0 - tiny)).abs() < 1e-13);
    }

    #[test]
    fn the_limit_itself_does_not_reverse() {
        assert!(!reverses(DVec3::ZERO, DVec3::X, DVec3::new(1.0, 1.0, 0.0), 90.0));
        assert!(!reverses(DVec3::ZERO, DVec3::X, DVec3::ZERO, 180.0));
        assert!(reverses(DVec3::ZERO, DVec3::X, DVec3::ZERO, 179.999));
    }

    #[test]
    fn a_stop_has_no_angle() {
        assert_eq!(turn_angle(DVec3::ZERO, DVec3::X, DVec3::X), None);
        assert!(!reverses(DVec3::ZERO, DVec3::X, DVec3::X, 0.0));
    }
}
