#include "analyses/phrases.hpp"

#include <fmt/format.h>

#include "core/strings.hpp"

namespace vl {

std::string percent(double share) {
  if (share > 0 && share < 0.001) return "under 0.1%";
  if (share > 0.999 && share < 1) return "over 99.9%";
  const bool is_extreme = (share > 0 && share < 0.02) || (share > 0.99 && share < 1);
  return fmt::format("{:.{}f}%", 100 * share, is_extreme ? 1 : 0);
}

std::string interval_phrase(const Interval& interval) {
  return fmt::format("95% interval {:.2f} to {:.2f}", interval.low, interval.high);
}

std::string in_prose(std::span<const std::string> items) {
  return items.size() < 2 ? join(items, "") : join(items.first(items.size() - 1), ", ") + " and " + items.back();
}

}  // namespace vl
