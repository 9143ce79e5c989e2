//! The live ranking, and the banner with the countdown or the winner.

use bevy::prelude::*;

use super::{
    super::{broadcast::Broadcast, looks::Look, result},
    INSET, fitting_size, plate, write, write_caption,
};
use crate::app::{
    language::{fixed, tr},
    view::{camera::Viewpoint, canvas::Canvas, palette::colors},
};
use crate::physics::WorldSettings;

/// A row's height, its font size, and the room before its name, in points.
pub(super) const ROW: f32 = 19.0;
pub(super) const TEXT: f32 = 13.0;
pub(super) const BEFORE_NAME: f32 = 48.0;
/// The ranking has so many rows where it lies over the course, and where it has room beside it.
const ROWS: [usize; 2] = [5, 15];
const NARROWEST: f32 = 110.0;
const LEAST_MARGIN: f32 = 130.0;
/// The start's word, and then the winner, are announced for so many simulated seconds.
const GO_SECONDS: f64 = 0.6;
const WINNER_SECONDS: f64 = 3.0;

/// It lies in the top left corner, from the start on.
pub(super) fn place(view: &Viewpoint, settings: &WorldSettings, broadcast: &Broadcast) -> Rect {
    let (viewport, corner) = (view.viewport, view.viewport.min + INSET);
    let margin = view.lens.screen(-0.5 * settings.size).x - corner.x - 0.5 * INSET;
    let is_beside = margin >= LEAST_MARGIN;
    let widest = broadcast.captions.iter().map(|caption| caption.width).fold(0.0, f32::max);
    let room = if is_beside { margin } else { 0.4 * viewport.width() };
    let width = (BEFORE_NAME + TEXT * widest + 6.0).max(NARROWEST).min(room);
    let fitting = ((viewport.height() / ROW) as usize).saturating_sub(3);
    let rows = ROWS[usize::from(is_beside)].min(fitting).min(broadcast.captions.len());
    let size = Vec2::new(width, ROW * (rows + 1) as f32 + 4.0);
    Rect::from_corners(corner, corner + if broadcast.has_started() { size } else { Vec2::ZERO })
}

/// Each row of the ranking that lies in `rect`, with its place and its racer.
fn rows(rect: Rect, broadcast: &Broadcast) -> impl Iterator<Item = (Rect, usize, usize)> {
    let (referee, count) = (&broadcast.referee, ((rect.height() / ROW) as usize).saturating_sub(1));
    let mut rows = Vec::from_iter(referee.ranking().take(count));
    // The racer that is followed takes the last row if it is further down.
    let chosen = referee.ranking().skip(count).find(|&(_, racer)| Some(racer) == broadcast.chosen);
    if let Some((last, chosen)) = rows.last_mut().zip(chosen) {
        *last = chosen;
    }
    (1u8..).zip(rows).map(move |(line, (place, racer))| {
        let top = rect.min + Vec2::Y * ROW * f32::from(line);
        (Rect::from_corners(top, top + Vec2::new(rect.width(), ROW)), place, racer)
    })
}

pub(in super::super) fn racer_at(
    at: Vec2,
    view: &Viewpoint,
    settings: &WorldSettings,
    broadcast: &Broadcast,
) -> Option<usize> {
    let mut rows = rows(place(view, settings, broadcast), broadcast);
    rows.find(|(row, ..)| row.contains(at)).map(|(.., racer)| racer)
}

pub(super) fn draw(canvas: &mut Canvas, rect: Rect, broadcast: &Broadcast) {
    let referee = &broadcast.referee;
    if rect.is_empty() {
        return;
    }
    plate(canvas, rect, 6.0, colors().panel);
    let clock = format!("{} {}", fixed(referee.seconds, 1), tr!("unit-time"));
    write(
        canvas,
        rect.center().with_y(rect.min.y + 0.5 * ROW + 2.0),
        12.0,
        colors().faint_text,
        clock,
    );
    for (row, place, racer) in rows(rect, broadcast) {
        if broadcast.chosen == Some(racer) {
            plate(canvas, row, 4.0, colors().selected);
        }
        draw_row(canvas, row, broadcast, place, racer, referee.time(racer).is_some());
    }
}

/// The place, the marble and the name.
pub(super) fn draw_row(
    canvas: &mut Canvas,
    row: Rect,
    broadcast: &Broadcast,
    place: usize,
    racer: usize,
    is_lit: bool,
) {
    let at = |x: f32| row.center().with_x(row.min.x + x);
    let color = if is_lit { colors().warning } else { colors().text };
    write(canvas, at(14.0), 11.0, colors().faint_text, place.to_string());
    Look::of(racer).draw(canvas, at(35.0), 7.5);
    let room = row.width() - BEFORE_NAME - 4.0;
    write_caption(canvas, at(BEFORE_NAME), TEXT, room, color, &broadcast.captions[racer]);
}

/// Where the banner lies, if there is something to announce.
pub(super) fn banner(viewport: Rect, broadcast: &Broadcast) -> Option<Rect> {
    let (referee, center) = (&broadcast.referee, viewport.center());
    let (center, size) = match broadcast.referee.decided_at {
        _ if referee.is_over || broadcast.countdown.is_none() => return None,
        Some(time) if referee.seconds < time + WINNER_SECONDS => {
            (center - Vec2::Y * 0.12 * viewport.height(), Vec2::new(340.0, 84.0))
        }
        _ if referee.seconds < GO_SECONDS => {
            (center + Vec2::Y * 0.22 * viewport.height(), Vec2::new(190.0, 116.0))
        }
        _ => return None,
    };
    Some(Rect::from_center_size(center, size.min(0.72 * viewport.size())))
}

pub(super) fn draw_banner(canvas: &mut Canvas, rect: Rect, broadcast: &Broadcast) {
    let (referee, room) = (&broadcast.referee, rect.width() - 16.0);
    plate(canvas, rect, 12.0, colors().panel);
    let small = |canvas: &mut Canvas, y: f32, text: String| {
        write(
            canvas,
            rect.center().with_y(y),
            fitting_size(&text, 13.0, room),
            colors().faint_text,
            text,
        )
    };
    if let Some(winner) =
        referee.winners().next().filter(|_| broadcast.referee.decided_at.is_some())
    {
        small(canvas, rect.min.y + 16.0, tr!("race-winner"));
        let caption = &broadcast.long_captions[winner];
        let width = (30.0 * caption.width).min(room - 40.0);
        let left = rect.center() + Vec2::new(20.0 - 0.5 * width, 10.0);
        Look::of(winner).draw(canvas, left - Vec2::X * 24.0, 16.0);
        return write_caption(canvas, left, 30.0, width + 0.1, colors().warning, caption);
    }
    let left = broadcast.countdown.unwrap_or_default().ceil();
    let text = if left > 0.0 { fixed(left, 0) } else { tr!("race-go") };
    let size = fitting_size(&text, 0.55 * rect.height(), room);
    write(canvas, rect.center() - Vec2::Y * 18.0, size, colors().warning, text);
    small(canvas, rect.max.y - 32.0, result::rule(referee));
    small(canvas, rect.max.y - 15.0, result::notes(referee).next().unwrap_or_default());
}
