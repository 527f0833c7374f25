//! Loads, stores and atomic operations.

use warpwave_lane::LaneFunction::{Add, Insert, Move, ShiftRight};
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::{Action, Atomic, Dst, FloatMode, Format, Integer, LaneAddress, Space, Src, Width};

use super::lowering::{Lowered, Lowering};
use super::registers::{M0, RegisterSet};
use super::{Counter, Issue, LdsCopy, buffer, lanes};
use crate::generation::Generation;
use crate::operand::Value;
use crate::table::{Number, Place, Quirk, Type, Unit, Use};

/// The modifiers that only steer caches, apart from asking for an atomic operation's old value.
const CACHE_POLICIES: [&str; 9] = ["glc", "slc", "dlc", "scc", "sc0", "sc1", "nt", "th", "scope"];

/// Where an access goes.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub space: Space,
    pub address: LaneAddress,
    /// In a buffer, how many bytes of each lane's access lie within it.
    pub limit: Option<Src>,
}

/// The first slot of the address.
pub(super) fn address_slot(x: &Lowering<'_>) -> usize {
    x.form.slots.all().iter().position(|slot| slot.usage == Use::Address).unwrap_or(0)
}

/// The slot of the first value that goes to memory.
fn data_slot(x: &Lowering<'_>) -> usize {
    if x.form.opcode.unit == Unit::Buffer { 0 } else { address_slot(x) + 1 }
}

/// A part of an address that may be `off`, which counts as zero.
pub(super) fn base(x: &Lowering<'_>, slot: usize, width: Width) -> Lowered<Src> {
    match x.operand(slot)?.value {
        Value::Off | Value::Null => Ok(Src::ZERO),
        Value::Registers(registers) => Ok(x.registers(registers, x.slot(slot).place, width.words())?.src()),
        _ => Err(x.bad_operand()),
    }
}

fn take_policies(x: &mut Lowering<'_>) {
    if !x.form.instruction.modifiers.is_empty() {
        for policy in CACHE_POLICIES {
            x.take(policy);
        }
    }
}

fn target(x: &mut Lowering<'_>) -> Lowered<Target> {
    take_policies(x);
    let first = address_slot(x);
    let last = x.form.slots.all().len() - 1;
    let offset = x.setting("offset").unwrap_or(0);
    let (space, address) = match x.form.opcode.unit {
        Unit::Buffer => return buffer::target(x, offset),
        Unit::Lds => (Space::Shared, LaneAddress::new(x.plain(first)?, Word, offset)),
        Unit::Flat => (Space::Generic, LaneAddress::new(x.plain(first)?, Pair, offset)),
        Unit::Scratch => (
            Space::Local,
            LaneAddress { uniform: base(x, last, Word)?, ..LaneAddress::new(base(x, first, Word)?, Word, offset) },
        ),
        Unit::Global => {
            // Beside a scalar base, the VGPR is an offset of 32 bits.
            let uniform = base(x, last, Pair)?;
            let base_width = if uniform == Src::ZERO { Pair } else { Word };
            (
                Space::Global,
                LaneAddress { base_width, uniform, ..LaneAddress::new(base(x, first, base_width)?, Pair, offset) },
            )
        }
        _ => return Err(x.bad_opcode()),
    };
    Ok(Target { space, address, limit: None })
}

/// Says how the instruction is counted until it completes. It fills its first operand, if it writes that.
pub(super) fn issue(x: &mut Lowering<'_>, counter: Counter, is_store: bool) -> Lowered {
    let has_result = x.form.slots.all().first().is_some_and(|first| first.is_written());
    let fills = match x.form.operand(0).map(|first| &first.value) {
        Some(&Value::Registers(registers)) if has_result => RegisterSet::bits_of(registers),
        _ => 0..0,
    };
    let counter = if counter == Counter::Stores && x.generation().is_cdna() { Counter::Loads } else { counter };
    let is_flat = x.form.opcode.unit == Unit::Flat;
    let flat_address =
        if is_flat && let Src::Vector(first) = x.plain(address_slot(x))? { Some(first + 1) } else { None };
    x.step.issue = Some(Issue { counter, flat_address, fills, is_store, copy: None });
    Ok(())
}

fn issue_access(x: &mut Lowering<'_>, is_store: bool) -> Lowered {
    let counter = match x.form.opcode.unit {
        Unit::Lds => Counter::Shared,
        _ if x.slot(0).is_written() => Counter::Loads,
        _ => Counter::Stores,
    };
    issue(x, counter, is_store && x.form.opcode.unit != Unit::Scratch)
}

/// An operation on a cache, which counts as a load or as a store.
pub(crate) fn count(x: &mut Lowering<'_>, is_write: bool) -> Lowered {
    take_policies(x);
    issue(x, if is_write { Counter::Stores } else { Counter::Loads }, false)
}

pub(super) fn bytes(x: &Lowering<'_>) -> u8 {
    (x.kind().size() / 8) as u8
}

/// Only an atomic operation needs an aligned address, and compilers count on that when they merge accesses.
fn push_load(x: &mut Lowering<'_>, result: Dst, Target { space, address, limit }: Target) {
    let is_signed = x.kind().number == Number::Signed;
    x.emitter.push(Action::Load { result, space, address, bytes: bytes(x), is_signed, alignment: 1, limit });
}

pub(super) fn push_store(x: &mut Lowering<'_>, Target { space, address, .. }: Target, value: Src, bytes: u8) {
    x.emitter.push(Action::Store { space, address, value, bytes, alignment: 1 });
}

pub(crate) fn load(x: &mut Lowering<'_>) -> Lowered {
    let target = target(x)?;
    if x.take("lds") || x.form.opcode.entry().quirk == Quirk::Copies {
        return copy_to_lds(x, target);
    }
    let result = x.destination(0)?;
    if x.form.opcode.entry().quirk == Quirk::Half {
        let loaded = x.emitter.temporary_vectors(1);
        push_load(x, loaded, target);
        let offset = if x.choice().is_empty() { 0 } else { 16 };
        x.emitter.compute_into(result, Insert { offset, bits: 16 }, &[result.src(), loaded.src()]);
    } else {
        push_load(x, result, target);
    }
    issue_access(x, false)
}

/// The lanes' numbers go to consecutive places from M0 on, each of which has one word or four.
fn copy_to_lds(x: &mut Lowering<'_>, source: Target) -> Lowered {
    let bytes = bytes(x).max(4);
    let stride = if bytes == 4 { 4 } else { 16 };
    let first = x.around.vectors.held();
    let copy = LdsCopy { address: first, data: first + 1, bytes };
    push_load(x, Dst::Vector(copy.data), source);
    let place = x.emitter.pattern(|lane| lane * stride);
    let offset = x.setting("offset").unwrap_or(0) as u32;
    x.emitter.compute_into(Dst::Vector(copy.address), Add(Word), &[place, Src::Scalar(M0), offset.into()]);
    let address = LaneAddress::new(Src::Vector(copy.address), Word, 0);
    push_store(x, Target { space: Space::Shared, address, limit: None }, Src::Vector(copy.data), bytes);
    x.step.issue =
        Some(Issue { counter: Counter::Loads, flat_address: None, fills: 0..0, is_store: false, copy: Some(copy) });
    Ok(())
}

/// Each row of 16 lanes loads 4 lines of 16 halves, a quarter of a line in each lane, and each lane gets one column.
pub(crate) fn load_transposed(x: &mut Lowering<'_>) -> Lowered {
    let target = target(x)?;
    let loaded = x.emitter.temporary_vectors(2);
    push_load(x, loaded, target);
    let offset = x.emitter.pattern(|lane| lane % 4 * 16);
    let halves = [0, 1, 2, 3].map(|line| {
        let from = x.emitter.pattern(|lane| (lane & !15) + 4 * line + lane % 16 / 4);
        let quarter = x.emitter.temporary_vectors(2);
        (0..2).for_each(|word| lanes::fetch(x, quarter.word(word), loaded.src().word(word), from));
        x.apply(ShiftRight { integer: Integer::U64, wraps: true }, &[quarter.src(), offset])
    });
    for (word, &[lower, upper]) in (0..).zip(halves.as_chunks().0) {
        let both = x.pack(lower, upper);
        x.emitter.assign(x.destination(0)?.word(word), both, Word);
    }
    issue_access(x, false)
}

pub(crate) fn store(x: &mut Lowering<'_>) -> Lowered {
    let target = target(x)?;
    let mut value = x.plain(data_slot(x))?;
    if x.form.opcode.entry().quirk == Quirk::Half {
        value = x.field(value, 16, 16);
    }
    match target.limit {
        Some(limit) => buffer::store(x, target, limit, value),
        None => push_store(x, target, value, bytes(x)),
    }
    issue_access(x, true)
}

/// The two places of an instruction that has an offset for each, counted in numbers or in 64s of them.
fn two_targets(x: &mut Lowering<'_>, base: Src) -> [Target; 2] {
    let unit = i64::from(bytes(x)) * if x.choice().is_empty() { 1 } else { 64 };
    ["offset0", "offset1"].map(|name| {
        let address = LaneAddress::new(base, Word, (x.setting(name).unwrap_or(0) & 255) * unit);
        Target { space: Space::Shared, address, limit: None }
    })
}

pub(crate) fn load_twice(x: &mut Lowering<'_>) -> Lowered {
    let words = x.kind().words();
    let result = x.destination(0)?;
    let mut base = x.plain(1)?;
    if (0..words).any(|word| result.src().word(word) == base) {
        base = x.apply(Move(Word), &[base]);
    }
    let [first, second] = two_targets(x, base);
    push_load(x, result, first);
    push_load(x, result.word(words), second);
    issue_access(x, false)
}

pub(crate) fn store_twice(x: &mut Lowering<'_>) -> Lowered {
    let base = x.plain(0)?;
    for (slot, target) in (1..).zip(two_targets(x, base)) {
        let value = x.plain(slot)?;
        push_store(x, target, value, bytes(x));
    }
    issue_access(x, true)
}

pub(crate) fn exchange_twice(x: &mut Lowering<'_>) -> Lowered {
    let words = x.kind().words();
    let base = x.plain(1)?;
    let old = x.emitter.temporary_vectors(2 * words);
    for (part, Target { space, address, .. }) in (0..).zip(two_targets(x, base)) {
        let value = x.plain(2 + usize::from(part))?;
        let result = old.word(part * words);
        x.emitter.push(Action::Atomic {
            result,
            space,
            address,
            operation: Atomic::Exchange,
            value,
            compare: Src::ZERO,
            bytes: bytes(x),
            flushes: false,
        });
    }
    for word in [0, words] {
        x.emitter.assign(x.destination(0)?.word(word), old.src().word(word), x.kind().width());
    }
    issue_access(x, true)
}

pub(crate) fn load_scalars(x: &mut Lowering<'_>) -> Lowered {
    take_policies(x);
    let result @ Dst::Scalar(_) = x.destination(0)? else { return Err(x.bad_operand()) };
    if x.form.opcode.unit != Unit::Scalar {
        return Err(x.bad_opcode());
    }
    let pointer = x.plain(1)?;
    let offset = x.setting("offset").unwrap_or(0);
    let address = match x.form.operand(2).map(|operand| &operand.value) {
        None | Some(Value::Null) => LaneAddress::new(pointer, Pair, offset),
        Some(Value::Integer(more)) => LaneAddress::new(pointer, Pair, offset.wrapping_add(*more)),
        Some(_) => LaneAddress { base_width: Word, uniform: pointer, ..LaneAddress::new(x.plain(2)?, Pair, offset) },
    };
    let is_signed = x.kind().number == Number::Signed;
    let bytes = bytes(x);
    x.emitter.push(Action::Load {
        result,
        space: Space::Global,
        address,
        bytes,
        is_signed,
        alignment: bytes.min(4),
        limit: None,
    });
    issue(x, Counter::Scalar, false)
}

/// The operation for a type.
pub(crate) fn by_type(kind: Type, unsigned: Atomic, signed: Atomic, float: fn(Format) -> Atomic) -> Atomic {
    match kind.number {
        Number::Float | Number::Coarse => float(kind.format()),
        Number::Signed => signed,
        _ => unsigned,
    }
}

/// A compare-and-swap has the new value first, and what it compares with in the next registers or in the next operand.
pub(crate) fn atomic(x: &mut Lowering<'_>, operation: Atomic) -> Lowered {
    if x.form.opcode.unit.is_scalar() {
        return Err(x.bad_opcode());
    }
    let slot = data_slot(x);
    let value = x.plain(slot)?;
    let compare = match x.form.slots.all().get(slot + 1) {
        _ if operation != Atomic::CompareSwap => Src::ZERO,
        Some(next) if next.place == Place::Data => x.plain(slot + 1)?,
        _ => value.word(x.kind().words()),
    };
    update(x, operation, value, compare)
}

pub(crate) fn compare_first(x: &mut Lowering<'_>) -> Lowered {
    let compare = x.plain(data_slot(x))?;
    let value = x.plain(data_slot(x) + 1)?;
    update(x, Atomic::CompareSwap, value, compare)
}

fn update(x: &mut Lowering<'_>, operation: Atomic, value: Src, compare: Src) -> Lowered {
    let Target { space, address, limit } = target(x)?;
    let result = if x.slot(0).is_written() { x.destination(0)? } else { Dst::Nowhere };
    // LDS follows the mode. Memory flushes whatever the mode, except on MI300 and gfx12.
    let flushes = operation == Atomic::FloatAdd(Format::F32)
        && match space {
            Space::Shared => FloatMode::from_bits(x.around.setup.mode.into()).flushes_sources,
            _ => !matches!(x.generation(), Generation::Cdna3 | Generation::Cdna4 | Generation::Rdna4),
        };
    let action = Action::Atomic { result, space, address, operation, value, compare, bytes: bytes(x), flushes };
    match limit {
        Some(limit) => buffer::update(x, limit, result, action),
        None => x.emitter.push(action),
    }
    issue_access(x, true)
}
