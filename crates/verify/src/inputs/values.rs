//! The kinds of value that arguments and buffers hold.

use std::fmt;

use warpwave_machine::{Format, Rounding};
use warpwave_schema::record::InputKind;

use super::random::{mix, pick, within};
use crate::element::Element;
use crate::policy::SPECIAL_ONE_IN;

/// How the integer arguments are drawn. Most of them are sizes, counts and bounds, and no two in a row are equal, so
/// that nothing is square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalars {
    /// 33 to 57: more than a warp.
    Medium,
    /// 3 to 9, which puts the bounds of every axis inside the first block.
    Small,
    /// 1 to 3, for radii, strides and deep nests of loops.
    Tiny,
    /// All 64, for byte pitches and sizes that must be equal or powers of two.
    Round,
    /// Each larger than the one before, as in `first, last`.
    Rising,
    /// Each smaller than the one before, as in `size, stride`.
    Falling,
    /// Each of another of these kinds, or 0 or a power of two.
    Mixed,
}

impl Scalars {
    /// The integer argument that is number `ordinal` of `count`.
    pub fn draw(self, seed: u64, ordinal: usize, count: usize) -> i64 {
        let random = mix(seed, ordinal as u64);
        // A stride that shares no factor with the number of values visits them all before any recurs.
        let distinct = |least: i64, values: i64, stride: i64| {
            least + (within(seed, 0..=values - 1) + stride * ordinal as i64) % values
        };
        let stair = |place: usize| if place + 1 == count { 100 } else { 1 + 3 * place as i64 };
        match self {
            Self::Medium => distinct(33, 25, 7),
            Self::Small => distinct(3, 7, 3),
            Self::Tiny => distinct(1, 3, 1),
            Self::Round => 64,
            Self::Rising => stair(ordinal),
            Self::Falling => 2 * stair(count - 1 - ordinal),
            Self::Mixed => {
                let [least, small, large] = [0..=2, 3..=9, 17..=99].map(|range| within(random, range));
                pick(random, &[least, least, small, large, large, 4 << within(random, 0..=5)])
            }
        }
    }
}

/// What buffers of integers hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Integers {
    /// 0 to 23.
    Small,
    /// 1 to 23, for divisors.
    Positive,
    /// Rising with the index, as offsets and distinct indices do.
    Ramp,
    /// Each element's own index, as a permutation or a forest starts.
    Index,
    /// 0 or 1.
    Bits,
    /// -4 to 11.
    Signed,
    /// The same number everywhere.
    All(i8),
    /// Another of these in each buffer, as offsets, indices and marks need.
    Varied,
    /// Of every magnitude that the type holds, and often at its ends.
    FullRange,
    /// Past 24 bits, but small enough to index memory.
    Large,
}

impl Integers {
    /// What the buffer with this seed holds.
    pub fn for_buffer(self, seed: u64) -> Self {
        use Integers::*;
        if self == Varied { pick(seed, &[Small, Small, Ramp, Index, Bits, Signed, All(0), All(-1)]) } else { self }
    }

    /// The bits of element `index`. `random` is that element's own.
    #[inline(always)]
    pub fn draw(self, element: Element, index: i64, random: u64) -> u64 {
        (match self {
            Self::All(value) if element == Element::Bool => i64::from(value != 0),
            _ if element == Element::Bool => within(random, 0..=1),
            Self::Small | Self::Varied => within(random, 0..=23),
            Self::Positive => within(random, 1..=23),
            Self::Ramp => 2 * index + within(random, 0..=1),
            Self::Index => index,
            Self::Bits => within(random, 0..=1),
            Self::Signed => within(random, -4..=11),
            Self::All(value) => value.into(),
            Self::Large => within(random, 1 << 24..=1 << 27),
            Self::FullRange => {
                let value = element.integer(full_range(element, random) as u64);
                // The least `int` has no negative and no absolute value, so code may assume that it never comes.
                value
                    + i64::from(element.is_signed() && element.bytes() >= 4 && value == -1 << (8 * element.bytes() - 1))
            }
        }) as u64
    }
}

/// Half are any bits, a quarter have fewer, and a quarter lie next to a power of two at which some type ends.
fn full_range(element: Element, random: u64) -> i64 {
    let bits = 8 * element.bytes() as i64;
    let choice = mix(random, 0);
    match choice % 4 {
        0 | 1 => random as i64,
        2 => random as i64 >> (64 - within(choice >> 8, 1..=bits)),
        _ => {
            let power = pick(choice, &[5, 8, 16, 24, 31, 32, bits - 1, bits]).min(bits);
            1i64.unbounded_shl(power as u32).wrapping_add(within(choice, -2..=1))
        }
    }
}

/// What floats hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Floats {
    /// 0.1 to 1.5, inside the domain of most functions.
    Positive,
    /// Eighths from -3 to 3, whose sums are exact and which often tie.
    Eighths,
    /// -4 to 4.
    Signed,
    /// Either sign, and magnitudes up to 256, at which an exponential overflows.
    Wide,
    /// -4 to -0.1, as logarithms of probabilities are.
    Negative,
    /// -250 to -120, whose exponentials all vanish.
    VeryNegative,
    /// All zero.
    Zero,
    /// Magnitudes from 10⁻⁹ to 10⁻², beside which an epsilon counts.
    Tiny,
    /// Magnitudes from 10³ to 10⁷, which overflow a half.
    Large,
    /// 10,000 to 10,001, whose variance a float loses.
    LargeMean,
    /// Zeros of both signs among ordinary numbers.
    SignedZeros,
    /// Denormals, among ordinary numbers and those whose products are denormal.
    Denormals,
    /// Infinities of both signs among ordinary numbers.
    Infinities,
    /// NaNs among ordinary numbers.
    Nans,
}

impl Floats {
    /// The bits of a float. `random` is its own.
    #[inline(always)]
    pub fn draw(self, format: Format, random: u64) -> u64 {
        let fraction = (random >> 11) as f64 / (1u64 << 53) as f64;
        let sign = if random & 1 == 0 { 1.0 } else { -1.0 };
        let signed = 8.0 * fraction - 4.0;
        let power = |exponents| f64::from_bits(((1023 + within(random << 21, exponents)) as u64) << 52);
        let sprinkled = |special: f64| if (random >> 1).is_multiple_of(SPECIAL_ONE_IN) { special } else { signed };
        // A half holds neither a large mean beside its spread nor a large number.
        let is_half = format == Format::F16;
        let value = match self {
            Self::Positive => 0.1 + 1.4 * fraction,
            Self::Eighths => within(random, -24..=24) as f64 / 8.0,
            Self::Signed => signed,
            Self::Wide => sign * fraction * power(-4..=8),
            Self::Negative => -0.1 - 3.9 * fraction,
            Self::VeryNegative => -120.0 - 130.0 * fraction,
            Self::Zero => 0.0,
            Self::Tiny => sign * (1.0 + fraction) * power(if is_half { -14..=-8 } else { -30..=-8 }),
            Self::Large => sign * (1.0 + fraction) * power(if is_half { 8..=14 } else { 10..=22 }),
            Self::LargeMean => fraction + if format.bits() == 16 { 30.0 } else { 10_000.0 },
            Self::SignedZeros => [sign * 0.0, signed][(random >> 1) as usize % 2],
            Self::Denormals => {
                let least = format.value(format.smallest_normal());
                let denormal = sign * fraction * least;
                [denormal, denormal, sign * fraction * least.sqrt(), signed][(random >> 1) as usize % 4]
            }
            Self::Infinities => sprinkled(sign * f64::INFINITY),
            Self::Nans => sprinkled(f64::NAN),
        };
        encode(format, value)
    }

    /// What float arguments hold beside such buffers. They are factors and limits, which are seldom special.
    pub fn for_arguments(self) -> Self {
        match self {
            Self::Signed | Self::Eighths | Self::Wide | Self::Large => self,
            _ => Self::Positive,
        }
    }

    pub fn kind(self) -> InputKind {
        match self {
            Self::Positive | Self::Eighths | Self::Signed | Self::Negative => InputKind::Ordinary,
            Self::Zero => InputKind::Zeros,
            Self::Wide | Self::VeryNegative | Self::Large => InputKind::LargeValues,
            Self::Tiny => InputKind::TinyValues,
            Self::LargeMean => InputKind::LargeMean,
            Self::SignedZeros => InputKind::SignedZeros,
            Self::Denormals => InputKind::Denormals,
            Self::Infinities => InputKind::Infinities,
            Self::Nans => InputKind::Nan,
        }
    }
}

/// The bits of the float that is nearest to `value`.
#[inline]
pub(crate) fn encode(format: Format, value: f64) -> u64 {
    match format {
        Format::F32 => (value as f32).to_bits().into(),
        Format::F64 => value.to_bits(),
        _ => format.encode(value, Rounding::Nearest),
    }
}

impl fmt::Display for Floats {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Positive => "from 0.1 to 1.5",
            Self::Eighths => "in eighths from -3 to 3",
            Self::Signed => "from -4 to 4",
            Self::Wide => "of any size up to 256",
            Self::Negative => "from -4 to -0.1",
            Self::VeryNegative => "from -250 to -120",
            Self::Zero => "all 0",
            Self::Tiny => "under 0.01",
            Self::Large => "in the thousands and millions",
            Self::LargeMean => "with a large mean and a spread of 1",
            Self::SignedZeros => "with zeros of both signs",
            Self::Denormals => "with denormals",
            Self::Infinities => "with infinities",
            Self::Nans => "with NaNs",
        })
    }
}

impl fmt::Display for Integers {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Small => "from 0 to 23",
            Self::Positive => "from 1 to 23",
            Self::Ramp => "rising with the index",
            Self::Index => "equal to their index",
            Self::Bits => "0 or 1",
            Self::Signed => "from -4 to 11",
            Self::Varied => "of another kind in each buffer",
            Self::FullRange => "of any size",
            Self::Large => "from 2^24 to 2^27",
            Self::All(value) => return write!(out, "all {value}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn floats(kind: Floats) -> Vec<f32> {
        (0..200).map(|index| f32::from_bits(kind.draw(Format::F32, mix(7, index)) as u32)).collect()
    }

    #[test]
    fn each_kind_of_float_has_what_it_is_named_for() {
        let has = |kind, test: fn(f32) -> bool| floats(kind).into_iter().any(test);
        assert!(has(Floats::Nans, f32::is_nan) && has(Floats::Nans, f32::is_normal));
        assert!(has(Floats::Infinities, |it| it == f32::INFINITY));
        assert!(has(Floats::Infinities, |it| it == f32::NEG_INFINITY));
        assert!(has(Floats::SignedZeros, |it| it.to_bits() == 0));
        assert!(has(Floats::SignedZeros, |it| it.to_bits() == 1 << 31));
        assert!(has(Floats::Denormals, f32::is_subnormal) && has(Floats::Denormals, |it| (it * it).is_subnormal()));
        assert!(has(Floats::Large, |it| it > 65_504.0) && has(Floats::Wide, |it| it.exp().is_infinite()));
        assert!(!has(Floats::Negative, |it| it >= 0.0) && !has(Floats::Zero, |it| it != 0.0));
        assert!(!has(Floats::LargeMean, |it| (it - 10_000.5).abs() > 0.5));
    }

    #[test]
    fn full_range_integers_reach_both_ends_of_their_type() {
        let all: Vec<_> = (0..2000).map(|at| Integers::FullRange.draw(Element::INT, 0, mix(7, at)) as i32).collect();
        assert!([-i32::MAX, i32::MAX, -1, 32, 1 << 24].iter().all(|edge| all.contains(edge)));
    }

    #[test]
    fn neighbouring_sizes_are_never_equal() {
        for (seed, scalars) in (0..60).zip([Scalars::Medium, Scalars::Small, Scalars::Tiny].into_iter().cycle()) {
            let [width, height, depth] = [0, 1, 2].map(|ordinal| scalars.draw(mix(seed, 0), ordinal, 3));
            assert!(width != height && height != depth && width != depth);
        }
    }
}
