#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "stats/summary.hpp"

namespace vl {

/// With fewer units than this, an interval or a test would mislead.
inline constexpr std::size_t kFewestUnits = 8;

/// The items of units drawn with replacement, as many units as there are.
[[nodiscard]] std::vector<std::int32_t> resample_units(std::span<const std::vector<std::int32_t>> units,
                                                       Random& random);

/// The 95% bootstrap interval of `statistic` over the items that it is given, resampling whole units. NaN when
/// there are too few units.
[[nodiscard]] Interval bootstrap_interval(std::span<const std::int32_t> unit_of, std::size_t draws, Random random,
                                          const std::function<double(std::span<const std::int32_t>)>& statistic);

template <class T>
[[nodiscard]] std::vector<T> gathered(const std::vector<T>& values, std::span<const std::int32_t> items) {
  std::vector<T> picked;
  picked.reserve(items.size());
  for (const std::int32_t item : items) picked.push_back(values[item]);
  return picked;
}

}  // namespace vl
