//! Bodies, as one instance each.

use bevy::{math::DVec2, prelude::*};

use super::{
    camera::Lens,
    canvas::{Form, Shape},
    context::DrawContext,
    effects::Effects,
    interpolation::Drawn,
    palette::{self, Rgba, colors, faded},
    wheel_direction::{self, ShownDirections},
};
use crate::app::language::rounded;
use crate::physics::{
    BodyId, Hitbox, Inertia, Restitution, Spin, Threads, Velocity, Wheel, storage::threads::CHUNK,
};
use crate::scene::{Appearance, ColorBy, Look};

/// With more bodies than this that have their own K, labels would hide each other.
const LABEL_BUDGET: usize = 30;
/// Above this many bodies, shadows, streaks and the arena's glow are left out.
pub(super) const DETAIL_BUDGET: usize = 2000;
/// A body with a smaller radius, in points, is drawn flat.
pub(super) const LEAST_FOR_DEPTH: f32 = 3.0;
/// In points.
const EDGE_LOST_ON_LIGHT: f32 = 0.5;
const MARK_BUDGET: usize = 5000;
const OPAQUE_CROWD: f32 = 120_000.0;
const SLEEP_TINT: f32 = 0.85;

type Columns = (
    Entity,
    &'static Drawn,
    &'static Hitbox,
    &'static Appearance,
    &'static BodyId,
    &'static Velocity,
    Option<&'static Wheel>,
    Option<&'static Inertia>,
    Option<&'static Spin>,
);

pub(super) fn draw(
    DrawContext { mut canvas, view, shown, settings, playback, .. }: DrawContext,
    threads: Res<Threads>,
    time: Res<Time>,
    bodies: Query<Columns>,
    effects: Res<Effects>,
    directions: Res<ShownDirections>,
    mut typical_speed: Local<f64>,
) {
    let by_speed = (shown.color_by == ColorBy::Speed).then(|| {
        let columns = bodies.contiguous_iter().into_iter().flatten();
        let sample = columns.flat_map(|(.., velocities, _, _, _)| {
            velocities.iter().step_by(1 + velocities.len() / 256)
        });
        let speeds = sample.map(|velocity| velocity.length());
        let (count, sum) =
            speeds.fold((1e-9, 0.0), |(count, sum), speed| (count + 1.0, sum + speed));
        // The scale lags a little, so that a burst of speed shows as one.
        let rate = if *typical_speed == 0.0 { 1.0 } else { (3.0 * time.delta_secs_f64()).min(1.0) };
        *typical_speed = typical_speed.lerp(sum / count, rate).max(0.2);
        // A very large crowd is translucent, so that its density shows.
        let opacity = (OPAQUE_CROWD / bodies.count() as f32).clamp(0.05, 1.0);
        (palette::speed_ramp().map(|color| faded(color, opacity)), 120.0 / *typical_speed as f32)
    });
    let (lens, lag) = (view.lens, playback.lag(&settings));
    let squashes =
        Some(&effects.squashes).filter(|all| !all.is_empty() && bodies.count() <= MARK_BUDGET);
    for (entities, places, hitboxes, looks, ids, velocities, wheels, inertias, spins) in
        bodies.contiguous_iter().into_iter().flatten()
    {
        let chunks = canvas.reserve(places.len()).chunks_mut(CHUNK).enumerate();
        threads.for_each(chunks, |(chunk, shapes)| {
            for (shape, row) in shapes.iter_mut().zip(chunk * CHUNK..) {
                let is_asleep = || {
                    velocities[row].0 == DVec2::ZERO && spins.is_none_or(|all| all[row].rate == 0.0)
                };
                let wheel = wheels.map(|wheels| &wheels[row]);
                let is_backward = wheel.map(|wheel| directions.is_backward(entities[row], wheel));
                let own = || color(&looks[row], ids[row], is_backward);
                let color = match &by_speed {
                    _ if shown.overlays.sleep && is_asleep() => {
                        palette::blend(own(), colors().asleep, SLEEP_TINT)
                    }
                    Some((ramp, steps_per_speed)) => {
                        let step = velocities[row].as_vec2().length() * steps_per_speed;
                        ramp[usize::from(step as u8)]
                    }
                    None => own(),
                };
                *shape = look(&lens, places[row].0, &hitboxes[row], looks[row].look, wheel, color);
                if let Some(is_backward) = is_backward.filter(|_| looks[row].look == Look::Wheel) {
                    wheel_direction::show(shape, is_backward);
                }
                if let Some(Spin { rate, angle }) = spins.map(|spins| spins[row]) {
                    let inertia =
                        Inertia::of(inertias.map(|own| &own[row]), &hitboxes[row], &settings);
                    turn(shape, looks[row].look, inertia, angle + rate * lag);
                }
                if let Some(impact) = squashes.and_then(|all| all.get(&entities[row])) {
                    impact.squash(shape);
                }
            }
        });
    }
}

/// Only a wheel has `is_backward`, which is whether it turns counter-clockwise.
#[inline]
pub(crate) fn color(appearance: &Appearance, id: BodyId, is_backward: Option<bool>) -> Rgba {
    let all = &colors().bodies;
    match (appearance.color, is_backward) {
        (Some(color), _) => palette::own(color),
        (None, Some(is_backward)) => all[usize::from(is_backward)],
        (None, None) => all[(id.0 % all.len() as u64) as usize],
    }
}

#[inline]
pub(crate) fn look(
    lens: &Lens,
    position: DVec2,
    hitbox: &Hitbox,
    look: Look,
    wheel: Option<&Wheel>,
    color: Rgba,
) -> Shape {
    let size = lens.size(hitbox.half_size());
    let size = if palette::is_light() { emboldened(size) } else { size };
    let round = Vec2::splat(size.min_element());
    let shape = |form: Form, size: Vec2| Shape::new(form, lens.screen(position), size, color);
    let is_backward = wheel.is_some_and(|wheel| wheel.counter_clockwise);
    let (sense, is_flat) = (if is_backward { -1.0 } else { 1.0 }, round.x < LEAST_FOR_DEPTH);
    let turn = |period: f64| wheel.map_or(0.0, |wheel| (wheel.turn % period).to_radians() as f32);
    match look {
        Look::Ball => shape(if is_flat { Form::Disc } else { Form::Ball }, round),
        Look::Block => {
            let form = if is_flat { Form::Rectangle } else { Form::Block };
            Shape { detail: (0.15 * round.x).min(4.0), ..shape(form, size) }
        }
        Look::Star => shape(Form::Star, round),
        Look::Wheel => {
            let mut wheel = shape(Form::Wheel, round).rotated(turn(360.0));
            wheel_direction::show(&mut wheel, is_backward);
            wheel
        }
        Look::Track => {
            // A track in a round hitbox is drawn flatter, or it would look like a wheel.
            let size = if size.x == size.y { size * Vec2::new(1.0, 0.5) } else { size };
            let phase = turn(360_000.0) * round.x / size.min_element();
            Shape { detail: sense, phase, ..shape(Form::Track, size) }
        }
    }
}

/// Edges are blended in linear light, which eats into a small dark shape on a light ground.
#[inline]
fn emboldened(half_size: Vec2) -> Vec2 {
    let smallness = (1.0 - half_size.min_element() / (2.0 * LEAST_FOR_DEPTH)).max(0.0);
    half_size + EDGE_LOST_ON_LIGHT * smallness
}

/// Shows the true `angle`, in degrees, of a body that has an `inertia`.
#[inline]
pub(crate) fn turn(shape: &mut Shape, look: Look, inertia: f64, angle: f64) {
    if inertia > 0.0 && look != Look::Track {
        shape.angle = -(angle % 360.0).to_radians() as f32;
        if look == Look::Ball {
            (shape.form, shape.detail) = (Form::Spinner as u32, inertia as f32);
        }
    }
}

/// A body with its own K has a dark dot, and while there are few, a label.
pub(super) fn mark_own_restitution(
    DrawContext { mut canvas, view, .. }: DrawContext,
    bodies: Query<(&Drawn, &Hitbox, &Restitution)>,
) {
    let has_labels = bodies.count() <= LABEL_BUDGET;
    for (drawn, hitbox, restitution) in bodies.iter().take(MARK_BUDGET) {
        let (center, size) = (view.lens.screen(drawn.0), view.lens.size(hitbox.half_size()));
        canvas.disc(center, 0.25 * size.min_element(), colors().arena);
        if has_labels {
            let text = format!("K {}", rounded(restitution.0, 3));
            canvas.label(center - Vec2::Y * (size.y + 11.0), text, colors().text);
        }
    }
}
