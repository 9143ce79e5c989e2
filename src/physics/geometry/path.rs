//! Motion under a constant acceleration.

use bevy::math::DVec2;

use super::{Bounds, polynomial::Polynomial};

/// The parabola `p + v t + a t²/2`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Path {
    pub position: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
}

impl Path {
    pub fn is_still(&self) -> bool {
        self.velocity == DVec2::ZERO && self.acceleration == DVec2::ZERO
    }

    pub fn straight(position: DVec2, velocity: DVec2) -> Self {
        Self { position, velocity, acceleration: DVec2::ZERO }
    }

    #[inline]
    pub fn position_at(&self, time: f64) -> DVec2 {
        self.position + (self.velocity + self.acceleration * (0.5 * time)) * time
    }

    #[inline]
    pub fn velocity_at(&self, time: f64) -> DVec2 {
        self.velocity + self.acceleration * time
    }

    /// The same parabola, from `time` on.
    #[inline]
    pub fn later(&self, time: f64) -> Self {
        Self { position: self.position_at(time), velocity: self.velocity_at(time), ..*self }
    }

    /// This path relative to the `other`.
    #[inline]
    pub fn seen_from(&self, other: &Self) -> Self {
        Self {
            position: self.position - other.position,
            velocity: self.velocity - other.velocity,
            acceleration: self.acceleration - other.acceleration,
        }
    }

    /// The bounds of the first `duration` seconds.
    #[inline]
    pub fn bounds(&self, duration: f64) -> Bounds {
        // A parabola strays from its chord by at most a t²/8.
        let bulge = self.acceleration.abs() * (0.125 * duration * duration);
        Bounds::between(self.position, self.position_at(duration)).grown(bulge)
    }

    /// The first time, up to `duration`, at which the path is in `region` or on its edge.
    pub fn first_entry(&self, region: &Bounds, duration: f64) -> Option<f64> {
        self.stays(region, duration).find_map(|(_, stay)| stay).map(|[enters, _]| enters)
    }

    /// Cuts the first `duration` seconds where a coordinate turns back. Gives each stretch's times,
    /// and the times between which the path is in `region` or on its edge.
    pub fn stays(
        &self,
        region: &Bounds,
        duration: f64,
    ) -> impl Iterator<Item = ([f64; 2], Option<[f64; 2]>)> {
        let coordinates = [0, 1].map(|axis| {
            let Self { position, velocity, acceleration } = self;
            Polynomial([position[axis], velocity[axis], 0.5 * acceleration[axis], 0.0, 0.0])
        });
        let [x_turns, y_turns] = coordinates.map(|part| part.monotone_stretches(duration)[0]);
        let cuts = [0.0, x_turns.min(y_turns), x_turns.max(y_turns), duration];
        // Between two cuts each coordinate is monotone, and so is in range for one interval.
        let stay = move |[from, to]: [f64; 2]| {
            let (mut enters, mut leaves) = (from, to);
            for (axis, coordinate) in coordinates.iter().enumerate() {
                let (low, high) = (region.min[axis], region.max[axis]);
                let [first, last] = [from, to].map(|time| coordinate.at(time));
                if !(first.max(last) >= low && first.min(last) <= high) {
                    return None;
                }
                let edge_time = |outside: f64| {
                    let edge = outside.max(low).min(high);
                    (edge != outside).then(|| coordinate.crossing(edge, from, to))
                };
                enters = edge_time(first).map_or(enters, |time| time.max(enters));
                leaves = edge_time(last).map_or(leaves, |time| time.min(leaves));
            }
            (enters <= leaves).then_some([enters, leaves])
        };
        (0..3).map(move |cut| [cuts[cut], cuts[cut + 1]]).map(move |times| (times, stay(times)))
    }

    /// The time at which the speed rises through `limit`, from a start at or below it.
    pub fn time_to_speed(&self, limit: f64) -> f64 {
        let Self { velocity: v, acceleration: a, .. } = *self;
        let excess = [v.dot(v) - limit * limit, 2.0 * v.dot(a), a.dot(a), 0.0, 0.0];
        let slowest = (-v.dot(a) / a.dot(a)).max(0.0);
        Polynomial(excess).crossing(0.0, slowest, slowest + 2.0 * limit / a.length())
    }
}
