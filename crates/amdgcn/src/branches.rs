//! Resolves the targets of AMDGCN branches, and the addresses that code computes from its program counter.

use rustc_hash::FxHashMap;
use warpwave_formats::amdgcn::{Function, Instruction};

use super::decode;
use super::operand::Value;
use warpwave_isa::flow::{ControlFlow, Flow, Reference, Site};
use warpwave_isa::syntax::{items, split_last};

/// How many instructions an addition or an `s_setpc_b64` can come after the `s_getpc_b64` that it continues.
const PROGRAM_COUNTER_REACH: usize = 8;

/// Collects a function's control-flow instructions, which must be added in order.
pub(super) struct Resolver<'f, 'a> {
    instructions: &'f [Instruction<'a>],
    labels: FxHashMap<&'a str, usize>,
    /// The last `s_getpc_b64`, while it is near.
    counter: Option<Counter>,
    flow: ControlFlow<'a>,
}

/// A copy of the program counter in a pair of registers.
struct Counter {
    index: usize,
    /// How many of its two words have had a distance added.
    additions: u8,
    /// The instruction that the sum points to, if that is in this function.
    target: Option<u32>,
}

impl<'f, 'a> Resolver<'f, 'a> {
    pub fn new(function: &'f Function<'a>) -> Self {
        let labels = function.labels.iter().copied().collect();
        Self { instructions: &function.instructions, labels, counter: None, flow: ControlFlow::default() }
    }

    pub fn add_end(&mut self, index: usize) {
        self.flow.sites.push(Site::new(index, Flow::Stop));
    }

    pub fn add_branch(&mut self, index: usize, conditional: bool) {
        let branch = &self.instructions[index];
        let is_number = branch.operands.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        let (named, can_tell) = match (self.label(branch.operands), branch.operands.parse::<i32>()) {
            (Some(target), _) => (Some(target), true),
            // llvm-objdump prints a count of words from the next instruction, as 16 unsigned bits.
            (None, Ok(words)) if let Some(from) = branch.address() => {
                let to = from.checked_add_signed(4 + 4 * i64::from(words as i16));
                (to.and_then(|to| self.index_at(to)), true)
            }
            // Inline assembly may count words too, or use `1b` and `1f`; only an assembler could follow those.
            _ => (None, !is_number),
        };
        let flow = match named {
            Some(target) => Flow::Jump(target),
            None if can_tell => {
                self.flow.dangling.get_or_insert(branch.mnemonic);
                Flow::Stop
            }
            None => Flow::Next,
        };
        self.flow.sites.push(Site { conditional, named, ..Site::new(index, flow) });
    }

    pub fn add_get_pc(&mut self, index: usize) {
        self.counter = Some(Counter { index, additions: 0, target: None });
    }

    /// Adds a scalar addition, and tells whether it is a site: whether it adds the distance to a symbol or to code.
    #[inline]
    pub fn add_addition(&mut self, index: usize) -> bool {
        let operands = self.instructions[index].operands;
        self.counter.take_if(|counter| index - counter.index > PROGRAM_COUNTER_REACH);
        let is_site = (self.counter.is_some() || operands.as_bytes().contains(&b'@')) && self.read_addend(index);
        if is_site {
            self.flow.sites.push(Site::new(index, Flow::Next));
        }
        is_site
    }

    fn read_addend(&mut self, index: usize) -> bool {
        let (_, addend) = split_last(self.instructions[index].operands);
        let addend = decode::operand(addend).value;
        if let Value::Symbol(symbol) = addend {
            self.flow.references.push(Reference::Symbol(symbol.name));
            return true;
        }
        let Some(mut counter) = self.counter.take() else { return false };
        let get_pc = &self.instructions[counter.index];
        let continues = counter.additions < 2 && writes_part_of(&self.instructions[index], get_pc);
        if continues && counter.additions == 0 {
            counter.target = match (addend, get_pc.address()) {
                (Value::Distance { to, .. }, _) => self.label(to),
                (Value::Integer(distance), Some(from)) => self.reach(from, distance as i32),
                _ => None,
            };
        }
        counter.additions += u8::from(continues);
        self.counter = Some(counter);
        continues
    }

    /// Follows a distance in linked code, and notes it if it leads out of the function.
    fn reach(&mut self, get_pc: u64, distance: i32) -> Option<u32> {
        let address = get_pc.checked_add_signed(4 + i64::from(distance))?;
        let target = self.index_at(address).filter(|&target| (target as usize) < self.instructions.len());
        if target.is_none() {
            self.flow.references.push(Reference::Address(address));
        }
        target
    }

    /// Adds an `s_setpc_b64`, and tells whether it is a branch within the function. One of over 128 KiB is
    /// `s_getpc_b64`, `s_add_u32 s0, s0, (.LBB0_9-.Lpost_getpc0)&4294967295`, `s_addc_u32` and `s_setpc_b64`.
    pub fn add_set_pc(&mut self, index: usize) -> bool {
        let counter = self.counter.take().filter(|counter| {
            index - counter.index <= PROGRAM_COUNTER_REACH
                && self.instructions[counter.index].operands == self.instructions[index].operands
        });
        let target = counter.and_then(|counter| counter.target);
        self.flow.sites.push(Site::new(index, target.map_or(Flow::Stop, Flow::Jump)));
        target.is_some()
    }

    pub fn finish(self) -> ControlFlow<'a> {
        self.flow.with_graph(self.instructions.len())
    }

    fn label(&self, name: &str) -> Option<u32> {
        Some(self.instructions.len().min(*self.labels.get(name)?) as u32)
    }

    fn index_at(&self, address: u64) -> Option<u32> {
        let index = self.instructions.partition_point(|one| one.address() < Some(address));
        // A branch to code that is never reached may aim just past the end.
        self.instructions.get(index).is_none_or(|one| one.address() == Some(address)).then_some(index as u32)
    }
}

/// Whether the destination of `addition` is one of the registers that `get_pc` wrote.
fn writes_part_of(addition: &Instruction, get_pc: &Instruction) -> bool {
    let destination = |one: &Instruction| match decode::operand(items(one.operands).next()?.text).value {
        Value::Registers(registers) => Some(registers),
        _ => None,
    };
    match (destination(addition), destination(get_pc)) {
        (Some(part), Some(pair)) => part.file == pair.file && (pair.first..pair.end()).contains(&part.first),
        _ => false,
    }
}
