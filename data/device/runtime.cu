// One kernel with and without a call into the device runtime.
#include <cuda_runtime.h>
#include <stdio.h>

template <bool Talks> __global__ void smooth(const float *in, float *out, int n) {
    float sum = 0;
#pragma unroll 1
    for (int k = 0; k < n; ++k) {
        sum += in[k * blockDim.x + threadIdx.x] * in[threadIdx.x + k];
        if (Talks) printf("step %d\n", k);
    }
    out[threadIdx.x] = sum;
}

template __global__ void smooth<false>(const float *, float *, int);
template __global__ void smooth<true>(const float *, float *, int);
