//! NVIDIA's PTX, as the manual defines it.
//!
//! ```
//! use warpwave_machine::{Dimensions, Executable, Launch, Memory, PAGE_BYTES, Region, ptx};
//!
//! let text = ".entry number(.param .u64 out) {
//!     .reg .b32 t; .reg .b64 at;
//!     ld.param.u64 at, [out];
//!     mov.u32 t, %tid.x;
//!     mad.wide.u32 at, t, 4, at;
//!     st.global.u32 [at], t;
//! }";
//! let module = &warpwave_formats::ptx::modules(text)[0];
//! let program = ptx::Program::decode(&module.functions[0], module);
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
