#pragma once

#include <array>

#include "analyses/drift/readings.hpp"
#include "pairs/group_matrices.hpp"

namespace vl::drift {

using PerMeasure = std::array<float, kMeasures>;

/// Every pair of up to a few thousand songs, held so that the songs can be dealt among the groups again and again.
class PairSample {
 public:
  PairSample(std::span<const Reading> readings, std::uint64_t seed);

  /// Places among the readings, in order.
  [[nodiscard]] const std::vector<std::int32_t>& songs() const { return songs_; }
  [[nodiscard]] std::size_t size() const { return songs_.size(); }
  /// The pairs of one sampled song with each that comes before it.
  [[nodiscard]] std::span<const PerMeasure> row(std::size_t i) const { return {pairs_.data() + (i * i - i) / 2, i}; }
  [[nodiscard]] std::span<PerMeasure> row(std::size_t i) { return {pairs_.data() + (i * i - i) / 2, i}; }

  /// Adds the similarities that it sees, times `weight`, to a measure's.
  [[nodiscard]] PairObserver collector(Measure measure, float weight);
  /// Of each measure over the pairs.
  [[nodiscard]] std::array<double, kMeasures> deviations() const;

 private:
  std::vector<std::int32_t> songs_;
  /// By reading; -1 outside the sample.
  std::vector<std::int32_t> place_;
  std::vector<PerMeasure> pairs_;
};

/// The likeness to expect of two songs from their lengths alone: a smooth function, fitted to all sampled pairs.
class LengthNull {
 public:
  LengthNull(std::span<const Reading> readings, const PairSample& sample);

  void subtract_from(PairSample& sample) const;
  /// The mean for every two groups.
  [[nodiscard]] Grid<double> between_groups(Measure measure, std::span<const std::vector<std::int32_t>> groups) const;
  /// How much of the variance of these values, one for each sampled song, the lengths explain.
  [[nodiscard]] double explains(std::span<const double> values, const PairSample& sample) const;

 private:
  /// Functions of length with a value for each reading, orthonormal over the sample. The first is constant.
  std::vector<std::vector<double>> basis_;
  /// Each measure's weight for every two of them.
  std::array<Grid<double>, kMeasures> weights_;
};

}  // namespace vl::drift
