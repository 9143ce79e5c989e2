//! The simple pieces that walls are cut into, and how a hitbox meets each.

use bevy::math::DVec2;

use super::{Bounds, Facet, RoundedBox, Separation};
use crate::physics::tolerances::{PORTAL_DEPTH, RIGHT_ANGLE, SKIN};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Piece {
    /// One side of the arena: everything where `normal · p < offset` is solid.
    Border {
        normal: DVec2,
        offset: f64,
    },
    Segment {
        ends: [DVec2; 2],
        normal: DVec2,
    },
    /// At most a quarter of a circle. `span` holds the unit directions to its ends,
    /// counter-clockwise, and `tips` says which of them end the wall too. A box's facets need the
    /// arc to lie in one quadrant, which holds unless the wall has turned.
    Arc {
        center: DVec2,
        radius: f64,
        span: [DVec2; 2],
        tips: [bool; 2],
    },
    /// The circle that a rope keeps a body's centre inside, if `side` is -1, or outside, if it is 1.
    Ring {
        center: DVec2,
        radius: f64,
        side: f64,
    },
    /// A portal's entrance, which only a body's centre meets, and only from the side of the `normal`.
    Entrance {
        ends: [DVec2; 2],
        normal: DVec2,
    },
}

impl Piece {
    pub fn segment(from: DVec2, to: DVec2) -> Self {
        let along = to - from;
        Self::Segment { ends: [from, to], normal: along.perp() / along.length() }
    }

    pub fn entrance(ends: [DVec2; 2]) -> Self {
        Self::Entrance { ends, normal: (ends[1] - ends[0]).perp().normalize() }
    }

    /// A point on a segment or an arc, for `fraction` from 0 to 1. Its x and y are monotone.
    pub fn point(&self, fraction: f64) -> DVec2 {
        match *self {
            Self::Border { normal, offset } => normal * offset,
            Self::Ring { center, .. } => center,
            Self::Segment { ends: [from, to], .. } | Self::Entrance { ends: [from, to], .. } => {
                from.lerp(to, fraction)
            }
            Self::Arc { center, radius, span: [from, to], .. } => {
                center + from.lerp(to, fraction).normalize() * radius
            }
        }
    }

    /// The direction, near `point`, toward the side that a one-way wall is solid from.
    pub fn front(&self, point: DVec2) -> DVec2 {
        match *self {
            Self::Segment { normal, .. }
            | Self::Border { normal, .. }
            | Self::Entrance { normal, .. } => normal,
            Self::Arc { center, .. } | Self::Ring { center, .. } => point - center,
        }
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Border { .. } | Self::Ring { .. } => Bounds::around(DVec2::ZERO, DVec2::INFINITY),
            _ => match self.quadrants() {
                Some([first, second]) => first.bounds().union(second.bounds()),
                None => Bounds::between(self.point(0.0), self.point(1.0)),
            },
        }
    }

    /// The two parts of an arc that crosses an axis.
    fn quadrants(&self) -> Option<[Self; 2]> {
        let Self::Arc { center, radius, span: [from, to], tips } = *self else { return None };
        let axis = match ((from * to).cmplt(DVec2::ZERO).bitmask(), (from + to).signum()) {
            (1, side) => DVec2::Y * side.y,
            (2, side) => DVec2::X * side.x,
            _ => return None,
        };
        Some([[from, axis], [axis, to]].map(|span| Self::Arc { center, radius, span, tips }))
    }

    /// Gives the piece itself, or the two parts of an arc that has turned across an axis.
    pub fn by_quadrant(self) -> impl Iterator<Item = Self> {
        let parts = self.quadrants();
        parts.into_iter().flatten().chain(parts.is_none().then_some(self))
    }

    /// Visits the facets that the centre of `hitbox` may not cross.
    ///
    /// Ends are sunk by [`SKIN`], so that a body never feels the joint between flush pieces.
    #[inline]
    pub fn facets(&self, hitbox: RoundedBox, visit: &mut impl FnMut(Facet)) {
        let depth = hitbox.depth();
        let sunk = hitbox.shrunk(SKIN);
        // A box's sides stop short of its corners, so its corners must reach as much further.
        let trim = if hitbox.is_circle() { 0.0 } else { RoundedBox::TRIM };
        match *self {
            Self::Border { normal, offset } => {
                let offset = offset + normal.abs().dot(hitbox.half_size());
                let endless = [f64::NEG_INFINITY, f64::INFINITY];
                visit(Facet::flat(normal, offset, endless, f64::INFINITY));
            }
            Self::Ring { center, radius, side } => visit(Facet::ring(center, radius, side)),
            Self::Entrance { ends, normal } => visit(entrance_facet(ends, normal)),
            Self::Segment { ends, normal } => {
                for normal in [normal, -normal] {
                    let contact = hitbox.contact_offset(normal);
                    let [a, b] = ends.map(|end| normal.perp_dot(end - contact));
                    // A box that lies flat touches with its whole side.
                    let lies_flat = normal.abs().min_element() < RIGHT_ANGLE;
                    let side =
                        if lies_flat { normal.perp().abs().dot(hitbox.core) - trim } else { trim };
                    let span = [a.min(b) - side, a.max(b) + side];
                    visit(Facet::flat(normal, normal.dot(ends[0] - contact), span, depth));
                }
                for end in ends {
                    sunk.facets(end, visit);
                }
            }
            Self::Arc { center, radius, span, tips } => {
                let corner = hitbox.core * (span[0] + span[1]).signum();
                let flare = trim / radius;
                let wide = [span[0] - span[0].perp() * flare, span[1] + span[1].perp() * flare];
                visit(Facet::convex(center + corner, radius + hitbox.radius, Some(wide), depth));
                if radius - hitbox.radius > SKIN {
                    visit(Facet::concave(center - corner, radius - hitbox.radius, wide, depth));
                }
                for (direction, tip) in span.into_iter().zip(tips) {
                    // A box's flat side meets a circle where two of its quadrants join.
                    if tip || !hitbox.is_circle() {
                        sunk.facets(center + direction * radius, visit);
                    }
                }
            }
        }
    }

    /// The separation of `hitbox`, centred on `position`.
    pub fn separation(&self, position: DVec2, hitbox: RoundedBox) -> Separation {
        match *self {
            Self::Border { normal, offset } => {
                let reach = normal.abs().dot(hitbox.half_size());
                Separation { gap: normal.dot(position) - offset - reach, normal }
            }
            Self::Ring { center, radius, side } => {
                Facet::ring(center, radius, side).separation(position)
            }
            Self::Entrance { ends, normal } => {
                let facet = entrance_facet(ends, normal);
                let to_end = ends[0].distance(position).min(ends[1].distance(position));
                let beside = Separation { gap: to_end, normal };
                if facet.spans(position) { facet.separation(position) } else { beside }
            }
            Self::Segment { ends: [from, to], normal } => {
                let height = normal.dot(position - from);
                let normal = normal * height.signum();
                let reach = normal.abs().dot(hitbox.core) + hitbox.radius;
                let face = Separation { gap: height.abs() - reach, normal };
                if !hitbox.is_circle() {
                    face.wider(self.separation_of_bounds(position, hitbox))
                } else if (position - from).dot(to - from) < 0.0 {
                    Separation::radial(position - from, hitbox.radius, normal)
                } else if (position - to).dot(to - from) > 0.0 {
                    Separation::radial(position - to, hitbox.radius, normal)
                } else {
                    face
                }
            }
            Self::Arc { center, radius, span: [from, to], .. } if hitbox.is_circle() => {
                let offset = position - center;
                let outward = if from.perp_dot(offset) >= 0.0 && offset.perp_dot(to) >= 0.0 {
                    offset.try_normalize().unwrap_or(from)
                } else if offset.dot(from) > offset.dot(to) {
                    from
                } else {
                    to
                };
                Separation::radial(offset - outward * radius, hitbox.radius, outward)
            }
            Self::Arc { center, radius, span: [from, to], .. } => {
                if let Some(parts) = self.quadrants() {
                    let [a, b] = parts.map(|part| part.separation(position, hitbox));
                    return if a.gap < b.gap { a } else { b };
                }
                // Mirrored into the first quadrant, a box is clear when its near corner is outside
                // the circle, or its far corner inside.
                let mirror = (from + to).signum();
                let offset = (position - center) * mirror;
                let corner = |at: DVec2| Separation::radial(at.max(DVec2::ZERO), radius, DVec2::Y);
                let (near, far) = (corner(offset - hitbox.core), corner(offset + hitbox.core));
                Separation { gap: near.gap, normal: near.normal * mirror }
                    .wider(Separation { gap: -far.gap, normal: -far.normal * mirror })
                    .wider(self.separation_of_bounds(position, hitbox))
            }
        }
    }

    fn separation_of_bounds(&self, position: DVec2, hitbox: RoundedBox) -> Separation {
        let bounds = self.bounds();
        let offset = position - bounds.center();
        let gap = offset.abs() - bounds.size() * 0.5 - hitbox.core;
        let across = Separation { gap: gap.x, normal: DVec2::new(offset.x.signum(), 0.0) };
        across.wider(Separation { gap: gap.y, normal: DVec2::new(0.0, offset.y.signum()) })
    }

    /// Where `hitbox`, centred on `position`, touches the piece with this `normal`.
    pub fn contact_point(&self, position: DVec2, hitbox: RoundedBox, normal: DVec2) -> DVec2 {
        let bounds = self.bounds();
        (position + hitbox.contact_offset(normal)).clamp(bounds.min, bounds.max)
    }
}

pub(crate) fn entrance_facet(ends: [DVec2; 2], normal: DVec2) -> Facet {
    let span = [normal.perp_dot(ends[1]), normal.perp_dot(ends[0])];
    Facet::flat(normal, normal.dot(ends[0]), span, PORTAL_DEPTH)
}
