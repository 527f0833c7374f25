//! Reads a function's sources, applies it, and writes its result and its flag.

use std::array::from_ref;

use warpwave_lane::{Action, Compute, Dst, LaneCode, Mask, MaskDst, Rounding, table};

use super::functions::apply;
use super::plan::{Application, WarpHalf, operation};
use super::registers::{Bits, RegisterFile};
use super::unwritten::{self, SpoiledLanes, Unwritten};
use super::values::{Arguments, Output, Words};
use super::{Interpreter, compared, special};
use crate::block::Block;
use crate::lanes::{LANES, Register, mask_of_first};

/// The flag of a function that has none of its own.
#[inline(never)]
fn nonzero_lanes<const N: usize>(output: &Output<N>, result_words: u8) -> u32 {
    let upper = if result_words > 1 { u32::MAX } else { 0 };
    mask_of_first::<N>(|lane| output.lower[lane] | (output.upper[lane] & upper) != 0)
}

impl Application {
    /// The whole function, for what needs more than the plan says. The run is then at its instruction.
    #[inline]
    fn compute<'c>(&self, code: &'c LaneCode, block: &mut Block<'_, '_>) -> &'c Compute {
        block.come_to(self.instruction);
        match &operation(code, self.operation).action {
            Action::Compute(compute) => compute,
            _ => unreachable!("an application is planned from a function"),
        }
    }

    /// Applies it with all that goes with it.
    #[inline(always)]
    fn evaluate<'v, const N: usize>(
        &self,
        given: &mut Arguments<'v, N>,
        room: &'v mut Option<[Option<Output<N>>; 3]>,
        output: &mut Output<N>,
        code: &LaneCode,
        registers: &RegisterFile,
        block: &mut Block<'_, '_>,
    ) {
        let is_flag_wanted = self.flag != MaskDst::Nowhere;
        if self.is_plain && (self.flops == 0 || block.launch.noise.is_none()) {
            return apply(self.function, given, is_flag_wanted, output);
        }
        std::hint::cold_path();
        let compute = self.compute(code, block);
        let mode = special::mode(compute, registers);
        given.rounding = mode.rounding;
        if mode.flushes_sources {
            special::flush_sources(compute, given, room.insert([None, None, None]));
        }
        apply(self.function, given, is_flag_wanted, output);
        special::follow_up(compute, mode, given, block, output);
    }

    /// Its flag, once it has been applied.
    #[inline(always)]
    fn flag_of<const N: usize>(&self, output: &Output<N>) -> u32 {
        output.flags.unwrap_or_else(|| nonzero_lanes(output, self.result_words))
    }
}

impl Interpreter<'_, '_, '_> {
    /// Counts a function that rounds, and that these lanes compute. Its warp `begins` it only once.
    #[inline(always)]
    fn count_rounding(&mut self, applied: &Application, lanes: u64, begins: bool) {
        self.block.count_flops(lanes, applied.flops.into());
        if !applied.is_plain
            && begins
            && special::mode(applied.compute(self.code, self.block), self.registers).rounding != Rounding::Nearest
        {
            self.block.count_directed_rounding();
        }
    }

    /// Computes what is the same in all lanes.
    #[inline(always)]
    pub(super) fn compute_once(&mut self, applied: &Application, lanes: Bits) {
        if applied.flops > 0 {
            self.count_rounding(applied, if applied.is_uniform { 1 } else { lanes.bits }, true);
        }
        let registers = &*self.registers;
        let condition = registers.mask_word(applied.condition);
        let mut undefined = condition.undefined & 1;
        let mut word = |slot: u32| {
            let scalar = registers.scalar_slot(slot);
            undefined |= scalar.undefined;
            from_ref(&scalar.bits)
        };
        let mut source = |[lower, upper]: [u32; 2]| Words { lower: word(lower), upper: word(upper), is_alike: true };
        let mut room = None;
        let mut given = Arguments {
            a: source(applied.sources[0]),
            b: source(applied.sources[1]),
            c: source(applied.sources[2]),
            condition: condition.bits & 1,
            lanes: 1,
            rounding: Rounding::Nearest,
        };
        let mut output = Output::ZERO;
        if applied.is_uniform || lanes.bits != 0 {
            applied.evaluate(&mut given, &mut room, &mut output, self.code, registers, self.block);
        }
        let mut result = Bits::new(u64::from(output.lower[0]) | (u64::from(output.upper[0]) << 32));
        let is_flag_read = applied.flag != MaskDst::Nowhere || applied.relation.is_some();
        let mut flag = Bits::new(if is_flag_read { applied.flag_of(&output).into() } else { 0 });
        if undefined != 0 {
            let sources = applied.sources.map(|words| words.map(|slot| [registers.scalar_slot(slot).undefined]));
            let unwritten = Unwritten { sources, condition: condition.undefined & 1 };
            let spoiled = unwritten::spoiled(applied.compute(self.code, self.block), &given, &unwritten);
            result.undefined = u64::from(spoiled.lower[0]) | (u64::from(spoiled.upper[0]) << 32);
            flag.undefined = spoiled.flags.unwrap_or(0).into();
        }
        if let Some(relation) = applied.relation.filter(|_| self.block.is_traced()) {
            let compute = applied.compute(self.code, self.block);
            compared::trace(compute, relation, &given, flag.bits as u32, lanes, self.block);
        }
        self.block.come_to(applied.instruction);
        self.write_uniform(applied.result, applied.result_words.into(), result, lanes);
        if applied.is_uniform {
            self.registers.set_uniform_mask(applied.flag, flag, lanes);
        } else if applied.flag != MaskDst::Nowhere {
            let spread = |bits: u64| (bits & 1).wrapping_neg();
            let flags = Bits { bits: spread(flag.bits), undefined: spread(flag.undefined) };
            self.registers.set_mask(applied.flag, flags, lanes);
        }
    }

    /// Computes a function in each lane that runs of one half of the warp. Most are [`PlanTask::OfWords`](super::PlanTask::OfWords),
    /// and get a copy of this without what they never need.
    #[inline(always)]
    pub(super) fn compute_lanes<const IS_OF_WORDS: bool>(&mut self, applied: &Application, half: &WarpHalf) {
        if half.spread_count > 0 {
            self.registers.spread(&half.spread[..half.spread_count.into()]);
        }
        let running = Bits::from(self.registers.mask_word(half.lanes));
        if applied.flops > 0 {
            self.count_rounding(applied, running.bits, half.number == 0);
        }
        let flag = if running == Bits::default() {
            running
        } else {
            self.compute_running::<IS_OF_WORDS>(applied, half, running)
        };
        if self.block.traces_results(applied.instruction) {
            self.block.come_to(applied.instruction);
            self.trace_result(applied.result, applied.result_words.into(), running.in_half(half.number), half.is_last);
        }
        if !IS_OF_WORDS {
            self.registers.set_mask_word(applied.flag, half.number, flag, running);
        }
    }

    /// Writes the result, and gives the flag.
    #[inline(always)]
    fn compute_running<const IS_OF_WORDS: bool>(
        &mut self,
        applied: &Application,
        half: &WarpHalf,
        running: Bits,
    ) -> Bits {
        let registers = &*self.registers;
        let condition = if IS_OF_WORDS { Bits::default() } else { registers.mask_word(applied.condition).into() };
        let mut undefined = condition.undefined as u32;
        let mut word = |slot: u32| {
            let register = registers.vector_slot(slot);
            undefined |= register.undefined;
            &register.lanes
        };
        let mut source = |index: usize| Words {
            lower: word(applied.sources[index][0]),
            upper: &Register::ZERO.lanes,
            is_alike: half.is_alike[index],
        };
        let mut room = None;
        let mut given = Arguments {
            a: source(0),
            b: source(1),
            c: source(2),
            condition: condition.bits as u32,
            lanes: running.bits as u32,
            rounding: Rounding::Nearest,
        };
        if !IS_OF_WORDS && half.has_pairs {
            given.a.upper = word(applied.sources[0][1]);
            given.b.upper = word(applied.sources[1][1]);
            given.c.upper = word(applied.sources[2][1]);
        }
        applied.evaluate(&mut given, &mut room, &mut self.output, self.code, registers, self.block);
        let spoiled = match undefined & running.bits as u32 {
            0 => SpoiledLanes::default(),
            _ => spoiled(applied, applied.compute(self.code, self.block), &given, registers),
        };
        let flag = if IS_OF_WORDS || applied.flag == MaskDst::Nowhere { 0 } else { applied.flag_of(&self.output) };
        if let Some(relation) = applied.relation.filter(|_| !IS_OF_WORDS && self.block.is_traced()) {
            let compute = applied.compute(self.code, self.block);
            compared::trace(compute, relation, &given, flag, running.in_half(half.number), self.block);
        }
        if let Dst::Vector(first) = applied.result {
            self.registers.merge(first, half.number.into(), &self.output.lower, spoiled.lower, running);
            if !IS_OF_WORDS && applied.result_words > 1 {
                self.registers.merge(first + 1, half.number.into(), &self.output.upper, spoiled.upper, running);
            }
        }
        Bits { bits: flag.into(), undefined: spoiled.flags.into() }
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

/// What the undefined sources of a function spoil in one half of the warp.
#[cold]
fn spoiled(
    applied: &Application,
    compute: &Compute,
    given: &Arguments<'_, LANES>,
    registers: &RegisterFile,
) -> SpoiledLanes {
    let sources = applied.sources.map(|words| words.map(|slot| registers.vector_slot(slot).undefined));
    unwritten::spoiled_lanes(compute, given, sources, registers.mask_word(applied.condition).undefined)
}
