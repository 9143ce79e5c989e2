//! A gate's posts, stripes and countdown. An open gate is a dashed line between its posts.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::{math::DVec2, prelude::*};

use super::{
    camera::Lens,
    canvas::Canvas,
    context::{DrawContext, has_labels},
    labels::Placement,
    palette::{Rgba, blend, colors},
    walls,
};
use crate::app::language::{fixed, tr};
use crate::physics::{Gate, WallParts, WallShape};
use crate::scene::Rules;

/// The most stripes and dashes of all gates in one frame, and the points from one to the next.
const STRIPE_BUDGET: usize = 5000;
const STRIPE_STEP: f32 = 13.0;
/// With more gates than this, none has its seconds written beside it.
const LABEL_BUDGET: usize = 24;
/// A gate changes at the nearest tick, which is up to this many seconds early.
const EARLIEST: f64 = 0.06;

/// How far a gate is from opening or closing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Countdown {
    pub seconds: f64,
    /// The fraction of the whole wait that is left.
    pub share: f64,
}

impl Countdown {
    /// `None` if the gate will stay as it is, or waits for a switch or for a body to leave.
    pub fn of(gate: &Gate) -> Option<Self> {
        let is_on_time = [0.0, EARLIEST].map(|it| gate.is_due_open(it)).contains(&gate.is_open());
        let [opens, closes] = gate.times();
        let (next, last) = if gate.is_open() { (closes, opens) } else { (opens, closes) };
        let ahead = next.filter(|_| gate.is_timing() && is_on_time)? - gate.elapsed;
        let seconds = if ahead >= 0.0 { ahead } else { ahead.rem_euclid(gate.repeats?) };
        let age = last.map(|last| gate.elapsed + EARLIEST - last).filter(|&age| age >= 0.0);
        let age = age.map(|age| gate.repeats.map_or(age, |period| age % period) - EARLIEST);
        let whole = seconds + age.unwrap_or(gate.elapsed).max(0.0);
        Some(Self { seconds, share: seconds / whole.max(f64::MIN_POSITIVE) })
    }
}

pub(super) fn draw(
    DrawContext { mut canvas, view, shown, settings, playback, .. }: DrawContext,
    gates: Query<WallParts, With<Gate>>,
    rules: Option<Res<Rules>>,
) {
    let (lens, width) = (&view.lens, walls::width(&view.lens, &settings));
    let has_labels = has_labels(&shown, rules.as_deref()) && gates.count() <= LABEL_BUDGET;
    let mut stripes_left = STRIPE_BUDGET;
    for wall in gates.iter().filter(|wall| !wall.is_gone()) {
        let Some(gate) = wall.gate else { continue };
        let (shape, color) = (wall.shape_at(playback.lag(&settings)), walls::color(&wall));
        let (thickness, ink) = match gate.is_open() {
            true => (1.5, blend(colors().arena, color, 0.65)),
            false => (0.6 * width, blend(colors().arena, color, 0.2)),
        };
        // The thin line of a one-way wall has no room for stripes.
        if gate.is_open() || !wall.surface.one_way {
            stripes(&mut canvas, lens, &shape, thickness, ink, &mut stripes_left);
        }
        let ends = ends(&shape);
        for post in ends.into_iter().flatten().map(|end| lens.screen(end)) {
            canvas.rectangle(Rect::from_center_size(post, Vec2::splat(2.4 * width)), color);
        }
        let place = ends.map(|[first, _]| first).or_else(|| walls::middle(&shape));
        if let Some((countdown, place)) = Countdown::of(gate).zip(place) {
            let (center, radius) = (lens.screen(place), 2.0 * width);
            dial(&mut canvas, center, radius, countdown.share as f32, color);
            if has_labels {
                let text = format!("{} {}", fixed(countdown.seconds, 1), tr!("unit-time"));
                let place = center + Vec2::Y * (radius + 12.0);
                canvas.placed_label(Placement::Pinned, place, text, color);
            }
        }
    }
}

/// The two ends of a wall that is not closed.
fn ends(shape: &WallShape) -> Option<[DVec2; 2]> {
    let mut ends: Option<[DVec2; 2]> = None;
    shape
        .pieces(|piece| ends = Some([ends.map_or(piece.point(0.0), |it| it[0]), piece.point(1.0)]));
    ends.filter(|[first, last]| !first.abs_diff_eq(*last, 1e-9))
}

fn stripes(
    canvas: &mut Canvas,
    lens: &Lens,
    shape: &WallShape,
    width: f32,
    color: Rgba,
    left: &mut usize,
) {
    shape.pieces(|piece| {
        let length = lens.points(2.0 * piece.point(0.0).distance(piece.point(0.5)));
        let count = ((length / STRIPE_STEP).round() as usize).clamp(1, 300).min(*left);
        *left -= count;
        for stripe in 0..count {
            let at = |share: f64| lens.screen(piece.point((stripe as f64 + share) / count as f64));
            canvas.line(at(0.35), at(0.65), width, color);
        }
    });
}

/// Draws a clock's face, with the `share` of it that is left before twelve filled in.
fn dial(canvas: &mut Canvas, center: Vec2, radius: f32, share: f32, color: Rgba) {
    canvas.disc(center, radius, color);
    canvas.disc(center, radius - 1.5, colors().arena);
    canvas.sector(center, radius - 3.0, [-FRAC_PI_2 - PI * share, PI * share], color);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left(gate: &Gate, elapsed: f64) -> Option<[f64; 2]> {
        let countdown = Countdown::of(&gate.clone().at(elapsed))?;
        Some([countdown.seconds, countdown.share].map(|it| (it * 1e6).round() / 1e6))
    }

    #[test]
    fn the_countdown_runs_to_the_next_change() {
        let once = Gate::opening_at(2.0);
        assert_eq!([0.5, 3.0].map(|time| left(&once, time)), [Some([1.5, 0.75]), None]);
        let again = Gate::repeating(2.0, 3.0, 5.0);
        let expected = [[1.0, 0.5], [0.25, 0.25], [3.0, 0.75], [0.5, 0.5]].map(Some);
        assert_eq!([1.0, 2.75, 4.0, 7.5].map(|time| left(&again, time)), expected);
    }

    #[test]
    fn a_gate_that_waits_for_its_switch_or_for_a_body_has_no_countdown() {
        let delayed = Gate { opens_at: Some(2.0), ..Gate::opened_by("A") };
        assert_eq!(left(&delayed, 0.0), None);
        assert_eq!(left(&Gate { is_released: true, ..delayed }, 1.0), Some([1.0, 0.5]));
        let held = Gate { is_open: true, ..Gate::repeating(2.0, 3.0, 5.0).at(4.0) };
        assert_eq!(Countdown::of(&held), None);
    }
}
