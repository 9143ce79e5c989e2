//! Writes a still's labels on its picture. In the window, egui does that.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{Color32, FontId, Galley, epaint::text::Fonts};

use super::{
    Picture,
    still::{Framing, Still},
};
use crate::app::view::{
    canvas::{Form, Shape},
    labels::Label,
    palette::{Rgba, blend},
};

/// In pixels. Larger letters would fill the font's atlas.
const LARGEST: f32 = 200.0;

pub(super) struct Lettering(Fonts);

pub(super) struct Text {
    /// Laid out in pixels.
    galley: Arc<Galley>,
    corner: Vec2,
    color: Rgba,
}

impl Default for Lettering {
    fn default() -> Self {
        Self(Fonts::new(default(), default()))
    }
}

impl Lettering {
    /// Also adds the plate that lies under each label to the still's shapes.
    pub fn lay_out(&mut self, still: &mut Still, framing: Framing) -> Vec<Text> {
        self.0.begin_pass(default());
        let (mut fonts, scale) = (self.0.with_pixels_per_point(1.0), framing.pixels_per_point);
        let lay_out = |label: &Label| {
            let font = FontId::proportional((label.size * scale).min(LARGEST));
            let galley = fonts.layout_no_wrap(label.text.clone(), font, Color32::WHITE);
            let size = Vec2::new(galley.size().x, galley.size().y) / scale;
            let place = label.place(size, framing.area)?;
            let half_size = place.half_size() + Label::PADDING;
            let plate = Shape::new(Form::Slab, place.center(), half_size, label.plate(still.paper));
            still.shapes.push(Shape { detail: Label::ROUNDING, ..plate });
            let corner = ((place.min - framing.area.min) * scale).round();
            Some(Text { galley, corner, color: label.color })
        };
        still.labels.iter().filter_map(lay_out).collect()
    }

    pub fn write(&self, texts: &[Text], picture: &mut Picture) {
        let atlas = self.0.texture_atlas().image();
        for text in texts {
            // Each glyph is four corners, from the top left to the bottom right.
            for row in &text.galley.rows {
                for [first, .., last] in row.visuals.mesh.vertices.as_chunks::<4>().0 {
                    let corner =
                        text.corner + Vec2::new(row.pos.x + first.pos.x, row.pos.y + first.pos.y);
                    let [from, to] = [first.uv, last.uv].map(|uv| Vec2::new(uv.x, uv.y).as_ivec2());
                    for texel in
                        (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| IVec2::new(x, y)))
                    {
                        let coverage =
                            f32::from(atlas[(texel.x as usize, texel.y as usize)].a()) / 255.0;
                        let pixel = corner.round().as_ivec2() + texel - from;
                        ink(picture, pixel, text.color, coverage);
                    }
                }
            }
        }
    }
}

fn ink(picture: &mut Picture, at: IVec2, [red, green, blue, opacity]: Rgba, coverage: f32) {
    if at.cmpge(IVec2::ZERO).all() && at.as_uvec2().cmplt(picture.size).all() {
        let pixel = &mut picture.pixels[(at.y * picture.size.x as i32 + at.x) as usize];
        *pixel = blend(*pixel, [red, green, blue, 255], coverage * f32::from(opacity) / 255.0);
    }
}
