//! IEEE 754 operations on one number, in any format and rounding.

use super::exact::Exact;
use super::format::{Format, Rounding};

impl Format {
    /// `a + b`.
    #[inline]
    pub fn add(self, a: u64, b: u64, rounding: Rounding) -> u64 {
        // A double has more than twice the precision of the other formats, so rounding a sum twice does no harm.
        if rounding == Rounding::Nearest || !self.is_finite(a) || !self.is_finite(b) {
            return self.encode(self.value(a) + self.value(b), rounding);
        }
        Exact::new(self, a).plus(Exact::new(self, b), rounding).round(self, rounding)
    }

    /// `a * b`.
    #[inline]
    pub fn mul(self, a: u64, b: u64, rounding: Rounding) -> u64 {
        if self != Self::F64 || rounding == Rounding::Nearest || !self.is_finite(a) || !self.is_finite(b) {
            return self.encode(self.value(a) * self.value(b), rounding);
        }
        Exact::new(self, a).times(Exact::new(self, b)).round(self, rounding)
    }

    /// `a / b`.
    #[inline]
    pub fn div(self, a: u64, b: u64, rounding: Rounding) -> u64 {
        if rounding == Rounding::Nearest || !self.is_ordinary(a) || !self.is_ordinary(b) {
            return self.encode(self.value(a) / self.value(b), rounding);
        }
        Exact::new(self, a).over(Exact::new(self, b)).round(self, rounding)
    }

    /// The square root.
    #[inline]
    pub fn sqrt(self, x: u64, rounding: Rounding) -> u64 {
        if rounding == Rounding::Nearest || !self.is_ordinary(x) || self.is_negative(x) {
            return self.encode(self.value(x).sqrt(), rounding);
        }
        Exact::new(self, x).root().round(self, rounding)
    }

    /// `a * b + c`, rounded once.
    pub fn fma(self, a: u64, b: u64, c: u64, rounding: Rounding) -> u64 {
        self.scaled_fma(a, b, c, 0, rounding)
    }

    /// `(a * b + c) * 2^power`, rounded once.
    #[inline]
    pub fn scaled_fma(self, a: u64, b: u64, c: u64, power: i32, rounding: Rounding) -> u64 {
        if !(self.is_finite(a) && self.is_finite(b) && self.is_finite(c)) {
            return self.encode(self.value(a).mul_add(self.value(b), self.value(c)), rounding);
        }
        let sum = Exact::new(self, a).times(Exact::new(self, b)).plus(Exact::new(self, c), rounding);
        Exact { exponent: sum.exponent + power, ..sum }.round(self, rounding)
    }

    /// `x * 2^power`.
    pub fn scale(self, x: u64, power: i32, rounding: Rounding) -> u64 {
        if !self.is_finite(x) {
            return self.encode(self.value(x), rounding);
        }
        let exact = Exact::new(self, x);
        Exact { exponent: exact.exponent + power.clamp(-4096, 4096), ..exact }.round(self, rounding)
    }

    /// Rounds a double to this format.
    #[inline]
    pub fn encode(self, value: f64, rounding: Rounding) -> u64 {
        match self {
            _ if value.is_nan() => self.nan(),
            Self::F64 => value.to_bits(),
            Self::F32 if rounding == Rounding::Nearest => (value as f32).to_bits().into(),
            _ if value.is_infinite() => self.infinity() | if value < 0.0 { self.sign() } else { 0 },
            _ => Exact::new(Self::F64, value.to_bits()).round(self, rounding),
        }
    }

    /// The number in another format.
    #[inline]
    pub fn convert(self, x: u64, to: Self, rounding: Rounding) -> u64 {
        to.encode(self.value(x), rounding)
    }

    /// Rounds an integer of at most 64 bits to this format.
    #[inline]
    pub fn of_integer(self, integer: i128, rounding: Rounding) -> u64 {
        match integer.unsigned_abs() < 1 << 53 {
            true => self.encode(integer as i64 as f64, rounding),
            false => {
                Exact { negative: integer < 0, significand: integer.unsigned_abs(), exponent: 0 }.round(self, rounding)
            }
        }
    }

    /// Rounds to an integer and clamps it to `min..=max`. A NaN gives zero.
    #[inline]
    pub fn to_integer(self, x: u64, rounding: Rounding, min: i128, max: i128) -> i128 {
        let value = if rounding == Rounding::Zero { self.value(x) } else { whole(self.value(x), rounding) };
        let integer = if value < 0.0 { i128::from(value as i64) } else { i128::from(value as u64) };
        integer.clamp(min, max)
    }

    /// Rounds to a whole number of the same format.
    #[inline]
    pub fn round_to_whole(self, x: u64, rounding: Rounding) -> u64 {
        self.encode(whole(self.value(x), rounding), Rounding::Nearest)
    }

    /// Clamps to 0..=1. A NaN gives zero.
    #[inline]
    pub fn saturate(self, x: u64) -> u64 {
        if self.is_nan(x) || self.is_negative(x) { 0 } else { x.min(self.one()) }
    }

    /// The lesser number. A NaN loses to any number, and -0 is below +0.
    #[inline]
    pub fn min(self, a: u64, b: u64) -> u64 {
        self.choose(a, b, self.rank(a) < self.rank(b))
    }

    /// The greater number, by the rules of [`Self::min`].
    #[inline]
    pub fn max(self, a: u64, b: u64) -> u64 {
        self.choose(a, b, self.rank(a) > self.rank(b))
    }

    #[inline]
    fn choose(self, a: u64, b: u64, a_wins: bool) -> u64 {
        match (self.is_nan(a), self.is_nan(b)) {
            (true, true) => self.nan(),
            (false, true) => a,
            (false, false) if a_wins => a,
            _ => b,
        }
    }

    /// An integer that orders as the numbers do.
    #[inline]
    fn rank(self, x: u64) -> i64 {
        if self.is_negative(x) { !(self.abs(x) as i64) } else { self.abs(x) as i64 }
    }
}

#[inline]
fn whole(value: f64, rounding: Rounding) -> f64 {
    match rounding {
        Rounding::Nearest => value.round_ties_even(),
        Rounding::Zero => value.trunc(),
        Rounding::Down => value.floor(),
        Rounding::Up => value.ceil(),
    }
}
