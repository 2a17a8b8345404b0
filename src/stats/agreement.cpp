#include "stats/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/groups.hpp"
#include "stats/summary.hpp"

namespace vl {
namespace {

/// Calls `visit(group of a, its size, size of the group of b, items in both)` for each pair that shares items.
template <class Visit>
void for_each_overlap(std::span<const std::int32_t> a, std::span<const std::int32_t> b, const Visit& visit) {
  const auto members = members_of(a);
  const auto sizes = group_sizes(b);
  std::vector<double> shared(sizes.size());
  for (std::size_t group = 0; group < members.size(); ++group) {
    for (const std::int32_t item : members[group]) ++shared[b[item]];
    for (const std::int32_t item : members[group]) {
      if (shared[b[item]] == 0) continue;
      visit(group, static_cast<double>(members[group].size()), static_cast<double>(sizes[b[item]]), shared[b[item]]);
      shared[b[item]] = 0;
    }
  }
}

double entropy(std::span<const std::size_t> sizes, double total) {
  double sum = 0;
  for (const std::size_t size : sizes) {
    const double share = static_cast<double>(size) / total;
    sum -= size == 0 ? 0 : share * std::log(share);
  }
  return sum;
}

/// One pair of groups' part in the mutual information, averaged over the hypergeometric law of their overlap.
double expected_term(double a, double b, double total) {
  const double mode = std::floor((a + 1) * (b + 1) / (total + 2));
  double mass = 0;
  double sum = 0;
  const auto add = [&](double shared, double weight) {
    mass += weight;
    if (shared > 0) sum += weight * shared / total * std::log(total * shared / (a * b));
  };
  // Weights are relative to the mode's, and fall away quickly on both sides.
  constexpr double kNegligible = 1e-16;
  for (double k = mode, weight = 1; weight > kNegligible; ++k) {
    add(k, weight);
    weight *= (a - k) * (b - k) / ((k + 1) * (total - a - b + k + 1));
  }
  for (double k = mode, weight = 1; (weight *= k * (total - a - b + k) / ((a - k + 1) * (b - k + 1))) > kNegligible;)
    add(--k, weight);
  return sum / mass;
}

}  // namespace

double adjusted_mutual_information(std::span<const std::int32_t> a, std::span<const std::int32_t> b) {
  const auto total = static_cast<double>(a.size());
  double information = 0;
  for_each_overlap(a, b, [&](std::size_t /*group*/, double in_a, double in_b, double shared) {
    information += shared / total * std::log(total * shared / (in_a * in_b));
  });
  const auto sizes_a = group_sizes(a);
  const auto sizes_b = group_sizes(b);
  const auto tally = [](const auto& sizes) {
    std::map<double, double> times;
    for (const std::size_t size : sizes) ++times[static_cast<double>(size)];
    return times;
  };
  const auto times_b = tally(sizes_b);
  double expected = 0;
  for (const auto& [size, times] : tally(sizes_a)) {
    for (const auto& [other, other_times] : times_b)
      expected += times * other_times * expected_term(size, other, total);
  }
  const double room = (entropy(sizes_a, total) + entropy(sizes_b, total)) / 2 - expected;
  return room < 1e-12 ? 1 : (information - expected) / room;
}

std::vector<double> best_overlaps(std::span<const std::int32_t> a, std::span<const std::int32_t> b) {
  std::vector<double> best(count_groups(a));
  for_each_overlap(a, b, [&](std::size_t group, double in_a, double in_b, double shared) {
    best[group] = std::max(best[group], shared / (in_a + in_b - shared));
  });
  return best;
}

double variance_explained(std::span<const double> values, std::span<const std::int32_t> group) {
  const double centre = mean(values);
  const auto sizes = group_sizes(group);
  std::vector<double> sums(sizes.size());
  double total = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    sums[group[i]] += values[i] - centre;
    total += (values[i] - centre) * (values[i] - centre);
  }
  double between = 0;
  for (std::size_t g = 0; g < sums.size(); ++g)
    between += sizes[g] == 0 ? 0 : sums[g] * sums[g] / static_cast<double>(sizes[g]);
  return total < 1e-18 * static_cast<double>(values.size()) ? NAN : between / total;
}

}  // namespace vl
