//! Moves rounded results by a unit in the last place, as [`Launch::noise`](crate::Launch::noise) asks.

use warpwave_lane::Format;

/// The seeds from this one on also move most results that only look exact.
const GENTLE_SEEDS: u32 = 4;

/// How the results of one instruction move. Equal ones move alike within a run.
#[derive(Clone, Copy)]
pub(crate) struct Noise {
    key: u64,
    /// How many thirds of its fraction must be zero for a result to count as exact.
    exact_thirds: u32,
}

impl Noise {
    #[inline]
    pub fn new(seed: u32, instruction: u32) -> Self {
        let key = ((u64::from(instruction) << 32) | u64::from(seed)).wrapping_mul(0x2545_f491_4f6c_dd1d);
        Self { key, exact_thirds: if seed < GENTLE_SEEDS { 1 } else { 2 } }
    }

    /// A sum, a product or a function's value, moved. Its way is random, so this has no branch.
    #[inline(always)]
    pub fn moved(self, format: Format, bits: u64) -> u64 {
        // A value whose last third of a fraction is zero was probably exact, but one float in 128 ends so by chance.
        // In the binade where the last place is 1, libraries round to whole numbers on purpose.
        let is_exact = bits & !(u64::MAX << (self.exact_thirds * format.fraction_bits() / 3)) == 0;
        let rounds_to_whole = format.exponent_field(bits) == format.bias() + format.fraction_bits() as i32;
        let moves = !is_exact & !rounds_to_whole & format.is_finite(bits);
        let mixed = (bits ^ self.key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let rises = (mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 63;
        bits.wrapping_add((2 * rises).wrapping_sub(1) & u64::from(moves).wrapping_neg())
    }
}
