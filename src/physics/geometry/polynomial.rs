//! Polynomials up to degree four: the gap between a parabola and a line or a circle.

/// Coefficients, from the constant term up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Polynomial(pub [f64; 5]);

impl Polynomial {
    #[inline]
    pub fn at(&self, t: f64) -> f64 {
        let [c0, c1, c2, c3, c4] = self.0;
        c0 + t * (c1 + t * (c2 + t * (c3 + t * c4)))
    }

    /// A lower bound on the polynomial between 0 and `end`.
    #[inline]
    pub fn floor(&self, end: f64) -> f64 {
        let [c0, c1, c2, c3, c4] = self.0;
        Self([c0, c1.min(0.0), c2.min(0.0), c3.min(0.0), c4.min(0.0)]).at(end)
    }

    fn derivative(&self) -> Self {
        let [_, c1, c2, c3, c4] = self.0;
        Self([c1, 2.0 * c2, 3.0 * c3, 4.0 * c4, 0.0])
    }

    fn is_quadratic(&self) -> bool {
        self.0[3] == 0.0 && self.0[4] == 0.0
    }

    /// Cuts `0..end` into stretches that only rise or only fall. Returns where each one ends;
    /// unused entries repeat `end`.
    pub fn monotone_stretches(&self, end: f64) -> [f64; 4] {
        let mut ends = [end; 4];
        if self.is_quadratic() {
            let vertex = -0.5 * self.0[1] / self.0[2];
            if vertex > 0.0 && vertex < end {
                ends[0] = vertex;
            }
            return ends;
        }
        // The slope changes sign at most once in each of its own monotone stretches.
        let slope = self.derivative();
        let (mut from, mut found) = (0.0, 0);
        for to in slope.monotone_stretches(end) {
            if (slope.at(from) < 0.0) != (slope.at(to) < 0.0) {
                ends[found] = slope.crossing(0.0, from, to);
                found += 1;
            }
            from = to;
        }
        ends
    }

    /// Finds where the polynomial passes `level`, within a monotone stretch that contains the crossing.
    pub fn crossing(&self, level: f64, from: f64, to: f64) -> f64 {
        let falling = self.at(to) < self.at(from);
        if self.is_quadratic() {
            let (c, b, a) = (self.0[0] - level, self.0[1], self.0[2]);
            let root = (b * b - 4.0 * a * c).max(0.0).sqrt();
            // The slope at the crossing is ±root. Of the two equal formulas, take the one that
            // adds like signs, because the other loses its digits.
            let slope = if falling { -root } else { root };
            let t = if b * slope > 0.0 { -2.0 * c / (b + slope) } else { (slope - b) / (2.0 * a) };
            return t.max(from).min(to);
        }
        // Newton's method, held inside a shrinking bracket.
        let slope = self.derivative();
        let magnitude = Self(self.0.map(f64::abs));
        let (mut low, mut high) = (from, to);
        let mut t = 0.5 * (low + high);
        for _ in 0..100 {
            let excess = self.at(t) - level;
            if (excess > 0.0) == falling {
                low = t;
            } else {
                high = t;
            }
            let newton = t - excess / slope.at(t);
            // Near the root, rounding in the sum decides the sign, and more steps gain nothing.
            if excess.abs() <= f64::EPSILON * magnitude.at(t) || high - low <= f64::EPSILON * to {
                break;
            }
            t = if newton > low && newton < high { newton } else { 0.5 * (low + high) };
        }
        t
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_all_four_roots_of_a_quartic() {
        // (t - 1)(t - 2)(t - 3)(t - 4)
        let quartic = Polynomial([24.0, -50.0, 35.0, -10.0, 1.0]);
        let mut from = 0.0;
        for (to, root) in quartic.monotone_stretches(5.0).into_iter().zip([1.0, 2.0, 3.0, 4.0]) {
            assert!((quartic.crossing(0.0, from, to) - root).abs() < 1e-13);
            from = to;
        }
    }

    #[test]
    fn a_nearly_linear_quadratic_keeps_its_digits() {
        let gap = Polynomial([1.0, -2.0, 1e-18, 0.0, 0.0]);
        assert_eq!(gap.crossing(0.0, 0.0, 1.0), 0.5);
    }
}
