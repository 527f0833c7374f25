//! Reads a function's sources, applies it, and writes its result and its flag.

use warpwave_lane::{
    Compute, Dst, FloatMode, Format, LaneFunction, LaneType, Mask, MaskDst, ModeSrc, Rounding, Src, table,
};

use super::functions::apply;
use super::nearest::flush_f32;
use super::registers::{Bits, RegisterFile};
use super::unwritten::{self, SpoiledLanes, Unwritten};
use super::values::{Arguments, Output, Words, map_floats};
use super::{Interpreter, compared, float};
use crate::block::Block;
use crate::hazard::HazardKind;
use crate::lanes::{LANES, Lanes, Register, mask_of_first};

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
    if compute.is_checked | mode.flushes_results | ((compute.flops > 0) & block.launch.noise.is_some()) {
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
        match block.noise().filter(|_| compute.flops > 0) {
            Some(noise) if format == Format::F32 => {
                let running = (LANES - given.lanes.leading_zeros() as usize).min(N);
                output.lower[..running]
                    .iter_mut()
                    .for_each(|bits| *bits = noise.moved(Format::F32, (*bits).into()) as u32);
            }
            Some(noise) => map_floats(format, &mut output.lower, &mut output.upper, |bits| noise.moved(format, bits)),
            None => {}
        }
        if mode.flushes_results {
            flush(format, &mut output.lower, &mut output.upper);
        }
    }
}

/// Flags sources for which C defines no result.
fn check<const N: usize>(compute: &Compute, given: &Arguments<'_, N>, block: &mut Block<'_, '_>) {
    use LaneFunction::*;
    let is_far = |counts: Words<'_, N>, bits: u32| match counts.is_alike {
        true => u32::from(counts.lower[0] >= bits).wrapping_neg(),
        false => mask_of_first::<N>(|lane| counts.lower[lane] >= bits),
    };
    let is_zero = |words: Words<'_, N>| mask_of_first::<N>(|lane| words.lower[lane] | words.upper[lane] == 0);
    let (kind, lanes) = match compute.function {
        ShiftLeft { width, .. } => (HazardKind::ShiftRange, is_far(given.b, width.bits())),
        ShiftRight { integer, .. } => (HazardKind::ShiftRange, is_far(given.b, integer.bits())),
        Divide(_) | Remainder(_) => (HazardKind::DivisionByZero, is_zero(given.b)),
        FromInteger { .. } | Approximate(..) => (HazardKind::DivisionByZero, is_zero(given.a)),
        ToInteger { from, to, .. } => (HazardKind::ConversionRange, float::is_outside(from, to, given.a)),
        _ => return,
    };
    if lanes & given.lanes != 0 {
        block.flag(kind);
    }
}

/// A source in one half of the warp, whose undefined lanes are added to `undefined`. What is no vector register is made
/// in `spare`.
#[inline(always)]
fn vector_source<'v>(
    registers: &'v RegisterFile,
    source: Src,
    words: u8,
    half: usize,
    spare: &'v mut [Lanes; 2],
    undefined: &mut u32,
) -> Words<'v, LANES> {
    let zeros = &Register::ZERO.lanes;
    if let Src::Vector(first) = source {
        let mut read = |number: u16| {
            let register = registers.vector(number, half);
            *undefined |= register.undefined;
            &register.lanes
        };
        return Words { lower: read(first), upper: if words > 1 { read(first + 1) } else { zeros }, is_alike: false };
    } else if source == Src::ZERO {
        return Words { lower: zeros, upper: zeros, is_alike: true };
    }
    let value = registers.uniform(source, words.into());
    *undefined |= u32::from(value.undefined != 0).wrapping_neg();
    let [lower, upper] = spare;
    *lower = [value.bits as u32; LANES];
    if words <= 1 {
        return Words { lower, upper: zeros, is_alike: true };
    }
    *upper = [(value.bits >> 32) as u32; LANES];
    Words { lower, upper, is_alike: true }
}

/// Puts the sources that are floats in `room`, with their subnormal numbers flushed.
#[inline(never)]
fn flush_sources<'v, const N: usize>(
    compute: &Compute,
    given: &mut Arguments<'v, N>,
    room: &'v mut [Option<Output<N>>; 3],
) {
    let sources = [&mut given.a, &mut given.b, &mut given.c].into_iter().zip(room);
    for ((source, room), kind) in sources.zip(compute.signature.sources) {
        if let Some(format) = kind.format() {
            let Output { lower, upper, .. } =
                room.insert(Output { lower: *source.lower, upper: *source.upper, flags: None });
            flush(format, lower, upper);
            *source = Words { lower, upper, ..*source };
        }
    }
}

/// What the undefined sources of a function spoil in one half of the warp.
#[cold]
fn spoiled_in_half(
    compute: &Compute,
    given: &Arguments<'_, LANES>,
    registers: &RegisterFile,
    half: usize,
) -> SpoiledLanes {
    let undefined = |index: usize, word: u16| match compute.sources[index].word(word) {
        _ if word > 0 && compute.signature.source_words[index] <= 1 => 0,
        Src::Vector(number) => registers.vector(number, half).undefined,
        other => u32::from(registers.uniform(other, 1).undefined != 0).wrapping_neg(),
    };
    let sources = std::array::from_fn(|index| [undefined(index, 0), undefined(index, 1)]);
    unwritten::spoiled_lanes(compute, given, sources, registers.mask(compute.condition).word(half).undefined as u32)
}

impl Interpreter<'_, '_, '_> {
    #[inline(always)]
    pub(super) fn compute(&mut self, compute: &Compute, lanes: Bits) {
        let [a, b, c] = &compute.sources;
        let is_alike = || !(a.is_vector() || b.is_vector() || c.is_vector() || compute.condition.register.is_some());
        if compute.is_uniform || is_alike() {
            match compute.function {
                LaneFunction::Move(width) if compute.flag == MaskDst::Nowhere => {
                    self.write_uniform(compute.result, width.words(), self.registers.uniform(*a, width.words()), lanes);
                }
                _ => self.compute_once(compute, lanes),
            }
        } else if self.registers.halves() == 1 {
            self.compute_lanes::<1>(compute, lanes);
        } else {
            self.compute_lanes::<2>(compute, lanes);
        }
    }

    /// Counts a function that these lanes are about to compute, and gives its mode.
    #[inline(always)]
    fn begin(&mut self, compute: &Compute, lanes: u64) -> FloatMode {
        let mode = match compute.mode {
            ModeSrc::Fixed(mode) => mode,
            ModeSrc::Scalar(register) => FloatMode::from_bits(self.registers.scalar(register, 1).bits as u32),
        };
        if compute.flops > 0 {
            self.block.count_flops(lanes, compute.flops.into());
            if mode.rounding != Rounding::Nearest {
                self.block.count_directed_rounding();
            }
        }
        mode
    }

    /// Computes what is the same in all lanes.
    #[inline(never)]
    fn compute_once(&mut self, compute: &Compute, lanes: Bits) {
        let mode = self.begin(compute, if compute.is_uniform { 1 } else { lanes.bits });
        let source_words = compute.signature.source_words;
        let sources = [
            self.registers.uniform(compute.sources[0], source_words[0].into()),
            self.registers.uniform(compute.sources[1], source_words[1].into()),
            self.registers.uniform(compute.sources[2], source_words[2].into()),
        ];
        let condition = self.registers.mask(compute.condition);
        let split = |bits: u64| [[bits as u32], [(bits >> 32) as u32]];
        let words = [split(sources[0].bits), split(sources[1].bits), split(sources[2].bits)];
        let source = |index: usize| Words { lower: &words[index][0], upper: &words[index][1], is_alike: true };
        let mut room;
        let mut given = Arguments {
            a: source(0),
            b: source(1),
            c: source(2),
            condition: condition.bits as u32 & 1,
            lanes: 1,
            rounding: mode.rounding,
        };
        if mode.flushes_sources {
            room = [None; 3];
            flush_sources(compute, &mut given, &mut room);
        }
        let mut output = Output::ZERO;
        if compute.is_uniform || lanes.bits != 0 {
            evaluate(compute, mode, &given, self.block, &mut output);
        }
        let mut result = Bits::new(u64::from(output.lower[0]) | (u64::from(output.upper[0]) << 32));
        let mut flag = Bits::new(flag_of(&output, compute.signature.result_words).into());
        if sources[0].undefined | sources[1].undefined | sources[2].undefined | (condition.undefined & 1) != 0 {
            let undefined = [split(sources[0].undefined), split(sources[1].undefined), split(sources[2].undefined)];
            let unwritten = Unwritten { sources: undefined, condition: condition.undefined as u32 & 1 };
            let spoiled = unwritten::spoiled(compute, &given, &unwritten);
            result.undefined = u64::from(spoiled.lower[0]) | (u64::from(spoiled.upper[0]) << 32);
            flag.undefined = spoiled.flags.unwrap_or(0).into();
        }
        if let Some(relation) = compute.function.relation().filter(|_| self.block.is_traced()) {
            compared::trace(compute, relation, &given, flag.bits as u32, lanes, self.block);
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
    fn compute_lanes<const HALVES: usize>(&mut self, compute: &Compute, lanes: Bits) {
        let mode = self.begin(compute, lanes.bits);
        let condition = self.registers.mask(compute.condition);
        let signature = &compute.signature;
        let mut flags = Bits::default();
        for half in 0..HALVES {
            let running = lanes.word(half);
            if running == Bits::default() {
                continue;
            }
            let [spare_a, spare_b, spare_c] = &mut self.spare;
            let registers = &*self.registers;
            let mut undefined = condition.word(half).undefined as u32;
            let mut room;
            let mut given = Arguments {
                a: vector_source(
                    registers,
                    compute.sources[0],
                    signature.source_words[0],
                    half,
                    spare_a,
                    &mut undefined,
                ),
                b: vector_source(
                    registers,
                    compute.sources[1],
                    signature.source_words[1],
                    half,
                    spare_b,
                    &mut undefined,
                ),
                c: vector_source(
                    registers,
                    compute.sources[2],
                    signature.source_words[2],
                    half,
                    spare_c,
                    &mut undefined,
                ),
                condition: condition.word(half).bits as u32,
                lanes: running.bits as u32,
                rounding: mode.rounding,
            };
            if mode.flushes_sources {
                room = [None; 3];
                flush_sources(compute, &mut given, &mut room);
            }
            evaluate(compute, mode, &given, self.block, &mut self.output);
            let spoiled = match undefined & running.bits as u32 {
                0 => SpoiledLanes::default(),
                _ => spoiled_in_half(compute, &given, registers, half),
            };
            let flag = if compute.flag == MaskDst::Nowhere { 0 } else { flag_of(&self.output, signature.result_words) };
            flags.add_half(half, flag, spoiled.flags);
            if let Some(relation) = compute.function.relation().filter(|_| self.block.is_traced()) {
                let mut in_half = Bits::default();
                in_half.add_half(half, running.bits as u32, running.undefined as u32);
                compared::trace(compute, relation, &given, flag, in_half, self.block);
            }
            if let Dst::Vector(first) = compute.result {
                self.registers.merge(first, half, &self.output.lower, spoiled.lower, running);
                if signature.result_words > 1 {
                    self.registers.merge(first + 1, half, &self.output.upper, spoiled.upper, running);
                }
            }
        }
        self.wrote(compute.result, signature.result_words.into(), lanes);
        self.registers.set_mask(compute.flag, flags, lanes);
    }

    /// The result is undefined where some other value of the undefined conditions would change it.
    #[inline(never)]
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
