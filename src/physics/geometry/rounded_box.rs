//! The one shape that covers a circle, a box, and any two of them added together.

use bevy::math::DVec2;

use super::{Bounds, Facet, Path, Separation};
use crate::physics::{
    CollisionLayers,
    tolerances::{RIGHT_ANGLE, SHARP_DEPTH, SKIN, TOUCH},
};

/// The points within `radius` of an upright box of half-size `core`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RoundedBox {
    pub core: DVec2,
    pub radius: f64,
    /// The layers travel with the shape, since every test of the shape checks them first.
    pub layers: CollisionLayers,
}

impl RoundedBox {
    /// Sharp sides stop this short, so that a box sliding over a flush edge does not catch on it.
    pub const TRIM: f64 = 2.0 * SKIN;

    #[inline]
    pub const fn new(core: DVec2, radius: f64) -> Self {
        Self { core, radius, layers: CollisionLayers::DEFAULT }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.layers.interacts_with(other.layers)
    }

    #[inline]
    pub fn half_size(&self) -> DVec2 {
        self.core + self.radius
    }

    /// The radius of the largest circle that fits inside.
    #[inline]
    pub fn inradius(&self) -> f64 {
        self.core.min_element() + self.radius
    }

    #[inline]
    pub fn is_circle(&self) -> bool {
        self.core.x == 0.0
    }

    pub fn area(&self) -> f64 {
        let sides = 4.0 * self.radius * self.core.element_sum();
        4.0 * self.core.element_product() + sides + std::f64::consts::PI * self.radius * self.radius
    }

    /// The Minkowski sum, which is where one shape's centre may not go around the other's.
    #[inline]
    pub fn plus(self, other: Self) -> Self {
        Self { core: self.core + other.core, radius: self.radius + other.radius, ..self }
    }

    pub fn shrunk(self, by: f64) -> Self {
        if self.radius > 0.0 {
            Self { radius: self.radius - by, ..self }
        } else {
            Self { core: self.core - by, ..self }
        }
    }

    /// The offset from the centre to the middle of the part that meets a surface with this `normal`.
    pub fn contact_offset(&self, normal: DVec2) -> DVec2 {
        let side = |n: f64| if n.abs() < RIGHT_ANGLE { 0.0 } else { n.signum() };
        -(self.core * DVec2::new(side(normal.x), side(normal.y)) + normal * self.radius)
    }

    /// Whether a point at `offset` from the centre is inside.
    #[inline]
    pub fn contains(&self, offset: DVec2) -> bool {
        let beyond = offset.abs() - self.core;
        beyond.max(DVec2::ZERO).length_squared() <= self.radius * self.radius
    }

    /// The separation of a point at `offset` from the centre.
    #[inline]
    pub fn separation(&self, offset: DVec2) -> Separation {
        if self.is_circle() {
            return Separation::radial(offset, self.radius, DVec2::Y);
        }
        let beyond = offset.abs() - self.core;
        let sign = offset.signum();
        if beyond.min_element() > SKIN {
            Separation::radial(beyond * sign, self.radius, DVec2::Y)
        } else if beyond.x > beyond.y {
            Separation { gap: beyond.x - self.radius, normal: DVec2::new(sign.x, 0.0) }
        } else {
            Separation { gap: beyond.y - self.radius, normal: DVec2::new(0.0, sign.y) }
        }
    }

    /// Visits the times between which a point on `path`, from the centre, is inside.
    pub fn stays(&self, path: &Path, duration: f64, mut visit: impl FnMut([f64; 2])) {
        // Most paths in a large area keep well inside it.
        let Bounds { min, max } = path.bounds(duration);
        if self.shrunk(TOUCH).contains(min.abs().max(max.abs())) {
            return visit([0.0, duration]);
        }
        // A path crosses each side's line twice at most, and each corner's circle four times.
        let (mut cuts, mut count) = ([duration; 26], 1);
        cuts[0] = 0.0;
        self.facets(DVec2::ZERO, &mut |facet| {
            for time in facet.crossings(path, duration).take(25 - count) {
                (cuts[count], count) = (time, count + 1);
            }
        });
        cuts[..count].sort_unstable_by(f64::total_cmp);
        for &[from, to] in cuts[..=count].array_windows() {
            if self.contains(path.position_at(from.midpoint(to))) && (from < to || duration == 0.0)
            {
                visit([from, to]);
            }
        }
    }

    /// How far behind a facet of this shape a centre still counts as meeting that facet.
    #[inline]
    pub fn depth(&self) -> f64 {
        (0.45 * self.radius).max(SHARP_DEPTH)
    }

    /// Visits the facets of the outline, placed at `center`.
    #[inline]
    pub fn facets(&self, center: DVec2, visit: &mut impl FnMut(Facet)) {
        let depth = self.depth();
        if self.is_circle() {
            return visit(Facet::convex(center, self.radius, None, depth));
        }
        let trim = if self.radius > 0.0 { 0.0 } else { Self::TRIM };
        for normal in [DVec2::Y, DVec2::NEG_Y, DVec2::X, DVec2::NEG_X] {
            let offset = normal.dot(center) + normal.abs().dot(self.half_size());
            let middle = normal.perp_dot(center);
            let reach = normal.perp().abs().dot(self.core) - trim;
            visit(Facet::flat(normal, offset, [middle - reach, middle + reach], depth));
            if self.radius > 0.0 {
                let corner = center + (normal + normal.perp()) * self.core;
                visit(Facet::convex(corner, self.radius - SKIN, None, depth));
            }
        }
    }
}
