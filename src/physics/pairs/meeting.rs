//! When two bodies meet, and what that does to them.

use bevy::math::DVec2;

use super::member::Member;
use crate::physics::{
    Law, Rotor,
    contact::{Rub, Traction},
    geometry::{Facet, Path, RoundedBox, SKIN, Separation, TOUCH},
};

/// The motion of `a` as seen from `b`, from `now` on.
#[inline]
pub(super) fn relative_path(a: &Member, b: &Member, now: f64) -> Path {
    a.path.later(now - a.since).seen_from(&b.path.later(now - b.since))
}

/// When two members meet, if they do before either's path ends. It depends on their paths alone,
/// and not on when it is asked.
#[inline]
pub(super) fn time_of_meeting(a: &Member, b: &Member) -> Option<f64> {
    let start = a.since.max(b.since);
    let duration = (a.until.min(b.until) - start).max(0.0);
    let delay = time_of_impact(&relative_path(a, b, start), a.hitbox.plus(b.hitbox), duration)?;
    Some(start + delay)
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

/// The K between two bodies.
#[inline]
pub(super) fn mean_restitution(a: f64, b: f64) -> f64 {
    0.5 * (a + b)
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
    /// The speeds of their rims before, and then after.
    pub rims: [[f64; 2]; 2],
    /// What friction did, if a surface turns.
    pub rub: Option<Rub>,
    /// Whether it was solved together with others.
    pub is_shared: bool,
}

impl PairImpact {
    /// With no time, place or K yet.
    #[inline]
    pub fn new(normal: DVec2, before: [DVec2; 2], after: [DVec2; 2]) -> Self {
        let (positions, rims) = ([DVec2::ZERO; 2], [[0.0; 2]; 2]);
        Self {
            time: 0.0,
            normal,
            restitution: 0.0,
            positions,
            before,
            after,
            rims,
            rub: None,
            is_shared: false,
        }
    }

    /// Of two bodies that approach each other, with these inverse masses.
    #[inline]
    pub fn between(
        (before, rotors): ([DVec2; 2], [Rotor; 2]),
        masses: [f64; 2],
        (normal, restitution): (DVec2, f64),
        traction: Traction,
    ) -> Self {
        let turns = traction.friction > 0.0 && (rotors[0].rotates() || rotors[1].rotates());
        let friction = if turns { 0.0 } else { traction.friction };
        let after = exchange(before, masses, normal, restitution, friction);
        let rims = [[rotors[0].rim, rotors[1].rim]; 2];
        let mut impact = Self { restitution, rims, ..Self::new(normal, before, after) };
        if turns {
            let push =
                (1.0 + restitution) * normal.dot(before[1] - before[0]) / (masses[0] + masses[1]);
            impact.turn(rotors, masses, traction, (push, 1.0));
        }
        impact
    }

    /// Adds a `share` of what friction does to surfaces that turn, after an impulse of `push`.
    pub fn turn(
        &mut self,
        rotors: [Rotor; 2],
        masses: [f64; 2],
        traction: Traction,
        (push, share): (f64, f64),
    ) {
        let gives = [0, 1].map(|side| masses[side] * rotors[side].give());
        let slip =
            self.normal.perp_dot(self.before[0] - self.before[1]) - (rotors[0].rim + rotors[1].rim);
        let rub = traction.rub(slip, (masses[0] + masses[1]) + (gives[0] + gives[1]), push);
        let rub = Rub { wanted: rub.wanted * share, ..rub };
        self.after[0] += self.normal.perp() * (rub.impulse() * masses[0]);
        self.after[1] -= self.normal.perp() * (rub.impulse() * masses[1]);
        self.rims[1] = [0, 1].map(|side| rotors[side].rim - rub.impulse() * gives[side]);
        self.rub = Some(rub);
    }

    /// The energy that friction added, for bodies with these inverse masses.
    pub fn rubbing(&self, inverse_masses: [f64; 2]) -> f64 {
        let [before, after] = [self.before, self.after].map(|[a, b]| self.normal.perp_dot(a - b));
        let [early, late] = self.rims.map(|[a, b]| a + b);
        0.5 * (after - before) * (before - early + after - late)
            / (inverse_masses[0] + inverse_masses[1])
    }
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
