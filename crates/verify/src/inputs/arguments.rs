//! A kernel's parameters: where each lies, its type, and its value in a run.

use std::ops::Range;

use warpwave_machine::Region;

use super::buffer::{Buffers, Field};
use super::random::mix;
use super::values::{Floats, Scalars};
use crate::element::{Declared, Element};
use crate::subject::{Slot, Subject};
use crate::usage::Use;

/// CUDA's limit on a kernel's parameters.
const MOST_BYTES: usize = 32_764;

/// The parameters that both kernels are given.
#[derive(Clone, Debug)]
pub(crate) struct Parameters {
    /// The fields of all of them, in order.
    pub fields: Vec<Field>,
    /// Which of those each parameter has. All that follow a struct whose size nothing states count as part of it.
    pub spans: Vec<Range<usize>>,
    bytes: usize,
}

impl Parameters {
    /// Types the parameters and adds a buffer for each pointer. `None` if the two kernels take different ones.
    pub fn new(reference: &Subject, candidate: &Subject, buffers: &mut Buffers) -> Option<Self> {
        let both = [reference, candidate];
        let types = match (reference.declared(), candidate.declared()) {
            (Some(ours), Some(theirs)) if !are_alike(&ours, &theirs) => return None,
            (ours, theirs) => ours.or(theirs).unwrap_or_default(),
        };
        let read_bytes = both.iter().map(|subject| subject.usage.parameter_bytes()).max()?;
        let places = |slots: &[Slot]| slots.iter().map(|slot| (slot.offset, slot.bytes)).collect::<Vec<_>>();
        let slots = match (&reference.slots, &candidate.slots) {
            (Some(ours), Some(theirs)) if places(ours) != places(theirs) => return None,
            // PTX seldom says which of its parameters are pointers.
            (Some(ours), Some(theirs)) => {
                ours.iter().zip(theirs).map(|(&ours, &theirs)| if ours.is_pointer { ours } else { theirs }).collect()
            }
            (ours, theirs) => ours.clone().or_else(|| theirs.clone()).unwrap_or_else(|| lay_out(&types, read_bytes)),
        };
        let bytes = slots.iter().map(|slot| slot.offset + slot.bytes).max().unwrap_or(0);
        if bytes > MOST_BYTES || slots.iter().map(|slot| slot.bytes).sum::<usize>() > bytes {
            return None;
        }
        let use_at = |offset| both.iter().filter_map(|subject| subject.usage.parameter(offset)).max();
        let mut all = Vec::new();
        let mut spans = Vec::new();
        for (index, slot) in slots.into_iter().enumerate() {
            let declared = types.get(index).copied().filter(|declared| declared.bytes() == Some(slot.bytes));
            let declared = declared.unwrap_or(Declared { indirections: slot.is_pointer.into(), base: None });
            let start = all.len();
            all.extend(fields(index, slot, declared, use_at, buffers));
            spans.push(start..all.len());
        }
        // SASS states no layout, so a struct that the vendors pad differently shows only in how far it reads.
        let reads_past =
            |subject: &&Subject| subject.slots.is_none() && subject.usage.parameter_bytes() > bytes.next_multiple_of(8);
        (!both.iter().any(reads_past)).then_some(Self { fields: all, spans, bytes })
    }

    /// The indices of the fields that are integers.
    pub fn integer_fields(&self) -> impl Iterator<Item = usize> {
        (0..self.fields.len()).filter(|&index| self.fields[index].element.is_integer())
    }

    /// The field of the parameter at `index`, if that is one integer.
    pub fn integer_field(&self, index: usize) -> Option<usize> {
        let span = self.spans.get(index).filter(|span| span.len() == 1)?;
        self.fields[span.start].element.is_integer().then_some(span.start)
    }

    /// The value of an integer field.
    pub fn integer(&self, arguments: &[u64], field: usize) -> i64 {
        self.fields[field].element.integer(arguments[field])
    }

    /// The bits of each field. With `has_long_words`, two untyped words are one 64-bit number.
    pub fn draw(&self, seed: u64, scalars: Scalars, floats: Floats, has_long_words: bool) -> Vec<u64> {
        let count = self.integer_fields().count();
        let mut ordinals = 0..count;
        let bits = |field: &Field| {
            let random = mix(!seed, field.offset as u64);
            match field.element {
                Element::Pointer(region) => region.map_or(0, Region::address),
                Element::Bool => random >> 63,
                // A zero factor would hide all that it multiplies.
                Element::Float(format) => match floats.for_arguments().draw(format, random) {
                    0 => Floats::Positive.draw(format, random),
                    bits => bits,
                },
                element if has_long_words && element.may_be_upper_half(field.offset) => 0,
                Element::Word | Element::Integer { .. } => {
                    scalars.draw(seed, ordinals.next().unwrap_or(0), count) as u64
                }
            }
        };
        self.fields.iter().map(bits).collect()
    }

    /// The block of arguments in which the fields have these bits.
    pub fn block(&self, arguments: &[u64]) -> Vec<u8> {
        let mut block = vec![0; self.bytes];
        for (field, bits) in self.fields.iter().zip(arguments) {
            let bytes = field.element.bytes();
            block[field.offset as usize..][..bytes].copy_from_slice(&bits.to_le_bytes()[..bytes]);
        }
        block
    }

    /// The arguments as a call would list them: `float*, {37, 0.5}, 41`.
    pub fn show(&self, arguments: &[u64], buffers: &Buffers) -> String {
        const MOST_FIELDS: usize = 16;
        let field = |index: usize| match self.fields[index].element {
            Element::Pointer(own) => match Region::locate(arguments[index]).map(|(region, _)| region) {
                None => "nullptr".into(),
                Some(region) => match buffers.get(region) {
                    Some(other) if Some(region) != own => other.name.clone(),
                    Some(buffer) if buffer.filler != Element::Word => buffer.filler.name() + "*",
                    _ => "void*".into(),
                },
            },
            element => element.show(arguments[index]),
        };
        let parameter = |span: &Range<usize>| {
            let shown = span.clone().take(MOST_FIELDS).map(field).collect::<Vec<_>>().join(", ");
            match span.len() {
                1 => shown,
                fields => format!("{{{shown}{}}}", if fields > MOST_FIELDS { ", ..." } else { "" }),
            }
        };
        self.spans.iter().map(parameter).collect::<Vec<_>>().join(", ")
    }
}

/// Whether one argument block serves both lists. A struct or a pointer's target may have another name.
fn are_alike(ours: &[Declared], theirs: &[Declared]) -> bool {
    let is_float = |declared: &Declared| declared.base.map(|base| matches!(base.element, Element::Float(_)));
    let is_alike = |(ours, theirs): (&Declared, &Declared)| match (ours.bytes(), theirs.bytes()) {
        _ if ours.indirections > 0 || theirs.indirections > 0 => ours.indirections.min(theirs.indirections) > 0,
        (Some(bytes), Some(other)) => bytes == other && is_float(ours) == is_float(theirs),
        _ => true,
    };
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(is_alike)
}

/// Where the compiler puts parameters of these types. From the first of unknown size on, all the rest is one slot.
fn lay_out(types: &[Declared], read_bytes: usize) -> Vec<Slot> {
    let mut slots = Vec::new();
    let mut end = 0usize;
    for (bytes, alignment) in types.iter().map_while(|declared| declared.bytes().zip(declared.alignment())) {
        let offset = end.next_multiple_of(alignment);
        slots.push(Slot { offset, bytes, is_pointer: false });
        end = offset + bytes;
    }
    let offset = end.next_multiple_of(4);
    if (types.is_empty() || slots.len() < types.len()) && read_bytes > offset {
        slots.push(Slot { offset, bytes: read_bytes.next_multiple_of(8) - offset, is_pointer: false });
    }
    slots
}

/// The fields of parameter `index`: by its declared type, or else by what the code first does with each word.
fn fields(
    index: usize,
    slot: Slot,
    declared: Declared,
    use_at: impl Fn(usize) -> Option<Use>,
    buffers: &mut Buffers,
) -> Vec<Field> {
    let name = format!("argument {}", index + 1);
    if let Some(indirections) = declared.indirections.checked_sub(1).filter(|_| slot.bytes == 8) {
        let region = buffers.add(name, 1, Declared { indirections, ..declared });
        return vec![Field { offset: slot.offset as i64, element: Element::Pointer(region) }];
    }
    let mut fields = Vec::new();
    let mut offset = slot.offset;
    let end = slot.offset + slot.bytes;
    while offset < end {
        let room = (end - offset).min(1 << offset.trailing_zeros().min(3));
        let element = match declared.base {
            Some(base) => base.element,
            None => match Use::element(use_at(offset), use_at(offset + 4), room) {
                Element::Pointer(_) => {
                    let name = format!("the pointer at byte {} of {name}", offset - slot.offset);
                    Element::Pointer(buffers.add(name, 1, Declared::UNKNOWN))
                }
                element => element,
            },
        };
        fields.push(Field { offset: offset as i64, element });
        offset += element.bytes();
    }
    fields
}
