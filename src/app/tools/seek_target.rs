//! The right button sets the seek target, whichever tool is chosen.

use bevy::prelude::*;

use super::pointer::{Pointer, in_arena};
use crate::app::{edit::Edit, session::EditQueue, view::camera::Viewpoint};
use crate::physics::{Seek, WorldSettings};
use crate::scene::{Follow, Rules};

/// A right click this near the seek target, in points, turns seek off.
const TARGET_REACH: f32 = 18.0;

pub(super) fn move_target(
    view: Res<Viewpoint>,
    rules: Res<Rules>,
    settings: Res<WorldSettings>,
    mut pointer: ResMut<Pointer>,
    seek: Option<Res<Seek>>,
    mut edits: ResMut<EditQueue>,
    mut last_hover: Local<Option<Vec2>>,
) {
    let target = seek.as_ref().map(|seek| view.lens.screen(seek.target));
    let is_on_target = |(at, target): (Vec2, Vec2)| at.distance(target) < TARGET_REACH;
    if rules.follow == Follow::Click
        && pointer.is_right_click_new
        && pointer.right_click.zip(target).is_some_and(is_on_target)
    {
        pointer.is_right_down = false;
        return edits.push(Edit::Seek(None));
    }
    // The target follows only a pointer that moves, so that resizing the window leaves it alone.
    let has_moved = std::mem::replace(&mut *last_hover, pointer.hover) != pointer.hover;
    let follows = seek.is_some() && rules.follow == Follow::Cursor && has_moved;
    if let Some(at) = pointer.right_click.or(pointer.hover.filter(|_| follows)) {
        let mut seek = seek.as_deref().copied().unwrap_or_else(|| Seek::noticeable_in(&settings));
        seek.target = in_arena(at, &view, &settings);
        match pointer.right_click {
            Some(_) => edits.push(Edit::Seek(Some(seek))),
            None => edits.steer(Edit::Seek(Some(seek))),
        }
    }
}
