#pragma once

#include "analyses/drift/trend.hpp"
#include "pairs/group_matrices.hpp"

namespace vl::drift {

/// One measure by one model, or in one variant.
struct Part {
  Measure measure = kFull;
  std::string model;
  std::string variant;
  GroupMatrices matrices;
};

/// A few songs of each group with all their pairs, for the report.
struct Excerpt {
  std::vector<std::int32_t> songs;
  /// Each song with those before it.
  std::vector<PerMeasure> pairs;
};

/// All that was measured. Arrays have an entry for each measure, and then any for their combination.
struct Comparison {
  Groups groups;
  std::vector<Reading> readings;
  /// By group, places among the readings.
  std::vector<std::vector<std::int32_t>> members;
  std::vector<Part> parts;
  std::array<Trend, kMeasures + 1> trends;
  std::size_t tested_songs = 0;
  /// The share of the variance in songs' times that their lengths explain.
  double time_from_length = 0;
  Excerpt excerpt;

  /// The mean over models and variants, in raw units. For the combination, Z.
  std::array<Grid<double>, kMeasures + 1> means;
  /// Both are empty without the null.
  std::array<Grid<double>, kMeasures> expected;
  std::array<Grid<double>, kMeasures + 1> excess;
  /// What figures and correlations show: the excess, or else the scaled sums of the paper.
  std::array<Grid<double>, kMeasures + 1> shown;
};

/// Fills in `means` and `shown`, and `excess` if there is a null, and returns the table drift.matrix.
[[nodiscard]] Table combine_matrices(Comparison& comparison, const std::array<double, kMeasures>& deviations);

/// The table drift.passages. `portions` are the first model's.
[[nodiscard]] Table alike_passages(std::span<const Reading> readings, const PairSample& sample,
                                   const NestedVectors& portions);

/// The findings and the remaining tables, and the figures.
void describe_drift(const Comparison& comparison, const Options& options, std::uint64_t seed, Result& result);
void add_figures(const Comparison& comparison, const Options& options, Result& result);

/// Of a matrix's row, without its own group.
[[nodiscard]] double mean_across(const Grid<double>& matrix, std::size_t group);
[[nodiscard]] std::vector<double> words_of(const Comparison& comparison, std::size_t group);

}  // namespace vl::drift
