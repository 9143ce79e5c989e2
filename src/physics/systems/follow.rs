//! Moves each `Transform` that follows a body.

use bevy::{ecs::query::QueryData, prelude::*};

use crate::physics::{
    FollowPosition, Position, Spin, Teleported, Wheel,
    components::follow::{Keyframe, compose},
};

/// The components that a `Transform` follows.
#[derive(QueryData)]
pub(in crate::physics) struct Target {
    position: &'static Position,
    wheel: Option<&'static Wheel>,
    spin: Option<&'static Spin>,
}

impl TargetItem<'_, '_> {
    fn keyframe(&self) -> Keyframe {
        let turn = self.wheel.map(|wheel| wheel.turn).or(self.spin.map(|spin| -spin.angle));
        Keyframe { position: self.position.0, turn: turn.unwrap_or(0.0) }
    }

    fn turns(&self) -> bool {
        self.wheel.is_some() || self.spin.is_some()
    }
}

/// If the physics is paused, no tick follows this system, and so nothing is interpolated.
pub(in crate::physics) fn forget_last_tick(mut followers: Query<&mut FollowPosition>) {
    followers.iter_mut().for_each(|mut follow| follow.keyframes = None);
}

pub(in crate::physics) fn note_starts(mut followers: Query<(&mut FollowPosition, Target)>) {
    for (mut follow, target) in &mut followers {
        follow.keyframes = Some([target.keyframe(); 2]);
    }
}

pub(in crate::physics) fn note_ends(
    mut followers: Query<(&mut FollowPosition, Target)>,
    mut passages: MessageReader<Teleported>,
) {
    // A body must not be shown between the two ends of a portal.
    for passage in passages.read() {
        if let Ok((mut follow, _)) = followers.get_mut(passage.body)
            && let Some([start, _]) = &mut follow.keyframes
        {
            start.position = passage.to;
        }
    }
    for (mut follow, target) in &mut followers {
        if let Some([_, end]) = &mut follow.keyframes {
            *end = target.keyframe();
        }
    }
}

/// `share` is the fraction of the latest tick at which to show the bodies.
pub(in crate::physics) fn move_transforms(
    In(share): In<f64>,
    mut transforms: ParamSet<(
        Query<(&FollowPosition, Target, &mut Transform), Without<ChildOf>>,
        Query<&mut Transform>,
    )>,
    children: Query<(Entity, &FollowPosition, Target), With<ChildOf>>,
    parents: Query<&ChildOf>,
) {
    for (follow, target, mut transform) in &mut transforms.p0() {
        transform.set_if_neq(followed(follow, &target, share, *transform));
    }
    // A parent may follow a body too, and so is placed first.
    let mut children = Vec::from_iter(&children);
    children.sort_by_cached_key(|&(child, ..)| parents.iter_ancestors(child).count());
    let mut transforms = transforms.p1();
    for (child, follow, target) in children {
        let parent = compose(parents.iter_ancestors(child).map(|it| transforms.get(it).ok()));
        let Ok(mut local) = transforms.get_mut(child) else { continue };
        let global = followed(follow, &target, share, (parent * *local).compute_transform());
        let place = parent.affine().inverse().transform_point3(global.translation);
        let mut moved = local.with_translation(place.with_z(local.translation.z));
        if target.turns() {
            moved.rotation = parent.rotation().inverse() * global.rotation;
        }
        // A parent with no size cannot be undone.
        if moved.is_finite() {
            local.set_if_neq(moved);
        }
    }
}

fn followed(
    follow: &FollowPosition,
    target: &TargetItem,
    share: f64,
    transform: Transform,
) -> Transform {
    let now = target.keyframe();
    // A body that has been put somewhere else since the tick jumps there.
    let start = follow.keyframes.filter(|[_, end]| *end == now).map_or(now, |[start, _]| start);
    let place = (start.position.lerp(now.position, share) * follow.scale).as_vec2();
    let mut moved = transform.with_translation(place.extend(transform.translation.z));
    if target.turns() {
        let turn = start.turn.lerp(now.turn, share) % 360.0;
        moved.rotation = Quat::from_rotation_z(-turn.to_radians() as f32);
    }
    moved
}
