//! The ruler and the protractor.

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{
    Tool, Toolbox,
    pick::REACH,
    pointer::{Pointer, PointerEvent},
    readout,
};
use crate::app::{
    language::fixed,
    session::SceneLoaded,
    view::{
        camera::Viewpoint,
        canvas::Canvas,
        interpolation::Drawn,
        palette::{colors, faded},
    },
};
use crate::physics::{Hitbox, WallParts, WallShape};

/// The pointer snaps to a wall's end or a small body within this distance, in points.
const SNAP_DISTANCE: f32 = 10.0;

/// The places that an instrument snaps to.
#[derive(SystemParam)]
pub(super) struct SnapTargets<'w, 's> {
    view: Res<'w, Viewpoint>,
    pointer: Res<'w, Pointer>,
    bodies: Query<'w, 's, (&'static Drawn, &'static Hitbox)>,
    walls: Query<'w, 's, WallParts>,
}

impl SnapTargets<'_, '_> {
    /// Finds the nearest centre of a body, or end, corner or centre of a wall. Shift turns this
    /// off.
    fn near(&self, at: Vec2) -> Option<DVec2> {
        let (place, snap) = (self.view.lens.world(at), self.view.lens.metres(SNAP_DISTANCE));
        let mut nearest: Option<DVec2> = None;
        let mut offer = |target: DVec2, reach: f64| {
            let distance = target.distance(place);
            if distance < reach && nearest.is_none_or(|known| distance < known.distance(place)) {
                nearest = Some(target);
            }
        };
        // The outer part of a large body is left free, for measuring to its rim.
        for (drawn, hitbox) in &self.bodies {
            offer(drawn.0, snap.max(0.6 * hitbox.shape().inradius()));
        }
        for shape in self.walls.iter().filter(|wall| !wall.is_gone()).map(|wall| wall.shape_at(0.0))
        {
            if let WallShape::Circle { center, .. } = *shape {
                offer(center, snap);
            }
            if !matches!(*shape, WallShape::Circle { arc: None, .. }) {
                shape.pieces(|piece| {
                    [0.0, 1.0].into_iter().for_each(|end| offer(piece.point(end), snap))
                });
            }
        }
        nearest.filter(|_| !self.pointer.is_shift_down)
    }

    fn place(&self, at: Vec2) -> DVec2 {
        self.near(at).unwrap_or_else(|| self.view.lens.world(at))
    }
}

#[derive(Resource, Default)]
pub(super) struct Instruments {
    /// The ruler's two ends, or nothing while it is put away.
    ruler: Vec<DVec2>,
    /// The protractor's vertex and the ends of its arms, or nothing while it is put away.
    protractor: Vec<DVec2>,
    /// The index of the point that is being dragged.
    held: usize,
    /// Whether this drag lays out a new instrument.
    is_new: bool,
    /// The instrument's points at the press.
    before: Vec<DVec2>,
}

/// A drag lays the instrument out, or moves one of its points. A click elsewhere puts it away.
pub(super) fn run(
    toolbox: Res<Toolbox>,
    targets: SnapTargets,
    mut instruments: ResMut<Instruments>,
) {
    let Instruments { ruler, protractor, held, is_new, before } = &mut *instruments;
    let SnapTargets { pointer, view, .. } = &targets;
    let is_ruler = toolbox.tool == Tool::Ruler;
    let points = if is_ruler { ruler } else { protractor };
    for &stroke in &pointer.events {
        match stroke {
            PointerEvent::Press(at) => {
                before.clone_from(points);
                let is_near = |point: &DVec2| view.lens.screen(*point).distance(at) < REACH + 2.0;
                let near = points.iter().rposition(is_near);
                (*held, *is_new) = (near.unwrap_or(1), near.is_none());
                if *is_new {
                    *points = vec![targets.place(at); if is_ruler { 2 } else { 3 }];
                }
            }
            PointerEvent::Drag(at) if *held < points.len() => {
                points[*held] = targets.place(at);
                if *is_new && !is_ruler {
                    points[2] = points[0] + DVec2::X * points[0].distance(points[1]);
                }
            }
            PointerEvent::Release(_)
                if points.len() > 1 && view.lens.points(points[0].distance(points[1])) > REACH => {}
            // The click that only gives the window its focus back must not clear the instrument.
            PointerEvent::Release(_) if !pointer.is_activating => points.clear(),
            PointerEvent::Release(_) | PointerEvent::Cancel => points.clone_from(before),
            PointerEvent::Drag(_) => {}
        }
    }
}

pub(super) fn draw(
    toolbox: Res<Toolbox>,
    targets: SnapTargets,
    mut loaded: MessageReader<SceneLoaded>,
    mut instruments: ResMut<Instruments>,
    mut canvas: ResMut<Canvas>,
) {
    if loaded.read().count() > 0 {
        *instruments = default();
    }
    let (lens, color) = (&targets.view.lens, colors().warning);
    if let [start, end] = instruments.ruler[..] {
        let (from, to) = (lens.screen(start), lens.screen(end));
        let side = (to - from).normalize_or(Vec2::X).perp();
        canvas.line(from, to, 1.5, color);
        for end in [from, to] {
            canvas.line(end - side * 9.0, end + side * 9.0, 1.5, color);
        }
        let decimals = (-lens.metres(1.0).log10()).ceil().max(2.0) as usize;
        let length = readout::length(start.distance(end), decimals.min(6));
        readout::draw(&mut canvas, from.midpoint(to) - side * Vec2::new(34.0, 14.0), length, color);
    }
    if let [corner, first, second] = instruments.protractor[..] {
        let [corner, first, second] = [corner, first, second].map(|point| lens.screen(point));
        let (a, b) =
            ((first - corner).normalize_or(Vec2::X), (second - corner).normalize_or(Vec2::X));
        let middle = a.to_angle() + 0.5 * a.angle_to(b);
        canvas.line(corner, first, 1.5, color);
        canvas.line(corner, second, 1.5, color);
        canvas.arc(corner, 36.0, [middle, 0.5 * a.angle_to(b).abs()], 1.5, faded(color, 0.8));
        let angle = fixed(a.angle_to(b).abs().to_degrees().into(), 1);
        let center = corner + Vec2::from_angle(middle) * 58.0;
        readout::draw(&mut canvas, center, format!("{angle}°"), color);
    }
    let active = match toolbox.tool {
        Tool::Ruler => &instruments.ruler,
        Tool::Protractor => &instruments.protractor,
        _ => return,
    };
    active.iter().for_each(|&point| canvas.handle(lens.screen(point)));
    if let Some(target) = targets.pointer.hover.and_then(|at| targets.near(at)) {
        canvas.circle(lens.screen(target), 8.0, 2.0, color);
    }
}
