//! A histogram of sizes. It only counts, so it does not depend on the order of the bodies.

/// Each doubling has eight bins, from a quarter of a millimetre to a million metres.
const BINS: usize = 256;
const SMALLEST: f64 = 1.0 / 4096.0;
/// The bits of an `f64` below its exponent and the first three of its fraction.
const SHIFT: u32 = 49;

#[derive(Clone, Copy)]
pub(crate) struct SizeHistogram([u32; BINS]);

impl Default for SizeHistogram {
    fn default() -> Self {
        Self([0; BINS])
    }
}

impl SizeHistogram {
    #[inline]
    pub fn add(&mut self, size: f64) {
        let bin = (size.to_bits() >> SHIFT).saturating_sub(SMALLEST.to_bits() >> SHIFT);
        self.0[bin.min(BINS as u64 - 1) as usize] += 1;
    }

    /// A size that this `share` of the added sizes do not exceed.
    pub fn quantile(&self, share: f64) -> f64 {
        let wanted = share * self.0.iter().map(|&count| f64::from(count)).sum::<f64>();
        let mut passed = 0.0;
        let bin = self.0.iter().position(|&count| {
            passed += f64::from(count);
            passed >= wanted
        });
        f64::from_bits(SMALLEST.to_bits() + ((bin.unwrap_or(0) as u64 + 1) << SHIFT))
    }
}
