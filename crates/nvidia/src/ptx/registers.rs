//! Gives PTX's virtual registers their places among the machine's.
//!
//! A kernel has thousands, and a warp's registers are set up for every run. Most are written and used up within one
//! block, and those share their places. Each of the others has its own, so a read before any write is still noticed.

use rustc_hash::FxHashMap;

use super::names::Virtual;

/// `Emitter` numbers its temporary registers from 61,440.
const MOST_REGISTERS: u32 = 60_000;

/// The instructions that name a register.
#[derive(Clone, Copy)]
struct Mentions {
    first: u32,
    last: u32,
    /// Whether the first names it only once, and one block holds them all.
    is_brief: bool,
}

/// Consecutive registers of one of the two files.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape {
    is_predicate: bool,
    words: u32,
}

#[derive(Default)]
pub(super) struct Allocator<'a> {
    /// How many vector registers are given out.
    pub vectors: u16,
    /// How many scalar registers are.
    pub scalars: u16,
    mentions: FxHashMap<Virtual<'a>, Mentions>,
    places: FxHashMap<Virtual<'a>, u16>,
    free: FxHashMap<Shape, Vec<u16>>,
    /// The places that are free again after each instruction.
    ending: FxHashMap<u32, Vec<(Shape, u16)>>,
}

impl<'a> Allocator<'a> {
    pub fn new(first_predicate: u16) -> Self {
        Self { scalars: first_predicate, ..Self::default() }
    }

    /// Begins a function, which shares no place with an earlier one.
    pub fn begin_function(&mut self) {
        *self = Self { vectors: self.vectors, scalars: self.scalars, ..Self::default() };
    }

    /// Notes that an instruction, in the block that starts at `block_start`, names a register. They must come in order.
    pub fn mention(&mut self, register: Virtual<'a>, index: u32, block_start: u32) {
        let again = |seen: &mut Mentions| {
            seen.is_brief &= seen.first != index && seen.first >= block_start;
            seen.last = index;
        };
        self.mentions.entry(register).and_modify(again).or_insert(Mentions {
            first: index,
            last: index,
            is_brief: true,
        });
    }

    /// A register's place. `written_by` is the instruction that asks, if all lanes that reach it write the register.
    pub fn place(&mut self, register: Virtual<'a>, written_by: Option<u32>) -> Option<u16> {
        if let Some(&first) = self.places.get(&register) {
            return Some(first);
        }
        let shape = Shape { is_predicate: register.bits == 1, words: register.words() };
        let brief =
            self.mentions.get(&register).copied().filter(|seen| seen.is_brief && written_by == Some(seen.first));
        let reused = brief.and_then(|_| self.free.get_mut(&shape)?.pop());
        let first = reused.or_else(|| self.take(shape))?;
        if let Some(seen) = brief {
            self.ending.entry(seen.last).or_default().push((shape, first));
        }
        self.places.insert(register, first);
        Some(first)
    }

    pub fn is_named_again(&self, register: Virtual<'a>) -> bool {
        self.mentions.get(&register).is_none_or(|seen| !seen.is_brief || seen.last != seen.first)
    }

    /// A vector register that no name stands for.
    pub fn take_word(&mut self) -> Option<u16> {
        self.take(Shape { is_predicate: false, words: 1 })
    }

    pub fn end_instruction(&mut self, index: u32) {
        for (shape, first) in self.ending.remove(&index).unwrap_or_default() {
            self.free.entry(shape).or_default().push(first);
        }
    }

    fn take(&mut self, shape: Shape) -> Option<u16> {
        let count = if shape.is_predicate { &mut self.scalars } else { &mut self.vectors };
        let end = shape.words.checked_add((*count).into()).filter(|&end| end <= MOST_REGISTERS)?;
        Some(std::mem::replace(count, end as u16))
    }
}
