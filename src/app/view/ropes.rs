//! Strings and rods.

use bevy::{math::DVec2, prelude::*};

use super::{
    camera::Lens,
    canvas::Canvas,
    context::DrawContext,
    interpolation::Drawn,
    palette::{Rgba, colors},
};
use crate::physics::Rope;

/// More ropes than this would hide the world, and each slack rope takes many strokes.
const BUDGET: usize = 5000;
const STROKES: u8 = 16;

pub(super) fn draw(
    DrawContext { mut canvas, view, settings, .. }: DrawContext,
    bodies: Query<(&Drawn, &Rope)>,
) {
    let down = settings.gravity.normalize_or(DVec2::NEG_Y);
    for (drawn, rope) in bodies.iter().take(BUDGET) {
        stroke(&mut canvas, &view.lens, rope, drawn.0, down, colors().faint_text);
    }
}

/// A slack string bows toward `down`, by about as much as its length allows.
pub(crate) fn stroke(
    canvas: &mut Canvas,
    lens: &Lens,
    rope: &Rope,
    end: DVec2,
    down: DVec2,
    color: Rgba,
) {
    let (anchor, chord) = (lens.screen(rope.anchor), end - rope.anchor);
    // Between two ticks a swinging body is drawn a little inside its circle.
    let slack = (0.998 * rope.length - chord.length()).max(0.0);
    if rope.is_rod || slack == 0.0 {
        canvas.line(anchor, lens.screen(end), if rope.is_rod { 3.5 } else { 1.3 }, color);
    } else {
        let sag = (slack * (0.375 * chord.length() + 0.25 * slack)).sqrt();
        let aside = chord.normalize_or(DVec2::Y).perp();
        let bow = (down + aside * 0.5f64.copysign(aside.dot(down))).normalize() * sag;
        let point = |step: u8| {
            let share = f64::from(step) / f64::from(STROKES);
            lens.screen(rope.anchor + chord * share + bow * 4.0 * share * (1.0 - share))
        };
        (0..STROKES).for_each(|step| canvas.line(point(step), point(step + 1), 1.3, color));
    }
    canvas.disc(anchor, 4.0, colors().wall);
    canvas.disc(anchor, 1.6, colors().arena);
}
