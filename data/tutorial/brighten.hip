#include <hip/hip_runtime.h>

__global__ void brighten(int* pixels, int count, int step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= count) pixels[i] = min(pixels[i] + step, 255);
}

__global__ void invert(int* pixels, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) pixels[i] = 255 - pixels[i];
}

void retouch(int* pixels, int count) {
  brighten<<<(count + 127) / 128, 128>>>(pixels, count, 40);
  invert<<<(count + 127) / 128, 128>>>(pixels, count);
}
