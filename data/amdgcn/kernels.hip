// Model-written kernels for the machine's tests. They use only clang's builtins, so they need no HIP headers.
// Each is launched as 2 x 2 x 2 blocks of 8 x 4 x 4 threads, and writes one result for each thread.
#define KERNEL extern "C" __attribute__((global)) void
#define DEVICE __attribute__((device))

DEVICE static int thread() {
    return __builtin_amdgcn_workitem_id_x() + 8 * __builtin_amdgcn_workitem_id_y() + 32 * __builtin_amdgcn_workitem_id_z();
}

DEVICE static int place() {
    int block = __builtin_amdgcn_workgroup_id_x() + 2 * __builtin_amdgcn_workgroup_id_y() + 4 * __builtin_amdgcn_workgroup_id_z();
    return 128 * block + thread();
}

DEVICE static void barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

KERNEL quotient(const float *in, float *out) { out[place()] = in[place()] / (1.0f + __builtin_sqrtf(in[thread()])); }

DEVICE __attribute__((noinline)) static float pick(const float *table, int at) {
    volatile float own[8];
    for (int i = 0; i < 8; i++) own[i] = table[i] + i;
    return own[at % 8];
}

// A call, with a stack on both sides and a flat pointer into the caller's.
KERNEL stacks(const float *in, float *out) {
    float table[8];
    for (int i = 0; i < 8; i++) table[i] = in[place() + i];
    out[place()] = pick(table, thread());
}

// Waves pass values through LDS, and then through global memory.
KERNEL mirrors(const float *in, float *out) {
    __attribute__((shared)) float tile[128];
    tile[thread()] = in[place()];
    barrier();
    out[place()] = tile[127 - thread()];
    barrier();
    float other = out[place() ^ 64];
    barrier();
    out[place()] = other;
}

typedef _Float16 half4 __attribute__((ext_vector_type(4)));
typedef _Float16 half8 __attribute__((ext_vector_type(8)));
typedef _Float16 half16 __attribute__((ext_vector_type(16)));
typedef float float4 __attribute__((ext_vector_type(4)));
typedef float float8 __attribute__((ext_vector_type(8)));

// The first wave writes the product of two matrices of 16 x 16, which start at in[0] and in[256].
KERNEL product(const float *in, float *out) {
    int lane = place(), line = lane % 16, group = lane / 16;
#if defined(__GFX9__)
    if (lane >= 64) return;
    half4 a, b;
    for (int k = 0; k < 4; k++) a[k] = in[16 * line + 4 * group + k], b[k] = in[256 + 16 * (4 * group + k) + line];
    float4 sum = __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, float4{}, 0, 0, 0);
    for (int i = 0; i < 4; i++) out[16 * (4 * group + i) + line] = sum[i];
#elif defined(__GFX11__)
    if (lane >= 32) return;
    half16 a, b;
    for (int k = 0; k < 16; k++) a[k] = in[16 * line + k], b[k] = in[256 + 16 * k + line];
    float8 sum = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, b, float8{});
    for (int i = 0; i < 8; i++) out[16 * (2 * i + group) + line] = sum[i];
#elif defined(__GFX12__)
    if (lane >= 32) return;
    half8 a, b;
    for (int k = 0; k < 8; k++) a[k] = in[16 * line + 8 * group + k], b[k] = in[256 + 16 * (8 * group + k) + line];
    float8 sum = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a, b, float8{});
    for (int i = 0; i < 8; i++) out[16 * (8 * group + i) + line] = sum[i];
#else
    if (lane >= 256) return;
    float sum = 0;
#pragma nounroll
    for (int k = 0; k < 16; k++) sum += in[16 * group + k] * in[256 + 16 * k + line];
    out[lane] = sum;
#endif
}
