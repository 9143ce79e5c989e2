//! The time of impact of two bodies, as a point on a parabola against their Minkowski sum.

use bevy::math::DVec2;

use super::{Facet, Path, RoundedBox, Separation};
use crate::physics::tolerances::{SKIN, TOUCH};

/// The first time within `duration` at which a point on `path` runs into `shape`.
#[inline(always)]
pub(crate) fn time_of_impact(path: &Path, shape: RoundedBox, duration: f64) -> Option<f64> {
    let Path { position, velocity, acceleration } = *path;
    if shape.is_circle() {
        let closing = -position.dot(velocity);
        let excess = position.length_squared() - shape.radius * shape.radius;
        if acceleration == DVec2::ZERO {
            let discriminant = closing * closing - velocity.length_squared() * excess;
            let is_closing = closing > Facet::grazing_speed(velocity) * shape.radius;
            let time = excess.max(0.0) / (closing + discriminant.max(0.0).sqrt());
            return (is_closing & (discriminant > 0.0) & (time <= duration)).then_some(time);
        }
        // Most pairs pass so wide that their difference in acceleration cannot matter.
        let nearest = (closing / velocity.length_squared()).max(0.0).min(duration);
        let reach = shape.radius + 0.5 * duration * duration * acceleration.abs().element_sum();
        if (position + velocity * nearest).length_squared() > reach * reach {
            return None;
        }
    }
    sweep(path, shape, duration)
}

/// The general case, which is kept out of the loops over pairs.
#[inline(never)]
fn sweep(path: &Path, shape: RoundedBox, duration: f64) -> Option<f64> {
    // Bodies that already overlap meet again if they go any deeper.
    let overlap = Some(-shape.separation(path.position).gap).filter(|&depth| depth > 4.0 * SKIN);
    let shape = shape.shrunk(overlap.unwrap_or(0.0).min(0.5 * shape.inradius()));
    let mut first: Option<f64> = None;
    shape.facets(DVec2::ZERO, &mut |facet| {
        let presses =
            facet.touch(TOUCH, path.position).is_some_and(|Separation { normal, .. }| {
                normal.dot(path.velocity) <= Facet::grazing_speed(path.velocity)
                    && facet.pressing(path, normal) > Facet::grazing_speed(path.acceleration)
            });
        let time =
            if presses { Some(0.0) } else { facet.first_hit(path, first.unwrap_or(duration)) };
        first = time.or(first);
    });
    first
}
