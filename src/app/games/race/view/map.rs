//! The small map of the whole course.

use bevy::{math::DVec2, prelude::*};

use super::{
    super::{broadcast::Broadcast, looks::Look},
    INSET, plate,
};
use crate::app::view::{
    camera::{Lens, Viewpoint},
    canvas::Canvas,
    palette::{blend, colors},
    walls,
};
use crate::physics::{WallParts, geometry::Bounds};

/// The map takes at most these shares of the view's width and height.
const SHARES: Vec2 = Vec2::new(0.1, 0.7);
/// The map of a wide course may be this many times as wide.
const WIDER: f32 = 2.5;
const MOST_SEGMENTS: usize = 3000;

/// It lies in the top right corner.
pub(super) fn place(viewport: Rect, arena: DVec2) -> Rect {
    let widening = Vec2::new(if arena.x > arena.y { WIDER } else { 1.0 }, 1.0);
    let size =
        arena.as_vec2() * (SHARES * widening * viewport.size() / arena.as_vec2()).min_element();
    let corner = Vec2::new(viewport.max.x - INSET, viewport.min.y + INSET);
    Rect::from_corners(corner, corner + size * Vec2::new(-1.0, 1.0))
}

pub(super) fn draw(
    canvas: &mut Canvas,
    rect: Rect,
    view: &Viewpoint,
    arena: DVec2,
    broadcast: &Broadcast,
    all_walls: &Query<WallParts>,
) {
    let (referee, mut segments) = (&broadcast.referee, 0);
    let lens = Lens::centered(DVec2::ZERO, f64::from(rect.width()) / arena.x, rect);
    plate(canvas, rect.inflate(3.0), 4.0, colors().panel);
    for wall in all_walls.iter().filter(|wall| !wall.is_gone()) {
        segments += wall.shape().segment_count();
        if segments > MOST_SEGMENTS {
            break;
        }
        walls::stroke(
            canvas,
            &lens,
            &wall.shape_at(0.0),
            0.8,
            blend(colors().panel, colors().wall, 0.5),
        );
    }
    canvas.rectangle(lens.rect(referee.rules.finish).inflate(1.0).intersect(rect), colors().cone);
    let sight =
        Bounds::between(view.lens.world(view.viewport.min), view.lens.world(view.viewport.max));
    canvas.frame(lens.rect(sight).intersect(rect), 1.0, colors().accent);
    for &racer in referee.order[referee.finishers..].iter().rev() {
        let center = lens.screen(referee.racers[racer].position).clamp(rect.min, rect.max);
        match referee.is_over {
            true => canvas.disc(center, 2.5, colors().reversal),
            false => canvas.disc(center, 1.8, Look::of(racer).color),
        }
    }
}
