//! Sparks, ripples, squashed bodies and flexing walls. They are only drawn.

use std::f32::consts::{PI, TAU};

use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::*};

use super::{
    camera::{Lens, Viewpoint, screen_direction},
    canvas::{Canvas, Form, Shape},
    palette::{Rgba, faded},
};
use crate::app::session::playback::Playback;
use crate::physics::WallShape;

const MOST_BURSTS: usize = 48;
/// How long each lasts, in seconds.
const BURST: f32 = 0.45;
const SQUASH: f32 = 0.14;
const FLEX: f32 = 0.5;
/// At full strength, in points.
const RIPPLE_SIZE: f32 = 46.0;
const FLEX_DEPTH: f32 = 22.0;

#[derive(Resource, Default)]
pub(crate) struct Effects {
    bursts: Vec<Burst>,
    pub squashes: EntityHashMap<Dent>,
    pub flexes: EntityHashMap<Dent>,
}

#[derive(Clone, Copy)]
pub(crate) struct Dent {
    pub place: DVec2,
    /// Zero for something that goes every way.
    pub normal: DVec2,
    /// From 0 to 1.
    pub strength: f32,
    pub age: f32,
}

/// A ripple with sparks, or else the ring of two arrows that marks a reversal.
pub(crate) struct Burst {
    pub dent: Dent,
    /// The body's, in metres.
    pub radius: f64,
    pub color: Rgba,
    pub has_sparks: bool,
}

impl Effects {
    pub fn add(&mut self, burst: Burst) {
        if self.bursts.len() < MOST_BURSTS {
            self.bursts.push(burst);
        }
    }
}

impl Dent {
    /// Flattens a disc or a block against what it has hit.
    pub(super) fn squash(&self, shape: &mut Shape) {
        let flat = 1.0 - 0.4 * self.strength * (1.0 - self.age / SQUASH);
        let (size, normal) = (Vec2::from(shape.half_size), screen_direction(self.normal));
        let scale = Vec2::new(flat, flat.recip().sqrt());
        if shape.form == Form::Disc as u32 {
            (shape.half_size, shape.angle) = ((size * scale).into(), normal.to_angle());
        } else if shape.form == Form::Slab as u32 {
            shape.half_size =
                (size * if normal.x.abs() > normal.y.abs() { scale } else { scale.yx() }).into();
        }
    }

    /// The wall, bent in where it was hit and swinging back.
    pub(super) fn flex(&self, shape: &WallShape, lens: &Lens) -> WallShape {
        let swing = (3.0 * PI * self.age / FLEX + 0.3 * PI).sin() * (1.0 - self.age / FLEX).powi(2);
        let sag = -self.normal * lens.metres(FLEX_DEPTH * self.strength * swing);
        let mut shape = shape.clone();
        match &mut shape {
            WallShape::Polyline { points, .. } if points.len() == 2 => {
                let (from, to) = (points[0], points[1]);
                let hit = ((self.place - from).dot(to - from) / from.distance_squared(to))
                    .clamp(0.1, 0.9);
                let bent = |share: f64| {
                    let near = if share < hit { share / hit } else { (1.0 - share) / (1.0 - hit) };
                    from.lerp(to, share) + sag * near * (2.0 - near)
                };
                *points = (0..=10).map(|tenth| bent(f64::from(tenth) / 10.0)).collect();
            }
            WallShape::Polyline { points, .. } => {
                points.iter_mut().for_each(|point| *point += sag * 0.3)
            }
            WallShape::Circle { center, .. } => *center += sag * 0.3,
        }
        shape
    }
}

pub(super) fn age(time: Res<Time<Real>>, playback: Res<Playback>, mut effects: ResMut<Effects>) {
    // In a pause they run out, so that they do not hide what is being studied.
    let seconds = time.delta_secs().min(0.05)
        * if playback.paused { 1.0 } else { playback.speed.min(1.0) as f32 };
    let lives_on = |dent: &mut Dent, life: f32| {
        dent.age += seconds;
        dent.age < life
    };
    effects.bursts.retain_mut(|burst| {
        lives_on(&mut burst.dent, if burst.has_sparks { BURST } else { 2.0 * BURST })
    });
    effects.squashes.retain(|_, dent| lives_on(dent, SQUASH));
    effects.flexes.retain(|_, dent| lives_on(dent, FLEX));
}

pub(super) fn draw(view: Res<Viewpoint>, effects: Res<Effects>, mut canvas: ResMut<Canvas>) {
    for &Burst { dent, radius, color, has_sparks } in &effects.bursts {
        let (center, radius) = (view.lens.screen(dent.place), view.lens.points(radius));
        if !has_sparks {
            let fading = faded(color, 1.0 - dent.age / (2.0 * BURST));
            reversal(&mut canvas, center, radius + 7.0, fading);
            continue;
        }
        let life = 1.0 - dent.age / BURST;
        // A grain of sand makes less of a splash than a ball.
        let size = RIPPLE_SIZE
            * dent.strength
            * if radius > 0.0 { (radius / 10.0).clamp(0.25, 1.3) } else { 1.0 };
        let reach = size * (1.0 - life * life * life);
        let (middle, spread) = (
            screen_direction(dent.normal).to_angle(),
            if dent.normal == DVec2::ZERO { PI } else { 0.48 * PI },
        );
        canvas.arc(center, reach, [middle, spread], 1.5, faded(color, 0.5 * life * life));
        for spark in 0..(3.0 + 8.0 * dent.strength) as u8 {
            // Scattered by the place, so that no two bursts look alike.
            let scatter = |step: f32| {
                (f32::from(spark) * step + 97.0 * dent.place.element_sum() as f32).rem_euclid(1.0)
            };
            let flight = Vec2::from_angle(middle + spread * (2.0 * scatter(0.618) - 1.0))
                * reach
                * (0.8 + 0.8 * scatter(0.377));
            let tail = center + flight * (1.0 - 0.25 * life);
            canvas.line(tail, center + flight, 1.5, faded(color, life));
        }
    }
}

fn reversal(canvas: &mut Canvas, center: Vec2, radius: f32, color: Rgba) {
    canvas.arc(center, radius, [-0.25 * TAU, 0.9], 2.0, color);
    for side in [-1.0, 1.0] {
        let outward = Vec2::from_angle(-0.25 * TAU + 0.9 * side);
        let tip = center + outward * radius + outward.perp() * side * 9.0;
        canvas.arrow(center + outward * radius, tip, 2.0, color);
    }
}
