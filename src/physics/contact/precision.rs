//! The two kinds of number that an iteration runs in, and how each fills a vector register.
//!
//! Every function that takes a `Simd` must be inlined, or it is compiled without its instructions.

use std::ops::{Add, IndexMut, Mul};

use fearless_simd::{f32x4, f32x8, f64x2, f64x4, prelude::*};

/// One register's worth of numbers, in memory.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Column<R: Real>(pub R::Array);

impl<R: Real> Column<R> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> R::Lanes<S> {
        R::Lanes::from_slice(simd, self.0.as_ref())
    }

    #[inline(always)]
    pub fn of<S: Simd>(lanes: R::Lanes<S>) -> Self {
        let mut column = Self::default();
        lanes.store_slice(column.0.as_mut());
        column
    }

    #[inline(always)]
    pub fn numbers(columns: &mut [Self]) -> &mut [R] {
        // SAFETY: a column is that many numbers, with no padding.
        unsafe {
            std::slice::from_raw_parts_mut(columns.as_mut_ptr().cast(), R::LANES * columns.len())
        }
    }
}

/// A body has a pair of numbers, x and y, or with friction a quad, which adds a surface speed and
/// padding. They are gathered in the order that takes the fewest instructions to turn into lanes.
pub(super) trait Real:
    Copy + Default + Send + Sync + Add<Output = Self> + Mul<Output = Self> + Into<f64>
{
    const LANES: usize;
    /// By lane, the place of its pair.
    const PAIRS: &[usize];
    /// By lane, the place of its four numbers.
    const QUADS: &[usize];
    /// Whether the unknowns are corrections to the warm start, which is kept in double precision.
    /// Single precision would otherwise be too coarse for the loads in a deep pile.
    const IS_CORRECTION: bool;
    const EPSILON: f64;
    type Array: Copy
        + Default
        + Send
        + Sync
        + IndexMut<usize, Output = Self>
        + AsRef<[Self]>
        + AsMut<[Self]>;
    /// For each lane's body, in the order of [`Self::PAIRS`], the index of its first number.
    type Offsets: Copy + Default + Send + Sync + AsRef<[u32]> + AsMut<[u32]>;
    type Lanes<S: Simd>: SimdFloat<S, Element = Self, Mask: Select<Self::Lanes<S>>>;

    fn of(number: f64) -> Self;
    fn pair<S: Simd>(first: Self::Lanes<S>, second: Self::Lanes<S>) -> [Self::Lanes<S>; 2];
    fn unpair<S: Simd>(pairs: [Self::Lanes<S>; 2]) -> [Self::Lanes<S>; 2];

    /// # Safety
    /// There must be a pair at each of the `offsets` from `numbers`.
    unsafe fn gather_pairs<S: Simd>(
        simd: S,
        numbers: *const Self,
        offsets: &Self::Offsets,
    ) -> [Self::Lanes<S>; 2];

    fn add_pair<S: Simd, const SUBTRACTS: bool>(simd: S, sum: &mut [Self; 2], term: [Self; 2]);

    /// Turns four registers of bodies, in the order of [`Self::QUADS`], into a register of each of a
    /// body's numbers, and back.
    fn transpose<S: Simd>(rows: [Self::Lanes<S>; 4]) -> [Self::Lanes<S>; 4];

    /// # Safety
    /// There must be four numbers at each of the `offsets` from `numbers`.
    unsafe fn gather_quads<S: Simd>(
        simd: S,
        numbers: *const Self,
        offsets: &Self::Offsets,
    ) -> [Self::Lanes<S>; 4];

    /// Adds `term` times `signs`.
    fn add_quad<S: Simd>(simd: S, sum: &mut [Self; 4], term: [Self; 4], signs: [Self; 4]);
}

impl Real for f64 {
    const LANES: usize = 4;
    const PAIRS: &[usize] = &[0, 2, 1, 3];
    const QUADS: &[usize] = &[0, 1, 2, 3];
    const IS_CORRECTION: bool = false;
    const EPSILON: f64 = f64::EPSILON;
    type Array = [f64; 4];
    type Offsets = [u32; 4];
    type Lanes<S: Simd> = f64x4<S>;

    #[inline(always)]
    fn of(number: f64) -> Self {
        number
    }

    #[inline(always)]
    fn pair<S: Simd>(first: f64x4<S>, second: f64x4<S>) -> [f64x4<S>; 2] {
        let ((a, b), (c, d)) = (first.split(), second.split());
        [a.zip_low(c).combine(b.zip_low(d)), a.zip_high(c).combine(b.zip_high(d))]
    }

    #[inline(always)]
    fn unpair<S: Simd>([low, high]: [f64x4<S>; 2]) -> [f64x4<S>; 2] {
        Self::pair(low, high)
    }

    #[inline(always)]
    unsafe fn gather_pairs<S: Simd>(
        simd: S,
        numbers: *const f64,
        offsets: &[u32; 4],
    ) -> [f64x4<S>; 2] {
        // SAFETY: the caller answers for the offsets.
        let [a, b, c, d]: [[f64; 2]; 4] =
            offsets.map(|it| unsafe { *numbers.add(it as usize).cast() });
        let (a, c) = (f64x2::simd_from(simd, a), f64x2::simd_from(simd, c));
        [a.combine(f64x2::simd_from(simd, b)), c.combine(f64x2::simd_from(simd, d))]
    }

    #[inline(always)]
    fn add_pair<S: Simd, const SUBTRACTS: bool>(simd: S, sum: &mut [f64; 2], term: [f64; 2]) {
        let (old, term) = (f64x2::simd_from(simd, *sum), f64x2::simd_from(simd, term));
        *sum = if SUBTRACTS { old - term } else { old + term }.into();
    }

    #[inline(always)]
    fn transpose<S: Simd>([a, b, c, d]: [f64x4<S>; 4]) -> [f64x4<S>; 4] {
        let ([a, b], [c, d]) = (Self::pair(a, b), Self::pair(c, d));
        let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
        [a.0.combine(c.0), b.0.combine(d.0), a.1.combine(c.1), b.1.combine(d.1)]
    }

    #[inline(always)]
    unsafe fn gather_quads<S: Simd>(
        simd: S,
        numbers: *const f64,
        offsets: &[u32; 4],
    ) -> [f64x4<S>; 4] {
        let mut rows = [f64x4::splat(simd, 0.0); 4];
        for (row, &place) in rows.iter_mut().zip(Self::PAIRS) {
            // SAFETY: the caller answers for the offsets.
            let quad: [f64; 4] = unsafe { *numbers.add(offsets[place] as usize).cast() };
            *row = quad.simd_into(simd);
        }
        rows
    }

    #[inline(always)]
    fn add_quad<S: Simd>(simd: S, sum: &mut [f64; 4], term: [f64; 4], signs: [f64; 4]) {
        let term = f64x4::simd_from(simd, term) * f64x4::simd_from(simd, signs);
        *sum = (f64x4::simd_from(simd, *sum) + term).into();
    }
}

impl Real for f32 {
    const LANES: usize = 8;
    const PAIRS: &[usize] = &[0, 1, 4, 5, 2, 3, 6, 7];
    const QUADS: &[usize] = &[0, 2, 4, 6, 1, 3, 5, 7];
    const IS_CORRECTION: bool = true;
    const EPSILON: f64 = f32::EPSILON as f64;
    type Array = [f32; 8];
    type Offsets = [u32; 8];
    type Lanes<S: Simd> = f32x8<S>;

    #[inline(always)]
    fn of(number: f64) -> Self {
        number as f32
    }

    #[inline(always)]
    fn pair<S: Simd>(first: f32x8<S>, second: f32x8<S>) -> [f32x8<S>; 2] {
        let ((a, b), (c, d)) = (first.split(), second.split());
        [a.zip_low(c).combine(b.zip_low(d)), a.zip_high(c).combine(b.zip_high(d))]
    }

    #[inline(always)]
    fn unpair<S: Simd>([low, high]: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
        let ((a, b), (c, d)) = (low.split(), high.split());
        [a.unzip_low(c).combine(b.unzip_low(d)), a.unzip_high(c).combine(b.unzip_high(d))]
    }

    #[inline(always)]
    unsafe fn gather_pairs<S: Simd>(
        simd: S,
        numbers: *const f32,
        offsets: &[u32; 8],
    ) -> [f32x8<S>; 2] {
        // SAFETY: the caller answers for the offsets.
        let [a, b, c, d, e, f, g, h] =
            offsets.map(|it| unsafe { whole(&*numbers.add(it as usize).cast()) });
        [
            f64x4::simd_from(simd, [a, b, c, d]).bitcast(),
            f64x4::simd_from(simd, [e, f, g, h]).bitcast(),
        ]
    }

    #[inline(always)]
    fn add_pair<S: Simd, const SUBTRACTS: bool>(simd: S, sum: &mut [f32; 2], term: [f32; 2]) {
        let old: f32x4<S> = f64x2::simd_from(simd, [whole(sum), 0.0]).bitcast();
        let term: f32x4<S> = f64x2::simd_from(simd, [whole(&term), 0.0]).bitcast();
        let [x, y, ..]: [f32; 4] = if SUBTRACTS { old - term } else { old + term }.into();
        *sum = [x, y];
    }

    #[inline(always)]
    fn transpose<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
        let ([a, c], [b, d]) = (Self::pair(a, c), Self::pair(b, d));
        let ([a, b], [c, d]) = (Self::pair(a, b), Self::pair(c, d));
        [a, b, c, d]
    }

    #[inline(always)]
    unsafe fn gather_quads<S: Simd>(
        simd: S,
        numbers: *const f32,
        offsets: &[u32; 8],
    ) -> [f32x8<S>; 4] {
        let mut rows = [f32x8::splat(simd, 0.0); 4];
        for (lane, row) in rows.iter_mut().enumerate() {
            let (low, high) =
                (offsets[Self::PAIRS[lane]] as usize, offsets[Self::PAIRS[lane + 4]] as usize);
            // SAFETY: the caller answers for the offsets.
            let (low, high): ([f32; 4], [f32; 4]) =
                unsafe { (*numbers.add(low).cast(), *numbers.add(high).cast()) };
            *row = f32x4::simd_from(simd, low).combine(f32x4::simd_from(simd, high));
        }
        rows
    }

    #[inline(always)]
    fn add_quad<S: Simd>(simd: S, sum: &mut [f32; 4], term: [f32; 4], signs: [f32; 4]) {
        let term = f32x4::simd_from(simd, term) * f32x4::simd_from(simd, signs);
        *sum = (f32x4::simd_from(simd, *sum) + term).into();
    }
}

/// The bits of a pair as one number, which one instruction moves.
#[inline(always)]
fn whole(pair: &[f32; 2]) -> f64 {
    // SAFETY: the sizes are equal, and any bits are an `f64`.
    unsafe { pair.as_ptr().cast::<f64>().read_unaligned() }
}
