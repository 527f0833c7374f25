//! The functions that each lane computes by itself.

use crate::float::{Approximation, Float8, Format};
use crate::types::{Integer, LaneType, Relation, Width};

/// Truth tables for [`LaneFunction::Logic`]. To get a function's table, apply it to these: `A & !B`.
pub mod table {
    /// The first source.
    pub const A: u8 = 0xf0;
    /// The second source.
    pub const B: u8 = 0xcc;
    /// The third source.
    pub const C: u8 = 0xaa;

    /// Looks up each bit in a truth table, whose index is `4a + 2b + c`.
    #[inline(always)]
    pub fn look_up(table: u8, a: u32, b: u32, c: u32) -> u32 {
        let entry = |index: u32| u32::from((table >> index) & 1).wrapping_neg();
        let choose = |by: u32, set: u32, clear: u32| clear ^ (by & (set ^ clear));
        let by_c = |index: u32| choose(c, entry(index + 1), entry(index));
        choose(a, choose(b, by_c(6), by_c(4)), choose(b, by_c(2), by_c(0)))
    }
}

/// A function of up to three sources `a`, `b` and `c`, and of a condition. It gives a result and a flag.
///
/// Unless a function says otherwise, integers wrap around, and the flag says that the result is not zero. Floats are
/// rounded and flushed as the operation's mode says, and every NaN that a function makes is its format's quiet NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum LaneFunction {
    /// `a`.
    Move(Width),
    /// `a`, which counts as written from here on.
    Freeze(Width),
    /// `a` where the condition holds, and `b` elsewhere.
    Select(Width),
    /// The pair whose lower word is `a` and whose upper word is `b`.
    Join,

    /// `a + b + c`.
    Add(Width),
    /// `a - b`.
    Subtract(Width),
    /// `a + b`, plus one where the condition holds. The flag is the carry.
    AddCarry(Width),
    /// `a - b`, minus one where the condition holds. The flag is the borrow.
    SubtractBorrow(Width),
    /// `(a << b) + c`, where the count is a word and wraps at the width.
    ShiftAdd(Width),
    /// `a * b + c`.
    MultiplyAdd(Width),
    /// The whole product of two words, plus the pair `c`, plus one where the condition holds. The flag is the carry.
    MultiplyWide { is_signed: bool },
    /// The upper half of `a * b`.
    MultiplyHigh(Integer),
    /// `a / b`, rounded towards zero. To divide by zero gives all ones.
    Divide(Integer),
    /// What that division leaves, which for a zero divisor is `a`.
    Remainder(Integer),
    /// The lesser of `a` and `b`. The flag says `a < b`.
    Minimum(Integer),
    /// The greater of `a` and `b`. The flag says `a < b`.
    Maximum(Integer),
    /// The magnitude of the signed `a`.
    Absolute(Width),
    /// Only a flag: whether `a` stands in this relation to `b`. If it `is_chained`, equal sources give the condition,
    /// which is the result for less significant words.
    Compare { integer: Integer, relation: Relation, is_chained: bool },
    /// `a` as another type, cut to it or clamped to its range.
    ConvertInteger { from: Integer, to: Integer, saturates: bool },
    /// `c` plus the products of the elements of the words `a` and `b`, for as many as `a` holds. The sum is of the
    /// type `sum`, and can be clamped to it.
    Dot { a: Integer, b: Integer, sum: Integer, saturates: bool },
    /// The distance between each element of the word `a` and that of `b`, in their places, or summed and added to `c`.
    Distance { element: Integer, sums: bool },

    /// Any function of one bit of each source, by its [`table`].
    Logic { width: Width, table: u8 },
    /// `a << b`. The count is a word. Unless it wraps at the width, a greater one shifts out all bits.
    ShiftLeft { width: Width, wraps: bool },
    /// `a >> b`, with the same count. A signed type shifts its sign in.
    ShiftRight { integer: Integer, wraps: bool },
    /// The upper word of `b:a << c`, or the lower word of `b:a >> c`. The count wraps at 32, or stops there.
    Funnel { is_left: bool, wraps: bool },
    /// The lowest `c` bits of `a >> b`, extended as the type says. Neither count wraps.
    Extract(Integer),
    /// The word `a` with the lowest `bits` bits of `b` in place of those from `offset` on. It is as written as `b` is.
    Insert { offset: u8, bits: u8 },
    /// Each of the lowest four digits of `c` picks a byte of `b:a`, or with its top bit that byte's sign.
    PermuteBytes,
    /// Each byte of `c` picks one of the result: 0 to 7 a byte of `b:a`, 8 to 11 the sign of one of its halves, 12 zeros,
    /// and any more ones.
    SelectBytes,
    /// How many bits of `a` are set.
    CountOnes(Width),
    /// How many zeros stand above the highest bit of `a` that is set.
    LeadingZeros(Width),
    /// The bits of `a` in the opposite order.
    ReverseBits(Width),

    /// `a` with its sign cleared if `is_absolute`, and then turned if `is_negated`. It flushes nothing and keeps a NaN.
    Sign { format: Format, is_absolute: bool, is_negated: bool },
    /// `a + b`.
    FloatAdd(Format),
    /// `a * b`.
    FloatMultiply(Format),
    /// `(a * b + c) * 2^power`, rounded once.
    FusedMultiplyAdd { format: Format, power: i16 },
    /// `a / b`, correctly rounded.
    FloatDivide(Format),
    /// The square root of `a`, correctly rounded.
    SquareRoot(Format),
    /// A function of `a` that a GPU approximates.
    Approximate(Format, Approximation),
    /// The lesser of `a` and `b`, where -0 is below +0. A NaN loses to any number, unless it `keeps_nan`.
    FloatMinimum { format: Format, keeps_nan: bool },
    /// The greater, by the same rules.
    FloatMaximum { format: Format, keeps_nan: bool },
    /// The lesser or the greater as IEEE 754-2008 has it: a quiet NaN loses, but a signalling one wins, and is made quiet.
    SignallingExtreme { format: Format, takes_least: bool },
    /// `a` clamped to 0..=1. A NaN gives zero.
    Saturate(Format),
    /// `a` rounded to a whole number.
    RoundToWhole(Format),
    /// `a * 2^b`, for a signed word `b`.
    Scale(Format),
    /// Only a flag: whether `a` stands in this relation to `b`.
    FloatCompare(Format, Relation),
    /// Only a flag: whether the word `b` has the bit of `a`'s class. From bit 0, the classes are signalling NaN, quiet
    /// NaN, -infinity, negative normal, negative subnormal, -0, +0, subnormal, normal and infinity. It flushes nothing.
    Classify(Format),
    /// Only a flag, which is always written: whether a step of refining `a / b` might overflow or underflow.
    IsHardToDivide,
    /// `a`, which is the denominator `b` or the numerator `c`, scaled so that no step of refining `c / b` leaves the
    /// normal range. The flag says that the scaling changes the quotient.
    PrepareQuotient(Format),
    /// `a * b + c`, rounded once. Where the condition holds, it also undoes that change of the quotient `c`.
    FinishQuotient(Format),
    /// The refined quotient `a` of `c / b` with its sign, or what zeros, infinities, NaNs and the range call for instead.
    MendQuotient(Format),
    /// The fraction of `a` as C's `frexp` gives it.
    Significand(Format),
    /// Its exponent, which is zero unless `a` is finite.
    Exponent(Format),
    /// The 53 bits of 2/pi that step `b` of reducing the double `a` to an angle needs.
    TwoOverPi,
    /// `a` in another format.
    Convert { from: Format, to: Format },
    /// `a` rounded to an integer and clamped to its type. A NaN gives zero, or else only the type's top bit.
    ToInteger { from: Format, to: Integer, nan_is_zero: bool },
    /// The integer `a` as a float.
    FromInteger { from: Integer, to: Format },
    /// `a` rounded to the nearest float of 8 bits. What is too large gives the greatest finite one if it `saturates`.
    ToFloat8 { from: Format, to: Float8, saturates: bool },
    /// The float of 8 bits `a` in a wider format.
    FromFloat8 { from: Float8, to: Format },
}

/// The types of a function's sources and of its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaneSignature {
    /// Those of `a`, `b` and `c`.
    pub sources: [LaneType; 3],
    /// That of the result.
    pub result: LaneType,
    /// How many registers hold each source, which an interpreter asks at every step.
    pub source_words: [u8; 3],
    /// How many hold the result.
    pub result_words: u8,
}

impl LaneFunction {
    /// A comparison of integers that stands alone.
    pub const fn compare(integer: Integer, relation: Relation) -> Self {
        Self::Compare { integer, relation, is_chained: false }
    }

    /// A function of the bits of words.
    pub const fn logic(table: u8) -> Self {
        Self::Logic { width: Width::Word, table }
    }

    /// `a * b + c`, rounded once.
    pub const fn fma(format: Format) -> Self {
        Self::FusedMultiplyAdd { format, power: 0 }
    }

    /// The types that it reads and writes.
    pub fn signature(self) -> LaneSignature {
        use LaneType::{Absent, Bits, Float};
        let number = LaneType::Integer;
        let whole = |width: Width| number(width.unsigned());
        let word = whole(Width::Word);
        let bits = Bits(Width::Word);
        let of = |result: LaneType, given: &[LaneType]| {
            let sources = std::array::from_fn(|index| given.get(index).copied().unwrap_or(Absent));
            let source_words = sources.map(|source: LaneType| source.words() as u8);
            LaneSignature { sources, result, source_words, result_words: result.words() as u8 }
        };
        let alike = |kind, count: usize| of(kind, &[kind; 3][..count]);
        match self {
            Self::Move(width) | Self::Freeze(width) | Self::ReverseBits(width) => alike(Bits(width), 1),
            Self::Select(width) => alike(Bits(width), 2),
            Self::Join => of(Bits(Width::Pair), &[bits, bits]),
            Self::Add(width) | Self::MultiplyAdd(width) => alike(whole(width), 3),
            Self::Subtract(width) | Self::AddCarry(width) | Self::SubtractBorrow(width) => alike(whole(width), 2),
            Self::ShiftAdd(width) => of(whole(width), &[whole(width), word, whole(width)]),
            Self::MultiplyWide { is_signed } => {
                let factor = number(Integer::new(32, is_signed));
                of(whole(Width::Pair), &[factor, factor, whole(Width::Pair)])
            }
            Self::MultiplyHigh(integer)
            | Self::Divide(integer)
            | Self::Remainder(integer)
            | Self::Minimum(integer)
            | Self::Maximum(integer) => alike(number(integer), 2),
            Self::Absolute(width) => alike(number(Integer::signed(width.bits())), 1),
            Self::Compare { integer, .. } => of(Absent, &[number(integer); 2]),
            Self::ConvertInteger { from, to, .. } => of(number(to), &[number(from)]),
            Self::Dot { sum, .. } => of(number(sum), &[word, word, number(sum)]),
            Self::Distance { .. } => alike(word, 3),
            Self::Logic { width, .. } => alike(Bits(width), 3),
            Self::ShiftLeft { width, .. } => of(whole(width), &[whole(width), word]),
            Self::ShiftRight { integer, .. } => of(number(integer), &[number(integer), word]),
            Self::Funnel { .. } => alike(word, 3),
            Self::Extract(integer) => of(number(integer), &[number(integer), word, word]),
            Self::Insert { .. } => alike(bits, 2),
            Self::PermuteBytes | Self::SelectBytes => alike(bits, 3),
            Self::CountOnes(width) | Self::LeadingZeros(width) => of(word, &[whole(width)]),
            Self::Sign { format, .. }
            | Self::SquareRoot(format)
            | Self::Approximate(format, _)
            | Self::Saturate(format)
            | Self::Significand(format)
            | Self::RoundToWhole(format) => alike(Float(format), 1),
            Self::FloatAdd(format)
            | Self::FloatMultiply(format)
            | Self::FloatDivide(format)
            | Self::SignallingExtreme { format, .. }
            | Self::FloatMinimum { format, .. }
            | Self::FloatMaximum { format, .. } => alike(Float(format), 2),
            Self::FusedMultiplyAdd { format, .. }
            | Self::PrepareQuotient(format)
            | Self::FinishQuotient(format)
            | Self::MendQuotient(format) => alike(Float(format), 3),
            Self::Exponent(format) => of(number(Integer::S32), &[Float(format)]),
            Self::TwoOverPi => of(Float(Format::F64), &[Float(Format::F64), word]),
            Self::Scale(format) => of(Float(format), &[Float(format), number(Integer::S32)]),
            Self::FloatCompare(format, _) => of(Absent, &[Float(format); 2]),
            Self::Classify(format) => of(Absent, &[Float(format), bits]),
            Self::IsHardToDivide => of(Absent, &[Float(Format::F32); 2]),
            Self::Convert { from, to } => of(Float(to), &[Float(from)]),
            Self::ToInteger { from, to, .. } => of(number(to), &[Float(from)]),
            Self::FromInteger { from, to } => of(Float(to), &[number(from)]),
            Self::ToFloat8 { from, .. } => of(bits, &[Float(from)]),
            Self::FromFloat8 { to, .. } => of(Float(to), &[bits]),
        }
    }

    /// One for an addition, a multiplication or a hardware function, and two for a fused multiply-add.
    pub const fn flops(self) -> u8 {
        match self {
            Self::FloatAdd(_)
            | Self::FloatMultiply(_)
            | Self::FloatDivide(_)
            | Self::SquareRoot(_)
            | Self::Approximate(..) => 1,
            Self::FusedMultiplyAdd { .. } | Self::FinishQuotient(_) => 2,
            _ => 0,
        }
    }

    /// Whether its result depends on the condition.
    pub const fn reads_condition(self) -> bool {
        matches!(
            self,
            Self::Select(_)
                | Self::AddCarry(_)
                | Self::SubtractBorrow(_)
                | Self::MultiplyWide { .. }
                | Self::FinishQuotient(_)
                | Self::Compare { is_chained: true, .. }
        )
    }

    /// The relation that it tests between `a` and `b`, if it is a comparison or chooses one of them by one.
    pub const fn relation(self) -> Option<Relation> {
        match self {
            Self::Compare { relation, .. } | Self::FloatCompare(_, relation) => Some(relation),
            Self::Minimum(_)
            | Self::Maximum(_)
            | Self::FloatMinimum { .. }
            | Self::FloatMaximum { .. }
            | Self::SignallingExtreme { .. } => Some(Relation::LESS),
            _ => None,
        }
    }
}
