//! The grips on the arena's floor and ceiling. egui paints them, so that no picture of the scene has them.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui;

use super::pick::REACH;
use crate::app::{
    edit::Edge,
    view::{
        camera::{Lens, Viewpoint},
        palette::{Rgba, colors},
    },
};
use crate::physics::WorldSettings;

/// Half the size of a grip in points, as it is drawn and as it takes a press.
const GRIP: egui::Vec2 = egui::vec2(28.0, 5.0);
const GRIP_REACH: Vec2 = Vec2::new(36.0, 22.0);

/// The middle of each edge that can be dragged, on the screen.
fn grips(lens: &Lens, settings: &WorldSettings) -> impl Iterator<Item = (Edge, Vec2)> {
    let edges = [Edge::Floor, Edge::Ceiling].into_iter().filter(|_| !settings.open);
    edges.map(|edge| (edge, lens.screen(DVec2::Y * 0.5 * edge.side() * settings.size.y)))
}

/// The edge that a press takes. Where the press `is_on_item`, only the grip's outer half takes it.
pub(super) fn edge_at(
    lens: &Lens,
    settings: &WorldSettings,
    at: Vec2,
    is_on_item: bool,
) -> Option<Edge> {
    let is_hit = |&(edge, grip): &(Edge, Vec2)| {
        let (offset, is_outside) =
            ((at - grip).abs(), f64::from(grip.y - at.y) * edge.side() > 0.0);
        let is_on_line = offset.y < 0.7 * REACH && offset.x < lens.points(0.5 * settings.size.x);
        let is_on_grip = offset.cmple(GRIP_REACH).all();
        if is_on_item { is_on_grip && is_outside } else { is_on_grip || is_on_line }
    };
    grips(lens, settings).find(is_hit).map(|(edge, _)| edge)
}

/// The `lit` edge is the one that is under the pointer, or dragged.
pub(super) fn paint(
    context: &egui::Context,
    view: &Viewpoint,
    settings: &WorldSettings,
    lit: Option<Edge>,
) {
    let color = |[red, green, blue, _]: Rgba| egui::Color32::from_rgb(red, green, blue);
    let world = [view.viewport.min, view.viewport.max].map(|corner| egui::pos2(corner.x, corner.y));
    let painter = context
        .layer_painter(egui::LayerId::background())
        .with_clip_rect(egui::Rect::from(world).expand(3.0));
    for (edge, grip) in grips(&view.lens, settings) {
        let center = egui::pos2(grip.x, grip.y - 2.0 * edge.side() as f32);
        let fill = color(if lit == Some(edge) { colors().accent } else { colors().faint_text });
        if lit == Some(edge) {
            let half = view.lens.points(0.5 * settings.size.x);
            painter.hline(center.x - half..=center.x + half, center.y, (4.0, fill));
            context.set_cursor_icon(egui::CursorIcon::ResizeVertical);
        }
        painter.rect_filled(egui::Rect::from_center_size(center, 2.0 * GRIP), GRIP.y, fill);
        for dot in [-9.0, 0.0, 9.0] {
            painter.circle_filled(center + egui::vec2(dot, 0.0), 1.8, color(colors().arena));
        }
    }
}
