//! A copy of the canvas, with the part of it that makes a picture.

use bevy::{math::DVec2, prelude::*};

use crate::app::view::{
    camera::Viewpoint,
    canvas::{Canvas, Shape},
    labels::Label,
    palette::{Rgba, colors},
};
use crate::physics::geometry::Bounds;

/// The margin around the arena, in points.
const MARGIN: f32 = 12.0;
/// A viewport with a shorter side of this many points has text that is large enough for a phone.
const SHORTER_SIDE: f32 = 450.0;

#[derive(Clone)]
pub(crate) struct DrawList {
    pub(super) shapes: Vec<Shape>,
    pub(super) labels: Vec<Label>,
    pub(super) background: Rgba,
    pub framing: Framing,
}

impl DrawList {
    pub fn of(canvas: &Canvas, framing: Framing) -> Self {
        let (shapes, labels) = (canvas.shapes().to_vec(), canvas.labels.clone());
        Self { shapes, labels, background: colors().arena, framing }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Framing {
    /// The area is in points.
    pub(super) area: Rect,
    pub(super) pixels_per_point: f32,
}

impl Framing {
    /// Frames what `view` shows of an arena of this size, at the screen's resolution.
    pub fn of(view: &Viewpoint, arena: DVec2) -> Self {
        let arena = view.lens.rect(Bounds::around(DVec2::ZERO, 0.5 * arena));
        let seen = arena.inflate(MARGIN + view.extra_margin).intersect(view.viewport);
        let seen = if view.is_following() { view.viewport } else { seen };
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

    /// Grows the area about its centre, to fill a picture of exactly this size.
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

/// The viewport, in points, for a picture of this size.
pub(crate) fn viewport_for(pixels: UVec2) -> Vec2 {
    pixels.as_vec2() * (SHORTER_SIDE / pixels.min_element() as f32)
}
