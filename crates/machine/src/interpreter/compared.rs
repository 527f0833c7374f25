//! Tells a tracer what a function compared.

use warpwave_lane::{Compute, LaneType, Relation};

use super::values::{Arguments, Words};
use super::{Bits, float, integer};
use crate::block::Block;
use crate::trace::{LaneComparison, Operands, Orders};

struct Sources<'s, const N: usize> {
    kind: LaneType,
    given: &'s Arguments<'s, N>,
}

impl<const N: usize> Sources<'_, N> {
    fn number(&self, words: Words<'_, N>, lane: usize) -> f64 {
        let bits = words.pair(lane % N);
        match self.kind {
            LaneType::Float(format) => format.value(bits & format.mask()),
            LaneType::Integer(integer) if integer.is_signed => integer.value(bits) as i64 as f64,
            LaneType::Integer(integer) => integer.value(bits) as u64 as f64,
            _ => 0.0,
        }
    }

    /// What was computed once holds in all lanes or in none.
    fn in_all_lanes(mask: u32) -> u32 {
        if N == 1 { (mask & 1).wrapping_neg() } else { mask }
    }

    fn less(&self) -> u32 {
        match self.kind {
            LaneType::Float(format) => Self::in_all_lanes(float::lanes_in(format, Relation::LESS, self.given)),
            _ => self.orders().less,
        }
    }
}

impl<const N: usize> Operands for Sources<'_, N> {
    fn left(&self, lane: usize) -> f64 {
        self.number(self.given.a, lane)
    }

    fn right(&self, lane: usize) -> f64 {
        self.number(self.given.b, lane)
    }

    fn orders(&self) -> Orders {
        let Orders { less, equal, greater } = match self.kind {
            LaneType::Integer(kind) => integer::orders(kind, self.given),
            kind => {
                let lanes = |relation| kind.format().map_or(0, |format| float::lanes_in(format, relation, self.given));
                Orders { less: lanes(Relation::LESS), equal: lanes(Relation::EQUAL), greater: lanes(Relation::GREATER) }
            }
        };
        Orders {
            less: Self::in_all_lanes(less),
            equal: Self::in_all_lanes(equal),
            greater: Self::in_all_lanes(greater),
        }
    }
}

/// `flag` is the function's own, which a minimum or a maximum may lack.
#[inline(never)]
pub(super) fn trace<const N: usize>(
    compute: &Compute,
    relation: Relation,
    given: &Arguments<'_, N>,
    flag: u32,
    lanes: Bits,
    block: &mut Block<'_, '_>,
) {
    let kind = compute.signature.sources[0];
    let operands = &Sources { kind, given };
    let is_choice = compute.signature.result != LaneType::Absent;
    let holds = if is_choice { operands.less() } else { Sources::<N>::in_all_lanes(flag) };
    for (half, running) in lanes.halves() {
        let lanes = running.bits as u32;
        block.trace_comparison(half as u32, lanes, &LaneComparison { kind, relation, holds: holds & lanes, operands });
    }
}
