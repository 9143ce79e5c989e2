//! The outline of a group that is not in the world yet, for its preview and its picture.

use bevy::{math::DVec2, prelude::*};

use crate::app::{
    edit::{Group, Similarity, similarity::corners},
    view::{
        camera::Lens,
        canvas::Canvas,
        palette::{Rgba, colors, faded},
        walls::{self, SurfaceKind},
    },
};
use crate::physics::{Hitbox, Wall, WallShape, geometry::Bounds};
use crate::scene::fixture::Fixture;

/// A preview leaves out the copies that would take it past this many strokes.
const BUDGET: usize = 20_000;
/// The radius of an emitter's or a label's mark, in points.
const MARK: f32 = 6.0;

pub(crate) struct Stroke {
    pub shape: WallShape,
    pub color: Rgba,
}

/// `mark` is the radius of what has no size of its own, in metres.
pub(crate) fn strokes(group: &Group, mark: f64) -> Vec<Stroke> {
    let mut all = Vec::new();
    let mut add = |shape, color| all.push(Stroke { shape, color });
    let line = |from, to| Wall::line(from, to).shape;
    let circle = |center, radius| Wall::circle(center, radius).shape;
    let frame = |region| WallShape::Polyline { points: corners(region).to_vec(), closed: true };
    for fixture in &group.fixtures {
        match fixture {
            Fixture::Wall(wall) => {
                let color = match (&wall.gate, wall.hinge) {
                    (Some(_), _) => colors().gate,
                    (_, Some(_)) => colors().hinge,
                    _ => SurfaceKind::of(&wall.surface).color(),
                };
                add(wall.shape_at(0.0).into_owned(), color);
                if let Some(motion) = wall.motion {
                    add(circle(motion.pivot, 0.5 * mark), colors().accent);
                    add(line(motion.pivot, motion.pivot + motion.slide), colors().accent);
                }
            }
            Fixture::Emitter(emitter) => add(circle(emitter.position, mark), colors().accent),
            Fixture::Zone(zone) => add(frame(zone.region), colors().spring),
            Fixture::Counter(counter) => add(frame(counter.region), colors().faint_text),
            Fixture::Switch(switch) => add(frame(switch.region), colors().gate),
            Fixture::Portal(portal) => [portal.from, portal.to]
                .into_iter()
                .for_each(|[a, b]| add(line(a, b), colors().accent)),
            Fixture::Label(label) => add(
                frame(Bounds::around(label.position, mark * DVec2::new(3.0, 1.0))),
                colors().text,
            ),
        }
    }
    for body in &group.bodies {
        let (center, color) = (body.motion.position, colors().bodies[0]);
        match body.kind.hitbox {
            Hitbox::Circle { radius } => add(circle(center, radius), color),
            Hitbox::Box { size } => add(frame(Bounds::around(center, 0.5 * size)), color),
        }
        body.rope.iter().for_each(|rope| add(line(rope.anchor, center), colors().faint_text));
    }
    all
}

/// Draws `group` where each of the `placements` would put it.
pub(super) fn preview(canvas: &mut Canvas, lens: &Lens, group: &Group, placements: &[Similarity]) {
    let strokes = strokes(group, lens.metres(MARK));
    let each: usize = strokes.iter().map(|stroke| stroke.shape.segment_count()).sum();
    for by in placements.iter().take((BUDGET / each.max(1)).max(1)) {
        for Stroke { shape, .. } in &strokes {
            walls::stroke(canvas, lens, &by.shape(shape), 2.5, faded(colors().accent, 0.55));
        }
    }
}
