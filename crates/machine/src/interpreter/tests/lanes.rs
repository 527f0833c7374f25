//! The operations that reach other lanes or memory, and the following of unwritten values.

use warpwave_lane::IndexBit::{Lane, Place};
use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::table::{A, B, C};
use warpwave_lane::{
    Action, Atomic, Axis, Coordinate, Dst, Emitter, Format, Fragment, Integer, LaneAddress, Mask, MaskDst,
    MatrixElement, MatrixProduct, Space, Src, Unreadable,
};

use super::{Bits, RegisterFile, fill, lowered, run};
use crate::{HazardKind, Region, Run};

const LANE: Src = Src::Vector(0);
const UNWRITTEN: Src = Src::Vector(2);
const RESULT: Dst = Dst::Vector(4);

/// Runs in `lanes` of a warp of 64, with each lane's number in [`LANE`].
fn outcome(lanes: u64, emit: impl FnOnce(&mut Emitter)) -> (RegisterFile, Run) {
    let code = lowered(64, emit);
    let mut registers = super::registers_for(&code, 0xdead);
    fill(&mut registers, 0, |lane| lane as u64);
    let run = run(&code, &mut registers, lanes);
    (registers, run)
}

/// Each lane's result, if it is written.
fn results(lanes: u64, emit: impl FnOnce(&mut Emitter)) -> Vec<Option<u64>> {
    let (registers, _) = outcome(lanes, emit);
    let values = (0..64).map(|lane| registers.of_lane(RESULT.src(), 1, lane));
    values.map(|value| (value.undefined == 0).then_some(value.bits)).collect()
}

fn each(value: impl Fn(u64) -> Option<u64>) -> Vec<Option<u64>> {
    (0..64).map(value).collect()
}

#[test]
fn a_thread_finds_its_place() {
    let located = |coordinate| results(u64::MAX, |emitter| emitter.push(Action::Locate { result: RESULT, coordinate }));
    assert_eq!(located(Coordinate::Thread(Axis::X)), each(|lane| Some(lane % 6)));
    assert_eq!(located(Coordinate::Thread(Axis::Y)), each(|lane| Some(lane / 6 % 4)));
    assert_eq!(located(Coordinate::Thread(Axis::Z)), each(|lane| Some(lane / 24)));
    assert_eq!(located(Coordinate::Lane), each(Some));
    assert_eq!([Axis::X, Axis::Y, Axis::Z].map(|axis| located(Coordinate::Block(axis))[63]), [1, 2, 3].map(Some));
    assert_eq!(
        [Coordinate::BlockSize(Axis::Y), Coordinate::GridSize(Axis::Z)].map(|it| located(it)[0]),
        [4, 7].map(Some)
    );
}

#[test]
fn values_move_between_lanes() {
    let gathered = |otherwise| {
        results(u64::MAX >> 1, |emitter| {
            let from = emitter.pattern(|lane| lane + 20);
            let readable = emitter.lanes;
            emitter.push(Action::Gather {
                result: RESULT,
                reached: MaskDst::Nowhere,
                value: LANE,
                from,
                readable,
                otherwise,
            });
        })
    };
    assert_eq!(gathered(Unreadable::Zero), each(|lane| (lane < 63).then_some(if lane < 43 { lane + 20 } else { 0 })));
    assert_eq!(gathered(Unreadable::Unwritten), each(|lane| (lane < 43).then_some(lane + 20)));
    let in_lane_40 = |action| results(0x7 << 40, |emitter| emitter.push(action))[40];
    assert_eq!(in_lane_40(Action::ReadLane { result: RESULT, value: LANE, lane: None }), Some(40));
    assert_eq!(in_lane_40(Action::ReadLane { result: RESULT, value: LANE, lane: Some(67.into()) }), Some(3));
    assert_eq!(in_lane_40(Action::Reduce { result: RESULT, operation: Atomic::Add, value: LANE }), Some(123));
    let written =
        results(0, |emitter| emitter.push(Action::WriteLane { result: RESULT, value: 9.into(), lane: 50.into() }));
    assert_eq!(written, each(|lane| (lane == 50).then_some(9)));
    let matched = results(0x7f, |emitter| {
        let value = emitter.pattern(|lane| lane % 3);
        emitter.push(Action::Match { result: RESULT, value, width: Word });
    });
    assert_eq!(matched[..3], [0b100_1001, 0b001_0010, 0b010_0100].map(Some));
}

#[test]
fn a_mask_keeps_or_clears_the_lanes_that_do_not_run() {
    let (registers, _) = outcome(0xff << 28, |emitter| {
        emitter.assign(Dst::Scalar(0), Src::Constant(0x0f0f_0f0f_0f0f_0f0f), Pair);
        emitter.combine_into(MaskDst::Cleared(2), !A | (B & C), &[Mask::of(0)]);
        emitter.combine_into(MaskDst::Merged(0), A, &[Mask::of(0).negated()]);
    });
    assert_eq!([0, 2].map(|first| registers.scalar(first, 2)), [0x0f0f_0f00_ff0f_0f0f, 0xf << 28].map(Bits::new));
}

#[test]
fn a_product_of_matrices_follows_their_layouts() {
    // `a` is 8 by 8 with a lane for each element. `b` and `c` are 8 by 2, with a row in each of the first lanes.
    let element = MatrixElement::Integer(Integer::S32);
    let rows = vec![Lane(0), Lane(1), Lane(2)];
    let narrow = |first| Fragment { first, element, rows: rows.clone(), columns: vec![Place(0)], blocks: Vec::new() };
    let a = Fragment { columns: vec![Lane(3), Lane(4), Lane(5)], ..narrow(LANE) };
    let product = MatrixProduct { result: RESULT, a, b: narrow(LANE), c: narrow(1000.into()), saturates: false };
    let expected = |row: u64| if row < 8 { 1000 + (0..8).map(|step| (row + 8 * step) * step).sum::<u64>() } else { 0 };
    assert_eq!(
        results(u64::MAX, |emitter| emitter.push(Action::Matrix(product.into()))),
        each(|lane| Some(expected(lane)))
    );
}

fn address(shift: u8, offset: i64) -> LaneAddress {
    let uniform = Src::Constant(Region(0).address());
    LaneAddress { base_width: Word, shift, uniform, ..LaneAddress::new(LANE, Pair, offset) }
}

fn load(address: LaneAddress, bytes: u8, is_signed: bool, limit: Option<Src>) -> Action {
    Action::Load { result: RESULT, space: Space::Global, address, bytes, is_signed, alignment: 1, limit }
}

#[test]
fn memory_is_read_and_written_lane_by_lane() {
    let signed = results(u64::MAX, |emitter| emitter.push(load(address(2, 1), 1, true, None)));
    assert_eq!(signed, each(|lane| Some(u64::from((4 * lane + 1) as i8 as u32))));
    let limited = results(u64::MAX, |emitter| emitter.push(load(address(2, 0), 4, false, Some(LANE))));
    assert_eq!(limited[..5], [0, 0x04, 0x0908, 0x000e_0d0c, 0x1312_1110].map(Some));
    let updated = results(u64::MAX, |emitter| {
        let space = Space::Global;
        emitter.push(Action::Store { space, address: address(2, 0), value: LANE, bytes: 4, alignment: 4 });
        let address = LaneAddress { base: Src::ZERO, ..address(0, 12) };
        let operation = Atomic::Add;
        let compare = Src::ZERO;
        emitter.push(Action::Atomic {
            result: RESULT,
            space,
            address,
            operation,
            value: LANE,
            compare,
            bytes: 4,
            flushes: false,
        });
    });
    assert_eq!(updated, each(|lane| Some(3 + (0..lane).sum::<u64>())));
    let offset = LaneAddress::new(LANE, Word, 5);
    let banked = results(3, |emitter| {
        emitter.push(Action::LoadBank { result: RESULT, bank: 0, offset, bytes: 1, is_signed: false })
    });
    assert_eq!(banked[..3], [Some(5), Some(6), None]);
    let (_, run) = outcome(1, |emitter| {
        emitter.push(load(LaneAddress { base: UNWRITTEN, ..address(0, -0xdead) }, 4, false, None))
    });
    assert_eq!(run.hazards.iter().map(|hazard| hazard.kind).collect::<Vec<_>>(), [HazardKind::UnwrittenValue]);
}

#[test]
fn an_unwritten_source_spoils_only_what_depends_on_it() {
    let is_written = |function: LaneFunction, sources: &[Src]| {
        results(u64::MAX, |emitter| emitter.compute_into(RESULT, function, sources).condition = Mask::TRUE)[7].is_some()
    };
    // The pair at 1 has a written lower word and an unwritten upper one.
    let half_written = Src::Vector(1);
    for (function, sources, expected) in [
        (Select(Word), &[LANE, UNWRITTEN][..], true),
        (Select(Word), &[UNWRITTEN, LANE], false),
        (MultiplyWide { is_signed: false }, &[LANE, LANE, half_written], true),
        (MultiplyWide { is_signed: false }, &[UNWRITTEN, LANE, LANE], false),
        (Add(Pair), &[LANE, half_written], true),
        (Add(Word), &[LANE, UNWRITTEN], false),
        (FloatMultiply(Format::F32), &[Src::ZERO, UNWRITTEN], false),
        (LaneFunction::logic(A & B), &[UNWRITTEN, 0xff.into()], false),
        (LaneFunction::logic(A & B), &[UNWRITTEN, Src::ZERO], true),
        (PermuteBytes, &[LANE, UNWRITTEN, 0x5410.into()], true),
        (PermuteBytes, &[LANE, UNWRITTEN, 0x5454.into()], false),
        (Insert { offset: 0, bits: 16 }, &[UNWRITTEN, LANE], true),
        (Insert { offset: 0, bits: 16 }, &[LANE, UNWRITTEN], false),
        (Freeze(Word), &[UNWRITTEN], true),
        (Move(Word), &[Src::Scalar(0)], false),
    ] {
        assert_eq!(is_written(function, sources), expected, "{function:?} {sources:?}");
    }
    let (registers, _) = outcome(0, |emitter| {
        emitter.is_uniform = true;
        emitter.compute_into(Dst::Scalar(2), LaneFunction::logic(A & B), &[Src::Scalar(0), 0xf0.into()]);
    });
    assert_eq!(registers.scalar(2, 1).undefined, 0xf0);
    let (registers, _) = outcome(1 << 7, |emitter| {
        emitter.compute_into(Dst::Nowhere, LaneFunction::logic(A ^ B), &[LANE, UNWRITTEN]).flag = MaskDst::Cleared(0);
        emitter.compute_into(Dst::Nowhere, LaneFunction::logic(A | B), &[LANE, UNWRITTEN]).flag = MaskDst::Cleared(2);
    });
    assert_eq!([0, 2].map(|first| registers.scalar(first, 2).undefined), [1 << 7, 0]);
}

#[test]
fn only_a_checked_function_flags_its_range() {
    let hazards = |function: LaneFunction, sources: &[Src], lanes: u64, is_checked: bool| {
        let (_, run) =
            outcome(lanes, |emitter| emitter.compute_into(RESULT, function, sources).is_checked = is_checked);
        run.hazards.iter().map(|hazard| hazard.kind).collect::<Vec<_>>()
    };
    let shift = ShiftLeft { width: Word, wraps: false };
    assert_eq!(hazards(shift, &[LANE, LANE], 1 << 32, true), [HazardKind::ShiftRange]);
    assert_eq!([hazards(shift, &[LANE, LANE], 1 << 31, true), hazards(shift, &[LANE, LANE], 1 << 32, false)], [[], []]);
    assert_eq!(hazards(Divide(Integer::U32), &[LANE, LANE], 1, true), [HazardKind::DivisionByZero]);
    let convert = ToInteger { from: Format::F32, to: Integer::S32, nan_is_zero: true };
    assert_eq!(hazards(convert, &[0x4f00_0000.into()], 1, true), [HazardKind::ConversionRange]);
    assert_eq!(hazards(convert, &[0xcf00_0000.into()], 1, true), []);
}

#[test]
fn a_scatter_lets_the_last_sender_win() {
    let scattered = results(u64::MAX, |emitter| {
        let to = emitter.pattern(|lane| lane / 2 + 20);
        emitter.push(Action::Scatter { result: RESULT, value: LANE, to });
    });
    assert_eq!(scattered, each(|lane| Some(if (20..52).contains(&lane) { 2 * (lane - 20) + 1 } else { 0 })));
}

#[test]
fn an_index_picks_a_register_within_its_range() {
    let moved = |written: u32, read: u32| {
        results(u64::MAX, |emitter| {
            emitter.push(Action::WriteIndexed { first: Dst::Vector(8), count: 3, index: written.into(), value: LANE });
            emitter.push(Action::ReadIndexed { result: RESULT, first: Src::Vector(9), count: 3, index: read.into() });
        })
    };
    assert_eq!(moved(2, 1), each(Some));
    assert_eq!([moved(3, 2), moved(2, 0), moved(2, 3)], [(); 3].map(|()| each(|_| None)));
}
