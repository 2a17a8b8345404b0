#include <gtest/gtest.h>

#include "emulated_warp.hpp"
#include "encoder/attention.hpp"
#include "encoder/row_kernels.hpp"
#include "support.hpp"

// It needs emulated_warp.hpp before it.
#include "cuda/kernels.hpp"

namespace vl::cuda {
namespace {

/// Rounds the values to halves, and returns those.
Buffer<Pair> narrowed(Matrix& values) {
  Buffer<Pair> pairs;
  for (std::size_t i = 0; i < values.values().size(); i += 2) {
    pairs.push_back(pack(values.data()[i], values.data()[i + 1]));
    for (const int half : {0, 1}) values.data()[i + half] = half_of(pairs.back(), half);
  }
  return pairs;
}

void expect_near(std::span<const Pair> found, std::span<const float> expected) {
  for (std::size_t i = 0; i < expected.size(); ++i) ASSERT_NEAR(half_of(found[i / 2], i % 2), expected[i], 6e-3) << i;
}

template <int kChunks>
void check_attention(int before, int tokens) {
  constexpr int kHidden = 64 * kChunks;
  Matrix projections = random_matrix(before + tokens, 3 * kHidden, tokens);
  const Buffer<Pair> halves = narrowed(projections);
  Buffer<Pair> mixed((before + tokens) * kHidden / 2);
  run_warp([&](int lane) {
    for (int head = 0; head < 2; ++head) {
      for (int first = before; first < before + tokens; first += kTile)
        attend<kChunks>(lane, halves.data(), kHidden / 2, head, {first, before, before + tokens}, mixed.data());
    }
  });
  Matrix expected(before + tokens, kHidden);
  vl::attend(&projections(before, 0), tokens, 2, kHidden, &expected(before, 0));
  expect_near(mixed, expected.values());
}

TEST(CudaKernels, AttentionEqualsTheCpus) {
  check_attention<1>(0, 2);
  check_attention<1>(3, 37);
  check_attention<2>(1, 17);
}

TEST(CudaKernels, NormalisingAndPoolingEqualTheCpus) {
  constexpr int kWidth = 96;
  Matrix rows = random_matrix(4, 2 * kWidth, 1);
  Buffer<Pair> halves = narrowed(rows);
  std::vector<float> pooled(2 * kWidth);
  run_warp([&](int lane) {
    for (int first = 0; first < kWidth; first += kLanes)
      pool(lane, halves.data(), 4, kWidth, first, Pooling::mean, pooled.data());
    add_and_normalize(lane, halves.data(), &halves[kWidth], &halves[2 * kWidth], &halves[3 * kWidth], kWidth, 1e-5F,
                      halves.data());
  });
  const Matrix mean = mean_row(rows);
  for (std::size_t i = 0; i < pooled.size(); ++i) EXPECT_NEAR(pooled[i], mean(0, i), 1e-5);
  vl::add_and_normalize(rows.data(), &rows(1, 0), &rows(2, 0), &rows(3, 0), 2 * kWidth, 1e-5F);
  expect_near(halves, rows.row(0));
}

}  // namespace
}  // namespace vl::cuda
