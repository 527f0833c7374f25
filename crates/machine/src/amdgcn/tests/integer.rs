use super::{check, one};

const WORDS: [u64; 8] = [0, 1, 7, 35, 0x0080_8001, 0x7fff_ffff, 0x8000_0000, 0xffff_fffe];
const PAIRS: [u64; 6] = [0, 33, 0xffff_ffff, 0x7fff_ffff_ffff_fff0, 1 << 63, u64::MAX];

fn check_words(code: &str, expected: fn(u32, u32, u32) -> u32) {
    check(code, &WORDS, |a, b, c| expected(a as u32, b as u32, c as u32).into());
}

#[test]
fn words_match_rust() {
    check_words("v_subrev_nc_u32_e32 v8, v2, v4", |a, b, _| b.wrapping_sub(a));
    check_words("v_add_lshl_u32 v8, v2, v4, v6", |a, b, c| a.wrapping_add(b) << (c % 32));
    check_words("v_lshl_add_u32 v8, v2, v4, v6", |a, b, c| (a << (b % 32)).wrapping_add(c));
    check_words("v_ashrrev_i32_e32 v8, v2, v4", |a, b, _| (b as i32 >> (a % 32)) as u32);
    check_words("v_mul_hi_i32 v8, v2, v4", |a, b, _| ((a as i32 as i128 * b as i32 as i128) >> 32) as u32);
    check_words("v_mul_hi_u32_u24 v8, v2, v4", |a, b, _| {
        ((u64::from(a & 0xff_ffff) * u64::from(b & 0xff_ffff)) >> 32) as u32
    });
    check_words("v_mad_i32_i24 v8, v2, v4, v6", |a, b, c| {
        (((a << 8) as i32 >> 8).wrapping_mul((b << 8) as i32 >> 8) as u32).wrapping_add(c)
    });
    check_words("v_med3_i32 v8, v2, v4, v6", |a, b, c| {
        let mut sorted = [a as i32, b as i32, c as i32];
        sorted.sort_unstable();
        sorted[1] as u32
    });
    check_words("v_maxmin_u32 v8, v2, v4, v6", |a, b, c| a.max(b).min(c));
    check_words("v_sub_nc_u32_e64 v8, v2, v4 clamp", |a, b, _| a.saturating_sub(b));
    check_words("v_add_nc_i32 v8, v2, v4 clamp", |a, b, _| (a as i32).saturating_add(b as i32) as u32);
    check_words("v_or3_b32 v8, v2, v4, v6", |a, b, c| a | b | c);
    check_words("v_sad_hi_u8 v8, v2, 0, v6", |a, _, c| {
        (a.to_le_bytes().map(u32::from).iter().sum::<u32>() << 16).wrapping_add(c)
    });
    check_words("v_cvt_pk_u8_f32 v8, 4.0, v4, v6", |_, b, c| (c & !(0xff << (b % 4 * 8))) | (4 << (b % 4 * 8)));
    check_words("v_sad_u32 v8, v2, v4, v6", |a, b, c| a.abs_diff(b).wrapping_add(c));
}

#[test]
fn bits_move_as_the_manual_says() {
    for (code, expected) in [
        ("v_perm_b32 v8, v2, v4, 0x07040300", 0x80dd_1144),
        ("v_perm_b32 v8, v2, v4, 0x0d0c0b08", 0xff00_ff00),
        ("v_alignbit_b32 v8, v2, v4, 40", 0xdd11_2233),
        ("v_alignbyte_b32 v8, v2, v4, 3", 0xbbcc_dd11),
        ("v_bfe_i32 v8, v2, 8, 8", 0xffff_ffcc),
        ("v_bfe_i32 v8, v2, 28, 8", 0xffff_fff8),
        ("v_bfe_u32 v8, v2, 4, 32", 0),
        ("v_bfi_b32 v8, 0xff00, v2, v4", 0x1122_cc44),
        ("v_bfm_b32 v8, 3, 4", 0x70),
        ("v_clz_i32_u32 v8, 0", 0xffff_ffff),
        ("v_cls_i32 v8, -4", 30),
        ("v_ctz_i32_b32 v8, v4", 2),
        ("v_sad_u8 v8, v2, v4, 1", 0x6f + 3 * 0x99 + 1),
    ] {
        assert_eq!(one(code, [0x80bb_ccdd, 0x1122_3344, 0]), expected, "{code}");
    }
}

#[test]
fn carries_make_wide_arithmetic() {
    check("v_add_co_u32 v8, s4, v2, v4 |> v_add_co_ci_u32_e64 v9, null, v3, v5, s4", &PAIRS, |a, b, _| {
        a.wrapping_add(b)
    });
    check("v_sub_co_u32 v8, vcc_lo, v2, v4 |> v_sub_co_ci_u32_e32 v9, vcc_lo, v3, v5, vcc_lo", &PAIRS, |a, b, _| {
        a.wrapping_sub(b)
    });
    let borrow = "v_subrev_co_u32 v8, vcc_lo, v2, v4 |> v_subrev_co_ci_u32 v8, vcc_lo, v3, v5, vcc_lo |> v_cndmask_b32 v8, 0, 1, vcc_lo";
    check(borrow, &PAIRS, |a, b, _| (b < a).into());
    let unsigned = |a: u64, b: u64, c: u64| u128::from(a as u32) * u128::from(b as u32) + u128::from(c);
    let signed = |a: u64, b: u64, c: u64| (i128::from(a as i32) * i128::from(b as i32) + i128::from(c as i64)) as u128;
    for (name, exact) in [("v_mad_u64_u32", unsigned as fn(u64, u64, u64) -> u128), ("v_mad_i64_i32", signed)] {
        check(&format!("{name} v[8:9], null, v2, v4, v[6:7]"), &PAIRS, |a, b, c| exact(a, b, c) as u64);
        let flag = format!("{name} v[2:3], s4, v2, v4, v[6:7] |> v_cndmask_b32 v8, 0, 1, s4");
        check(&flag, &PAIRS, |a, b, c| (exact(a, b, c) >> 64) as u64 & 1);
    }
    check("v_ashrrev_i64 v[8:9], v2, v[4:5]", &PAIRS, |a, b, _| (b as i64 >> (a % 64)) as u64);
    check("v_cmp_le_i64_e32 vcc_lo, v[2:3], v[4:5] |> v_cndmask_b32 v8, 0, 1, vcc_lo", &PAIRS, |a, b, _| {
        (a as i64 <= b as i64).into()
    });
    check("v_cmp_ne_u64_e64 s4, -1, v[4:5] |> v_cndmask_b32 v8, 0, 1, s4", &PAIRS, |_, b, _| (b != u64::MAX).into());
}

#[test]
fn sixteen_bits_keep_the_other_half() {
    check_words("v_mov_b32 v8, v6 |> v_min_i16 v8, v2, v4", |a, b, c| {
        c & 0xffff_0000 | u32::from((a as i16).min(b as i16) as u16)
    });
    check_words("v_mov_b32 v8, v6 |> v_add_nc_u16 v8, v2, v4 op_sel:[1,0,1]", |a, b, c| {
        ((a >> 16).wrapping_add(b) << 16) | c & 0xffff
    });
    check_words("v_mov_b16 v8.h, v2.l", |a, _, _| a << 16);
    check_words("v_ashrrev_i16 v8, v2, v4", |a, b, _| u32::from((b as i16 >> (a % 16)) as u16));
    check_words("v_pk_sub_u16 v8, v2, v4 op_sel:[1,0] op_sel_hi:[0,1] clamp", |a, b, _| {
        (a >> 16).saturating_sub(b & 0xffff) | ((a & 0xffff).saturating_sub(b >> 16) << 16)
    });
    assert_eq!(one("v_pk_add_u16 v8, v2, 1 op_sel_hi:[1,0]", [0x0005_ffff, 0, 0]), 0x0006_0000);
}

#[test]
fn integer_dot_products_take_their_signs_from_neg_lo() {
    let inputs = [0xff02_0304, 0x0201_01fe, 100];
    assert_eq!(one("v_dot4_i32_iu8 v8, v2, v4, v6 neg_lo:[1,1,0]", inputs), 100 - 2 + 2 + 3 - 8);
    assert_eq!(one("v_dot4_i32_iu8 v8, v2, v4, v6 neg_lo:[1,0,0]", inputs), 100 - 2 + 2 + 3 + 4 * 254);
    assert_eq!(one("v_dot4_u32_u8 v8, v2, v4, -1 clamp", inputs), 0xffff_ffff);
}

#[test]
fn both_halves_of_a_dual_issue_read_first() {
    let code = "v_mov_b32 v8, 1 |> v_mov_b32 v9, 2 |> v_dual_mov_b32 v8, v9 :: v_dual_add_nc_u32 v9, 16, v8";
    assert_eq!(one(code, [0; 3]), (17 << 32) | 2);
}

#[test]
fn clamp_saturates_a_sum_with_a_carry() {
    check_words("v_add_co_u32 v8, vcc_lo, v2, v4 clamp", |a, b, _| a.saturating_add(b));
    check_words("v_subrev_co_u32 v8, vcc_lo, v2, v4 clamp", |a, b, _| b.saturating_sub(a));
    check_words("v_sub_co_ci_u32 v8, vcc_lo, v2, v4, exec_lo clamp", |a, b, _| a.saturating_sub(b).saturating_sub(1));
    check("v_mad_u64_u32 v[8:9], null, v2, v4, v[6:7] clamp", &PAIRS, |a, b, c| {
        c.saturating_add(u64::from(a as u32) * u64::from(b as u32))
    });
    check("v_mad_i64_i32 v[8:9], null, v2, v4, v[6:7] clamp", &PAIRS, |a, b, c| {
        (c as i64).saturating_add(i64::from(a as i32) * i64::from(b as i32)) as u64
    });
}
