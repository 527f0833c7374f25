//! One kernel's instructions and loops, as a reader sees them.

use std::fmt::{Display, Write};

use rustc_hash::FxHashMap;
use serde::Serialize;
use warpwave_features::device::{Code, LoopLinks};
use warpwave_formats::{LineTable, offset_of};
use warpwave_schema::record::{self, Class, Isa};

use super::SourceView;

/// One side of a pair.
#[derive(Clone, Debug, Serialize)]
pub struct KernelView {
    /// Its instruction set.
    #[serde(serialize_with = "super::as_word")]
    pub isa: Isa,
    /// Its instructions, by `instruction_index`.
    pub instructions: Vec<InstructionView>,
    /// Its loops, by `loop_id`.
    pub loops: Vec<LoopView>,
}

/// An instruction, or both halves of a dual-issue line. Most fields are those of the `instructions` table.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs, reason = "a field without a comment is the column of its name")]
pub struct InstructionView {
    pub index: u32,
    pub address: Option<i64>,
    /// The label that stands before it.
    pub label: Option<String>,
    /// The instruction, without its address and encoding.
    pub text: String,
    #[serde(serialize_with = "super::as_word")]
    pub class: Class,
    pub block: u32,
    pub loop_id: Option<u32>,
    pub loop_depth: u32,
    pub is_runtime: bool,
    /// The index of the instruction that it branches to.
    pub target: Option<u32>,
    /// The line of the kernel's definition that it comes from, if the listing has line tables.
    pub source_line: Option<u32>,
    /// Its opcode, or those of both halves.
    #[serde(skip)]
    pub opcodes: Vec<String>,
}

/// A natural loop.
#[derive(Clone, Debug, Serialize)]
pub struct LoopView {
    /// Its number in the kernel.
    pub loop_id: u32,
    /// The loop around it.
    pub parent: Option<u32>,
    /// The index of the instruction that every trip starts with.
    pub header: u32,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// The loop that does the same work on the other side.
    pub twin: Option<u32>,
    /// Its number, its twin and its unrolling, in words.
    pub caption: String,
}

impl KernelView {
    /// `cell` is the text that `code` was read from.
    pub(super) fn new(code: &Code, cell: &str, source: Option<&SourceView>, links: &LoopLinks) -> Self {
        let mut loops = Vec::new();
        code.loop_records(0, links, &mut loops);
        let listing = &cell[code.features.span_start.unwrap_or(0)..code.features.span_end.unwrap_or(cell.len())];
        let table = source.map(|source| LineTable::read(listing, source.lines())).unwrap_or_default();
        let instructions = instructions(code, |start| table.line_at(offset_of(listing, start)));
        Self { isa: code.isa(), instructions, loops: loops.iter().map(LoopView::new).collect() }
    }

    /// What an opcode of its instruction set does, in a line.
    pub fn help(&self, opcode: &str) -> Option<&'static str> {
        match self.isa {
            Isa::Sass => warpwave_nvidia::sass::help(opcode),
            Isa::Amdgcn => warpwave_amdgcn::help(opcode),
            Isa::Ptx => warpwave_nvidia::ptx::help(opcode),
        }
    }

    /// Whether `instruction` is in the loop `loop_id`, or in a loop inside it.
    pub fn is_in_loop(&self, instruction: &InstructionView, loop_id: u32) -> bool {
        std::iter::successors(instruction.loop_id, |&inner| self.loops[inner as usize].parent).any(|id| id == loop_id)
    }
}

fn instructions(code: &Code, source_line: impl Fn(&str) -> Option<u32>) -> Vec<InstructionView> {
    let (flow, indices) = (&code.outline.flow, code.instruction_indices());
    let labels: FxHashMap<usize, &str> = code.labels().iter().map(|&(label, at)| (at, label)).collect();
    let mut all: Vec<InstructionView> = Vec::new();
    for block in flow.graph.blocks() {
        let loop_id = flow.loops.innermost(block);
        for at in flow.graph.instructions(block) {
            let (operation, written) = (code.outline.operations[at], code.written(at));
            match all.last_mut().filter(|_| operation.is_second_half) {
                Some(line) => {
                    line.text += &format!(" :: {written}");
                    line.opcodes.push(written.opcode.into());
                    // A line that moves with one half and multiplies with the other is known by its work.
                    if line.class == Class::Move {
                        line.class = operation.meaning.class;
                    }
                }
                None => all.push(InstructionView {
                    index: indices[at],
                    address: written.address,
                    label: labels.get(&at).map(|&label| label.into()),
                    text: text_of(&written),
                    class: operation.meaning.class,
                    block: block.0,
                    loop_id,
                    loop_depth: loop_id.map_or(0, |id| flow.loops.all()[id as usize].depth),
                    is_runtime: operation.is_runtime,
                    target: flow.target(at).and_then(|target| indices.get(target).copied()),
                    source_line: source_line(written.start),
                    opcodes: vec![written.opcode.into()],
                }),
            }
        }
    }
    all
}

/// The same as `to_string`, but with room for nearly every instruction from the start.
fn text_of(instruction: &impl Display) -> String {
    let mut text = String::with_capacity(64);
    write!(text, "{instruction}").expect("a string takes any write");
    text
}

impl LoopView {
    fn new(record: &record::Loop) -> Self {
        let mut caption = format!("loop {}", record.loop_id);
        if let Some(twin) = record.twin_loop_id {
            caption += &format!(", twin {twin}");
        }
        if let Some(factor) = record.unroll_factor.filter(|&factor| factor > 1.0) {
            caption += &format!(", unrolled {}", times(factor));
        }
        if let Some(factor) = record.flattened_in_twin {
            caption += &format!(", twin is flat: {}", times(factor));
        }
        Self {
            loop_id: record.loop_id,
            parent: record.parent_loop_id,
            header: record.header_instruction,
            depth: record.depth,
            twin: record.twin_loop_id,
            caption,
        }
    }
}

/// A factor to one decimal place, as in `4×`.
pub fn times(factor: f64) -> String {
    format!("{}×", (10.0 * factor).round() / 10.0)
}
