//! A bounding volume hierarchy whose nodes are split when a search first enters them.
//!
//! It suits many things that are seldom searched. The first search costs two passes over them, and
//! later ones pay only for the places that they visit.

use std::{ops::Range, sync::OnceLock};

use bevy::math::DVec2;

use super::{Bounds, Ray};
use crate::physics::tolerances::TOUCH;

/// A node with no more items than this is a leaf.
const LEAF: usize = 12;
/// A node is split by a grid with up to this many cells a side.
const MOST_SIDE: usize = 8;

pub(crate) trait Bounded {
    fn bounds(&self) -> Bounds;
}

impl Bounded for Bounds {
    fn bounds(&self) -> Bounds {
        *self
    }
}

pub(crate) struct LazyTree<T> {
    items: Vec<T>,
    /// These are the numbers of all the items, which the root's range picks from.
    order: Vec<u32>,
    root: Node,
}

struct Node {
    bounds: Bounds,
    /// The bounds of the items' centres.
    centers: Bounds,
    /// The node's place in its parent's order.
    range: Range<usize>,
    split: OnceLock<Box<Split>>,
}

struct Split {
    /// The numbers of the node's items, child by child.
    order: Vec<u32>,
    children: Vec<Node>,
}

impl<T: Bounded> Default for LazyTree<T> {
    fn default() -> Self {
        Self::new([].into_iter())
    }
}

impl<T: Bounded> LazyTree<T> {
    pub fn new(all: impl Iterator<Item = T>) -> Self {
        let (mut items, mut root) =
            (Vec::with_capacity(all.size_hint().1.unwrap_or(0)), Node::empty());
        all.for_each(|item| {
            root.add(item.bounds());
            items.push(item);
        });
        Self { order: (0..items.len() as u32).collect(), items, root }
    }

    /// Whether any item's bounds overlap `area`.
    pub fn overlaps(&self, area: Bounds) -> bool {
        self.any_below(&self.root, &self.order, &area, &mut |_| true)
    }

    /// Visits the items whose bounds overlap `area`.
    pub fn search(&self, area: Bounds, mut visit: impl FnMut(&T)) {
        self.any_below(&self.root, &self.order, &area, &mut |item| {
            visit(item);
            false
        });
    }

    /// Visits the items whose bounds `ray` meets within `reach`, the nearer first as a rule, so that
    /// the visitor can shorten the reach and spare the rest.
    pub fn cast(&self, ray: &Ray, reach: &mut f64, visit: &mut impl FnMut(&T, &mut f64)) {
        self.cast_below(&self.root, &self.order, ray, reach, visit);
    }

    fn any_below(
        &self,
        node: &Node,
        order: &[u32],
        area: &Bounds,
        test: &mut impl FnMut(&T) -> bool,
    ) -> bool {
        node.bounds.overlaps(area)
            && match self.split(node, order) {
                Some(Split { order, children }) => {
                    children.iter().any(|child| self.any_below(child, order, area, test))
                }
                None => {
                    self.own(node, order).any(|item| item.bounds().overlaps(area) && test(item))
                }
            }
    }

    fn cast_below(
        &self,
        node: &Node,
        order: &[u32],
        ray: &Ray,
        reach: &mut f64,
        visit: &mut impl FnMut(&T, &mut f64),
    ) {
        let Some(Split { order, children }) = self.split(node, order) else {
            for item in self.own(node, order) {
                if ray.distance_to(&item.bounds()) <= *reach {
                    visit(item, reach);
                }
            }
            return;
        };
        let (mut met, mut count) = ([(0.0, 0); MOST_SIDE * MOST_SIDE], 0);
        for (number, child) in children.iter().enumerate() {
            met[count] = (ray.distance_to(&child.bounds), number);
            count += usize::from(met[count].0 <= *reach);
        }
        met[..count].sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for &(distance, number) in &met[..count] {
            if distance <= *reach {
                self.cast_below(&children[number], order, ray, reach, visit);
            }
        }
    }

    fn own(&self, node: &Node, order: &[u32]) -> impl Iterator<Item = &T> {
        order[node.range.clone()].iter().map(|&number| &self.items[number as usize])
    }

    /// Gives `None` for a leaf. Items on one spot are a leaf, however many they are.
    fn split<'a>(&self, node: &'a Node, order: &[u32]) -> Option<&'a Split> {
        let width = node.centers.size().max_element();
        (node.range.len() > LEAF && width > TOUCH && width.is_finite()).then(|| {
            &**node.split.get_or_init(|| Box::new(self.sort_into_cells(node, order, width)))
        })
    }

    fn sort_into_cells(&self, node: &Node, order: &[u32], width: f64) -> Split {
        let side = (2 * node.range.len() / LEAF).isqrt().clamp(2, MOST_SIDE);
        let (scale, last) = (side as f64 / width, DVec2::splat((side - 1) as f64));
        let mut children: Vec<Node> = (0..side * side).map(|_| Node::empty()).collect();
        let file = |item: &T| {
            let bounds = item.bounds();
            let cell = ((bounds.center() - node.centers.min) * scale).min(last);
            let cell = cell.y as u8 * side as u8 + cell.x as u8;
            children[usize::from(cell)].add(bounds);
            cell
        };
        let cells: Vec<u8> = self.own(node, order).map(file).collect();
        let (mut sorted, mut start) = (vec![0; cells.len()], 0);
        for child in &mut children {
            (child.range, start) = (start..start, start + child.range.len());
        }
        for (&cell, &number) in cells.iter().zip(&order[node.range.clone()]) {
            let range = &mut children[usize::from(cell)].range;
            (sorted[range.end], range.end) = (number, range.end + 1);
        }
        children.retain(|child| !child.range.is_empty());
        Split { order: sorted, children }
    }
}

impl Node {
    fn empty() -> Self {
        Self { bounds: Bounds::EMPTY, centers: Bounds::EMPTY, range: 0..0, split: OnceLock::new() }
    }

    #[inline]
    fn add(&mut self, bounds: Bounds) {
        self.bounds = self.bounds.union(bounds);
        self.centers = self.centers.including(bounds.center());
        self.range.end += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Boxes of many sizes: a cloud, a heap on one spot, and a few that are far away.
    fn boxes() -> Vec<Bounds> {
        let scatter = |index: u32, step: f64| (f64::from(index) * step).fract();
        let place = |index: u32| match index % 100 {
            0 => DVec2::new(1e5, -3e4) * scatter(index, 0.31),
            1..10 => DVec2::splat(4.0),
            _ => DVec2::new(scatter(index, 0.754_877), scatter(index, 0.569_840)) * 10.0,
        };
        let half_size = |index: u32| DVec2::splat(0.01 + scatter(index, 0.618).powi(40));
        (0..3000).map(|index| Bounds::around(place(index), half_size(index))).collect()
    }

    #[test]
    fn a_search_and_a_cast_find_what_a_scan_would() {
        let (all, tree) = (boxes(), LazyTree::new(boxes().into_iter()));
        for (index, start) in all.iter().enumerate().step_by(7) {
            let (area, mut found) = (start.grown(DVec2::splat(0.2)), 0);
            tree.search(area, |_| found += 1);
            assert_eq!(found, all.iter().filter(|it| it.overlaps(&area)).count());

            let direction = DVec2::from_angle(index as f64);
            let ray = Ray { origin: area.max + 0.3, direction, half_size: DVec2::ZERO };
            let mut reach = 1e6;
            tree.cast(&ray, &mut reach, &mut |item, reach| *reach = ray.distance_to(item));
            assert_eq!(reach, all.iter().map(|it| ray.distance_to(it)).fold(1e6, f64::min));
        }
    }
}
