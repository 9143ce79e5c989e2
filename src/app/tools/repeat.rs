//! Repeats the selection as a row, a grid or a ring, and previews the copies.

use bevy::{math::DVec2, prelude::*};

use super::{outline, selection::Selection, sizing};
use crate::app::{
    edit::{Group, Item, Refusal, Similarity, check_copies},
    view::{camera::Viewpoint, canvas::Canvas},
};
use crate::physics::{WorldSettings, geometry::Bounds};

/// The first gap between two copies, as a fraction of the scene's span.
const GAP: f64 = 0.08;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    Row,
    Grid,
    Ring,
}

/// The repeat that the user is setting up, if any.
#[derive(Resource, Default)]
pub(crate) struct Repeating(pub Option<Repeat>);

/// Each count includes the original.
#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    pub pattern: Pattern,
    pub row_count: usize,
    /// From one copy of a row to the next.
    pub step: DVec2,
    pub columns: usize,
    pub rows: usize,
    /// From one column of a grid to the next, and from one row to the next.
    pub spacing: DVec2,
    /// Whether every other row of a grid is set half a column along.
    pub is_staggered: bool,
    pub ring_count: usize,
    /// The ring's centre is this far from the original, above or below it.
    pub radius: f64,
    /// The selection that it is for.
    pub items: Vec<Item>,
}

impl Repeat {
    /// Starts with copies that are clear of each other, and go toward where the arena has room.
    pub fn new(selection: &Selection, arena: DVec2) -> Self {
        let (bounds, span) = (selection.bounds(), sizing::span(arena));
        let pitch = (bounds.size() + GAP * span).map(sizing::two_digits);
        let fitting = |way: DVec2| (0.5 * (arena - bounds.size()) - way * bounds.center()) / pitch;
        let is_below = fitting(DVec2::NEG_Y).y >= 3.0 || bounds.center().y >= 0.0;
        let way = DVec2::new(
            if bounds.center().x > 0.0 { -1.0 } else { 1.0 },
            if is_below { -1.0 } else { 1.0 },
        );
        let count = |fitting: f64, most: usize| (fitting as usize + 1).clamp(2, most);
        Self {
            pattern: Pattern::Grid,
            row_count: count(fitting(way).x, 5),
            step: (way * pitch).with_y(0.0),
            columns: count(fitting(way).x - 0.5, 10),
            rows: count(fitting(way).y, 6),
            spacing: way * pitch,
            is_staggered: true,
            ring_count: 8,
            radius: sizing::two_digits((1.3 * pitch.x).max(0.2 * span)),
            items: selection.items.iter().copied().collect(),
        }
    }

    /// How many copies the counts ask for.
    pub fn copies(&self) -> usize {
        let total = match self.pattern {
            Pattern::Row => self.row_count,
            Pattern::Grid => self.columns.saturating_mul(self.rows),
            Pattern::Ring => self.ring_count,
        };
        total.saturating_sub(1)
    }

    /// Where the copies of `group` go. One whose centre would be outside the arena is left out.
    pub fn placements(
        &self,
        group: &Group,
        settings: &WorldSettings,
    ) -> Result<Vec<Similarity>, Refusal> {
        check_copies(group, self.copies())?;
        let center = group.bounds().center();
        let placement = |index: usize| match self.pattern {
            Pattern::Row => Similarity::shift(self.step * index as f64),
            Pattern::Grid => {
                let (row, column) = (index / self.columns, index % self.columns);
                let indent = if self.is_staggered && row % 2 == 1 { 0.5 } else { 0.0 };
                Similarity::shift(self.spacing * DVec2::new(column as f64 + indent, row as f64))
            }
            Pattern::Ring => {
                let hub = center + DVec2::Y * self.radius.copysign(self.spacing.y);
                Similarity::turn(hub, 360.0 * index as f64 / self.ring_count as f64)
            }
        };
        let arena = Bounds::around(DVec2::ZERO, settings.reach());
        let is_inside =
            |by: &Similarity| arena.contains(&Bounds::around(by.point(center), DVec2::ZERO));
        Ok((1..=self.copies()).map(placement).filter(is_inside).collect())
    }
}

/// A repeat ends when the selection changes.
pub(super) fn draw(
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    selection: Res<Selection>,
    mut repeating: ResMut<Repeating>,
    mut canvas: ResMut<Canvas>,
) {
    repeating.0.take_if(|it| selection.is_empty() || !selection.items.iter().eq(&it.items));
    if let Some(repeat) = &repeating.0 {
        let group = selection.group();
        let placements = repeat.placements(&group, &settings).unwrap_or_default();
        outline::preview(&mut canvas, &view.lens, &group, &placements);
    }
}
