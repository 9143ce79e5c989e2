//! Walls that break, drawn solid. A brick shows the hits that it has left.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{
    camera::Lens,
    canvas::{Canvas, Form, Shape},
    labels::Placement,
    palette::{self, Rgba, blend, colors},
};
use crate::app::language::rounded;
use crate::physics::{Effects, WallPartsItem, WallShape};
use crate::scene::game::GameStyle;

/// A brick that is narrower than this, in points, has no room for a number.
const LEAST_FOR_NUMBER: f32 = 13.0;
/// A plain brick has faded this far toward the background when it breaks.
const FADE: f32 = 0.6;
const MOST_MARKS: u64 = 10;
const NUMBER_BUDGET: usize = 400;

/// Whether a wall is a breakable rectangle or whole circle.
pub(crate) fn is_brick(shape: &WallShape, effects: &Effects) -> bool {
    effects.hits.is_some()
        && match shape {
            WallShape::Polyline { points, closed: true } if let &[a, b, c, d] = &**points => {
                // Corners that are typed to the millimetre are a little off.
                let slack = 0.02 * a.distance(c);
                (a + c).abs_diff_eq(b + d, slack) && (a.distance(c) - b.distance(d)).abs() < slack
            }
            WallShape::Circle { arc: None, .. } => true,
            _ => false,
        }
}

/// Gives a wall's own colour, or else a colour that tells how many hits it has left.
pub(crate) fn color(wall: &WallPartsItem) -> Option<Rgba> {
    let all = &colors().bodies;
    let by_hits =
        wall.effects().hits_left().map(|left| all[(left.max(1) % all.len() as u64) as usize]);
    wall.color.map(|own| own.0).or(wall.effects().paint).map(palette::own).or(by_hits)
}

/// `shape` is the brick at its current position.
pub(super) fn draw(
    canvas: &mut Canvas,
    lens: &Lens,
    shape: &WallShape,
    effects: &Effects,
    color: Rgba,
    style: GameStyle,
) {
    let wear = effects.struck as f32 / effects.hits.unwrap_or(1).max(1) as f32;
    let color =
        blend(color, colors().arena, if style.has_plain_bricks { FADE * wear } else { 0.0 });
    let center = lens.screen(shape.center());
    let brick = match shape {
        WallShape::Circle { radius, .. } => {
            Shape::new(Form::Disc, center, Vec2::splat(lens.points(*radius)), color)
        }
        WallShape::Polyline { points, .. } => {
            let [a, b, c] = [0, 1, 2].map(|corner| lens.screen(points[corner]));
            let (along, across) =
                if (b - a).x.abs() >= (c - b).x.abs() { (b - a, c - b) } else { (c - b, b - a) };
            let half_size = 0.5 * Vec2::new(along.length(), across.length());
            let (angle, detail) =
                ((along * along.x.signum()).to_angle(), (0.25 * half_size.min_element()).min(4.0));
            Shape { angle, detail, ..Shape::new(Form::Block, center, half_size, color) }
        }
    };
    canvas.add(brick);
    if style.has_plain_bricks {
        return;
    }
    let least = 2.0 * brick.half_size[0].min(brick.half_size[1]);
    let left = effects.hits_left().unwrap_or(1);
    // The number on a splitting peg is its split, so marks on its edge count the hits.
    let is_round = brick.form == Form::Disc as u32;
    let has_marks = is_round && effects.split > 1 && left <= MOST_MARKS;
    if has_marks || (is_round && left == 1) {
        let (dark, step) = (blend(color, colors().arena, 0.55), TAU / left as f32);
        for mark in 0..left {
            let span = [step * mark as f32, 0.5 * step - if left > 1 { 0.2 } else { 0.0 }];
            canvas.arc(center, 0.42 * least, span, 0.07 * least, dark);
        }
    }
    let text = match (left, effects.split, effects.grow) {
        (2.., ..) if !has_marks => left.to_string(),
        (_, split @ 2.., _) => format!("×{split}"),
        (.., 1.0) => return,
        (.., grow) => {
            format!("{}{}%", if grow > 1.0 { "+" } else { "" }, rounded(100.0 * (grow - 1.0), 0))
        }
    };
    if least >= LEAST_FOR_NUMBER && canvas.labels.len() < NUMBER_BUDGET {
        canvas.placed_label(Placement::Fixed, center, text, colors().arena);
    }
}
