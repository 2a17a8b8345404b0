#pragma once

#include <cstdint>
#include <span>
#include <vector>

// Comparisons of two groupings of the same items. Labels start from 0.
namespace vl {

/// 1 for equal groupings and about 0 for unrelated ones, normalised by the mean of the two entropies.
[[nodiscard]] double adjusted_mutual_information(std::span<const std::int32_t> a, std::span<const std::int32_t> b);

/// For each group of `a`, its largest Jaccard overlap with a group of `b`.
[[nodiscard]] std::vector<double> best_overlaps(std::span<const std::int32_t> a, std::span<const std::int32_t> b);

/// The share of the variance in `values` that lies between groups (eta squared). NaN when the values do not vary.
[[nodiscard]] double variance_explained(std::span<const double> values, std::span<const std::int32_t> group);

}  // namespace vl
