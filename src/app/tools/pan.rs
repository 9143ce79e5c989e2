//! The pan tool moves the view with a drag.

use bevy::prelude::*;

use super::pointer::{Pointer, PointerEvent};
use crate::app::view::camera::Viewpoint;

pub(super) fn run(pointer: Res<Pointer>, mut view: ResMut<Viewpoint>, mut last: Local<Vec2>) {
    for &stroke in &pointer.events {
        match stroke {
            PointerEvent::Press(at) => *last = at,
            PointerEvent::Drag(at) => view.pan(at - std::mem::replace(&mut *last, at)),
            PointerEvent::Release(_) | PointerEvent::Cancel => {}
        }
    }
}
