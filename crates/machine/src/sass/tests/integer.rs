use super::compiled::{Checks, DYNAMIC_SHARED_BYTES, operands};

fn checks() -> Checks {
    let edges = [0, 1, 5, 31, 32, 33, 63, 64, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff, 1 << 32, 1 << 63, u64::MAX];
    Checks::on(operands(&edges, |bits| bits))
}

impl Checks {
    fn unsigned(&mut self, kernel: &str, expected: fn(u32, u32, u32) -> u32) {
        self.exact(kernel, |a, b, c| expected(a as u32, b as u32, c as u32).into());
    }

    fn signed(&mut self, kernel: &str, expected: fn(i32, i32, i32) -> i32) {
        self.exact(kernel, |a, b, c| (expected(a as i32, b as i32, c as i32) as u32).into());
    }
}

fn wide(upper: u64, lower: u64) -> u128 {
    (u128::from(upper) << 64) | u128::from(lower)
}

fn extended(a: u64) -> u64 {
    i64::from(a as i32) as u64
}

fn bytewise(a: u32, b: u32, operation: fn(u8, u8) -> u8) -> [u8; 4] {
    [0, 8, 16, 24].map(|at| operation((a >> at) as u8, (b >> at) as u8))
}

fn halfwise(a: u32, b: u32, operation: fn(i16, i16) -> i16) -> u32 {
    [0, 16].map(|at| u32::from(operation((a >> at) as i16, (b >> at) as i16) as u16) << at).iter().sum()
}

#[test]
fn sums_carry_from_word_to_word() {
    let mut checks = checks();
    checks.unsigned("add3", |a, b, c| a.wrapping_add(b).wrapping_sub(c));
    checks.exact("add3_64", |a, b, c| a.wrapping_add(b).wrapping_add(c));
    checks.exact("sub3_64", |a, b, c| a.wrapping_sub(b).wrapping_sub(c));
    checks.exact("neg_64", |a, _, _| a.wrapping_neg());
    checks.exact("add_128", |a, b, c| (wide(a, b).wrapping_add(wide(c, a)) >> 64) as u64);
    checks.exact("sub_128", |a, b, c| (wide(a, b).wrapping_sub(wide(c, a)) >> 64) as u64);
    checks.unsigned("scale", |a, b, _| (a << 4).wrapping_add(b));
    checks.unsigned("scale_sub", |a, b, _| b.wrapping_sub(a << 4));
    checks.exact("scale_64", |a, b, _| (a << 4).wrapping_add(b));
    checks.exact("scale_sub_64", |a, b, _| b.wrapping_sub(a << 4));
    checks.exact("scale_less_64", |a, b, _| (a << 4).wrapping_sub(b));
    checks.exact("scale_wide", |a, b, _| (extended(a) << 3).wrapping_add(b));
    checks.exact("extend_add", |a, b, _| extended(a).wrapping_add(b));
    checks.signed("shift_add", |a, b, _| (a >> 5).wrapping_add(b));
    checks.signed("abs_s", |a, _, _| a.wrapping_abs());
    checks.exact("abs_64", |a, _, _| (a as i64).unsigned_abs());
    checks.finish();
}

#[test]
fn products_and_quotients_are_exact() {
    let mut checks = checks();
    checks.unsigned("mad", |a, b, c| a.wrapping_mul(b).wrapping_add(c));
    checks.exact("mad_64", |a, b, c| a.wrapping_mul(b).wrapping_add(c));
    checks.exact("msub_64", |a, b, c| c.wrapping_sub(a.wrapping_mul(b)));
    checks.exact("mad_wide", |a, b, c| extended(a).wrapping_mul(extended(b)).wrapping_add(c));
    checks.exact("mad_wide_u", |a, b, c| (u64::from(a as u32) * u64::from(b as u32)).wrapping_add(c));
    checks.signed("mul_hi", |a, b, _| ((i64::from(a) * i64::from(b)) >> 32) as i32);
    checks.unsigned("mad_hi_u", |a, b, c| c.wrapping_add(((u64::from(a) * u64::from(b)) >> 32) as u32));
    checks.exact("mul_hi_64", |a, b, _| ((i128::from(a as i64) * i128::from(b as i64)) >> 64) as u64);
    checks.exact("mul_hi_u64", |a, b, _| ((u128::from(a) * u128::from(b)) >> 64) as u64);
    checks.signed("mul_24", |a, b, _| (a << 8 >> 8).wrapping_mul(b << 8 >> 8));
    checks.signed("div_s", |a, b, _| a.wrapping_div((b >> 8) | 2));
    checks.unsigned("rem_u", |a, b, _| a % ((b >> 8) | 1));
    checks.exact("div_s64", |a, b, _| (a as i64).wrapping_div((b as i64 >> 20) | 2) as u64);
    checks.exact("rem_u64", |a, b, _| a % ((b >> 20) | 1));
    checks.signed("div_7", |a, _, _| a / 7);
    checks.signed("div_8", |a, _, _| a / 8);
    checks.exact("div_8_64", |a, _, _| (a as i64 / 8) as u64);
    checks.exact("div_10_64", |a, _, _| a / 10);
    checks.finish();
}

#[test]
fn comparisons_choose_the_right_operand() {
    let mut checks = checks();
    checks.signed("clamp_s", |a, b, c| a.min(b).max(c));
    checks.unsigned("clamp_u", |a, b, c| a.min(b).max(c));
    checks.signed("add_max", |a, b, c| a.wrapping_add(b).max(c));
    checks.signed("max_relu", |a, b, _| a.max(b).max(0));
    checks.exact("min_64", |a, b, _| (a as i64).min(b as i64) as u64);
    checks.signed("less_s", |a, b, c| (a < b || b as u32 >= c as u32).into());
    checks.exact("less_64", |a, b, c| ((a as i64 <= b as i64) != (b > c)).into());
    checks.exact("equal_64", |a, b, c| if a == b { c } else { a });
    checks.unsigned("any_bit", |a, b, c| (a & b != 0 && c & 4 == 0).into());
    checks.unsigned("flags", |a, b, c| {
        let pick = |bit: u32, set: u32, clear: u32| if a & bit != 0 { set } else { clear };
        let products =
            pick(2, c, 2).wrapping_mul(pick(4, 3, b)).wrapping_add(pick(8, 5, c).wrapping_mul(pick(16, 7, b)));
        products.wrapping_add(pick(1, b, 1))
    });
    checks.signed("saturate_8", |a, _, _| a.clamp(0, 255));
    checks.signed("saturate_16", |a, _, _| a.clamp(-32768, 32767));
    checks.exact("dynamic_shared_size", |_, _, _| DYNAMIC_SHARED_BYTES.into());
    checks.finish();
}

#[test]
fn packed_bytes_and_halves_stay_apart() {
    let mut checks = checks();
    checks.signed("sad_s", |a, b, c| c.wrapping_add_unsigned(a.abs_diff(b)));
    checks.unsigned("sad_u", |a, b, c| c.wrapping_add(a.abs_diff(b)));
    checks.signed("dot_s", |a, b, c| {
        (0..4).fold(c, |sum, n| sum.wrapping_add((a << (8 * n) >> 24) * (b << (8 * n) >> 24)))
    });
    checks.unsigned("dot_u", |a, b, c| {
        (0..4).fold(c, |sum, n| sum.wrapping_add((a << (8 * n) >> 24) * (b << (8 * n) >> 24)))
    });
    checks.signed("dot_low", |a, b, c| c.wrapping_add((a << 16 >> 16) * (b << 24 >> 24) + (a >> 16) * (b << 16 >> 24)));
    checks.unsigned("dot_high", |a, b, c| c.wrapping_add((a & 0xffff) * ((b >> 16) & 0xff) + (a >> 16) * (b >> 24)));
    checks.unsigned("byte_distances", |a, b, _| u32::from_le_bytes(bytewise(a, b, u8::abs_diff)));
    checks.unsigned("byte_sad", |a, b, _| bytewise(a, b, u8::abs_diff).map(u32::from).iter().sum());
    checks.unsigned("byte_sums", |a, b, _| u32::from_le_bytes(bytewise(a, b, u8::saturating_add)));
    checks.unsigned("short_maxima", |a, b, _| halfwise(a, b, i16::max));
    checks.unsigned("short_sums", |a, b, _| halfwise(a, b, i16::wrapping_add));
    checks.finish();
}

#[test]
fn shifts_clamp_or_wrap_as_ptx_says() {
    let mut checks = checks();
    checks.unsigned("shl", |a, n, _| a.unbounded_shl(n));
    checks.unsigned("shr_u", |a, n, _| a.unbounded_shr(n));
    checks.signed("shr_s", |a, n, _| a.unbounded_shr(n as u32));
    checks.exact("shl_64", |a, n, _| a.unbounded_shl(n as u32));
    checks.exact("shr_u64", |a, n, _| a.unbounded_shr(n as u32));
    checks.exact("shr_s64", |a, n, _| (a as i64).unbounded_shr(n as u32) as u64);
    checks.unsigned("funnel_l", |a, b, n| (b << (n % 32)) | a.unbounded_shr(32 - n % 32));
    checks.unsigned("funnel_r", |a, b, n| (a >> (n % 32)) | b.unbounded_shl(32 - n % 32));
    checks.unsigned("funnel_lc", |a, b, n| b.unbounded_shl(n) | a.unbounded_shr(32 - n.min(32)));
    checks.unsigned("funnel_rc", |a, b, n| a.unbounded_shr(n) | b.unbounded_shl(32 - n.min(32)));
    checks.finish();
}

#[test]
fn bit_fields_follow_ptx() {
    fn ones(count: u32) -> u32 {
        ((1_u64 << count.min(32)) - 1) as u32
    }
    let mut checks = checks();
    checks.unsigned("logic", |a, b, c| a & !b ^ (c | b));
    checks.exact("count_ones", |a, _, _| a.count_ones().into());
    checks.unsigned("leading_zeros", |a, _, _| a.leading_zeros());
    checks.exact("leading_zeros_64", |a, _, _| a.leading_zeros().into());
    checks.unsigned("first_set", |a, _, _| if a == 0 { 0 } else { a.trailing_zeros() + 1 });
    checks.unsigned("reverse", |a, _, _| a.reverse_bits());
    checks.signed("extend_8", |a, b, _| i32::from((a >> 8) as i8) + i32::from(b as i16));
    checks.signed("find_s", |a, _, _| (0..31).rfind(|bit| (a >> bit) & 1 != (a >> 31) & 1).unwrap_or(-1));
    checks.unsigned("find_shift", |a, _, _| (0..32).find(|n| a << n >> 31 == 1).unwrap_or(u32::MAX));
    checks.unsigned("extract_u", |a, start, width| a.unbounded_shr(start & 0xff) & ones(width & 0xff));
    checks.unsigned("insert", |a, b, start| {
        b & !0x7f_u32.unbounded_shl(start & 0xff) | (a & 0x7f).unbounded_shl(start & 0xff)
    });
    checks.unsigned("mask_clamp", |start, width, _| ones(width).unbounded_shl(start));
    checks.unsigned("mask_wrap", |start, width, _| ones(width % 32) << (start % 32));
    checks.unsigned("extend_wrap", |a, width, _| a & ones(width % 32));
    checks.unsigned("extend_clamp", |a, width, _| match width.min(32) {
        0 => 0,
        width if (a >> (width - 1)) & 1 == 1 => a | !ones(width),
        width => a & ones(width),
    });
    checks.unsigned("permute", |a, b, selector| {
        let bytes = [a.to_le_bytes(), b.to_le_bytes()].concat();
        u32::from_le_bytes([0, 4, 8, 12].map(|at| match (bytes[(selector as usize >> at) & 7], (selector >> at) & 8) {
            (byte, 0) => byte,
            (byte, _) => byte / 128 * 255,
        }))
    });
    checks.finish();
}
