//! The list of shapes that make up a frame. The GPU draws it with a few instanced calls.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::{
    labels::{Label, Placement},
    palette::{Rgba, colors},
};

/// What a [`Shape`] is. The numbers are shared with `shapes.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Disc = 0,
    /// A rectangle, whose `detail` is the radius of its corners.
    Rectangle = 1,
    Star = 2,
    /// `detail` is 1 for clockwise and -1 for counter-clockwise. `phase` is 1 for a hollow wheel.
    Wheel = 3,
    /// A caterpillar track. `detail` is its direction, and `phase` how far its links have moved.
    Track = 4,
    /// A stroke along a circle, reaching `detail` radians either side of its angle. `phase` is half
    /// the stroke's width.
    Arc = 5,
    /// A slice of a disc, reaching `detail` radians either side of its angle.
    Sector = 6,
    /// A triangle that points along its angle.
    Tip = 7,
    /// A ball that shows its angle. `detail` is its κ.
    Spinner = 8,
    /// A disc with shade and a highlight.
    Ball = 9,
    /// A rectangle with shade and a highlight.
    Block = 10,
    /// An ellipse that fades out toward its edge.
    Glow = 11,
    /// A tail that narrows and fades away from the end that its angle points to.
    Streak = 12,
    /// `center` is one corner. The others lie `half_size` and (`detail`, `phase`) from it.
    Triangle = 13,
}

/// One instance, in points.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Shape {
    pub center: [f32; 2],
    pub half_size: [f32; 2],
    /// The angle is in radians, clockwise on the screen.
    pub angle: f32,
    pub detail: f32,
    pub phase: f32,
    pub color: Rgba,
    pub form: u32,
}

impl Shape {
    #[inline]
    pub fn new(form: Form, center: Vec2, half_size: Vec2, color: Rgba) -> Self {
        let (center, half_size) = (center.to_array(), half_size.to_array());
        Self { center, half_size, color, form: form as u32, ..default() }
    }

    #[inline]
    pub fn rotated(self, angle: f32) -> Self {
        Self { angle, ..self }
    }
}

#[derive(Resource, Default)]
pub(crate) struct Canvas {
    /// The order is back to front. Entries past `used` are left from earlier frames, so that a
    /// crowd's memory is not cleared and filled twice.
    shapes: Vec<Shape>,
    used: usize,
    pub labels: Vec<Label>,
}

pub(super) fn start_frame(mut canvas: ResMut<Canvas>) {
    canvas.clear();
}

impl Canvas {
    pub fn clear(&mut self) {
        self.used = 0;
        self.labels.clear();
    }

    pub fn shapes(&self) -> &[Shape] {
        &self.shapes[..self.used]
    }

    /// Swaps the frame's shapes for an old buffer, and gives the number that are in use.
    pub(super) fn swap_shapes(&mut self, buffer: &mut Vec<Shape>) -> usize {
        std::mem::swap(&mut self.shapes, buffer);
        std::mem::take(&mut self.used)
    }

    /// Makes room for `count` shapes. The caller must fill in all of them.
    pub fn reserve(&mut self, count: usize) -> &mut [Shape] {
        self.used += count;
        if self.shapes.len() < self.used {
            self.shapes.resize(self.used, Shape::default());
        }
        &mut self.shapes[self.used - count..self.used]
    }

    pub fn add(&mut self, shape: Shape) {
        self.reserve(1)[0] = shape;
    }

    pub fn label(&mut self, center: Vec2, text: impl Into<String>, color: Rgba) {
        self.placed_label(Placement::Free, center, text.into(), color);
    }

    pub fn placed_label(&mut self, placement: Placement, center: Vec2, text: String, color: Rgba) {
        self.labels.push(Label { center, text, color, placement, size: Label::SIZE });
    }

    pub fn disc(&mut self, center: Vec2, radius: f32, color: Rgba) {
        self.add(Shape::new(Form::Disc, center, Vec2::splat(radius), color));
    }

    pub fn glow(&mut self, center: Vec2, half_size: Vec2, color: Rgba) {
        self.add(Shape::new(Form::Glow, center, half_size, color));
    }

    pub fn triangle(&mut self, [first, second, third]: [Vec2; 3], color: Rgba) {
        let triangle = Shape::new(Form::Triangle, first, second - first, color);
        self.add(Shape { detail: third.x - first.x, phase: third.y - first.y, ..triangle });
    }

    pub fn rectangle(&mut self, rect: Rect, color: Rgba) {
        self.add(Shape::new(Form::Rectangle, rect.center(), rect.half_size(), color));
    }

    /// A stroke with round ends.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Rgba) {
        let half_size = 0.5 * Vec2::new(from.distance(to) + width, width);
        let rectangle = Shape::new(Form::Rectangle, from.midpoint(to), half_size, color);
        self.add(Shape { angle: (to - from).to_angle(), detail: 0.5 * width, ..rectangle });
    }

    pub fn dashes(&mut self, from: Vec2, to: Vec2, width: f32, color: Rgba) {
        let count = (from.distance(to) / 9.0).round().clamp(1.0, 300.0);
        for dash in 0..count as u16 {
            let at = |share: f32| from.lerp(to, (f32::from(dash) + share) / count);
            self.line(at(0.25), at(0.75), width, color);
        }
    }

    /// A small square to drag.
    pub fn handle(&mut self, center: Vec2) {
        self.rectangle(Rect::from_center_size(center, Vec2::splat(10.0)), colors().accent);
        self.rectangle(Rect::from_center_size(center, Vec2::splat(6.0)), colors().arena);
    }

    pub fn arrow(&mut self, from: Vec2, to: Vec2, width: f32, color: Rgba) {
        let Some(forward) = (to - from).try_normalize() else { return };
        let head = (4.0 + 2.5 * width).min(from.distance(to));
        self.line(from, to - forward * head, width, color);
        let (center, half_size) = (to - forward * 0.5 * head, head * Vec2::new(0.5, 0.45));
        self.add(Shape::new(Form::Tip, center, half_size, color).rotated(forward.to_angle()));
    }

    /// `span` is the angle of the arc's middle and how far it reaches either side, in radians.
    pub fn arc(&mut self, center: Vec2, radius: f32, span: [f32; 2], width: f32, color: Rgba) {
        let arc = Shape::new(Form::Arc, center, Vec2::splat(radius + 0.5 * width), color);
        self.add(Shape { angle: span[0], detail: span[1], phase: 0.5 * width, ..arc });
    }

    /// `span` is as for [`Self::arc`].
    pub fn sector(&mut self, center: Vec2, radius: f32, span: [f32; 2], color: Rgba) {
        let sector = Shape::new(Form::Sector, center, Vec2::splat(radius), color);
        self.add(Shape { angle: span[0], detail: span[1], ..sector });
    }

    pub fn circle(&mut self, center: Vec2, radius: f32, width: f32, color: Rgba) {
        self.arc(center, radius, [0.0, std::f32::consts::PI], width, color);
    }

    pub fn frame(&mut self, rect: Rect, width: f32, color: Rgba) {
        sides(rect).into_iter().for_each(|[from, to]| self.line(from, to, width, color));
    }
}

/// The sides of a rectangle, clockwise from the top.
pub(crate) fn sides(Rect { min, max }: Rect) -> [[Vec2; 2]; 4] {
    let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
    [0, 1, 2, 3].map(|side| [corners[side], corners[(side + 1) % 4]])
}
