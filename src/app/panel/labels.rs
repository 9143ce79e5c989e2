//! The canvas's labels, in the panel's font.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, FontId},
};

use super::{theme::color32, world_rect};
use crate::app::{
    session::trace,
    view::{camera::Viewpoint, canvas::Canvas, labels::Label, palette::colors},
};
use crate::physics::WorldSettings;

pub(super) fn show(
    mut contexts: EguiContexts,
    view: Res<Viewpoint>,
    canvas: Res<Canvas>,
    settings: Res<WorldSettings>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let position = |point: Vec2| egui::pos2(point.x, point.y);
    let corner = |sign: f64| position(view.lens.screen(settings.size * 0.5 * sign));
    trace::layout(context, "arena", egui::Rect::from_two_pos(corner(-1.0), corner(1.0)));
    let painter =
        context.layer_painter(egui::LayerId::background()).with_clip_rect(world_rect(&view));
    for label in &canvas.labels {
        let font = FontId::proportional(label.size);
        let text = painter.layout_no_wrap(label.text.clone(), font, color32(label.color));
        if let Some(place) = label.place(Vec2::new(text.size().x, text.size().y), view.viewport) {
            let plate = [place.min - Label::PADDING, place.max + Label::PADDING].map(position);
            let background = color32(label.background(colors().arena));
            painter.rect_filled(plate.into(), Label::ROUNDING, background);
            painter.galley(position(place.min), text, color32(label.color));
        }
    }
    Ok(())
}
