#pragma once

#include <hwy/base.h>

#include <array>
#include <barrier>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

// cuda/warp.cuh on the CPU, with a thread for each lane. The layouts are those of NVIDIA's PTX manual.
#define VL_DEVICE inline

namespace vl::cuda {

using Pair = std::uint32_t;
struct float2 {  // NOLINT(readability-identifier-naming): CUDA's name.
  float x;
  float y;
};

inline Pair pack(float first, float second) {
  const auto bits = [](float value) { return Pair{hwy::BitCastScalar<std::uint16_t>(hwy::F16FromF32(value))}; };
  return bits(first) | bits(second) << 16;
}

inline float half_of(Pair pair, int which) {
  return hwy::F32FromF16(hwy::BitCastScalar<hwy::float16_t>(static_cast<std::uint16_t>(pair >> 16 * which)));
}
inline float2 unpack(Pair pair) { return {half_of(pair, 0), half_of(pair, 1)}; }

inline thread_local int own_lane = 0;
inline thread_local std::barrier<>* warp_barrier = nullptr;

/// Every lane's value.
template <class T>
std::array<T, 32> from_all_lanes(const T& value) {
  static std::array<T, 32> shared;
  shared.at(own_lane) = value;
  warp_barrier->arrive_and_wait();
  const std::array<T, 32> all = shared;
  warp_barrier->arrive_and_wait();
  return all;
}

inline float swap_lanes(float value, int mask) { return from_all_lanes(value).at(own_lane ^ mask); }

inline Pair transpose(Pair pair) {
  const auto all = from_all_lanes(pair);
  const auto at = [&](int row, int column) { return half_of(all.at(4 * row + column / 2), column % 2); };
  return pack(at(own_lane % 4 * 2, own_lane / 4), at(own_lane % 4 * 2 + 1, own_lane / 4));
}

inline void multiply_add(float (&sums)[4], const Pair (&a)[4], Pair b0, Pair b1) {
  const auto all = from_all_lanes(std::array{a[0], a[1], a[2], a[3], b0, b1});
  for (int i = 0; i < 4; ++i) {
    const int row = own_lane / 4 + 8 * (i / 2);
    const int column = own_lane % 4 * 2 + i % 2;
    for (int k = 0; k < 16; ++k)
      sums[i] += half_of(all.at(4 * (row % 8) + k % 8 / 2).at(row / 8 + 2 * (k / 8)), k % 2) *
                 half_of(all.at(4 * column + k % 8 / 2).at(4 + k / 8), k % 2);
  }
}

inline void run_warp(const std::function<void(int lane)>& kernel) {
  std::barrier<> barrier(32);
  std::vector<std::jthread> lanes;
  for (int lane = 0; lane < 32; ++lane) {
    lanes.emplace_back([&, lane] {
      own_lane = lane;
      warp_barrier = &barrier;
      kernel(lane);
    });
  }
}

}  // namespace vl::cuda
