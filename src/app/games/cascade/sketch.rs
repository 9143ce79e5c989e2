//! Balls, pegs and paths in miniature, for the pictures of the upgrades.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy_egui::egui::{self, Align2, FontId, Painter, Pos2, Rect, Shape, Vec2};

use super::rules::{
    board::{PEG_COLOR, PRISM_COLOR, TARGET_COLOR},
    shards::SHARD_COLOR,
};
use crate::app::{
    panel::theme::color32,
    view::palette::{Rgba, colors, own},
};

/// The size of a picture, in points.
pub(super) const SIZE: Vec2 = Vec2::new(96.0, 64.0);
const DOT_SPACING: f32 = 5.5;

/// Points from the picture's top left corner.
type Place = [i16; 2];

pub(super) struct Sketch {
    painter: Painter,
    corner: Pos2,
}

impl Sketch {
    /// Starts a picture, with the arena's colour behind it.
    pub fn new(painter: &Painter, corner: Pos2) -> Self {
        let tile = Rect::from_min_size(corner, SIZE);
        painter.rect_filled(tile, 7, color32(colors().arena));
        Self { painter: painter.with_clip_rect(tile), corner }
    }

    /// A fainter pen for the same picture.
    pub fn faint(&self) -> Self {
        let mut painter = self.painter.clone();
        painter.multiply_opacity(0.33);
        Self { painter, corner: self.corner }
    }

    fn at(&self, place: Place) -> Pos2 {
        self.corner + Vec2::from(place.map(f32::from))
    }

    pub fn dot(&self, place: Place, radius: u8, color: Rgba) {
        self.painter.circle_filled(self.at(place), radius.into(), color32(color));
    }

    pub fn ring(&self, place: Place, radius: u8, color: Rgba) {
        self.painter.circle_stroke(self.at(place), radius.into(), (1.5, color32(color)));
    }

    pub fn line(&self, places: &[Place], color: Rgba) {
        self.painter.line(places.iter().map(|&it| self.at(it)).collect(), (2.0, color32(color)));
    }

    pub fn arrow(&self, from: Place, to: Place, color: Rgba) {
        let (from, to, color) = (self.at(from), self.at(to), color32(color));
        let head = 7.0 * (to - from).normalized();
        self.painter.line_segment([from, to - head], (2.0, color));
        let corners = vec![to, to - head + 0.6 * head.rot90(), to - head - 0.6 * head.rot90()];
        self.painter.add(Shape::convex_polygon(corners, color, egui::Stroke::NONE));
    }

    /// A dotted flight, as the preview draws it. It bends toward `bend`.
    pub fn path(&self, from: Place, bend: Place, to: Place) {
        let [from, bend, to] = [from, bend, to].map(|it| self.at(it));
        let curve = (0..=16u8).map(|step| f32::from(step) / 16.0);
        let curve = Vec::from_iter(curve.map(|it| from.lerp(bend, it).lerp(bend.lerp(to, it), it)));
        self.painter.extend(Shape::dotted_line(&curve, color32(colors().text), DOT_SPACING, 1.2));
    }

    pub fn text(&self, place: Place, text: &str) {
        let (font, color) = (FontId::proportional(18.0), color32(colors().text));
        self.painter.text(self.at(place), Align2::CENTER_CENTER, text, font, color);
    }

    pub fn ball(&self, place: Place, radius: u8) {
        self.dot(place, radius, colors().bodies[0]);
        self.ring(place, radius / 2, colors().arena);
    }

    pub fn shard(&self, place: Place) {
        self.dot(place, 4, own(SHARD_COLOR));
    }

    pub fn peg(&self, place: Place) {
        self.dot(place, 5, own(PEG_COLOR));
    }

    pub fn cannon(&self, [x, y]: Place) {
        self.ring([x, y], 7, colors().wall);
        for side in [-4, 4] {
            self.line(&[[x + side, y + 5], [x + side, y + 12]], colors().wall);
        }
    }

    /// `health` is how much of its ring is left, from 0 to 1.
    pub fn target(&self, place: Place, health: f32) {
        self.dot(place, 6, own(TARGET_COLOR));
        let ring = (0..=24u8).map(|step| self.around(place, 9.5, health * f32::from(step) / 24.0));
        if health > 0.0 {
            self.painter.line(ring.collect(), (2.0, color32(own(TARGET_COLOR))));
        }
    }

    pub fn prism(&self, place: Place) {
        self.dot(place, 8, own(PRISM_COLOR));
        let corners = [0.0, 1.0, 2.0].map(|third| self.around(place, 5.5, third / 3.0)).to_vec();
        self.painter.add(Shape::convex_polygon(
            corners,
            color32(colors().arena),
            egui::Stroke::NONE,
        ));
    }

    /// The flash of a hit.
    pub fn burst(&self, place: Place) {
        for turns in (0..8u8).map(|ray| f32::from(ray) / 8.0) {
            let ray = [3.5, 8.5].map(|radius| self.around(place, radius, turns));
            self.painter.line_segment(ray, (1.5, color32(colors().warning)));
        }
    }

    /// The point at `radius` from `place`, this many `turns` clockwise from straight up.
    fn around(&self, place: Place, radius: f32, turns: f32) -> Pos2 {
        self.at(place) + radius * Vec2::angled(TAU * turns - FRAC_PI_2)
    }
}
