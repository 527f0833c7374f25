//! Reads a function's sources, applies it, and writes its result and its flag.

use warpwave_lane::{
    Compute, Dst, FloatMode, Format, LaneFunction, LaneSignature, LaneType, Mask, MaskDst, ModeSrc, Rounding, Src,
    table,
};

use super::nearest::flush_f32;
use super::registers::{Bits, RegisterFile};
use super::unwritten::{self, Unwritten};
use super::values::{Arguments, Output, Words, map_floats};
use super::{Interpreter, bits, division, float, integer};
use crate::block::Block;
use crate::hazard::HazardKind;
use crate::lanes::{Register, each, lanes_of, mask_of_first};
use crate::trace::Comparison;

/// Applies a function. Its flag is only computed if it `is_wanted`.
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
        CountOnes(_) => output.pairs(given, |a, _, _| a.count_ones().into()),
        LeadingZeros(width) => output.pairs(given, |a, _, _| (a.leading_zeros() + width.bits() - 64).into()),
        ReverseBits(width) => output.pairs(given, |a, _, _| a.reverse_bits() >> (64 - width.bits())),
        Sign { format, is_absolute, is_negated } => float::sign(format, is_absolute, is_negated, given, output),
        FloatAdd(format) => float::add(format, given, output),
        FloatMultiply(format) => float::multiply(format, given, output),
        FusedMultiplyAdd { format, power } => float::multiply_add(format, power.into(), given, output),
        FloatDivide(format) => output.floats(given, format, |a, b, _| format.div(a, b, given.rounding)),
        SquareRoot(format) => output.floats(given, format, |a, _, _| format.sqrt(a, given.rounding)),
        Approximate(format, function) => output.floats(given, format, |a, _, _| format.evaluate(function, a)),
        FloatMinimum { format, keeps_nan } => float::extreme(format, Format::min, keeps_nan, given, output),
        FloatMaximum { format, keeps_nan } => float::extreme(format, Format::max, keeps_nan, given, output),
        Saturate(format) => output.floats(given, format, |a, _, _| format.saturate(a)),
        RoundToWhole(format) => output.floats(given, format, |a, _, _| format.round_to_whole(a, given.rounding)),
        Scale(format) => output.by_lane(given, |a, b, _| format.scale(a & format.mask(), b as i32, given.rounding)),
        FloatCompare(format, relation) => float::compare(format, relation, given, output),
        Classify(format) => float::classify(format, given, output),
        IsHardToDivide => float::is_hard_to_divide(given, output),
        SignallingExtreme { format, takes_least } => float::signalling_extreme(format, takes_least, given, output),
        PrepareQuotient(format) => division::prepare(format, given, output),
        FinishQuotient(format) => division::finish(format, given, output),
        MendQuotient(format) => output.floats(given, format, |a, b, c| division::mend(format, a, b, c, given.rounding)),
        Significand(format) => {
            output.floats(given, format, |a, _, _| format.encode(libm::frexp(format.value(a)).0, given.rounding))
        }
        Exponent(format) => output.floats(given, format, |a, _, _| libm::frexp(format.value(a)).1 as u64),
        TwoOverPi => output.by_lane(given, |a, b, _| float::two_over_pi(a, b as u32)),
        Convert { from, to } => output.floats(given, from, |a, _, _| from.convert(a, to, given.rounding)),
        ToInteger { from, to, nan_is_zero } => float::to_integer(from, to, nan_is_zero, given, output),
        FromInteger { from, to } => float::from_integer(from, to, given, output),
        ToFloat8 { from, to, saturates } => {
            output.floats(given, from, |a, _, _| to.encode(from.value(a), saturates).into());
        }
        FromFloat8 { from, to } => output.by_lane(given, |a, _, _| to.encode(from.value(a as u8), given.rounding)),
    }
}

/// The flag of a function that has been applied.
#[inline(always)]
fn flag_of<const N: usize>(output: &Output<N>, result_words: u8) -> u32 {
    let upper = if result_words > 1 { u32::MAX } else { 0 };
    output.flags.unwrap_or_else(|| mask_of_first::<N>(|lane| output.lower[lane] | (output.upper[lane] & upper) != 0))
}

fn flush<const N: usize>(format: Format, lower: &mut [u32; N], upper: &mut [u32; N]) {
    match format {
        Format::F32 => *lower = flush_f32(lower),
        _ => map_floats(format, lower, upper, |bits| format.flush(bits)),
    }
}

/// Applies a function with all that goes with it.
#[inline(always)]
fn evaluate<const N: usize>(
    compute: &Compute,
    mode: FloatMode,
    given: &Arguments<'_, N>,
    block: &mut Block<'_, '_>,
    output: &mut Output<N>,
) {
    apply(compute.function, given, compute.flag != MaskDst::Nowhere, output);
    if compute.is_checked | mode.flushes_results | ((compute.flops > 0) & block.is_noisy()) {
        follow_up(compute, mode, given, block, output);
    }
}

/// What few operations need: hazards, noise and the flushing of a result.
#[inline(never)]
fn follow_up<const N: usize>(
    compute: &Compute,
    mode: FloatMode,
    given: &Arguments<'_, N>,
    block: &mut Block<'_, '_>,
    output: &mut Output<N>,
) {
    if compute.is_checked {
        check(compute, given, block);
    }
    if let LaneType::Float(format) = compute.signature.result {
        if compute.flops > 0 && block.is_noisy() {
            map_floats(format, &mut output.lower, &mut output.upper, |bits| block.with_noise(format, bits));
        }
        if mode.flushes_results {
            flush(format, &mut output.lower, &mut output.upper);
        }
    }
}

/// Flags sources for which C defines no result.
fn check<const N: usize>(compute: &Compute, given: &Arguments<'_, N>, block: &mut Block<'_, '_>) {
    use LaneFunction::*;
    let is_far = |counts: &[u32; N], bits: u32| mask_of_first::<N>(|lane| counts[lane] >= bits);
    let is_zero = |words: Words<'_, N>| mask_of_first::<N>(|lane| words.lower[lane] | words.upper[lane] == 0);
    let (kind, lanes) = match compute.function {
        ShiftLeft { width, .. } => (HazardKind::ShiftRange, is_far(given.b.lower, width.bits())),
        ShiftRight { integer, .. } => (HazardKind::ShiftRange, is_far(given.b.lower, integer.bits())),
        Divide(_) | Remainder(_) => (HazardKind::DivisionByZero, is_zero(given.b)),
        FromInteger { .. } | Approximate(..) => (HazardKind::DivisionByZero, is_zero(given.a)),
        ToInteger { from, to, .. } => (HazardKind::ConversionRange, float::is_outside(from, to, given.a)),
        _ => return,
    };
    if lanes & given.lanes != 0 {
        block.flag(kind);
    }
}

/// The lower and the upper word of a source in one half of the warp. What is no vector register is made in `spare`.
#[inline(always)]
fn vector_source<'v>(
    registers: &'v RegisterFile,
    source: Src,
    words: u8,
    half: usize,
    spare: &'v mut [Register; 2],
) -> [&'v Register; 2] {
    if let Src::Vector(first) = source {
        let upper = if words > 1 { registers.vector(first + 1, half) } else { &Register::ZERO };
        return [registers.vector(first, half), upper];
    } else if source == Src::ZERO {
        return [&Register::ZERO; 2];
    }
    let value = registers.uniform(source, words.into());
    let [lower, upper] = spare;
    value.splat_into(lower);
    if words == 1 {
        return [lower, &Register::ZERO];
    }
    value.word(1).splat_into(upper);
    [lower, upper]
}

/// The sources with their subnormal floats flushed, in `room`.
#[inline(never)]
fn flushed<'v>(
    compute: &Compute,
    sources: [[&Register; 2]; 3],
    room: &'v mut [[Register; 2]; 3],
) -> [[&'v Register; 2]; 3] {
    for ((copy, source), kind) in room.iter_mut().zip(sources).zip(compute.signature.sources) {
        *copy = [*source[0], *source[1]];
        if let (Some(format), [lower, upper]) = (kind.format(), copy) {
            flush(format, &mut lower.lanes, &mut upper.lanes);
        }
    }
    room.each_ref().map(|words| words.each_ref())
}

impl Interpreter<'_, '_, '_> {
    #[inline(always)]
    pub(super) fn compute(&mut self, compute: &Compute, lanes: Bits) {
        let mode = match compute.mode {
            ModeSrc::Fixed(mode) => mode,
            ModeSrc::Scalar(register) => FloatMode::from_bits(self.registers.scalar(register, 1).bits as u32),
        };
        if compute.flops > 0 {
            let lanes = if compute.is_uniform { 1 } else { lanes.bits };
            self.block.count_flops(lanes, compute.flops.into());
            if mode.rounding != Rounding::Nearest {
                self.block.count_directed_rounding();
            }
        }
        let [a, b, c] = compute.sources;
        let is_alike = !(a.is_vector() | b.is_vector() | c.is_vector()) && compute.condition.register.is_none();
        if is_alike
            && compute.flag == MaskDst::Nowhere
            && let LaneFunction::Move(width) = compute.function
        {
            self.write_uniform(compute.result, width.words(), self.registers.uniform(a, width.words()), lanes);
        } else if compute.is_uniform || is_alike {
            self.compute_once(compute, mode, lanes);
        } else {
            self.compute_lanes(compute, mode, lanes);
        }
    }

    /// Computes what is the same in all lanes.
    #[inline(never)]
    fn compute_once(&mut self, compute: &Compute, mode: FloatMode, lanes: Bits) {
        let read =
            |index: usize| self.registers.uniform(compute.sources[index], compute.signature.source_words[index].into());
        let mut sources = [read(0), read(1), read(2)];
        if mode.flushes_sources {
            for (source, kind) in sources.iter_mut().zip(compute.signature.sources) {
                source.bits = kind.format().map_or(source.bits, |format| format.flush(source.bits & format.mask()));
            }
        }
        let condition = self.registers.mask(compute.condition).spread();
        let split = |bits: u64| [[bits as u32], [(bits >> 32) as u32]];
        let words = [split(sources[0].bits), split(sources[1].bits), split(sources[2].bits)];
        let source = |index: usize| Words { lower: &words[index][0], upper: &words[index][1], is_alike: true };
        let given = Arguments {
            a: source(0),
            b: source(1),
            c: source(2),
            condition: condition.bits as u32 & 1,
            lanes: 1,
            rounding: mode.rounding,
        };
        let mut output = Output::ZERO;
        if compute.is_uniform || lanes.bits != 0 {
            evaluate(compute, mode, &given, self.block, &mut output);
        }
        let mut result = Bits::new(u64::from(output.lower[0]) | (u64::from(output.upper[0]) << 32));
        let mut flag = Bits::new(flag_of(&output, compute.signature.result_words).into());
        if sources[0].undefined | sources[1].undefined | sources[2].undefined | condition.undefined != 0 {
            let unwritten =
                Unwritten { sources: sources.map(|it| split(it.undefined)), condition: condition.undefined as u32 & 1 };
            let spoiled = unwritten::spoiled(compute, &given, &unwritten);
            result.undefined = u64::from(spoiled.lower[0]) | (u64::from(spoiled.upper[0]) << 32);
            flag.undefined = spoiled.flags.unwrap_or(0).into();
        }
        if self.block.is_traced() {
            for (half, running) in lanes.halves() {
                trace_comparison(compute, &given, flag.spread().bits as u32, half, running, self.block);
            }
        }
        self.write_uniform(compute.result, compute.signature.result_words.into(), result, lanes);
        if compute.is_uniform {
            self.registers.set_uniform_mask(compute.flag, flag, lanes);
        } else if compute.flag != MaskDst::Nowhere {
            let spread = |bits: u64| (bits & 1).wrapping_neg();
            let flags = Bits { bits: spread(flag.bits), undefined: spread(flag.undefined) };
            self.registers.set_mask(compute.flag, flags, lanes);
        }
    }

    #[inline(never)]
    fn compute_lanes(&mut self, compute: &Compute, mode: FloatMode, lanes: Bits) {
        let condition = self.registers.mask(compute.condition);
        let LaneSignature { source_words, result_words, .. } = compute.signature;
        let has_flag = compute.flag != MaskDst::Nowhere;
        let mut flags = Bits::default();
        for (half, running) in lanes.halves() {
            let [spare_a, spare_b, spare_c] = &mut self.spare;
            let registers = &*self.registers;
            let mut sources = [
                vector_source(registers, compute.sources[0], source_words[0], half, spare_a),
                vector_source(registers, compute.sources[1], source_words[1], half, spare_b),
                vector_source(registers, compute.sources[2], source_words[2], half, spare_c),
            ];
            let mut room;
            if mode.flushes_sources {
                room = [[Register::ZERO; 2]; 3];
                sources = flushed(compute, sources, &mut room);
            }
            let words = |index: usize| {
                let [lower, upper] = sources[index];
                Words { lower: &lower.lanes, upper: &upper.lanes, is_alike: !compute.sources[index].is_vector() }
            };
            let condition = condition.word(half);
            let active = running.bits as u32;
            let given = Arguments {
                a: words(0),
                b: words(1),
                c: words(2),
                condition: condition.bits as u32,
                lanes: active,
                rounding: mode.rounding,
            };
            evaluate(compute, mode, &given, self.block, &mut self.output);

            let undefined = || sources.map(|words| words.map(|word| word.undefined));
            let any = sources.as_flattened().iter().fold(condition.undefined as u32, |all, word| all | word.undefined);
            let spoiled = match any & active {
                0 => unwritten::SpoiledLanes::default(),
                _ => unwritten::spoiled_lanes(compute, &given, undefined(), condition.undefined as u32),
            };
            let flag = if has_flag { flag_of(&self.output, result_words) } else { 0 };
            flags.add_half(half, flag, spoiled.flags);
            if self.block.is_traced() {
                trace_comparison(compute, &given, flag, half, running, self.block);
            }
            if let Dst::Vector(first) = compute.result {
                self.registers.merge(first, half, &self.output.lower, spoiled.lower, running);
                if result_words > 1 {
                    self.registers.merge(first + 1, half, &self.output.upper, spoiled.upper, running);
                }
            }
        }
        self.wrote(compute.result, result_words.into(), lanes);
        if has_flag {
            self.registers.set_mask(compute.flag, flags, lanes);
        }
    }

    /// The result is undefined where some other value of the undefined conditions would change it.
    pub(super) fn combine(&mut self, result: MaskDst, table: u8, masks: [Mask; 3], is_uniform: bool, lanes: Bits) {
        let [a, b, c] = [self.registers.mask(masks[0]), self.registers.mask(masks[1]), self.registers.mask(masks[2])];
        let mut value = Bits::default();
        for half in 0..self.registers.halves().into() {
            let [a, b, c] = [a.word(half), b.word(half), c.word(half)];
            let flipped = |mask: Bits, flips: u32| (mask.bits ^ if flips == 0 { 0 } else { mask.undefined }) as u32;
            let with =
                |flips: u32| table::look_up(table, flipped(a, flips & 4), flipped(b, flips & 2), flipped(c, flips & 1));
            let holds = with(0);
            let choices = if a.undefined | b.undefined | c.undefined == 0 { 0..0 } else { 1..8 };
            value.add_half(half, holds, choices.fold(0, |all, flips| all | (with(flips) ^ holds)));
        }
        if is_uniform {
            self.registers.set_uniform_mask(result, value, lanes);
        } else {
            self.registers.set_mask(result, value, lanes);
        }
    }
}

/// Tells the tracer of what a function compared. `flag` is that of a comparison proper.
#[cold]
fn trace_comparison<const N: usize>(
    compute: &Compute,
    given: &Arguments<'_, N>,
    flag: u32,
    half: usize,
    running: Bits,
    block: &mut Block<'_, '_>,
) {
    let Some(relation) = compute.function.relation() else { return };
    let kind = compute.signature.sources[0];
    let numbers = |words: Words<'_, N>| {
        each(|lane| match kind {
            LaneType::Integer(integer) => integer.value(words.pair(lane % N)) as u64,
            LaneType::Float(format) => words.pair(lane % N) & format.mask(),
            _ => 0,
        })
    };
    let left = &numbers(given.a);
    let right = &numbers(given.b);
    let is_less = |&lane: &usize| match kind {
        LaneType::Integer(integer) => integer.value(left[lane]) < integer.value(right[lane]),
        _ => kind.format().is_some_and(|format| format.value(left[lane]) < format.value(right[lane])),
    };
    let is_choice = compute.signature.result != LaneType::Absent;
    let lanes = running.bits as u32;
    let holds = if is_choice { lanes_of(lanes).filter(is_less).map(|lane| 1 << lane).sum() } else { flag & lanes };
    block.trace_comparison(half as u32, lanes, Comparison { kind, relation, is_choice, left, right, holds });
}
