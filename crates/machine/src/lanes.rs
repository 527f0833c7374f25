//! The values of 32 lanes, in loops that the compiler vectorises. A wave of 64 lanes is two of these.

use std::ops::Range;

use wide::{i8x16, i16x8, i32x8, u32x4};

/// The lanes that the machine works on at once.
pub const LANES: usize = 32;

/// A 32-bit value in each lane.
pub type Lanes = [u32; LANES];

/// The bit of each lane in a mask.
const BITS: Lanes = {
    let mut bits = [0; LANES];
    let mut lane = 0;
    while lane < LANES {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

/// A vector register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(16))]
pub struct Register {
    /// Its values.
    pub lanes: Lanes,
    /// The lanes whose value comes from something that was never written.
    pub undefined: u32,
}

impl Register {
    /// Zero in every lane.
    pub const ZERO: Self = Self::splat(0);

    /// The same value in every lane.
    #[inline]
    pub const fn splat(value: u32) -> Self {
        Self { lanes: [value; LANES], undefined: 0 }
    }

    /// A register that nothing has written.
    #[inline]
    pub const fn unwritten(garbage: u32) -> Self {
        Self { lanes: [garbage; LANES], undefined: u32::MAX }
    }

    /// Takes the lanes of `mask` from `from`.
    #[inline]
    pub fn merge(&mut self, from: &Self, mask: u32) {
        self.merge_lanes(&from.lanes, from.undefined, mask);
    }

    /// Takes the lanes of `mask` from a register's two parts.
    #[inline]
    pub fn merge_lanes(&mut self, lanes: &Lanes, undefined: u32, mask: u32) {
        self.lanes = if mask == u32::MAX { *lanes } else { select(mask, lanes, &self.lanes) };
        self.undefined = self.undefined & !mask | undefined & mask;
    }
}

/// Makes `lanes` of each register zero.
pub fn clear(registers: &mut [Register], lanes: u32) {
    registers.iter_mut().for_each(|register| register.merge(&Register::ZERO, lanes));
}

/// A mask with each bit spread over a word, which is kept since a warp's mask seldom changes.
#[derive(Clone, Default, PartialEq)]
#[repr(C, align(16))]
pub(crate) struct Stencil {
    words: Lanes,
    mask: u32,
}

impl Stencil {
    /// Copies the lanes of `mask`.
    #[inline(always)]
    pub fn copy(&mut self, mask: u32, from: &Lanes, to: &mut Lanes) {
        if mask == u32::MAX {
            *to = *from;
            return;
        } else if mask != self.mask {
            self.cut(mask);
        }
        *to = each(|lane| to[lane] ^ ((to[lane] ^ from[lane]) & self.words[lane]));
    }

    #[inline(never)]
    fn cut(&mut self, mask: u32) {
        *self = Self { words: each(|lane| u32::from(has(mask, lane)).wrapping_neg()), mask };
    }
}

/// Counts the lanes of a mask. Plain x86-64 has no instruction for that, and a warp's mask seldom changes.
#[derive(Default)]
pub(crate) struct LaneCount {
    mask: u64,
    count: u64,
}

impl LaneCount {
    #[inline(always)]
    pub fn of(&mut self, mask: u64) -> u64 {
        if mask != self.mask {
            *self = Self { mask, count: mask.count_ones().into() };
        }
        self.count
    }
}

/// The result of `value` for each lane.
#[inline(always)]
pub fn each<T: Copy + Default>(mut value: impl FnMut(usize) -> T) -> [T; LANES] {
    let mut values = [T::default(); LANES];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}

/// The mask of the lanes for which `test` holds.
#[inline(always)]
pub fn mask_of(test: impl FnMut(usize) -> bool) -> u32 {
    mask_of_first::<LANES>(test)
}

/// The same for the first `N` lanes, which are one or all.
#[inline(always)]
pub fn mask_of_first<const N: usize>(mut test: impl FnMut(usize) -> bool) -> u32 {
    if N == 1 {
        return test(0).into();
    }
    // Left to itself, the compiler gathers the bits one lane at a time.
    let flags = each(|lane| -i32::from(test(lane % N)));
    let groups = flags.as_chunks().0;
    let eight = |at: usize| i16x8::from_i32x8_saturate(i32x8::from_array(groups[at]));
    let sixteen = |at: usize| i8x16::from_i16x16_saturate(wide::bytemuck::cast([eight(at), eight(at + 1)]));
    sixteen(0).to_bitmask() | (sixteen(2).to_bitmask() << 16)
}

/// Each value that some of `lanes` hold, with those lanes.
pub fn groups<T: Copy + PartialEq>(mut lanes: u32, values: &[T; LANES]) -> impl Iterator<Item = (T, u32)> {
    std::iter::from_fn(move || {
        let value = *values.get(lanes.trailing_zeros() as usize)?;
        let alike = lanes & mask_of(|lane| values[lane] == value);
        lanes &= !alike;
        Some((value, alike))
    })
}

/// Whether `mask` has `lane`, in a form that vectorises.
#[inline(always)]
pub fn has(mask: u32, lane: usize) -> bool {
    mask & BITS[lane] != 0
}

/// `set` in the lanes of `mask`, and `clear` in the others.
#[inline]
pub fn select<const N: usize>(mask: u32, set: &[u32; N], clear: &[u32; N]) -> [u32; N] {
    std::array::from_fn(|lane| {
        let chosen = u32::from(has(mask, lane)).wrapping_neg();
        set[lane] & chosen | clear[lane] & !chosen
    })
}

/// `start + lane * step`, which wraps around. Plain x86-64 cannot multiply words in a vector, so this adds.
#[inline(always)]
pub fn ramp(start: u32, step: u32) -> Lanes {
    let mut next = u32x4::from_array([0, 1, 2, 3].map(|lane: u32| start.wrapping_add(step.wrapping_mul(lane))));
    let mut lanes = [0; LANES];
    for group in lanes.as_chunks_mut().0 {
        *group = next.to_array();
        next += u32x4::splat(step.wrapping_mul(4));
    }
    lanes
}

/// From the lowest lane of `mask` to its highest.
#[inline(always)]
pub fn span_of(mask: u32) -> Range<usize> {
    mask.trailing_zeros() as usize..LANES - mask.leading_zeros() as usize
}

/// Whether `mask` has every lane of that span.
#[inline(always)]
pub fn are_neighbours(mask: u32) -> bool {
    mask.wrapping_add(mask & mask.wrapping_neg()) & mask == 0
}

/// The lanes of `mask`, from the lowest.
#[inline]
pub fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
