//! Points, shown where they were won.

use bevy::{math::DVec2, prelude::*, window::RequestRedraw};

use super::Cue;
use crate::app::{
    language::grouped,
    session::SceneLoaded,
    view::{
        camera::Viewpoint,
        canvas::Canvas,
        effects::Effects,
        labels::{Label, Placement},
        palette::{colors, faded},
    },
};

const SECONDS: f32 = 0.9;
const MOST: usize = 12;
/// Points that are won this near to a number are added to it, or they would cover it. In points.
const MERGE_DISTANCE: f32 = 34.0;
/// How far a number floats up, in points.
const RISE: f32 = 22.0;

#[derive(Resource, Default)]
pub(super) struct Popups(Vec<Popup>);

struct Popup {
    place: DVec2,
    points: u64,
    age: f32,
}

pub(super) fn start(
    view: Res<Viewpoint>,
    mut loaded: MessageReader<SceneLoaded>,
    mut cues: MessageReader<Cue>,
    mut popups: ResMut<Popups>,
) {
    if loaded.read().count() > 0 {
        popups.0.clear();
    }
    for &cue in cues.read() {
        let Cue::Score(place, points) = cue else { continue };
        let is_near = |it: &Popup| view.lens.points(it.place.distance(place)) < MERGE_DISTANCE;
        let near = popups.0.extract_if(.., |it| is_near(it));
        let points = near.fold(points, |sum, it| sum.saturating_add(it.points));
        if popups.0.len() < MOST {
            popups.0.push(Popup { place, points, age: 0.0 });
        }
    }
}

/// Under reduced motion a number is still shown, but does not float.
pub(super) fn draw(
    view: Res<Viewpoint>,
    time: Res<Time<Real>>,
    effects: Res<Effects>,
    mut popups: ResMut<Popups>,
    mut canvas: ResMut<Canvas>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    // Sizes are whole points, since each new size takes room in the font's atlas.
    let size = (view.viewport.size().min_element() / 32.0).round().clamp(15.0, 22.0);
    popups.0.retain_mut(|popup| {
        let life = 1.0 - popup.age / SECONDS;
        let rise = if effects.is_off { 0.0 } else { RISE * (1.0 - life * life) };
        let center = view.lens.screen(popup.place) - Vec2::Y * (0.7 * size + rise);
        let (text, opacity) = (format!("+{}", grouped(popup.points)), (3.0 * life).min(1.0));
        // A soft shade sets the number off from bricks, and does not hide the ball as a plate would.
        let shade = size * Vec2::new(0.8 + 0.5 * text.chars().count() as f32, 1.3);
        for share in [1.0, 0.85] {
            canvas.glow(center, share * shade, faded(colors().arena, opacity));
        }
        let color = faded(colors().warning, opacity);
        canvas.labels.push(Label { center, text, color, placement: Placement::Fixed, size });
        popup.age += time.delta_secs().min(0.05);
        popup.age < SECONDS
    });
    redraws.write_batch((!popups.0.is_empty()).then_some(RequestRedraw));
}
