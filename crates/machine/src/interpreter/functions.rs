//! Hands each function to the code that computes it.

use warpwave_lane::LaneFunction;

use super::values::{Arguments, Output};
use super::{bits, division, float, integer};

/// Applies a function. Its flag is only computed if it `is_wanted`.
#[inline(never)]
pub(super) fn apply<const N: usize>(
    function: LaneFunction,
    given: &Arguments<'_, N>,
    is_flag_wanted: bool,
    output: &mut Output<N>,
) {
    use LaneFunction::*;
    output.flags = None;
    match function {
        Move(width) | Freeze(width) => bits::copy(width, given, output),
        Select(width) => bits::select(width, given, output),
        Join => bits::join(given, output),
        Add(width) => integer::add(width, given, output),
        Subtract(width) => integer::subtract(width, given, output),
        AddCarry(width) => integer::add_carry(width, is_flag_wanted, given, output),
        SubtractBorrow(width) => integer::subtract_borrow(width, given, output),
        ShiftAdd(width) => integer::shift_add(width, given, output),
        MultiplyAdd(width) => integer::multiply_add(width, given, output),
        MultiplyWide { is_signed } => integer::multiply_wide(is_signed, is_flag_wanted, given, output),
        MultiplyHigh(kind) => integer::multiply_high(kind, given, output),
        Divide(kind) => integer::divide(kind, given, output),
        Remainder(kind) => integer::remainder(kind, given, output),
        Minimum(kind) => integer::extreme(kind, true, given, output),
        Maximum(kind) => integer::extreme(kind, false, given, output),
        Absolute(width) => integer::absolute(width, given, output),
        Compare { integer, relation, is_chained } => integer::compare(integer, relation, is_chained, given, output),
        ConvertInteger { from, to, saturates } => integer::convert(from, to, saturates, given, output),
        Dot { a, b, sum, saturates } => integer::dot([a, b], sum, saturates, given, output),
        Distance { element, sums } => integer::distance(element, sums, given, output),
        Logic { width, table } => bits::logic(width, table, given, output),
        ShiftLeft { width, wraps } => bits::shift_left(width, wraps, given, output),
        ShiftRight { integer, wraps } => bits::shift_right(integer, wraps, given, output),
        Funnel { is_left, wraps } => bits::funnel(is_left, wraps, given, output),
        Extract(kind) => bits::extract(kind, given, output),
        Insert { offset, bits } => bits::insert(offset.into(), bits.into(), given, output),
        PermuteBytes => bits::permute_bytes(given, output),
        SelectBytes => bits::select_bytes(given, output),
        CountOnes(_) => output.by_lane(given, |a, _, _| a.count_ones().into()),
        LeadingZeros(width) => output.by_lane(given, |a, _, _| (a.leading_zeros() + width.bits() - 64).into()),
        ReverseBits(width) => output.by_lane(given, |a, _, _| a.reverse_bits() >> (64 - width.bits())),
        Sign { format, is_absolute, is_negated } => float::sign(format, is_absolute, is_negated, given, output),
        FloatAdd(format) => float::add(format, given, output),
        FloatMultiply(format) => float::multiply(format, given, output),
        FusedMultiplyAdd { format, power } => float::multiply_add(format, power.into(), given, output),
        FloatDivide(format) => output.floats(given, format, |a, b, _| format.div(a, b, given.rounding)),
        SquareRoot(format) => output.floats(given, format, |a, _, _| format.sqrt(a, given.rounding)),
        Approximate(format, function) => float::approximate(format, function, given, output),
        FloatMinimum { format, keeps_nan } => float::extreme(format, true, keeps_nan, given, output),
        FloatMaximum { format, keeps_nan } => float::extreme(format, false, keeps_nan, given, output),
        Saturate(format) => output.floats(given, format, |a, _, _| format.saturate(a)),
        RoundToWhole(format) => output.floats(given, format, |a, _, _| format.round_to_whole(a, given.rounding)),
        Scale(format) => output.by_lane(given, |a, b, _| format.scale(a & format.mask(), b as i32, given.rounding)),
        FloatCompare(format, relation) => float::compare(format, relation, given, output),
        Classify(format) => float::classify(format, given, output),
        IsHardToDivide => float::is_hard_to_divide(given, output),
        SignallingExtreme { format, takes_least } => float::signalling_extreme(format, takes_least, given, output),
        PrepareQuotient(format) => division::prepare(format, given, output),
        FinishQuotient(format) => division::finish(format, given, output),
        MendQuotient(format) => division::mend(format, given, output),
        Significand(format) => {
            output.floats(given, format, |a, _, _| format.encode(libm::frexp(format.value(a)).0, given.rounding))
        }
        Exponent(format) => output.floats(given, format, |a, _, _| libm::frexp(format.value(a)).1 as u64),
        TwoOverPi => output.by_lane(given, |a, b, _| float::two_over_pi(a, b as u32)),
        Convert { from, to } => float::convert(from, to, given, output),
        ToInteger { from, to, nan_is_zero } => float::to_integer(from, to, nan_is_zero, given, output),
        FromInteger { from, to } => float::from_integer(from, to, given, output),
        ToFloat8 { from, to, saturates } => {
            output.floats(given, from, |a, _, _| to.encode(from.value(a), saturates).into());
        }
        FromFloat8 { from, to } => output.by_lane(given, |a, _, _| to.encode(from.value(a as u8), given.rounding)),
    }
}
