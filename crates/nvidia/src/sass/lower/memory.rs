//! Loads, stores and atomic operations. Every access must be aligned to its size.

use warpwave_lane::LaneFunction::{Add, ConvertInteger, Logic, ShiftAdd, Subtract};
use warpwave_lane::Width::{self, Pair, Word};
use warpwave_lane::table::{A, B};
use warpwave_lane::{
    Action, Atomic, Dst, Emitter, Format, Integer, LOCAL_WINDOW, LaneAddress, Mask, MaskDst, SHARED_WINDOW, Space, Src,
};

use super::{Lowered, Lowering};
use crate::bits::differ;
use crate::sass::modifiers::{self, CACHE_HINTS};
use crate::sass::operand::Value;
use crate::sass::signature::Kind;

/// How much one lane loads or stores.
#[derive(Clone, Copy)]
struct Size {
    bytes: u8,
    is_signed: bool,
}

/// Takes the size, before the operand that holds the data, if there is one.
fn size(it: &mut Lowering<'_, '_>) -> Size {
    let whole = |bytes| Size { bytes, is_signed: false };
    let stated = it.choose(|modifier| match modifier {
        "32" | "64" | "128" => Some(whole(modifier.parse::<u8>().ok()? / 8)),
        _ => {
            let integer = modifiers::integer(modifier).filter(|integer| matches!(integer.bits(), 8 | 16))?;
            Some(Size { bytes: integer.bits() as u8 / 8, is_signed: integer.is_signed })
        }
    });
    stated.unwrap_or(whole(if it.kind() == Some(Kind::Words(2)) { 8 } else { 4 }))
}

/// Takes the modifiers of an access, and gives the width of its address.
fn address_width(it: &mut Lowering<'_, '_>, space: Space) -> Width {
    it.ignore(CACHE_HINTS);
    if matches!(space, Space::Global | Space::Generic) && it.has("E") { Pair } else { Word }
}

/// An address as a value of its own width.
pub(super) fn address_value(emit: &mut Emitter, address: LaneAddress) -> Src {
    let LaneAddress { mut base, width, .. } = address;
    if address.base_width != width {
        base = emit.compute(ConvertInteger { from: Integer::U32, to: Integer::U64, saturates: false }, &[base]);
    }
    let sum = emit.compute(ShiftAdd(width), &[base, u32::from(address.shift).into(), address.uniform]);
    emit.compute(Add(width), &[sum, Src::Constant(address.offset as u64)])
}

pub(in crate::sass) fn load(it: &mut Lowering<'_, '_>, space: Space) -> Lowered {
    let width = address_width(it, space);
    let Size { bytes, is_signed } = size(it);
    let result = it.result()?;
    let address = it.address(width)?;
    it.emit.push(Action::Load { result, space, address, bytes, is_signed, alignment: bytes, limit: None });
    it.ensure(!matches!(result, Dst::Scalar(_)))
}

pub(in crate::sass) fn store(it: &mut Lowering<'_, '_>, space: Space) -> Lowered {
    let width = address_width(it, space);
    let address = it.address(width)?;
    let bytes = size(it).bytes;
    let value = it.value()?;
    it.emit.push(Action::Store { space, address, value, bytes, alignment: bytes });
    Ok(())
}

/// `LDC d, c[bank][index + offset]`.
pub(in crate::sass) fn load_constant(it: &mut Lowering<'_, '_>) -> Lowered {
    let Size { bytes, is_signed } = size(it);
    let result = it.result()?;
    let Value::Constant(constant) = it.plain()? else { return it.refuse() };
    it.load_constant(result, constant, bytes, is_signed)
}

/// `LDGSTS [shared], [global], p` is `cp.async`, and the machine copies at once. Where `p` fails it stores zeros. With
/// `.ZFILL`, the low bits of the global address say how many of the last bytes are zeros.
pub(in crate::sass) fn copy_to_shared(it: &mut Lowering<'_, '_>) -> Lowered {
    let bytes = size(it).bytes;
    let fills = it.has("ZFILL");
    let width = address_width(it, Space::Global);
    let to = it.address(Word)?;
    let mut from = it.address(width)?;
    let reads = it.condition().unwrap_or(Mask::TRUE);
    let words = u16::from(bytes.div_ceil(4));
    let copied = it.emit.temporary_vectors(words);
    let all_lanes = it.emit.lanes;
    if reads != Mask::TRUE {
        (0..words).for_each(|word| it.emit.assign(copied.word(word), Src::ZERO, Word));
        it.emit.lanes = it.emit.combine(A, &[reads]);
    }
    let mut limit = None;
    if fills {
        let low_bits = Src::Constant(u64::from(bytes) - 1);
        let marked = address_value(it.emit, from);
        let zeros = it.emit.compute(Logic { width: Word, table: A & B }, &[marked, low_bits]);
        limit = Some(it.emit.compute(Subtract(Word), &[u32::from(bytes).into(), zeros]));
        from = LaneAddress::new(
            it.emit.compute(Logic { width: from.width, table: A & !B }, &[marked, low_bits]),
            from.width,
            0,
        );
    }
    let space = Space::Global;
    it.emit.push(Action::Load {
        result: copied,
        space,
        address: from,
        bytes,
        is_signed: false,
        alignment: bytes,
        limit,
    });
    it.emit.lanes = all_lanes;
    it.emit.push(Action::Store { space: Space::Shared, address: to, value: copied.src(), bytes, alignment: bytes });
    Ok(())
}

/// `QSPC.S p, RZ, [a]` says whether a generic address is in shared memory; `.L` and `.G` ask for local and global.
pub(in crate::sass) fn query_space(it: &mut Lowering<'_, '_>) -> Lowered {
    let table = it.one_of(&[("S", !A), ("L", !B), ("G", A & B)])?;
    let width = address_width(it, Space::Generic);
    let flag = it.flag();
    let result = it.result()?;
    let address = it.address(width)?;
    it.ensure(result == Dst::Nowhere && address.width == Pair)?;
    let upper = address_value(it.emit, address).word(1);
    let is_outside =
        [SHARED_WINDOW, LOCAL_WINDOW].map(|window| differ(it.emit, upper, Src::Constant(window >> 32), Word));
    it.set(flag, table, &is_outside);
    Ok(())
}

fn integer_operation(it: &mut Lowering<'_, '_>) -> Lowered<Atomic> {
    let is_signed =
        it.choose(|modifier| modifiers::integer(modifier).filter(|it| it.bits() >= 32)).is_some_and(|it| it.is_signed);
    it.one_of(&[
        ("ADD", Atomic::Add),
        ("AND", Atomic::And),
        ("OR", Atomic::Or),
        ("XOR", Atomic::Xor),
        ("MIN", if is_signed { Atomic::MinSigned } else { Atomic::MinUnsigned }),
        ("MAX", if is_signed { Atomic::MaxSigned } else { Atomic::MaxUnsigned }),
        ("INC", Atomic::Increment),
        ("DEC", Atomic::Decrement),
        ("EXCH", Atomic::Exchange),
        ("CAS", Atomic::CompareSwap),
    ])
}

/// `ATOM [p], d, [address], [compare], value`, and `RED`, which has no results. Where `p` fails, the compiler's code
/// does the work in another way. `POPC.INC` adds one for each lane. `CAST.SPIN` says if it stored, and gives no old value.
pub(in crate::sass) fn atomic(it: &mut Lowering<'_, '_>, space: Space) -> Lowered {
    const FLOATS: [(&str, Format); 4] =
        [("F16x2", Format::F16), ("BF16x2", Format::BF16), ("F32", Format::F32), ("F64", Format::F64)];
    it.ignore(&["RN"]);
    let width = address_width(it, space);
    let format = it.one_of(&FLOATS).ok();
    let counts_lanes = it.has("POPC") && it.has("INC");
    let reports_success = it.has("CAST") && it.has("SPIN");
    let operation = match format {
        _ if counts_lanes => Atomic::Add,
        _ if reports_success => Atomic::CompareSwap,
        Some(format) => it.one_of(&[("ADD", Atomic::FloatAdd(format))])?,
        None => integer_operation(it)?,
    };
    let flushes = format == Some(Format::F32) && it.has("FTZ");
    let is_done = it.flag();
    let result = it.result()?;
    let address = it.address(width)?;
    let Some(Kind::Words(words @ (1 | 2))) = it.kind() else { return it.refuse() };
    let compare = if operation == Atomic::CompareSwap { it.value()? } else { Src::ZERO };
    let value = if counts_lanes { 1.into() } else { it.value()? };
    let old = if reports_success { it.emit.temporary_vectors(words.into()) } else { result };
    it.emit.push(Action::Atomic { result: old, space, address, operation, value, compare, bytes: 4 * words, flushes });
    let mut done = Mask::TRUE;
    if reports_success {
        let width = Width::holding(32 * u32::from(words));
        let has_stored = differ(it.emit, old.src(), compare, width).negated();
        let success = it.emit.select(has_stored, 1.into(), Src::ZERO, width);
        it.emit.assign(result, success, width);
        done = if is_done != MaskDst::Nowhere && result == Dst::Nowhere { has_stored } else { done };
    }
    it.set(is_done, A, &[done]);
    Ok(())
}
