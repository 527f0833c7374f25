//! Where operations find their values and leave their results.
//!
//! A warp has two files of 32-bit registers. A vector register has a value in each lane, and a scalar register has one
//! for the whole warp. A mask is a bit for each lane in one scalar register, or in two neighbours for 64 lanes. So a
//! SASS predicate and an AMDGCN lane mask are the same thing here. Each instruction set numbers the registers its own way.

use crate::float::FloatMode;
use crate::types::Width;

/// A value that is read. One of several words lies in consecutive registers, from the one named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Src {
    /// A vector register.
    Vector(u16),
    /// A scalar register.
    Scalar(u16),
    /// A number. Its words after the second are zeros.
    Constant(u64),
}

impl Src {
    /// Zero, at any width.
    pub const ZERO: Self = Self::Constant(0);

    /// What starts so many words further on.
    #[inline]
    pub const fn word(self, word: u16) -> Self {
        match self {
            Self::Vector(first) => Self::Vector(first + word),
            Self::Scalar(first) => Self::Scalar(first + word),
            Self::Constant(bits) => Self::Constant(bits.unbounded_shr(32 * word as u32)),
        }
    }

    /// Whether it can differ between lanes.
    #[inline]
    pub const fn is_vector(self) -> bool {
        matches!(self, Self::Vector(_))
    }
}

impl From<u32> for Src {
    fn from(word: u32) -> Self {
        Self::Constant(word.into())
    }
}

/// Where a result is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dst {
    /// A vector register. The lanes that do not run keep their values.
    Vector(u16),
    /// A scalar register.
    Scalar(u16),
    /// The result is dropped.
    Nowhere,
}

impl Dst {
    /// What starts so many words further on.
    #[inline]
    pub const fn word(self, word: u16) -> Self {
        match self {
            Self::Vector(first) => Self::Vector(first + word),
            Self::Scalar(first) => Self::Scalar(first + word),
            Self::Nowhere => Self::Nowhere,
        }
    }

    /// What it holds. What was dropped reads as zero.
    pub const fn src(self) -> Src {
        match self {
            Self::Vector(first) => Src::Vector(first),
            Self::Scalar(first) => Src::Scalar(first),
            Self::Nowhere => Src::ZERO,
        }
    }
}

/// A condition that is read: a bit for each lane. An operation on scalars reads the bit of lane 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask {
    /// The scalar register that holds the bits. Without one, they are all set.
    pub register: Option<u16>,
    /// Whether each bit is inverted.
    pub is_negated: bool,
}

impl Mask {
    /// Every lane.
    pub const TRUE: Self = Self { register: None, is_negated: false };
    /// No lane.
    pub const FALSE: Self = Self::TRUE.negated();

    /// The bits of a scalar register.
    pub const fn of(register: u16) -> Self {
        Self { register: Some(register), is_negated: false }
    }

    /// The other lanes.
    pub const fn negated(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

/// Where a condition is written. An operation on scalars sets or clears all 32 bits of one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaskDst {
    /// The lanes that do not run keep their bits, as in a SASS predicate.
    Merged(u16),
    /// The lanes that do not run get zeros, as in an AMDGCN lane mask.
    Cleared(u16),
    /// The condition is dropped.
    Nowhere,
}

impl MaskDst {
    /// Its scalar register.
    #[inline]
    pub const fn register(self) -> Option<u16> {
        match self {
            Self::Merged(register) | Self::Cleared(register) => Some(register),
            Self::Nowhere => None,
        }
    }

    /// What it holds. What was dropped reads as true.
    pub const fn mask(self) -> Mask {
        Mask { register: self.register(), is_negated: false }
    }
}

/// How an operation on floats rounds and flushes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModeSrc {
    /// The instruction or the kernel says so.
    Fixed(FloatMode),
    /// A scalar register says so, as [`FloatMode::from_bits`] reads it.
    Scalar(u16),
}

impl Default for ModeSrc {
    fn default() -> Self {
        Self::Fixed(FloatMode::default())
    }
}

/// An address in each lane: `(base << shift) + uniform + offset`, cut to `width`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaneAddress {
    /// The part that can differ between lanes.
    pub base: Src,
    /// The width of `base`, which is extended with zeros.
    pub base_width: Width,
    /// How far `base` is shifted left.
    pub shift: u8,
    /// A scalar or a constant, as wide as the address.
    pub uniform: Src,
    /// The constant part.
    pub offset: i64,
    /// The width of the sum.
    pub width: Width,
}

impl LaneAddress {
    /// `base + offset`.
    pub const fn new(base: Src, width: Width, offset: i64) -> Self {
        Self { base, base_width: width, shift: 0, uniform: Src::ZERO, offset, width }
    }

    /// The address, if it names no register.
    #[inline]
    pub fn constant(&self) -> Option<u64> {
        let Src::Constant(base) = self.base else { return None };
        let Src::Constant(uniform) = self.uniform else { return None };
        Some((base << self.shift).wrapping_add(uniform).wrapping_add_signed(self.offset))
    }
}
