//! Text beside things in the world, and where it goes so as to lie on no wall and on no other text.

use bevy::{math::DVec2, prelude::*};

use super::{
    camera::{Lens, MARGIN, Viewpoint},
    canvas::Canvas,
    palette::{Rgba, colors, faded},
};
use crate::physics::{WallParts, WallShape, WorldSettings, geometry::Bounds};
use crate::{app::files::Document, scene::fixture};

/// No letter of the font is wider than this on average, in points.
const LETTER: Vec2 = Vec2::new(7.2, 15.0);
/// Between a label and the middle of a wall, in points. It leaves room for the wall's pattern.
const CLEARANCE: f32 = 8.0;
/// A label moves by up to this many steps of this many points. With no room there, it is left out.
const STEPS: (u8, f32) = (8, 8.0);
/// Of the walls in sight, only this many strokes are avoided.
const STROKE_BUDGET: usize = 5000;
const LABEL_BUDGET: usize = 150;

/// The panel's font draws it.
#[derive(Clone)]
pub(crate) struct Label {
    pub center: Vec2,
    pub text: String,
    pub color: Rgba,
    pub berth: Berth,
    /// Of its letters, in points.
    pub size: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Berth {
    /// It is written on its thing, with no plate.
    Fixed,
    /// It stays where it is put, and the others keep clear of it.
    Pinned,
    /// A measure that the user is taking. It chooses first, and is shown even with no room.
    Needed,
    Free,
}

impl Label {
    /// In points: the letters' usual height, and the margins and corners of the plate under them.
    pub const SIZE: f32 = 12.5;
    pub const PADDING: Vec2 = Vec2::new(3.0, 0.0);
    pub const ROUNDING: f32 = 4.0;

    /// It fades with the text.
    pub fn plate(&self, arena: Rgba) -> Rgba {
        faded(
            arena,
            if self.berth == Berth::Fixed { 0.0 } else { 0.92 } * f32::from(self.color[3]) / 255.0,
        )
    }

    /// Where its text of this `size` goes. One that is only partly in `sight` is moved in whole.
    pub fn place(&self, size: Vec2, sight: Rect) -> Option<Rect> {
        let wanted = Rect::from_center_size(self.center, size);
        let corner = wanted.min.min(sight.max - size).max(sight.min);
        (!sight.inflate(40.0).intersect(wanted).is_empty())
            .then(|| Rect::from_corners(corner, corner + size))
    }

    /// The most that `text` and its plate take.
    pub fn room_for(text: &str) -> Vec2 {
        let longest = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        LETTER * Vec2::new(longest as f32, text.lines().count().max(1) as f32) + 2.0 * Self::PADDING
    }

    fn room(&self) -> Vec2 {
        Self::room_for(&self.text) * self.size / Self::SIZE
    }
}

/// Where a scene's label is on the screen.
pub(crate) fn extent(lens: &Lens, label: &fixture::Label) -> Rect {
    Rect::from_center_size(
        lens.screen(label.position),
        Label::room_for(&label.text) * label.size as f32 / Label::SIZE,
    )
}

pub(super) fn draw_scenes(
    view: Res<Viewpoint>,
    document: Option<Res<Document>>,
    labels: Query<&fixture::Label>,
    mut canvas: ResMut<Canvas>,
) {
    for fixture::Label { position, text, size } in labels {
        let text = document.as_ref().map_or_else(|| text.clone(), |it| it.translated(text));
        let (center, color) = (view.lens.screen(*position), colors().text);
        canvas.labels.push(Label { center, text, color, berth: Berth::Pinned, size: *size as f32 });
    }
}

pub(super) fn arrange(
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    walls: Query<WallParts>,
    mut canvas: ResMut<Canvas>,
) {
    if canvas.labels.iter().all(|label| label.berth == Berth::Fixed) {
        return;
    }
    let arena = view.lens.rect(Bounds::around(DVec2::ZERO, 0.5 * settings.size));
    let corners =
        [arena.min, arena.min.with_x(arena.max.x), arena.max, arena.min.with_y(arena.max.y)];
    let mut strokes: Vec<_> = (0..4).map(|side| [corners[side], corners[(side + 1) % 4]]).collect();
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
    // The lines of text above and below the arena keep their room.
    let room = view.viewport.size() - Vec2::Y * 2.0 * (MARGIN.y - 6.0);
    let sight = Rect::from_center_size(view.viewport.center(), room.max(Vec2::ZERO));
    spread(&mut canvas.labels, &strokes, (arena, sight));
}

/// Moves each label to the nearest free place. The earlier ones choose first.
fn spread(labels: &mut Vec<Label>, strokes: &[[Vec2; 2]], (arena, sight): (Rect, Rect)) {
    let mut taken: Vec<Rect> = Vec::new();
    labels.sort_by_key(|label| label.berth);
    labels.truncate(labels.partition_point(|label| label.berth <= Berth::Pinned) + LABEL_BUDGET);
    labels.retain_mut(|label| {
        if label.berth == Berth::Fixed {
            return sight.contains(label.center);
        }
        let Some(wanted) = label.place(label.room(), sight) else { return false };
        if label.berth == Berth::Pinned {
            taken.extend((taken.len() < LABEL_BUDGET).then_some(wanted));
            return sight.contains(label.center);
        }
        // A picture shows little more than the arena.
        let bounds = if arena.contains(label.center) { arena.intersect(sight) } else { sight };
        let surroundings = wanted.inflate(f32::from(STEPS.0) * STEPS.1 + CLEARANCE);
        let near: Vec<_> = strokes.iter().filter(|&&ends| crosses(ends, surroundings)).collect();
        let is_free = |place: &Rect| {
            bounds.contains(place.min)
                && bounds.contains(place.max)
                && taken.iter().all(|other| other.intersect(*place).is_empty())
                && !near.iter().any(|&&ends| crosses(ends, place.inflate(CLEARANCE)))
        };
        let ways = [(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)];
        let shifts = (0..=STEPS.0).flat_map(|steps| {
            ways.map(|way| IVec2::from(way).as_vec2() * f32::from(steps) * STEPS.1)
        });
        let mut places = shifts.map(|by| Rect { min: wanted.min + by, max: wanted.max + by });
        let Some(place) = places.find(is_free) else { return label.berth == Berth::Needed };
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
        let label = |center| Label {
            center,
            text: "13 m/s".into(),
            color: default(),
            berth: Berth::Free,
            size: Label::SIZE,
        };
        let mut labels = vec![label(Vec2::new(300.0, 50.0))];
        labels.extend([middle; 4].map(label));
        spread(&mut labels, &[[sight.min, sight.max]], (sight, sight));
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
