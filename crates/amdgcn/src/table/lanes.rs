//! Instructions that move values between lanes, or between registers that a number picks.

use warpwave_lane::table::{A, B};

use super::entry::{Entry, Quirk, entry};
use crate::lower::{bits, indexed, lanes};
use warpwave_isa::Class::{CrossLane, Move, WaitHint};

#[rustfmt::skip]
pub(super) const ENTRIES: &[Entry] = &[
    entry("v_readfirstlane_b32", "s:T = v:T", "Copies the first active lane's value to a scalar.")
        .class(CrossLane).short().lacks("dpp sdwa").quirk(Quirk::ReadsFirstLane).runs(lanes::read_lane),
    entry("v_readlane_b32", "s:T = v:T u:T", "Copies one lane's value to a scalar.")
        .class(CrossLane).long().lacks("dpp").quirk(Quirk::NamesLane).runs(lanes::read_lane),
    entry("v_writelane_b32", "+T = u:T u:T", "Copies a scalar to one lane.")
        .class(CrossLane).long().lacks("dpp").quirk(Quirk::NamesLane).runs(lanes::write_lane),
    entry("v_mbcnt_[lo,hi]_u32_b32", "T = T T",
        "Counts the lanes below each in one half of a mask, and adds. Compilers get a lane's number so.")
        .long().computes(|x, [a, b, _]| {
            let first = if x.choice() == "lo" { 0 } else { 32 };
            let below = x.emitter.pattern(|lane| (((1_u64 << lane) - 1) >> first) as u32);
            let counted = x.logic(A & B, &[a, below]);
            bits::count_and_add(x, counted, b)
        }),
    entry("10+:v_permlane[,x]16_b32", "T = v:T u:T u:T",
        "Permutes the lanes of each row of 16, or of the neighbouring row.")
        .class(CrossLane).takes("op_sel").lacks("dpp").quirk(Quirk::PermutesLanes).runs(lanes::permute_rows),
    entry("12:v_permlane[,x]16_var_b32", "T = v:T v:T",
        "Lets each lane read one of its row of 16, or of the neighbouring row.")
        .class(CrossLane).long().takes("op_sel").lacks("dpp").quirk(Quirk::PermutesLanes).runs(lanes::permute_rows),
    entry("11+:v_permlane64_b32", "T = v:T", "Swaps the halves of a wave of 64.")
        .class(CrossLane).short().lacks("dpp").quirk(Quirk::PermutesLanes).runs(lanes::swap_halves),
    entry("950:v_permlane[16,32]_swap_b32", "+T +T =",
        "Swaps the odd groups of lanes of one register with the even groups of another.")
        .class(CrossLane).takes("fi bound_ctrl").lacks("dpp sdwa").quirk(Quirk::PermutesLanes).runs(lanes::swap_groups),
    entry("ds_bpermute[]_b32 12:ds_bpermute[_fi]_b32", "T = v:T T",
        "Lets each lane read the one that it names. This is a shuffle.")
        .class(CrossLane).lacks("gds").runs(lanes::pull),
    entry("ds_permute_b32", "T = v:T T", "Lets each lane write to the one that it names.")
        .class(CrossLane).lacks("gds").runs(lanes::push),
    entry("ds_swizzle_b32", "T = v:T", "Permutes lanes in a fixed pattern.").class(CrossLane).runs(lanes::swizzle),

    entry("10+:v_movrel[d]_b32 s_movrel[d]_<b32,b64>", "T = T [m0]",
        "Copies a value to the register that lies M0 further on.")
        .class(Move).runs(indexed::relative_move),
    entry("10+:v_movrel[s,sd]_b32", "T = v:T [m0]", "Copies from the VGPR that lies M0 further on.")
        .class(Move).runs(indexed::relative_move),
    entry("s_movrel[s]_<b32,b64>", "T = s:T [m0]", "Copies from the scalar register that lies M0 further on.")
        .class(Move).runs(indexed::relative_move),
    entry("10+:v_movrelsd_2_b32", "T = v:T [m0]", "Copies between VGPRs that two fields of M0 pick.").class(Move),
    entry("10+:s_movrelsd_2_b32", "T = T [m0]", "Copies between scalar registers that two fields of M0 pick.")
        .class(Move),
    entry("10+:v_swaprel_b32", "+T +T = [m0]", "Swaps VGPRs that two fields of M0 pick.")
        .class(Move).short().lacks("dpp sdwa"),
    entry("90a-950:s_set_gpr_idx_on", "[m0] = T n", "Adds an index to some VGPRs of the next instructions.")
        .class(WaitHint).runs(indexed::begin),
    entry("90a-950:s_set_gpr_idx_off", "=", "Ends the indexing of VGPRs.").class(WaitHint).runs(indexed::end),
    entry("90a-950:s_set_gpr_idx_idx", "[m0] = T", "Changes the index that is added to VGPRs.").class(WaitHint),
    entry("90a-950:s_set_gpr_idx_mode", "[m0] = n", "Changes which VGPRs are indexed.").class(WaitHint),
];
