//! The binary floating-point formats, and the fields of a number in each.

use crate::types::Width;

/// Which neighbour a result takes when it lies between two numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rounding {
    /// The nearer one, or the even one at a tie.
    #[default]
    Nearest,
    /// The one nearer to zero.
    Zero,
    /// The lesser.
    Down,
    /// The greater.
    Up,
}

/// How an operation on floats treats what it cannot hold exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatMode {
    /// How it rounds.
    pub rounding: Rounding,
    /// Whether a subnormal source counts as the zero of its sign.
    pub flushes_sources: bool,
    /// Whether a subnormal result becomes that.
    pub flushes_results: bool,
}

impl FloatMode {
    /// A mode that flushes both sources and results, or neither.
    #[inline]
    pub const fn new(rounding: Rounding, flushes: bool) -> Self {
        Self { rounding, flushes_sources: flushes, flushes_results: flushes }
    }

    /// Reads a mode as AMD's MODE register has it for f32: bits 0 and 1 say nearest, up, down or zero, bit 4 keeps
    /// subnormal sources, and bit 5 keeps subnormal results.
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self {
            rounding: [Rounding::Nearest, Rounding::Up, Rounding::Down, Rounding::Zero][bits as usize & 3],
            flushes_sources: bits & 0x10 == 0,
            flushes_results: bits & 0x20 == 0,
        }
    }
}

/// A binary floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// IEEE half precision.
    F16,
    /// The upper half of an f32.
    BF16,
    /// IEEE single precision.
    F32,
    /// IEEE double precision.
    F64,
}

impl Format {
    /// The bits of a number.
    #[inline]
    pub const fn bits(self) -> u32 {
        match self {
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    /// The bits after the hidden one.
    #[inline]
    pub const fn fraction_bits(self) -> u32 {
        match self {
            Self::F16 => 10,
            Self::BF16 => 7,
            Self::F32 => 23,
            Self::F64 => 52,
        }
    }

    /// The exponent field of 1.0.
    #[inline]
    pub const fn bias(self) -> i32 {
        (1 << (self.bits() - self.fraction_bits() - 2)) - 1
    }

    /// The registers that hold a number.
    #[inline]
    pub const fn width(self) -> Width {
        Width::holding(self.bits())
    }

    /// All bits of a number.
    #[inline]
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// The sign bit.
    #[inline]
    pub const fn sign(self) -> u64 {
        1 << (self.bits() - 1)
    }

    /// The least positive number that is not subnormal.
    #[inline]
    pub const fn smallest_normal(self) -> u64 {
        1 << self.fraction_bits()
    }

    /// 1.0.
    #[inline]
    pub const fn one(self) -> u64 {
        (self.bias() as u64) << self.fraction_bits()
    }

    /// Plus infinity.
    #[inline]
    pub const fn infinity(self) -> u64 {
        self.sign() - self.smallest_normal()
    }

    /// The quiet NaN.
    #[inline]
    pub const fn nan(self) -> u64 {
        self.infinity() | (self.smallest_normal() >> 1)
    }

    /// The magnitude.
    #[inline]
    pub const fn abs(self, x: u64) -> u64 {
        x & (self.sign() - 1)
    }

    /// Whether it is a NaN.
    #[inline]
    pub const fn is_nan(self, x: u64) -> bool {
        self.abs(x) > self.infinity()
    }

    /// Whether it is neither infinite nor a NaN.
    #[inline]
    pub const fn is_finite(self, x: u64) -> bool {
        self.abs(x) < self.infinity()
    }

    /// Whether it is finite and not zero.
    #[inline]
    pub const fn is_ordinary(self, x: u64) -> bool {
        self.is_finite(x) && self.abs(x) != 0
    }

    /// Whether its sign is set.
    #[inline]
    pub const fn is_negative(self, x: u64) -> bool {
        x & self.sign() != 0
    }

    /// The exponent field, with its bias.
    #[inline]
    pub const fn exponent_field(self, x: u64) -> i32 {
        (self.abs(x) >> self.fraction_bits()) as i32
    }

    /// Turns a subnormal number into the zero of its sign.
    #[inline]
    pub const fn flush(self, x: u64) -> u64 {
        if self.abs(x) < self.smallest_normal() { x & self.sign() } else { x }
    }

    /// The number as a double, which holds every format exactly.
    #[inline]
    pub fn value(self, x: u64) -> f64 {
        match self {
            Self::F64 => f64::from_bits(x),
            Self::F32 => f32::from_bits(x as u32).into(),
            Self::BF16 => f32::from_bits((x as u32) << 16).into(),
            Self::F16 => {
                // With the fields moved to a double's places, only the bias is left to mend.
                let rebias = f64::from_bits(((2 * Self::F64.bias() - self.bias()) as u64) << 52);
                let moved = self.abs(x) << (52 - self.fraction_bits());
                let size = match self.is_finite(x) {
                    true => f64::from_bits(moved) * rebias,
                    false => f64::from_bits(moved | Self::F64.infinity()),
                };
                if self.is_negative(x) { -size } else { size }
            }
        }
    }
}
