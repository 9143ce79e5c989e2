//! The names beside the marbles. The leaders' are placed first, and none covers another.

use bevy::prelude::*;

use super::{
    super::{broadcast::Broadcast, looks::Look},
    plate, write,
};
use crate::app::view::{
    camera::Viewpoint,
    canvas::Canvas,
    palette::{colors, faded},
};

const MOST_TAGS: usize = 40;
/// So many of the leaders have larger letters, and a name that moves away from a crowd on a line.
const LEADERS: usize = 3;
/// The font sizes of a leader's name and of another's, in points.
const SIZES: [f32; 2] = [15.0, 12.0];
/// A leader's marble is drawn with at least this radius, in points, so that its mark shows.
const LEAST_LEADER: f32 = 7.0;
/// A name on a line may lie this many rows above or below its marble.
const FURTHEST_ROW: i8 = 8;

/// No name goes on what is `taken`.
pub(super) fn draw(
    canvas: &mut Canvas,
    view: &Viewpoint,
    broadcast: &Broadcast,
    places: &[Option<Vec2>],
    mut taken: Vec<Rect>,
) {
    let (referee, sight) = (&broadcast.referee, view.viewport);
    let true_radius = view.lens.points(referee.hitbox.shape().inradius());
    let ranked =
        referee.ranking().map(|(_, racer)| racer).filter(|&it| Some(it) != broadcast.chosen);
    let place = |racer: usize| {
        let is_marked = referee.is_over && referee.time(racer).is_none();
        places[racer].or(is_marked.then(|| view.lens.screen(referee.racers[racer].position)))
    };
    let racers = broadcast.chosen.into_iter().chain(ranked).filter_map(|it| Some((it, place(it)?)));
    let marble = |center, radius: f32| Rect::from_center_size(center, Vec2::splat(2.0 * radius));
    // Before the start nothing moves, so each name can find room clear of every marble.
    let is_lined_up = !broadcast.has_started() && places.len() <= MOST_TAGS;
    taken
        .extend(places.iter().flatten().filter(|_| is_lined_up).map(|&it| marble(it, true_radius)));
    let (limit, mut tags) = (taken.len() + MOST_TAGS, Vec::new());
    for (rank, (racer, center)) in racers.enumerate().filter(|(_, (_, it))| sight.contains(*it)) {
        let (caption, is_leader) =
            (&broadcast.captions[racer], rank < LEADERS && broadcast.has_started());
        let radius = if is_leader { true_radius.max(LEAST_LEADER) } else { true_radius };
        let size = SIZES[usize::from(!is_leader)];
        let extent = Vec2::new(size * caption.width + 8.0, 1.3 * size);
        let in_row = |row: i8| {
            let rise = radius + 2.0 + extent.y * (f32::from(row.abs()) - 0.5);
            let wanted = center - Vec2::Y * rise * f32::from(row.signum());
            let x = wanted.x.min(sight.max.x - 0.5 * extent.x).max(sight.min.x + 0.5 * extent.x);
            Rect::from_center_size(wanted.with_x(x), extent)
        };
        let rows = (1..=if is_leader || is_lined_up { FURTHEST_ROW } else { 1 })
            .flat_map(|row| [row, -row]);
        let is_free = |rect: &Rect| {
            sight.min.y <= rect.min.y
                && rect.max.y <= sight.max.y
                && taken.iter().all(|it| it.intersect(rect.inflate(-0.1)).is_empty())
        };
        let Some(rect) = rows.map(in_row).find(is_free) else { continue };
        if radius > true_radius {
            Look::of(racer).draw(canvas, center, radius);
        }
        if is_leader || is_lined_up {
            let toward = (rect.center() - center).normalize_or_zero();
            canvas.line(center + radius * toward, rect.center(), 1.2, Look::of(racer).color);
        }
        // The other names keep off a leader's marble too.
        taken.extend([rect].into_iter().chain(is_leader.then(|| marble(center, radius))));
        tags.push((rect, racer, size, is_leader));
        if taken.len() >= limit {
            break;
        }
    }
    for (rect, racer, size, is_leader) in tags {
        if is_leader {
            plate(canvas, rect.inflate(1.0), 5.0, Look::of(racer).color);
        }
        plate(
            canvas,
            rect,
            4.0,
            faded(colors().panel, if is_leader || is_lined_up { 1.0 } else { 0.9 }),
        );
        write(canvas, rect.center(), size, colors().text, broadcast.captions[racer].text.clone());
    }
}
