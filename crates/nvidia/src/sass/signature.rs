//! The roles and the types of an opcode's operands.

use std::ops::RangeInclusive;

use warpwave_lane::{Format, Integer};

use super::modifiers;
use super::operand::{Operand, Value};

const MOST_SLOTS: usize = 9;

/// What stands in one place among the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// So many words that are only moved.
    Words(u8),
    /// An integer. A suffix such as `.B1` or `.H1` picks one of fewer than 32 bits from its register.
    Integer(Integer),
    /// An integer that can be written `-R` or `~R`.
    Term(Integer),
    /// A float, which can be written `-R` or `|R|`.
    Float(Format),
    /// The upper word of a double, alone in its register.
    UpperWord,
    /// Two floats of 16 bits in one register. As immediates they are two operands, the upper one first.
    Halves(Format),
    /// Two f32 in a pair of registers.
    Floats,
    /// A thread's share of a matrix, in so many registers.
    Fragment(u8),
    Predicate,
    /// A predicate, or a register's sign.
    Bit,
    /// An address in square brackets.
    Address,
    /// A count, a label, a special register or the like, which the instruction's meaning reads for itself.
    Other,
}

impl Kind {
    /// How many registers it covers. A predicate has none.
    pub fn words(self) -> Option<u8> {
        Some(match self {
            Self::Words(words) | Self::Fragment(words) => words,
            Self::Integer(integer) | Self::Term(integer) => integer.width().words() as u8,
            Self::Float(format) => format.width().words() as u8,
            Self::Floats => 2,
            Self::UpperWord | Self::Halves(_) | Self::Bit | Self::Address | Self::Other => 1,
            Self::Predicate => return None,
        })
    }

    /// Whether a modifier only says that an operand is of this kind.
    pub fn is_named_by(self, modifier: &str) -> bool {
        match self {
            Self::Integer(integer) | Self::Term(integer) => {
                modifiers::integer(modifier) == Some(integer) || integer.bits() == 64 && modifier == "64"
            }
            Self::Float(format) => modifiers::format(modifier) == Some(format),
            Self::Halves(format) => format == Format::BF16 && modifier == "BF16_V2",
            Self::Words(words) => matches!((words, modifier), (1, "32") | (2, "64")),
            _ => false,
        }
    }

    fn takes(self, operand: &Operand<'_>) -> bool {
        match operand.value {
            Value::Predicate(_) => matches!(self, Self::Predicate | Self::Bit),
            Value::Memory(_) => matches!(self, Self::Address | Self::Other),
            _ => !matches!(self, Self::Predicate | Self::Address),
        }
    }
}

/// One place among the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    pub kind: Kind,
    pub is_optional: bool,
}

impl Slot {
    pub const fn of(kind: Kind) -> Self {
        Self { kind, is_optional: false }
    }

    /// The same place, which may be empty.
    pub const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }
}

/// An opcode's operands: those that it writes, and then those that it reads.
#[derive(Clone, Copy, Debug)]
pub(super) struct Signature {
    slots: [Slot; MOST_SLOTS],
    count: usize,
    results: usize,
}

/// The operands in one place: none, one, or two immediates.
#[derive(Clone, Copy)]
pub(super) struct Bound<'o, 'a> {
    pub kind: Kind,
    pub is_written: bool,
    pub operands: &'o [Operand<'a>],
}

impl Signature {
    pub fn new(results: &[Slot], sources: &[Slot]) -> Self {
        let mut slots = [Slot::of(Kind::Other); MOST_SLOTS];
        slots.iter_mut().zip(results.iter().chain(sources)).for_each(|(place, slot)| *place = *slot);
        Self { slots, count: results.len() + sources.len(), results: results.len() }
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots[..self.count]
    }

    pub fn results(&self) -> &[Slot] {
        &self.slots[..self.results]
    }

    /// How many operands an instruction can have.
    pub fn counts(&self) -> RangeInclusive<usize> {
        let second_immediates = self.slots()[self.results..].iter().any(|slot| matches!(slot.kind, Kind::Halves(_)));
        self.slots().iter().filter(|slot| !slot.is_optional).count()..=self.count + usize::from(second_immediates)
    }

    /// Gives each place its operands, or `None` if they do not fit.
    pub fn bind<'o, 'a>(&self, mut operands: &'o [Operand<'a>]) -> Option<Vec<Bound<'o, 'a>>> {
        let mut bound = Vec::with_capacity(self.count);
        for (index, slot) in self.slots().iter().enumerate() {
            // An optional place leaves enough operands of its sort for the later places that need one.
            let is_spare = || {
                let later = self.slots()[index + 1..].iter().filter(|later| !later.is_optional);
                let needed = later.filter(|later| later.kind.takes(&operands[0])).count();
                operands.iter().filter(|operand| slot.kind.takes(operand)).count() > needed
            };
            let count = match operands.first().filter(|next| slot.kind.takes(next) && (!slot.is_optional || is_spare()))
            {
                Some(Operand { value: Value::Float(_) | Value::Nan { .. }, .. })
                    if matches!(slot.kind, Kind::Halves(_)) =>
                {
                    2
                }
                Some(_) => 1,
                None if slot.is_optional => 0,
                None => return None,
            };
            bound.push(Bound {
                kind: slot.kind,
                is_written: index < self.results,
                operands: operands.split_off(..count)?,
            });
        }
        operands.is_empty().then_some(bound)
    }
}
