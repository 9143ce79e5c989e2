//! The pan tool moves the view with a drag.

use bevy::prelude::*;

use super::pointer::{Pointer, Stroke};
use crate::app::view::camera::Viewpoint;

pub(super) fn run(pointer: Res<Pointer>, mut view: ResMut<Viewpoint>, mut last: Local<Vec2>) {
    for &stroke in &pointer.strokes {
        match stroke {
            Stroke::Press(at) => *last = at,
            Stroke::Drag(at) => view.pan(at - std::mem::replace(&mut *last, at)),
            Stroke::Release(_) | Stroke::Cancel => {}
        }
    }
}
