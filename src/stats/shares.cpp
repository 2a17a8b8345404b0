#include "stats/shares.hpp"

#include <algorithm>
#include <cmath>

#include "core/groups.hpp"

namespace vl {
namespace {

Interval wilson(double share, double size) {
  constexpr double kZ = 1.959964;
  const double pull = kZ * kZ / size;
  const double centre = (share + pull / 2) / (1 + pull);
  const double half = kZ * std::sqrt((share * (1 - share) + pull / 4) / size) / (1 + pull);
  return {.low = std::clamp(centre - half, 0.0, share), .high = std::clamp(centre + half, share, 1.0)};
}

}  // namespace

std::vector<Share> clustered_shares(std::span<const std::int32_t> group, std::span<const std::int32_t> unit,
                                    std::size_t groups) {
  const auto units = members_of(numbered_by_size(unit));
  // Over units, with n a unit's items and k those in the group: the sums of k * k, k * n and n * n.
  std::vector<double> squares(groups);
  std::vector<double> crosses(groups);
  double size_squares = 0;
  std::vector<Share> shares(groups);
  std::vector<double> in_unit(groups);
  for (const auto& items : units) {
    const auto size = static_cast<double>(items.size());
    size_squares += size * size;
    for (const std::int32_t item : items) {
      if (group[item] < 0) continue;
      ++shares[group[item]].count;
      crosses[group[item]] += size;
      squares[group[item]] += 2 * in_unit[group[item]]++ + 1;
    }
    for (const std::int32_t item : items) {
      if (group[item] >= 0) in_unit[group[item]] = 0;
    }
  }
  const auto total = static_cast<double>(group.size());
  const auto count = static_cast<double>(units.size());
  for (std::size_t g = 0; g < groups; ++g) {
    const double share = shares[g].value = static_cast<double>(shares[g].count) / total;
    const double spread = squares[g] - 2 * share * crosses[g] + share * share * size_squares;
    // With nothing to estimate from, it assumes the worst: that each unit's items all go together.
    const bool is_estimable = count > 1 && share > 0 && share < 1;
    const double effective = is_estimable
                                 ? share * (1 - share) * total * total * (count - 1) / (count * std::max(spread, 1e-9))
                                 : total * total / size_squares;
    shares[g].interval = wilson(share, std::clamp(effective, 1.0, total));
  }
  return shares;
}

}  // namespace vl
