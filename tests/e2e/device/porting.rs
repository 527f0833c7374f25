//! The checks for two faults of ports: an assumed warp size, and denormals that one side flushes.

use warpwave_analysis::{Options, analyse};
use warpwave_schema::Cell;

fn messages(check: &str, source: &str, sass: &str, amdgcn: &str) -> Vec<String> {
    let sass = format!("code for sm_89\nFunction : k\n{sass}\nEXIT ;\n");
    let cells =
        [Cell::NoColumn, Cell::NoColumn, Cell::Text(&sass), Cell::Text(source), Cell::NoColumn, Cell::Text(amdgcn)];
    let findings = analyse(cells, Options::default()).findings;
    findings.into_iter().filter(|finding| finding.check == check).map(|finding| finding.message).collect()
}

fn on(arch: &str, before: &str, body: &str, block: &str) -> Vec<String> {
    let source = format!(
        "{before}\nextern \"C\" __global__ void k(int *out, int v) {{ {body} }}\nvoid run(int n) {{ k<<<1, {block}>>>(0, 0); }}\n"
    );
    let amdgcn = format!(".amdgcn_target \"amdgcn-amd-amdhsa--{arch}\"\n.type k,@function\nk:\ns_endpgm\n");
    messages("assumes_32_lanes", &source, "", &amdgcn)
}

const FROM_16: &str = "__device__ int sum(int v) { for (int o = 16; o > 0; o /= 2) v += __shfl_down(v, o); return v; }";
const FROM_HALF: &str =
    "__device__ int all(int v) { for (int o = warpSize / 2; o; o /= 2) v += __shfl_xor(v, o); return v; }";

#[test]
fn a_port_that_assumes_32_lanes_is_flagged_on_64() {
    for (before, body, habit) in [
        ("", "unsigned m = __ballot(v); *out = __popc(m);", "line 2 keeps a mask"),
        ("typedef uint32_t Mask;", "Mask m; m = __ballot_sync(~0ull, v); *out = m;", "keeps a mask"),
        ("", "auto m = __ballot(v); *out = __ffs(m);", "keeps a mask"),
        ("", "*out = __popc(__activemask());", "keeps a mask"),
        ("", "*out = static_cast<unsigned int>(__ballot(v)) > 1;", "keeps a mask"),
        ("", "if (__ballot(v) == 0xffffffff) *out = 1;", "keeps a mask"),
        ("static __device__ unsigned vote(int v) { return __ballot(v); }", "*out = vote(v);", "line 1 keeps a mask"),
        (
            "",
            "int lane = threadIdx.x % warpSize; *out = __popcll(__ballot(v) & ((1u << lane) - 1));",
            "shifts a 32-bit 1",
        ),
        (FROM_16, "v = sum(v); if (threadIdx.x % warpSize == 0) *out = v;", "line 1 shuffles across 32"),
        (
            "#define W 32",
            "for (int o = 1; o < W; o *= 2) v += __shfl_up(v, o); out[threadIdx.x / warpSize] = v;",
            "across 32",
        ),
        ("", "v += __shfl_xor(v, 16); v += __shfl_xor(v, 8); out[threadIdx.x & (warpSize - 1)] = v;", "across 32"),
        (FROM_HALF, "v = all(v); if (threadIdx.x % 32 == 0) atomicAdd(out, v);", "numbers its lanes modulo 32"),
        ("", "if ((threadIdx.x & 31) == 0) v = atomicAdd(out, 32); out[threadIdx.x] = __shfl(v, 0);", "from one lane"),
    ] {
        let found = on("gfx942", before, body, "128");
        assert!(matches!(&found[..], [only] if only.contains(habit)), "{body}: {found:?}");
        assert_eq!([on("gfx1100", before, body, "128"), on("gfx942", before, body, "32")].concat(), [""; 0], "{body}");
    }
}

#[test]
fn a_port_that_is_right_on_64_lanes_is_spared() {
    for (before, body) in [
        ("", "unsigned long long m = __ballot(v); *out = __popcll(m);"),
        ("", "unsigned m = __ballot(v) >> (threadIdx.x & 32); *out = __popc(m);"),
        ("", "auto m = __ballot(v); *out = __popc(m) + __popc(m >> 32);"),
        ("", "int any = __ballot(v) != 0; *out = any;"),
        ("", "unsigned unused = __activemask(); *out = v;"),
        ("", "if (warpSize == 32) *out = __popc(__ballot(v)); else *out = __popcll(__ballot(v));"),
        ("", "int lane = threadIdx.x % warpSize; *out = __popcll(__ballot(v) & ((1ull << lane) - 1));"),
        (FROM_16, "v = sum(v); if (threadIdx.x % 32 == 0) atomicAdd(out, v);"),
        (FROM_16, "const int warpSize = 32; v = sum(v); if (threadIdx.x % warpSize == 0) atomicAdd(out, v);"),
        (FROM_16, "v = sum(v + __shfl_down(v, 32)); if (threadIdx.x % warpSize == 0) atomicAdd(out, v);"),
        (FROM_16, "out[threadIdx.x % warpSize] = v;"),
        (&format!("{FROM_16} {FROM_HALF}"), "out[threadIdx.x / warpSize] = all(v); __syncthreads(); *out = sum(*out);"),
        ("", "for (int o = 16; o; o /= 2) v += __shfl_xor(v, o, 32); out[threadIdx.x % warpSize] = v;"),
        ("", "out[threadIdx.x % 32] = __shfl(v, 0, 32);"),
        ("bool narrow(hipDeviceProp_t p) { return p.warpSize == 32; }", "*out = __popc(__ballot(v));"),
    ] {
        assert_eq!(on("gfx942", before, body, "128"), [""; 0], "{body}");
    }
    assert_eq!(on("gfx942", "", "out[threadIdx.x % 32] = __shfl(v, 0);", "n"), [""; 0]);
}

#[test]
fn denormals_must_be_flushed_on_both_sides_or_on_neither() {
    let root = "MUFU.RSQ R1, R0 ;\nFMUL.FTZ R2, R0, R1 ;\nFMUL.FTZ R3, R1, 0.5 ;\nFFMA R0, -R2, R2, R0 ;\nFFMA R0, R0, R3, R2 ;";
    for (sass, mode, findings) in [
        ("FMUL.FTZ R0, R1, R2 ;", ".amdhsa_float_denorm_mode_32 3", 1),
        ("FMUL.FTZ R0, R1, R2 ;", ".amdhsa_float_denorm_mode_32 0", 0),
        ("FADD R0, R1, R2 ;", ".amdhsa_float_denorm_mode_32 0", 1),
        ("FADD R0, R1, R2 ;", "", 1),
        ("FADD R0, R1, R2 ;", ".amdhsa_float_denorm_mode_32 3", 0),
        (root, ".amdhsa_float_denorm_mode_32 3", 0),
        (root, ".amdhsa_float_denorm_mode_32 0", 0),
        (&format!("{root}\nFFMA.FTZ R0, R0, R0, R0 ;"), ".amdhsa_float_denorm_mode_32 3", 1),
        ("IADD3 R0, R1, R2, RZ ;", "", 0),
    ] {
        let amdgcn = format!("k:\nv_mul_f32 v0, v0, v0\ns_endpgm\n.amdhsa_kernel k\n{mode}\n.end_amdhsa_kernel\n");
        assert_eq!(messages("one_sided_flush", "", sass, &amdgcn).len(), findings, "{sass} beside {mode}");
    }
}
