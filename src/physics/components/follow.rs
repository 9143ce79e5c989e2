//! Keeps a `Transform` where its body is.

use bevy::{math::DVec2, prelude::*};

use crate::physics::{Position, Spin, Wheel};

/// Makes the `Transform` of a body or a [`Paddle`](crate::physics::Paddle) follow its [`Position`].
///
/// It sets x and y in `PostUpdate`, and the rotation of a [`Wheel`] or a [`Spin`]. These are the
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

/// If the physics is paused, no tick follows this system, and so nothing is interpolated.
pub(in crate::physics) fn forget_last_tick(mut followers: Query<&mut FollowPosition>) {
    followers.iter_mut().for_each(|mut follow| follow.stops = None);
}

pub(in crate::physics) fn note_starts(mut followers: Query<Follower>) {
    for (mut follow, position, turning) in &mut followers {
        follow.stops = Some([Stop::of(position, turning); 2]);
    }
}

pub(in crate::physics) fn note_ends(mut followers: Query<Follower>) {
    for (mut follow, position, turning) in &mut followers {
        if let Some([_, end]) = &mut follow.stops {
            *end = Stop::of(position, turning);
        }
    }
}

type Shown<'a> = (&'a FollowPosition, &'a Position, Turning<'a>);
type Roots<'w, 's> = Query<'w, 's, (Shown<'static>, &'static mut Transform), Without<ChildOf>>;

/// `share` is the fraction of the latest tick at which to show the bodies.
pub(in crate::physics) fn move_transforms(
    In(share): In<f64>,
    mut transforms: ParamSet<(Roots, Query<&mut Transform>)>,
    children: Query<(Entity, Shown), With<ChildOf>>,
    parents: Query<&ChildOf>,
) {
    for (shown, mut transform) in &mut transforms.p0() {
        transform.set_if_neq(followed(shown, share, *transform));
    }
    // A parent may follow a body too, and so is placed first.
    let mut children = Vec::from_iter(&children);
    children.sort_by_cached_key(|&(child, _)| parents.iter_ancestors(child).count());
    let mut transforms = transforms.p1();
    for (child, shown) in children {
        let parent = compose(parents.iter_ancestors(child).map(|it| transforms.get(it).ok()));
        let Ok(mut local) = transforms.get_mut(child) else { continue };
        let global = followed(shown, share, (parent * *local).compute_transform());
        let place = parent.affine().inverse().transform_point3(global.translation);
        let mut moved = local.with_translation(place.with_z(local.translation.z));
        if shown.2.0.is_some() || shown.2.1.is_some() {
            moved.rotation = parent.rotation().inverse() * global.rotation;
        }
        // A parent with no size cannot be undone.
        if moved.is_finite() {
            local.set_if_neq(moved);
        }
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

fn followed((follow, position, turning): Shown, share: f64, transform: Transform) -> Transform {
    let now = Stop::of(position, turning);
    // A body that has been put somewhere else since the tick jumps there.
    let start = follow.stops.filter(|[_, end]| *end == now).map_or(now, |[start, _]| start);
    let place = (start.position.lerp(now.position, share) * follow.scale).as_vec2();
    let mut moved = transform.with_translation(place.extend(transform.translation.z));
    if turning.0.is_some() || turning.1.is_some() {
        let turn = start.turn.lerp(now.turn, share) % 360.0;
        moved.rotation = Quat::from_rotation_z(-turn.to_radians() as f32);
    }
    moved
}
