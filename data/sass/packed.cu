// Permutations by mode, packing conversions, and products of matrices. Each is one PTX instruction.
#include "kernel.h"

PTX(permute_f4e, "prmt.b32.f4e %0, %1, %2, %3")
PTX(permute_b4e, "prmt.b32.b4e %0, %1, %2, %3")
PTX(permute_rc8, "prmt.b32.rc8 %0, %1, %2, %3")
PTX(permute_ecl, "prmt.b32.ecl %0, %1, %2, %3")
PTX(permute_ecr, "prmt.b32.ecr %0, %1, %2, %3")
PTX(permute_rc16, "prmt.b32.rc16 %0, %1, %2, %3")
PTX(add_saturated, "add.sat.s32 %0, %1, %2")
VALUE(max_of_three, max(max(I(a), I(b)), I(c)))
VALUE(f_min_of_three, fminf(fminf(F(a), F(b)), F(c)))
VALUE(max_u64, max(a, b))
// The operands are the same in all threads, so that the uniform datapath can do the work.
KERNEL(uniform_floats, const float x = blockIdx.x; return bits(fmaxf(fmaf(x, 0.75f, -1) * x, 0.25f) + (x > 1.5f ? 8 : int(x * 2.5f))))

#if __CUDA_ARCH__ >= 800
PTX(pack_u8, "cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3")
PTX(pack_s8, "cvt.pack.sat.s8.s32.b32 %0, %1, %2, %3")
PTX(pack_s4, "cvt.pack.sat.s4.s32.b32 %0, %1, %2, %3")
PTX(pack_u16, "cvt.pack.sat.u16.s32 %0, %1, %2")
PTX(f_pack_s8, ".reg .s32 x, y; cvt.rni.s32.f32 x, %1; cvt.rni.s32.f32 y, %2; cvt.pack.sat.s8.s32.b32 %0, x, y, %3")
PTX(f_to_u8_saturated, "cvt.rzi.sat.u8.f32 %0, %1")
PTX(f_to_tf32, "cvt.rna.tf32.f32 %0, %1")
PTX(transpose, "movmatrix.sync.aligned.m8n8.trans.b16 %0, %1")

// The registers of A, B and C are the words of a, b and c. A thread's four results go to its words of `cells`.
#define MMA(name, shape_and_types, a_registers, b_registers)                                                          \
    KERNEL(name, uint4 d;                                                                                             \
        asm("mma.sync.aligned." shape_and_types " {%0, %1, %2, %3}, " a_registers ", " b_registers ", {%8, %9, %8, %9};" \
            : "=r"(d.x), "=r"(d.y), "=r"(d.z), "=r"(d.w)                                                              \
            : "r"(U(a)), "r"(U(a >> 32)), "r"(U(b)), "r"(U(b >> 32)), "r"(U(c)), "r"(U(c >> 32)));                    \
        if (i < 32) ((uint4*)cells)[i] = d; return 0)
MMA(matrix_s8, "m16n8k32.row.col.s32.s8.u8.s32", "{%4, %5, %7, %6}", "{%6, %7}")
MMA(matrix_s8_saturated, "m16n8k16.row.col.satfinite.s32.s8.s8.s32", "{%4, %5}", "{%6}")
MMA(matrix_tf32, "m16n8k8.row.col.f32.tf32.tf32.f32", "{%4, %5, %7, %6}", "{%6, %7}")
KERNEL(matrix_double, double2 d;
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%4, %4};" : "=d"(d.x), "=d"(d.y) : "d"(D(a)), "d"(D(b)), "d"(D(c)));
    if (i < 32) ((double2*)cells)[i] = d; return 0)
#endif

#if __CUDA_ARCH__ >= 890
PTX(f_to_e4m3, ".reg .b16 x; cvt.rn.satfinite.e4m3x2.f32 x, %1, %2; cvt.u32.u16 %0, x")
PTX(f4_to_e4m3, ".reg .b16 x, y; cvt.rn.satfinite.e4m3x2.f32 x, %1, %2; cvt.rn.satfinite.e4m3x2.f32 y, %3, %1; mov.b32 %0, {x, y}")
PTX(h2_to_e5m2, ".reg .b16 x; cvt.rn.satfinite.relu.e5m2x2.f16x2 x, %1; cvt.u32.u16 %0, x")
PTX(e4m3_to_h2, ".reg .b16 x, y; mov.b32 {x, y}, %1; cvt.rn.f16x2.e4m3x2 %0, x")
PTX(e5m2_to_h2, ".reg .b16 x, y; mov.b32 {x, y}, %1; cvt.rn.f16x2.e5m2x2 %0, y")
MMA(matrix_e4m3, "m16n8k32.row.col.f32.e4m3.e4m3.f32", "{%4, %5, %7, %6}", "{%6, %7}")
#endif

#if __CUDA_ARCH__ >= 900
KERNEL(store_tiles, __shared__ __align__(16) u32 s[128];
    asm volatile("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%0], {%1, %2};" ::"r"(U(__cvta_generic_to_shared(s + t / 32 * 64 + t % 16 * 4))), "r"(U(a)), "r"(U(b)) : "memory");
    __syncthreads(); return s[t / 32 * 64 + t % 32] | u64(s[t / 32 * 64 + 32 + t % 32]) << 32)
KERNEL(elect, u32 d; asm volatile("{.reg .pred p; elect.sync _|p, -1; selp.u32 %0, 1, 0, p;}" : "=r"(d)); return d)
#endif

#if __CUDA_ARCH__ >= 1000
PTX64(f2_fma, "fma.rn.f32x2 %0, %1, %2, %3")
PTX64(f2_add, "add.rn.f32x2 %0, %1, %2")
#endif
