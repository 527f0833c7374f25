//! Finite numbers held without error, and the one place where they are rounded.

use super::format::{Format, Rounding};

/// `significand` times two to the power of `exponent`.
#[derive(Clone, Copy)]
pub(super) struct Exact {
    pub negative: bool,
    pub significand: u128,
    pub exponent: i32,
}

impl Exact {
    /// `x` must be finite.
    #[inline]
    pub fn new(format: Format, x: u64) -> Self {
        let field = format.exponent_field(x);
        let hidden = if field == 0 { 0 } else { format.smallest_normal() };
        Self {
            negative: format.is_negative(x),
            significand: (hidden | (x & (format.smallest_normal() - 1))).into(),
            exponent: field.max(1) - format.bias() - format.fraction_bits() as i32,
        }
    }

    #[inline]
    pub fn times(self, other: Self) -> Self {
        Self {
            negative: self.negative != other.negative,
            significand: self.significand * other.significand,
            exponent: self.exponent + other.exponent,
        }
    }

    /// The sum of two numbers of at most 106 bits. Bits too low to keep are folded into the lowest, which is all that
    /// rounding needs of them. `rounding` only gives a zero its sign.
    #[inline]
    pub fn plus(self, other: Self, rounding: Rounding) -> Self {
        let zero = |negative| Self { negative, significand: 0, exponent: 0 };
        match (self.significand, other.significand) {
            (0, 0) if self.negative == other.negative => return self,
            (0, 0) => return zero(rounding == Rounding::Down),
            (0, _) => return other,
            (_, 0) => return self,
            _ => {}
        }
        let a = self.aligned_high();
        let b = other.aligned_high();
        let (large, small) = if (a.exponent, a.significand) >= (b.exponent, b.significand) { (a, b) } else { (b, a) };
        let gap = (large.exponent - small.exponent).min(127);
        let kept = small.significand >> gap;
        let addend = kept | u128::from(kept << gap != small.significand);
        match large.negative == small.negative {
            true => Self { significand: large.significand + addend, ..large },
            false if large.significand == addend => zero(rounding == Rounding::Down),
            false => Self { significand: large.significand - addend, ..large },
        }
    }

    /// The quotient by a number that is not zero. A remainder is folded into the lowest bit.
    pub fn over(self, other: Self) -> Self {
        let dividend = self.aligned_high();
        let is_inexact = !dividend.significand.is_multiple_of(other.significand);
        Self {
            negative: self.negative != other.negative,
            significand: (dividend.significand / other.significand) | u128::from(is_inexact),
            exponent: dividend.exponent - other.exponent,
        }
    }

    /// The root of a positive number, in the same form.
    pub fn root(self) -> Self {
        let high = self.aligned_high();
        let square = high.significand << (high.exponent & 1);
        let root = square.isqrt();
        Self { significand: root | u128::from(root * root != square), exponent: high.exponent >> 1, ..self }
    }

    /// The same number with its top bit at 125, which leaves room for a carry.
    fn aligned_high(self) -> Self {
        let shift = self.significand.leading_zeros() - 2;
        Self { significand: self.significand << shift, exponent: self.exponent - shift as i32, ..self }
    }

    #[inline]
    pub fn round(self, format: Format, rounding: Rounding) -> u64 {
        let sign = if self.negative { format.sign() } else { 0 };
        let Some(top) = self.significand.checked_ilog2() else { return sign };
        let away = rounding == if self.negative { Rounding::Down } else { Rounding::Up };
        let overflow = format.infinity() - u64::from(!away && rounding != Rounding::Nearest);
        let field = (self.exponent + top as i32 + format.bias()).max(1);
        if field > 2 * format.bias() {
            return sign | overflow;
        }
        let dropped = field - format.bias() - format.fraction_bits() as i32 - self.exponent;
        let rounded = match dropped {
            ..=0 => (self.significand << -dropped) as u64,
            128.. => u64::from(away),
            _ => {
                let kept = (self.significand >> dropped) as u64;
                let rest = self.significand & ((1 << dropped) - 1);
                let half = 1 << (dropped - 1);
                let up = match rounding {
                    Rounding::Nearest => rest > half || rest == half && kept & 1 == 1,
                    _ => away && rest != 0,
                };
                kept + u64::from(up)
            }
        };
        // The hidden bit adds one to the exponent field, and so does a carry out of the fraction.
        sign | ((((field - 1) as u64) << format.fraction_bits()) + rounded)
    }
}
