//! The eraser removes what a click or a drag touches.

use bevy::prelude::*;

use super::{
    pick::{Picker, REACH},
    pointer::{Pointer, PointerEvent},
};
use crate::app::{edit::Edit, session::EditQueue};

pub(super) fn run(
    pointer: Res<Pointer>,
    picker: Picker,
    mut edits: ResMut<EditQueue>,
    mut last: Local<Vec2>,
) {
    let mut items = Vec::new();
    for &stroke in &pointer.events {
        match stroke {
            PointerEvent::Press(at) => {
                items.extend(picker.at(at));
                *last = at;
            }
            PointerEvent::Drag(at) if at.distance(*last) > 0.5 * REACH => {
                items.extend(picker.along(std::mem::replace(&mut *last, at), at));
            }
            _ => {}
        }
    }
    if !items.is_empty() {
        edits.push(Edit::Remove(items));
    }
}
