//! What a SASS listing holds.

use std::borrow::Cow;
use std::ops::Range;

use super::instruction::Instruction;
use crate::diagnostic::Diagnostics;

/// A SASS listing.
#[derive(Debug, Default)]
pub struct SassListing<'a> {
    /// Its kernels and device functions, in order.
    pub functions: Vec<Function<'a>>,
    /// The last architecture that it names.
    pub arch: Option<Cow<'a, str>>,
    /// Whether PTX stands between the SASS, as in `cuobjdump -sass -ptx`.
    pub has_ptx: bool,
    /// Whether a function has comment lines, such as nvdisasm's source positions.
    pub has_comments: bool,
    /// Its number of lines.
    pub lines: usize,
    /// What could not be read.
    pub diagnostics: Diagnostics,
}

/// A kernel with its subroutines, or a separately compiled device function.
#[derive(Debug, Default)]
pub struct Function<'a> {
    /// Its symbol; empty for bare instructions, which are a kernel without a name.
    pub symbol: &'a str,
    /// Its architecture, such as `sm_89`.
    pub arch: Option<Cow<'a, str>>,
    /// Whether it is a kernel.
    pub is_kernel: bool,
    /// Its bytes in the text, from its header to the end of its padding.
    pub span: Range<usize>,
    /// The text that its instructions are slices of.
    pub listing: &'a str,
    /// Its instructions, without the padding.
    pub instructions: Vec<Instruction<'a>>,
    /// How many instructions close it without ever running: the self-branch and the NOPs after it.
    pub padding: usize,
    /// Each label, with the index of the instruction that follows it.
    pub labels: Vec<(&'a str, usize)>,
    /// The register count, where nvdisasm or cuobjdump states it.
    pub stated_registers: Option<u32>,
    /// Bytes of static shared memory, where stated. From sm_90 on, they include the 1,024 that the system reserves.
    pub stated_shared_bytes: Option<u32>,
    /// Bytes of stack, with that of its callees, where stated.
    pub stated_stack_bytes: Option<u32>,
    /// Bytes of parameters, where stated.
    pub stated_parameter_bytes: Option<u32>,
}

/// The number in an architecture's name: 90 for `sm_90a`.
pub fn generation(arch: &str) -> Option<u32> {
    arch.strip_prefix("sm_")?.trim_end_matches(|c: char| c.is_ascii_lowercase()).parse().ok()
}
