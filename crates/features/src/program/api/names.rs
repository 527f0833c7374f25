//! Which names belong to the CUDA and HIP APIs. `scripts/api_names.sh` writes the two lists from the toolkits' headers.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use warpwave_schema::record::Vendor;

/// CUDA names that the list lacks: removed from the toolkit, or from its other headers.
#[rustfmt::skip]
const MORE_CUDA: &[&str] = &[
    "cudaBindTexture", "cudaBindTexture2D", "cudaBindTextureToArray", "cudaBindTextureToMipmappedArray",
    "cudaBindSurfaceToArray", "cudaUnbindTexture", "cudaGetTextureReference", "cudaGetTextureAlignmentOffset",
    "cudaGetSurfaceReference", "cudaConfigureCall", "cudaSetupArgument", "cudaLaunch", "cudaProfilerStart",
    "cudaProfilerStop", "cuProfilerStart", "cuProfilerStop", "nv_bfloat16", "nv_bfloat162", "nvcuda", "cub", "CubDebug",
    "CubDebugExit", "_CubLog", "gesvdjInfo_t", "syevjInfo_t", "CU_COMPUTEMODE_EXCLUSIVE",
];
#[rustfmt::skip]
const MORE_HIP: &[&str] = &["hip_bfloat16", "hipcub", "rocwmma", "HipcubDebug", "_HipcubLog"];

/// A family of names that all start alike.
pub(super) struct Library {
    pub cuda: &'static str,
    /// How HIP's names for them start, if it has any.
    pub hip: Option<&'static str>,
}

const fn ported(cuda: &'static str, hip: &'static str) -> Library {
    Library { cuda, hip: Some(hip) }
}

const fn unported(cuda: &'static str) -> Library {
    Library { cuda, hip: None }
}

/// A library's names go on with a capital, and its constants have the prefix in capitals. Thrust and NCCL
/// keep their names in ROCm, so they are not here.
#[rustfmt::skip]
pub(super) const LIBRARIES: &[Library] = &[
    ported("cublasLt", "hipblasLt"), ported("cublas", "hipblas"), ported("curand", "hiprand"), ported("cufft", "hipfft"),
    ported("cusparseLt", "hipsparseLt"), ported("cusparse", "hipsparse"), ported("cusolver", "hipsolver"),
    ported("cudnn", "hipdnn"), ported("nvrtc", "hiprtc"), ported("cutensor", "hiptensor"), ported("nvtx", "roctx"),
    ported("nvjpeg", "rocJpeg"), ported("nvshmem", "rocshmem"), ported("cuFile", "hipFile"), unported("nvml"),
    unported("cupti"), unported("nppi"), unported("npps"), unported("nvgraph"), unported("cudss"), unported("nvJitLink"),
];

/// Other families, whose names go on in any way.
#[rustfmt::skip]
const CUDA_FAMILIES: &[&str] = &[
    "CUDART_", "CUB_", "__nv_bfloat16", "__nv_fp8", "__nv_fp6", "__nv_fp4", "__nv_cvt_", "__nv_saturation_t", "cudaD3D",
    "cuD3D", "cudaGraphicsD3D", "cuGraphicsD3D", "cudaWGL",
];
const HIP_FAMILIES: &[&str] = &["HIPCUB_", "__hip_bfloat16", "__hip_fp8", "__hip_cvt_"];

static LISTED: LazyLock<FxHashMap<&str, Vendor>> = LazyLock::new(|| {
    let cuda = include_str!("cuda_names.txt").lines().chain(MORE_CUDA.iter().copied());
    cuda.map(|name| (name, Vendor::Cuda)).chain(hip_names().map(|name| (name, Vendor::Hip))).collect()
});

pub(super) fn hip_names() -> impl Iterator<Item = &'static str> {
    include_str!("hip_names.txt").lines().chain(MORE_HIP.iter().copied())
}

/// What follows a library's `prefix` in `name`, if that is one of its names.
pub(super) fn after_library<'n>(name: &'n str, prefix: &str) -> Option<&'n str> {
    let (start, rest) = name.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix))?;
    let is_prefix = start == prefix || !start.contains(|c: char| c.is_ascii_lowercase());
    // Only these name functions in lower case, as programs name their wrappers: `curand_init`, but `cublas_gemm`.
    let is_snake_case = start != prefix || prefix.ends_with("rand") || prefix.ends_with("shmem");
    let goes_on = match rest.as_bytes() {
        [b'A'..=b'Z', ..] => true,
        [b'_', ..] => is_snake_case,
        [] => start.ends_with("rand"),
        _ => false,
    };
    (is_prefix && goes_on).then_some(rest)
}

/// `name` without the `_v2` of a revised function or type, and without the ending of a type's tag.
pub(super) fn unversioned(name: &str) -> &str {
    let untagged = ["_st", "_enum", "_union"].iter().find_map(|tag| name.strip_suffix(tag)).unwrap_or(name);
    match untagged.as_bytes() {
        [.., b'_', b'v', b'0'..=b'9'] => &untagged[..untagged.len() - 3],
        _ => untagged,
    }
}

/// False for most names that belong to no API, and for none that does.
#[inline(always)]
#[rustfmt::skip]
pub(super) fn may_be_api(name: &[u8]) -> bool {
    matches!(
        name,
        [b'c', b'u', ..] | [b'C', b'U' | b'u', ..] | [b'h', b'i', b'p', ..] | [b'H', b'I' | b'i', ..]
            | [b'n', b'v' | b'p', ..] | [b'N', b'V' | b'P', ..] | [b'r', b'o', b'c', ..] | [b'R', b'O', b'C', ..]
            | [b'_', b'_', b'n' | b'h', ..] | [b'_', b'C', ..] | [b'm', b'a', b'k', b'e', b'_', ..]
    ) || name.ends_with(b"jInfo_t")
}

/// Whose API `name` belongs to.
pub(super) fn vendor(name: &str) -> Option<Vendor> {
    if may_be_api(name.as_bytes()) { look_up(name) } else { None }
}

fn look_up(name: &str) -> Option<Vendor> {
    if let Some(&vendor) = LISTED.get(unversioned(name)) {
        return Some(vendor);
    }
    let starts = |family: &&str| name.starts_with(family);
    let is_of = |prefix| after_library(name, prefix).is_some();
    let vendor = if CUDA_FAMILIES.iter().any(starts) || LIBRARIES.iter().map(|library| library.cuda).any(is_of) {
        Vendor::Cuda
    } else if HIP_FAMILIES.iter().any(starts) || LIBRARIES.iter().filter_map(|library| library.hip).any(is_of) {
        Vendor::Hip
    } else {
        return None;
    };
    // A program's own checking macros are named like a library's.
    let checks = ["CHECK", "Check", "_CALL", "Assert", "ASSERT", "Errchk"].iter().any(|word| name.contains(word));
    let is_own = checks || name.contains("Call") && !name.contains("Callback");
    (!is_own || name.contains("CALLBACK") && !name.contains("CHECK")).then_some(vendor)
}
