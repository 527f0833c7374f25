//! Moves, selections, logic, shifts and bit fields.

use warpwave_lane::LaneFunction::{self, CountOnes, Extract, Funnel, ReverseBits, SelectBytes};
use warpwave_lane::Width::Word;
use warpwave_lane::table::{A, B, C};

use super::entry::{Entry, Quirk, entry};
use crate::facts::Role;
use crate::lower::bits;
use warpwave_isa::Class::{CompareSelect, Integer, Move, Unclassified};

#[rustfmt::skip]
pub(super) const ENTRIES: &[Entry] = &[
    entry("v_mov_<b32> 942-950:v_mov_<b64> 11+:v_mov_<b16> 11+:v_dual_mov_<b32> s_mov_<b32,b64>", "T = T",
        "Copies a value.")
        .class(Move).role(Role::ScalarLogic).computes(|_, [a, ..]| a),
    entry("s_movk_<i32>", "T = imm:T", "Sets a scalar to a constant of 16 bits.").class(Move).computes(|_, [a, ..]| a),
    entry("90a-950:v_accvgpr_read{,_b32}", "T = a:T", "Copies an accumulator register to a VGPR.")
        .class(Move).long().computes(|_, [a, ..]| a),
    entry("90a-950:v_accvgpr_write{,_b32}", "a:T = T", "Writes an accumulator register.")
        .class(Move).long().computes(|_, [a, ..]| a),
    entry("90a-950:v_accvgpr_mov_b32", "a:T = a:T", "Copies an accumulator register to another.")
        .class(Move).short().lacks("dpp sdwa").computes(|_, [a, ..]| a),
    entry("90a-950:v_pk_mov_<b32>", "T = T T", "Makes a pair of one word of each of two pairs.")
        .class(Move).runs(bits::move_words),
    entry("v_swap_<b32> 11+:v_swap_<b16>", "+T +T =", "Swaps two registers.")
        .class(Move).short().lacks("dpp sdwa").runs(bits::swap),
    entry("v_cndmask_b<32=f32> 11+:v_cndmask_b<16=f16>/none 11+:v_dual_cndmask_b<32=f32>", "T = T T mask",
        "Takes the second value in the lanes of a mask, and the first in the others.")
        .class(CompareSelect).lacks("clamp omod").computes(|x, [a, b, _]| x.apply(LaneFunction::Select(Word), &[b, a])),
    entry("s_cselect_<b32,b64>", "T = T T [scc]", "Takes the first scalar if SCC is set, and else the second.")
        .class(CompareSelect).role(Role::ScalarLogic).computes(bits::select),
    entry("s_cmov_<b32,b64>", "+T = T [scc]", "Copies a scalar if SCC is set.")
        .class(CompareSelect).computes(bits::select),
    entry("s_cmovk_<i32>", "+T = imm:T [scc]", "Sets a scalar to a constant of 16 bits if SCC is set.")
        .class(CompareSelect).computes(bits::select),

    entry("v_not_<b32> 11+:v_not_<b16> s_not_<b32,b64>", "T [scc] = T", "Inverts each bit.")
        .role(Role::ScalarLogic).computes(|x, [a, ..]| x.logic(!A, &[a])),
    entry("v_and_<b32> 11+:v_and_<b16>/none 11+:v_dual_and_<b32> s_and_<b32,b64>", "T [scc] = T T",
        "Keeps the bits that both values have.")
        .role(Role::ScalarAnd).quirk(Quirk::IssuesSecond).computes(|x, [a, b, _]| x.logic(A & B, &[a, b])),
    entry("v_or_<b32> 11+:v_or_<b16>/none s_or_<b32,b64>", "T [scc] = T T", "Sets the bits that either value has.")
        .role(Role::ScalarLogic).computes(|x, [a, b, _]| x.logic(A | B, &[a, b])),
    entry("v_xor_<b32> 11+:v_xor_<b16>/none s_xor_<b32,b64>", "T [scc] = T T",
        "Sets the bits in which two values differ.")
        .role(Role::ScalarLogic).computes(|x, [a, b, _]| x.logic(A ^ B, &[a, b])),
    entry("v_xnor_<b32> s_xnor_<b32,b64>", "T [scc] = T T", "Sets the bits in which two values agree.")
        .computes(|x, [a, b, _]| x.logic(!(A ^ B), &[a, b])),
    entry("s_nand_<b32,b64>", "T [scc] = T T", "Clears the bits that both scalars have, and sets the others.")
        .computes(|x, [a, b, _]| x.logic(!(A & B), &[a, b])),
    entry("s_nor_<b32,b64>", "T [scc] = T T", "Sets the bits that neither scalar has.")
        .computes(|x, [a, b, _]| x.logic(!(A | B), &[a, b])),
    entry("s_andn2_<b32,b64> 11+:s_and_not1_<b32,b64>", "T [scc] = T T",
        "Clears in the first scalar the bits of the second.")
        .role(Role::ScalarAnd).computes(|x, [a, b, _]| x.logic(A & !B, &[a, b])),
    entry("s_orn2_<b32,b64> 11+:s_or_not1_<b32,b64>", "T [scc] = T T",
        "Sets in the first scalar the bits that the second lacks.")
        .role(Role::ScalarLogic).computes(|x, [a, b, _]| x.logic(A | !B, &[a, b])),
    entry("v_or3_b32", "T = T T T", "Sets the bits that any of three values has.")
        .computes(|x, sources| x.logic(A | B | C, &sources)),
    entry("10+:v_xor3_b32", "T = T T T", "Takes the exclusive or of three values.")
        .computes(|x, sources| x.logic(A ^ B ^ C, &sources)),
    entry("v_and_or_b32", "T = T T T", "Masks a value, and sets the bits of a third.")
        .computes(|x, sources| x.logic((A & B) | C, &sources)),
    entry("v_bfi_b32", "T = T T T", "Takes the second value's bits where the first has ones, and else the third's.")
        .computes(|x, sources| x.logic((A & B) | (!A & C), &sources)),
    entry("950:v_bitop3_<b16,b32>", "T = T T T", "Applies a truth table to the bits of three values.")
        .takes("bitop3").computes(|x, sources| {
            let table = x.setting("bitop3").unwrap_or(0);
            x.logic(table as u8, &sources)
        }),

    entry("s_[and]_saveexec_<b64> 10+:s_[and]_saveexec_<b32>", "T [scc] [exec] = T [exec]",
        "Saves EXEC, and switches off the lanes outside a mask. It opens an `if`.")
        .role(Role::NarrowsExec).runs(bits::save_exec),
    entry("s_[or,xor,nand,nor,xnor,andn1,andn2,orn1,orn2]_saveexec_<b64> \
        10+:s_[or,xor,nand,nor,xnor,andn1,andn2,orn1,orn2]_saveexec_<b32> \
        11+:s_[and_not0,and_not1,or_not0,or_not1]_saveexec_<b32,b64>", "T [scc] [exec] = T [exec]",
        "Saves EXEC, and combines it with a mask, as an `else` does.").role(Role::SwapsExec).runs(bits::save_exec),
    entry("s_[andn1,andn2]_wrexec_<b64> 10+:s_[andn1,andn2]_wrexec_<b32> 11+:s_[and_not0,and_not1]_wrexec_<b32,b64>",
        "T [scc] [exec] = T [exec]",
        "Combines EXEC with a mask, and copies the result.").role(Role::SwapsExec).runs(bits::write_exec),
    entry("s_wqm_<b32,b64>", "T [scc] = T", "Widens a mask to whole groups of four lanes.").role(Role::ScalarLogic),
    entry("s_quadmask_<b32,b64>", "T [scc] = T", "Gives one bit for each group of four lanes of a mask."),

    entry("v_lshlrev_<b32> v_lshlrev_<b16>/90a-950 v_pk_lshlrev_<b16> 11+:v_dual_lshlrev_<b32>", "T = T T",
        "Shifts the second value left by the first.")
        .quirk(Quirk::IssuesSecond).computes(|x, [a, b, _]| x.shift_left(b, a)),
    entry("v_lshrrev_<b32> v_lshrrev_<b16>/90a-950 v_pk_lshrrev_<b16> v_ashrrev_<i32> v_ashrrev_<i16>/90a-950 \
        v_pk_ashrrev_<i16>", "T = T T",
        "Shifts the second value right by the first. A signed one shifts its sign in.")
        .computes(|x, [a, b, _]| x.shift_right(b, a)),
    entry("v_lshlrev_<b64>/12", "T = b32 T", "Shifts a pair left by the first value.")
        .quirk(Quirk::Shifts).computes(|x, [a, b, _]| x.shift_left(b, a)),
    entry("v_lshrrev_<b64> v_ashrrev_<i64>", "T = b32 T",
        "Shifts a pair right by the first value. A signed one shifts its sign in.")
        .long().quirk(Quirk::Shifts).computes(|x, [a, b, _]| x.shift_right(b, a)),
    entry("s_lshl_<b32,b64>", "T [scc] = T b32", "Shifts a scalar left.").computes(|x, [a, b, _]| x.shift_left(a, b)),
    entry("s_lshr_<b32,b64> s_ashr_<i32,i64>", "T [scc] = T b32",
        "Shifts a scalar right. A signed one shifts its sign in.")
        .computes(|x, [a, b, _]| x.shift_right(a, b)),
    entry("v_lshl_or_b32", "T = T T T", "Shifts left, and sets the bits of a third value.").computes(|x, [a, b, c]| {
        let shifted = x.shift_left(a, b);
        x.logic(A | B, &[shifted, c])
    }),
    entry("v_alignbit_b32", "T = T T T",
        "Takes 32 bits from two joined words, from the bit that the third value names.").takes("op_sel clamp")
        .computes(|x, [a, b, c]| x.apply(Funnel { is_left: false, wraps: true }, &[b, a, c])),
    entry("v_alignbyte_b32", "T = T T T",
        "Takes 4 bytes from two joined words, from the byte that the third value names.").takes("op_sel clamp")
        .computes(|x, [a, b, c]| {
            let bits = x.shift_left(c, 3.into());
            x.apply(Funnel { is_left: false, wraps: true }, &[b, a, bits])
        }),
    entry("v_perm_b32", "T = T T T", "Picks four bytes from two words.")
        .computes(|x, [a, b, c]| x.apply(SelectBytes, &[b, a, c])),

    entry("v_bfe_<i32,u32>", "T = T T T", "Extracts a field, given its offset and its width.").computes(|x, [a, b, c]| {
        let sources = [a, x.field(b, 0, 5), x.field(c, 0, 5)];
        x.apply(Extract(x.kind().integer()), &sources)
    }),
    entry("s_bfe_<i32,u32,i64,u64>", "T [scc] = T b32",
        "Extracts a field of a scalar. The second holds its offset and, from bit 16, its width.")
        .computes(|x, [a, b, _]| {
            let sources = [a, x.field(b, 0, x.kind().bits.ilog2()), x.field(b, 16, 7)];
            x.apply(Extract(x.kind().integer()), &sources)
        }),
    entry("v_bfm_<b32> s_bfm_<b32,b64>", "T = b32 b32", "Makes a mask, given its width and its offset.")
        .long().computes(bits::field_mask),
    entry("s_bitset[0,1]_<b32,b64>", "+T = b32", "Clears or sets one bit of a scalar.").computes(|x, [a, b, _]| {
        let bit = x.shift_left(1.into(), a);
        x.logic(if x.choice() == "0" { A & !B } else { A | B }, &[b, bit])
    }),
    entry("s_bitcmp[0,1]_<b32,b64>", "[scc] = T b32", "Sets SCC if one bit of a scalar is 0, or if it is 1.")
        .class(CompareSelect).computes(|x, [a, b, _]| {
            let bit = x.shift_left(1.into(), b);
            x.logic(if x.choice() == "0" { !A & B } else { A & B }, &[a, bit])
        }),
    entry("s_sext_i32_<i8,i16>", "i32 = b32", "Extends a scalar with its sign.")
        .computes(|x, [a, ..]| x.extended(a, x.kind(), Word)),
    entry("s_pack_[ll,lh,hh]_b32_b16 11+:s_pack_[hl]_b32_b16", "T = T T", "Packs one half of each of two scalars.")
        .computes(|x, [a, b, _]| {
            let half = |letter: u8| if letter == b'h' { 0x32 } else { 0x10 };
            let letters = x.choice().as_bytes();
            x.apply(LaneFunction::PermuteBytes, &[a, b, (half(letters[0]) | ((half(letters[1]) + 0x44) << 8)).into()])
        }),
    entry("v_pack_b32_<f16>", "b32 = T T", "Packs two halves into a word.")
        .class(Integer).long().computes(|x, [a, b, _]| x.pack(a, b)),
    entry("s_bitreplicate_b64_b32", "b64 = b32", "Doubles each bit of a scalar.").computes(bits::replicate),

    entry("v_bfrev_<b32> s_brev_<b32,b64>", "T = T", "Reverses the order of the bits.")
        .computes(|x, [a, ..]| x.apply(ReverseBits(x.kind().width()), &[a])),
    entry("v_bcnt_u32_b32", "T = T T", "Counts the bits that are set, and adds the second value.").long()
        .computes(|x, [a, b, _]| bits::count_and_add(x, a, b)),
    entry("s_bcnt1_i32_<b32,b64>", "i32 [scc] = T", "Counts the bits that are set.")
        .computes(|x, [a, ..]| x.apply(CountOnes(x.kind().width()), &[a])),
    entry("s_bcnt0_i32_<b32,b64>", "i32 [scc] = T", "Counts the bits that are clear.").computes(|x, [a, ..]| {
        let clear = x.logic(!A, &[a]);
        x.apply(CountOnes(x.kind().width()), &[clear])
    }),
    entry("v_ffbh_<u32> s_flbit_i32_<b32,b64> 11+:v_clz_i32_<u32> 11+:s_clz_i32_<u32,u64>", "i32 = T",
        "Counts the zeros above the highest bit that is set, or gives -1.")
        .computes(|x, [a, ..]| bits::leading_zeros(x, a)),
    entry("v_ffbl_<b32> s_ff1_i32_<b32,b64> 11+:v_ctz_i32_<b32> 11+:s_ctz_i32_<b32,b64>", "i32 = T",
        "Finds the lowest bit that is set, or gives -1.").computes(|x, [a, ..]| bits::trailing_zeros(x, a)),
    entry("90a-10:s_ff0_i32_<b32,b64>", "i32 = T", "Finds the lowest bit that is clear, or gives -1.")
        .computes(|x, [a, ..]| {
            let clear = x.logic(!A, &[a]);
            bits::trailing_zeros(x, clear)
        }),
    entry("v_ffbh_<i32> s_flbit_<i32,i32_i64=i64> 11+:v_cls_<i32> 11+:s_cls_<i32,i32_i64=i64>", "i32 = T",
        "Counts the leading bits that equal the sign, or gives -1.").computes(|x, [a, ..]| {
            let sign = x.shift_right(a, u32::from(x.kind().bits - 1).into());
            let differing = x.logic(A ^ B, &[a, sign]);
            bits::leading_zeros(x, differing)
        }),
    entry("90a-950:v_screen_partition_4se_b32", "T = T", "Finds the shader engines that a rectangle touches.")
        .class(Unclassified),
];
