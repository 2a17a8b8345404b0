#include "stats/resample.hpp"

#include <cmath>

#include "core/groups.hpp"

namespace vl {

std::vector<std::int32_t> resample_units(std::span<const std::vector<std::int32_t>> units, Random& random) {
  std::vector<std::int32_t> items;
  for (std::size_t drawn = 0; drawn < units.size(); ++drawn) {
    for (const std::int32_t item : units[random.below(units.size())]) items.push_back(item);
  }
  return items;
}

Interval bootstrap_interval(std::span<const std::int32_t> unit_of, std::size_t draws, Random random,
                            const std::function<double(std::span<const std::int32_t>)>& statistic) {
  const auto units = members_of(numbered_by_size(unit_of));
  std::vector<double> values;
  for (std::size_t draw = 0; draw < draws && units.size() >= kFewestUnits; ++draw) {
    if (const double value = statistic(resample_units(units, random)); !std::isnan(value)) values.push_back(value);
  }
  return central_interval(values);
}

}  // namespace vl
