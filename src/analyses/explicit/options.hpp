#pragma once

#include "analyses/analysis.hpp"

namespace vl::explicitness {

struct Options {
  std::string validation = "grouped";
  int folds = 5;
  bool english_only = false;
  int trees = 100;
  double recall = 0.95;
  int most_songs = 10000;
  bool spotify_labels = false;
};

void describe(Fields& fields, Options& options);

[[nodiscard]] const AnalysisInfo& info();

}  // namespace vl::explicitness
