//! Draws a chart as a picture, with its axes, their units, and a legend.

use bevy::{math::DVec2, prelude::*};

use super::draw_list::{DrawList, Framing};
use crate::app::{
    lab::chart::{Chart, Curve, Stroke, round_step},
    language::significant,
    view::{
        canvas::Canvas,
        labels::{Label, Placement},
        palette::{Rgba, colors, faded},
    },
};
use crate::physics::geometry::Bounds;

/// The whole picture and the plot area, in points.
const PAGE: Rect = Rect { min: Vec2::ZERO, max: Vec2::new(720.0, 440.0) };
const PLOT: Rect = Rect { min: Vec2::new(70.0, 58.0), max: Vec2::new(696.0, 362.0) };
const PIXELS_PER_POINT: f32 = 2.0;
const PEAK_SPACING: f32 = 56.0;

struct Figure {
    canvas: Canvas,
    range: Bounds,
}

pub(super) fn draw(chart: &Chart) -> DrawList {
    let mut figure = Figure { canvas: default(), range: range(chart) };
    figure.axes(chart);
    chart.curves.iter().for_each(|curve| figure.curve(curve));
    let mut last_x = f32::NEG_INFINITY;
    for &peak in &chart.peaks {
        let place = figure.place(peak);
        if place.x - last_x > PEAK_SPACING {
            last_x = place.x;
            figure.canvas.disc(place, 3.0, colors().warning);
            let text = format!("{} {}", significant(peak.y, 3), chart.y.unit);
            figure.text(place - Vec2::Y * 12.0, text, colors().warning);
        }
    }
    figure.legend(chart);
    DrawList::of(&figure.canvas, Framing { area: PAGE, pixels_per_point: PIXELS_PER_POINT })
}

fn range(chart: &Chart) -> Bounds {
    let corner = |end: usize| DVec2::new(chart.x.least[end], chart.y.least[end]);
    let mut range = Bounds::between(corner(0), corner(1));
    for curve in &chart.curves {
        let half = if let Stroke::Bars(width) = curve.stroke { 0.5 * width } else { 0.0 };
        for &point in &curve.points {
            range = range.union(Bounds::around(point, DVec2::X * half));
        }
    }
    let size = DVec2::select(range.size().cmpgt(DVec2::ZERO), range.size(), DVec2::ONE);
    Bounds { max: range.min + size * DVec2::new(1.0, 1.08), ..range }
}

impl Figure {
    fn place(&self, point: DVec2) -> Vec2 {
        let share = ((point - self.range.min) / self.range.size()).as_vec2();
        PLOT.min + PLOT.size() * Vec2::new(share.x, 1.0 - share.y)
    }

    fn text(&mut self, center: Vec2, text: String, color: Rgba) {
        self.canvas.placed_label(Placement::Fixed, center, text, color);
    }

    fn axes(&mut self, chart: &Chart) {
        let Bounds { min, max } = self.range;
        for (axis, most_marks) in [(0, 10.0), (1, 8.0)] {
            let step = round_step(self.range.size()[axis] / most_marks);
            let first = (min[axis] / step - 1e-9).ceil() as i64;
            for mark in first..=(max[axis] / step + 1e-9).floor() as i64 {
                let (mut from, mut to, value) = (min, max, mark as f64 * step);
                (from[axis], to[axis]) = (value, value);
                let (from, to, text) = (self.place(from), self.place(to), significant(value, 5));
                let color = faded(colors().border, if mark == 0 { 1.0 } else { 0.3 });
                self.canvas.line(from, to, 1.0, color);
                let aside = [Vec2::Y * 13.0, Vec2::NEG_X * (0.5 * Label::room_for(&text).x + 3.0)];
                self.text(from + aside[axis], text, colors().text);
            }
        }
        self.canvas.frame(PLOT, 1.2, colors().faint_text);
        self.text(Vec2::new(PAGE.center().x, 20.0), chart.title.clone(), colors().text);
        self.text(Vec2::new(PLOT.center().x, PLOT.max.y + 33.0), chart.x.title(), colors().text);
        let title = chart.y.title();
        let left = (PLOT.min.x).max(0.5 * Label::room_for(&title).x + 12.0);
        self.text(Vec2::new(left, PLOT.min.y - 16.0), title, colors().text);
    }

    fn curve(&mut self, curve: &Curve) {
        if let Stroke::Bars(width) = curve.stroke {
            for &top in curve.points.iter().filter(|top| top.y > 0.0) {
                let half = DVec2::X * 0.5 * width;
                let bar =
                    Rect::from_corners(self.place(top - half), self.place(top.with_y(0.0) + half));
                self.canvas.rectangle(bar, faded(curve.color, 0.3));
                self.canvas.frame(bar, 0.8, curve.color);
            }
            return;
        }
        for (index, &[from, to]) in curve.stretches().flat_map(<[_]>::array_windows).enumerate() {
            if curve.stroke == Stroke::Line || index % 3 < 2 {
                self.canvas.line(self.place(from), self.place(to), 1.8, curve.color);
            }
        }
    }

    fn legend(&mut self, chart: &Chart) {
        let named = chart.curves.iter().filter(|curve| !curve.name.is_empty());
        let mut corner = Vec2::new(PLOT.min.x, PLOT.max.y + 51.0);
        for Curve { name, color, stroke, .. } in named {
            let width = Label::room_for(name).x;
            if corner.x + width + 26.0 > PAGE.max.x {
                corner = Vec2::new(PLOT.min.x, corner.y + 16.0);
            }
            let (end, inset) = (corner + Vec2::X * 18.0, Vec2::X * 4.0);
            match stroke {
                Stroke::Line => self.canvas.line(corner, end, 2.0, *color),
                Stroke::Dashes => self.canvas.dashes(corner, end, 2.0, *color),
                Stroke::Bars(_) => self.canvas.line(corner + inset, end - inset, 8.0, *color),
            }
            self.text(end + Vec2::X * 0.5 * width, name.clone(), colors().text);
            corner.x += width + 30.0;
        }
    }
}
