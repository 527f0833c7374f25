//! Conversions between numbers.

use warpwave_lane::LaneFunction::{Convert, ConvertInteger, FromInteger, Join};
use warpwave_lane::{Format, Integer, Rounding};

use super::entry::{Entry, entry};
use crate::lower::convert::{self, plain};
use warpwave_isa::Class::{self, Conversion};

const fn conversion(names: &'static str, operands: &'static str, help: &'static str) -> Entry {
    entry(names, operands, help).class(Conversion)
}

#[rustfmt::skip]
pub(super) const ENTRIES: &[Entry] = &[
    conversion("v_cvt_f32_<i32,u32,f16,f64> 950:v_cvt_f32_<bf16> 115+:s_cvt_f32_<i32,u32,f16>", "f32 = T",
        "Converts to a float.").computes(plain),
    conversion("v_cvt_f64_<i32,u32,f32>", "f64 = T", "Converts to a double.").computes(plain),
    conversion("v_cvt_f16_<i16,u16,f32> 115+:s_cvt_f16_<f32>", "f16 = T", "Converts to a half.").computes(plain),
    conversion("v_cvt_i32_<f32,f64> 11+:v_cvt_i32_<i16> 115+:s_cvt_i32_<f32>", "i32 = T",
        "Converts to a signed word, towards zero.").computes(plain),
    conversion("v_cvt_u32_<f32,f64> 11+:v_cvt_u32_<u16> 115+:s_cvt_u32_<f32>", "u32 = T",
        "Converts to an unsigned word, towards zero.").computes(plain),
    conversion("v_cvt_<i16,u16>_f16", "T = f16", "Converts a half to an integer, towards zero.").computes(plain),
    conversion("115+:s_cvt_hi_f32_f16", "f32 = b32", "Converts a scalar's upper half to a float.")
        .computes(|x, [a, ..]| {
            let half = x.field(a, 16, 16);
            x.apply(Convert { from: Format::F16, to: Format::F32 }, &[half])
        }),
    conversion("v_cvt_f32_ubyte[0,1,2,3]", "f32 = b32", "Converts one byte to a float.").computes(|x, [a, ..]| {
        let byte = x.field(a, 8 * x.choice().parse().unwrap_or(0), 8);
        x.apply(FromInteger { from: Integer::U32, to: Format::F32 }, &[byte])
    }),
    conversion("v_cvt_flr_i32_<f32> 11+:v_cvt_floor_i32_<f32>", "i32 = T", "Rounds a float down to an integer.")
        .computes(|x, [a, ..]| x.rounding(Rounding::Down, convert::to_integer(Format::F32, Integer::S32), a)),
    conversion("v_cvt_rpi_i32_<f32> 11+:v_cvt_nearest_i32_<f32>", "i32 = T",
        "Rounds a float to an integer, and a tie upwards.").computes(convert::half_up),
    conversion("v_cvt_off_f32_i4", "f32 = b32", "Converts 4 bits to an offset within a pixel."),
    conversion("v_cvt_norm_<i16,u16>_f16", "T = f16", "Converts a half to a normalised integer."),

    conversion("v_cvt_pkrtz_f16_<f32>/10+ 11+:v_cvt_pk_rtz_f16_<f32> 115+:s_cvt_pk_rtz_f16_<f32>", "f16x2 = T T",
        "Converts two floats to halves, towards zero.").computes(|x, [a, b, _]| {
            let narrow = Convert { from: Format::F32, to: Format::F16 };
            let [lower, upper] = [a, b].map(|float| x.rounding(Rounding::Zero, narrow, float));
            x.pack(lower, upper)
        }),
    conversion("950:v_cvt_pk_<f16=f16x2,bf16=bf16x2>_f32", "T = f32 f32",
        "Converts two floats to halves or to bfloat16.").long().computes(convert::both),
    conversion("11+:v_cvt_pk_<i16=i16x2,u16=u16x2>_f32", "T = f32 f32", "Converts two floats to integers of 16 bits.")
        .long().computes(convert::both),
    conversion("v_cvt_pk_u16_u32", "u16x2 = u32 u32", "Clamps two words to 16 bits, and packs them.")
        .long().computes(convert::both),
    conversion("v_cvt_pk_i16_i32", "i16x2 = i32 i32", "Clamps two signed words to 16 bits, and packs them.")
        .long().computes(convert::both),
    conversion("v_cvt_pknorm_{i,u}16_<f16,f32> 11+:v_cvt_pk_norm_{i,u}16_<f16,f32>", "b32 = T T",
        "Converts two floats to normalised integers.").long(),
    conversion("v_cvt_pk_u8_f32", "b32 = f32 b32 b32", "Converts a float to a byte, and puts it into a word.")
        .computes(convert::into_byte),
    conversion("90a-950:v_cvt_pkaccum_u8_f32", "b32 = f32 b32",
        "Converts a float to a byte, and puts it into its result.").long(),
    entry("v_sat_pk_u8_i16", "b16 = b32", "Clamps two signed halves of a word to bytes.").computes(|x, [a, ..]| {
        let clamp = ConvertInteger { from: Integer::signed(16), to: Integer::unsigned(8), saturates: true };
        let [lower, upper] = [a, x.field(a, 16, 16)].map(|half| x.apply(clamp, &[half]));
        x.pack_bytes(lower, upper)
    }),
    entry("950:v_ashr_pk_<i8,u8>_i32", "b16 = i32 i32 b32",
        "Shifts two signed words right, and clamps them to bytes.").class(Class::Integer),

    conversion("942-950,12:v_cvt_f32_<fp8,bf8> 12:v_cvt_f32_<fp8,bf8>_op_sel", "f32 = b32",
        "Converts a float of 8 bits to a float.")
        .takes("byte_sel op_sel").computes(|x, [a, ..]| {
            let byte = x.setting("byte_sel").unwrap_or(0) as u32 % 4;
            convert::from_float8(x, a, byte)
        }),
    conversion("942-950,12:v_cvt_pk_f32_<fp8,bf8>", "f32x2 = b16", "Converts two floats of 8 bits to floats.")
        .computes(|x, [a, ..]| {
            let floats = [0, 1].map(|byte| convert::from_float8(x, a, byte));
            x.apply(Join, &floats)
        }),
    conversion("942-950,12:v_cvt_pk_<fp8,bf8>_f32", "b16 = f32 f32",
        "Converts two floats to 8 bits each, into one half of its result.")
        .long().computes(convert::to_float8),
    conversion("942-950,12:v_cvt_sr_{fp8,bf8}_f32 950:v_cvt_sr_{f16,bf16}_f32", "b32 = f32 b32",
        "Converts a float to a narrower one, rounding at random.")
        .long().takes("byte_sel op_sel"),
    conversion("950:v_cvt_scalef32_{f16,f32}_{fp8,bf8} 950:v_cvt_scalef32_pk_{f16,bf16,f32}_{fp8,bf8,fp4} \
        950:v_cvt_scalef32_{pk_fp8,pk_bf8,pk_fp4,sr_fp8,sr_bf8,sr_pk_fp4,sr_pk32_fp6,sr_pk32_bf6}_{f16,bf16,f32} \
        950:v_cvt_scalef32_pk32_{f16,bf16,f32}_{fp6,bf6} 950:v_cvt_scalef32_pk32_{fp6,bf6}_{f16,bf16} \
        950:v_cvt_scalef32_2xpk16_{fp6,bf6}_f32",
        "T = *", "Converts to or from floats of 4, 6 or 8 bits, with a scale.").long().takes("op_sel"),
];
