//! Draws the explained bounce or turn where it happened, and lets a click choose another.

use bevy::prelude::*;

use super::{
    Lab,
    events::{EventLog, LabEvent},
    explain::{Impact, Turn},
};
use crate::app::{
    history::Moment,
    language::{fixed, tr},
    session::playback::Playback,
    tools::pointer::{Pointer, PointerEvent},
    view::{
        camera::{Lens, Viewpoint, screen_direction},
        canvas::Canvas,
        context::DrawContext,
        overlays::outline,
        palette::{colors, faded},
        turn_marks::TurnMarks,
        wheel_overlay::draw_test,
    },
};
use crate::scene::lesson::Page;

/// The length of the longer velocity arrow and the radius of an impact's mark, in points.
const ARROW: f32 = 125.0;
const MARK: f32 = 5.0;
/// The radius of a turn's diagram, in points.
const TURN_ARM: f32 = 66.0;
/// The radius of an angle's arc, as a fraction of the arrow.
const ARC: f32 = 0.42;

fn mark(event: &LabEvent, lens: &Lens) -> Vec2 {
    lens.screen(event.impact.map_or(event.position, |impact| impact.bounce.point))
}

pub(super) fn pick(
    lab: Res<Lab>,
    moment: Res<Moment>,
    view: Res<Viewpoint>,
    mut pointer: ResMut<Pointer>,
    mut events: ResMut<EventLog>,
    mut playback: ResMut<Playback>,
    mut is_held: Local<bool>,
) {
    let Some(page) = lab.shown() else { return };
    let near = |events: &EventLog, at: Vec2| {
        let distance = |event: &LabEvent| mark(event, &view.lens).distance(at);
        let listed =
            events.listed(page, *moment).rev().filter(|event| distance(event) < 2.0 * MARK);
        listed.min_by(|a, b| distance(a).total_cmp(&distance(b))).copied()
    };
    for stroke in pointer.claim(&mut is_held, |at| near(&events, at).is_some()) {
        if let PointerEvent::Press(at) = stroke {
            (events.selected, playback.paused) = (near(&events, at), true);
        }
    }
}

pub(super) fn draw(
    DrawContext { mut canvas, view, .. }: DrawContext,
    lab: Res<Lab>,
    moment: Res<Moment>,
    events: Res<EventLog>,
    mut turn_marks: ResMut<TurnMarks>,
) {
    turn_marks.are_hidden = matches!(lab.shown(), Some(Page::Bounce | Page::Wheel));
    let Some(page) = lab.shown() else { return };
    for event in events.listed(page, *moment) {
        canvas.disc(mark(event, &view.lens), MARK, colors().warning);
        canvas.disc(mark(event, &view.lens), MARK - 2.0, colors().arena);
    }
    let Some(event) = events.explained(page, *moment) else { return };
    let lens = &view.lens;
    outline(&mut canvas, lens, event.position, &event.hitbox, colors().warning);
    match (page, event.impact, event.turn) {
        (Page::Bounce, Some(impact), _) => {
            bounce(&mut canvas, lens, &impact, ARROW.min(0.32 * view.viewport.height()))
        }
        (Page::Impact, ..) if let Some(collision) = event.collision => {
            for (body, hitbox) in collision.before.iter().zip(&collision.hitboxes) {
                outline(&mut canvas, lens, body.position, hitbox, colors().warning);
            }
        }
        (_, _, Some(Turn { test, limit, .. })) => {
            let arm = TURN_ARM.min(0.27 * view.viewport.height());
            draw_test(&mut canvas, &test, lens.screen(event.position), arm, limit)
        }
        _ => {}
    }
}

fn bounce(canvas: &mut Canvas, lens: &Lens, impact: &Impact, arrow: f32) {
    let bounce = &impact.bounce;
    let (center, point, normal) =
        (lens.screen(bounce.position), lens.screen(bounce.point), screen_direction(bounce.normal));
    canvas.disc(point, MARK, colors().warning);
    canvas.arrow(point, center + normal * (arrow + 14.0), 1.5, colors().text);
    canvas.label(center + normal * (arrow + 24.0), "n", colors().text);

    let fastest = bounce.velocity_before.length().max(bounce.velocity_after.length());
    // The outgoing arrow is drawn on the side that the body was moving toward.
    let forward =
        normal.perp() * normal.perp().dot(screen_direction(bounce.velocity_before)).signum();
    let ways = [
        (bounce.velocity_before, -1.0, colors().velocity),
        (bounce.velocity_after, 1.0, colors().acceleration),
    ];
    for ((velocity, sign, color), angle) in ways.into_iter().zip(impact.angles()) {
        let Some(angle) = angle else { continue };
        let reach =
            screen_direction(velocity) * sign * arrow * (velocity.length() / fastest) as f32;
        let [from, to] =
            if sign < 0.0 { [center + reach, center] } else { [center, center + reach] };
        canvas.arrow(from, to, 3.0, color);
        let turn = normal.angle_to(reach);
        if angle > 4.0 {
            let span = [normal.to_angle() + 0.5 * turn, 0.5 * turn.abs()];
            canvas.arc(center, ARC * arrow, span, 1.5, color);
            let aside = if angle < 25.0 { forward * sign * 24.0 } else { Vec2::ZERO };
            let offset = Vec2::from_angle(0.5 * turn).rotate(normal) * (ARC * arrow + 16.0);
            canvas.label(center + offset + aside, format!("{}°", fixed(angle, 0)), color);
        }

        // The dashes are the velocity's components along the wall and across it.
        let (corner, tip) = (center + reach.reject_from_normalized(normal), center + reach);
        canvas.dashes(center, corner, 1.5, faded(color, 0.7));
        canvas.dashes(corner, tip, 1.5, faded(color, 0.7));
        // Spin can send a body back the way that it came. Both sets of labels are then on one side.
        let is_returning = sign > 0.0 && reach.dot(forward) < 0.0;
        let (outward, rows) = if is_returning { (-forward, 2.3) } else { (forward * sign, 1.0) };
        // A label is horizontal, so it needs more room to the side than above.
        let clear = |toward: Vec2| toward * Vec2::new(48.0, 14.0);
        if corner.distance(center) > 12.0 {
            let speed = fixed(bounce.normal.perp_dot(velocity).abs(), 2);
            let place = corner + outward * 10.0 + clear(-normal) * rows;
            canvas.label(place, tr!("label-along", speed = speed), color);
        }
        if corner.distance(tip) > 12.0 {
            let speed = fixed(bounce.normal.dot(velocity).abs(), 2);
            let place = corner.lerp(tip, 0.7) + clear(outward) + clear(-normal) * (rows - 1.0);
            canvas.label(place, tr!("label-across", speed = speed), color);
        }
    }
}
