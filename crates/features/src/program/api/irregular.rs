//! Where HIP's name is not CUDA's with another prefix. Letter case, underscores and endings such as `_t` and `_v2` do
//! not count, so names that differ only in those are not here.

/// Whole names.
#[rustfmt::skip]
pub(super) const NAMES: &[(&str, &str)] = &[
    // The runtime.
    ("cudaMallocHost", "hipHostMalloc"), ("cudaHostAlloc", "hipHostMalloc"), ("cudaFreeHost", "hipHostFree"),
    ("cudaThreadExit", "hipDeviceReset"), ("cudaLaunch", "hipLaunchByPtr"), ("cudaDeviceAttr", "hipDeviceAttribute"),
    ("cudaPointerAttributes", "hipPointerAttribute"), ("cudaDeviceBlockingSync", "hipDeviceScheduleBlockingSync"),
    ("cudaGetDriverEntryPoint", "hipGetProcAddress"), ("cudaDriverEntryPointQueryResult", "hipDriverProcAddressQueryResult"),
    // Its errors, which HIP names after the driver's.
    ("cudaErrorMemoryAllocation", "hipErrorOutOfMemory"), ("cudaErrorInitializationError", "hipErrorNotInitialized"),
    ("cudaErrorInvalidResourceHandle", "hipErrorInvalidHandle"), ("cudaErrorCudartUnloading", "hipErrorDeinitialized"),
    ("cudaErrorDeviceAlreadyInUse", "hipErrorContextAlreadyInUse"), ("cudaErrorSymbolNotFound", "hipErrorNotFound"),
    ("cudaErrorDeviceUninitialized", "hipErrorInvalidContext"), ("cudaErrorInvalidKernelImage", "hipErrorInvalidImage"),
    ("cudaErrorNoKernelImageForDevice", "hipErrorNoBinaryForGpu"), ("CUDA_ERROR_LAUNCH_FAILED", "hipErrorLaunchFailure"),
    ("CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE", "hipErrorSetOnActiveProcess"),
    // The driver's functions, where HIP has the runtime's in their place.
    ("cuDeviceGetCount", "hipGetDeviceCount"), ("cuMemFreeHost", "hipHostFree"), ("cuMemAlloc", "hipMalloc"),
    ("cuMemAllocManaged", "hipMallocManaged"), ("cuMemAllocAsync", "hipMallocAsync"),
    ("cuMemAllocFromPoolAsync", "hipMallocFromPoolAsync"), ("cuStreamCreate", "hipStreamCreateWithFlags"),
    ("cuEventCreate", "hipEventCreateWithFlags"), ("cuMemcpy2D", "hipMemcpyParam2D"),
    ("cuMemcpy2DAsync", "hipMemcpyParam2DAsync"), ("cuCtxGetLimit", "hipDeviceGetLimit"),
    ("cuCtxSetLimit", "hipDeviceSetLimit"), ("cuCtxGetStreamPriorityRange", "hipDeviceGetStreamPriorityRange"),
    ("cuLaunchKernel", "hipModuleLaunchKernel"),
    // The driver's types and constants.
    ("CUresult", "hipError"), ("CUcontext", "hipCtx"), ("CUmemoryPool", "hipMemPool"), ("CUmod", "hipModule"),
    ("CUfunc", "hipModuleSymbol"), ("CUmemPool_attribute", "hipMemPoolAttr"), ("CUmem_advise", "hipMemoryAdvise"),
    ("CUsharedconfig", "hipSharedMemConfig"), ("CUsurfObject", "hipSurfaceObject"), ("CUtexObject", "hipTextureObject"),
    ("CUdevice_P2PAttribute", "hipDeviceP2PAttr"), ("CUgraphMem_attribute", "hipGraphMemAttributeType"),
    ("CU_DEVICE_CPU", "hipCpuDeviceId"), ("CU_DEVICE_INVALID", "hipInvalidDeviceId"),
    ("CU_CTX_BLOCKING_SYNC", "hipDeviceScheduleBlockingSync"), ("CU_STREAM_WAIT_VALUE_GEQ", "hipStreamWaitValueGte"),
    ("CU_CTX_MAP_HOST", "hipDeviceMapHost"), ("CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD", "hipDeviceAttributeIsMultiGpuBoard"),
    // The libraries.
    ("CUB_NAMESPACE_BEGIN", "BEGIN_HIPCUB_NAMESPACE"), ("CUB_NAMESPACE_END", "END_HIPCUB_NAMESPACE"),
    ("CUDNN_RNN_DOUBLE_BIAS", "HIPDNN_RNN_WITH_BIAS"), ("CUDNN_RNN_SINGLE_INP_BIAS", "HIPDNN_RNN_WITH_BIAS"),
    ("CUDNN_RNN_SINGLE_REC_BIAS", "HIPDNN_RNN_WITH_BIAS"), ("CUSOLVER_STATUS_IRS_PARAMS_INVALID", "HIPSOLVER_STATUS_INVALID_VALUE"),
    ("cub", "hipcub"), ("nvcuda", "rocwmma"), ("CUFFT_INVERSE", "HIPFFT_BACKWARD"), ("cublasDataType_t", "hipDataType"),
    ("CUBLAS_GEMM_DFALT", "HIPBLAS_GEMM_DEFAULT"), ("CUBLAS_OP_HERMITAN", "HIPBLAS_OP_C"),
    ("CUBLAS_STATUS_LICENSE_ERROR", "HIPBLAS_STATUS_UNKNOWN"), ("cusolverDnHandle_t", "hipsolverHandle"),
    ("cusolverDnGetStream", "hipsolverGetStream"), ("cusolverDnSetStream", "hipsolverSetStream"),
    ("gesvdjInfo_t", "hipsolverGesvdjInfo"), ("syevjInfo_t", "hipsolverSyevjInfo"),
    ("CUDNN_LRN_CROSS_CHANNEL_DIM1", "HIPDNN_LRN_CROSS_CHANNEL"), ("CUDNN_ACTIVATION_IDENTITY", "HIPDNN_ACTIVATION_PATHTRU"),
];

/// How names start. The first that fits is used, so a prefix comes before any that it starts with.
#[rustfmt::skip]
pub(super) const PREFIXES: &[(&str, &str)] = &[
    ("cudaDevAttr", "hipDeviceAttribute"), ("cudaThread", "hipDevice"), ("cudaHostAlloc", "hipHostMalloc"),
    ("cudaDriverEntryPoint", "hipGetProcAddress"), ("cuMemHost", "hipHost"), ("cuMemFree", "hipFree"),
    ("cuLaunchCooperative", "hipModuleLaunchCooperative"), ("cuOccupancy", "hipModuleOccupancy"), ("cuLink", "hiprtcLink"),
    ("CUlink", "hiprtcLink"), ("CUjitInput", "hiprtcJitInput"), ("CU_JIT", "HIPRTC_JIT"), ("nvrtcGetPTX", "hiprtcGetCode"),
    ("nvrtcGetCUBIN", "hiprtcGetBitcode"), ("CU_CTX_SCHED", "hipDeviceSchedule"), ("CU_CTX", "hipDevice"),
    ("CU_DEVICE_P2P_ATTRIBUTE", "hipDevP2PAttr"), ("CU_MEMHOSTALLOC", "hipHostMalloc"),
    ("CU_MEMHOSTREGISTER", "hipHostRegister"), ("CU_MEMPOOL_ATTR_REUSE", "hipMemPoolReuse"),
    ("CU_MEM_ALLOC_GRANULARITY", "hipMemAllocationGranularity"), ("CUDA_ARRAY3D_DESCRIPTOR", "HIP_ARRAY3D_DESCRIPTOR"),
    ("CUDA_ARRAY3D", "hipArray"), ("CUDA_EXT_SEM", "hipExternalSemaphore"), ("CUDA_LAUNCH_PARAMS", "hipFunctionLaunchParams"),
    ("CUSOLVER_STATUS_IRS", "HIPSOLVER_STATUS"), ("CUB_PTX", "HIPCUB"), ("CUB_", "HIPCUB_"), ("Cub", "Hipcub"), ("_Cub", "_Hipcub"), ("nv_", "__hip_"),
];

/// The prefixes that are simply swapped.
#[rustfmt::skip]
pub(super) const PLAIN_PREFIXES: &[(&str, &str)] = &[
    ("make_cuda", "make_hip"), ("make_cu", "make_hip"), ("__nv_", "__hip_"), ("__NV_", "__HIP_"), ("__CUDA", "__HIP"),
    ("CUDART_", "HIP_"), ("CUDA_", "HIP_"), ("cuda", "hip"), ("cu", "hip"), ("CU", "HIP"),
];

/// Words that HIP says otherwise, wherever they stand, in lower case and without underscores.
#[rustfmt::skip]
pub(super) const WORDS: &[(&str, &str)] = &[
    ("devicemap", "mapped"), ("ldst", "loadstore"), ("extsemas", "extsemaphore"), ("launchsync", "sync"),
    ("eccuncorrectable", "eccnotcorrectable"), ("invalidptx", "invalidkernelfile"), ("bufferobjectfailed", "failed"),
    ("attributeglobalmemorybus", "attributememorybus"), ("attributegpuoverlap", "attributeasyncenginecount"),
    ("maxsharedmemoryperblockoptin", "sharedmemperblockoptin"), ("attributemaximum", "attributemax"),
    ("attributeregisters", "attributemaxregisters"), ("attributesharedmemoryper", "attributemaxsharedmemoryper"),
    ("determinitic", "deterministic"), ("sufficent", "sufficient"), ("cudaarray", "hiparray"), ("cudaipc", "hipipc"),
    ("waitvaluenor", "waitvalue"), ("multiplectxs", "multipledevices"), ("portlaunchorder", "portlaunchcompletion"),
    ("cucontext", "hipcontext"), ("configdefaultbanksize", "banksizedefault"),
    ("configfourbytebanksize", "banksizefourbyte"), ("configeightbytebanksize", "banksizeeightbyte"),
];

/// HIP has one attribute for all the dimensions of a texture or surface, and shortens these words in its name.
#[rustfmt::skip]
pub(super) const LIMIT_WORDS: &[(&str, &str)] = &[
    ("width", ""), ("height", ""), ("depth", ""), ("pitch", ""), ("mipmapped", "mipmap"), ("alternate", "alt"),
    ("array", "layered"),
];
