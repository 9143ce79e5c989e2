//! Momenta drawn tip to tail, with their sum.

use bevy::math::DVec2;
use bevy_egui::egui::{self, Align2, Color32, Pos2, Ui};

use crate::app::{
    panel::theme::color32,
    view::palette::{Rgba, colors},
};
use crate::physics::geometry::Bounds;

/// The height of a caption and the gap between collinear arrows, in points.
const CAPTION: f32 = 16.0;
const LANE: f32 = 10.0;

pub(super) struct VectorSum {
    pub caption: String,
    pub arrows: Vec<(DVec2, Rgba)>,
}

impl VectorSum {
    /// Gives the ends of the arrows, from the first tail to the last tip.
    fn joints(&self) -> Vec<DVec2> {
        let tips = self.arrows.iter().scan(DVec2::ZERO, |tip, (arrow, _)| {
            *tip += *arrow;
            Some(*tip)
        });
        [DVec2::ZERO].into_iter().chain(tips).collect()
    }
}

/// Draws the sums one under another, to one scale.
pub(super) fn show(ui: &mut Ui, sums: &[VectorSum], size: egui::Vec2) {
    let (response, painter) = ui.allocate_painter(size, egui::Sense::hover());
    painter.rect_filled(response.rect, 4.0, color32(colors().well));
    let joints = sums.iter().flat_map(VectorSum::joints);
    let bounds = joints.fold(Bounds::EMPTY, |all, joint| all.union(Bounds::between(joint, joint)));
    let height = size.y / sums.len() as f32;
    for (place, sum) in (0u8..).zip(sums) {
        let corner = response.rect.min + egui::vec2(0.0, height * f32::from(place));
        let (font, color) = (egui::FontId::proportional(12.0), color32(colors().faint_text));
        painter.text(corner + egui::vec2(6.0, 2.0), Align2::LEFT_TOP, &sum.caption, font, color);
        let room = egui::Rect::from_min_size(corner, egui::vec2(size.x, height));
        let room = room.with_min_y(room.top() + CAPTION).shrink2(egui::vec2(12.0, 6.0));
        let room_size = DVec2::new(room.width().into(), room.height().into());
        let scale = (room_size / bounds.size().max(DVec2::splat(1e-12))).min_element();
        // Collinear arrows would hide each other, so each gets a lane.
        let (count, is_collinear) = (sum.arrows.len() as f32, bounds.size().y * scale < 2.0);
        let lane = if is_collinear { LANE.min(room.height() / count.max(1.0)) } else { 0.0 };
        let screen = |joint: DVec2, row: f32| {
            let offset = ((joint - bounds.center()) * scale).as_vec2();
            room.center() + egui::vec2(offset.x, (row - 0.5 * count) * lane - offset.y)
        };
        let joints = sum.joints();
        let total = [joints[0], joints[joints.len() - 1]].map(|it| screen(it, count));
        arrow(&painter, total, 1.5, color32(colors().text));
        for (row, (ends, (_, color))) in (0u8..).zip(joints.array_windows().zip(&sum.arrows)) {
            arrow(&painter, ends.map(|it| screen(it, row.into())), 2.5, color32(*color));
        }
    }
}

/// An arrow of no length is drawn as a dot.
fn arrow(painter: &egui::Painter, [from, to]: [Pos2; 2], width: f32, color: Color32) {
    if from.distance(to) < 1.0 {
        painter.circle_filled(from, width, color);
        return;
    }
    let head = (to - from).normalized() * from.distance(to).min(9.0);
    painter.line_segment([from, to - head], (width, color));
    let corners = vec![to, to - head + 0.45 * head.rot90(), to - head - 0.45 * head.rot90()];
    painter.add(egui::Shape::convex_polygon(corners, color, egui::Stroke::NONE));
}
