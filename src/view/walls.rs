//! The arena and its walls. Each kind of surface has its own pattern as well as its own colour.

use std::f32::consts::PI;

use bevy::{math::DVec2, prelude::*};

use super::{
    camera::{Lens, Viewpoint, screen_direction},
    canvas::Canvas,
    palette::{self, Rgba},
};
use crate::physics::{
    Surface, Wall, WallShape, WorldSettings,
    geometry::{Piece, direction},
    wall::start_and_sweep,
};

const WIDTH: f32 = 3.0;
const LABEL_BUDGET: usize = 24;
/// The most marks that the patterns of all walls may take in one frame.
const PATTERN_BUDGET: usize = 10_000;
const PATTERN_STEP: f32 = 7.0;

pub(super) fn draw_arena(
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    mut canvas: ResMut<Canvas>,
) {
    let (lens, outer) = (view.lens, view.viewport.inflate(4.0));
    let arena =
        Rect::from_corners(lens.screen(settings.size * -0.5), lens.screen(settings.size * 0.5));
    let arena = arena.intersect(outer);

    let step = grid_step(&lens);
    let (low, high) = (lens.world(arena.min) / step, lens.world(arena.max) / step);
    for column in low.x.ceil() as i64..=high.x.floor() as i64 {
        let x = lens.screen(DVec2::X * column as f64 * step).x;
        canvas.line(arena.min.with_x(x), arena.max.with_x(x), 1.0, palette::GRID);
    }
    for row in high.y.ceil() as i64..=low.y.floor() as i64 {
        let y = lens.screen(DVec2::Y * row as f64 * step).y;
        canvas.line(arena.min.with_y(y), arena.max.with_y(y), 1.0, palette::GRID);
    }
    // The window is cleared to the arena's colour, so only the strips round it need filling.
    for strip in [
        Rect { max: outer.max.with_x(arena.min.x), ..outer },
        Rect { min: outer.min.with_x(arena.max.x), ..outer },
        Rect { max: outer.max.with_y(arena.min.y), ..outer },
        Rect { min: outer.min.with_y(arena.max.y), ..outer },
    ] {
        canvas.rectangle(strip, palette::BACKDROP);
    }
    canvas.frame(arena.inflate(1.0), 2.0, palette::BORDER);
}

/// The side of a grid square in metres: the smallest power of ten that is easy to see.
pub(crate) fn grid_step(lens: &Lens) -> f64 {
    10f64.powf(lens.metres(24.0).log10().ceil())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SurfaceKind {
    Plain,
    Trampoline,
    Spring,
    Damper,
    Rough,
}

impl SurfaceKind {
    pub fn of(surface: &Surface) -> Self {
        match (surface.restitution, surface.friction) {
            _ if surface.is_spring() => Self::Spring,
            (Some(restitution), _) if restitution > 1.0 => Self::Trampoline,
            (Some(restitution), _) if restitution < 1.0 => Self::Damper,
            (_, Some(friction)) if friction > 0.0 => Self::Rough,
            _ => Self::Plain,
        }
    }

    pub fn color(self) -> Rgba {
        match self {
            Self::Plain => palette::WALL,
            Self::Trampoline => palette::TRAMPOLINE,
            Self::Spring => palette::SPRING,
            Self::Damper => palette::DAMPER,
            Self::Rough => palette::ROUGH,
        }
    }
}

pub(super) fn draw_walls(view: Res<Viewpoint>, walls: Query<&Wall>, mut canvas: ResMut<Canvas>) {
    let is_special = |wall: &&Wall| wall.surface != Surface::default();
    let has_labels = walls.iter().filter(is_special).count() <= LABEL_BUDGET;
    let mut marks_left = PATTERN_BUDGET;
    for wall in &walls {
        let kind = SurfaceKind::of(&wall.surface);
        stroke(&mut canvas, &view.lens, &wall.shape, WIDTH, kind.color());
        if kind != SurfaceKind::Plain {
            wall.shape
                .pieces(|piece| pattern(&mut canvas, &view.lens, &piece, wall, &mut marks_left));
        }
        if has_labels && is_special(&wall) {
            label(&mut canvas, &view.lens, wall);
        }
    }
}

pub(crate) fn stroke(canvas: &mut Canvas, lens: &Lens, shape: &WallShape, width: f32, color: Rgba) {
    if let WallShape::Circle { center, radius, arc } = *shape {
        let (start, sweep) = arc.map_or((0.0, 360.0), start_and_sweep);
        let (center, radius) = (lens.screen(center), lens.points(radius));
        if arc.is_none() && radius < 32.0 {
            canvas.disc(center, radius, palette::faded(color, 0.08));
        }
        let middle = screen_direction(direction(start + 0.5 * sweep)).to_angle();
        let spread = sweep as f32 * PI / 360.0;
        return canvas.arc(
            center,
            radius,
            [middle, spread],
            width.min(0.6 * radius.max(2.0)),
            color,
        );
    }
    shape.pieces(|piece| {
        canvas.line(lens.screen(piece.point(0.0)), lens.screen(piece.point(1.0)), width, color);
    });
}

/// Marks along the back of a wall: below it, or away from where a spring throws.
fn pattern(canvas: &mut Canvas, lens: &Lens, piece: &Piece, wall: &Wall, marks_left: &mut usize) {
    let kind = SurfaceKind::of(&wall.surface);
    let length = lens.points(piece.point(0.0).distance(piece.point(1.0)));
    let steps = ((length / PATTERN_STEP).round() as usize).max(1);
    let Some(left) = marks_left.checked_sub(steps) else { return };
    *marks_left = left;
    let point = |step: usize| lens.screen(piece.point(step as f64 / steps as f64));
    let front = front(&wall.surface);
    let along = (point(steps) - point(0)).perp();
    let side = if along.dot(front) > 0.0 { -1.0 } else { 1.0 };
    let color = palette::faded(kind.color(), 0.6);
    for step in 0..steps {
        let (from, to) = (point(step), point(step + 1));
        let back = (to - from).normalize_or_zero().perp() * side;
        let (from_depth, to_depth) = if step % 2 == 0 { (1.0, 8.0) } else { (8.0, 1.0) };
        match kind {
            SurfaceKind::Trampoline => {
                canvas.line(from + back * 5.0, to + back * 5.0, 1.5, kind.color())
            }
            SurfaceKind::Spring => {
                canvas.line(from + back * from_depth, to + back * to_depth, 1.5, color)
            }
            SurfaceKind::Damper => canvas.disc(from.midpoint(to) + back * 4.0, 2.8, color),
            SurfaceKind::Rough => canvas.line(to, from + back * 7.0, 1.2, color),
            SurfaceKind::Plain => {}
        }
    }
}

/// The side of a wall that is meant to be hit, on the screen.
fn front(surface: &Surface) -> Vec2 {
    let launch = DVec2::new(surface.launch_vx.unwrap_or(0.0), surface.launch_vy.unwrap_or(0.0));
    screen_direction(if launch == DVec2::ZERO { DVec2::new(0.01, 1.0) } else { launch })
}

/// Says what a wall has of its own.
fn label(canvas: &mut Canvas, lens: &Lens, wall: &Wall) {
    let mut middles = Vec::new();
    wall.shape.pieces(|piece| middles.push(piece.point(0.5)));
    let Some(&middle) = middles.get(middles.len() / 2) else { return };
    let (middle, surface) = (lens.screen(middle), wall.surface);
    let (color, front) = (SurfaceKind::of(&surface).color(), front(&surface));
    let mut words = Vec::new();
    words.extend(surface.restitution.map(|k| format!("K {}", rounded(k))));
    words.extend(surface.friction.map(|friction| format!("friction {}", rounded(friction))));
    if surface.is_spring() {
        let speed = surface.launch_vx.unwrap_or(0.0).hypot(surface.launch_vy.unwrap_or(0.0));
        words.push(format!("{} m/s", (speed * 10.0).round() / 10.0));
        canvas.arrow(middle + front * 5.0, middle + front * 24.0, 2.0, palette::faded(color, 0.6));
    }
    canvas.label(middle - front * Vec2::new(34.0, 19.0), words.join(", "), color);
}

/// To three decimals, for a label.
pub(super) fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}
