#include "stats/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/groups.hpp"

namespace vl {

double mean(std::span<const double> values) {
  return values.empty() ? NAN : std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double sample_deviation(std::span<const double> values) {
  if (values.size() < 2) return NAN;
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

double quantile(std::span<const double> values, double level) {
  if (values.empty()) return NAN;
  std::vector<double> order(values.begin(), values.end());
  const double position = level * static_cast<double>(order.size() - 1);
  const auto below = order.begin() + static_cast<std::ptrdiff_t>(position);
  std::ranges::nth_element(order, below);
  const double above = below + 1 == order.end() ? *below : *std::min_element(below + 1, order.end());
  return std::lerp(*below, above, position - std::floor(position));
}

Interval central_interval(std::span<const double> values) {
  return {.low = quantile(values, 0.025), .high = quantile(values, 0.975)};
}

double student_95(std::size_t degrees) {
  // With t = sqrt(degrees) tan(angle), the density is proportional to cos(angle)^(degrees - 1).
  constexpr std::size_t kSteps = 20000;
  constexpr double kStep = std::numbers::pi / 2 / kSteps;
  std::vector<double> mass{0};
  for (std::size_t i = 0; i < kSteps; ++i)
    mass.push_back(mass.back() + std::pow(std::cos((static_cast<double>(i) + 0.5) * kStep), degrees - 1));
  const double wanted = 0.95 * mass.back();
  const auto above = std::ranges::lower_bound(mass, wanted);
  const double steps = static_cast<double>(above - mass.begin()) - (*above - wanted) / (*above - above[-1]);
  return std::sqrt(degrees) * std::tan(steps * kStep);
}

double correlation(std::span<const double> a, std::span<const double> b) {
  const double a_mean = mean(a);
  const double b_mean = mean(b);
  double products = 0;
  for (std::size_t i = 0; i < a.size(); ++i) products += (a[i] - a_mean) * (b[i] - b_mean);
  return products / (static_cast<double>(a.size()) - 1) / sample_deviation(a) / sample_deviation(b);
}

double two_sided_p(double observed, std::span<const double> null, double centre) {
  // A draw that ties with the observation must count, whatever the rounding.
  const double distance = std::abs(observed - centre) * (1 - 1e-9);
  const auto extreme = std::ranges::count_if(null, [&](double draw) { return std::abs(draw - centre) >= distance; });
  return static_cast<double>(extreme + 1) / static_cast<double>(null.size() + 1);
}

std::vector<double> adjust_p_values(std::span<const double> p_values) {
  std::vector<std::int32_t> order = indices(p_values.size());
  std::erase_if(order, [&](std::int32_t i) { return std::isnan(p_values[i]); });
  std::ranges::stable_sort(order, {}, [&](std::int32_t i) { return p_values[i]; });
  std::vector<double> adjusted(p_values.size(), NAN);
  double least = 1;
  for (std::size_t rank = order.size(); rank > 0; --rank) {
    least = std::min(least, p_values[order[rank - 1]] * static_cast<double>(order.size()) / static_cast<double>(rank));
    adjusted[order[rank - 1]] = least;
  }
  return adjusted;
}

}  // namespace vl
