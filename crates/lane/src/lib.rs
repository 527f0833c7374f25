//! The operations that SASS, PTX and AMDGCN are lowered into, and the numbers that they work on.
//!
//! An operation is plain data. It names all that it reads and writes, down to its lanes and its rounding mode, so an
//! interpreter, a type inference and a prover can each walk the same [`LaneCode`]. Control flow is not among the
//! operations: each instruction set keeps its own way of choosing the next instruction and the lanes that run it.
//!
//! ```
//! use warpwave_lane::{Dst, Emitter, LaneFunction, Mask, Src, Width};
//!
//! let mut emitter = Emitter::new(32);
//! emitter.begin(Mask::TRUE);
//! let sum = emitter.compute(LaneFunction::Add(Width::Word), &[Src::Vector(0), Src::Constant(1)]);
//! emitter.assign(Dst::Vector(1), sum, Width::Word);
//! emitter.end(Ok(()));
//! let code = emitter.finish();
//! assert_eq!(code.of_instruction(0).len(), 1);
//! ```
//!
//! This crate is internal to warpwave, and may change in any release.

mod atomic;
mod code;
mod emitter;
mod float;
mod function;
mod matrix;
mod operand;
mod operation;
mod space;
mod types;
mod uses;

pub use atomic::Atomic;
pub use code::LaneCode;
pub use emitter::Emitter;
pub use float::{Approximation, Float8, FloatMode, Format, Rounding};
pub use function::{LaneFunction, LaneSignature, table};
pub use matrix::{Fragment, IndexBit, MatrixElement, MatrixProduct};
pub use operand::{Dst, LaneAddress, Mask, MaskDst, ModeSrc, Src};
pub use operation::{Action, Axis, Compute, Coordinate, LaneOperation, Unreadable, Unsupported};
pub use space::{LOCAL_WINDOW, SHARED_WINDOW, Space};
pub use types::{Integer, LaneType, Relation, Width};
pub use uses::{RegisterKind, RegisterUse};
