// Kernels that differ in each resource that a cubin states.
struct Big { char bytes[5000]; };
__shared__ float both[64];

__device__ __noinline__ int pick(int i) {
    volatile int table[24];
    for (int j = 0; j < 24; j += i) table[j] = j;
    return table[i];
}
__device__ int depth(int n) { return n < 2 ? n : depth(n - 1) * depth(n - 2); }
__device__ void wait_for(int *flag) {
    asm volatile("{\n.reg .pred p;\n.reg .b32 v;\nAGAIN:\nld.volatile.u32 v, [%0];\n"
                 "setp.eq.u32 p, v, 0;\n@p bra AGAIN;\n}" :: "l"(flag));
}

extern "C" __global__ void __launch_bounds__(128) staged(float4 *out, char c, double d) {
    __shared__ float own[128];
    own[threadIdx.x] = c;
    both[threadIdx.x % 64] = d;
    __syncthreads();
    *out = make_float4(own[1], both[2], 0, 0);
}
extern "C" __global__ void calls(int *out) { *out = pick(*out) + both[*out]; }
extern "C" __global__ void recurses(int *out) { *out = depth(*out); }
extern "C" __global__ void waits(int *a, int *b) { wait_for(a); wait_for(b); }
#if __CUDA_ARCH__ >= 700
extern "C" __global__ void wide(Big big, char *out) { *out = big.bytes[4999]; }
#endif
