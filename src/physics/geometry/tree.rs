//! A bounding volume hierarchy over things that do not move.

use super::Bounds;

/// Nodes lie in depth-first order, so a search needs no stack.
#[derive(Clone, Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
}

#[derive(Clone)]
struct Node {
    bounds: Bounds,
    /// The first node after this one's subtree.
    skip: u32,
    item: Option<u32>,
}

impl Tree {
    pub fn new(leaves: &mut [(Bounds, u32)]) -> Self {
        let mut tree = Self { nodes: Vec::with_capacity(2 * leaves.len()) };
        if !leaves.is_empty() {
            tree.grow(leaves);
        }
        tree
    }

    fn grow(&mut self, leaves: &mut [(Bounds, u32)]) {
        let bounds = leaves.iter().fold(Bounds::EMPTY, |all, (leaf, _)| all.union(*leaf));
        let index = self.nodes.len();
        let item = (leaves.len() == 1).then(|| leaves[0].1);
        self.nodes.push(Node { bounds, skip: 0, item });
        if item.is_none() {
            let axis = usize::from(bounds.size().y > bounds.size().x);
            let half = leaves.len() / 2;
            leaves.select_nth_unstable_by(half, |(a, _), (b, _)| {
                a.center()[axis].total_cmp(&b.center()[axis])
            });
            let (low, high) = leaves.split_at_mut(half);
            self.grow(low);
            self.grow(high);
        }
        self.nodes[index].skip = self.nodes.len() as u32;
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

    /// Visits the items whose bounds overlap `area`, which the visitor may shrink as it learns more.
    #[inline]
    pub fn search(&self, mut area: Bounds, mut visit: impl FnMut(u32, &mut Bounds)) {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if node.bounds.overlaps(&area) {
                if let Some(item) = node.item {
                    visit(item, &mut area);
                }
                index += 1;
            } else {
                index = node.skip as usize;
            }
        }
    }
}
