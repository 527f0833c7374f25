//! Products of matrices: CDNA's MFMA and RDNA's WMMA.

use super::entry::{Entry, Quirk, entry};
use crate::lower::matrix::multiply;
use warpwave_isa::Class::Matrix;

const HELP: &str = "Multiplies two matrices that are spread over the wave's lanes, and adds a third.";
const SPARSE: &str = "Adds the product of a sparse matrix and a dense one to its result.";
const FLOATS: &str = "m:f32 = m:T m:T m:f32";
const INTEGERS: &str = "m:i32 = m:T m:T m:i32";

const fn mfma(names: &'static str, operands: &'static str, blocks: u8) -> Entry {
    entry(names, operands, HELP)
        .class(Matrix)
        .takes("cbsz abid blgp neg")
        .lacks("clamp omod op_sel dpp")
        .quirk(Quirk::Blocks(blocks))
        .runs(multiply)
}

const fn wmma(names: &'static str, operands: &'static str) -> Entry {
    entry(names, operands, HELP)
        .class(Matrix)
        .takes("op_sel op_sel_hi neg_lo neg_hi clamp")
        .lacks("omod dpp")
        .runs(multiply)
}

#[rustfmt::skip]
pub(super) const ENTRIES: &[Entry] = &[
    mfma("90a-950:v_mfma_f32_[32x32x2,16x16x4]<f32> 90a-950:v_mfma_f32_[32x32x8,16x16x16]<f16,bf16_1k=bf16> \
        90a:v_mfma_f32_[32x32x4,16x16x8]<bf16> \
        942-950:v_mfma_f32_[32x32x2,16x16x4]_<f32> 942-950:v_mfma_f32_[32x32x8,16x16x16]<_f16=f16,_bf16=bf16,bf16> \
        942:v_mfma_f32_[32x32x4,16x16x8]{,_}<xf32> 950:v_mfma_f32_[32x32x16,16x16x32]{,_}<f16,bf16>", FLOATS, 1),
    mfma("90a-950:v_mfma_f32_[32x32x1]<f32> 90a-950:v_mfma_f32_[32x32x4]<f16,bf16_1k=bf16> \
        90a:v_mfma_f32_[32x32x2]<bf16> \
        942-950:v_mfma_f32_[32x32x1]_2b_<f32> 942-950:v_mfma_f32_[32x32x4]<_2b_f16=f16,_2b_bf16=bf16,bf16>", FLOATS, 2),
    mfma("90a-950:v_mfma_f32_[16x16x1]<f32> 90a-950:v_mfma_f32_[16x16x4]<f16,bf16_1k=bf16> \
        90a:v_mfma_f32_[16x16x2]<bf16> \
        942-950:v_mfma_f32_[16x16x1]_4b_<f32> 942-950:v_mfma_f32_[16x16x4]<_4b_f16=f16,_4b_bf16=bf16,bf16>", FLOATS, 4),
    mfma("90a-950:v_mfma_f32_[4x4x1]<f32> 90a-950:v_mfma_f32_[4x4x4]<f16,bf16_1k=bf16> 90a:v_mfma_f32_[4x4x2]<bf16> \
        942-950:v_mfma_f32_[4x4x1]_16b_<f32> 942-950:v_mfma_f32_[4x4x4]<_16b_f16=f16,_16b_bf16=bf16,bf16>", FLOATS, 16),
    mfma("942-950:v_mfma_f32_[32x32x16,16x16x32]_<fp8,bf8>_fp8", "m:f32 = m:T m:fp8 m:f32", 1),
    mfma("942-950:v_mfma_f32_[32x32x16,16x16x32]_<fp8,bf8>_bf8", "m:f32 = m:T m:bf8 m:f32", 1),
    mfma("90a:v_mfma_i32_[32x32x8,16x16x16]<i8> 942-950:v_mfma_i32_[32x32x16,16x16x32]{,_}<i8> \
        950:v_mfma_i32_[32x32x32,16x16x64]{,_}<i8>", INTEGERS, 1),
    mfma("90a-950:v_mfma_i32_[32x32x4]<i8> 942-950:v_mfma_i32_[32x32x4]_2b_<i8>", INTEGERS, 2),
    mfma("90a-950:v_mfma_i32_[16x16x4]<i8> 942-950:v_mfma_i32_[16x16x4]_4b_<i8>", INTEGERS, 4),
    mfma("90a-950:v_mfma_i32_[4x4x4]<i8> 942-950:v_mfma_i32_[4x4x4]_16b_<i8>", INTEGERS, 16),
    mfma("90a-950:v_mfma_f64_[16x16x4]<f64> 942-950:v_mfma_f64_[16x16x4]_<f64>", "m:T = m:T m:T m:T", 1),
    mfma("90a-950:v_mfma_f64_[4x4x4]<f64> 942-950:v_mfma_f64_[4x4x4]_4b_<f64>", "m:T = m:T m:T m:T", 4),
    entry("950:v_mfma_{,scale_}f32_{16x16x128,32x32x64}_f8f6f4", "m:T = *",
        "Multiplies matrices of floats of 4, 6 or 8 bits, and adds a third.")
        .class(Matrix).long().takes("*"),
    entry("950:v_mfma_ld_scale_b32", "= T T", "Gives the next product of matrices its scales.")
        .class(Matrix).long().takes("*"),
    entry("942-950:v_smfmac_f32_{16x16x32,32x32x16}{,_}{f16,bf16} 942-950:v_smfmac_i32_{16x16x64,32x32x32}{,_}i8 \
        942-950:v_smfmac_f32_{16x16x64,32x32x32}_{fp8,bf8}_{fp8,bf8} \
        950:v_smfmac_f32_{16x16x64,32x32x32}{,_}{f16,bf16} \
        950:v_smfmac_i32_{16x16x128,32x32x64}{,_}i8 950:v_smfmac_f32_{16x16x128,32x32x64}_{fp8,bf8}_{fp8,bf8}",
        "+m:T = *", SPARSE)
        .class(Matrix).long().takes("cbsz abid").lacks("dpp"),

    wmma("11+:v_wmma_f32_[16x16x16]_<f16,bf16>", FLOATS),
    wmma("11+:v_wmma_f16_[16x16x16]_<f16> 11+:v_wmma_bf16_[16x16x16]_<bf16>", "m:T = m:T m:T m:T"),
    wmma("11+:v_wmma_i32_[16x16x16]_<iu8,iu4> 12:v_wmma_i32_[16x16x32]_<iu4>", INTEGERS),
    wmma("12:v_wmma_f32_[16x16x16]_<fp8,bf8>_fp8", "m:f32 = m:T m:fp8 m:f32"),
    wmma("12:v_wmma_f32_[16x16x16]_<fp8,bf8>_bf8", "m:f32 = m:T m:bf8 m:f32"),
    entry("12:v_swmmac_{f32_16x16x32_f16,f32_16x16x32_bf16,f16_16x16x32_f16,bf16_16x16x32_bf16} \
        12:v_swmmac_f32_16x16x32_{fp8,bf8}_{fp8,bf8} \
        12:v_swmmac_i32_16x16x{32_iu8,32_iu4,64_iu4}", "+m:T = *", SPARSE)
        .class(Matrix).long().takes("index_key neg_lo neg_hi clamp").lacks("dpp"),
];
