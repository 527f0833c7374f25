// Prints cases with the answers of the CUDA toolkit's occupancy calculator:
// architecture, threads per block, registers, shared bytes, resident blocks.
#include <cstdio>
#include <cuda_occupancy.h>
#include <random>

int main() {
    const int targets[][3] = {{35, 2048, 48},  {52, 2048, 96},  {60, 2048, 64},  {61, 2048, 96},
                              {70, 2048, 96},  {75, 1024, 64},  {80, 2048, 164}, {86, 1536, 100},
                              {89, 1536, 100}, {90, 2048, 228}, {100, 2048, 228}, {120, 1536, 100}};
    std::mt19937 dice(1);
    for (auto [sm, threads_per_sm, shared_kib] : targets) {
        cudaOccDeviceProp device;
        device.computeMajor = sm / 10;
        device.computeMinor = sm % 10;
        device.maxThreadsPerBlock = 1024;
        device.maxThreadsPerMultiprocessor = threads_per_sm;
        device.regsPerBlock = device.regsPerMultiprocessor = 65536;
        device.warpSize = 32;
        device.sharedMemPerBlock = device.sharedMemPerBlockOptin = 48 * 1024;
        device.sharedMemPerMultiprocessor = shared_kib * 1024;
        device.reservedSharedMemPerBlock = sm >= 80 ? 1024 : 0;
        device.numSms = 1;
        for (int n = 0; n < 30; ++n) {
            cudaOccFuncAttributes kernel;
            kernel.maxThreadsPerBlock = 1024;
            kernel.numRegs = 4 + dice() % (n % 2 ? 60 : 250);
            kernel.sharedSizeBytes = n % 3 ? 0 : dice() % 40000;
            int threads = 1 + dice() % (n % 5 ? 256 : 1024);
            cudaOccDeviceState state;
            cudaOccResult result;
            if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, 0)) return 1;
            printf("%d %d %d %zu %d\n", sm, threads, kernel.numRegs, kernel.sharedSizeBytes,
                   result.activeBlocksPerMultiprocessor);
        }
    }
}
