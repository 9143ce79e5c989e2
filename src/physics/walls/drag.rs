//! Walls on their way from one shape to another, as when the pointer drags them.

use bevy::{ecs::entity::EntityHashSet, math::DVec2, prelude::*};

use crate::physics::{
    CollisionLayers, Obstacle, WallShape,
    components::wall_shape::start_and_sweep,
    geometry::{Bounds, Piece, Tree, direction},
};

pub(crate) struct DraggedWalls {
    walls: EntityHashSet,
    /// Each piece at the start and at the end.
    pieces: Vec<[Piece; 2]>,
    layers: Vec<CollisionLayers>,
    pub(super) tree: Tree,
    pub(super) travel: f64,
}

impl DraggedWalls {
    /// A wall whose two shapes are not of one build does not travel, but appears at the end.
    pub fn new<'a>(
        changes: impl Iterator<Item = (Entity, CollisionLayers, [&'a WallShape; 2])>,
    ) -> Self {
        let (mut walls, mut pieces, mut layers) =
            (EntityHashSet::default(), Vec::new(), Vec::new());
        for (entity, own, shapes) in changes {
            walls.insert(entity);
            let [from, to] = shapes.map(matching_pieces);
            let is_alike = from.len() == to.len()
                && from.first().map(std::mem::discriminant)
                    == to.first().map(std::mem::discriminant);
            pieces.extend(from.into_iter().zip(to).filter(|_| is_alike).map(<[Piece; 2]>::from));
            layers.resize(pieces.len(), own);
        }
        let mut leaves = Vec::with_capacity(pieces.len());
        let mut travel = 0.0f64;
        for (index, [from, to]) in (0..).zip(&pieces) {
            let moves = [0.0, 0.5, 1.0].map(|share| from.point(share).distance(to.point(share)));
            let furthest = moves.into_iter().fold(0.0, f64::max);
            // The parts of an arc swing wide of the straight way.
            let swing = if matches!(from, Piece::Arc { .. }) { furthest } else { 0.0 };
            travel = travel.max(furthest + swing);
            leaves.push((from.bounds().union(to.bounds()).grown(DVec2::splat(swing)), index));
        }
        Self { walls, tree: Tree::new(&mut leaves), pieces, layers, travel }
    }

    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    pub(super) fn moves(&self, obstacle: Obstacle) -> bool {
        matches!(obstacle, Obstacle::Wall(wall) if self.walls.contains(&wall))
    }

    /// Visits the pieces that may be in `area` at this share of the way.
    pub(super) fn search(
        &self,
        area: Bounds,
        layers: CollisionLayers,
        share: f64,
        mut visit: impl FnMut(&Piece),
    ) {
        self.tree.search(area, |index, _| {
            let [from, to] = &self.pieces[index as usize];
            if self.layers[index as usize].interacts_with(layers) {
                between(from, to, share).iter().for_each(&mut visit);
            }
        });
    }
}

/// Cuts a shape so that one of the same build has as many pieces, in the same order.
fn matching_pieces(shape: &WallShape) -> Vec<Piece> {
    let mut pieces = Vec::new();
    if let WallShape::Circle { center, radius, arc } = *shape {
        let (start, sweep) = arc.map_or((0.0, 360.0), start_and_sweep);
        pieces.extend((0..8u8).map(|eighth| {
            let span =
                [eighth, eighth + 1].map(|end| direction(start + sweep * f64::from(end) / 8.0));
            Piece::Arc { center, radius, span, tips: [true; 2] }
        }));
    } else {
        shape.pieces(|piece| pieces.push(piece));
    }
    pieces
}

fn between(from: &Piece, to: &Piece, share: f64) -> Option<Piece> {
    match (*from, *to) {
        (Piece::Segment { ends: a, .. }, Piece::Segment { ends: b, .. }) => {
            let [start, end] = [0, 1].map(|end| a[end].lerp(b[end], share));
            (start != end).then(|| Piece::segment(start, end))
        }
        (
            Piece::Arc { center, radius, span, tips },
            Piece::Arc { center: its_center, radius: its_radius, span: its_span, .. },
        ) => {
            let [start, end] =
                [0, 1].map(|end| span[end].lerp(its_span[end], share).try_normalize());
            let (center, radius) = (center.lerp(its_center, share), radius.lerp(its_radius, share));
            Some(Piece::Arc { center, radius, span: [start?, end?], tips })
        }
        _ => None,
    }
}
