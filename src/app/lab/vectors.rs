//! A lesson's two vectors, A and B, whose tips can be dragged.

use bevy::{math::DVec2, prelude::*};

use crate::app::{
    language::{rounded, signed},
    tools::pointer::{Pointer, PointerEvent, in_arena},
    view::{
        camera::{Lens, Viewpoint, screen_direction},
        canvas::Canvas,
        context::DrawContext,
        palette::{Rgba, colors, faded},
    },
};
use crate::physics::{Velocity, WorldSettings};
use crate::scene::Presentation;

/// How near a tip a press must be, in points.
const REACH: f32 = 16.0;
/// A shorter arrow, in points, has no room for its angles.
const SHORTEST_WITH_ANGLES: f32 = 70.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Operation {
    #[default]
    Measure,
    Sum,
    Difference,
    Scale,
    Normalise,
}

#[derive(Resource)]
pub(crate) struct Vectors {
    pub operation: Operation,
    pub factor: f64,
}

impl Default for Vectors {
    fn default() -> Self {
        Self { operation: default(), factor: 1.5 }
    }
}

impl Vectors {
    /// Gives the operation's name and its result. A zero vector cannot be normalised.
    pub fn result(&self, [a, b]: [DVec2; 2]) -> Option<(String, Option<DVec2>)> {
        Some(match self.operation {
            Operation::Measure => return None,
            Operation::Sum => ("A + B".to_owned(), Some(a + b)),
            Operation::Difference => ("B − A".to_owned(), Some(b - a)),
            Operation::Scale => (format!("{} × A", rounded(self.factor, 2)), Some(a * self.factor)),
            Operation::Normalise => ("A / |A|".to_owned(), a.try_normalize()),
        })
    }
}

/// The angle of a maths class, in degrees: counter-clockwise from the x axis.
pub(crate) fn math_angle(vector: DVec2) -> f64 {
    vector.to_angle().to_degrees().rem_euclid(360.0)
}

pub(super) fn drag(
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    mut pointer: ResMut<Pointer>,
    mut shown: ResMut<Presentation>,
    mut is_held: Local<bool>,
    mut held: Local<usize>,
) {
    let Some(tips) = shown.lesson.as_mut().and_then(|lesson| lesson.vectors.as_mut()) else {
        return;
    };
    let places = tips.map(|tip| view.lens.screen(tip));
    let is_on_tip = |at: Vec2| places.iter().any(|place| place.distance(at) < REACH);
    for stroke in pointer.claim(&mut is_held, is_on_tip) {
        if let PointerEvent::Press(at) = stroke {
            *held = usize::from(places[1].distance(at) < places[0].distance(at));
        } else if let PointerEvent::Drag(at) = stroke {
            tips[*held] = (in_arena(at, &view, &settings) * 10.0).round() / 10.0 + DVec2::ZERO;
        }
    }
}

pub(crate) fn draw(
    DrawContext { mut canvas, view, shown, settings, .. }: DrawContext,
    vectors: Res<Vectors>,
) {
    let Some([a, b]) = shown.lesson.as_ref().and_then(|lesson| lesson.vectors) else { return };
    let at = |place: DVec2| view.lens.screen(place);
    for (axis, name) in [(DVec2::X, "x"), (DVec2::Y, "y")] {
        let end = axis * settings.size * 0.48;
        canvas.arrow(at(-end), at(end), 1.0, colors().border);
        canvas.label(at(end) + screen_direction(axis.perp()) * 12.0, name, colors().faint_text);
    }
    let mut dashes = |from: DVec2, to: DVec2, color: Rgba| {
        canvas.dashes(at(from), at(to), 1.5, faded(color, 0.6))
    };
    match vectors.operation {
        Operation::Measure => {
            for (tip, color) in [(a, colors().velocity), (b, colors().acceleration)] {
                dashes(DVec2::ZERO, tip.with_y(0.0), color);
                dashes(tip.with_y(0.0), tip, color);
            }
            draw_angles(&mut canvas, &view.lens, a);
        }
        Operation::Sum => {
            dashes(a, a + b, colors().acceleration);
            dashes(b, a + b, colors().velocity);
        }
        Operation::Normalise => {
            canvas.circle(at(DVec2::ZERO), view.lens.points(1.0), 1.0, colors().border)
        }
        Operation::Difference | Operation::Scale => {}
    }
    if let Some((name, Some(result))) = vectors.result([a, b]) {
        let start = if vectors.operation == Operation::Difference { a } else { DVec2::ZERO };
        canvas.arrow(at(start), at(start + result), 6.0, colors().cone);
        let aside = screen_direction(result).perp() * Vec2::new(36.0, 20.0);
        canvas.label(at(start + result * 0.8) - aside, name, colors().cone);
    }
    for (tip, name, color) in [(a, "A", colors().velocity), (b, "B", colors().acceleration)] {
        canvas.arrow(at(DVec2::ZERO), at(tip), 3.0, color);
        canvas.circle(at(tip), 10.0, 1.5, color);
        canvas.label(at(tip) + screen_direction(tip).perp() * 22.0, name, color);
    }
}

/// Draws the two ways to give a vector's direction, each from the axis that it starts at.
fn draw_angles(canvas: &mut Canvas, lens: &Lens, vector: DVec2) {
    let (origin, length) = (lens.screen(DVec2::ZERO), lens.points(vector.length()));
    if length < SHORTEST_WITH_ANGLES {
        return;
    }
    let (math, heading) = (math_angle(vector), Velocity(vector).heading());
    // On the screen, angles go clockwise from the x axis.
    for (degrees, start, sweep, share, color) in [
        (math, 0.0, -math, 0.55, colors().velocity),
        (heading, -90.0, heading, 0.35, colors().text),
    ] {
        let [middle, reach] = [start + 0.5 * sweep, 0.5 * sweep.abs()].map(f64::to_radians);
        canvas.arc(origin, share * length, [middle as f32, reach as f32], 1.5, color);
        let place = origin + Vec2::from_angle(middle as f32) * (share * length + 18.0);
        canvas.label(place, format!("{}°", signed(degrees, 0)), color);
    }
}
