//! Moves, and conversions of addresses.

use warpwave_formats::ptx::Space as StateSpace;
use warpwave_lane::LaneFunction::{Add, Join, Move, PermuteBytes, Subtract};
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::table::{A, B};
use warpwave_lane::{Emitter, LOCAL_WINDOW, SHARED_WINDOW, Src};

use crate::bits::{differ, part};
use crate::ptx::addresses::state_space;
use crate::ptx::lowering::{Lowering, Outcome};
use crate::ptx::types::{DataType, Scalar};

/// The `4` of `.v4`, or 1.
pub fn vector_length(it: &mut Lowering<'_, '_, '_>) -> u32 {
    it.pick(&[("v2", 2), ("v4", 4), ("v8", 8)]).unwrap_or(1)
}

/// Elements of `bits` bits, side by side in consecutive registers. A word counts as written if any of its parts is.
pub fn joined(it: &mut Lowering<'_, '_, '_>, bits: u32, elements: &[Src]) -> Src {
    match elements {
        [only] => *only,
        _ if bits < 32 => {
            let selector = Src::from(if bits == 8 { 0x0040 } else { 0x5410 });
            let pairs: Vec<_> = elements.chunks(2).map(|it| [it[0], it[it.len() - 1], selector]).collect();
            let pairs: Vec<Src> = pairs.iter().map(|sources| it.emit.compute(PermuteBytes, sources)).collect();
            joined(it, 2 * bits, &pairs)
        }
        [_, _] if bits == 32 => it.emit.compute(Join, elements),
        _ => {
            let words = (bits / 32) as u16;
            let all = it.emit.temporary(words * elements.len() as u16);
            elements.iter().zip(0..).for_each(|(&element, index)| it.copy(all.word(index * words), element, words));
            all.src()
        }
    }
}

/// What lies `offset` bits into consecutive registers.
pub fn at_bit(emit: &mut Emitter, first: Src, offset: u32) -> Src {
    part(emit, first.word((offset / 32) as u16), offset % 32)
}

pub fn copy(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let length = vector_length(it);
    let kind = it.kind()?;
    if kind.element == Scalar::Predicate {
        let condition = it.condition()?;
        return it.give_condition(condition);
    }
    let result = it.result()?;
    let source = it.next()?;
    if let Some(address) = it.spill_parameter(source)? {
        return it.give(address, kind);
    }
    // Without `.v2` or the like, a list or a vector holds the parts of one value.
    let counts = [result, source].map(|operand| if length > 1 { length } else { it.count_elements(operand) });
    let count = counts[0].max(counts[1]);
    let bits = kind.bits() * length / count.max(1);
    if !count.is_power_of_two() || bits < 8 {
        return it.refuse();
    }
    let element = if count == length { kind } else { DataType::of(Scalar::Bits(bits)) };
    let values = match counts {
        [1, 1] => vec![it.read(source, kind)?],
        [1, _] => {
            let parts = it.read_elements(source, element, count)?;
            let whole = joined(it, bits, &parts);
            return it.give(whole, kind);
        }
        [_, 1] => {
            let whole = it.read(source, kind)?;
            (0..count).map(|index| at_bit(it.emit, whole, index * bits)).collect()
        }
        _ => {
            // The two lists can name the same registers.
            let elements = it.read_elements(source, element, count)?;
            elements.into_iter().map(|value| it.emit.compute(Move(element.width()), &[value])).collect()
        }
    };
    let sinks = it.sinks(result, count)?;
    sinks.into_iter().zip(values).try_for_each(|(sink, value)| it.write(sink, value, element))
}

pub fn convert_address(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let is_from_generic = it.has("to");
    let space = it.require(state_space)?;
    it.pick_one(&[("u64", ())])?;
    let source = it.next()?;
    let address = it.spill_parameter(source)?.map_or_else(|| it.read(source, DataType::PAIR), Ok)?;
    let value = match it.window(space) {
        Src::ZERO => address,
        window => it.emit.compute(if is_from_generic { Subtract(Pair) } else { Add(Pair) }, &[address, window]),
    };
    it.give(value, DataType::PAIR)
}

pub fn is_in_space(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    let known = [StateSpace::Shared, StateSpace::Local, StateSpace::Global];
    let space = it.require(|word| state_space(word).filter(|space| known.contains(space)))?;
    let upper = it.source(DataType::PAIR)?.word(1);
    let mut is_outside = |window: u64| differ(it.emit, upper, Src::Constant(window >> 32), Word);
    let holds = match space {
        StateSpace::Shared => is_outside(SHARED_WINDOW).negated(),
        StateSpace::Local => is_outside(LOCAL_WINDOW).negated(),
        _ => {
            let both = [is_outside(SHARED_WINDOW), is_outside(LOCAL_WINDOW)];
            it.emit.combine(A & B, &both)
        }
    };
    it.give_condition(holds)
}

/// A policy is opaque, and changes no result.
pub fn cache_policy(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    it.ignore_all();
    it.give(Src::ZERO, DataType::PAIR)
}
