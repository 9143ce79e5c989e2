//! Plain geometry: paths, the shapes they are swept against, and the distances between shapes.

mod bounds;
mod facet;
mod lazy_tree;
mod path;
mod piece;
mod polynomial;
mod pose;
mod ray;
mod rounded_box;
mod time_of_impact;
mod tree;

pub(crate) use bounds::Bounds;
pub(crate) use facet::Facet;
pub(crate) use lazy_tree::{Bounded, LazyTree};
pub(crate) use path::Path;
pub(crate) use piece::{Piece, entrance_facet};
pub(crate) use pose::Pose;
pub(crate) use ray::Ray;
pub(crate) use rounded_box::RoundedBox;
pub(crate) use time_of_impact::time_of_impact;
pub(crate) use tree::Tree;

use bevy::math::DVec2;

use super::tolerances::SKIN;

/// How far apart two shapes are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// The gap is negative in an overlap, and is never more than the true distance.
    pub gap: f64,
    /// The unit direction in which the body gets clear fastest.
    pub normal: DVec2,
}

impl Separation {
    /// The separation of two points `offset` apart, less `radius`.
    #[inline]
    pub fn radial(offset: DVec2, radius: f64, fallback: DVec2) -> Self {
        let distance = offset.length();
        let normal = if distance > SKIN { offset * distance.recip() } else { fallback };
        Self { gap: distance - radius, normal }
    }

    fn wider(self, other: Self) -> Self {
        if other.gap > self.gap { other } else { self }
    }
}

/// The unit vector at `degrees` counter-clockwise from +x. Multiples of 90 are exact.
pub(crate) fn direction(degrees: f64) -> DVec2 {
    let quarters = (degrees / 90.0).round();
    let (sin, cos) = libm::sincos((degrees - quarters * 90.0).to_radians());
    // Adding zero turns -0 into 0, which would otherwise show in the CSV.
    DVec2::ZERO
        + match quarters.rem_euclid(4.0) as u8 {
            0 => DVec2::new(cos, sin),
            1 => DVec2::new(-sin, cos),
            2 => DVec2::new(-cos, -sin),
            _ => DVec2::new(sin, -cos),
        }
}

/// The times just before and just after `has_happened` turns true, given that it does between
/// `from` and `to`.
pub(crate) fn bisect(mut from: f64, mut to: f64, has_happened: impl Fn(f64) -> bool) -> [f64; 2] {
    for _ in 0..40 {
        let middle = 0.5 * (from + to);
        *if has_happened(middle) { &mut to } else { &mut from } = middle;
    }
    [from, to]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quarter_turns_are_exact() {
        assert_eq!(direction(90.0), DVec2::Y);
        assert_eq!(direction(-180.0), DVec2::NEG_X);
        assert_eq!(direction(630.0), DVec2::NEG_Y);
        assert!((direction(150.0) - DVec2::new(-0.75f64.sqrt(), 0.5)).length() < 1e-15);
    }
}
