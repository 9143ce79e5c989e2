//! When two bodies meet, and what that does to them.

use bevy::math::DVec2;

use super::member::Member;
use crate::physics::{
    Law,
    contact::comes_to_rest,
    geometry::{Facet, Path, RoundedBox, SKIN},
};

/// The motion of `a` as seen from `b`, from `now` on.
#[inline]
pub(super) fn relative_path(a: &Member, b: &Member, now: f64) -> Path {
    let (since_a, since_b) = (now - a.since, now - b.since);
    Path {
        position: a.path.position_at(since_a) - b.path.position_at(since_b),
        velocity: a.path.velocity_at(since_a) - b.path.velocity_at(since_b),
        acceleration: a.path.acceleration - b.path.acceleration,
    }
}

/// How long after `now` two members meet, if they do before either's path ends.
#[inline]
pub(super) fn time_until_meeting(a: &Member, b: &Member, now: f64) -> Option<f64> {
    let duration = (a.until.min(b.until) - now).max(0.0);
    time_of_impact(&relative_path(a, b, now), a.hitbox.plus(b.hitbox), duration)
}

/// The first time within `duration` at which a point on `path` runs into `shape`.
#[inline(always)]
pub(super) fn time_of_impact(path: &Path, shape: RoundedBox, duration: f64) -> Option<f64> {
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
    let (separation, velocity) = (shape.separation(path.position), path.velocity);
    if separation.gap < 0.0 && -separation.normal.dot(velocity) > Facet::grazing_speed(velocity) {
        return Some(0.0);
    }
    // Bodies that already overlap meet again if they go any deeper.
    let overlap = if separation.gap < -SKIN { -separation.gap } else { 0.0 };
    let mut first: Option<f64> = None;
    shape.shrunk(overlap.min(0.5 * shape.inradius())).facets(DVec2::ZERO, &mut |facet| {
        first = facet.first_hit(path, first.unwrap_or(duration)).or(first);
    });
    first
}

/// Two bodies at the moment they touch.
pub(super) struct Meeting {
    /// From the second body toward the first.
    pub normal: DVec2,
    pub approach: f64,
    /// The acceleration that would bring them together again.
    pub pressing: f64,
    pub restitution: f64,
}

impl Meeting {
    #[inline]
    pub fn new(a: &Member, b: &Member, relative: &Path) -> Self {
        let shape = a.hitbox.plus(b.hitbox);
        let normal = shape.separation(relative.position).normal;
        let along = normal.perp_dot(relative.velocity);
        let swing = if shape.is_circle() { along * along / shape.radius } else { 0.0 };
        Self {
            normal,
            approach: -normal.dot(relative.velocity),
            pressing: -normal.dot(relative.acceleration) - swing,
            restitution: 0.5 * (a.restitution + b.restitution),
        }
    }

    /// Whether they come to rest on each other instead of bouncing.
    #[inline]
    pub fn lasts(&self, tick: f64) -> bool {
        self.pressing > 0.0 && comes_to_rest(self.approach, self.pressing, self.restitution, tick)
    }
}

/// One impact between two bodies. Each pair of values is for the first body, then the second.
#[derive(Clone, Copy)]
pub(super) struct PairImpact {
    pub time: f64,
    pub normal: DVec2,
    pub restitution: f64,
    pub positions: [DVec2; 2],
    pub before: [DVec2; 2],
    pub after: [DVec2; 2],
}

/// The velocities after an impact. Momentum is conserved, and at K = 1 with no friction, energy.
#[inline]
pub(super) fn exchange(
    [a, b]: [DVec2; 2],
    [inverse_a, inverse_b]: [f64; 2],
    normal: DVec2,
    restitution: f64,
    friction: f64,
) -> [DVec2; 2] {
    let change = Law::Normal.rebound(a - b, normal, restitution, friction) - (a - b);
    let impulse = change / (inverse_a + inverse_b);
    [a + impulse * inverse_a, b - impulse * inverse_b]
}
