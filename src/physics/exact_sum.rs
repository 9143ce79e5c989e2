//! Sums that do not depend on the order of their terms, and a maximum that is the same on every processor.
//!
//! Rounding that favours whichever body comes first is enough to spoil a symmetric scene within
//! seconds. Terms that are first rounded to a common grid add up with no rounding at all.

use std::ops::{Add, Sub};

use super::Threads;

/// The number of terms in one piece of parallel work.
const TERM_CHUNK: usize = 1024;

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

    /// In single precision, the same number rounds to a grid that suits that.
    #[inline]
    pub fn shifter(self) -> f64 {
        self.shifter
    }

    #[inline(always)]
    pub fn round<T: Add<f64, Output = T> + Sub<f64, Output = T>>(self, term: T) -> T {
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

/// A buffer for the terms of a long sum.
#[derive(Default)]
pub(crate) struct Terms(Vec<f64>);

impl Terms {
    /// The [`exact_sum`] of `count` terms, each of which is worked out once, on any of the `threads`.
    pub fn sum(
        &mut self,
        count: usize,
        term: impl Fn(usize) -> f64 + Sync,
        threads: &Threads,
    ) -> f64 {
        self.sum_some(count, |index| Some(term(index)), threads)
    }

    /// As [`Self::sum`], for the terms that there are.
    pub fn sum_some(
        &mut self,
        count: usize,
        term: impl Fn(usize) -> Option<f64> + Sync,
        threads: &Threads,
    ) -> f64 {
        self.0.resize(count, 0.0);
        let both = |a: (f64, usize), b: (f64, usize)| (larger(b.0, a.0), a.1 + b.1);
        let fill = |(number, terms): (usize, &mut [f64])| {
            let sizes = terms.iter_mut().zip(number * TERM_CHUNK..).map(|(own, index)| {
                let term = term(index);
                *own = term.unwrap_or(0.0);
                (own.abs(), usize::from(term.is_some()))
            });
            sizes.fold((0.0, 0), both)
        };
        let (largest, count) = threads.fold(self.0.chunks_mut(TERM_CHUNK).enumerate(), fill, both);
        let quantum = Quantum::new(largest, count);
        self.0.iter().map(|&term| quantum.round(term)).sum()
    }
}

/// Unlike `f64::max`, this is one instruction, and gives the same signed zero on every processor.
#[inline(always)]
pub(crate) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[test]
fn neither_order_nor_sign_changes_the_digits() {
    let terms = [0.1, 1e-9, -0.7, 0.3, 2.5e-3, 0.7, 0.2];
    let sum = exact_sum(terms.into_iter());
    assert_eq!(sum, exact_sum(terms.into_iter().rev()));
    assert_eq!(sum, -exact_sum(terms.into_iter().map(|term| -term)));
    assert!((sum - 0.602_500_001).abs() < 1e-14);
}
