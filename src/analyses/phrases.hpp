#pragma once

#include <span>
#include <string>

#include "stats/summary.hpp"

// Numbers and lists as they read in a finding.
namespace vl {

/// "36%", or "0.4%" where whole numbers would hide it.
[[nodiscard]] std::string percent(double share);
/// "95% interval 0.02 to 0.31"
[[nodiscard]] std::string interval_phrase(const Interval& interval);
/// "a, b and c"
[[nodiscard]] std::string in_prose(std::span<const std::string> items);

inline constexpr double kSignificance = 0.05;

}  // namespace vl
