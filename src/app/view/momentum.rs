//! Momentum arrows, the centre of mass, the view that moves with it, and the line of one dimension.

use bevy::{math::DVec2, prelude::*};

use super::{
    camera::Viewpoint,
    context::DrawContext,
    interpolation::Drawn,
    overlays::{BODY_BUDGET, arrow_ends},
    palette::colors,
};
use crate::app::session::playback::Playback;
use crate::physics::{Hitbox, Mass, Velocity};
use crate::scene::{Presentation, Rules};

/// The arrow of a body of the mean mass reaches where it would be after this many seconds.
const ARROW_SECONDS: f64 = 0.6;
/// The radius of the centre's mark, in points.
const MARK: f32 = 7.0;

/// The centre of mass is computed only while an overlay needs it.
#[derive(Resource, Default)]
pub(super) struct CenterOfMass {
    position: Option<DVec2>,
    mean_mass: f64,
}

pub(super) fn locate(
    shown: Res<Presentation>,
    playback: Res<Playback>,
    bodies: Query<(&Drawn, &Velocity, &Mass)>,
    buttons: Option<Res<ButtonInput<MouseButton>>>,
    mut center: ResMut<CenterOfMass>,
    mut view: ResMut<Viewpoint>,
) {
    let overlays = shown.overlays;
    let is_wanted = overlays.momentum || overlays.center_of_mass || overlays.follow_center;
    let (mut mass, mut moment, mut momentum) = (0.0, DVec2::ZERO, DVec2::ZERO);
    for (drawn, velocity, own) in bodies.iter().take_while(|_| is_wanted) {
        (mass, moment, momentum) =
            (mass + own.0, moment + drawn.0 * own.0, momentum + velocity.0 * own.0);
    }
    let position = (mass > 0.0).then(|| moment / mass);
    let followed = position.filter(|_| overlays.follow_center);
    view.velocity = followed.map_or(DVec2::ZERO, |_| momentum / mass);
    *center = CenterOfMass { position, mean_mass: mass / bodies.count().max(1) as f64 };
    // A body that is being dragged would carry the view, and so the pointer, away with it.
    if !(playback.paused && buttons.is_some_and(|it| it.pressed(MouseButton::Left))) {
        view.follow_offset = followed.unwrap_or_default();
    }
}

pub(super) fn draw(
    DrawContext { mut canvas, view, shown, .. }: DrawContext,
    center: Res<CenterOfMass>,
    bodies: Query<(&Drawn, &Velocity, &Mass, &Hitbox)>,
) {
    let budget = if shown.overlays.momentum { BODY_BUDGET } else { 0 };
    for (drawn, velocity, mass, hitbox) in bodies.iter().take(budget) {
        let reach = (velocity.0 - view.velocity) * (mass.0 / center.mean_mass * ARROW_SECONDS);
        let [from, to] = arrow_ends(&view.lens, drawn.0, hitbox, reach);
        canvas.arrow(from, to, 3.5, colors().cone);
    }
    let is_marked = shown.overlays.center_of_mass || shown.overlays.follow_center;
    let Some(place) = center.position.filter(|_| is_marked).map(|it| view.lens.screen(it)) else {
        return;
    };
    canvas.disc(place, MARK + 1.5, colors().text);
    let eighth = std::f32::consts::FRAC_PI_4;
    for angle in [eighth, 5.0 * eighth] {
        canvas.sector(place, MARK, [angle, eighth], colors().arena);
    }
}

pub(super) fn draw_line(
    DrawContext { mut canvas, view, settings, .. }: DrawContext,
    rules: Option<Res<Rules>>,
) {
    if rules.is_some_and(|rules| rules.experiment.is_on_one_line) {
        let [from, to] =
            [-0.5, 0.5].map(|side| view.lens.screen(DVec2::X * side * settings.size.x));
        canvas.line(from, to, 2.0, colors().border);
    }
}
