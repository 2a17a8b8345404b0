#pragma once

#include <cmath>

#include "analyses/drift/pair_sample.hpp"
#include "stats/summary.hpp"

namespace vl::drift {

/// For each measure, and last for their combination.
using Slopes = std::array<double, kMeasures + 1>;

struct Trend {
  double slope = NAN;
  double raw_slope = NAN;
  Interval interval{NAN, NAN};
  double p_value = NAN;
};

/// The slope over time of the mean likeness within a group, with groups weighted by their songs.
class TrendTest {
 public:
  /// With `controlled`, pairs by one artist are left out, and permutations also keep length.
  TrendTest(const PairSample& sample, std::span<const Reading> readings, const Groups& groups, bool controlled);

  /// Of the sample as it now is. NaN with fewer than three groups that have a pair.
  [[nodiscard]] Slopes slopes() const;
  [[nodiscard]] std::array<Trend, kMeasures + 1> test(const Context& context) const;
  /// Of each measure over the pairs, before any null.
  [[nodiscard]] const std::array<double, kMeasures>& deviations() const { return deviations_; }

 private:
  /// Each sampled song counts `weights` times.
  [[nodiscard]] Slopes slopes(const Labels& group, std::span<const float> weights) const;

  const PairSample* sample_;
  std::vector<double> times_;
  Labels group_;
  Labels unit_;
  /// Songs that share it are not paired.
  Labels author_;
  /// Sets of songs about as long; empty unless controlled.
  std::vector<std::vector<std::int32_t>> bands_;
  std::array<double, kMeasures> deviations_;
};

}  // namespace vl::drift
