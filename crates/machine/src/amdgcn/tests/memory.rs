use super::{Case, case, one};

#[test]
fn narrow_loads_extend_or_keep_a_half() {
    for (load, expected) in [
        ("global_load_i8 v8, v1, s[2:3] offset:1", 0xffff_ff82),
        ("global_load_u16 v8, v1, s[2:3]", 0x8281),
        ("v_mov_b32 v8, 7 |> global_load_d16_hi_i8 v8, v1, s[2:3]", 0xff81_0007),
        ("v_mov_b32 v8, -1 |> global_load_d16_u8 v8, v1, s[2:3]", 0xffff_0081),
        (
            "scratch_store_d16_hi_b16 off, v2, off offset:4 |> v_mov_b32 v3, 6 |> scratch_load_u16 v8, v3, off offset:-2",
            0x8483,
        ),
        ("ds_store_b8_d16_hi v1, v2 |> ds_load_i8 v8, v1", 0xffff_ff83),
    ] {
        assert_eq!(one(&format!("{load} |> s_waitcnt vmcnt(0) lgkmcnt(0)"), [0x8483_8281, 0, 0]), expected, "{load}");
    }
}

#[test]
fn waves_exchange_through_lds_at_a_barrier() {
    let code = "v_lshlrev_b32 v2, 2, v0 |> v_add_nc_u32 v3, 100, v0 |> ds_store_2addr_stride64_b32 v2, v0, v3 offset1:1 |> \
                s_waitcnt lgkmcnt(0) |> s_barrier |> v_sub_nc_u32 v2, 0xfc, v2 |> ds_load_2addr_b32 v[8:9], v2 offset1:64 |> \
                s_waitcnt lgkmcnt(0)";
    let expected: Vec<_> = (0..64).rev().map(|thread| ((100 + thread) << 32) | thread).collect();
    assert_eq!(Case { inputs: &[[0; 3]; 64], ..case(code) }.results(), expected);
}

#[test]
fn flat_addresses_reach_lds_and_scratch() {
    let code = "s_mov_b64 s[4:5], src_shared_base |> s_mov_b64 s[6:7], src_private_base |> v_mov_b32 v10, 8 |> \
                v_mov_b32 v11, s5 |> flat_store_b32 v[10:11], v2 |> v_mov_b32 v11, s7 |> flat_store_b32 v[10:11], v4 |> \
                ds_load_b32 v8, v10 |> scratch_load_b32 v9, v10, off |> s_waitcnt vmcnt(0) lgkmcnt(0)";
    assert_eq!(one(code, [5, 6, 0]), (6 << 32) | 5);
}

#[test]
fn compare_and_swap_has_the_new_value_first() {
    let global = "v_mov_b32 v10, 9 |> v_mov_b32 v11, v4 |> global_atomic_cmpswap_b32 v8, v1, v[10:11], s[2:3] glc |> \
                  global_load_b32 v9, v1, s[2:3] |> s_waitcnt vmcnt(0)";
    let shared = "ds_store_b32 v1, v2 |> v_mov_b32 v10, 9 |> ds_cmpstore_rtn_b32 v8, v1, v10, v4 |> ds_load_b32 v9, v1 |> \
                  s_waitcnt lgkmcnt(0)";
    for code in [global, shared] {
        assert_eq!([one(code, [5, 5, 0]), one(code, [5, 6, 0])], [(9 << 32) | 5, (5 << 32) | 5]);
    }
}

#[test]
fn variables_are_bound_by_the_launch_or_served_from_the_listing() {
    let rest = ".type table,@object |> .section .rodata,\"a\" |> table: |> .long 4 |> .long 11 |> \
                .type bound,@object |> .data |> bound: |> .long 1";
    let code = "s_getpc_b64 s[4:5] |> s_add_u32 s4, s4, table@rel32@lo+8 |> s_addc_u32 s5, s5, table@rel32@hi+16 |> \
                s_getpc_b64 s[6:7] |> s_add_u32 s6, s6, bound@gotpcrel32@lo+4 |> s_addc_u32 s7, s7, bound@gotpcrel32@hi+12 |> \
                s_load_b64 s[6:7], s[6:7], null |> s_waitcnt lgkmcnt(0) |> \
                global_load_b32 v8, v1, s[4:5] |> global_load_b32 v9, v1, s[6:7] |> s_waitcnt vmcnt(0)";
    assert_eq!(Case { inputs: &[[77, 0, 0]], rest, ..case(code) }.results(), [(77 << 32) | 11]);
}

#[test]
fn hidden_arguments_follow_the_programs_own() {
    let code = "s_load_b128 s[4:7], s[0:1], 0x8 |> s_waitcnt lgkmcnt(0) |> v_mov_b32 v8, s4 |> v_mov_b32 v9, s7";
    assert_eq!(Case { inputs: &[[0; 3]; 5], ..case(code) }.results()[0], 0x0001_0005_0000_0001);
}

#[test]
fn the_host_call_buffer_points_to_itself_and_drops_stores() {
    let code = "s_load_b64 s[4:5], s[0:1], 0x58 |> s_waitcnt lgkmcnt(0) |> global_load_b64 v[10:11], v1, s[4:5] |> \
                s_waitcnt vmcnt(0) |> global_store_b32 v[10:11], v2, off offset:20 |> \
                global_load_b32 v8, v[10:11], off offset:20 |> s_waitcnt vmcnt(0) |> v_add_nc_u32 v8, 1, v8";
    assert_eq!(one(code, [5, 0, 0]), 1);
}

#[test]
fn two_words_of_lds_are_exchanged_at_once() {
    let code =
        "ds_store_b64 v1, v[2:3] |> ds_storexchg_2addr_rtn_b32 v[8:9], v1, v4, v5 offset0:1 |> s_waitcnt lgkmcnt(0)";
    assert_eq!(one(code, [(1 << 32) | 2, 3, 0]), (2 << 32) | 1);
}
