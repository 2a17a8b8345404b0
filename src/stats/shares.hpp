#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "stats/summary.hpp"

namespace vl {

struct Share {
  std::size_t count = 0;
  double value = 0;
  Interval interval;
};

/// Each group's share of the items, with Wilson's 95% interval at the effective sample size: fewer than the items
/// when those of one unit tend to fall in one group. A negative group counts only towards the total.
[[nodiscard]] std::vector<Share> clustered_shares(std::span<const std::int32_t> group,
                                                  std::span<const std::int32_t> unit, std::size_t groups);

}  // namespace vl
