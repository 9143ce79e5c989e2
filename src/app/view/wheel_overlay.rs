//! The reversal test, magnified: F0, F1 and F2, the green cone, and the measured angle.

use bevy::{ecs::entity::EntityHashMap, prelude::*, window::RequestRedraw};

use super::{
    camera::screen_direction,
    canvas::Canvas,
    context::DrawContext,
    interpolation::Drawn,
    palette::{colors, faded},
};
use crate::app::language::{fixed, tr};
use crate::physics::{Hitbox, Wheel, systems::wheel_reversal::TurnTest, turn_angle};

const WHEEL_BUDGET: usize = 8;
/// How long a reversal stays on show, in seconds of play.
const HOLD_SECONDS: f32 = 1.2;
const LINGER_SECONDS: f32 = 2.5;
/// How far F0 and F2 are drawn beyond the wheel's rim, in points.
const ARM: f32 = 46.0;

#[derive(Resource, Default)]
pub(crate) struct WheelOverlay {
    /// For this many more seconds the cones are shown, whatever the scene says.
    cones_left: f32,
    holds: EntityHashMap<ReversalHold>,
}

impl WheelOverlay {
    /// Shows the cones while the reverse angle is set. They linger, since a finger cannot hover.
    pub fn show_cones(&mut self) {
        self.cones_left = LINGER_SECONDS;
    }

    pub fn has_cones(&self) -> bool {
        self.cones_left > 0.0
    }
}

struct ReversalHold {
    reversals: u64,
    seconds_left: f32,
}

/// Draws only the cones, while the reverse angle is being set.
pub(super) fn draw_cones(
    DrawContext { mut canvas, view, shown, settings, .. }: DrawContext,
    time: Res<Time>,
    wheels: Query<(&Wheel, &Drawn, &Hitbox)>,
    mut overlay: ResMut<WheelOverlay>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    // The time does not run while the pointer rests on the control.
    if overlay.has_cones() && overlay.cones_left < LINGER_SECONDS {
        redraws.write(RequestRedraw);
    }
    overlay.cones_left = (overlay.cones_left - time.delta_secs()).max(0.0);
    let count = if overlay.has_cones() && !shown.overlays.wheels { WHEEL_BUDGET } else { 0 };
    for (wheel, drawn, hitbox) in wheels.iter().take(count) {
        let Some(test) = wheel.last_test else { continue };
        let arm = 0.5 * ARM + view.lens.points(hitbox.half_size().max_element()).min(80.0);
        let ahead = screen_direction(test.v2).to_angle();
        cone(&mut canvas, view.lens.screen(drawn.0), ahead, arm, settings.reverse_angle);
    }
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

/// Draws the range of turns that do not reverse a wheel.
fn cone(canvas: &mut Canvas, apex: Vec2, ahead: f32, arm: f32, reverse_angle: f64) {
    let (color, spread) = (colors().cone, reverse_angle.to_radians() as f32);
    canvas.sector(apex, arm, [ahead, spread], faded(color, 0.6 * colors().fill));
    canvas.arc(apex, arm, [ahead, spread], 1.5, color);
    for edge in [ahead - spread, ahead + spread] {
        canvas.line(apex, apex + Vec2::from_angle(edge) * arm, 1.0, faded(color, 0.6));
    }
}

/// `limit` is the reverse angle, in degrees.
pub(crate) fn draw_test(canvas: &mut Canvas, test: &TurnTest, f1: Vec2, arm: f32, limit: f64) {
    let (before, after) = (screen_direction(test.v1), screen_direction(test.v2));
    let ahead = before.to_angle();
    cone(canvas, f1, ahead, arm, limit);

    let angle = turn_angle(-test.v1.extend(0.0), default(), test.v2.extend(0.0)).unwrap_or(0.0);
    let (color, verdict) = if angle > limit {
        (colors().reversal, tr!("label-reversed", angle = fixed(angle, 0), limit = fixed(limit, 0)))
    } else {
        (colors().cone, format!("{angle:.0}°"))
    };
    let turn = before.angle_to(after);
    canvas.arc(f1, arm - 22.0, [ahead + 0.5 * turn, 0.5 * turn.abs()], 2.0, color);
    // F2 is drawn nearer, so that it does not cover F0 after a turn of 180°.
    let (f0, f2) = (f1 - before * arm, f1 + after * (arm - 14.0));
    canvas.arrow(f0, f1, 1.5, colors().text);
    canvas.arrow(f1, f2, 2.0, color);
    let aside = before.perp() * if turn > 0.0 { -1.0 } else { 1.0 };
    let f2_label = if angle > 160.0 { -aside * 15.0 } else { after * 2.0 - aside * 14.0 };
    for (name, place, offset) in
        [("F0", f0, -before * 14.0), ("F1", f1, aside * 15.0), ("F2", f2, f2_label)]
    {
        canvas.disc(place, 3.0, colors().text);
        canvas.label(place + offset, name, colors().text);
    }
    canvas.label(f1 - Vec2::Y * (arm + 30.0), verdict, color);
}
