//! One name of an entry, with what that name says: its unit, its type and its generations.

use super::entry::{Entry, Quirk};
use super::index::INDEX;
use super::notation::{Generations, Implied, Number, Place, Slot, Slots, Type, Use, split};
use super::{FAMILIES, NameRange};
use crate::facts::{Facts, Role};
use crate::generation::Generation;
use warpwave_isa::Class;
use warpwave_isa::meaning::Meaning;

/// The part of the GPU that an instruction goes to, as the start of its name says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Scalar,
    /// A scalar access through a buffer descriptor.
    ScalarBuffer,
    ScalarScratch,
    Vector,
    /// The vector unit, on both numbers of each operand.
    Packed,
    /// The vector unit, as half of a dual-issue line.
    Dual,
    /// The vector unit, on scalars.
    VectorOnScalars,
    Global,
    Flat,
    Scratch,
    Buffer,
    Lds,
    /// Images, and whatever else graphics needs.
    Other,
}

impl Unit {
    /// The unit of a name, and the rest of the name.
    pub(super) const fn of(name: &[u8]) -> (Self, &[u8]) {
        let (first, Some(rest)) = split(name, b'_') else { return (Self::Other, name) };
        match (first, split(rest, b'_')) {
            (b"s", (b"buffer", Some(rest))) => (Self::ScalarBuffer, rest),
            (b"s", (b"scratch", Some(rest))) => (Self::ScalarScratch, rest),
            (b"v", (b"pk", Some(rest))) => (Self::Packed, rest),
            (b"v", (b"dual", Some(rest))) => (Self::Dual, rest),
            (b"v", (b"s", Some(rest))) => (Self::VectorOnScalars, rest),
            (b"s" | b"tensor", _) => (Self::Scalar, rest),
            (b"v", _) => (Self::Vector, rest),
            (b"global" | b"tbuffer" | b"cluster", _) => (Self::Global, rest),
            (b"flat", _) => (Self::Flat, rest),
            (b"scratch", _) => (Self::Scratch, rest),
            (b"buffer", _) => (Self::Buffer, rest),
            (b"ds" | b"lds", _) => (Self::Lds, rest),
            _ => (Self::Other, rest),
        }
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Scalar | Self::ScalarBuffer | Self::ScalarScratch)
    }

    /// Whether it is the vector ALU.
    pub fn is_vector(self) -> bool {
        matches!(self, Self::Vector | Self::Packed | Self::Dual | Self::VectorOnScalars)
    }

    /// Whether its results are scalars.
    pub fn is_uniform(self) -> bool {
        self.is_scalar() || self == Self::VectorOnScalars
    }

    /// Whether its lanes reach memory beyond LDS.
    pub fn is_vector_memory(self) -> bool {
        matches!(self, Self::Global | Self::Flat | Self::Scratch | Self::Buffer)
    }
}

/// The rows, the columns and the depth of a product of matrices.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shape {
    pub rows: u16,
    pub columns: u16,
    pub depth: u16,
    pub blocks: u16,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Opcode {
    pub(super) name: NameRange,
    pub(super) choice: NameRange,
    pub(super) family: u8,
    pub(super) row: u8,
    pub unit: Unit,
    /// The type that its name chose, which its entry calls `T`.
    pub kind: Type,
    pub generations: Generations,
    pub(super) short_in: Generations,
}

impl Opcode {
    pub(super) const BLANK: Self = Self {
        name: NameRange { start: 0, length: 0 },
        choice: NameRange { start: 0, length: 0 },
        family: 0,
        row: 0,
        unit: Unit::Other,
        kind: Type::B32,
        generations: Generations::NONE,
        short_in: Generations::NONE,
    };

    pub fn entry(self) -> &'static Entry {
        &FAMILIES[usize::from(self.family)][usize::from(self.row)]
    }

    pub fn name(self) -> &'static str {
        str::from_utf8(INDEX.text(self.name)).unwrap_or_default()
    }

    /// What its name chose from its entry's square brackets.
    pub fn choice(self) -> &'static str {
        str::from_utf8(INDEX.text(self.choice)).unwrap_or_default()
    }

    /// Whether it has the vector unit's 32-bit encoding.
    pub fn is_short_in(self, generation: Generation) -> bool {
        match self.unit {
            Unit::Vector => self.short_in.has(generation),
            Unit::Packed => self.entry().signature.slots.all()[0].usage == Use::Updated,
            _ => false,
        }
    }

    /// For a product of matrices, whose choice is a shape such as `16x16x4`.
    pub fn shape(self) -> Shape {
        let mut sizes = self.choice().split('x').map(|size| size.parse().unwrap_or(1));
        let mut next = || sizes.next().unwrap_or(1);
        let blocks = if let Quirk::Blocks(blocks) = self.entry().quirk { blocks.into() } else { 1 };
        Shape { rows: next(), columns: next(), depth: next(), blocks }
    }

    pub fn reads(self) -> Implied {
        let reads = self.entry().signature.reads;
        let is_masked = !self.unit.is_scalar() && self.entry().quirk != Quirk::NamesLane;
        Implied { exec: reads.exec || is_masked, ..reads }
    }

    /// Only the scalar unit writes SCC, and not when it works on floats.
    pub fn writes(self) -> Implied {
        let writes = self.entry().signature.writes;
        let is_float_result = self.kind.is_float() && self.entry().class.is_none();
        Implied { scc: writes.scc && self.unit.is_scalar() && !is_float_result, ..writes }
    }

    /// Its operands. `asks_for_old` says that a modifier asks for an atomic operation's old value. In LDS the name
    /// does.
    pub fn slots(self, asks_for_old: bool) -> Slots {
        let returns = if self.unit == Unit::Lds { !self.choice().is_empty() } else { asks_for_old };
        let listed = self.entry().signature.slots.all();
        // These have their data first, and return the old value in its place.
        let is_in_place = self.unit == Unit::Buffer || self.unit.is_scalar();
        let is_returning = returns && listed.first().is_some_and(|first| first.usage == Use::Returned);
        let mut slots = Slots::EMPTY;
        let mut closing = Slots::EMPTY;
        for &slot in listed {
            match (slot.place, slot.usage) {
                (Place::Address, _) => self.add_address(if is_in_place { &mut closing } else { &mut slots }),
                (_, Use::Returned) if !returns || is_in_place => {}
                (Place::Usual, _) if is_in_place && is_returning => {
                    slots.push(self.resolved(Slot { usage: Use::Updated, ..slot }))
                }
                (Place::Rest, _) => closing.push(slot),
                _ => slots.push(self.resolved(slot)),
            }
            if slot.place == Place::Address && matches!(self.unit, Unit::Global | Unit::Scratch) {
                let bits = if self.unit == Unit::Global { 64 } else { 32 };
                closing.push(Slot::new(Place::ScalarBase, Type::new(Number::Bits, bits), Use::Address));
            }
        }
        closing.all().iter().for_each(|&slot| slots.push(slot));
        slots
    }

    fn add_address(self, slots: &mut Slots) {
        let part = |place, bits| Slot::new(place, Type::new(Number::Bits, bits), Use::Address);
        match self.unit {
            Unit::Flat => slots.push(part(Place::Vector, 64)),
            Unit::Lds => slots.push(part(Place::Vector, 32)),
            Unit::Buffer => {
                slots.push(part(Place::VectorBase, 32));
                slots.push(part(Place::Scalar, 128));
                slots.push(part(Place::Offset, 32));
            }
            unit if unit.is_scalar() => {
                slots.push(part(Place::Scalar, if unit == Unit::ScalarBuffer { 128 } else { 64 }));
                slots.push(Slot { is_optional: true, ..part(Place::Offset, 32) });
            }
            _ => slots.push(part(Place::VectorBase, 32)),
        }
    }

    fn resolved(self, slot: Slot) -> Slot {
        let place = match slot.place {
            Place::Usual if self.unit.is_uniform() && (slot.is_written() || self.is_access()) => Place::Scalar,
            Place::Usual if self.unit.is_uniform() => Place::Uniform,
            Place::Usual if !self.unit.is_vector() => Place::Data,
            Place::Usual if slot.is_written() => Place::Vector,
            Place::Usual => Place::Source,
            place => place,
        };
        let kind = match slot.own_types {
            0 => slot.kind,
            1 => Type { is_packed: self.kind.is_packed || self.unit == Unit::Packed, ..self.kind },
            _ => Type::new(Number::Bits, 2 * self.kind.size()),
        };
        Slot { place, kind, ..slot }
    }

    /// Whether it loads, stores or changes memory.
    pub fn is_access(self) -> bool {
        matches!(self.entry().class, Some(Class::LoadGlobal | Class::StoreGlobal | Class::Atomic))
    }

    pub fn class(self) -> Class {
        match (self.entry().class, self.unit) {
            (Some(Class::LoadGlobal), Unit::Flat) => Class::LoadGeneric,
            (Some(Class::StoreGlobal), Unit::Flat) => Class::StoreGeneric,
            (Some(Class::LoadGlobal), Unit::Scratch | Unit::ScalarScratch) => Class::LoadLocal,
            (Some(Class::StoreGlobal), Unit::Scratch | Unit::ScalarScratch) => Class::StoreLocal,
            (Some(Class::LoadGlobal), Unit::Lds) => Class::LoadShared,
            (Some(Class::StoreGlobal), Unit::Lds) => Class::StoreShared,
            (Some(Class::LoadGlobal), Unit::Scalar | Unit::ScalarBuffer) if self.kind.bits > 0 => Class::LoadConstant,
            (Some(class), _) => class,
            (None, _) if !self.kind.is_float() => Class::Integer,
            (None, _) if self.kind.bits == 64 => Class::Fp64,
            (None, _) if self.kind.bits == 32 => Class::Fp32,
            (None, _) => Class::Fp16,
        }
    }

    pub fn facts(self) -> Facts {
        let entry = self.entry();
        let class = self.class();
        let addresses = if entry.quirk == Quirk::TwoAddresses { 2 } else { 1 };
        let flops = match class {
            Class::Fp16 | Class::Fp32 | Class::Fp64 => entry.flops << u8::from(self.unit == Unit::Packed),
            _ => (class == Class::Transcendental).into(),
        };
        let role = match self.unit {
            Unit::Buffer => Role::Buffer,
            unit if unit.is_scalar() || self.writes().exec => entry.role,
            _ => Role::Plain,
        };
        let bytes = if self.is_access() { addresses * u32::from(self.kind.size() / 8) } else { 0 };
        Facts { meaning: Meaning { class, bytes, is_copy: entry.quirk == Quirk::Copies, flops }, role }
    }
}
