//! The lengths, angles and speeds that a tool shows beside the pointer.

use bevy::prelude::*;

use super::reshape;
use crate::app::{
    language::{fixed, rounded, tr},
    view::{
        canvas::Canvas,
        labels::Placement,
        palette::{Rgba, colors},
    },
};
use crate::physics::{WallShape, components::wall_shape::start_and_sweep};
use crate::scene::{
    counter::Counter,
    fixture::{Fixture, Zone},
};

pub(super) fn draw(canvas: &mut Canvas, center: Vec2, text: String, color: Rgba) {
    canvas.placed_label(Placement::Needed, center, text, color);
}

pub(super) fn above(canvas: &mut Canvas, pointer: Vec2, text: String) {
    draw(canvas, pointer - Vec2::Y * 22.0, text, colors().text);
}

pub(super) fn length(metres: f64, decimals: usize) -> String {
    format!("{} {}", fixed(metres, decimals), tr!("unit-length"))
}

pub(super) fn speed(speed: f64) -> String {
    format!("{} {}", fixed(speed, 1), tr!("unit-speed"))
}

pub(super) fn of_fixture(fixture: &Fixture) -> String {
    let metres = |length: f64| {
        format!("{} {}", rounded(length, if length < 0.1 { 3 } else { 2 }), tr!("unit-length"))
    };
    let with_angle = |text: String, degrees: f64| format!("{text}  ·  {}°", rounded(degrees, 1));
    let size = |width: f64, height: f64| format!("{} × {}", metres(width), metres(height));
    match fixture {
        Fixture::Zone(Zone { region, .. }) | Fixture::Counter(Counter { region, .. }) => {
            size(region.size().x, region.size().y)
        }
        Fixture::Switch(switch) => size(switch.region.size().x, switch.region.size().y),
        Fixture::Portal(portal) => metres(portal.from[0].distance(portal.from[1])),
        Fixture::Label(label) => label.text.clone(),
        Fixture::Emitter(emitter) => {
            let speed = format!("{} {}", rounded(emitter.speed, 1), tr!("unit-speed"));
            with_angle(speed, emitter.heading)
        }
        Fixture::Wall(wall) => match wall.shape {
            WallShape::Circle { radius, arc: None, .. } => format!("r = {}", metres(radius)),
            WallShape::Circle { radius, arc: Some(arc), .. } => {
                with_angle(format!("r = {}", metres(radius)), start_and_sweep(arc).1)
            }
            WallShape::Polyline { ref points, closed: true } if points.len() == 4 => {
                size(points[0].distance(points[1]), points[1].distance(points[2]))
            }
            WallShape::Polyline { ref points, closed } => {
                let angle = reshape::baseline(points, closed).to_angle().to_degrees();
                with_angle(metres(reshape::open_length(points)), angle)
            }
        },
    }
}
