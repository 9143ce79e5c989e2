//! A bounding volume hierarchy over things that do not move.

use std::sync::Arc;

use super::{Bounds, Ray};

/// Nodes lie in depth-first order, so a search needs no stack.
#[derive(Clone, Default)]
pub(crate) struct Tree {
    /// The nodes are shared, so that a checkpoint need not copy them.
    nodes: Arc<[Node]>,
}

#[derive(Clone)]
struct Node {
    bounds: Bounds,
    /// The first node after this one's subtree.
    skip: u32,
    /// The item that all leaves below this node have, if they agree. A long item has many leaves.
    item: Option<u32>,
}

impl Node {
    /// The node's item if it is a leaf. `index` is the node's own.
    #[inline]
    fn leaf_item(&self, index: usize) -> Option<u32> {
        self.item.filter(|_| self.skip as usize == index + 1)
    }
}

impl Tree {
    pub fn new(leaves: &mut [(Bounds, u32)]) -> Self {
        if leaves.is_empty() {
            return Self::default();
        }
        let mut nodes = Vec::with_capacity(2 * leaves.len());
        grow(&mut nodes, leaves);
        Self { nodes: nodes.into() }
    }

    /// A tree whose items are the indices of these `bounds`.
    pub fn numbered(bounds: impl Iterator<Item = Bounds>) -> Self {
        Self::new(&mut Vec::from_iter(bounds.zip(0..)))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Whether any item's bounds overlap `area`.
    pub fn overlaps(&self, area: Bounds) -> bool {
        let mut is_found = false;
        self.search(area, |_, area| (is_found, *area) = (true, Bounds::EMPTY));
        is_found
    }

    /// Visits the items whose bounds overlap `area`, which the visitor may shrink. An item with
    /// several leaves may be visited again, but never twice in a row.
    #[inline]
    pub fn search(&self, mut area: Bounds, mut visit: impl FnMut(u32, &mut Bounds)) {
        let (mut index, mut latest) = (0, Some(u32::MAX));
        while let Some(node) = self.nodes.get(index) {
            if node.bounds.overlaps(&area) && node.item != latest {
                if let Some(item) = node.leaf_item(index) {
                    visit(item, &mut area);
                    latest = node.item;
                }
                index += 1;
            } else {
                index = node.skip as usize;
            }
        }
    }

    /// Visits the items whose bounds `ray` meets within `reach`, the nearer first as a rule, so that
    /// the visitor can shorten the reach and spare the rest.
    pub fn cast(&self, ray: &Ray, reach: &mut f64, visit: &mut impl FnMut(u32, &mut f64)) {
        if self.nodes.first().is_some_and(|root| ray.distance_to(&root.bounds) <= *reach) {
            self.cast_below(0, ray, reach, visit);
        }
    }

    fn cast_below(
        &self,
        index: usize,
        ray: &Ray,
        reach: &mut f64,
        visit: &mut impl FnMut(u32, &mut f64),
    ) {
        if let Some(item) = self.nodes[index].leaf_item(index) {
            return visit(item, reach);
        }
        let halves = [index + 1, self.nodes[index + 1].skip as usize];
        let [low, high] = halves.map(|half| (ray.distance_to(&self.nodes[half].bounds), half));
        for (distance, half) in if low.0 <= high.0 { [low, high] } else { [high, low] } {
            if distance <= *reach {
                self.cast_below(half, ray, reach, visit);
            }
        }
    }
}

fn grow(nodes: &mut Vec<Node>, leaves: &mut [(Bounds, u32)]) {
    let bounds = leaves.iter().fold(Bounds::EMPTY, |all, (leaf, _)| all.union(*leaf));
    let index = nodes.len();
    let item = Some(leaves[0].1).filter(|&first| leaves.iter().all(|leaf| leaf.1 == first));
    nodes.push(Node { bounds, skip: 0, item });
    if leaves.len() > 1 {
        let axis = usize::from(bounds.size().y > bounds.size().x);
        let half = leaves.len() / 2;
        leaves.select_nth_unstable_by(half, |(a, _), (b, _)| {
            a.center()[axis].total_cmp(&b.center()[axis])
        });
        let (low, high) = leaves.split_at_mut(half);
        grow(nodes, low);
        grow(nodes, high);
    }
    nodes[index].skip = nodes.len() as u32;
}
