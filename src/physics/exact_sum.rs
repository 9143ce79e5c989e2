//! Sums that do not depend on the order of their terms, and a maximum that is the same on every processor.
//!
//! Rounding that favours whichever body comes first is enough to spoil a symmetric scene within
//! seconds. Terms that are first rounded to a common grid add up with no rounding at all.

/// A grid that is just fine enough for a sum to be exact.
#[derive(Clone, Copy)]
pub(crate) struct Quantum {
    /// Adding and then subtracting this number rounds a term to the grid.
    shifter: f64,
}

impl Quantum {
    /// Makes the grid for up to `count` terms, none of whose magnitudes exceeds `largest`.
    #[inline]
    pub fn new(largest: f64, count: usize) -> Self {
        let exponent = (largest * count.max(2) as f64).to_bits() >> 52;
        Self { shifter: 1.5 * f64::from_bits((exponent + 1) << 52) }
    }

    pub fn spacing(self) -> f64 {
        self.shifter * f64::EPSILON
    }

    #[inline]
    pub fn round(self, term: f64) -> f64 {
        (term + self.shifter) - self.shifter
    }
}

#[inline]
pub(crate) fn exact_sum(terms: impl Iterator<Item = f64> + Clone) -> f64 {
    let widen = |(largest, count), term: f64| (larger(term.abs(), largest), count + 1);
    let (largest, count) = terms.clone().fold((0.0, 0), widen);
    let quantum = Quantum::new(largest, count);
    terms.map(|term| quantum.round(term)).sum()
}

/// Unlike `f64::max`, this is one instruction, and gives the same signed zero on every processor.
#[inline(always)]
pub(crate) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[test]
fn neither_order_nor_sign_changes_the_digits() {
    let terms = [0.1, 1e-9, -0.7, 0.3, 2.5e-3, 0.7, 0.2];
    let sum = exact_sum(terms.into_iter());
    assert_eq!(sum, exact_sum(terms.into_iter().rev()));
    assert_eq!(sum, -exact_sum(terms.into_iter().map(|term| -term)));
    assert!((sum - 0.602_500_001).abs() < 1e-14);
}
