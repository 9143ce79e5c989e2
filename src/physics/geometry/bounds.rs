//! Upright bounding rectangles.

use bevy::{math::DVec2, reflect::Reflect};

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    /// Holds nothing, and leaves the other side of a union unchanged.
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    #[inline]
    pub fn around(center: DVec2, half_size: DVec2) -> Self {
        Self { min: center - half_size, max: center + half_size }
    }

    #[inline]
    pub fn between(a: DVec2, b: DVec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    #[inline]
    pub fn grown(self, margin: DVec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn including(self, point: DVec2) -> Self {
        self.union(Self { min: point, max: point })
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.x <= self.max.x)
            & (other.min.y <= self.max.y)
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (self.min.x <= other.min.x)
            & (self.min.y <= other.min.y)
            & (other.max.x <= self.max.x)
            & (other.max.y <= self.max.y)
    }

    /// The index of the one of `bins` equal columns that holds `point`. An edge belongs to the
    /// column on its right.
    #[inline]
    pub fn bin_at(&self, bins: usize, point: DVec2) -> Option<usize> {
        let share = (point.x - self.min.x) / self.size().x;
        self.contains(&Self::between(point, point))
            .then(|| ((share * bins as f64) as usize).min(bins - 1))
    }

    #[inline]
    pub fn in_single_precision(self) -> Self {
        Self { min: self.min.as_vec2().as_dvec2(), max: self.max.as_vec2().as_dvec2() }
    }

    #[inline]
    pub fn center(&self) -> DVec2 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn size(&self) -> DVec2 {
        self.max - self.min
    }
}
