//! The arena's backdrop and border, and the ground that closed walls enclose.

use bevy::{math::DVec2, prelude::*};
use earcut::Earcut;

use super::{
    bodies::DETAIL_BUDGET,
    bricks,
    camera::{Lens, Viewpoint},
    context::DrawContext,
    palette::{blend, colors, faded, own as own_color},
    walls::{PEG, SurfaceKind},
};
use crate::physics::{
    Hitbox, WallId, WallParts, WallPartsItem, WallShape, WorldSettings, geometry::Bounds,
};

/// The most corners of one outline that is filled, and of all of them.
const MOST_CORNERS: usize = 1000;
const CORNER_BUDGET: usize = 10_000;
const MOST_FILLS: usize = 300;

pub(super) fn draw_backdrop(
    DrawContext { mut canvas, view, settings, .. }: DrawContext,
    bodies: Query<&Hitbox>,
) {
    let (lens, [arena, _]) = (view.lens, in_sight(&view, &settings));
    let step = grid_step(&lens);
    let (low, high) = (lens.world(arena.min) / step, lens.world(arena.max) / step);
    for column in low.x.ceil() as i64..=high.x.floor() as i64 {
        let x = lens.screen(DVec2::X * column as f64 * step).x;
        canvas.line(arena.min.with_x(x), arena.max.with_x(x), 1.0, colors().grid);
    }
    for row in high.y.ceil() as i64..=low.y.floor() as i64 {
        let y = lens.screen(DVec2::Y * row as f64 * step).y;
        canvas.line(arena.min.with_y(y), arena.max.with_y(y), 1.0, colors().grid);
    }
    if bodies.count() <= DETAIL_BUDGET {
        let middle = arena.center() - Vec2::Y * 0.1 * arena.height();
        canvas.glow(middle, 0.62 * arena.size(), colors().glow);
    }
}

/// Gives the visible part of the arena, and the whole visible area.
fn in_sight(view: &Viewpoint, settings: &WorldSettings) -> [Rect; 2] {
    let outer = view.viewport.inflate(6.0);
    [view.lens.rect(Bounds::around(DVec2::ZERO, settings.reach())).intersect(outer), outer]
}

pub(super) fn draw_border(DrawContext { mut canvas, view, settings, .. }: DrawContext) {
    let [arena, outer] = in_sight(&view, &settings);
    if settings.open {
        return;
    }
    // The window is cleared to the arena's colour, so only the strips round it need filling.
    for strip in [
        Rect { max: outer.max.with_x(arena.min.x), ..outer },
        Rect { min: outer.min.with_x(arena.max.x), ..outer },
        Rect { max: outer.max.with_y(arena.min.y), ..outer },
        Rect { min: outer.min.with_y(arena.max.y), ..outer },
    ] {
        canvas.rectangle(strip, colors().backdrop);
    }
    canvas.frame(arena.inflate(2.0), 4.0, blend(colors().arena, colors().ground, 0.6));
}

/// The side of a grid square in metres: the smallest power of ten that is easy to see.
pub(crate) fn grid_step(lens: &Lens) -> f64 {
    10f64.powf(lens.metres(24.0).log10().ceil())
}

/// The fill is translucent, since bodies and zones may lie inside.
pub(super) fn fill_closed_walls(
    DrawContext { mut canvas, view, settings, playback, .. }: DrawContext,
    walls: Query<(&WallId, WallParts)>,
) {
    let (lens, mut corners_left) = (view.lens, CORNER_BUDGET);
    let (mut cutter, mut triangles) = (Earcut::new(), Vec::<u32>::new());
    let is_closed = |wall: &WallPartsItem| {
        !bricks::is_brick(wall.shape(), &wall.effects())
            && match wall.shape() {
                WallShape::Polyline { points, closed } => *closed && points.len() <= MOST_CORNERS,
                WallShape::Circle { arc, radius, .. } => {
                    arc.is_none() && lens.points(*radius) >= PEG
                }
            }
    };
    let walls = walls.iter().sort::<&WallId>().map(|(_, wall)| wall);
    for wall in walls.filter(is_closed).filter(|wall| !wall.is_broken()).take(MOST_FILLS) {
        let color = match SurfaceKind::of(wall.surface) {
            _ if let Some(own) = wall.color => own_color(own.0),
            SurfaceKind::Plain => colors().ground,
            kind => kind.color(),
        };
        let color = faded(color, colors().fill);
        match *wall.shape_at(playback.lag(&settings)) {
            WallShape::Circle { center, radius, .. } => {
                canvas.disc(lens.screen(center), lens.points(radius), color)
            }
            WallShape::Polyline { ref points, .. } if points.len() <= corners_left => {
                corners_left -= points.len();
                cutter.earcut(points.iter().map(DVec2::to_array), &[], &mut triangles);
                for corners in triangles.as_chunks().0 {
                    canvas.triangle(corners.map(|it| lens.screen(points[it as usize])), color);
                }
            }
            WallShape::Polyline { .. } => {}
        }
    }
}
