//! Text beside things in the world.

use bevy::prelude::*;

use super::{
    camera::Lens,
    palette::{Rgba, faded},
};
use crate::scene::fixture;

/// An upper bound on the mean size of a letter, in points.
const LETTER: Vec2 = Vec2::new(7.2, 15.0);

/// A piece of text on the canvas. The panel's font draws it.
#[derive(Clone)]
pub(crate) struct Label {
    pub center: Vec2,
    pub text: String,
    pub color: Rgba,
    pub placement: Placement,
    /// The font size, in points.
    pub size: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Placement {
    /// The label is written on its object, with no background.
    Fixed,
    /// The label may lie on a wall. It moves only up or down, so that it stays in its column.
    Pinned,
    /// The label shows a measurement. It is placed first, and is shown even where there is no room.
    Needed,
    Free,
}

impl Label {
    /// The default font size, and the padding and corner radius of the background, in points.
    pub const SIZE: f32 = 12.5;
    pub const PADDING: Vec2 = Vec2::new(3.0, 0.0);
    pub const ROUNDING: f32 = 4.0;

    /// The colour of the background, which fades with the text.
    pub fn background(&self, arena: Rgba) -> Rgba {
        let opacity = if self.placement == Placement::Fixed { 0.0 } else { 0.92 };
        faded(arena, opacity * f32::from(self.color[3]) / 255.0)
    }

    /// Gives the rectangle for text of this `size`. A label partly out of `sight` is moved into it.
    pub fn place(&self, size: Vec2, sight: Rect) -> Option<Rect> {
        let wanted = Rect::from_center_size(self.center, size);
        let corner = wanted.min.min(sight.max - size).max(sight.min);
        (!sight.inflate(40.0).intersect(wanted).is_empty())
            .then(|| Rect::from_corners(corner, corner + size))
    }

    /// The largest size that `text` and its background can take.
    pub fn room_for(text: &str) -> Vec2 {
        let longest = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        LETTER * Vec2::new(longest as f32, text.lines().count().max(1) as f32) + 2.0 * Self::PADDING
    }

    pub(super) fn room(&self) -> Vec2 {
        Self::room_for(&self.text) * self.size / Self::SIZE
    }
}

/// Where a scene's label is on the screen.
pub(crate) fn extent(lens: &Lens, label: &fixture::Label) -> Rect {
    let size = Label::room_for(&label.text) * label.size as f32 / Label::SIZE;
    Rect::from_center_size(lens.screen(label.position), size)
}
