#include <cuda_runtime.h>
#include <cuda_fp16.h>
#include <cuda_bf16.h>
#include <cuComplex.h>
#include <cstdint>
#include <type_traits>
typedef float real;
using index_t = std::uint32_t;
template <typename T, int N> struct Vec { T v[N]; };
struct A { int a; }; struct B { int b; };
enum Mode { Fast, Exact, Safe = 7, Last };
#ifdef __HIP_PLATFORM_AMD__
#define WARP 64
#else
#define WARP 32
#endif
__global__ void put(real *p) { p[0] = 1; }
__global__ void put(index_t *p) { p[0] = 2; }
__global__ void put(const real *p) { }
__global__ void put(half *p) { p[0] = __float2half(1); }
__global__ void put(half2 *p) { p[0] = p[1]; }
__global__ void put(__nv_bfloat16 *p) { p[0] = p[1]; }
__global__ void put(cuDoubleComplex *p) { p[0] = p[1]; }
__global__ void put(Vec<float, 2> *p) { p[0] = p[1]; }
__global__ void put(Vec<float, 3> *p) { p[0] = p[1]; }
__global__ void put(Vec<float4, 3> *p) { p[0] = p[1]; }
__global__ void put(A *p) { p->a = 1; }
__global__ void put(struct B *p) { p->b = 1; }
__global__ void put(float (*p)[4]) { p[0][1] = 1; }
__global__ void put(float **p) { p[0][1] = 1; }
__global__ void put(size_t *__restrict__ p) { p[0] = 1; }
__global__ void put(signed char *p) { p[0] = 1; }
__global__ void put(char1 *p) { p[0] = p[1]; }
__global__ void put(cudaStream_t *p) { p[0] = p[1]; }
__global__ void put(cudaEvent_t *p) { p[0] = p[1]; }
__global__ void put(cudaDeviceProp *p) { p->major = 1; }
__global__ void put(cudaMemcpyKind *p) { p[0] = p[1]; }
__global__ void put(cudaArray_t *p) { p[0] = p[1]; }
__global__ void put(cudaChannelFormatDesc *p) { p[0] = p[1]; }
template <Mode M> __global__ void run(int *p) { p[0] = M; }
template <> __global__ void run<Exact>(int *p) { p[1] = 1; }
template <> __global__ void run<Last>(int *p) { p[2] = 1; }
template <bool B> __global__ void flag(int *p) { p[0] = B; }
template <> __global__ void flag<true>(int *p) { p[3] = 1; }
template <typename T> __global__ void pick(T v, int *p) { p[0] = sizeof v; }
template <typename T> __global__ void pick(T *v, int *p) { p[1] = sizeof *v; }
template <typename T> __global__ void pick(Vec<T, 2> v, int *p) { p[2] = v.v[0]; }
template <typename T, typename std::enable_if<std::is_integral<T>::value, int>::type = 0>
__global__ void sfinae(T *p) { p[0] = 1; }
template <typename T, typename std::enable_if<std::is_floating_point<T>::value, int>::type = 0>
__global__ void sfinae(T *p) { p[0] = 2; }
template <typename T>
__global__ typename std::enable_if<(sizeof(T) > 4)>::type wide(T *p) { p[0] = 1; }
template <typename T>
__global__ typename std::enable_if<(sizeof(T) <= 4)>::type wide(T *p) { p[0] = 2; }
template <typename T, int W> __global__ void lanes(T *p) { __shared__ T s[W], t[2][W + 1]; s[threadIdx.x] = p[0]; t[1][threadIdx.x] = p[1]; __syncthreads(); p[threadIdx.x] = s[3] + t[1][4]; }
template <typename... Ts> __global__ void pack(int *p, Ts... v) { p[0] = sizeof...(v); }
namespace cub_like { inline namespace v1 { __global__ void put(real *p) { p[3] = 1; } } }
namespace a::b { __global__ void deep(int2 *p); }
__global__ void a::b::deep(int2 *p) { p->x = 1; }
namespace thrust { __global__ void mine(int *p) { *p = 1; } }
template <typename T, size_t N> __global__ void arr(T (*p)[N], decltype(T() + 1) x) { p[0][0] = x; }
int main() {
    int *p; cudaMalloc(&p, 4096);
    run<Fast><<<1, 1>>>(p); run<Exact><<<1, 2>>>(p); run<Last><<<1, 3>>>(p);
    flag<false><<<1, 1>>>(p); flag<true><<<1, 2>>>(p);
    pick<<<1, 1>>>(1.f, p); pick<<<1, 1>>>(p, p); pick<<<1, 1>>>(Vec<int, 2>{}, p);
    sfinae<<<1, 1>>>(p); sfinae<<<1, 1>>>((float *)p);
    wide<<<1, 1>>>(p); wide<<<1, 1>>>((double *)p);
    lanes<int, WARP><<<1, WARP>>>(p); lanes<double, WARP><<<1, WARP>>>((double *)p);
    pack<<<1, 1>>>(p); pack<<<1, 1>>>(p, make_int2(1, 2), 3.f);
    arr<<<1, 1>>>((short (*)[3])p, 1);
}
