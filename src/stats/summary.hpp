#pragma once

#include <span>
#include <vector>

namespace vl {

struct Interval {
  double low = 0;
  double high = 0;
};

/// These give NaN when there are too few values.
[[nodiscard]] double mean(std::span<const double> values);
[[nodiscard]] double sample_deviation(std::span<const double> values);
/// Interpolates between the nearest values, as NumPy does.
[[nodiscard]] double quantile(std::span<const double> values, double level);
/// The middle 95%.
[[nodiscard]] Interval central_interval(std::span<const double> values);

/// The t for which Student's distribution has 95% of its mass between -t and t.
[[nodiscard]] double student_95(std::size_t degrees);
/// Pearson's. NaN when either does not vary.
[[nodiscard]] double correlation(std::span<const double> a, std::span<const double> b);

/// (b + 1) / (m + 1), where b of the m null draws lie at least as far from `centre` as `observed` does.
[[nodiscard]] double two_sided_p(double observed, std::span<const double> null, double centre = 0);

/// Benjamini and Hochberg's adjustment. NaN stands for a test that was not made, and stays NaN.
[[nodiscard]] std::vector<double> adjust_p_values(std::span<const double> p_values);

}  // namespace vl
