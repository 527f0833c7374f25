//! Each reference here is Rust's own arithmetic or a search through all numbers, never the code under test.

use super::Format::{BF16, F16, F32, F64};
use super::Rounding::{Down, Nearest, Up, Zero};
use super::*;

const ROUNDINGS: [Rounding; 4] = [Nearest, Zero, Down, Up];

/// Seeded numbers, among them many that are special, nearly equal, or have few bits set.
fn triples(format: Format) -> impl Iterator<Item = [u64; 3]> {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut random = move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state
    };
    let mut number = move || {
        let special =
            [0, 1, format.one(), format.smallest_normal(), format.infinity() - 1, format.infinity(), format.nan()];
        let size = match random() % 8 {
            0 => special[random() as usize % special.len()],
            1 | 2 => format.abs(random()),
            3 | 4 => format.one() ^ (random() & random() & random() & (format.smallest_normal() * 16 - 1)),
            _ => format.one() + random() % (format.smallest_normal() * 4),
        };
        size | random() & format.sign()
    };
    (0..20_000).map(move |_| [number(), number(), number()])
}

fn single(value: f32) -> u64 {
    if value.is_nan() { F32.nan() } else { value.to_bits().into() }
}

fn double(value: f64) -> u64 {
    if value.is_nan() { F64.nan() } else { value.to_bits() }
}

/// Rounds `near + error` by bisecting the format's numbers. `error` is far smaller than their spacing.
fn searched(format: Format, near: f64, error: f64, rounding: Rounding) -> u64 {
    let negative = near < 0.0;
    let (size, error) = if negative { (-near, -error) } else { (near, error) };
    let (mut below, mut above) = (0, format.infinity());
    while above - below > 1 {
        let middle = below + (above - below) / 2;
        *(if (format.value(middle), 0.0) <= (size, error) { &mut below } else { &mut above }) = middle;
    }
    let step = format.value(below | 1) - format.value(below & !1);
    let beyond = (size - format.value(below), error);
    let up = match rounding {
        Nearest => beyond > (step / 2.0, 0.0) || beyond == (step / 2.0, 0.0) && below & 1 == 1,
        Zero => false,
        Down | Up => beyond != (0.0, 0.0) && negative == (rounding == Down),
    };
    (if up { above } else { below }) | if negative { format.sign() } else { 0 }
}

/// Knuth's error-free sum.
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let part = sum - a;
    (sum, (a - (sum - part)) + (b - part))
}

#[test]
fn halves_have_their_defined_values() {
    for bits in 0..0x7c00 {
        let (field, fraction) = (bits as i32 >> 10, (bits & 1023) as f64 / 1024.0);
        let value = if field == 0 { fraction / 16384.0 } else { (1.0 + fraction) * f64::from(1 << field) / 32768.0 };
        assert_eq!((F16.value(bits), F16.value(bits | 0x8000)), (value, -value));
    }
    assert_eq!(F16.value(0xfc00), f64::NEG_INFINITY);
    assert!(F16.value(0x7c01).is_nan());
    assert_eq!(BF16.value(0xc049), -3.140625);
}

#[test]
fn rounding_to_nearest_matches_rust() {
    for [a, b, c] in triples(F32) {
        let [x, y, z] = [a, b, c].map(|bits| f32::from_bits(bits as u32));
        assert_eq!(F32.add(a, b, Nearest), single(x + y));
        assert_eq!(F32.mul(a, b, Nearest), single(x * y));
        assert_eq!(F32.fma(a, b, c, Nearest), single(x.mul_add(y, z)), "{x} {y} {z}");
    }
    for [a, b, c] in triples(F64) {
        let [x, y, z] = [a, b, c].map(f64::from_bits);
        assert_eq!(F64.fma(a, b, c, Nearest), double(x.mul_add(y, z)), "{x} {y} {z}");
        assert_eq!(F64.fma(a, b, double(-(x * y)), Nearest), double(x.mul_add(y, -(x * y))), "{x} {y}");
    }
}

#[test]
fn narrow_formats_round_in_every_direction() {
    for format in [F16, BF16, F32] {
        for ([a, b, c], rounding) in triples(format).zip(ROUNDINGS.into_iter().cycle()) {
            let [x, y, z] = [a, b, c].map(|bits| format.value(bits));
            let cases = [
                (format.add(a, b, rounding), two_sum(x, y)),
                (format.mul(a, b, rounding), (x * y, 0.0)),
                (format.fma(a, b, c, rounding), two_sum(x * y, z)),
            ];
            for (got, (near, error)) in cases.into_iter().filter(|(_, (near, _))| near.is_finite() && *near != 0.0) {
                assert_eq!(got, searched(format, near, error, rounding), "{format:?} {rounding:?} {x} {y} {z}");
            }
        }
    }
}

#[test]
fn doubles_round_in_every_direction() {
    for ([a, b, _], rounding) in triples(F64).zip([Zero, Down, Up].into_iter().cycle()) {
        let (x, y) = (f64::from_bits(a), f64::from_bits(b));
        let cases =
            [(F64.add(a, b, rounding), two_sum(x, y)), (F64.mul(a, b, rounding), (x * y, x.mul_add(y, -(x * y))))];
        for (got, (near, error)) in cases.into_iter().filter(|(_, (near, _))| (1e-250..1e300).contains(&near.abs())) {
            assert_eq!(got, searched(F64, near, error, rounding), "{rounding:?} {x} {y}");
        }
    }
    assert_eq!(F64.mul(double(f64::MAX), double(2.0), Zero), double(f64::MAX));
    assert_eq!(F64.mul(1, double(-0.25), Down), 1 | F64.sign());
}

#[test]
fn an_exact_zero_is_negative_only_when_rounding_down() {
    let (one, minus_one) = (single(1.0), single(-1.0));
    assert_eq!(ROUNDINGS.map(|rounding| F32.add(one, minus_one, rounding)), [0, 0, F32.sign(), 0]);
    assert_eq!(ROUNDINGS.map(|rounding| F32.fma(one, one, minus_one, rounding)), [0, 0, F32.sign(), 0]);
}

#[test]
fn conversions_round_once() {
    for ([a, ..], rounding) in triples(F64).zip(ROUNDINGS.into_iter().cycle()) {
        let x = f64::from_bits(a);
        for format in [F16, BF16, F32].into_iter().filter(|_| x.is_finite() && x != 0.0) {
            assert_eq!(F64.convert(a, format, rounding), searched(format, x, 0.0, rounding));
        }
        assert_eq!(F32.of_integer(a.into(), Nearest), single(a as f32));
        assert_eq!(F64.of_integer((a as i64).into(), Nearest), double(a as i64 as f64));
        assert_eq!(F64.to_integer(a, Zero, i32::MIN.into(), i32::MAX.into()), (x as i32).into());
        assert_eq!(F64.to_integer(a, Up, 0, u64::MAX.into()), (x.ceil() as u64).into());
    }
    let rounded = ROUNDINGS.map(|rounding| F32.value(F32.of_integer(-16_777_219, rounding)));
    assert_eq!(rounded, [-16_777_220.0, -16_777_218.0, -16_777_220.0, -16_777_218.0]);
    assert_eq!(
        ROUNDINGS.map(|rounding| F32.value(F32.round_to_whole(single(-2.5), rounding))),
        [-2.0, -2.0, -3.0, -2.0]
    );
    assert_eq!(F32.scale(single(1.5), -149, Nearest), 2);
    assert_eq!(F32.scale(1, i32::MAX, Nearest), F32.infinity());
}

#[test]
fn limits_treat_nans_and_zeros_as_gpus_do() {
    let (nan, two, minus_zero) = (F32.nan(), single(2.0), single(-0.0));
    assert_eq!([F32.min(nan, two), F32.max(two, nan), F32.min(nan, nan)], [two, two, nan]);
    assert_eq!([F32.min(0, minus_zero), F32.max(minus_zero, 0)], [minus_zero, 0]);
    assert_eq!(F32.min(single(-1.0), single(-3.0)), single(-3.0));
    assert_eq!([nan, two, minus_zero, single(0.5)].map(|x| F32.saturate(x)), [0, single(1.0), 0, single(0.5)]);
    assert_eq!([F16.flush(0x83ff), F16.flush(0x0400)], [0x8000, 0x0400]);
}

#[test]
fn transcendentals_match_the_standard_library() {
    let tau = std::f64::consts::TAU;
    for step in 1..500 {
        let x = f64::from(step as f32 / 37.0);
        for (function, expected) in [
            (Approximation::Reciprocal, x.recip()),
            (Approximation::Sqrt, x.sqrt()),
            (Approximation::ReciprocalSqrt, x.powf(-0.5)),
            (Approximation::Exp2, x.exp2()),
            (Approximation::Log2, x.log2()),
            (Approximation::SinTurns, (x * tau).sin()),
            (Approximation::CosTurns, (x * tau).cos()),
            (Approximation::Tanh, x.tanh()),
        ] {
            let got = F32.value(F32.evaluate(function, single(x as f32)));
            assert!((got - expected).abs() <= 6e-8 * expected.abs() + 1e-13, "{function:?} {x}");
        }
    }
    assert_eq!(F32.evaluate(Approximation::SinTurns, single(-7.5)), 0);
    assert_eq!(F32.evaluate(Approximation::CosTurns, F32.infinity()), F32.nan());
    assert_eq!(F32.evaluate(Approximation::ReciprocalSqrt, single(-0.0)), single(f32::NEG_INFINITY));
}

#[test]
fn quotients_and_roots_round_in_every_direction() {
    for ([a, b, _], rounding) in triples(F64).zip(ROUNDINGS.into_iter().cycle()) {
        let x = f64::from_bits(a);
        let y = f64::from_bits(b);
        if [x, y].iter().all(|value| (1e-100..1e100).contains(&value.abs())) {
            let error = (-(x / y)).mul_add(y, x) / y;
            assert_eq!(F64.div(a, b, rounding), searched(F64, x / y, error, rounding), "{rounding:?} {x} {y}");
            let root = x.abs().sqrt();
            let error = (-root).mul_add(root, x.abs()) / (2.0 * root);
            assert_eq!(F64.sqrt(F64.abs(a), rounding), searched(F64, root, error, rounding), "{rounding:?} {x}");
        }
    }
    assert_eq!([Down, Up].map(|rounding| F32.div(single(1.0), single(3.0), rounding)), [0x3eaa_aaaa, 0x3eaa_aaab]);
    assert_eq!([F32.div(single(-1.0), 0, Up), F32.sqrt(single(-1.0), Up)], [single(f32::NEG_INFINITY), F32.nan()]);
}
