//! AMDGCN, as clang, Triton and llvm-objdump print it, for code objects v2 to v6.
//!
//! ```
//! let text = ".type k,@function\nk:\n s_load_b32 s2, s[0:1], 0x0\n s_endpgm\n; NumVgprs: 3\n";
//! let listing = warpwave_formats::amdgcn::parse(text);
//! assert_eq!(listing.functions[0].instructions[0].mnemonic, "s_load_b32");
//! assert_eq!(listing.functions[0].stated.vgprs, Some(3));
//! ```

mod expression;
mod instruction;
mod metadata;
mod reader;
mod stated;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use instruction::Instruction;
pub(crate) use instruction::is_mnemonic;
pub use metadata::Argument;
pub use stated::Stated;

use crate::Diagnostics;

/// An AMDGCN listing.
#[derive(Debug, Default)]
pub struct Listing<'a> {
    /// Its kernels and device functions, in order.
    pub functions: Vec<Function<'a>>,
    /// The last architecture that it names.
    pub arch: Option<String>,
    /// The compiler that its first `.ident` names.
    pub compiler: Option<&'a str>,
    /// Its number of lines.
    pub lines: usize,
    /// What could not be read.
    pub diagnostics: Diagnostics,
}

/// A kernel or device function.
#[derive(Debug, Default)]
pub struct Function<'a> {
    /// Its symbol.
    pub symbol: &'a str,
    /// Its architecture without feature flags, such as `gfx90a`.
    pub arch: Option<String>,
    /// Whether it is a kernel.
    pub is_kernel: bool,
    /// Its bytes in the text, from its label to the end of its last instruction's line.
    pub span: Range<usize>,
    /// Its instructions; a dual-issue line gives two.
    pub instructions: Vec<Instruction<'a>>,
    /// Each label, with the index of the instruction that follows it.
    pub labels: Vec<(&'a str, usize)>,
    /// The kernel descriptor, from its opening directive to its closing one.
    pub descriptor: Option<&'a str>,
    /// The kernel's arguments, hidden ones included, if the metadata describes the kernel.
    pub arguments: Option<Vec<Argument<'a>>>,
    /// What the compiler says about its resources.
    pub stated: Stated,
}

/// Reads a listing. Text outside its functions is passed over.
pub fn parse(text: &str) -> Listing<'_> {
    reader::read(text)
}

/// The major version, minor version and stepping in an architecture's name: `(9, 0, 10)` for `gfx90a`.
pub fn version(arch: &str) -> Option<(u32, u32, u32)> {
    let digits = arch.strip_prefix("gfx")?;
    let (major, rest) = digits.split_at_checked(digits.len().checked_sub(2)?)?;
    let rest = u32::from_str_radix(rest, 16).ok()?;
    Some((major.parse().ok()?, rest >> 4, rest & 15))
}
