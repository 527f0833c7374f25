#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

__device__ const int weights[4] = {3, 5, 7, 11};

__device__ __noinline__ int weight(int i) { return weights[i & 3]; }

__global__ void weigh(int* values, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] *= weight(i);
}
