#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>

#include "core/random.hpp"
#include "stats/summary.hpp"

namespace vl {

struct Observation {
  double value = 0;
  bool in_group = false;
  /// What to hold constant, such as log length. Leave it 0 throughout for a plain comparison.
  double confound = 0;
  /// Observations of one unit, such as an artist, are resampled together.
  std::int32_t unit = 0;
  /// A category to hold constant, such as genre.
  std::int32_t stratum = 0;
};

struct Contrast {
  double group_mean = NAN;
  double other_mean = NAN;
  /// The difference at equal confound, in pooled standard deviations. Without a confound, it is Cohen's d.
  double effect = NAN;
  Interval interval{.low = NAN, .high = NAN};
  double p_value = NAN;
  /// Why there is no effect to report, if there is none.
  std::string note;
};

/// Compares a group with the rest.
///
/// The confound is regressed out of both the values and the membership, linearly within bands of it. The interval
/// resamples units, and the test flips the sign of each unit's contribution, so one unit cannot make a finding.
[[nodiscard]] Contrast contrast(std::span<const Observation> observations, std::size_t draws, Random random);

}  // namespace vl
