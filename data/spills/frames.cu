#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <cstdio>

__global__ void prints(const float* x, int n) { printf("%d %f\n", n, x[threadIdx.x]); }

__global__ void counts(const unsigned char* keys, int* out, int n) {
  int bins[200] = {};
  for (int i = 0; i < n; i++) bins[keys[i] % 200]++;
  out[threadIdx.x] = bins[keys[threadIdx.x] % 200];
}

__global__ void __launch_bounds__(1024) spills(float* x, int n) {
  float a[80];
#pragma unroll
  for (int i = 0; i < 80; i++) a[i] = x[i * 1024 + threadIdx.x];
#pragma unroll 1
  for (int k = 0; k < n; k++) {
#pragma unroll
    for (int i = 0; i < 80; i++) a[i] = a[i] * a[(i + 7) % 80] + 1;
  }
#pragma unroll
  for (int i = 0; i < 80; i++) x[i * 1024 + threadIdx.x] = a[i];
}

__device__ __noinline__ int walk(const int* tree, int at) { return at < 0 ? 1 : walk(tree, tree[at]) * walk(tree, tree[at + 1]) + at; }

__global__ void recurses(int* tree) { tree[threadIdx.x] = walk(tree, threadIdx.x); }
