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
    physics::{BodyId, Bounce, Clock, Position, Wheel, WorldSettings},
    scene::{Appearance, Presentation},
};

/// Only this many bodies leave a trail.
pub(crate) const BODY_BUDGET: usize = 100;
const POINT_BUDGET: usize = 200;
const SECONDS: f64 = 2.5;

/// Each body's past times and positions, oldest first.
#[derive(Resource, Default)]
pub(super) struct Trails(EntityHashMap<VecDeque<(f64, DVec2)>>);

pub(super) fn extend(
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    shown: Res<Presentation>,
    bodies: Query<(Entity, &Position)>,
    mut bounces: MessageReader<Bounce>,
    mut trails: ResMut<Trails>,
) {
    if !shown.overlays.trails {
        trails.0.clear();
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
            trail.push_back((bounce.time, bounce.position));
        }
    }
    let now = clock.seconds(&settings);
    for (&body, trail) in &mut trails.0 {
        // At a high tick rate, a point for every tick would use up the budget at once.
        if trail.back().is_none_or(|&(time, _)| now - time > 0.015) {
            trail.extend(bodies.get(body).map(|(_, position)| (now, position.0)));
        }
        let expired = trail.partition_point(|&(time, _)| time < now - SECONDS);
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
        for &(time, place) in trail.iter().rev().filter(|(time, _)| *time <= now) {
            let (to, life) = (view.lens.screen(place), 1.0 - ((now - time) / SECONDS) as f32);
            // A body at rest has no trail to fade, which lets the window rest too.
            if to != from {
                canvas.line(from, to, 2.0, blend(colors().arena, color, 0.65 * life));
            }
            from = to;
        }
    }
}
