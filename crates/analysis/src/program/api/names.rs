//! The names of the CUDA and HIP APIs, and which stands for which. `scripts/api_names.sh` writes the two lists.

use std::sync::LazyLock;

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

use crate::record::Vendor;

/// CUDA names that the lists lack: removed from the toolkit, or from its other headers.
#[rustfmt::skip]
const MORE_CUDA: &[&str] = &[
    "cudaBindTexture", "cudaBindTexture2D", "cudaBindTextureToArray", "cudaBindSurfaceToArray", "cudaUnbindTexture",
    "cudaConfigureCall", "cudaSetupArgument", "cudaLaunch", "cudaProfilerStart", "cudaProfilerStop", "__nv_bfloat16",
    "__nv_bfloat162", "nv_bfloat16", "nv_bfloat162", "__nv_fp8_e4m3", "__nv_fp8_e5m2", "nvcuda", "CUDA_SUCCESS",
];
#[rustfmt::skip]
const MORE_HIP: &[&str] = &[
    "__hip_bfloat16", "__hip_bfloat162", "hip_bfloat16", "__hip_fp8_e4m3", "__hip_fp8_e5m2", "HIP_SYMBOL",
    "HIP_KERNEL_NAME", "HIP_DYNAMIC_SHARED",
];

/// Libraries, whose names are all that start so and go on with a capital or `_`: CUDA's prefix, and HIP's.
#[rustfmt::skip]
const LIBRARIES: &[(&str, &str)] = &[
    ("cublas", "hipblas"), ("curand", "hiprand"), ("cufft", "hipfft"), ("cusparse", "hipsparse"),
    ("cusolver", "hipsolver"), ("cudnn", "hipdnn"), ("nvrtc", "hiprtc"), ("CUBLAS", "HIPBLAS"), ("CURAND", "HIPRAND"),
    ("CUFFT", "HIPFFT"), ("CUSPARSE", "HIPSPARSE"), ("CUSOLVER", "HIPSOLVER"), ("CUDNN", "HIPDNN"), ("CUDART", "HIP"),
];

/// Where HIP's name is not CUDA's with another prefix.
#[rustfmt::skip]
const RENAMES: &[(&str, &str)] = &[
    ("cudaDeviceProp", "hipDeviceProp_t"), ("cudaError", "hipError_t"), ("cudaMallocHost", "hipHostMalloc"),
    ("cudaHostAlloc", "hipHostMalloc"), ("cudaFreeHost", "hipHostFree"), ("cudaThreadExit", "hipDeviceReset"),
    ("cudaThreadSynchronize", "hipDeviceSynchronize"), ("cudaThreadSetLimit", "hipDeviceSetLimit"),
    ("cudaThreadSetCacheConfig", "hipDeviceSetCacheConfig"), ("cudaErrorMemoryAllocation", "hipErrorOutOfMemory"),
    ("cudaErrorInitializationError", "hipErrorNotInitialized"), ("cudaErrorLaunchTimeout", "hipErrorLaunchTimeOut"),
    ("cudaErrorInvalidResourceHandle", "hipErrorInvalidHandle"), ("cudaHostAllocDefault", "hipHostMallocDefault"),
    ("cudaHostAllocMapped", "hipHostMallocMapped"), ("cudaHostAllocPortable", "hipHostMallocPortable"),
    ("cudaHostAllocWriteCombined", "hipHostMallocWriteCombined"), ("cudaFuncCache", "hipFuncCache_t"),
    ("cudaDeviceAttr", "hipDeviceAttribute_t"), ("cudaLimit", "hipLimit_t"), ("cudaDataType", "hipDataType"),
    ("cudaPointerAttributes", "hipPointerAttribute_t"), ("CUresult", "hipError_t"), ("CUDA_SUCCESS", "hipSuccess"),
    ("cudaDevAttrMultiProcessorCount", "hipDeviceAttributeMultiprocessorCount"), ("CUcontext", "hipCtx_t"),
    ("CUdevice", "hipDevice_t"), ("CUdeviceptr", "hipDeviceptr_t"), ("CUmodule", "hipModule_t"),
    ("CUfunction", "hipFunction_t"), ("CUstream", "hipStream_t"), ("CUevent", "hipEvent_t"),
    ("cuMemAlloc", "hipMalloc"), ("cuMemFree", "hipFree"), ("cuLaunchKernel", "hipModuleLaunchKernel"),
    ("cuDeviceGetCount", "hipGetDeviceCount"), ("nv_bfloat16", "__hip_bfloat16"), ("nv_bfloat162", "__hip_bfloat162"),
];

/// The prefixes that HIPIFY swaps, longest first.
#[rustfmt::skip]
const PREFIXES: &[(&str, &str)] = &[
    ("cudaDevAttr", "hipDeviceAttribute"), ("make_cuda", "make_hip"), ("make_cu", "make_hip"), ("__nv_", "__hip_"),
    ("cuda", "hip"), ("cu", "hip"),
];

static LISTED: LazyLock<FxHashMap<&str, Vendor>> = LazyLock::new(|| {
    let cuda = include_str!("cuda_names.txt").lines().chain(MORE_CUDA.iter().copied()).map(|name| (name, Vendor::Cuda));
    let hip = include_str!("hip_names.txt").lines().chain(MORE_HIP.iter().copied()).map(|name| (name, Vendor::Hip));
    cuda.chain(hip).collect()
});

/// Whether `name` is one of a library with this prefix. A program's own checking macros are named so too.
fn is_of_library(name: &str, prefix: &str) -> bool {
    name.strip_prefix(prefix).is_some_and(|rest| {
        (rest.is_empty() && prefix.ends_with("rand") || rest.starts_with(|c: char| c == '_' || c.is_ascii_uppercase()))
            && !["CHECK", "Check", "CALL", "Call", "Assert", "Errchk"].iter().any(|word| rest.contains(word))
    })
}

/// Whose API `name` belongs to.
#[inline]
pub(super) fn vendor(name: &str) -> Option<Vendor> {
    let starts_right = matches!(name.as_bytes().first_chunk()?, b"cu" | b"CU" | b"hi" | b"HI" | b"ma" | b"nv" | b"__");
    starts_right.then(|| look_up(name))?
}

fn look_up(name: &str) -> Option<Vendor> {
    LISTED.get(name).copied().or_else(|| {
        LIBRARIES.iter().find_map(|&(cuda, hip)| match () {
            () if is_of_library(name, cuda) => Some(Vendor::Cuda),
            () => (hip != "HIP" && is_of_library(name, hip)).then_some(Vendor::Hip),
        })
    })
}

/// The HIP names that can stand for the CUDA name `name`, HIPIFY's choice first.
pub(super) fn hip_twins(name: &str) -> impl Iterator<Item = CompactString> {
    let renamed = RENAMES.iter().find(|(cuda, _)| *cuda == name).map(|(_, hip)| CompactString::const_new(hip));
    let swap = |(cuda, hip): &(&str, &str)| Some(format_compact!("{hip}{}", name.strip_prefix(cuda)?));
    renamed.into_iter().chain(LIBRARIES.iter().chain(PREFIXES).find_map(swap))
}

/// Whether HIP has a name for the CUDA name `name`.
pub(crate) fn has_hip_twin(name: &str) -> bool {
    hip_twins(name).any(|twin| vendor(&twin) == Some(Vendor::Hip))
}
