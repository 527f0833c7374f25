//! Loads, stores and atomic operations. The class of each is the one that it has in global memory.

use warpwave_lane::Atomic::{self, *};

use super::entry::{Entry, Quirk, entry};
use crate::lower::memory::{self, atomic};
use warpwave_isa::Class::{self, Barrier, LoadGlobal, LoadTexture, StoreGlobal, StoreTexture, Unclassified, WaitHint};

const fn update(names: &'static str, help: &'static str) -> Entry {
    entry(names, "?T = @ T", help).class(Class::Atomic)
}

#[rustfmt::skip]
pub(super) const ENTRIES: &[Entry] = &[
    entry("{global,flat,scratch,buffer}_load_<ubyte,sbyte,ushort,sshort,dword,dwordx2,dwordx3,dwordx4> \
        ds_read_<u8,i8,u16,i16,b32,b64,b96,b128> \
        11+:{global,flat,scratch,buffer,ds}_load_<u8,i8,u16,i16,b32,b64,b96,b128>", "T = @",
        "Loads from memory in each lane.")
        .class(LoadGlobal).runs(memory::load),
    entry("s_{,buffer_}load_<dword,dwordx2,dwordx4,dwordx8,dwordx16> 11+:s_{,buffer_}load_<b32,b64,b128,b256,b512> \
        12:s_{,buffer_}load_<u8,i8,u16,i16,b96,dwordx3> 90a-950:s_scratch_load_<dword,dwordx2,dwordx4>", "T = @",
        "Loads scalars, such as the kernel's arguments, once for the wave.")
        .class(LoadGlobal).runs(memory::load_scalars),
    entry("{global,flat,scratch,buffer}_load_<ubyte,sbyte,short>_d16[,_hi] \
        11+:{global,flat,scratch,buffer}_load_d16[,_hi]_<u8,i8,b16> \
        ds_read_<u8,i8,u16>_d16[,_hi] 11+:ds_load_<u8,i8,u16>_d16[,_hi]", "+T = @",
        "Loads into one half of a register, and keeps the other.")
        .class(LoadGlobal).quirk(Quirk::Half).runs(memory::load),
    entry("ds_read2[,st64]_<b32,b64> 11+:ds_load_2addr[,_stride64]_<b32,b64>", "TT = @",
        "Loads from two places of LDS.")
        .class(LoadGlobal).quirk(Quirk::TwoAddresses).runs(memory::load_twice),
    entry("{global,flat,scratch,buffer}_store_<byte,short,dword,dwordx2,dwordx3,dwordx4> \
        ds_write_<b8,b16,b32,b64,b96,b128> \
        11+:{global,flat,scratch,buffer,ds}_store_<b8,b16,b32,b64,b96,b128>", "= @ T", "Stores to memory in each lane.")
        .class(StoreGlobal).runs(memory::store),
    entry("{global,flat,scratch,buffer}_store_<byte,short>_d16[_hi] \
        11+:{global,flat,scratch,buffer}_store_d16[_hi]_<b8,b16> \
        ds_write_<b8,b16>_d16[_hi] 11+:ds_store_<b8,b16>_d16[_hi]", "= @ T",
        "Stores from the upper half of a register.")
        .class(StoreGlobal).quirk(Quirk::Half).runs(memory::store),
    entry("ds_write2[,st64]_<b32,b64> 11+:ds_store_2addr[,_stride64]_<b32,b64>", "= @ T T",
        "Stores to two places of LDS.")
        .class(StoreGlobal).quirk(Quirk::TwoAddresses).runs(memory::store_twice),
    entry("90a-950:s_{,buffer_,scratch_}store_<dword,dwordx2,dwordx4>", "= @ T", "Stores scalars.").class(StoreGlobal),
    entry("10+:global_load_dword_addtid 11+:global_load_addtid_b32", "T = saddr",
        "Loads consecutive words, one for each lane.").class(LoadGlobal),
    entry("10+:global_store_dword_addtid 11+:global_store_addtid_b32", "= T saddr",
        "Stores consecutive words, one for each lane.").class(StoreGlobal),
    entry("ds_read_addtid_b32 11+:ds_load_addtid_b32", "T =", "Loads consecutive words of LDS, one for each lane.")
        .class(LoadGlobal),
    entry("ds_write_addtid_b32 11+:ds_store_addtid_b32", "= T", "Stores consecutive words of LDS, one for each lane.")
        .class(StoreGlobal),
    entry("950:ds_read_<b64>_tr_b16", "T = @", "Loads tiles of halves from LDS, transposed.")
        .class(LoadGlobal).runs(memory::load_transposed),
    entry("950:ds_read_<b64>_tr_b{4,8} 950:ds_read_<b96>_tr_b6", "T = @",
        "Loads tiles of narrow numbers from LDS, transposed.").class(LoadGlobal),
    entry("12:global_load_tr_<b64,b128>", "m:T = @", "Loads a tile of a matrix, transposed.").class(LoadGlobal),
    entry("12:{global,scratch}_load_block", "m:T = @", "Loads a block of registers.").class(LoadGlobal),
    entry("12:{global,scratch}_store_block", "= @ m:T", "Stores a block of registers.").class(StoreGlobal),
    entry("942-950:{global,scratch}_load_lds_<ubyte,sbyte,ushort,sshort,dword> 950:global_load_lds_<dwordx3,dwordx4>",
        "= @ [m0]",
        "Copies from memory straight to LDS.").class(LoadGlobal).quirk(Quirk::Copies).runs(memory::load),
    entry("11-115:buffer_load_lds_<u8,i8,u16,i16,b32,format_x=b32>", "= * [m0]",
        "Copies from a buffer straight to LDS.")
        .class(LoadGlobal).quirk(Quirk::Copies),
    entry("90a:buffer_store_lds_dword", "= *", "Copies from LDS straight to a buffer.")
        .class(StoreGlobal).quirk(Quirk::Copies),

    update("{global,flat,buffer}_atomic_add<=u32,_x2=u64> 90a-950:s_{,buffer_}atomic_add<=u32,_x2=u64> \
        11+:{global,flat,buffer}_atomic_add_<u32,u64> ds_add[,_rtn]_<u32,u64>",
        "Adds to an integer in memory, atomically.").runs(|x| atomic(x, Add)),
    update("{global,flat,buffer}_atomic_sub<=u32,_x2=u64> 90a-950:s_{,buffer_}atomic_sub<=u32,_x2=u64> \
        11+:{global,flat,buffer}_atomic_sub_<u32,u64> ds_sub[,_rtn]_<u32,u64>",
        "Subtracts from an integer in memory, atomically.").runs(|x| atomic(x, Sub)),
    update("{global,flat,buffer}_atomic_inc<=u32,_x2=u64> 90a-950:s_{,buffer_}atomic_inc<=u32,_x2=u64> \
        11+:{global,flat,buffer}_atomic_inc_<u32,u64> ds_inc[,_rtn]_<u32,u64>",
        "Counts up atomically, and wraps at a limit.").runs(|x| atomic(x, Increment)),
    update("{global,flat,buffer}_atomic_dec<=u32,_x2=u64> 90a-950:s_{,buffer_}atomic_dec<=u32,_x2=u64> \
        11+:{global,flat,buffer}_atomic_dec_<u32,u64> ds_dec[,_rtn]_<u32,u64>",
        "Counts down atomically, and wraps to a limit.").runs(|x| atomic(x, Decrement)),
    update("{global,flat,buffer}_atomic_and<=b32,_x2=b64> 90a-950:s_{,buffer_}atomic_and<=b32,_x2=b64> \
        11+:{global,flat,buffer}_atomic_and_<b32,b64> ds_and[,_rtn]_<b32,b64>", "Masks bits in memory, atomically.")
        .runs(|x| atomic(x, And)),
    update("{global,flat,buffer}_atomic_or<=b32,_x2=b64> 90a-950:s_{,buffer_}atomic_or<=b32,_x2=b64> \
        11+:{global,flat,buffer}_atomic_or_<b32,b64> ds_or[,_rtn]_<b32,b64>", "Sets bits in memory, atomically.")
        .runs(|x| atomic(x, Or)),
    update("{global,flat,buffer}_atomic_xor<=b32,_x2=b64> 90a-950:s_{,buffer_}atomic_xor<=b32,_x2=b64> \
        11+:{global,flat,buffer}_atomic_xor_<b32,b64> ds_xor[,_rtn]_<b32,b64>", "Turns bits in memory, atomically.")
        .runs(|x| atomic(x, Xor)),
    update("{global,flat,buffer}_atomic_swap<=b32,_x2=b64> 90a-950:s_{,buffer_}atomic_swap<=b32,_x2=b64> \
        11+:{global,flat,buffer}_atomic_swap_<b32,b64> ds_wrxchg[_rtn]_<b32,b64> 11+:ds_storexchg[_rtn]_<b32,b64>",
        "Replaces a value in memory, atomically.").runs(|x| atomic(x, Exchange)),
    update("{global,flat,buffer}_atomic_<smin=i32,umin=u32,smin_x2=i64,umin_x2=u64> \
        90a-950:s_{,buffer_}atomic_<smin=i32,umin=u32,smin_x2=i64,umin_x2=u64> \
        11+:{global,flat,buffer}_atomic_min_<i32,u32,i64,u64,f32> 10+:{global,flat,buffer}_atomic_<fmin=f32> \
        10:{global,flat,buffer}_atomic_<fmin_x2=f64> \
        90a-950:{global,flat,buffer}_atomic_min_<f64> 12:{global,flat,buffer}_atomic_min_num_<f32> \
        ds_min[,_rtn]_<i32,u32,i64,u64,f32,f64> \
        12:ds_min_num[,_rtn]_<f32,f64>", "Lowers a number in memory to a value, atomically.")
        .runs(|x| atomic(x, memory::by_type(x.kind(), MinUnsigned, MinSigned, FloatMin))),
    update("{global,flat,buffer}_atomic_<smax=i32,umax=u32,smax_x2=i64,umax_x2=u64> \
        90a-950:s_{,buffer_}atomic_<smax=i32,umax=u32,smax_x2=i64,umax_x2=u64> \
        11+:{global,flat,buffer}_atomic_max_<i32,u32,i64,u64,f32> 10+:{global,flat,buffer}_atomic_<fmax=f32> \
        10:{global,flat,buffer}_atomic_<fmax_x2=f64> \
        90a-950:{global,flat,buffer}_atomic_max_<f64> 12:{global,flat,buffer}_atomic_max_num_<f32> \
        ds_max[,_rtn]_<i32,u32,i64,u64,f32,f64> \
        12:ds_max_num[,_rtn]_<f32,f64>", "Raises a number in memory to a value, atomically.")
        .runs(|x| atomic(x, memory::by_type(x.kind(), MaxUnsigned, MaxSigned, FloatMax))),
    update("90a-950,11+:{global,buffer}_atomic_add_<f32> 942-950,11+:flat_atomic_add_<f32> \
        90a-950:{global,flat,buffer}_atomic_add_<f64> \
        ds_add[,_rtn]_<f32> 90a-950:ds_add[,_rtn]_<f64> 90a-950,12:{global,buffer}_atomic_pk_add_<f16=f16x2> \
        942-950,12:flat_atomic_pk_add_<f16=f16x2,bf16=bf16x2> 942-950,12:global_atomic_pk_add_<bf16=bf16x2> \
        950,12:buffer_atomic_pk_add_<bf16=bf16x2> \
        942-950,12:ds_pk_add[,_rtn]_<f16=f16x2,bf16=bf16x2>", "Adds to a float in memory, atomically.")
        .runs(|x| atomic(x, Atomic::FloatAdd(x.format()))),
    entry("{global,flat,buffer}_atomic_cmpswap<=b32,_x2=b64> 90a-950:s_{,buffer_}atomic_cmpswap<=b32,_x2=b64> \
        11+:{global,flat,buffer}_atomic_cmpswap_<b32,b64>", "?T = @ TT",
        "Stores the first value if memory holds the second, atomically.")
        .class(Class::Atomic).runs(|x| atomic(x, CompareSwap)),
    entry("11+:ds_cmpstore[,_rtn]_<b32,b64>", "?T = @ T T",
        "Stores the first value if LDS holds the second, atomically.")
        .class(Class::Atomic).runs(|x| atomic(x, CompareSwap)),
    entry("90a-10:ds_cmpst[,_rtn]_<b32,b64>", "?T = @ T T",
        "Stores the second value if LDS holds the first, atomically.")
        .class(Class::Atomic).runs(memory::compare_first),
    entry("10-115:{global,flat,buffer}_atomic_<fcmpswap=f32> 10:{global,flat,buffer}_atomic_<fcmpswap_x2=f64> \
        11-115:{global,flat,buffer}_atomic_cmpswap_<f32>",
        "?T = @ TT", "Stores the first float if memory equals the second, atomically.").class(Class::Atomic),
    entry("90a-10:ds_cmpst[,_rtn]_<f32,f64> 11-115:ds_cmpstore[,_rtn]_<f32,f64> ds_mskor[,_rtn]_<b32,b64> \
        90a-115:ds_wrap[_rtn]_<b32>", "?T = @ T T",
        "Changes LDS by two values, atomically.").class(Class::Atomic),
    update("ds_rsub[,_rtn]_<u32,u64> 10+:{global,buffer}_atomic_csub 11+:{global,buffer}_atomic_csub_u32 \
        12:flat_atomic_csub_u32 \
        12:{global,flat,buffer}_atomic_{cond_sub,sub_clamp}_u32 12:ds_{cond_sub,sub_clamp}[,_rtn]_u32",
        "Subtracts atomically, in reverse or within a limit."),
    update("ds_condxchg32[_rtn]_<b64> 12:global_atomic_ordered_add_<b64>",
        "Changes memory atomically, on a condition."),
    entry("ds_wrxchg2[,st64]_rtn_<b32,b64> 11+:ds_storexchg_2addr[,_stride64]_rtn_<b32,b64>", "TT = @ T T",
        "Replaces two values in LDS, atomically.")
        .class(Class::Atomic).quirk(Quirk::TwoAddresses).runs(memory::exchange_twice),
    entry("ds_{append,consume}", "T = [m0]", "Adds or subtracts the number of active lanes, atomically.")
        .class(Class::Atomic),
    entry("10-115:ds_ordered_count", "T = @ [m0]", "Counts in the order in which waves were made.")
        .class(Class::Atomic),
    entry("11-115:ds_{add,sub}_gs_reg_rtn", "b64 = T", "Changes a counter of the geometry shader.")
        .class(Class::Atomic),
    entry("90a-115:ds_gws_{init,sema_br,barrier}", "= T [m0]", "Works on a barrier or a semaphore of the whole GPU.")
        .class(Barrier),
    entry("90a-115:ds_gws_sema_{release_all,v,p}", "= [m0]", "Works on a semaphore of the whole GPU.").class(Barrier),
    entry("11+:ds_bvh_stack_rtn_b32 12:ds_bvh_stack_{push4_pop1_rtn_b32,push8_pop1_rtn_b32,push8_pop2_rtn_b64}",
        "m:T = *", "Works on the stack of a ray.")
        .class(Unclassified),
    entry("11+:lds_{direct,param}_load 12:ds_{direct,param}_load", "T = * [m0]", "Loads an attribute of a pixel.")
        .class(LoadGlobal).takes("*"),
    entry("ds_nop", "=", "Does nothing.").class(WaitHint),

    entry("10-115:buffer_gl{0,1}_inv", "=", "Drops what a cache holds.").lacks("cache").hint(),
    entry("90a:buffer_invl2 90a-942:buffer_wbinvl1{,_vol} 942-950:buffer_inv 12:global_inv", "=",
        "Drops what a cache holds.")
        .class(WaitHint).runs(|x| memory::count(x, false)),
    entry("90a-950:buffer_wbl2 12:global_{wb,wbinv}", "=", "Writes a cache back to memory.")
        .class(WaitHint).runs(|x| memory::count(x, true)),
    entry("s_{icache,dcache}_inv 10-115:s_gl1_inv 90a-950:s_dcache_{wb,inv_vol,wb_vol}", "=",
        "Drops or writes back what a scalar cache holds.").hint(),
    entry("90a-950:s_dcache_discard{,_x2}", "= @", "Drops lines of the scalar cache.").class(WaitHint),
    entry("s_atc_probe{,_buffer} 12:s_prefetch_{inst,data}{,_pc_rel} 12:s_buffer_prefetch_data", "= *",
        "Asks for memory ahead of its use.").takes("*").hint(),

    // The operands of the graphics instructions depend on formats and masks, and are not checked.
    entry("{,t}buffer_load_format_<x=b32,xy=b64,xyz=b96,xyzw=b128>", "m:T = *",
        "Loads and converts an element of a buffer.").class(LoadGlobal).takes("*"),
    entry("{,t}buffer_load_format_d16_<x=b32,xy=b64,xyz=b96,xyzw=b128> \
        11+:{,t}buffer_load_d16_format_<x=b32,xy=b64,xyz=b96,xyzw=b128> \
        buffer_load_format_d16_hi_x 11+:buffer_load_d16_hi_format_x", "+m:T = *",
        "Loads an element of a buffer as halves.").class(LoadGlobal).takes("*"),
    entry("{,t}buffer_store_format{,_d16}_<x=b32,xy=b64,xyz=b96,xyzw=b128> \
        11+:{,t}buffer_store_d16_format_<x=b32,xy=b64,xyz=b96,xyzw=b128> \
        buffer_store_format_d16_hi_x 11+:buffer_store_d16_hi_format_x", "= *",
        "Converts and stores an element of a buffer.").class(StoreGlobal).takes("*"),
    entry("90a,10+:image_load{,_mip}{,_pck,_pck_sgn} 90a,10+:image_get_resinfo 90a:image_sample \
        10+:image_{get_lod,msaa_load,gather4h} \
        10+:image_bvh{,64}_intersect_ray 12:image_bvh{8,_dual}_intersect_ray \
        10+:image_sample{,_c}{,_cl,_l,_b,_b_cl,_lz}{,_o} 10+:image_sample{,_c}_d{,_cl}{,_o}{,_g16} \
        10:image_sample{,_c}_cd{,_cl}{,_o}{,_g16} \
        10+:image_gather4{,_c}{,_cl,_l,_b,_b_cl,_lz} 10:image_gather4{,_c}{,_cl,_l,_b,_b_cl,_lz}_o \
        11+:image_gather4{_o,_lz_o,_c_lz_o}",
        "m:T = *", "Reads or samples an image.").class(LoadTexture).takes("*"),
    entry("90a,10+:image_store{,_mip}{,_pck}", "= *", "Writes an image.").class(StoreTexture).takes("*"),
    entry("90a,10+:image_atomic_<=b0>{swap,cmpswap,add,sub,smin,umin,smax,umax,and,or,xor,inc,dec} \
        10:image_atomic_<=b0>fcmpswap 10,12:image_atomic_<=b0>{fmin,fmax} \
        12:image_atomic_<=b0>{add_uint,sub_uint,min_int,min_uint,max_int,max_uint,inc_uint,dec_uint} \
        12:image_atomic_<=b0>{add_flt,min_flt,max_flt,pk_add_f16,pk_add_bf16}",
        "+m:T = *", "Changes an image atomically.").class(Class::Atomic).takes("*"),
    entry("10+:exp 12:export", "= *", "Exports a vertex or a pixel.").class(Unclassified).takes("*"),
];
