//! Marks that explain the motion: the seek target, hitboxes, arrows, and the last contact.

use bevy::{math::DVec2, prelude::*};

use super::{
    bodies,
    camera::{Lens, screen_direction},
    canvas::Canvas,
    context::DrawContext,
    interpolation::Drawn,
    labels::{Label, Placement},
    palette::{Rgba, colors, faded},
};
use crate::physics::{BodySettings, SettingParts, resistance::Resistance};
use crate::{
    app::{files::Document, language::tr},
    physics::{BodyId, Bounce, BounceCount, Hitbox, Score, Seek, Velocity},
    scene::{Appearance, Rules},
};

/// Only this many bodies get a tether, an outline or arrows.
pub(crate) const BODY_BUDGET: usize = 1000;
const COUNT_BUDGET: usize = 50;
const LONGEST_NAME: usize = 24;
/// A velocity arrow reaches where the body would be after this many seconds.
const VELOCITY_SECONDS: f64 = 0.25;
/// An acceleration arrow shows what the velocity arrow gains in that time.
const ACCELERATION_SCALE: f64 = VELOCITY_SECONDS * VELOCITY_SECONDS;
const LONGEST_ARROW: f32 = 400.0;

#[derive(Resource, Default)]
pub(super) struct LastContact(Option<Bounce>);

pub(super) fn remember_contact(mut bounces: MessageReader<Bounce>, mut last: ResMut<LastContact>) {
    last.0 = bounces.read().last().copied().or(last.0);
}

pub(super) fn draw_tethers(
    DrawContext { mut canvas, view, shown, .. }: DrawContext,
    seek: If<Res<Seek>>,
    bodies: Query<&Drawn>,
) {
    let target = view.lens.screen(seek.target);
    for drawn in bodies.iter().take(if shown.overlays.tethers { BODY_BUDGET } else { 0 }) {
        canvas.line(target, view.lens.screen(drawn.0), 1.0, faded(colors().wall, 0.25));
    }
}

pub(super) fn draw_target(DrawContext { mut canvas, view, .. }: DrawContext, seek: If<Res<Seek>>) {
    let target = view.lens.screen(seek.target);
    canvas.circle(target, 8.0, 4.5, colors().backdrop);
    canvas.circle(target, 8.0, 1.5, colors().acceleration);
    for arm in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        canvas.line(target + arm * 4.0, target + arm * 13.0, 1.5, colors().acceleration);
    }
}

pub(super) fn draw_body_overlays(
    DrawContext { mut canvas, view, shown, settings, .. }: DrawContext,
    seek: Option<Res<Seek>>,
    bodies: Query<(&Drawn, &Hitbox, &Velocity, SettingParts)>,
) {
    let (lens, overlays) = (view.lens, shown.overlays);
    for (drawn, hitbox, velocity, own) in bodies.iter().take(BODY_BUDGET) {
        if overlays.hitboxes {
            outline(&mut canvas, &lens, drawn.0, hitbox, colors().warning);
        }
        let mut arrow = |reach: DVec2, color: Rgba| {
            let [from, to] = arrow_ends(&lens, drawn.0, hitbox, reach);
            canvas.arrow(from, to, 2.0, color);
        };
        if overlays.velocity {
            arrow((velocity.0 - view.velocity) * VELOCITY_SECONDS, colors().velocity);
        }
        if overlays.acceleration {
            // The acceleration is recomputed here, so that it follows the panel during a pause.
            let seeking = seek.as_ref().map(|it| it.applied_acceleration(drawn.0, velocity.0, 0.0));
            let own = BodySettings::of(own, &settings);
            let resistance =
                Resistance::new(own.drag, settings.cloth_deceleration(), settings.tick_seconds());
            let total =
                resistance.acceleration(velocity.0, own.gravity + seeking.unwrap_or_default());
            arrow(total * ACCELERATION_SCALE, colors().acceleration);
        }
    }
}

/// A body's arrow starts at the body's edge, or a short arrow would hide inside the body.
pub(super) fn arrow_ends(lens: &Lens, place: DVec2, hitbox: &Hitbox, reach: DVec2) -> [Vec2; 2] {
    let forward = screen_direction(reach);
    let start = lens.screen(place) + forward * lens.points(hitbox.shape().inradius());
    [start, start + forward * lens.points(reach.length()).min(LONGEST_ARROW)]
}

pub(super) fn draw_counts(
    DrawContext { mut canvas, view, shown, .. }: DrawContext,
    bodies: Query<(&Drawn, &Hitbox, &BounceCount)>,
) {
    let budget = if shown.overlays.counts { COUNT_BUDGET } else { 0 };
    for (drawn, hitbox, count) in bodies.iter().take(budget) {
        // The count goes above the label of a body's own K.
        let above = Vec2::Y * (view.lens.points(hitbox.half_size().y) + 27.0);
        canvas.label(view.lens.screen(drawn.0) - above, count.to_string(), colors().warning);
    }
}

pub(super) fn draw_names(
    DrawContext { mut canvas, view, shown, .. }: DrawContext,
    document: Option<Res<Document>>,
    bodies: Query<(&Drawn, &Hitbox, &Name, &Appearance, &BodyId)>,
) {
    let budget = if shown.overlays.names { COUNT_BUDGET } else { 0 };
    for (drawn, hitbox, name, look, &id) in bodies.iter().take(budget) {
        let name = document.as_ref().map_or_else(|| name.to_string(), |it| it.translated(name));
        let text: String = name.chars().take(LONGEST_NAME).collect();
        let distance = view.lens.size(hitbox.half_size()).x + 0.5 * Label::room_for(&text).x;
        // The name goes on the side that has more room.
        let aside = if drawn.0.x > 0.0 { -distance } else { distance };
        let place = view.lens.screen(drawn.0) + Vec2::X * aside;
        canvas.label(place, text, bodies::color(look, id, None));
    }
}

/// Draws the score, except in a game, whose panel shows it.
pub(super) fn draw_score(
    DrawContext { mut canvas, view, settings, .. }: DrawContext,
    score: Res<Score>,
    rules: Option<Res<Rules>>,
) {
    if score.0 > 0 && rules.is_none_or(|rules| !rules.game_style().hides_score) {
        let top = view.lens.screen(DVec2::Y * 0.5 * settings.size.y).max(view.viewport.min);
        let text = tr!("label-score", score = score.0);
        canvas.placed_label(Placement::Needed, top + Vec2::Y * 20.0, text, colors().warning);
    }
}

pub(super) fn draw_contact(
    DrawContext { mut canvas, view, shown, .. }: DrawContext,
    last: Res<LastContact>,
    hitboxes: Query<&Hitbox>,
) {
    let Some(bounce) = last.0.filter(|_| shown.overlays.contact) else { return };
    let Ok(hitbox) = hitboxes.get(bounce.body) else { return };
    outline(&mut canvas, &view.lens, bounce.position, hitbox, colors().faint_text);
    canvas.disc(view.lens.screen(bounce.position), 2.5, colors().faint_text);
    let (point, normal) = (view.lens.screen(bounce.point), screen_direction(bounce.normal));
    let length = 30.0 + 2.0 * view.lens.points(hitbox.shape().inradius()).min(60.0);
    canvas.disc(point, 3.5, colors().text);
    canvas.arrow(point, point + normal * length, 1.5, colors().text);
    canvas.label(point + normal * (length + 9.0), "n", colors().text);
}

pub(crate) fn outline(canvas: &mut Canvas, lens: &Lens, at: DVec2, hitbox: &Hitbox, color: Rgba) {
    let (center, size) = (lens.screen(at), lens.size(hitbox.half_size()));
    match hitbox {
        Hitbox::Circle { .. } => canvas.circle(center, size.x, 1.5, color),
        Hitbox::Box { .. } => canvas.frame(Rect::from_center_half_size(center, size), 1.5, color),
    }
}
