//! Arithmetic on integers, and comparisons of all numbers.

use warpwave_lane::LaneFunction::*;
use warpwave_lane::Width::Word;
use warpwave_lane::table::{A, B};

use super::entry::{Entry, Quirk, entry};
use crate::facts::Role;
use crate::lower::integer::{self, compare};
use warpwave_isa::Class::CompareSelect;

#[rustfmt::skip]
pub(super) const ENTRIES: &[Entry] = &[
    entry("90a-950,11+:v_add_<u32> 10+:v_add_nc_<u32> 90a-950:v_add_<u16> 90a-950,11+:v_add_<i16,i32>/none \
        10+:v_add_nc_<i16,u16,i32>/none v_pk_add_<i16,u16> 11+:v_dual_add_nc_<u32> 12:s_add_{nc_,}<u64>", "T = T T",
        "Adds integers.")
        .takes("clamp")
        .quirk(Quirk::IssuesSecond).role(Role::ScalarAdd).computes(|x, [a, b, _]| x.clamped(Add, &[a, b])),
    entry("90a-950,11+:v_sub_<u32> 10+:v_sub_nc_<u32> 90a-950:v_sub_<u16> 90a-950,11+:v_sub_<i16,i32>/none \
        10+:v_sub_nc_<i16,u16,i32>/none v_pk_sub_<i16,u16> 12:s_sub_{nc_,}<u64>", "T = T T", "Subtracts integers.")
        .takes("clamp").computes(|x, [a, b, _]| x.clamped(Subtract, &[a, b])),
    entry("90a-950,11+:v_subrev_<u32> 10+:v_subrev_nc_<u32> 90a-950:v_subrev_<u16>", "T = T T",
        "Subtracts the first integer from the second.")
        .takes("clamp").computes(|x, [a, b, _]| x.clamped(Subtract, &[b, a])),
    entry("v_add3_<u32>", "T = T T T", "Adds three integers.").computes(|x, sources| x.apply(Add(Word), &sources)),
    entry("v_xad_<u32>", "T = T T T", "Adds the third integer to the exclusive or of the others.")
        .computes(|x, [a, b, c]| {
            let mixed = x.logic(A ^ B, &[a, b]);
            x.apply(Add(Word), &[mixed, c])
        }),
    entry("v_lshl_add_<u32> 942-950:v_lshl_add_<u64>", "T = T u32 T", "Shifts left, and adds.")
        .computes(integer::shift_add),
    entry("v_add_lshl_<u32>", "T = T T T", "Adds, and shifts left.").computes(|x, [a, b, c]| {
        let sum = x.apply(Add(Word), &[a, b]);
        x.shift_left(sum, c)
    }),

    // On gfx8 the plain names have a carry.
    entry("v_add_co_<u32>/90a-950 other:v_add_<u32,i32>", "T mask = T T", "Adds, and writes each lane's carry.")
        .takes("clamp").computes(integer::add_carry),
    entry("v_sub_co_<u32>/90a-950 other:v_sub_<u32,i32>", "T mask = T T", "Subtracts, and writes each lane's borrow.")
        .takes("clamp").computes(integer::subtract_borrow),
    entry("v_subrev_co_<u32>/90a-950 other:v_subrev_<u32,i32>", "T mask = T T",
        "Subtracts the first from the second, and writes each lane's borrow.")
        .takes("clamp").computes(|x, [a, b, c]| integer::subtract_borrow(x, [b, a, c])),
    entry("90a-950:v_addc_co_<u32> 10+:v_add_co_ci_<u32> other:v_addc_<u32>", "T mask = T T mask",
        "Adds with a carry in and out.")
        .takes("clamp").computes(integer::add_carry),
    entry("90a-950:v_subb_co_<u32> 10+:v_sub_co_ci_<u32> other:v_subb_<u32>", "T mask = T T mask",
        "Subtracts with a borrow in and out.")
        .takes("clamp").computes(integer::subtract_borrow),
    entry("90a-950:v_subbrev_co_<u32> 10+:v_subrev_co_ci_<u32> other:v_subbrev_<u32>", "T mask = T T mask",
        "Subtracts the first from the second, with a borrow in and out.")
        .takes("clamp").computes(|x, [a, b, c]| integer::subtract_borrow(x, [b, a, c])),
    entry("s_add_<u32> 12:s_add_co_<u32>", "T [scc] = T T", "Adds scalars. SCC is the carry.")
        .role(Role::ScalarAdd).computes(integer::add_carry),
    entry("s_addc_<u32> 12:s_add_co_ci_<u32>", "T [scc] = T T [scc]", "Adds scalars and the carry in SCC.")
        .role(Role::ScalarAdd).computes(integer::add_carry),
    entry("s_sub_<u32> 12:s_sub_co_<u32>", "T [scc] = T T", "Subtracts scalars. SCC is the borrow.")
        .computes(integer::subtract_borrow),
    entry("s_subb_<u32> 12:s_sub_co_ci_<u32>", "T [scc] = T T [scc]", "Subtracts scalars and the borrow in SCC.")
        .computes(integer::subtract_borrow),
    entry("s_add_<i32> 12:s_add_co_<i32>", "T [scc] = T T", "Adds signed scalars. SCC is the overflow.")
        .role(Role::ScalarAdd).computes(|x, [a, b, _]| integer::overflowing(x, Add(Word), a, b)),
    entry("s_addk_<i32> 12:s_addk_co_<i32>", "+T [scc] = imm:T", "Adds a constant of 16 bits to a scalar.")
        .computes(|x, [a, b, _]| integer::overflowing(x, Add(Word), b, a)),
    entry("s_sub_<i32> 12:s_sub_co_<i32>", "T [scc] = T T", "Subtracts signed scalars. SCC is the overflow.")
        .computes(|x, [a, b, _]| integer::overflowing(x, Subtract(Word), a, b)),
    entry("s_lshl[1,2,3,4]_add_<u32>", "T [scc] = T T", "Shifts a scalar left by 1 to 4, and adds.")
        .computes(integer::scalar_shift_add),

    entry("v_mul_lo_<u32>/none 90a-950:v_mul_lo_<i32>/none v_mul_lo_<u16>/90a-950 v_pk_mul_lo_<u16> s_mul_<i32> \
        12:s_mul_<u64>", "T = T T",
        "Multiplies integers, and keeps the lower half.").computes(|x, [a, b, _]| x.clamped(MultiplyAdd, &[a, b])),
    entry("s_mulk_<i32>", "+T = imm:T", "Multiplies a scalar by a constant of 16 bits.")
        .computes(|x, [a, b, _]| x.apply(MultiplyAdd(Word), &[b, a])),
    entry("v_mul_u32_<u24>", "u32 = T T", "Multiplies integers of 24 bits.")
        .takes("clamp").computes(|x, [a, b, _]| x.clamped(MultiplyAdd, &[a, b])),
    entry("v_mul_i32_<i24>", "i32 = T T", "Multiplies signed integers of 24 bits.")
        .takes("clamp").computes(|x, [a, b, _]| x.clamped(MultiplyAdd, &[a, b])),
    entry("{v,s}_mul_hi_<i32,u32>", "T = T T", "Multiplies integers, and keeps the upper half.")
        .long().lacks("dpp").computes(integer::multiply_high),
    entry("v_mul_hi_<i32_i24=i24,u32_u24=u24>", "b32 = T T",
        "Multiplies integers of 24 bits, and keeps the bits from 32 on.")
        .computes(integer::multiply_high),
    entry("v_mad_<i16,u16> v_pk_mad_<i16,u16>", "T = T T T", "Multiplies and adds integers of 16 bits.")
        .takes("clamp").computes(|x, sources| x.clamped(MultiplyAdd, &sources)),
    entry("90a-950:v_mad_legacy_<i16,u16>", "T = T T T",
        "Multiplies and adds integers of 16 bits, and clears the upper half.")
        .takes("clamp").quirk(Quirk::Legacy).computes(|x, sources| x.clamped(MultiplyAdd, &sources)),
    entry("v_mad_u32_<u16,u24>", "u32 = T T u32", "Multiplies narrow integers, and adds a word.")
        .takes("clamp").computes(|x, sources| x.clamped(MultiplyAdd, &sources)),
    entry("v_mad_i32_<i16,i24>", "i32 = T T i32", "Multiplies narrow signed integers, and adds a word.")
        .takes("clamp").computes(|x, sources| x.clamped(MultiplyAdd, &sources)),
    entry("v_mad_u64_<u32> 12:v_mad_co_u64_<u32>", "u64 mask = T T u64",
        "Multiplies two words into 64 bits, and adds a pair.")
        .takes("clamp").computes(integer::multiply_wide),
    entry("v_mad_i64_<i32> 12:v_mad_co_i64_<i32>", "i64 mask = T T i64",
        "Multiplies two signed words into 64 bits, and adds a pair.")
        .takes("clamp").computes(integer::multiply_wide),

    entry("s_abs_<i32>", "T [scc] = T", "Takes a scalar's magnitude.")
        .computes(|x, [a, ..]| x.apply(Absolute(Word), &[a])),
    entry("s_absdiff_<i32>", "T [scc] = T T", "Takes the magnitude of a difference.").computes(|x, [a, b, _]| {
        let difference = x.apply(Subtract(Word), &[a, b]);
        x.apply(Absolute(Word), &[difference])
    }),
    entry("v_sad_<u8,u16,u32>", "u32 = b32 b32 u32", "Adds the distances between packed integers.").takes("clamp")
        .computes(|x, sources| x.apply(Distance { element: x.kind().integer(), sums: true }, &sources)),
    entry("v_sad_hi_<u8>", "u32 = b32 b32 u32", "Adds the distances between bytes to the upper half of a word.")
        .takes("clamp").computes(|x, [a, b, c]| {
            let distance = x.apply(Distance { element: x.kind().integer(), sums: true }, &[a, b]);
            x.apply(ShiftAdd(Word), &[distance, 16.into(), c])
        }),
    entry("v_msad_u8", "u32 = b32 b32 u32", "Adds the distances between bytes, except where the second is zero.")
        .takes("clamp"),
    entry("v_{qsad,mqsad}_pk_u16_u8", "b64 = b64 b32 b64", "Adds four sums of distances between bytes.").takes("clamp"),
    entry("v_mqsad_u32_u8", "b128 = b64 b32 v:b128", "Adds four masked sums of distances between bytes.")
        .takes("clamp"),
    entry("v_lerp_u8", "T = T T T", "Averages packed bytes."),
    entry("950:v_prng_b32", "T = T", "Takes a step of a generator of random numbers."),

    entry("{v,s}_min_<i32,u32> v_min_<i16,u16>/90a-950 v_pk_min_<i16,u16>", "T [scc] = T T",
        "Takes the lesser integer.")
        .computes(|x, [a, b, _]| x.least(a, b)),
    entry("{v,s}_max_<i32,u32> v_max_<i16,u16>/90a-950 v_pk_max_<i16,u16>", "T [scc] = T T",
        "Takes the greater integer.").computes(|x, [a, b, _]| {
        let greatest = x.greatest(a, b);
        x.flag = x.wants_flag.then(|| x.last_flag().negated());
        greatest
    }),

    entry("v_cmp_[lt,eq,le,gt,ne,ge]_<i16,u16,i32,u32,i64,u64> 90a-950:v_cmp_[f,t]_<i16,u16> \
        90a-115:v_cmp_[f,t]_<i32,u32,i64,u64> \
        v_cmp_[lt,eq,le,gt,lg,ge,o,u,nge,nlg,ngt,nle,neq,nlt]_<f16,f32,f64> 90a-115:v_cmp_[f,tru]_<f16,f32,f64> \
        11-115:v_cmp_[t]_<f16,f32,f64>",
        "mask = T T", "Compares two numbers in each lane, and writes a lane mask.")
        .class(CompareSelect).computes(compare),
    entry("10+:v_cmpx_[lt,eq,le,gt,ne,ge]_<i16,u16,i32,u32,i64,u64> 10-115:v_cmpx_[f,t]_<i32,u32,i64,u64> \
        10+:v_cmpx_[lt,eq,le,gt,lg,ge,o,u,nge,nlg,ngt,nle,neq,nlt]_<f16,f32,f64> 10-115:v_cmpx_[f,tru]_<f16,f32,f64> \
        11-115:v_cmpx_[t]_<f16,f32,f64>",
        "[exec] = T T", "Compares two numbers, and switches off the lanes where that fails.")
        .class(CompareSelect).role(Role::NarrowsExec).computes(compare),
    entry("90a-950:v_cmpx_[f,lt,eq,le,gt,ne,ge,t]_<i16,u16,i32,u32,i64,u64> \
        90a-950:v_cmpx_[f,lt,eq,le,gt,lg,ge,o,u,nge,nlg,ngt,nle,neq,nlt,tru]_<f16,f32,f64>",
        "mask [exec] = T T", "Compares two numbers, writes a lane mask, and switches off the other lanes.")
        .class(CompareSelect).role(Role::NarrowsExec).computes(compare),
    entry("s_cmp_[eq,lg,gt,ge,lt,le]_<i32,u32> s_cmp_[eq,lg]_<u64> \
        115+:s_cmp_[lt,eq,le,gt,lg,ge,o,u,nge,nlg,ngt,nle,neq,nlt]_<f16,f32>",
        "[scc] = T T", "Compares two scalars, and sets SCC.").class(CompareSelect).computes(compare),
    entry("90a-115:s_cmpk_[eq,lg,gt,ge,lt,le]_<i32,u32>", "[scc] = s:T imm:T",
        "Compares a scalar with a constant of 16 bits, and sets SCC.")
        .class(CompareSelect).computes(compare),

    entry("v_dot4_u32_<u8> v_dot8_u32_<u4> 90a-10:v_dot2_u32_<u16>", "u32 = b32 b32 u32",
        "Adds the dot product of packed integers.")
        .takes(DOT).lacks("dpp").quirk(Quirk::Dot).computes(integer::dot),
    entry("90a-10:v_dot4_i32_<i8> 90a-10:v_dot8_i32_<i4> 90a-10:v_dot2_i32_<i16> 11+:v_dot4_i32_<iu8,i8=iu8> \
        11+:v_dot8_i32_<iu4,i4=iu4>",
        "i32 = b32 b32 i32", "Adds the dot product of packed signed integers.")
        .takes(DOT).lacks("dpp").quirk(Quirk::Dot).computes(integer::dot),
    entry("90a-10:v_dot4c_i32_<i8> 90a-950:v_dot2c_i32_<i16> 90a-950:v_dot8c_i32_<i4>", "+i32 = b32 b32",
        "Adds the dot product of packed signed integers to its result.")
        .takes("clamp").lacks("sdwa").quirk(Quirk::Dot).computes(integer::dot),
];

pub(super) const DOT: &str = "op_sel op_sel_hi neg_lo neg_hi clamp";
