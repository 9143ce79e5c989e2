//! The component that keeps a `Transform` where its body is.

use bevy::{math::DVec2, prelude::*};

/// Makes the `Transform` of a body or a [`Paddle`](crate::physics::Paddle) follow its [`Position`](crate::physics::Position).
///
/// It sets x and y in `PostUpdate`, and the rotation of a [`Wheel`](crate::physics::Wheel) or a [`Spin`](crate::physics::Spin). These are the
/// world's, so under a parent it undoes the parent's `Transform`. With ticks in `FixedUpdate`, it is
/// interpolated between the last two, and so is up to one tick behind. Once a body has started,
/// changing the `Transform` never moves it.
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
    /// The pose at the start and at the end of the latest tick.
    pub(in crate::physics) keyframes: Option<[Keyframe; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::physics) struct Keyframe {
    pub position: DVec2,
    pub turn: f64,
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
        Self { scale, keyframes: None }
    }
}

/// The transform in the world of the first of a `lineage`, which goes from child to parent.
/// `GlobalTransform` would be a frame late.
pub(in crate::physics) fn compose<'a>(
    lineage: impl Iterator<Item = Option<&'a Transform>>,
) -> GlobalTransform {
    let transforms = lineage.map_while(|it| it.copied().map(GlobalTransform::from));
    transforms.fold(GlobalTransform::IDENTITY, |child, parent| parent * child)
}
