#include <cuda_runtime.h>
template <typename F> __global__ void apply(int n, F f) { if (threadIdx.x < n) f(threadIdx.x); }
template <typename F, typename G> __global__ void both(F f, G g) { f(threadIdx.x); g(threadIdx.x); }
namespace ops { struct Runner { float *p; void go() { float *q = p; apply<<<1, 32>>>(32, [=] __device__(int i) { q[i] = 9; }); } }; }
static void hidden(float4 *v) { apply<<<1, 32>>>(32, [=] __device__(int i) { v[i].x = 4; }); }
namespace { void anon(float *v) { apply<<<1, 32>>>(32, [=] __device__(int i) { v[i] = 5; }); } }
int main(int argc, char **) {
    float *x;
    auto bytes = [](int n) { return n * sizeof(float); };
    cudaMalloc(&x, bytes(64));
    apply<<<1, 32>>>(32, [=] __device__(int i) { x[i] = 1; });
    auto twice = [](int n) { return 2 * n; };
    apply<<<1, 32>>>(twice(argc), [=] __device__(int i) { x[i] = sqrtf(x[i]) + 2; });
    apply<<<1, 32>>>(32, [=] __host__ __device__(unsigned i) { x[i] *= 3; });
    apply<<<1, 32>>>(32, [=] __device__(auto i) { x[i] -= 3; });
    both<<<1, 32>>>([=] __device__(int i) { x[i] += 7; }, [=] __device__(int i) { x[i] /= 7; });
    auto outer = [&](int k) { apply<<<1, 32>>>(k, [=] __device__(int i) { x[i] = k; }); };
    outer(3);
    ops::Runner{x}.go(); hidden((float4 *)x); anon(x);
    struct Local { float *p; __device__ void operator()(int i) const { p[i] = 0; } };
    return cudaDeviceSynchronize();
}
