//! Runs a lesson's faulty ghost in step with the clock, and draws it beside the true ball.

use std::collections::VecDeque;

use bevy::{math::DVec2, prelude::*};

use super::mistakes::{Arena, Ghost};
use crate::app::{
    history::Start,
    language::{fixed, tr},
    session::SceneLoaded,
    view::{
        bodies,
        context::DrawContext,
        labels::Placement,
        overlays::outline,
        palette::{colors, faded},
    },
};
use crate::physics::{BodySettings, Wall, WallShape, Wheel, WorldSettings};
use crate::scene::{Body, Look, lesson::Mistake};

/// A ghost's program counts in pixels.
const PIXELS_PER_METRE: f64 = 100.0;
const TRAIL_LENGTH: usize = 40;
/// The ghost catches up with the clock by at most this many frames at a time.
const MOST_FRAMES: u64 = 20_000;

#[derive(Default)]
pub(super) struct GhostRun {
    ghost: Ghost,
    frames: u64,
    trail: VecDeque<DVec2>,
}

pub(super) fn draw(
    DrawContext { mut canvas, view, shown, settings, clock, .. }: DrawContext,
    start: Res<Start>,
    walls: Query<&Wall>,
    mut loaded: MessageReader<SceneLoaded>,
    mut run: Local<GhostRun>,
) {
    let is_new = loaded.read().count() > 0;
    let mistake = shown.lesson.as_ref().and_then(|lesson| lesson.mistake);
    let Some((mistake, ball)) = mistake.zip(start.first_ball()) else { return };
    if is_new || clock.ticks < run.frames || run.frames == 0 {
        let position = ball.motion.position * PIXELS_PER_METRE;
        let velocity = ball.motion.velocity * PIXELS_PER_METRE / settings.tick_rate;
        *run = GhostRun { ghost: Ghost { position, velocity, ..default() }, ..default() };
    }
    let arena = arena(ball, &settings, &walls);
    for _ in 0..(clock.ticks - run.frames).min(MOST_FRAMES) {
        let place = run.ghost.position / PIXELS_PER_METRE;
        run.trail.push_front(place);
        run.trail.truncate(TRAIL_LENGTH);
        run.ghost.frame(mistake, &arena);
        run.frames += 1;
    }

    let (lens, color, hitbox) = (&view.lens, colors().reversal, &ball.kind.hitbox);
    let mut place = run.ghost.position / PIXELS_PER_METRE;
    let mut caption = tr!("label-ghost");
    if mistake == Mistake::Acos {
        // This ghost's path is right, so it would hide behind the true wheel.
        place.y -= 4.0 * hitbox.half_size().y;
        let turn = (run.ghost.rolled / arena.radius).to_degrees();
        let wheel = Wheel { turn, counter_clockwise: run.ghost.is_reversed, ..default() };
        canvas.add(bodies::look(lens, place, hitbox, Look::Wheel, Some(&wheel), color));
        let angle = run.ghost.dot.acos().to_degrees();
        let angle =
            if angle.is_nan() { "NaN".to_owned() } else { format!("{}°", fixed(angle, 0)) };
        caption = format!("{caption}: acos({}) = {angle}", fixed(run.ghost.dot, 2));
    } else {
        for (age, &dot) in run.trail.iter().enumerate() {
            let opacity = 0.6 * (1.0 - age as f32 / TRAIL_LENGTH as f32);
            canvas.disc(lens.screen(dot), 2.0, faded(color, opacity));
        }
        let look = ball.kind.appearance.look;
        canvas.add(bodies::look(lens, place, hitbox, look, None, faded(color, 0.2)));
        outline(&mut canvas, lens, place, hitbox, color);
    }
    let below = lens.screen(place) + Vec2::Y * (lens.points(hitbox.half_size().y) + 13.0);
    let place = below.clamp(view.viewport.min, view.viewport.max);
    canvas.placed_label(Placement::Needed, place, caption, color);
}

fn arena(ball: &Body, settings: &WorldSettings, walls: &Query<&Wall>) -> Arena {
    let segments = walls.iter().filter_map(|wall| match &wall.shape {
        WallShape::Polyline { points, .. } => Some(points.windows(2)),
        WallShape::Circle { .. } => None,
    });
    let in_pixels = |ends: &[DVec2]| [ends[0], ends[1]].map(|end| end * PIXELS_PER_METRE);
    let half_size = ball.kind.hitbox.half_size();
    let (friction, drag, scale) = ball.kind.own_settings();
    let own = BodySettings::of((friction.as_ref(), drag.as_ref(), scale.as_ref()), settings);
    Arena {
        room: (settings.size * 0.5 - half_size) * PIXELS_PER_METRE,
        radius: half_size.min_element() * PIXELS_PER_METRE,
        acceleration: own.gravity * PIXELS_PER_METRE / settings.tick_rate.powi(2),
        drag_factor: (-own.drag / settings.tick_rate).exp(),
        walls: segments.flatten().take(200).map(in_pixels).collect(),
        reverse_angle: settings.reverse_angle,
    }
}
