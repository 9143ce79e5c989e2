//! The marks that tell targets and prisms from plain pegs by shape, for players who are colour-blind too.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::prelude::*;

use super::rules::{
    board::{PRISM_RADIUS, Role, TARGET_COLOR, TARGET_RADIUS},
    shot::{PegState, Shot},
};
use crate::app::view::{
    camera::Lens,
    canvas::Canvas,
    palette::{colors, faded, own},
};

/// The ring of a target that takes more hits than this is one bar, since no eye could count its parts.
const MOST_SEGMENTS: u64 = 5;

pub(super) fn draw(canvas: &mut Canvas, lens: &Lens, shot: &Shot) {
    for target in shot.standing(Role::Target) {
        ring(canvas, lens, target);
    }
    for prism in shot.standing(Role::Prism) {
        let (center, reach) = (lens.screen(prism.place), lens.points(0.72 * PRISM_RADIUS));
        let corner = |third: f32| center + reach * Vec2::from_angle(third * TAU / 3.0 - FRAC_PI_2);
        canvas.triangle([0.0, 1.0, 2.0].map(corner), colors().arena);
    }
}

/// The ring shows the hits that the target has left. It runs clockwise from the top.
fn ring(canvas: &mut Canvas, lens: &Lens, target: &PegState) {
    let (center, color) = (lens.screen(target.place), own(TARGET_COLOR));
    let (radius, width) = (lens.points(TARGET_RADIUS + 0.09), lens.points(0.07).max(2.0));
    // A worn peg fades, but a target must stay as bright as ever.
    canvas.disc(center, lens.points(TARGET_RADIUS), color);
    canvas.circle(center, radius, width, faded(color, 0.2));
    let mut arc = |middle: f32, reach: f32| {
        canvas.arc(center, radius, [middle - FRAC_PI_2, reach], width, color)
    };
    let half_step = PI / target.hits as f32;
    if (2..=MOST_SEGMENTS).contains(&target.hits) {
        (0..target.left).for_each(|hit| arc((2 * hit + 1) as f32 * half_step, half_step - 0.22));
    } else {
        let reach = half_step * target.left as f32;
        arc(reach, reach);
    }
}
