//! Places the frame's labels so that they cover no wall and no other label.

use bevy::{math::DVec2, prelude::*};

use super::{
    canvas::sides,
    context::DrawContext,
    labels::{Label, Placement},
    palette::colors,
};
use crate::physics::{WallParts, WallShape, geometry::Bounds};
use crate::{app::files::Document, scene::fixture};

/// The gap between a label and the middle of a wall, in points. The wall's pattern fits in it.
const CLEARANCE: f32 = 8.0;
/// A label moves in steps, which are in points. If no step finds room, the label is left out.
const MOST_STEPS: u8 = 8;
const STEP: f32 = 8.0;
/// Of the walls in sight, only this many strokes are avoided.
const STROKE_BUDGET: usize = 5000;
const LABEL_BUDGET: usize = 150;

pub(super) fn draw_scene_labels(
    DrawContext { mut canvas, view, .. }: DrawContext,
    document: Option<Res<Document>>,
    labels: Query<&fixture::Label>,
) {
    for fixture::Label { position, text, size } in labels {
        let text = document.as_ref().map_or_else(|| text.clone(), |it| it.translated(text));
        let (center, color) = (view.lens.screen(*position), colors().text);
        canvas.labels.push(Label {
            center,
            text,
            color,
            placement: Placement::Pinned,
            size: *size as f32,
        });
    }
}

pub(super) fn arrange(
    DrawContext { mut canvas, view, settings, .. }: DrawContext,
    walls: Query<WallParts>,
) {
    if canvas.labels.iter().all(|label| label.placement == Placement::Fixed) {
        return;
    }
    let arena = view.lens.rect(Bounds::around(DVec2::ZERO, 0.5 * settings.size));
    let mut strokes = sides(arena).to_vec();
    for wall in walls.iter().filter(|wall| !wall.is_broken()).take(STROKE_BUDGET) {
        let chords = if matches!(wall.shape(), WallShape::Circle { .. }) { 8 } else { 1 };
        wall.shape_at(0.0).pieces(|piece| {
            let point =
                |step: u8| view.lens.screen(piece.point(f64::from(step) / f64::from(chords)));
            let all = (0..chords).map(|step| [point(step), point(step + 1)]);
            let room = STROKE_BUDGET.saturating_sub(strokes.len());
            strokes.extend(all.filter(|&ends| crosses(ends, view.viewport)).take(room));
        });
    }
    spread(&mut canvas.labels, &strokes, arena, view.viewport);
}

/// Moves each label to the nearest free place. Earlier labels are placed first.
fn spread(labels: &mut Vec<Label>, strokes: &[[Vec2; 2]], arena: Rect, sight: Rect) {
    let mut taken: Vec<Rect> = Vec::new();
    labels.sort_by_key(|label| label.placement);
    labels.truncate(
        labels.partition_point(|label| label.placement <= Placement::Pinned) + LABEL_BUDGET,
    );
    labels.retain_mut(|label| {
        if label.placement == Placement::Fixed {
            return sight.contains(label.center);
        }
        let Some(wanted) = label.place(label.room(), sight) else { return false };
        if label.placement == Placement::Pinned {
            taken.extend((taken.len() < LABEL_BUDGET).then_some(wanted));
            return sight.contains(label.center);
        }
        // A picture shows little more than the arena.
        let bounds = if arena.contains(label.center) { arena.intersect(sight) } else { sight };
        let surroundings = wanted.inflate(f32::from(MOST_STEPS) * STEP + CLEARANCE);
        let near: Vec<_> = strokes.iter().filter(|&&ends| crosses(ends, surroundings)).collect();
        let is_free = |place: &Rect| {
            bounds.contains(place.min)
                && bounds.contains(place.max)
                && taken.iter().all(|other| other.intersect(*place).is_empty())
                && !near.iter().any(|&&ends| crosses(ends, place.inflate(CLEARANCE)))
        };
        let ways = [(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)];
        let shifts = (0..=MOST_STEPS)
            .flat_map(|steps| ways.map(|way| IVec2::from(way).as_vec2() * f32::from(steps) * STEP));
        let mut places = shifts.map(|by| Rect { min: wanted.min + by, max: wanted.max + by });
        let Some(place) = places.find(is_free) else { return label.placement == Placement::Needed };
        label.center = place.center();
        taken.push(place);
        true
    });
}

fn crosses([from, to]: [Vec2; 2], rect: Rect) -> bool {
    let (apart, half) = (from.midpoint(to) - rect.center(), 0.5 * (to - from));
    apart.abs().cmple(rect.half_size() + half.abs()).all()
        && apart.perp_dot(half).abs() <= rect.half_size().dot(half.abs().yx())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_that_ask_for_one_place_on_a_wall_end_clear_of_it_and_of_each_other() {
        let (sight, middle) = (Rect::new(0.0, 0.0, 400.0, 400.0), Vec2::splat(200.0));
        let (placement, size) = (Placement::Free, Label::SIZE);
        let label =
            |center| Label { center, text: "13 m/s".into(), color: default(), placement, size };
        let mut labels = vec![label(Vec2::new(300.0, 50.0))];
        labels.extend([middle; 4].map(label));
        spread(&mut labels, &[[sight.min, sight.max]], sight, sight);
        assert_eq!((labels.len(), labels[0].center), (5, Vec2::new(300.0, 50.0)));
        let places: Vec<_> =
            labels.iter().map(|it| Rect::from_center_size(it.center, it.room())).collect();
        for (index, place) in places.iter().enumerate() {
            // The wall is the line y = x.
            assert!(place.min.x > place.max.y || place.min.y > place.max.x, "{place:?}");
            assert!(places[..index].iter().all(|other| other.intersect(*place).is_empty()));
        }
    }
}
