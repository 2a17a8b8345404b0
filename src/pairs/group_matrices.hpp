#pragma once

#include "core/context.hpp"
#include "core/matrix.hpp"
#include "pairs/similarity.hpp"

namespace vl {

/// For every two groups, statistics of their songs' similarities. NaN where there is no pair.
struct GroupMatrices {
  Grid<double> mean;
  Grid<double> median;
  /// Of pairs above the 0.75 quantile of all pairs.
  Grid<double> share;
  /// The mean's standard error, were the songs a sample of many more.
  Grid<double> error;
};

/// Sees one song's similarities to some others. Each pair comes once, on any thread.
using PairObserver = std::function<void(std::int32_t song, Songs others, std::span<const float> values)>;

/// Exact, in one pass over the pairs of distinct songs. Of more than `most_held` pairs, it keeps about one in a
/// hundred.
[[nodiscard]] GroupMatrices group_matrices(const Similarity& similarity,
                                           std::span<const std::vector<std::int32_t>> groups,
                                           const PairObserver& observe, const Context& context,
                                           std::size_t most_held = 1 << 20);

}  // namespace vl
