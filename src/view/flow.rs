//! Emitters and drains.

use bevy::prelude::*;

use super::{
    camera::{Lens, Viewpoint, screen_direction},
    canvas::{Canvas, Form, Shape},
    palette::{self, colors},
};
use crate::{
    language::tr,
    physics::Velocity,
    scene::fixture::{Emitter, Zone},
};

/// The radius of an emitter's mark, in points.
pub(crate) const EMITTER_SIZE: f32 = 10.0;

pub(super) fn draw(
    view: Res<Viewpoint>,
    emitters: Query<&Emitter>,
    zones: Query<&Zone>,
    mut canvas: ResMut<Canvas>,
) {
    zones.iter().for_each(|known| zone(&mut canvas, &view.lens, known));
    emitters.iter().for_each(|known| emitter(&mut canvas, &view.lens, known));
}

pub(crate) fn emitter(canvas: &mut Canvas, lens: &Lens, emitter: &Emitter) {
    let (center, color) = (lens.screen(emitter.position), colors().accent);
    let forward = screen_direction(Velocity::from_heading(emitter.heading, 1.0).0);
    let fan = Shape::new(
        Form::Sector,
        center,
        Vec2::splat(3.6 * EMITTER_SIZE),
        palette::faded(color, 0.1),
    );
    canvas.add(Shape {
        angle: forward.to_angle(),
        detail: (0.5 * emitter.spread).to_radians() as f32,
        ..fan
    });
    canvas.disc(center, EMITTER_SIZE, colors().selected);
    canvas.circle(center, EMITTER_SIZE, 2.0, color);
    canvas.arrow(center, center + forward * 2.6 * EMITTER_SIZE, 2.5, color);
}

pub(crate) fn zone(canvas: &mut Canvas, lens: &Lens, zone: &Zone) {
    let (rect, color) = (lens.rect(zone.region), colors().drain);
    canvas.rectangle(rect, colors().backdrop);
    let corners = [rect.min, rect.min.with_x(rect.max.x), rect.max, rect.min.with_y(rect.max.y)];
    for side in 0..4 {
        canvas.dashes(corners[side], corners[(side + 1) % 4], 1.5, color);
    }
    if rect.width() > 56.0 && rect.height() > 14.0 {
        canvas.label(rect.center(), tr!("tool-drain"), color);
    }
}
