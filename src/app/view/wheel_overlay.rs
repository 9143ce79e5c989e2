//! The reversal test, magnified: F0, F1 and F2, the green cone, and the measured angle.

use bevy::{ecs::entity::EntityHashMap, prelude::*, window::RequestRedraw};

use super::{
    camera::screen_direction,
    canvas::Canvas,
    context::DrawContext,
    interpolation::Drawn,
    palette::{Rgba, colors, faded},
};
use crate::app::language::{rounded, tr};
use crate::physics::{Hitbox, Wheel, systems::wheel_reversal::TurnTest};

const WHEEL_BUDGET: usize = 8;
/// How long a reversal stays on show, in seconds of play.
const HOLD_SECONDS: f32 = 1.2;
/// How far F0 and F2 are drawn beyond the wheel's rim, in points.
const ARM: f32 = 46.0;

#[derive(Resource, Default)]
pub(super) struct WheelOverlay {
    holds: EntityHashMap<ReversalHold>,
}

struct ReversalHold {
    reversals: u64,
    seconds_left: f32,
}

pub(super) fn draw(
    DrawContext { mut canvas, view, shown, settings, playback, .. }: DrawContext,
    time: Res<Time>,
    wheels: Query<(Entity, &Wheel, &Drawn, &Hitbox)>,
    mut overlay: ResMut<WheelOverlay>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    if !shown.overlays.wheels {
        return overlay.holds.clear();
    }
    overlay.holds.retain(|&wheel, _| wheels.contains(wheel));
    for (entity, wheel, drawn, hitbox) in wheels.iter().take(WHEEL_BUDGET) {
        let fresh = ReversalHold { reversals: wheel.reversals, seconds_left: 0.0 };
        let hold = overlay.holds.entry(entity).or_insert(fresh);
        if hold.reversals != wheel.reversals {
            *hold = ReversalHold { reversals: wheel.reversals, seconds_left: HOLD_SECONDS };
        } else if playback.is_running() && hold.seconds_left > 0.0 {
            hold.seconds_left -= time.delta_secs();
            redraws.write(RequestRedraw);
        }
        let held = wheel.last_reversal.filter(|_| hold.seconds_left > 0.0);
        let Some(test) = held.or(wheel.last_test) else { continue };
        let f1 = view.lens.screen(if held.is_some() { test.f1 } else { drawn.0 });
        let arm = ARM + view.lens.points(hitbox.half_size().max_element()).min(80.0);
        draw_test(&mut canvas, &test, f1, arm, settings.reverse_angle);
    }
}

/// Draws the range of turns that do not reverse a wheel. `ahead` is its middle, and its radius.
pub(super) fn cone(canvas: &mut Canvas, apex: Vec2, ahead: Vec2, limit: f64, opacity: f32) {
    let (color, arm) = (colors().cone, ahead.length());
    let span @ [middle, spread] = [ahead.to_angle(), limit.to_radians() as f32];
    canvas.sector(apex, arm, span, faded(color, 0.7 * opacity * colors().fill));
    canvas.arc(apex, arm, span, 1.5, faded(color, opacity));
    for edge in [middle - spread, middle + spread] {
        canvas.line(apex, apex + Vec2::from_angle(edge) * arm, 1.5, faded(color, opacity));
    }
}

/// Compares a turn with the reverse angle, in words and as a colour.
pub(super) fn verdict(test: &TurnTest, limit: f64) -> (String, Rgba) {
    let turn = test.v1.angle_to(test.v2).abs().to_degrees();
    // A near miss gets the digits that tell it from the limit.
    let decimals = (0..2).find(|&digits| rounded(turn, digits) != rounded(limit, digits));
    let [angle, most] = [turn, limit].map(|it| rounded(it, decimals.unwrap_or(2)));
    match angle == most || turn < limit {
        true => (tr!("label-turn-kept", angle = angle, limit = most), colors().cone),
        false => (tr!("label-turn-reversed", angle = angle, limit = most), colors().reversal),
    }
}

/// `limit` is the reverse angle, in degrees.
pub(crate) fn draw_test(canvas: &mut Canvas, test: &TurnTest, f1: Vec2, arm: f32, limit: f64) {
    let (before, after) = (screen_direction(test.v1), screen_direction(test.v2));
    let ahead = before.to_angle();
    cone(canvas, f1, before * arm, limit, 1.0);
    let (verdict, color) = verdict(test, limit);
    let turn = before.angle_to(after);
    canvas.arc(f1, arm - 22.0, [ahead + 0.5 * turn, 0.5 * turn.abs()], 2.0, color);
    // F2 is drawn nearer, so that it does not cover F0 after a turn of 180°.
    let (f0, f2) = (f1 - before * arm, f1 + after * (arm - 14.0));
    canvas.arrow(f0, f1, 1.5, colors().text);
    canvas.arrow(f1, f2, 2.0, color);
    let aside = before.perp() * if turn > 0.0 { -1.0 } else { 1.0 };
    let f2_label =
        if turn.abs().to_degrees() > 160.0 { -aside * 15.0 } else { after * 2.0 - aside * 14.0 };
    for (name, place, offset) in
        [("F0", f0, -before * 14.0), ("F1", f1, aside * 15.0), ("F2", f2, f2_label)]
    {
        canvas.disc(place, 3.0, colors().text);
        canvas.label(place + offset, name, colors().text);
    }
    canvas.label(f1 - Vec2::Y * (arm + 36.0), verdict, color);
}
