//! Walls. Each kind of surface has its own pattern as well as its own colour.

use std::f32::consts::PI;

use bevy::{math::DVec2, prelude::*};

use super::{
    bricks,
    camera::{Lens, screen_direction},
    canvas::Canvas,
    context::{DrawContext, has_labels},
    effects::Effects,
    palette::{Rgba, blend, colors, faded},
};
use crate::app::language::{Phrase, phrase, rounded, tr};
use crate::physics::{
    Control, Surface, WallId, WallMotion, WallParts, WallPartsItem, WallShape, WorldSettings,
    components::wall_shape::start_and_sweep,
    geometry::{Piece, direction},
};
use crate::scene::Rules;

/// The least and the greatest width of a wall, in points. It scales with the arena on the screen.
const WIDTH: [f32; 2] = [3.0, 6.0];
/// A whole circle with a smaller radius, in points, is drawn as a solid peg.
pub(super) const PEG: f32 = 32.0;
/// The most walls that cast a shadow.
const SHADOW_BUDGET: usize = 1000;
const LABEL_BUDGET: usize = 24;
/// The most marks that the patterns of all walls may take in one frame.
const PATTERN_BUDGET: usize = 10_000;
const PATTERN_STEP: f32 = 7.0;
const CHEVRON_STEP: f32 = 18.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum SurfaceKind {
    #[default]
    Plain,
    Trampoline,
    Spring,
    Damper,
    Rough,
    Belt,
}

impl SurfaceKind {
    pub const NAMED: [(Self, Phrase); 6] = [
        (Self::Plain, phrase!("surface-plain")),
        (Self::Trampoline, phrase!("surface-trampoline")),
        (Self::Spring, phrase!("surface-spring")),
        (Self::Damper, phrase!("surface-damper")),
        (Self::Rough, phrase!("surface-rough")),
        (Self::Belt, phrase!("surface-belt")),
    ];

    pub fn of(surface: &Surface) -> Self {
        match (surface.restitution, surface.friction) {
            _ if surface.is_spring() => Self::Spring,
            _ if surface.belt.is_some() => Self::Belt,
            (Some(restitution), _) if restitution > 1.0 => Self::Trampoline,
            (Some(restitution), _) if restitution < 1.0 => Self::Damper,
            (_, Some(friction)) if friction > 0.0 => Self::Rough,
            _ => Self::Plain,
        }
    }

    pub fn color(self) -> Rgba {
        match self {
            Self::Plain => colors().wall,
            Self::Trampoline => colors().trampoline,
            Self::Spring => colors().spring,
            Self::Damper => colors().damper,
            Self::Rough => colors().rough,
            Self::Belt => colors().belt,
        }
    }
}

pub(super) fn draw(
    DrawContext { mut canvas, view, shown, settings, playback, clock }: DrawContext,
    walls: Query<(&WallId, Entity, WallParts)>,
    effects: Res<Effects>,
    rules: Option<Res<Rules>>,
) {
    // A query groups walls by their components, but a later wall must be drawn over an earlier one.
    let walls =
        Vec::from_iter(walls.iter().sort::<&WallId>().map(|(_, entity, wall)| (entity, wall)));
    let standing = || walls.iter().copied().filter(|(_, wall)| !wall.is_broken());
    let time = playback.lag(&settings);
    let is_brick = |wall: &WallPartsItem| bricks::is_brick(wall.shape(), &wall.effects());
    let is_special = |wall: &WallPartsItem| {
        (*wall.surface != Surface::default() || wall.effects() != default()) && !is_brick(wall)
    };
    let style = rules.as_ref().map(|rules| rules.game_style()).unwrap_or_default();
    let has_labels = has_labels(&shown, rules.as_deref())
        && standing().map(|(_, wall)| wall).filter(is_special).count() <= LABEL_BUDGET;
    let (lens, mut last_labelled) = (&view.lens, None);
    let width = width(lens, &settings);
    let lowered = lens.shifted(Vec2::new(0.3, 0.6) * width);
    for (entity, wall) in standing().take(SHADOW_BUDGET) {
        // A flexing wall has no shadow, since it would leave the shadow behind.
        if !effects.flexes.contains_key(&entity) && !is_brick(&wall) {
            stroke(&mut canvas, &lowered, &wall.shape_at(time), width, colors().shadow);
        }
    }
    for (_, wall) in walls.iter().filter(|(_, wall)| wall.is_taken_out()) {
        wall.shape_at(time).pieces(|piece| {
            let [from, to] = [0.0, 1.0].map(|end| lens.screen(piece.point(end)));
            canvas.dashes(from, to, 1.0, colors().border);
        });
    }
    let mut patterns = Patterns { lens, marks_left: PATTERN_BUDGET };
    for (entity, wall) in standing() {
        let (kind, shape) = (SurfaceKind::of(wall.surface), wall.shape_at(time));
        let flexed = effects.flexes.get(&entity).map(|impact| impact.flex(&shape, lens));
        let drawn = flexed.as_ref().unwrap_or(&shape);
        let strength = if kind == SurfaceKind::Belt { 0.4 } else { 1.0 };
        let color = blend(colors().arena, self::color(&wall), strength);
        let lit = effects.flashes.get(&entity).map_or(color, |flash| flash.over(color));
        if is_brick(&wall) {
            bricks::draw(&mut canvas, lens, &shape, &wall.effects(), lit, style);
        } else if wall.surface.one_way {
            stroke(&mut canvas, lens, drawn, 0.5 * width, color);
            drawn.pieces(|piece| patterns.one_way(&mut canvas, &piece, color));
        } else if let Some((center, radius)) = as_peg(lens, drawn) {
            canvas.disc(center, radius, lit);
            canvas.disc(center, radius - width.min(0.45 * radius), blend(colors().arena, lit, 0.5));
        } else {
            let width = if is_mechanical(&wall) { 1.5 * width } else { width };
            stroke(&mut canvas, lens, drawn, width, color);
        }
        if let Some(speed) = wall.surface.belt {
            patterns.belt(&mut canvas, drawn, speed, clock.seconds(&settings) + time);
        }
        if !matches!(kind, SurfaceKind::Plain | SurfaceKind::Belt) && as_peg(lens, drawn).is_none()
        {
            drawn.pieces(|piece| patterns.surface(&mut canvas, &piece, wall.surface));
        }
        if has_labels && is_special(&wall) {
            // The arcs of one ring share a label.
            let unpainted = crate::physics::Effects { paint: None, ..wall.effects() };
            let key = (*wall.surface, unpainted, wall.shape().center());
            if last_labelled.replace(key) != Some(key) {
                label(&mut canvas, lens, &shape, wall);
            }
        }
        match (wall.control, wall.motion()) {
            (Some(Control::Piston { .. }), _) => rod(&mut canvas, lens, &shape, &settings, width),
            (Some(Control::Follow { .. }), _) | (_, None) => {}
            _ if shown.overlays.clean || wall.hinge.is_some() => {}
            (_, Some(motion)) => mechanism(&mut canvas, lens, motion, time),
        }
    }
}

/// The width of a wall's line, in points.
pub(crate) fn width(lens: &Lens, settings: &WorldSettings) -> f32 {
    (lens.points(settings.size.max_element()) / 170.0).clamp(WIDTH[0], WIDTH[1])
}

pub(super) fn color(wall: &WallPartsItem) -> Rgba {
    bricks::color(wall).unwrap_or(match SurfaceKind::of(wall.surface) {
        SurfaceKind::Plain if wall.gate.is_some() => colors().gate,
        SurfaceKind::Plain if wall.hinge.is_some() => colors().hinge,
        kind => kind.color(),
    })
}

/// Such a wall has a thicker line.
fn is_mechanical(wall: &WallPartsItem) -> bool {
    wall.control.is_some() || wall.hinge.is_some() || wall.gate.is_some()
}

/// The middle of a wall's middle piece.
pub(super) fn middle(shape: &WallShape) -> Option<DVec2> {
    let mut middles = Vec::new();
    shape.pieces(|piece| middles.push(piece.point(0.5)));
    middles.get(middles.len() / 2).copied()
}

/// Draws a piston's rod, out to the arena's right side. The rod collides with nothing.
fn rod(canvas: &mut Canvas, lens: &Lens, shape: &WallShape, settings: &WorldSettings, width: f32) {
    let head = shape.bounds().center().with_x(shape.bounds().max.x);
    let (from, to) = (lens.screen(head), lens.screen(head.with_x(0.5 * settings.size.x)));
    if to.x > from.x + 3.0 * width {
        let inset = Vec2::X * width;
        canvas.line(from + 1.5 * inset, to - inset, 2.0 * width, colors().border);
    }
}

/// If `shape` is drawn as a peg, gives its centre and radius on the screen.
pub(crate) fn as_peg(lens: &Lens, shape: &WallShape) -> Option<(Vec2, f32)> {
    let WallShape::Circle { center, radius, arc: None } = *shape else { return None };
    Some((lens.screen(center), lens.points(radius))).filter(|&(_, radius)| radius < PEG)
}

/// Draws the rail that a wall slides on, and the axle that it turns about.
fn mechanism(canvas: &mut Canvas, lens: &Lens, motion: &WallMotion, time: f64) {
    let (pose, color) = (motion.pose(time), colors().border);
    let axle = lens.screen(pose.point(motion.pivot));
    if motion.slide != DVec2::ZERO {
        let far_end = lens.screen(motion.pivot + motion.slide);
        canvas.dashes(lens.screen(motion.pivot), far_end, 1.5, color);
    }
    if motion.spin != 0.0 {
        let arm = screen_direction(direction(pose.degrees)) * 8.0;
        canvas.line(axle - arm, axle + arm, 2.0, color);
        canvas.line(axle - arm.perp(), axle + arm.perp(), 2.0, color);
    }
    canvas.disc(axle, 3.0, colors().wall);
}

pub(crate) fn stroke(canvas: &mut Canvas, lens: &Lens, shape: &WallShape, width: f32, color: Rgba) {
    if let WallShape::Circle { center, radius, arc } = *shape {
        let (start, sweep) = arc.map_or((0.0, 360.0), start_and_sweep);
        let (center, radius) = (lens.screen(center), lens.points(radius));
        let middle = screen_direction(direction(start + 0.5 * sweep)).to_angle();
        let spread = sweep as f32 * PI / 360.0;
        let thickness = width.min(0.6 * radius.max(2.0));
        return canvas.arc(center, radius, [middle, spread], thickness, color);
    }
    shape.pieces(|piece| {
        canvas.line(lens.screen(piece.point(0.0)), lens.screen(piece.point(1.0)), width, color);
    });
}

/// Draws the marks along walls, within one budget for the frame.
struct Patterns<'a> {
    lens: &'a Lens,
    marks_left: usize,
}

impl Patterns<'_> {
    /// How many marks, about `step` points apart, fit along `piece`.
    fn count(&self, piece: &Piece, step: f32) -> usize {
        let length = self.lens.points(piece.point(0.0).distance(piece.point(1.0)));
        ((length / step).round() as usize).max(1)
    }

    /// Marks the back of a wall: below it, or away from where a spring throws.
    fn surface(&mut self, canvas: &mut Canvas, piece: &Piece, surface: &Surface) {
        let (kind, steps) = (SurfaceKind::of(surface), self.count(piece, PATTERN_STEP));
        let Some(left) = self.marks_left.checked_sub(steps) else { return };
        self.marks_left = left;
        let point = |step: usize| self.lens.screen(piece.point(step as f64 / steps as f64));
        let across = (point(steps) - point(0)).perp();
        let side = if across.dot(front(surface)) > 0.0 { -1.0 } else { 1.0 };
        let (full, faint) = (kind.color(), faded(kind.color(), 0.6));
        for step in 0..steps {
            let (from, to) = (point(step), point(step + 1));
            let back = (to - from).normalize_or_zero().perp() * side;
            let (zig, zag) = if step % 2 == 0 { (3.0, 10.0) } else { (10.0, 3.0) };
            match kind {
                SurfaceKind::Trampoline => {
                    canvas.line(from + back * 6.5, to + back * 6.5, 1.8, full)
                }
                SurfaceKind::Spring => canvas.line(from + back * zig, to + back * zag, 1.5, faint),
                SurfaceKind::Damper => canvas.disc(from.midpoint(to) + back * 5.5, 2.8, faint),
                SurfaceKind::Rough => canvas.line(to, from + back * 9.0, 1.4, faint),
                SurfaceKind::Plain | SurfaceKind::Belt => {}
            }
        }
    }

    /// Draws chevrons behind a one-way wall. They point the way that it lets bodies through.
    fn one_way(&mut self, canvas: &mut Canvas, piece: &Piece, color: Rgba) {
        let count = self.count(piece, CHEVRON_STEP).min(self.marks_left / 2);
        for index in 0..count {
            let place = piece.point((index as f64 + 0.5) / count as f64);
            let way = screen_direction(piece.front(place)) * 5.0;
            self.chevron(canvas, self.lens.screen(place) - 0.6 * way, way, color);
        }
    }

    /// Draws chevrons that have moved along with a belt for this many `seconds`.
    fn belt(&mut self, canvas: &mut Canvas, shape: &WallShape, speed: f64, seconds: f64) {
        let step = self.lens.metres(CHEVRON_STEP);
        let mut next = (speed * seconds).rem_euclid(step);
        shape.pieces(|piece| {
            let length = piece.point(0.0).distance(piece.point(0.5)) * 2.0;
            while next < length && self.marks_left >= 2 {
                let [at, ahead] = [0.0, 1e-3].map(|more| piece.point(next / length + more));
                let way = screen_direction((ahead - at) * speed.signum()) * 4.0;
                self.chevron(canvas, self.lens.screen(at) + 0.5 * way, way, colors().belt);
                next += step;
            }
            next = (next - length).max(0.0);
        });
    }

    fn chevron(&mut self, canvas: &mut Canvas, tip: Vec2, way: Vec2, color: Rgba) {
        canvas.line(tip, tip - way + way.perp(), 1.8, color);
        canvas.line(tip, tip - way - way.perp(), 1.8, color);
        self.marks_left -= 2;
    }
}

/// The side of a wall that is meant to be hit, on the screen.
fn front(surface: &Surface) -> Vec2 {
    let launch = DVec2::new(surface.launch_vx.unwrap_or(0.0), surface.launch_vy.unwrap_or(0.0));
    screen_direction(if launch == DVec2::ZERO { DVec2::new(0.01, 1.0) } else { launch })
}

/// Labels a wall with the properties that it sets for itself.
fn label(canvas: &mut Canvas, lens: &Lens, shape: &WallShape, wall: WallPartsItem) {
    let (surface, effects) = (*wall.surface, wall.effects());
    let Some(middle) = middle(shape) else { return };
    let middle = lens.screen(middle);
    let (color, front) = (SurfaceKind::of(&surface).color(), front(&surface));
    let speed =
        |value: f64, decimals| format!("{} {}", rounded(value, decimals), tr!("unit-speed"));
    let launch = surface.launch_vx.unwrap_or(0.0).hypot(surface.launch_vy.unwrap_or(0.0));
    if surface.is_spring() {
        canvas.arrow(middle + front * 5.0, middle + front * 24.0, 2.0, faded(color, 0.6));
    }
    let words = [
        surface.restitution.map(|k| format!("K {}", rounded(k, 3))),
        surface.friction.map(|friction| tr!("label-friction", friction = rounded(friction, 3))),
        surface.belt.map(|belt| speed(belt.abs(), 2)),
        surface.is_spring().then(|| speed(launch, 1)),
        effects.hits_left().map(|left| tr!("label-hits", count = left)),
        (effects.score > 0).then(|| format!("+{}", effects.score)),
        (effects.grow != 1.0).then(|| tr!("label-grow", factor = rounded(effects.grow, 3))),
        (effects.split > 1).then(|| tr!("label-split", count = effects.split)),
    ];
    let words: Vec<_> = words.into_iter().flatten().collect();
    if !words.is_empty() {
        canvas.label(middle - front * Vec2::new(34.0, 21.0), words.join("  ·  "), color);
    }
}
