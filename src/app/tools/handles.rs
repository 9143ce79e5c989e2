//! The handles that the select tool drags: those of one item, and those of a group's frame.

use bevy::{math::DVec2, prelude::*};

use super::{
    pick::REACH,
    pointer::THROW_SECONDS,
    reshape::{self, Handle},
    selection::Selection,
};
use crate::app::{
    edit::{Edge, group::fixture_bounds, similarity::corners},
    view::{
        camera::{Lens, Viewpoint},
        canvas::Canvas,
        palette::{colors, faded},
    },
};
use crate::physics::{BodyId, geometry::Bounds};
use crate::scene::fixture::Fixture;

/// A velocity's handle is at least this far from its body or emitter, in points.
const MIN_ARM: f32 = 30.0;
/// Handles keep this far from a fixture's centre, in points, so that a small fixture can be moved.
const MIN_HANDLE_DISTANCE: f32 = 26.0;
/// A group's frame lies this far outside it, and the handle that turns it this far from the frame.
const FRAME_GAP: f32 = 10.0;
const TURN_ARM: f32 = 24.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DragTarget {
    Whole,
    /// The offset leads from where the handle is drawn to the point that it moves, in points.
    Handle(Handle, Vec2),
    Velocity,
    Anchor(BodyId),
    /// A corner of a group, which scales it about the opposite one.
    Corner {
        own: DVec2,
        opposite: DVec2,
    },
    Turn {
        center: DVec2,
    },
    /// The arena gets no lower than `least`, which cuts off nothing that is built.
    Edge {
        edge: Edge,
        least: f64,
    },
    Marquee,
}

/// The handles of the selection, with their places in the world.
pub(super) fn of_selection(
    selection: &Selection,
    view: &Viewpoint,
    is_paused: bool,
) -> Vec<(DragTarget, DVec2)> {
    let lens = &view.lens;
    if let Some(body) = selection.lone_body() {
        let least = body.kind.hitbox.shape().inradius() + lens.metres(0.5 * MIN_ARM);
        let arm = body.motion.velocity.normalize_or(DVec2::X)
            * (body.motion.velocity.length() * THROW_SECONDS).max(least);
        let velocity = is_paused.then_some((DragTarget::Velocity, body.motion.position + arm));
        let anchor = body.rope.as_ref().map(|rope| (DragTarget::Anchor(body.id), rope.anchor));
        return velocity.into_iter().chain(anchor).collect();
    }
    match (selection.lone_fixture(), frame(selection, lens)) {
        (Some((_, fixture)), _) => fixture_handles(fixture, lens),
        (_, Some(frame)) => frame_handles(selection.bounds(), frame, view),
        _ => Vec::new(),
    }
}

/// The handle that a press at this point takes.
pub(super) fn at(
    selection: &Selection,
    view: &Viewpoint,
    is_paused: bool,
    at: Vec2,
) -> Option<DragTarget> {
    let distances = (of_selection(selection, view, is_paused).into_iter())
        .map(|(target, place)| (target, view.lens.screen(place).distance(at)));
    // Nothing lies close beside a frame's handle, so that can take a finger.
    let reach = if selection.len() > 1 { 2.0 * REACH } else { REACH + 2.0 };
    let near = distances.filter(|&(_, distance)| distance < reach);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(target, _)| target)
}

/// The frame round a selection of several items.
pub(super) fn frame(selection: &Selection, lens: &Lens) -> Option<Bounds> {
    (selection.len() > 1).then(|| selection.bounds().grown(DVec2::splat(lens.metres(FRAME_GAP))))
}

fn frame_handles(bounds: Bounds, frame: Bounds, view: &Viewpoint) -> Vec<(DragTarget, DVec2)> {
    let points = corners(bounds);
    let corner = |index: usize| {
        let target = DragTarget::Corner { own: points[index], opposite: points[(index + 2) % 4] };
        (target, corners(frame)[index])
    };
    let arm = view.lens.metres(TURN_ARM);
    let [above, below] = [frame.max.y + arm, frame.min.y - arm].map(|y| frame.center().with_y(y));
    let is_above = view.lens.screen(above).y > view.viewport.min.y + REACH;
    let turn = (DragTarget::Turn { center: bounds.center() }, if is_above { above } else { below });
    (0..4).filter(|_| bounds.size() != DVec2::ZERO).map(corner).chain([turn]).collect()
}

/// The handles of a small fixture are moved outward, because they would otherwise cover it.
fn fixture_handles(fixture: &Fixture, lens: &Lens) -> Vec<(DragTarget, DVec2)> {
    let mut handles = reshape::handles(fixture, lens.metres(MIN_ARM));
    let spread = lens.metres(MIN_HANDLE_DISTANCE);
    let is_emitter = matches!(fixture, Fixture::Emitter(_));
    let small = Some(fixture_bounds(fixture))
        .filter(|bounds| !is_emitter && bounds.size().max_element() < 2.0 * spread);
    handles.retain(|(handle, _)| small.is_none() || *handle != Handle::Pivot);
    let drawn = |(handle, place): (Handle, DVec2)| {
        // A wall is taken by its middle, which an axle's handle would cover.
        let is_central =
            handle == Handle::Pivot && place.distance(fixture_bounds(fixture).center()) < spread;
        let beside = if is_central { place - DVec2::Y * spread } else { place };
        let shown = small.map_or(beside, |bounds| {
            let offset = place - bounds.center();
            bounds.center() + offset.normalize_or(DVec2::Y) * offset.length().max(spread)
        });
        (DragTarget::Handle(handle, lens.screen(place) - lens.screen(shown)), shown)
    };
    handles.into_iter().map(drawn).collect()
}

pub(super) fn draw(canvas: &mut Canvas, selection: &Selection, view: &Viewpoint, is_paused: bool) {
    let (lens, line) = (&view.lens, faded(colors().accent, 0.6));
    let frame = frame(selection, lens).map(|frame| lens.rect(frame));
    frame.into_iter().for_each(|frame| canvas.frame(frame, 1.0, line));
    for (target, place) in of_selection(selection, view, is_paused) {
        let at = lens.screen(place);
        match (target, selection.lone_body(), frame) {
            (DragTarget::Turn { .. }, _, Some(frame)) => {
                canvas.line(at.clamp(frame.min, frame.max), at, 1.0, line);
                canvas.disc(at, 6.0, colors().accent);
                canvas.disc(at, 4.0, colors().arena);
                continue;
            }
            (DragTarget::Velocity, Some(body), _) if body.motion.velocity != DVec2::ZERO => {
                canvas.arrow(lens.screen(body.motion.position), at, 2.0, colors().velocity)
            }
            _ => {}
        }
        canvas.handle(at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::{Wall, WallDefinition};

    #[test]
    fn no_handle_is_within_reach_of_a_press_on_a_small_wall() {
        // This lens shows a metre as a point.
        let (lens, center) = (Lens::default(), DVec2::new(40.0, 70.0));
        for half in [2.0, 6.0, 12.0] {
            let walls = [
                Wall::circle(center, half),
                Wall::rectangle(center, DVec2::splat(2.0 * half)),
                Wall::line(center - DVec2::X * half, center + DVec2::X * half),
            ];
            for wall in walls {
                let handles =
                    fixture_handles(&Fixture::Wall(WallDefinition::new(wall.shape)), &lens);
                let gaps = handles.iter().map(|(_, place)| place.distance(center) - half);
                assert!(gaps.reduce(f64::min).unwrap() > f64::from(REACH + 2.0), "{half}");
            }
        }
    }
}
