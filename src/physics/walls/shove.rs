//! Walls that push a body along ahead of them, with no speed added.

use bevy::{ecs::entity::EntityHashSet, math::DVec2, prelude::*};

use super::{Flight, WallIndex, clearance::Clearance};
use crate::physics::{
    Obstacle, WallShape,
    geometry::{Bounds, Piece, RoundedBox, Tree, direction},
    wall::start_and_sweep,
};

/// In one step a wall goes this share of a body's radius into it, and so never past its centre.
const STEP: f64 = 0.4;
const STEPS_PER_TICK: u32 = 4096;

/// Why a body could not be kept ahead of a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trapped {
    NoRoom,
    OutOfSteps,
}

impl Flight<'_> {
    /// Where moving walls leave a body that waits from `since` to the end of the span, or that
    /// moves evenly by `drift`. `None` if they crush it.
    pub fn carry(
        &self,
        from: DVec2,
        drift: DVec2,
        hitbox: RoundedBox,
        since: f64,
    ) -> Option<DVec2> {
        let drift =
            drift.clamp_length_max(0.25 * f64::from(STEPS_PER_TICK) * STEP * hitbox.inradius());
        let area = Bounds::between(from, from + drift).grown(hitbox.half_size());
        let Some(speed) = self.walls.moving.top_speed(area) else { return Some(from + drift) };
        let duration = (self.span - since).max(0.0);
        let moment = |share: f64| self.walls.at(self.start + since + share * duration);
        shove(from, drift, hitbox, speed * duration, moment, &mut { STEPS_PER_TICK }).ok()
    }
}

/// Keeps a body clear of the walls at each `moment`, from 0 to 1, in which none goes beyond `travel`.
fn shove<'a>(
    mut position: DVec2,
    drift: DVec2,
    hitbox: RoundedBox,
    travel: f64,
    moment: impl Fn(f64) -> Clearance<'a>,
    steps_left: &mut u32,
) -> Result<DVec2, Trapped> {
    let (slack, closing) = (STEP * hitbox.inradius(), travel + drift.length());
    let mut share = 0.0;
    while share < 1.0 {
        *steps_left = steps_left.checked_sub(1).ok_or(Trapped::OutOfSteps)?;
        let gap = if closing > slack {
            moment(share).gap_to_moving(position, hitbox, closing * (1.0 - share))
        } else {
            0.0
        };
        let next = (share + ((gap + slack) / closing).min(slack / drift.length())).min(1.0);
        position += drift * (next - share);
        share = next;
        position = moment(share).way_out(position, hitbox).ok_or(Trapped::NoRoom)?;
    }
    Ok(position)
}

/// Walls on their way from one shape to another, as when the pointer drags them.
pub(crate) struct DraggedWalls {
    walls: EntityHashSet,
    /// Each piece at the start and at the end.
    pieces: Vec<[Piece; 2]>,
    tree: Tree,
    travel: f64,
}

impl DraggedWalls {
    /// A wall whose two shapes are not of one build does not travel, but appears at the end.
    pub fn new<'a>(changes: impl Iterator<Item = (Entity, &'a WallShape, &'a WallShape)>) -> Self {
        let (mut walls, mut pieces) = (EntityHashSet::default(), Vec::new());
        for (entity, from, to) in changes {
            walls.insert(entity);
            let [from, to] = [from, to].map(matching_pieces);
            let is_alike = from.len() == to.len()
                && from.first().map(std::mem::discriminant)
                    == to.first().map(std::mem::discriminant);
            pieces.extend(from.into_iter().zip(to).filter(|_| is_alike).map(<[Piece; 2]>::from));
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
        Self { walls, tree: Tree::new(&mut leaves), pieces, travel }
    }

    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    /// Where the drag leaves a body, among the other `walls`.
    pub fn push(
        &self,
        walls: &WallIndex,
        position: DVec2,
        hitbox: RoundedBox,
        steps_left: &mut u32,
    ) -> Result<DVec2, Trapped> {
        if !self.tree.overlaps(Bounds::around(position, hitbox.half_size())) {
            return Ok(position);
        }
        let moment = |share: f64| walls.now().during(self, share);
        shove(position, DVec2::ZERO, hitbox, self.travel, moment, steps_left)
    }

    pub(super) fn moves(&self, obstacle: Obstacle) -> bool {
        matches!(obstacle, Obstacle::Wall(wall) if self.walls.contains(&wall))
    }

    /// Visits the pieces that may be in `area` at this share of the way.
    pub(super) fn search(&self, area: Bounds, share: f64, mut visit: impl FnMut(&Piece)) {
        self.tree.search(area, |index, _| {
            let [from, to] = &self.pieces[index as usize];
            between(from, to, share).iter().for_each(&mut visit);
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
