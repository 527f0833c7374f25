//! A kernel's operations, by instruction.

use std::ops::Range;

use crate::operation::LaneOperation;

/// The operations of a kernel and of the functions that it can reach.
#[derive(Clone, Debug, Default)]
pub struct LaneCode {
    /// The lanes of a warp: 32 or 64.
    pub warp_size: u32,
    /// How many vector registers the operations use.
    pub vectors: u16,
    /// How many scalar registers they use.
    pub scalars: u16,
    /// The vector registers that the instructions name. Those after them hold values within one instruction.
    pub named_vectors: u16,
    /// The same for the scalar registers.
    pub named_scalars: u16,
    /// The scalar registers that the instructions name, and that are meant for numbers and not for conditions.
    pub number_scalars: Range<u16>,
    /// The offset of the first parameter in constant bank 0, for code that finds its parameters there.
    pub first_parameter: u32,
    /// Whether an instruction waits for the other warps of its block.
    pub has_barrier: bool,
    pub(crate) prologue: Vec<LaneOperation>,
    pub(crate) operations: Vec<LaneOperation>,
    /// Where the operations of each instruction start, and where those of the last one end.
    pub(crate) starts: Vec<u32>,
}

impl LaneCode {
    /// What sets up a warp's registers before its first instruction.
    pub fn prologue(&self) -> &[LaneOperation] {
        &self.prologue
    }

    /// The operations of all instructions, in order.
    pub fn operations(&self) -> &[LaneOperation] {
        &self.operations
    }

    /// How many instructions there are.
    pub fn instructions(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    /// The operations of one instruction.
    #[inline]
    pub fn of_instruction(&self, index: u32) -> &[LaneOperation] {
        &self.operations[self.starts[index as usize] as usize..self.starts[index as usize + 1] as usize]
    }
}
