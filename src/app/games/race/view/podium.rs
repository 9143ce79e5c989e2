//! The result: a podium, and below it as much of the order as fits.

use bevy::prelude::*;

use super::{
    super::{broadcast::Broadcast, looks::Look, result},
    INSET, fitting_size, plate,
    standings::{self, ROW},
    write,
};
use crate::app::{
    language::tr,
    view::{
        camera::Viewpoint,
        canvas::Canvas,
        palette::{Rgba, colors},
    },
};

/// Sizes in points.
const WIDEST: f32 = 640.0;
const NARROWEST_COLUMN: f32 = 170.0;
const TIME_WIDTH: f32 = 46.0;
const PADDING: f32 = 8.0;
const NOTE: f32 = 16.0;
const PODIUM: f32 = 142.0;
/// Each step's side of the middle, its height and its colour, from the winner's.
const STEPS: [(f32, f32, Rgba); 3] = [
    (0.0, 58.0, [0xf2, 0xc1, 0x3d, 0xff]),
    (-1.0, 36.0, [0xc4, 0xcc, 0xd8, 0xff]),
    (1.0, 24.0, [0xd0, 0x8c, 0x55, 0xff]),
];
const ON_STEP: Rgba = [0x10, 0x12, 0x1c, 0xff];
/// The share of the view that the result takes, where the rest must show who did not finish.
const SHARE_BESIDE_STUCK: f32 = 0.42;

fn column_count(width: f32) -> usize {
    ((width - 2.0 * PADDING) / NARROWEST_COLUMN).max(1.0) as usize
}

/// The rule and the seed share a line. Each warning has its own.
fn heading(broadcast: &Broadcast) -> Vec<String> {
    let mut lines = Vec::from_iter(result::notes(&broadcast.referee));
    lines[0] = format!("{}  ·  {}", result::rule(&broadcast.referee), lines[0]);
    lines
}

pub(super) fn place(view: &Viewpoint, broadcast: &Broadcast) -> Rect {
    let (referee, room) = (&broadcast.referee, view.viewport.inflate(-INSET));
    let stuck = broadcast.followed().map(|racer| view.lens.screen(referee.racers[racer].position));
    let width = room.width().min(WIDEST);
    let fixed = 2.0 * PADDING + NOTE * heading(broadcast).len() as f32 + PODIUM;
    let most = room.height() * if stuck.is_some() { SHARE_BESIDE_STUCK } else { 1.0 };
    let rows = referee.order.len().saturating_sub(STEPS.len()).div_ceil(column_count(width));
    let size =
        Vec2::new(width, fixed + ROW * ((most - fixed) / ROW).floor().clamp(0.0, rows as f32));
    let slack = 0.5 * (room.height() - size.y).max(0.0);
    // The camera puts them at the middle, so the choice is made a little above it.
    let shift = stuck.map_or(0.0, |it| {
        if it.y < room.center().y - 0.1 * room.height() { slack } else { -slack }
    });
    Rect::from_center_size(room.center() + Vec2::Y * shift, size)
}

pub(super) fn draw(canvas: &mut Canvas, rect: Rect, broadcast: &Broadcast) {
    let (referee, inner) = (&broadcast.referee, rect.inflate(-PADDING));
    plate(canvas, rect, 12.0, colors().panel);
    let mut top = inner.min.y;
    for (index, line) in heading(broadcast).into_iter().enumerate() {
        let color = if index == 0 { colors().faint_text } else { colors().reversal };
        let size = fitting_size(&line, 13.0, inner.width());
        write(canvas, inner.center().with_y(top + 0.5 * NOTE), size, color, line);
        top += NOTE;
    }
    let (ground, mut ranking) = (top + PODIUM - 6.0, referee.ranking());
    for (rank, (step, (place, racer))) in STEPS.into_iter().zip(&mut ranking).enumerate() {
        let ((side, height, color), width) = (step, (inner.width() / 3.0).min(170.0));
        let at = |y: f32| Vec2::new(inner.center().x + side * width, ground - y);
        plate(
            canvas,
            Rect::from_center_size(at(0.5 * height), Vec2::new(width - 4.0, height)),
            4.0,
            color,
        );
        let time = result::time(referee, racer);
        let unit = referee.time(racer).map(|_| tr!("unit-time")).unwrap_or_default();
        write(canvas, at(0.5 * height), 14.0, ON_STEP, format!("{place}  ·  {time} {unit}"));
        let (radius, caption) = match rank {
            0 => (19.0, &broadcast.long_captions[racer]),
            _ => (12.0, &broadcast.captions[racer]),
        };
        Look::of(racer).draw(canvas, at(height + radius + 1.0), radius);
        // The winner's name stands above the others, and so has the whole width.
        let (size, room) = if rank == 0 { (26.0, inner.width()) } else { (15.0, width) };
        let color = if rank < referee.winning_places() { colors().warning } else { colors().text };
        let above = at(height + 2.0 * radius + 3.0 + 0.65 * size);
        write(canvas, above, f32::min(size, room / caption.width), color, caption.text.clone());
    }
    let list = Rect { min: inner.min.with_y(top + PODIUM), ..inner };
    draw_order(canvas, list, broadcast, ranking.collect());
}

fn draw_order(canvas: &mut Canvas, rect: Rect, broadcast: &Broadcast, rest: Vec<(usize, usize)>) {
    let referee = &broadcast.referee;
    let rows = (rect.height() / ROW).round().max(0.0) as usize;
    let columns = column_count(rect.width() + 2.0 * PADDING);
    let size = Vec2::new(rect.width() / columns as f32, ROW);
    for (index, &(place, racer)) in rest.iter().enumerate().take(rows * columns) {
        let corner = rect.min + size * Vec2::new((index / rows) as f32, (index % rows) as f32);
        let row = Rect::from_corners(corner, corner + size - Vec2::X * TIME_WIDTH);
        if index + 1 == rows * columns && rest.len() > rows * columns {
            let more = tr!("race-more", count = rest.len() - index);
            return write(canvas, corner + 0.5 * size, 12.0, colors().faint_text, more);
        }
        let is_winner = STEPS.len() + index < referee.winning_places();
        standings::draw_row(canvas, row, broadcast, place, racer, is_winner);
        let time = row.center().with_x(row.max.x + 0.5 * TIME_WIDTH - 2.0);
        write(canvas, time, 11.0, colors().faint_text, result::time(referee, racer));
    }
}
