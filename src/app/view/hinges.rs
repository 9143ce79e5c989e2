//! What a hinged wall turns on: its stand and axle, and its limits, spring and motor.

use std::f32::consts::TAU;

use bevy::{math::DVec2, prelude::*};

use super::{
    camera::{Lens, screen_direction},
    canvas::Canvas,
    context::DrawContext,
    flow::round_arrows,
    palette::{blend, colors, faded},
    walls,
};
use crate::physics::{Hinge, WallMotion, WallParts, WallShape, geometry::direction};
use crate::scene::fixture::Sense;

/// Only this many hinges are drawn with their stands, limits, springs and motors.
const DETAIL_BUDGET: usize = 200;
/// The greatest radius of the fan between the limits, in points.
const FAN: f32 = 64.0;
/// A coil has this many turns, of this many strokes each.
const COIL_TURNS: u8 = 2;
const COIL_STROKES: u8 = 14;

/// From the pivot to the furthest part of the wall. Of equal arms, the last counts.
pub(crate) fn longest_arm(shape: &WallShape, pivot: DVec2) -> DVec2 {
    let mut longest = DVec2::ZERO;
    shape.pieces(|piece| {
        for arm in [0.0, 1.0].map(|end| piece.point(end) - pivot) {
            longest = if arm.length() > 0.999 * longest.length() { arm } else { longest };
        }
    });
    longest
}

/// Draws what lies behind the walls.
pub(super) fn draw_stands(
    DrawContext { mut canvas, view, shown, settings, playback, .. }: DrawContext,
    hinged: Query<WallParts, With<Hinge>>,
) {
    let (lens, width) = (&view.lens, walls::width(&view.lens, &settings));
    let down = screen_direction(settings.gravity.normalize_or(DVec2::NEG_Y));
    for wall in hinged.iter().filter(|wall| !wall.is_gone()).take(DETAIL_BUDGET) {
        let Some((hinge, motion)) = wall.hinge.zip(wall.motion()) else { continue };
        let (axle, arm) = (lens.screen(motion.pivot), longest_arm(wall.shape(), motion.pivot));
        // The marks of a wall that is small on the screen must not hide it.
        let size = (3.6 * width).min(0.5 * lens.points(arm.length()));
        if let Some(limits) = hinge.limits.filter(|_| !shown.overlays.clean) {
            fan(&mut canvas, lens, axle, arm, limits);
        }
        if hinge.spring > 0.0 {
            let turned = motion.turned + motion.spin * playback.lag(&settings);
            coil(&mut canvas, axle, size, screen_direction(arm).to_angle(), turned);
        }
        if hinge.torque > 0.0 && hinge.motor != 0.0 {
            let sense = if hinge.motor > 0.0 { Sense::CounterClockwise } else { Sense::Clockwise };
            round_arrows(&mut canvas, axle, size + 8.0, sense, colors().hinge);
        } else if hinge.spring == 0.0 {
            let [left, right] = [-0.6, 0.6].map(|side| axle + (down + down.perp() * side) * size);
            canvas.triangle([axle, left, right], blend(colors().arena, colors().hinge, 0.45));
        }
    }
}

pub(super) fn draw_axles(
    DrawContext { mut canvas, view, settings, .. }: DrawContext,
    hinged: Query<WallParts, With<Hinge>>,
) {
    let width = walls::width(&view.lens, &settings);
    for wall in hinged.iter().filter(|wall| !wall.is_gone()) {
        if let Some(WallMotion { pivot, .. }) = wall.motion() {
            axle(&mut canvas, view.lens.screen(*pivot), width);
        }
    }
}

/// Draws the axle of a wall whose line is this wide.
pub(crate) fn axle(canvas: &mut Canvas, center: Vec2, width: f32) {
    canvas.disc(center, 1.45 * width, colors().hinge);
    canvas.disc(center, 0.7 * width, colors().arena);
}

/// Shades the angles that the `arm` can reach, with a stop at each end.
fn fan(canvas: &mut Canvas, lens: &Lens, axle: Vec2, arm: DVec2, [least, most]: [f64; 2]) {
    let (radius, color) = ((0.7 * lens.points(arm.length())).min(FAN), colors().hinge);
    let way = |degrees: f64| screen_direction(direction(degrees).rotate(arm));
    let spread = (0.5 * (most - least)).min(180.0).to_radians() as f32;
    let span = [way(least.midpoint(most)).to_angle(), spread];
    canvas.sector(axle, radius, span, faded(color, 0.5 * colors().fill));
    for stop in [least, most].map(way) {
        canvas.line(axle + stop * 0.8 * radius, axle + stop * radius, 2.0, color);
    }
}

/// Draws a spiral whose outer end turns with the wall. `rest` is in radians on the screen, and
/// `turned` in degrees.
fn coil(canvas: &mut Canvas, axle: Vec2, radius: f32, rest: f32, turned: f64) {
    let count = COIL_TURNS * COIL_STROKES;
    let sweep = f32::from(COIL_TURNS) * TAU - turned.clamp(-360.0, 360.0).to_radians() as f32;
    let point = |stroke: u8| {
        let share = f32::from(stroke) / f32::from(count);
        axle + Vec2::from_angle(rest + sweep * share) * radius * (0.4 + 0.6 * share)
    };
    (0..count).for_each(|it| canvas.line(point(it), point(it + 1), 1.5, colors().hinge));
}
