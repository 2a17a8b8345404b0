// Prints the multiply-adds a second of all cores in a loop on registers alone: in 8 bits, then in fp32.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "core/parallel.hpp"

namespace {

constexpr long kRounds = 20'000'000;

/// `instructions` are repeated for twelve accumulators, numbered \n.
#define VL_LOOP(instructions)                                                                                   \
  [] {                                                                                                          \
    for (long round = 0; round < kRounds; ++round)                                                              \
      asm volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11\n" instructions "\n.endr" ::: "memory");                   \
    asm volatile("vzeroall" ::                                                                                  \
                     : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", \
                       "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");                                            \
  }

[[maybe_unused]] double rate(void (*loop)(), int each) {
  double best = 0;
  for (int repeat = 0; repeat < 7; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    vl::parallel_for(vl::worker_count(), [&](std::size_t) { loop(); });
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    best = std::max(best, 12.0 * kRounds * each * static_cast<double>(vl::worker_count()) / time.count());
  }
  return best;
}

}  // namespace

int main() try {
  double bytes = 0;
  double floats = 0;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vnni")) {
    bytes = rate(VL_LOOP("vpdpbusd %%zmm14, %%zmm15, %%zmm\\n"), 64);
  } else if (__builtin_cpu_supports("avxvnni")) {
    bytes = rate(VL_LOOP("%{vex%} vpdpbusd %%ymm14, %%ymm15, %%ymm\\n"), 32);
  } else if (__builtin_cpu_supports("avx2")) {
    bytes = rate(VL_LOOP("vpmaddubsw %%ymm14, %%ymm15, %%ymm13\nvpaddw %%ymm13, %%ymm\\n, %%ymm\\n"), 32);
  }
  if (__builtin_cpu_supports("avx512f")) {
    floats = rate(VL_LOOP("vfmadd231ps %%zmm14, %%zmm15, %%zmm\\n"), 16);
  } else if (__builtin_cpu_supports("fma")) {
    floats = rate(VL_LOOP("vfmadd231ps %%ymm14, %%ymm15, %%ymm\\n"), 8);
  }
#endif
  fmt::println("{} {}", bytes, floats);
} catch (const std::exception&) {
  return 1;
}
