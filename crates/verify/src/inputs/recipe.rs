//! Input sets: how each run's numbers are drawn.

use std::fmt;

use warpwave_machine::{Format, Rounding};

use crate::element::Element;
use crate::usage::Constants;

/// How the integer arguments are chosen. Most of them are sizes, counts and bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalars {
    /// 29 to 53: more than a warp, and no multiple of an unroll factor.
    Medium,
    /// 3 to 9, which puts the bounds of every axis inside the first block.
    Small,
    /// 1 to 4, for radii, strides and deep nests of loops.
    Tiny,
    /// Somewhat less than the threads along the grid's first axis.
    Filling,
    /// Two to three times as many, so that a grid-stride loop goes round again.
    Beyond,
    /// 64, for byte pitches and sizes that must be powers of two.
    Round,
    /// Each larger than the one before, as in `first, last`.
    Rising,
    /// Each smaller than the one before, as in `size, stride`.
    Falling,
    /// Any of the above, 0, 1, or a number next to one that the code compares with.
    Mixed,
    /// As [`Integers::Wide`], for seeds and keys.
    Wide,
}

/// What buffers of integers hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Integers {
    /// 0 to 23.
    Small,
    /// Rising with the index, as offsets and distinct indices do.
    Ramp,
    /// Each element's own index, as a permutation or a forest starts.
    Index,
    /// 0 or 1.
    Bits,
    /// Any bits, but in a signed type only so many that a product does not overflow, which would be undefined.
    Wide,
    /// -4 to 11.
    Signed,
    /// Numbers next to those that the code compares with.
    Compared,
    /// The same number everywhere.
    All(i8),
    /// Another of these in each buffer, as offsets, indices and marks need.
    Varied,
}

/// What floats hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Floats {
    /// 0.1 to 1.5, inside the domain of most functions.
    Positive,
    /// Eighths from -2 to 2, whose sums are exact and which often tie.
    Eighths,
    /// -4 to 4.
    Signed,
    /// Either sign, and magnitudes from 1/256 to 256.
    Wide,
    /// Numbers at and next to those that the code compares with.
    Compared,
}

/// One input set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub seed: u64,
    pub scalars: Scalars,
    pub integers: Integers,
    pub floats: Floats,
}

/// The input sets that every search begins with, in order. Later ones are mixed at random.
const OPENING: [(Scalars, Integers, Floats); 12] = [
    (Scalars::Medium, Integers::Small, Floats::Positive),
    (Scalars::Small, Integers::Ramp, Floats::Eighths),
    (Scalars::Beyond, Integers::Wide, Floats::Signed),
    (Scalars::Mixed, Integers::Compared, Floats::Compared),
    (Scalars::Round, Integers::Signed, Floats::Wide),
    (Scalars::Tiny, Integers::Varied, Floats::Signed),
    (Scalars::Rising, Integers::Bits, Floats::Positive),
    (Scalars::Falling, Integers::Varied, Floats::Signed),
    (Scalars::Filling, Integers::All(0), Floats::Eighths),
    (Scalars::Wide, Integers::Small, Floats::Wide),
    (Scalars::Small, Integers::All(1), Floats::Positive),
    (Scalars::Medium, Integers::All(-1), Floats::Signed),
];

/// The SplitMix64 finaliser, which makes any two numbers one well-mixed number.
pub(crate) fn mix(seed: u64, number: u64) -> u64 {
    let bits = seed.wrapping_add(number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// A number from `low` to `high`, chosen by the lower half of `random`.
fn between(random: u64, low: i64, high: i64) -> i64 {
    low + ((u64::from(random as u32) * (high - low + 1) as u64) >> 32) as i64
}

/// One of `choices`, chosen by the upper half of `random`.
fn pick<T: Copy>(random: u64, choices: &[T]) -> Option<T> {
    choices.get(between(random >> 32, 0, choices.len() as i64 - 1) as usize).copied()
}

impl Recipe {
    /// How many input sets are fixed in advance.
    pub const FIXED: usize = OPENING.len();

    pub fn numbered(number: usize) -> Self {
        let seed = mix(0, number as u64);
        let (_, _, floats) = OPENING[seed as usize % OPENING.len()];
        let (scalars, integers, floats) =
            OPENING.get(number).copied().unwrap_or((Scalars::Mixed, Integers::Varied, floats));
        Self { seed, scalars, integers, floats }
    }

    /// Whether it has integers of any size.
    pub fn is_wide(&self) -> bool {
        self.scalars == Scalars::Wide || self.integers == Integers::Wide
    }

    /// The recipe for the buffer with this seed.
    pub fn for_buffer(self, seed: u64) -> Self {
        use Integers::*;
        let varied = pick(seed, &[Small, Small, Ramp, Index, Bits, Signed, Compared, All(0), All(-1), All(-1)]);
        Self { integers: varied.filter(|_| self.integers == Varied).unwrap_or(self.integers), ..self }
    }

    /// The integer argument that is number `ordinal` of `count`, in a grid that is `extent` threads wide.
    pub fn scalar(&self, ordinal: usize, count: usize, extent: i64, constants: &Constants) -> i64 {
        let random = mix(self.seed, ordinal as u64);
        let step = |place: usize| if place + 1 == count { 100 } else { 1 + 3 * place as i64 };
        match self.scalars {
            Scalars::Medium => between(random, 29, 53),
            Scalars::Small => between(random, 3, 9),
            Scalars::Tiny => between(random, 1, 4),
            Scalars::Filling => between(random, extent - extent / 4, extent),
            Scalars::Beyond => between(random, 2 * extent + 1, 3 * extent),
            Scalars::Round => 64,
            Scalars::Rising => step(ordinal),
            Scalars::Falling => 2 * step(count - 1 - ordinal),
            Scalars::Wide => random as i64,
            Scalars::Mixed => match mix(random, 0) % 8 {
                0..3 if let Some(near) = near(random, &constants.integers) => near,
                0 | 3 => between(random, 0, 2),
                1 | 4 => between(random, 3, 9),
                5 => 4 << between(random, 0, 5),
                6 if extent <= 1 << 16 => extent,
                _ => between(random, 17, extent.clamp(64, 300)),
            },
        }
    }

    /// The bits of element `index` of a buffer, or of a float or bool argument. `random` is that element's own.
    #[inline]
    pub fn element(&self, element: Element, index: i64, random: u64, constants: &Constants) -> u64 {
        match element {
            Element::Float(Format::F32) => (self.float(random, constants) as f32).to_bits().into(),
            Element::Float(Format::F64) => self.float(random, constants).to_bits(),
            Element::Float(format) => format.encode(self.float(random, constants), Rounding::Nearest),
            Element::Bool if let Integers::All(value) = self.integers => u64::from(value != 0),
            Element::Bool => random >> 63,
            _ => without_overflow(element, self.integer(index, random, constants), self.integers == Integers::Wide),
        }
    }

    #[inline]
    fn integer(&self, index: i64, random: u64, constants: &Constants) -> i64 {
        match self.integers {
            Integers::Small | Integers::Varied => between(random, 0, 23),
            Integers::Ramp => 2 * index + between(random, 0, 1),
            Integers::Index => index,
            Integers::Bits => between(random, 0, 1),
            Integers::Wide => random as i64,
            Integers::Signed => between(random, -4, 11),
            Integers::Compared => near(random, &constants.integers).unwrap_or_else(|| between(random, 0, 3)),
            Integers::All(value) => value.into(),
        }
    }

    #[inline]
    fn float(&self, random: u64, constants: &Constants) -> f64 {
        let fraction = (random >> 11) as f64 / (1u64 << 53) as f64;
        match self.floats {
            Floats::Positive => 0.1 + 1.4 * fraction,
            Floats::Eighths => between(random, -16, 16) as f64 / 8.0,
            Floats::Wide => (2.0 * fraction - 1.0) * f64::from(1 << (random & 15)) / 128.0,
            Floats::Compared if let Some(constant) = pick(random, &constants.floats) => {
                [constant, constant * 0.75, constant * 1.25, 2.0 * fraction - 1.0][random as usize % 4]
            }
            Floats::Signed | Floats::Compared => 8.0 * fraction - 4.0,
        }
    }
}

/// One of `constants`, or its neighbour.
fn near(random: u64, constants: &[i64]) -> Option<i64> {
    Some(pick(random, constants)?.wrapping_add([0, 0, 1, -1][random as usize % 4]))
}

/// The bits of an integer. A wide one is cut to half its signed type.
pub(super) fn without_overflow(element: Element, value: i64, is_wide: bool) -> u64 {
    match element {
        Element::INT | Element::Word if is_wide => i64::from(value as i16) as u64,
        Element::LONG if is_wide => i64::from(value as i32) as u64,
        _ => value as u64,
    }
}

/// What the buffers hold.
impl fmt::Display for Recipe {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let floats = match self.floats {
            Floats::Positive => "from 0.1 to 1.5",
            Floats::Eighths => "in eighths from -2 to 2",
            Floats::Signed => "from -4 to 4",
            Floats::Wide => "of any size up to 256",
            Floats::Compared => "near the code's constants",
        };
        let integers = match self.integers {
            Integers::Small => "from 0 to 23",
            Integers::Ramp => "rising with the index",
            Integers::Index => "equal to their index",
            Integers::Bits => "0 or 1",
            Integers::Wide => "of any size",
            Integers::Signed => "from -4 to 11",
            Integers::Compared => "near the code's constants",
            Integers::Varied => "of another kind in each buffer",
            Integers::All(value) => &format!("all {value}"),
        };
        write!(out, "floats {floats}, integers {integers}")
    }
}
