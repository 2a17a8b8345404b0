#pragma once

#include "classify/sparse.hpp"
#include "core/groups.hpp"
#include "core/random.hpp"

namespace vl {

/// Counts of predictions. Ratios with nothing to divide by are 0, as in scikit-learn.
struct Confusion {
  double hits = 0;
  double false_alarms = 0;
  double misses = 0;
  double rejections = 0;

  void add(bool predicted, bool actual);
  [[nodiscard]] double accuracy() const;
  [[nodiscard]] double precision() const;
  [[nodiscard]] double recall() const;
  [[nodiscard]] double false_alarm_rate() const;
  [[nodiscard]] double f1() const;
};

struct CurvePoint {
  /// Scores of at least this count as positive.
  double threshold = 0;
  Confusion counts;
};

/// One point for each distinct score, from the highest down.
[[nodiscard]] std::vector<CurvePoint> sweep(std::span<const double> scores, const Classes& classes);
[[nodiscard]] double roc_area(std::span<const CurvePoint> curve);
[[nodiscard]] double average_precision(std::span<const CurvePoint> curve);

/// Each item's fold. Items of one group share a fold, and each class is spread as evenly as that allows.
[[nodiscard]] Labels stratified_folds(const Classes& classes, const Labels& group, std::size_t folds, Random random);

}  // namespace vl
