//! The registers of one warp.

use warpwave_lane::{LaneCode, Mask, MaskDst, Src};

use super::plan::{CodePlan, MaskSlot, first_constant, zero_slot};
use crate::lanes::{LANES, Lanes, Register, Stencil};
use crate::pooled::{Pool, Pooled};

thread_local! {
    static VECTOR_LISTS: Pool<Register> = const { Pool::new(Vec::new()) };
    static SCALAR_LISTS: Pool<ScalarRegister> = const { Pool::new(Vec::new()) };
}

/// One or two scalar registers, or a mask. A mask is defined lane by lane, so each bit is followed for itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bits {
    pub bits: u64,
    /// Those that come from something that was never written.
    pub undefined: u64,
}

impl Bits {
    #[inline]
    pub const fn new(bits: u64) -> Self {
        Self { bits, undefined: 0 }
    }

    /// The value of one lane of a vector register.
    #[inline]
    pub fn of_lane(register: &Register, lane: usize) -> Self {
        let undefined = ((register.undefined >> lane) & 1).wrapping_neg();
        Self { bits: register.lanes[lane].into(), undefined: undefined.into() }
    }

    /// The lower or the upper word.
    #[inline]
    pub fn word(self, word: usize) -> Self {
        let part = |both: u64| (both >> (32 * word)) & u64::from(u32::MAX);
        Self { bits: part(self.bits), undefined: part(self.undefined) }
    }

    /// The lower word in every lane.
    #[inline]
    pub fn splat(self) -> Register {
        Register { lanes: [self.bits as u32; LANES], undefined: if self.undefined as u32 == 0 { 0 } else { u32::MAX } }
    }

    /// Bit 0 in all bits of a word.
    #[inline]
    pub fn spread(self) -> Self {
        let spread = |bits: u64| (bits as u32 & 1).wrapping_neg().into();
        Self { bits: spread(self.bits), undefined: spread(self.undefined) }
    }

    /// The value, which is undefined if it is not certain which `lanes` ran.
    #[inline]
    pub fn unless_sure(self, lanes: Self) -> Self {
        if lanes.undefined == 0 { self } else { Self { undefined: u64::MAX, ..self } }
    }

    /// For a mask, the halves of the warp in which a lane runs or may run, each with its word.
    #[inline]
    pub fn halves(self) -> impl Iterator<Item = (usize, Self)> {
        let mut left = self.bits | self.undefined;
        std::iter::from_fn(move || {
            let half = (left != 0).then_some(usize::from(left as u32 == 0))?;
            left &= if half == 0 { u64::MAX << 32 } else { 0 };
            Some((half, self.word(half)))
        })
    }

    /// The word of a mask for one half of the warp, as a mask for the whole.
    #[inline]
    pub fn in_half(self, half: u8) -> Self {
        Self { bits: self.bits << (32 * half), undefined: self.undefined << (32 * half) }
    }

    /// Adds the word of one half of the warp.
    #[inline]
    pub fn add_half(&mut self, half: usize, bits: u32, undefined: u32) {
        self.bits |= u64::from(bits) << (32 * half);
        self.undefined |= u64::from(undefined) << (32 * half);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct ScalarRegister {
    pub bits: u32,
    pub undefined: u32,
}

impl From<ScalarRegister> for Bits {
    #[inline(always)]
    fn from(word: ScalarRegister) -> Self {
        Self { bits: word.bits.into(), undefined: word.undefined.into() }
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct RegisterFile {
    /// All registers of lanes 0 to 31, then those of lanes 32 to 63, and then the slots that the [`CodePlan`] adds.
    vectors: Pooled<Register>,
    vectors_per_half: usize,
    first_spare: usize,
    /// The registers, and then the constants.
    scalars: Pooled<ScalarRegister>,
    /// A bit for each lane of the warp.
    all_lanes: u64,
    halves: u16,
    stencil: Stencil,
}

impl RegisterFile {
    /// Registers that hold `garbage`, and count as unwritten.
    pub fn new(code: &LaneCode, plan: &CodePlan, garbage: u32) -> Self {
        let halves = code.warp_size as usize / LANES;
        let mut vectors = Pooled::new(&VECTOR_LISTS);
        vectors.resize(plan.vector_slots, Register::unwritten(garbage));
        vectors[zero_slot(code)] = Register::ZERO;
        let mut scalars = Pooled::new(&SCALAR_LISTS);
        scalars.resize(first_constant(code), ScalarRegister { bits: garbage, undefined: u32::MAX });
        scalars.extend(plan.constants.iter().map(|&bits| ScalarRegister { bits, undefined: 0 }));
        Self {
            vectors,
            vectors_per_half: code.vectors.into(),
            first_spare: zero_slot(code) + 1,
            scalars,
            all_lanes: u64::MAX >> (64 - code.warp_size),
            halves: halves as u16,
            stencil: Stencil::default(),
        }
    }

    /// The words of a mask.
    #[inline]
    pub fn halves(&self) -> u16 {
        self.halves
    }

    #[inline(always)]
    fn scalar_pair(&self, first: u16) -> Bits {
        let pair = &self.scalars[first.into()..][..2];
        let join = |lower: u32, upper: u32| u64::from(lower) | (u64::from(upper) << 32);
        Bits { bits: join(pair[0].bits, pair[1].bits), undefined: join(pair[0].undefined, pair[1].undefined) }
    }

    #[inline(always)]
    pub fn scalar(&self, first: u16, words: u16) -> Bits {
        if words > 1 {
            return self.scalar_pair(first);
        }
        self.scalars[usize::from(first)].into()
    }

    #[inline(always)]
    pub(super) fn scalar_slot(&self, slot: u32) -> &ScalarRegister {
        &self.scalars[slot as usize]
    }

    #[inline(always)]
    pub(super) fn vector_slot(&self, slot: u32) -> &Register {
        &self.vectors[slot as usize]
    }

    /// Puts each of these scalar slots in all lanes of a spare vector slot.
    #[inline(always)]
    pub(super) fn spread(&mut self, slots: &[u32]) {
        for (index, &slot) in slots.iter().enumerate() {
            let spare = &mut self.vectors[self.first_spare + index];
            let ScalarRegister { bits, undefined } = self.scalars[slot as usize];
            spare.lanes = [bits; LANES];
            spare.undefined = u32::from(undefined != 0).wrapping_neg();
        }
    }

    #[inline(always)]
    pub(super) fn mask_word(&self, mask: MaskSlot) -> ScalarRegister {
        let held = *self.scalar_slot(mask.slot);
        ScalarRegister { bits: held.bits ^ mask.flip, ..held }
    }

    #[inline(always)]
    pub fn set_scalar(&mut self, first: u16, words: u16, value: Bits) {
        let word = |value: Bits| ScalarRegister { bits: value.bits as u32, undefined: value.undefined as u32 };
        self.scalars[usize::from(first)] = word(value);
        if words > 1 {
            self.scalars[usize::from(first) + 1] = word(value.word(1));
        }
    }

    /// Up to two words that all lanes share. A vector gives those of lane 0.
    #[inline(always)]
    pub fn uniform(&self, source: Src, words: u16) -> Bits {
        match source {
            Src::Scalar(first) => self.scalar(first, words),
            Src::Constant(bits) => Bits::new(if words > 1 { bits } else { bits & u64::from(u32::MAX) }),
            Src::Vector(_) => self.of_lane(source, words, 0),
        }
    }

    /// Up to two words in one lane of the warp.
    #[inline(never)]
    pub fn of_lane(&self, source: Src, words: u16, lane: usize) -> Bits {
        let Src::Vector(first) = source else { return self.uniform(source, words) };
        let mut value = Bits::default();
        for (word, register) in self.vectors(first, lane / LANES, words.into()).iter().enumerate() {
            let part = Bits::of_lane(register, lane % LANES);
            value.add_half(word, part.bits as u32, part.undefined as u32);
        }
        value
    }

    #[inline(always)]
    pub fn mask(&self, mask: Mask) -> Bits {
        let held = mask.register.map_or(Bits::new(self.all_lanes), |first| self.scalar(first, self.halves));
        Bits { bits: if mask.is_negated { held.bits ^ self.all_lanes } else { held.bits }, ..held }
    }

    /// Writes a condition that `lanes` have computed.
    #[inline]
    pub fn set_mask(&mut self, result: MaskDst, value: Bits, lanes: Bits) {
        for half in 0..self.halves as u8 {
            self.set_mask_word(result, half, value.word(half.into()), lanes.word(half.into()));
        }
    }

    /// The same for one half of the warp.
    #[inline(always)]
    pub(super) fn set_mask_word(&mut self, result: MaskDst, half: u8, value: Bits, lanes: Bits) {
        let Some(first) = result.register() else { return };
        let word = &mut self.scalars[usize::from(first) + usize::from(half)];
        let kept = if result == MaskDst::Merged(first) { !lanes.bits as u32 } else { 0 };
        word.bits = (word.bits & kept) | (value.bits & lanes.bits) as u32;
        word.undefined = (word.undefined & kept) | ((value.undefined & lanes.bits) | lanes.undefined) as u32;
    }

    /// Writes a condition that was computed once, and is bit 0 of `value`.
    #[inline]
    pub fn set_uniform_mask(&mut self, result: MaskDst, value: Bits, lanes: Bits) {
        if let Some(register) = result.register() {
            self.set_scalar(register, 1, value.spread().unless_sure(lanes));
        }
    }

    #[inline(always)]
    pub fn vector(&self, number: u16, half: usize) -> &Register {
        &self.vectors[half * self.vectors_per_half + usize::from(number)]
    }

    #[inline(always)]
    pub fn vector_mut(&mut self, number: u16, half: usize) -> &mut Register {
        &mut self.vectors[half * self.vectors_per_half + usize::from(number)]
    }

    #[inline(always)]
    pub fn vectors(&self, first: u16, half: usize, count: usize) -> &[Register] {
        &self.vectors[half * self.vectors_per_half + usize::from(first)..][..count]
    }

    #[inline(always)]
    pub fn vectors_mut(&mut self, first: u16, half: usize, count: usize) -> &mut [Register] {
        &mut self.vectors[half * self.vectors_per_half + usize::from(first)..][..count]
    }

    /// One word in one half of the warp.
    #[inline]
    pub fn read(&self, source: Src, half: usize) -> Register {
        match source {
            Src::Vector(number) => *self.vector(number, half),
            _ => self.uniform(source, 1).splat(),
        }
    }

    /// Writes one word in the `running` lanes of one half. A lane that may or may not run becomes undefined.
    #[inline(always)]
    pub fn merge(&mut self, number: u16, half: usize, values: &Lanes, undefined: u32, running: Bits) {
        let register = &mut self.vectors[half * self.vectors_per_half + usize::from(number)];
        let mask = running.bits as u32;
        self.stencil.copy(mask, values, &mut register.lanes);
        register.undefined = (register.undefined & !mask) | (undefined & mask) | running.undefined as u32;
    }
}
