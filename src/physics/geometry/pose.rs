//! A turn about a point, followed by a shift.

use bevy::{math::DVec2, reflect::Reflect};

use super::{Piece, direction};

#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pose {
    pivot: DVec2,
    /// Counter-clockwise.
    pub degrees: f64,
    rotation: DVec2,
    shift: DVec2,
}

impl Pose {
    pub fn new(pivot: DVec2, degrees: f64, shift: DVec2) -> Self {
        Self { pivot, degrees, rotation: direction(degrees), shift }
    }

    pub fn shift(shift: DVec2) -> Self {
        Self::new(DVec2::ZERO, 0.0, shift)
    }

    pub fn point(&self, point: DVec2) -> DVec2 {
        self.pivot + self.rotation.rotate(point - self.pivot) + self.shift
    }

    /// The point that the pose takes to `point`.
    pub fn undo(&self, point: DVec2) -> DVec2 {
        let backward = DVec2::new(self.rotation.x, -self.rotation.y);
        self.pivot + backward.rotate(point - self.shift - self.pivot)
    }

    pub fn piece(&self, piece: &Piece) -> Piece {
        let turn = |vector: DVec2| self.rotation.rotate(vector);
        match *piece {
            Piece::Border { .. } | Piece::Ring { .. } | Piece::Entrance { .. } => *piece,
            Piece::Segment { ends, normal } => {
                Piece::Segment { ends: ends.map(|end| self.point(end)), normal: turn(normal) }
            }
            Piece::Arc { center, radius, span, tips } => {
                Piece::Arc { center: self.point(center), radius, span: span.map(turn), tips }
            }
        }
    }
}
