use super::{Case, on};
use crate::Stop;

/// Makes `s[4:7]` a descriptor of the buffer's first `bytes`.
fn with_descriptor(arch: &str, bytes: u32, code: &str) -> String {
    let options = if arch.starts_with("gfx9") { 0x2_7000 } else { 0x3100_4000 };
    format!(
        "s_mov_b64 s[4:5], s[2:3] |> s_mov_b32 s6, {bytes} |> s_mov_b32 s7, {options} |> s_mov_b32 s8, 0 |> {code} |> s_waitcnt 0"
    )
}

#[test]
fn what_lies_past_a_buffer_reads_as_zero_and_is_not_written() {
    let inputs = &[[0x2_0000_0001; 3]; 3];
    let read_back = "s_waitcnt 0 |> global_load_dwordx2 v[8:9], v1, s[2:3]";
    for arch in ["gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"] {
        let results = |code: &str| Case { inputs, ..on(arch, &with_descriptor(arch, 36, code)) }.results();
        assert_eq!(results("buffer_load_dwordx2 v[8:9], v1, s[4:7], s8 offen"), [0x2_0000_0001, 1, 0]);
        assert_eq!(results("buffer_load_ubyte v8, off, s[4:7], s8 offset:4"), [2; 3]);
        assert_eq!(
            results(&format!("buffer_store_dwordx2 v[8:9], v1, s[4:7], s8 offen |> {read_back}")),
            [0, 2 << 32, 0x2_0000_0001]
        );
        assert_eq!(
            results(&format!("buffer_atomic_add v3, v1, s[4:7], s8 offen |> {read_back}")),
            [3, 3, 1].map(|sum| (2 << 32) | sum)
        );
    }
}

#[test]
fn a_descriptor_of_another_kind_stops_the_run() {
    let code = &with_descriptor("gfx1100", 36, "s_bitset1_b32 s5, 31 |> buffer_load_b32 v8, v1, s[4:7], 0 offen");
    assert_eq!(on("gfx1100", code).run().run.stop, Some(Stop::UnsupportedOperand("buffer_load_b32".into())));
}
