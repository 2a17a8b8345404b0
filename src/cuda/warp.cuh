#pragma once

#include <cuda_fp16.h>

#include <cstdint>

// The instructions that the kernels are written in. The unit tests have another set, which runs on the CPU.
#define VL_DEVICE __device__ __forceinline__

namespace vl::cuda {

/// Two halves, the first in the low bits.
using Pair = std::uint32_t;

VL_DEVICE Pair pack(float first, float second) {
  const __half2 both = __floats2half2_rn(first, second);
  return *reinterpret_cast<const Pair*>(&both);
}

VL_DEVICE float2 unpack(Pair pair) { return __half22float2(*reinterpret_cast<const __half2*>(&pair)); }

/// The value of the lane whose number differs from this one's by `mask`.
VL_DEVICE float swap_lanes(float value, int mask) { return __shfl_xor_sync(0xFFFFFFFF, value, mask); }

/// An 8 x 8 matrix, of which lane 4g + t holds columns 2t and 2t + 1 of row g.
VL_DEVICE Pair transpose(Pair pair) {
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(pair) : "r"(pair));
  return pair;
}

/// sums (16 x 8) += a (16 x 16) times b (16 x 8), on tensor cores. `a` is four such matrices, down and then across.
/// `b0` and `b1` are the transposes of b's upper and lower half. `sums` holds two columns of rows g and g + 8.
VL_DEVICE void multiply_add(float (&sums)[4], const Pair (&a)[4], Pair b0, Pair b1) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

}  // namespace vl::cuda
