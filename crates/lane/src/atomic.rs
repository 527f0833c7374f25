//! What each atomic operation leaves in memory.

use crate::float::{Format, Rounding};

/// How an atomic operation joins its operand with what is in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "most variants are named for what they do")]
pub enum Atomic {
    Add,
    Sub,
    And,
    Or,
    Xor,
    MinSigned,
    MaxSigned,
    MinUnsigned,
    MaxUnsigned,
    /// Counts up, and starts again at zero after the operand.
    Increment,
    /// Counts down, and starts again at the operand after zero.
    Decrement,
    Exchange,
    CompareSwap,
    /// The three float operations work on each element, if the access is wider than their format.
    FloatAdd(Format),
    FloatMin(Format),
    FloatMax(Format),
}

impl Atomic {
    /// The new contents of a location of 2, 4 or 8 bytes. Only [`Self::CompareSwap`] reads `compare`.
    pub fn apply(self, old: u64, value: u64, compare: u64, bytes: usize) -> u64 {
        let bits = 8 * bytes as u32;
        let mask = u64::MAX >> (64 - bits);
        let old = old & mask;
        let value = value & mask;
        let signed = |x: u64| (x << (64 - bits)) as i64 >> (64 - bits);
        let each = |format: Format, operation: fn(Format, u64, u64) -> u64| {
            let element = |x: u64, at: u32| (x >> at) & format.mask();
            let places = (0..bits).step_by(format.bits() as usize);
            places.fold(0, |all, at| all | (operation(format, element(old, at), element(value, at)) << at))
        };
        mask & match self {
            Self::Add => old.wrapping_add(value),
            Self::Sub => old.wrapping_sub(value),
            Self::And => old & value,
            Self::Or => old | value,
            Self::Xor => old ^ value,
            Self::MinSigned => signed(old).min(signed(value)) as u64,
            Self::MaxSigned => signed(old).max(signed(value)) as u64,
            Self::MinUnsigned => old.min(value),
            Self::MaxUnsigned => old.max(value),
            Self::Increment if old >= value => 0,
            Self::Increment => old + 1,
            Self::Decrement if old == 0 || old > value => value,
            Self::Decrement => old - 1,
            Self::CompareSwap if old != compare & mask => old,
            Self::Exchange | Self::CompareSwap => value,
            Self::FloatAdd(format) => each(format, |format, a, b| format.add(a, b, Rounding::Nearest)),
            Self::FloatMin(format) => each(format, Format::min),
            Self::FloatMax(format) => each(format, Format::max),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Format::{F16, F32};

    #[test]
    fn atomics_follow_the_cuda_programming_guide() {
        let word = |atomic: Atomic, old, value| atomic.apply(old, value, 7, 4);
        assert_eq!(word(Atomic::Add, 0xffff_ffff, 2), 1);
        assert_eq!(word(Atomic::Sub, 1, 2), 0xffff_ffff);
        assert_eq!(
            [word(Atomic::MinSigned, 0xffff_ffff, 2), word(Atomic::MinUnsigned, 0xffff_ffff, 2)],
            [0xffff_ffff, 2]
        );
        assert_eq!(Atomic::MaxSigned.apply(0xffff_ffff, 2, 0, 8), 0xffff_ffff);
        assert_eq!([4, 5, 6].map(|old| word(Atomic::Increment, old, 5)), [5, 0, 0]);
        assert_eq!([0, 5, 6].map(|old| word(Atomic::Decrement, old, 5)), [5, 4, 5]);
        assert_eq!([7, 8].map(|old| word(Atomic::CompareSwap, old, 1)), [1, 8]);
        assert_eq!(
            word(Atomic::FloatAdd(F32), 1.5_f32.to_bits().into(), 2.0_f32.to_bits().into()),
            u64::from(3.5_f32.to_bits())
        );
        assert_eq!(word(Atomic::FloatAdd(F16), 0x3c00_4000, 0x3c00_4000), 0x4000_4400);
    }
}
