// Loops whose unroll factors are known: each vendor is told its own.
#include <cuda_runtime.h>

#ifdef __HIP_PLATFORM_AMD__
#define ON_NVIDIA(n) 1
#define ON_AMD(n) n
#else
#define ON_NVIDIA(n) n
#define ON_AMD(n) 1
#endif

template <int N> __global__ void dot(const float *a, const float *b, float *out, int n) {
    float sum = 0;
    constexpr int factor = ON_NVIDIA(N);
#pragma unroll factor
    for (int k = 0; k < n; ++k) sum += a[k * blockDim.x + threadIdx.x] * b[k * blockDim.x + threadIdx.x];
    out[threadIdx.x] = sum;
}

template <int N> __global__ void scale(double *x, double by, int n) {
    constexpr int factor = ON_AMD(N);
#pragma unroll factor
    for (int k = 0; k < n; ++k) x[k * blockDim.x + threadIdx.x] *= by;
}

template <int N> __global__ void mix(unsigned *x, int n) {
    unsigned h = x[threadIdx.x];
    constexpr int factor = ON_NVIDIA(N);
#pragma unroll factor
    for (int k = 0; k < n; ++k) h = (h ^ (h >> 13)) * 0x5bd1e995u + k;
    x[threadIdx.x] = h;
}

__global__ void nested(const float *a, float *out, int rows, int columns) {
#pragma unroll 1
    for (int r = 0; r < rows; ++r) {
        float sum = 0;
        constexpr int factor = ON_NVIDIA(4);
#pragma unroll factor
        for (int c = 0; c < columns; ++c) sum += a[(r * columns + c) * blockDim.x + threadIdx.x];
        out[r * blockDim.x + threadIdx.x] = sum;
    }
}

__global__ void both(const float *a, float *out, int n) {
    float sum = 0;
#pragma unroll 4
    for (int k = 0; k < n; ++k) sum += a[k * blockDim.x + threadIdx.x];
    out[threadIdx.x] = sum;
}

template __global__ void dot<1>(const float *, const float *, float *, int);
template __global__ void dot<2>(const float *, const float *, float *, int);
template __global__ void dot<8>(const float *, const float *, float *, int);
template __global__ void scale<4>(double *, double, int);
template __global__ void mix<8>(unsigned *, int);
