//! How AMDGCN's registers are numbered in lane operations.

use std::ops::Range;

use crate::form::Form;
use crate::operand::Value;
use crate::table::Place;
use warpwave_isa::Class;
use warpwave_isa::{File, Registers};

/// The most SGPRs that a generation has. They keep their numbers.
pub const SGPRS: u16 = 106;
/// CDNA has these two pairs in place of its last SGPRs.
const FLAT_SCRATCH: u16 = 102;
const XNACK_MASK: u16 = 104;
/// `vcc`, a pair.
pub const VCC: u16 = 106;
/// `ttmp0`, the first of 16.
pub const TTMP: u16 = 108;
/// `m0`.
pub const M0: u16 = 124;
/// `scc`, as a mask of all ones or zeros.
pub const SCC: u16 = 125;
/// `exec`, a pair.
pub const EXEC: u16 = 126;
/// The MODE register, if the kernel writes it.
pub(super) const MODE: u16 = 128;
/// The same, shifted so that the fields for f16 and f64 lie where those for f32 did.
pub(super) const WIDE_MODE: u16 = 129;
/// The address to which a call or a return goes, a pair.
pub const TARGET: u16 = 130;
/// The most symbols that a kernel can reach.
pub const MOST_SYMBOLS: u16 = 1 << 14;

/// The pair that holds the address of a symbol. Whoever starts a wave sets it.
pub const fn symbol(number: u16) -> u16 {
    TARGET + 2 + 2 * number
}

/// How many VGPRs, and how many accumulator registers, an instruction can name.
const VGPRS: u16 = 256;
const FIRST_VGPR_BIT: u16 = 128;
const FIRST_ACCUMULATOR_BIT: u16 = FIRST_VGPR_BIT + VGPRS;

/// The number of the first of some scalar registers.
pub(super) fn scalar_number(registers: Registers) -> Option<u16> {
    let (start, count) = match registers.file {
        File::Scalar => (0, SGPRS),
        File::FlatScratch => (FLAT_SCRATCH, 2),
        File::XnackMask => (XNACK_MASK, 2),
        File::Vcc => (VCC, 2),
        File::Trap => (TTMP, 16),
        File::M0 => (M0, 1),
        File::Scc => (SCC, 1),
        File::Exec => (EXEC, 2),
        _ => return None,
    };
    (registers.end() <= count).then(|| start + registers.first)
}

/// How many registers of each kind a wave is given, where that is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Declared {
    /// VGPRs.
    pub vgprs: Option<u16>,
    /// Accumulator registers.
    pub accumulators: Option<u16>,
    /// SGPRs. Since gfx10 a wave always has all.
    pub sgprs: Option<u16>,
}

impl Declared {
    pub(super) fn covers(self, used: &RegisterSet) -> bool {
        let lacks = |first: u16, given: Option<u16>, most: u16| {
            given.is_some_and(|given| used.meets_bits(first + given.min(most)..first + most))
        };
        !(lacks(0, self.sgprs, FLAT_SCRATCH)
            || lacks(FIRST_VGPR_BIT, self.vgprs, VGPRS)
            || lacks(FIRST_ACCUMULATOR_BIT, self.accumulators, VGPRS))
    }
}

/// A kernel's vector registers: its VGPRs, then its accumulator registers, and then a few for the machine.
#[derive(Clone, Copy)]
pub(super) struct VectorFile {
    pub vgprs: u16,
    accumulators: u16,
}

impl VectorFile {
    pub fn new<'a>(forms: impl Iterator<Item = &'a Form<'a>>, declared: Declared) -> Self {
        // A wave starts with up to three.
        let mut file = Self { vgprs: 3, accumulators: 0 };
        for form in forms {
            let is_scalar_move = form.slots.all().first().is_some_and(|first| first.place == Place::Scalar);
            let indexes = form.opcode.reads().m0 && form.opcode.class() == Class::Move && !is_scalar_move
                || form.opcode.writes().m0;
            if indexes {
                file.vgprs = file.vgprs.max(declared.vgprs.unwrap_or(VGPRS).min(VGPRS));
            }
            for operand in &form.instruction.operands {
                let Value::Registers(registers) = operand.value else { continue };
                match registers.file {
                    File::Vector => file.vgprs = file.vgprs.max(registers.end().min(VGPRS)),
                    File::Accumulator => file.accumulators = file.accumulators.max(registers.end().min(VGPRS)),
                    _ => {}
                }
            }
        }
        file
    }

    pub fn number(self, registers: Registers) -> Option<u16> {
        match registers.file {
            _ if registers.end() > VGPRS => None,
            File::Vector => Some(registers.first),
            File::Accumulator => Some(self.vgprs + registers.first),
            _ => None,
        }
    }

    /// The first of those that keep a value past its instruction: what the first half of a dual-issue line overwrites,
    /// or what a copy brings to LDS.
    pub fn held(self) -> u16 {
        self.vgprs + self.accumulators
    }
}

/// Some registers: a bit for each scalar one by its number, then for each VGPR, and then for each accumulator register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterSet {
    bits: [u64; 10],
}

/// The words of a set that some bits touch, each with those bits.
#[inline]
fn words(bits: Range<u16>) -> impl Iterator<Item = (usize, u64)> {
    let below = |end: u16, word: u16| !u64::MAX.unbounded_shl(end.saturating_sub(64 * word).into());
    (bits.start / 64..bits.end.div_ceil(64))
        .map(move |word| (word.into(), below(bits.end, word) & !below(bits.start, word)))
}

/// What one word of a set adds to its digest. The scalars are turned away from the first vector registers, since both
/// are used from their lowest numbers.
#[inline]
fn folded(word: usize, bits: u64) -> u64 {
    if word == 0 { bits.rotate_left(32) } else { bits }
}

impl RegisterSet {
    pub(super) fn bits_of(registers: Registers) -> Range<u16> {
        let first = match registers.file {
            File::Vector if registers.end() <= VGPRS => Some(FIRST_VGPR_BIT + registers.first),
            File::Accumulator if registers.end() <= VGPRS => Some(FIRST_ACCUMULATOR_BIT + registers.first),
            _ => scalar_number(registers),
        };
        first.map_or(0..0, |first| first..first + registers.count)
    }

    pub(super) fn of(registers: Registers) -> Self {
        let mut set = Self::default();
        set.add(registers);
        set
    }

    pub(super) fn add(&mut self, registers: Registers) {
        self.add_bits(Self::bits_of(registers));
    }

    /// Adds the registers with these bits.
    #[inline]
    pub fn add_bits(&mut self, bits: Range<u16>) {
        words(bits).for_each(|(word, bits)| self.bits[word] |= bits);
    }

    /// Whether it has a register with one of these bits.
    #[inline]
    pub fn meets_bits(&self, bits: Range<u16>) -> bool {
        words(bits).any(|(word, bits)| self.bits[word] & bits != 0)
    }

    pub(super) fn has(&self, scalar: u16) -> bool {
        self.meets_bits(scalar..scalar + 1)
    }

    /// The registers of either set.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { bits: std::array::from_fn(|word| self.bits[word] | other.bits[word]) }
    }

    /// Whether the two have a register in common.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.bits.iter().zip(&other.bits).fold(0, |shared, (ours, theirs)| shared | (ours & theirs)) != 0
    }

    /// Its bits folded into one word. Two sets that meet have digests that meet.
    #[inline]
    pub fn digest(&self) -> u64 {
        self.bits.iter().enumerate().fold(0, |digest, (word, &bits)| digest | folded(word, bits))
    }

    /// The digest of the registers with these bits.
    #[inline]
    pub fn digest_of_bits(bits: Range<u16>) -> u64 {
        words(bits).fold(0, |digest, (word, bits)| digest | folded(word, bits))
    }

    /// Its VGPRs and accumulator registers.
    pub(super) fn vectors(&self) -> Self {
        Self { bits: std::array::from_fn(|word| if word < 2 { 0 } else { self.bits[word] }) }
    }

    /// Its scalar registers other than EXEC.
    pub(super) fn scalars(&self) -> Self {
        let mut bits = [0; 10];
        bits[0] = self.bits[0];
        bits[1] = self.bits[1] & !(3 << (EXEC - 64));
        Self { bits }
    }
}
