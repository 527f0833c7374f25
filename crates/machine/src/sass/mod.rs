//! NVIDIA's SASS, from sm_70 to sm_120.
//!
//! ```
//! use warpwave_machine::{Dimensions, Executable, Launch, Memory, PAGE_BYTES, Region, sass};
//!
//! let text = "code for sm_89
//!     Function : number
//!     /*0000*/ S2R R0, SR_TID.X ;
//!     /*0010*/ IMAD.WIDE R2, R0, 0x4, c[0x0][0x160] ;
//!     /*0020*/ STG.E [R2.64], R0 ;
//!     /*0030*/ EXIT ;";
//! let program = sass::Program::decode(&warpwave_formats::sass::parse(text).functions[0]);
//!
//! let zeros = |_: Region, _: i64, _: &mut [u8; PAGE_BYTES]| {};
//! let mut memory = Memory::new(&zeros);
//! let out = memory.add_region(0..256);
//! let arguments = out.address().to_le_bytes();
//! let launch = Launch::new(Dimensions::new(1, 1, 1), Dimensions::new(64, 1, 1), &arguments);
//! let run = program.run(&launch, &mut memory, None);
//!
//! let mut word = [0; 4];
//! memory.read(out, 40, &mut word);
//! assert_eq!((run.stop, run.steps, u32::from_le_bytes(word)), (None, 8, 10));
//! ```

mod program;
#[cfg(test)]
mod tests;

pub use program::Program;
