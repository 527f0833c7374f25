//! The floats of 8 bits.

/// A format of 8 bits. The first two are the Open Compute Project's, and MI300 has the other two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Float8 {
    /// Four bits of exponent. It has no infinity, and its NaN is all ones after the sign.
    E4M3,
    /// Five bits of exponent: the upper byte of an f16.
    E5M2,
    /// Four bits of exponent with a bias of 8. It has no infinity, and its NaN stands in place of minus zero.
    E4M3Fnuz,
    /// The same with five bits and a bias of 16.
    E5M2Fnuz,
}

const SIGN: u8 = 0x80;
const E5M2_INFINITY: u8 = 0x7c;

impl Float8 {
    const fn is_fnuz(self) -> bool {
        matches!(self, Self::E4M3Fnuz | Self::E5M2Fnuz)
    }

    const fn fraction_bits(self) -> i32 {
        if matches!(self, Self::E4M3 | Self::E4M3Fnuz) { 3 } else { 2 }
    }

    const fn bias(self) -> i32 {
        (1 << (6 - self.fraction_bits())) - 1 + self.is_fnuz() as i32
    }

    const fn nan(self) -> u8 {
        if self.is_fnuz() { SIGN } else { !SIGN }
    }

    const fn greatest(self) -> u8 {
        match self {
            Self::E4M3 => 0x7e,
            Self::E5M2 => E5M2_INFINITY - 1,
            Self::E4M3Fnuz | Self::E5M2Fnuz => 0x7f,
        }
    }

    /// The number as a double.
    pub fn value(self, bits: u8) -> f64 {
        let magnitude = bits & !SIGN;
        let size = if self == Self::E5M2 && magnitude == E5M2_INFINITY {
            f64::INFINITY
        } else if magnitude > self.greatest() || bits == self.nan() {
            f64::NAN
        } else {
            let field = i32::from(magnitude >> self.fraction_bits()).max(1);
            let significand = i32::from(magnitude) - ((field - 1) << self.fraction_bits());
            libm::ldexp(significand.into(), field - self.bias() - self.fraction_bits())
        };
        if bits & SIGN == 0 { size } else { -size }
    }

    /// Rounds to nearest. What is too large gives the greatest number if it `saturates`, and else infinity or NaN.
    pub fn encode(self, value: f64, saturates: bool) -> u8 {
        if value.is_nan() {
            return self.nan();
        }
        let sign = if value.is_sign_negative() { SIGN } else { 0 };
        let field = (libm::ilogb(value).clamp(-64, 64) + self.bias()).max(1);
        let significand = libm::ldexp(value.abs(), self.bias() + self.fraction_bits() - field).round_ties_even();
        let magnitude = significand + f64::from((field - 1) << self.fraction_bits());
        match magnitude > self.greatest().into() {
            true if saturates => sign | self.greatest(),
            true if self == Self::E5M2 => sign | E5M2_INFINITY,
            true => self.nan(),
            false if magnitude == 0.0 && self.is_fnuz() => 0,
            false => sign | magnitude as u8,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Float8::*;

    #[test]
    fn the_ends_of_each_format_are_the_published_ones() {
        for (format, greatest, least) in
            [(E4M3, 448.0, -9), (E5M2, 57344.0, -16), (E4M3Fnuz, 240.0, -10), (E5M2Fnuz, 57344.0, -17)]
        {
            assert_eq!(format.value(format.encode(f64::INFINITY, true)), greatest);
            assert_eq!(format.value(1), 2_f64.powi(least));
            assert!(!format.value(format.encode(2.0 * greatest, false)).is_finite());
            assert!(format.value(format.encode(f64::NAN, true)).is_nan());
        }
    }

    #[test]
    fn a_number_rounds_to_the_nearest_and_a_tie_to_the_even_one() {
        for format in [E4M3, E5M2, E4M3Fnuz, E5M2Fnuz] {
            for below in 0..format.greatest() {
                let middle = (format.value(below) + format.value(below + 1)) / 2.0;
                let rounded = [middle * 0.999, middle, middle * 1.001].map(|value| format.encode(value, false));
                assert_eq!(rounded, [below, below.next_multiple_of(2), below + 1], "{format:?}");
                assert_eq!(format.encode(-format.value(below + 1), false), 0x80 | (below + 1));
            }
        }
    }
}
