//! The binary floating-point formats, and the fields of a number in each.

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
    pub const fn bits(self) -> u32 {
        match self {
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    /// The bits of its fraction field.
    pub const fn fraction_bits(self) -> u32 {
        match self {
            Self::F16 => 10,
            Self::BF16 => 7,
            Self::F32 => 23,
            Self::F64 => 52,
        }
    }

    pub(crate) const fn bias(self) -> i32 {
        (1 << (self.bits() - self.fraction_bits() - 2)) - 1
    }

    /// The sign bit.
    pub(crate) const fn sign(self) -> u64 {
        1 << (self.bits() - 1)
    }

    /// The bits of the least number that is not a denormal.
    pub const fn smallest_normal(self) -> u64 {
        1 << self.fraction_bits()
    }

    pub(crate) const fn one(self) -> u64 {
        (self.bias() as u64) << self.fraction_bits()
    }

    pub(crate) const fn infinity(self) -> u64 {
        self.sign() - self.smallest_normal()
    }

    /// The quiet NaN.
    pub(crate) const fn nan(self) -> u64 {
        self.infinity() | self.smallest_normal() >> 1
    }

    pub(crate) const fn abs(self, x: u64) -> u64 {
        x & (self.sign() - 1)
    }

    pub(crate) const fn is_nan(self, x: u64) -> bool {
        self.abs(x) > self.infinity()
    }

    pub(crate) const fn is_finite(self, x: u64) -> bool {
        self.abs(x) < self.infinity()
    }

    pub(crate) const fn is_negative(self, x: u64) -> bool {
        x & self.sign() != 0
    }

    /// The exponent field, with its bias.
    pub(crate) const fn exponent_field(self, x: u64) -> i32 {
        (self.abs(x) >> self.fraction_bits()) as i32
    }

    /// Turns a subnormal number into the zero of its sign.
    pub(crate) const fn flush(self, x: u64) -> u64 {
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
