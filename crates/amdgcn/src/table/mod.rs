//! Every AMDGCN opcode, once. Classes, effects, the validator and the machine all come from here.
//!
//! An entry has an operation's names, its operands, a line of help, and its meaning as lane operations:
//!
//! ```text
//! entry("v_xnor_<b32> s_xnor_<b32,b64> 11+:v_made_up_<b16>/12", "T [scc] = T T",
//!     "Sets the bits in which two values agree.")
//!     .computes(|x, [a, b, _]| x.logic(!(A ^ B), &[a, b]))
//! ```
//!
//! A name starts with its unit, which decides what a bare type allows: scalars for `s_`, VGPRs for `v_`, and two
//! numbers in each operand for `v_pk_`. In a name, `{a,b}` stands for either, `<a,b>` also chooses the type `T`, and
//! `[a,b]` also tells the meaning which was chosen. `<x=u32>` is a type with another spelling. A range of
//! [`Generations`] before a colon says which have the name, and one after a slash says which have its 32-bit encoding.
//! [`Place`] and [`Use`] explain the operands.

mod bits;
mod control;
mod convert;
mod entry;
mod float;
mod index;
mod integer;
mod lanes;
mod matrix;
mod memory;
mod notation;
mod opcode;
mod stems;

pub(super) use entry::{Quirk, Semantics};
#[cfg(doc)]
use notation::Generations;
pub(super) use notation::{Implied, Number, Place, Slot, Slots, Type, Use};
pub(super) use opcode::{Opcode, Shape, Unit};

use super::generation::Generation;
use entry::Entry;
use index::INDEX;

const FAMILIES: [&[Entry]; 9] = [
    integer::ENTRIES,
    bits::ENTRIES,
    float::ENTRIES,
    convert::ENTRIES,
    lanes::ENTRIES,
    matrix::ENTRIES,
    memory::ENTRIES,
    control::ENTRIES,
    stems::ENTRIES,
];

/// A part of the index's text.
#[derive(Clone, Copy, Debug)]
struct NameRange {
    start: u16,
    length: u8,
}

/// A mnemonic's encoding suffix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Suffix {
    None,
    Short,
    Long,
    Dpp,
    LongDpp,
    Sdwa,
}

/// The opcodes that a mnemonic in any letter case can stand for, and its suffix.
pub(super) fn candidates(mnemonic: &str) -> (impl Iterator<Item = Opcode> + Clone + use<>, Suffix) {
    const SUFFIXES: [(&str, Suffix); 5] = [
        ("_e32", Suffix::Short),
        ("_e64", Suffix::Long),
        ("_e64_dpp", Suffix::LongDpp),
        ("_dpp", Suffix::Dpp),
        ("_sdwa", Suffix::Sdwa),
    ];
    let lowered = mnemonic.bytes().any(|byte| byte.is_ascii_uppercase()).then(|| mnemonic.to_ascii_lowercase());
    let mnemonic = lowered.as_deref().unwrap_or(mnemonic);
    let without = |(text, suffix)| Some((mnemonic.strip_suffix(text)?, suffix));
    let (name, suffix) = SUFFIXES.into_iter().find_map(without).unwrap_or((mnemonic, Suffix::None));
    // LLVM's own names for the forms of 16-bit instructions are mnemonics too.
    let name = name.strip_suffix("_t16").or(name.strip_suffix("_fake16")).unwrap_or(name);
    (INDEX.named(name.as_bytes()), suffix)
}

/// The opcode that a mnemonic stands for in one generation.
pub(super) fn find(mnemonic: &str, generation: Generation) -> Option<(Opcode, Suffix)> {
    let (mut opcodes, suffix) = candidates(mnemonic);
    Some((opcodes.find(|opcode| opcode.generations.has(generation))?, suffix))
}

/// The opcode of a mnemonic of any generation. Where there are several, it is the first that `fits`.
pub(super) fn nearest(mnemonic: &str, fits: impl Fn(Opcode) -> bool) -> Opcode {
    let (mut opcodes, _) = candidates(mnemonic);
    let Some(first) = opcodes.next() else { return stems::opcode(&mnemonic.to_ascii_lowercase()) };
    let mut others = opcodes.peekable();
    if others.peek().is_none() || fits(first) { first } else { others.find(|&other| fits(other)).unwrap_or(first) }
}

/// Every opcode that the table names in full.
pub(super) fn opcodes() -> impl Iterator<Item = Opcode> {
    INDEX.all().iter().copied().filter(|opcode| !opcode.name().ends_with('*'))
}

/// What an opcode or a mnemonic does, in a sentence.
pub fn help(opcode: &str) -> Option<&'static str> {
    Some(nearest(opcode, |_| true).entry().help).filter(|help| !help.is_empty())
}
