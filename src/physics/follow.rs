//! Keeps a `Transform` where its body is.

use bevy::{math::DVec2, prelude::*};

use super::{Position, Spin, Wheel};

/// Makes the `Transform` of a body or a [`Paddle`](super::Paddle) follow its [`Position`].
///
/// It sets x and y in `PostUpdate`, and the rotation of a [`Wheel`] or a [`Spin`].
/// With ticks in `FixedUpdate`,
/// it is interpolated between the last two, and so is up to one tick behind. Changing the
/// `Transform` never moves the body.
///
/// ```
/// use bevy::prelude::*;
/// use rebond::prelude::*;
///
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, PhysicsPlugin::default()));
/// let body = (Hitbox::default(), Position(DVec2::new(1.0, 0.5)), FollowPosition::scaled(100.0));
/// let ball = app.world_mut().spawn(body).id();
/// app.update();
/// assert_eq!(app.world().get::<Transform>(ball).unwrap().translation, Vec3::new(100.0, 50.0, 0.0));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct FollowPosition {
    /// Units of `Transform` for each metre.
    pub scale: f64,
    /// At the start and at the end of the latest tick.
    stops: Option<[Stop; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Stop {
    position: DVec2,
    turn: f64,
}

type Turning<'a> = (Option<&'a Wheel>, Option<&'a Spin>);

impl Stop {
    fn of(position: &Position, (wheel, spin): Turning) -> Self {
        let turn = wheel.map(|wheel| wheel.turn).or(spin.map(|spin| -spin.angle));
        Self { position: position.0, turn: turn.unwrap_or(0.0) }
    }
}

impl Default for FollowPosition {
    /// One unit for each metre.
    fn default() -> Self {
        Self::scaled(1.0)
    }
}

impl FollowPosition {
    /// With this many units of `Transform` for each metre, such as 100 pixels.
    pub fn scaled(scale: f64) -> Self {
        Self { scale, stops: None }
    }
}

type Follower = (&'static mut FollowPosition, &'static Position, Turning<'static>);

/// If the physics is paused, nothing follows this, and there is then nothing to interpolate.
pub(super) fn forget_last_tick(mut followers: Query<&mut FollowPosition>) {
    followers.iter_mut().for_each(|mut follow| follow.stops = None);
}

pub(super) fn note_starts(mut followers: Query<Follower>) {
    for (mut follow, position, turning) in &mut followers {
        follow.stops = Some([Stop::of(position, turning); 2]);
    }
}

pub(super) fn note_ends(mut followers: Query<Follower>) {
    for (mut follow, position, turning) in &mut followers {
        if let Some([_, end]) = &mut follow.stops {
            *end = Stop::of(position, turning);
        }
    }
}

/// `share` says how far through the latest tick to show them.
pub(super) fn move_transforms(
    In(share): In<f64>,
    mut followers: Query<(&FollowPosition, &Position, Turning, &mut Transform)>,
) {
    for (follow, position, turning, mut transform) in &mut followers {
        let now = Stop::of(position, turning);
        // One that has been put somewhere else since the tick jumps there.
        let start = follow.stops.filter(|[_, end]| *end == now).map_or(now, |[start, _]| start);
        let place = (start.position.lerp(now.position, share) * follow.scale).as_vec2();
        let mut moved = transform.with_translation(place.extend(transform.translation.z));
        if turning.0.is_some() || turning.1.is_some() {
            let turn = start.turn.lerp(now.turn, share) % 360.0;
            moved.rotation = Quat::from_rotation_z(-turn.to_radians() as f32);
        }
        transform.set_if_neq(moved);
    }
}
