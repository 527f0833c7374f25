//! The one interpreter of lane operations.
//!
//! A warp of 64 lanes is two halves of 32. An operation reads its sources in both before it writes a scalar.

mod access;
mod bits;
mod compared;
mod compute;
mod cross_lane;
mod division;
mod float;
mod functions;
mod integer;
mod locate;
mod matrix;
pub(crate) mod nearest;
mod plan;
mod registers;
mod special;
#[cfg(test)]
mod tests;
mod unwritten;
mod values;

use std::ops::Range;

pub(crate) use plan::CodePlan;
use plan::PlanTask;
pub(crate) use registers::{Bits, RegisterFile};
use warpwave_lane::{Action, Dst, LaneCode, LaneOperation, Mask, Space, Src};

use crate::block::Block;
use crate::lanes::{LANES, Register};
use crate::stop::Stop;
use values::Output;

/// Runs operations on the registers of one warp.
pub(crate) struct Interpreter<'i, 'a, 'm> {
    pub registers: &'i mut RegisterFile,
    pub block: &'i mut Block<'a, 'm>,
    code: &'i LaneCode,
    plan: &'i CodePlan,
    /// The instruction that last wrote, and how many registers, which numbers them for a tracer.
    last_writer: Option<u32>,
    words_written: u32,
    /// Room for a result.
    output: Output<LANES>,
}

impl<'i, 'a, 'm> Interpreter<'i, 'a, 'm> {
    pub fn new(
        code: &'i LaneCode,
        plan: &'i CodePlan,
        registers: &'i mut RegisterFile,
        block: &'i mut Block<'a, 'm>,
    ) -> Self {
        Self { registers, block, code, plan, last_writer: None, words_written: 0, output: Output::ZERO }
    }

    /// Sets the registers up for the first instruction.
    pub fn run_prologue(&mut self) -> Result<(), Stop> {
        self.run_tasks(self.plan.prologue())
    }

    /// Runs the operations of instructions that follow one another, and leaves the run at the last.
    #[inline(always)]
    pub fn run(&mut self, instructions: Range<u32>) -> Result<(), Stop> {
        let last = instructions.end - 1;
        let tasks = self.plan.of(instructions);
        if !tasks.is_empty() {
            self.run_tasks(tasks)?;
        }
        self.block.come_to(last);
        Ok(())
    }

    #[inline(never)]
    fn run_tasks(&mut self, tasks: &[PlanTask]) -> Result<(), Stop> {
        self.last_writer = None;
        for task in tasks {
            match *task {
                PlanTask::InLanes(ref applied, ref half) => self.compute_lanes::<false>(applied, half),
                PlanTask::OfWords(ref applied, ref half) => self.compute_lanes::<true>(applied, half),
                PlanTask::Once(ref applied, lanes) => self.compute_once(applied, self.registers.mask(lanes)),
                PlanTask::Move { result, words, value, lanes, instruction } => {
                    self.block.come_to(instruction);
                    self.write_uniform(result, words, self.registers.uniform(value, words), self.registers.mask(lanes));
                }
                PlanTask::BankWord { result, bank, offset, lanes, instruction } => {
                    self.block.come_to(instruction);
                    self.load_bank_word(result, bank, offset, self.registers.mask(lanes))?;
                }
                PlanTask::Other(number) => self.act(plan::operation(self.code, number))?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn act(&mut self, operation: &LaneOperation) -> Result<(), Stop> {
        self.block.come_to(operation.instruction);
        let lanes = self.registers.mask(operation.lanes);
        match operation.action {
            Action::Compute(_) => unreachable!("a function has tasks of its own"),
            Action::Combine { result, table, masks, is_uniform } => {
                self.combine(result, table, masks, is_uniform, lanes);
            }
            Action::Locate { result, coordinate } => self.locate(result, coordinate, lanes),
            Action::Pattern { result, ref values } => self.write_each(result, lanes, |lane| values[lane]),
            Action::ReadLane { result, value, lane } => self.read_lane(result, value, lane, lanes),
            Action::WriteLane { result, value, lane } => self.write_lane(result, value, lane),
            Action::Gather { result, reached, value, from, readable, otherwise } => {
                let found = self.gather(result, value, from, readable, otherwise, lanes);
                self.registers.set_mask(reached, found, lanes);
            }
            Action::Scatter { result, value, to } => self.scatter(result, value, to, lanes),
            Action::ReadIndexed { result, first, count, index } => {
                let source = self.register_index(index, count).map(|index| first.word(index));
                self.copy(result, source, lanes);
            }
            Action::WriteIndexed { first, count, index, value } => {
                let result = self.register_index(index, count).map_or(Dst::Nowhere, |index| first.word(index));
                self.copy(result, Some(value), lanes);
            }
            Action::Reduce { result, operation, value } => self.reduce(result, operation, value, lanes),
            Action::Match { result, value, width } => self.match_lanes(result, value, width, lanes),
            Action::Matrix(ref product) => self.multiply_matrices(product, lanes),
            Action::Load { result, space, ref address, bytes, is_signed, alignment, limit } => {
                let shape = access::Shape { space, address, bytes: bytes.into(), alignment: alignment.into() };
                self.load(result, shape, is_signed, limit, lanes)?;
            }
            Action::LoadBank { result, bank, ref offset, bytes, is_signed } => {
                let shape = access::Shape {
                    space: Space::Constant,
                    address: offset,
                    bytes: bytes.into(),
                    alignment: bytes.into(),
                };
                self.load_bank(result, bank, shape, is_signed, lanes)?;
            }
            Action::Store { space, ref address, value, bytes, alignment } => {
                let shape = access::Shape { space, address, bytes: bytes.into(), alignment: alignment.into() };
                self.store(shape, value, lanes)?;
            }
            Action::Atomic { result, space, ref address, operation, value, compare, bytes, flushes } => {
                let shape = access::Shape { space, address, bytes: bytes.into(), alignment: bytes.into() };
                self.atomic(result, shape, access::Update { operation, value, compare, flushes }, lanes)?;
            }
            Action::Stop { condition, ref reason } => {
                if condition == Mask::TRUE || self.registers.mask(condition).bits & lanes.bits != 0 {
                    return Err(reason.into());
                }
            }
        }
        Ok(())
    }

    /// Writes a word that `value(half)` gives for each half of the warp.
    #[inline(never)]
    fn write_halves(&mut self, result: Dst, lanes: Bits, value: impl Fn(usize) -> Register) {
        if let Dst::Vector(number) = result {
            for (half, running) in lanes.halves() {
                let value = value(half);
                self.registers.merge(number, half, &value.lanes, value.undefined, running);
            }
        }
        self.wrote(result, 1, lanes);
    }

    /// Writes a word that is defined in each lane of the warp.
    fn write_each(&mut self, result: Dst, lanes: Bits, value: impl Fn(usize) -> u32) {
        let half =
            |half: usize| Register { lanes: crate::lanes::each(|lane| value(LANES * half + lane)), undefined: 0 };
        self.write_halves(result, lanes, half);
    }

    /// Writes up to two words that all lanes share.
    #[inline(always)]
    pub fn write_uniform(&mut self, result: Dst, words: u16, value: Bits, lanes: Bits) {
        match result {
            Dst::Scalar(first) => self.registers.set_scalar(first, words, value.unless_sure(lanes)),
            Dst::Vector(first) => {
                self.fill(first, value, lanes);
                if words > 1 {
                    self.fill(first + 1, value.word(1), lanes);
                }
            }
            Dst::Nowhere => {}
        }
        self.wrote(result, words, lanes);
    }

    /// Writes the lower word of `value` to each of `lanes`.
    #[inline(never)]
    fn fill(&mut self, number: u16, value: Bits, lanes: Bits) {
        for (half, running) in lanes.halves() {
            let value = value.splat();
            self.registers.merge(number, half, &value.lanes, value.undefined, running);
        }
    }

    /// Tells a tracer of a result that has been written.
    #[inline(always)]
    fn wrote(&mut self, result: Dst, words: u16, lanes: Bits) {
        if self.block.traces_results(self.block.instruction()) {
            self.trace_result(result, words, lanes, true);
        }
    }

    /// Of a result that is written half by half, only the half that `is_last` counts its words.
    #[inline(never)]
    fn trace_result(&mut self, result: Dst, words: u16, lanes: Bits, is_last: bool) {
        let instruction = self.block.instruction();
        let is_named = match result {
            Dst::Vector(first) => first < self.code.named_vectors,
            Dst::Scalar(first) => self.code.number_scalars.contains(&first),
            Dst::Nowhere => false,
        };
        if !is_named {
            return;
        } else if self.last_writer.replace(instruction) != Some(instruction) {
            self.words_written = 0;
        }
        for word in 0..words {
            for (half, running) in lanes.halves() {
                let values = match result.src().word(word) {
                    Src::Vector(number) => &self.registers.vector(number, half).lanes,
                    scalar => &[self.registers.uniform(scalar, 1).bits as u32; LANES],
                };
                self.block.trace_write(half as u32, running.bits as u32, self.words_written + u32::from(word), values);
            }
        }
        self.words_written += if is_last { words.into() } else { 0 };
    }
}
