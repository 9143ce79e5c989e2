//! The edits that transform the whole selection, or line its items up.

use bevy::math::DVec2;

use super::selection::Selection;
use crate::app::edit::{Edit, Similarity, Travel};
use crate::physics::geometry::Bounds;

pub(crate) fn transform(selection: &Selection, by: Similarity, travel: Travel) -> Edit {
    transform_each(selection, std::iter::repeat(by), travel)
}

/// Lines the items up along one `axis`, 0 for x and 1 for y. A `share` of 0 is by their lower edges,
/// and 1 is by their upper ones.
pub(crate) fn align(selection: &Selection, axis: usize, share: f64) -> Edit {
    let line = |bounds: Bounds| bounds.min[axis] + share * bounds.size()[axis];
    let goal = line(selection.bounds());
    let shifts = selection.each_bounds().map(|own| DVec2::AXES[axis] * (goal - line(own)));
    transform_each(selection, shifts.map(Similarity::shift), Travel::Jump)
}

/// Spaces the items' centres evenly along one `axis`, between the two outermost.
pub(crate) fn distribute(selection: &Selection, axis: usize) -> Edit {
    let centers = Vec::from_iter(selection.each_bounds().map(|own| own.center()[axis]));
    let mut order = Vec::from_iter(0..centers.len());
    order.sort_by(|&a, &b| centers[a].total_cmp(&centers[b]));
    let mut shifts = vec![Similarity::IDENTITY; centers.len()];
    if let [first, .., last] = order[..] {
        let step = (centers[last] - centers[first]) / (order.len() - 1) as f64;
        for (rank, item) in order.into_iter().enumerate() {
            let shift = centers[first] + step * rank as f64 - centers[item];
            shifts[item] = Similarity::shift(DVec2::AXES[axis] * shift);
        }
    }
    transform_each(selection, shifts.into_iter(), Travel::Jump)
}

/// `each` has a transform for each item, in the order of [`Selection::each_bounds`].
fn transform_each(
    selection: &Selection,
    mut each: impl Iterator<Item = Similarity>,
    travel: Travel,
) -> Edit {
    let bodies = selection.bodies.iter().zip(&mut each).map(|((_, body), by)| by.body(body));
    let bodies = bodies.collect();
    let fixtures = selection.fixtures.iter().zip(each).map(|((id, it), by)| (*id, by.fixture(it)));
    Edit::ChangeTogether { fixtures: fixtures.collect(), bodies, travel }
}
