//! What each family of instructions means, as the PTX manual defines it.

pub mod bits;
pub mod collective;
pub mod compare;
pub mod control;
pub mod convert;
pub mod float;
pub mod integer;
pub mod matrix;
pub mod memory;
pub mod moves;
pub mod video;
pub mod warpgroup;

use warpwave_lane::LaneFunction::{ConvertInteger, Join};
use warpwave_lane::{Emitter, Integer, Src};

use super::types::DataType;
use crate::bits::by_element;

/// Applies `compute` to each element of a type that may be packed.
fn each<const N: usize>(
    emit: &mut Emitter,
    kind: DataType,
    sources: [Src; N],
    mut compute: impl FnMut(&mut Emitter, [Src; N]) -> Src,
) -> Src {
    match (kind.count, kind.element_bits()) {
        (1, _) => compute(emit, sources),
        (_, 32) => {
            let words = [0, 1].map(|word| compute(emit, sources.map(|source| source.word(word))));
            emit.compute(Join, &words)
        }
        (_, bits) => by_element(emit, bits, sources, compute),
    }
}

/// An integer as another type, cut or extended.
fn resized(emit: &mut Emitter, value: Src, from: Integer, to: Integer) -> Src {
    match value {
        _ if from.bits() >= to.bits() && to.bits() >= 32 => value,
        Src::Constant(bits) => Src::Constant(to.value(from.value(bits) as u64) as u64),
        _ => emit.compute(ConvertInteger { from, to, saturates: false }, &[value]),
    }
}

/// An integer clamped to the range of another type.
fn clamped(emit: &mut Emitter, value: Src, from: Integer, to: Integer) -> Src {
    emit.compute(ConvertInteger { from, to, saturates: true }, &[value])
}
