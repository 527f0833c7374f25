use super::compiled::{Checks, Operands, operands};
use warpwave_lane::{Format, Rounding};

const EDGES: [f64; 12] = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -3.5, 3e9, -1e19, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];

/// A number between -16 and 16 with all of its digits.
fn ordinary(bits: u64) -> f64 {
    bits as i64 as f64 / 2_f64.powi(59)
}

/// Numbers of `format`, with its edges. A 16-bit format has two in each operand.
fn numbers(format: Format) -> Vec<Operands> {
    let encode = |value: f64| format.encode(value, Rounding::Nearest);
    let extremes = [1, format.smallest_normal() - 1, format.smallest_normal(), format.infinity() - 1];
    let edges: Vec<_> = EDGES.map(encode).into_iter().chain(extremes).collect();
    let mut operands = operands(&edges, |bits| encode(ordinary(bits)));
    if format.bits() == 16 {
        operands.iter_mut().for_each(|it| *it = [0, 1, 2].map(|at| it[at] | (it[(at + 1) % 3] << 16)));
    }
    operands
}

fn is_same(format: Format, result: u64, expected: u64) -> bool {
    result == expected || format.is_nan(result) && format.is_nan(expected)
}

fn single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

fn half(bits: u64) -> f64 {
    Format::F16.value(bits & 0xffff)
}

impl Checks {
    /// Checks that each of `count` packed results is the `expected` value, rounded to `format`.
    fn rounded(&mut self, kernel: &str, format: Format, count: u32, expected: &dyn Fn(Operands) -> f64) {
        let (operands, mask) = (self.operands.clone(), u64::MAX >> (64 - format.bits()));
        self.judge(kernel, &|thread, result| {
            (0..count).map(|part| part * format.bits()).all(|shift| {
                let expected = format.encode(expected(operands[thread].map(|word| word >> shift)), Rounding::Nearest);
                is_same(format, (result >> shift) & mask, expected)
            })
        });
    }

    fn single(&mut self, kernel: &str, expected: fn(f32, f32, f32) -> f32) {
        self.rounded(kernel, Format::F32, 1, &|[a, b, c]| expected(single(a), single(b), single(c)).into());
    }

    fn double(&mut self, kernel: &str, expected: fn(f64, f64, f64) -> f64) {
        self.rounded(kernel, Format::F64, 1, &|[a, b, c]| {
            expected(f64::from_bits(a), f64::from_bits(b), f64::from_bits(c))
        });
    }

    fn halves(&mut self, kernel: &str, count: u32, expected: fn(f64, f64, f64) -> f64) {
        self.rounded(kernel, Format::F16, count, &|[a, b, c]| expected(half(a), half(b), half(c)));
    }

    fn close(&mut self, kernel: &str, expected: fn(f64, f64) -> f64) {
        let operands = self.operands.clone();
        self.judge(kernel, &|thread, result| {
            let [a, b, _] = operands[thread].map(|bits| f64::from(single(bits)));
            let (result, expected) = (f64::from(single(result)), expected(a, b));
            (result - expected).abs() <= 4e-6 * expected.abs().max(1.0) || result.is_nan() && expected.is_nan()
        });
    }
}

/// PTX orders the zeros, which Rust leaves open.
fn least(a: f64, b: f64) -> f64 {
    if a == b && b.is_sign_negative() {
        b
    } else if a == b {
        a
    } else {
        a.min(b)
    }
}

/// The float at or below a double.
fn down(exact: f64) -> f32 {
    let nearest = exact as f32;
    if f64::from(nearest) > exact { nearest.next_down() } else { nearest }
}

#[test]
fn floats_agree_with_rust_bit_for_bit() {
    fn flush(x: f32) -> f32 {
        if x.is_subnormal() { 0_f32.copysign(x) } else { x }
    }
    let mut checks = Checks::on(numbers(Format::F32));
    checks.single("f_add", |a, b, _| a.abs() - b);
    checks.single("f_mul", |a, b, _| a * -b);
    checks.single("f_fma", |a, b, c| a.mul_add(b, -c));
    checks.single("f_div", |a, b, _| a / b);
    checks.single("f_reciprocal", |a, _, _| 1.0 / a);
    checks.single("f_sqrt", |a, _, _| a.sqrt());
    checks.single("f_saturate", |a, b, _| if a + b > 0.0 { (a + b).min(1.0) } else { 0.0 });
    checks.single("f_add_flush", |a, b, _| flush(flush(a) + flush(b)));
    checks.single("f_min", |a, b, _| least(a.into(), b.into()) as f32);
    checks.single("f_max", |a, b, _| -least((-a).into(), (-b).into()) as f32);
    checks.single("f_step", |a, b, _| u8::from(a > b).into());
    checks.single("f_select", |a, b, c| if a > 0.0 { -b } else { c });
    checks.single("f_floor", |a, _, _| a.floor());
    checks.single("f_ceil", |a, _, _| a.ceil());
    checks.single("f_trunc", |a, _, _| a.trunc());
    checks.single("f_nearest", |a, _, _| a.round_ties_even());
    checks.single("f_round", |a, _, _| a.round());
    checks.single("f_remainder", |a, b, _| a % b);
    checks.single("f_mul_up", |a, b, _| -down(-f64::from(a) * f64::from(b)));
    checks.single("f_mul_zero", |a, b, _| down((f64::from(a) * f64::from(b)).abs()).copysign(a * b));
    checks.exact("f_compare", |a, b, c| {
        let [a, b, c] = [a, b, c].map(single);
        let tests = [a < b, a < c || a.is_nan() || c.is_nan(), b != c, c.is_nan()];
        tests.iter().rfold(0, |bits, &holds| 2 * bits + u64::from(holds))
    });
    checks.finish();
}

#[test]
fn library_functions_come_within_their_stated_error() {
    let mut checks = Checks::on(operands(&[], |bits| (ordinary(bits) as f32 / 2.0).to_bits().into()));
    checks.single("f_add_down", |a, b, _| down(f64::from(a) + f64::from(b)));
    checks.single("f_half_product", |a, b, _| a * b * 0.5);
    checks.close("f_exp", |a, _| a.exp());
    checks.close("f_log", |a, _| a.ln());
    checks.close("f_sin", |a, _| a.sin());
    checks.close("f_tanh", |a, _| a.tanh());
    checks.close("f_atan2", f64::atan2);
    checks.close("f_pow", f64::powf);
    checks.close("f_fast_cos", |a, _| a.cos());
    checks.close("f_fast_log2", |a, _| a.log2());
    checks.close("f_rsqrt", |a, _| a.sqrt().recip());
    checks.exact("f_to_short", |a, _, _| (single(a) as i32 as u32).into());
    checks.finish();
    let mut checks = Checks::on(operands(&[], |bits| (ordinary(bits).abs() as f32 * 15.0).to_bits().into()));
    checks.exact("f_to_u8", |a, _, _| single(a) as u64);
    checks.finish();
}

#[test]
fn conversions_round_and_saturate_as_ptx_says() {
    let mut checks = Checks::on(numbers(Format::F32));
    checks.exact("f_to_s", |a, _, _| (single(a) as i32 as u32).into());
    checks.exact("f_to_u", |a, _, _| (single(a).ceil() as u32).into());
    checks.exact(
        "f_to_s64",
        |a, _, _| if single(a).is_nan() { 1 << 63 } else { single(a).round_ties_even() as i64 as u64 },
    );
    checks.rounded("f_to_d", Format::F64, 1, &|[a, _, _]| single(a).into());
    checks.rounded("f_to_h", Format::F16, 1, &|[a, _, _]| single(a).into());
    checks.rounded("f_to_b", Format::BF16, 1, &|[a, _, _]| single(a).into());
    let narrow = |bits: u64| Format::F32.convert(bits, Format::F16, Rounding::Nearest);
    checks.exact("f_to_h2", |a, b, _| narrow(a) | (narrow(b) << 16));
    checks.finish();

    let mut checks = Checks::on(operands(&[0, 1, 0x8000_0000, 0x0100_0001, 1 << 63, u64::MAX], |bits| bits));
    checks.exact("s_to_f", |a, _, _| (a as i32 as f32).to_bits().into());
    checks.exact("u_to_f", |a, _, _| down((a as u32).into()).to_bits().into());
    checks.exact("u64_to_f", |a, _, _| (a as f32).to_bits().into());
    checks.exact("parts_to_f", |a, b, _| (f32::from((a >> 16) as i8) + f32::from((b >> 16) as u16)).to_bits().into());
    checks.exact("s_to_d", |a, _, _| f64::from(a as i32).to_bits());
    checks.exact("s64_to_d", |a, _, _| (a as i64 as f64).to_bits());
    checks.rounded("s_to_h", Format::F16, 1, &|[a, _, _]| (a as i16).into());
    checks.finish();
}

#[test]
fn doubles_agree_with_rust_bit_for_bit() {
    let mut checks = Checks::on(numbers(Format::F64));
    checks.double("d_add", |a, b, _| a.abs() - b);
    checks.double("d_mul", |a, _, _| a * -1.5);
    checks.double("d_fma", |a, b, c| a.mul_add(b, -c));
    checks.double("d_div", |a, b, _| a / b);
    checks.double("d_reciprocal", |a, _, _| 1.0 / a);
    checks.double("d_sqrt", |a, _, _| a.sqrt());
    checks.double("d_min", |a, b, _| least(a, b));
    checks.double("d_max", |a, b, _| -least(-a, -b));
    checks.double("d_floor", |a, _, _| a.floor());
    checks.rounded("d_to_f", Format::F32, 1, &|[a, _, _]| f64::from_bits(a));
    checks.rounded("d_to_h", Format::F16, 1, &|[a, _, _]| f64::from_bits(a));
    let or_top_bit = |a: u64, bits: u32, result: u64| if f64::from_bits(a).is_nan() { 1 << (bits - 1) } else { result };
    checks.exact("d_to_s", |a, _, _| or_top_bit(a, 32, (f64::from_bits(a).floor() as i32 as u32).into()));
    checks.exact("d_to_u64", |a, _, _| or_top_bit(a, 64, f64::from_bits(a) as u64));
    checks.exact("d_compare", |a, b, c| {
        let [a, b, c] = [a, b, c].map(f64::from_bits);
        u64::from(a < b) + 2 * u64::from(a < c || a.is_nan() || c.is_nan()) + 4 * u64::from(b != c)
    });
    checks.finish();

    let mut checks = Checks::on(operands(&[], |bits| (ordinary(bits) / 3.0).to_bits()));
    checks.double("d_add_up", |a, b, _| {
        let (sum, (large, small)) = (a + b, if a.abs() > b.abs() { (a, b) } else { (b, a) });
        if small > sum - large { sum.next_up() } else { sum }
    });
    checks.finish();
}

#[test]
fn halves_round_once_and_stay_apart() {
    let mut checks = Checks::on(numbers(Format::F16));
    checks.rounded("h_add", Format::F16, 1, &|[a, b, _]| half(a) - half(b >> 16));
    checks.halves("h2_mul", 2, |a, b, _| a * b);
    checks.halves("h2_fma", 2, |a, b, c| a.mul_add(b, -c));
    checks.halves("h_saturate", 1, |a, b, _| if a + b > 0.0 { (a + b).min(1.0) } else { 0.0 });
    checks.halves("h2_less", 2, |a, b, _| u8::from(a < b).into());
    checks.halves("h_floor", 1, |a, _, _| a.floor());
    checks.rounded("h_to_f", Format::F32, 1, &|[a, _, _]| half(a >> 16));
    let narrow = |value: f64| Format::F16.encode(value, Rounding::Nearest);
    checks.exact("h2_constants", |a, _, _| narrow(half(a) + 1.0) | (narrow(half(a >> 16) - 2.0) << 16));
    checks.exact("h_less", |a, b, _| (half(a) < half(b)).into());
    let less = |a: u64, b: u64| [0, 16].map(|shift| u64::from(half(a >> shift) < half(b >> shift)));
    checks.exact("h2_less_mask", |a, b, _| less(a, b).iter().rfold(0, |mask, holds| (mask << 16) | (holds * 0xffff)));
    checks.exact("h2_less_each", |a, b, _| if let [lower, 0] = less(a, b) { lower } else { 2 });
    checks.exact("h_to_s", |a, _, _| (half(a) as i32 as u32).into());
    checks.halves("h2_max", 2, |a, b, _| -least(-a, -b));
    checks.halves("h_exp", 1, |a, _, _| a.exp());
    checks.finish();

    let brain = |bits: u64| f64::from(single(bits << 16));
    let mut checks = Checks::on(numbers(Format::BF16));
    checks.rounded("b_mul", Format::BF16, 1, &|[a, b, _]| brain(a) * brain(b));
    checks.rounded("b_add", Format::BF16, 1, &|[a, b, _]| brain(a) + brain(b));
    checks.exact("b_less", |a, b, _| (brain(a) < brain(b)).into());
    checks.finish();
}
