//! What PTX holds.

use std::ops::Range;

use super::demangled;
use crate::diagnostic::Diagnostics;

/// The PTX in one text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PtxListing<'a> {
    /// Kernels and device functions that have a body, in order.
    pub functions: Vec<Function<'a>>,
    /// What could not be read inside them. Text around them is passed over quietly.
    pub diagnostics: Diagnostics,
}

/// One module: what stands between a `.version` and the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module<'a> {
    /// Kernels and device functions that have a body, in order.
    pub functions: Vec<Function<'a>>,
    /// The variables that are declared outside them, in order.
    pub variables: Vec<Variable<'a>>,
}

/// An `.entry` or a `.func`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Function<'a> {
    /// Its name.
    pub symbol: &'a str,
    /// Whether it is an `.entry`.
    pub is_kernel: bool,
    /// The architecture in the `.target` of its module.
    pub arch: Option<&'a str>,
    /// From its first directive to its closing brace.
    pub span: Range<usize>,
    /// Its parameters, without the return value.
    pub parameters: Vec<Variable<'a>>,
    /// What it returns.
    pub results: Vec<Variable<'a>>,
    /// The block that `.reqntid` demands.
    pub required_block: Option<[u32; 3]>,
    /// The threads per block that `.maxntid` or `.reqntid` allows.
    pub max_threads: Option<u32>,
    /// What its body declares, registers included.
    pub variables: Vec<Variable<'a>>,
    /// Its instructions.
    pub instructions: Vec<Instruction<'a>>,
    /// Each label, with the index of the instruction after it. A name can repeat in nested scopes.
    pub labels: Vec<(&'a str, usize)>,
    /// The first of each run of statements that could not be read, with the index of the instruction after it.
    pub unread: Vec<(&'a str, usize)>,
    /// Whether the text ends before its closing brace.
    pub is_cut_short: bool,
    /// The instruction indices in each `.branchtargets` table.
    pub tables: Vec<Vec<usize>>,
}

impl Function<'_> {
    /// Virtual registers declared, predicates included.
    pub fn registers(&self) -> u32 {
        let registers = self.variables.iter().filter(|variable| variable.space == Space::Register);
        registers.fold(0, |sum, variable| sum.saturating_add(variable.count))
    }

    /// Bytes of the parameter block, with the padding that alignment asks for.
    pub fn parameter_bytes(&self) -> Option<u32> {
        laid_out(self.parameters.iter())
    }

    /// Bytes of the body's variables in one state space, with the padding that alignment asks for.
    pub fn bytes_in(&self, space: Space) -> Option<u32> {
        laid_out(self.variables.iter().filter(|variable| variable.space == space))
    }
}

fn laid_out<'a>(mut variables: impl Iterator<Item = &'a Variable<'a>>) -> Option<u32> {
    variables.try_fold(0u32, |end, variable| {
        end.checked_next_multiple_of(variable.align)?.checked_add(variable.bytes?.checked_mul(variable.count)?)
    })
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// `.reg`
    Register,
    /// `.param`
    Parameter,
    /// `.local`
    Local,
    /// `.shared`
    Shared,
    /// `.global`
    Global,
    /// `.const`
    Constant,
}

/// A declared parameter, register or variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable<'a> {
    /// Its name; `%r` for `%r<8>`.
    pub name: &'a str,
    /// Its state space.
    pub space: Space,
    /// Its element type, such as `f32`.
    pub element: &'a str,
    /// How many names the declaration makes: 8 for `%r<8>`, else 1.
    pub count: u32,
    /// Its size; unknown for a predicate, an opaque type or an array without bounds.
    pub bytes: Option<u32>,
    /// Its alignment in bytes.
    pub align: u32,
    /// Whether it is a parameter that `.ptr` marks as a pointer.
    pub is_pointer: bool,
    /// What stands after its `=`, if anything does.
    pub initialiser: &'a str,
    /// The index of the first instruction that can name it.
    pub scope_start: u32,
    /// The index after the last one that can.
    pub scope_end: u32,
}

/// One instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction<'a> {
    /// All of it, from the guard to the `;`. A call can span lines.
    pub text: &'a str,
    /// Its predicate without the `@`, such as `!%p1`.
    pub guard: Option<&'a str>,
    /// Such as `ld`.
    pub opcode: &'a str,
    /// Such as `global.v4.f32`.
    pub modifiers: &'a str,
    /// Its operands, as written.
    pub operands: &'a str,
    /// Where it branches to.
    pub target: Target,
}

impl<'a> Instruction<'a> {
    /// What a `call` calls: a function's symbol, or the register that points to one.
    pub fn callee(&self) -> Option<&'a str> {
        if self.opcode != "call" {
            return None;
        }
        let after_results = match self.operands.strip_prefix('(') {
            Some(results) if !results.starts_with("anonymous ") => results.split_once(')')?.1,
            _ => self.operands,
        };
        let callee = demangled::operand(after_results.trim_start_matches(|c: char| c == ',' || c.is_whitespace()));
        Some(callee).filter(|name| !name.is_empty())
    }
}

/// Where a branch goes, with its label looked up from the scope that it stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The instruction is no branch.
    None,
    /// `bra`: an index into [`Function::instructions`], or their count for a label at the very end.
    Instruction(usize),
    /// `brx.idx`: an index into [`Function::tables`].
    Table(usize),
    /// A label that it names is not defined.
    Missing,
}
