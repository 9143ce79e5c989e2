//! The scroll bar of an arena that is taller than its view.

use bevy_egui::egui::{self, Sense, Ui};

use super::{is_phone, theme::color32, tips::Tip, world_rect};
use crate::app::{
    language::phrase,
    session::trace,
    view::{camera::Viewpoint, palette::colors},
};

/// The width that takes a press from a mouse and from a finger, and the width that is drawn, in points.
const WIDTHS: [f32; 2] = [12.0, 26.0];
const THICKNESS: f32 = 6.0;
const SHORTEST_THUMB: f32 = 44.0;

/// It lies over the world's margin, so that the scale stays the same when it appears.
pub(super) fn show(ui: &mut Ui, view: &mut Viewpoint) {
    let [above, seen, below] = view.scroll_extents();
    let (hidden, world) = (above + below, world_rect(view).shrink2(egui::vec2(0.0, 4.0)));
    let length = (world.height() * seen / (seen + hidden)).max(SHORTEST_THUMB);
    let travel = world.height() - length;
    if !view.scrolls() || travel < 1.0 {
        return;
    }
    let name = phrase!("view-scroll");
    let track = world.with_min_x(world.right() - WIDTHS[usize::from(is_phone(ui.ctx()))]);
    let bar = ui.interact(track, egui::Id::new(name.0), Sense::CLICK | Sense::DRAG);
    trace::layout(ui.ctx(), name.0, track);
    let top = track.top() + travel * above / hidden;
    // A press on the thumb keeps its grip, and one beside it brings the thumb's middle there.
    let known = ui.data_mut(|data| data.remove_temp::<f32>(bar.id));
    if let Some(at) = bar.interact_pointer_pos() {
        let on_thumb = Some(at.y - top).filter(|grip| (0.0..=length).contains(grip));
        let grip = known.or(on_thumb).unwrap_or(0.5 * length);
        ui.data_mut(|data| data.insert_temp(bar.id, grip));
        view.scroll((at.y - grip - top) / travel * hidden);
    }
    let rail = egui::Rangef::new(track.right() - 2.0 - THICKNESS, track.right() - 2.0);
    let color = if bar.hovered() || bar.dragged() { colors().accent } else { colors().faint_text };
    for (span, color) in [(track.y_range(), colors().control), ((top..=top + length).into(), color)]
    {
        ui.painter().rect_filled(
            egui::Rect::from_x_y_ranges(rail, span),
            THICKNESS,
            color32(color),
        );
    }
    bar.tip(name.text());
}
