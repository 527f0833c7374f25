//! Bit fields and the elements of a word, as the PTX manual defines them.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::table::{A, B};
use warpwave_lane::{Emitter, Integer, Mask, Src, Width};

/// Computes a function once if its sources are the same in all lanes, so that its result is a scalar too.
pub(crate) fn prepared(emit: &mut Emitter, function: LaneFunction, sources: &[Src]) -> Src {
    let is_uniform = emit.is_uniform || !sources.iter().any(|source| source.is_vector());
    emit.uniformly(is_uniform, |emit| emit.compute(function, sources))
}

/// All bits inverted.
pub(crate) fn inverted(emit: &mut Emitter, value: Src, width: Width) -> Src {
    match value {
        Src::Constant(bits) => Src::Constant(!bits),
        _ => prepared(emit, Logic { width, table: !A }, &[value]),
    }
}

/// A word with its bit `offset` moved to bit 0.
pub(crate) fn part(emit: &mut Emitter, word: Src, offset: u32) -> Src {
    match word {
        _ if offset == 0 => word,
        Src::Constant(bits) => (bits as u32 >> offset).into(),
        _ => prepared(emit, ShiftRight { integer: Integer::U32, wraps: false }, &[word, offset.into()]),
    }
}

/// A word of elements of `bits` bits, from the lowest.
pub(crate) fn packed(emit: &mut Emitter, bits: u32, elements: &[Src]) -> Src {
    let mut word = elements[0];
    for (&element, index) in elements.iter().zip(0..).skip(1) {
        word = emit.compute(Insert { offset: (index * bits) as u8, bits: bits as u8 }, &[word, element]);
    }
    word
}

/// Applies `compute` to each element of `bits` bits in the `words`, and packs the results alike.
pub(crate) fn by_element<const N: usize>(
    emit: &mut Emitter,
    bits: u32,
    words: [Src; N],
    mut compute: impl FnMut(&mut Emitter, [Src; N]) -> Src,
) -> Src {
    let element = |offset| {
        let parts = words.map(|word| part(emit, word, offset));
        compute(emit, parts)
    };
    let elements: Vec<_> = (0..32).step_by(bits as usize).map(element).collect();
    packed(emit, bits, &elements)
}

/// The lanes in which two values have other bits. A tracer is not told of this as a comparison.
pub(crate) fn differ(emit: &mut Emitter, a: Src, b: Src, width: Width) -> Mask {
    emit.test(Logic { width, table: A ^ B }, &[a, b])
}

/// For a mode of `prmt`, in either case, the four selectors that the lowest two bits of its last operand choose from.
pub(crate) fn permutation_mode(name: &str) -> Option<u64> {
    const MODES: [(&str, u64); 6] = [
        ("f4e", 0x6543_5432_4321_3210),
        ("b4e", 0x0123_7012_6701_5670),
        ("rc8", 0x3333_2222_1111_0000),
        ("ecl", 0x3333_3222_3211_3210),
        ("ecr", 0x3210_2210_1110_0000),
        ("rc16", 0x3232_1010_3232_1010),
    ];
    MODES.iter().find(|(mode, _)| mode.eq_ignore_ascii_case(name)).map(|&(_, selectors)| selectors)
}

/// `prmt`, which picks four bytes of `b:a`.
pub(crate) fn permute(emit: &mut Emitter, mode: Option<u64>, a: Src, b: Src, selector: Src) -> Src {
    let selector = mode.map_or(selector, |selectors| {
        let offset = prepared(emit, ShiftLeft { width: Width::Word, wraps: true }, &[selector, 4.into()]);
        prepared(emit, ShiftRight { integer: Integer::U64, wraps: true }, &[Src::Constant(selectors), offset])
    });
    emit.compute(PermuteBytes, &[a, b, selector])
}

/// `bfind`: the place of the top bit that is no sign bit, counted from the bottom or from the top, or all ones.
pub(crate) fn find_leading(emit: &mut Emitter, integer: Integer, from_top: bool, value: Src) -> Src {
    let width = integer.width();
    let top = Src::from(width.bits() - 1);
    let mut magnitude = value;
    if integer.is_signed {
        let signs = emit.compute(ShiftRight { integer, wraps: false }, &[value, top]);
        magnitude = emit.compute(Logic { width, table: A ^ B }, &[value, signs]);
    }
    let zeros = emit.compute(LeadingZeros(width), &[magnitude]);
    if !from_top {
        return emit.compute(Subtract(Width::Word), &[top, zeros]);
    }
    let has_bit = emit.test(Move(width), &[magnitude]);
    emit.select(has_bit, zeros, u32::MAX.into(), Width::Word)
}

/// `bmsk`: `bits` ones from `start` on. Both counts stop at 32, or wrap.
pub(crate) fn field_mask(emit: &mut Emitter, wraps: bool, start: Src, bits: Src) -> Src {
    let shift = ShiftLeft { width: Width::Word, wraps };
    let above = emit.compute(shift, &[u32::MAX.into(), bits]);
    let ones = inverted(emit, above, Width::Word);
    emit.compute(shift, &[ones, start])
}

/// `szext`: the lowest `bits` of a word, extended. The count stops at 32, or wraps.
pub(crate) fn extend(emit: &mut Emitter, integer: Integer, wraps: bool, value: Src, bits: Src) -> Src {
    let bits = if wraps { prepared(emit, LaneFunction::logic(A & B), &[bits, 31.into()]) } else { bits };
    emit.compute(Extract(integer), &[value, Src::ZERO, bits])
}

/// `cvt.pack`: two elements of `bits` bits, with the lowest bits of `rest` above them.
pub(crate) fn pack_pair(emit: &mut Emitter, bits: u32, upper: Src, lower: Src, rest: Src) -> Src {
    let mut word = emit.compute(ShiftLeft { width: Width::Word, wraps: false }, &[rest, (2 * bits).into()]);
    for (offset, element) in [(0, lower), (bits, upper)] {
        word = emit.compute(Insert { offset: offset as u8, bits: bits as u8 }, &[word, element]);
    }
    word
}
