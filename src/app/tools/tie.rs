//! The mechanism tool ties a body by a drag to its anchor, and unties a body by a click.

use bevy::{math::DVec2, prelude::*};

use super::{
    Mechanism, Toolbox,
    pick::Picker,
    pointer::{CLICK_TOLERANCE, Pointer, PointerEvent},
    readout,
    selection::highlight_body,
    snap::Snapper,
};
use crate::app::{
    edit::Edit,
    language::tr,
    session::{EditQueue, Notices, Tone},
    view::{canvas::Canvas, interpolation::Drawn, palette::colors, ropes},
};
use crate::physics::{BodyId, Hitbox, Rope};

#[derive(Resource, Default)]
pub(super) struct Tie(Option<Drag>);

#[derive(Clone, Copy)]
struct Drag {
    /// The body that was pressed, unless the drag began at the anchor.
    body: Option<BodyId>,
    from: Vec2,
    to: Vec2,
}

pub(super) fn run(
    pointer: Res<Pointer>,
    toolbox: Res<Toolbox>,
    picker: Picker,
    snapper: Snapper,
    mut tie: ResMut<Tie>,
    mut edits: ResMut<EditQueue>,
    mut notices: ResMut<Notices>,
) {
    let is_rod = toolbox.mechanism == Mechanism::Rod;
    for &stroke in pointer.events.iter().filter(|_| toolbox.mechanism.is_rope()) {
        tie.0 = match (stroke, tie.0) {
            (PointerEvent::Press(at), _) => {
                Some(Drag { body: picker.body_at(at), from: at, to: at })
            }
            (PointerEvent::Drag(to), Some(drag)) => Some(Drag { to, ..drag }),
            (PointerEvent::Release(to), Some(Drag { body: pressed, from, .. })) => {
                let end = if pressed.is_some() { to } else { from };
                let anchor =
                    (from.distance(to) > CLICK_TOLERANCE).then(|| snapper.point(end, None));
                match pressed.or_else(|| picker.body_at(to)) {
                    Some(body) => edits.push(Edit::Tie { body, anchor, is_rod }),
                    None => notices.tell(Tone::News, tr!("notice-tie-a-body")),
                }
                None
            }
            _ => None,
        };
    }
}

pub(super) fn draw(
    tie: Res<Tie>,
    toolbox: Res<Toolbox>,
    snapper: Snapper,
    bodies: Query<(&BodyId, &Drawn, &Hitbox)>,
    mut canvas: ResMut<Canvas>,
) {
    let Some(Drag { body, from, to }) = tie.0 else { return };
    let Some((_, drawn, hitbox)) = bodies.iter().find(|(id, ..)| Some(**id) == body) else {
        let anchor = snapper.view.lens.screen(snapper.point(from, None));
        return canvas.dashes(anchor, to, 1.5, colors().accent);
    };
    let lens = &snapper.view.lens;
    highlight_body(&mut canvas, lens, drawn.0, hitbox, colors().accent);
    if from.distance(to) > CLICK_TOLERANCE {
        let anchor = snapper.point(to, None);
        let is_rod = toolbox.mechanism == Mechanism::Rod;
        let rope = Rope { is_rod, ..Rope::string(anchor, anchor.distance(drawn.0)) };
        ropes::stroke(&mut canvas, lens, &rope, drawn.0, DVec2::NEG_Y, colors().accent);
        readout::above(&mut canvas, to, readout::length(rope.length, 2));
    }
}
