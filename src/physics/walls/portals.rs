//! The portals among the walls, arranged for quick search.

use bevy::{math::DVec2, prelude::*};

use crate::physics::{
    Portal,
    geometry::{Bounds, Piece, Tree},
    tolerances::SEARCH_MARGIN,
};

#[derive(Clone, Default)]
pub(crate) struct Portals {
    /// They are in the order of their pieces.
    pub(super) all: Vec<(Entity, Portal)>,
    pub(super) first_piece: u32,
    pub(super) tree: Tree,
}

impl Portals {
    pub(super) fn new(all: Vec<(Entity, Portal)>, first_piece: u32) -> Self {
        let bounds = |(_, portal): &(Entity, Portal)| {
            Bounds::between(portal.from[0], portal.from[1]).grown(DVec2::splat(SEARCH_MARGIN))
        };
        Self { tree: Tree::numbered(all.iter().map(bounds)), all, first_piece }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Portal> {
        self.all.iter().map(|(_, portal)| portal)
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = (u32, Piece)> {
        (self.first_piece..).zip(self.iter().map(|portal| Piece::entrance(portal.from)))
    }

    /// The portal whose entrance is this piece.
    #[inline]
    pub(super) fn get(&self, piece: u32) -> Option<&(Entity, Portal)> {
        self.all.get(piece.wrapping_sub(self.first_piece) as usize)
    }

    #[inline]
    pub fn has(&self, piece: u32) -> bool {
        self.get(piece).is_some()
    }

    /// Whether an entrance may be in `area`.
    #[inline]
    pub fn may_be_in(&self, area: Bounds) -> bool {
        !self.is_empty() && self.tree.overlaps(area)
    }
}
