//! The recent path of each body, through the exact places where it bounced.

use std::collections::VecDeque;

use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::*};

use super::{
    bodies,
    context::DrawContext,
    interpolation::Drawn,
    palette::{blend, colors},
};
use crate::{
    physics::{BodyId, Bounce, Clock, Position, Teleported, Wheel, WorldSettings},
    scene::{Appearance, Presentation},
};

/// Only this many bodies leave a trail.
pub(crate) const BODY_BUDGET: usize = 100;
const POINT_BUDGET: usize = 200;
const SECONDS: f64 = 2.5;

/// Each body's past positions, oldest first.
#[derive(Resource, Default)]
pub(super) struct Trails(EntityHashMap<VecDeque<Point>>);

#[derive(Clone, Copy)]
struct Point {
    time: f64,
    /// Where the body came to, and where it went on from. Only a portal parts the two.
    arrival: DVec2,
    departure: DVec2,
}

impl Point {
    fn at(time: f64, position: DVec2) -> Self {
        Self { time, arrival: position, departure: position }
    }
}

pub(super) fn extend(
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    shown: Res<Presentation>,
    bodies: Query<(Entity, &Position)>,
    mut bounces: MessageReader<Bounce>,
    mut passages: MessageReader<Teleported>,
    mut trails: ResMut<Trails>,
) {
    if !shown.overlays.trails {
        trails.0.clear();
        passages.clear();
        return bounces.clear();
    }
    trails.0.retain(|&body, _| bodies.contains(body));
    for (body, _) in bodies.iter().take(BODY_BUDGET) {
        if trails.0.len() < BODY_BUDGET {
            trails.0.entry(body).or_default();
        }
    }
    for bounce in bounces.read() {
        if let Some(trail) = trails.0.get_mut(&bounce.body) {
            trail.push_back(Point::at(bounce.time, bounce.position));
        }
    }
    for &Teleported { body, time, from, to, .. } in passages.read() {
        if let Some(trail) = trails.0.get_mut(&body) {
            let place = trail.partition_point(|point| point.time < time);
            trail.insert(place, Point { time, arrival: from, departure: to });
        }
    }
    let now = clock.seconds(&settings);
    for (&body, trail) in &mut trails.0 {
        // At a high tick rate, a point for every tick would use up the budget at once.
        if trail.back().is_none_or(|last| now - last.time > 0.015) {
            trail.extend(bodies.get(body).map(|(_, position)| Point::at(now, position.0)));
        }
        let expired = trail.partition_point(|point| point.time < now - SECONDS);
        trail.drain(..expired.max(trail.len().saturating_sub(POINT_BUDGET)));
    }
}

pub(super) fn draw(
    DrawContext { mut canvas, view, shown, settings, playback, clock }: DrawContext,
    trails: Res<Trails>,
    bodies: Query<(&Drawn, &Appearance, &BodyId, Option<&Wheel>)>,
) {
    let now = clock.seconds(&settings) + playback.lag(&settings);
    for (&body, trail) in trails.0.iter().filter(|_| shown.overlays.trails) {
        let Ok((drawn, appearance, &id, wheel)) = bodies.get(body) else { continue };
        let color = bodies::color(appearance, id, wheel.map(|it| it.counter_clockwise));
        let mut from = view.lens.screen(drawn.0);
        for &Point { time, arrival, departure } in trail.iter().rev().filter(|it| it.time <= now) {
            let (to, life) = (view.lens.screen(departure), 1.0 - ((now - time) / SECONDS) as f32);
            // A body at rest has no trail to fade, which lets the window rest too.
            if to != from {
                canvas.line(from, to, 2.0, blend(colors().arena, color, 0.65 * life));
            }
            from = view.lens.screen(arrival);
        }
    }
}
