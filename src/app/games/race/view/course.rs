//! The start, the finish, the marbles, and the marks on those that did not finish.

use bevy::prelude::*;

use super::super::{broadcast::Broadcast, looks::Look, referee::Status};
use crate::app::view::{
    camera::Viewpoint,
    canvas::{Canvas, sides},
    palette::{blend, colors},
};

/// A square of the finish is about this many points wide, and there are at most so many.
const SQUARE: f32 = 14.0;
const MOST_SQUARES: Vec2 = Vec2::new(80.0, 40.0);

pub(super) fn draw(
    canvas: &mut Canvas,
    view: &Viewpoint,
    broadcast: &Broadcast,
    places: &[Option<Vec2>],
) {
    let (referee, lens) = (&broadcast.referee, &view.lens);
    draw_finish(canvas, lens.rect(referee.rules.finish));
    if !broadcast.has_started() {
        draw_start(canvas, lens.rect(referee.rules.start));
    }
    let radius = lens.points(referee.hitbox.shape().inradius()).max(3.0);
    let sight = view.viewport.inflate(2.0 * radius);
    for (index, (racer, &place)) in referee.racers.iter().zip(places).enumerate() {
        let is_marked =
            racer.status == Status::Lost || (racer.status == Status::Racing && referee.is_over);
        let last_place = is_marked.then(|| lens.screen(racer.position));
        let Some(center) = place.or(last_place).filter(|&it| sight.contains(it)) else { continue };
        if place.is_some() || referee.is_over {
            Look::of(index).draw(canvas, center, radius);
        }
        if is_marked && referee.is_over {
            canvas.circle(center, radius + 2.0, 2.0, colors().reversal);
        } else if broadcast.chosen == Some(index) && place.is_some() {
            canvas.circle(center, radius + 4.0, 2.0, colors().accent);
        }
    }
}

pub(in super::super) fn draw_start(canvas: &mut Canvas, rect: Rect) {
    sides(rect).into_iter().for_each(|[from, to]| canvas.dashes(from, to, 1.5, colors().cone));
}

/// A chequered flag.
pub(in super::super) fn draw_finish(canvas: &mut Canvas, rect: Rect) {
    let rect = Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(4.0)));
    let counts = (rect.size() / SQUARE).round().clamp(Vec2::splat(2.0), MOST_SQUARES);
    let (square, counts) = (rect.size() / counts, counts.as_uvec2());
    canvas.rectangle(rect, colors().backdrop);
    for cell in
        (0..counts.y).flat_map(|y| (y % 2..counts.x).step_by(2).map(move |x| UVec2::new(x, y)))
    {
        let corner = rect.min + cell.as_vec2() * square;
        canvas.rectangle(
            Rect::from_corners(corner, corner + square),
            blend(colors().arena, colors().text, 0.8),
        );
    }
}
