//! A launch with the user's own values: what `run` reads, and what a counterexample is saved as.
//!
//! ```
//! use warpwave_verify::launch_file::LaunchFile;
//!
//! let text = r#"{"grid": [2], "block": [64], "arguments": [{"type": "float32", "values": [1, "nan", -0.0]}]}"#;
//! let launch: LaunchFile = text.parse()?;
//! assert_eq!(launch.to_string().parse::<LaunchFile>()?, launch);
//! # Ok::<(), warpwave_verify::launch_file::LaunchError>(())
//! ```

mod buffer;
mod json;
mod number;
mod placed;
#[cfg(test)]
mod tests;

use std::fmt;

pub use buffer::{Buffer, Pointee, StoredPointer};
pub use number::{Literal, Number, NumberType};
pub use placed::{Formal, Placed, Takes};
use serde::{Deserialize, Serialize};
use warpwave_machine::Dimensions;

/// One launch of a kernel, with all that the kernel reads. It parses from JSON and displays as JSON, without loss.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LaunchFile {
    /// The kernel's name or symbol, if the listing has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kernel: Option<String>,
    /// Blocks in the grid.
    #[serde(with = "json::size")]
    pub grid: Dimensions,
    /// Threads in a block.
    #[serde(with = "json::size")]
    pub block: Dimensions,
    /// The bytes of `extern __shared__` memory.
    #[serde(default)]
    pub shared_bytes: u32,
    /// The positions of the blocks to run, in order, if not all of the grid.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "json::positions")]
    pub blocks: Option<Vec<Dimensions>>,
    /// One for each parameter of the kernel.
    pub arguments: Vec<Argument>,
    /// Buffers that are no argument themselves, and that pointers name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub buffers: Vec<Buffer>,
    /// What the host has copied to `__constant__`, `__device__` and `__managed__` variables.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<GivenVariable>,
}

/// An argument, or a field of one that is a struct.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "json::Entry", into = "json::Entry")]
pub struct Argument {
    /// Its first byte in the block of arguments, or in its struct. Without it, the kernel's layout or C's rules apply.
    pub offset: Option<u32>,
    /// Its value.
    pub passed: Passed,
}

/// The value of an argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Passed {
    /// A number of a stated type.
    Number(Number),
    /// A number that takes the type of the kernel's parameter.
    Untyped(Literal),
    /// A pointer to this buffer's element 0.
    Buffer(Buffer),
    /// A pointer into a buffer or variable that is given elsewhere, or null.
    Pointer(Option<Pointee>),
    /// A struct or a vector such as `float4`, by value.
    Struct(Vec<Argument>),
}

/// The contents of a variable. The buffer's name is the variable's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "json::Entry", into = "json::Entry")]
pub struct GivenVariable {
    /// What it holds.
    pub buffer: Buffer,
    /// For SASS without its cubin, which names no variable: the `N` of `c[0x3][N]` at which a constant starts.
    pub bank3_offset: Option<u32>,
    /// For the same: the `N` of `c[0x4][N]` that holds the variable's address.
    pub bank4_offset: Option<u32>,
}

/// What is wrong with a launch, and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaunchError(pub String);

impl fmt::Display for LaunchError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for LaunchError {}

impl From<Passed> for Argument {
    fn from(passed: Passed) -> Self {
        Self { offset: None, passed }
    }
}

impl LaunchFile {
    /// A launch of the whole grid, without dynamic shared memory or variables.
    pub fn new(grid: Dimensions, block: Dimensions, arguments: Vec<Argument>) -> Self {
        Self {
            kernel: None,
            grid,
            block,
            shared_bytes: 0,
            blocks: None,
            arguments,
            buffers: Vec::new(),
            variables: Vec::new(),
        }
    }

    /// Every buffer: those of the arguments, then `buffers`, then the variables.
    pub fn all_buffers(&self) -> Vec<&Buffer> {
        fn of(argument: &Argument) -> Vec<&Buffer> {
            match &argument.passed {
                Passed::Buffer(buffer) => vec![buffer],
                Passed::Struct(fields) => fields.iter().flat_map(of).collect(),
                _ => Vec::new(),
            }
        }
        let variables = self.variables.iter().map(|variable| &variable.buffer);
        self.arguments.iter().flat_map(of).chain(&self.buffers).chain(variables).collect()
    }

    /// The buffers of [`Self::all_buffers`], to be changed.
    pub fn all_buffers_mut(&mut self) -> Vec<&mut Buffer> {
        fn of(argument: &mut Argument) -> Vec<&mut Buffer> {
            match &mut argument.passed {
                Passed::Buffer(buffer) => vec![buffer],
                Passed::Struct(fields) => fields.iter_mut().flat_map(of).collect(),
                _ => Vec::new(),
            }
        }
        let variables = self.variables.iter_mut().map(|variable| &mut variable.buffer);
        self.arguments.iter_mut().flat_map(of).chain(&mut self.buffers).chain(variables).collect()
    }
}
