//! Places the frame's labels so that they cover no body, no wall and no other label.

use bevy::{math::DVec2, prelude::*};

use super::{
    canvas::sides,
    context::DrawContext,
    interpolation::Drawn,
    labels::{Label, Placement},
    palette::colors,
};
use crate::physics::{Hitbox, WallParts, WallShape, geometry::Bounds};
use crate::{app::files::Document, scene::fixture};

/// The gap between a label and the middle of a wall, in points. The wall's pattern fits in it.
const CLEARANCE: f32 = 8.0;
/// A label moves in steps, which are in points. If no step finds room, the label is left out.
const MOST_STEPS: u8 = 10;
const STEP: f32 = 8.0;
/// A label that has made way stays where it is for this many seconds, or it would dance about.
const PATIENCE: f32 = 0.8;
/// A label is taken for one of the last frame's if it asks for a place this near, in points.
const SAME_PLACE: f32 = 24.0;
/// Of the walls in sight, only this many strokes are avoided.
const STROKE_BUDGET: usize = 5000;
/// A larger crowd leaves no gaps, so its labels lie over it on their plates.
const BODY_BUDGET: usize = 1000;
const LABEL_BUDGET: usize = 150;
/// The room that is allowed for a text is about this many times its real width.
const SLACK: f32 = 1.1;

pub(super) fn draw_scene_labels(
    DrawContext { mut canvas, view, settings, .. }: DrawContext,
    document: Option<Res<Document>>,
    labels: Query<&fixture::Label>,
) {
    for fixture::Label { position, text, size } in labels {
        let text = document.as_ref().map_or_else(|| text.clone(), |it| it.translated(text));
        let mut center = view.lens.screen(*position);
        // An enlarged scene keeps its labels in sight, since the user has not chosen to leave them.
        if view.can_enlarge && view.is_tracking() {
            center.x = center.x.min(view.viewport.max.x).max(view.viewport.min.x);
        }
        // Large letters shrink with the arena, or they would stick out of it.
        let fitting = Label::SIZE * view.lens.points(settings.size.x) / Label::room_for(&text).x;
        let size = (*size as f32).min((SLACK * fitting).max(Label::SIZE));
        let (color, placement) = (colors().text, Placement::Pinned);
        canvas.labels.push(Label { center, text, color, placement, size });
    }
}

/// What labels must keep off, in points.
#[derive(Default)]
struct Obstacles {
    strokes: Vec<[Vec2; 2]>,
    /// Each body is a rectangle that is grown by a radius.
    bodies: Vec<(Rect, f32)>,
    arena: Rect,
    sight: Rect,
}

/// What became of a label in the last frame.
#[derive(Clone, Copy)]
pub(super) struct Detour {
    wanted: Vec2,
    /// `None` if it found no room.
    shift: Option<Vec2>,
    /// How long a nearer place has been free.
    seconds: f32,
}

pub(super) fn arrange(
    DrawContext { mut canvas, view, settings, .. }: DrawContext,
    time: Res<Time>,
    walls: Query<WallParts>,
    bodies: Query<(&Drawn, &Hitbox)>,
    mut detours: Local<Vec<Detour>>,
) {
    if canvas.labels.iter().all(|label| label.placement == Placement::Fixed) {
        return detours.clear();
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
    let outline = |(drawn, hitbox): (&Drawn, &Hitbox)| {
        let (center, size) = (view.lens.screen(drawn.0), view.lens.size(hitbox.half_size()));
        let radius = if matches!(hitbox, Hitbox::Circle { .. }) { size.x } else { 0.0 };
        (Rect::from_center_half_size(center, size - radius), radius)
    };
    let count = if bodies.count() <= BODY_BUDGET { BODY_BUDGET } else { 0 };
    let bodies = bodies.iter().take(count).map(outline).collect();
    let obstacles = Obstacles { strokes, bodies, arena, sight: view.viewport };
    detours.iter_mut().for_each(|detour| detour.seconds += time.delta_secs());
    spread(&mut canvas.labels, &obstacles, &mut detours);
}

/// Moves each label to the nearest free place. Earlier labels are placed first.
fn spread(labels: &mut Vec<Label>, obstacles: &Obstacles, detours: &mut Vec<Detour>) {
    let (mut taken, mut earlier) = (Vec::new(), std::mem::take(detours));
    labels.sort_by_key(|label| label.placement);
    labels.retain_mut(|label| {
        let is_kept = label.placement <= Placement::Needed;
        if label.placement <= Placement::Pinned && !obstacles.sight.contains(label.center) {
            return false;
        }
        if label.placement == Placement::Fixed || detours.len() == LABEL_BUDGET {
            return is_kept;
        }
        let Some(wanted) = label.place(label.room(), obstacles.sight) else { return false };
        let near = obstacles.near(wanted, label.placement);
        let is_free = |shift: &Vec2| near.leave_free(shifted(wanted, *shift), &taken);
        let nearest = shifts(label.placement).find(is_free);
        let fresh = Detour { wanted: wanted.center(), shift: nearest, seconds: 0.0 };
        let last = Detour::take_nearest(&mut earlier, fresh.wanted);
        let detour = match last {
            Some(last) if last.shift == nearest || last.seconds >= PATIENCE => fresh,
            Some(last) if last.shift.as_ref().is_none_or(is_free) => {
                Detour { wanted: fresh.wanted, ..last }
            }
            _ => fresh,
        };
        detours.push(detour);
        let Some(shift) = detour.shift.or(is_kept.then_some(Vec2::ZERO)) else { return false };
        label.center = wanted.center() + shift;
        taken.push(shifted(wanted, shift));
        true
    });
}

/// The moves that a label may make, the shortest first.
fn shifts(placement: Placement) -> impl Iterator<Item = Vec2> {
    const WAYS: [(i32, i32); 8] =
        [(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)];
    let ways = &WAYS[..if placement == Placement::Pinned { 2 } else { WAYS.len() }];
    let ring = move |steps: u8| {
        ways.iter().map(move |&way| IVec2::from(way).as_vec2() * f32::from(steps) * STEP)
    };
    [Vec2::ZERO].into_iter().chain((1..=most_steps(placement)).flat_map(ring))
}

/// A counter's number may have to rise above a tall pile.
fn most_steps(placement: Placement) -> u8 {
    MOST_STEPS * if placement == Placement::Pinned { 3 } else { 1 }
}

impl Detour {
    fn take_nearest(all: &mut Vec<Self>, wanted: Vec2) -> Option<Self> {
        let distances = all.iter().map(|it| it.wanted.distance(wanted)).enumerate();
        let (index, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (distance < SAME_PLACE).then(|| all.remove(index))
    }
}

impl Obstacles {
    /// Those that a label which wants this place could meet.
    fn near(&self, wanted: Rect, placement: Placement) -> Self {
        let reach = wanted.inflate(f32::from(most_steps(placement)) * STEP + CLEARANCE);
        let is_pinned = placement == Placement::Pinned;
        let strokes = self.strokes.iter().filter(|&&ends| !is_pinned && crosses(ends, reach));
        let bodies = self.bodies.iter().filter(|&&body| touches(body, reach));
        // A picture shows little more than the arena.
        let is_inside = self.arena.contains(wanted.center()) && !is_pinned;
        let sight = if is_inside { self.arena.intersect(self.sight) } else { self.sight };
        let (strokes, bodies) = (strokes.copied().collect(), bodies.copied().collect());
        Self { strokes, bodies, sight, ..*self }
    }

    fn leave_free(&self, place: Rect, labels: &[Rect]) -> bool {
        self.sight.contains(place.min)
            && self.sight.contains(place.max)
            && labels.iter().all(|other| other.intersect(place).is_empty())
            && !self.bodies.iter().any(|&body| touches(body, place))
            && !self.strokes.iter().any(|&ends| crosses(ends, place.inflate(CLEARANCE)))
    }
}

fn shifted(rect: Rect, by: Vec2) -> Rect {
    Rect { min: rect.min + by, max: rect.max + by }
}

fn touches((core, radius): (Rect, f32), rect: Rect) -> bool {
    let gap = (core.min - rect.max).max(rect.min - core.max).max(Vec2::ZERO);
    gap.length_squared() <= radius * radius
}

fn crosses([from, to]: [Vec2; 2], rect: Rect) -> bool {
    let (apart, half) = (from.midpoint(to) - rect.center(), 0.5 * (to - from));
    apart.abs().cmple(rect.half_size() + half.abs()).all()
        && apart.perp_dot(half).abs() <= rect.half_size().dot(half.abs().yx())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIGHT: Rect = Rect { min: Vec2::ZERO, max: Vec2::splat(400.0) };
    const MIDDLE: Vec2 = Vec2::splat(200.0);

    fn label(center: Vec2, placement: Placement) -> Label {
        Label { center, text: "13 m/s".into(), color: default(), placement, size: Label::SIZE }
    }

    fn open_arena() -> Obstacles {
        Obstacles { arena: SIGHT, sight: SIGHT, ..default() }
    }

    #[test]
    fn labels_that_ask_for_one_place_on_a_wall_end_clear_of_it_and_of_each_other() {
        let mut labels = vec![label(Vec2::new(300.0, 50.0), Placement::Free)];
        labels.extend([MIDDLE; 4].map(|center| label(center, Placement::Free)));
        let obstacles = Obstacles { strokes: vec![[SIGHT.min, SIGHT.max]], ..open_arena() };
        spread(&mut labels, &obstacles, &mut Vec::new());
        assert_eq!((labels.len(), labels[0].center), (5, Vec2::new(300.0, 50.0)));
        let places: Vec<_> =
            labels.iter().map(|it| Rect::from_center_size(it.center, it.room())).collect();
        for (index, place) in places.iter().enumerate() {
            // The wall is the line y = x.
            assert!(place.min.x > place.max.y || place.min.y > place.max.x, "{place:?}");
            assert!(places[..index].iter().all(|other| other.intersect(*place).is_empty()));
        }
    }

    #[test]
    fn a_label_makes_way_for_a_body_and_comes_back_only_after_a_while() {
        for placement in [Placement::Pinned, Placement::Needed, Placement::Free] {
            let mut detours = Vec::new();
            let mut frame = |bodies: Vec<(Rect, f32)>, seconds: f32| {
                detours.iter_mut().for_each(|it: &mut Detour| it.seconds += seconds);
                let mut labels = vec![label(MIDDLE, placement)];
                spread(&mut labels, &Obstacles { bodies, ..open_arena() }, &mut detours);
                labels[0].center
            };
            let aside = frame(vec![(Rect::from_center_size(MIDDLE, Vec2::ZERO), 20.0)], 0.1);
            assert_eq!(aside, MIDDLE - Vec2::Y * 32.0);
            assert_eq!([0.5, 0.5].map(|seconds| frame(Vec::new(), seconds)), [aside, MIDDLE]);
        }
    }
}
