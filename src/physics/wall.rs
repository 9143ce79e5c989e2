//! The components of a wall.

use bevy::{math::DVec2, prelude::*};

use super::geometry::{Piece, SKIN, direction};

/// An obstacle with two sides and no thickness.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Where it is.
    pub shape: WallShape,
    /// What it does to a body.
    pub surface: Surface,
}

/// A wall's place in the order of spawning. Of coincident walls, only the last acts.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WallId(pub u64);

/// The line that a wall follows, in metres.
#[derive(Clone, Debug, PartialEq)]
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
        /// Its centre.
        center: DVec2,
        /// Its radius.
        radius: f64,
        /// The part that exists: from and to, in degrees counter-clockwise from +x.
        arc: Option<[f64; 2]>,
    },
}

/// What a wall has of its own. `None` leaves a value to the body or the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// K, from 0 to 10. Above 1 the wall is a trampoline.
    pub restitution: Option<f64>,
    /// The friction coefficient.
    pub friction: Option<f64>,
    /// A spring: the x velocity that it gives, in metres per second.
    pub launch_vx: Option<f64>,
    /// A spring: the y velocity that it gives, in metres per second.
    pub launch_vy: Option<f64>,
}

impl Surface {
    /// Whether it sets a velocity.
    pub fn is_spring(&self) -> bool {
        self.launch_vx.is_some() || self.launch_vy.is_some()
    }
}

impl Wall {
    /// A plain wall of this shape.
    pub fn new(shape: WallShape) -> Self {
        Self { shape, surface: Surface::default() }
    }

    /// A plain straight wall.
    pub fn line(from: DVec2, to: DVec2) -> Self {
        Self::new(WallShape::Polyline { points: vec![from, to], closed: false })
    }
}

impl WallShape {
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
