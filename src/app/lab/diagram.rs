//! Draws the explained bounce or turn where it happened, and lets a click choose another.

use bevy::prelude::*;

use super::{
    Lab,
    events::{Event, Events},
    explain::Impact,
};
use crate::app::{
    history::Moment,
    language::{fixed, tr},
    session::playback::Playback,
    tools::pointer::{Pointer, Stroke},
    view::{
        camera::{Lens, Viewpoint, screen_direction},
        canvas::Canvas,
        overlays::outline,
        palette::{Rgba, colors, faded},
        wheel_overlay,
    },
};
use crate::scene::lesson::Page;

/// In points: the longer velocity arrow, and an impact's mark.
const ARROW: f32 = 125.0;
const MARK: f32 = 5.0;
/// The radius of the arcs of the angles, as a share of the arrow.
const ARC: f32 = 0.42;

fn mark(event: &Event, lens: &Lens) -> Vec2 {
    lens.screen(event.impact.map_or(event.position, |impact| impact.bounce.point))
}

pub(super) fn pick(
    lab: Res<Lab>,
    moment: Res<Moment>,
    view: Res<Viewpoint>,
    mut pointer: ResMut<Pointer>,
    mut events: ResMut<Events>,
    mut playback: ResMut<Playback>,
    mut is_held: Local<bool>,
) {
    let Some(page) = lab.shown() else { return };
    let near = |events: &Events, at: Vec2| {
        let distance = |event: &Event| mark(event, &view.lens).distance(at);
        let listed =
            events.listed(page, *moment).rev().filter(|event| distance(event) < 2.0 * MARK);
        listed.min_by(|a, b| distance(a).total_cmp(&distance(b))).copied()
    };
    for stroke in pointer.claim(&mut is_held, |at| near(&events, at).is_some()) {
        if let Stroke::Press(at) = stroke {
            (events.subject, playback.paused) = (near(&events, at), true);
        }
    }
}

pub(super) fn draw(
    lab: Res<Lab>,
    moment: Res<Moment>,
    view: Res<Viewpoint>,
    events: Res<Events>,
    mut canvas: ResMut<Canvas>,
) {
    let Some(page) = lab.shown() else { return };
    for event in events.listed(page, *moment) {
        canvas.disc(mark(event, &view.lens), MARK, colors().warning);
        canvas.disc(mark(event, &view.lens), MARK - 2.0, colors().arena);
    }
    let Some(event) = events.explained(page, *moment) else { return };
    outline(&mut canvas, &view.lens, event.position, &event.hitbox, colors().warning);
    match (page, event.impact, event.turn) {
        (Page::Bounce, Some(impact), _) => {
            bounce(&mut canvas, &view.lens, &impact, ARROW.min(0.32 * view.viewport.height()))
        }
        (Page::Impact, ..) if let Some(collision) = event.collision => {
            for (body, hitbox) in collision.before.iter().zip(&collision.hitboxes) {
                outline(&mut canvas, &view.lens, body.position, hitbox, colors().warning);
            }
        }
        (_, _, Some(turn)) => wheel_overlay::draw_test(
            &mut canvas,
            &turn.test,
            view.lens.screen(event.position),
            66.0,
            turn.limit,
        ),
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
    // Which way along the wall it was going, which is the side that the way out is drawn on.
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
            canvas.label(
                center + Vec2::from_angle(0.5 * turn).rotate(normal) * (ARC * arrow + 16.0) + aside,
                format!("{}°", fixed(angle, 0)),
                color,
            );
        }
        let speeds = [bounce.normal.perp_dot(velocity), bounce.normal.dot(velocity)]
            .map(|part| fixed(part.abs(), 2));
        // Spin can send it back the way that it came, and both sets of labels are then on one side.
        let is_returning = sign > 0.0 && reach.dot(forward) < 0.0;
        let outward = if is_returning { -forward } else { forward * sign };
        split(canvas, (center, reach), [normal, outward], (speeds, is_returning), color);
    }
}

/// Draws the parts of an arrow that lie along the wall and across it.
fn split(
    canvas: &mut Canvas,
    (center, reach): (Vec2, Vec2),
    [normal, outward]: [Vec2; 2],
    ([along, across], stands_off): ([String; 2], bool),
    color: Rgba,
) {
    let (corner, faint) = (center + reach.reject_from_normalized(normal), faded(color, 0.7));
    canvas.dashes(center, corner, 1.5, faint);
    canvas.dashes(corner, center + reach, 1.5, faint);
    // A label lies level, so it needs more room to the side than above.
    let clear = |toward: Vec2| toward * Vec2::new(48.0, 14.0);
    let rows = if stands_off { 2.3 } else { 1.0 };
    if corner.distance(center) > 12.0 {
        canvas.label(
            corner + outward * 10.0 + clear(-normal) * rows,
            tr!("label-along", speed = along),
            color,
        );
    }
    if corner.distance(center + reach) > 12.0 {
        canvas.label(
            corner.lerp(center + reach, 0.7) + clear(outward) + clear(-normal) * (rows - 1.0),
            tr!("label-across", speed = across),
            color,
        );
    }
}
