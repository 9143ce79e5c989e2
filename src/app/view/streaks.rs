//! What lies under each body: its shadow, and the streak behind it if it is fast.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::{
    bodies::{self, DETAIL_BUDGET, LEAST_FOR_DEPTH},
    camera::screen_direction,
    canvas::{Form, Shape},
    context::DrawContext,
    effects::Effects,
    interpolation::Drawn,
    palette::{colors, faded},
    wheel_direction::ShownDirections,
};
use crate::physics::{BodyId, Bounce, Clock, Hitbox, Teleported, Velocity, Wheel, WorldSettings};
use crate::scene::{Appearance, ColorBy, Look};

/// A streak reaches back this many seconds, and no more than this many of the body's radii.
const SECONDS: f64 = 0.11;
const RADII: f32 = 9.0;

/// When each body last bounced, left a portal or first appeared, since its streak must not reach back further.
#[derive(Resource, Default)]
pub(super) struct StreakStarts(EntityHashMap<f64>);

pub(super) fn remember_bounces(
    clock: Res<Clock>,
    settings: Res<WorldSettings>,
    bodies: Query<Entity, With<Hitbox>>,
    mut bounces: MessageReader<Bounce>,
    mut passages: MessageReader<Teleported>,
    mut starts: ResMut<StreakStarts>,
) {
    if bodies.count() > DETAIL_BUDGET {
        starts.0.clear();
        passages.clear();
        return bounces.clear();
    }
    let now = clock.seconds(&settings);
    starts.0.retain(|&body, &mut time| time <= now && bodies.contains(body));
    for body in &bodies {
        starts.0.entry(body).or_insert(now);
    }
    starts.0.extend(bounces.read().map(|bounce| (bounce.body, bounce.time)));
    for passage in passages.read() {
        starts.0.entry(passage.body).and_modify(|since| *since = since.max(passage.time));
    }
}

type Columns<'a> =
    (Entity, &'a Drawn, &'a Hitbox, &'a Velocity, &'a Appearance, &'a BodyId, Option<&'a Wheel>);

pub(super) fn draw(
    DrawContext { mut canvas, view, shown, settings, playback, clock }: DrawContext,
    effects: Res<Effects>,
    bodies: Query<Columns>,
    starts: Res<StreakStarts>,
    directions: Res<ShownDirections>,
) {
    if bodies.count() > DETAIL_BUDGET {
        return;
    }
    let now = clock.seconds(&settings) + playback.lag(&settings);
    let has_streaks = !effects.is_off && !shown.overlays.trails;
    for (body, drawn, hitbox, velocity, appearance, &id, wheel) in &bodies {
        let (center, size) = (view.lens.screen(drawn.0), view.lens.size(hitbox.half_size()));
        let radius = size.min_element();
        if radius >= LEAST_FOR_DEPTH {
            let mut shadow =
                bodies::look(&view.lens, drawn.0, hitbox, appearance.look, None, colors().shadow);
            shadow.center = (center + Vec2::new(0.5, 1.0) * (0.22 * radius).min(5.0)).into();
            match appearance.look {
                Look::Ball | Look::Wheel => canvas.disc(shadow.center.into(), radius, shadow.color),
                Look::Block => canvas.add(Shape { form: Form::Rectangle as u32, ..shadow }),
                Look::Star | Look::Track => {}
            }
        }
        let seconds = starts.0.get(&body).map_or(0.0, |since| (now - since).min(SECONDS));
        let length = view.lens.points(velocity.length() * seconds).min(RADII * radius.max(3.0));
        if has_streaks && length > 1.5 * radius {
            let is_backward = wheel.map(|wheel| directions.is_backward(body, wheel));
            let color = match shown.color_by {
                ColorBy::Body => bodies::color(appearance, id, is_backward),
                ColorBy::Speed => colors().velocity,
            };
            let (forward, half_size) =
                (screen_direction(velocity.0), Vec2::new(0.5 * length, radius));
            let middle = center - forward * half_size.x;
            let streak = Shape::new(Form::Streak, middle, half_size, faded(color, 0.5));
            canvas.add(streak.rotated(forward.to_angle()));
        }
    }
}
