//! Draws labels onto a picture. In the window, egui draws them.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{Color32, FontId, Galley, epaint::text::Fonts};

use super::{Picture, draw_list::DrawList};
use crate::app::view::{
    canvas::{Form, Shape},
    labels::Label,
    palette::{Rgba, blend},
};

/// Letters of more pixels than this would fill the font's atlas.
const MAX_FONT_SIZE: f32 = 200.0;

pub(super) struct TextRenderer(Fonts);

pub(super) struct Text {
    /// The galley is laid out in pixels.
    galley: Arc<Galley>,
    corner: Vec2,
    color: Rgba,
}

impl Default for TextRenderer {
    fn default() -> Self {
        Self(Fonts::new(default(), default()))
    }
}

impl TextRenderer {
    /// Also adds the plate that lies under each label to the list's shapes.
    pub fn lay_out(&mut self, list: &mut DrawList) -> Vec<Text> {
        let framing = list.framing;
        self.0.begin_pass(default());
        let (mut fonts, scale) = (self.0.with_pixels_per_point(1.0), framing.pixels_per_point);
        let lay_out = |label: &Label| {
            let font = FontId::proportional((label.size * scale).min(MAX_FONT_SIZE));
            let galley = fonts.layout_no_wrap(label.text.clone(), font, Color32::WHITE);
            let size = Vec2::new(galley.size().x, galley.size().y) / scale;
            let place = label.place(size, framing.area)?;
            let half_size = place.half_size() + Label::PADDING;
            let plate = Shape::new(
                Form::Rectangle,
                place.center(),
                half_size,
                label.background(list.background),
            );
            list.shapes.push(Shape { detail: Label::ROUNDING, ..plate });
            let corner = ((place.min - framing.area.min) * scale).round();
            Some(Text { galley, corner, color: label.color })
        };
        list.labels.iter().filter_map(lay_out).collect()
    }

    pub fn write(&self, texts: &[Text], picture: &mut Picture) {
        let atlas = self.0.texture_atlas().image();
        for Text { galley, corner, color } in texts {
            for row in &galley.rows {
                // Each glyph has four vertices, from the top left to the bottom right.
                for [first, .., last] in row.visuals.mesh.vertices.as_chunks::<4>().0 {
                    let offset = Vec2::new(row.pos.x + first.pos.x, row.pos.y + first.pos.y);
                    let origin = (corner + offset).round().as_ivec2();
                    let [from, to] = [first.uv, last.uv].map(|uv| Vec2::new(uv.x, uv.y).as_ivec2());
                    for (x, y) in (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| (x, y))) {
                        let coverage = f32::from(atlas[(x as usize, y as usize)].a()) / 255.0;
                        blend_pixel(picture, origin + IVec2::new(x, y) - from, *color, coverage);
                    }
                }
            }
        }
    }
}

fn blend_pixel(picture: &mut Picture, at: IVec2, color: Rgba, coverage: f32) {
    let [red, green, blue, opacity] = color;
    if at.cmpge(IVec2::ZERO).all() && at.as_uvec2().cmplt(picture.size).all() {
        let pixel = &mut picture.pixels[(at.y * picture.size.x as i32 + at.x) as usize];
        *pixel = blend(*pixel, [red, green, blue, 255], coverage * f32::from(opacity) / 255.0);
    }
}
