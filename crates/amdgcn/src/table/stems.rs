//! Opcodes that no known generation has. AMD's names are regular, so how one starts tells its class.
//!
//! A name here ends in `*`. `alu` stands for the scalar or the vector unit, and `mem` for any that reaches memory.

use super::entry::{Entry, Quirk, entry};
use super::index::INDEX;
use super::notation::{Number, Type};
use super::opcode::{Opcode, Unit};
use crate::facts::Role;
use warpwave_isa::Class::*;

/// The opcode with the longest start in common with `name`, and the unit and the type that `name` has.
pub(super) fn opcode(name: &str) -> Opcode {
    let (unit, rest) = Unit::of(name.as_bytes());
    let with_start = |stem: &[u8]| {
        let ends = (0..=stem.len().min(32)).rev().filter(|&end| stem.get(end).is_none_or(|&byte| byte == b'_'));
        ends.filter_map(|end| INDEX.named(&[&stem[..end], b"_*"].concat()).next()).next()
    };
    let of_any = |units: &[u8]| with_start(&[units, rest].concat());
    let is_alu = unit == Unit::Scalar || unit.is_vector();
    let is_memory = unit.is_scalar() || unit.is_vector_memory();
    let found = with_start(name.as_bytes())
        .or_else(|| is_alu.then(|| of_any(b"alu_"))?)
        .or_else(|| is_memory.then(|| of_any(b"mem_"))?)
        .or_else(|| INDEX.named(b"*").next())
        .unwrap_or(Opcode::BLANK);
    let mut types = name.split('_').skip(1).filter_map(|word| match word {
        "x2" | "xy" => Some(Type::new(Number::Bits, 64)),
        "xyz" => Some(Type::new(Number::Bits, 96)),
        "xyzw" => Some(Type::new(Number::Bits, 128)),
        _ => Type::read(word.as_bytes()).filter(|kind| kind.bits >= 8 && kind.bits % 8 == 0),
    });
    let kind = match found.is_access() {
        true if found.kind.bits == 0 => None,
        true => types.next(),
        false => types.find(|kind| kind.is_float()),
    };
    Opcode { unit, kind: kind.unwrap_or(found.kind), ..found }
}

#[rustfmt::skip]
pub(super) const ENTRIES: &[Entry] = &[
    entry("other:*", "T = *", "").class(Unclassified),

    entry("other:alu_{mov,accvgpr,movk,getreg,get,memtime,memrealtime}_*", "T = *", "Copies a value.")
        .class(Move).role(Role::ScalarLogic),
    entry("other:s_setreg_*", "= *", "Writes a hardware register.").class(Move),
    entry("other:alu_movrel{s,d,sd}_*", "T = * [m0]", "Copies a value between registers that M0 picks.").class(Move),
    entry("other:v_swap{,rel}_*", "+T +T = *", "Swaps two registers.").class(Move),
    entry("other:v_cmp_* other:alu_cndmask_*", "T = *", "Compares or selects.").class(CompareSelect),
    entry("other:v_cmpx_*", "[exec] = *", "Compares, and switches lanes off.")
        .class(CompareSelect).role(Role::NarrowsExec),
    entry("other:s_cmp{,k}_*", "[scc] = *", "Compares two scalars.").class(CompareSelect),
    entry("other:alu_{cvt,floor,ceil,trunc,rndne}_*", "T = *", "Converts or rounds a number.").class(Conversion),
    entry("other:alu_{rcp,rsq,sqrt,log,exp,sin,cos,tanh}_*", "T = *", "Approximates a function.").class(Transcendental),
    entry("other:v_{mfma,wmma}_*", "T = *", "Multiplies two matrices, and adds a third.").class(Matrix),
    entry("other:v_{smfmac,swmmac}_*", "+T = *", "Adds the product of a sparse matrix and a dense one.").class(Matrix),
    entry("other:v_permlane{,16,x16,32,64}_* other:ds_{bpermute,permute,swizzle}_*", "T = *",
        "Moves values between lanes.").class(CrossLane),
    entry("other:alu_pack_*", "T = *", "Packs numbers.").class(Integer),
    entry("other:alu_{add,sub,subrev,mul}_*", "T = *", "Adds, subtracts or multiplies.").flops(1),
    entry("other:alu_{fma,fmaak,fmamk,mad,madak,madmk}_*", "T = *", "Multiplies and adds.").flops(2),
    entry("other:alu_{fmac,mac}_* other:v_{fma,mad}_mix{lo,hi}_*", "+T = *", "Multiplies and adds into its result.")
        .flops(2),
    entry("other:v_mad_co_*", "T mask = *", "Multiplies and adds, with a carry."),
    entry("other:alu_dot2_*", "T = *", "Adds a dot product.").flops(4),
    entry("other:alu_dot2{c,acc}_*", "+T = *", "Adds a dot product to its result.").flops(4),
    entry("other:alu_dot4_*", "T = *", "Adds a dot product.").flops(8),
    entry("other:alu_{div,min,max,min3,max3,med3,minmax,maxmin,minimum,maximum,minimum3,maximum3,minimummaximum}_* \
        other:alu_{maximumminimum,ldexp,frexp,fract,trig,mullit,interp,add3,abs,and,or,xor,not,nand,nor,xnor,bitop2}_* \
        other:alu_{bitop3,lshl,lshr,ashr,lshlrev,lshrrev,ashrrev,bfe,bfi,bfm,perm,sad,msad,qsad,mqsad,sat,dot8,prng}_*",
        "T = *", "Computes a number."),

    entry("other:s_{get_pc,getpc}_*", "T = *", "Reads the address of the next instruction.")
        .class(Move).role(Role::GetPc),
    entry("other:s_{set_pc,setpc}_*", "= *", "Jumps to an address.").class(Call).role(Role::SetPc),
    entry("other:s_{swappc,call,swap}_*", "T = *", "Calls a function.").class(Call),
    entry("other:s_cbranch_*", "= *", "Branches on a condition.").class(Branch).role(Role::ConditionalJump),
    entry("other:s_endpgm_*", "= *", "Ends the wave.").class(Branch).role(Role::End),
    entry("other:s_{rfe,subvector}_*", "= *", "Changes the flow of control.").class(Branch),
    entry("other:s_barrier_*", "= *", "Works on a barrier.").class(Barrier),
    entry("other:s_{waitcnt,wait}_*", "= *", "Waits for a counter.").class(WaitHint).role(Role::Wait),
    entry("other:s_{sleep,monitor,wakeup,setprio,set,inst,prefetch,dcache,icache,atc,singleuse}_* \
        other:mem_{gl0,gl1,inv,invl2,wb,wbl2,wbinv,wbinvl1,prefetch}_*", "= *", "Steers timing or a cache.")
        .class(WaitHint),

    entry("other:mem_load_* other:ds_{load,read}_*", "T = @ *", "Loads from memory.").class(LoadGlobal),
    entry("other:mem_load_{d16,format_d16}_*", "+T = @ *", "Loads into halves of registers.").class(LoadGlobal),
    entry("other:mem_store_* other:ds_{store,write}_*", "= @ T *", "Stores to memory.").class(StoreGlobal),
    entry("other:mem_load_{lds,async_to_lds}_*", "= * [m0]", "Copies from memory to LDS.")
        .class(LoadGlobal).quirk(Quirk::Copies),
    entry("other:mem_store_async_from_lds_*", "= *", "Copies from LDS to memory.")
        .class(StoreGlobal).quirk(Quirk::Copies),
    // The size of a tensor is in its descriptor.
    entry("other:tensor_load<=b0>_*", "= * [m0]", "Copies a tensor to LDS.").class(LoadGlobal).quirk(Quirk::Copies),
    entry("other:tensor_store<=b0>_*", "= *", "Copies a tensor from LDS.").class(StoreGlobal).quirk(Quirk::Copies),
    entry("other:mem_atomic_* other:ds_{add,sub,rsub,inc,dec,min,max,and,or,xor,pk,atomic}[,_rtn]_*", "?T = @ T *",
        "Changes memory atomically.").class(Atomic),
    entry("other:image_*", "T = *", "Reads an image.").class(LoadTexture),
    entry("other:image_store_*", "= *", "Writes an image.").class(StoreTexture),
    entry("other:image_atomic<=b0>_*", "+T = *", "Changes an image atomically.").class(Atomic),
];
