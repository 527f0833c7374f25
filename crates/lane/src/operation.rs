//! What a warp does in one step of an instruction.

use crate::atomic::Atomic;
use crate::function::{LaneFunction, LaneSignature};
use crate::matrix::MatrixProduct;
use crate::operand::{Dst, LaneAddress, Mask, MaskDst, ModeSrc, Src};
use crate::space::Space;
use crate::types::Width;

/// One step of an instruction. It reads all its sources before it writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaneOperation {
    /// The index of the instruction that it was lowered from.
    pub instruction: u32,
    /// The lanes that run it. What writes a scalar runs once, even if there are none.
    pub lanes: Mask,
    /// What it does.
    pub action: Action,
}

/// What an operation does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Action {
    /// Applies a function.
    Compute(Compute),
    /// Applies a truth [`table`](crate::table) to three conditions. If it `is_uniform`, it does so once, as an operation
    /// on scalars does.
    Combine { result: MaskDst, table: u8, masks: [Mask; 3], is_uniform: bool },
    /// Reads a fact of the launch, or the thread's place in it.
    Locate { result: Dst, coordinate: Coordinate },
    /// Gives each lane its own constant. The list has one for each lane of the warp.
    Pattern { result: Dst, values: Box<[u32]> },

    /// Reads a word in one lane, whose number wraps at the warp's size. Without a number it is the first lane that
    /// runs, or else lane 0.
    ReadLane { result: Dst, value: Src, lane: Option<Src> },
    /// Writes a scalar word to one lane, whether or not that runs.
    WriteLane { result: Dst, value: Src, lane: Src },
    /// Each lane reads a word in the lane that `from` names, if the warp has that one and it is `readable`. `reached`
    /// says where that was so.
    Gather { result: Dst, reached: MaskDst, value: Src, from: Src, readable: Mask, otherwise: Unreadable },
    /// Each lane that runs sends a word to the lane that `to` names. The last sender wins, and without one a lane gets zero.
    Scatter { result: Dst, value: Src, to: Src },
    /// Reads the register that lies the scalar `index` after `first`. One that is not among `count` is unwritten.
    ReadIndexed { result: Dst, first: Src, count: u16, index: Src },
    /// Writes that register, if it is among `count`. The others keep their values.
    WriteIndexed { first: Dst, count: u16, index: Src, value: Src },
    /// Folds the words of the lanes that run, as if each were an atomic operation on the first.
    Reduce { result: Dst, operation: Atomic, value: Src },
    /// Gives each lane of a warp of 32 the mask of those that run and hold the same value.
    Match { result: Dst, value: Src, width: Width },
    /// Multiplies two matrices that are spread over the lanes, and adds a third.
    Matrix(Box<MatrixProduct>),

    /// Loads `bytes` in each lane, or once for a scalar result. Fewer than 4 are extended with zeros or with their sign.
    /// An address must be a multiple of `alignment`. With a `limit`, a lane reads only so many bytes, and gets zeros for
    /// the rest.
    Load {
        result: Dst,
        space: Space,
        address: LaneAddress,
        bytes: u8,
        is_signed: bool,
        alignment: u8,
        limit: Option<Src>,
    },
    /// Loads from one of NVIDIA's constant banks, at an offset that is a multiple of `bytes`.
    LoadBank { result: Dst, bank: u8, offset: LaneAddress, bytes: u8, is_signed: bool },
    /// Stores the lowest `bytes` of a value in each lane.
    Store { space: Space, address: LaneAddress, value: Src, bytes: u8, alignment: u8 },
    /// Changes `bytes` at an aligned address, lane by lane, and gives what was there. If it `flushes`, subnormal floats
    /// count as zeros.
    Atomic {
        result: Dst,
        space: Space,
        address: LaneAddress,
        operation: Atomic,
        value: Src,
        compare: Src,
        bytes: u8,
        flushes: bool,
    },

    /// Ends the run if the condition holds in a lane that runs. [`Mask::TRUE`] ends it even if none does.
    Stop { condition: Mask, reason: Unsupported },
}

/// A [`LaneFunction`] with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compute {
    /// What it computes.
    pub function: LaneFunction,
    /// The function's types.
    pub signature: LaneSignature,
    /// `a`, `b` and `c`. One that the function lacks is zero.
    pub sources: [Src; 3],
    /// The condition, for a function that reads one.
    pub condition: Mask,
    /// Where the result goes.
    pub result: Dst,
    /// Where the flag goes.
    pub flag: MaskDst,
    /// How floats are rounded and flushed.
    pub mode: ModeSrc,
    /// Whether it works on scalars, and so runs once for the warp.
    pub is_uniform: bool,
    /// The floating-point operations that each lane counts. A result that counts any is a rounded one.
    pub flops: u8,
    /// Whether a source for which C defines no result is a hazard: a shift by the width or more, a float outside the
    /// integer's range, or a zero that is divided by. A division routine shows its divisor where it converts or inverts it.
    pub is_checked: bool,
}

/// One of the three directions of a block or a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// The one that varies fastest.
    X,
    /// The second.
    Y,
    /// The third.
    Z,
}

/// What [`Action::Locate`] reads. Only a thread's and a lane's number differ between lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coordinate {
    /// The thread's position in its block.
    Thread(Axis),
    /// The block's position in the grid.
    Block(Axis),
    /// The threads of a block.
    BlockSize(Axis),
    /// The blocks of the grid.
    GridSize(Axis),
    /// The lane's number in its warp.
    Lane,
    /// The address of the kernel's arguments, as a pair.
    Arguments,
}

/// What [`Action::Gather`] gives for a lane that cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// What an unwritten register holds.
    Unwritten,
    /// The hardware's zero, which counts as unwritten since no source language promises it.
    UnpromisedZero,
    /// Zero.
    Zero,
}

/// Why an instruction has no operations. What it means is never guessed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unsupported {
    /// This opcode has no meaning here.
    Opcode(Box<str>),
    /// Nor has this modifier, named as `OPCODE.MODIFIER`.
    Modifier(Box<str>),
    /// This opcode has operands of an unknown form.
    Operand(Box<str>),
    /// It reads a field of this constant bank that only the driver knows.
    Bank(u8),
    /// It names a variable or a function that the listing does not define.
    Symbol(Box<str>),
}
