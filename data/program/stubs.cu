#include <cuda_runtime.h>

__device__ int total;

__global__ void axpy(float a, float *v) { v[threadIdx.x] *= a; }
extern "C" __global__ void count(int *v) { atomicAdd(&total, v[threadIdx.x]); }
namespace v2 {
template <typename T> __global__ void clear(T *v) { v[threadIdx.x] = T(); }
}

int main() {
    float *v;
    cudaMalloc(&v, 512);
    axpy<<<1, 128>>>(2, v);
    count<<<1, 128>>>((int *)v);
    v2::clear<<<1, 128>>>(v);
    return cudaFree(v);
}
