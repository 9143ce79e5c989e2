//! Emitters and zones.

use std::{collections::BTreeSet, f32::consts::PI};

use bevy::prelude::*;

use super::{
    camera::{Lens, screen_direction},
    canvas::{Canvas, Form, Shape, sides},
    context::{DrawContext, has_labels},
    palette::{Rgba, blend, colors, faded},
};
use crate::app::language::{Phrase, phrase};
use crate::physics::Velocity;
use crate::scene::{
    Rules,
    fixture::{Emitter, FixtureId, Role, Sense, Zone},
};

/// The radius of an emitter's mark, in points.
pub(crate) const EMITTER_SIZE: f32 = 10.0;
/// The width of a hazard's teeth, in points.
const TOOTH: f32 = 12.0;

impl Role {
    pub(crate) const NAMED: [(Self, Phrase); 4] = [
        (Self::Drain, phrase!("role-drain")),
        (Self::Goal, phrase!("role-goal")),
        (Self::Hazard, phrase!("role-hazard")),
        (Self::Gem, phrase!("role-gem")),
    ];

    pub(crate) fn name(self) -> Phrase {
        Self::NAMED[self as usize].1
    }
}

/// The zones that are not drawn, such as the gems that a player has taken.
#[derive(Resource, Default)]
pub(crate) struct HiddenZones(pub BTreeSet<FixtureId>);

pub(super) fn draw(
    DrawContext { mut canvas, view, shown, .. }: DrawContext,
    hidden: Res<HiddenZones>,
    emitters: Query<&Emitter>,
    zones: Query<(&FixtureId, &Zone)>,
    rules: Option<Res<Rules>>,
) {
    let named = canvas.labels.len();
    let left = zones.iter().filter(|(id, _)| !hidden.0.contains(id));
    left.for_each(|(_, known)| zone(&mut canvas, &view.lens, known));
    if !has_labels(&shown, rules.as_deref()) {
        canvas.labels.truncate(named);
    }
    emitters.iter().for_each(|known| emitter(&mut canvas, &view.lens, known));
}

pub(crate) fn emitter(canvas: &mut Canvas, lens: &Lens, emitter: &Emitter) {
    let (center, color) = (lens.screen(emitter.position), colors().accent);
    let forward = screen_direction(Velocity::from_heading(emitter.heading, 1.0).0);
    let span = [forward.to_angle(), (0.5 * emitter.spread).to_radians() as f32];
    canvas.sector(center, 3.6 * EMITTER_SIZE, span, faded(color, 0.1));
    canvas.disc(center, EMITTER_SIZE, colors().selected);
    canvas.circle(center, EMITTER_SIZE, 2.0, color);
    canvas.arrow(center, center + forward * 2.6 * EMITTER_SIZE, 2.5, color);
}

pub(crate) fn zone(canvas: &mut Canvas, lens: &Lens, zone: &Zone) {
    let rect = lens.rect(zone.region);
    let (color, radius) = match zone.role {
        Role::Gem => (colors().warning, 0.5 * rect.size().min_element()),
        Role::Goal => (colors().cone, (0.38 * rect.size().min_element()).min(26.0)),
        Role::Hazard => (colors().reversal, 0.0),
        Role::Drain => (colors().drain, 0.0),
    };
    match zone.role {
        Role::Gem => {
            let half_side = radius * if zone.sense.is_some() { 0.36 } else { 0.55 };
            let heart = blend(color, [u8::MAX; 4], 0.6);
            for (share, color) in [(1.0, color), (0.5, heart)] {
                let half_size = Vec2::splat(share * half_side);
                let square = Shape::new(Form::Rectangle, rect.center(), half_size, color);
                canvas.add(square.rotated(std::f32::consts::FRAC_PI_4));
            }
        }
        Role::Goal => {
            canvas.rectangle(rect, blend(colors().arena, color, 0.16));
            canvas.frame(rect, 2.0, color);
            canvas.disc(rect.center(), 0.22 * radius, color);
            if zone.sense.is_none() {
                canvas.circle(rect.center(), 0.65 * radius, 2.5, color);
            }
        }
        Role::Hazard => {
            canvas.rectangle(rect, blend(colors().arena, color, 0.2));
            let depth = (0.3 * rect.size().min_element()).min(6.0);
            sides(rect).into_iter().for_each(|[from, to]| teeth(canvas, from, to, depth, color));
        }
        Role::Drain => {
            canvas.rectangle(rect, colors().backdrop);
            sides(rect).into_iter().for_each(|[from, to]| canvas.dashes(from, to, 1.5, color));
            if rect.width() > 56.0 && rect.height() > 34.0 {
                canvas.label(rect.center(), zone.role.name().text(), color);
            }
        }
    }
    if let Some(sense) = zone.sense.filter(|_| radius > 0.0) {
        round_arrows(canvas, rect.center(), 0.9 * radius, sense, color);
    }
}

fn teeth(canvas: &mut Canvas, from: Vec2, to: Vec2, depth: f32, color: Rgba) {
    let count = (from.distance(to) / TOOTH).round().clamp(1.0, 200.0);
    let inward = (to - from).normalize_or_zero().perp() * depth;
    for tooth in 0..count as u16 {
        let at = |share: f32| from.lerp(to, (f32::from(tooth) + share) / count);
        canvas.line(at(0.0) + inward, at(0.5), 1.5, color);
        canvas.line(at(0.5), at(1.0) + inward, 1.5, color);
    }
}

/// Two arrows that chase each other round a circle.
pub(super) fn round_arrows(
    canvas: &mut Canvas,
    center: Vec2,
    radius: f32,
    sense: Sense,
    color: Rgba,
) {
    let sign = if sense == Sense::Clockwise { 1.0 } else { -1.0 };
    for middle in [-0.5 * PI, 0.5 * PI] {
        canvas.arc(center, radius, [middle, 1.0], 2.5, color);
        let outward = Vec2::from_angle(middle + sign);
        let tip = center + outward * radius + outward.perp() * sign * 11.0;
        canvas.arrow(center + outward * radius, tip, 3.0, color);
    }
}
