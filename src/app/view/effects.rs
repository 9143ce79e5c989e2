//! Glows, sparks, ripples, squashed bodies and flexing walls.
//! None of them affects the simulation.

use std::f32::consts::PI;

use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::*};

use super::{
    camera::{Lens, Viewpoint, screen_direction},
    canvas::{Canvas, Form, Shape},
    palette::{Rgba, blend, faded},
};
use crate::app::session::playback::Playback;
use crate::physics::WallShape;

const MOST_BURSTS: usize = 64;
/// The duration of each effect, in seconds.
const BURST: f32 = 0.45;
const SQUASH: f32 = 0.14;
const FLEX: f32 = 0.5;
const FLASH: f32 = 0.6;
/// The size of each effect at full strength, in points.
const RIPPLE_SIZE: f32 = 46.0;
const SQUASH_DEPTH: f32 = 7.0;
const FLEX_DEPTH: f32 = 22.0;

#[derive(Resource, Default)]
pub(crate) struct Effects {
    /// Whether the user has asked for reduced motion.
    pub is_off: bool,
    bursts: Vec<Burst>,
    pub squashes: EntityHashMap<ImpactEffect>,
    pub flexes: EntityHashMap<ImpactEffect>,
    pub flashes: EntityHashMap<Flash>,
}

#[derive(Clone, Copy)]
pub(crate) struct ImpactEffect {
    pub place: DVec2,
    /// The normal is zero for an effect that spreads in every direction.
    pub normal: DVec2,
    /// The strength is between 0 and 1.
    pub strength: f32,
    pub age: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Burst {
    pub kind: BurstKind,
    pub impact: ImpactEffect,
    /// The body's radius, in metres.
    pub radius: f64,
    pub color: Rgba,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BurstKind {
    /// A glow, a ripple and sparks.
    Impact,
    /// A ring that opens round a new body.
    Arrival,
    /// A glow that closes where a body has gone.
    Departure,
    /// The pieces of a broken wall.
    Shards,
}

/// A peg that is lit in the colour of what has hit it.
pub(crate) struct Flash {
    pub color: Rgba,
    pub age: f32,
}

impl Effects {
    pub fn add(&mut self, burst: Burst) {
        // An arrival gets extra room, since it is the feedback for a click.
        let room = if burst.kind == BurstKind::Arrival { 2 * MOST_BURSTS } else { MOST_BURSTS };
        if self.bursts.len() < room {
            self.bursts.push(burst);
        }
    }
}

impl Flash {
    pub(super) fn over(&self, color: Rgba) -> Rgba {
        blend(self.color, color, (self.age / FLASH).powi(2))
    }
}

impl ImpactEffect {
    /// Flattens a ball or a block against what it has hit.
    pub(super) fn squash(&self, shape: &mut Shape) {
        let (size, normal) = (Vec2::from(shape.half_size), screen_direction(self.normal));
        let most = (SQUASH_DEPTH / size.min_element()).min(0.4);
        let flat = 1.0 - most * self.strength * (1.0 - self.age / SQUASH);
        let scale = Vec2::new(flat, flat.recip().sqrt());
        if shape.form == Form::Ball as u32 {
            (shape.half_size, shape.angle) = ((size * scale).into(), normal.to_angle());
        } else if shape.form == Form::Block as u32 {
            shape.half_size =
                (size * if normal.x.abs() > normal.y.abs() { scale } else { scale.yx() }).into();
        }
    }

    /// Gives the wall's shape, bent where it was hit and swinging back.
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
    // Effects run out during a pause, so that they do not hide what is being studied.
    let seconds = time.delta_secs().min(0.05)
        * if playback.paused { 1.0 } else { playback.speed.min(1.0) as f32 };
    let advance = |age: &mut f32, life: f32| {
        *age += seconds;
        *age < life
    };
    effects.bursts.retain_mut(|burst| advance(&mut burst.impact.age, BURST));
    effects.squashes.retain(|_, impact| advance(&mut impact.age, SQUASH));
    effects.flexes.retain(|_, impact| advance(&mut impact.age, FLEX));
    effects.flashes.retain(|_, flash| advance(&mut flash.age, FLASH));
}

/// Glows are drawn behind the walls and the bodies.
pub(super) fn draw_glows(view: Res<Viewpoint>, effects: Res<Effects>, mut canvas: ResMut<Canvas>) {
    for burst in &effects.bursts {
        let (life, size) = (burst.life(), burst.size(&view.lens));
        let radius =
            if burst.kind == BurstKind::Departure { 0.7 * size * life } else { 1.4 * size };
        let center = view.lens.screen(burst.impact.place);
        canvas.glow(center, Vec2::splat(radius), faded(burst.color, 0.3 * life * life));
    }
}

pub(super) fn draw_sparks(view: Res<Viewpoint>, effects: Res<Effects>, mut canvas: ResMut<Canvas>) {
    for burst @ &Burst { color, .. } in &effects.bursts {
        let (center, life) = (view.lens.screen(burst.impact.place), burst.life());
        let reach = burst.size(&view.lens) * (1.0 - life * life * life);
        match burst.kind {
            BurstKind::Impact => sparks(&mut canvas, burst, center, reach),
            BurstKind::Arrival => {
                canvas.circle(center, 1.4 * reach, 1.0 + 3.0 * life, faded(color, life * life))
            }
            BurstKind::Departure => {}
            BurstKind::Shards => shards(&mut canvas, burst, center, view.lens.points(burst.radius)),
        }
    }
}

impl Burst {
    /// The remaining life, which falls from 1 to 0.
    fn life(&self) -> f32 {
        1.0 - self.impact.age / BURST
    }

    /// The size in points. A small body makes a smaller burst.
    fn size(&self, lens: &Lens) -> f32 {
        let radius = lens.points(self.radius);
        let scale = if radius > 0.0 { (radius / 10.0).clamp(0.25, 1.3) } else { 1.0 };
        RIPPLE_SIZE * self.impact.strength * scale
    }
}

/// Draws the shards of a wall of this `radius`, which fly apart and fall.
fn shards(canvas: &mut Canvas, burst: &Burst, center: Vec2, radius: f32) {
    let (life, radius) = (burst.life(), radius.min(60.0));
    for shard in (0..9u8).map(f32::from) {
        let scatter =
            |step: f32| (shard * step + 31.0 * burst.impact.place.x as f32).rem_euclid(1.0);
        let way = Vec2::from_angle(2.0 * PI * scatter(0.618)) * (0.3 + 0.7 * scatter(0.377));
        let place =
            center + way * radius * (2.2 - 1.6 * life) + Vec2::Y * 45.0 * (1.0 - life).powi(2);
        let half_size = Vec2::splat((1.5 + 0.16 * radius) * life.sqrt());
        canvas
            .add(Shape::new(Form::Tip, place, half_size, burst.color).rotated(shard + 7.0 * life));
    }
}

fn sparks(canvas: &mut Canvas, burst: &Burst, center: Vec2, reach: f32) {
    let (Burst { impact, color, .. }, life) = (*burst, burst.life());
    let middle = screen_direction(impact.normal).to_angle();
    let spread = if impact.normal == DVec2::ZERO { PI } else { 0.48 * PI };
    canvas.arc(center, reach, [middle, spread], 1.5, faded(color, 0.4 * life * life));
    for spark in 0..(2.0 + 7.0 * impact.strength) as u8 {
        // The position seeds the scatter, so that no two bursts look alike.
        let seed = 97.0 * impact.place.element_sum() as f32;
        let scatter = |step: f32| (f32::from(spark) * step + seed).rem_euclid(1.0);
        let way = Vec2::from_angle(middle + spread * (2.0 * scatter(0.618) - 1.0));
        let flight = way * reach * (0.8 + 0.8 * scatter(0.377));
        let tail = center + flight * (1.0 - 0.25 * life);
        canvas.line(tail, center + flight, 1.5, faded(color, life));
    }
}
