//! Each function, on vectors, on scalars and on both, in warps of either size.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::{
    Approximation, Dst, Float8, FloatMode, Format, Integer, Mask, MaskDst, ModeSrc, Relation, Rounding, Src,
};

use super::{Bits, fill, lowered, random, run};

const S8: Integer = Integer::signed(8);
const U8: Integer = Integer::unsigned(8);
const S16: Integer = Integer::signed(16);
const U16: Integer = Integer::unsigned(16);
const S32: Integer = Integer::S32;
const U32: Integer = Integer::U32;
const S64: Integer = Integer::S64;
const U64: Integer = Integer::U64;

/// One lane's sources, cut to the words that the function reads.
#[derive(Clone, Copy, Debug)]
struct Case {
    a: u64,
    b: u64,
    c: u64,
    condition: bool,
}

impl Case {
    fn words(self) -> [u32; 3] {
        [self.a as u32, self.b as u32, self.c as u32]
    }

    fn floats(self) -> [f32; 3] {
        self.words().map(f32::from_bits)
    }

    fn doubles(self) -> [f64; 3] {
        [self.a, self.b, self.c].map(f64::from_bits)
    }
}

/// Small counts, the ends of ranges, special floats, numbers near 1.0 and random bits.
fn operand(seed: u64) -> u64 {
    const EDGES: [u64; 14] = [
        0,
        1,
        u64::MAX,
        0xffff_ffff,
        0x8000_0000,
        0x7fff_ffff,
        1 << 63,
        (1 << 63) - 1,
        0x7f80_0000,
        0xff80_0000,
        0x7ff0 << 48,
        0x3f80_0000,
        0x4f00_0000,
        0xcf00_0000,
    ];
    let bits = random(seed + 1_000_000);
    match random(seed) % 5 {
        0 => bits % 70,
        1 => EDGES[bits as usize % EDGES.len()],
        2 => (bits & 0x803f_ffff_81ff_ffff) | 0x4000_0000_4000_0000,
        _ => bits,
    }
}

/// Checks the result and the flag, each if `expected` gives it.
#[track_caller]
fn check_both(function: LaneFunction, mode: FloatMode, expected: impl Fn(Case) -> (Option<u64>, Option<bool>)) {
    let signature = function.signature();
    let cut = |bits: u64, words: u16| bits & !u64::MAX.unbounded_shl(32 * u32::from(words));
    // Each bit of a form makes one source a scalar. The last form is an operation on scalars.
    for (form, round) in (0..9_u64).flat_map(|form| (0..if form == 0 { 8 } else { 40 }).map(move |round| (form, round)))
    {
        let is_uniform = form == 8;
        let is_scalar = |index: u16| is_uniform || (form >> index) & 1 == 1;
        let warp_size = if round % 2 == 0 { 32 } else { 64 };
        let sources =
            [0, 1, 2].map(|index| if is_scalar(index) { Src::Scalar(2 * index) } else { Src::Vector(2 * index) });
        let result = if is_uniform { Dst::Scalar(6) } else { Dst::Vector(6) };
        let code = lowered(warp_size, |emitter| {
            emitter.is_uniform = is_uniform;
            emitter.mode = ModeSrc::Fixed(mode);
            let compute = emitter.compute_into(
                if signature.result.words() > 0 { result } else { Dst::Nowhere },
                function,
                &sources,
            );
            compute.flag = MaskDst::Merged(10);
            compute.condition = if function.reads_condition() { Mask::of(8) } else { Mask::FALSE };
        });
        let seed = 1000 * (100 * form + round);
        let value = |index: u16, lane: usize| {
            operand(seed + u64::from(index) + if is_scalar(index) { 0 } else { 3 * lane as u64 })
        };
        let mut registers = super::registers_for(&code, 0);
        for index in 0..3 {
            fill(&mut registers, 2 * index, |lane| value(index, lane));
            registers.set_scalar(2 * index, 2, Bits::new(value(index, 0)));
        }
        let conditions = random(seed + 500);
        registers.set_scalar(8, 2, Bits::new(conditions));
        let lanes = if round % 3 == 0 { random(seed + 501) } else { u64::MAX };
        assert_eq!(run(&code, &mut registers, lanes).stop, None);
        for lane in 0..if is_uniform { 1 } else { warp_size as usize } {
            let got = registers.of_lane(result.src(), signature.result.words().max(1), lane);
            if !is_uniform && (lanes >> lane) & 1 == 0 {
                assert_eq!((got.bits, got.undefined != 0), (0, true), "{function:?} wrote a lane that does not run");
                continue;
            }
            let [a, b, c] =
                [0, 1, 2].map(|index| cut(value(index, lane), signature.sources[usize::from(index)].words()));
            let case = Case { a, b, c, condition: (conditions >> lane) & 1 == 1 };
            let (value, flag) = expected(case);
            let place = format!("{function:?} in form {form} of {case:x?}");
            if let Some(value) = value {
                assert_eq!(got, Bits::new(cut(value, signature.result.words())), "{place}");
            }
            if let Some(flag) = flag {
                assert_eq!((registers.scalar(10, 2).bits >> lane) & 1 == 1, flag, "the flag of {place}");
            }
        }
    }
}

#[track_caller]
fn check(function: LaneFunction, expected: impl Fn(Case) -> u64) {
    check_both(function, FloatMode::default(), |case| (Some(expected(case)), None));
}

#[track_caller]
fn check_flag(function: LaneFunction, expected: impl Fn(Case) -> bool) {
    check_both(function, FloatMode::default(), |case| (None, Some(expected(case))));
}

/// A result of `bits` bits and the carry above it.
#[track_caller]
fn check_carry(function: LaneFunction, bits: u32, exact: impl Fn(Case) -> i128) {
    check_both(function, FloatMode::default(), |case| (Some(exact(case) as u64), Some(exact(case) >> bits != 0)));
}

fn single(value: f32) -> u64 {
    if value.is_nan() { 0x7fc0_0000 } else { value.to_bits().into() }
}

fn double(value: f64) -> u64 {
    if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() }
}

fn bit(value: u64, at: u64) -> bool {
    at < 64 && (value >> at) & 1 == 1
}

fn from_bits(is_set: impl Fn(u64) -> bool) -> u64 {
    (0..64).map(|at| u64::from(is_set(at)) << at).sum()
}

#[test]
fn sums_and_products() {
    for width in [Word, Pair] {
        let bits = width.bits();
        check(Add(width), |it| (u128::from(it.a) + u128::from(it.b) + u128::from(it.c)) as u64);
        check(Subtract(width), |it| (i128::from(it.a) - i128::from(it.b)) as u64);
        check_carry(AddCarry(width), bits, |it| i128::from(it.a) + i128::from(it.b) + i128::from(it.condition));
        check_carry(SubtractBorrow(width), bits, |it| i128::from(it.a) - i128::from(it.b) - i128::from(it.condition));
        check(ShiftAdd(width), |it| (u128::from(it.a) * 2_u128.pow(it.b as u32 % bits) + u128::from(it.c)) as u64);
        check(MultiplyAdd(width), |it| (u128::from(it.a) * u128::from(it.b) + u128::from(it.c)) as u64);
    }
    let plus_rest = |product: u64, it: Case| i128::from(product) + i128::from(it.c) + i128::from(it.condition);
    let signed = |it: Case| i64::from(it.a as i32) * i64::from(it.b as i32);
    check_carry(MultiplyWide { is_signed: false }, 64, |it| plus_rest(it.a * it.b, it));
    check_carry(MultiplyWide { is_signed: true }, 64, |it| plus_rest(signed(it) as u64, it));
    check(MultiplyHigh(U32), |it| (it.a * it.b) >> 32);
    check(MultiplyHigh(S32), |it| (signed(it) >> 32) as u64);
    check(MultiplyHigh(S16), |it| ((i32::from(it.a as i16) * i32::from(it.b as i16)) >> 16) as u64);
    check(MultiplyHigh(U64), |it| ((u128::from(it.a) * u128::from(it.b)) >> 64) as u64);
    check(MultiplyHigh(S64), |it| ((i128::from(it.a as i64) * i128::from(it.b as i64)) >> 64) as u64);
    check(Divide(U64), |it| it.a.checked_div(it.b).unwrap_or(u64::MAX));
    check(Divide(S32), |it| if it.b == 0 { u64::MAX } else { (it.a as i32).wrapping_div(it.b as i32) as u64 });
    check(Remainder(U32), |it| it.a.checked_rem(it.b).unwrap_or(it.a));
    check(Remainder(S64), |it| if it.b == 0 { it.a } else { (it.a as i64).wrapping_rem(it.b as i64) as u64 });
    check(Absolute(Word), |it| (it.a as i32).wrapping_abs() as u64);
    check(Absolute(Pair), |it| (it.a as i64).wrapping_abs() as u64);
}

#[test]
fn integer_orders_and_conversions() {
    type Reading = (Integer, fn(u64) -> i128);
    let readings: [Reading; 7] = [
        (S8, |it| (it as i8).into()),
        (U16, |it| (it as u16).into()),
        (S16, |it| (it as i16).into()),
        (U32, |it| (it as u32).into()),
        (S32, |it| (it as i32).into()),
        (U64, |it| it.into()),
        (S64, |it| (it as i64).into()),
    ];
    for (integer, read) in readings {
        check(Minimum(integer), |it| read(it.a).min(read(it.b)) as u64);
        check(Maximum(integer), |it| read(it.a).max(read(it.b)) as u64);
        check_flag(Maximum(integer), |it| read(it.a) < read(it.b));
        check_flag(LaneFunction::compare(integer, Relation::AT_MOST), |it| read(it.a) <= read(it.b));
        check_flag(LaneFunction::compare(integer, Relation::UNEQUAL), |it| read(it.a) != read(it.b));
        check_flag(Compare { integer, relation: Relation::GREATER, is_chained: true }, |it| {
            (read(it.a), it.condition) > (read(it.b), false)
        });
        check(ConvertInteger { from: integer, to: S64, saturates: false }, |it| read(it.a) as u64);
        check(ConvertInteger { from: S16, to: integer, saturates: false }, |it| read(it.a as i16 as u64) as u64);
        check(ConvertInteger { from: integer, to: U8, saturates: true }, |it| read(it.a).clamp(0, 255) as u64);
        check(FromInteger { from: integer, to: Format::F32 }, |it| single(read(it.a) as f32));
        check(FromInteger { from: integer, to: Format::F64 }, |it| double(read(it.a) as f64));
    }
}

#[test]
fn elements_of_words() {
    let bytes = |word: u64| (word as u32).to_le_bytes();
    let products =
        |it: Case| (0..4).map(|at| i64::from(bytes(it.a)[at] as i8) * i64::from(bytes(it.b)[at])).sum::<i64>();
    check(Dot { a: S8, b: U8, sum: S32, saturates: false }, |it| (products(it) + it.c as i64) as u64);
    check(Dot { a: S8, b: U8, sum: S32, saturates: true }, |it| {
        (it.c as i32).saturating_add(products(it) as i32) as u64
    });
    check(Dot { a: U16, b: U8, sum: U32, saturates: false }, |it| {
        it.c + (it.a % 65536) * (it.b % 256) + (it.a / 65536) * (it.b / 256 % 256)
    });
    let distances = |it: Case| [0, 1, 2, 3].map(|at| (bytes(it.a)[at] as i8).abs_diff(bytes(it.b)[at] as i8));
    check(Distance { element: S8, sums: false }, |it| u32::from_le_bytes(distances(it)).into());
    check(Distance { element: S8, sums: true }, |it| it.c + distances(it).map(u64::from).iter().sum::<u64>());
    check(Distance { element: U32, sums: true }, |it| it.c + it.a.abs_diff(it.b));
    check(PermuteBytes, |it| {
        from_bits(|at| {
            let digit = it.c.unbounded_shr(4 * (at / 8) as u32) % 16;
            bit(it.a | (it.b << 32), 8 * (digit % 8) + if digit < 8 { at % 8 } else { 7 })
        })
    });
}

#[test]
fn moves_logic_and_shifts() {
    check(Join, |it| it.a + it.b * (1 << 32));
    check(Insert { offset: 8, bits: 16 }, |it| {
        from_bits(|at| if (8..24).contains(&at) { bit(it.b, at - 8) } else { bit(it.a, at) })
    });
    for width in [Word, Pair] {
        let bits = u64::from(width.bits());
        check(Move(width), |it| it.a);
        check(Freeze(width), |it| it.a);
        check_flag(Move(width), |it| it.a != 0);
        check(Select(width), |it| if it.condition { it.a } else { it.b });
        for table in [0xc0, 0xfc, 0x3c, 0x96, 0x1b, 0xe8] {
            let index =
                |it: Case, at| 4 * u64::from(bit(it.a, at)) + 2 * u64::from(bit(it.b, at)) + u64::from(bit(it.c, at));
            check(Logic { width, table }, |it| from_bits(|at| bit(table.into(), index(it, at))));
        }
        check(CountOnes(width), |it| (0..bits).filter(|&at| bit(it.a, at)).count() as u64);
        check(LeadingZeros(width), |it| (0..bits).rev().take_while(|&at| !bit(it.a, at)).count() as u64);
        check(ReverseBits(width), |it| from_bits(|at| at < bits && bit(it.a, bits - 1 - at)));
        for flag in [false, true] {
            let count = |it: Case| if flag { it.b % bits } else { it.b };
            check(ShiftLeft { width, wraps: flag }, |it| from_bits(|at| at >= count(it) && bit(it.a, at - count(it))));
            for is_signed in [false, true] {
                let integer = Integer::new(width.bits(), is_signed);
                let extended = |it: Case, at: u64| bit(it.a, if is_signed { at.min(bits - 1) } else { at });
                check(ShiftRight { integer, wraps: flag }, |it| from_bits(|at| extended(it, at + count(it))));
                check(Extract(integer), |it| {
                    from_bits(|at| it.c > 0 && (at < it.c || is_signed) && extended(it, it.b + at.min(it.c - 1)))
                });
            }
        }
    }
    check(ShiftRight { integer: S16, wraps: true }, |it| (it.a as i16 >> (it.b % 16)) as u64);
    for wraps in [false, true] {
        let count = |it: Case| if wraps { it.c % 32 } else { it.c.min(32) };
        check(Funnel { is_left: true, wraps }, |it| ((it.a | (it.b << 32)) << count(it)) >> 32);
        check(Funnel { is_left: false, wraps }, |it| (it.a | (it.b << 32)) >> count(it));
    }
}

#[test]
fn float_arithmetic() {
    type Reference = (fn(Format) -> LaneFunction, fn([f32; 3]) -> f32, fn([f64; 3]) -> f64);
    let references: [Reference; 7] = [
        (FloatAdd, |[a, b, _]| a + b, |[a, b, _]| a + b),
        (FloatMultiply, |[a, b, _]| a * b, |[a, b, _]| a * b),
        (LaneFunction::fma, |[a, b, c]| a.mul_add(b, c), |[a, b, c]| a.mul_add(b, c)),
        (FloatDivide, |[a, b, _]| a / b, |[a, b, _]| a / b),
        (SquareRoot, |[a, ..]| a.sqrt(), |[a, ..]| a.sqrt()),
        (RoundToWhole, |[a, ..]| a.round_ties_even(), |[a, ..]| a.round_ties_even()),
        (Saturate, |[a, ..]| if a > 0.0 { a.min(1.0) } else { 0.0 }, |[a, ..]| if a > 0.0 { a.min(1.0) } else { 0.0 }),
    ];
    for (function, of_floats, of_doubles) in references {
        check(function(Format::F32), |it| single(of_floats(it.floats())));
        check(function(Format::F64), |it| double(of_doubles(it.doubles())));
    }
    let flushed = |value: f32| if value.is_subnormal() { 0_f32.copysign(value) } else { value };
    check_both(FloatMultiply(Format::F32), FloatMode::new(Rounding::Nearest, true), |it| {
        let [a, b, _] = it.floats().map(flushed);
        (Some(single(flushed(a * b))), None)
    });
    check_both(RoundToWhole(Format::F64), FloatMode::new(Rounding::Up, false), |it| {
        (Some(double(it.doubles()[0].ceil())), None)
    });
    check_both(FusedMultiplyAdd { format: Format::F32, power: -2 }, FloatMode::default(), |it| {
        let [a, b, c] = it.floats();
        (Some(a.mul_add(b, c) / 4.0).filter(|it| it.is_normal()).map(single), None)
    });
    check(Scale(Format::F32), |it| {
        single((f64::from(it.floats()[0]) * 2_f64.powi((it.b as i32).clamp(-400, 400))) as f32)
    });
    check(Approximate(Format::F64, Approximation::Reciprocal), |it| double(1.0 / it.doubles()[0]));
    check(Sign { format: Format::F64, is_absolute: true, is_negated: true }, |it| (-it.doubles()[0].abs()).to_bits());
    check(Sign { format: Format::F16, is_absolute: false, is_negated: true }, |it| (it.a % 65536) ^ 0x8000);
}

#[test]
fn float_orders_and_conversions() {
    check_flag(FloatCompare(Format::F32, Relation::AT_LEAST), |it| it.floats()[0] >= it.floats()[1]);
    check_flag(FloatCompare(Format::F64, Relation::EQUAL.opposite()), |it| it.doubles()[0] != it.doubles()[1]);
    let brain = |bits: u64| f32::from_bits((bits as u32) << 16);
    check_flag(FloatCompare(Format::BF16, Relation::LESS), |it| brain(it.a) < brain(it.b));
    let numbers = |it: Case| it.floats().into_iter().take(2).filter(|value| !value.is_nan());
    check(FloatMinimum { format: Format::F32, keeps_nan: false }, |it| {
        single(numbers(it).min_by(f32::total_cmp).unwrap_or(f32::NAN))
    });
    check(FloatMaximum { format: Format::F32, keeps_nan: true }, |it| {
        single(numbers(it).max_by(f32::total_cmp).filter(|_| numbers(it).count() == 2).unwrap_or(f32::NAN))
    });
    check_flag(Classify(Format::F32), |it| {
        use std::num::FpCategory::*;
        let [a, ..] = it.floats();
        let place =
            [Infinite, Normal, Subnormal, Zero].iter().position(|&kind| kind == a.classify()).map(|at| at as u64);
        bit(it.b, place.map_or(bit(it.a, 22).into(), |place| if a.is_sign_negative() { 2 + place } else { 9 - place }))
    });
    let is_easy = |value: f32| (2_f32.powi(-48)..2_f32.powi(49)).contains(&value.abs());
    check_flag(IsHardToDivide, |it| !it.floats().into_iter().take(2).all(is_easy));
    check(Convert { from: Format::F64, to: Format::F32 }, |it| single(it.doubles()[0] as f32));
    check(Convert { from: Format::BF16, to: Format::F64 }, |it| double(brain(it.a).into()));
    let truncating = FloatMode::new(Rounding::Zero, false);
    check_both(ToInteger { from: Format::F32, to: S32, nan_is_zero: true }, truncating, |it| {
        (Some(it.floats()[0] as i32 as u64), None)
    });
    check_both(ToInteger { from: Format::F32, to: U32, nan_is_zero: true }, truncating, |it| {
        (Some((it.floats()[0] as u32).into()), None)
    });
    check(ToInteger { from: Format::F64, to: S64, nan_is_zero: false }, |it| match it.doubles()[0] {
        value if value.is_nan() => 1 << 63,
        value => value.round_ties_even() as i64 as u64,
    });
    // E5M2 is the upper byte of a half.
    let is_nan = |half: u64| half % 0x8000 > 0x7c00;
    check(FromFloat8 { from: Float8::E5M2, to: Format::F16 }, |it| {
        if is_nan(it.a % 256 * 256) { 0x7e00 } else { it.a % 256 * 256 }
    });
    check(ToFloat8 { from: Format::F16, to: Float8::E5M2, saturates: false }, |it| match it.a % 65536 {
        half if is_nan(half) => 0x7f,
        half => (half + 0x7f + half / 256 % 2) / 256,
    });
}

#[test]
fn a_fused_float_is_not_rounded_twice() {
    // The product lies half way between two floats, and the addend is too small for a double to notice.
    let factor = 1.0 + 1.0 / 4096_f32;
    let addend = 1e-30_f32;
    let fused = factor.mul_add(factor, addend);
    assert_ne!(fused, (f64::from(factor) * f64::from(factor) + f64::from(addend)) as f32);
    let result = crate::interpreter::nearest::fma_f32(&[factor.to_bits()], &[factor.to_bits()], &[addend.to_bits()], 1);
    assert_eq!(result, [fused.to_bits()]);
}

#[test]
fn amds_own_functions_follow_their_references() {
    check(SelectBytes, |it| {
        let mut choices: Vec<u8> = [it.a as u32, it.b as u32].iter().flat_map(|word| word.to_le_bytes()).collect();
        choices.extend([1, 3, 5, 7].map(|at| if choices[at] > 127 { 255 } else { 0 }));
        choices.push(0);
        let picked = (it.c as u32).to_le_bytes().map(|choice| *choices.get(usize::from(choice)).unwrap_or(&255));
        u32::from_le_bytes(picked).into()
    });
    check(SignallingExtreme { format: Format::F32, takes_least: true }, |it| {
        let sources = it.floats().into_iter().take(2);
        match sources.clone().find(|value| value.is_nan() && !bit(value.to_bits().into(), 22)) {
            Some(nan) => u64::from(nan.to_bits()) + (1 << 22),
            None => single(sources.filter(|value| !value.is_nan()).min_by(f32::total_cmp).unwrap_or(f32::NAN)),
        }
    });
    let exponent = |it: Case| match f64::from(it.floats()[0]).abs() {
        size if size.is_normal() => (-200..200).find(|&power| size < 2_f64.powi(power)).unwrap(),
        _ => 0,
    };
    check(Exponent(Format::F32), |it| exponent(it) as u64);
    check(Significand(Format::F32), |it| single((f64::from(it.floats()[0]) / 2_f64.powi(exponent(it))) as f32));
    check_both(FinishQuotient(Format::F32), FloatMode::default(), |it| {
        let [a, b, c] = it.floats();
        let fused = a.mul_add(b, c);
        let factor = if !it.condition { 1.0 } else { 2_f32.powi(if c.abs() < 2.0 { -64 } else { 64 }) };
        ((fused.is_normal() && (fused * factor).is_normal()).then(|| single(fused * factor)), None)
    });
}
