#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/matrix.hpp"

// What exact and approximate search share.
namespace vl {

/// A block stays in the second-level cache while several tiles of queries pass over it.
inline constexpr std::size_t kBlockVectors = 192;

/// `rows` rows from `first` on, at unit length, and zero past the end.
[[nodiscard]] Matrix unit_slice(const Matrix& vectors, std::size_t first, std::size_t rows);

/// Puts a candidate into a sorted list of the best so far, after any equal ones, if it belongs there.
inline void offer(float score, std::int32_t candidate, std::span<float> best, std::span<std::int32_t> index) {
  if (!(score > best.back())) return;
  std::size_t at = best.size() - 1;
  for (; at > 0 && best[at - 1] < score; --at) {
    best[at] = best[at - 1];
    index[at] = index[at - 1];
  }
  best[at] = score;
  index[at] = candidate;
}

/// Offers the candidates numbered from `first` on.
void collect(std::span<const float> scores, std::size_t first, std::span<float> best, std::span<std::int32_t> index);

}  // namespace vl
