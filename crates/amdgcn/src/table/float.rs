//! Arithmetic on floats, and the minima and maxima of three numbers.

use warpwave_lane::Approximation::{CosTurns, Exp2, Log2, Reciprocal, ReciprocalSqrt, SinTurns, Sqrt};
use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Rounding;
use warpwave_lane::Width::Word;

use super::entry::{Entry, Quirk, entry};
use super::integer::DOT;
use crate::facts::Role;
use crate::lower::float::{self, fused};
use warpwave_isa::Class::{CompareSelect, Conversion, Transcendental};

const MIXED: &str = "op_sel op_sel_hi neg_lo neg_hi";

#[rustfmt::skip]
pub(super) const ENTRIES: &[Entry] = &[
    entry("v_add_<f16,f32> v_add_<f64>/12 v_pk_add_<f16> 90a-950:v_pk_add_<f32> 11+:v_dual_add_<f32> \
        115+:s_add_<f16,f32>", "T = T T", "Adds floats.")
        .flops(1).computes(|x, [a, b, _]| x.apply(FloatAdd(x.format()), &[a, b])),
    entry("v_sub_<f16,f32> 11+:v_dual_sub_<f32> 115+:s_sub_<f16,f32>", "T = T T", "Subtracts floats.")
        .flops(1).computes(|x, [a, b, _]| float::subtract(x, a, b)),
    entry("v_subrev_<f16,f32> 11+:v_dual_subrev_<f32>", "T = T T", "Subtracts the first float from the second.")
        .flops(1).computes(|x, [a, b, _]| float::subtract(x, b, a)),
    entry("v_mul_<f16,f32> v_mul_<f64>/12 v_pk_mul_<f16> 90a-950:v_pk_mul_<f32> 11+:v_dual_mul_<f32> \
        115+:s_mul_<f16,f32>", "T = T T", "Multiplies floats.")
        .flops(1).computes(|x, [a, b, _]| x.apply(FloatMultiply(x.format()), &[a, b])),
    entry("v_fma_<f16,f32,f64> v_pk_fma_<f16> 90a-950:v_pk_fma_<f32>", "T = T T T",
        "Multiplies and adds floats, and rounds once.")
        .flops(2).computes(fused),
    entry("90a-950:v_fma_legacy_<f16>", "T = T T T", "Multiplies and adds halves, and clears the upper half.")
        .flops(2).quirk(Quirk::Legacy).computes(fused),
    entry("v_fmac_<f32> 10+:v_fmac_<f16> 90a-950:v_fmac_<f64> 11+:v_dual_fmac_<f32> 115+:s_fmac_<f16,f32>", "+T = T T",
        "Adds a product to its result, and rounds once.").flops(2).lacks("sdwa").computes(fused),
    entry("v_pk_fmac_<f16>", "+T = T T", "Adds two products of halves to its result.").flops(2).computes(fused),
    entry("942+:v_fmamk_<f32> 10+:v_fmamk_<f16> 11+:v_dual_fmamk_<f32> 115+:s_fmamk_<f32>", "T = T k:T T",
        "Multiplies by a constant and adds, and rounds once.").flops(2).computes(fused),
    entry("942+:v_fmaak_<f32> 10+:v_fmaak_<f16> 11+:v_dual_fmaak_<f32> 115+:s_fmaak_<f32>", "T = T T k:T",
        "Multiplies and adds a constant, and rounds once.").flops(2).computes(fused),
    entry("90a:v_mad_<f32> 90a-950:v_mad_<f16>", "T = T T T", "Multiplies and adds, rounds twice, and flushes.")
        .flops(2).computes(float::unfused),
    entry("90a-950:v_mad_legacy_<f16>", "T = T T T",
        "Multiplies and adds halves, rounds twice, and clears the upper half.")
        .flops(2).quirk(Quirk::Legacy).computes(float::unfused),
    entry("90a:v_mac_<f32> 90a-950:v_mac_<f16>", "+T = T T", "Adds a product to its result, rounds twice, and flushes.")
        .flops(2).lacks("sdwa").computes(float::unfused),
    entry("90a:v_madmk_<f32> 90a-950:v_madmk_<f16>", "T = T k:T T",
        "Multiplies by a constant and adds, rounds twice, and flushes.")
        .flops(2).computes(float::unfused),
    entry("90a:v_madak_<f32> 90a-950:v_madak_<f16>", "T = T T k:T",
        "Multiplies and adds a constant, rounds twice, and flushes.")
        .flops(2).computes(float::unfused),
    entry("v_mul_legacy_<f32>/10+ 11+:v_{,dual_}mul_dx9_zero_<f32>", "T = T T",
        "Multiplies floats. Zero times anything is zero.")
        .flops(1).computes(|x, sources| float::zero_wins(x, FloatMultiply(x.format()), sources)),
    entry("10+:v_fma_legacy_<f32> 11+:v_fma_dx9_zero_<f32>", "T = T T T",
        "Multiplies and adds. Zero times anything is zero.")
        .flops(2).computes(|x, sources| float::zero_wins(x, LaneFunction::fma(x.format()), sources)),
    entry("10-115:v_fmac_legacy_<f32> 11-115:v_fmac_dx9_zero_<f32>", "+T = T T",
        "Adds a product to its result. Zero times anything is zero.")
        .flops(2).lacks("dpp sdwa").computes(|x, sources| float::zero_wins(x, LaneFunction::fma(x.format()), sources)),
    entry("90a:v_mad_legacy_<f32>", "T = T T T",
        "Multiplies and adds, and rounds twice. Zero times anything is zero.").flops(2),
    entry("v_fma_mix_<f32>", "f32 = f32 f32 f32", "Multiplies and adds floats, each of which may be a half.")
        .flops(2).takes(MIXED).lacks("omod").runs(float::mixed),
    entry("v_fma_mix[lo,hi]_<f16>", "+f16 = f32 f32 f32",
        "Multiplies and adds floats or halves, into one half of its result.")
        .flops(2).takes(MIXED).lacks("omod").runs(float::mixed),

    entry("v_dot2_<f32>_f16", "f32 = f16x2 f16x2 f32", "Adds the dot product of two pairs of halves.")
        .flops(4).takes(DOT).lacks("omod").quirk(Quirk::Dot).computes(float::dot),
    entry("950,11+:v_dot2_<f32>_bf16", "f32 = bf16x2 bf16x2 f32", "Adds the dot product of two pairs of bfloat16.")
        .flops(4).takes(DOT).lacks("omod").quirk(Quirk::Dot).computes(float::dot),
    entry("90a-115:v_dot2c_<f32>_f16 11-115:v_dot2acc_<f32>_f16 11+:v_dual_dot2acc_<f32>_f16", "+f32 = f16x2 f16x2",
        "Adds the dot product of two pairs of halves to its result.")
        .flops(4).lacks("sdwa").quirk(Quirk::Dot).computes(float::dot),
    entry("950:v_dot2c_<f32>_bf16 11+:v_dual_dot2acc_<f32>_bf16", "+f32 = bf16x2 bf16x2",
        "Adds the dot product of two pairs of bfloat16 to its result.")
        .flops(4).lacks("sdwa").quirk(Quirk::Dot).computes(float::dot),
    entry("11+:v_dot2_<f16>_f16", "T = f16x2 f16x2 T", "Adds a dot product of halves to a half.")
        .flops(4).lacks("clamp omod").computes(float::dot),
    entry("11+:v_dot2_<bf16>_bf16", "T = bf16x2 bf16x2 T", "Adds a dot product of bfloat16 to a bfloat16.")
        .flops(4).lacks("clamp omod").computes(float::dot),
    entry("12:v_dot4_<f32>_{fp8,bf8}_{fp8,bf8}", "f32 = b32 b32 f32",
        "Adds the dot product of four pairs of 8-bit floats.")
        .flops(8).takes("neg_lo neg_hi").lacks("clamp omod"),

    entry("v_min_<f16,f32> v_min_<f64>/12 v_pk_min_<f16> 11-115:v_dual_min_<f32> 115+:s_min_<f16,f32> \
        12:v_min_num_<f16,f32,f64> 12:v_pk_min_num_<f16> 12:v_dual_min_num_<f32> 12:s_min_num_<f16,f32>", "T = T T",
        "Takes the lesser float. A quiet NaN loses.").computes(|x, [a, b, _]| x.least(a, b)),
    entry("v_max_<f16,f32> v_max_<f64>/12 v_pk_max_<f16> 11-115:v_dual_max_<f32> 115+:s_max_<f16,f32> \
        12:v_max_num_<f16,f32,f64> 12:v_pk_max_num_<f16> 12:v_dual_max_num_<f32> 12:s_max_num_<f16,f32>", "T = T T",
        "Takes the greater float. A quiet NaN loses.").computes(|x, [a, b, _]| x.greatest(a, b)),
    entry("12:v_[minimum,maximum]_<f16,f32,f64> 12:v_pk_[minimum,maximum]_<f16> 12:s_[minimum,maximum]_<f16,f32>",
        "T = T T",
        "Takes the lesser or the greater float. A NaN wins.")
        .long().computes(|x, [a, b, _]| float::extreme(x, x.choice(), a, b)),
    entry("v_[min3,max3]_<f16,f32,i16,u16,i32,u32> 12:v_[min3,max3]_num_<f16,f32> 950,12:v_[minimum3,maximum3]_<f32> \
        12:v_[minimum3,maximum3]_<f16> 950:v_pk_[minimum3,maximum3]_<f16>", "T = T T T",
        "Takes the least or the greatest of three numbers.")
        .computes(|x, sources| float::extreme_of_three(x, [x.choice().trim_end_matches('3'); 2], sources)),
    entry("11+:v_[minmax,maxmin]_<f16,f32,i32,u32> 12:v_[minmax,maxmin]_num_<f16,f32> \
        12:v_[minimummaximum,maximumminimum]_<f16,f32>", "T = T T T",
        "Takes a minimum and then a maximum, or the reverse.")
        .computes(|x, sources| float::extreme_of_three(x, x.choice().split_at(x.choice().len() / 2).into(), sources)),
    entry("v_med3_<f16,f32,i16,u16,i32,u32> 12:v_med3_num_<f16,f32>", "T = T T T",
        "Takes the median of three numbers.").computes(float::median),
    entry("v_cmp_class_<f16,f32,f64>", "mask = T b32", "Tests whether a float is of some kinds, such as NaN or zero.")
        .class(CompareSelect).lacks("clamp").computes(float::classify),
    entry("10+:v_cmpx_class_<f16,f32,f64>", "[exec] = T b32",
        "Switches off the lanes whose float is not of some kinds.")
        .class(CompareSelect).role(Role::NarrowsExec).lacks("clamp").computes(float::classify),
    entry("90a-950:v_cmpx_class_<f16,f32,f64>", "mask [exec] = T b32",
        "Tests the kind of a float, writes a lane mask, and switches off the other lanes.")
        .class(CompareSelect).role(Role::NarrowsExec).lacks("clamp").computes(float::classify),

    entry("v_trunc_<f16,f32,f64> 115+:s_trunc_<f16,f32>", "T = T", "Rounds towards zero.")
        .class(Conversion).computes(|x, [a, ..]| x.rounding(Rounding::Zero, RoundToWhole(x.format()), a)),
    entry("v_floor_<f16,f32,f64> 115+:s_floor_<f16,f32>", "T = T", "Rounds down.")
        .class(Conversion).computes(|x, [a, ..]| x.rounding(Rounding::Down, RoundToWhole(x.format()), a)),
    entry("v_ceil_<f16,f32,f64> 115+:s_ceil_<f16,f32>", "T = T", "Rounds up.")
        .class(Conversion).computes(|x, [a, ..]| x.rounding(Rounding::Up, RoundToWhole(x.format()), a)),
    entry("v_rndne_<f16,f32,f64> 115+:s_rndne_<f16,f32>", "T = T",
        "Rounds to the nearest whole number, or at a tie to the even one.")
        .class(Conversion).computes(|x, [a, ..]| x.rounding(Rounding::Nearest, RoundToWhole(x.format()), a)),
    entry("v_fract_<f16,f32,f64>", "T = T", "Takes what lies above the floor.").computes(float::fraction),
    entry("v_ldexp_<f32,f64>", "T = T i32", "Multiplies by a power of two.")
        .long().computes(|x, [a, b, _]| x.apply(Scale(x.format()), &[a, b])),
    entry("v_ldexp_<f16>", "T = T i16", "Multiplies a half by a power of two.").computes(|x, [a, b, _]| {
        let power = x.extended(b, x.source_types[1], Word);
        x.apply(Scale(x.format()), &[a, power])
    }),
    entry("v_frexp_mant_<f16,f32,f64>", "T = T", "Takes a float's fraction, as `frexp` does.")
        .computes(|x, [a, ..]| x.apply(Significand(x.format()), &[a])),
    entry("v_frexp_exp_i32_<f32,f64>", "i32 = T", "Takes a float's exponent, as `frexp` does.")
        .computes(|x, [a, ..]| x.apply(Exponent(x.format()), &[a])),
    entry("v_frexp_exp_i16_<f16>", "i16 = T", "Takes a half's exponent, as `frexp` does.")
        .computes(|x, [a, ..]| x.apply(Exponent(x.format()), &[a])),

    entry("v_rcp_<f16,f32,f64> 12:v_s_rcp_<f16,f32>", "T = T", "Approximates the reciprocal.")
        .class(Transcendental).computes(|x, [a, ..]| float::approximate(x, Reciprocal, a)),
    entry("v_rcp_iflag_<f32>", "T = T", "Approximates the reciprocal, to start a division of integers.")
        .class(Transcendental).computes(|x, [a, ..]| {
            let reciprocal = float::approximate(x, Reciprocal, a);
            x.emitter.last().flops = 0;
            x.emitter.last().is_checked = true;
            reciprocal
        }),
    entry("v_sqrt_<f16,f32,f64> 12:v_s_sqrt_<f16,f32>", "T = T", "Approximates the square root.")
        .class(Transcendental).computes(|x, [a, ..]| float::approximate(x, Sqrt, a)),
    entry("v_rsq_<f16,f32,f64> 12:v_s_rsq_<f16,f32>", "T = T", "Approximates the reciprocal of the square root.")
        .class(Transcendental).computes(|x, [a, ..]| float::approximate(x, ReciprocalSqrt, a)),
    entry("v_exp_<f16,f32> 12:v_s_exp_<f16,f32>", "T = T", "Approximates a power of two.")
        .class(Transcendental).computes(|x, [a, ..]| float::approximate(x, Exp2, a)),
    entry("v_log_<f16,f32> 12:v_s_log_<f16,f32>", "T = T", "Approximates the logarithm to base two.")
        .class(Transcendental).computes(|x, [a, ..]| float::approximate(x, Log2, a)),
    entry("90a-950:v_{exp,log}_legacy_<f32>", "T = T", "Approximates a power or a logarithm as older GPUs did.")
        .class(Transcendental),
    entry("v_sin_<f16,f32>", "T = T", "Approximates the sine of an angle in turns.")
        .class(Transcendental).computes(|x, [a, ..]| x.apply(Approximate(x.format(), SinTurns), &[a])),
    entry("v_cos_<f16,f32>", "T = T", "Approximates the cosine of an angle in turns.")
        .class(Transcendental).computes(|x, [a, ..]| x.apply(Approximate(x.format(), CosTurns), &[a])),
    entry("v_trig_preop_<f64>", "T = T b32", "Looks up the bits of 2/pi that reduce a large angle.")
        .long().computes(|x, [a, b, _]| x.apply(TwoOverPi, &[a, b])),

    entry("v_div_scale_<f32,f64>", "T mask = T T T",
        "Scales an operand of a division, so that its steps stay in range.")
        .lacks("dpp").computes(|x, sources| x.apply(PrepareQuotient(x.format()), &sources)),
    entry("v_div_fmas_<f32,f64>", "T = T T T [vcc]", "Takes a division's last step, and undoes its scaling.")
        .flops(2).lacks("dpp").computes(float::finish_quotient),
    entry("v_div_fixup_<f16,f32,f64>", "T = T T T", "Mends a quotient for zeros, infinities and NaNs.")
        .computes(|x, sources| x.apply(MendQuotient(x.format()), &sources)),
    entry("90a-950:v_div_fixup_legacy_<f16>", "T = T T T", "Mends a quotient of halves, and clears the upper half.")
        .quirk(Quirk::Legacy).computes(|x, sources| x.apply(MendQuotient(x.format()), &sources)),

    entry("v_cube{id,sc,tc,ma}_<f32>", "T = T T T", "Finds a face of a cube map, or a coordinate on it."),
    entry("10+:v_mullit_<f32>", "T = T T T", "Multiplies for lighting."),
    entry("11+:v_interp_{p10,p2}{_,_rtz_}<f16>_f32 11+:v_interp_p10_<f32> 10+:v_interp_p2_<f32> \
        10:v_interp_{mov,p1}_<f32> 10:v_interp_{p1ll,p1lv,p2}_<f16>",
        "T = *", "Interpolates an attribute of a pixel.").takes("*"),
];
