//! The definition of a SASS opcode, from which its facts, its effects, its validation and its lowering all follow.

use std::ops::RangeInclusive;

use super::facts::{Destinations, Facts, Resource, Token, Transfer};
use super::instruction::Modifiers;
use super::lower::Lower;
use super::opcodes;
use super::signature::{Kind, Signature, Slot};
use super::widths::Widths;
use warpwave_isa::Class;
use warpwave_isa::meaning::Meaning;

/// All that is known of one mnemonic.
#[derive(Clone, Copy)]
pub(super) struct Definition {
    pub facts: Facts,
    /// What it does, in a line. It is empty for an unknown opcode.
    pub help: &'static str,
    /// Its operands from sm_70 on, where they are known.
    pub signature: Option<Signature>,
    /// Turns it into lane operations.
    pub lower: Option<Lower>,
    /// If every form of it is known, how many operands a rare one can have beyond the signature.
    rare_operands: Option<usize>,
}

/// A line that says what an opcode such as `LDG` does.
pub fn help(opcode: &str) -> Option<&'static str> {
    Some(Definition::of(opcode, Modifiers::default()).help).filter(|help| !help.is_empty())
}

impl Definition {
    pub fn of(opcode: &str, modifiers: Modifiers) -> Self {
        let mut definition = opcodes::entry(opcode, modifiers);
        let facts = &mut definition.facts;
        // A copy's shared address is one register, and its global address states its width.
        if modifiers.has("E") && !facts.meaning.is_copy {
            facts.widths.address = 2;
        }
        // sm_3x has no `SYNC`: any instruction can carry it as `.S`.
        if modifiers.iter().last() == Some("S") {
            facts.transfer.get_or_insert(Transfer::Pop(Token::Sync));
        }
        facts.widest = facts.widths.operands.into_iter().fold(facts.widths.address, u8::max);
        definition
    }

    pub fn new(class: Class, help: &'static str) -> Self {
        let facts = Facts {
            meaning: Meaning::of(class),
            destinations: Destinations::Usual,
            widths: Widths::SINGLE,
            widest: 1,
            transfer: None,
            resource: Resource::None,
        };
        Self { facts, help, signature: None, lower: None, rare_operands: None }
    }

    /// How many operands it can have on sm_70 to sm_90, if that is certain.
    pub fn operand_counts(&self) -> Option<RangeInclusive<usize>> {
        let counts = self.signature?.counts();
        Some(*counts.start()..=counts.end() + self.rare_operands?)
    }

    /// What it writes, what it reads, and what it means.
    pub fn runs(mut self, results: &[Slot], sources: &[Slot], lower: Lower) -> Self {
        let signature = Signature::new(results, sources);
        let words = || signature.slots().iter().filter_map(|slot| slot.kind.words());
        // Operands that are all alike spare the plain job from working out a register's place.
        let mut in_registers =
            signature.slots().iter().filter(|slot| !matches!(slot.kind, Kind::Address | Kind::Other));
        let widest = words().max().unwrap_or(1);
        if in_registers.all(|slot| slot.kind.words().is_none_or(|words| words == widest)) {
            self = self.all_widths(widest);
        } else {
            self.facts.widths.operands.iter_mut().zip(words()).for_each(|(place, words)| *place = words);
        }
        if signature.results().iter().all(|slot| slot.kind == Kind::Predicate) {
            self = self.writes(Destinations::First(results.len() as u8));
        }
        Self { signature: Some(signature), lower: Some(lower), ..self }
    }

    /// NVIDIA's tools print it with no other operands than its signature's, and up to `rare` more.
    pub fn has_no_other_form(self, rare: usize) -> Self {
        Self { rare_operands: Some(rare), ..self }
    }

    pub fn flops(mut self, flops: u8) -> Self {
        self.facts.meaning.flops = flops;
        self
    }

    /// The bytes that a thread moves, which its data registers hold.
    pub fn bytes(mut self, bytes: u32) -> Self {
        self.facts.meaning.bytes = bytes;
        self.all_widths(bytes.div_ceil(4) as u8)
    }

    /// For an opcode that does not run, the registers that the first operands cover, not counting predicates.
    pub fn widths(mut self, first: &[u8]) -> Self {
        self.facts.widths.operands[..first.len()].copy_from_slice(first);
        self
    }

    pub fn all_widths(mut self, width: u8) -> Self {
        self.facts.widths.operands.fill(width);
        self
    }

    /// For an opcode that does not run, the operands that it writes.
    pub fn writes(mut self, destinations: Destinations) -> Self {
        self.facts.destinations = destinations;
        self
    }

    pub fn uses(mut self, resource: Resource) -> Self {
        self.facts.resource = resource;
        self
    }

    /// It copies between global and shared memory.
    pub fn copies(mut self) -> Self {
        self.facts.meaning.is_copy = true;
        self.uses(Resource::SharedMemory)
    }

    pub fn transfer(mut self, transfer: Transfer) -> Self {
        self.facts.transfer = Some(transfer);
        self
    }
}
