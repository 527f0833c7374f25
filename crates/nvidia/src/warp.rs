//! What the lanes of a warp do together, as the PTX manual defines it.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::Word;
use warpwave_lane::table::{A, B, C};
use warpwave_lane::{Action, Coordinate, Emitter, Integer, Mask, MaskDst, Relation, Src, Unreadable, Width};

use super::bits::{differ, part, prepared};

/// A value in each lane, and a condition beside it.
#[derive(Clone, Copy)]
pub(crate) struct Flagged {
    pub value: Src,
    pub flag: Mask,
}

/// Which lane a shuffle reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shuffle {
    Index,
    Up,
    Down,
    Butterfly,
}

impl Shuffle {
    /// The mode with this name, in either case.
    pub fn named(name: &str) -> Option<Self> {
        let modes = [("idx", Self::Index), ("up", Self::Up), ("down", Self::Down), ("bfly", Self::Butterfly)];
        modes.into_iter().find(|(mode, _)| mode.eq_ignore_ascii_case(name)).map(|(_, mode)| mode)
    }
}

/// The word that each lane finds in the lane `from`. That of a lane that takes no part is unwritten.
pub(crate) fn gather(emit: &mut Emitter, value: Src, from: Src) -> Src {
    let result = emit.temporary_vectors(1);
    let otherwise = Unreadable::Unwritten;
    emit.push(Action::Gather { result, reached: MaskDst::Nowhere, value, from, readable: emit.lanes, otherwise });
    result.src()
}

fn lane_bits(emit: &mut Emitter, word: Src) -> Src {
    match word {
        Src::Constant(bits) => Src::Constant(bits & 31),
        _ => prepared(emit, LaneFunction::logic(A & B), &[word, 31.into()]),
    }
}

/// `shfl`. `bounds` has the last lane, and 8 bits above it those that number a segment. A lane whose source is out of
/// range keeps its own value, and the flag says where it was in range.
pub(crate) fn shuffle(emit: &mut Emitter, mode: Shuffle, value: Src, operand: Src, bounds: Src) -> Flagged {
    let within_segment = LaneFunction::logic((A & B) | (!A & C));
    let lane = emit.locate(Coordinate::Lane);
    let operand = lane_bits(emit, operand);
    let segment = part(emit, bounds, 8);
    let segment = lane_bits(emit, segment);
    let last = lane_bits(emit, bounds);
    let bound = if segment == Src::ZERO { last } else { emit.compute(within_segment, &[segment, lane, last]) };
    let source = match mode {
        Shuffle::Index => emit.compute(within_segment, &[segment, lane, operand]),
        Shuffle::Up => emit.compute(Subtract(Word), &[lane, operand]),
        Shuffle::Down => emit.compute(Add(Word), &[lane, operand]),
        Shuffle::Butterfly => emit.compute(LaneFunction::logic(A ^ B), &[lane, operand]),
    };
    let relation = if mode == Shuffle::Up { Relation::AT_LEAST } else { Relation::AT_MOST };
    let flag = emit.test(LaneFunction::compare(Integer::S32, relation), &[source, bound]);
    let from = emit.select(flag, source, lane, Word);
    Flagged { value: gather(emit, value, from), flag }
}

/// The lanes that run and in which a condition holds, as a word.
pub(crate) fn ballot(emit: &mut Emitter, condition: Mask) -> Src {
    let register = emit.temporary_scalars(1);
    emit.uniformly(false, |emit| emit.set(MaskDst::Cleared(register), condition));
    Src::Scalar(register)
}

/// What a vote asks.
#[derive(Clone, Copy)]
pub(crate) enum Vote {
    Any,
    All,
    /// Whether all lanes agree.
    Alike,
}

/// `vote`.
pub(crate) fn vote(emit: &mut Emitter, question: Vote, condition: Mask) -> Mask {
    let mut any = |condition| {
        let lanes = ballot(emit, condition);
        emit.uniformly(true, |emit| emit.test(Move(Word), &[lanes]))
    };
    match question {
        Vote::Any => any(condition),
        Vote::All => any(condition.negated()).negated(),
        Vote::Alike => {
            let answers = [any(condition), any(condition.negated())];
            emit.uniformly(true, |emit| emit.combine(!(A & B), &answers))
        }
    }
}

/// `match`: for each lane those with the same value, or with `needs_all` all lanes or none. The flag says that it is all.
pub(crate) fn match_lanes(emit: &mut Emitter, needs_all: bool, value: Src, width: Width) -> Flagged {
    let result = emit.temporary_vectors(1);
    emit.push(Action::Match { result, value, width });
    let running = ballot(emit, Mask::TRUE);
    let flag = differ(emit, result.src(), running, Word).negated();
    Flagged { value: if needs_all { emit.select(flag, running, Src::ZERO, Word) } else { result.src() }, flag }
}

/// The word of the first lane that runs. The flag says which lanes hold another.
pub(crate) fn first_lane(emit: &mut Emitter, value: Src) -> Flagged {
    let result = emit.uniformly(true, |emit| emit.temporary(1));
    emit.push(Action::ReadLane { result, value, lane: None });
    Flagged { value: result.src(), flag: differ(emit, value, result.src(), Word) }
}

/// `elect`: the number of the first lane that runs, and a flag for that lane.
pub(crate) fn elect(emit: &mut Emitter) -> Flagged {
    let lane = emit.locate(Coordinate::Lane);
    let first = first_lane(emit, lane);
    Flagged { flag: first.flag.negated(), ..first }
}

/// `%lanemask_lt` and its like: the lanes that stand in `relation` to each.
pub(crate) fn lane_mask(emit: &mut Emitter, relation: Relation) -> Src {
    let when = |order, lanes: u32| if relation.has(order) { lanes } else { 0 };
    emit.pattern(|lane| {
        let own = 1 << lane;
        when(Relation::LESS, own - 1) | when(Relation::EQUAL, own) | when(Relation::GREATER, !(own | (own - 1)))
    })
}
