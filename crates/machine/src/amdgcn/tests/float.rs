use super::{Case, case, check, check_inputs, one};

const VALUES: [f64; 9] = [0.0, -0.0, 0.3, -2.5, 1e-40, 3e38, 7.0, f64::NEG_INFINITY, f64::NAN];

fn single(value: f32) -> u64 {
    if value.is_nan() { 0x7fc0_0000 } else { value.to_bits().into() }
}

fn double(value: f64) -> u64 {
    if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() }
}

fn check_singles(code: &str, expected: impl Fn(f32, f32, f32) -> u64) {
    let float = |bits: u64| f32::from_bits(bits as u32);
    check(code, &VALUES.map(|value| single(value as f32)), |a, b, c| expected(float(a), float(b), float(c)));
}

fn check_doubles(code: &str, expected: fn(f64, f64, f64) -> u64) {
    check(code, &VALUES.map(double), |a, b, c| expected(f64::from_bits(a), f64::from_bits(b), f64::from_bits(c)));
}

#[test]
fn arithmetic_matches_rust() {
    check_singles("v_subrev_f32_e64 v8, -|v2|, v4", |a, b, _| single(b + a.abs()));
    check_singles("v_mov_b32 v8, v6 |> v_fmac_f32_e32 v8, v2, v4", |a, b, c| single(a.mul_add(b, c)));
    check_singles("v_fmamk_f32 v8, v2, 0x40400000, v4", |a, b, _| single(a.mul_add(3.0, b)));
    check_singles("v_fmaak_f32 v8, v2, v4, 0x40400000", |a, b, _| single(a.mul_add(b, 3.0)));
    check_singles("v_mul_f32_e64 v8, v2, 0.5 clamp", |a, _, _| single(if a > 0.0 { (a / 2.0).min(1.0) } else { 0.0 }));
    check_singles("v_rndne_f32 v8, v2", |a, _, _| single(a.round_ties_even()));
    check_singles("v_cvt_i32_f32 v8, v2", |a, _, _| (a as i32 as u32).into());
    check_singles("v_cvt_f64_f32 v[8:9], v2", |a, _, _| double(a.into()));
    check_doubles("v_fma_f64 v[8:9], -v[2:3], v[4:5], v[6:7]", |a, b, c| double((-a).mul_add(b, c)));
    check_doubles("v_add_f64 v[8:9], 0x40080000, v[2:3]", |a, _, _| double(a + 3.0));
    check_doubles("v_ldexp_f64 v[8:9], v[2:3], -3", |a, _, _| double(a / 8.0));
    check_doubles("v_cvt_u32_f64 v8, v[2:3]", |a, _, _| (a as u32).into());
    check_doubles("v_cvt_f32_f64 v8, v[2:3]", |a, _, _| single(a as f32));
}

#[test]
fn comparisons_know_unordered_sources() {
    type Holds = fn(f32, f32) -> bool;
    let conditions: [(&str, Holds); 6] = [
        ("le", |a, b| a <= b),
        ("lg", |a, b| a.partial_cmp(&b).is_some_and(|order| order.is_ne())),
        ("neq", |a, b| a != b),
        ("nge", |a, b| a.partial_cmp(&b).is_none_or(|order| order.is_lt())),
        ("o", |a, b| a.partial_cmp(&b).is_some()),
        ("u", |a, b| a.is_nan() || b.is_nan()),
    ];
    for (name, holds) in conditions {
        let code = format!("v_cmp_{name}_f32_e32 vcc_lo, v2, v4 |> v_cndmask_b32_e64 v8, 0, 1, vcc_lo");
        check_singles(&code, |a, b, _| holds(a, b).into());
    }
    let class = |mask: u32| format!("v_cmp_class_f32_e64 s4, v2, {mask:#x} |> v_cndmask_b32_e64 v8, 0, 1, s4");
    check_singles(&class(0x1f8), |a, _, _| a.is_finite().into());
    check_singles(&class(0x090), |a, _, _| a.is_subnormal().into());
    check_singles(&class(0x022), |a, _, _| (a.is_nan() || a.to_bits() == 1 << 31).into());
}

#[test]
fn special_functions_follow_the_manual() {
    for (code, input, expected) in [
        ("v_fract_f32 v8, v2", -1e-20, 1.0 - f32::EPSILON / 2.0),
        ("v_fract_f32 v8, v2", -1.25, 0.75),
        ("v_frexp_mant_f32 v8, v2", -12.0, -0.75),
        ("v_frexp_exp_i32_f32 v8, v2 |> v_cvt_f32_i32 v8, v8", 0.1, -3.0),
        ("v_sin_f32 v8, v2", 0.75, -1.0),
        ("v_exp_f32 v8, v2", -130.0, 0.0),
        ("v_log_f32 v8, v2", 8.0, 3.0),
        ("v_med3_f32 v8, v2, 1.0, 2.0", f32::NAN, 1.0),
        ("v_max_f32 v8, v2, 2.0", f32::NAN, 2.0),
        ("s_mov_b32 s4, 0x40400000 |> s_mul_f32 s4, s4, 2.0 |> v_add_f32 v8, s4, v2", 1.0, 7.0),
    ] {
        assert_eq!(one(code, [single(input), 0, 0]), single(expected), "{code}");
    }
    let segment = |number| f64::from_bits(one(&format!("v_trig_preop_f64 v[8:9], 1.0, {number}"), [0; 3]));
    assert_eq!(segment(0) + segment(1), std::f64::consts::FRAC_2_PI);
    assert!(segment(1) > 0.0 && segment(1) < 1.2e-16);
}

#[test]
fn halves_are_packed_and_mixed() {
    // 1.0 and 2.0, 3.0 and -4.0, each with its upper half first.
    let inputs = [0x3c00_4000, 0x4200_c400, single(0.5)];
    for (code, expected) in [
        ("v_pk_mul_f16 v8, v2, v4", 0x4200_c800),
        ("v_pk_add_f16 v8, v2, v4 op_sel:[1,0] op_sel_hi:[0,1] neg_lo:[0,1]", 0x4500_4500),
        ("v_pk_fma_f16 v8, v2, 2.0, v4 op_sel_hi:[1,0,1]", 0x4500_0000),
        ("v_sub_f16 v8, v2, v4", 0x4600),
        ("v_pack_b32_f16 v8, v2, -v4", 0x4400_4000),
        ("v_fma_mix_f32 v8, v2, |v4|, v6 op_sel:[1,0,0] op_sel_hi:[1,1,0]", single(4.5)),
        ("v_mov_b32 v8, 7 |> v_fma_mixhi_f16 v8, v2, v6, 1.0 op_sel_hi:[1,0,0]", 0x4000_0007),
        ("v_dot2_f32_f16 v8, v2, v4, v6", single(-4.5)),
        ("v_cvt_pk_rtz_f16_f32 v8, 0x3f801fff, v6", 0x3800_3c00),
    ] {
        assert_eq!(one(code, inputs), expected, "{code}");
    }
}

#[test]
fn the_mode_sets_rounding_and_flushing() {
    let inputs = [single(1.0), single(1e-20), single(1e-40)];
    assert_eq!(one("s_round_mode 0x1 |> v_add_f32 v8, v2, v4", inputs), single(1.0) + 1);
    assert_eq!(one("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 3 |> v_sub_f32 v8, v2, v4", inputs), single(1.0) - 1);
    assert_eq!(one("s_denorm_mode 12 |> v_mul_f32 v8, v4, v4", inputs), 0);
    assert_eq!(one("s_getreg_b32 s4, hwreg(HW_REG_MODE, 4, 4) |> v_mov_b32 v8, s4", inputs), 15);
    let flushed = Case {
        inputs: &[inputs],
        descriptor: ".amdhsa_float_denorm_mode_32 0",
        ..case("v_mul_f32 v8, 0x7e000000, v6")
    };
    assert_eq!(flushed.results(), [0]);
}

/// Pairs from every binade, with more of them at the ends of the range.
fn operands(fraction_bits: u32, exponent_bits: u32) -> Vec<[u64; 3]> {
    let mut state = 1_u64;
    let mut random = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        state >> 11
    };
    let mut number = move || {
        let top = (1 << exponent_bits) - 1;
        let field = [random() % (top + 1), random() % 3, top - random() % 4, top / 2 - 24 + random() % 48]
            [(random() >> 20) as usize % 4];
        let fraction = if random() >> 50 == 0 { 0 } else { random() >> (53 - fraction_bits) };
        (((random() >> 52 << exponent_bits) | field) << fraction_bits) | fraction
    };
    (0..20_000).map(|_| [number(), number(), 0]).collect()
}

#[test]
fn the_compilers_division_is_correctly_rounded() {
    let singles = "v_div_scale_f32 v10, null, v4, v4, v2 |> v_rcp_f32 v11, v10 |> v_fma_f32 v12, -v10, v11, 1.0 |> \
        v_fmac_f32 v11, v12, v11 |> v_div_scale_f32 v12, vcc_lo, v2, v4, v2 |> v_mul_f32 v13, v12, v11 |> \
        v_fma_f32 v14, -v10, v13, v12 |> v_fmac_f32 v13, v14, v11 |> v_fma_f32 v10, -v10, v13, v12 |> \
        v_div_fmas_f32 v10, v10, v11, v13 |> v_div_fixup_f32 v8, v10, v4, v2";
    check_inputs(singles, &operands(23, 8), |a, b, _| single(f32::from_bits(a as u32) / f32::from_bits(b as u32)));
    let doubles = "v_div_scale_f64 v[10:11], null, v[4:5], v[4:5], v[2:3] |> v_rcp_f64 v[12:13], v[10:11] |> \
        v_fma_f64 v[14:15], -v[10:11], v[12:13], 1.0 |> v_fma_f64 v[12:13], v[12:13], v[14:15], v[12:13] |> \
        v_div_scale_f64 v[14:15], vcc_lo, v[2:3], v[4:5], v[2:3] |> v_mul_f64 v[16:17], v[14:15], v[12:13] |> \
        v_fma_f64 v[10:11], -v[10:11], v[16:17], v[14:15] |> v_div_fmas_f64 v[10:11], v[10:11], v[12:13], v[16:17] |> \
        v_div_fixup_f64 v[8:9], v[10:11], v[4:5], v[2:3]";
    check_inputs(doubles, &operands(52, 11), |a, b, _| double(f64::from_bits(a) / f64::from_bits(b)));
}

#[test]
fn the_edges_are_those_measured_on_hardware() {
    let flushing = ".amdhsa_float_denorm_mode_32 0";
    let plain = ".amdhsa_float_denorm_mode_32 0 |> .amdhsa_ieee_mode 0";
    let flag = "v_div_scale_f32 v10, vcc_lo, v2, v4, v6 |> v_cndmask_b32 v8, 0, 1, vcc_lo";
    let fmas = |vcc: u32| format!("s_mov_b32 vcc_lo, {vcc} |> v_div_fmas_f32 v8, v2, v4, v6");
    let atomic =
        "global_atomic_add_f32 v1, v2, s[2:3] offset:8 |> global_load_b32 v8, v1, s[2:3] offset:8 |> s_waitcnt 0";
    for (descriptor, code, inputs, expected) in [
        ("", "v_div_fixup_f32 v8, v2, v4, v6", [0x7fc0_0000, single(2.0), single(-6.0)], 0xff80_0000),
        ("", "v_div_fixup_f32 v8, v2, v4, v6", [single(1.0), single(1e30), single(1e-30)], 0),
        ("", &fmas(1), [0, 0, single(1.5)], 0x1fc0_0000),
        ("", &fmas(1), [0, 0, single(2.0)], 0x6000_0000),
        (flushing, &fmas(0), [0x40_0000, 0x7e80_0000, single(1.0)], single(1.5)),
        (flushing, flag, [3, 3, single(5.0)], 1),
        ("", flag, [single(5.0), 0, single(5.0)], 1),
        ("", "v_div_scale_f32 v8, vcc_lo, v2, 2.0, v2", [0x0d80_0000, 0, 0], 0x2d80_0000),
        ("", "v_dot2_f32_bf16 v8, v2, v4, v6", [2, 0x4a00, 0], 0),
        ("", "v_max_f32 v8, v2, v4", [0x7f80_0005, single(3.0), 0], 0x7fc0_0005),
        (plain, "v_max_f32 v8, v2, v4", [0x7f80_0005, single(3.0), 0], single(3.0)),
        (flushing, "v_add_f32 v8, v2, v2 mul:2", [single(3.0), 0, 0], single(6.0)),
        (".amdhsa_ieee_mode 0", "v_add_f32 v8, v2, v2 mul:2", [single(3.0), 0, 0], single(6.0)),
        (plain, "v_add_f32 v8, v2, v2 mul:4", [single(3.0), 0, 0], single(24.0)),
        (plain, "v_add_f32 v8, v2, v2 clamp div:2", [single(0.75), 0, 0], single(0.75)),
        ("", atomic, [7, 0, 0], 0),
    ] {
        assert_eq!(Case { descriptor, inputs: &[inputs], ..case(code) }.results(), [expected], "{code} {descriptor}");
    }
}
