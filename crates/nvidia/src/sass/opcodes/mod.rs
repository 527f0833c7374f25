//! The table of SASS opcodes, from sm_30 to sm_120. Nothing else reads an opcode's spelling.
//!
//! An entry gives the class and a line of help. One that runs goes on with `runs`: what it writes, what it reads, and
//! the function in `lower/` that says what it means. An opcode that starts with `U` is its namesake on uniform registers.

mod arithmetic;
mod memory;
mod steering;

use warpwave_lane::{Format, Integer};

use super::definition::Definition;
use super::facts::Destinations;
use super::instruction::Modifiers;
use super::signature::{Kind, Slot};
use warpwave_isa::Class;

const WORD: Slot = words(1);
const PAIR: Slot = words(2);
const TERM: Slot = Slot::of(Kind::Term(Integer::U32));
const FLOAT: Slot = float(Format::F32);
const DOUBLE: Slot = float(Format::F64);
const PREDICATE: Slot = Slot::of(Kind::Predicate);
/// A predicate that is only printed where it is used.
const FLAG: Slot = PREDICATE.optional();
const ADDRESS: Slot = Slot::of(Kind::Address);
const OTHER: Slot = Slot::of(Kind::Other);

const fn words(count: u8) -> Slot {
    Slot::of(Kind::Words(count))
}

const fn number(integer: Integer) -> Slot {
    Slot::of(Kind::Integer(integer))
}

const fn float(format: Format) -> Slot {
    Slot::of(Kind::Float(format))
}

fn op(class: Class, help: &'static str) -> Definition {
    Definition::new(class, help)
}

/// An instruction that does not run, and writes none of its operands.
fn command(class: Class, help: &'static str) -> Definition {
    op(class, help).writes(Destinations::First(0))
}

pub(super) fn entry(opcode: &str, modifiers: Modifiers) -> Definition {
    let families = [
        arithmetic::integers,
        arithmetic::floats,
        memory::accesses,
        steering::moves_and_choices,
        steering::control,
        arithmetic::conversions,
        steering::collectives,
        arithmetic::matrices,
    ];
    families.into_iter().find_map(|family| family(opcode, modifiers)).unwrap_or(op(Class::Unclassified, ""))
}
