//! Accesses through a buffer descriptor: four scalars with a base, a size in bytes, and a word of options.
//!
//! What lies past the size reads as zero and is not written. Triton masks its loads and stores that way.

use warpwave_lane::LaneFunction::{self, Add, ConvertInteger, Minimum, Move, ShiftRight, SubtractBorrow};
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::table::{A, B, C};
use warpwave_lane::{Action, Dst, Integer, LaneAddress, Mask, Relation, Space, Src};

use super::expression::spread;
use super::lowering::{Lowered, Lowering};
use super::memory::{Target, address_slot, base, bytes, push_store};
use crate::generation::Generation;

const BASE_BITS: u64 = (1 << 48) - 1;
/// In the options: the buffer is scratch memory, in which each lane has its own part.
const ADDS_LANE: u32 = 1 << 23;
/// In the options, since gfx10: the size counts bytes, and not records.
const RAW_BOUNDS: u32 = 3 << 28;

/// The options of the descriptor of scratch memory, whose base is the generic address of local memory.
pub const SCRATCH_OPTIONS: u32 = ADDS_LANE | RAW_BOUNDS | (1 << 17);

pub(super) fn target(x: &mut Lowering<'_>, offset: i64) -> Lowered<Target> {
    let first = address_slot(x);
    let lane_offset = base(x, first, Word)?;
    if x.take("offen") != lane_offset.is_vector() {
        return Err(x.bad_operand());
    }
    let descriptor = x.plain(first + 1)?;
    let wave_offset = x.plain(first + 2)?;
    let is_odd = x.uniformly(|x| is_odd(x, descriptor));
    let is_odd = spread(x.emitter, is_odd);
    x.refuse_if(is_odd);
    let uniform = x.uniformly(|x| start(x, descriptor, wave_offset));

    // The scalar offset is no part of what is checked. A number of several words is checked word by word.
    let lane_offset = x.apply(Add(Word), &[lane_offset, (offset as u32).into()]);
    let room = x.apply(SubtractBorrow(Word), &[descriptor.word(2), lane_offset]);
    let is_past = x.last_flag();
    let room = x.emitter.select(is_past, Src::ZERO, room, Word);
    let within = x.apply(Minimum(Integer::U32), &[room, u32::from(bytes(x)).into()]);
    let limit = x.logic_of(Word, A & !B, &[within, u32::from(bytes(x).min(4) - 1).into()]);
    let space = if x.around.setup.has_scratch_buffer { Space::Generic } else { Space::Global };
    Ok(Target {
        space,
        address: LaneAddress { base_width: Word, uniform, ..LaneAddress::new(lane_offset, Pair, 0) },
        limit: Some(limit),
    })
}

/// Whether the descriptor is of another kind than a plain run of bytes: swizzled, of records, or without a format.
fn is_odd(x: &mut Lowering<'_>, descriptor: Src) -> Mask {
    let is_cdna = x.generation().is_cdna();
    let swizzles: u32 = if x.generation() >= Generation::Rdna3 { 3 << 30 } else { 1 << 31 };
    let format: u32 = if is_cdna { 0xf << 15 } else { 0x7f << 12 };
    let wanted = if is_cdna { 0 } else { RAW_BOUNDS };
    let refused = if x.around.setup.has_scratch_buffer { 0 } else { ADDS_LANE };
    let options = descriptor.word(3);
    let conditions = [
        x.test(LaneFunction::logic(A & B), &[descriptor.word(1), swizzles.into()]),
        x.test(LaneFunction::logic((A ^ B) & C), &[options, wanted.into(), (wanted | refused).into()]),
        x.test(LaneFunction::logic(A & B), &[options, format.into()]).negated(),
    ];
    x.emitter.combine(A | B | C, &conditions)
}

/// The base plus the scalar offset. In scratch memory that offset counts the bytes of all lanes.
fn start(x: &mut Lowering<'_>, descriptor: Src, mut wave_offset: Src) -> Src {
    let base = x.logic_of(Pair, A & B, &[descriptor, Src::Constant(BASE_BITS)]);
    if wave_offset == Src::ZERO {
        return base;
    }
    if x.around.setup.has_scratch_buffer {
        let is_scratch = x.test(LaneFunction::logic(A & B), &[descriptor.word(3), ADDS_LANE.into()]);
        let shift = x.around.setup.warp_size.ilog2().into();
        let of_lane = x.apply(ShiftRight { integer: Integer::U32, wraps: true }, &[wave_offset, shift]);
        wave_offset = x.emitter.select(is_scratch, of_lane, wave_offset, Word);
    }
    let wave_offset =
        x.apply(ConvertInteger { from: Integer::U32, to: Integer::U64, saturates: false }, &[wave_offset]);
    x.apply(Add(Pair), &[base, wave_offset])
}

/// Each lane stores as many words as lie within the buffer.
pub(super) fn store(x: &mut Lowering<'_>, target: Target, limit: Src, value: Src) {
    for stored in (1..=bytes(x)).rev().step_by(4) {
        let fits = x.test(LaneFunction::compare(Integer::U32, Relation::EQUAL), &[limit, u32::from(stored).into()]);
        x.only_where(fits, |x| push_store(x, target, value, stored));
    }
}

/// A lane outside the buffer changes nothing, and gets zero.
pub(super) fn update(x: &mut Lowering<'_>, limit: Src, result: Dst, atomic: Action) {
    let short_of = x.logic_of(Word, A ^ B, &[limit, u32::from(bytes(x)).into()]);
    let is_outside = x.test(Move(Word), &[short_of]);
    x.only_where(is_outside.negated(), |x| x.emitter.push(atomic));
    x.only_where(is_outside, |x| x.emitter.assign(result, Src::ZERO, x.kind().width()));
}
