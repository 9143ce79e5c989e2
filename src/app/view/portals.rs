//! Each portal: a solid entrance and a hollow exit of one colour, with arrows that point the way.

use bevy::{math::DVec2, prelude::*};

use super::{
    camera::{Lens, screen_direction},
    canvas::{Canvas, Form, Shape},
    context::{DrawContext, has_labels},
    labels::Placement,
    palette::{Rgba, colors, faded},
    walls,
};
use crate::physics::{Portal, WallId};
use crate::scene::Rules;

/// The points from one arrow to the next, and the most arrows on one mouth.
const ARROW_STEP: f32 = 26.0;
const MOST_ARROWS: f32 = 12.0;
/// With more portals than this, none is numbered.
const LABEL_BUDGET: usize = 12;

/// The colour of the portal that has this place among the scene's. The first is unlike the first body.
pub(crate) fn color(index: usize) -> Rgba {
    let all = colors().bodies;
    all[[4, 3, 2, 1, 0][index % all.len()]]
}

/// The way that bodies go through a mouth.
pub(crate) fn heading([first, second]: [DVec2; 2]) -> DVec2 {
    // A negative zero would make straight down read as -180°.
    (first - second).perp().normalize_or_zero() + DVec2::ZERO
}

pub(super) fn draw(
    DrawContext { mut canvas, view, shown, settings, .. }: DrawContext,
    portals: Query<(&WallId, &Portal)>,
    rules: Option<Res<Rules>>,
) {
    let (lens, width) = (&view.lens, walls::width(&view.lens, &settings));
    // Colour alone does not tell everyone which exit belongs to which entrance.
    let is_numbered =
        has_labels(&shown, rules.as_deref()) && (2..=LABEL_BUDGET).contains(&portals.count());
    for (index, (_, known)) in portals.iter().sort::<&WallId>().enumerate() {
        portal(&mut canvas, lens, known, width, color(index));
        for (mouth, side) in
            [(known.from, 1.0), (known.to, -1.0)].into_iter().filter(|_| is_numbered)
        {
            let back = screen_direction(heading(mouth)) * side * (12.0 + width);
            let place = lens.screen(mouth[0].midpoint(mouth[1])) + back;
            canvas.placed_label(Placement::Fixed, place, (index + 1).to_string(), colors().text);
        }
    }
}

/// `width` is that of a wall's line.
pub(crate) fn portal(canvas: &mut Canvas, lens: &Lens, portal: &Portal, width: f32, color: Rgba) {
    for (mouth, is_exit) in [(portal.from, false), (portal.to, true)] {
        let [first, second] = mouth.map(|end| lens.screen(end));
        let (middle, length) = (first.midpoint(second), first.distance(second));
        let (way, angle) = (screen_direction(heading(mouth)), (second - first).to_angle());
        let oval =
            |form, half_size, color| Shape::new(form, middle, half_size, color).rotated(angle);
        let depth = (1.5 * width).min(0.25 * length);
        let half_size = Vec2::new(0.5 * length, depth);
        canvas.add(oval(
            Form::Glow,
            half_size * Vec2::new(1.4, 4.0),
            faded(color, 2.0 * colors().fill),
        ));
        canvas.add(Shape { detail: depth, ..oval(Form::Rectangle, half_size, color) });
        if is_exit {
            let inner = (half_size - 2.0).max(Vec2::ZERO);
            canvas.add(Shape { detail: inner.y, ..oval(Form::Rectangle, inner, colors().arena) });
        }
        // The arrows are on the side where bodies are: before the entrance, and after the exit.
        let offset = way * (depth + 1.7 * width) * if is_exit { 1.0 } else { -1.0 };
        let count = (length / ARROW_STEP).round().clamp(1.0, MOST_ARROWS);
        for arrow in 0..count as u8 {
            let place = first.lerp(second, (f32::from(arrow) + 0.5) / count) + offset;
            let size = Vec2::new(0.8, 1.0) * width;
            canvas.add(Shape::new(Form::Tip, place, size, color).rotated(way.to_angle()));
        }
    }
}

/// Draws the line from the entrance to the exit.
pub(crate) fn link(canvas: &mut Canvas, lens: &Lens, portal: &Portal, color: Rgba) {
    let [from, to] = [portal.from, portal.to].map(|[a, b]| lens.screen(a.midpoint(b)));
    canvas.dashes(from, to, 1.5, color);
}
