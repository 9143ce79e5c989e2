//! The line that a wall follows.

use std::borrow::Cow;

use bevy::{math::DVec2, prelude::*};

use crate::physics::{
    WallMotion,
    geometry::{Bounds, Piece, Pose, direction},
    tolerances::SKIN,
};

/// The line that a wall follows, in metres.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum WallShape {
    /// Straight pieces from each point to the next.
    Polyline {
        /// Two or more.
        points: Vec<DVec2>,
        /// Whether the last point joins the first.
        closed: bool,
    },
    /// A true circle: a peg from outside, and a ring from inside.
    Circle {
        /// In metres.
        center: DVec2,
        /// In metres.
        radius: f64,
        /// The part that exists: from and to, in degrees counter-clockwise from +x.
        arc: Option<[f64; 2]>,
    },
}

impl WallShape {
    pub(crate) fn bounds(&self) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        self.pieces(|piece| bounds = bounds.union(piece.bounds()));
        bounds
    }

    /// A circle's centre, or the mean of the points.
    pub(crate) fn center(&self) -> DVec2 {
        match self {
            Self::Polyline { points, .. } => points.iter().sum::<DVec2>() / points.len() as f64,
            Self::Circle { center, .. } => *center,
        }
    }

    /// Where `motion` has it in `seconds` from now.
    pub(crate) fn moved_by(&self, motion: Option<&WallMotion>, seconds: f64) -> Cow<'_, Self> {
        motion.map_or(Cow::Borrowed(self), |motion| Cow::Owned(self.posed(&motion.pose(seconds))))
    }

    pub(crate) fn posed(&self, pose: &Pose) -> Self {
        match *self {
            Self::Polyline { ref points, closed } => Self::Polyline {
                points: points.iter().map(|&point| pose.point(point)).collect(),
                closed,
            },
            Self::Circle { center, radius, arc } => {
                let turned = |arc: [f64; 2]| {
                    let (start, sweep) = start_and_sweep(arc);
                    let start = (start + pose.degrees).rem_euclid(360.0);
                    [start, start + sweep]
                };
                Self::Circle { center: pose.point(center), radius, arc: arc.map(turned) }
            }
        }
    }

    /// How much it counts toward the limit on walls. A circle or an arc counts as one.
    pub(crate) fn segment_count(&self) -> usize {
        match self {
            Self::Polyline { points, closed } => points.len().saturating_sub(usize::from(!closed)),
            Self::Circle { .. } => 1,
        }
    }

    /// Cuts it into segments, or into arcs that each keep to one quadrant.
    pub(crate) fn pieces(&self, mut visit: impl FnMut(Piece)) {
        match *self {
            Self::Polyline { ref points, closed } => {
                let closing = points.first().filter(|_| closed && points.len() > 2);
                for (&from, &to) in points.iter().zip(points.iter().skip(1).chain(closing)) {
                    if from.distance(to) > SKIN && (to - from).is_finite() {
                        visit(Piece::segment(from, to));
                    }
                }
            }
            Self::Circle { center, radius, arc } => {
                let (start, sweep) = arc.map_or((0.0, 360.0), start_and_sweep);
                let (mut from, end) = (start, start + sweep);
                while from < end {
                    let to = end.min(((from / 90.0).floor() + 1.0) * 90.0);
                    let tips = [from == start, to == end].map(|tip| tip && sweep < 360.0);
                    visit(Piece::Arc { center, radius, span: [from, to].map(direction), tips });
                    from = to;
                }
            }
        }
    }
}

/// An arc's start, from 0 to 360 degrees, and how far it runs counter-clockwise from there.
pub(crate) fn start_and_sweep([from, to]: [f64; 2]) -> (f64, f64) {
    let sweep = if (to - from).abs() >= 360.0 { 360.0 } else { (to - from).rem_euclid(360.0) };
    (from.rem_euclid(360.0), sweep)
}
