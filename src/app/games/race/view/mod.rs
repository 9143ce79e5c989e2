//! Draws a race on the canvas, so that the window and a video show the same.

mod course;
mod map;
mod podium;
mod standings;
mod tags;

use bevy::{
    ecs::{
        schedule::ScheduleConfigs,
        system::{ScheduleSystem, SystemParam},
    },
    math::DVec2,
    prelude::*,
};

use super::{captions::Caption, game::Race, referee::Referee};
use crate::app::{
    session::FrameSystems,
    view::{
        camera::Viewpoint,
        canvas::{Canvas, Form, Shape},
        follow::{CameraSubject, Subject},
        interpolation::Drawn,
        labels::{Label, Placement},
        palette::Rgba,
    },
};
use crate::physics::{BodyId, Position, Velocity, WallParts, WorldSettings, geometry::Bounds};
use crate::scene::race::End;
pub(super) use course::{draw_finish, draw_start};
pub(super) use standings::racer_at;

/// The view spans at most this many marbles' radii, so that it closes in on small ones.
const SPAN_IN_RADII: f64 = 100.0;
const CLOSING_IN_SECONDS: f64 = 3.0;
/// For so many seconds, no overlay covers the start.
const CLEARING_START_SECONDS: f64 = 1.2;
/// The camera aims this share of the view from the leader toward the other racers.
const SHIFT_TO_FIELD: f64 = 0.12;
/// A view with a shorter side than this, in points, has no room for the overlays.
const SMALLEST_VIEW: f32 = 120.0;
/// The room between the overlays and the view's edge, in points.
const INSET: f32 = 8.0;

pub(super) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    let aim = aim_camera.after(FrameSystems::Simulate).before(FrameSystems::Draw);
    (aim, draw.in_set(FrameSystems::DrawTools)).run_if(resource_exists::<Race>)
}

#[derive(SystemParam)]
pub(super) struct Marbles<'w, 's>(Query<'w, 's, (&'static BodyId, &'static Drawn)>);

impl Marbles<'_, '_> {
    /// Each racer that is on the course, with its place on the screen.
    pub fn on_screen(
        &self,
        referee: &Referee,
        view: &Viewpoint,
    ) -> impl Iterator<Item = (usize, Vec2)> {
        let place = |(&body, drawn): (&BodyId, &Drawn)| {
            Some((referee.racer_of(body)?, view.lens.screen(drawn.0)))
        };
        self.0.iter().filter_map(place)
    }
}

fn aim_camera(
    race: Res<Race>,
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    bodies: Query<(&BodyId, &Position, &Velocity)>,
    mut subject: ResMut<CameraSubject>,
) {
    let (broadcast, referee) = (&race.broadcast, &race.broadcast.referee);
    let (position, velocity) = match broadcast.followed().map(|racer| &referee.racers[racer]) {
        _ if !broadcast.has_started() => (referee.rules.start.center(), DVec2::ZERO),
        Some(racer) => {
            let body = bodies.iter().find(|&(&body, ..)| body == racer.body && !referee.is_over);
            body.map_or((racer.position, DVec2::ZERO), |(_, position, velocity)| {
                (position.0, velocity.0)
            })
        }
        None => {
            let latest = referee.order[..referee.finishers].last();
            (
                latest.map_or(referee.rules.finish.center(), |&it| referee.racers[it].position),
                DVec2::ZERO,
            )
        }
    };
    let is_on_leader = broadcast.has_started() && broadcast.chosen.is_none() && !referee.is_over;
    let to_field = if referee.rules.win.end == End::Last { 1.0 } else { -1.0 };
    let sight = view.viewport.size().as_dvec2() * view.lens.metres(1.0);
    let shift = SHIFT_TO_FIELD * to_field * sight * settings.gravity.normalize_or_zero();
    let position = if is_on_leader { position + shift } else { position };
    let span = SPAN_IN_RADII * referee.hitbox.shape().inradius();
    let span = span / (referee.seconds / CLOSING_IN_SECONDS).min(1.0);
    subject.0 = Some(Subject { position, velocity, span });
}

fn draw(
    race: Res<Race>,
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    marbles: Marbles,
    walls: Query<WallParts>,
    mut canvas: ResMut<Canvas>,
) {
    let (broadcast, canvas) = (&race.broadcast, &mut *canvas);
    let mut places = vec![None; broadcast.referee.racers.len()];
    marbles
        .on_screen(&broadcast.referee, &view)
        .for_each(|(racer, place)| places[racer] = Some(place));
    course::draw(canvas, &view, broadcast, &places);
    if view.viewport.size().min_element() < SMALLEST_VIEW {
        return;
    }
    let arena = view.lens.rect(Bounds::around(DVec2::ZERO, 0.5 * settings.size));
    let is_all_in_sight = view.viewport.union(arena) == view.viewport;
    let start = view.lens.rect(broadcast.referee.rules.start);
    let is_early = broadcast.referee.seconds < CLEARING_START_SECONDS && !broadcast.referee.is_over;
    let spares_start = |rect: &Rect| !is_early || rect.intersect(start).is_empty();
    let map = Some(map::place(view.viewport, settings.size))
        .filter(|it| !is_all_in_sight && spares_start(it));
    let board = match broadcast.referee.is_over {
        true => podium::place(&view, broadcast),
        false => Some(standings::place(&view, &settings, broadcast))
            .filter(spares_start)
            .unwrap_or_default(),
    };
    let banner = standings::banner(view.viewport, broadcast);
    let covered = Vec::from_iter([map, Some(board), banner].into_iter().flatten());
    canvas
        .labels
        .retain(|label| covered.iter().all(|rect| !rect.inflate(INSET).contains(label.center)));
    tags::draw(canvas, &view, broadcast, &places, covered);
    if let Some(map) =
        map.filter(|map| !broadcast.referee.is_over || map.intersect(board).is_empty())
    {
        map::draw(canvas, map, &view, settings.size, broadcast, &walls);
    }
    match broadcast.referee.is_over {
        true => podium::draw(canvas, board, broadcast),
        false => standings::draw(canvas, board, broadcast),
    }
    banner.into_iter().for_each(|rect| standings::draw_banner(canvas, rect, broadcast));
}

fn plate(canvas: &mut Canvas, rect: Rect, rounding: f32, color: Rgba) {
    canvas.add(Shape {
        detail: rounding,
        ..Shape::new(Form::Rectangle, rect.center(), rect.half_size(), color)
    });
}

fn write(canvas: &mut Canvas, center: Vec2, size: f32, color: Rgba, text: String) {
    // Sizes are whole points, since each new size takes room in the font's atlas.
    canvas.labels.push(Label {
        center,
        text,
        color,
        placement: Placement::Fixed,
        size: size.floor().max(1.0),
    });
}

/// Writes from `left` onward, in smaller letters if there is not `room` for these.
fn write_caption(
    canvas: &mut Canvas,
    left: Vec2,
    size: f32,
    room: f32,
    color: Rgba,
    caption: &Caption,
) {
    let size = size.min(room / caption.width).floor();
    write(canvas, left + Vec2::X * 0.5 * size * caption.width, size, color, caption.text.clone());
}

/// The largest size up to `size` at which a phrase surely fits in `room`.
fn fitting_size(text: &str, size: f32, room: f32) -> f32 {
    size.min(Label::SIZE * room / Label::room_for(text).x)
}
