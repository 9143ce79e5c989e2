//! One side of an obstacle, grown by a hitbox, so that the body can be swept as a point.

use bevy::math::DVec2;

use super::{Path, Separation, polynomial::Polynomial};
use crate::physics::tolerances::{BACKSTOP, SKIN, SPEED_ROUNDING, TOUCH};

/// A line or curve that a body's centre may not cross from its front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Facet {
    shape: Shape,
    /// A centre further behind the facet than this is on the wall's other side.
    depth: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    /// The points where `normal · p = offset`, and `normal.perp() · p` is within `span`.
    Flat { normal: DVec2, offset: f64, span: [f64; 2] },
    /// `side` is 1 when met from outside and -1 from inside. `span` is at most a quarter turn,
    /// counter-clockwise; without one the circle is whole.
    Round { center: DVec2, radius: f64, side: f64, span: Option<[DVec2; 2]> },
}

impl Facet {
    pub fn flat(normal: DVec2, offset: f64, span: [f64; 2], depth: f64) -> Self {
        Self { shape: Shape::Flat { normal, offset, span }, depth }
    }

    pub fn convex(center: DVec2, radius: f64, span: Option<[DVec2; 2]>, depth: f64) -> Self {
        Self { shape: Shape::Round { center, radius, side: 1.0, span }, depth }
    }

    pub fn concave(center: DVec2, radius: f64, span: [DVec2; 2], depth: f64) -> Self {
        Self { shape: Shape::Round { center, radius, side: -1.0, span: Some(span) }, depth }
    }

    /// A whole circle that has no other side.
    pub fn ring(center: DVec2, radius: f64, side: f64) -> Self {
        Self { shape: Shape::Round { center, radius, side, span: None }, depth: f64::INFINITY }
    }

    /// The curvature per metre. It is positive where the surface falls away from a sliding body.
    pub fn curvature(&self) -> f64 {
        match self.shape {
            Shape::Flat { .. } => 0.0,
            Shape::Round { radius, side, .. } => side / radius,
        }
    }

    /// Whether both are parts of one circle, seen from the same side. A rod's two rings are one.
    pub fn shares_circle_with(&self, other: &Self) -> bool {
        match (self.shape, other.shape) {
            (
                Shape::Round { center, radius, side, .. },
                Shape::Round { center: its_center, radius: its_radius, side: its_side, .. },
            ) => {
                (side == its_side || self.depth.min(other.depth).is_infinite())
                    && center.abs_diff_eq(its_center, SKIN)
                    && (radius - its_radius).abs() < 0.5 * SKIN
            }
            _ => false,
        }
    }

    /// The separation from the facet's whole line or circle.
    #[inline]
    pub fn separation(&self, point: DVec2) -> Separation {
        match self.shape {
            Shape::Flat { normal, offset, .. } => {
                Separation { gap: normal.dot(point) - offset, normal }
            }
            Shape::Round { center, radius, side, .. } => {
                let outward = Separation::radial(point - center, radius, DVec2::Y);
                Separation { gap: outward.gap * side, normal: outward.normal * side }
            }
        }
    }

    /// The normal at `point`, if that is on the facet or just behind it.
    pub fn touched_at(&self, point: DVec2) -> Option<DVec2> {
        self.within(0.5 * SKIN, point).map(|separation| separation.normal)
    }

    /// The separation of `point`, if that is no more than `reach` before the facet, or just behind it.
    #[inline]
    pub fn within(&self, reach: f64, point: DVec2) -> Option<Separation> {
        Some(self.separation(point)).filter(|&Separation { gap, .. }| {
            gap <= reach && gap > -self.depth && self.spans(point)
        })
    }

    /// As [`Self::within`], but `reach` applies only on a curve. A flat facet must really be touched.
    #[inline]
    pub fn touch(&self, reach: f64, point: DVec2) -> Option<Separation> {
        self.within(if self.curvature() == 0.0 { TOUCH } else { reach }, point)
    }

    /// The acceleration with which `path` turns into the facet, at a place with this `normal`.
    #[inline]
    pub fn pressing(&self, path: &Path, normal: DVec2) -> f64 {
        let along = normal.perp_dot(path.velocity);
        -normal.dot(path.acceleration) - self.curvature() * along * along
    }

    /// The nearest point on the facet's line or circle.
    pub fn snap(&self, point: DVec2) -> DVec2 {
        let Separation { gap, normal } = self.separation(point);
        point - normal * gap
    }

    /// Whether `point` lies between the facet's ends.
    pub fn spans(&self, point: DVec2) -> bool {
        match self.shape {
            Shape::Flat { normal, span: [low, high], .. } => {
                (low - SKIN..=high + SKIN).contains(&normal.perp_dot(point))
            }
            Shape::Round { span: None, .. } => true,
            Shape::Round { center, span: Some([from, to]), .. } => {
                let offset = point - center;
                from.perp_dot(offset) >= -SKIN
                    && offset.perp_dot(to) >= -SKIN
                    && offset.dot(from + to) > 0.0
            }
        }
    }

    /// How far a body at `point` can slide toward `tangent` until it is just off the end. On a
    /// curve this is a little short, so asking again from there converges on the end.
    pub fn distance_to_end(&self, point: DVec2, tangent: DVec2) -> f64 {
        let distance = match self.shape {
            Shape::Flat { normal, span: [low, high], .. } => {
                let along = normal.perp_dot(point);
                if normal.perp_dot(tangent) > 0.0 { high - along } else { along - low }
            }
            Shape::Round { span: None, .. } => f64::INFINITY,
            Shape::Round { center, span: Some([from, to]), .. } => {
                let offset = point - center;
                if offset.perp_dot(tangent) > 0.0 {
                    offset.perp_dot(to)
                } else {
                    from.perp_dot(offset)
                }
            }
        };
        distance + 2.0 * SKIN
    }

    /// The first time, up to `duration`, at which `path` runs into the facet.
    #[inline]
    pub fn first_hit(&self, path: &Path, duration: f64) -> Option<f64> {
        let gap = self.gap_along(path);
        if gap.floor(duration) > 0.0 {
            return None;
        }
        let on_facet = |time: &f64| self.spans(path.position_at(*time));
        let mut from = 0.0;
        for to in gap.monotone_stretches(duration) {
            let (high, low) = (gap.at(from), gap.at(to));
            if low < high && low <= 0.0 && high > -self.depth {
                let touch = if high > 0.0 {
                    Some(gap.crossing(0.0, from, to))
                } else {
                    (from == 0.0 && -gap.0[1] > Self::grazing_speed(path.velocity)).then_some(0.0)
                };
                let backstop = high.min(0.0) - BACKSTOP;
                let sunk = || (low < backstop).then(|| gap.crossing(backstop, from, to));
                if let Some(time) = touch.filter(on_facet).or_else(|| sunk().filter(on_facet)) {
                    return Some(time);
                }
            }
            from = to;
        }
        None
    }

    /// Every time, up to `duration`, at which `path` crosses the facet's whole line or circle.
    pub fn crossings(&self, path: &Path, duration: f64) -> impl Iterator<Item = f64> {
        let (gap, mut latest) = (self.gap_along(path), 0.0);
        gap.monotone_stretches(duration).into_iter().filter_map(move |to| {
            let from = std::mem::replace(&mut latest, to);
            ((gap.at(from) < 0.0) != (gap.at(to) < 0.0)).then(|| gap.crossing(0.0, from, to))
        })
    }

    /// A speed across a surface that is below this is only the rounding of a `velocity` along it.
    pub fn grazing_speed(velocity: DVec2) -> f64 {
        SPEED_ROUNDING * (1.0 + velocity.x.abs() + velocity.y.abs())
    }

    /// The gap as a function of time. For a circle it is `(d² - r²) / 2r`, which has the same
    /// zeros as the true gap and equals it near them.
    #[inline]
    fn gap_along(&self, path: &Path) -> Polynomial {
        let Path { position, velocity: v, acceleration: a } = *path;
        Polynomial(match self.shape {
            Shape::Flat { normal, offset, .. } => {
                [normal.dot(position) - offset, normal.dot(v), 0.5 * normal.dot(a), 0.0, 0.0]
            }
            Shape::Round { center, radius, side, .. } => {
                let d = position - center;
                let scale = 0.5 * side / radius;
                [
                    d.dot(d) - radius * radius,
                    2.0 * d.dot(v),
                    v.dot(v) + d.dot(a),
                    v.dot(a),
                    0.25 * a.dot(a),
                ]
                .map(|coefficient| coefficient * scale)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lob_that_leaves_a_floor_hits_it_on_the_way_down() {
        let floor = Facet::flat(DVec2::Y, 0.0, [-9.0, 9.0], 0.1);
        let lob = Path {
            position: DVec2::ZERO,
            velocity: DVec2::new(1.0, 5.0),
            acceleration: DVec2::new(0.0, -10.0),
        };
        assert_eq!(floor.first_hit(&lob, 2.0), Some(1.0));
        assert_eq!(floor.first_hit(&lob, 0.9), None);
    }

    #[test]
    fn a_path_through_a_peg_hits_its_near_side() {
        let peg = Facet::convex(DVec2::ZERO, 1.0, None, 0.1);
        let fall = Path {
            position: DVec2::new(0.6, 5.8),
            velocity: DVec2::ZERO,
            acceleration: DVec2::new(0.0, -10.0),
        };
        assert!((peg.first_hit(&fall, 10.0).unwrap() - 1.0).abs() < 1e-14);
    }
}
