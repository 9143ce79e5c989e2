//! A copy of the canvas, and the part of it that makes a picture.

use bevy::{math::DVec2, prelude::*};

use crate::app::view::{
    camera::Viewpoint,
    canvas::{Canvas, Shape},
    labels::Label,
    palette::{Rgba, colors},
};
use crate::physics::geometry::Bounds;

/// Round the arena, in points.
const MARGIN: f32 = 12.0;
const NARROWER_SIDE: f32 = 450.0;

#[derive(Clone)]
pub(crate) struct Still {
    pub(super) shapes: Vec<Shape>,
    pub(super) labels: Vec<Label>,
    /// The colour that they are drawn on.
    pub(super) paper: Rgba,
}

impl Still {
    pub fn of(canvas: &Canvas) -> Self {
        Self {
            shapes: canvas.shapes().to_vec(),
            labels: canvas.labels.clone(),
            paper: colors().arena,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Framing {
    /// In points.
    pub(super) area: Rect,
    pub(super) pixels_per_point: f32,
}

impl Framing {
    /// What `view` shows of an arena of this size, as sharp as on the screen.
    pub fn of(view: &Viewpoint, arena: DVec2) -> Self {
        let arena = view.lens.rect(Bounds::around(DVec2::ZERO, 0.5 * arena));
        let seen = arena.inflate(MARGIN + view.spare).intersect(view.viewport);
        let area =
            Rect { min: seen.min.round(), max: seen.max.round().max(seen.min.round() + 1.0) };
        Self { area, pixels_per_point: view.pixels_per_point }
    }

    pub fn union(self, other: Self) -> Self {
        Self { area: self.area.union(other.area), ..other }
    }

    pub fn with_longer_side(self, pixels: u32) -> Self {
        Self { pixels_per_point: pixels as f32 / self.area.size().max_element(), ..self }
    }

    /// Grown about its middle to the shape of a picture of just so many `pixels`.
    pub fn filling(self, pixels: UVec2) -> Self {
        let pixels_per_point = (pixels.as_vec2() / self.area.size()).min_element();
        let area = Rect::from_center_size(self.area.center(), pixels.as_vec2() / pixels_per_point);
        Self { area, pixels_per_point }
    }

    pub fn no_larger_than(self, pixels: u32) -> Self {
        self.with_longer_side(self.pixels().max_element().min(pixels))
    }

    pub fn pixels(&self) -> UVec2 {
        (self.area.size() * self.pixels_per_point).round().as_uvec2().max(UVec2::ONE)
    }
}

/// The viewport, in points, for a frame of these `pixels`. Its text is large enough for a phone.
pub(crate) fn viewport_for(pixels: UVec2) -> Vec2 {
    pixels.as_vec2() * (NARROWER_SIDE / pixels.min_element() as f32)
}
