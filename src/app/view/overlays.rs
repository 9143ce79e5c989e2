//! Marks that explain the motion: the seek target, hitboxes, arrows, and the last contact.

use bevy::{math::DVec2, prelude::*};

use super::{
    bodies,
    camera::{Lens, Viewpoint, screen_direction},
    canvas::Canvas,
    interpolation::Drawn,
    labels::{Berth, Label},
    momentum::Center,
    palette::{Rgba, colors, faded},
};
use crate::{
    app::{files::Document, language::tr},
    physics::{BodyId, Bounce, BounceCount, Hitbox, Score, Seek, Velocity, WorldSettings},
    scene::{Appearance, Presentation, Rules},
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
    if let Some(bounce) = bounces.read().last() {
        last.0 = Some(*bounce);
    }
}

pub(super) fn draw_tethers(
    view: Res<Viewpoint>,
    shown: Res<Presentation>,
    seek: Option<Res<Seek>>,
    bodies: Query<&Drawn>,
    mut canvas: ResMut<Canvas>,
) {
    let Some(seek) = seek else { return };
    let target = view.lens.screen(seek.target);
    for drawn in bodies.iter().take(if shown.overlays.tethers { BODY_BUDGET } else { 0 }) {
        canvas.line(target, view.lens.screen(drawn.0), 1.0, faded(colors().wall, 0.25));
    }
}

pub(super) fn draw_target(
    view: Res<Viewpoint>,
    seek: Option<Res<Seek>>,
    mut canvas: ResMut<Canvas>,
) {
    let Some(target) = seek.map(|seek| view.lens.screen(seek.target)) else { return };
    canvas.circle(target, 8.0, 4.5, colors().backdrop);
    canvas.circle(target, 8.0, 1.5, colors().acceleration);
    for arm in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        canvas.line(target + arm * 4.0, target + arm * 13.0, 1.5, colors().acceleration);
    }
}

pub(super) fn draw_body_overlays(
    view: Res<Viewpoint>,
    shown: Res<Presentation>,
    settings: Res<WorldSettings>,
    seek: Option<Res<Seek>>,
    center: Res<Center>,
    bodies: Query<(&Drawn, &Hitbox, &Velocity)>,
    mut canvas: ResMut<Canvas>,
) {
    let (lens, overlays) = (view.lens, shown.overlays);
    for (drawn, hitbox, velocity) in bodies.iter().take(BODY_BUDGET) {
        if overlays.hitboxes {
            outline(&mut canvas, &lens, drawn.0, hitbox, colors().warning);
        }
        let mut arrow = |reach: DVec2, color: Rgba| {
            body_arrow(&mut canvas, &lens, (drawn.0, hitbox), reach, (2.0, color))
        };
        if overlays.velocity {
            arrow((velocity.0 - center.drift) * VELOCITY_SECONDS, colors().velocity);
        }
        if overlays.acceleration {
            // Worked out afresh, so that it follows the panel while the world is paused.
            let pull = seek
                .as_ref()
                .map_or(DVec2::ZERO, |seek| seek.applied_acceleration(drawn.0, velocity.0, 0.0));
            let total = settings.gravity + pull - velocity.0 * settings.drag;
            arrow(total * ACCELERATION_SCALE, colors().acceleration);
        }
    }
}

/// It starts at the rim, or a short one would hide inside its body.
pub(super) fn body_arrow(
    canvas: &mut Canvas,
    lens: &Lens,
    (place, hitbox): (DVec2, &Hitbox),
    reach: DVec2,
    (width, color): (f32, Rgba),
) {
    let forward = screen_direction(reach);
    let start = lens.screen(place) + forward * lens.points(hitbox.shape().inradius());
    let length = lens.points(reach.length()).min(LONGEST_ARROW);
    canvas.arrow(start, start + forward * length, width, color);
}

pub(super) fn draw_counts(
    view: Res<Viewpoint>,
    shown: Res<Presentation>,
    bodies: Query<(&Drawn, &Hitbox, &BounceCount)>,
    mut canvas: ResMut<Canvas>,
) {
    for (drawn, hitbox, count) in
        bodies.iter().take(if shown.overlays.counts { COUNT_BUDGET } else { 0 })
    {
        // Clear of the label of a body's own K.
        let above = Vec2::Y * (view.lens.points(hitbox.half_size().y) + 27.0);
        canvas.label(view.lens.screen(drawn.0) - above, count.to_string(), colors().warning);
    }
}

pub(super) fn draw_names(
    view: Res<Viewpoint>,
    shown: Res<Presentation>,
    document: Option<Res<Document>>,
    bodies: Query<(&Drawn, &Hitbox, &Name, &Appearance, &BodyId)>,
    mut canvas: ResMut<Canvas>,
) {
    for (drawn, hitbox, name, look, &id) in
        bodies.iter().take(if shown.overlays.names { COUNT_BUDGET } else { 0 })
    {
        let name = document.as_ref().map_or_else(|| name.to_string(), |it| it.translated(name));
        let (text, size) = (
            name.chars().take(LONGEST_NAME).collect::<String>(),
            view.lens.size(hitbox.half_size()),
        );
        // On the side that has more room.
        let aside =
            (size.x + 0.5 * Label::room_for(&text).x) * if drawn.0.x > 0.0 { -1.0 } else { 1.0 };
        let place = view.lens.screen(drawn.0) + Vec2::X * aside;
        canvas.label(place, text, bodies::color(look, id, None));
    }
}

/// A game has its own in the panel.
pub(super) fn draw_score(
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    score: Res<Score>,
    rules: Option<Res<Rules>>,
    mut canvas: ResMut<Canvas>,
) {
    if score.0 > 0 && rules.is_none_or(|rules| rules.arcade.is_none()) {
        let top = view.lens.screen(DVec2::Y * 0.5 * settings.size.y).max(view.viewport.min);
        let text = tr!("label-score", score = score.0);
        canvas.berthed_label(Berth::Needed, top + Vec2::Y * 20.0, text, colors().warning);
    }
}

pub(super) fn draw_contact(
    view: Res<Viewpoint>,
    shown: Res<Presentation>,
    last: Res<LastContact>,
    hitboxes: Query<&Hitbox>,
    mut canvas: ResMut<Canvas>,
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

pub(crate) fn outline(
    canvas: &mut Canvas,
    lens: &Lens,
    position: DVec2,
    hitbox: &Hitbox,
    color: Rgba,
) {
    let (center, size) = (lens.screen(position), lens.size(hitbox.half_size()));
    match hitbox {
        Hitbox::Circle { .. } => canvas.circle(center, size.x, 1.5, color),
        Hitbox::Box { .. } => canvas.frame(Rect::from_center_half_size(center, size), 1.5, color),
    }
}
